#include "output/pack/section.h"

#include <assert.h>

Section section_create(Arena *arena, size_t fields)
{
    Section section = {{.arena = arena}, .texts = {.arena = arena}};
    memset(buf_extend(&section.bytes, 4 * fields), 0, 4 * fields);
    return section;
}

void section_set(Section *section, size_t record, size_t field, uint64_t value)
{
    assert(record + 4 * field + 4 <= section->bytes.len);
    for (size_t i = 0; i < 4; i++)
        section->bytes.ptr[record + 4 * field + i] = (char)(value >> 8 * i);
}

void section_set_text(Section *section, size_t record, size_t field, const char *text)
{
    if (!text || !*text)
        return;
    const size_t *at = map_get(&section->texts, str_from(text));
    if (!at) {
        at = arena_copy(section->bytes.arena, &(size_t){section_size(section)}, sizeof *at);
        map_put(&section->texts, str_from(text), at);
        buf_add(&section->bytes, text, strlen(text) + 1);
    }
    section_set(section, record, field, *at);
}

void section_set_bytes(Section *section, size_t record, size_t field, Str bytes)
{
    section_set(section, record, field, section_size(section));
    section_set(section, record, field + 1, bytes.len);
    buf_add(&section->bytes, bytes.ptr, bytes.len);
}

void section_lend_bytes(Section *section, size_t record, size_t field, Str bytes)
{
    section_set(section, record, field, section_size(section));
    section_set(section, record, field + 1, bytes.len);
    section->lent += bytes.len;
    Loan *last = section->loans.count ? &section->loans.items[section->loans.count - 1] : NULL;
    if (last && last->at == section->bytes.len && last->bytes.ptr + last->bytes.len == bytes.ptr)
        last->bytes.len += bytes.len;
    else if (bytes.len)
        VEC_PUSH(section->bytes.arena, section->loans, (Loan){section->bytes.len, bytes});
}

size_t section_add_list(Section *section, size_t record, size_t field, size_t count, size_t fields)
{
    size_t size = 4 * count * fields, at = section->bytes.len;
    memset(buf_extend(&section->bytes, size), 0, size);
    section_set(section, record, field, at + section->lent);
    section_set(section, record, field + 1, count);
    return at;
}

Str section_finish(Section *section)
{
    size_t zeros = 8 - section_size(section) % 8;
    memset(buf_extend(&section->bytes, zeros), 0, zeros);
    return buf_str(&section->bytes);
}

size_t section_size(const Section *section)
{
    return section->bytes.len + section->lent;
}

/* At most `room` bytes that lie together. */
static Str next_run(SectionReader *reader, size_t room)
{
    const Section *section = reader->section;
    const Loan *loan =
        reader->loan < section->loans.count ? &section->loans.items[reader->loan] : NULL;
    bool lent = loan && loan->at == reader->at;
    Str from = lent ? loan->bytes : (Str){section->bytes.ptr, loan ? loan->at : section->bytes.len};
    size_t *done = lent ? &reader->in_loan : &reader->at;
    Str run = {from.ptr + *done, from.len - *done < room ? from.len - *done : room};
    *done += run.len;
    if (lent && *done == from.len) {
        reader->loan++;
        *done = 0;
    }
    return run;
}

Str section_next_piece(void *reader)
{
    SectionReader *own = reader;
    size_t size = 0;
    for (Str run; (run = next_run(own, sizeof own->piece - size)).len; size += run.len) {
        if (run.len == sizeof own->piece)
            return run;
        memcpy(own->piece + size, run.ptr, run.len);
    }
    return (Str){own->piece, size};
}
