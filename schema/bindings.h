/* The `bindings` key: a preset of interface/bindings/, or a layout file. */
#ifndef MATGEN_SCHEMA_BINDINGS_H
#define MATGEN_SCHEMA_BINDINGS_H

#include "interface/binding_layout.h"
#include "schema/reader.h"

/* `setting` may be NULL. Gives a layout even after a diagnostic. */
const BindingLayout *bindings_read(Reader *reader, const Node *setting);
/* Warns of a target that cannot put resources where the layout wants them. */
void bindings_check_targets(Reader *reader, const BindingLayout *layout, const Node *setting,
                            const Targets *targets);
/* Reports what the layout says of built-in names that the interface lacks. */
void bindings_check(Reader *reader, const BindingLayout *layout, const Resources *interface);

#endif
