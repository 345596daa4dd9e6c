#include "output/post_tool.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "base/system.h"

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

static Hash mix_file(Hash hash, const char *path)
{
    Arena *scratch = arena_create();
    Str content;
    fs_read(scratch, path, SIZE_MAX, &content);
    hash = hash_mix(hash, content);
    arena_destroy(scratch);
    return hash;
}

static const char *find_program(const PostTool *tool, const char *name)
{
    Output *output = tool->output;
    const char *path = subprocess_find(output->arena, name, output->workspace->project->root);
    if (!path)
        diag_fail(output->diags, EXIT_ENVIRONMENT, tool->post->pos, ID_POST_TOOL,
                  "there is no program '%s' %s", name,
                  strchr(name, '/') ? "that can be run" : "on PATH");
    return path;
}

static bool mix_version(PostTool *tool)
{
    Arena *arena = tool->output->arena;
    const Project *project = tool->output->workspace->project;
    const char *program = find_program(tool, tool->post->version.items[0]),
               *log = scratch_file(tool, arena, "version", "log");
    if (!program)
        return false;
    Subprocess process = subprocess_start(arena, program, &tool->post->version, project->root, log,
                                          project->time_limit);
    subprocess_wait(arena, &process, 1);
    Str printed = take_file(arena, log);
    tool->identity = hash_mix(tool->identity, printed);
    return !process.failure ||
           diag_fail(tool->output->diags, EXIT_ENVIRONMENT, tool->post->pos, ID_POST_TOOL,
                     "the 'version' command %s", describe_failure(arena, process.failure, printed));
}

PostTool *post_tool_open(Output *output, const PostCommand *post)
{
    PostTool *tool = NEW(output->arena, PostTool);
    *tool = (PostTool){.output = output, .post = post};
    if (!(tool->program = find_program(tool, post->command.items[0])))
        return NULL;
    tool->identity = hash_mix(hash_of(str_from(post->target->name)), str_from(post->extension));
    VEC_EACH (argument, post->command)
        tool->identity =
            mix_file(hash_mix(tool->identity, str_from(*argument)),
                     argument == post->command.items
                         ? tool->program
                         : path_join(output->arena, output->workspace->project->root, *argument));
    return !post->version.count || mix_version(tool) ? tool : NULL;
}

typedef struct {
    PostRun *run;
    const char *input, *output, *log;
} Slot;

static Subprocess start(const PostTool *tool, Arena *arena, Slot *slot, PostRun *run)
{
    const Target *target = tool->post->target;
    const Project *project = tool->output->workspace->project;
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
    return subprocess_start(arena, tool->program, &arguments, project->root, slot->log,
                            project->time_limit);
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

void post_tool_run(const PostTool *tool, Arena *arena, PostRun *runs, size_t count, int jobs)
{
    size_t width = (size_t)jobs, next = 0;
    Subprocess *processes = NEW_ARRAY(arena, Subprocess, width);
    Slot *slots = NEW_ARRAY(arena, Slot, width);
    for (bool ok = true;;) {
        for (size_t i = 0; i < width && ok && next < count && !system_interrupted(); i++) {
            if (processes[i].id)
                continue;
            processes[i] = start(tool, arena, &slots[i], &runs[next++]);
            ok = processes[i].id || finish(arena, &slots[i], processes[i].failure);
        }
        size_t ended = subprocess_wait(arena, processes, width);
        if (ended == width)
            return;
        ok &= finish(arena, &slots[ended], processes[ended].failure);
    }
}
