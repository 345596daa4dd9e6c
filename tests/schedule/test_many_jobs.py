"""With four jobs or more, threads write the stages. Nothing that a build gives may show that."""

from support.project import tree
from support.tiny import glsl_material, material, toggles


def build_both(project, *flags, **options):
    return [project.build("-j", jobs, "-o", f"out{jobs}", "--no-cache", "--depfile", f"{jobs}.d", *flags, **options) for jobs in (1, 12)]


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
    inputs = [sorted((project.folder / f"{jobs}.d").read_text().split()[1:]) for jobs in (1, 12)]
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
