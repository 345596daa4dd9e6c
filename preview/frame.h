/* Which pass of which object is drawn when, with which light and keywords. Needs no GL. */
#ifndef MATGEN_PREVIEW_FRAME_H
#define MATGEN_PREVIEW_FRAME_H

#include "preview/scene.h"

/* In the order in which they are drawn. The renderer lights the G-buffer after the second. */
typedef enum { PHASE_SHADOW, PHASE_GBUFFER, PHASE_RESOLVE, PHASE_FORWARD } Phase;

typedef struct {
    Phase phase;
    const Object *object;
    const BuiltPass *pass;
    const Light *light; /* or NULL */
    Names keywords;     /* of the variant, sorted */
} Draw;

typedef struct {
    const Scene *scene;
    VEC(Draw) draws; /* in order within each phase */
} Frame;

/* NULL after a diagnostic. */
const Frame *frame_plan(Reader *reader, const Scene *scene);

/* The keywords with which a pass shades by this light alone. */
Names light_keywords(Arena *arena, const Light *light, bool with_shadows);

static inline bool light_reaches(const Light *light, const Object *object)
{
    return (light->layers & object->layers) != 0;
}

#endif
