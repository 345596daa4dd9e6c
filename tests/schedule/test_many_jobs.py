"""With four jobs or more, threads write the stages. Nothing that a build gives may show that."""

from support.project import tree
from support.tiny import glsl_material, ids, material, toggles


def build_both(project, *flags, **options):
    return [project.build("-j", jobs, "-o", f"out{jobs}", "--no-cache", "--depfile", f"{jobs}.d", *flags, **options) for jobs in (1, 12)]


def depfile_of(project, jobs):
    return (project.folder / f"{jobs}.d").read_text().split()[1:]


def test_output_and_inputs_are_those_of_one_job(project):
    project.write("matgen.yaml", "pass_files: [passes.yaml]\npasses: [forward_base, own]\ntargets: [glsl, msl]\nemit: [files, source, pack]\n")
    project.write("passes.yaml", "passes: {own: {source: own.hlsl, outputs: [color]}}")
    project.write("own.hlsl", '#ifdef MG_SURFACE\n#include "Late.hlsl"\n#endif\nvoid mg_fragment() { mg_target0 = LATE; }\n')
    project.write("late.hlsl", "#define LATE 0.375\n")  # first read while a stage is written
    for seed in range(7):
        text = toggles(5, "#if", seed) if seed == 3 else toggles(2, seed=seed)  # the first has several batches
        project.write(f"m{seed}.mat.yaml", text.replace(b"passes: [forward_base]\n", b""))
    one, many = build_both(project)
    assert one["diagnostics"] == many["diagnostics"] and one["variants"] == many["variants"]
    assert tree(project.folder / "out1") == tree(project.folder / "out12")
    inputs = [depfile_of(project, jobs) for jobs in (1, 12)]
    assert inputs[0] == inputs[1] and any(name.endswith("late.hlsl") for name in inputs[0])


def test_each_kind_of_fault_is_reported_as_with_one_job(project):
    for index in range(3):
        project.write(f"good{index}.mat.yaml", toggles(2, seed=index))
        project.write(f"scan{index}.mat.yaml", material("o.Albedo = absent;"))
        project.write(f"stage{index}.mat.yaml", material(before="void bend(inout float x, int y, int z) {}")
                      .replace(b"  - nofog", b"  - vertex: bend\n  - nofog"))
        project.write(f"compile{index}.mat.yaml", glsl_material("o.Albedo = vec2(1.0);"))
    one, many = build_both(project, "-t", "glsl", status=1)
    assert one["diagnostics"] == many["diagnostics"]
    assert len({each["file"] for each in many["diagnostics"] if each["severity"] == "error"}) == 9
    assert tree(project.folder / "out1") == tree(project.folder / "out12")


def test_many_materials_are_read_as_with_one_job(project):
    """From 32 materials, threads read and plan them too."""
    project.write("matgen.yaml", "targets: glsl\n")
    project.write("base.yaml", material())
    for index in range(24):
        project.write(f"code{index}.yaml", material())
        project.write(f"m{index}-heir.mat.yaml", f"extends: {'base' if index % 2 else f'code{index}'}.yaml")
        project.write(f"m{index}-lends.mat.yaml", "extends: base.yaml\npasses: [forward_base, shadow_caster]\nfallback: none-such")
        project.write(f"m{index}-other.shader", 'Shader "Other" { SubShader { Pass {} } }')
    one, many = build_both(project)
    assert ids(one).count("skipped") == ids(one).count("fallback") == 24
    assert one["diagnostics"] == many["diagnostics"]
    assert tree(project.folder / "out1") == tree(project.folder / "out12")
    assert depfile_of(project, 1) == depfile_of(project, 12)
    for index in range(24):
        project.write(f"m{index}-broken.mat.yaml", "[" if index % 2 else "extends: base.yaml\nexclude: [pass == forward_base]")
        project.write(f"m{index}-twin.mat.yaml", f"extends: base.yaml\nname: twin{index // 2}")
    one, many = build_both(project, status=1)
    assert [ids(one).count(kind) for kind in ("yaml", "empty-pass", "repeated-name")] == [12, 12, 12]
    assert one["diagnostics"] == many["diagnostics"]
    assert tree(project.folder / "out1") == tree(project.folder / "out12")
