"""Seeded edits, and faults of the inputs, the output folder and the cache, with a build after each.

MATGEN_RANDOM_STEPS and MATGEN_RANDOM_SEED choose a longer or another run.
"""

import collections
import json
import os
import random
import shutil

import pytest

from support.faults import LATIN_1_FILE, NAMELESS, SURFACE_SHADER, build
from support.packs import plain
from support.project import Project, tree
from support.rebuilding import LENDER
from support.tiny import material, sql

STEPS = int(os.environ.get("MATGEN_RANDOM_STEPS", 300))
SEED = int(os.environ.get("MATGEN_RANDOM_SEED", 7))

# Each knob is a choice among values; an edit turns one. None stands for a file that is absent.
KNOBS = {
    "near": [None, None, "0.1", "0.2"],
    "far": ["0.3", "0.4"],
    "inner": ["1.0", "2.0", "1.0 /* one */"],
    "wet": ["0.5", "0.6"],
    "keywords": ["_, WET", "WET", "DRY"],
    "default": ["1", "2"],
    "uniform": ["", "float _Extra;"],
    "comment": ["", "# a note\n"],
    "cull": ["back", "off"],
    "name": ["first_a", "first_b"],
    "second": [None, "0.7", "0.8"],
    "define": ["1", "2"],
    "targets": ["glsl", "spirv", "glsl, msl"],
    "dirs": ["near, far", "far, near"],
    "globals": ["{}", "{_Wind: {type: float, scope: frame}}"],
}
# The materials that no edit changes. The output folder is out/.
STEADY = {
    "sub/deep.mat.yaml": plain("in_folder"),
    ".share/linked.mat.yaml": plain("behind_link"),
    "out/shaders/own.mat.yaml": plain("in_output"),
    LATIN_1_FILE: NAMELESS,
    "wood.shader": SURFACE_SHADER,
    "lender.mat.yaml": LENDER,
    "borrower.mat.yaml": plain("borrower", extra="fallback: lender").replace("forward_base", "shadow_caster"),
}
# A fault of the inputs lasts some steps. These are the starts of the JSON files that it must not change.
FAULTS = {
    "folder's mode": ["in_folder"],
    "file's mode": ["behind_link"],
    "link": ["behind_link"],
    "cut shader": ["unity-wood"],
    "twin": ["in_folder"],
    "cut lender": ["lender", "borrower"],
    "include": ["first_"],
}


def files_for(k):
    header = '#include "inner.h"\n#define VALUE ({} * INNER)\n'
    body = f"o.Albedo = VALUE * _Gain * SCALE;\n#if defined(WET) && !defined(DRY)\no.Albedo *= {k['wet']};\n#endif"
    first = material(body, f'#include "value.h"\n{k["uniform"]}', [k["keywords"]], f"{k['comment']}extends: base.yaml\n")
    return {
        "matgen.yaml": f"output: out\nemit: [files, pack, header]\npasses: [forward_base, shadow_caster]\ntargets: [{k['targets']}]\n"
        f"include_dirs: [{k['dirs']}, .]\ndefines: {{SCALE: {k['define']}}}\nglobals: {k['globals']}\n",
        "base.yaml": f"state: {{cull: {k['cull']}}}\nproperties: {{_Gain: {{type: float, default: {k['default']}}}}}\n",
        "near/value.h": k["near"] and header.format(k["near"]),
        "far/value.h": header.format(k["far"]),
        "inner.h": f"#define INNER {k['inner']}\n",
        **{f"{name}.mat.yaml": first if k["name"] == name else None for name in KNOBS["name"]},
        "second.mat.yaml": k["second"] and material(f"o.Albedo = {k['second']} * SCALE;"),
        "0.mat.yaml": None,
        **STEADY,
    }


class Folder(Project):
    def __init__(self, folder):
        super().__init__(folder)
        self.files = {}
        folder.mkdir()
        (folder / "share").symlink_to(".share")

    def hold(self, files):
        """No file's time tells of its edit."""
        for path, content in files.items():
            if content is None:
                (self.folder / path).unlink(missing_ok=True)
            elif content != self.files.get(path):
                os.utime(self.write(path, content), (1e9, 1e9))
        self.files = dict(files)

    def built(self):
        return {path: content for path, content in tree(self.folder / "out").items() if not path.endswith(".mat.yaml")}

    def clear(self, *paths):
        for path in paths or self.built():
            (self.folder / "out" / path).unlink()


class Reference:
    """What the files give without faults, in an empty output, from a cache that has seen only the steady materials."""

    def __init__(self, folder):
        self.project, self.caches, self.last = Folder(folder), {}, (None, None)

    def __call__(self, files):
        project, cache = self.project, self.project.folder / ".matgen"
        if files == self.last[0]:
            return self.last[1]
        project.hold(files)
        shutil.rmtree(cache, ignore_errors=True)
        if files["matgen.yaml"] not in self.caches:
            project.build("-j1", "--emit", "files", *STEADY)
            self.caches[files["matgen.yaml"]] = tree(cache)
        for name, content in self.caches[files["matgen.yaml"]].items():
            project.write(f".matgen/{name}", content)
        project.clear()
        project.build("-j1")
        self.last = files, project.built()
        return self.last[1]


