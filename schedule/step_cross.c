/* Each distinct module to its file for each target. */
#include "cache/module_key.h"
#include "compiler/job_cross.h"
#include "schedule/steps.h"

typedef struct {
    const Specialisation *from;
    VEC(size_t) targets; /* indices of those that the cache lacks */
} Crossing;

static void set_file(Batch *batch, ShaderModule *module, size_t target, Str text, bool store)
{
    module->files[target] = (ModuleFile){hash_of(text), (uint32_t)text.len};
    if (store)
        cache_put_part(
            batch->run->cache,
            module_file_key(module->spirv, batch->run->workspace->project->targets.items[target]),
            text);
}

static void cross_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Crossing *crossing = task->subject;
    if (!step_arrived(task, result, crossing->from->example))
        return;
    Wire texts = reply_body(result->reply);
    if (!reply_is_ok(result->reply)) {
        step_add_finding(task,
                         (Diagnostic){DIAG_ERROR, crossing->from->example->pass->program->pos,
                                      ID_CROSS_COMPILE, str_dup(batch->arena, wire_str(&texts))});
        return;
    }
    VEC_EACH (target, crossing->targets)
        set_file(batch, crossing->from->module, *target, wire_str(&texts), fresh);
    batch->run->stats.cross_compiled += fresh ? crossing->targets.count : 0;
}

static void start_crossing(Batch *batch, Arena *scratch, const Specialisation *from)
{
    const Targets *targets = &batch->run->workspace->project->targets;
    Crossing *crossing = arena_copy(batch->arena, &(Crossing){.from = from}, sizeof(Crossing));
    Targets missing = {0};
    for (size_t i = 0; i < targets->count; i++) {
        Str text = from->spirv;
        bool cached = cache_get(batch->run->cache, scratch,
                                module_file_key(from->module->spirv, targets->items[i]), &text);
        if (cached || targets->items[i]->can.binary) {
            set_file(batch, from->module, i, cached ? text : from->spirv, !cached);
        } else {
            VEC_PUSH(batch->arena, crossing->targets, i);
            VEC_PUSH(scratch, missing, targets->items[i]);
        }
    }
    Str head = job_cross(batch->arena, &missing);
    if (missing.count)
        step_add_task(batch, (Task){hash_mix(from->module->spirv, head), head, from->spirv, false,
                                    "cross-compile", cross_done, .subject = crossing});
}

void start_crossings(Batch *batch)
{
    MaterialJob *job = batch->job;
    VEC_EACH (from, batch->specialisations)
        VEC_EACH (target, batch->run->workspace->project->targets)
            if ((*from)->spirv.len)
                VEC_PUSH(job->arena, job->parts, module_file_key((*from)->module->spirv, *target));
    Arena *scratch = arena_create();
    VEC_EACH (from, batch->specialisations) {
        arena_reset(scratch);
        if ((*from)->spirv.len)
            start_crossing(batch, scratch, *from);
    }
    arena_destroy(scratch);
}
