#include "report/json.h"

#include <inttypes.h>

typedef struct {
    Arena *scratch;
    const Targets *targets;
    bool for_page;
    json_dump_callback_t write;
    void *context;
} Writer;

bool count_from_json(const json_t *json, Count *count)
{
    if (json_is_integer(json) && json_integer_value(json) >= 0)
        *count = (Count)json_integer_value(json);
    else if (json_is_real(json) && json_real_value(json) == (double)COUNT_MAX)
        *count = COUNT_MAX;
    else if (text_equal(json_string_value(json), count_text(NULL, COUNT_OVERFLOW)))
        *count = COUNT_OVERFLOW;
    else
        return false;
    return true;
}

/* 2^63 is one past jansson's integers, and exact as a real. */
static json_t *count_json(const Writer *writer, Count count)
{
    if (count > COUNT_MAX)
        return json_string(count_text(writer->scratch, count));
    if (writer->for_page && count > (Count)1 << 53)
        return json_sprintf("%" PRIu64, count);
    return count == COUNT_MAX ? json_real((double)count) : json_integer((json_int_t)count);
}

static json_t *choice_json(const char *choices, unsigned index)
{
    Str choice = choice_at(choices, (int)index);
    return json_stringn(choice.ptr, choice.len);
}

static json_t *with_place(json_t *json, Pos pos)
{
    if (pos.source && !pos.source->builtin)
        json_object_update_new(json,
                               json_pack("{s:o, s:i}", "file", json_from_text(pos.source->path),
                                         "line", source_line(pos).line));
    return json;
}

static json_t *funnel_json(const Writer *writer, const Funnel *funnel)
{
    json_t *json = json_object();
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        json_object_set_new(json, str_dup(writer->scratch, choice_at(FUNNEL_KEYS, (int)step)),
                            count_json(writer, funnel->after[step]));
    return json;
}

static json_t *bytes_json(const Writer *writer, const Count *bytes)
{
    json_t *json = json_object();
    for (size_t i = 0; i < writer->targets->count; i++)
        json_object_set_new(json, writer->targets->items[i]->name, count_json(writer, bytes[i]));
    return json;
}

static json_t *sizes_json(const Writer *writer, const Sizes *sizes)
{
    if (!sizes->known)
        return json_null();
    return json_pack("{s:I, s:o, s:I, s:I}", "modules", (json_int_t)sizes->modules, "bytes",
                     bytes_json(writer, sizes->bytes), "instructions",
                     (json_int_t)sizes->instructions, "most_instructions",
                     (json_int_t)sizes->most_instructions);
}

static json_t *pass_json(const Writer *writer, const PassReport *pass)
{
    json_t *cuts = json_array(), *keywords = json_object();
    VEC_EACH (cut, pass->cuts)
        json_array_append_new(cuts,
                              with_place(json_pack("{s:o, s:o, s:o, s:o}", "step",
                                                   choice_json(FUNNEL_KEYS, cut->limit->step), "by",
                                                   json_from_text(cut->limit->label), "left",
                                                   count_json(writer, cut->left), "keywords",
                                                   json_from_names(&cut->keywords)),
                                         cut->limit->pos));
    VEC_EACH (keyword, pass->keywords)
        json_object_set_new(keywords, keyword->name, count_json(writer, keyword->variants));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "name", pass->name, "variants",
                     count_json(writer, funnel_built(&pass->funnel)), "funnel",
                     funnel_json(writer, &pass->funnel), "cuts", cuts, "keywords", keywords,
                     "sizes", sizes_json(writer, &pass->sizes));
}

static json_t *passes_json(const Writer *writer, const PassReports *passes)
{
    json_t *json = json_array();
    VEC_EACH (pass, *passes)
        json_array_append_new(json, pass_json(writer, pass));
    return json;
}

static json_t *absent_json(const AbsentPasses *passes)
{
    json_t *json = json_array();
    VEC_EACH (pass, *passes)
        json_array_append_new(
            json,
            with_place(json_pack("{s:s, s:s}", "name", pass->name, "by", pass->label), pass->pos));
    return json;
}

