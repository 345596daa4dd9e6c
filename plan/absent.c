#include "plan/absent.h"

#include "plan/plan.h"

static bool is_planned(const Plan *plan, const PassDef *def)
{
    bool found = false;
    VEC_EACH (pass, plan->passes)
        found |= pass->def == def;
    VEC_EACH (pass, plan->dropped)
        found |= pass->def == def;
    return found;
}

static AbsentPass by_project(const Project *project, const char *name)
{
    Pos pos = project->passes.items[0]->pos;
    return (AbsentPass){name, pos.source ? "the project's 'passes'" : "--pass", pos};
}

static AbsentPass explain(const Project *project, const Material *material, const PassDef *def)
{
    bool named = false, takes_default = false;
    Pos list = material->name.pos;
    VEC_EACH (layer, material->layers) {
        VEC_EACH (entry, layer->passes) {
            named |= entry->def == def;
            takes_default |= entry->is_default;
            list = layer == material->layers.items && entry == layer->passes.items ? entry->name.pos
                                                                                   : list;
        }
    }
    if (!engine_draws(project, def->name, def))
        return by_project(project, def->name);
    if (!named && !takes_default)
        return (AbsentPass){def->name, "the material's 'passes'", list};
    if (!named && !def->by_default && !project->passes.count)
        return (AbsentPass){def->name, "default: no 'passes' names it", {0}};
    return (AbsentPass){def->name, "another shadow caster of the material", material->name.pos};
}

AbsentPasses plan_absent_passes(Arena *arena, const Project *project, const Plan *plan)
{
    AbsentPasses absent = {0};
    bool draws = false;
    VEC_EACH (program, plan->material->programs)
        draws |= !program_computes(*program);
    VEC_EACH (def, project->table.passes)
        if (draws && !is_planned(plan, def))
            VEC_PUSH(arena, absent, explain(project, plan->material, def));
    VEC_EACH (layer, plan->material->layers)
        VEC_EACH (entry, layer->passes)
            if (entry->hand_written && !engine_runs(project, entry) &&
                !(entry->def && text_equal(entry->def->name, entry->name.name)))
                VEC_PUSH(arena, absent, by_project(project, entry->name.name));
    return absent;
}
