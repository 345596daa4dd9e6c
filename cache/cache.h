/* A store of byte strings by key. Whatever goes wrong inside it is a warning and a miss, never a
 * wrong value and never a failed build. What a run has put, that run can always get back. */
#ifndef MATGEN_CACHE_CACHE_H
#define MATGEN_CACHE_CACHE_H

#include "base/threads.h"
#include "cache/find.h"
#include "cache/save.h"
#include "cache/share.h"
#include "schema/cache_settings.h"

typedef VEC(Hash) CacheKeys;

Cache *cache_open(const CacheSettings *settings, Diags *diags);
void cache_close(Cache *cache); /* saves what was put; accepts NULL */
/* Lets it save in the background. Call it before the first put; `threads` must outlast the cache.
 */
void cache_use_threads(Cache *cache, Threads *threads);
bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value); /* a NUL follows the value */
void cache_put(Cache *cache, Hash key, Str value); /* replaces an earlier value, and shares it */

/* For entries that come in thousands. Getting a part is not recorded: it counts as used whenever
 * an entry that lists it among its `parts` is. Neither of these shares anything. */
void cache_put_part(Cache *cache, Hash key, Str value);
void cache_put_whole(Cache *cache, Hash key, Str value, const CacheKeys *parts);

/* The compiler's shared libraries can change after matgen is built, so their identity is folded
 * into every key but a memo's. */
Hash cache_toolchain(const Cache *cache);
/* A memo stays on this machine, and outlasts a change of toolchain. */
bool cache_get_memo(Cache *cache, Arena *arena, Hash key, Str *value);
void cache_put_memo(Cache *cache, Hash key, Str value);

#endif
