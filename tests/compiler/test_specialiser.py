"""A specialised module draws what a direct compile of its variant's source draws."""

import random
import re
import subprocess

import numpy as np
import pytest

from support import spirv
from support.noise_draw import NoiseDraw
from support.project import ROOT


def compile_directly(output, variant, stage, slots):
    """`slots` places the textures that borrow one, whose source has only an id."""
    source = next(output.folder.glob(f"source/{variant['id']}.{stage}.*"))
    path = output.folder / f"{source.stem}.direct"
    if path.exists():
        return path
    glsl = subprocess.run(["spirv-cross", "-", "--version", "450", "--combined-samplers-inherit-bindings"],
                          input=spirv.glslc(source), capture_output=True, check=True).stdout
    for name, slot in slots.items():
        glsl = re.sub(rb"binding = \d+(?=\) uniform sampler\w+ \w*%s(_sampler)?;)" % name.encode(), b"binding = %d" % slot, glsl)
    path.write_bytes(re.sub(rb"(?<=_)mg_stored_?|mg_stored", b"", glsl))  # GL wants a block's members named alike in both stages
    return path


def compare(draw, output, material, variant, sources=None):
    """Gives the number of pixels drawn. `sources` is another output to compile the variant from."""
    sources = sources or output
    modules = [material["modules"][variant[stage]] for stage in ("vertex", "fragment")]
    targets = modules[1]["render_targets"]
    draw.fill_blocks(output.interface["blocks"] + material["blocks"])
    ours = draw.draw(*(output.folder / module["files"]["glsl450"] for module in modules), targets)
    slots = {each["name"]: each["slot"] for module in modules for i in module["bindings"] if (each := material["bindings"][i])["kind"] == "texture"}
    direct = draw.draw(*(compile_directly(sources, variant, stage, slots) for stage in ("vert", "frag")), targets)
    assert np.allclose(ours, direct, rtol=2e-3, atol=1e-4, equal_nan=True), (material["name"], variant)
    return int((ours != -1).any(axis=-1).sum())


def variants_of(material):
    return [variant for each_pass in material["passes"] for variant in each_pass["variants"]]


@pytest.mark.unsanitized
def test_examples_draw_as_direct_compiles_do(project):
    project.build(ROOT / "examples", "-t", "glsl450", "--emit", "files,source", "-o", "out", "--no-cache", "--skip", "FOG_LINEAR,FOG_EXP,DYNAMICLIGHTMAP_ON")
    output, draw, chosen = project.output("out"), NoiseDraw(), random.Random(2)
    drawn = [compare(draw, output, material, variant) for material in output.materials.values()
             for variant in chosen.choices(variants_of(material), k=3)]
    assert sum(count > 50 for count in drawn) > len(drawn) / 2


class RandomCode:
    """Functions of nested branches, loops, switches and early exits, steered by keywords and data."""

    def __init__(self, seed):
        self.random, self.loops = random.Random(seed), 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def scalar(self):
        return self.pick("x", "v.x", "v.y", "v.w", "p.x", "p.y", "0.0", "1.0", "0.37", "float(A)", "table[int(abs(p.x) * 2.0)]", "(B ? v.z : 0.0)")

    def condition(self):
        keyword = self.pick("A", "B", "C", "!A", "A && B", "B || !C", "A != C")
        data = f"{self.pick('x', 'v.y', 'p.x', 'p.y')} > {self.pick('0.13', '0.41', '-0.23')}"
        return self.pick(keyword, keyword, data, f"({keyword}) && {data}", f"{data} || ({keyword})")

    def assignment(self):
        a, b, c = self.scalar(), self.scalar(), self.scalar()
        return self.pick(f"x = sin({a} * {b} + {c});", f"v.{self.pick('x', 'y', 'z', 'w')} = {a} - {b};", f"v.zx = V2({a}, {b});",
                         f"v = v.wzyx * 0.5 + V4(p.xy, {a}, {b});", f"table[{self.pick(0, 1, 2)}] = {a};", f"v.yzw = v.xxw * {a};")

    def block(self, depth, exits):
        return "{ " + " ".join(self.statement(depth, exits) for _ in range(self.pick(1, 2, 3))) + " }"

    def statement(self, depth, exits):
        kind = self.pick("set", "set", "if", "if", "else", "for", "do", "switch", "exit", "exit") if depth else "set"
        self.loops += 1
        i = f"i{self.loops}"
        if kind == "for":
            return f"for (int {i} = 0; {i} < {self.pick('3', '(A ? 2 : 0)')}; {i}++) {self.block(depth - 1, [*exits, 'break;', 'continue;'])}"
        if kind == "do":
            return f"int {i} = 0; do {self.block(depth - 1, [*exits, 'break;', 'continue;'])} while (++{i} < 2 && ({self.condition()}));"
        if kind == "switch":
            return f"switch (int(abs(p.y) * 3.0)) {{ case 0: {self.block(depth - 1, exits)} break; default: {self.block(depth - 1, exits)} break; }}"
        if kind == "exit":
            return f"if ({self.condition()}) {{ {self.assignment()} {self.pick(*exits)} }}"
        if kind == "set":
            return self.assignment()
        return f"if ({self.condition()}) {self.block(depth - 1, exits)}" + (f" else {self.block(depth - 1, exits)}" if kind == "else" else "")

    def material(self, language):
        body = " ".join(self.statement(3, ["return v * x;", "return v;", "if (p.y > 0.6) discard;"]) for _ in range(4))
        text = f"""
            language: {language}
            passes: [{{name: random, vertex: vert, fragment: frag}}]
            keywords: [multi_compile: [_, A], multi_compile: [_, B], multi_compile: [_, C]]
            code: |
              struct Input {{ V4 position; V4 p; }};
              void surf(Input i, inout SurfaceOutputStandard o) {{}}
              Input vert(V4 vertex) {{ Input o; o.position = vertex; o.p = vertex; return o; }}
              V4 f(V4 p) {{
                  float x = p.x; V4 v = p.yxzw; float table[3]; table[0] = 0.5; table[1] = p.y; table[2] = 0.25;
                  {body}
                  return v + x;
              }}
              V4 frag(Input i) {{ return f(i.p); }}
        """
        return text.replace("V4", "float4" if language == "hlsl" else "vec4").replace("V2", "float2" if language == "hlsl" else "vec2")


def test_random_control_flow(project):
    """Both languages are held against the direct compile of the GLSL: on directly compiled HLSL,
    SPIRV-Cross 1.3.239 loses values at the exit of a loop that has a `return` in it."""
    for language in ("hlsl", "glsl"):
        for seed in range(12):
            project.write(f"{language}/r{seed}.mat.yaml", RandomCode(seed).material(language))
        project.build(language, "-o", f"{language}-out", "-t", "glsl450,spirv,hlsl,msl", "--emit", "files,source")
    draw, sources = NoiseDraw(), project.output("glsl-out")
    for output in (project.output("hlsl-out"), sources):
        for path in output.folder.glob("shaders/*.spv"):
            result = subprocess.run(["spirv-val", "--target-env", "vulkan1.0", path], capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
        for name, material in output.materials.items():
            for variant in random.Random(name).sample(variants_of(material), 2):
                assert compare(draw, output, material, variant, sources) > 50
