#include "schedule/result.h"

#include "interface/reflect_bound.h"
#include "output/reflect.h"

#include <assert.h>

static ReflectedModule reflect_module(BindingTable *table, const ShaderModule *module)
{
    const Targets *targets = &table->material->targets;
    const ModuleUse *used = &module->use;
    const StageInfo *stage = &STAGES[module->stage];
    ReflectedModule out = {.id = module->id,
                           .stage = module->stage,
                           .attributes = stage->reads_attributes ? used->attributes : 0,
                           .render_targets = stage->writes_targets ? used->targets : 0,
                           .varyings = (uint32_t)__builtin_popcountll(used->varyings),
                           .instructions = used->instructions,
                           .constants = module->constants,
                           .discards = used->discards,
                           .writes_depth = used->writes_depth};
    memcpy(out.group_size, used->group_size, sizeof out.group_size);
    assert(stage->writes_targets || !(out.discards || out.writes_depth));
    for (size_t i = 0; i < targets->count; i++)
        out.files[target_index(targets->items[i])] = module->files[i];
    reflect_bindings(table, &module->bound->binding, &out);
    return out;
}

static int index_of(const ShaderModule *module)
{
    return module ? module->index : NO_MODULE;
}

static ReflectedVariant reflect_variant(Arena *arena, const WorkItem *item, const Variant *variant)
{
    ReflectedVariant out = {.keywords =
                                keywords_names(arena, item->plan->keywords, variant->keywords)};
    out.id = variant_id(arena, item->name, variant->pass->name, &out.keywords);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        out.modules[stage] = index_of(variant->modules[stage]);
        out.specialised[stage] = index_of(variant->specialised[stage]);
    }
    out.reads = variant->reads ? (uint32_t)variant->reads->number - 1 : 0;
    return out;
}

MaterialReflection *job_reflect(MaterialJob *job, const Workspace *workspace)
{
    Arena *arena = job->arena;
    const Plan *plan = job->item->plan;
    const Project *project = workspace->project;
    MaterialReflection *out =
        reflect_material(arena, plan, job_bound(job, project), &project->targets,
                         reflect_layout_hash(workspace->generator->interface, project->bindings));
    ShaderModules modules = job_list_modules(job);
    BindingTable table = {job->bound, out, {.arena = arena}};
    VEC_EACH (module, modules)
        VEC_PUSH(arena, out->modules, reflect_module(&table, *module));
    VEC_EACH (variant, job->variants) {
        ReflectedPass *pass = &out->passes.items[variant->pass - plan->passes.items];
        if (variant->reads && !variant->reads->number) {
            VEC_PUSH(arena, out->reads, variant->reads->names);
            variant->reads->number = (int)out->reads.count;
        }
        VEC_PUSH(arena, pass->variants, reflect_variant(arena, job->item, variant));
    }
    return out;
}

void job_write_sources(MaterialJob *job, Output *output)
{
    Arena *scratch = arena_create();
    VEC_EACH (variant, job->variants) {
        HashHex id = hash_hex(reflect_variant(scratch, job->item, variant).id);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (!variant->modules[stage])
                continue;
            bool hlsl = variant->pass->program->language == LANGUAGE_HLSL;
            output_write(output,
                         text_format(scratch, "source/%s.%s.%s", id.text, stage_extension(stage),
                                     hlsl ? "hlsl" : "glsl"),
                         job_stage_file(job, scratch, variant, stage));
        }
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}
