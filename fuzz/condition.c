/* Any condition that parses must be counted exactly as trying every variant counts it. */
#include "variants/space.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const NAMES[] = {"A", "B", "C", "D"};
    Arena *arena = arena_create();
    ConditionError error;
    const Condition *condition = condition_parse(arena, (Str){(const char *)data, size}, &error);
    if (condition) {
        Keywords *keywords = keywords_create(arena);
        Space space = {.keywords = keywords, .pass = "meta"};
        for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
            keywords_add(keywords, NAMES[i]);
            VEC_PUSH(arena, space.sets,
                     (KeywordSet){.keywords = names_split(arena, NAMES[i], " "), .optional = true});
        }
        VEC_PUSH(arena, space.limits, (Limit){.step = STEP_RULES, .keep = condition});
        Count kept = 0;
        for (uint64_t variant = 0; variant < 1U << COUNT_OF(NAMES); variant++)
            kept += !space_removed_by(&space, (Mask){{variant}});
        if (kept != solution_count(space_solve(arena, &space), STEP_RULES))
            __builtin_trap();
    } else if (error.offset > size) {
        __builtin_trap();
    }
    arena_destroy(arena);
    return 0;
}
