#include "schedule/drafts.h"

#include "compiler/job_compile.h"
#include "generator/origins.h"

#include <stdatomic.h>

struct Drafts {
    MaterialJob *job;
    Arena *arena; /* all that writing them changes, besides the job's code */
    Diags *diags;
    VEC(Draft) all;
    atomic_size_t written;
    size_t taken;
    bool started; /* the drafter */
};

Drafts *drafts_create(Arena *arena, MaterialJob *job)
{
    Drafts *drafts = NEW(arena, Drafts);
    drafts->job = job;
    drafts->arena = arena_create_in(arena);
    drafts->diags = diags_create(drafts->arena, NULL);
    return drafts;
}

void drafts_add(Drafts *drafts, Draft draft)
{
    VEC_PUSH(drafts->arena, drafts->all, draft);
}

static const StageSource *write_source(MaterialCode *code, Arena *arena, Diags *diags,
                                       const Draft *draft)
{
    Diags *before = code->diags;
    code->diags = diags;
    const StageSource *source = draft->pass ? stage_create(arena, code, draft->unit, draft->pass,
                                                           draft->stage, draft->tangent_normal)
                                            : stage_create_probe(arena, code, draft->unit);
    code->diags = before;
    return source;
}

static void write_next(Drafts *drafts)
{
    MaterialCode *code = drafts->job->code;
    const Project *project = code->generator->project;
    Draft *draft = &drafts->all.items[drafts->written];
    Arena *scratch = arena_create();
    const StageSource *source = write_source(code, scratch, drafts->diags, draft);
    if (source) {
        CompileOptions options = {.keeps_halves = source->keeps_halves};
        if (project->debug && draft->pass)
            options.origins = stage_origins(scratch, source, project->root);
        draft->head = job_compile(drafts->arena, draft->pass ? JOB_COMPILE : JOB_PROBE,
                                  source->stage, options);
        Str text = stage_compiler_text(scratch, source, code->plan->keywords);
        draft->text = (Str){str_dup(drafts->arena, text), text.len};
        draft->hash = hash_mix(hash_of(text), draft->head);
        draft->source.constants = source->constants;
    }
    arena_destroy(scratch);
    drafts->written++;
}

static void write_all(void *context, size_t index)
{
    (void)index;
    Drafts *drafts = context;
    /* Once the last is counted, `drafts` may go. */
    for (size_t left = drafts->all.count; left; left--)
        write_next(drafts);
}

bool drafts_have_news(const Drafts *drafts)
{
    return drafts->started ? drafts->taken < drafts->written || drafts->taken == drafts->all.count
                           : drafter_is_free(drafts->job->drafter);
}

const Draft *drafts_next(Drafts *drafts)
{
    Drafter *drafter = drafts->job->drafter;
    if (drafts->taken == drafts->all.count)
        return NULL;
    if (!drafter) {
        write_next(drafts);
    } else if (!drafts->started && drafter_is_free(drafter)) {
        drafts->started = true;
        drafter_start(drafter, write_all, drafts);
    }
    return drafts->taken < drafts->written ? &drafts->all.items[drafts->taken++] : NULL;
}

bool drafts_end(Drafts *drafts, Diags *diags)
{
    if (drafts->taken < drafts->all.count)
        return false;
    diags_append(diags, drafts->diags);
    return true;
}

void drafts_abandon(Drafts *drafts)
{
    if (drafts->started)
        drafter_wait(drafts->job->drafter);
}

const StageSource *draft_source(MaterialJob *job, Arena *arena, const Draft *draft)
{
    drafter_wait(job->drafter);
    return write_source(job->code, arena, diags_create(arena, NULL), draft);
}
