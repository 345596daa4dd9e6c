#include "output/receipt.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/wire.h"

typedef struct {
    const char *file;
    Hash json;
    int64_t changed_ns; /* 0 once the file is known to have changed */
    int64_t shaders_ns; /* the clock had come so far when its shaders were checked */
    bool settled;
    bool asked, confirmed; /* by this build */
} Line;

struct Receipt {
    Arena *arena;
    Cache *cache;
    Hash key;
    const char *output;
    Str stored;
    int64_t earlier_ns; /* the latest time that an earlier build met */
    Swept swept;
    int64_t swept_ns; /* the time of the folder of shaders then; 0 once it has another */
    bool swept_now;
    VEC(Line *) lines;
    Map by_file;
};

static int64_t time_of(const Receipt *receipt, const char *file)
{
    return fs_info(path_join(receipt->arena, receipt->output, file)).changed_ns;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t shaders_before(const Line *line)
{
    return later(line->changed_ns + line->settled, line->shaders_ns);
}

static Line *line_for(Receipt *receipt, Str file)
{
    Line *line = map_get(&receipt->by_file, file);
    if (!line) {
        line = NEW(receipt->arena, Line);
        line->file = str_dup(receipt->arena, file);
        VEC_PUSH(receipt->arena, receipt->lines, line);
        map_put(&receipt->by_file, file, line);
    }
    return line;
}

Receipt *receipt_open(Arena *arena, Cache *cache, const char *real_output)
{
    Receipt *receipt = NEW(arena, Receipt);
    *receipt = (Receipt){arena, cache,
                         hash_mix(hash_of(str_from("output receipt 2")), str_from(real_output)),
                         real_output, .by_file = {.arena = arena}};
    if (!cache_get_memo(cache, arena, receipt->key, &receipt->stored))
        return receipt;
    Wire wire = {receipt->stored, false};
    int64_t swept_ns = (int64_t)wire_u64(&wire);
    receipt->swept_ns = swept_ns == time_of(receipt, "shaders") ? swept_ns : 0;
    receipt->swept.materials = wire_hash(&wire);
    receipt->swept.modules = wire_u64(&wire);
    while (wire.rest.len && !wire.failed) {
        Line *line = line_for(receipt, wire_str(&wire));
        line->json = wire_hash(&wire);
        line->changed_ns = (int64_t)wire_u64(&wire);
        line->shaders_ns = (int64_t)wire_u64(&wire);
        line->settled = wire_u32(&wire);
        receipt->earlier_ns = later(receipt->earlier_ns, line->shaders_ns);
    }
    return receipt;
}

void receipt_save(Receipt *receipt)
{
    int64_t newest_ns = 0;
    VEC_EACH (line, receipt->lines)
        if ((*line)->confirmed)
            newest_ns = later(newest_ns, later((*line)->changed_ns, (*line)->shaders_ns));
    Buf all = {.arena = receipt->arena};
    wire_put_u64(&all, (uint64_t)receipt->swept_ns);
    wire_put_hash(&all, receipt->swept.materials);
    wire_put_u64(&all, receipt->swept.modules);
    VEC_EACH (at, receipt->lines) {
        const Line *line = *at;
        if (!line->changed_ns || (receipt->swept_now && !line->asked))
            continue;
        wire_put_str(&all, str_from(line->file));
        wire_put_hash(&all, line->json);
        wire_put_u64(&all, (uint64_t)line->changed_ns);
        wire_put_u64(&all, (uint64_t)line->shaders_ns);
        /* The clock has gone on, so any later edit will show. */
        wire_put_u32(&all, line->settled || (line->confirmed && line->changed_ns < newest_ns));
    }
    if (!str_equal(buf_str(&all), receipt->stored))
        cache_put_memo(receipt->cache, receipt->key, buf_str(&all));
}

Voucher receipt_voucher(Receipt *receipt, const char *file)
{
    Line *line = line_for(receipt, str_from(file));
    if (line->changed_ns && line->changed_ns != time_of(receipt, file))
        *line = (Line){.file = line->file};
    line->asked = true;
    return (Voucher){shaders_before(line), line->settled, line->json};
}

void receipt_confirm(Receipt *receipt, const char *file, Hash json, int64_t shaders_ns)
{
    Line *line = line_for(receipt, str_from(file));
    if (!hash_equal(line->json, json) || !line->settled)
        *line = (Line){line->file, json, time_of(receipt, file), .asked = true};
    /* A copy or a restore can leave them all newer than the JSON. */
    if (shaders_ns > line->changed_ns && shaders_ns >= line->shaders_ns)
        line->shaders_ns = later(shaders_ns, receipt->earlier_ns);
    line->confirmed = true;
}

const Swept *receipt_swept(const Receipt *receipt)
{
    return receipt->swept_ns ? &receipt->swept : NULL;
}

void receipt_note_sweep(Receipt *receipt, Swept swept)
{
    receipt->swept = swept;
    receipt->swept_ns = time_of(receipt, "shaders");
    receipt->swept_now = true;
}
