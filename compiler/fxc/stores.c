/* fxc cannot write a component of a vector, or a row of a matrix, at an index that it does not know
 * (X3500). Such a store becomes one for each index, of either the new value or the old. */
#include "compiler/fxc/steps.h"

typedef struct {
    Editor *editor;
    size_t place;
    Id value, value_type, pointer_type, bool_type;
    VEC(Id) path; /* the variable, then the indices */
    /* The indices to expand: the last of the path, as far as those go into vectors and matrices. */
    struct {
        size_t at;
        uint32_t count;
    } unknown[2];
    size_t unknown_count;
} Store;

/* Gives the type that `pointer` leads to. */
static const Inst *follow(Store *store, Id pointer)
{
    Module *module = store->editor->module;
    const Inst *inst = module->defs[pointer];
    if (inst->op != SpvOpAccessChain && inst->op != SpvOpInBoundsAccessChain) {
        VEC_PUSH(module->arena, store->path, pointer);
        return module->defs[module->defs[inst->type]->args[1]];
    }
    const Inst *type = follow(store, inst->args[0]);
    for (size_t i = 1; i < inst->count; i++) {
        const Inst *index = module->defs[inst->args[i]];
        if ((type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix) &&
            index->op != SpvOpConstant) {
            store->unknown[store->unknown_count].at = store->path.count;
            store->unknown[store->unknown_count++].count = type->args[1];
        }
        VEC_PUSH(module->arena, store->path, index->id);
        type = module->defs[type->args[type->op == SpvOpTypeStruct ? index->args[0] : 0]];
    }
    return type;
}

/* `chosen` tells whether the first `level` unknown indices are those now in the path. */
static void expand(Store *store, size_t level, Id chosen)
{
    Editor *editor = store->editor;
    size_t place = store->place;
    if (level == store->unknown_count) {
        Id pointer = editor_add(editor, place, SpvOpAccessChain, store->pointer_type,
                                store->path.items, store->path.count),
           old = editor_add(editor, place, SpvOpLoad, store->value_type, &pointer, 1),
           value = editor_add(editor, place, SpvOpSelect, store->value_type,
                              (Id[]){chosen, store->value, old}, 3);
        editor_add(editor, place, SpvOpStore, 0, (Id[]){pointer, value}, 2);
        return;
    }
    Id *slot = &store->path.items[store->unknown[level].at], index = *slot;
    for (uint32_t i = 0; i < store->unknown[level].count; i++) {
        *slot = editor_add_global(editor, SpvOpConstant, editor->module->defs[index]->type, &i, 1);
        Id equal =
            editor_add(editor, place, SpvOpIEqual, store->bool_type, (Id[]){index, *slot}, 2);
        if (chosen)
            equal = editor_add(editor, place, SpvOpLogicalAnd, store->bool_type,
                               (Id[]){chosen, equal}, 2);
        expand(store, level + 1, equal);
    }
    *slot = index;
}

void reshape_store(Editor *editor, size_t place)
{
    Inst *inst = editor_at(editor, place);
    Store store = {.editor = editor,
                   .place = place,
                   .value = inst->args[1],
                   .pointer_type = editor->module->defs[inst->args[0]]->type};
    store.value_type = follow(&store, inst->args[0])->id;
    /* Other threads may write the rest of what is shared, and fxc can address that anyway. */
    uint32_t storage = editor->module->defs[store.pointer_type]->args[0];
    if (!store.unknown_count ||
        (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate))
        return;
    store.bool_type = editor_add_global(editor, SpvOpTypeBool, 0, inst->args, 0);
    expand(&store, 0, 0);
    inst->removed = true;
}
