#include "cli/common.h"
#include "pipeline/compile.h"

static const Flag FLAGS[] = {
    {"keywords", 'k', "A,B", "the variant's keywords"},
    {"stage", 's', "STAGE", "vertex or fragment (the default)"},
    {0},
};

typedef struct {
    const Arguments *arguments;
    CompileRun run;
    MaterialJob *job;
    Stage stage;
} Show;

static const PlannedPass *find_pass(const Arguments *arguments, const Plan *plan)
{
    const char *name = arguments_value(arguments, "pass");
    VEC_EACH (pass, plan->passes)
        if (text_equal_fold(pass->name, name))
            return pass;
    VEC_EACH (pass, plan->dropped)
        if (text_equal_fold(pass->name, name))
            return pass;
    diag_error(arguments->diags, plan->material->name.pos, "not-built", "'%s' has no pass '%s'",
               plan->material->name.name, name);
    return NULL;
}

static bool choose_variant(const Arguments *arguments, const Plan *plan, Variant *variant)
{
    Arena *arena = arguments->arena;
    variant->pass = find_pass(arguments, plan);
    if (!variant->pass)
        return false;
    const Space *space = &variant->pass->space;
    Names given = arguments_values(arguments, "keywords");
    Names names = names_split(arena, names_join(arena, &given, ","), ", ");
    VEC_EACH (name, names) {
        int index = keywords_find(plan->keywords, str_from(*name));
        if (index < 0)
            return usage_error(arguments, "unknown keyword '%s'%s", *name,
                               names_suggest(arena, &plan->keywords->names, *name));
        mask_set(&variant->keywords, index);
    }
    const KeywordSet *set = space_broken_set(space, variant->keywords);
    if (set)
        return usage_error(arguments, "a variant has one of %s",
                           names_join(arena, &set->keywords, ", "));
    const Limit *limit = space_removed_by(space, variant->keywords);
    return !limit || diag_error(arguments->diags, limit->pos, "not-built",
                                "this variant is removed by %s", limit->label);
}

static MaterialJob *next_job(void *context)
{
    Show *show = context;
    MaterialJob *job = show->job;
    show->job = NULL;
    return job;
}

static void print_job(void *context, MaterialJob *job)
{
    const Show *show = context;
    const Variant *variant = &job->variants.items[0];
    Str text = {0};
    if (job_report(job, show->arguments->diags) && arguments_have(show->arguments, "target"))
        cache_get(show->run.cache, job->arena,
                  module_file_key(variant->modules[show->stage]->spirv,
                                  show->run.workspace->project->targets.items[0]),
                  &text);
    else if (!job->diags->errors)
        text = stage_readable_text(
            job->arena, job_stage_source(job, job->arena, variant, show->stage),
            job->item->plan->keywords, mask_or(variant->keywords, variant->pass->fixed));
    if (text.len)
        fwrite(text.ptr, 1, text.len, stdout);
    job_destroy(job);
}

static void run(const Arguments *arguments)
{
    const char *stage = arguments_value(arguments, "stage");
    int stage_index = choice_index("vertex fragment vert frag", stage ? stage : "fragment");
    if (!arguments_have(arguments, "pass") || stage_index < 0) {
        usage_error(arguments, "'show' needs --pass NAME, and --stage is vertex or fragment");
        return;
    }
    Selection selection = cli_selection(arguments);
    Workspace *workspace = workspace_open(arguments->arena, arguments->diags, &selection);
    Variant variant = {0};
    if (!workspace || arguments->diags->errors ||
        (workspace->items.count != 1 && !usage_error(arguments, "'show' takes one material")) ||
        !choose_variant(arguments, workspace->items.items[0].plan, &variant))
        return;
    Show show = {.arguments = arguments, .stage = (Stage)(stage_index % 2)};
    show.run = (CompileRun){.workspace = workspace,
                            .cache = cli_open_cache(arguments, workspace),
                            .jobs = cli_jobs(arguments),
                            .context = &show,
                            .next = next_job,
                            .finished = print_job};
    if (!show.run.cache)
        return;
    show.job = job_create(&workspace->items.items[0], VARIANTS_NONE);
    VEC_PUSH(show.job->arena, show.job->variants, variant);
    compile_run(&show.run);
    cache_close(show.run.cache);
}

const Command COMMAND_SHOW = {
    "show",
    "PATH --pass P",
    "Print one shader, or without --target its generated source",
    "Examples:\n"
    "  matgen show rock.mat.yaml --pass forward_add --keywords SPOT,FOG_EXP -t glsl\n"
    "  matgen show rock.mat.yaml --pass meta --stage vertex\n",
    {FLAGS, PROJECT_FLAGS, COMPILER_FLAGS},
    run,
};
