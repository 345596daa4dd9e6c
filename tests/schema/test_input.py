"""YAML as people save it, and files that try to exhaust the reader."""

import resource
import subprocess

import pytest

from support.project import MATGEN, tree

CLEAN = """\
name: Café
lighting: BlinnPhong
passes: [meta, {name: shadow_caster, state: {depth_write: false}}]
keywords: [addshadow, noinstancing, alphatest: _Cutoff, exclude_path: deferred]
state: {cull: off}
properties:
  _Tint: {type: color, default: [1, 0.5, 0, 1], instanced: false}
  _Glow: {type: color, default: [1, 0.5, 0, 1], instanced: false}
code: |
  struct Input { float2 uv_T; };
  void surf(Input i, inout SurfaceOutput o) { // é
      o.Albedo = _Tint.rgb;
      o.Emission = _Glow.rgb;
  }
"""

FORMS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "document markers": "%YAML 1.1\n---\n" + CLEAN + "...\n",
    "trailing marker": CLEAN + "---\n",
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "Off": CLEAN.replace("cull: off", "cull: Off").replace("false", "Off"),
    "false and no": CLEAN.replace("cull: off", "cull: false").replace("instanced: false", "instanced: No"),
    "letter case": CLEAN.replace("BlinnPhong", "BLINNPHONG").replace("addshadow", "AddShadow").replace("deferred", "Deferred")
                        .replace("type: color", "type: Color").replace("[meta", "[Meta"),
    "pragma style": CLEAN.replace("alphatest: ", "alphatest:").replace("exclude_path: ", "exclude_path:"),
    "one line of options": CLEAN.replace("[addshadow, noinstancing, alphatest: _Cutoff, exclude_path: deferred]",
                                         "addshadow noinstancing alphatest:_Cutoff exclude_path:deferred"),
    "three components": CLEAN.replace("0, 1]", "0]"),
    "quoted numbers": CLEAN.replace("[1, 0.5", "['1', \".5\""),
    "alias": CLEAN.replace("_Tint: {", "_Tint: &c {").replace("_Glow: {type: color, default: [1, 0.5, 0, 1], instanced: false}", "_Glow: *c"),
    "merge key": CLEAN.replace("_Tint: {", "_Tint: &c {").replace("_Glow: {type: color, default: [1, 0.5, 0, 1],", "_Glow: {<<: *c,"),
    "empty keys": CLEAN + "exclude:\ntags: ~\n",
    "pasted no-break space": CLEAN.replace("o.Albedo = ", "o.Albedo\u00a0= "),
}


def test_every_form_gives_the_clean_files_result(project):
    project.write("a.mat.yaml", CLEAN)
    project.build("-t", "glsl")
    clean = tree(project.folder / "matgen-out")
    for name, text in FORMS.items():
        assert text != CLEAN, name
        project.write("a.mat.yaml", text.encode())
        project.build("-t", "glsl")
        assert tree(project.folder / "matgen-out") == clean, name


@pytest.mark.parametrize("content, cause", [
    (CLEAN.encode("utf-16"), "UTF-16"),
    (CLEAN.encode("utf-16-le"), "UTF-8"),
    (CLEAN.encode("cp1252"), "UTF-8"),
    (CLEAN.replace("  _Tint", "\t_Tint").encode(), "tabs"),
    (CLEAN.replace("0.5", '"0,5"', 1).encode(), "'0,5'"),
    (CLEAN.replace("_Tint.rgb", "“_Tint”").encode(), "stray '“'"),
    (CLEAN.replace("name: C", "name:\u00a0C").encode(), "no-break space"),
    (CLEAN.replace("lighting: ", "lighting：").encode(), "full-width colon"),
    (f"```yaml\n{CLEAN}```\n".encode(), "Markdown"),
    (b"", "'code' or 'source'"),
])
def test_other_forms_get_a_message_that_names_the_cause(project, content, cause):
    project.write("a.mat.yaml", content)
    assert cause in project.error()["message"]


def laughs():
    rows = ["  l0: &l0 [x, x, x, x, x, x, x, x, x, x]"]
    rows += [f"  l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 10)}]" for i in range(1, 12)]
    return "editor:\n" + "\n".join(rows) + "\n"


