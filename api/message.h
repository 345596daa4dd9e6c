/* What the library and its server send each other. The library runs in a host, so nothing here uses
 * an arena: a message that could not grow says so.
 *
 * A message is its size and then fields, each a multiple of 8 bytes, in the machine's byte order.
 * A number is 64 bits. Bytes are their count, or ABSENT, then the bytes and at least one NUL.
 *
 *   request   kind; path, profile, settings, cache, no_cache, jobs; a count, and a path and a text
 *             for each buffer; then for BUILD check_only, for VARIANT material, pass, keywords and
 *             target, and for CHANGED the inputs of a reply
 *   progress  ANSWER_PROGRESS; done, total
 *   reply     ANSWER_REPLY; status; the counts of diagnostics, materials and shaders; the members
 *             of each of those; whether there is a summary, and its members; pack, material JSON,
 *             interface JSON, inputs; whether inputs have changed
 *
 * A request carries all that the server needs, so a new server can always take the place of one
 * that died. */
#ifndef MATGEN_API_MESSAGE_H
#define MATGEN_API_MESSAGE_H

#include "base/str.h"

#include <stdlib.h>

/* The number is the version of the above: a program that has another does not take the role. */
#define SERVER_ROLE "server-1"
#define ABSENT UINT64_MAX

typedef enum {
    REQUEST_OPEN,
    REQUEST_LIST,
    REQUEST_BUILD,
    REQUEST_VARIANT,
    REQUEST_CHANGED
} RequestKind;

enum { ANSWER_PROGRESS, ANSWER_REPLY };

/* Zero is empty. Free `bytes`. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
} Message;

static inline size_t message_padded(size_t size)
{
    return (size + sizeof(uint64_t)) & ~(sizeof(uint64_t) - 1);
}

/* Adds `room` bytes, of which those past `size` are zero. */
static inline void message_add(Message *message, const void *bytes, size_t size, size_t room)
{
    if (!message->failed && room > message->capacity - message->size) {
        size_t capacity = 2 * message->capacity + room + 256;
        char *grown = realloc(message->bytes, capacity);
        message->failed = !grown;
        message->bytes = grown ? grown : message->bytes;
        message->capacity = grown ? capacity : message->capacity;
    }
    if (message->failed || !room)
        return;
    memcpy(message->bytes + message->size, bytes, size);
    memset(message->bytes + message->size + size, 0, room - size);
    message->size += room;
}

static inline void message_put_number(Message *message, uint64_t number)
{
    message_add(message, &number, sizeof number, sizeof number);
}

static inline void message_put_bytes(Message *message, Str bytes)
{
    message_put_number(message, bytes.ptr ? bytes.len : ABSENT);
    if (bytes.ptr)
        message_add(message, bytes.ptr, bytes.len, message_padded(bytes.len));
}

static inline void message_put_text(Message *message, const char *text)
{
    message_put_bytes(message, text ? str_from(text) : (Str){0});
}

static inline Message message_start(uint64_t kind)
{
    Message message = {0};
    message_put_number(&message, 0);
    message_put_number(&message, kind);
    return message;
}

/* False when memory ran out. */
static inline bool message_finish(Message *message)
{
    if (!message->failed)
        memcpy(message->bytes, &(uint64_t){message->size - sizeof(uint64_t)}, sizeof(uint64_t));
    return !message->failed;
}

/* What is left of a message. A read past its end gives zeros. */
typedef Str Fields;

static inline uint64_t fields_number(Fields *fields)
{
    uint64_t number = 0;
    if (fields->len >= sizeof number) {
        memcpy(&number, fields->ptr, sizeof number);
        *fields = (Fields){fields->ptr + sizeof number, fields->len - sizeof number};
    }
    return number;
}

static inline Str fields_bytes(Fields *fields)
{
    uint64_t size = fields_number(fields);
    if (size >= fields->len || message_padded(size) > fields->len)
        return (Str){0};
    Str bytes = {fields->ptr, size};
    *fields = (Fields){fields->ptr + message_padded(size), fields->len - message_padded(size)};
    return bytes;
}

static inline const char *fields_text(Fields *fields)
{
    return fields_bytes(fields).ptr;
}

#endif
