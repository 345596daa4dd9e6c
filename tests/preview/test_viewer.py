"""The page of `preview -o FILE.html`, in Chromium."""

import base64
import contextlib
import io
import json
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support import browser, tiny
from support.project import MATGEN, ROOT, find_modules

pytestmark = pytest.mark.xdist_group("viewer")

SIZE = 80
SUN = {"direction": [0.58, -0.67, -0.46], "color": [1, 0.96, 0.9], "intensity": 0.85, "shadows": "soft"}
POINT = {"type": "point", "position": [1.8, 1.6, 1.4], "color": [1, 0.6, 0.3], "intensity": 4, "shadows": "hard"}
SPOT = {"type": "spot", "position": [-1.5, 3, 1.5], "direction": [1, -2, -1], "color": [0.5, 0.8, 1], "intensity": 8, "shadows": "hard"}
ON_A_PLANE = [{"scale": 0.6, "position": [0, -0.2, 0]}, {"mesh": "plane", "scale": 1.6, "position": [0, -0.9, 0]}]

PAINT = """
name: Paint
lighting: Standard
keywords: [fullforwardshadows, shader_feature: [_, SNOW, MOSS], dynamic_branch: WET]
exclude: [MOSS and _STRIPES]
state: {cull: _Cull}
properties:
  _Color: {type: color, default: [0.8, 0.2, 0.1]}
  _Gloss: {type: float, range: [0, 1], default: 0.7, label: Shine}
  _Stripes: {type: bool, keyword: _STRIPES}
  _Count: {type: int, default: 3}
  _Cull: {type: float, default: 2}
  _Turn: {type: mat3}
  _MainTex: {type: texture2d, default: white}
code: |
  struct Input { float2 uv_MainTex; };
  void surf(Input IN, inout SurfaceOutputStandard o) {
      o.Albedo = mul(_Turn, _Color.rgb) * tex2D(_MainTex, IN.uv_MainTex).rgb;
      if (_STRIPES) o.Albedo *= 0.6 + 0.4 * sin(IN.uv_MainTex.y * _Count * 6 + _Time.y);
      if (SNOW) o.Albedo += 0.4;
      if (MOSS) o.Albedo.g += 0.4;
      if (WET) o.Albedo *= 0.4;
      o.Smoothness = _Gloss;
  }
"""


class Page:
    def __init__(self, driver, project):
        self.driver, self.project = driver, project

    def open(self, name="a.html"):
        self.driver.get((self.project.folder / name).as_uri())

    def make(self, *arguments, status=0):
        self.project.run("preview", *arguments, "-o", "a.html", status=status)
        self.open()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        self.settle()
        return self.find(selector).get_property("textContent")

    def settle(self):
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def choose(self, label, text):
        Select(self.find(f"select[aria-label='{label}']")).select_by_visible_text(text)

    def type(self, label, text):
        self.find(f"input[aria-label='{label}']:not([type=range])").send_keys(Keys.CONTROL + "a" + Keys.NULL, text)

    def switch(self, *labels):
        for label in labels:
            self.driver.find_element(By.XPATH, f"//label[normalize-space()='{label}']").click()

    def pixels(self):
        self.settle()
        address = self.run("return document.getElementById('picture').toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB"), float)

    def assert_draws(self, *arguments, **scene):
        """As the preview program does. The two rasterise edges, of shadows too, a little differently."""
        self.project.write("scene.yaml", json.dumps({"size": SIZE, **scene}))
        self.project.run("preview", *arguments, "--scene", "scene.yaml", "-o", "expected.png")
        expected = np.asarray(Image.open(self.project.folder / "expected.png").convert("RGB"), float)
        difference = np.abs(self.pixels() - expected).max(axis=2)
        assert self.text("#problems") == ""
        assert (difference > 2).mean() < 0.01 and difference.mean() < 0.5, (arguments, scene, (difference > 2).mean(), difference.mean())


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--force-prefers-reduced-motion"]
    with browser.start(tmp_path_factory.mktemp("profile"), *flags) as started:
        small = f"const sheet = new CSSStyleSheet(); sheet.replaceSync('#stage {{ width: {SIZE}px; height: {SIZE}px }}');"
        started.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": f"{{ {small} document.adoptedStyleSheets = [sheet]; }}"})
        yield started


