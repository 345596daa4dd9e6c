/* Which keywords still differ among the variants of a pass, once some are settled. */
#ifndef MATGEN_VARIANTS_VARYING_H
#define MATGEN_VARIANTS_VARYING_H

#include "variants/space.h"

/* Of the variants that agree with `variant` on the keywords `settled`: the keywords that some have
 * and some lack. It lists no variants and adds no nodes. */
Mask solution_varying(const Solution *solution, Mask settled, Mask variant);

#endif
