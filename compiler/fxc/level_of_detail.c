/* SPIRV-Cross gives CalculateLevelOfDetail a coordinate for the layer of an array too, which HLSL
 * does not take (X3013). So the query is shown the same texture with the type of a single layer. */
#include "compiler/fxc/steps.h"

enum { ARRAYED_OPERAND = 3 };

void reshape_level_query(Editor *editor, size_t place)
{
    Module *module = editor->module;
    Inst *query = editor_at(editor, place);
    const Inst *texture = module->defs[query->args[0]],
               *image = module->defs[module->defs[texture->type]->args[0]];
    if (!image->args[ARRAYED_OPERAND])
        return;
    uint32_t *args = arena_copy(module->arena, image->args, image->count * sizeof *args);
    args[ARRAYED_OPERAND] = 0;
    Id layer = editor_add_global(editor, SpvOpTypeImage, 0, args, image->count),
       type = editor_add_global(editor, SpvOpTypeSampledImage, 0, &layer, 1);
    query->args[0] = texture->op == SpvOpSampledImage
                         ? editor_add(editor, place, SpvOpSampledImage, type, texture->args, 2)
                         : editor_add(editor, place, SpvOpCopyObject, type, &texture->id, 1);
}