static json_t *with_materials(json_t *json, const char *first, size_t count)
{
    json_object_set_new(json, "materials", json_integer((json_int_t)count));
    if (count == 1)
        json_object_set_new(json, "material", json_from_text(first));
    return json;
}

static json_t *sets_json(const Writer *writer, const SetEffects *sets, bool summed)
{
    json_t *array = json_array();
    VEC_EACH (effect, *sets) {
        json_t *keywords = json_from_names(&effect->set->keywords);
        if (effect->set->optional)
            json_array_insert_new(keywords, 0, json_string("_"));
        json_t *json = json_pack("{s:o, s:o}", "keywords", keywords, "without",
                                 count_json(writer, effect->without));
        if (writer->for_page)
            json_object_set_new(json, "factor", json_sprintf("%.3g", effect->factor));
        json_array_append_new(array, summed
                                         ? with_materials(json, effect->material, effect->materials)
                                         : with_place(json, effect->set->pos));
    }
    return array;
}

static json_t *advice_json(const Writer *writer, const AdviceList *list, bool summed)
{
    json_t *array = json_array();
    VEC_EACH (advice, *list) {
        json_t *json =
            json_pack("{s:o, s:s, s:o}", "kind", choice_json(ADVICE_KINDS, advice->kind), "subject",
                      advice->subject, "saves", count_json(writer, advice->saves));
        if (writer->for_page)
            json_object_set_new(json, "text", json_string(advice_text(writer->scratch, advice)));
        json_array_append_new(
            array, summed ? with_materials(json, advice->material, advice->materials) : json);
    }
    return array;
}

static json_t *branches_json(const MaterialReport *material)
{
    json_t *array = json_array();
    VEC_EACH (advice, material->branches)
        json_array_append_new(
            array,
            with_place(json_pack("{s:o, s:o}", "keywords", json_from_names(&advice->keywords),
                                 "saves",
                                 material->sizes.known ? json_integer((json_int_t)advice->saves)
                                                       : json_null()),
                       advice->pos));
    return array;
}

static json_t *material_json(const Writer *writer, const MaterialReport *material)
{
    const WorkItem *item = material->item;
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name",
        json_from_text(item->name), "file", json_from_text(item->plan->material->source->path),
        "variants", count_json(writer, item->variants), "funnel",
        funnel_json(writer, &material->funnel), "sizes", sizes_json(writer, &material->sizes),
        "passes", passes_json(writer, &material->passes), "dropped",
        passes_json(writer, &material->dropped), "absent", absent_json(&material->absent), "sets",
        sets_json(writer, &material->sets, false), "advice",
        advice_json(writer, &material->advice, false), "branches", branches_json(material));
}

static json_t *delta_json(const Writer *writer, const Delta *delta)
{
    return json_pack("{s:o*, s:o, s:o}", "name", delta->name ? json_from_text(delta->name) : NULL,
                     "before", count_json(writer, delta->before), "after",
                     count_json(writer, delta->after));
}

static json_t *deltas_json(const Writer *writer, const Deltas *deltas)
{
    json_t *json = json_array();
    VEC_EACH (delta, *deltas)
        json_array_append_new(json, delta_json(writer, delta));
    return json;
}

/* `before` and `after` are NULL for a side on which there is nothing. */
static json_t *byte_change_json(const Writer *writer, const BaselineEntry *before,
                                const Sizes *after)
{
    static const Count NONE[TARGET_COUNT];
    if ((before && !before->has_bytes) || (after && !after->known))
        return json_null();
    return json_pack("{s:o, s:o}", "before", bytes_json(writer, before ? before->bytes : NONE),
                     "after", bytes_json(writer, after ? after->bytes : NONE));
}

