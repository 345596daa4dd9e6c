/* The whole source of one stage of one pass, for one unit. */
#ifndef MATGEN_GENERATOR_STAGE_H
#define MATGEN_GENERATOR_STAGE_H

#include "generator/unit.h"

enum { STAGE_MAX_CONSTANTS = 64 };
enum { STAGE_HEADER_LINES = 5 }; /* of the compiler's text, before the first token */

typedef struct {
    Language language; /* of the user's code */
    Stage stage;
    Tokens tokens;     /* GLSL */
    bool keeps_halves; /* its `mediump` counts */
    /* Keywords and switches that the text names. Each is a specialisation constant whose id is its
     * place here, so the text does not depend on what other keywords the material has. */
    VEC(int) constants;
    Pos pos; /* where to report an error in matgen's own part of the text */
} StageSource;

/* Both give NULL after a diagnostic. `tangent_normal` is what the unit's probe found. */
StageSource *stage_create(Arena *arena, MaterialCode *code, const Unit *unit,
                          const PlannedPass *pass, Stage stage, bool tangent_normal);
/* A fragment stage whose output is the constant of passes/probe.hlsl unless the surface function
 * writes Normal. In strict GLSL it also holds the functions that nothing calls. */
StageSource *stage_create_probe(Arena *arena, MaterialCode *code, const Unit *unit);

/* What the compiler gets. The user's GLSL has one token to a line, so that the line of an error
 * names its token. It has no comments, positions or paths, which makes its hash the cache key. */
Str stage_compiler_text(Arena *arena, const StageSource *source, const Keywords *keywords);
/* The user's position for a compiler message about `line` of that text. `word` is the token that
 * the message quotes, if any. */
Pos stage_locate(const StageSource *source, uint32_t line, Str word);
uint64_t stage_constant_values(const StageSource *source, Mask on);

/* One variant as a self-contained file of GLSL. */
Str stage_readable_text(Arena *arena, const StageSource *source, const Keywords *keywords, Mask on);

#endif
