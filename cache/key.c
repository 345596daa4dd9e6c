#include "cache/key.h"

#include <assert.h>

Hash step_key(const char *function, const char *kind, Hash subject)
{
    const StepIdentity *step = STEP_IDENTITIES;
    while (step->function && !text_equal(step->function, function))
        step++;
    assert(step->function);
    return hash_mix(hash_mix(subject, str_from(kind)), str_from(step->digest));
}
