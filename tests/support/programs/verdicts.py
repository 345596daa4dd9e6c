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
# None, switches as branches, and literals that it cannot fold, as `in3.x / 16` is 0.
EQUAL = [("^", ""), (r"(?m)^switch", "[branch] switch"),
         (r"\((-?[\d.]+[fhu]?)\)", lambda found: f"({found[1]} + ({'float' if '.' in found[1] else 'uint' if 'u' in found[1] else 'int'})(in3.x / 16))")]


def fxc_contradicts_itself(direct3d, program, ours):
    """It gives our values for the program alone, with other options, or written in an equal way."""
    for text, options in itertools.product(dict.fromkeys(re.sub(*change, program.text) for change in EQUAL), (["/Od"], [])):
        each = copy.copy(program)
        each.text = text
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


def explain(direct3d, project, program, ours, theirs):
    """The pictures start at the program's column. None when matgen may be at fault."""
    if fxc_contradicts_itself(direct3d, program, ours):
        return "fxc contradicts itself"
    if dxc_gives_our_hash(project.folder, program, ours, theirs):
        return "dxc agrees with matgen"
    project.write("alone/alone.mat.yaml", material([program]))
    project.build("alone", "-t", "hlsl50", "--no-cache", "-o", "alone-out")
    with contextlib.suppress(Refused):
        if not differing([program], direct3d.draw_variant(project.output("alone-out"), "alone"), theirs):
            return "Mesa misdraws the GLSL, as matgen's HLSL draws fxc's values"
    return None
