"""`matgen preview`: its flags, scenes, sheets and errors."""

import shutil
import subprocess

import numpy as np
import pytest
import yaml
from PIL import Image

from support.project import MATGEN

FLAT = """
lighting: Unlit
keywords: [shader_feature: _HALF, multi_compile: [_PLAIN, _SWAP], dynamic_branch: _DARK, keepalpha]
properties:
  _Color: {type: color, default: [1, 1, 1, 1], instanced: true}
  _MainTex: {type: texture2d, default: white}
  _Half: {type: bool, keyword: _HALF}
  _Cull: {type: int, default: 2}
state: {cull: _Cull}
instances:
  red: {values: {_Color: [1, 0, 0, 1]}}
  swapped: {keywords: [_SWAP], values: {_Color: [0.2, 0.4, 0.6, 1]}}
code: |
  struct Input { float2 uv_MainTex; };
  void surf(Input IN, inout SurfaceOutput o) {
    float4 c = tex2D(_MainTex, IN.uv_MainTex) * _Color;
  #ifdef _HALF
    c.rgb *= 0.5;
  #endif
  #ifdef _SWAP
    c = c.bgra;
  #endif
    o.Albedo = _DARK ? c.rgb * 0.1 : c.rgb; o.Alpha = c.a;
  }
"""
MATTE = """
lighting: Lambert
keywords: [fullforwardshadows]
code: |
  struct Input { float4 color : COLOR; };
  void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.color.rgb; }
"""
VEIL = """
lighting: Unlit
keywords: ["alpha:fade"]
properties: {_Color: {type: color}}
code: |
  struct Input { float3 worldPos; };
  void surf(Input IN, inout SurfaceOutput o) { o.Albedo = _Color.rgb * _Gain; o.Alpha = _Color.a; }
"""
QUAD = ["--mesh", "quad", "--size", "2"]
TEXELS = np.array([[[255, 0, 0], [0, 128, 0]], [[0, 0, 64], [10, 20, 30]]], np.uint8)


def fill(project):
    project.write("matgen.yaml", "globals: {_Gain: {type: float, default: 1, scope: frame}}\n")
    for name, text in {"flat": FLAT, "matte": MATTE, "veil": VEIL}.items():
        project.write(f"{name}.mat.yaml", text)
    Image.fromarray(TEXELS).save(project.folder / "texels.png")
    return project


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def studio(project, shared_cache):
    """`studio.preview(...)` runs the command, and checks that it leaves no temporary file."""
    temporary = project.folder / ".tmp"
    temporary.mkdir()

    def preview(*arguments, status=0):
        result = project.run("preview", *arguments, "--cache", shared_cache, status=status, env={"TMPDIR": str(temporary)})
        assert not list(temporary.iterdir())
        return result

    project.preview = preview
    return fill(project)


def png(project, name):
    return np.asarray(Image.open(project.folder / name)).astype(int)


def close(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), atol=tolerance)


def test_a_quad_shows_a_png_texel_for_texel(studio):
    studio.preview("flat.mat.yaml", "-o", "new/out.png", *QUAD, "--linear", "--set", "_MainTex=texels.png")
    assert png(studio, "new/out.png").tolist() == np.dstack([TEXELS, np.full((2, 2), 255)]).tolist()
    assert not (studio.folder / "matgen-out").exists()


def test_flags_choose_instance_keywords_and_values_and_a_pfm_starts_at_the_bottom(studio):
    flags = ["--instance", "swapped", "-k", "_HALF", "--set", "_MainTex=texels.png", "--set", "_Color=4,2,1"]
    studio.preview("flat.mat.yaml", "-o", "out.pfm", *QUAD, *flags)
    header, floats = (studio.folder / "out.pfm").read_bytes().split(b"-1.0\n", 1)
    assert header == b"PF\n2 2\n"
    close(np.frombuffer(floats, "<f4").reshape(2, 2, 3)[::-1], (TEXELS / 255 * [4, 2, 1] * 0.5)[..., ::-1])