@pytest.fixture
def page(driver, project):
    yield Page(driver, project)
    driver.get("about:blank")
    assert [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE" and entry["source"] != "network"] == []


def test_the_examples_look_as_the_preview_program_draws_them(page, project):
    shutil.copytree(ROOT / "examples", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("matgen-out", ".matgen"))
    names = {"Glass": "glass", "Hammered gold": "gold", "Toon": "toon", "Foliage": "foliage"}
    paths = [f"materials/{file}.mat.yaml" for file in names.values()]
    page.make(*paths, "-t", "glsl")
    for name, path in zip(names, paths):
        page.choose("Material", name)
        page.assert_draws(path)


def test_the_projects_vertex_function_runs_with_zeros_for_its_own_attributes(page, project):
    project.write("matgen.yaml", "features: [skinning]\nvertex: squash.hlsl\n")
    project.write("squash.hlsl", """
        float _Squash = 0.5;
        void mg_project_vertex(inout appdata_full v, uint a, int b, float c) { v.vertex.y *= _Squash + a + b + c; }
        """)
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl")
    page.assert_draws()


def test_meshes_lights_and_the_camera_draw_as_in_the_preview_program(page, project):
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl")
    page.choose("Mesh", "Cube")
    page.assert_draws(mesh="cube")
    page.choose("Mesh", "Sphere on a plane")
    page.switch("Rim", "Point", "Spot")
    page.assert_draws(objects=ON_A_PLANE, lights=[SUN, POINT, SPOT])
    page.switch("Sun", "Spot", "Shadows", "Surroundings", "Floor")
    page.find("#picture").send_keys(Keys.ARROW_LEFT * 9, "+")
    dark = {"objects": ON_A_PLANE, "lights": [{**POINT, "shadows": "none"}], "ambient": 0, "floor": None, "values": {"mg_ReflectionProbe": "black"}}
    page.assert_draws(**dark, camera={"position": [6 * 0.9, -0.12 + 1.72 * 0.9, 0]})
    page.find("#picture").send_keys(Keys.HOME)
    ActionChains(page.driver).drag_and_drop_by_offset(page.find("#picture"), 225, 0).perform()
    page.assert_draws(**dark, camera={"position": [-6, 1.6, 0]})


def test_late_keywords_draw_as_specialised_ones_here_and_in_the_preview_program(page, project):
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl", "--late", "all")
    page.choose("SNOW, MOSS", "SNOW")
    page.switch("Rim", "Point")
    page.assert_draws("-k", "SNOW", lights=[SUN, POINT])
    late_id = re.search(r"mg_late_SNOW = (\w+);", page.text("#code"))[1]
    assert f"#define {late_id} true" in page.text("#code") and "SNOW" in page.text("#facts")
    project.run("preview", "-k", "SNOW", "--late", "all", "--scene", "scene.yaml", "-o", "late.png")
    late, expected = (np.asarray(Image.open(project.folder / name), float) for name in ("late.png", "expected.png"))
    assert np.abs(late - expected).max() <= 1


def test_a_project_without_additive_passes_is_drawn_in_one(page, project):
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl", "--pass", "forward_single,shadow_caster")
    page.switch("Rim", "Point")
    page.assert_draws(path="single", lights=[SUN, {**POINT, "shadows": "none"}])


def test_the_controls_set_values_that_copy_out_as_an_instance(page, project):
    project.write("a.mat.yaml", PAINT)
    ramp = np.linspace(0, 255, 32)
    Image.fromarray(np.dstack([*np.meshgrid(ramp, ramp), np.full((32, 32), 128)]).astype("uint8")).save(project.folder / "a: b.png")
    page.make("-t", "glsl")
    page.run("const picker = arguments[0]; picker.value = '#80ff00'; picker.dispatchEvent(new Event('input'))", page.find("[type=color]"))
    page.find("[type=range][aria-label=Shine]").send_keys(Keys.HOME)
    page.find("[aria-label=_Stripes]").click()
    page.choose("SNOW, MOSS", "SNOW")
    page.switch("WET")
    for label, text in {"_Count": "5", "_Cull": "1", "_Turn": "0 0 1, 0 1 0, 1 0 0", "Tiling, offset z": "0.25", "Time": "2"}.items():
        page.type(label, text)
    page.run("""
        const [field, file] = arguments, dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(file)], "a: b.png"));
        field.dispatchEvent(new DragEvent("drop", {dataTransfer}));""", page.find(".texture"), list((project.folder / "a: b.png").read_bytes()))
    tiny.wait_until(lambda: "a: b.png" in page.text("#yaml"))

    project.write("a.mat.yaml", PAINT + page.text("#yaml") + "\n")
    project.build("-t", "glsl", "--pass", "shadow_caster")
    (instance,) = project.output().material["instances"]
    assert instance["keywords"] == ["SNOW", "WET", "_STRIPES"]
    assert instance["values"] == {
        "_Color": pytest.approx([((128 / 255 + 0.055) / 1.055) ** 2.4, 1, 0, 1], abs=1e-4), "_Gloss": 0, "_Stripes": 1, "_Count": 5, "_Cull": 1,
        "_Turn": [0, 0, 1, 0, 1, 0, 1, 0, 0], "_MainTex": "a: b.png", "_MainTex_ST": [1, 1, 0.25, 0]}
    page.assert_draws(instance="new", time=2, values={"_MainTex": "a: b.png"})

    page.make("-t", "glsl")  # the instance has narrowed the keywords, so the page starts from it
    page.assert_draws(instance="new", values={"_MainTex": "gray"})


def test_time_runs_and_pauses(page, project):
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl", "-k", "_STRIPES")
    still = page.pixels()
    button = page.find("#scene button")
    button.click()
    tiny.wait_until(lambda: (page.pixels() != still).any())
    button.click()
    assert button.text == "Play" and (page.pixels() == page.pixels()).all()


def test_a_combination_that_is_not_built_names_its_rule_over_the_last_picture(page, project):
    project.write("a.mat.yaml", PAINT)
    page.make("-t", "glsl")
    page.choose("SNOW, MOSS", "MOSS")
    last = page.pixels()
    page.switch("_STRIPES")
    assert "rule 'exclude: MOSS and _STRIPES'" in page.text("#problems")
    assert page.find("[aria-label=_Stripes]").is_selected() and (page.pixels() == last).all()
    page.choose("SNOW, MOSS", "SNOW")
    assert not page.find("#problems").is_displayed()


def test_the_variant_on_screen_shows_its_code_for_each_target(page, project):
    project.write("a.mat.yaml", PAINT)
    project.write("matgen.yaml", "targets: [hlsl, msl, spirv]\npasses: [forward_base]\nskip: [LIGHTPROBE_SH, LIGHTMAP_ON, INSTANCING_ON, FOG_EXP, FOG_EXP2]\n")
    page.make("-k", "SNOW")
    project.build("-t", "essl300,hlsl,msl")
    output = project.output()
    for module in find_modules(output.material, "forward_base", "DIRECTIONAL", "SHADOWS_SCREEN", "SNOW"):
        page.choose("stage", module["stage"])
        assert f"{module['instructions']} SPIR-V instructions and reads {', '.join(module['textures']) or 'no texture'}" in page.text("#facts")
        for target in module["files"]:
            page.choose("target", target)
            assert page.text("#code") == output.text(module, target).removesuffix("\n")


def test_of_very_many_combinations_the_page_holds_those_near_its_start(page, project):
    project.write("a.mat.yaml", tiny.toggles(30))
    page.make("-k", "K1,K2")
    assert (project.folder / "a.html").stat().st_size < 2e6
    page.switch("K29")
    page.assert_draws("-k", "K1,K2,K29")
    page.switch("K28")
    assert "start from another with -k" in page.text("#problems")


def test_a_material_with_long_shaders_stays_under_two_megabytes(page, project):
    steps = "".join(f"v = sin(v * {i}.5 + v.yzx * (K{i % 5} ? 2 : v.x));\n" for i in range(600))
    project.write("a.mat.yaml", tiny.material(f"float3 v = IN.uv_MainTex.xyx;\n{steps}o.Albedo = v;", keywords=[f"_, K{i}" for i in range(5)]))
    page.make()
    assert 1.5e6 < (project.folder / "a.html").stat().st_size < 2e6
    page.choose("target", "hlsl50")
    assert "sin(" in page.text("#code")
    page.switch(*(f"K{i}" for i in range(5)))
    assert page.text("#problems") == "" and "did not fit" in page.text("#code")


def test_names_and_code_stay_text(page, project):
    names = ["</script><script>window.hacked = 1</script>", "<img src=x onerror='window.hacked = 1'> {{data}} é"]
    for i, name in enumerate(names):
        head = f"name: {json.dumps(name)}\nproperties: {{_A: {{type: float, label: {json.dumps(name)}}}}}\ninstances: {{{json.dumps(name)}: {{}}}}\n"
        project.write(f"{i}.mat.yaml", tiny.material(head=head))
    project.write("bad.mat.yaml", tiny.material(f"#error {names[0]}"))
    page.make(status=1)
    assert not re.search(r"https?:|<link|<img|@import|url\(", (project.folder / "a.html").read_text()), "it is self-contained"
    for name in names:
        page.run("arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))", page.find("#list"), name)
        assert page.text("h1") == page.text("#properties") == name and page.text("#problems") == ""
    page.driver.refresh()
    assert page.text("h1") == names[1]
    page.find("#search").send_keys("BAD")
    page.choose("Material", "bad (has errors)")
    assert names[0] in page.text("#problems")
    assert page.run("return [window.hacked, document.images.length]") == [None, 0]


def test_without_webgl_2_the_page_says_so_and_shows_the_code(page, project):
    project.write("a.mat.yaml", tiny.material())
    added = page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": "HTMLCanvasElement.prototype.getContext = () => null"})
    page.make()
    page.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added)
    assert "no WebGL 2" in page.text("#problems") and page.text("#code").startswith("#version 300 es")


