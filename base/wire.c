#include "base/wire.h"

void wire_put_u32(Buf *buf, uint32_t value)
{
    char *bytes = buf_extend(buf, 4);
    for (int i = 0; i < 4; i++)
        bytes[i] = (char)(value >> (8 * i));
}

void wire_put_u64(Buf *buf, uint64_t value)
{
    wire_put_u32(buf, (uint32_t)value);
    wire_put_u32(buf, (uint32_t)(value >> 32));
}

void wire_put_hash(Buf *buf, Hash hash)
{
    buf_add(buf, hash.bytes, sizeof hash.bytes);
}

void wire_put_str(Buf *buf, Str text)
{
    wire_put_u32(buf, (uint32_t)text.len);
    buf_add(buf, text.ptr, text.len);
}

uint64_t wire_u64(Wire *wire)
{
    uint64_t low = wire_u32(wire);
    return low | (uint64_t)wire_u32(wire) << 32;
}

Str wire_str(Wire *wire)
{
    return wire_bytes(wire, wire_u32(wire));
}
