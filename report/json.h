/* The report as JSON. A count is an integer up to 2^63, and past that the text "more than 2^63". */
#ifndef MATGEN_REPORT_JSON_H
#define MATGEN_REPORT_JSON_H

#include "base/json.h"
#include "report/render.h"

bool count_from_json(const json_t *json, Count *count);
/* Writes the document piece by piece, so that a large one is never in memory as a tree. `for_page`
 * adds the page's sentences and factors, and writes as text the counts that a script would round.
 */
void report_write_json(const Findings *findings, bool for_page, json_dump_callback_t write,
                       void *context);

#endif