def test_a_watched_page_follows_edits_and_keeps_the_camera_and_values(page, project):
    project.write("a.mat.yaml", PAINT)
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen([MATGEN, "preview", "-o", "my #1.html", "-t", "glsl", "--watch", "-q"], cwd=project.folder, env=project.environment()))
        stack.callback(process.send_signal, signal.SIGINT)
        tiny.wait_until((project.folder / "my #1.html").exists)
        page.open("my #1.html")
        page.type("Shine", "0.1")
        page.find("#picture").send_keys(Keys.ARROW_LEFT * 9)
        last = page.pixels()
        for broken, line in [(PAINT.replace("= _Gloss", "= _Glos"), "o.Smoothness = _Glos;"), (PAINT.replace("Standard\n", "Standard: x\n"), "Standard: x")]:
            project.write("a.mat.yaml", broken)
            tiny.wait_until(lambda: line in page.text("#problems"))
            assert f"a.mat.yaml:{broken[: broken.index(line)].count(chr(10))}:" in page.text("#problems")
            assert (page.pixels() == last).all()
        project.write("a.mat.yaml", PAINT.replace("_Color.rgb", "_Color.bgr").replace("0.8, 0.2", "0.8, 0.6"))
        tiny.wait_until(lambda: page.text("#problems") == "")
        page.assert_draws(values={"_Gloss": 0.1}, camera={"position": [6, 1.6, 0]})
    assert [path.name for path in project.folder.glob("my*")] == ["my #1.html"]


def test_a_page_needs_no_renderer_and_takes_no_flags_of_a_picture(project):
    project.write("a.mat.yaml", tiny.material())
    alone = shutil.copy(MATGEN, project.folder / "matgen")
    subprocess.run([alone, "preview", "-o", "pages/a.HTML"], cwd=project.folder, env=project.environment(), check=True)
    assert (project.folder / "pages/a.HTML").exists()
    assert "--size is for a picture" in project.run("preview", "-o", "a.html", "--size", "9", status=2).stderr
    assert "--watch is for a page" in project.run("preview", "-o", "a.png", "--watch", status=2).stderr
    assert "[unknown-keyword]" in project.run("preview", "-o", "a.html", "-k", "NONE", status=1).stderr
