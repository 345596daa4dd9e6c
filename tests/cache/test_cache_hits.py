"""What a build takes from the cache, counted exactly, and that it is never stale."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.project import Project
from support.tiny import clean_output, glsl_material, ids, material, output, sql, toggles, work

NOTHING = (0, 0, 0)
BODY = """o.Albedo = _Tint.rgb * shade();
#ifdef WET
o.Albedo *= 0.25;
#endif
#ifdef WORN
o.Albedo += 0.125;
#endif"""
HEAD = "properties:\n  _Tint: {type: color, default: [1, 1, 1, 1], label: Tint}\n"


def edit(project, name, old, new):
    path = project.folder / name
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """'rock' has 4 variants and a nested include, and 'sand' has one variant."""
    project = Project(tmp_path_factory.mktemp("built"))
    project.write("matgen.yaml", "targets: [glsl]\ninclude_dirs: [a, b]\n")
    project.write("rock.mat.yaml", material(BODY, '#include "outer.h"', ["_, WET", "_, WORN"], HEAD))
    project.write("sand.mat.yaml", material())
    project.write("b/outer.h", '#include "inner.h"\n')
    project.write("b/inner.h", "float shade() { return 0.75; }\n")
    return project, project.build()


@pytest.fixture
def warm(built, tmp_path):
    shutil.copytree(built[0].folder, tmp_path / "moved")
    return Project(tmp_path / "moved")


def rebuild(project, *arguments):
    result = project.build(*arguments)
    assert result["compiled"] + result["cache_hits"] == result["modules"]
    assert output(project) == clean_output(project, *arguments)
    return result


def test_a_cold_build_compiles_each_module_once(built):
    result = built[1]
    assert (result["variants"], result["modules"], result["cache_hits"]) == (5, 6, 0)
    assert (result["compiled"], result["cross_compiled"]) == (6, 6)


def test_nothing_compiles_after_a_move_a_touch_or_a_deleted_output(warm):
    assert work(warm.build()) == NOTHING
    for path in warm.folder.rglob("*"):
        os.utime(path)
    result = warm.build()
    assert (work(result), result["files_written"], result["cache_hits"]) == (NOTHING, 0, 6)
    shutil.rmtree(warm.folder / "matgen-out")
    assert work(rebuild(warm)) == NOTHING
    assert work(Project(warm.folder.parent).build(warm.folder)) == NOTHING


def test_the_first_no_op_after_a_build_writes_nothing_to_the_cache(warm):
    database = warm.folder / ".matgen/cache.db"
    shutil.rmtree(warm.folder / "matgen-out")
    warm.build()
    before = database.read_bytes(), database.stat().st_mtime_ns
    warm.build()
    assert (database.read_bytes(), database.stat().st_mtime_ns) == before


def test_a_no_op_writes_nothing_to_the_cache_and_a_warm_build_rewrites_no_row(warm):
    database = warm.folder / ".matgen/cache.db"
    for _ in range(2):  # these learn the times of the copied output
        warm.build()
    before = database.read_bytes(), database.stat().st_mtime_ns
    warm.build()
    assert (database.read_bytes(), database.stat().st_mtime_ns) == before
    rows = set(sql(warm, "SELECT * FROM entries"))
    warm.build("-o", "elsewhere")
    after = set(sql(warm, "SELECT * FROM entries"))
    assert rows <= after and len(after - rows) <= 1  # the receipt of the new output folder


def test_comments_labels_and_defaults_compile_nothing(warm):
    edit(warm, "rock.mat.yaml", "label: Tint", "label: Colour")
    edit(warm, "rock.mat.yaml", "[1, 1, 1, 1]", "[1, 0, 0, 1]")
    edit(warm, "rock.mat.yaml", "  #ifdef WET", "  // darker\n\n  #ifdef WET")
    edit(warm, "b/inner.h", "float", "/* grey */ float")
    result = rebuild(warm)
    assert (work(result), result["files_written"]) == (NOTHING, 1)


def test_a_new_target_only_cross_compiles(warm):
    assert work(rebuild(warm, "-t", "glsl,msl")) == (0, 0, 6)


def test_an_edit_inside_an_ifdef_recompiles_only_modules_with_that_keyword(warm):
    edit(warm, "rock.mat.yaml", "0.25", "0.35")
    result = rebuild(warm)
    assert (result["compiled"], result["cache_hits"], result["cross_compiled"]) == (2, 4, 2)


def test_a_value_added_to_a_keyword_set_compiles_only_the_new_variants(warm):
    edit(warm, "rock.mat.yaml", "[_, WORN]", "[_, WORN, BURNT]")
    edit(warm, "rock.mat.yaml", "  #ifdef WORN", "  #ifdef BURNT\n  o.Albedo -= 0.5;\n  #endif\n  #ifdef WORN")
    result = rebuild(warm)
    assert (result["variants"], result["compiled"], result["cache_hits"]) == (7, 2, 6)


def explained(project, *arguments):
    result = project.build("--explain", *arguments)
    return result, [d["message"] for d in result["diagnostics"] if d["id"] == "explain"]


