/* A reply in the host: the server's message, and structs that point into it. */
#ifndef MATGEN_API_CLIENT_REPLY_H
#define MATGEN_API_CLIENT_REPLY_H

#include "api/libmatgen.h"
#include "api/message.h"

struct matgen_reply {
    char *message;
    matgen_status status;
    matgen_diagnostic *diagnostics;
    matgen_listed_material *materials;
    matgen_shader *shaders;
    size_t diagnostic_count, material_count, shader_count;
    bool has_summary, changed;
    matgen_summary summary;
    Str pack, inputs;
    const char *material_json, *interface_json;
};

/* Takes over `message`, in which `fields` follow the kind. NULL stands for a lack of memory, here
 * and below. */
matgen_reply *reply_parse(char *message, Fields fields);
/* A reply with one error, of the library's own. */
matgen_reply *reply_failure(matgen_status status, const char *id, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
