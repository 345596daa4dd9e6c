"""A material for tests of late keywords, and its variants as the loader gives them."""

from support.packs import read_pack

BARK = """
name: Bark
lighting: Lambert
passes: [forward_base, forward_add, deferred, shadow_caster]
keywords:
  - addshadow
  - fullforwardshadows
  - nodynlightmap
  - novertexlights
  - multi_compile: [_, MOSS, _MOSS]
  - shader_feature: HOLES
skip: [FOG_EXP2]
exclude: [HOLES and (MOSS or _MOSS or FOG_EXP or FOG_LINEAR), (MOSS or _MOSS) and (FOG_EXP or FOG_LINEAR)]
properties:
  _MainTex: {type: texture2d}
  _MossTex: {type: texture2d}
  _Tint: {type: color, instanced: true}
code: |
  struct Input { float2 uv_MainTex; };
  void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Tint.rgb;
      for (int i = 0; i < (MOSS ? 3 : 1); i++)
          o.Albedo = o.Albedo.yzx * 0.9;
      if (_MOSS) o.Albedo += tex2D(_MossTex, IN.uv_MainTex).rgb;
      if (HOLES) clip(frac(IN.uv_MainTex.x * 9) - 0.4);
  }
"""
STAGES = "vertex", "fragment"


def variants(output):
    """The material and the variant, by the material's name, the pass's and the keywords."""
    return {(name, each["name"], *variant["keywords"]): (material, variant)
            for name, material in output.materials.items() for each in material["passes"] for variant in each["variants"]}


def modules(material, variant):
    return [material["modules"][variant[stage]] for stage in STAGES]


def looked_up(output, target):
    """What matgen_variant_module and matgen_decode give for each stage, by the keys of `variants`."""
    return {(row["material"], row["pass"], *row["keywords"]): [{**row[stage], "content": bytes.fromhex(row[stage]["content"])} for stage in STAGES]
            for row in read_pack(output.folder / f"{target}.pack", "variants")}


def covering(keys):
    """A few of the keys of `variants`, which have each keyword of each pass both on and off."""
    passes = {}
    for key in keys:
        passes.setdefault(key[:2], set()).update(key[2:])
    facts = {key: {(key[:2], word, word in key[2:]) for word in passes[key[:2]] | {""}} for key in sorted(keys)}
    left = set().union(*facts.values())
    while left:
        best = max(facts, key=lambda key: len(facts[key] & left))
        left -= facts[best]
        yield best
