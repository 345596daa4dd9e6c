/* Sizes come from a material's JSON, as a build writes it. */
#include "base/fs.h"
#include "base/path.h"
#include "output/json_read.h"
#include "report/branch_advice.h"
#include "schedule/sharing.h"

/* Counts each module and each file once. */
typedef struct {
    Sizes *sizes;
    const Targets *targets;
    Map seen;
} Scale;

static void weigh(Scale *scale, const ReflectedModule *module)
{
    Sizes *sizes = scale->sizes;
    if (!map_add(&scale->seen, hash_str(&module->id)))
        return;
    sizes->modules++;
    sizes->instructions += module->instructions;
    if (module->instructions > sizes->most_instructions)
        sizes->most_instructions = module->instructions;
    for (size_t i = 0; i < scale->targets->count; i++) {
        const ModuleFile *file = &module->files[target_index(scale->targets->items[i])];
        Hash key = hash_mix_number(file->hash, i); /* two targets can have the same file */
        if (map_add(&scale->seen, hash_str(&key)))
            sizes->bytes[i] += file->size;
    }
}

static void weigh_variant(Scale *scale, const MaterialReflection *built,
                          const ReflectedVariant *variant)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (variant->modules[stage] != NO_MODULE)
            weigh(scale, &built->modules.items[variant->modules[stage]]);
        if (variant->specialised[stage] != NO_MODULE)
            weigh(scale, &built->modules.items[variant->specialised[stage]]);
    }
}

/* `built` is NULL for a material that is not built. */
static void measure(Scale *total, Arena *scratch, MaterialReport *material,
                    const MaterialReflection *built)
{
    bool known = built && built->passes.count == material->passes.count;
    VEC_EACH (target, *total->targets)
        known = known && targets_have(&built->targets, *target);
    material->sizes.known = known;
    total->sizes->known &= known;
    if (!known)
        return;
    branches_measure(scratch, material, built);
    Scale own = {&material->sizes, total->targets, {.arena = scratch}};
    VEC_EACH (module, built->modules) {
        weigh(&own, module);
        weigh(total, module);
    }
    for (size_t i = 0; i < built->passes.count; i++) {
        Scale pass = {&material->passes.items[i].sizes, total->targets, {.arena = scratch}};
        pass.sizes->known = true;
        VEC_EACH (variant, built->passes.items[i].variants)
            weigh_variant(&pass, built, variant);
    }
}

/* The cache's record is what proves that a result is of the present inputs. Without a cache it
 * takes the output's word. Empty when there is none. */
static Str load_json(Arena *arena, const Workspace *workspace, Cache *cache, const WorkItem *item)
{
    Str text;
    fs_read(arena,
            path_join(arena, workspace->project->output, material_json_path(arena, item->name)),
            SIZE_MAX, &text);
    if (!cache)
        return text;
    if (item->variants > workspace->project->max_variants)
        return str_from("");
    MaterialJob *job = job_create(item, VARIANTS_ALL);
    Inputs inputs = record_inputs(workspace, job);
    sharing_fetch(workspace, cache, &(Wanted){job, &inputs}, 1, false);
    const Built *built = record_load(workspace, cache, job, &inputs);
    bool found = built && (hash_equal(hash_of(text), built->json) ||
                           cache_get(cache, arena, built_json_key(built->json), &text));
    job_destroy(job);
    return found ? text : str_from("");
}

static void measure_all(Report *report, Cache *cache)
{
    const Workspace *workspace = report->workspace;
    Scale total = {&report->sizes, &workspace->project->targets, {.arena = arena_create()}};
    Arena *scratch = arena_create();
    report->sizes.known = true;
    VEC_EACH (material, report->materials) {
        measure(&total, scratch, material,
                material_from_json(scratch, load_json(scratch, workspace, cache, material->item)));
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    arena_destroy(total.seen.arena);
}

void report_measure_cached(Report *report, Cache *cache)
{
    if (cache)
        measure_all(report, cache);
}

void report_measure_output(Report *report)
{
    measure_all(report, NULL);
}
