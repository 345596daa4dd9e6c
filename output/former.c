#include "output/former.h"

#include "base/fs.h"
#include "base/path.h"
#include "output/json_read.h"

struct Former {
    Arena *arena, *scratch; /* for `shaders` and for `text` */
    Hash json;
    Str text;
    Names shaders;
    bool listed;
    Chore listing;
};

static void list_shaders(void *context, size_t index)
{
    (void)index;
    Former *former = context;
    Arena *scratch = former->scratch;
    const MaterialReflection *material = hash_equal(hash_of(former->text), former->json)
                                             ? material_from_json(scratch, former->text)
                                             : NULL;
    former->listed = material != NULL;
    for (size_t i = 0; material && i < material->modules.count; i++) {
        VEC_EACH (target, material->targets) {
            const char *path =
                module_file_path(scratch, &material->modules.items[i].files[target_index(*target)],
                                 material->modules.items[i].stage, *target);
            VEC_PUSH(former->arena, former->shaders,
                     str_dup(former->arena, str_from(path_name(path))));
        }
    }
    arena_destroy(scratch);
}

void formers_add(Arena *arena, Formers *formers, Threads *threads, const char *path, Hash json)
{
    Former *former = NEW(arena, Former);
    *former = (Former){arena_create_in(arena), arena_create(), json,
                       .listing = {.run = list_shaders, .context = former, .count = 1}};
    fs_read(former->scratch, path, SIZE_MAX, &former->text);
    VEC_PUSH(arena, *formers, former);
    threads_start(threads, &former->listing);
}

bool formers_take(Arena *arena, Formers *formers, Threads *threads, Names *shaders)
{
    bool all = true;
    VEC_EACH (former, *formers) {
        threads_wait(threads, &(*former)->listing);
        all &= (*former)->listed;
        VEC_EACH (name, (*former)->shaders)
            VEC_PUSH(arena, *shaders, *name);
    }
    formers->count = 0;
    return all;
}
