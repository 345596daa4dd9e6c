#include "api/client_reply.h"

#include <stdio.h>

static void read_lists(matgen_reply *reply, Fields *fields)
{
    for (size_t i = 0; i < reply->diagnostic_count; i++) {
        matgen_diagnostic *diagnostic = &reply->diagnostics[i];
        diagnostic->severity = (matgen_severity)fields_number(fields);
        diagnostic->id = fields_text(fields);
        diagnostic->message = fields_text(fields);
        diagnostic->file = fields_text(fields);
        diagnostic->line = (uint32_t)fields_number(fields);
        diagnostic->column = (uint32_t)fields_number(fields);
    }
    for (size_t i = 0; i < reply->material_count; i++) {
        reply->materials[i].name = fields_text(fields);
        reply->materials[i].file = fields_text(fields);
        reply->materials[i].variants = fields_number(fields);
    }
    for (size_t i = 0; i < reply->shader_count; i++) {
        matgen_shader *shader = &reply->shaders[i];
        shader->stage = fields_text(fields);
        shader->target = fields_text(fields);
        shader->entry_point = fields_text(fields);
        Str code = fields_bytes(fields);
        shader->code = code.ptr;
        shader->size = code.len;
        shader->constant_count = (uint32_t)fields_number(fields);
        shader->constants = fields_number(fields);
    }
}

static void read_summary(matgen_summary *summary, Fields *fields)
{
    summary->materials = fields_number(fields);
    summary->variants = fields_number(fields);
    summary->modules = fields_number(fields);
    summary->compiled = fields_number(fields);
    summary->shaderc_calls = fields_number(fields);
    summary->cross_compiled = fields_number(fields);
    summary->files_written = fields_number(fields);
}

/* Takes over `message`, which may be NULL. */
static matgen_reply *reply_create(char *message, matgen_reply counts)
{
    matgen_reply *reply = message ? malloc(sizeof *reply) : NULL;
    if (!reply) {
        free(message);
        return NULL;
    }
    *reply = counts;
    reply->message = message;
    reply->diagnostics = calloc(counts.diagnostic_count + 1, sizeof *reply->diagnostics);
    reply->materials = calloc(counts.material_count + 1, sizeof *reply->materials);
    reply->shaders = calloc(counts.shader_count + 1, sizeof *reply->shaders);
    if (reply->diagnostics && reply->materials && reply->shaders)
        return reply;
    matgen_reply_free(reply);
    return NULL;
}

matgen_reply *reply_parse(char *message, Fields fields)
{
    matgen_reply counts = {.status = (matgen_status)fields_number(&fields)};
    counts.diagnostic_count = fields_number(&fields);
    counts.material_count = fields_number(&fields);
    counts.shader_count = fields_number(&fields);
    matgen_reply *reply = reply_create(message, counts);
    if (!reply)
        return NULL;
    read_lists(reply, &fields);
    reply->has_summary = fields_number(&fields);
    read_summary(&reply->summary, &fields);
    reply->pack = fields_bytes(&fields);
    reply->material_json = fields_text(&fields);
    reply->interface_json = fields_text(&fields);
    reply->inputs = fields_bytes(&fields);
    reply->changed = fields_number(&fields);
    return reply;
}

matgen_reply *reply_failure(matgen_status status, const char *id, const char *format, ...)
{
    enum { LONGEST = 4096 };
    matgen_reply *reply =
        reply_create(malloc(LONGEST), (matgen_reply){.status = status, .diagnostic_count = 1});
    if (!reply)
        return NULL;
    va_list args;
    va_start(args, format);
    vsnprintf(reply->message, LONGEST, format, args);
    va_end(args);
    reply->diagnostics[0] =
        (matgen_diagnostic){.severity = MATGEN_SEVERITY_ERROR, .id = id, .message = reply->message};
    return reply;
}

const matgen_diagnostic *matgen_reply_diagnostic(const matgen_reply *reply, size_t index)
{
    return reply && index < reply->diagnostic_count ? &reply->diagnostics[index] : NULL;
}

const matgen_listed_material *matgen_reply_material(const matgen_reply *reply, size_t index)
{
    return reply && index < reply->material_count ? &reply->materials[index] : NULL;
}

const matgen_summary *matgen_reply_summary(const matgen_reply *reply)
{
    return reply && reply->has_summary ? &reply->summary : NULL;
}

const matgen_shader *matgen_reply_shader(const matgen_reply *reply, size_t index)
{
    return reply && index < reply->shader_count ? &reply->shaders[index] : NULL;
}

const void *matgen_reply_pack(const matgen_reply *reply, size_t *size)
{
    if (size)
        *size = reply ? reply->pack.len : 0;
    return reply ? reply->pack.ptr : NULL;
}

const char *matgen_reply_material_json(const matgen_reply *reply)
{
    return reply ? reply->material_json : NULL;
}

const char *matgen_reply_interface_json(const matgen_reply *reply)
{
    return reply ? reply->interface_json : NULL;
}

void matgen_reply_free(matgen_reply *reply)
{
    if (!reply)
        return;
    free(reply->diagnostics);
    free(reply->materials);
    free(reply->shaders);
    free(reply->message);
    free(reply);
}
