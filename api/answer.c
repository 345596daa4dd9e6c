#include "api/answer.h"

#include "api/inputs.h"
#include "api/libmatgen.h"
#include "base/fs.h"

_Static_assert((int)MATGEN_STATUS_BAD_USAGE == EXIT_BAD_USAGE &&
                   (int)MATGEN_STATUS_ENVIRONMENT == EXIT_ENVIRONMENT &&
                   (int)MATGEN_SEVERITY_ERROR == DIAG_ERROR,
               "statuses and severities are sent as they are");

static bool send_message(int channel, Message *message)
{
    if (!message_finish(message))
        exit(EXIT_ENVIRONMENT); /* as an arena does */
    bool sent = fs_give(channel, (Str){message->bytes, message->size});
    free(message->bytes);
    return sent;
}

static const char *place_of(Arena *arena, const Source *source)
{
    return source->builtin || text_equal(source->path, SETTINGS_PATH)
               ? source->path
               : fs_settled_path(arena, source->path);
}

static void put_diagnostics(Message *message, const Diags *diags)
{
    VEC_EACH (diagnostic, diags->all) {
        const Source *source = diagnostic->pos.source;
        SourceLine line = source ? source_line(diagnostic->pos) : (SourceLine){0};
        message_put_number(message, diagnostic->severity);
        message_put_text(message, diag_id_name(diagnostic->id));
        message_put_text(message, diagnostic->message);
        message_put_text(message, source ? place_of(diags->arena, source) : NULL);
        message_put_number(message, line.line);
        message_put_number(message, line.column);
    }
}

static void put_materials(Message *message, const Workspace *workspace)
{
    VEC_EACH (item, workspace->items) {
        message_put_text(message, item->name);
        message_put_text(message, place_of(workspace->reader.arena, item->plan->material->source));
        message_put_number(message, item->variants);
    }
}

bool answer_send(int channel, const Answer *answer, const Diags *diags)
{
    Message message = message_start(ANSWER_REPLY);
    message_put_number(&message, diags->status);
    message_put_number(&message, diags->all.count);
    message_put_number(&message, answer->listed ? answer->listed->items.count : 0);
    message_put_number(&message, answer->shaders.count);
    put_diagnostics(&message, diags);
    if (answer->listed)
        put_materials(&message, answer->listed);
    VEC_EACH (shader, answer->shaders) {
        message_put_text(&message, stage_name(shader->stage));
        message_put_text(&message, answer->target->name);
        message_put_text(&message, answer->target->can.entry_point);
        message_put_bytes(&message, shader->code);
        message_put_number(&message, shader->constant_count);
        message_put_number(&message, shader->constants);
    }
    const BuildStats *stats = &answer->stats;
    const uint64_t summary[] = {answer->has_stats,     stats->materials,    stats->variants,
                                stats->modules,        stats->compiled,     stats->shaderc_calls,
                                stats->cross_compiled, stats->files_written};
    message_add(&message, summary, sizeof summary, sizeof summary);
    message_put_bytes(&message, answer->pack);
    message_put_bytes(&message, answer->material_json);
    message_put_bytes(&message, answer->interface_json);
    message_put_bytes(&message, answer->read
                                    ? inputs_save(diags->arena, answer->read, answer->searched)
                                    : (Str){0});
    message_put_number(&message, answer->changed);
    return send_message(channel, &message);
}

bool answer_send_progress(int channel, const BuildProgress *progress)
{
    Message message = message_start(ANSWER_PROGRESS);
    message_put_number(&message, progress->done);
    message_put_number(&message, progress->total);
    return send_message(channel, &message);
}
