/* The inputs are polled. That works alike on every system and on network drives, and it holds no
 * handle that an editor's rename could leave pointing at the old file. */
#include "cli/watch.h"

#include "base/os/os.h"
#include "project/changes.h"

static const double SHORTEST_PAUSE = 0.008;
static const double PAUSE_PER_LOOK = 10; /* a large project is polled less often */
static const double SETTLE_PAUSE = 0.01;

/* A project that does not open gives no list of inputs, so its diagnostics stand in for them. */
static Hash opening_state(const Selection *selection)
{
    Arena *arena = arena_create();
    Diags *diags = diags_create(arena, NULL);
    Hash state = {{0}};
    if (!workspace_open(arena, diags, selection)) {
        VEC_EACH (diagnostic, diags->all) {
            state = hash_mix(state, str_from(diagnostic->message));
            if (diagnostic->pos.source)
                state = hash_mix(state, hash_str(&diagnostic->pos.source->hash));
        }
    }
    arena_destroy(arena);
    return state;
}

/* Zero when the workspace is up to date or, where there is none, when one could be opened. */
static Hash look(const Workspace *workspace, const Selection *selection)
{
    return workspace ? changes_find(workspace, selection->paths).state : opening_state(selection);
}

static void wait_for_change(const Arguments *arguments, const Workspace *workspace)
{
    Selection selection = cli_selection(arguments);
    Hash zero = {{0}}, built = workspace ? zero : opening_state(&selection), last = built;
    if (!workspace && hash_equal(built, zero))
        return; /* it was mended meanwhile */
    if (!arguments_have(arguments, "quiet"))
        fputs("Watching for changes; Ctrl-C stops.\n", stderr);
    while (!os_interrupted()) {
        double start = os_seconds();
        Hash now = look(workspace, &selection);
        bool changed = !hash_equal(now, built);
        /* A save can take several steps, so two looks must agree. */
        if (changed && hash_equal(now, last))
            return;
        last = now;
        double pause = (os_seconds() - start) * PAUSE_PER_LOOK;
        os_sleep(changed ? SETTLE_PAUSE : SHORTEST_PAUSE + pause);
    }
}

void cli_watch(const Arguments *arguments, WatchedBuild *build, void *context)
{
    while (!arguments->diags->errors && !os_interrupted()) {
        Arguments round = *arguments;
        round.arena = arena_create();
        round.diags = diags_create(round.arena, stderr);
        const Workspace *workspace = build(&round, context);
        if (round.diags->status == EXIT_BAD_USAGE) {
            arguments->diags->status = EXIT_BAD_USAGE;
            arguments->diags->errors++;
        } else if (!os_interrupted()) {
            wait_for_change(&round, workspace);
        }
        arena_destroy(round.arena);
    }
}
