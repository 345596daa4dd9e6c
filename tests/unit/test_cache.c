#include "cache/cache.h"

#include "base/fs.h"
#include "base/path.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    Arena *arena;
    Diags *diags;
    CacheSettings settings;
} Fixture;

static int set_up(void **state)
{
    Arena *arena = arena_create();
    Fixture *fixture = *state = NEW(arena, Fixture);
    *fixture = (Fixture){arena, diags_create(arena, NULL),
                         .settings.folder = mkdtemp(text_format(arena, "/tmp/matgen-XXXXXX"))};
    return fixture->settings.folder ? 0 : 1;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    Names files = fs_list(fixture->arena, fixture->settings.folder);
    VEC_EACH (file, files)
        fs_remove(path_join(fixture->arena, fixture->settings.folder, *file));
    fs_remove(fixture->settings.folder);
    arena_destroy(fixture->arena);
    return 0;
}

/* Bytes that do not compress. */
static Str noise(Arena *arena, size_t hashes)
{
    Hash *bytes = NEW_ARRAY(arena, Hash, hashes);
    for (size_t i = 0; i < hashes; i++)
        bytes[i] = hash_of(KEY_OF(i));
    return (Str){(const char *)bytes, hashes * sizeof(Hash)};
}

static void assert_holds(Fixture *fixture, Cache *cache, const char *name, Str expected)
{
    Str value = {0};
    assert_true(cache_get(cache, fixture->arena, hash_of(str_from(name)), &value));
    assert_true(str_equal(value, expected));
}

/* The large value forces a save between the two values of "replaced". */
static void put_and_get_back(Fixture *fixture, Cache *cache, Str large)
{
    cache_put(cache, hash_of(str_from("replaced")), str_from("old"));
    cache_put_part(cache, hash_of(str_from("empty")), str_from(""));
    cache_put(cache, hash_of(str_from("large")), large);
    assert_holds(fixture, cache, "replaced", str_from("old"));
    cache_put(cache, hash_of(str_from("replaced")), str_from("new"));
    assert_holds(fixture, cache, "replaced", str_from("new"));
    assert_holds(fixture, cache, "empty", str_from(""));
    assert_holds(fixture, cache, "large", large);
    assert_false(cache_get(cache, fixture->arena, hash_of(str_from("absent")), &(Str){0}));
    cache_close(cache);
}

static void values_of_any_size_outlast_the_run(void **state)
{
    Fixture *fixture = *state;
    Str large = noise(fixture->arena, 400000);
    put_and_get_back(fixture, cache_open(&fixture->settings, fixture->diags), large);
    Cache *cache = cache_open(&fixture->settings, fixture->diags);
    assert_holds(fixture, cache, "replaced", str_from("new"));
    assert_holds(fixture, cache, "large", large);
    cache_close(cache);
    assert_int_equal(fixture->diags->all.count, 0);
}

static void a_run_gets_back_what_it_put_with_nowhere_to_write(void **state)
{
    Fixture *fixture = *state;
    Str large = noise(fixture->arena, 400000);
    put_and_get_back(fixture, cache_open(&(CacheSettings){0}, fixture->diags), large);
    setenv("TMPDIR", "/dev/null", 1);
    put_and_get_back(fixture, cache_open(&(CacheSettings){.folder = "/dev/null/x"}, fixture->diags),
                     large);
    unsetenv("TMPDIR");
    assert_int_equal(fixture->diags->all.count, 1);
    assert_int_equal(fixture->diags->errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(values_of_any_size_outlast_the_run, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_run_gets_back_what_it_put_with_nowhere_to_write, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
