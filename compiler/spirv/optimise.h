/* SPIRV-Tools' optimiser, which has no C API. */
#ifndef MATGEN_COMPILER_SPIRV_OPTIMISE_H
#define MATGEN_COMPILER_SPIRV_OPTIMISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the passes, named as on spirv-opt's command line. Gives words to free(), or NULL. */
uint32_t *spirv_optimise(const uint32_t *words, size_t count, const char *const *passes,
                         size_t pass_count, size_t *result_count);

#ifdef __cplusplus
}
#endif

#endif
