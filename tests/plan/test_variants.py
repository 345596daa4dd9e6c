"""Counts: the documented ones, each option's effect, and random materials against brute force."""

import dataclasses
import itertools
import json
import random
import re

import pytest

from support.project import FEW
from support.variants import (
    DEFAULT_PASSES, PASSES, REMOVES, Model, built, by_name, code, counts, material, messages, toggled, toggles,
)

BUILT_IN = ["LIGHTMAP_ON", "FOG_EXP", "INSTANCING_ON", "SHADOWS_SCREEN", "LIGHTPROBE_SH", "SPOT", "SHADOWS_CUBE"]
OPTIONS = [*REMOVES, "nometa", "noforwardadd", "exclude_path:deferred", "addshadow", "dithercrossfade", "decal:add"]


def random_condition(rng, keywords, depth=2):
    if not depth or rng.random() < 0.25:
        leaf = rng.choice(keywords) if rng.random() < 0.9 else f"pass {rng.choice(['==', '!='])} {rng.choice(DEFAULT_PASSES)}"
        return f"not {leaf}" if rng.random() < 0.3 else leaf
    parts = [random_condition(rng, keywords, depth - 1) for _ in range(rng.randint(2, 3))]
    text = rng.choice([" and ", " and ", " or "]).join(parts)
    return rng.choice(["{}", "({})", "({})", "not ({})"]).format(text)


def random_model(rng, options=()):
    model = Model(options=sorted({*options, *rng.sample(OPTIONS, rng.randint(0, 5))}))
    if "noshadow" not in model.options and not options and rng.random() < 0.3:
        model.options.append("fullforwardshadows")
    for letter in "ABC"[: rng.randint(0, 3)]:
        keywords = rng.choice([["_", f"{letter}1"], [f"{letter}1", f"{letter}2"], ["_", f"{letter}1", f"{letter}2"]])
        model.sets.append((rng.choice(["multi_compile", "shader_feature"] * 2 + ["dynamic_branch"]), keywords))
    names = [k for _, keywords in model.sets for k in keywords if k != "_"] * 2 + BUILT_IN
    model.exclude = [random_condition(rng, names) for _ in range(rng.choice([0, 1, 1, 2]))]
    model.require = [random_condition(rng, names, 1) for _ in range(rng.choice([0, 0, 1, 2]))]
    model.skip = rng.sample(names, rng.choice([0, 0, 1]))
    for _ in range(rng.choice([0, 0, 1, 3])):
        model.instances.append([k for _, keywords in model.sets if (k := rng.choice(keywords + ["_"])) != "_"])
    for _ in range(rng.choice([0, 0, 12])):
        name = rng.choice(DEFAULT_PASSES)
        model.usage.append((name, rng.choice(PASSES[name]) | {rng.choice(keywords) for _, keywords in model.sets} - {"_"}))
    return model


def write_models(project, models):
    for name, model in models.items():
        project.write(f"{name}.mat.yaml", model.text())
    project.write("played.txt", "matgen-usage 1\n" + "".join(m.usage_lines(name) for name, m in models.items()))
    project.write("matgen.yaml", "usage: played.txt\ntargets: [glsl]\n")


def valid_models(seed, count, options=()):
    rng = random.Random(seed)
    models = (model for _ in itertools.count() if (model := random_model(rng, options)).funnels())
    return {f"m{i}": model for i, model in zip(range(count), models)}


def assert_funnels(entry, expected, context):
    sizes = {name: {step: len(variants) for step, variants in funnel.items()} for name, funnel in expected.items()}
    assert {p["name"]: p["funnel"] for p in entry["passes"]} == sizes, context
    assert entry["variants"] == sum(funnel["usage"] for funnel in sizes.values())


