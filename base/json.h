/* Glue between jansson and this program's types. */
#ifndef MATGEN_BASE_JSON_H
#define MATGEN_BASE_JSON_H

#include "base/diag.h"

#include <jansson.h>

/* A JSON string. Bytes that are not UTF-8 (file names can hold any) become '?'. */
json_t *json_from_text(const char *text);
const char *json_valid_text(Arena *arena, const char *text); /* what that string holds */
json_t *json_from_names(const Names *names);
/* An integer when the value is whole, so that 1 does not print as 1.0. */
json_t *json_from_number(double value);
double json_rounded(double value); /* what it is read back as */
json_t *json_from_diags(const Diags *diags);
/* Indented text that ends in a newline. Releases `json`. */
Str json_to_text(Arena *arena, json_t *json);

#endif
