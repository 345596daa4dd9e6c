#include "compiler/debug/directives.h"

static const char EXTENSION[] = "#extension GL_GOOGLE_cpp_style_line_directive";

Str debug_plain_directives(Arena *arena, Str glsl)
{
    if (!strstr(glsl.ptr, EXTENSION))
        return glsl;
    Buf out = {.arena = arena};
    while (glsl.len) {
        Str line = str_cut(&glsl, '\n');
        if (str_starts_with(line, "#line ")) {
            Str number = str_cut(&line, '"'), file = str_cut(&line, '"');
            buf_format(&out, "%.*s// %.*s\n", STR_ARG(number), STR_ARG(file));
        } else if (!str_starts_with(line, EXTENSION)) {
            buf_format(&out, "%.*s\n", STR_ARG(line));
        }
    }
    return buf_str(&out);
}
