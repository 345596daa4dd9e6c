#include "report/page.h"

/* In JSON a '<' can only be inside a string, where the escape means the same. Without any, no text
 * can end the element that holds the data. */
static int write_escaped(const char *text, size_t size, void *page)
{
    for (Str rest = {text, size}; rest.len;) {
        bool more = memchr(rest.ptr, '<', rest.len) != NULL;
        Str plain = str_cut(&rest, '<');
        buf_add(page, plain.ptr, plain.len);
        buf_add_text(page, more ? "\\u003c" : "");
    }
    return 0;
}

Str page_create(Arena *arena, const char *path, PageData data, const void *subject)
{
    Buf page = {.arena = arena};
    Str rest = source_embedded(arena, path)->text;
    for (size_t at; (at = str_find(rest, str_from("{{"))) != SIZE_MAX;) {
        buf_add(&page, rest.ptr, at);
        rest = (Str){rest.ptr + at + 2, rest.len - at - 2};
        Str name = str_cut(&rest, '}');
        str_cut(&rest, '}');
        if (str_is(name, "data")) {
            data(subject, write_escaped, &page);
        } else {
            Str part = source_embedded(arena, str_dup(arena, name))->text;
            buf_add(&page, part.ptr, part.len);
        }
    }
    buf_add(&page, rest.ptr, rest.len);
    return buf_str(&page);
}
