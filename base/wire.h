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

Str wire_bytes(Wire *wire, size_t size); /* points into the record */
uint32_t wire_u32(Wire *wire);
uint64_t wire_u64(Wire *wire);
Hash wire_hash(Wire *wire);
Str wire_str(Wire *wire);

#endif
