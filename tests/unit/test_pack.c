/* The loader on damaged copies of the released packs, and the filters on awkward modules. */
#include "base/fs.h"
#include "base/hash.h"
#include "base/wire.h"
#include "output/pack/filter.h"
#include "runtime/matgen_pack.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#ifndef RELEASED_PACKS
#define RELEASED_PACKS "tests/releases/sets/01-b6d877c/output"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Str released(Arena *arena, const char *target)
{
    Str bytes;
    assert_null(
        fs_read(arena, text_format(arena, RELEASED_PACKS "/%s.pack", target), SIZE_MAX, &bytes));
    return bytes;
}

static void released_modules_decode_to_their_hashes_at_any_alignment(void **state)
{
    const char *targets[] = {"glsl410", "spirv"};
    ZSTD_DCtx *context = ZSTD_createDCtx();
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Str bytes = released(*state, targets[i]);
        char *odd = memcpy((char *)arena_alloc(*state, bytes.len + 9) + 1, bytes.ptr, bytes.len);
        matgen_pack pack;
        matgen_material stone;
        matgen_module shader;
        assert_int_equal(matgen_pack_open(&pack, odd, bytes.len + 8), MATGEN_OK);
        assert_int_equal(matgen_find_material(&pack, "Stone", &stone), MATGEN_OK);
        uint32_t count = 0;
        for (; matgen_module_at(&stone, count, &shader); count++) {
            char *text = memset(arena_alloc(*state, shader.size + 1), 1, shader.size + 1);
            assert_int_equal(matgen_decode(&shader, context, text, shader.size - 1),
                             MATGEN_BUFFER_TOO_SMALL);
            assert_int_equal(matgen_decode(&shader, context, text, shader.size + 1), MATGEN_OK);
            Hash hash = hash_of((Str){text, shader.size});
            assert_memory_equal(hash.bytes, shader.hash, sizeof hash);
            assert_int_equal(text[shader.size], 0);
        }
        assert_true(count > 2);
    }
    ZSTD_freeDCtx(context);
}

static void every_truncation_and_every_changed_byte_is_an_error(void **state)
{
    Str bytes = released(*state, "glsl410");
    char *data = (char *)bytes.ptr;
    matgen_pack pack;
    matgen_material material;
    for (size_t at = 0; at < bytes.len; at++) {
        assert_int_equal(matgen_pack_open(&pack, data, at),
                         at ? MATGEN_TRUNCATED : MATGEN_NOT_A_PACK);
        data[at] = (char)(data[at] ^ 1 << at % 8);
        matgen_result result = matgen_pack_open(&pack, data, bytes.len);
        data[at] = (char)(data[at] ^ 1 << at % 8);
        if (at / 4 == MATGEN_HEAD_SIZE_)
            assert_int_not_equal(result, MATGEN_OK);
        else
            assert_int_equal(result, at < 8    ? MATGEN_NOT_A_PACK
                                     : at < 12 ? MATGEN_WRONG_VERSION
                                               : MATGEN_CORRUPT);
        assert_int_equal(matgen_find_material(&pack, "Stone", &material), MATGEN_UNKNOWN_MATERIAL);
    }
}

/* The sanitized build makes this strict. */
static void damage_behind_a_right_checksum_crashes_nothing(void **state)
{
    Str bytes = released(*state, "spirv");
    uint64_t random = 1;
    for (int round = 0; round < 1500; round++) {
        uint8_t *copy = memcpy(malloc(bytes.len), bytes.ptr, bytes.len);
        for (int i = 0; i < 60; i++) {
            random = matgen_mix_(random, 1);
            copy[12 + (random >> 16) % (bytes.len - 13)] = (uint8_t)(random & 256 ? 255 : random);
        }
        assert_int_equal(LLVMFuzzerTestOneInput(copy, bytes.len), 0);
        free(copy);
    }
}

static bool is_filtered_and_comes_back(Arena *arena, Str module)
{
    Str stored = pack_filter(arena, module);
    if (stored.len == module.len) {
        assert_true(str_equal(stored, module));
        return false;
    }
    unsigned char *start = arena_alloc(arena, module.len), *end = start + module.len,
                  *in = memcpy(end - stored.len, stored.ptr, stored.len);
    assert_ptr_equal(*in == MATGEN_FILTER_TEXT_ ? matgen_expand_text_(start, in + 1, end)
                                                : matgen_expand_words_(start, in + 1, end),
                     end);
    assert_memory_equal(start, module.ptr, module.len);
    return true;
}

static void filters_are_undone_exactly(void **state)
{
    Buf text = {.arena = *state}, words = {.arena = *state};
    buf_add_text(&text, "_ __ _0 _9 _010 _10_10 x_65535 _65536 _99999999999 \1 _100 _227 _99 ");
    uint32_t head[] = {0x07230203, 0x10000, 0, 70000, 0, 0xFFFF0080};
    for (size_t i = 0; i < COUNT_OF(head); i++)
        wire_put_u32(&words, head[i]);
    for (uint64_t i = 0, random = 1; i < 5000; i++) {
        random = matgen_mix_(random, 1);
        uint32_t number = (uint32_t)(random >> 32) % (i % 16 ? 300 : 70000);
        buf_format(&text, "_%u", number);
        wire_put_u32(&words, i < 4990 ? number : 1);
    }
    assert_true(is_filtered_and_comes_back(*state, buf_str(&text)));
    assert_true(is_filtered_and_comes_back(*state, buf_str(&words)));
    wire_put_u32(&words, UINT32_MAX); /* a tail that grows cannot be expanded in place */
    assert_false(is_filtered_and_comes_back(*state, buf_str(&words)));
    assert_false(is_filtered_and_comes_back(*state, str_from("_100 _100 _100 \xC3\xA9")));
    assert_false(is_filtered_and_comes_back(*state, str_from("_")));
}

static int open_arena(void **state)
{
    *state = arena_create();
    return 0;
}

static int close_arena(void **state)
{
    arena_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_modules_decode_to_their_hashes_at_any_alignment),
        cmocka_unit_test(every_truncation_and_every_changed_byte_is_an_error),
        cmocka_unit_test(damage_behind_a_right_checksum_crashes_nothing),
        cmocka_unit_test(filters_are_undone_exactly),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
