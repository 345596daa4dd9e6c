/* One variant on demand: finds its material, compiles it, and packs it alone. */
#ifndef MATGEN_API_VARIANT_H
#define MATGEN_API_VARIANT_H

#include "api/answer.h"
#include "api/session.h"

typedef struct {
    const char *material;
    const char *pass, *keywords, *target; /* or NULL */
} VariantRequest;

/* `files` says where each material was when the project was last read whole, which saves reading it
 * again. It lasts from one request to the next, in an arena of its own. */
void variant_answer(const Session *session, const VariantRequest *request, Map *files,
                    Answer *answer);

#endif
