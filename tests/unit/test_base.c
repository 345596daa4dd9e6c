#include "base/digests.h"

#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

#define ASSERT_AS_PRINTF(...)                                                                      \
    do {                                                                                           \
        char expected[1024];                                                                       \
        snprintf(expected, sizeof expected, __VA_ARGS__);                                          \
        assert_string_equal(text_format(arena, __VA_ARGS__), expected);                            \
    } while (0)

static void texts_are_joined_as_printf_joins_them(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    char letters[301] = {0};
    memset(letters, 'x', sizeof letters - 1);
    ASSERT_AS_PRINTF("%s", "");
    ASSERT_AS_PRINTF("a%sb%.*sc%.*s%.*s", "1", 2, "234", 9, "56", -1, "78");
    ASSERT_AS_PRINTF("%s %d%% %5s", "a", 50, "b");
    for (int length = 250; length < 260; length++)
        ASSERT_AS_PRINTF("%.*s)%s", length, letters, "!");
    arena_destroy(arena);
}

static void only_a_whole_word_is_in_a_list(void **state)
{
    (void)state;
    static const char *const PRESENT[] = {"in", "inout", "out", "="}, *const ABSENT[] = {
                                                                          "",         "i",
                                                                          "nout",     "inouts",
                                                                          "in inout", " ",
                                                                          "=="};
    for (size_t i = 0; i < COUNT_OF(PRESENT); i++)
        assert_true(str_in(str_from(PRESENT[i]), "inout in += out ="));
    for (size_t i = 0; i < COUNT_OF(ABSENT); i++)
        assert_false(str_in(str_from(ABSENT[i]), "in inout += out ="));
    assert_false(str_in((Str){"in\0x", 4}, "in"));
}

static void digests_keep_their_numbers_as_the_set_grows(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    Digests set = {.arena = arena_create()};
    for (size_t i = 0; i < 2 * COUNT; i++)
        assert_int_equal(digests_add(&set, hash_mix_number((Hash){{0}}, i % COUNT)), i % COUNT);
    for (size_t i = 0; i < 2 * COUNT; i++)
        assert_int_equal(digests_find(&set, hash_mix_number((Hash){{0}}, i)),
                         i < COUNT ? i : SIZE_MAX);
    arena_destroy(set.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_are_joined_as_printf_joins_them),
        cmocka_unit_test(only_a_whole_word_is_in_a_list),
        cmocka_unit_test(digests_keep_their_numbers_as_the_set_grows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
