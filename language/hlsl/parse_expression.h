/* Expressions, and the names of types, which casts hold and which hold expressions. */
#ifndef MATGEN_LANGUAGE_HLSL_PARSE_EXPRESSION_H
#define MATGEN_LANGUAGE_HLSL_PARSE_EXPRESSION_H

#include "language/hlsl/parser.h"

Expr *parse_expression(Parser *parser);
Expr *parse_assignment(Parser *parser); /* stops at a ',' */
/* The result has `type`, or for an array without a size, that with one. */
Expr *parse_initialiser(Parser *parser, Type type);

/* False, with nothing read, when no qualifier comes next. */
bool parse_qualifiers(Parser *parser, unsigned *qualifiers);
/* Fills in the type. False, with nothing read, when no type comes next. */
bool parse_type_if_any(Parser *parser, Field *field);
void parse_type(Parser *parser, Field *field);
Type parse_dimensions(Parser *parser, Type element);
/* Reads each `name::`, and gives the table that they lead to; NULL when there is none. */
SymbolTable *parse_scope(Parser *parser);

#endif
