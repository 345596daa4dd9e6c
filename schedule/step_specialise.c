/* A compiled stage to the module of each variant. */
#include "cache/key.h"
#include "compiler/job_specialise.h"
#include "schedule/shard.h"
#include "schedule/steps.h"

#include <assert.h>

/* Two textures of different passes can share a slot, and the user's code may name both. */
static void check_limits(const Task *task, const Variant *variant, const Reflection *reflection)
{
    enum { MAX_VARYINGS = 15 };
    const Batch *batch = task->owner;
    uint64_t textures = reflection->bindings >> TEXTURE_FIRST_BINDING;
    int varyings = __builtin_popcountll(reflection->varyings);
    if (textures & textures >> TEXTURE_SLOTS)
        step_fail(task, variant, ID_SLOTS, "",
                  " reads built-in textures of two passes that share a slot");
    if (varyings > MAX_VARYINGS)
        step_fail(
            task, variant, ID_LIMIT, "",
            text_format(batch->arena,
                        " needs %d varyings, and every device has only %d; pack some into a float4",
                        varyings, MAX_VARYINGS));
}

static void specialise_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    MaterialJob *job = batch->job;
    Specialisation *specialisation = task->subject;
    if (!step_arrived(task, result, specialisation->example))
        return;
    Specialised specialised = reply_specialised(result->reply);
    Hash hash = hash_of(specialised.spirv);
    check_limits(task, specialisation->example, &specialised.reflection);
    if (fresh)
        map_add(&batch->run->stats.specialised, hash_str(&hash));
    ShaderModule *module = map_get(&job->modules, hash_str(&hash));
    if (!module) {
        module = NEW(job->arena, ShaderModule);
        *module = (ShaderModule){
            hash,
            specialisation->stage,
            specialised.reflection,
            NEW_ARRAY(job->arena, ModuleFile, batch->run->workspace->project->targets.count),
            -1,
            false};
        map_put(&job->modules, hash_str(&hash), module);
    }
    specialisation->module = module;
    specialisation->varyings = specialised.reflection.varyings;
    if (!module->crossed)
        specialisation->spirv =
            (Str){arena_copy(batch->arena, specialised.spirv.ptr, specialised.spirv.len),
                  specialised.spirv.len};
    module->crossed = true;
}

typedef struct {
    Hash module;
    uint64_t values, varyings;
} Request;

static Request request_for(const Batch *batch, size_t index, Stage stage)
{
    const Progress *progress = &batch->progress.items[index];
    const Variant *variant = &batch->variants[index];
    const Compilation *compilation = &progress->pipeline->stages[stage];
    Stage next = STAGES[stage].next;
    const Specialisation *reader = next == STAGE_COUNT ? NULL : progress->stages[next];
    assert(compilation->module.len && (next == STAGE_COUNT || reader->module));
    Mask on = mask_or(variant->keywords, variant->pass->fixed);
    return (Request){compilation->hash,
                     stage_constant_values(&compilation->source, on) & compilation->constants,
                     reader ? reader->varyings : 0};
}

/* Only now is it known which variants share the module of their last stage. */
static void leave_to_other_shards(Batch *batch)
{
    Map ours = {.arena = batch->arena}, seen = {.arena = batch->arena};
    for (size_t i = 0; i < batch->progress.count && batch->variants[i].dealt_by_module; i++) {
        Request request = request_for(batch, i, pass_last_stage(batch->variants[i].pass));
        if (map_add(&seen, KEY_OF(request)) &&
            shard_takes(&batch->job->share, batch->index + seen.count - 1))
            map_add(&ours, KEY_OF(request));
        if (!map_get(&ours, KEY_OF(request)))
            batch->progress.items[i].pipeline = NULL;
    }
}

static void specialise_stage(Batch *batch, Stage stage)
{
    Map known = {.arena = batch->arena};
    for (size_t i = 0; i < batch->progress.count; i++) {
        Progress *progress = &batch->progress.items[i];
        const Variant *variant = &batch->variants[i];
        if (!progress->pipeline || !pass_has_stage(variant->pass, stage))
            continue;
        const Compilation *compilation = &progress->pipeline->stages[stage];
        Request request = request_for(batch, i, stage);
        progress->stages[stage] = map_get(&known, KEY_OF(request));
        if (progress->stages[stage])
            continue;
        Specialisation *specialisation = progress->stages[stage] =
            NEW(batch->arena, Specialisation);
        *specialisation = (Specialisation){.example = variant, .stage = stage};
        map_put(&known, KEY_OF(request), specialisation);
        VEC_PUSH(batch->arena, batch->specialisations, specialisation);
        Str head = job_specialise(batch->arena, request.values, request.varyings);
        step_add_task(
            batch, (Task){STEP_KEY(job_run_specialise, "module", hash_mix(compilation->hash, head)),
                          head, compilation->module, true, "specialise", specialise_done,
                          .subject = specialisation});
    }
}

void start_specialising(Batch *batch)
{
    unsigned done = batch->specialised;
    if (!done)
        leave_to_other_shards(batch);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Stage next = STAGES[stage].next;
        if (next != STAGE_COUNT && !(done >> next & 1)) {
            batch->step_again = true;
        } else if (!(done >> stage & 1)) {
            specialise_stage(batch, stage);
            batch->specialised |= 1u << stage;
        }
    }
}
