#include "schedule/record.h"

#include "base/path.h"
#include "base/wire.h"
#include "output/json_write.h"
#include "schedule/compile.h"
#include "schedule/lookups.h"
#include "schedule/result.h"

/* From the project's folder where it can be, so that a project can move. Equal keys do not mean
 * that the paths lead to the same files: schedule/lookups.h sees to that. */
static Hash mix_path(const Workspace *workspace, Hash hash, const char *path)
{
    const char *inside = path_within(workspace->project->root, path);
    return hash_mix(hash_mix_number(hash, inside != NULL), str_from(inside ? inside : path));
}

static Hash hash_files(const Workspace *workspace, Hash hash, const SourceList *files)
{
    VEC_EACH (file, *files)
        hash = hash_mix(mix_path(workspace, hash, (*file)->path), hash_str(&(*file)->hash));
    return hash;
}

/* A setting counts unless it is known not to, so that a new one can never cause a stale hit. */
static Hash hash_settings(const Workspace *workspace, Arena *scratch)
{
    static const char IRRELEVANT[] =
        "format profiles materials output emit budgets cache post max_variants time_limit";
    static const char HASHED_BY_EFFECT[] =
        "bindings targets include_dirs pass_files passes skip exclude require usage";
    const Project *project = workspace->project;
    Hash hash = hash_files(workspace, (Hash){{0}}, &workspace->setting_files);
    /* Debug shaders give the lines and the text of its defines and supplies. */
    if (project->debug && project->source)
        hash = hash_mix(mix_path(workspace, hash, project->source->path),
                        hash_str(&project->source->hash));
    hash = hash_mix(hash, hash_str(&project->bindings->hash));
    hash = hash_mix_number(hash,
                           (uint64_t)project->late.specialised << 1 | late_is_on(&project->late));
    Names keys = {0};
    VEC_EACH (entry, project->document->entries)
        if (!str_in(str_from(entry->key->text), IRRELEVANT) &&
            !str_in(str_from(entry->key->text), HASHED_BY_EFFECT))
            VEC_PUSH(scratch, keys, entry->key->text);
    names_sort(&keys);
    VEC_EACH (key, keys)
        hash = node_hash(hash_mix(hash, str_from(*key)), node_get(project->document, *key));
    VEC_EACH (folder, project->include_dirs)
        hash = mix_path(workspace, hash, *folder);
    return hash;
}

/* The variants themselves stand for every rule, skip, instance and usage file that chose them. */
static Hash hash_variants(const MaterialJob *job, Arena *scratch)
{
    Buf all = {.arena = scratch};
    wire_put_hash(&all, job->item->variants_hash);
    wire_put_u32(&all, job->choice);
    VEC_EACH (pass, job->item->plan->passes) {
        wire_put_str(&all, str_from(pass->name));
        VEC_EACH (limit, pass->space.limits)
            wire_put_str(&all, str_from(limit->label));
    }
    return hash_of(buf_str(&all));
}

Inputs record_inputs(const Workspace *workspace, const MaterialJob *job)
{
    Arena *scratch = arena_create();
    const Plan *plan = job->item->plan;
    Inputs inputs = {0};
    inputs.parts[INPUT_TOOLCHAIN] =
        STEP_KEY(workspace_open, "read",
                 STEP_KEY(compile_run, "compile", STEP_KEY(record_store, "record", (Hash){{0}})));
    inputs.parts[INPUT_FILES] = hash_files(workspace, (Hash){{0}}, &plan->material->files);
    if (plan->lender)
        inputs.parts[INPUT_FILES] =
            hash_files(workspace, inputs.parts[INPUT_FILES], &plan->lender->files);
    VEC_EACH (target, workspace->project->targets)
        inputs.parts[INPUT_TARGETS] =
            hash_mix(inputs.parts[INPUT_TARGETS], str_from((*target)->name));
    inputs.parts[INPUT_SETTINGS] = hash_settings(workspace, scratch);
    inputs.parts[INPUT_VARIANTS] = hash_variants(job, scratch);
    arena_destroy(scratch);
    return inputs;
}

Hash record_key(const Inputs *inputs)
{
    return hash_mix(hash_of(KEY_OF(*inputs)), str_from("material"));
}

/* Not a STEP_KEY: it must still be found after matgen changes. */
static Hash last_build_key(const Workspace *workspace, const MaterialJob *job)
{
    const char *profile = workspace->project->profile;
    return hash_mix(hash_mix(hash_of(str_from("last build 1")), str_from(job->item->name)),
                    str_from(profile ? profile : ""));
}

static Built *read_built(const Workspace *workspace, const MaterialJob *job, Wire *record)
{
    Arena *arena = job->arena;
    size_t targets = workspace->project->targets.count;
    Built *built = NEW(arena, Built);
    *built = (Built){.item = job->item, .json = wire_hash(record)};
    uint32_t count = wire_u32(record);
    if (count > record->rest.len)
        return NULL;
    built->modules.count = count;
    built->modules.items = arena_take(arena, count * sizeof(BuiltModule));
    ModuleFile *file = arena_take(arena, count * targets * sizeof(ModuleFile));
    VEC_EACH (module, built->modules) {
        module->spirv = wire_hash(record);
        module->stage = wire_u32(record);
        for (module->files = file; file < module->files + targets; file++) {
            file->hash = wire_hash(record);
            file->size = wire_u32(record);
        }
    }
    return record->failed ? NULL : built;
}

/* The cache folds its own part of the toolchain into keys, but not into memos. */
static Inputs with_toolchain(const Cache *cache, Inputs inputs)
{
    Hash libraries = cache_toolchain(cache);
    inputs.parts[INPUT_TOOLCHAIN] = hash_mix(inputs.parts[INPUT_TOOLCHAIN], hash_str(&libraries));
    return inputs;
}

