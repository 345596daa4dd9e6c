"""Guards, __LINE__, and the notes that say how code came to be."""

from support.shader_values import evaluate
from support.tiny import material

FUNCTIONS = "".join(f"float f{i}(float x) {{ return x + {i}; }}\n" for i in range(600))
GUARDS = {
    "ifndef": f"#ifndef H\n#define H\n{FUNCTIONS}#endif\n",
    "defined": f"#if !defined(H)\n#define H\n#if 1\n{FUNCTIONS}#else\n#endif\n#endif // H\n",
    "else": f"#ifdef H\n#else\n#define H\n{FUNCTIONS}#endif\n",
    "once": f"#pragma once\n{FUNCTIONS}",
    "partial": f'#include "UnityCG.cginc"\n#ifndef H\n#define H\n{FUNCTIONS}#endif\n#undef OTHER\n',
}


def test_a_guarded_header_can_be_included_any_number_of_times(project):
    for name, text in GUARDS.items():
        project.write(f"{name}.h", text)
        times = 400 if name == "partial" else 11000
        project.write(f"{name}.mat.yaml", material("o.Albedo = f599(1);", f'#include "{name}.h"\n' * times))
    assert project.build("-t", "glsl", "-j1")["diagnostics"] == []


def test_a_guard_holds_only_while_it_is_defined_and_leaves_its_else(project):
    project.write("h.h", "#ifndef H\n#define H\n+ 1\n#else\n+ 10\n#endif\n+ 100\n")
    twice = '#include "h.h"\n' * 2
    assert evaluate(project, ["total"], f"static const int total = 0\n{twice}#undef H\n{twice};")["total"][0] == 422


def test_line_is_that_of_the_use_and_follows_a_line_directive(project):
    project.write("inner.h", "static const int inner = __LINE__;\n#line 500\n")
    project.write("h.h", """
        #define HERE __LINE__
        static const int first = __LINE__;

        static const int used = HERE;
        #line 100 "other.h"
        static const int moved = __LINE__;
        #include "inner.h"
        #if __LINE__ == 102 && defined(__FILE__)
        static const int after = __LINE__;
        #endif
        """)  # fmt: skip
    values = evaluate(project, ["first", "used", "moved", "inner", "after"], '#include "h.h"\n')
    assert [value[0] for value in values.values()] == [2, 4, 100, 1, 103]


def test_file_is_the_name_of_the_file(project):
    project.write("lib/h.h", "#include __FILE__\n")
    project.write("a.mat.yaml", material(before='#include "lib/h.h"'))
    assert project.error()["message"] == "'h.h' includes itself in a cycle"


def test_an_error_in_a_header_names_the_includes_that_led_to_it(project):
    project.write("fine.h", "")
    project.write("outer.h", '#include "fine.h"\n#include "inner.h"\n')
    project.write("inner.h", "// one\n\n#error stop\n")
    project.write("a.mat.yaml", material(before='#include "outer.h"'))
    found = [(d["id"], d["file"], d["line"]) for d in project.build(status=1)["diagnostics"]]
    assert found == [("preprocessor", "inner.h", 3), ("origin", "outer.h", 2), ("origin", "a.mat.yaml", 7)]
