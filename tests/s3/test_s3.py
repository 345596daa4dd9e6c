"""The shared cache in a real S3 server, which checks every signature: SeaweedFS, on loopback."""

import functools
import json
import os
import socket
import subprocess

import pytest

from support.project import BUILD, Project
from support.remote import MODULES, build_afresh, free_port, remote_environment, write_reference
from support.tiny import ids, material, wait_until, work

WEED = BUILD / "seaweedfs/bin/weed"
RIGHTS = {"writer": ["Read", "Write"], "reader": ["Read"]}  # neither may list


def keys(name):
    return {"AWS_ACCESS_KEY_ID": name, "AWS_SECRET_ACCESS_KEY": f"{name}:secret/+", "AWS_REGION": "eu-west-1"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Yields the address of a bucket."""
    folder = tmp_path_factory.mktemp("s3")
    identities = [
        {"name": name, "actions": actions, "credentials": [{"accessKey": name, "secretKey": keys(name)["AWS_SECRET_ACCESS_KEY"]}]}
        for name, actions in RIGHTS.items()
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    ports = {}
    for name in (f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")):
        ports[name] = wait_until(lambda: (port := free_port()) not in ports.values() and port)
    flags = """-ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -dir=. -master.peers=none -master.volumeSizeLimitMB=64
        -volume.max=32 -volume.minFreeSpace=0 -filer.localSocket=filer.sock -s3 -s3.config=s3.json -s3.localSocket=s3.sock -s3.port.iceberg=0"""
    options = {"cwd": folder, "env": {"HOME": str(folder), "PATH": os.defpath}, "stderr": subprocess.STDOUT}
    with open(folder / "log", "w") as log:
        process = subprocess.Popen([WEED, "server", *flags.split(), *(f"-{k}={v}" for k, v in ports.items())], stdout=log, **options)

    def listens():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", ports["s3.port"])) == 0

    try:
        wait_until(listens)
        addresses = [f"-{part}=127.0.0.1:{ports[f'{part}.port']}.{ports[f'{part}.port.grpc']}" for part in ("master", "filer")]
        subprocess.run([WEED, "shell", *addresses], input=b"s3.bucket.create -name studio\n", check=True, timeout=60, **options)
        yield f"http://127.0.0.1:{ports['s3.port']}/studio"
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    reference = write_reference(tmp_path_factory.mktemp("reference"))
    return functools.partial(build_afresh, reference, tmp_path_factory.mktemp("machine"), layout="s3")


def test_a_second_machine_compiles_nothing(server, machine):
    first, second = (machine(f"{server}/game-1/v_1.0~", env=keys(name)) for name in ("writer", "reader"))
    assert (first["compiled"], ids(first), work(second), ids(second)) == (MODULES, [], (0, 0, 0), [])


def test_an_upload_of_megabytes_is_signed_too(server, tmp_path):
    """libcurl sends those with another header."""
    noise = "".join(os.urandom(1 << 20).hex() for _ in range(2))
    results = []
    for name in "writer", "reader":
        project = Project(tmp_path / name)
        project.write("a.mat.yaml", material(head=f"tags: {{Noise: x{noise}}}\n"))
        results.append(project.build("-t", "glsl", env=remote_environment(server, keys(name), layout="s3")))
    assert [(result["compiled"], ids(result)) for result in results] == [(2, []), (0, [])]


@pytest.mark.parametrize("env, words", [
    (keys("reader"), "uploads did not reach the remote cache {}: HTTP status 403 (AccessDenied)"),
    ({}, "uploads did not reach the remote cache {}: HTTP status 403 (AccessDenied)"),
    (keys("stranger"), "going on without the remote cache {}: HTTP status 403 (InvalidAccessKeyId)"),
    ({**keys("writer"), "AWS_SECRET_ACCESS_KEY": "old secret"}, "going on without the remote cache {}: HTTP status 403 (SignatureDoesNotMatch)"),
], ids=["read-only", "no keys", "unknown key", "wrong secret"])
def test_a_refusal_names_its_cause(server, machine, env, words):
    result = machine(f"{server}/refused", env=env)
    assert result["compiled"] == MODULES and words.format(f"{server}/refused") in result["diagnostics"][0]["message"]
