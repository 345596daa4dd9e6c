/* The built-in lighting models. Their code is in generator/shaders/lighting/. */
#ifndef MATGEN_SCHEMA_LIGHTING_H
#define MATGEN_SCHEMA_LIGHTING_H

#include "base/str.h"

typedef struct {
    const char *name;
    const char *output; /* the struct that the surface function fills; NULL for any */
    bool physical;      /* a plain `alpha` means premultiplied */
    bool lit, deferred, prepass;
    /* The name was free in an earlier release, so code that defines this model keeps its own. */
    bool yields;
} LightingModel;

extern const LightingModel LIGHTING_MODELS[]; /* ends with a NULL name */

const LightingModel *lighting_find(const char *name); /* any letter case; NULL for a custom one */

#endif
