"""#include by the paths that Unity projects use."""

import pytest

from support.shaderlab import SURF, built, shader, surface


def including(name):
    return shader(surface(code=f'#include "{name}"' + SURF.replace("0.5", "SHADE")))


def shade(value):
    return b"\xef\xbb\xbf#define SHADE " + str(value).encode()


def has_shade(project, path, value):
    return any(str(value).encode() in text for text in built(project, path, "--pass", "forward_base")[1].values())


@pytest.mark.parametrize(
    "spelt, file",
    [
        ("Assets/Lib/a.cginc", "Game/Assets/Lib/a.cginc"),
        ("/Assets/Lib/a.cginc", "Game/Assets/Lib/a.cginc"),
        ("Assets/Lib/a.cginc", "Lib/a.cginc"),
        ("Packages/com.x.y/a.cginc", "Game/Packages/com.x.y/a.cginc"),
        ("Packages/com.x.whole/Run/a.cginc", "Run/a.cginc"),
        ("..\\LIB\\A.cginc", "Game/Assets/Lib/a.CGINC"),
        ("assets/lib/A.cginc", "Game/Assets/Lib/a.cginc"),
    ],
)
def test_an_include_is_found_as_unity_finds_it(project, spelt, file):
    project.write("package.json", '{"name": "com.x.whole"}')
    project.write("Game/Assets/My Shaders/a.shader", including(spelt))
    project.write(file, shade(0.375))
    assert has_shade(project, "Game/Assets/My Shaders/a.shader", 0.375)


def test_a_header_may_include_by_a_path_from_the_shader(project):
    project.write("Shaders/a.shader", including("Lib/outer.cginc"))
    project.write("Shaders/Lib/outer.cginc", '#include "Lib/inner.cginc"\n')
    project.write("Shaders/Lib/inner.cginc", shade(0.375))
    assert has_shade(project, "Shaders/a.shader", 0.375)
    project.write("Shaders/Lib/Lib/inner.cginc", shade(0.625))
    assert has_shade(project, "Shaders/a.shader", 0.625)


def test_another_package_does_not_stand_in(project):
    project.write("package.json", '{"name": "com.x.whole"}')
    project.write("a.cginc", shade(0.375))
    project.write("a.shader", including("Packages/com.x.other/a.cginc"))
    assert project.error("a.shader")["id"] == "include"


def test_a_better_match_that_appears_is_never_a_stale_hit(project):
    project.write("Game/Assets/a.shader", including("Assets/lib.cginc"))
    for file, value in [
        ("Assets/Lib.cginc", 0.125),
        ("Assets/LIB.cginc", 0.375),
        ("Game/Assets/Lib.cginc", 0.625),
        ("Assets/lib.cginc", 0.875),
        ("Game/Assets/lib.cginc", 0.4375),
    ]:
        project.write(file, shade(value))
        assert has_shade(project, "Game/Assets/a.shader", value), file


def test_unitys_other_headers_come_from_the_users_copy_and_its_core_ones_do_not(project):
    project.write("a.shader", including("TerrainEngine.cginc"))
    assert "pass your copy of Unity's CGIncludes folder with -I" in project.error("a.shader")["message"]
    project.write("unity/TerrainEngine.cginc", '#include "Lighting.cginc"\n#define SHADE UnpackHeightmap(0.375)\n')
    for core in ("HLSLSupport", "Lighting"):
        project.write(f"unity/{core}.cginc", "#error the library stands in for this\n")
    assert any(b"0.375" in text for text in built(project, "a.shader", "-I", "unity", "--pass", "forward_base")[1].values())


def test_a_core_header_that_the_user_has_changed_is_read(project):
    project.write("a.shader", including("Lighting.cginc"))
    project.write("Lighting.cginc", shade(0.375))
    assert has_shade(project, "a.shader", 0.375)
