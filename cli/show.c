#include "base/os/os.h"
#include "cli/common.h"
#include "output/defines.h"
#include "plan/choose.h"
#include "schedule/compile.h"

static const Flag FLAGS[] = {
    {"keywords", 'k', "A,B", "the variant's keywords, in any order"},
    {"stage", 's', "STAGE", "vertex, fragment or compute (default: the pass's last)"},
    {0},
};

typedef struct {
    const Arguments *arguments;
    CompileRun run;
    MaterialJob *job;
    Stage stage;
} Show;

static MaterialJob *next_job(void *context)
{
    Show *show = context;
    MaterialJob *job = show->job;
    show->job = NULL;
    return job;
}

/* What the engine compiles: the text with the lines that the loader adds, or else the module and a
 * note of its constants. */
static Str with_constants(const Show *show, MaterialJob *job, const ShaderModule *module,
                          const Target *target, Str text)
{
    uint64_t values = 0;
    Names settings = {0};
    for (size_t id = 0; id < module->constants.count; id++) {
        const char *keyword = module->constants.items[id];
        bool on = mask_has(&job->variants.items[0].keywords,
                           keywords_find(job->item->plan->keywords, str_from(keyword)));
        values |= (uint64_t)on << id;
        VEC_PUSH(job->arena, settings,
                 text_format(job->arena, "%zu (%s) to %s", id, keyword, on ? "true" : "false"));
    }
    if (target_defines_constants(target))
        return text_with_constants(job->arena, text, values);
    if (settings.count)
        diag_note(show->arguments->diags, (Pos){0}, ID_CONSTANTS,
                  "for this variant the engine sets the constants %s",
                  names_join(job->arena, &settings, ", "));
    return text;
}

static void print_targets(const Show *show, MaterialJob *job)
{
    const Targets *targets = &show->run.workspace->project->targets;
    const Variant *variant = &job->variants.items[0];
    VEC_EACH (target, *targets) {
        const ShaderModule *module = variant->modules[show->stage];
        module = module_is_for(module, *target) ? module : variant->specialised[show->stage];
        Str text;
        if (!cache_get(show->run.cache, job->arena, module_file_key(module->id, *target), &text)) {
            diag_fail(show->arguments->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_CACHE,
                      "the cache lost the %s shader; try again", (*target)->name);
            return;
        }
        text = with_constants(show, job, module, *target, text);
        if (targets->count > 1)
            printf("%s// ---- %s ----\n", target == targets->items ? "" : "\n", (*target)->name);
        fwrite(text.ptr, 1, text.len, stdout);
    }
}

static void print_job(void *context, MaterialJob *job)
{
    const Show *show = context;
    const Variant *variant = &job->variants.items[0];
    bool compiled = job_report(job, show->arguments->diags);
    if (compiled && arguments_have(show->arguments, "target")) {
        print_targets(show, job);
    } else if (compiled) {
        Str text = job_stage_file(job, job->arena, variant, show->stage);
        fwrite(text.ptr, 1, text.len, stdout);
    }
    job_destroy(job);
}

static bool check_targets(const Arguments *arguments, const Targets *targets)
{
    if (!arguments_have(arguments, "target"))
        return true;
    VEC_EACH (target, *targets)
        if ((*target)->can.binary && (targets->count > 1 || os_is_terminal(stdout)))
            return usage_error(arguments, "SPIR-V is binary; show it alone, into a file or a pipe "
                                          "such as '| spirv-dis'");
    return true;
}

/* The passes are those of a build, so that one which the project leaves out is said to be so. A
 * pass that is merely not built by default is shown as --pass would build it. */
