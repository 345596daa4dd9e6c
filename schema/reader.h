/* Checked reads of nodes. Each takes NULL for a key that is absent and then gives its fallback. A
 * wrong value gets a diagnostic and the fallback too, so a loader reads on and reports every
 * mistake; it compares `diags->errors` to learn whether it failed. */
#ifndef MATGEN_SCHEMA_READER_H
#define MATGEN_SCHEMA_READER_H

#include "base/node.h"

enum { FORMAT_VERSION = 1 };

typedef struct {
    Arena *arena;
    Diags *diags;
    Sources *sources;
} Reader;

typedef VEC(const Node *) Nodes;

/* Reports at the node, as bad usage when it came from a flag. Returns false. */
bool reader_error(Reader *reader, const Node *node, DiagId id, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Whether `node` is a mapping. Reports each key that is not among the space-separated `keys`,
 * unless that is NULL. `what` names the thing in messages: "a material". */
bool read_mapping(Reader *reader, const Node *node, const char *what, const char *keys);
Nodes read_list(Reader *reader, const Node *node); /* a lone value is a list of one */
const char *read_text(Reader *reader, const Node *node, const char *fallback);
const char *read_identifier(Reader *reader, const Node *node, const char *fallback);
/* A list of words; a scalar may hold several, separated by spaces or commas. */
Nodes read_words(Reader *reader, const Node *node);
Names read_identifiers(Reader *reader, const Node *node);
double read_number(Reader *reader, const Node *node, double fallback);
int64_t read_integer(Reader *reader, const Node *node, int64_t min, int64_t max, int64_t fallback);
bool read_bool(Reader *reader, const Node *node, bool fallback);
/* The index among the space-separated `choices`, whatever the letter case. */
int read_choice(Reader *reader, const Node *node, const char *what, const char *choices,
                int fallback);
/* A bit for each of the words, by its index among the choices. */
unsigned read_choice_bits(Reader *reader, const Node *node, const char *what, const char *choices);
/* A path, as seen from the folder of the file that the node is in. */
const char *read_path(Reader *reader, const Node *node, const char *fallback);
/* Checks the document's `format` key. */
bool read_format(Reader *reader, const Node *document);

/* The same conversions without a diagnostic. */
bool parse_number(const char *text, double *value);
bool parse_bool(const char *text, bool *value);

#endif
