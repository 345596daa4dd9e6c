#include "schedule/result.h"

#include "output/reflect.h"

#include <assert.h>

static ReflectedModule reflect_module(Arena *arena, const ShaderModule *module,
                                      const Resources *resources, const Targets *targets)
{
    const Reflection *used = &module->reflection;
    const StageInfo *stage = &STAGES[module->stage];
    ReflectedModule out = {.id = module->spirv,
                           .stage = module->stage,
                           .attributes = stage->reads_attributes ? used->attributes : 0,
                           .render_targets = stage->writes_targets ? used->targets : 0,
                           .varyings = (uint32_t)__builtin_popcountll(used->varyings),
                           .instructions = used->instructions,
                           .discards = used->discards,
                           .writes_depth = used->writes_depth};
    assert(stage->writes_targets || !(out.discards || out.writes_depth));
    for (size_t i = 0; i < targets->count; i++)
        out.files[target_index(targets->items[i])] = module->files[i];
    for (int i = 0; i < BLOCK_COUNT; i++)
        if (used->bindings >> i & 1)
            VEC_PUSH(arena, out.blocks, resources->blocks[i].name);
    VEC_EACH (texture, resources->textures)
        if (used->bindings >> texture->binding & 1)
            VEC_PUSH(arena, out.textures, texture->property.name);
    return out;
}

static ReflectedVariant reflect_variant(Arena *arena, const WorkItem *item, const Variant *variant)
{
    ReflectedVariant out = {.keywords =
                                keywords_names(arena, item->plan->keywords, variant->keywords)};
    out.id = variant_id(arena, item->name, variant->pass->name, &out.keywords);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        out.modules[stage] = variant->modules[stage] ? variant->modules[stage]->index : NO_MODULE;
    return out;
}

MaterialReflection *job_reflect(MaterialJob *job, const Workspace *workspace)
{
    Arena *arena = job->arena;
    const Plan *plan = job->item->plan;
    const Targets *targets = &workspace->project->targets;
    MaterialReflection *out =
        reflect_material(arena, plan, &job->code->resources, targets,
                         reflect_layout_hash(workspace->generator->interface));
    ShaderModules modules = job_list_modules(job);
    VEC_EACH (module, modules)
        VEC_PUSH(arena, out->modules,
                 reflect_module(arena, *module, &job->code->resources, targets));
    VEC_EACH (variant, job->variants) {
        ReflectedPass *pass = &out->passes.items[variant->pass - plan->passes.items];
        VEC_PUSH(arena, pass->variants, reflect_variant(arena, job->item, variant));
    }
    return out;
}

void job_write_sources(MaterialJob *job, Output *output)
{
    const Keywords *keywords = job->item->plan->keywords;
    Arena *scratch = arena_create();
    VEC_EACH (variant, job->variants) {
        HashHex id = hash_hex(reflect_variant(scratch, job->item, variant).id);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (!variant->modules[stage])
                continue;
            const StageSource *source = job_stage_source(job, scratch, variant, stage);
            output_write(output,
                         text_format(scratch, "source/%s.%s.%s", id.text, stage_extension(stage),
                                     source->language == LANGUAGE_HLSL ? "hlsl" : "glsl"),
                         stage_readable_text(scratch, source, keywords,
                                             mask_or(variant->keywords, variant->pass->fixed)));
        }
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}