def test_the_default_picture_is_a_lit_sphere_with_a_shadow_and_smooth_edges(studio):
    result = studio.preview("matte.mat.yaml", "-o", "out.png", "--size", "64", "--set", "_Gain=1")
    assert result.stdout == "Drew out.png: 64 x 64\n"
    grey = png(studio, "out.png").mean(axis=2)
    assert grey[22, 26] > grey[42, 44] + 40  # the light comes from the upper left
    assert grey[45, 54] < grey[45, 9] - 20  # and so the shadow falls to the right
    edge = grey[14:30, 6:32]
    assert ((edge > grey[0, 0] + 40) & (edge < 190)).any()


def srgb(linear):
    return 255 * (1.055 * np.power(linear, 1 / 2.4) - 0.055)


GROUND = {"material": "matte", "mesh": "quad", "scale": 4}
BLOCKER = {"material": "matte", "mesh": "quad", "scale": 0.25, "position": [-1.5, 0, 2]}
SHADOWING = {"objects": [GROUND, BLOCKER], "size": 9, "shadow_map": {"size": 256}}
SLANT = 1 / np.hypot(0.75, 1)  # the cosine of light that passes the blocker to the origin
LAMP = {"position": [-3, 0, 4], "direction": [3, 0, -4], "intensity": 25, "range": 50, "shadows": "hard"}
TURNED = {"objects": [{"mesh": "quad", "rotation": [0, 180, 0]}]}


def veil(z, color):
    return {"material": "veil", "mesh": "quad", "position": [0, 0, z], "values": {"_Color": color}}


