/* The sections of a pack, each made from one JSON file of the output. runtime/pack-format.md has
 * the format, and the loader names its fields. */
#ifndef MATGEN_OUTPUT_PACK_SECTION_H
#define MATGEN_OUTPUT_PACK_SECTION_H

#include "base/json.h"
#include "interface/target.h"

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

/* Every keyword that the material declares or a pass of it knows, sorted. */
Names material_keywords(Arena *arena, const json_t *material);
/* `shared` are the keywords that have one bit throughout the pack. The modules' ids are left 0.
 * Empty when the material's keywords do not fit beside those. `material` may be `interface`. */
Str material_section(Arena *arena, const json_t *material, const json_t *interface,
                     const Target *target, const Names *shared);

#endif
