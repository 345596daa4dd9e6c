#include "output/post_tool.h"

#include "base/fs.h"
#include "base/os/os.h"
#include "base/path.h"
#include "base/subprocess.h"

enum { LONGEST_LOG = 2000 };

/* The output folder is locked, and whatever a killed build leaves there is swept by the next. */
static const char *scratch_file(const PostTool *tool, Arena *arena, const char *name,
                                const char *ending)
{
    return text_format(arena, "%s/" FS_TEMPORARY_PREFIX "%s.%s", tool->output->real_folder, name,
                       ending);
}

static Str take_file(Arena *arena, const char *path)
{
    Str content;
    fs_read(arena, path, UINT32_MAX, &content);
    fs_remove(path);
    return content;
}

static const char *describe_failure(Arena *arena, const char *failure, Str log)
{
    log = str_trim(log);
    return text_format(arena, "%s%s%.*s", failure, log.len ? ":\n" : "",
                       (int)(log.len < LONGEST_LOG ? log.len : LONGEST_LOG), log.ptr);
}

/* Gives the identity with the file's bytes, and makes the file an input of the build. */
static Hash mix_file(const PostTool *tool, Hash identity, const char *path)
{
    Arena *scratch = arena_create();
    identity =
        hash_mix(identity, sources_track(tool->output->workspace->reader.sources, scratch, path));
    arena_destroy(scratch);
    return identity;
}

static const char *find_program(const PostTool *tool, const char *name)
{
    Output *output = tool->output;
    const char *root = output->workspace->project->root,
               *path = subprocess_find(output->arena, name, root);
    if (path)
        return path;
    if (path_name(name) != name) /* so that --watch sees it come */
        mix_file(tool, tool->identity, path_join(output->arena, root, name));
    diag_fail(output->diags, EXIT_ENVIRONMENT, tool->post->pos, ID_POST_TOOL,
              "there is no program '%s' %s", name,
              path_name(name) != name ? "that can be run" : "on PATH");
    return NULL;
}

/* The parts of an argument that may name a file, the whole first: those between the marks of
 * --config=FILE, /cfg:FILE, @FILE and -Wl,FILE,x, and the ends of -IFILE and /FIFILE. */
static Names argument_parts(Arena *arena, const char *argument)
{
    enum { LONGEST_FLAG = 3 };
    static const char MARKS[] = "=:,;@";
    Names parts = {0};
    VEC_PUSH(arena, parts, argument);
    for (const char *at = argument; *at; at++) {
        if (at != argument && !strchr(MARKS, at[-1]) &&
            !(strchr("-/", *argument) && at > argument + 1 && at <= argument + LONGEST_FLAG))
            continue;
        names_add(arena, &parts, at);
        names_add(arena, &parts, str_dup(arena, (Str){at, strcspn(at, MARKS)}));
    }
    return parts;
}

static Hash mix_argument(const PostTool *tool, Hash identity, const char *argument)
{
    Arena *arena = tool->output->arena;
    Names parts = argument_parts(arena, argument);
    identity = hash_mix(identity, str_from(argument));
    VEC_EACH (part, parts) {
        const char *path = path_join(arena, tool->output->workspace->project->root, *part);
        FsKind kind = fs_info(path).kind;
        /* Only what looks like a file's name is waited for, or "/T" would make "/" an input. */
        if (kind == FS_ABSENT && strchr(path_name(*part), '.') && !strpbrk(*part, "{=") &&
            !path_is_absolute(*part) && **part != '-')
            mix_file(tool, identity, path);
        if (kind == FS_FILE)
            identity = mix_file(tool, identity, path);
        else if (part == parts.items)
            identity = hash_mix(identity, str_from(""));
    }
    return identity;
}

static Hash mix_command(const PostTool *tool, Hash identity, const Names *command,
                        const char *program)
{
    identity = mix_file(tool, hash_mix(identity, str_from(command->items[0])), program);
    for (size_t i = 1; i < command->count; i++)
        identity = mix_argument(tool, identity, command->items[i]);
    return identity;
}

static bool mix_input(PostTool *tool, const PostInput *input)
{
    Arena *arena = tool->output->arena;
    FsTree tree = fs_walk(arena, input->path, NULL, NULL);
    if (!tree.folders.count)
        VEC_PUSH(arena, tree.files, input->path);
    VEC_EACH (folder, tree.folders)
        tool->identity = mix_file(tool, tool->identity, *folder);
    VEC_EACH (file, tree.files)
        tool->identity = mix_file(tool, tool->identity, *file);
    if (tree.obstacles.count)
        return diag_error(tool->output->diags, input->pos, ID_READ, "cannot read '%s': %s",
                          tree.obstacles.items[0].path, tree.obstacles.items[0].error);
    return fs_info(input->path).kind != FS_ABSENT ||
           diag_error(tool->output->diags, input->pos, ID_READ, "there is no file or folder '%s'",
                      input->path);
}