/* Notes what the material was last built from, for record_explain. */
static void remember(const Workspace *workspace, Cache *cache, MaterialJob *job,
                     const Inputs *inputs, Str answers)
{
    Buf last = {.arena = job->arena};
    Inputs now = with_toolchain(cache, *inputs);
    buf_add(&last, &now, sizeof now);
    buf_add(&last, answers.ptr, answers.len);
    Hash key = last_build_key(workspace, job);
    Str known;
    if (!cache_get_memo(cache, job->arena, key, &known) || !str_equal(known, buf_str(&last)))
        cache_put_memo(cache, key, buf_str(&last));
}

Str record_describe(const Workspace *workspace, MaterialJob *job)
{
    job->reflection = job_reflect(job, workspace);
    return material_to_json(job->arena, job->reflection);
}

Built *record_store(const Workspace *workspace, Cache *cache, MaterialJob *job,
                    const Inputs *inputs, Str json)
{
    VEC_PUSH(job->arena, job->parts, built_json_key(hash_of(json)));
    cache_put_part(cache, built_json_key(hash_of(json)), json);

    Buf record = {.arena = job->arena};
    Lookups lookups = lookups_start(job->arena, workspace, job->item->plan);
    lookups_put(&lookups, job->code->includes, &record);
    remember(workspace, cache, job, inputs, buf_str(&record));
    size_t built_at = record.len;
    wire_put_hash(&record, hash_of(json));
    wire_put_u32(&record, (uint32_t)job->reflection->modules.count);
    VEC_EACH (module, job->reflection->modules) {
        wire_put_hash(&record, module->id);
        wire_put_u32(&record, module->stage);
        VEC_EACH (target, workspace->project->targets) {
            wire_put_hash(&record, module->files[target_index(*target)].hash);
            wire_put_u32(&record, module->files[target_index(*target)].size);
        }
    }
    VEC_EACH (diagnostic, job->diags->all) {
        wire_put_u32(&record, diagnostic->severity);
        lookups_put_pos(&lookups, diagnostic->pos, &record);
        wire_put_str(&record, str_from(diag_id_name(diagnostic->id)));
        wire_put_str(&record, str_from(diagnostic->message));
    }
    cache_put_whole(cache, record_key(inputs), buf_str(&record), &job->parts);
    return read_built(workspace, job,
                      &(Wire){{record.ptr + built_at, record.len - built_at}, false});
}

RecordState record_state(const Workspace *workspace, Cache *cache, const Plan *plan,
                         const Inputs *inputs)
{
    Arena *scratch = arena_create();
    Wire record = {0};
    RecordState state = {.found = cache_get(cache, scratch, record_key(inputs), &record.rest)};
    if (state.found) {
        Lookups lookups = lookups_start(scratch, workspace, plan);
        state.current = !lookups_check(&lookups, &record);
        state.includes = lookups.answers;
    }
    arena_destroy(scratch);
    return state;
}

Built *record_load(const Workspace *workspace, Cache *cache, MaterialJob *job, const Inputs *inputs)
{
    Wire record = {0};
    if (!cache_get(cache, job->arena, record_key(inputs), &record.rest))
        return NULL;
    Str answers = record.rest;
    Lookups lookups = lookups_start(job->arena, workspace, job->item->plan);
    if (lookups_check(&lookups, &record))
        return NULL;
    answers.len -= record.rest.len;
    Built *built = read_built(workspace, job, &record);
    Diags *warnings = diags_create(job->arena, NULL);
    while (built && record.rest.len && !record.failed) {
        Diagnostic diagnostic = {.severity =
                                     wire_u32(&record) == DIAG_NOTE ? DIAG_NOTE : DIAG_WARNING};
        if (!lookups_get_pos(&lookups, &record, &diagnostic.pos))
            return NULL;
        diagnostic.id = diag_id_named(wire_str(&record));
        if (!diagnostic.id)
            return NULL;
        diagnostic.message = str_dup(job->arena, wire_str(&record));
        diag_add(warnings, diagnostic);
    }
    diags_append(job->diags, warnings);
    if (built)
        remember(workspace, cache, job, inputs, answers);
    return built;
}

const char *record_explain(const Workspace *workspace, Cache *cache, MaterialJob *job,
                           const Inputs *inputs)
{
    const char *reasons[INPUT_COUNT] = {
        "matgen or its toolchain changed",
        text_format(job->arena,
                    job->item->plan->material->files.count > 1 || job->item->plan->lender
                        ? "'%s' or a file that it names changed"
                        : "'%s' changed",
                    job->item->plan->material->source->path),
        "the targets changed",
        ("defines, include folders, globals, pass files, late keywords, precision, debug or the "
         "profile's lighting changed"),
        "its passes or variants changed",
    };
    Wire last = {0};
    if (!cache_get_memo(cache, job->arena, last_build_key(workspace, job), &last.rest))
        return "this cache has not seen it before";
    Names changes = {0};
    Inputs now = with_toolchain(cache, *inputs);
    for (InputPart part = 0; part < INPUT_COUNT; part++)
        if (!hash_equal(wire_hash(&last), now.parts[part]))
            VEC_PUSH(job->arena, changes, reasons[part]);
    /* The files' numbers mean something only while the rest of the key is the same. */
    Lookups lookups = lookups_start(job->arena, workspace, job->item->plan);
    const char *include = changes.count ? NULL : lookups_check(&lookups, &last);
    if (include)
        VEC_PUSH(job->arena, changes, include);
    return changes.count ? names_join(job->arena, &changes, "; ")
                         : "its entries are no longer in the cache";
}
