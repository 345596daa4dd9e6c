#include "compiler/fxc/fxc.h"
#include "compiler/fxc/steps.h"

/* Most modules have no loop, switch or variable of their own, and are not worth parsing. */
static bool may_need_reshaping(const uint32_t *words, size_t count)
{
    enum { HEADER_WORDS = 5 };
    for (size_t at = HEADER_WORDS; at < count; at += words[at] >> SpvWordCountShift) {
        unsigned op = words[at] & SpvOpCodeMask;
        if (op == SpvOpLoopMerge || op == SpvOpSwitch ||
            (op == SpvOpVariable &&
             (words[at + 3] == SpvStorageClassFunction || words[at + 3] == SpvStorageClassPrivate)))
            return true;
    }
    return false;
}

Str fxc_reshape_module(Arena *arena, Str spirv)
{
    const uint32_t *words = (const uint32_t *)spirv.ptr;
    Module *module = may_need_reshaping(words, spirv.len / 4)
                         ? module_from_spirv(arena, words, spirv.len / 4)
                         : NULL;
    if (!module)
        return spirv;
    Editor editor = editor_open(module);
    for (size_t place = editor.globals_end; place < module->insts.count; place++) {
        unsigned op = editor_at(&editor, place)->op;
        if (op == SpvOpLoopMerge)
            reshape_loop(&editor, place);
        else if (op == SpvOpSwitch)
            reshape_switch(&editor, place);
        else if (op == SpvOpStore)
            reshape_store(&editor, place);
    }
    return editor.changed ? editor_write(&editor) : spirv;
}
