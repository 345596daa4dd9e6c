#include "base/fs.h"
#include "base/lock.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cache/upkeep.h"
#include "cli/common.h"
#include "project/discover.h"

#include <inttypes.h>
#include <time.h>

static const Flag FLAGS[] = {
    {"cache", 0, "DIR", "the cache folder (default: $MATGEN_CACHE, or .matgen)"},
    {"project", 0, "PATH", "the project whose cache it is (default: ./matgen.yaml)"},
    {"profile", 0, "NAME", "use a profile of the project"},
    {"max-size", 0, "SIZE", "gc: shrink to this, such as 500MB (default: the cache's max_size)"},
    {"max-age", 0, "AGE", "gc: remove what has not been used for this long, such as 30d"},
    {"repair", 0, NULL, "verify: remove what is damaged"},
    {0},
};

typedef struct {
    const Arguments *arguments;
    Reader reader;
    CacheSettings settings;
    uint64_t max_size, max_age;
    Store *store;
    json_t *result;
    Buf summary;
} Work;

static void add_count(Work *work, const char *field, uint64_t count)
{
    json_object_set_new(work->result, field, json_integer((json_int_t)count));
}

static const char *entries(Work *work, uint64_t count)
{
    return text_format(work->reader.arena, "%" PRIu64 " entr%s", count, count == 1 ? "y" : "ies");
}

static bool check_store(Work *work, const Store *store)
{
    static const struct {
        DiagId id;
        const char *state, *advice;
    } FAULTS[] = {
        [STORE_FAILED] = {ID_CACHE_WRITE, "cannot be used", ""},
        [STORE_DAMAGED] = {ID_CACHE_DAMAGED, "is damaged", "; run 'matgen cache verify --repair'"},
        [STORE_NEWER] = {ID_CACHE_FORMAT, "is from a newer matgen, and is left alone", ""},
    };
    return !store->fault ||
           diag_fail(work->reader.diags, EXIT_ENVIRONMENT, (Pos){0}, FAULTS[store->fault].id,
                     "the cache '%s' %s: %s%s", store->path, FAULTS[store->fault].state,
                     store->reason, FAULTS[store->fault].advice);
}

static void run_verify(Work *work)
{
    Census census = upkeep_verify(work->store);
    add_count(work, "damaged", census.damaged);
    if (census.damaged)
        store_fail(work->store, STORE_DAMAGED,
                   text_format(work->reader.arena, "the check fails for %s",
                               entries(work, census.damaged)));
    if (!work->store->fault) {
        buf_add_text(&work->summary, "No damage.\n");
    } else if (work->store->fault == STORE_DAMAGED && arguments_have(work->arguments, "repair")) {
        buf_format(&work->summary, "Repaired: %s.\n", work->store->reason);
        work->store = upkeep_rebuild(work->store);
    }
}

static void run_gc(Work *work)
{
    int64_t date =
        work->max_age == UINT64_MAX ? 0 : (int64_t)time(NULL) - (int64_t)work->max_age + 1;
    uint64_t removed = upkeep_collect(work->store, work->max_size, date).removed;
    add_count(work, "removed", removed);
    buf_format(&work->summary, "Removed %s.\n", entries(work, removed));
}

static Census merge_one(Work *work, const char *path)
{
    Diags *diags = work->reader.diags;
    if (fs_info(path).kind == FS_FOLDER)
        path = path_join(work->reader.arena, path, STORE_FILE);
    if (fs_info(path).kind != FS_FILE) {
        diag_error(diags, (Pos){0}, ID_READ, "there is no cache at '%s'", path);
        return (Census){0};
    }
    if (text_equal(fs_real_path(work->reader.arena, path),
                   fs_real_path(work->reader.arena, work->store->path)))
        return (Census){0};
    Store *from = store_open(path, false);
    Census census = upkeep_merge(work->store, from);
    if (from->fault != STORE_DAMAGED)
        check_store(work, from);
    if (from->fault == STORE_DAMAGED || census.damaged)
        diag_warning(diags, (Pos){0}, ID_CACHE_DAMAGED,
                     "the cache '%s' is damaged; only its whole entries are merged", path);
    store_close(from);
    return census;
}

static void run_merge(Work *work)
{
    const Names *operands = &work->arguments->operands;
    uint64_t before = upkeep_count(work->store), damaged = 0;
    for (size_t i = 1; i < operands->count && !work->store->fault; i++)
        damaged += merge_one(work, operands->items[i]).damaged;
    uint64_t added = upkeep_count(work->store) - before;
    add_count(work, "added", added);
    add_count(work, "damaged", damaged);
    buf_format(&work->summary, "Added %s.\n", entries(work, added));
}

typedef struct {
    const char *name;
    void (*run)(Work *work);
    const char *flags; /* those that only it takes */
} Action;

static const Action ACTIONS[] = {
    {"stats", NULL, ""},
    {"verify", run_verify, "repair"},
    {"gc", run_gc, "max-size max-age"},
    {"merge", run_merge, ""},
};

