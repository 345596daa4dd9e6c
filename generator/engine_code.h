/* The engine's own shader code: the project's `vertex` file and the sources of passes. It joins the
 * code of every material, whatever that is written in. */
#ifndef MATGEN_GENERATOR_ENGINE_CODE_H
#define MATGEN_GENERATOR_ENGINE_CODE_H

#include "generator/generator.h"

#define PROJECT_VERTEX_FUNCTION "mg_project_vertex"
#define PASS_VERTEX_FUNCTION "mg_vertex"
#define PASS_FRAGMENT_FUNCTION "mg_fragment"

/* Where the file is read into. */
typedef struct {
    const Generator *generator;
    Includes *includes;
    const Macros *macros; /* that it sees; its own stay its own */
    Language language;    /* of the material */
    const Keywords *keywords;
    const Part *users; /* the material's code; this and `keywords` may be NULL */
} EngineSetting;

/* By its ending. A file with neither `.hlsl` nor `.glsl` is read as the material's language. */
Language engine_code_language(const Source *source, Language of_material);
/* Adds the file's declarations to the part, and gives its tokens. Errors go to the part. */
Span engine_code_read(const EngineSetting *setting, const Source *source, Part *part);

#endif
