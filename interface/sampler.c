#include "interface/sampler.h"

static const char *lower_case(Arena *arena, const char *name)
{
    char *lower = str_dup(arena, str_from(name));
    for (char *c = lower; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return lower;
}

/* Adds each wrap, with the axes that follow it. */
static void add_wraps(Buf *state, const char *name)
{
    static const char *const WRAPS[] = {"clamp", "repeat", "mirroronce", "mirror"};
    while (*name) {
        size_t length = 0;
        for (size_t i = 0; i < COUNT_OF(WRAPS) && !length; i++)
            length = str_starts_with(str_from(name), WRAPS[i]) ? strlen(WRAPS[i]) : 0;
        if (length) {
            length += strspn(name + length, "uvw");
            buf_format(state, "_%.*s", (int)length, name);
        }
        name += length ? length : 1;
    }
}

const char *sampler_state_in(Arena *arena, const char *name)
{
    static const char *const FILTERS[][2] = {{"trilinear", "trilinear"},
                                             {"linear", "linear"},
                                             {"point", "nearest"},
                                             {"nearest", "nearest"}};
    name = lower_case(arena, name);
    size_t filter = 0;
    while (filter < COUNT_OF(FILTERS) && !strstr(name, FILTERS[filter][0]))
        filter++;
    if (filter == COUNT_OF(FILTERS))
        return NULL;
    Buf state = {.arena = arena};
    buf_format(&state, "%s%s", strstr(name, "compare") ? "compare_" : "", FILTERS[filter][1]);
    size_t without_wrap = state.len;
    add_wraps(&state, name);
    if (state.len == without_wrap)
        return NULL;
    const char *anisotropy = strstr(name, "aniso");
    size_t digits = anisotropy ? strspn(anisotropy + strlen("aniso"), "0123456789") : 0;
    if (digits)
        buf_format(&state, "_%.*s", (int)(strlen("aniso") + digits), anisotropy);
    return state.ptr;
}
