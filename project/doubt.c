#include "project/doubt.h"

#include "schema/material.h"

/* What follows `key` at the start of `line`, in any letter case. */
static bool cut_key(Str *line, const char *key)
{
    size_t length = strlen(key);
    for (size_t i = 0; i < length; i++)
        if (i == line->len || char_lower(line->ptr[i]) != key[i])
            return false;
    *line = str_trim((Str){line->ptr + length, line->len - length});
    return true;
}

/* Reads `name: X` or `Shader "X"` from a text that need not parse. */
static const char *written_name(Arena *arena, Str text)
{
    for (Str rest = text; rest.len;) {
        Str line = str_cut(&rest, '\n'), trimmed = str_trim(line);
        if (cut_key(&trimmed, "shader") && str_starts_with(trimmed, "\""))
            line = trimmed;
        else if (!cut_key(&line, "name:") || !line.len)
            continue;
        char quote = *line.ptr;
        if (quote != '"' && quote != '\'')
            return str_dup(arena, str_trim(str_cut(&line, '#')));
        str_cut(&line, quote);
        return memchr(line.ptr, quote, line.len) ? str_dup(arena, str_cut(&line, quote)) : NULL;
    }
    return NULL;
}

static bool is_cut_short(Str text)
{
    size_t opened = 0, closed = 0;
    for (size_t i = 0; i < text.len; i++) {
        opened += text.ptr[i] == '{';
        closed += text.ptr[i] == '}';
    }
    return !opened || opened > closed;
}

void doubts_add_place(Doubts *doubts, const char *path, const char *error)
{
    VEC_PUSH(
        doubts->arena, doubts->all,
        (Doubt){.reason = text_format(doubts->arena, "'%s' cannot be read (%s)", path, error)});
}

void doubts_add_broken(Doubts *doubts, const Source *source, const char *name)
{
    name = name ? name : written_name(doubts->arena, source->text);
    VEC_PUSH(doubts->arena, doubts->all,
             (Doubt){.reason = text_format(doubts->arena, "'%s' has errors", source->path),
                     .name = name ? name : material_default_name(doubts->arena, source->path)});
}

void doubts_add_skipped(Doubts *doubts, const Source *source)
{
    VEC_PUSH(doubts->arena, doubts->all,
             (Doubt){.reason = text_format(
                         doubts->arena, "'%s' has no '#pragma surface' and is cut short or broken",
                         source->path),
                     .name = written_name(doubts->arena, source->text),
                     .skipped = source,
                     .cut_short = is_cut_short(source->text)});
}

static bool fails_to_parse(Doubt *doubt)
{
    if (doubt->parse == PARSE_UNTRIED) {
        Arena *scratch = arena_create();
        Reader quiet = {scratch, diags_create(scratch, NULL), sources_create(scratch)};
        doubt->parse =
            material_parse(&quiet, doubt->skipped, (Pos){0}, NULL) ? PARSE_WORKS : PARSE_FAILS;
        arena_destroy(scratch);
    }
    return doubt->parse == PARSE_FAILS;
}

/* Many whole shaders of other kinds do not parse either, so that alone says too little. */
static bool may_hold(Doubt *doubt, const char *name, bool existed)
{
    bool named = text_equal(doubt->name, name);
    if (!doubt->skipped)
        return existed || named;
    return (existed ? named || !doubt->name || doubt->cut_short : named && doubt->cut_short) &&
           fails_to_parse(doubt);
}

const char *doubts_about(const Doubts *doubts, const char *name, bool existed)
{
    VEC_EACH (doubt, doubts->all)
        if (text_equal(doubt->name, name) && may_hold(doubt, name, existed))
            return doubt->reason;
    VEC_EACH (doubt, doubts->all)
        if (may_hold(doubt, name, existed))
            return doubt->reason;
    return NULL;
}

const char *doubts_rival(const Doubts *doubts, const char *name)
{
    VEC_EACH (doubt, doubts->all)
        if (!doubt->skipped && text_equal(doubt->name, name))
            return doubt->reason;
    return NULL;
}
