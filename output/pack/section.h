/* The records that a pack is made of. runtime/pack-format.md has the format. */
#ifndef MATGEN_OUTPUT_PACK_SECTION_H
#define MATGEN_OUTPUT_PACK_SECTION_H

#include "base/map.h"

/* Records of 32-bit fields, and texts. A record is named by its offset; the first is at 0. */
typedef struct {
    Buf bytes;
    Map texts;
} Section;

Section section_create(Arena *arena, size_t fields);
void section_set(Section *section, size_t record, size_t field, uint64_t value);
void section_set_text(Section *section, size_t record, size_t field,
                      const char *text); /* or NULL */
void section_set_bytes(Section *section, size_t record, size_t field, Str bytes);
/* Adds `count` zeroed records of `fields` fields, and gives the first. */
size_t section_add_list(Section *section, size_t record, size_t field, size_t count, size_t fields);
Str section_finish(Section *section);

#endif
