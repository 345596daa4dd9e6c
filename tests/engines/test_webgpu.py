"""The SPIR-V of `bindings: webgpu` on wgpu-native, whose validation holds it to WebGPU's rules and default limits."""

import json

import numpy as np
import pytest

from support import kernels
from support.engine_jobs import Job, triangles
from support.lavapipe import BEADS, YARD, as_srgb, assert_alike, preview, run_engine, validated
from support.project import ROOT, Project

FLAGS = "--bindings", "webgpu", "-t", "spirv", "--emit", "files,pack", "-o", "matgen-out", "--cache", "cache"
GALLERY = ROOT / "examples"


def play(project, **job):
    return run_engine(project, "webgpu-player", "matgen-out/spirv.pack", given=json.dumps(job))


def survey(project, built, step):
    modules = sum(len(material["modules"]) for material in project.output().materials.values())
    assert validated(play(project, survey=step)) == f"{modules} modules, {built['variants']} variants\n"


def draw(project, scene):
    job = Job(project.output(), project.folder)
    job.draw_scene(scene)
    assert validated(play(project, resources=job.resources, steps=job.steps)) == ""
    return as_srgb(np.fromfile(project.folder / "picture", np.float16).reshape(*scene["size"][::-1], 4))


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("gallery"))
    project.built = project.build(GALLERY, *FLAGS)
    return project


@pytest.mark.xdist_group("gallery")
def test_it_takes_every_module_of_the_gallery(gallery):
    survey(gallery, gallery.built, 29)


@pytest.mark.xdist_group("gallery")
def test_the_gallery_looks_as_in_the_preview(gallery):
    materials = gallery.output().materials
    names = sorted(materials, key=lambda name: materials[name]["blending"] != "opaque")
    balls = [{"material": name, "mesh": "sphere", "scale": 0.5, "position": [1.3 * (i % 5 - 2), 0.5, 1.7 * (i // 5 - 1)]} for i, name in enumerate(names)]
    lamp = {**YARD["lights"][1], "position": [0.6, 1.5, 0.8]}
    scene = {**YARD, "path": "forward", "time": 0.4, "lights": [YARD["lights"][0], lamp], "objects": [{"material": "glTF", "mesh": "plane", "scale": 4}, *balls]}
    assert_alike(draw(gallery, scene), preview(gallery, scene, GALLERY, "--cache", "cache"))


def test_instances_in_one_pass_look_as_in_the_preview(project):
    project.build(ROOT / "examples/sdl3", *FLAGS)
    scene = {**YARD, "objects": [{"material": "ground", "mesh": "plane", "scale": 3}, {"material": "bead", "mesh": "sphere", "instances": BEADS}]}
    assert_alike(draw(project, scene), preview(project, scene, ROOT / "examples/sdl3", "--cache", "cache"))


def test_compute_passes_fill_a_buffer_and_an_image(project):
    project.build(ROOT / "examples/sdl3", *FLAGS)
    job, ball = Job(project.output(), project.folder), triangles("sphere")
    job.resources |= {"ball": {"bytes": 48 * len(ball["position"]), "save": "ball"}, "tiles": {"size": [64, 8], "format": "rgba8", "save": "tiles"}}
    steps = [
        {**job.call("shapes", "Mesh", "SPHERE", {"_Cells": [64, 32]}, _Vertices="ball"), "groups": [8, 4]},
        {**job.call("shapes", "Tiles", "", {}, _Tiles="tiles"), "groups": [8, 1]},
    ]
    assert validated(play(project, resources=job.resources, steps=steps)) == ""
    made = np.fromfile(project.folder / "ball", np.float32).reshape(-1, 3, 4)
    np.testing.assert_allclose(made[..., :3], np.stack([ball[name] for name in ("position", "normal", "texcoord0")], axis=1)[..., :3], atol=1e-5)
    tiles = np.fromfile(project.folder / "tiles", np.uint8).reshape(8, 64, 4)
    assert (tiles == np.where(np.indices((8, 64, 1)).sum(axis=0) % 2, 51, 153)).all()


@pytest.mark.parametrize("flags", ["--debug", "--precision half", "--late all", "--features skinning,morphing --pass motion_vectors"])
def test_it_takes_what_other_settings_make(project, flags):
    survey(project, project.build(ROOT / "examples/sdl3", *FLAGS, *flags.split()), 11)


def test_reflection_describes_every_kind_of_resource_as_webgpu_wants_it(project):
    for name, text in ("a.compute", kernels.BUFFERS), ("b.compute", kernels.IMAGES), ("c.mat.yaml", kernels.GLSL), ("d.mat.yaml", kernels.DRAWN):
        project.write(name, text)
    survey(project, project.build(".", "a.compute", "b.compute", *FLAGS), 1)


def test_it_refuses_the_default_layouts_combined_samplers(project):
    project.build(ROOT / "examples/sdl3", *FLAGS, "--bindings", "default")
    result = play(project, survey=1)
    assert result.returncode == 1 and "Validation Error" in result.stderr
