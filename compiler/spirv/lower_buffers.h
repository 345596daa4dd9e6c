/* Makes every buffer one array of words, and each access the arithmetic that its layout implies.
 * So any layout works on any target, HLSL's unpadded one included, and declarations of one buffer
 * agree between stages whatever the code calls its structs. */
#ifndef MATGEN_COMPILER_SPIRV_LOWER_BUFFERS_H
#define MATGEN_COMPILER_SPIRV_LOWER_BUFFERS_H

#include "compiler/spirv/module.h"

/* The module is normalised. Outside a compute stage, a buffer that nothing writes becomes
 * read-only. Gives why it cannot be done, or NULL. */
const char *lower_buffers(Module *module, bool is_compute);

#endif
