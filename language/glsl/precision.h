/* HLSL's 16-bit types as GLSL's `mediump`. In GLSL an operation takes its precision from its
 * operands and a constructor changes none, so a value is given another precision by a temporary. */
#ifndef MATGEN_LANGUAGE_GLSL_PRECISION_H
#define MATGEN_LANGUAGE_GLSL_PRECISION_H

#include "language/reach.h"

#define PRECISION_DEFAULTS "precision highp float; precision highp int;"

bool type_is_half(Type type); /* a scalar, a vector or a matrix of 16-bit floats, or narrower */
/* What precedes the type in a declaration. Empty unless the reach `keeps_halves`. */
const char *precision_qualifier(const Reach *reach, Type type);
/* Whether the GLSL of the expression would not have the precision of its type. */
bool precision_needs_temporary(const Expr *expr);
/* Where the result becomes a half, arithmetic of halves with texels and constants is done in
 * halves, though HLSL calls those floats: `half4 c = tex2D(t, uv) * tint * 2.0f`. */
const Expr *precision_lower(Arena *arena, const Expr *expr);
/* Of a foreign declaration with these qualifiers, after all that the part has so far. */
bool precision_is_medium(const Part *part, Span qualifiers);

#endif
