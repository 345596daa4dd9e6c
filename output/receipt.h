/* What builds on this machine have left in an output folder, noted in the cache so that the next
 * need not read it all. It goes by the time of a file's last change, which no program can set back:
 * an edit, a checkout or a copy gives the file another. */
#ifndef MATGEN_OUTPUT_RECEIPT_H
#define MATGEN_OUTPUT_RECEIPT_H

#include "cache/cache.h"

typedef struct Receipt Receipt;

Receipt *receipt_open(Arena *arena, Cache *cache, const char *real_output);
void receipt_save(Receipt *receipt);

/* A material's JSON is written after its shaders are checked, so it vouches for those that are
 * older than it, or than a time met by then. All is zero for one that has changed since. */
typedef struct {
    int64_t shaders_before;
    bool settled; /* or it may have been edited within the clock tick in which it was written */
    Hash json;
} Voucher;

Voucher receipt_voucher(Receipt *receipt, const char *file);
/* The file holds `json`, and its shaders have just been checked: the newest was of `shaders_ns`. */
void receipt_confirm(Receipt *receipt, const char *file, Hash json, int64_t shaders_ns);

/* While no name has come or gone in the folder of shaders, only those of materials that were
 * replaced can be stale, and the folder need not be listed. */
typedef struct {
    Hash materials; /* the hashes of their JSON, mixed in order */
    uint64_t modules;
} Swept;

const Swept *receipt_swept(const Receipt *receipt); /* NULL unless the folder is as it was left */
void receipt_note_sweep(Receipt *receipt, Swept swept); /* after one that left nothing stale */

#endif
