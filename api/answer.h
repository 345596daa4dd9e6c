/* What the server has to tell of a request, and how it is sent. */
#ifndef MATGEN_API_ANSWER_H
#define MATGEN_API_ANSWER_H

#include "api/message.h"
#include "schedule/build.h"

typedef struct {
    Stage stage;
    Str code;
    uint32_t constant_count;
    uint64_t constants;
} AnswerShader;

typedef struct {
    const Workspace *listed; /* or NULL */
    bool has_stats;
    BuildStats stats;
    const Target *target;
    VEC(AnswerShader) shaders;
    Str pack, material_json, interface_json;
    const Sources *read; /* what it was made from; or NULL */
    bool searched;       /* a new material would change it too */
    bool changed;
} Answer;

/* Each gives false when the host is gone. */
bool answer_send(int channel, const Answer *answer, const Diags *diags);
bool answer_send_progress(int channel, const BuildProgress *progress);

#endif