@pytest.mark.parametrize("seed", [1, 2])
def test_counts_equal_brute_force(project, seed):
    rng = random.Random(seed)
    models = {f"m{i}": random_model(rng) for i in range(150)}
    write_models(project, models)
    report = project.json("report", status=1)
    entries = by_name(report["materials"])
    expected = {name: funnels for name, model in models.items() if (funnels := model.funnels())}
    assert 50 < len(expected) < len(models) and set(entries) == set(expected)
    assert len(messages(report, "empty-pass")) == len(models) - len(expected)
    for name, funnels in expected.items():
        assert_funnels(entries[name], funnels, models[name].text())
        for entry in entries[name]["passes"]:
            left = funnels[entry["name"]]["usage"]
            assert entry["keywords"] == {k: sum(k in v for v in left) for k in frozenset().union(*left)}
            assert entry["cuts"][-1]["left"] == len(left) if entry["cuts"] else entry["funnel"]["declared"] == len(left)
        for effect in entries[name]["sets"]:
            if "file" in effect:
                merged = [{v - set(effect["keywords"]) for v in funnel["usage"]} for funnel in funnels.values()]
                assert effect["without"] == sum(map(len, merged))
    assert report["variants"] == sum(entry["variants"] for entry in entries.values())


def test_a_build_writes_the_variants_that_brute_force_finds(project):
    models = valid_models(3, 16, ["noambient", "nolightmap", "nofog", "novertexlights", "noinstancing"])
    write_models(project, models)
    result = project.build()
    for name, output in project.output().materials.items():
        assert built(output) == {p: set(f["usage"]) for p, f in models[name].funnels().items()}, models[name].text()
    assert result["materials"] == len(models)
    assert result["variants"] == project.json("report")["variants"] == sum(m.total() for m in models.values())


def follow(model, kind, subject):
    if kind == "option":
        return dataclasses.replace(model, options=model.options + [subject.replace(" ", "")])
    if kind == "remove_option":
        return dataclasses.replace(model, options=[option for option in model.options if option != subject])
    if kind == "skip":
        return dataclasses.replace(model, skip=model.skip + [subject])
    chosen = re.findall(r"\w+", subject)
    return dataclasses.replace(model, sets=[(kind if ks == chosen else old, ks) for old, ks in model.sets])


def test_following_any_advice_saves_exactly_what_it_says(project):
    models = valid_models(4, 40)
    write_models(project, models)
    report = project.json("report")
    kinds, sums = set(), {}
    for entry in report["materials"]:
        savings = [advice["saves"] for advice in entry["advice"]]
        assert savings == sorted(savings, reverse=True)
        for advice in entry["advice"]:
            key = advice["kind"], advice["subject"]
            assert follow(models[entry["name"]], *key).total() == entry["variants"] - advice["saves"], key
            kinds.add(advice["kind"])
            sums[key] = sums.get(key, 0) + advice["saves"]
    assert kinds == {"option", "remove_option", "skip", "shader_feature", "dynamic_branch"}
    assert {(advice["kind"], advice["subject"]): advice["saves"] for advice in report["advice"]} == sums


def test_the_documented_counts(project):
    project.write("plain.mat.yaml", material())
    project.write("shadowed.mat.yaml", material(lighting="BlinnPhong", keywords=["fullforwardshadows"]))
    project.write("unlit.mat.yaml", material(lighting="Unlit"))
    project.write("all.mat.yaml", material(passes=list(PASSES)))
    project.write("reeds.mat.yaml", material(
        keywords=["fullforwardshadows noambient addshadow exclude_path:deferred",
                  {"shader_feature": "_BUMPY"}, {"multi_compile": ["CALM", "GALE"]}],
        exclude=["GALE and LIGHTMAP_ON"], code=code("_BUMPY", "GALE")))
    entries = by_name(project.json("report")["materials"])
    assert [entries[name]["variants"] for name in ["plain", "shadowed", "reeds"]] == [277, 309, 676]
    assert counts(entries["reeds"]) == {"forward_base": 448, "forward_add": 208, "shadow_caster": 16, "meta": 4}
    assert list(counts(entries["all"]).values()) == [208, 20, 1056, 44, 2, 176, 4, 2, 1]
    assert counts(entries["unlit"]) == {"forward_base": 8, "shadow_caster": 4, "meta": 1}
    assert {"kind": "option", "subject": "nolightmap", "saves": 181} in entries["shadowed"]["advice"]
    assert "nofog" in [a["subject"] for a in entries["shadowed"]["advice"]]
    assert "noshadow" not in [a["subject"] for a in entries["shadowed"]["advice"]], "it contradicts an option"
    (dropped,) = entries["reeds"]["dropped"]
    assert (dropped["name"], dropped["cuts"][0]["by"]) == ("deferred", "option 'exclude_path: deferred'")


