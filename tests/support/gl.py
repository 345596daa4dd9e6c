"""Compiles and links shaders in Mesa, through EGL without a window."""

import ctypes as c

EGL_PLATFORM_SURFACELESS, EGL_OPENGL_ES_API, EGL_OPENGL_API = 0x31DD, 0x30A0, 0x30A2
EGL_MAJOR, EGL_MINOR, EGL_PROFILE, EGL_NONE = 0x3098, 0x30FB, 0x30FD, 0x3038
GL_VERTEX_SHADER, GL_FRAGMENT_SHADER = 0x8B31, 0x8B30
GL_COMPILE_STATUS, GL_LINK_STATUS, GL_UNIFORM_OFFSET = 0x8B81, 0x8B82, 0x8A3B


class Linker:
    """A context for desktop GL or for ES. Use one at a time in a thread."""

    def __init__(self, es):
        egl = self.egl = c.CDLL("libEGL.so.1")
        for name in ("eglGetProcAddress", "eglGetPlatformDisplay", "eglCreateContext"):
            getattr(egl, name).restype = c.c_void_p
        display = c.c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
        assert egl.eglInitialize(display, None, None), "no EGL display"
        assert egl.eglBindAPI(EGL_OPENGL_ES_API if es else EGL_OPENGL_API)
        wanted = [EGL_MAJOR, 3, EGL_MINOR, 1] if es else [EGL_MAJOR, 4, EGL_MINOR, 5, EGL_PROFILE, 1]
        attributes = (c.c_int * (len(wanted) + 1))(*wanted, EGL_NONE)
        context = c.c_void_p(egl.eglCreateContext(display, None, None, attributes))
        assert context and egl.eglMakeCurrent(display, None, None, context), "no GL context"
        self.shaders = {}

    def call(self, name, *arguments):
        return c.CFUNCTYPE(c.c_int)(self.egl.eglGetProcAddress(name.encode()))(*arguments)

    def create(self, kind):
        name = c.c_uint()
        self.call(f"glGen{kind}s", 1, c.byref(name))
        return name.value

    def check(self, kind, handle, what, context):
        status, log = c.c_int(), c.create_string_buffer(4096)
        self.call(f"glGet{kind}iv", handle, what, c.byref(status))
        self.call(f"glGet{kind}InfoLog", handle, len(log), None, log)
        assert status.value, f"{context}: {log.value.decode()}"

    def shader(self, stage, path):
        if path not in self.shaders:
            shader = self.shaders[path] = self.call("glCreateShader", stage)
            self.call("glShaderSource", shader, 1, c.byref(c.c_char_p(path.read_bytes())), None)
            self.call("glCompileShader", shader)
            self.check("Shader", shader, GL_COMPILE_STATUS, path)
        return self.shaders[path]

    def link(self, vertex, fragment, uniforms=()):
        """Fails unless the two files link. Gives the driver's offsets of the named uniforms."""
        program = self.call("glCreateProgram")
        self.call("glAttachShader", program, self.shader(GL_VERTEX_SHADER, vertex))
        self.call("glAttachShader", program, self.shader(GL_FRAGMENT_SHADER, fragment))
        self.call("glLinkProgram", program)
        self.check("Program", program, GL_LINK_STATUS, f"{vertex} with {fragment}")
        count = len(uniforms)
        indices, offsets = (c.c_uint * count)(), (c.c_int * count)(*[-1] * count)
        if count:
            names = (c.c_char_p * count)(*[name.encode() for name in uniforms])
            self.call("glGetUniformIndices", program, count, names, indices)
            self.call("glGetActiveUniformsiv", program, count, indices, GL_UNIFORM_OFFSET, offsets)
        self.call("glDeleteProgram", program)
        return list(offsets)


def distinct_pairs(output, target):
    """The distinct (vertex, fragment) files of an Output."""
    return sorted({
        tuple(output.folder / material["modules"][variant[stage]]["files"][target] for stage in ("vertex", "fragment"))
        for material in output.materials.values()
        for each_pass in material["passes"]
        for variant in each_pass["variants"]
    })


def link_all(output, target):
    """Links every distinct pair, and gives their number."""
    linker, pairs = Linker(es=target.startswith("essl")), distinct_pairs(output, target)
    for pair in pairs:
        linker.link(*pair)
    return len(pairs)
