/* Nodes to YAML that a person would have typed. */
#ifndef MATGEN_SCHEMA_UNITY_YAML_WRITE_H
#define MATGEN_SCHEMA_UNITY_YAML_WRITE_H

#include "base/node.h"

/* Adds `key: value`, or `- value` when `key` is NULL, every line indented by `indent`. What is
 * short stays on one line, and text of several lines becomes a `|` block. All text must have been
 * through yaml_printable. */
void yaml_write_entry(Buf *out, size_t indent, const Node *key, const Node *value);
/* Text that YAML can hold unescaped: a byte that is not UTF-8 is read as Latin-1, which sets
 * `*recoded`, and tabs and control characters become spaces. */
const char *yaml_printable(Arena *arena, const char *text, bool *recoded);

#endif
