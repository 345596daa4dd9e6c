#include "base/json.h"

#include <math.h>
#include <stdlib.h>

enum { DIGITS = 9 };

json_t *json_from_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    string = json_string_nocheck(text);
    for (char *c = (char *)json_string_value(string); *c; c++)
        if (*c & 0x80)
            *c = '?';
    return string;
}

const char *json_valid_text(Arena *arena, const char *text)
{
    json_t *string = json_from_text(text);
    const char *valid = str_dup(arena, str_from(json_string_value(string)));
    json_decref(string);
    return valid;
}

json_t *json_from_names(const Names *names)
{
    json_t *array = json_array();
    VEC_EACH (name, *names)
        json_array_append_new(array, json_from_text(*name));
    return array;
}

static bool is_whole(double value)
{
    return fabs(value) < 1e15 && value == floor(value);
}

json_t *json_from_number(double value)
{
    return is_whole(value) ? json_integer((json_int_t)value) : json_real(value);
}

double json_rounded(double value)
{
    if (is_whole(value))
        return (double)(json_int_t)value;
    char text[32];
    snprintf(text, sizeof text, "%.*g", DIGITS, value);
    return strtod(text, NULL);
}

json_t *json_from_diags(const Diags *diags)
{
    json_t *array = json_array();
    VEC_EACH (diagnostic, diags->all) {
        json_t *entry =
            json_pack("{s:s, s:s, s:o}", "severity", severity_name(diagnostic->severity), "id",
                      diag_id_name(diagnostic->id), "message", json_from_text(diagnostic->message));
        if (diagnostic->pos.source) {
            SourceLine line = source_line(diagnostic->pos);
            json_object_set_new(entry, "file", json_from_text(diagnostic->pos.source->path));
            json_object_set_new(entry, "line", json_integer(line.line));
            json_object_set_new(entry, "column", json_integer(line.column));
        }
        json_array_append_new(array, entry);
    }
    return array;
}

static int append(const char *text, size_t size, void *buf)
{
    buf_add(buf, text, size);
    return 0;
}

Str json_to_text(Arena *arena, json_t *json)
{
    Buf buf = {.arena = arena};
    json_dump_callback(json, append, &buf, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    buf_add_text(&buf, "\n");
    json_decref(json);
    return buf_str(&buf);
}