# Each is a shot, and the colour in the middle of its picture.
CENTRES = {
    "defaults": ({}, [1, 1, 1, 1]),
    "alpha is kept": ({"values": {"_Color": [0.1, 0.2, 3, 0.4]}}, [0.1, 0.2, 3, 0.4]),
    "alpha as grey": ({"values": {"_Color": [0, 0, 0, 0.4]}, "channel": "alpha"}, [0.4] * 3),
    "no hdr clamps": ({"values": {"_Color": [0.5, 2, 3]}, "hdr": False}, [0.5, 1, 1]),
    "an instance": ({"instance": "swapped"}, [0.6, 0.4, 0.2]),
    "a keyword replaces its rival": ({"instance": "swapped", "keywords": ["_PLAIN"]}, [0.2, 0.4, 0.6]),
    "a property drives a keyword": ({"values": {"_Half": True}}, [0.5] * 3),
    "a dynamic branch": ({"keywords": ["_DARK"]}, [0.1] * 3),
    "an sRGB texture": ({"values": {"_MainTex": {"pixels": [[0.5]], "srgb": True}}}, [0.21404] * 3),
    "texture tiling": ({"values": {"_MainTex": "texels.png", "_MainTex_ST": [0, 0, 0.25, 0.75]}}, [1, 0, 0]),
    "back faces are culled": ({**TURNED, "background": [0, 1, 0]}, [0, 1, 0]),
    "a property drives state": ({**TURNED, "values": {"_Cull": 0}}, [1, 1, 1]),
    "a mirrored object keeps its front": ({"scale": [-1, 1, 1]}, [1, 1, 1]),
    "eye depth": ({"position": [0, 0, -2], "buffer": "depth"}, [7] * 3),
    "a global": ({"objects": [veil(0, [1, 1, 1, 1])], "values": {"_Gain": 3}}, [3] * 3),
    "blending goes from far to near": (
        {"objects": [veil(2, [1, 0, 0, 0.5]), veil(1, [0, 1, 0, 0.5]), {"mesh": "quad"}]},
        [0.75, 0.5, 0.25],
    ),
    "linear fog": ({"fog": {"mode": "linear", "start": 4, "end": 8, "color": 0}}, [0.75] * 3),
    "exp fog": ({"fog": {"mode": "exp", "density": 0.2, "color": 0}}, [np.exp(-1)] * 3),
    "nothing lights an empty scene": ({"material": "matte"}, [0] * 3),
    "vertex colour": ({"material": "matte", "ambient": 0.5, "vertex_color": [1, 0.5, 0]}, [0.5, 0.25, 0]),
    **{
        f"the probe's {part}": (
            {"material": "matte", "ambient": {"sky": 0.9, "equator": 0.2, "ground": 0.1}, "objects": [{"mesh": "quad"}],
             "rotation": [turn, 0, 0], "camera": {"position": [0, -turn / 20, 3]}},
            [value] * 3,
        )
        for part, turn, value in [("sky", -90, 0.9), ("equator", 0, 0.2), ("ground", 90, 0.1)]
    },
    "a lightmap replaces the probe": ({"material": "matte", "ambient": {"sky": 1}, "values": {"mg_Lightmap": 0.3}}, [0.3] * 3),
    "a light of another layer": ({"material": "matte", "lights": [{"layers": 2}, {"layers": 3, "intensity": 0.2}]}, [0.2] * 3),
    "a vertex light": (
        {"material": "matte", "lights": [{"type": "point", "mode": "vertex", "position": [0, 0, 2], "range": 100}]},
        [0.25] * 3,
    ),
    "the meta pass": ({"material": "matte", "path": "meta", "vertex_color": [0.1, 0.2, 0.3], "scale": 0.01}, [0.1, 0.2, 0.3]),
    "a named pass's normal target": ({"material": "matte", "draw": ["deferred"], "buffer": "gbuffer2"}, [0.5, 0.5, 1, 1 / 3]),
    "sunlight": ({**SHADOWING, "lights": [{"direction": [3, 0, -4]}]}, [SLANT] * 3),
    "no casting": ({**SHADOWING, "cast_shadows": False, "lights": [{**LAMP, "type": "spot"}]}, [SLANT * 0.9998] * 3),
    **{
        f"a {kind} light's shadow": (
            {**SHADOWING, "lights": [{**LAMP, "type": kind, "shadow_strength": 0.5, "intensity": power}]},
            [SLANT / 2 * window] * 3,
        )
        for kind, power, window in [("directional", 1, 1), ("point", 25, 0.9998), ("spot", 25, 0.9998)]
    },
}  # fmt: skip


