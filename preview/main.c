/* matgen-preview FOLDER [FLAG=VALUE...]
 *
 * Draws the materials that are built in FOLDER. `matgen preview` starts it and passes its own flags
 * on, so this command line is no contract. With list=FILE it draws and reports nothing, and writes
 * the variants that it would draw: {material: {pass: {"KEYWORD KEYWORD": true}}}. */
#include "base/fs.h"
#include "preview/render.h"
#include "preview/sheet.h"

typedef struct {
    Reader *reader;
    const Catalog *catalog;
    Map meshes;
    Gpu gpu;
    bool quiet;
} Session;

/* What belongs to one cell lives in `arena`. NULL after a diagnostic. */
static const Frame *plan_cell(Session *session, Arena *arena, const Shot *shot, const Cell *cell)
{
    Reader reader = {arena, session->reader->diags, session->reader->sources};
    const Scene *scene =
        scene_read(&reader, session->catalog, &session->meshes, cell->view, shot->film);
    return scene ? frame_plan(&reader, scene) : NULL;
}

static json_t *child(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static void list_variants(Session *session, const Shots *shots, const char *path)
{
    Arena *scratch = arena_create();
    json_t *wanted = json_object();
    VEC_EACH (shot, *shots) {
        VEC_EACH (cell, shot->cells) {
            const Frame *frame = plan_cell(session, scratch, shot, cell);
            if (frame)
                VEC_EACH (draw, frame->draws)
                    json_object_set_new(
                        child(child(wanted, draw->object->material->name), draw->pass->name),
                        names_join(scratch, &draw->keywords, " "), json_true());
            arena_reset(scratch);
        }
    }
    Diags *diags = session->reader->diags = diags_create(session->reader->arena, stderr);
    const char *failure = fs_write(path, json_to_text(scratch, wanted));
    if (failure)
        diag_cannot_write(diags, path, failure);
    arena_destroy(scratch);
}

static bool draw_cell(Session *session, Arena *arena, const Shot *shot, const Cell *cell,
                      Image *picture)
{
    const Frame *frame = plan_cell(session, arena, shot, cell);
    if (!frame || !render_frame(&session->gpu, arena, frame, picture))
        return false;
    if (!shot->film.linear)
        image_tone_map(picture, frame->scene->exposure);
    *picture = image_shrink(arena, picture, frame->scene->samples);
    if (!shot->film.linear)
        image_encode_srgb(picture);
    return true;
}

static void draw_shot(Session *session, const Shot *shot)
{
    Arena *arena = arena_create(), *scratch = arena_create();
    Sheet sheet = shot->is_sheet ? sheet_create(arena, shot) : (Sheet){0};
    Image picture = {0};
    size_t drawn = 0;
    for (size_t i = 0; i < shot->cells.count; i++) {
        arena_reset(scratch);
        bool good = draw_cell(session, scratch, shot, &shot->cells.items[i], &picture);
        drawn += good;
        if (shot->is_sheet)
            sheet_fill(&sheet, i, good ? &picture : NULL);
    }
    picture = shot->is_sheet ? sheet.image : picture;
    const char *failure =
        drawn ? image_write(&picture, shot->format, shot->film.linear, shot->output) : NULL;
    if (failure)
        diag_cannot_write(session->reader->diags, shot->output, failure);
    else if (drawn && !session->quiet)
        printf("Drew %s: %d x %d%s\n", shot->output, picture.width, picture.height,
               shot->is_sheet ? text_format(arena, ", %zu of %zu cells", drawn, shot->cells.count)
                              : "");
    arena_destroy(scratch);
    arena_destroy(arena);
}

static void run(Session *session, const Names *flags, const char *list)
{
    Reader *reader = session->reader;
    if (list) /* the run that draws finds the same faults */
        reader->diags = diags_create(reader->arena, NULL);
    Shots shots = shots_read(reader, session->catalog, flags);
    if (list)
        list_variants(session, &shots, list);
    else if (shots.count && gpu_open(&session->gpu, reader, session->catalog))
        VEC_EACH (shot, shots)
            draw_shot(session, shot);
}

int main(int argc, char **argv)
{
    argv = os_start(&argc, argv);
    if (argc < 2 || argv[1][0] == '-') {
        fputs("This is the renderer that 'matgen preview' starts; see 'matgen preview --help'.\n",
              stderr);
        return EXIT_BAD_USAGE;
    }
    Arena *arena = arena_create();
    Reader reader = {arena, diags_create(arena, stderr), sources_create(arena)};
    Catalog catalog;
    Session session = {.reader = &reader, .catalog = &catalog, .meshes = {.arena = arena}};
    Names flags = {0};
    const char *list = NULL;
    for (int i = 2; i < argc; i++) {
        Str value = str_from(argv[i]), name = str_cut(&value, '=');
        if (str_is(name, "list"))
            list = value.ptr;
        else if (str_is(name, "quiet"))
            session.quiet = true;
        else
            VEC_PUSH(arena, flags, argv[i]);
    }
    if (catalog_open(&catalog, &reader, argv[1]))
        run(&session, &flags, list);
    catalog_close(&catalog);
    ExitStatus status = reader.diags->status;
    arena_destroy(arena);
    return (int)status;
}
