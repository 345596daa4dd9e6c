# Bumped specular: the classic Blinn-Phong model, with a normal in tangent space.
name: Glazed tiles
lighting: BlinnPhong
keywords: [fullforwardshadows]
properties:
  _Color: {type: color, default: [0.01, 0.16, 0.42]}
  _SecondColor: {type: color, default: [0.03, 0.5, 0.55]}
  _GroutColor: {type: color, default: [0.6, 0.56, 0.48]}
  _SpecColor: {type: color, default: [0.9, 0.9, 0.9]}
  _Shininess: {type: float, range: [0.03, 1], default: 0.8}
  _Tiles: {type: vec2, default: [24, 12], label: Tiles across and up}
  _MainTex: {type: texture2d, default: white}
code: |
  #include "../include/noise.hlsl"

  struct Input {
      float2 uv_MainTex;
  };

  void surf(Input IN, inout SurfaceOutput o) {
      float2 grid = IN.uv_MainTex * _Tiles;
      float2 local = frac(grid) * 2 - 1;
      float3 chance = random3(float3(floor(grid), 0));
      float glaze = 1 - smoothstep(0.87, 0.93, max(abs(local.x), abs(local.y)));

      // Each tile has a bevel, and is laid a little askew.
      float2 slope = sign(local) * smoothstep(0.6, 0.95, abs(local)) * 0.7 + (chance.yz - 0.5) * 0.2;
      o.Normal = normalize(float3(slope * glaze, 1));

      float3 tile = lerp(_Color.rgb, _SecondColor.rgb, chance.x * chance.x);
      o.Albedo = lerp(_GroutColor.rgb, tile * tex2D(_MainTex, IN.uv_MainTex).rgb, glaze);
      o.Specular = _Shininess;
      o.Gloss = glaze;
  }