def test_one_run_draws_every_shot_as_its_scene_says(studio):
    shots = [{**shot, "output": f"{i}.npy"} for i, (shot, _) in enumerate(CENTRES.values())]
    row = [{"position": [(2 * i + 1) / 200 - 1, 0, 0], "scale": [1 / 200, 1, 1], "values": {"_Color": [i, 0, 0]}} for i in range(200)]
    shots += [
        {"output": "instances.npy", "size": [200, 1], "instances": row},
        {"output": "disc.npy", "size": 100, "mesh": "sphere"},
        {"output": "gamma.png", "values": {"_Color": [0.05, 0.2, 0.5]}},
        {"output": "bright.png", "values": {"_Color": [3, 1.5, 0]}},
    ]
    scene = {"format": 1, "preset": "empty", "material": "flat", "mesh": "quad", "size": 3, "shots": shots}
    studio.write("scene.yaml", "\ufeff" + yaml.safe_dump(scene).replace("\n", "\r\n"))
    assert studio.preview("--scene", "scene.yaml", "-q").stdout == ""

    wrong = {}
    for i, (name, (_, expected)) in enumerate(CENTRES.items()):
        picture = np.load(studio.folder / f"{i}.npy")
        centre = picture[len(picture) // 2, len(picture) // 2, : len(expected)]
        if not np.allclose(centre, expected, rtol=2e-3, atol=1e-4):
            wrong[name] = (centre.tolist(), expected)
    assert wrong == {}
    close(np.load(studio.folder / "instances.npy")[0, :, 0], np.arange(200))  # more than one draw holds
    # A unit sphere 5 away, through a lens of 30 degrees.
    radius = 50 * np.tan(np.arcsin(1 / 5)) / np.tan(np.radians(15))
    assert np.load(studio.folder / "disc.npy")[..., 0].sum() == pytest.approx(np.pi * radius**2, rel=0.01)
    close(png(studio, "gamma.png"), srgb(np.array([0.05, 0.2, 0.5])), 0.51)
    red, green, blue = png(studio, "bright.png")[1, 1]
    assert 255 > red > green + 20 > blue + 40  # rolled off, not clipped


SKY = """
lighting: Unlit
properties: {_Sky: {type: cubemap}, _At: {type: vec4}}
code: |
  struct Input { float3 worldPos; };
  void surf(Input IN, inout SurfaceOutput o) { o.Albedo = texCUBElod(_Sky, _At).rgb; }
"""


def test_a_panorama_becomes_a_cube_map_that_blurs_towards_its_mean(studio):
    studio.write("sky.mat.yaml", SKY)
    # Red is the turn from -z to the right, as a share of the circle from behind; green is "above".
    panorama = {"pixels": [[[(x + 0.5) / 8, int(y < 2), 1] for x in range(8)] for y in range(4)]}
    looks = {(0, 1, -1, 0): [0.5, 1, 1], (1, -1, 0, 0): [0.75, 0, 1], (-1, 1, 0, 0): [0.25, 1, 1], (0, 0, -1, 5): [0.5, 0.5, 1]}
    shots = [{"output": f"{i}.npy", "values": {"_At": list(at)}} for i, at in enumerate([*looks, (0, 1, 0, 5)])]
    scene = {"preset": "empty", "mesh": "quad", "size": 1, "values": {"_Sky": panorama}, "shots": shots}
    studio.write("scene.yaml", yaml.safe_dump(scene))
    studio.preview("sky.mat.yaml", "--scene", "scene.yaml")
    *seen, rough_zenith = [np.load(studio.folder / shot["output"])[0, 0, :3] for shot in shots]
    close(seen, list(looks.values()), 0.03)
    # Green is 0.5 + elevation / 45 degrees, within 0 to 1; a cosine lobe about the zenith gives 0.97.
    assert 0.8 < rough_zenith[1] < 0.99


def cells(picture, size, colors):
    """The top left corner of the square that has each colour."""
    corners = []
    for color in colors:
        ys, xs = np.nonzero(np.abs(picture[..., :3] - color).max(axis=2) < 1e-4)
        assert len(ys) == size * size, color
        corners.append((ys.min(), xs.min()))
    return corners


def test_a_sheet_shows_each_keyword_combination_with_its_own_label(studio):
    studio.preview("flat.mat.yaml", "-o", "out.npy", "--mesh", "quad", "--size", "64", "--vary", "keywords", "--set", "_Color=1,0.5,0")
    sheet = np.load(studio.folder / "out.npy")
    colors = [half * dark * np.array(c) for half in (1, 0.5) for c in ([1, 0.5, 0], [0, 0.5, 1]) for dark in (1, 0.1)]
    corners = cells(sheet, 64, colors)
    assert corners == sorted(corners)
    labels = {(sheet[y + 64 : y + 96, x : x + 64, 0] > 0.8).tobytes() for y, x in corners}
    assert len(labels) == 8


@pytest.mark.parametrize(
    "flags, colors",
    [
        (["--vary", "instances"], [[1, 0, 0], [0.6, 0.4, 0.2]]),
        (["--compare", "_HALF,_DARK", "--compare", "_", "--set", "_Half=1"], [[0.05] * 3, [1] * 3]),
    ],
)
def test_a_sheet_compares_instances_or_chosen_keywords(studio, flags, colors):
    studio.preview("flat.mat.yaml", "-o", "out.npy", "--mesh", "quad", "--size", "8", *flags)
    first, second = cells(np.load(studio.folder / "out.npy"), 8, colors)
    assert first < second


def test_a_bad_material_does_not_stop_a_folders_sheet(studio):
    studio.write("broken.mat.yaml", MATTE.replace("IN.color.rgb", "missing"))
    studio.write("unreadable.mat.yaml", "lighting: [\n")
    flags = ["--mesh", "quad", "--size", "8", "--preset", "empty", "--set", "_Color=0,1,0"]
    result = studio.preview(".", "-o", "out.npy", *flags, status=1)
    assert "broken.mat.yaml:5:" in result.stderr and "unreadable.mat.yaml:" in result.stderr
    assert "3 of 4 cells" in result.stdout
    sheet = np.load(studio.folder / "out.npy")
    assert (np.abs(sheet[..., :3] - [0, 1, 0]).max(axis=2) < 1e-4).sum() == 2 * 8 * 8


def test_only_the_drawn_variants_are_compiled(studio):
    studio.write("flat.mat.yaml", FLAT.replace("c = c.bgra;", "this is no code;"))
    studio.write("matgen.yaml", "skip: [LIGHTPROBE_SH, SHADOWS_SCREEN]\npost: {glsl: ['false', '{input}', '{output}']}\n")
    studio.preview("flat.mat.yaml", "matte.mat.yaml", "-o", "out.png", *QUAD)
    assert "flat.mat.yaml:" in studio.preview("flat.mat.yaml", "-o", "out.png", *QUAD, "-k", "_SWAP", status=1).stderr


def test_a_variant_that_a_rule_cut_is_refused_with_the_rule(studio):
    studio.write("flat.mat.yaml", "exclude: [_HALF and _SWAP]" + FLAT)
    result = studio.preview("flat.mat.yaml", "-o", "out.png", *QUAD, "-k", "_HALF,_SWAP", status=1)
    assert result.stderr.startswith("flat.mat.yaml:1:") and "[not-built]" in result.stderr
    assert not (studio.folder / "out.png").exists()


def test_a_material_without_the_paths_pass_is_drawn_forward_with_a_note(studio):
    result = studio.preview("veil.mat.yaml", "-o", "out.npy", *QUAD, "--path", "deferred", "--set", "_Color=0,2,0")
    assert "[other-path]" in result.stderr
    close(np.load(studio.folder / "out.npy")[..., :3], [0, 2, 0])


BAD_SHOTS = {
    "camra: {}": ("unknown-key", "'camera'"),
    "camera: {position: [0, 5, 0]}": ("contradiction", "'up'"),
    "camera: {near: 3, far: 2}": ("contradiction", "'far'"),
    "camera: {fov: 180}": ("wrong-type", "179"),
    "size: 0": ("wrong-type", "4096"),
    "mesh: teapot": ("unknown-value", "sphere"),
    "material: flot": ("unknown-material", "'flat'"),
    "instance: rad": ("unknown-instance", "'red'"),
    "keywords: [_HALV]": ("unknown-keyword", "'_HALF'"),
    "values: {_Colour: 1}": ("unknown-property", "'_Color'"),
    "values: {_Color: [1, 2]}": ("wrong-type", "4 numbers"),
    "values: {_MainTex: absent.png}": ("bad-texture", "absent.png"),
    "values: {_MainTex: matgen.yaml}": ("bad-texture", "PNG"),
    "values: {_MainTex: cut.png}": ("bad-texture", "cut short"),
    "values: {_MainTex: {pixels: [[1, 1], [1]]}}": ("wrong-type", "every row"),
    "values: {_MainTex: {faces: [1, 1, 1, 1, 1, 1]}}": ("wrong-type", "no faces"),
    "instances: [{values: {_Cull: 0}}]": ("contradiction", "instanced"),
    "lights: [{direction: [0, 0, 0]}]": ("wrong-type", "zero"),
    "lights: [{mode: vertex}]": ("contradiction", "point light"),
    "lights: [sun]": ("wrong-type", "a light"),
    "scale: [1, 0, 1]": ("wrong-type", "zero"),
    "fog: {start: 5, end: 5}": ("contradiction", "'end'"),
    "shadow_map: {splits: [1, 2, 3, 4, 5]}": ("limit", "cascades"),
    "draw: [forward_bass]": ("unknown-pass", "'forward_base'"),
}


def test_each_bad_shot_is_reported_at_its_line_and_the_good_one_is_drawn(studio):
    studio.write("cut.png", (studio.folder / "texels.png").read_bytes()[:50])
    lines = ["preset: empty", "material: flat", "size: 2", "shots:"]
    lines += [f"- {{output: bad{i}.png, {shot}}}" for i, shot in enumerate(BAD_SHOTS)]
    lines += ["- {output: good.png}", "- {output: good.png}", "- {}"]
    studio.write("scene.yaml", "\n".join(lines))
    reported = studio.preview("--scene", "scene.yaml", status=1).stderr.splitlines()
    expected = [*BAD_SHOTS.values(), None, ("repeated-name", "good.png"), ("missing-key", "output")]
    for number, wanted in enumerate(expected, 5):
        found = [line for line in reported if line.startswith(f"scene.yaml:{number}:")]
        assert len(found) == (wanted is not None), (lines[number - 1], found)
        assert not wanted or (found[0].endswith(f"[{wanted[0]}]") and wanted[1] in found[0]), found
    assert [path.name for path in studio.folder.glob("*d*.png")] == ["good.png"]


@pytest.mark.parametrize(
    "flags, status, words",
    [
        ([], 2, "needs -o"),
        (["-o", "out.jpg"], 2, "must end in .png"),
        (["-o", "out.png", "--size", "big"], 2, "'big'"),
        (["-o", "out.png", "--mesh", "qad"], 2, "'quad'"),
        (["-o", "out.png", "--set", "_Color"], 2, "NAME=VALUE"),
        (["-o", "out.png", "--set", "_Colr=1"], 2, "'_Color'"),
        (["-o", "out.png", "--usage", "used.yaml"], 2, "no --usage"),
        (["-o", "out.png", "-t", "msl"], 2, "glsl or an essl"),
        (["-o", "out.png", "--scene", "absent.yaml"], 1, "absent.yaml"),
        (["-o", "out.png", "--scene", "newer.yaml"], 1, "[format]"),
        (["-o", "texels.png/out.png", *QUAD], 4, "texels.png/out.png"),
    ],
)
def test_a_bad_command_line_says_what_is_wrong(studio, flags, status, words):
    studio.write("newer.yaml", "format: 2\n")
    assert words in studio.preview("flat.mat.yaml", *flags, status=status).stderr
    assert not (studio.folder / "out.png").exists()


def test_the_renderer_is_found_beside_the_real_program_and_matgen_needs_no_gl(studio):
    def run(program, **env):
        command = [program, "preview", "flat.mat.yaml", "-o", "out.png", *QUAD]
        return subprocess.run(command, cwd=studio.folder, env=studio.environment(**env), capture_output=True, text=True)

    (studio.folder / "link").symlink_to(MATGEN)
    assert run(studio.folder / "link").returncode == 0
    alone = run(shutil.copy(MATGEN, studio.folder / "copy"))
    assert alone.returncode == 4 and "matgen-preview' is missing" in alone.stderr
    no_driver = run(MATGEN, __EGL_VENDOR_LIBRARY_FILENAMES=str(studio.folder / "absent.json"))
    assert no_driver.returncode == 4 and "install Mesa" in no_driver.stderr
    libraries = subprocess.run(["ldd", MATGEN], capture_output=True, text=True, check=True).stdout
    assert "libc." in libraries and "epoxy" not in libraries and "EGL" not in libraries
