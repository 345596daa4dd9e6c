/* The value and the type of a number as it is written. */
#ifndef MATGEN_LANGUAGE_HLSL_PARSE_NUMERAL_H
#define MATGEN_LANGUAGE_HLSL_PARSE_NUMERAL_H

#include "language/hlsl/parser.h"

Expr *parse_numeral(Parser *parser); /* at a TOKEN_NUMBER */

#endif
