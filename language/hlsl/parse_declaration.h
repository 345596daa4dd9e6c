/* Declarations. Outside functions, bodies and initialisers are only passed over and kept as tokens,
 * and the faults of a declaration are held back until something uses it: a header may then hold
 * code for other stages and other platforms. */
#ifndef MATGEN_LANGUAGE_HLSL_PARSE_DECLARATION_H
#define MATGEN_LANGUAGE_HLSL_PARSE_DECLARATION_H

#include "language/hlsl/parser.h"

/* Reads to a '}' or the end. */
void parse_declarations(Parser *parser);

/* What precedes the names: qualifiers, and a type or a struct's definition. False, with nothing
 * read, unless a name or the ';' after a struct comes after that. */
bool parse_specifiers_if_any(Parser *parser, Field *head);
/* Gives the name's token, or NULL after an error. */
const Token *parse_declarator(Parser *parser, Field *field);
void parse_typedef(Parser *parser); /* after the word */
/* Reports a variable that cannot be, and takes its type away. */
void check_variable_type(Checker *checker, const Token *name, Field *field);

#endif
