"""Microsoft's compilers and Direct3D 11, under Wine. Run what uses this through tests/windows/with-wine.sh."""

import functools
import os
import select
import subprocess
from pathlib import Path

import numpy as np

from support.project import BUILD

DRIVER = ["wine", str(BUILD / "windows/driver.exe")]
PROFILES = {"vertex": "vs", "fragment": "ps", "compute": "cs"}
COVERING = np.float32([[-1, -1, 0, 1], [3, -1, 0, 1], [-1, 3, 0, 1]])


class Refused(Exception):
    """A compiler's messages."""


class Windows:
    """One process of tests/windows/driver, whose header describes the commands. `folder` is for its files.
    A command that takes more than `patience` seconds ends the process."""

    def __init__(self, folder, patience=600):
        assert "d3dcompiler_47=n" in os.environ.get("WINEDLLOVERRIDES", ""), "run this through tests/windows/with-wine.sh"
        self.folder, self.process, self.patience = Path(folder), None, patience

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.communicate()

    def command(self, *words):
        self.process = self.process or subprocess.Popen(DRIVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=self.folder)
        self.process.stdin.write("\t".join(map(str, words)).encode() + b"\n")
        self.process.stdin.flush()
        answer = select.select([self.process.stdout], [], [], self.patience)[0] and self.process.stdout.readline()
        if not answer:
            self.process.kill()
            status, self.process = self.process.wait(), None
            raise Refused(f"{words[0]} ended with status {status}")
        failed, length = map(int, answer.split())
        log = self.process.stdout.read(length).decode(errors="replace")
        if failed:
            raise Refused(log)
        return log

    def file(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return name

    def compile(self, text, profile, *options):
        """Bytecode, from fxc up to shader model 5 and from dxc after it. Raises Refused."""
        tool = "fxc" if int(profile.split("_")[1]) <= 5 else "dxc"
        self.command(tool, "-T", profile, "-E", "main", "-Fo", "code", *options, self.file("shader.hlsl", text))
        return (self.folder / "code").read_bytes()

    def compile_module(self, output, module, target="hlsl50"):
        return self.compile(output.text(module, target), f"{PROFILES[module['stage']]}_{target[4]}_{target[5]}")

    def block(self, slot, data):
        self.command("block", slot, self.file("data", data))

    def texture(self, slot, kind, texels):
        self.command("texture", slot, kind, texels.shape[1], self.file("data", texels))

    def attribute(self, location, semantic, index, corners):
        self.command("attribute", location, semantic, index, self.file("data", corners))

    def draw(self, vertex, pixel, width, height, targets=1):
        """The targets, with the top row first."""
        self.command("draw", self.file("vertex", vertex), self.file("pixel", pixel), width, height, targets, "picture")
        return np.fromfile(self.folder / "picture", np.float32).reshape(targets, height, width, 4)

    @functools.cached_property
    def plain_vertex(self):
        return self.compile("float4 main(float4 p : POSITION) : SV_Position { return p; }", "vs_5_0")

    def dispatch(self, code, groups, buffers):
        """`buffers` is by register, such as "t3". Gives the bytes of the `u` ones afterwards."""
        self.command("dispatch", self.file("compute", code), groups, *(self.file(register, data) for register, data in buffers.items()))
        return {register: (self.folder / register).read_bytes() for register in buffers if register[0] == "u"}

    def fill(self, pixel_shader, width, height=1, options=()):
        """The picture that a pixel shader's text draws over the whole of one target."""
        pixel = self.compile(pixel_shader, "ps_5_0", *options)
        self.attribute(0, "POSITION", 0, COVERING)
        return self.draw(self.plain_vertex, pixel, width, height, 2)[0]  # for a single target Mesa compiles twice
