/* Visits the items of a JSON array, which may be NULL. */
#ifndef MATGEN_PREVIEW_JSON_EACH_H
#define MATGEN_PREVIEW_JSON_EACH_H

#include <jansson.h>

#define JSON_EACH(item, array)                                                                     \
    for (size_t item##_at = 0; item##_at < json_array_size(array); item##_at++)                    \
        for (const json_t *(item) = json_array_get(array, item##_at); item; (item) = NULL)

#endif
