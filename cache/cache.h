/* A store of byte strings by key. Whatever goes wrong inside it is a warning and a miss, never a
 * wrong value and never a failed build. What a run has put, that run can always get back. */
#ifndef MATGEN_CACHE_CACHE_H
#define MATGEN_CACHE_CACHE_H

#include "base/threads.h"
#include "schema/cache_settings.h"

typedef struct Cache Cache;
typedef VEC(Hash) CacheKeys;

Cache *cache_open(const CacheSettings *settings, Diags *diags);
void cache_close(Cache *cache); /* saves what was put; accepts NULL */
/* Lets it save in the background. Call it before the first put; `threads` must outlast the cache.
 */
void cache_use_threads(Cache *cache, Threads *threads);
/* Call it often: it saves what was put a moment ago, and moves uploads on. */
void cache_poll(Cache *cache);
void cache_hurry(Cache *cache); /* starts to save now, unless a save is under way */
/* For builds that take turns: saves what was put, and from now on sees what others have saved. */
void cache_sync(Cache *cache);

bool cache_is_new(
    const Cache *cache); /* it was empty at its opening and each sync, and has no remote */
/* Around a short run of many gets of parts, to make them cheaper. They may miss what other builds
 * have put since this one began. */
void cache_hold(Cache *cache, bool held);

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value); /* a NUL follows the value */
void cache_put(Cache *cache, Hash key, Str value); /* replaces an earlier value, and shares it */

/* For entries that come in thousands. Getting a part is not recorded: it counts as used whenever
 * an entry that lists it among its `parts` is. Neither of these shares anything. */
void cache_put_part(Cache *cache, Hash key, Str value);
void cache_put_whole(Cache *cache, Hash key, Str value, const CacheKeys *parts);

/* Gets parts in a chore; all else here is for the main thread. Damage is a miss with no warning. */
typedef struct CacheReader CacheReader;
CacheReader *cache_reader_open(Cache *cache, Arena *arena);
void cache_reader_close(CacheReader *reader);
bool cache_read(CacheReader *reader, Arena *arena, Hash key, Str *value);
/* The same in two steps, for thousands of parts. Finding them is fastest in the order of their
 * keys, and reading them in the order in which they were put. A place is only a hint, and may be 0.
 */
int64_t cache_place(CacheReader *reader, Hash key);
bool cache_read_at(CacheReader *reader, Arena *arena, Hash key, int64_t place, Str *value);

/* The remote. These do nothing without one, and nothing else waits for it. */
bool cache_has_remote(const Cache *cache);
bool cache_uploads(const Cache *cache);
/* Fetches those of the keys that this machine lacks, together, each with its parts. */
void cache_prefetch(Cache *cache, const Hash *keys, size_t count);
void cache_share(Cache *cache, Hash key); /* uploads the entry with its parts */
/* From now on a fetch of `name` is a fetch of `keys`. Only the remote keeps that, so it may change.
 */
void cache_share_lead(Cache *cache, Hash name, const Hash *keys, size_t count);

/* The compiler's shared libraries can change after matgen is built, so their identity is folded
 * into every key above. */
Hash cache_toolchain(const Cache *cache);
/* A memo stays on this machine, and outlasts a change of toolchain. */
bool cache_get_memo(Cache *cache, Arena *arena, Hash key, Str *value);
void cache_put_memo(Cache *cache, Hash key, Str value);

#endif
