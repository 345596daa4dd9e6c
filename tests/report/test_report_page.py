"""The HTML report, in Chromium."""

import re

import pytest
from selenium.webdriver.common.by import By

from support import browser
from support.project import Project
from support.variants import toggled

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


@pytest.mark.unsanitized
def test_the_page_works_in_a_browser(tmp_path):
    """One test, because starting the browser costs more than all the checks."""
    driver = browser.start(tmp_path / "profile")
    try:
        for check in [check_small_project, check_large_project, check_huge_counts]:
            check(driver, Project(tmp_path / check.__name__))
            assert driver.get_log("browser") == []
    finally:
        driver.quit()
