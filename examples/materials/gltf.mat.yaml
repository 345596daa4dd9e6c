# A glTF 2.0 material, with glTF's names and defaults. An importer fills in an instance for each of a
# file's materials. For alphaMode BLEND, extend this one with `keywords: [alpha]`; for doubleSided,
# set _Cull to 0.
name: glTF
lighting: Gltf
keywords: [addshadow, nodynlightmap, nodirlightmap, noshadowmask]
state: {cull: _Cull}
properties:
  _BaseColorFactor: {type: color, default: [1, 1, 1, 1]}
  _MetallicFactor: {type: float, range: [0, 1], default: 1}
  _RoughnessFactor: {type: float, range: [0, 1], default: 1}
  _NormalScale: {type: float, default: 1}
  _OcclusionStrength: {type: float, range: [0, 1], default: 1}
  _EmissiveFactor: vec3
  _AlphaMask: {type: bool, keyword: _ALPHA_MASK}
  _AlphaCutoff: {type: float, range: [0, 1], default: 0.5}
  _Cull: {type: int, default: 2}
  _Ior: {type: float, default: 1.5}
  _SpecularFactor: {type: float, range: [0, 1], default: 1}
  _SpecularColorFactor: {type: vec3, default: [1, 1, 1]}
  _HasSpecularTextures: {type: bool, keyword: _SPECULAR_TEXTURES}
  _ClearcoatFactor: {type: float, range: [0, 1], keyword: _CLEARCOAT}
  _ClearcoatRoughnessFactor: {type: float, range: [0, 1]}
  _ClearcoatNormalScale: {type: float, default: 1}
  _HasSheen: {type: bool, keyword: _SHEEN}
  _SheenColorFactor: vec3
  _SheenRoughnessFactor: {type: float, range: [0, 1]}
  _AnisotropyStrength: {type: float, range: [0, 1], keyword: _ANISOTROPY}
  _AnisotropyRotation: float
  _HasAnisotropyTexture: bool

  # Each has glTF's channels, and its own tiling and offset.
  _BaseColorTexture: {type: texture2d, default: white}
  _MetallicRoughnessTexture: {type: texture2d, default: white, label: "g: roughness; b: metallic"}
  _NormalTexture: {type: texture2d, default: bump}
  _OcclusionTexture: {type: texture2d, default: white}
  _EmissiveTexture: {type: texture2d, default: white}
  _SpecularTexture: {type: texture2d, default: white}
  _SpecularColorTexture: {type: texture2d, default: white}
  _ClearcoatTexture: {type: texture2d, default: white}
  _ClearcoatRoughnessTexture: {type: texture2d, default: white}
  _ClearcoatNormalTexture: {type: texture2d, default: bump}
  _SheenColorTexture: {type: texture2d, default: white}
  _SheenRoughnessTexture: {type: texture2d, default: white}
  _AnisotropyTexture: {type: texture2d, default: white, label: "rg: direction; b: strength"}

  # The uv set of each: 0 or 1.
  _BaseColorTexCoord: int
  _MetallicRoughnessTexCoord: int
  _NormalTexCoord: int
  _OcclusionTexCoord: int
  _EmissiveTexCoord: int
  _SpecularTexCoord: int
  _SpecularColorTexCoord: int
  _ClearcoatTexCoord: int
  _ClearcoatRoughnessTexCoord: int
  _ClearcoatNormalTexCoord: int
  _SheenColorTexCoord: int
  _SheenRoughnessTexCoord: int
  _AnisotropyTexCoord: int

# Only the combinations of keywords that these use are built.
instances:
  plastic:
    values: {_BaseColorFactor: [0.02, 0.22, 0.3], _MetallicFactor: 0, _RoughnessFactor: 0.25, _Ior: 1.9, _SpecularColorFactor: [1.6, 1, 0.4]}
  car paint:
    values: {_BaseColorFactor: [0.6, 0.015, 0.01], _RoughnessFactor: 0.5, _ClearcoatFactor: 1, _ClearcoatRoughnessFactor: 0.03}
  cloth:
    values: {_BaseColorFactor: [0.03, 0.02, 0.16], _MetallicFactor: 0, _SpecularFactor: 0.2, _AlphaMask: true,
             _HasSheen: true, _SheenColorFactor: [0.5, 0.65, 1], _SheenRoughnessFactor: 0.45}
  brushed steel:
    values: {_BaseColorFactor: [0.75, 0.76, 0.78], _RoughnessFactor: 0.25, _AnisotropyStrength: 0.7}

code: |
  struct Input {
      float2 uv_First, uv2_Second;
      float4 color : COLOR;
      float facing : VFACE;
  };

  #define READ(name) tex2D(name##Texture, TRANSFORM_TEX(name##TexCoord == 1 ? IN.uv2_Second : IN.uv_First, name##Texture))

  // A back face takes the reverse of its normal.
  float3 read_normal(float4 texel, float scale, float facing) {
      return (texel.xyz * 2 - 1) * float3(scale, scale, 1) * facing;
  }

  void surf(Input IN, inout SurfaceOutputGltf o) {
      float4 base = READ(_BaseColor) * _BaseColorFactor * IN.color;
      float4 metal = READ(_MetallicRoughness);
      o.Albedo = base.rgb;
      o.Alpha = base.a;
      o.Occlusion = lerp(1, READ(_Occlusion).r, _OcclusionStrength);
      o.Smoothness = 1 - metal.g * _RoughnessFactor;
      o.Metallic = metal.b * _MetallicFactor;
      o.Normal = read_normal(READ(_Normal), _NormalScale, IN.facing);
      o.Emission = READ(_Emissive).rgb * _EmissiveFactor;
      o.Ior = _Ior;
      o.Specular = _SpecularFactor;
      o.SpecularColor = _SpecularColorFactor;

      if (_SPECULAR_TEXTURES) {
          o.Specular *= READ(_Specular).a;
          o.SpecularColor *= READ(_SpecularColor).rgb;
      }
      if (_SHEEN) {
          o.Sheen = READ(_SheenColor).rgb * _SheenColorFactor;
          o.SheenSmoothness = 1 - READ(_SheenRoughness).a * _SheenRoughnessFactor;
      }
      if (_CLEARCOAT) {
          o.Clearcoat = READ(_Clearcoat).r * _ClearcoatFactor;
          o.ClearcoatSmoothness = 1 - READ(_ClearcoatRoughness).g * _ClearcoatRoughnessFactor;
          o.ClearcoatNormal = read_normal(READ(_ClearcoatNormal), _ClearcoatNormalScale, IN.facing);
      }
      if (_ANISOTROPY) {
          float3 grain = lerp(float3(1, 0.5, 1), READ(_Anisotropy).rgb, _HasAnisotropyTexture ? 1.0 : 0.0);
          o.Anisotropy = grain.b * _AnisotropyStrength;
          o.AnisotropyRotation = atan2(grain.g - 0.5, grain.r - 0.5) + _AnisotropyRotation;
      }
      if (_ALPHA_MASK)
          clip(base.a - _AlphaCutoff);
  }
