/* Each distinct module to its file for each target. */
#include "cache/module_key.h"
#include "compiler/job_cross.h"
#include "schedule/steps.h"

typedef struct {
    const NewModule *made;
    VEC(size_t) targets; /* indices of those that the cache lacks */
} Crossing;

static void set_file(Batch *batch, ShaderModule *module, size_t target, Str text, bool store)
{
    module->files[target] = (ModuleFile){hash_of(text), (uint32_t)text.len};
    if (store)
        cache_put_part(
            batch->run->cache,
            module_file_key(module->id, batch->run->workspace->project->targets.items[target]),
            text);
}

static void cross_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Crossing *crossing = task->subject;
    if (!step_arrived(task, result, crossing->made->from->example))
        return;
    Wire texts = reply_body(result->reply);
    if (!reply_is_ok(result->reply)) {
        step_add_finding(task,
                         (Diagnostic){DIAG_ERROR, crossing->made->from->example->pass->program->pos,
                                      ID_CROSS_COMPILE, str_dup(batch->arena, wire_str(&texts))});
        return;
    }
    VEC_EACH (target, crossing->targets) {
        set_file(batch, crossing->made->module, *target, wire_str(&texts), fresh);
        batch->run->stats.cross_compiled +=
            fresh && !batch->run->workspace->project->targets.items[*target]->can.binary;
    }
}

static void start_crossing(Batch *batch, Arena *scratch, const NewModule *made)
{
    const Targets *targets = &batch->run->workspace->project->targets;
    Crossing *crossing = arena_copy(batch->arena, &(Crossing){.made = made}, sizeof(Crossing));
    Targets missing = {0};
    for (size_t i = 0; i < targets->count; i++) {
        Str text;
        if (!module_is_for(made->module, targets->items[i]))
            continue;
        if (cache_get(batch->run->cache, scratch,
                      module_file_key(made->module->id, targets->items[i]), &text)) {
            set_file(batch, made->module, i, text, false);
        } else {
            VEC_PUSH(batch->arena, crossing->targets, i);
            VEC_PUSH(scratch, missing, targets->items[i]);
        }
    }
    Str head = job_cross(batch->arena, &missing, made->module->bound->recipe);
    if (missing.count)
        step_add_task(batch, (Task){hash_mix(made->module->id, head), head, made->from->spirv,
                                    false, "cross-compile", cross_done, .subject = crossing});
}

void start_crossings(Batch *batch)
{
    MaterialJob *job = batch->job;
    VEC_EACH (made, batch->new_modules)
        VEC_EACH (target, batch->run->workspace->project->targets)
            if (module_is_for(made->module, *target))
                VEC_PUSH(job->arena, job->parts, module_file_key(made->module->id, *target));
    Arena *scratch = arena_create();
    cache_hold(batch->run->cache, true);
    VEC_EACH (made, batch->new_modules) {
        arena_reset(scratch);
        start_crossing(batch, scratch, made);
    }
    cache_hold(batch->run->cache, false);
    arena_destroy(scratch);
}
