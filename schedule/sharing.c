#include "schedule/sharing.h"

#include <stdlib.h>

static Hash lead_key(const Inputs *inputs, const char *kind)
{
    return hash_mix(record_key(inputs), str_from(kind));
}

static Hash bundle_key(const Inputs *inputs, Hash includes)
{
    return hash_mix(lead_key(inputs, "bundle"), hash_str(&includes));
}

/* It outlasts a change of matgen, whose unchanged steps keep their keys. */
static Hash former_key(const Workspace *workspace, const MaterialJob *job, const Inputs *inputs)
{
    const char *profile = workspace->project->profile;
    Hash key = hash_mix(inputs->parts[INPUT_TARGETS], str_from("former"));
    return hash_mix(hash_mix(key, str_from(job->item->name)), str_from(profile ? profile : ""));
}

/* The latest record names the files that are included now, and so earns a second exact try. */
typedef enum { TRY_EXACT, TRY_LATEST, TRY_EXACT_AGAIN, TRY_NEAR } Try;

void sharing_fetch(const Workspace *workspace, Cache *cache, const Wanted *wanted, size_t count,
                   bool to_compile)
{
    if (!cache_has_remote(cache))
        return;
    Arena *arena = arena_create();
    bool *current = NEW_ARRAY(arena, bool, count);
    for (Try try = TRY_EXACT; try < TRY_NEAR + (Try)to_compile; try++) {
        CacheKeys keys = {0};
        for (size_t i = 0; i < count; i++) {
            const Inputs *inputs = wanted[i].inputs;
            if (current[i])
                continue;
            RecordState record = record_state(workspace, cache, wanted[i].job->item->plan, inputs);
            current[i] = record.current;
            if (record.current)
                continue;
            if (try == TRY_LATEST) {
                VEC_PUSH(arena, keys, lead_key(inputs, "latest"));
            } else if (try == TRY_NEAR) {
                VEC_PUSH(arena, keys, lead_key(inputs, "shares"));
                VEC_PUSH(arena, keys, former_key(workspace, wanted[i].job, inputs));
            } else if (record.found) {
                VEC_PUSH(arena, keys, bundle_key(inputs, record.includes));
            }
        }
        cache_prefetch(cache, keys.items, keys.count);
    }
    arena_destroy(arena);
}

void sharing_put_record(const Workspace *workspace, Cache *cache, MaterialJob *job,
                        const Inputs *inputs)
{
    if (!cache_uploads(cache))
        return;
    Hash key = bundle_key(inputs, record_state(workspace, cache, job->item->plan, inputs).includes);
    VEC_PUSH(job->arena, job->parts, record_key(inputs));
    cache_put_whole(cache, key, str_from(""), &job->parts);
    cache_share(cache, key);
    cache_share_lead(cache, lead_key(inputs, "latest"), &key, 1);
    cache_share_lead(cache, former_key(workspace, job, inputs), &key, 1);
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Hash));
}

void sharing_put_parts(Cache *cache, MaterialJob *job, const Inputs *inputs)
{
    if (!job->parts.count)
        return;
    qsort(job->parts.items, job->parts.count, sizeof(Hash), compare_keys);
    Str parts = {(const char *)job->parts.items, job->parts.count * sizeof(Hash)};
    Hash key = hash_mix(hash_of(parts), str_from("parts"));
    if (cache_get(cache, job->arena, key, &(Str){0}))
        return;
    cache_put_whole(cache, key, str_from(""), &job->parts);
    cache_share(cache, key);
    /* Every shard writes the same list, so that it does not matter which are lost. */
    size_t count = job->share.kind == SHARE_SOME ? job->share.count : 1;
    Hash all = lead_key(inputs, "shares"), *shares = NEW_ARRAY(job->arena, Hash, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = hash_mix_number(hash_mix_number(all, count), i);
    cache_share_lead(cache, shares[job->share.index], &key, 1);
    cache_share_lead(cache, all, shares, count);
}
