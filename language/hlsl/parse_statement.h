/* The statements of a function. */
#ifndef MATGEN_LANGUAGE_HLSL_PARSE_STATEMENT_H
#define MATGEN_LANGUAGE_HLSL_PARSE_STATEMENT_H

#include "language/hlsl/parser.h"

/* The body of the checker's owner, whose parameters are declared. */
Stmt *parse_body(Parser *parser);

#endif
