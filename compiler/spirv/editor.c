#include "compiler/spirv/editor.h"

enum { VERSION_WORD = 1, HEADER_WORDS = 5 };

const uint32_t *spirv_next(Str spirv, const uint32_t *at)
{
    const uint32_t *words = (const uint32_t *)spirv.ptr;
    at = at ? at + (*at >> SpvWordCountShift) : words + HEADER_WORDS;
    return at < words + spirv.len / 4 ? at : NULL;
}

bool spirv_has(Str spirv, SpvOp op, size_t operands)
{
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at))
        if ((*at & SpvOpCodeMask) == op && *at >> SpvWordCountShift > operands)
            return true;
    return false;
}

static Editor editor_open(Module *module)
{
    Editor editor = {.module = module,
                     .first_new = module->bound,
                     .places = NEW_ARRAY(module->arena, size_t, module->bound),
                     .before = NEW_ARRAY(module->arena, Insertions, module->insts.count)};
    for (size_t place = module->insts.count; place-- > 0;) {
        editor.places[editor_at(&editor, place)->id] = place;
        if (editor_at(&editor, place)->op == SpvOpFunction)
            editor.globals_end = place;
    }
    return editor;
}

static Str editor_write(const Editor *editor, uint32_t version)
{
    Buf out = {.arena = editor->module->arena};
    uint32_t header[] = {SpvMagicNumber, version, 0, editor->module->bound, 0};
    buf_add(&out, header, sizeof header);
    LineCursor cursor = {0};
    for (size_t place = 0; place < editor->module->insts.count; place++) {
        const Inst *line = line_before(editor->module, &cursor, editor_at(editor, place));
        if (line)
            inst_write(line, &out);
        VEC_EACH (inserted, editor->before[place])
            inst_write(*inserted, &out);
        if (!editor_at(editor, place)->removed)
            inst_write(editor_at(editor, place), &out);
    }
    return buf_str(&out);
}

Str editor_run(Arena *arena, Str spirv, void (*change)(Editor *, size_t place))
{
    return editor_run_with(arena, spirv, change, NULL);
}

Str editor_run_with(Arena *arena, Str spirv, void (*change)(Editor *, size_t place), void *context)
{
    const uint32_t *words = (const uint32_t *)spirv.ptr;
    Module *module = module_from_spirv(arena, words, spirv.len / 4);
    if (!module)
        return spirv; /* whatever reads it next says what is wrong */
    Editor editor = editor_open(module);
    editor.context = context;
    for (size_t place = editor.globals_end; place < module->insts.count; place++)
        change(&editor, place);
    return editor.changed ? editor_write(&editor, words[VERSION_WORD]) : spirv;
}

size_t editor_block_end(const Editor *editor, Id label)
{
    size_t place = editor->places[label];
    for (;; place++) {
        unsigned op = editor_at(editor, place)->op;
        if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge ||
            (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation)
            return place;
    }
}

void editor_insert(Editor *editor, size_t place, Inst *inst)
{
    VEC_PUSH(editor->module->arena, editor->before[place], inst);
    editor->changed = true;
}

Id editor_add(Editor *editor, size_t place, SpvOp op, Id type, const Id *args, size_t count)
{
    Inst *inst = inst_create(editor->module, op, type, args, count, count);
    inst->id = type ? editor->module->bound++ : 0;
    editor_insert(editor, place, inst);
    return inst->id;
}

Id editor_add_global(Editor *editor, SpvOp op, Id type, const uint32_t *args, size_t count)
{
    Inst *inst = inst_create(editor->module, op, type, args, count, 0);
    editor_insert(editor, editor->globals_end, inst);
    return inst->id = editor->module->bound++;
}

Id editor_add_variable(Editor *editor, size_t place, Id type)
{
    while (editor_at(editor, place)->op != SpvOpFunction)
        place--;
    while (editor_at(editor, place)->op != SpvOpLabel)
        place++;
    uint32_t pointer[] = {SpvStorageClassFunction, type};
    Id pointer_type = editor_add_global(editor, SpvOpTypePointer, 0, pointer, 2),
       zero = editor_add_global(editor, SpvOpConstantNull, type, pointer, 0),
       variable = editor_add(editor, place + 1, SpvOpVariable, pointer_type, pointer, 1);
    editor_add(editor, place + 1, SpvOpStore, 0, (Id[]){variable, zero}, 2);
    return variable;
}