static Workspace *open_material(const Arguments *arguments)
{
    Selection selection = cli_selection(arguments);
    Node *flags = node_copy(arguments->arena, selection.flags);
    const Node *wanted = node_get(flags, "passes");
    node_set(arguments->arena, flags, "passes", NULL);
    selection.flags = flags;
    Workspace *workspace = workspace_open(arguments->arena, arguments->diags, &selection);
    if (!workspace || arguments->diags->errors)
        return NULL;
    if (workspace->items.count != 1) {
        usage_error(arguments, "'show' takes one material, and here are %zu",
                    workspace->items.count);
        return NULL;
    }
    const Project *project = workspace->project;
    const PassDef *def = pass_table_find(&project->table, arguments_value(arguments, "pass"));
    bool drawn = !def || !project->passes.count;
    VEC_EACH (name, project->passes)
        drawn = drawn || text_equal_fold((*name)->text, def->name);
    if (!drawn) {
        diag_error(arguments->diags, project->passes.items[0]->pos, ID_NOT_BUILT,
                   "pass %s is removed by the project's 'passes'", def->name);
        return NULL;
    }
    if (!def || def->by_default || project->passes.count)
        return workspace;
    node_set(arguments->arena, flags, "passes", wanted);
    workspace = workspace_open(arguments->arena, arguments->diags, &selection);
    return arguments->diags->errors ? NULL : workspace;
}

/* STAGE_COUNT when none is asked for. */
static Stage read_stage(const Arguments *arguments)
{
    const char *name = arguments_value(arguments, "stage");
    Stage stage = name ? stage_named(name) : STAGE_COUNT;
    if (stage != STAGE_COUNT || !name)
        return stage;
    Buf known = {.arena = arguments->arena};
    for (stage = 0; stage < STAGE_COUNT; stage++)
        buf_format(&known, "%s %s ", stage_name(stage), stage_extension(stage));
    Reader reader = {arguments->arena, arguments->diags, NULL};
    return read_choice(&reader, node_scalar(reader.arena, name, (Pos){0}), "stage", known.ptr, 0);
}

static bool settle_stage(Show *show, const PlannedPass *pass)
{
    if (show->stage == STAGE_COUNT)
        show->stage = pass_last_stage(pass);
    if (!pass_has_stage(pass, show->stage))
        usage_error(show->arguments, "pass %s has no %s stage", pass->name,
                    stage_name(show->stage));
    return pass_has_stage(pass, show->stage);
}

static void run(const Arguments *arguments)
{
    Show show = {.arguments = arguments, .stage = read_stage(arguments)};
    int jobs = cli_jobs(arguments);
    if (arguments_values(arguments, "pass").count != 1)
        usage_error(arguments, "'show' needs one --pass NAME; 'matgen report' lists the passes");
    Workspace *workspace = arguments->diags->errors ? NULL : open_material(arguments);
    if (!workspace || !check_targets(arguments, &workspace->project->targets))
        return;
    const WorkItem *item = &workspace->items.items[0];
    Names given = arguments_values(arguments, "keywords");
    Variant variant = {.pass = choose_pass(&workspace->reader, workspace->project, item->plan,
                                           arguments_value(arguments, "pass"))};
    if (!variant.pass || !settle_stage(&show, variant.pass) ||
        !choose_variant(&workspace->reader, item->plan, variant.pass,
                        names_join(arguments->arena, &given, ","), CHOOSE_BUILT, &variant.keywords))
        return;
    show.run = (CompileRun){.workspace = workspace,
                            .cache = cli_open_cache(arguments, workspace),
                            .jobs = jobs,
                            .context = &show,
                            .next = next_job,
                            .finished = print_job};
    if (!show.run.cache)
        return;
    show.job = job_create(item, VARIANTS_NONE);
    VEC_PUSH(show.job->arena, show.job->variants, variant);
    compile_run(&show.run);
    cache_close(show.run.cache);
}

const Command COMMAND_SHOW = {
    "show",
    "PATH --pass P",
    "Print one shader, or without --target its generated source",
    "For a variant that is not built it names the option or rule that removed it, with status "
    "1.\n\n"
    "Examples:\n"
    "  matgen show rock.mat.yaml --pass forward_add --keywords SPOT,FOG_EXP -t glsl\n"
    "  matgen show rock.mat.yaml --pass meta --stage vertex\n"
    "  matgen show rock.mat.yaml --pass deferred -t spirv | spirv-dis\n",
    {FLAGS, PROJECT_FLAGS, COMPILER_FLAGS},
    run,
};
