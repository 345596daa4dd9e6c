#include "compiler/fxc/fxc.h"
#include "compiler/fxc/steps.h"

static void reshape(Editor *editor, size_t place)
{
    unsigned op = editor_at(editor, place)->op;
    if (op == SpvOpLoopMerge)
        reshape_loop(editor, place);
    else if (op == SpvOpStore)
        reshape_store(editor, place);
    else if (op == SpvOpImageQueryLod)
        reshape_level_query(editor, place);
}

/* Most modules have no loop, query or variable of their own, and are not worth parsing. */
static bool may_need_reshaping(Str spirv)
{
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at)) {
        unsigned op = *at & SpvOpCodeMask;
        if (op == SpvOpLoopMerge || op == SpvOpImageQueryLod ||
            (op == SpvOpVariable &&
             (at[3] == SpvStorageClassFunction || at[3] == SpvStorageClassPrivate)))
            return true;
    }
    return false;
}

Str fxc_reshape_module(Arena *arena, Str spirv)
{
    return may_need_reshaping(spirv) ? editor_run(arena, spirv, reshape) : spirv;
}
