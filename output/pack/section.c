#include "output/pack/section.h"

#include <assert.h>

Section section_create(Arena *arena, size_t fields)
{
    Section section = {{.arena = arena}, {.arena = arena}};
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
        at = arena_copy(section->bytes.arena, &section->bytes.len, sizeof *at);
        map_put(&section->texts, str_from(text), at);
        buf_add(&section->bytes, text, strlen(text) + 1);
    }
    section_set(section, record, field, *at);
}

void section_set_bytes(Section *section, size_t record, size_t field, Str bytes)
{
    section_set(section, record, field, section->bytes.len);
    section_set(section, record, field + 1, bytes.len);
    buf_add(&section->bytes, bytes.ptr, bytes.len);
}

size_t section_add_list(Section *section, size_t record, size_t field, size_t count, size_t fields)
{
    size_t size = 4 * count * fields, at = section->bytes.len;
    memset(buf_extend(&section->bytes, size), 0, size);
    section_set(section, record, field, at);
    section_set(section, record, field + 1, count);
    return at;
}

Str section_finish(Section *section)
{
    size_t zeros = 8 - section->bytes.len % 8;
    memset(buf_extend(&section->bytes, zeros), 0, zeros);
    return buf_str(&section->bytes);
}