static json_t *diff_json(const Writer *writer, const Report *report, const Diff *diff)
{
    if (!diff)
        return json_null();
    json_t *materials = json_array(), *json = delta_json(writer, &diff->variants);
    VEC_EACH (entry, diff->materials) {
        json_t *material = delta_json(writer, &entry->variants);
        json_object_update_new(
            material, json_pack("{s:s, s:o, s:o, s:o, s:o}", "change",
                                !entry->before  ? "added"
                                : !entry->after ? "removed"
                                                : "changed",
                                "passes", deltas_json(writer, &entry->passes), "keywords",
                                deltas_json(writer, &entry->keywords), "causes",
                                json_from_names(&entry->causes), "bytes",
                                byte_change_json(writer, entry->before,
                                                 entry->after ? &entry->after->sizes : NULL)));
        json_array_append_new(materials, material);
    }
    json_object_set_new(json, "bytes",
                        report->workspace->partial
                            ? json_null()
                            : byte_change_json(writer, &diff->baseline->total, &report->sizes));
    json_object_set_new(json, "materials", materials);
    return json;
}

static json_t *verdicts_json(const Verdicts *verdicts)
{
    json_t *array = json_array();
    VEC_EACH (verdict, *verdicts)
        json_array_append_new(
            array,
            with_place(json_pack("{s:o, s:o, s:o, s:o?, s:s, s:o?}", "result",
                                 choice_json(VERDICT_KINDS, verdict->kind), "measure",
                                 choice_json(MEASURE_KEYS, verdict->measure), "budget",
                                 json_from_text(verdict->budget->node->text), "material",
                                 verdict->material ? json_from_text(verdict->material) : NULL,
                                 "measured", verdict->figure, "cause",
                                 verdict->cause ? json_from_text(verdict->cause) : NULL),
                       verdict->budget->node->pos));
    return array;
}

static void write_text(const Writer *writer, const char *text)
{
    writer->write(text, strlen(text), writer->context);
}

/* Releases `json`. */
static void write_value(const Writer *writer, json_t *json)
{
    enum { DIGITS_OF_2_TO_63 = 19 };
    json_dump_callback(json, writer->write, writer->context,
                       JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(DIGITS_OF_2_TO_63));
    json_decref(json);
    arena_reset(writer->scratch);
}

static void write_field(const Writer *writer, const char *key, json_t *json)
{
    write_text(writer, text_format(writer->scratch, " \"%s\": ", key));
    write_value(writer, json);
    write_text(writer, ",\n");
}

void report_write_json(const Findings *findings, bool for_page, json_dump_callback_t write,
                       void *context)
{
    const Report *report = findings->report;
    const Project *project = report->workspace->project;
    const Diags *diags = report->workspace->reader.diags;
    Writer writer = {arena_create(), &project->targets, for_page, write, context};
    json_t *targets = json_array();
    VEC_EACH (target, project->targets)
        json_array_append_new(targets, json_string((*target)->name));
    write_text(&writer, "{\n");
    write_field(&writer, "format", json_integer(FORMAT_VERSION));
    write_field(&writer, "ok", json_boolean(!diags->errors));
    write_field(&writer, "profile",
                project->profile ? json_from_text(project->profile) : json_null());
    write_field(&writer, "targets", targets);
    write_field(&writer, "variants", count_json(&writer, funnel_built(&report->funnel)));
    write_field(&writer, "max_variants", count_json(&writer, project->max_variants));
    write_field(&writer, "funnel", funnel_json(&writer, &report->funnel));
    write_field(&writer, "sizes", sizes_json(&writer, &report->sizes));
    write_field(&writer, "sets", sets_json(&writer, &report->sets, true));
    write_field(&writer, "advice", advice_json(&writer, &report->advice, true));
    write_field(&writer, "diff", diff_json(&writer, report, findings->diff));
    write_field(&writer, "budgets", verdicts_json(&findings->verdicts));
    write_field(&writer, "failed", json_from_names(&report->workspace->failed_files));
    write_field(&writer, "diagnostics", json_from_diags(diags));
    write_text(&writer, " \"materials\": [");
    VEC_EACH (material, report->materials) {
        write_text(&writer, material == report->materials.items ? "\n  " : ",\n  ");
        write_value(&writer, material_json(&writer, material));
    }
    write_text(&writer, "\n ]\n}\n");
    arena_destroy(writer.scratch);
}

static int write_to_stream(const char *text, size_t size, void *stream)
{
    fwrite(text, 1, size, stream);
    return 0;
}

void render_json(FILE *stream, const Findings *findings)
{
    report_write_json(findings, false, write_to_stream, stream);
}
