"""Compiles and links programs in OpenGL, through EGL without a window."""

import ctypes as c
from typing import Any, Callable

from driver_input import Program, Stage

PLATFORM_DEVICE, OPENGL_API, CORE_4_1 = 0x313F, 0x30A2, (0x3098, 4, 0x30FB, 1, 0x30FD, 1, 0x3038)
STAGES, LINK_STATUS, RENDERER, VERSION = (0x8B31, 0x8B30), 0x8B82, 0x1F01, 0x1F02


def text_of(stage: Stage) -> bytes:
    version, rest = stage.path.read_bytes().split(b"\n", 1)
    return b"\n".join([version, *(b"#define SPIRV_CROSS_CONSTANT_ID_%d true" % n for n, on in enumerate(stage.constants) if on), rest])


class Driver:
    """The first device that gives a context."""

    def __init__(self) -> None:
        self.egl = c.CDLL("libEGL.so.1")
        self.egl.eglGetProcAddress.restype = c.c_void_p
        self.shaders: dict[bytes, int] = {}
        devices, count = (c.c_void_p * 16)(), c.c_int()
        self.call("eglQueryDevicesEXT", len(devices), devices, c.byref(count))
        if not any(self.open(device) for device in devices[: count.value]):
            raise SystemExit("no device gives an OpenGL context")
        self.name = ", ".join(self.call("glGetString", which, result=c.c_char_p).decode() for which in (RENDERER, VERSION))

    def call(self, name: str, *arguments: Any, result: Any = c.c_int) -> Any:
        return c.CFUNCTYPE(result)(self.egl.eglGetProcAddress(name.encode()))(*arguments)

    def open(self, device: Any) -> bool:
        display = c.c_void_p(self.call("eglGetPlatformDisplayEXT", PLATFORM_DEVICE, c.c_void_p(device), None, result=c.c_void_p))
        if not self.call("eglInitialize", display, None, None) or not self.call("eglBindAPI", OPENGL_API):
            return False
        context = c.c_void_p(self.call("eglCreateContext", display, None, None, (c.c_int * len(CORE_4_1))(*CORE_4_1), result=c.c_void_p))
        return bool(context and self.call("eglMakeCurrent", display, None, None, context))

    def shader(self, stage: int, text: bytes) -> int:
        if text not in self.shaders:
            shader = self.shaders[text] = self.call("glCreateShader", stage)
            self.call("glShaderSource", shader, 1, c.byref(c.c_char_p(text)), None)
            self.call("glCompileShader", shader)
        return self.shaders[text]

    def prepare(self, program: Program) -> Callable[[], None]:
        texts = [text_of(stage) for stage in program.stages]

        def link() -> None:
            handle, linked = self.call("glCreateProgram"), c.c_int()
            for stage, text in zip(STAGES, texts):
                self.call("glAttachShader", handle, self.shader(stage, text))
            self.call("glLinkProgram", handle)
            self.call("glGetProgramiv", handle, LINK_STATUS, c.byref(linked))
            if not linked.value:
                raise SystemExit(f"{program.stages[1].path} does not link")

        return link
