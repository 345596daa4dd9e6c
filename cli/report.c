#include "cli/common.h"

#include <inttypes.h>

static json_t *pass_json(const PlannedPass *pass)
{
    Arena *scratch = arena_create();
    const Solution *solution = space_solve(scratch, &pass->space);
    json_int_t counts[STEP_COUNT];
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        counts[step] = (json_int_t)solution_count(solution, step);
    arena_destroy(scratch);
    return json_pack("{s:s, s:I, s:{s:I, s:I, s:I, s:I}}", "name", pass->name, "variants",
                     counts[STEP_USAGE], "funnel", "declared", counts[STEP_DECLARED], "options",
                     counts[STEP_OPTIONS], "rules", counts[STEP_RULES], "usage",
                     counts[STEP_USAGE]);
}

static void run(const Arguments *arguments)
{
    Selection selection = cli_selection(arguments);
    Workspace *workspace = workspace_open(arguments->arena, arguments->diags, &selection);
    if (!workspace)
        return;
    if (!arguments_have(arguments, "json")) {
        VEC_EACH (item, workspace->items)
            printf("%10" PRIu64 "  %s\n", item->variants, item->name);
        printf("%10" PRIu64 "  variants in all\n", workspace_variants(workspace));
        return;
    }
    json_t *materials = json_array();
    VEC_EACH (item, workspace->items) {
        json_t *passes = json_array();
        VEC_EACH (pass, item->plan->passes)
            json_array_append_new(passes, pass_json(pass));
        json_array_append_new(materials,
                              json_pack("{s:o, s:I, s:o}", "name", json_from_text(item->name),
                                        "variants", (json_int_t)item->variants, "passes", passes));
    }
    cli_print_json(arguments, json_pack("{s:i, s:I, s:o}", "format", FORMAT_VERSION, "variants",
                                        (json_int_t)workspace_variants(workspace), "materials",
                                        materials));
}

const Command COMMAND_REPORT = {
    "report", "[PATH...]", "Count the variants, without compiling", "", {PROJECT_FLAGS, OUTPUT_FLAGS},
    run,
};
