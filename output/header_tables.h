/* The part of the C header that lists each module's bindings, for slots that no macro can give. */
#ifndef MATGEN_OUTPUT_HEADER_TABLES_H
#define MATGEN_OUTPUT_HEADER_TABLES_H

#include "interface/reflection.h"

void header_put_table_types(Buf *out, const Targets *targets);
/* `suffix` ends the names of the two tables. */
void header_put_tables(Buf *out, const MaterialReflection *material, const Targets *targets,
                       const char *suffix);

#endif
