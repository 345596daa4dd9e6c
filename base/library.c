#include "base/library.h"

#include "base/fs.h"
#include "base/path.h"

const char *library_load(const char *name, int version, const LibrarySymbol *symbols, size_t count,
                         void *functions)
{
    const char *error;
    void *library = os_library_open(name, version, &error);
    for (size_t i = 0; library && i < count; i++) {
        void *address = os_library_symbol(library, symbols[i].name);
        if (!address)
            return "the library is too old";
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
    }
    return error;
}

typedef struct {
    Arena *arena;
    Names words;
    Hash hash;
} Survey;

static void add_library(void *context, const char *path, Str digest)
{
    Survey *survey = context;
    VEC_EACH (word, survey->words) {
        if (!strstr(path_name(path), *word))
            continue;
        if (!digest.len)
            fs_read(survey->arena, path, SIZE_MAX, &digest);
        survey->hash = hash_mix(survey->hash, digest);
    }
}

Hash library_identity(const char *words)
{
    Survey survey = {.arena = arena_create()};
    survey.words = names_split(survey.arena, words, " ");
    os_loaded_libraries(add_library, &survey);
    arena_destroy(survey.arena);
    return survey.hash;
}
