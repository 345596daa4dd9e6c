/* The text of a GLSL or HLSL module with its late keywords set, as the loader decodes it. */
#ifndef MATGEN_OUTPUT_DEFINES_H
#define MATGEN_OUTPUT_DEFINES_H

#include "base/str.h"
#include "runtime/matgen_pack.h"

/* Bit N of `constants` is the value of constant N. The result ends in a NUL. */
static inline Str text_with_constants(Arena *arena, Str text, uint64_t constants)
{
    size_t extra = matgen_defines_size_(constants);
    char *whole = arena_alloc(arena, extra + text.len + 1);
    memcpy(whole + extra, text.ptr, text.len);
    matgen_put_defines_(whole, extra + text.len, constants);
    return (Str){whole, extra + text.len};
}

#endif
