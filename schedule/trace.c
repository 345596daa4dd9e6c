#include "schedule/trace.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/os/os.h"

typedef struct {
    int lane;
    const char *name, *material;
    double start, end;
} Event;

struct Trace {
    Arena *arena;
    double origin;
    int lanes;
    VEC(Event) events;
};

Trace *trace_create(Arena *arena)
{
    Trace *trace = NEW(arena, Trace);
    *trace = (Trace){.arena = arena, .origin = os_seconds()};
    return trace;
}

void trace_add(Trace *trace, int lane, const char *name, const char *material, double start,
               double end)
{
    if (!trace)
        return;
    VEC_PUSH(trace->arena, trace->events, (Event){lane, name, material, start, end});
    trace->lanes = lane < trace->lanes ? trace->lanes : lane + 1;
}

void trace_step(Trace *trace, const char *name, const char *material, double start)
{
    if (trace)
        trace_add(trace, 0, name, material, start, os_seconds());
}

static json_int_t microseconds(double seconds)
{
    return (json_int_t)(seconds * 1e6);
}

void trace_write(const Trace *trace, Diags *diags, const char *path)
{
    if (!trace)
        return;
    json_t *events = json_array();
    for (int lane = 0; lane < trace->lanes; lane++)
        json_array_append_new(
            events, json_pack("{s:s, s:s, s:i, s:i, s:{s:s}}", "name", "thread_name", "ph", "M",
                              "pid", 1, "tid", lane, "args", "name",
                              lane ? text_format(trace->arena, "worker %d", lane) : "matgen"));
    VEC_EACH (event, trace->events) {
        json_t *entry =
            json_pack("{s:s, s:s, s:i, s:i, s:I, s:I}", "name", event->name, "ph", "X", "pid", 1,
                      "tid", event->lane, "ts", microseconds(event->start - trace->origin), "dur",
                      microseconds(event->end - event->start));
        if (event->material)
            json_object_set_new(entry, "args",
                                json_pack("{s:o}", "material", json_from_text(event->material)));
        json_array_append_new(events, entry);
    }
    const char *error = fs_update(
        path,
        json_to_text(trace->arena, json_pack("{s:i, s:o}", "format", 1, "traceEvents", events)),
        NULL);
    if (error)
        diag_cannot_write(diags, path, error);
}
