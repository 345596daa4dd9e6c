#include "base/library.h"

#include "base/fs.h"
#include "base/path.h"

#include <dlfcn.h>
#include <link.h>

const char *library_load(const char *file, const LibrarySymbol *symbols, size_t count,
                         void *functions)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return dlerror();
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
    }
    return NULL;
}

/* The linker's digest of the library, which costs nothing to read. Empty when it has none. */
static Str build_id(const struct dl_phdr_info *library)
{
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE || segment->p_align > 4)
            continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers */
        const char *at = (const char *)(library->dlpi_addr + segment->p_vaddr);
        for (const char *end = at + segment->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
            const ElfW(Nhdr) *note = (const void *)at;
            const char *content = at + sizeof *note + ((note->n_namesz + 3) & ~3U);
            if (note->n_type == NT_GNU_BUILD_ID)
                return (Str){content, note->n_descsz};
            at = content + ((note->n_descsz + 3) & ~3U);
        }
    }
    return (Str){0};
}

typedef struct {
    Arena *arena;
    Names words;
    Hash hash;
} Survey;

static int add_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    Survey *survey = context;
    VEC_EACH (word, survey->words) {
        if (!strstr(path_name(library->dlpi_name), *word))
            continue;
        Str identity = build_id(library);
        if (!identity.len)
            fs_read(survey->arena, library->dlpi_name, SIZE_MAX, &identity);
        survey->hash = hash_mix(survey->hash, identity);
    }
    return 0;
}

Hash library_identity(const char *words)
{
    Survey survey = {.arena = arena_create()};
    survey.words = names_split(survey.arena, words, " ");
    dl_iterate_phdr(add_library, &survey);
    arena_destroy(survey.arena);
    return survey.hash;
}
