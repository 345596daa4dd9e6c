#include "pipeline/pack_filter.h"

#include "runtime/matgen_pack.h"

enum { SPIRV_MAGIC = 0x07230203 };

/* Writes at most as many bytes as the name has. `seen` tells when each number was last new. */
static unsigned char *put_name(unsigned char *out, uint32_t number, const uint16_t *recent,
                               uint32_t count, bool *is_new)
{
    for (uint32_t age = 0; age < MATGEN_RECENT_NAMES_ && age < count; age++) {
        if (recent[(count - 1 - age) % 128] == number) {
            *out++ = (unsigned char)(128 + age);
            *is_new = false;
            return out;
        }
    }
    uint32_t step = number - recent[(count - 1) % 128] + 128;
    *is_new = true;
    *out++ = step < 256 ? 254 : 255;
    *out++ = (unsigned char)(step < 256 ? step : number);
    if (step >= 256)
        *out++ = (unsigned char)(number >> 8);
    return out;
}

static unsigned char *filter_text(unsigned char *out, Str text)
{
    uint16_t recent[128] = {0};
    uint32_t count = 0;
    *out++ = MATGEN_FILTER_TEXT_;
    for (size_t at = 0; at < text.len;) {
        uint32_t number = 0;
        size_t end = at + 1;
        if (text.ptr[at] & 0x80)
            return NULL;
        if (text.ptr[at] == '_' && end < text.len && text.ptr[end] != '0')
            while (end < text.len && char_is_digit(text.ptr[end]) && number <= UINT16_MAX)
                number = 10 * number + (uint32_t)(text.ptr[end++] - '0');
        if (number < 10 || number > UINT16_MAX) {
            *out++ = (unsigned char)text.ptr[at++];
            continue;
        }
        bool is_new;
        out = put_name(out, number, recent, count, &is_new);
        if (is_new)
            recent[count++ % 128] = (uint16_t)number;
        at = end;
    }
    return out;
}

Str pack_filter(Arena *arena, Str module)
{
    unsigned char *start = arena_alloc(arena, module.len + 1), *end = filter_text(start, module);
    return end && (size_t)(end - start) < module.len ? (Str){(char *)start, (size_t)(end - start)}
                                                     : module;
}
