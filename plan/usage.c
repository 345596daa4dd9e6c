#include "plan/usage.h"

static const char HEADER[] = "matgen-usage", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

typedef struct {
    Reader *reader;
    Usage *usage;
    Map seen;
    const Source *source;
    bool has_header;
} Loader;

static Pos pos_of(const Loader *loader, Str part)
{
    return (Pos){loader->source, (uint32_t)(part.ptr - loader->source->text.ptr)};
}

static bool check_words(Loader *loader, Str words, const char *what)
{
    for (size_t i = 0; i < words.len; i++)
        if (!char_is_word(words.ptr[i]) && words.ptr[i] != ' ')
            return diag_error(loader->reader->diags, pos_of(loader, (Str){words.ptr + i, 1}),
                              ID_USAGE_FILE, "%s only letters, digits and '_'", what);
    return true;
}

static bool read_variant(Loader *loader, Str line)
{
    Arena *arena = loader->reader->arena;
    Str rest = line, name = str_cut(&rest, '\t'), pass = str_trim(str_cut(&rest, '\t'));
    if (!name.len || !pass.len)
        return diag_error(loader->reader->diags, pos_of(loader, line), ID_USAGE_FILE,
                          "expected a material, a pass and keywords, with tabs between the three");
    Str keywords = str_trim(rest);
    if (!check_words(loader, pass, "the name of a pass has") ||
        !check_words(loader, keywords, "keywords are separated by spaces, and have"))
        return false;
    if (!map_add(&loader->seen, line))
        return true;
    UsedMaterial *material = map_get(&loader->usage->by_name, name);
    if (!material) {
        material = NEW(arena, UsedMaterial);
        material->name = str_dup(arena, name);
        map_put(&loader->usage->by_name, name, material);
        VEC_PUSH(arena, loader->usage->materials, material);
    }
    VEC_PUSH(arena, material->lines,
             (UsageLine){str_dup(arena, pass), keywords, pos_of(loader, line)});
    return true;
}

static bool read_line(Loader *loader, Str line)
{
    if (str_starts_with(line, BYTE_ORDER_MARK)) /* where `cat` joined two files */
        line = (Str){line.ptr + strlen(BYTE_ORDER_MARK), line.len - strlen(BYTE_ORDER_MARK)};
    Str words = str_trim(line);
    if (!words.len)
        return true;
    if (memchr(words.ptr, '\t', words.len))
        return read_variant(loader, line);
    if (words.ptr[0] == '#')
        return true;
    if (!str_is(str_cut(&words, ' '), HEADER))
        return read_variant(loader, line);
    loader->has_header = true;
    return str_is(str_trim(words), "1") ||
           diag_error(loader->reader->diags, pos_of(loader, line), ID_FORMAT,
                      "this matgen reads usage files that start with '%s 1'", HEADER);
}

static void read_file(Loader *loader, const UsageFile *file)
{
    const char *path = file->path;
    const Source *source = loader->source = sources_load(loader->reader->sources, path);
    Diags *diags = loader->reader->diags;
    if (source->error) {
        diag_error(diags, file->pos, ID_READ, "cannot read '%s': %s", path, source->error);
        return;
    }
    if (memchr(source->text.ptr, '\0', source->text.len)) {
        diag_error(diags, file->pos, ID_USAGE_FILE, "'%s' is not UTF-8 text; save it as UTF-8",
                   path);
        return;
    }
    loader->has_header = false;
    for (const char *at = source->text.ptr; *(at += strspn(at, "\r\n"));) {
        Str line = {at, strcspn(at, "\r\n")};
        if (!read_line(loader, line))
            return;
        at += line.len;
    }
    if (!loader->has_header)
        diag_error(diags, (Pos){source, 0}, ID_USAGE_FILE, "a usage file has the line '%s 1'",
                   HEADER);
}

const Usage *usage_read(Reader *reader, const UsageSetting *setting)
{
    if (!setting->files.count)
        return NULL;
    Usage *usage = NEW(reader->arena, Usage);
    *usage = (Usage){.pos = setting->pos, .by_name = {.arena = reader->arena}};
    Loader loader = {.reader = reader, .usage = usage, .seen = {.arena = arena_create()}};
    VEC_EACH (file, setting->files)
        read_file(&loader, file);
    arena_destroy(loader.seen.arena);
    return usage;
}

Mask usage_variant(const UsageLine *line, const Space *space, Mask active)
{
    Mask variant = space_always_on(space);
    for (Str rest = line->keywords; rest.len;)
        mask_set(&variant, keywords_find(space->keywords, str_cut(&rest, ' ')));
    return mask_and(variant, active);
}

/* An `or` with a row for each listed variant. The rows share their operands. */
static const Condition *listed_variants(Arena *arena, const UsedMaterial *used, const Space *space)
{
    Mask active = space_active(space);
    Condition *table = condition_create(arena, COND_OR, NULL), off_and_on = {0};
    VEC(int) columns = {0};
    for (int keyword = 0; keyword < (int)space->keywords->names.count; keyword++) {
        if (!mask_has(&active, keyword))
            continue;
        VEC_PUSH(arena, columns, keyword);
        condition_add_keyword(arena, &off_and_on, space->keywords->names.items[keyword], false);
        condition_add_keyword(arena, &off_and_on, space->keywords->names.items[keyword], true);
    }
    Map seen = {.arena = arena_create()};
    VEC_EACH (line, used->lines) {
        if (!text_equal_fold(line->pass, space->pass))
            continue;
        Mask variant = usage_variant(line, space, active);
        if (!map_add(&seen, KEY_OF(variant)))
            continue;
        Condition *row = condition_create(arena, COND_AND, NULL);
        row->operands.items = NEW_ARRAY(arena, const Condition *, columns.count);
        row->operands.count = row->operands.capacity = columns.count;
        for (size_t i = 0; i < columns.count; i++)
            row->operands.items[i] =
                off_and_on.operands.items[2 * i + mask_has(&variant, columns.items[i])];
        VEC_PUSH(arena, table->operands, row);
    }
    arena_destroy(seen.arena);
    return table;
}

void usage_limit(Arena *arena, const Usage *usage, Plan *plan)
{
    const UsedMaterial *used =
        usage ? map_get(&usage->by_name, str_from(plan->material->name.name)) : NULL;
    if (!used)
        return;
    VEC_EACH (pass, plan->passes) {
        Limit limit = {STEP_USAGE, listed_variants(arena, used, &pass->space),
                       "the usage files, which do not list it",
                       usage->pos.source ? usage->pos : used->lines.items[0].pos};
        VEC_PUSH(arena, pass->space.limits, limit);
    }
}
