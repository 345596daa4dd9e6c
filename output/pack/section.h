/* The records that a pack is made of. runtime/pack-format.md has the format. */
#ifndef MATGEN_OUTPUT_PACK_SECTION_H
#define MATGEN_OUTPUT_PACK_SECTION_H

#include "base/map.h"

/* Bytes that are elsewhere, and belong before offset `at` of the section's own. */
typedef struct {
    size_t at;
    Str bytes;
} Loan;

/* Records of 32-bit fields, and texts. A record is named by its offset in `bytes`; the first is at
 * 0. */
typedef struct {
    Buf bytes;
    Map texts;
    VEC(Loan) loans;
    size_t lent; /* their size */
} Section;

Section section_create(Arena *arena, size_t fields);
void section_set(Section *section, size_t record, size_t field, uint64_t value);
void section_set_text(Section *section, size_t record, size_t field,
                      const char *text); /* or NULL */
void section_set_bytes(Section *section, size_t record, size_t field, Str bytes);
/* The same without a copy, since a pack can be large. */
void section_lend_bytes(Section *section, size_t record, size_t field, Str bytes);
/* Adds `count` zeroed records of `fields` fields, and gives the first. */
size_t section_add_list(Section *section, size_t record, size_t field, size_t count, size_t fields);
Str section_finish(Section *section); /* gives all of it, unless it has loans */
size_t section_size(const Section *section);

/* Start with `SectionReader reader = {section};`. */
typedef struct {
    const Section *section;
    size_t at, loan, in_loan;
    char piece[1 << 17];
} SectionReader;

/* Each piece is as large as the reader's, but for the last. Empty at the end. */
Str section_next_piece(void *reader);

#endif
