/* A compiled stage to the module of each variant. */
#include "cache/key.h"
#include "compiler/job_specialise.h"
#include "schedule/shard.h"
#include "schedule/steps.h"

#include <assert.h>

static void check_limits(const Task *task, const Variant *variant, const ModuleUse *use)
{
    const Batch *batch = task->owner;
    const char *fault = group_size_fault(batch->arena, use->group_size);
    if (fault)
        step_fail(task, variant, ID_LIMIT, "", text_format(batch->arena, " %s", fault));
    int varyings = __builtin_popcountll(use->varyings);
    if (varyings > MAX_VARYINGS)
        step_fail(
            task, variant, ID_LIMIT, "",
            text_format(batch->arena,
                        " needs %d varyings, and every device has only %d; pack some into a float4",
                        varyings, MAX_VARYINGS));
}

/* Which members it reads can only make binding fail, and failures are not kept. */
static Hash hash_use(Arena *arena, const ModuleUse *use)
{
    Buf all = {.arena = arena};
    VEC_EACH (used, use->resources)
        buf_add(&all, used, offsetof(UsedResource, members));
    return hash_mix_number(hash_of(buf_str(&all)), (uint64_t)use->targets << 32 | use->attributes);
}

void specialisation_take(Batch *batch, Specialisation *into, const Specialised *made, bool fresh)
{
    into->spirv =
        (Str){arena_copy(batch->arena, made->spirv.ptr, made->spirv.len), made->spirv.len};
    into->hash = hash_of(made->spirv);
    into->use = made->use;
    into->bound_use = hash_use(batch->arena, &made->use);
    into->fresh = fresh;
}

static void specialise_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    Specialisation *specialisation = task->subject;
    if (!step_arrived(task, result, specialisation->example))
        return;
    Specialised made = reply_specialised(batch->arena, result->reply);
    check_limits(task, specialisation->example, &made.use);
    specialisation_take(batch, specialisation, &made, fresh);
}

typedef struct {
    Hash module;
    uint64_t values, varyings, half_varyings;
} Request;

static Request request_for(const Batch *batch, size_t index, Stage stage)
{
    const Progress *progress = &batch->progress.items[index];
    const Variant *variant = &batch->variants[index];
    const Compilation *compilation = &progress->pipeline->stages[stage];
    Stage next = STAGES[stage].next;
    const Specialisation *reader = next == STAGE_COUNT ? NULL : progress->stages[next];
    assert(compilation->module.len && (next == STAGE_COUNT || reader->spirv.len));
    Mask on = mask_or(variant->keywords, variant->pass->fixed);
    return (Request){compilation->hash,
                     stage_constant_values(&compilation->source, on) & compilation->constants,
                     reader ? reader->use.varyings : 0, reader ? reader->use.half_varyings : 0};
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
        Str head =
            job_specialise(batch->arena, request.values, request.varyings, request.half_varyings);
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