static const Action *find_action(const Arguments *arguments)
{
    const Names *operands = &arguments->operands;
    const Action *action = NULL;
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
        if (operands->count && text_equal(ACTIONS[i].name, operands->items[0]))
            action = &ACTIONS[i];
    if (!action)
        usage_error(arguments, "'cache' takes one of stats, verify, gc, merge");
    else if (action->run == run_merge && operands->count == 1)
        usage_error(arguments, "'cache merge' takes the caches to copy from");
    else if (action->run != run_merge && operands->count > 1)
        usage_error(arguments, "'cache %s' takes no path; use --cache or --project", action->name);
    for (const Flag *flag = FLAGS; action && flag->name; flag++)
        for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
            if (&ACTIONS[i] != action && arguments_have(arguments, flag->name) &&
                str_in(str_from(flag->name), ACTIONS[i].flags))
                usage_error(arguments, "--%s belongs to 'cache %s'", flag->name, ACTIONS[i].name);
    return arguments->diags->errors ? NULL : action;
}

static bool read_settings(Work *work)
{
    const Arguments *arguments = work->arguments;
    Reader *reader = &work->reader;
    Names paths = arguments_values(arguments, "project");
    const char *path = discover_project(reader, &paths);
    if (paths.count)
        return usage_error(arguments, "'%s' is no project", paths.items[0]);
    const Project *project =
        project_read(reader, path, arguments_value(arguments, "profile"), NULL);
    if (!project)
        return false;
    work->settings =
        cache_settings_override(reader, project->cache, arguments_value(arguments, "cache"), false);
    work->max_size =
        cache_read_size(reader, cli_flag_node(arguments, "max-size"),
                        work->settings.max_size ? work->settings.max_size : UINT64_MAX);
    work->max_age = cache_read_age(reader, cli_flag_node(arguments, "max-age"), UINT64_MAX);
    return !reader->diags->errors;
}

static int lock_cache(Work *work, bool alone)
{
    const char *path = path_join(work->reader.arena, work->settings.folder, STORE_LOCK_FILE);
    return lock_or_wait(work->reader.diags, path, alone);
}

static void print_result(Work *work, uint64_t count, uint64_t size)
{
    const Arguments *arguments = work->arguments;
    uint64_t limit = work->settings.max_size;
    json_object_update_new(work->result, json_pack("{s:b, s:o, s:I, s:I, s:I, s:o}", "ok",
                                                   !arguments->diags->errors, "folder",
                                                   json_from_text(work->settings.folder), "entries",
                                                   (json_int_t)count, "size", (json_int_t)size,
                                                   "max_size", (json_int_t)limit, "diagnostics",
                                                   json_from_diags(arguments->diags)));
    if (arguments_have(arguments, "json"))
        cli_print_json(arguments, json_incref(work->result));
    else if (!arguments_have(arguments, "quiet") && !arguments->diags->errors)
        printf("%s%s holds %s in %s (max_size: %s).\n", buf_str(&work->summary).ptr,
               work->settings.folder, entries(work, count), cache_size_text(arguments->arena, size),
               limit ? cache_size_text(arguments->arena, limit) : "none");
}

static void perform(Work *work, const Action *action)
{
    const char *path = path_join(work->reader.arena, work->settings.folder, STORE_FILE);
    bool creates = action->run == run_merge,
         removes = action->run == run_gc || arguments_have(work->arguments, "repair");
    if (!creates && fs_info(path).kind == FS_ABSENT) {
        if (action->run)
            add_count(work, action->run == run_gc ? "removed" : "damaged", 0);
        print_result(work, 0, 0);
        return;
    }
    fs_make_folders(work->settings.folder);
    int lock = lock_cache(work, removes);
    work->store = store_open(path, creates || removes);
    if (action->run)
        action->run(work);
    uint64_t count = upkeep_count(work->store), size = store_size(work->store);
    check_store(work, work->store);
    store_close(work->store);
    fs_unlock(lock);
    print_result(work, count, size);
}

static void run(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    Work work = {.arguments = arguments,
                 .reader = {arena, arguments->diags, sources_create(arena)},
                 .result = json_pack("{s:i}", "format", FORMAT_VERSION),
                 .summary = {.arena = arena}};
    const Action *action = find_action(arguments);
    if (action && read_settings(&work))
        perform(&work, action);
    json_decref(work.result);
}

const Command COMMAND_CACHE = {
    "cache",
    "stats | verify | gc | merge CACHE...",
    "Measure, check, shrink or combine caches",
    "stats   count the entries and their size\n"
    "verify  check every entry; the exit status is 4 if any is damaged\n"
    "gc      remove the least recently used entries\n"
    "merge   copy other cache folders, such as those of shards, into this one\n\n"
    "Examples:\n"
    "  matgen cache stats\n"
    "  matgen cache gc --max-size 500MB --max-age 30d\n"
    "  matgen cache merge shards/*\n",
    {FLAGS, OUTPUT_FLAGS},
    run,
};
