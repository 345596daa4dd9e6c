"""Why a program draws one thing through matgen and another through fxc. Each check is evidence from Microsoft's own
compilers that matgen's values are the right ones, or that the driver has misdrawn them."""

import contextlib
import copy
import itertools
import re

from support.programs.drawing import BLOCK, INPUTS, ROWS, body, differing, material
from support.windows import Refused, Windows

# dxc lacks Cg's samplers, and cannot fold the rest. No texel reaches the hash, all is finite, and halves are normal and positive.
FOR_DXC = "#define sampler2D Texture2D\n" + "".join(f"#define tex2D{form}(t, ...) (0 * float4(__VA_ARGS__{rest}))\n" for form, rest in [("", ", 0, 0"), ("lod", ""), ("bias", ""), ("proj", "")]) + """
#define tex2Dgrad(t, at, x, y) (0 * float4(at, x) * (y).x)
#define isnan(x) ((x) > 1e30)
#define isinf(x) ((x) > 1e30)
#define isfinite(x) ((x) < 1e30)
#define f16tof32(x) asfloat(((x) << 13) + 0x38000000u)
#define f32tof16(x) (asuint(x) - 0x38000000u >> 13)
"""
# None; switches as branches; casts that it cannot merge with the next; and literals that it cannot fold, as `in3.x / 16` is 0.
EQUAL = [("^", ""), (r"(?m)^switch", "[branch] switch"), (r"\(\((u?int|bool)\)", lambda found: f"({'!!' if found[1] == 'bool' else '~~'}({found[1]})"),
         (r"\((-?[\d.]+[fhu]?)\)", lambda found: f"({found[1]} + ({'float' if '.' in found[1] else 'uint' if 'u' in found[1] else 'int'})(in3.x / 16))")]


def rewritten(program, text):
    other = copy.copy(program)
    other.text = text
    return other


def fxc_contradicts_itself(direct3d, program, ours):
    """It gives our values for the program alone, with other options, or written in an equal way."""
    for text, options in itertools.product(dict.fromkeys(re.sub(*change, program.text) for change in EQUAL), (["/Od"], [])):
        each = rewritten(program, text)
        with contextlib.suppress(Refused):
            if not differing([each], ours, direct3d.draw_source([each], options)):
                return True
    return False


def folded_by_dxc(windows, program, row):
    """The hash, which dxc works out when the inputs are constants and the loops unrolled."""
    def listed(numbers):
        return ", ".join(map(str, numbers.ravel()))

    text = re.sub(r"(?m)^(\[loop\] )?(?=(for|while|do) )", "[unroll] ", body([program]))
    text = re.sub(r"\[unroll\((\d)\)\] do", lambda found: f"[unroll({int(found[1]) + 1})] do", text)  # as fxc counts
    text = text.replace("_Flat.GetDimensions(size.y, size.x)", "size = 4")
    matrices = BLOCK[len(INPUTS) :].reshape(2, 4, 4).transpose(0, 2, 1)
    windows.compile(f"{FOR_DXC}static const float4 _Inputs[] = {{{listed(INPUTS)}}}; static const float4x4 _Matrices[] = {{{listed(matrices)}}};\n"
                    f"{text}float2 main() : SV_Target {{ return run(int2(0, {2 * row})).xy; }}", "ps_6_0", "-HV", "2018", "-Fc", "listing")
    stored = re.findall(r"storeOutput.f32\(.*, float ([\d.e+-]+)\)", (windows.folder / "listing").read_text())
    return [float(number) for number in stored]


def dxc_gives_our_hash(folder, program, ours, theirs):
    """In every row where fxc gives another."""
    rows = [row for row in range(ROWS) if (ours[2 * row, 0, :2] != theirs[2 * row, 0, :2]).any()]
    with contextlib.suppress(Refused), Windows(folder, patience=20) as windows:  # it can loop for ever
        return rows and all(folded_by_dxc(windows, program, row) == ours[2 * row, 0, :2].tolist() for row in rows)
    return False


def without_each_statement(text):
    """A statement is a line, or the lines from one that opens a brace to the one that closes it. The longest go first."""
    lines, spans, opened = text.splitlines(keepends=True), [], []
    for at, line in enumerate(lines):
        balance = line.count("{") - line.count("}")
        opened += [at] * (balance > 0)
        if balance < 0 or not (balance or line.startswith("}")):
            spans.append((opened.pop() if balance else at, at + 1))
    return ["".join(lines[:start] + lines[end:]) for start, end in sorted(spans, key=lambda span: span[0] - span[1])]


class Judge:
    def __init__(self, project, direct3d, gl):
        self.project, self.direct3d, self.gl = project, direct3d, gl

    def build(self, program):
        self.project.write("alone/alone.mat.yaml", material([program]))
        self.project.build("alone", "-t", "glsl450,hlsl50", "--no-cache", "-o", "alone-out")
        return self.project.output("alone-out")

    def smaller(self, program):
        """The program without a statement, if it still differs."""
        for text in without_each_statement(program.text):
            less = rewritten(program, text)
            with contextlib.suppress(Refused):
                theirs = self.direct3d.draw_source([less], ["/Od"])
                if differing([less], self.gl.draw_variant(self.build(less), "alone"), theirs):
                    return less
        return None

    def explain(self, program, whole=True):
        """None when matgen may be at fault."""
        output = self.build(program)
        ours, theirs = self.gl.draw_variant(output, "alone"), self.direct3d.draw_source([program], ["/Od"])
        if fxc_contradicts_itself(self.direct3d, program, ours):
            return "fxc contradicts itself"
        if dxc_gives_our_hash(self.project.folder, program, ours, theirs):
            return "dxc agrees with matgen"
        with contextlib.suppress(Refused):
            if not differing([program], self.direct3d.draw_variant(output, "alone"), theirs):
                return "Mesa misdraws the GLSL, as matgen's HLSL draws fxc's values"
        while whole and (less := self.smaller(program)):
            program = less
        return self.explain(program, whole=False) if whole else None
