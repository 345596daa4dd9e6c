/* The shading languages and versions that matgen writes. */
#ifndef MATGEN_INTERFACE_TARGET_H
#define MATGEN_INTERFACE_TARGET_H

#include "schema/reader.h"

typedef enum { FAMILY_GLSL, FAMILY_ESSL, FAMILY_HLSL, FAMILY_MSL, FAMILY_SPIRV } TargetFamily;
typedef enum { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } Stage;

typedef struct {
    const char *name, *short_name, *extension;
    TargetFamily family;
    unsigned version;
    bool ios;
} Target;

enum { TARGET_COUNT = 10 };
extern const Target TARGETS[TARGET_COUNT];

typedef VEC(const Target *) Targets;

/* In the order given, without repeats. */
Targets targets_read(Reader *reader, const Node *node);

const char *stage_name(Stage stage);      /* "vertex" */
const char *stage_extension(Stage stage); /* "vert" */

#endif