HOSTILE = {
    "alias expansion": (lambda: laughs() + CLEAN, "aliases expanded"),
    "nesting": (lambda: "editor: " + "[" * 200000 + "\n", "64 levels"),
    "nesting through aliases": (lambda: "editor:\n  a0: &a0 [x]\n" + "".join(f"  a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 200)), "64 levels"),
    "an alias in its own anchor": (lambda: "editor: &a [*a]\n", "no anchor"),
    "file size": (lambda: "#" * (17 << 20), "16 MB"),
    "keywords in a set": (lambda: CLEAN.replace("[addshadow", f"[multi_compile: {[f'K{i}' for i in range(5000)]}, addshadow"), "320 keywords"),
    "keyword sets": (lambda: CLEAN.replace("[addshadow", "[" + "".join(f"shader_feature: K{i}, " for i in range(50000)) + "addshadow"), "320 keywords"),
    "properties": (lambda: CLEAN.replace("properties:\n", "properties:\n" + "".join(f"  _P{i}: float\n" for i in range(50000))), "4096 properties"),
    "condition nesting": (lambda: f"exclude: '{'(' * 100000}'\n" + CLEAN, "64 levels"),
    "levels of detail": (lambda: "lods:\n" + "".join(f"  - lod: {i}\n" for i in range(50000)) + CLEAN, "64 levels of detail"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_limit_refuses_the_file(project, name):
    make, words = HOSTILE[name]
    project.write("a.mat.yaml", make().encode())
    assert words in project.error()["message"]


@pytest.mark.unsanitized
def test_limits_hold_in_bounded_memory(project):
    for name, (make, _) in HOSTILE.items():
        project.write("a.mat.yaml", make().encode())
        result = subprocess.run([MATGEN, "report"], cwd=project.folder, capture_output=True,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20)))
        assert result.returncode == 1, name


def test_extends_cycle_and_depth(project):
    project.write("a.mat.yaml", "extends: base/b.yaml\n")
    project.write("base/b.yaml", "extends: ../base/../a.mat.yaml\n")
    assert project.error()["id"] == "cycle"
    project.write("a.mat.yaml", "extends: 0.yaml\n")
    for i in range(40):
        project.write(f"{i}.yaml", f"extends: {i + 1}.yaml\n")
    assert "32 files" in project.error()["message"]


def test_extends_merges_mappings_and_appends_keywords(project):
    project.write("base/b.yaml", CLEAN.replace("addshadow", "addshadow, alpha: fade"))
    project.write("a.mat.yaml", """
        extends: base/b.yaml
        keywords: [alpha: premul]
        passes: [meta]
        properties: {_Tint: {default: [0, 0, 1]}, _More: float}
    """)
    project.build("-t", "glsl")
    material = project.output().materials["a"]
    assert {"addshadow", "alpha:premul"} <= set(material["options"]) and "alpha:fade" not in material["options"]
    assert [p["name"] for p in material["passes"]] == ["meta"]
    defaults = {p["name"]: p["default"] for p in material["properties"]}
    assert defaults == {"_Tint": [0, 0, 1, 1], "_Glow": [1, 0.5, 0, 1], "_More": 0, "_Cutoff": 0.5}


def test_globs_profiles_and_flags(project):
    for path in ("m/a", "m/deep/er/b", "other/c"):
        project.write(f"{path}.mat.yaml", CLEAN.replace("name: Café\n", "").replace("_Glow.rgb", "GLOW"))
    project.write("matgen.yaml", """
        materials: ["m/**/*.mat.yaml"]
        targets: [glsl]
        passes: [meta]
        defines: [GLOW=0.25]
        profiles:
          web: {targets: [essl], materials: ["m/*.mat.yaml"], defines: {GLOW: 0.75}}
    """)

    def built(folder):
        output = project.output(folder)
        (target,) = output.manifest["targets"]
        material = output.materials["a"]
        return sorted(output.materials), target, output.text(material["modules"][1], target)

    project.build()
    project.build("--profile", "web")
    project.build("--profile", "web", "-t", "glsl330", "-D", "GLOW=0.125", "-o", "flags")
    for folder, names, target, value in (("matgen-out", ["a", "b"], "glsl410", "0.25"), ("matgen-out/web", ["a"], "essl300", "0.75"), ("flags", ["a"], "glsl330", "0.125")):
        assert built(folder)[:2] == (names, target) and value in built(folder)[2]
