#include "compiler/stand_in.h"

#include "base/source.h"
#include "compiler/spirv/editor.h"

/* What `call` starts is in the part of the file that has the line "// part". Where ESSL has
 * the function but gives a result of low precision, the part `widened` wraps it. */
static const struct {
    Feature feature;
    const char *call, *part, *widened;
} FUNCTIONS[] = {
    {FEATURE_BIT_FUNCTIONS, "bitCount(", "bits", "wide bits"},
    {FEATURE_BIT_FUNCTIONS, "bitfieldReverse(", "bits", NULL},
    {FEATURE_BIT_FUNCTIONS, "findLSB(", "bits", "wide bits"},
    {FEATURE_BIT_FUNCTIONS, "findMSB(", "bits", "wide bits"},
    {FEATURE_PACK_HALF, "packHalf2x16(", "halves", "wide halves"},
    {FEATURE_GATHER_ANYWHERE, "mg_gather(", "gather", NULL},
    {FEATURE_LEVEL_OF_DETAIL, "mg_level_of_detail(", "level", NULL},
    {0, "mg_half(", "half", NULL}, /* these two are the printer's */
    {0, "mg_full(", "full", NULL},
};

static const struct {
    Feature feature;
    SpvDecoration decoration;
    uint32_t builtin;
} DECORATIONS[] = {
    {FEATURE_NOPERSPECTIVE, SpvDecorationNoPerspective, 0},
    {FEATURE_SAMPLE_SHADING, SpvDecorationSample, 0},
    {FEATURE_SAMPLE_SHADING, SpvDecorationBuiltIn, SpvBuiltInSampleId},
    {FEATURE_SAMPLE_SHADING, SpvDecorationBuiltIn, SpvBuiltInSampleMask},
    {FEATURE_CLIP_DISTANCE, SpvDecorationBuiltIn, SpvBuiltInClipDistance},
    {FEATURE_CULL_DISTANCE, SpvDecorationBuiltIn, SpvBuiltInCullDistance},
    {FEATURE_PRIMITIVE_ID, SpvDecorationBuiltIn, SpvBuiltInPrimitiveId},
};

typedef struct {
    Editor *editor;
    const Target *target;
    Map stubs; /* by their name and type */
} Replacer;

static bool lacks(const Target *target, Feature feature)
{
    return !(target->can.features & feature);
}

/* `decoration` is the operands from the decoration's kind on. */
static bool lacks_decoration(const Target *target, const uint32_t *decoration)
{
    for (size_t i = 0; i < COUNT_OF(DECORATIONS); i++)
        if (decoration[0] == DECORATIONS[i].decoration && lacks(target, DECORATIONS[i].feature) &&
            (decoration[0] != SpvDecorationBuiltIn || decoration[1] == DECORATIONS[i].builtin))
            return true;
    return false;
}

static bool lacks_mode(const Target *target, uint32_t mode)
{
    return (mode == SpvExecutionModeDepthLess || mode == SpvExecutionModeDepthGreater) &&
           lacks(target, FEATURE_DEPTH_BOUND);
}

/* The built-in value that a pointer leads into, if the target lacks it; else 0. */
static uint32_t lacking_builtin(const Replacer *replacer, Id pointer)
{
    const Module *module = replacer->editor->module;
    const Inst *variable = module_variable(module, pointer), *chain = module->defs[pointer];
    if (!variable ||
        (variable->args[0] != SpvStorageClassInput && variable->args[0] != SpvStorageClassOutput))
        return 0;
    Id type = module->defs[variable->type]->args[1];
    for (size_t place = 0; place < replacer->editor->globals_end; place++) {
        const Inst *inst = editor_at(replacer->editor, place);
        bool of_member = inst->op == SpvOpMemberDecorate && inst->args[0] == type &&
                         chain != variable &&
                         inst->args[1] == module->defs[chain->args[1]]->args[0];
        const uint32_t *decoration = inst->args + 1 + of_member;
        if ((of_member || (inst->op == SpvOpDecorate && inst->args[0] == variable->id)) &&
            decoration[0] == SpvDecorationBuiltIn && lacks_decoration(replacer->target, decoration))
            return decoration[1];
    }
    return 0;
}

