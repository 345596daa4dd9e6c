/* One self-contained web page, from embedded files. The page names each file that goes into it as
 * {{path}}, and the place of its JSON as {{data}}. */
#ifndef MATGEN_REPORT_PAGE_H
#define MATGEN_REPORT_PAGE_H

#include "base/json.h"

/* Writes JSON through `write`, which escapes it so that no text can end the element. */
typedef void (*PageData)(const void *subject, json_dump_callback_t write, void *context);

Str page_create(Arena *arena, const char *path, PageData data, const void *subject);

#endif
