#include "compiler/debug/reads.h"

#include "interface/names.h"

typedef struct {
    bool is_temporary; /* which is set before it is read */
    bool is_ours;      /* the library's or the writer's */
    Id only;           /* the one value that it gets; else 0, or the variable itself */
    Id latest, block;  /* what it got last, and where */
} Variable;

Id debug_sampler_mark(const Module *module)
{
    VEC_EACH (entry, module->insts)
        if ((*entry)->op == SpvOpName &&
            text_equal((const char *)&(*entry)->args[1], SAMPLER_MARK_BLOCK))
            return (*entry)->args[0];
    return 0;
}

static bool names_temporary(const Module *module, const Inst *name)
{
    const Inst *def = module->defs[name->args[0]];
    const char *text = (const char *)&name->args[1];
    return def->op == SpvOpVariable && def->args[0] == SpvStorageClassFunction &&
           str_starts_with(str_from(text), "mg_t") && char_is_digit(text[strlen("mg_t")]);
}

/* Of a flag of the library's, or of a sampler. */
static bool sets_constant(const Module *module, const Inst *store, bool is_ours, bool has_samplers)
{
    const Inst *into = module->defs[store->args[0]], *value = module->defs[store->args[1]];
    if (into->op != SpvOpVariable || into->args[0] != SpvStorageClassPrivate)
        return false;
    if (value->op == SpvOpConstantTrue || value->op == SpvOpConstantFalse)
        return is_ours;
    return has_samplers && value->op == SpvOpConstant &&
           module->defs[value->type]->op == SpvOpTypeInt;
}

/* Whatever takes a variable's address, but a load, may change it. */
static void note_changes(const Module *module, const Inst *inst, Id block, bool has_samplers,
                         Variable *variables)
{
    bool is_store = inst->op == SpvOpStore;
    for (size_t i = 0; (is_store || inst->id) && inst->op != SpvOpLoad && i < inst->count; i++) {
        if (!inst->is_id[i] || module->defs[inst->args[i]]->op != SpvOpVariable)
            continue;
        Variable *variable = &variables[inst->args[i]];
        Id value = is_store && (variable->is_temporary ||
                                sets_constant(module, inst, variable->is_ours, has_samplers))
                       ? inst->args[1]
                       : 0;
        variable->only =
            value && (!variable->only || variable->only == value) ? value : inst->args[i];
        variable->latest = variable->is_temporary ? value : 0;
        variable->block = block;
    }
}

const Id *debug_known_reads(const Module *module)
{
    Variable *variables = NEW_ARRAY(module->arena, Variable, module->bound);
    Id *reads = NEW_ARRAY(module->arena, Id, module->bound), block = 0;
    bool has_samplers = debug_sampler_mark(module);
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        block = inst->op == SpvOpLabel ? inst->id : block;
        if (inst->op == SpvOpName)
            variables[inst->args[0]] =
                (Variable){names_temporary(module, inst),
                           .is_ours = name_is_matgens((const char *)&inst->args[1])};
        else if (inst->op == SpvOpLoad && variables[inst->args[0]].block == block)
            reads[inst->id] = variables[inst->args[0]].latest;
        else
            note_changes(module, inst, block, has_samplers, variables);
    }
    VEC_EACH (entry, module->insts) {
        const Inst *load = *entry;
        Id only = load->op == SpvOpLoad ? variables[load->args[0]].only : 0;
        if (only && only != load->args[0])
            reads[load->id] = only;
    }
    return reads;
}
