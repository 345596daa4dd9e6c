#include "compiler/job_specialise.h"

Str job_specialise(Arena *arena, uint64_t values, uint64_t varyings, uint64_t half_varyings)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_SPECIALISE);
    wire_put_u64(&head, values);
    wire_put_u64(&head, varyings);
    wire_put_u64(&head, half_varyings);
    return buf_str(&head);
}

void job_run_specialise(Wire *request, Buf *reply)
{
    uint64_t values = wire_u64(request), varyings = wire_u64(request),
             half_varyings = wire_u64(request);
    Buf spirv = {.arena = reply->arena};
    Module *module = module_load(reply->arena, request->rest);
    module_fix_constants(module, values, NULL);
    ModuleUse use = specialise(module, varyings, half_varyings, &spirv);
    reply_put_specialised(reply, use, buf_str(&spirv));
}

void reply_put_specialised(Buf *reply, ModuleUse use, Str spirv)
{
    wire_put_u32(reply, true);
    wire_put_u32(reply, (uint32_t)use.resources.count);
    VEC_EACH (used, use.resources) {
        wire_put_u32(reply, used->id);
        wire_put_u32(reply, used->sampler);
        wire_put_u32(reply, used->members);
        wire_put_u32(reply, used->access);
    }
    wire_put_u64(reply, use.varyings);
    wire_put_u64(reply, use.half_varyings);
    wire_put_u32(reply, use.attributes);
    wire_put_u32(reply, use.targets);
    wire_put_u32(reply, use.instructions);
    for (size_t i = 0; i < COUNT_OF(use.group_size); i++)
        wire_put_u32(reply, use.group_size[i]);
    wire_put_u32(reply, use.discards);
    wire_put_u32(reply, use.writes_depth);
    buf_add(reply, spirv.ptr, spirv.len);
}

Specialised reply_specialised(Arena *arena, Str reply)
{
    Wire wire = reply_body(reply);
    Specialised result = {0};
    for (uint32_t count = wire_u32(&wire); count && !wire.failed; count--) {
        UsedResource used = {.id = wire_u32(&wire)};
        used.sampler = wire_u32(&wire);
        used.members = wire_u32(&wire);
        used.access = wire_u32(&wire);
        VEC_PUSH(arena, result.use.resources, used);
    }
    result.use.varyings = wire_u64(&wire);
    result.use.half_varyings = wire_u64(&wire);
    result.use.attributes = wire_u32(&wire);
    result.use.targets = wire_u32(&wire);
    result.use.instructions = wire_u32(&wire);
    for (size_t i = 0; i < COUNT_OF(result.use.group_size); i++)
        result.use.group_size[i] = wire_u32(&wire);
    result.use.discards = wire_u32(&wire);
    result.use.writes_depth = wire_u32(&wire);
    result.spirv = wire.rest;
    return result;
}