def test_a_nested_include_that_keeps_its_size_and_time_rebuilds_its_users_alone(warm):
    before = (warm.folder / "b/inner.h").stat()
    edit(warm, "b/inner.h", "0.75", "0.65")
    os.utime(warm.folder / "b/inner.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    result, notes = explained(warm)
    assert (result["compiled"], notes) == (4, ["'rock' missed the cache: 'b/inner.h' changed"])
    assert output(warm) == clean_output(warm)


def test_an_include_that_appears_earlier_in_the_search_is_a_miss(warm):
    warm.write("a/outer.h", "float shade() { return 0.125; }\n")
    result, notes = explained(warm)
    assert result["compiled"] == 4
    assert len(notes) == 1 and re.search("'rock' missed the cache: .*outer.h", notes[0])
    assert output(warm) == clean_output(warm)


def test_explain_names_what_changed_since_the_last_build(warm):
    assert explained(warm)[1] == []
    assert explained(warm, "-t", "spirv")[1][1] == "'sand' missed the cache: the targets changed"
    assert explained(warm)[1] == []
    edit(warm, "sand.mat.yaml", "lighting:", "# fine\nlighting:")
    assert explained(warm)[1] == ["'sand' missed the cache: 'sand.mat.yaml' changed"]
    assert "defines" in explained(warm, "-D", "X")[1][0]
    assert "variants changed" in explained(warm, "-D", "X", "--skip", "WET")[1][0]
    warm.write("silt.mat.yaml", material())
    assert explained(warm)[1] == ["'silt' missed the cache: this cache has not seen it before"]


def test_an_absolute_include_does_not_follow_a_copied_project(project):
    first, second = project.folder / "first", project.folder / "second"
    project.write("first/matgen.yaml", "targets: [glsl]\n")
    project.write("first/value.h", "#define VALUE 0.25\n")
    project.write("first/a.mat.yaml", material("o.Albedo = VALUE;", f'#include "{first}/value.h"'))
    project.build(first)
    shutil.copytree(first, second)
    project.write("first/value.h", "#define VALUE 0.75\n")
    project.build(second)
    assert output(project, "second/matgen-out") == clean_output(project, second)


def test_an_upgraded_shared_library_changes_the_keys(warm):
    """SPIRV-Cross may be linked statically here, so the shared one is preloaded."""
    folder = subprocess.check_output(["pkg-config", "--variable=libdir", "spirv-cross-c-shared"], text=True).strip()
    path = Path(folder, "libspirv-cross-c-shared.so")
    notes = subprocess.check_output(["readelf", "-n", path], text=True)
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", notes)[1])
    copy = Path(shutil.copy(path, warm.folder))
    env = {"LD_PRELOAD": str(path), "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
    warm.build(env=env)
    env["LD_PRELOAD"] = str(copy)
    assert work(warm.build(env=env)) == NOTHING
    copy.write_bytes(copy.read_bytes().replace(build_id, build_id[::-1]))
    result = warm.build("--explain", env=env)
    assert result["compiled"] == 6
    assert "toolchain changed" in result["diagnostics"][0]["message"]


def test_a_failed_materials_modules_are_not_counted(warm):
    # The first batches of 'broken' compile; only its last variant has an error.
    mistake = "  #if " + " && ".join(f"defined(K{i})" for i in range(5)) + "\n  o.Albedo = nothing;\n  #endif\n  }\n"
    warm.write("broken.mat.yaml", toggles(5, "#if").removesuffix(b"  }\n") + mistake.encode())
    result = warm.build(status=1)
    assert (result["materials"], result["modules"], result["compiled"], result["cache_hits"]) == (2, 6, 0, 6)
    assert result["cross_compiled"] > 0


def test_warnings_repeat_on_a_hit_at_todays_positions(project):
    text = glsl_material("float reserved__name = 0.25; o.Albedo += reserved__name;", keywords=["_, UNREAD"])
    project.write("a.mat.yaml", text)
    cold = project.build()["diagnostics"]
    assert sorted(d["id"] for d in cold) == ["compile", "unread-keyword"]
    assert project.build()["diagnostics"] == cold
    project.write("a.mat.yaml", b"# one\n# two\n" + text)
    result = project.build()
    assert work(result) == NOTHING
    assert result["diagnostics"] == [{**d, "line": d["line"] + 2} for d in cold]


def test_diagnostics_come_in_one_order_whatever_the_job_count(project):
    mistakes = "\n".join(f"#ifdef K{i}\no.Albedo += missing{i};\n#endif" for i in range(5))
    project.write("a.mat.yaml", material(mistakes, keywords=[f"_, K{i}" for i in range(5)]))
    project.write("b.mat.yaml", material(before="#error at once"))
    project.write("c.mat.yaml", material("o.Albedo = absent;"))
    one, many = (project.build("-j", jobs, status=1)["diagnostics"] for jobs in (1, 4))
    assert one == many
    files = [d["file"] for d in one]
    assert files == sorted(files) and len(set(files)) == 3


def test_one_file_gets_at_most_a_hundred_errors(project):
    project.write("a.mat.yaml", material(head="".join(f"key{i}: 1\n" for i in range(300))))
    assert ids(project.build(status=1)) == ["unknown-key"] * 100 + ["limit"]
