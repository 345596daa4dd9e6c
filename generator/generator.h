/* What every material of a run shares: the project, its interface and the shader library. */
#ifndef MATGEN_GENERATOR_GENERATOR_H
#define MATGEN_GENERATOR_GENERATOR_H

#include "interface/resources.h"
#include "language/preprocess.h"
#include "language/symbols.h"
#include "schema/project.h"

/* The library, as the materials of one language see it. It is HLSL for both. Its functions are
 * typed when first called, and a stage gets only those that it reaches. */
typedef struct {
    const Macros *macros;      /* for templates */
    const Macros *user_macros; /* for the user's code: the public ones and the project's defines */
    Part *part;
} Library;

typedef struct {
    Arena *arena;
    Diags *diags;
    Sources *sources;
    const Project *project;
    const Resources *interface;
    Library libraries[LANGUAGE_COUNT];
} Generator;

const Library *generator_library(Generator *generator, Language language); /* read on first use */
/* Preprocesses a file of generator/shaders/. */
bool generator_run_file(Preprocessor *preprocessor, const char *name);
void generator_define(Macros *macros, const char *name, const char *value);
void generator_define_projects(const Generator *generator, Macros *macros); /* its `defines` */

/* Adds the declarations of preprocessed code to the part. */
void generator_read(const Generator *generator, Part *part, Language language, Span tokens);

#endif
