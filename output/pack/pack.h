/* Makes one target's pack. Each material's section and compressed modules are cached by their own
 * inputs, so after an edit the other materials' are only copied. */
#ifndef MATGEN_OUTPUT_PACK_PACK_H
#define MATGEN_OUTPUT_PACK_PACK_H

#include "output/pack/modules.h"

/* Empty after a diagnostic or an interrupt. It lives in `source->arena`. */
Str pack_create(const ModuleSource *source);

#endif
