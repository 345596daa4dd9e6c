"""The HTML report, in Chromium."""

import re

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support import browser
from support.project import FEW
from support.variants import toggled

SURFACE = "lighting: Lambert\ncode: |\n  struct Input { float2 uv; };\n  void surf(Input IN, inout SurfaceOutput o) { o.Albedo = 1; }\n"
HOSTILE = ["</script><script>window.hacked = 1</script>", "<img src=x onerror='window.hacked = 1'>", "<!--<script> `&amp;` {{data}}"]


def rows(driver, section):
    script = "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(cell => cell.textContent))"
    return driver.execute_script(script, f"#{section} tbody tr")


def press(driver, section, label):
    driver.execute_script(
        "[...document.querySelectorAll(arguments[0])].find(b => b.textContent.includes(arguments[1])).click()",
        f"#{section} button", label)


def tiles(driver):
    """Material name to the share of the treemap that it has."""
    return driver.execute_script("""
        const area = (node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height;
        return Object.fromEntries([...document.querySelectorAll('.tile')].map(
            (tile) => [tile.material.name, area(tile) / area(document.getElementById('treemap'))]));""")


def check_small_project(driver, project):
    project.write("matgen.yaml", "targets: [glsl]\nbudgets: {each_material: {variants: 3}}\n")
    for i, name in enumerate(HOSTILE):
        project.write(f"{i}.mat.yaml", toggled("AB"[:i], name=name))
    project.write("before.json", project.run("report", "--json", "--no-budgets").stdout)
    project.write("2.mat.yaml", toggled("ABC", name=HOSTILE[2], exclude=["A and B and C"]))
    project.write("matgen.yaml", "targets: [glsl]\n")
    project.build()
    project.write("matgen.yaml", "targets: [glsl]\nbudgets: {each_material: {variants: 3}}\n")
    project.run("report", "--html", "pages/report.html", "--baseline", "before.json", status=3)
    page = project.folder / "pages/report.html"
    assert not re.search(r"https?:|<link|<img|@import|url\(", page.read_text()), "it is self-contained"
    driver.get(page.as_uri())

    assert driver.execute_script("return [window.hacked, document.images.length, document.scripts.length]") == [None, 0, 2]
    assert [row[:5] for row in rows(driver, "materials")] == [
        [HOSTILE[2], "8", "8", "7", "7"], [HOSTILE[1], "2", "2", "2", "2"], [HOSTILE[0], "1", "1", "1", "1"]]
    assert rows(driver, "materials")[0][5] == "8", "one vertex module and seven fragment modules"
    assert rows(driver, "diff") == [[HOSTILE[2], "new keyword C", "4", "7", "+3"]]
    assert rows(driver, "budgets")[0][:3] == ["over", "variants: 3", HOSTILE[2]]
    assert tiles(driver) == pytest.approx(dict(zip(HOSTILE, [0.1, 0.2, 0.7])), abs=0.005)

    driver.find_element(By.CSS_SELECTOR, ".tile").click()
    assert driver.find_element(By.ID, "scope-name").text == HOSTILE[2]
    assert re.findall(r"\d+", driver.find_element(By.ID, "funnel").text) == ["8", "8", "7", "7"]
    assert "7 left by rule 'exclude: A and B and C' (2.mat.yaml:" in rows(driver, "passes")[1][0]

    brightness = {}
    for scheme in ["light", "dark"]:
        browser.set_scheme(driver, scheme)
        style = driver.execute_script("const s = getComputedStyle(document.body); return [s.backgroundColor, s.color]")
        brightness[scheme] = [sum(map(int, re.findall(r"\d+", colour))) / 3 for colour in style]
    assert brightness["light"][0] > 200 > 60 > brightness["light"][1]
    assert brightness["dark"][1] > 200 > 60 > brightness["dark"][0]


def check_large_project(driver, project):
    texts = [toggled("ABCDE"[:count]) for count in range(6)]
    for i in range(1000):
        project.write(f"{i}.mat.yaml", f"name: Group{i % 4}/m{i}\n" + texts[5 if i == 777 else i % 5])
    project.run("report", "--html", "report.html", "-q")
    driver.get((project.folder / "report.html").as_uri())
    assert len(tiles(driver)) == 1000
    press(driver, "treemap", "Group1")
    assert set(tiles(driver)) == {f"Group1/m{i}" for i in range(1, 1000, 4)}

    assert len(rows(driver, "materials")) == 25 and rows(driver, "materials")[0][::4] == ["Group1/m777", "32"]
    press(driver, "materials", "Built")
    assert rows(driver, "materials")[0][4] == "1"
    press(driver, "materials", "Material")
    assert [row[0] for row in rows(driver, "materials")[:4]] == [f"Group0/m{i}" for i in (0, 4, 8, 12)]
    press(driver, "materials", "Show more")
    assert len(rows(driver, "materials")) == 250
    driver.find_element(By.ID, "search").send_keys("M99 group3")
    assert [row[0] for row in rows(driver, "materials")] == [f"Group3/m{i}" for i in (99, 991, 995, 999)]


def check_huge_counts(driver, project):
    keywords = [f"K{i}" for i in range(64)]
    project.write("exact.mat.yaml", toggled(keywords[:63], exclude=[" and ".join(keywords[:63])]))
    project.write("past.mat.yaml", toggled(keywords))
    project.run("report", "--html", "report.html", "-q")
    driver.get((project.folder / "report.html").as_uri())
    assert [row[4] for row in rows(driver, "materials")] == ["more than 2^63", "9,223,372,036,854,775,807"]


def open_report(driver, project, *flags, status=0):
    project.run("report", "--html", "report.html", "-q", *flags, status=status)
    driver.get((project.folder / "report.html").as_uri())


