#include "output/pack/filter.h"

#include "runtime/matgen_pack.h"

#include <spirv/unified1/spirv.h>

static unsigned char *put_code(unsigned char *out, unsigned code, uint32_t operand, int bytes)
{
    *out++ = (unsigned char)code;
    for (int i = 0; i < bytes; i++)
        *out++ = (unsigned char)(operand >> 8 * i);
    return out;
}

typedef struct {
    uint16_t numbers[128]; /* a ring, in the order of first sight */
    uint32_t count;
    uint8_t
        places[1024]; /* in the ring, by a number's low bits; a clash only costs a byte or two */
} RecentNames;

/* Never longer than the name `_<number>`, which has two digits or more. */
static unsigned char *put_name(unsigned char *out, uint32_t number, RecentNames *recent)
{
    uint8_t *place = &recent->places[number % COUNT_OF(recent->places)];
    uint32_t age = (recent->count - 1 - *place) % 128;
    if (recent->numbers[*place] == number && age < MATGEN_RECENT_NAMES_)
        return put_code(out, 128 + age, 0, 0);
    *place = recent->count % 128;
    uint32_t step = number - recent->numbers[(recent->count - 1) % 128] + 128;
    recent->numbers[recent->count++ % 128] = (uint16_t)number;
    return step < 256 ? put_code(out, MATGEN_NAME_STEP_, step, 1)
                      : put_code(out, MATGEN_NAME_WHOLE_, number, 2);
}

static bool is_ascii(Str text)
{
    uint64_t all = 0;
    size_t at = 0;
    for (; at + sizeof all <= text.len; at += sizeof all)
        all |= matgen_u64_((const unsigned char *)text.ptr + at);
    while (at < text.len)
        all |= (unsigned char)text.ptr[at++];
    return !(all & 0x8080808080808080);
}

/* Copies ASCII up to the next underscore, which is seldom far. It may write up to `length`. */
static size_t copy_plain(unsigned char *out, const char *text, size_t length)
{
    const uint64_t ones = 0x0101010101010101;
    size_t done = 0;
    for (; done + sizeof ones <= length; done += sizeof ones) {
        uint64_t others = matgen_u64_((const unsigned char *)text + done) ^ ones * '_',
                 found = (others - ones) & ones << 7;
        memcpy(out + done, text + done, sizeof ones);
        if (found)
            return done + (size_t)__builtin_ctzll(found) / 8;
    }
    for (; done < length && text[done] != '_'; done++)
        out[done] = (unsigned char)text[done];
    return done;
}

static unsigned char *filter_text(unsigned char *out, Str text)
{
    if (!is_ascii(text))
        return NULL;
    RecentNames recent = {0};
    *out++ = MATGEN_FILTER_TEXT_;
    for (size_t at = 0; at < text.len;) {
        size_t plain = copy_plain(out, text.ptr + at, text.len - at);
        out += plain;
        at += plain;
        if (at == text.len)
            break;
        uint32_t number = 0;
        size_t end = at + 1;
        if (end < text.len && text.ptr[end] != '0')
            while (end < text.len && char_is_digit(text.ptr[end]) && number <= UINT16_MAX)
                number = 10 * number + (uint32_t)(text.ptr[end++] - '0');
        if (number < 10 || number > UINT16_MAX) {
            *out++ = (unsigned char)text.ptr[at++];
        } else {
            out = put_name(out, number, &recent);
            at = end;
        }
    }
    return out;
}

typedef struct {
    uint16_t ids[MATGEN_RECENT_WORDS_]; /* the latest used first */
    uint32_t last_new;
} RecentIds;

static unsigned char *put_id(unsigned char *out, uint32_t id, RecentIds *recent)
{
    size_t place = 0;
    while (place < MATGEN_RECENT_WORDS_ - 1 && recent->ids[place] != id)
        place++;
    bool known = recent->ids[place] == id;
    memmove(recent->ids + 1, recent->ids, place * sizeof *recent->ids);
    recent->ids[0] = (uint16_t)id;
    if (known)
        return put_code(out, (unsigned)place, 0, 0);
    uint32_t step = id - recent->last_new;
    recent->last_new = id;
    if (step - 1 < MATGEN_WORD_STEP_ - MATGEN_RECENT_WORDS_)
        return put_code(out, MATGEN_RECENT_WORDS_ + step - 1, 0, 0);
    return step + 128 < 256 ? put_code(out, MATGEN_WORD_STEP_, step + 128, 1)
                            : put_code(out, MATGEN_WORD_SHORT_, id, 2);
}

/* How many operands are taken for ids. A wrong guess only costs bytes. */
static size_t id_operands(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpExtInstImport:
        return 1;
    case SpvOpConstant:
        return 2;
    case SpvOpCompositeExtract:
        return 3;
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
        return 4;
    default:
        return SIZE_MAX;
    }
}

static unsigned char *filter_words(unsigned char *start, Str module)
{
    RecentIds recent = {0};
    unsigned char *out = put_code(start, MATGEN_FILTER_WORDS_, 0, 0);
    ptrdiff_t most_saved = 0, saved = 0;
    for (size_t i = 0, next = 5, ids = 0; i < module.len / 4; i++) {
        uint32_t word = matgen_u32_((const unsigned char *)module.ptr + 4 * i);
        if (i != next && ids && word <= UINT16_MAX)
            out = put_id(out, word, &recent);
        else if (word & 0xFF00FF00)
            out = put_code(out, MATGEN_WORD_WHOLE_, word, 4);
        else
            out = put_code(out, MATGEN_WORD_PAIR_, (word & 0xFF) | word >> 8, 2);
        ids = i == next ? id_operands(word & SpvOpCodeMask) : ids - (ids > 0);
        next += i == next ? word >> SpvWordCountShift : 0;
        saved = (ptrdiff_t)(4 * (i + 1)) - (out - start);
        most_saved = saved > most_saved ? saved : most_saved;
    }
    /* Otherwise the loader's writes would overtake its reads. */
    return saved == most_saved ? out : NULL;
}

Str pack_filter(Arena *arena, Str module)
{
    bool spirv = module.len && module.len % 4 == 0 &&
                 matgen_u32_((const unsigned char *)module.ptr) == SpvMagicNumber;
    unsigned char *start = arena_take(arena, module.len + module.len / 4 + 1),
                  *end = spirv ? filter_words(start, module) : filter_text(start, module);
    return end && (size_t)(end - start) < module.len ? (Str){(char *)start, (size_t)(end - start)}
                                                     : module;
}
