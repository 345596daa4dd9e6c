/* specialise FILE VALUES: the specialiser alone, from a SPIR-V file to standard output. */
#include "compiler/spirv/specialise.h"
#include "base/fs.h"
#include "compiler/spirv/normalise.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    Str words;
    if (argc != 3 || fs_read(arena, argv[1], SIZE_MAX, &words))
        return 2;
    Module *module =
        module_from_spirv(arena, arena_copy(arena, words.ptr, words.len), words.len / 4);
    if (!module)
        return 1;
    module_normalise(module, false);
    Buf saved = {.arena = arena}, out = {.arena = arena};
    module_save(module, &saved);
    module = module_load(arena, buf_str(&saved));
    module_fix_constants(module, strtoull(argv[2], NULL, 10), NULL);
    specialise(module, 0, 0, &out);
    fwrite(out.ptr, 1, out.len, stdout);
    arena_destroy(arena);
    return 0;
}
