"""libmatgen.h for ctypes, written as a user of the installed library would."""

import ctypes as c
import os
from dataclasses import dataclass
from pathlib import Path

DONE, BAD_INPUT, BAD_USAGE, OVER_BUDGET, ENVIRONMENT, CANCELLED, NO_MEMORY, CRASHED = range(8)
NOTE, WARNING, ERROR = range(3)
TEXT, HANDLE = c.c_char_p, c.c_void_p
PROGRESS = c.CFUNCTYPE(None, c.c_void_p, c.c_uint64, c.c_uint64)


def struct(**members):
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


ProjectOptions = struct(
    struct_size=c.c_size_t, path=TEXT, profile=TEXT, settings=TEXT, cache=TEXT, no_cache=c.c_int, jobs=c.c_int, program=TEXT
)
BuildOptions = struct(struct_size=c.c_size_t, check_only=c.c_int, progress=PROGRESS, user=c.c_void_p)
VariantOptions = struct(struct_size=c.c_size_t, material=TEXT, pass_name=TEXT, keywords=TEXT, target=TEXT)
Diagnostic = struct(severity=c.c_int, id=TEXT, message=TEXT, file=TEXT, line=c.c_uint32, column=c.c_uint32)
Material = struct(name=TEXT, file=TEXT, variants=c.c_uint64)
COUNTS = "materials variants modules compiled shaderc_calls cross_compiled files_written".split()
Summary = struct(**dict.fromkeys(COUNTS, c.c_uint64))
Shader = struct(stage=TEXT, target=TEXT, entry_point=TEXT, code=c.c_void_p, size=c.c_size_t, constant_count=c.c_uint32, constants=c.c_uint64)
OUT = c.POINTER(HANDLE)
FUNCTIONS = {
    "version": (TEXT,),
    "status_text": (TEXT, c.c_int),
    "project_open": (c.c_int, c.c_void_p, OUT, OUT),
    "project_close": (None, HANDLE),
    "project_set_buffer": (c.c_int, HANDLE, TEXT, TEXT, c.c_size_t),
    "project_drop_buffer": (None, HANDLE, TEXT),
    "project_list": (c.c_int, HANDLE, OUT),
    "project_build": (c.c_int, HANDLE, c.c_void_p, OUT),
    "project_variant": (c.c_int, HANDLE, c.c_void_p, OUT),
    "project_changed": (c.c_int, HANDLE, HANDLE, c.POINTER(c.c_int)),
    "project_cancel": (None, HANDLE),
    "reply_diagnostic": (c.POINTER(Diagnostic), HANDLE, c.c_size_t),
    "reply_material": (c.POINTER(Material), HANDLE, c.c_size_t),
    "reply_summary": (c.POINTER(Summary), HANDLE),
    "reply_shader": (c.POINTER(Shader), HANDLE, c.c_size_t),
    "reply_pack": (c.c_void_p, HANDLE, c.POINTER(c.c_size_t)),
    "reply_material_json": (TEXT, HANDLE),
    "reply_interface_json": (TEXT, HANDLE),
    "reply_free": (None, HANDLE),
}


def load(path):
    library = c.CDLL(str(path))
    for name, (result, *arguments) in FUNCTIONS.items():
        function = getattr(library, f"matgen_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def encoded(value):
    return os.fsencode(value) if isinstance(value, (str, Path)) else value


def options(kind, **members):
    return c.byref(kind(struct_size=c.sizeof(kind), **{name: encoded(value) for name, value in members.items()}))


def as_dict(pointer):
    values = {name: getattr(pointer.contents, name) for name, _ in pointer.contents._fields_}
    return {name: value.decode() if isinstance(value, bytes) else value for name, value in values.items()}


class Reply:
    """Copies all that a reply holds, and frees the reply when it goes itself."""

    def __init__(self, library, function, *arguments):
        self.library, self.handle = library, HANDLE()
        self.status = function(*arguments, c.byref(self.handle))
        self.diagnostics = self.items(library.matgen_reply_diagnostic)
        self.ids = [diagnostic["id"] for diagnostic in self.diagnostics]
        self.materials = self.items(library.matgen_reply_material)
        self.shaders = self.items(library.matgen_reply_shader)
        self.code = {shader["stage"]: c.string_at(shader["code"], shader["size"]) for shader in self.shaders}
        summary, size = library.matgen_reply_summary(self.handle), c.c_size_t()
        self.summary = as_dict(summary) if summary else None
        pack = library.matgen_reply_pack(self.handle, c.byref(size))
        self.pack = c.string_at(pack, size.value) if pack else None
        self.material_json = library.matgen_reply_material_json(self.handle)
        self.interface_json = library.matgen_reply_interface_json(self.handle)

    def items(self, function):
        found = []
        while item := function(self.handle, len(found)):
            found.append(as_dict(item))
        return found

    def __del__(self):
        self.library.matgen_reply_free(self.handle)


@dataclass
class Refused(Exception):
    reply: Reply


class Editor:
    """An open project."""

    def __init__(self, library, path, **members):
        self.library, self.handle = library, HANDLE()
        opened = Reply(library, library.matgen_project_open, options(ProjectOptions, path=path, **members), c.byref(self.handle))
        assert bool(self.handle) == (opened.status == DONE)
        if not self.handle:
            raise Refused(opened)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.library.matgen_project_close(self.handle)

    def set(self, path, text):
        assert self.library.matgen_project_set_buffer(self.handle, encoded(path), encoded(text), len(encoded(text))) == DONE

    def drop(self, path=None):
        self.library.matgen_project_drop_buffer(self.handle, encoded(path))

    def list(self):
        return Reply(self.library, self.library.matgen_project_list, self.handle)

    def build(self, progress=lambda done, total: None, **members):
        told = PROGRESS(lambda _, done, total: progress(done, total))
        return Reply(self.library, self.library.matgen_project_build, self.handle, options(BuildOptions, progress=told, **members))

    def variant(self, material, **members):
        return Reply(self.library, self.library.matgen_project_variant, self.handle, options(VariantOptions, material=material, **members))

    def changed(self, reply):
        changed = c.c_int()
        assert self.library.matgen_project_changed(self.handle, reply.handle, c.byref(changed)) == DONE
        return bool(changed.value)

    def cancel(self):
        self.library.matgen_project_cancel(self.handle)


def children_of(process):
    """Of all its threads."""
    return [int(pid) for task in Path(f"/proc/{process}/task").iterdir() for pid in (task / "children").read_text().split()]


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True
