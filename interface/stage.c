#include "interface/stage.h"

#include <assert.h>

const StageInfo STAGES[STAGE_COUNT] = {
    [STAGE_VERTEX] = {"vertex", "vert", "vs", "MG_STAGE_VERTEX", 0, .reads_attributes = true,
                      .next = STAGE_FRAGMENT},
    [STAGE_FRAGMENT] = {"fragment", "frag", "ps", "MG_STAGE_FRAGMENT", 4, .writes_targets = true,
                        .next = STAGE_COUNT},
    [STAGE_COMPUTE] = {"compute", "comp", "cs", "MG_STAGE_COMPUTE", 5, .has_groups = true,
                       .next = STAGE_COUNT},
};

Stage stage_named(const char *name)
{
    Stage stage = 0;
    while (stage < STAGE_COUNT && !text_equal_fold(STAGES[stage].name, name) &&
           !text_equal_fold(STAGES[stage].extension, name))
        stage++;
    return stage;
}

Stage stage_with_model(unsigned execution_model)
{
    Stage stage = 0;
    while (stage < STAGE_COUNT && STAGES[stage].execution_model != execution_model)
        stage++;
    assert(stage < STAGE_COUNT);
    return stage;
}

const char *group_size_fault(Arena *arena, const uint32_t size[3])
{
    return (double)size[0] * size[1] * size[2] <= GROUP_MAX_THREADS && size[2] <= GROUP_MAX_DEPTH
               ? NULL
               : text_format(arena,
                             "has a group of %u by %u by %u threads, and the limits are %d in all "
                             "and %d along z",
                             size[0], size[1], size[2], GROUP_MAX_THREADS, GROUP_MAX_DEPTH);
}
