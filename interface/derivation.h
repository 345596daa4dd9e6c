/* How a shader with loose uniforms works a matrix out from others, which the engine does set. */
#ifndef MATGEN_INTERFACE_DERIVATION_H
#define MATGEN_INTERFACE_DERIVATION_H

#include <stdint.h>

enum { DERIVE_NOTHING, DERIVE_TRANSPOSE, DERIVE_INVERSE };
#define DERIVE_FUNCTIONS "- transpose inverse"

/* It is function(left), or left * right. For an array with an element for each instance, `left` is
 * a vertex attribute. */
typedef struct {
    uint32_t function;
    const char *left, *right; /* `left` is NULL for a value that is not derived */
} Derivation;

#endif
