/* The keys of cached results. Each holds the identity of the code that makes the result, so a new
 * matgen keeps every result whose code it did not change. */
#ifndef MATGEN_CACHE_KEY_H
#define MATGEN_CACHE_KEY_H

#include "base/hash.h"

/* The key of one `kind` of result that `function` makes. The build looks for this macro, and hashes
 * the sources, headers, embedded files and libraries that the function's file reaches: see
 * tools/reach.awk. All that the function is handed, callbacks too, must be in `subject`. */
#define STEP_KEY(function, kind, subject)                                                          \
    ((void)sizeof(&(function)), step_key(#function, kind, subject))

Hash step_key(const char *function, const char *kind, Hash subject);

typedef struct {
    const char *function, *digest;
} StepIdentity;

extern const StepIdentity STEP_IDENTITIES[]; /* made by the build; ends with a NULL function */

#endif
