/* Puts gather in memory and are saved in one short transaction, so a kill loses little and other
 * builds hardly wait. */
#ifndef MATGEN_CACHE_SAVE_H
#define MATGEN_CACHE_SAVE_H

#include "base/hash.h"

typedef struct Cache Cache;

/* Call it often: it saves what was put a moment ago, and moves uploads on. */
void cache_poll(Cache *cache);
void cache_hurry(Cache *cache); /* starts to save now, unless a save is under way */
/* For builds that take turns: saves what was put, and from now on sees what others have saved. */
void cache_sync(Cache *cache);

/* It was empty at its opening and each sync, and has no remote. */
bool cache_is_new(const Cache *cache);
/* Around a short run of many gets of parts, to make them cheaper. They may miss what other builds
 * have put since this one began. */
void cache_hold(Cache *cache, bool held);

#endif
