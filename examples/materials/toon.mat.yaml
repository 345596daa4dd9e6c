# A lighting model of one's own, and a hand-written pass that draws the outline.
# `noambient` keeps the bands flat: the model brings its own shade colour.
name: Toon
lighting: Toon
keywords: [noambient, nolightmap, fullforwardshadows]
properties:
  _Color: {type: color, default: [1, 0.42, 0.03]}
  _ShadeColor: {type: color, default: [0.3, 0.1, 0.45]}
  _Bands: {type: float, range: [1, 8], default: 2}
  _OutlineColor: {type: color, default: [1.6, 1.5, 1.3]}
  _OutlineWidth: {type: float, range: [0, 0.1], default: 0.035}
code: |
  struct Input {
      float3 viewDir;
  };

  half4 LightingToon(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten) {
      half lit = ceil(saturate(dot(s.Normal, lightDir)) * _Bands - 0.05) / _Bands;
      half glint = step(0.985, dot(s.Normal, normalize(lightDir + viewDir)));
      return half4((s.Albedo * 0.6 + glint * 2) * _LightColor0.rgb * lit * atten, s.Alpha);
  }

  void surf(Input IN, inout SurfaceOutput o) {
      half rim = step(dot(IN.viewDir, o.Normal) + o.Normal.y * 0.4, 0.15);
      o.Albedo = _Color.rgb;
      o.Emission = _ShadeColor.rgb * (_Color.rgb + rim * 0.25);
  }
passes:
  - default
  - name: outline
    vertex: inflate
    fragment: ink
    state: {cull: front}
    code: |
      float4 inflate(appdata_base v) : SV_POSITION {
          return UnityObjectToClipPos(v.vertex.xyz + v.normal * _OutlineWidth);
      }

      fixed4 ink() : SV_Target {
          return _OutlineColor;
      }