def test_each_option_has_its_documented_effect_on_every_pass(project):
    changing = [*OPTIONS, "fullforwardshadows", "exclude_path:forward", "exclude_path:prepass", "alpha", "alpha:fade",
                "alpha:premul addshadow", "decal:blend", "finalcolor:f", "finalcolor:f multi_compile_fog"]
    neutral = ["alphatest:_Cutoff", "keepalpha", "vertex:f", "finalgbuffer:f", "finalprepass:f", "halfasview",
               "interpolateview", "softvegetation", "nolppv", "dualforward", "approxview"]
    models = {f"m{i}": Model(options=options.split(), sets=[("multi_compile", ["_", "A"])], passes=list(PASSES))
              for i, options in enumerate(["", *changing, *neutral])}
    write_models(project, models)
    entries = by_name(project.json("report")["materials"])
    for name, model in models.items():
        assert_funnels(entries[name], model.funnels(), model.options)
        same = " ".join(model.options) in ["", "finalcolor:f multi_compile_fog", *neutral]
        assert (counts(entries[name]) == counts(entries["m0"])) == same, model.options


def test_rules_of_the_project_a_profile_and_a_flag_add_up(project):
    project.write("a.mat.yaml", toggled("ABCDE", exclude=["A and B"]))
    project.write("matgen.yaml", "require: [A or B]\nprofiles:\n  low: {skip: [C], exclude: [D and A]}\n")
    runs = [[], ["--profile", "low"], ["--profile", "low", "--skip", "E"]]
    assert [project.json("report", *flags)["variants"] for flags in runs] == [16, 6, 3]


def test_one_keyword_is_a_toggle_except_in_multi_compile(project):
    sets = [{"multi_compile": "A"}, {"shader_feature": "B"}, {"dynamic_branch": "C"}]
    project.write("a.mat.yaml", material(passes=["meta"], keywords=sets, code=code("A", "B")))
    assert project.json("report")["materials"][0]["passes"][0]["keywords"] == {"A": 2, "B": 1}


def test_a_dynamic_branch_is_one_variant_with_a_uniform(project):
    text = "struct Input { float2 uv_MainTex; };\nvoid surf(Input IN, inout SurfaceOutput o) { if (WET) o.Albedo = 0.5; }\n"
    project.write("a.mat.yaml", material(passes=["meta"], keywords=[{"dynamic_branch": "WET"}], code=text))
    assert project.build("-t", "glsl")["variants"] == 1
    output = project.output()
    assert any("WET" in member["name"] for block in output.material["blocks"] for member in block["members"])
    assert "WET" in output.text(output.material["modules"][1])


def test_instances_choose_keywords_through_their_values(project):
    project.write("a.mat.yaml", material(
        passes=["meta"], code=code("WET", "DIRTY"),
        properties={"_Wet": {"type": "bool", "keyword": "WET"}, "_Dirty": {"type": "bool", "keyword": "DIRTY"}},
        instances={"dry": {}, "bog": {"values": {"_Wet": True, "_Dirty": True}}}))
    project.build("-t", "glsl")
    assert built(project.output().material) == {"meta": {frozenset(), frozenset(["WET", "DIRTY"])}}