def text_of(driver, name):
    return driver.find_element(By.ID, name).text


def check_reasons(driver, project):
    project.write("matgen.yaml", "skip: [SPOT]\n")
    project.write("rock.mat.yaml", f"keywords: {FEW}\npasses: [forward_base, forward_add]\n" + SURFACE)
    open_report(driver, project, "--pass", "forward_add,shadow_caster")
    passes = text_of(driver, "passes")
    assert re.search(r"forward_base[0\s]+left out by --pass", passes)
    assert re.search(r"shadow_caster[0\s]+left out by the material's 'passes' \(rock.mat.yaml:2\)", passes)
    assert "option 'nofog' (rock.mat.yaml:1), which takes FOG_EXP, FOG_EXP2, FOG_LINEAR" in passes
    assert "(matgen.yaml:1), which takes SPOT" in passes
    driver.find_element(By.CSS_SELECTOR, "#passes summary").click()
    assert "POINT in 1" in text_of(driver, "passes")


def check_material_with_errors(driver, project):
    project.write("matgen.yaml", "targets: [glsl]\nbudgets: {total: {variants: 100}}\n")
    project.write("good.mat.yaml", toggled("A"))
    project.write("uncompiled.mat.yaml", f"keywords: {FEW}\n" + SURFACE.replace("1", "oops"))
    project.write("bad.mat.yaml", "lihgting: Lambert\n")
    project.build(status=1)
    open_report(driver, project, status=1)
    assert "count incomplete\nbudgets" in text_of(driver, "figures")
    assert rows(driver, "budgets")[0][:3] == ["unmeasured", "variants: 100", "the project"]
    driver.find_element(By.ID, "measure").send_keys("bytes")
    titles = [tile.get_attribute("title") for tile in driver.find_elements(By.CSS_SELECTOR, ".tile.unbuilt")]
    assert sorted(titles) == ["bad.mat.yaml: not built", "uncompiled: not built"]


def check_all_advice(driver, project):
    project.write("wide.mat.yaml", toggled([f"K{i}" for i in range(12)]))
    count = len(project.json("report")["materials"][0]["advice"])
    open_report(driver, project)
    press(driver, "advice", "Show more")
    assert count > 8 and len(rows(driver, "advice")) == count
    assert driver.switch_to.active_element.text == driver.find_elements(By.CSS_SELECTOR, "#advice tbody tr")[8].text


def check_search(driver, project):
    for i, (name, keywords) in enumerate({"Rock": "A", "Rocky": "ABC", "Wet Rock": "ABCD", "Crème": ["GLAZE"], "Cafe\u0301": "A"}.items()):
        project.write(f"{i}.mat.yaml", toggled(keywords, name=name))
    project.write("lit.mat.yaml", SURFACE)
    open_report(driver, project)
    for query, names in {"rock": ["Rock", "Wet Rock", "Rocky"], "creme": ["Crème"], "cre\u0300me": ["Crème"], "café": ["Cafe\u0301"],
                         "glaze": ["Crème"], "LIGHTMAP_ON": ["lit"]}.items():
        driver.find_element(By.ID, "search").send_keys(Keys.CONTROL, "a", Keys.NULL, query)
        assert [row[0] for row in rows(driver, "materials")] == names


def check_keyboard_and_address(driver, project):
    for i in range(40):
        project.write(f"{i}.mat.yaml", toggled("ABC"[:1 + i % 3], name=f"G{i % 2}/m&{i}#"))
    open_report(driver, project)

    def key(*keys):
        driver.switch_to.active_element.send_keys(*keys)
        return driver.switch_to.active_element

    driver.find_element(By.ID, "measure").send_keys(Keys.TAB)
    group = driver.switch_to.active_element.text.split()[0]
    assert key(Keys.ENTER).text == f"\u2190 {group}"
    first = key(Keys.TAB).get_attribute("title")
    second = key(Keys.ARROW_RIGHT).get_attribute("title")
    assert second != first and key(Keys.ENTER).text == second.split(":")[0] == text_of(driver, "scope-name")
    assert key(Keys.ESCAPE).get_attribute("title") == second and text_of(driver, "scope-name") == "All materials"

    driver.find_element(By.ID, "search").send_keys("m&7#")
    driver.find_element(By.CSS_SELECTOR, "#materials .link").send_keys(Keys.ENTER)
    assert key(Keys.TAB).text == "Show all materials" and key(Keys.ENTER).text == "G1/m&7#"
    for step in [driver.back, driver.refresh]:
        step()
        assert text_of(driver, "scope-name") == "G1/m&7#" and len(rows(driver, "materials")) == 1
        assert driver.find_element(By.ID, "search").get_attribute("value") == "m&7#"


def check_phone(driver, project):
    project.write("many.mat.yaml", toggled([f"K{i}" for i in range(50)]))
    project.write("lit.mat.yaml", SURFACE)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False})
    open_report(driver, project)
    cut = driver.execute_script("""return [...document.querySelectorAll('.number, .figure b, .part span:last-child')].filter((node) =>
        node.getBoundingClientRect().right > innerWidth || node.scrollWidth > node.clientWidth).map((node) => node.textContent)""")
    assert cut == [] and "1,125,899,906,842,624" in text_of(driver, "materials")
    driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    started = browser.start(tmp_path_factory.mktemp("profile"))
    yield started
    started.quit()


@pytest.mark.unsanitized
@pytest.mark.xdist_group("report page")
@pytest.mark.parametrize("check", [value for name, value in globals().items() if name.startswith("check_")])
def test_the_page_works_in_a_browser(driver, project, check):
    check(driver, project)
    assert driver.get_log("browser") == []
