/* Gives the resources of each variant their slots, and so makes its modules. */
#include "interface/bind_recipe.h"
#include "interface/needs.h"
#include "schedule/reads.h"
#include "schedule/steps.h"

static void save_recipe(MaterialJob *job, StageBinding *stage, const ModuleUse *use)
{
    Recipe recipe = bind_recipe(job->arena, job->bound->layout, use, &stage->binding);
    stage->recipe = recipe_save(job->arena, &recipe);
    stage->hash = hash_of(stage->recipe);
    VEC_EACH (binding, stage->binding.bindings)
        stage->hash = hash_mix_number(stage->hash, binding->slot);
}

/* The error is at the declaration of the resource, or else at the name of the stage's function. */
static bool targets_suffice(Batch *batch, const Variant *variant, Stage stage, const ModuleUse *use)
{
    MaterialJob *job = batch->job;
    const Program *program = variant->pass->program;
    Lack lack =
        needs_check(job->arena, job->bound, &batch->run->workspace->project->targets, stage, use);
    Pos pos = lack.resource ? lack.resource->pos : program->entries[stage].pos;
    return !lack.message ||
           diag_error(batch->diags, pos.source && !pos.source->builtin ? pos : program->pos,
                      ID_UNSUPPORTED, "%s %s", job_describe(job, variant), lack.message);
}

/* One for each stage, or NULL after a diagnostic. */
static const StageBinding *bind_stages(Batch *batch, Specialisation *const *from,
                                       const Variant *variant)
{
    MaterialJob *job = batch->job;
    Hash key[STAGE_COUNT] = {0};
    const ModuleUse *uses[STAGE_COUNT] = {NULL};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (from[stage]) {
            key[stage] = from[stage]->bound_use;
            uses[stage] = &from[stage]->use;
        }
    }
    StageBinding *stages = map_get(&job->bindings, KEY_OF(key));
    if (stages)
        return stages;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (uses[stage] && !targets_suffice(batch, variant, stage, uses[stage]))
            return NULL;
    ModuleBinding modules[STAGE_COUNT];
    BindError error = bind_variant(job->arena, job->bound, &batch->run->workspace->project->targets,
                                   uses, modules);
    if (error.id) {
        diag_error(batch->diags, variant->pass->program->pos, error.id, "%s %s",
                   job_describe(job, variant), error.message);
        return NULL;
    }
    stages = NEW_ARRAY(job->arena, StageBinding, STAGE_COUNT);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        stages[stage].binding = modules[stage];
        if (uses[stage])
            save_recipe(job, &stages[stage], uses[stage]);
    }
    map_put(&job->bindings, KEY_OF(key), stages);
    return stages;
}

static ShaderModule *find_module(Batch *batch, const Specialisation *from,
                                 const StageBinding *bound, unsigned lacks)
{
    MaterialJob *job = batch->job;
    Hash id = hash_mix(from->hash, hash_str(&bound->hash));
    id = lacks ? hash_mix_number(id, lacks) : id;
    if (from->fresh)
        digests_add(&batch->run->stats.specialised, id);
    ShaderModule *module = map_get(&job->modules, hash_str(&id));
    if (module)
        return module;
    module = NEW(job->arena, ShaderModule);
    size_t targets = batch->run->workspace->project->targets.count,
           used = from->use.resources.count;
    *module = (ShaderModule){
        id, from->stage,   from->use, bound, NEW_ARRAY(job->arena, ModuleFile, targets),
        -1, .lacks = lacks};
    VEC_EACH (keyword, from->constants)
        VEC_PUSH(job->arena, module->constants, str_dup(job->arena, str_from(*keyword)));
    module->use.resources.items =
        used ? arena_copy(job->arena, from->use.resources.items, used * sizeof(UsedResource))
             : NULL;
    map_put(&job->modules, hash_str(&id), module);
    VEC_PUSH(batch->arena, batch->new_modules, (NewModule){module, from});
    return module;
}

static bool find_modules(Batch *batch, const Variant *variant, Specialisation *const *from,
                         unsigned lacks, ShaderModule **modules)
{
    const StageBinding *stages = bind_stages(batch, from, variant);
    for (Stage stage = 0; stages && stage < STAGE_COUNT; stage++)
        if (from[stage])
            modules[stage] = find_module(batch, from[stage], &stages[stage], lacks);
    return stages != NULL;
}

void start_binding(Batch *batch)
{
    const Project *project = batch->run->workspace->project;
    bool late = late_is_on(&project->late);
    unsigned specialised = project->late.specialised;
    job_bound(batch->job, project);
    for (size_t i = 0; i < batch->progress.count; i++) {
        const Progress *progress = &batch->progress.items[i];
        Variant *variant = &batch->variants[i];
        if (!progress->pipeline)
            continue;
        if (!find_modules(batch, variant, late ? progress->late : progress->stages, specialised,
                          variant->modules) ||
            (specialised &&
             !find_modules(batch, variant, progress->stages, ~specialised, variant->specialised)))
            return;
        variant->reads = late ? reads_find(batch->job, progress) : NULL;
    }
}
