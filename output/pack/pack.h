/* Makes one target's pack. Each material's section and compressed modules are cached by their own
 * inputs, and after an edit the other materials' are copied from the old pack. */
#ifndef MATGEN_OUTPUT_PACK_PACK_H
#define MATGEN_OUTPUT_PACK_PACK_H

#include "output/pack/parts.h"

/* Empty after a diagnostic or an interrupt. It lives in `source->arena`. */
Str pack_create(const ModuleSource *source);
/* The same in parts, with parts_assemble between them. NULL as above. */
PackParts *pack_gather(const ModuleSource *source);
void pack_report_too_large(const ModuleSource *source);

#endif
