#include "cache/share.h"

#include "cache/state.h"

static void ask_unless_here(Cache *cache, Hash key)
{
    if (!cache_has(cache, key))
        remote_ask(cache->remote, key);
}

/* Also what is here already is kept anew: that copy may be damaged. */
static void unbundle(Cache *cache, Str bundle)
{
    Wire wire = {bundle, false};
    for (Bundled item; bundle_next(&wire, &item);)
        cache_keep(cache, item.key, item.entry, item.value, true);
}

/* A root that comes alone has its parts under their own keys, as the first release stored them. */
void cache_receive(void *context, Hash key, const Entry *entry)
{
    Cache *cache = context;
    for (size_t i = 0; i < entry->link_count; i++)
        ask_unless_here(cache, entry->links[i]);
    Arena *arena = arena_create();
    Str value;
    bool whole = entry_value(arena, cache->unpacker, entry, &value);
    if (whole && entry->kind == ENTRY_BUNDLE)
        unbundle(cache, value);
    else if (whole)
        cache_keep(cache, key, *entry, value, true);
    arena_destroy(arena);
}

bool cache_has_remote(const Cache *cache)
{
    return cache->remote;
}

bool cache_uploads(const Cache *cache)
{
    return cache->remote && !cache->settings.remote.read_only;
}

void cache_prefetch(Cache *cache, const Hash *keys, size_t count)
{
    if (!cache->remote)
        return;
    for (size_t i = 0; i < count; i++)
        ask_unless_here(cache, cache_stored_key(cache, keys[i]));
    remote_wait(cache->remote);
}

static void upload(Cache *cache, Hash key, Entry entry, Str value)
{
    remote_put(cache->remote, key, entry_encode(cache->scratch, cache->packer, key, entry, value));
    arena_reset(cache->scratch);
}

void cache_share(Cache *cache, Hash key)
{
    if (!cache_uploads(cache))
        return;
    Arena *arena = arena_create(), *scratch = arena_create_in(arena);
    Buf bundle = {.arena = arena};
    Map seen = {.arena = arena};
    VEC(Hash) others = {0};
    Bundled root, part;
    if (cache_find(cache, arena, cache_stored_key(cache, key), &root)) {
        for (size_t i = 0; i < root.entry.link_count; i++, arena_reset(scratch)) {
            const Hash *link = &root.entry.links[i];
            if (map_add(&seen, hash_str(link)) && cache_find(cache, scratch, *link, &part))
                bundle_put(&bundle, &part);
            if (bundle.len < BUNDLE_BYTES)
                continue;
            VEC_PUSH(arena, others, hash_of(buf_str(&bundle)));
            upload(cache, others.items[others.count - 1], (Entry){.kind = ENTRY_BUNDLE},
                   buf_str(&bundle));
            bundle.len = 0;
        }
        bundle_put(&bundle, &root);
        upload(cache, root.key,
               (Entry){.kind = ENTRY_BUNDLE, .links = others.items, .link_count = others.count},
               buf_str(&bundle));
    }
    arena_destroy(arena);
}

void cache_share_lead(Cache *cache, Hash name, const Hash *keys, size_t count)
{
    if (cache_uploads(cache))
        upload(cache, cache_stored_key(cache, name),
               cache_linking(cache, cache->scratch, ENTRY_BUNDLE, keys, count), str_from(""));
}
