#include "compiler/job_specialise.h"

Str job_specialise(Arena *arena, uint64_t values, uint64_t varyings)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_SPECIALISE);
    wire_put_u64(&head, values);
    wire_put_u64(&head, varyings);
    return buf_str(&head);
}

void job_run_specialise(Wire *request, Buf *reply)
{
    uint64_t values = wire_u64(request), varyings = wire_u64(request);
    Buf spirv = {.arena = reply->arena};
    Reflection reflection =
        specialise(module_load(reply->arena, request->rest), values, varyings, &spirv);
    wire_put_u32(reply, true);
    wire_put_u64(reply, reflection.bindings);
    wire_put_u64(reply, reflection.varyings);
    wire_put_u32(reply, reflection.attributes);
    wire_put_u32(reply, reflection.targets);
    wire_put_u32(reply, reflection.instructions);
    wire_put_u32(reply, reflection.discards);
    wire_put_u32(reply, reflection.writes_depth);
    buf_add(reply, spirv.ptr, spirv.len);
}

Specialised reply_specialised(Str reply)
{
    Wire wire = reply_body(reply);
    Specialised result = {0};
    result.reflection.bindings = wire_u64(&wire);
    result.reflection.varyings = wire_u64(&wire);
    result.reflection.attributes = wire_u32(&wire);
    result.reflection.targets = wire_u32(&wire);
    result.reflection.instructions = wire_u32(&wire);
    result.reflection.discards = wire_u32(&wire);
    result.reflection.writes_depth = wire_u32(&wire);
    result.spirv = wire.rest;
    return result;
}