def test_a_rule_that_empties_a_pass_is_an_error_at_the_rule(project):
    project.write("a.mat.yaml", toggled("AB", exclude=["A", "B", "not A and not B"]))
    error = project.error()
    assert error["id"] == "empty-pass" and "'exclude: not A and not B'" in error["message"]
    assert (project.folder / "a.mat.yaml").read_text().splitlines()[error["line"] - 1] == "- not A and not B"


def names(count):
    return [f"K{i}" for i in range(count)]


def test_a_build_past_the_limit_is_refused_and_names_the_sets_that_multiply_most(project):
    sets = [FEW, *toggles(names(20)), {"multi_compile": ["Q0", "Q1", "Q2", "Q3", "Q4"]}]
    project.write("a.mat.yaml", material(keywords=sets))
    assert project.json("report")["variants"] == 7 * 5 * 2**20 + 2
    result = project.build(status=3)
    error, first, *_ = [d for d in result["diagnostics"] if d["id"] == "variant-limit"]
    assert "36,700,162 variants" in error["message"] and "1,000,000" in error["message"]
    assert "[Q0, Q1, Q2, Q3, Q4] x5" in error["message"] and first["message"].startswith("[Q0, Q1")
    assert result["shaderc_calls"] == 0 and not (project.folder / "matgen-out").exists()


def test_the_limit_is_adjustable_and_inclusive(project):
    project.write("a.mat.yaml", toggled("AB"))
    project.write("matgen.yaml", "max_variants: 3\ntargets: [glsl]\n")
    project.build(status=3)
    assert project.build("--max-variants", 4)["variants"] == 4