static Subprocess launch(const PostTool *tool, Arena *arena, const char *program, Names arguments,
                         const char *log)
{
    const Project *project = tool->output->workspace->project;
    return subprocess_start(arena,
                            &(Launch){program, arguments, log, project->root, project->time_limit});
}

static bool mix_version(PostTool *tool)
{
    Arena *arena = tool->output->arena;
    const Names *command = &tool->post->version;
    const char *program = find_program(tool, command->items[0]),
               *log = scratch_file(tool, arena, "version", "log");
    if (!program)
        return false;
    /* Only what it prints counts, but its files are inputs of the build. */
    mix_command(tool, tool->identity, command, program);
    Subprocess process = launch(tool, arena, program, *command, log);
    subprocess_wait(arena, &process, 1);
    Str printed = take_file(arena, log);
    tool->identity = hash_mix(tool->identity, printed);
    return !process.failure ||
           diag_fail(tool->output->diags, EXIT_ENVIRONMENT, tool->post->pos, ID_POST_TOOL,
                     "the 'version' command %s", describe_failure(arena, process.failure, printed));
}

PostTool *post_tool_open(Output *output, const PostCommand *post)
{
    const Sources *sources = output->workspace->reader.sources;
    PostTool *tool = NEW(output->arena, PostTool);
    *tool = (PostTool){.output = output, .post = post, .first_file = sources->tracked.count};
    if (!(tool->program = find_program(tool, post->command.items[0])))
        return NULL;
    tool->identity = mix_command(
        tool, hash_mix(hash_of(str_from(post->target->name)), str_from(post->extension)),
        &post->command, tool->program);
    bool ok = true;
    VEC_EACH (input, post->inputs)
        ok &= mix_input(tool, input);
    tool->end_file = sources->tracked.count;
    return ok && (!post->version.count || mix_version(tool)) ? tool : NULL;
}

static void notice_changed_files(PostTool *tool)
{
    const TrackedFile *files = tool->output->workspace->reader.sources->tracked.items;
    for (size_t i = tool->first_file; i < tool->end_file && !tool->changed; i++) {
        tool->changed = fs_info(files[i].path).changed_ns != files[i].changed_ns &&
                        !hash_equal(tracked_hash(files[i].path), files[i].hash);
        if (tool->changed)
            diag_warning(tool->output->diags, tool->post->pos, ID_POST,
                         "'%s' changed while the tool ran, so its results are not cached; if the "
                         "tool writes that file, name it in a script and not here",
                         files[i].path);
    }
}

typedef struct {
    PostRun *run;
    const char *input, *output, *log;
} Slot;

static Subprocess start(const PostTool *tool, Arena *arena, Slot *slot, PostRun *run)
{
    const Target *target = tool->post->target;
    const char *stage = stage_extension(run->stage),
               *name = text_format(arena, "%s.%s", hash_hex(run->hash).text, stage);
    *slot =
        (Slot){run, scratch_file(tool, arena, name, target->extension),
               scratch_file(tool, arena, name, text_format(arena, "out.%s", tool->post->extension)),
               scratch_file(tool, arena, name, "log")};
    const char *values[POST_VALUES] = {
        slot->input, slot->output, stage, target->can.entry_point,
        target->can.profile
            ? text_format(arena, "%s_%s", STAGES[run->stage].profile, target->can.profile)
            : NULL};
    Names arguments = post_arguments(arena, tool->post, values);
    fs_remove(slot->output);
    const char *error = fs_write(slot->input, run->input);
    if (error)
        return (Subprocess){.failure = text_format(arena, "got no input: %s", error)};
    return launch(tool, arena, tool->program, arguments, slot->log);
}

static bool finish(Arena *arena, const Slot *slot, const char *failure)
{
    Str result = take_file(arena, slot->output), log = take_file(arena, slot->log);
    fs_remove(slot->input);
    failure = failure || result.len ? failure : "wrote nothing to {output}";
    if (failure)
        slot->run->failure = describe_failure(arena, failure, log);
    else
        slot->run->result = result;
    return !failure;
}

void post_tool_run(PostTool *tool, Arena *arena, PostRun *runs, size_t count, int jobs)
{
    size_t width = (size_t)jobs, next = 0;
    Subprocess *processes = NEW_ARRAY(arena, Subprocess, width);
    Slot *slots = NEW_ARRAY(arena, Slot, width);
    for (bool ok = true;;) {
        for (size_t i = 0; i < width && ok && next < count && !os_interrupted(); i++) {
            if (processes[i].running)
                continue;
            processes[i] = start(tool, arena, &slots[i], &runs[next++]);
            ok = processes[i].running || finish(arena, &slots[i], processes[i].failure);
        }
        size_t ended = subprocess_wait(arena, processes, width);
        if (ended == width)
            break;
        ok &= finish(arena, &slots[ended], processes[ended].failure);
    }
    notice_changed_files(tool);
}
