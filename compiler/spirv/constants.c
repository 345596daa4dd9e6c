#include "compiler/spirv/constants.h"

#include "compiler/spirv/editor.h"

/* The prefix keeps a keyword clear of a target's own words, and GLSL reserves "__". */
static Inst *name_constant(Module *module, Id constant, const char *keyword)
{
    const char *name =
        text_format(module->arena, "mg_late%s%s", *keyword == '_' ? "" : "_", keyword);
    return inst_create_name(module, constant, -1, name);
}

void module_fix_constants(Module *module, uint64_t values, const char *const *keywords)
{
    for (size_t i = 0; module->insts.items[i]->op != SpvOpFunction; i++) {
        const Inst *inst = module->insts.items[i];
        if (inst->op != SpvOpDecorate || inst->args[1] != SpvDecorationSpecId)
            continue;
        Inst *constant = module->defs[inst->args[0]];
        uint32_t id = inst->args[2] % CONSTANT_LIMIT;
        if (constant->op != SpvOpSpecConstantFalse && constant->op != SpvOpSpecConstantTrue)
            continue;
        if (keywords && keywords[id]) {
            Inst *name = name_constant(module, constant->id, keywords[id]);
            VEC_PUSH(module->arena, module->insts, name);
        } else {
            constant->op = values >> id & 1 ? SpvOpConstantTrue : SpvOpConstantFalse;
        }
    }
}

Names spirv_number_constants(Arena *arena, Buf *spirv, const char *const keywords[CONSTANT_LIMIT])
{
    enum { KIND = 2, NUMBER };
    Names names = {0};
    Str words = buf_str(spirv);
    for (const uint32_t *at = spirv_next(words, NULL); at; at = spirv_next(words, at)) {
        if ((*at & SpvOpCodeMask) != SpvOpDecorate || at[KIND] != SpvDecorationSpecId ||
            !keywords[at[NUMBER] % CONSTANT_LIMIT])
            continue;
        VEC_PUSH(arena, names, keywords[at[NUMBER] % CONSTANT_LIMIT]);
        ((uint32_t *)at)[NUMBER] = (uint32_t)names.count - 1;
    }
    return names;
}
