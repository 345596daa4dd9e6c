#include "compiler/job_compile.h"

#include "compiler/spirv/specialise.h"

Str job_compile(Arena *arena, JobKind kind, Stage stage, CompileOptions options)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, kind);
    wire_put_u32(&head, stage);
    wire_put_u32(&head, options.keeps_halves);
    wire_put_str(&head, options.origins);
    return buf_str(&head);
}

void job_run_compile(Frontend **state, JobKind kind, Wire *request, Buf *reply)
{
    Frontend *frontend = *state = *state ? *state : frontend_create();
    Stage stage = wire_u32(request);
    CompileOptions options = {.keeps_halves = wire_u32(request)};
    options.origins = wire_str(request);
    CompilerMessages messages = {0};
    const Module *module =
        frontend_compile(frontend, reply->arena, stage, request->rest, options, &messages);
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

Compiled reply_compiled(Arena *arena, Str reply)
{
    Wire wire = reply_body(reply);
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
