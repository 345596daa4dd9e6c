#include "base/hash.h"

#include <xxhash.h>

static const char DIGITS[] = "0123456789abcdef";

static Hash in_canonical_order(XXH128_hash_t value)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, value);
    Hash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

Hash hash_of(Str data)
{
    return in_canonical_order(XXH3_128bits(data.ptr, data.len));
}

Hash hash_of_pieces(NextPiece *next, void *context)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    for (Str piece; (piece = next(context)).len;)
        XXH3_128bits_update(state, piece.ptr, piece.len);
    Hash hash = in_canonical_order(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    return hash;
}

Hash hash_mix(Hash key, Str field)
{
    Hash pair[2] = {key, hash_of(field)};
    return hash_of((Str){(const char *)pair, sizeof pair});
}

Hash hash_mix_number(Hash key, uint64_t number)
{
    char bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (char)(number >> (8 * i));
    return hash_mix(key, (Str){bytes, sizeof bytes});
}

HashHex hash_hex(Hash hash)
{
    /* In steps that compilers vectorise, since a build that does nothing spells every shader. */
    HashHex hex = {{0}};
    for (size_t i = 0; i < sizeof hash.bytes; i++) {
        hex.text[2 * i] = (char)(hash.bytes[i] >> 4);
        hex.text[2 * i + 1] = (char)(hash.bytes[i] & 15);
    }
    for (size_t i = 0; i < 2 * sizeof hash.bytes; i++)
        hex.text[i] = (char)(hex.text[i] + (hex.text[i] > 9 ? 'a' - 10 : '0'));
    return hex;
}

bool hash_parse(Str hex, Hash *hash)
{
    *hash = (Hash){{0}};
    if (hex.len != 2 * sizeof hash->bytes)
        return false;
    /* Without branches on the digits, since a build that does nothing reads every shader's name. */
    bool valid = true;
    for (size_t i = 0; i < hex.len; i++) {
        unsigned value = ((hex.ptr[i] & 15U) + 9 * (hex.ptr[i] >> 6 & 1U)) & 15;
        valid &= DIGITS[value] == hex.ptr[i];
        hash->bytes[i / 2] |= (uint8_t)(value << (i % 2 ? 0 : 4));
    }
    return valid;
}

uint64_t hash_short(Str data)
{
    return XXH3_64bits(data.ptr, data.len);
}