class Walk:
    def __init__(self, folder):
        self.chance = random.Random(SEED)
        self.project, self.reference = Folder(folder / "project"), Reference(folder / "reference")
        self.knobs = {name: values[0] for name, values in KNOBS.items()}
        self.fault, self.amount = None, 0
        self.damaged = {}  # what the test wrote into the output
        self.seen = collections.Counter()

    def edit(self):
        name = self.chance.choice(list(KNOBS))
        self.knobs[name] = self.chance.choice([value for value in KNOBS[name] if value != self.knobs[name]])

    def change_fault(self):
        self.fault, self.amount = self.chance.choice(list(FAULTS)), self.chance.random()

    def damage_output(self):
        files = sorted(self.project.built())
        kind = self.chance.choice(["manifest.json", "materials/", "materials/", "shaders/", ".pack", ""])
        if not (chosen := [path for path in files if kind in path]):
            return
        path, how = self.chance.choice(chosen), self.chance.choice(["delete", "cut", "zero", "delete all of the kind"])
        file = self.project.folder / "out" / path
        if how.startswith("delete"):
            self.project.clear(*([path] if how == "delete" else chosen))
        elif size := file.stat().st_size:
            self.damaged[path] = b"\0" * size if how == "zero" else file.read_bytes()[: self.chance.randrange(max(size - 2, 1))]
            file.write_bytes(self.damaged[path])

    def damage_cache(self):
        if (self.project.folder / ".matgen/cache.db").exists():
            sql(self.project, "DELETE FROM entries WHERE rowid % 7 = ?", self.chance.randrange(7))

    def lay_out(self):
        files, folder, fault = files_for(self.knobs), self.project.folder, self.fault
        faulty = {
            "cut shader": {"wood.shader": SURFACE_SHADER[: int(self.amount * (len(SURFACE_SHADER) - 2))].encode()},
            "twin": {"0.mat.yaml": plain("in_folder", 0.125)},
            "cut lender": {"lender.mat.yaml": LENDER[: int(self.amount * LENDER.index("code:"))]},
            "include": {"inner.h": "#define INNER oops\n"},
        }
        self.project.hold({**files, **faulty.get(fault, {})})
        (folder / "sub").chmod([0o000, 0o300, 0o600][int(self.amount * 3)] if fault == "folder's mode" else 0o755)
        (folder / ".share/linked.mat.yaml").chmod(0 if fault == "file's mode" else 0o644)
        (folder / "share").unlink()
        (folder / "share").symlink_to("unmounted" if fault == "link" else ".share")
        return files

    def whole_materials(self, output):
        return {
            path: json.loads(text)
            for path, text in output.items()
            if path.startswith("materials/") and text != self.damaged.get(path)
        }

    def check_nothing_is_lost(self, before, after, files, status, warnings):
        materials = self.whole_materials(after)
        for path, old in self.whole_materials(before).items():
            assert path in materials
            if after[path] == before[path]:
                shaders = [file for module in old["modules"] for file in module["files"].values()]
                assert all(after.get(f) == before[f] for f in shaders if f in before and before[f] != self.damaged.get(f))
        for path in materials:
            if after[path] != before.get(path):
                assert not any(path.startswith(f"materials/{start}") for start in FAULTS.get(self.fault, []))
                assert after[path] == self.reference(files)[path]
        if status == 0 or after.get("manifest.json") != before.get("manifest.json"):
            assert {entry["file"] for entry in json.loads(after["manifest.json"])["materials"]} == set(materials)
        for path, content in after.items():
            if path.endswith(".pack") and content != before.get(path):
                for name in (m["name"] for m in materials.values() if "name_bytes" not in m):
                    assert name.encode() + b"\0" in content or any(f"lacks '{name}'" in text for text in warnings)

    def check_equals_clean(self, after, files):
        """A stale file that is damaged is no longer known as matgen's, and stays."""
        clean = self.reference(files)
        extra = [path for path in after if path not in clean]
        assert all(after[path] == self.damaged.get(path) for path in extra)
        assert {path: after.get(path) for path in clean} == clean
        for path in extra:
            self.project.clear(path)
        self.damaged.clear()

    def step(self):
        if self.fault and self.chance.random() < 0.4:
            self.fault = None
        (action,) = self.chance.choices([self.edit, self.change_fault, self.damage_output, self.damage_cache], [12, 8, 19, 1])
        action()
        files = self.lay_out()
        paths = self.chance.choice([[], [], [], [f"{self.knobs['name']}.mat.yaml"], ["borrower.mat.yaml"]])
        before = self.project.built()
        status, result = build(self.project, *paths)
        after = self.project.built()
        self.seen.update([action.__name__, f"{'part' if paths else 'whole'}, status {status}", self.fault or "no fault"])
        self.seen.update(hits=result["cache_hits"], misses=result["compiled"])
        hidden = [p for p in before for start in FAULTS.get(self.fault, []) if p.startswith(f"materials/{start}")]
        if not paths and not self.fault:
            assert status == 0, result["diagnostics"]
            self.check_equals_clean(after, files)
        elif not paths and status == 0:  # the fault hid nothing that was there
            assert not set(hidden) & set(self.whole_materials(before))
        else:
            self.check_nothing_is_lost(before, after, files, status, [d["message"] for d in result["diagnostics"]])


@pytest.mark.unsanitized
def test_after_any_edit_or_fault_nothing_is_stale_and_nothing_is_lost(tmp_path):
    walk = Walk(tmp_path)
    for step in range(STEPS):
        try:
            walk.step()
        except AssertionError as error:
            error.add_note(f"step {step} of seed {SEED}, with the fault {walk.fault} and {walk.knobs}")
            raise
    print(dict(sorted(walk.seen.items())))
    assert walk.seen["hits"] > walk.seen["misses"] > STEPS // 10
    assert all(walk.seen[kind] for kind in [*FAULTS, "whole, status 1", "part, status 0", "part, status 4"])