def test_chained_rules_are_counted_in_any_order(project):
    rng, keywords = random.Random(5), names(40)
    pairs = rng.sample(list(zip(keywords, keywords[1:])), 39)
    for name, rule in {"stairs": "{1} and not {0}", "apart": "{0} and {1}"}.items():
        project.write(f"{name}.mat.yaml", toggled(rng.sample(keywords, 40), exclude=[rule.format(*p) for p in pairs]))
    # A material's toggles, at most two of which are on.
    triples = [" and ".join(t) for t in itertools.combinations(names(24), 3)]
    project.write("two.mat.yaml", toggled(names(24), exclude=rng.sample(triples, len(triples))))
    fibonacci_42 = 267914296
    found = {entry["name"]: entry["variants"] for entry in project.json("report")["materials"]}
    assert found == {"stairs": 41, "apart": fibonacci_42, "two": 1 + 24 + 24 * 23 // 2}


def test_a_build_lists_the_hundred_variants_that_rules_leave_of_a_billion(project):
    rng, keywords = random.Random(6), names(30)
    wanted = {frozenset(rng.sample(keywords, rng.randint(5, 25))) for _ in range(100)}
    rows = sorted(" and ".join(k if k in row else f"not {k}" for k in keywords) for row in wanted)
    project.write("a.mat.yaml", toggled(keywords, require=[" or ".join(rows)], code=code("K0")))
    assert project.build("-t", "glsl")["variants"] == 100
    assert built(project.output().material) == {"meta": wanted}


def test_counts_are_exact_to_2_to_the_63_and_say_so_past_that(project):
    project.write("under.mat.yaml", toggled(names(63), exclude=[" and ".join(names(63))], code=code()))
    project.write("at.mat.yaml", toggled(names(63), code=code()))
    project.write("past.mat.yaml", toggled(names(64), code=code()))
    text = project.run("report", "--json").stdout
    report = json.loads(text)
    found = {entry["name"]: entry["variants"] for entry in report["materials"]}
    assert found == {"under": 2**63 - 1, "at": 2**63, "past": "more than 2^63"}
    assert report["variants"] == "more than 2^63"
    project.write("before.json", text)
    table = project.run("report", "--baseline", "before.json").stdout
    for part in ["9,223,372,036,854,775,807", "9,223,372,036,854,775,808", "more than 2^63", "Nothing has changed"]:
        assert part in table
    assert "more than 2^63 variants" in project.run("build", status=3).stderr


def test_a_keyword_multiplies_only_the_stage_that_reads_it(project):
    project.write("a.mat.yaml", toggled(["READ", "UNREAD"], code=code("READ")))
    result = project.build("-t", "glsl")
    assert sorted(m["stage"] for m in project.output().material["modules"]) == ["fragment", "fragment", "vertex"]
    assert messages(result, "unread-keyword") == messages(project.json("report"), "unread-keyword") == ["no code reads UNREAD"]


def test_a_value_added_to_a_set_compiles_only_its_variants_and_keeps_the_ids(project):
    def build(values):
        project.write("a.mat.yaml", material(passes=["meta"], keywords=[{"multi_compile": values}], code=code("A", "B", "C")))
        result = project.build("-t", "glsl")
        return result, {v["id"] for v in project.output().material["passes"][0]["variants"]}

    _, before = build(["A", "B"])
    result, after = build(["C", "B", "A"])
    assert result["compiled"] == 1 and before < after


def test_misspelt_names_in_rules_warn_in_a_build_with_the_nearest_word(project):
    project.write("matgen.yaml", "targets: [glsl]\nskip: [FOG_EXP3, ONLY_IN_B]\n")
    project.write("a.mat.yaml", toggled(["WIND"], exclude=["WIND and pass == metta"], require=["WINND"]))
    project.write("b.mat.yaml", toggled(["ONLY_IN_B"]))
    for paths in [[], ["a.mat.yaml"]]:
        result = project.build(*paths, "--skip", "INSTANCING")
        assert messages(result, "unknown-pass") == ["there is no pass 'metta'; did you mean 'meta'?"]
        hints = [message.split("'")[1::2] for message in messages(result, "unknown-keyword")]
        assert hints == [["WINND", "WIND"], ["FOG_EXP3", "FOG_EXP"], ["INSTANCING", "INSTANCING_ON"]]
    (warning,) = [d for d in result["diagnostics"] if d["id"] == "unknown-pass"]
    line = (project.folder / "a.mat.yaml").read_text().splitlines()[warning["line"] - 1]
    assert line[warning["column"] - 1 :] == "metta"


def test_rules_that_remove_nothing_are_reported(project):
    project.write("matgen.yaml", "exclude: [A and SPOT, B]\n")
    project.write("a.mat.yaml", material(
        keywords=["nofog", *toggles("A"), {"dynamic_branch": "D"}], code=code("A"),
        exclude=["POINT and SPOT", "D"], require=["A or not A", "FOG_EXP or A"], skip=["FOG_LINEAR"]))
    project.write("b.mat.yaml", toggled("B"))
    report = project.json("report")
    assert messages(report, "idle-rule") == [
        "rule 'exclude: POINT and SPOT' matches no variant, so it removes nothing",
        "rule 'require: A or not A' matches every variant, so it removes nothing",
        "rule 'require: FOG_EXP or A' finds no pass with all of its keywords, so it removes nothing",
        "rule 'skip: FOG_LINEAR' matches no variant, so it removes nothing",
    ]
    assert "dynamic_branch" in messages(report, "unknown-keyword")[0]


def test_an_inherited_rule_that_serves_one_material_is_not_reported_for_another(project):
    project.write("base.yaml", "exclude: [A and B]\n")
    project.write("a.mat.yaml", toggled("AB", extends="base.yaml"))
    project.write("b.mat.yaml", toggled("A", extends="base.yaml"))
    report = project.json("report")
    assert (report["variants"], report["diagnostics"]) == (5, [])


def test_no_material_gets_a_file_name_that_windows_takes_for_a_device(project):
    for i, name in enumerate(["nul", "Con", "lpt9", "nul-", "石"]):
        project.write(f"{i}.mat.yaml", toggled("", name=name))
    project.build("-t", "glsl")
    stems = [entry["file"].removeprefix("materials/").split(".")[0] for entry in project.output().manifest["materials"]]
    assert stems == ["con-", "lpt9-", "nul-", "nul-", "material"]
