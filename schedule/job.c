#include "schedule/job.h"

#include "compiler/readable.h"

#include <assert.h>

MaterialJob *job_create(const WorkItem *item, VariantChoice choice)
{
    Arena *arena = arena_create();
    MaterialJob *job = NEW(arena, MaterialJob);
    *job = (MaterialJob){.arena = arena,
                         .diags = diags_create(arena, NULL),
                         .item = item,
                         .choice = choice,
                         .first_failure = SIZE_MAX,
                         .bindings = {.arena = arena},
                         .modules = {.arena = arena},
                         .solutions = {.arena = arena},
                         .reads = {.arena = arena},
                         .readable = {.arena = arena},
                         .normal_space = {.arena = arena}};
    return job;
}

void job_list_variants(MaterialJob *job)
{
    assert(job->choice != VARIANTS_NONE);
    Arena *scratch = arena_create();
    VEC_EACH (pass, job->item->plan->passes) {
        Solution *solution = space_solve(scratch, &pass->space);
        Masks masks = job->choice == VARIANTS_ALL ? solution_list(scratch, solution)
                                                  : solution_cover(scratch, solution);
        VEC_EACH (mask, masks)
            VEC_PUSH(job->arena, job->variants, (Variant){.pass = pass, .keywords = *mask});
    }
    job->listed_variants = job->variants.count;
    arena_destroy(scratch);
}

void job_destroy(MaterialJob *job)
{
    arena_destroy(job->arena);
}

bool job_report(const MaterialJob *job, Diags *diags)
{
    VEC_EACH (entry, job->diags->all) {
        Diagnostic diagnostic = *entry;
        if (!diagnostic.pos.source || diagnostic.pos.source->builtin)
            diagnostic.pos = job->item->plan->material->name.pos;
        diag_add(diags, diagnostic);
    }
    if (job->diags->status == EXIT_ENVIRONMENT)
        diags->status = EXIT_ENVIRONMENT;
    return !job->diags->errors;
}

const BoundResources *job_bound(MaterialJob *job, const Project *project)
{
    if (!job->bound)
        job->bound = bound_create(job->arena, project->bindings, &job->code->resources);
    return job->bound;
}

static void list_stages(MaterialJob *job, ShaderModule *const *stages, ShaderModules *modules)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!stages[stage] || stages[stage]->index >= 0)
            continue;
        stages[stage]->index = (int)modules->count;
        VEC_PUSH(job->arena, *modules, stages[stage]);
    }
}

ShaderModules job_list_modules(MaterialJob *job)
{
    ShaderModules modules = {0};
    VEC_EACH (variant, job->variants) {
        assert(variant->modules[variant->pass->first_stage]);
        list_stages(job, variant->modules, &modules);
    }
    VEC_EACH (variant, job->variants)
        list_stages(job, variant->specialised, &modules);
    return modules;
}

static StageSource *stage_source(MaterialJob *job, Arena *arena, const Variant *variant,
                                 Stage stage)
{
    drafter_wait(job->drafter);
    const Unit *unit = code_unit(job->code, variant->pass, variant->keywords);
    return stage_create(arena, job->code, unit, variant->pass, stage,
                        map_get(&job->normal_space, KEY_OF(unit)) != NULL);
}

Str job_stage_file(MaterialJob *job, Arena *arena, const Variant *variant, Stage stage)
{
    const Keywords *keywords = job->item->plan->keywords;
    const StageSource *source = stage_source(job, arena, variant, stage);
    Mask on = mask_or(variant->keywords, variant->pass->fixed);
    if (source->language == LANGUAGE_GLSL)
        return stage_readable_text(arena, source, keywords, on);
    Str text = stage_compiler_text(arena, source, keywords);
    Hash key = hash_of(text);
    const char *body = map_get(&job->readable, hash_str(&key));
    if (!body) {
        body = str_dup(job->arena, readable_hlsl(arena, stage, text));
        map_put(&job->readable, hash_str(&key), body);
    }
    Buf file = {.arena = arena};
    buf_format(&file, "#pragma shader_stage(%s)\n\n", stage_name(stage));
    for (size_t i = 0; i < source->constants.count; i++)
        buf_format(&file, "#define " READABLE_CONSTANT "%zu %s // %s\n", i,
                   mask_has(&on, source->constants.items[i]) ? "true" : "false",
                   keywords->names.items[source->constants.items[i]]);
    buf_format(&file, "\n%s", body);
    return buf_str(&file);
}

const char *job_describe(const MaterialJob *job, const Variant *variant)
{
    Names names = keywords_names(job->arena, job->item->plan->keywords, variant->keywords);
    return text_format(job->arena, "pass %s of '%s' with %s", variant->pass->name, job->item->name,
                       names.count ? names_join(job->arena, &names, " ") : "no keywords");
}
