#include "output/receipt.h"

#include "base/fs.h"
#include "base/path.h"

typedef struct {
    int64_t changed_ns, newest_ns;
    Hash materials;
} Note;

static Note stored_note(const Receipt *receipt)
{
    Arena *scratch = arena_create();
    Note note = {0};
    Str stored;
    if (cache_get_memo(receipt->cache, scratch, receipt->key, &stored) && stored.len == sizeof note)
        memcpy(&note, stored.ptr, sizeof note);
    arena_destroy(scratch);
    return note;
}

Receipt receipt_find(Arena *arena, Cache *cache, const char *real_output)
{
    Receipt receipt = {cache, hash_mix(hash_of(str_from("output swept 1")), str_from(real_output)),
                       .folder = path_join(arena, real_output, "shaders")};
    Note note = stored_note(&receipt);
    receipt.holds = note.changed_ns && note.changed_ns == fs_info(receipt.folder).changed_ns;
    receipt.materials = note.materials;
    receipt.newest_ns = note.newest_ns;
    return receipt;
}

void receipt_renew(const Receipt *receipt, Hash materials, int64_t newest_ns)
{
    Note note = {fs_info(receipt->folder).changed_ns, newest_ns, materials},
         before = stored_note(receipt);
    if (!str_equal(KEY_OF(note), KEY_OF(before)) && note.changed_ns)
        cache_put_memo(receipt->cache, receipt->key, KEY_OF(note));
}
