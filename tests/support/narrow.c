/* narrow FILE: the SPIR-V that MSL and HLSL are written from, to standard output. */
#include "compiler/spirv/narrow.h"
#include "base/fs.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    Str words;
    if (argc != 2 || fs_read(arena, argv[1], SIZE_MAX, &words))
        return 2;
    words.ptr = arena_copy(arena, words.ptr, words.len);
    words = spirv_narrow(arena, words, HALVES_AS_TYPES);
    fwrite(words.ptr, 1, words.len, stdout);
    arena_destroy(arena);
    return 0;
}
