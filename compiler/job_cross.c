#include "compiler/job_cross.h"

#include "compiler/cross.h"

Str job_cross(Arena *arena, const Targets *targets, Str recipe)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_CROSS);
    wire_put_u32(&head, (uint32_t)targets->count);
    VEC_EACH (target, *targets)
        wire_put_u32(&head, (uint32_t)(*target - TARGETS));
    wire_put_str(&head, recipe);
    return buf_str(&head);
}

void job_run_cross(Declarations *known, Wire *request, Buf *reply)
{
    Targets targets = {0};
    for (uint32_t count = wire_u32(request); count; count--)
        VEC_PUSH(reply->arena, targets, &TARGETS[wire_u32(request)]);
    Recipe recipe = recipe_load(reply->arena, wire_str(request));
    Str texts[TARGET_COUNT];
    const char *error = cross_compile(reply->arena, known, request->rest, &recipe, &targets, texts);
    wire_put_u32(reply, !error);
    for (size_t i = 0; i < (error ? 1 : targets.count); i++)
        wire_put_str(reply, error ? str_from(error) : texts[i]);
}
