/* What every material of a run shares: the project, its interface and the shader library. */
#ifndef MATGEN_GENERATOR_GENERATOR_H
#define MATGEN_GENERATOR_GENERATOR_H

#include "interface/resources.h"
#include "language/decls.h"
#include "language/preprocess.h"
#include "schema/project.h"

/* The library, preprocessed for one language. A stage gets only the declarations that it reaches,
 * so the library's size costs no compile time. */
typedef struct {
    const Macros *macros;      /* for templates */
    const Macros *user_macros; /* for the user's code: the public ones and the project's defines */
    const Decls *decls;
} Library;

typedef struct {
    Arena *arena;
    Diags *diags;
    Sources *sources;
    const Project *project;
    const Resources *interface;
    Library libraries[LANGUAGE_COUNT];
} Generator;

Generator *generator_create(Reader *reader, const Project *project); /* NULL after a diagnostic */
const Library *generator_library(Generator *generator, Language language); /* read on first use */
/* Preprocesses a file of generator/shaders/. */
bool generator_run_file(Preprocessor *preprocessor, const char *name);

#endif
