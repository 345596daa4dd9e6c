#include "compiler/jobs.h"

#include "compiler/cross.h"

Str job_compile(Arena *arena, JobKind kind, Language language, Stage stage)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, kind);
    wire_put_u32(&head, language);
    wire_put_u32(&head, stage);
    return buf_str(&head);
}

Str job_specialise(Arena *arena, uint64_t values, uint64_t varyings)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_SPECIALISE);
    wire_put_u64(&head, values);
    wire_put_u64(&head, varyings);
    return buf_str(&head);
}

Str job_cross(Arena *arena, const Targets *targets)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_CROSS);
    wire_put_u32(&head, (uint32_t)targets->count);
    VEC_EACH (target, *targets)
        wire_put_u32(&head, (uint32_t)(*target - TARGETS));
    return buf_str(&head);
}

static void handle_compile(Frontend *frontend, JobKind kind, Wire *request, Buf *reply)
{
    Language language = wire_u32(request);
    Stage stage = wire_u32(request);
    CompilerMessages messages = {0};
    const Module *module =
        frontend_compile(frontend, reply->arena, language, stage, request->rest, &messages);
    wire_put_u32(reply, module != NULL);
    wire_put_u32(reply, (uint32_t)messages.count);
    VEC_EACH (message, messages) {
        wire_put_u32(reply, message->severity);
        wire_put_u32(reply, message->line);
        wire_put_str(reply, message->word);
        wire_put_str(reply, message->text);
    }
    wire_put_u32(reply, module && kind == JOB_PROBE && probe_writes_normal(module));
    wire_put_u64(reply, module ? module_constants(module) : 0);
    if (module && kind == JOB_COMPILE)
        module_save(module, reply);
}

static void handle_specialise(Wire *request, Buf *reply)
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

static void handle_cross(Wire *request, Buf *reply)
{
    Targets targets = {0};
    for (uint32_t count = wire_u32(request); count; count--)
        VEC_PUSH(reply->arena, targets, &TARGETS[wire_u32(request)]);
    Str texts[TARGET_COUNT];
    const char *error = cross_compile(reply->arena, request->rest, &targets, texts);
    wire_put_u32(reply, !error);
    for (size_t i = 0; i < (error ? 1 : targets.count); i++)
        wire_put_str(reply, error ? str_from(error) : texts[i]);
}

void job_handle(void **state, Str request, Buf *reply)
{
    Wire wire = {request, false};
    JobKind kind = wire_u32(&wire);
    if (kind == JOB_SPECIALISE) {
        handle_specialise(&wire, reply);
    } else if (kind == JOB_CROSS) {
        handle_cross(&wire, reply);
    } else {
        *state = *state ? *state : frontend_create();
        handle_compile(*state, kind, &wire, reply);
    }
}

bool reply_is_ok(Str reply)
{
    return wire_u32(&(Wire){reply, false}) != 0;
}

Wire reply_cross(Str reply)
{
    Wire wire = {reply, false};
    wire_u32(&wire);
    return wire;
}

Compiled reply_compiled(Arena *arena, Str reply)
{
    Wire wire = reply_cross(reply);
    Compiled compiled = {0};
    for (uint32_t count = wire_u32(&wire); count && !wire.failed; count--) {
        CompilerMessage message = {.severity = wire_u32(&wire)};
        message.line = wire_u32(&wire);
        message.word = wire_str(&wire);
        message.text = wire_str(&wire);
        VEC_PUSH(arena, compiled.messages, message);
    }
    compiled.writes_normal = wire_u32(&wire);
    compiled.constants = wire_u64(&wire);
    compiled.module = wire.rest;
    return compiled;
}

Specialised reply_specialised(Str reply)
{
    Wire wire = reply_cross(reply);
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
