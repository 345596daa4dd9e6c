# Extrusion: the vertex function pushes the mesh out along its normals, and hands the height to `surf`.
name: Extrusion
lighting: Lit
keywords:
  - vertex: extrude
  - addshadow
  - nolightmap
properties:
  _Amount: {type: float, range: [0, 0.5], default: 0.07}
  _Waves: {type: vec2, default: [10, 6], label: Bumps across and up}
  _Color: {type: color, default: [0.2, 0.01, 0.12]}
  _TipColor: {type: color, default: [1, 0.3, 0.12]}
  _FresnelStrength: {type: float, range: [0, 1], default: 0.6}
code: |
  struct Input {
      float height;
  };

  float height_at(float2 uv) {
      float2 wave = sin(uv * _Waves * 2 * UNITY_PI);
      return wave.x * wave.y * sin(uv.y * UNITY_PI);
  }

  void extrude(inout appdata_full v, out Input o) {
      const float STEP = 0.002;
      o.height = height_at(v.texcoord.xy);
      float2 slope = float2(height_at(v.texcoord.xy + float2(STEP, 0)), height_at(v.texcoord.xy + float2(0, STEP)));
      slope = (slope - o.height) * _Amount / (STEP * float2(2, 1) * UNITY_PI);

      float3 bitangent = cross(v.normal, v.tangent.xyz) * v.tangent.w;
      v.vertex.xyz += v.normal * o.height * _Amount;
      v.normal = normalize(v.normal - v.tangent.xyz * slope.x - bitangent * slope.y);
  }

  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = lerp(_Color.rgb, _TipColor.rgb, smoothstep(-0.3, 1, IN.height));
      o.Smoothness = 0.7;
  }
