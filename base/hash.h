/* XXH3-128, held big-endian so that the bytes and the hex digits are the same on every machine. */
#ifndef MATGEN_BASE_HASH_H
#define MATGEN_BASE_HASH_H

#include "base/str.h"

typedef struct {
    uint8_t bytes[16];
} Hash;

typedef struct {
    char text[33];
} HashHex;

Hash hash_of(Str data);
/* Folds one more field into a key. Field boundaries count: ("ab", "c") differs from ("a", "bc"). */
Hash hash_mix(Hash key, Str field);
Hash hash_mix_number(Hash key, uint64_t number);
/* Gives bytes that are too many to hold at once, and then an empty piece. */
typedef Str NextPiece(void *context);
Hash hash_of_pieces(NextPiece *next, void *context); /* what hash_of would give for them all */
HashHex hash_hex(Hash hash);
bool hash_parse(Str hex, Hash *hash);
uint64_t hash_short(Str data); /* for tables in memory */

static inline Str hash_str(const Hash *hash)
{
    return (Str){(const char *)hash->bytes, sizeof hash->bytes};
}

static inline bool hash_equal(Hash a, Hash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

#endif
