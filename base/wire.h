/* Little-endian records, for cache entries and messages to workers. */
#ifndef MATGEN_BASE_WIRE_H
#define MATGEN_BASE_WIRE_H

#include "base/hash.h"

void wire_put_u32(Buf *buf, uint32_t value);
void wire_put_u64(Buf *buf, uint64_t value);
void wire_put_hash(Buf *buf, Hash hash);
void wire_put_str(Buf *buf, Str text); /* length first */

/* A read past the end gives zeros and sets `failed`, so one check at the end is enough. */
typedef struct {
    Str rest;
    bool failed;
} Wire;

/* Points into the record. */
static inline Str wire_bytes(Wire *wire, size_t size)
{
    if (wire->failed || size > wire->rest.len) {
        wire->failed = true;
        return (Str){"", 0};
    }
    Str bytes = {wire->rest.ptr, size};
    wire->rest = (Str){bytes.ptr + size, wire->rest.len - size};
    return bytes;
}

static inline uint32_t wire_u32(Wire *wire)
{
    const uint8_t *at = (const uint8_t *)wire_bytes(wire, 4).ptr;
    return wire->failed ? 0 : at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline Hash wire_hash(Wire *wire)
{
    Hash hash = {{0}};
    Str bytes = wire_bytes(wire, sizeof hash.bytes);
    if (bytes.len)
        memcpy(hash.bytes, bytes.ptr, sizeof hash.bytes);
    return hash;
}

uint64_t wire_u64(Wire *wire);
Str wire_str(Wire *wire);

#endif
