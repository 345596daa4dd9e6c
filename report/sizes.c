/* Sizes come from a material's JSON, as a build writes it. */
#include "base/fs.h"
#include "base/path.h"
#include "output/output.h"
#include "report/report.h"

/* Counts each module and each file once. */
typedef struct {
    Sizes *sizes;
    const Targets *targets;
    Map seen;
} Scale;

static bool is_new(Scale *scale, const json_t *name)
{
    return map_add(&scale->seen, (Str){json_string_value(name), json_string_length(name)});
}

static void weigh(Scale *scale, const json_t *module)
{
    Sizes *sizes = scale->sizes;
    if (!is_new(scale, json_object_get(module, "id")))
        return;
    Count instructions = (Count)json_integer_value(json_object_get(module, "instructions"));
    sizes->modules++;
    sizes->instructions += instructions;
    if (instructions > sizes->most_instructions)
        sizes->most_instructions = instructions;
    for (size_t i = 0; i < scale->targets->count; i++) {
        const char *target = scale->targets->items[i]->name;
        const char *file =
            json_string_value(json_object_get(json_object_get(module, "files"), target));
        sizes->known &= file != NULL;
        /* Two targets can have the same file. */
        if (file &&
            map_add(&scale->seen, str_from(text_format(scale->seen.arena, "%s %s", target, file))))
            sizes->bytes[i] += (Count)json_integer_value(
                json_object_get(json_object_get(module, "bytes"), target));
    }
}

static void weigh_pass(Scale *scale, const json_t *modules, const json_t *pass)
{
    size_t index;
    json_t *variant;
    json_array_foreach (json_object_get(pass, "variants"), index, variant) {
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            const json_t *module = json_array_get(
                modules, (size_t)json_integer_value(json_object_get(variant, stage_name(stage))));
            if (module)
                weigh(scale, module);
        }
    }
}

/* Releases `json`, which is NULL for a material that is not built. */
static void measure(Scale *total, MaterialReport *material, json_t *json)
{
    const json_t *modules = json_object_get(json, "modules"),
                 *passes = json_object_get(json, "passes");
    Arena *scratch = arena_create();
    material->sizes.known = modules && json_array_size(passes) == material->passes.count;
    Scale own = {&material->sizes, total->targets, {.arena = scratch}};
    size_t index;
    json_t *module;
    json_array_foreach (modules, index, module) {
        weigh(&own, module);
        weigh(total, module);
    }
    VEC_EACH (pass, material->passes) {
        pass->sizes.known = material->sizes.known;
        weigh_pass(&(Scale){&pass->sizes, total->targets, {.arena = scratch}}, modules,
                   json_array_get(passes, (size_t)(pass - material->passes.items)));
    }
    total->sizes->known &= material->sizes.known;
    arena_destroy(scratch);
    json_decref(json);
}

static const char *json_path(Arena *arena, const WorkItem *item)
{
    return text_format(arena, "materials/%s.json", item->slug);
}

/* The cache's record is what proves that a result is of the present inputs. */
static json_t *load_cached(const Workspace *workspace, Cache *cache, const WorkItem *item)
{
    if (item->variants > workspace->project->max_variants)
        return NULL;
    MaterialJob *job = job_create(item, VARIANTS_ALL);
    Arena *arena = job->arena;
    Inputs inputs = record_inputs(workspace, job);
    const Built *built = record_load(arena, workspace, cache, job, &inputs);
    const char *written = path_join(arena, workspace->project->output, json_path(arena, item));
    Str text;
    bool found =
        built &&
        ((!fs_read(arena, written, SIZE_MAX, &text) && hash_equal(hash_of(text), built->json)) ||
         cache_get(cache, arena, built_json_key(built->json), &text));
    json_t *json = found ? json_loadb(text.ptr, text.len, 0, NULL) : NULL;
    job_destroy(job);
    return json;
}

/* Without a cache it takes the output's word. */
static void measure_all(Report *report, Cache *cache)
{
    const Workspace *workspace = report->workspace;
    Scale total = {&report->sizes, &workspace->project->targets, {.arena = arena_create()}};
    report->sizes.known = true;
    VEC_EACH (material, report->materials)
        measure(&total, material,
                cache ? load_cached(workspace, cache, material->item)
                      : output_read_json(workspace->project->output,
                                         json_path(total.seen.arena, material->item)));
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