/* What is read is as without multisampling: the first sample, and it is covered. */
static void leave_out_access(const Replacer *replacer, Inst *inst)
{
    Editor *editor = replacer->editor;
    uint32_t builtin =
        lacking_builtin(replacer, inst->op == SpvOpAccessChain ? inst->id : inst->args[0]);
    if (!builtin)
        return;
    uint32_t number = builtin == SpvBuiltInSampleMask;
    if (inst->op == SpvOpLoad) {
        Id value = editor_add_global(editor, SpvOpConstant, inst->type, &number, 1);
        inst_rewrite(editor->module, inst, SpvOpCopyObject, &value, 1, 1);
    } else {
        inst->removed = true;
    }
    editor->changed = true;
}

/* A function that does nothing, which is there to be called by `name`. */
static Id stub(Replacer *replacer, const char *name, const Id *signature, size_t count)
{
    Editor *editor = replacer->editor;
    Module *module = editor->module;
    Buf key = {.arena = module->arena};
    buf_add(&key, signature, count * sizeof *signature);
    buf_add_text(&key, name);
    const Inst *known = map_get(&replacer->stubs, buf_str(&key));
    if (known)
        return known->id;
    size_t place = editor->globals_end, names = 0;
    uint32_t head[] = {SpvFunctionControlMaskNone,
                       editor_add_global(editor, SpvOpTypeFunction, 0, signature, count)};
    Id zero = editor_add_global(editor, SpvOpConstantNull, signature[0], signature, 0);
    Inst *function = inst_create(module, SpvOpFunction, signature[0], head, 2, 0),
         *label = inst_create(module, SpvOpLabel, 0, signature, 0, 0);
    function->id = module->bound++;
    label->id = module->bound++;
    editor_insert(editor, place, function);
    for (size_t i = 1; i < count; i++)
        editor_add(editor, place, SpvOpFunctionParameter, signature[i], signature, 0);
    editor_insert(editor, place, label);
    editor_add(editor, place, SpvOpReturnValue, 0, &zero, 1);
    editor_add(editor, place, SpvOpFunctionEnd, 0, signature, 0);
    while (!op_is_annotation(editor_at(editor, names)->op))
        names++;
    editor_insert(editor, names, inst_create_name(module, function->id, -1, name));
    map_put(&replacer->stubs, buf_str(&key), function);
    return function->id;
}

/* The call has the instruction's operands but for the mask that precedes an offset. */
static void call_instead(Replacer *replacer, Inst *inst, const char *name)
{
    enum { MASK_AT = 3, MOST = 5 };
    Module *module = replacer->editor->module;
    Id signature[MOST] = {inst->type}, call[MOST] = {0};
    size_t count = 1;
    for (size_t i = 0; i < inst->count && count < MOST; i++) {
        if (i == MASK_AT)
            continue;
        call[count] = inst->args[i];
        signature[count++] = module->defs[inst->args[i]]->type;
    }
    call[0] = stub(replacer, name, signature, count);
    inst_rewrite(module, inst, SpvOpFunctionCall, call, count, count);
}

/* Of floats, and not of a cube, whose texels at an edge are another face's. */
static bool gathers_by_formula(const Module *module, const Inst *inst, const Target *target)
{
    uint32_t mask = inst->count > 3 ? inst->args[3] : 0;
    const Inst *combined = module->defs[module->defs[inst->args[0]]->type],
               *image = module->defs[combined->args[0]];
    return image->args[1] == SpvDim2D && module->defs[image->args[0]]->op == SpvOpTypeFloat &&
           !(mask & SpvImageOperandsConstOffsetsMask) &&
           lacks(target,
                 mask & SpvImageOperandsOffsetMask ? FEATURE_GATHER_ANYWHERE : FEATURE_GATHER);
}

