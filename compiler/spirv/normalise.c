#include "compiler/spirv/normalise.h"

#include "interface/names.h"

typedef struct {
    Module *module;
    bool keeps_halves;
    VEC(Inst *) out, hoisted;
} Normaliser;

static void put(Normaliser *normaliser, Inst *inst)
{
    VEC_PUSH(normaliser->module->arena, normaliser->out, inst);
}

static const char *output_name(Arena *arena, const char *name)
{
    size_t prefix = str_starts_with(str_from(name), UNIFORM_PREFIX) ? strlen(UNIFORM_PREFIX) : 0;
    return resource_output_name(arena, name + prefix);
}

static bool is_block_name(const char *name)
{
    return str_starts_with(str_from(name), "Matgen");
}

static void add_names(Normaliser *normaliser)
{
    Module *module = normaliser->module;
    const char **names = NEW_ARRAY(module->arena, const char *, module->bound);
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        if (inst->op == SpvOpName) {
            names[inst->args[0]] = (const char *)&inst->args[1];
        } else if (inst->op == SpvOpMemberName && names[inst->args[0]] &&
                   is_block_name(names[inst->args[0]])) {
            put(normaliser,
                inst_create_name(module, inst->args[0], (int)inst->args[1],
                                 output_name(module->arena, (const char *)&inst->args[2])));
        } else if (inst->op == SpvOpVariable && inst->args[0] == SpvStorageClassUniformConstant &&
                   names[inst->id]) {
            put(normaliser, inst_create_name(module, inst->id, -1,
                                             output_name(module->arena, names[inst->id])));
        } else if (inst->op == SpvOpVariable && inst->args[0] == SpvStorageClassUniform) {
            Id block = module->defs[inst->type]->args[1];
            if (!names[block] || !is_block_name(names[block]))
                continue;
            put(normaliser, inst_create_name(module, block, -1, names[block]));
            put(normaliser, inst_create_name(module, inst->id, -1,
                                             text_format(module->arena, "mg_%s",
                                                         names[block] + strlen("Matgen"))));
        }
    }
}

static void put_decoration(Normaliser *normaliser, Inst *inst)
{
    size_t at = inst->op == SpvOpMemberDecorate ? 2 : 1;
    if ((inst_is_relaxation(inst) && !normaliser->keeps_halves) ||
        inst->args[at] == SpvDecorationInvariant)
        return;
    put(normaliser, inst);
    if (inst->args[at] == SpvDecorationBuiltIn && inst->args[at + 1] == SpvBuiltInPosition) {
        Inst *invariant = inst_create(normaliser->module, inst->op, 0, inst->args, at + 1, 1);
        invariant->args[at] = SpvDecorationInvariant;
        put(normaliser, invariant);
    }
}

/* Arithmetic on keywords moves into `main` as ordinary instructions, where it is folded. */
static void hoist(Normaliser *normaliser, Inst *inst)
{
    inst_leave_constants(inst);
    VEC_PUSH(normaliser->module->arena, normaliser->hoisted, inst);
}

static bool is_debug(unsigned op)
{
    return op == SpvOpSource || op == SpvOpSourceExtension || op == SpvOpSourceContinued ||
           op == SpvOpString || op == SpvOpModuleProcessed || op == SpvOpName ||
           op == SpvOpMemberName;
}

void module_normalise(Module *module, bool keeps_halves)
{
    Normaliser normaliser = {.module = module, .keeps_halves = keeps_halves};
    add_names(&normaliser);
    Id entry_point = 0;
    bool in_main = false;
    VEC_EACH (entry, module->insts) {
        Inst *inst = *entry;
        entry_point = inst->op == SpvOpEntryPoint ? inst->args[1] : entry_point;
        if (in_main && inst->op != SpvOpLabel && inst->op != SpvOpVariable) {
            VEC_EACH (hoisted, normaliser.hoisted)
                put(&normaliser, *hoisted);
            in_main = false;
        }
        in_main |= inst->op == SpvOpFunction && inst->id == entry_point;
        if (inst->op == SpvOpDecorate || inst->op == SpvOpMemberDecorate)
            put_decoration(&normaliser, inst);
        else if (inst->op == SpvOpSpecConstantOp || inst->op == SpvOpSpecConstantComposite)
            hoist(&normaliser, inst);
        else if (!is_debug(inst->op))
            put(&normaliser, inst);
    }
    module->insts.items = normaliser.out.items;
    module->insts.count = module->insts.capacity = normaliser.out.count;
}