static void replace(Editor *editor, size_t place)
{
    Replacer *replacer = editor->context;
    const Target *target = replacer->target;
    Inst *inst = editor_at(editor, place);
    replacer->editor = editor;
    for (size_t i = 0; place == editor->globals_end && i < place; i++) {
        Inst *global = editor_at(editor, i);
        global->removed = global->op == SpvOpExecutionMode
                              ? lacks_mode(target, global->args[1])
                              : global->op == SpvOpDecorate &&
                                    global->args[1] != SpvDecorationBuiltIn &&
                                    lacks_decoration(target, global->args + 1);
        editor->changed |= global->removed;
    }
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpAccessChain) {
        leave_out_access(replacer, inst);
    } else if (inst->op >= SpvOpDPdxFine && inst->op <= SpvOpFwidthCoarse &&
               lacks(target, FEATURE_DERIVATIVE_CONTROL)) {
        inst->op = SpvOpDPdx + (inst->op - SpvOpDPdxFine) % (SpvOpDPdxCoarse - SpvOpDPdxFine);
        editor->changed = true;
    } else if ((inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather) &&
               gathers_by_formula(editor->module, inst, target)) {
        call_instead(replacer, inst, "mg_gather");
    } else if (inst->op == SpvOpImageQueryLod && target->can.opengl &&
               lacks(target, FEATURE_LEVEL_OF_DETAIL)) {
        call_instead(replacer, inst, "mg_level_of_detail");
    }
}

/* Every vertex stage declares the built-in outputs that it could have, so members do not count. */
static bool may_need_stand_in(Str spirv, const Target *target)
{
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at)) {
        uint32_t op = *at & SpvOpCodeMask;
        if (op == SpvOpImageGather || op == SpvOpImageDrefGather || op == SpvOpImageQueryLod ||
            (op == SpvOpCapability &&
             (at[1] == SpvCapabilityDerivativeControl || at[1] == SpvCapabilityClipDistance ||
              at[1] == SpvCapabilityCullDistance)) ||
            (op == SpvOpExecutionMode && lacks_mode(target, at[2])) ||
            (op == SpvOpDecorate && lacks_decoration(target, at + 2)))
            return true;
    }
    return false;
}

Str stand_in_module(Arena *arena, Str spirv, const Target *target)
{
    Replacer replacer = {.target = target, .stubs = {.arena = arena}};
    return may_need_stand_in(spirv, target) ? editor_run_with(arena, spirv, replace, &replacer)
                                            : spirv;
}

/* Where the first function starts; the end when there is none. Only a function's head has a ')'
 * before a brace that starts a line. */
static size_t find_function(Str text)
{
    size_t at = str_find(text, str_from(")\n{\n"));
    if (at == SIZE_MAX)
        return text.len;
    while (at && text.ptr[at - 1] != '\n')
        at--;
    return at;
}

static bool is_stub(Str function)
{
    str_cut(&function, ' ');
    return str_starts_with(function, "mg_gather(") ||
           str_starts_with(function, "mg_level_of_detail(");
}

static void add_without_stubs(Buf *out, Str functions)
{
    while (functions.len) {
        size_t start = find_function(functions), end = str_find(functions, str_from("\n}\n"));
        end = end == SIZE_MAX ? functions.len : end + strlen("\n}\n");
        if (start > end || !is_stub((Str){functions.ptr + start, end - start}))
            buf_add(out, functions.ptr, end);
        functions = (Str){functions.ptr + end, functions.len - end};
    }
}

Str stand_in_text(Arena *arena, Str text, const Target *target)
{
    Names parts = {0};
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS) && target->can.opengl; i++) {
        const char *part = lacks(target, FUNCTIONS[i].feature) ? FUNCTIONS[i].part
                           : target->family == FAMILY_ESSL     ? FUNCTIONS[i].widened
                                                               : NULL;
        if (part && strstr(text.ptr, FUNCTIONS[i].call))
            names_add(arena, &parts, part);
    }
    if (!parts.count)
        return text;
    const char *file = source_embedded(arena, "compiler/assets/stand_ins.glsl")->text.ptr;
    size_t first = find_function(text);
    Buf out = {.arena = arena};
    buf_add(&out, text.ptr, first);
    VEC_EACH (part, parts) {
        const char *start = strstr(file, text_format(arena, "// part %s\n", *part)),
                   *end = strstr(start + 1, "// part ");
        start = strchr(start, '\n') + 1;
        buf_add(&out, start, end ? (size_t)(end - start) : strlen(start));
    }
    add_without_stubs(&out, (Str){text.ptr + first, text.len - first});
    return buf_str(&out);
}
