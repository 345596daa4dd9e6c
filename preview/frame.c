#include "preview/frame.h"

#include "preview/object.h"

#include <stdlib.h>

enum { QUEUE_GEOMETRY = 2000, QUEUE_LAST_OPAQUE = 2500, QUEUE_TRANSPARENT = 3000 };

typedef struct {
    Reader *reader;
    const Scene *scene;
    Frame *frame;
} Planner;

Names light_keywords(Arena *arena, const Light *light, bool with_shadows)
{
    static const struct {
        const char *plain, *with_cookie, *shadows;
    } BY_TYPE[] = {{"DIRECTIONAL", "DIRECTIONAL_COOKIE", "SHADOWS_SCREEN"},
                   {"POINT", "POINT_COOKIE", "SHADOWS_CUBE"},
                   {"SPOT", "SPOT", "SHADOWS_DEPTH"}};
    Names names = {0};
    LightType type = light ? light->type : LIGHT_DIRECTIONAL;
    VEC_PUSH(arena, names,
             light && light->cookie ? BY_TYPE[type].with_cookie : BY_TYPE[type].plain);
    Shadows shadows = light && with_shadows ? light->shadows : SHADOWS_NONE;
    if (shadows)
        VEC_PUSH(arena, names, BY_TYPE[type].shadows);
    if (shadows == SHADOWS_SOFT && type != LIGHT_DIRECTIONAL)
        VEC_PUSH(arena, names, "SHADOWS_SOFT");
    return names;
}

/* Masks the keywords that the pass ignores or never had. */
static void add_draw(Planner *planner, Draw draw, Names wanted)
{
    Arena *arena = planner->reader->arena;
    bool baked = false;
    VEC_EACH (keyword, draw.pass->keywords)
        baked |= str_in(str_from(*keyword), "LIGHTMAP_ON DYNAMICLIGHTMAP_ON") &&
                 object_has(draw.object, *keyword);
    VEC_EACH (keyword, draw.pass->keywords)
        if ((object_has(draw.object, *keyword) || names_find(&wanted, *keyword) >= 0) &&
            !(baked && str_in(str_from(*keyword), "LIGHTPROBE_SH VERTEXLIGHT_ON")))
            VEC_PUSH(arena, draw.keywords, *keyword);
    names_sort(&draw.keywords);
    VEC_PUSH(arena, planner->frame->draws, draw);
}

static void add_main_draw(Planner *planner, Phase phase, const Object *object,
                          const BuiltPass *pass)
{
    Arena *arena = planner->reader->arena;
    const Scene *scene = planner->scene;
    const Light *light = scene->main_light;
    light = light && light_reaches(light, object) ? light : NULL;
    Names wanted = light_keywords(arena, light, object->receives_shadows);
    bool per_vertex = false, per_pixel = false;
    VEC_EACH (other, scene->lights) {
        per_vertex |= other->per_vertex;
        per_pixel |= !other->per_vertex && other->type != LIGHT_DIRECTIONAL;
    }
    if (per_vertex)
        VEC_PUSH(arena, wanted, "VERTEXLIGHT_ON");
    if ((per_pixel || per_vertex) && !object_has(object, "_ADDITIONAL_LIGHTS") &&
        !object_has(object, "_ADDITIONAL_LIGHTS_VERTEX"))
        VEC_PUSH(arena, wanted, per_pixel ? "_ADDITIONAL_LIGHTS" : "_ADDITIONAL_LIGHTS_VERTEX");
    if (text_equal(pass->role, "shadow") && !object_has(object, "SHADOWS_CUBE"))
        VEC_PUSH(arena, wanted, "SHADOWS_DEPTH");
    add_draw(planner, (Draw){phase, object, pass, light, {0}}, wanted);
}

static void add_further_lights(Planner *planner, const Object *object, const BuiltPass *pass)
{
    VEC_EACH (light, planner->scene->lights)
        if (light != planner->scene->main_light && !light->per_vertex &&
            light_reaches(light, object))
            add_draw(planner, (Draw){PHASE_FORWARD, object, pass, light, {0}},
                     light_keywords(planner->reader->arena, light, object->receives_shadows));
}

static void add_casters(Planner *planner, const Object *object)
{
    const Scene *scene = planner->scene;
    VEC_EACH (light, scene->lights) {
        const char *keyword = light->type == LIGHT_POINT ? "SHADOWS_CUBE" : "SHADOWS_DEPTH";
        VEC_EACH (pass, object->material->passes)
            if (light->shadows && object->casts_shadows && text_equal(pass->role, "shadow"))
                add_draw(planner, (Draw){PHASE_SHADOW, object, pass, light, {0}},
                         (Names){&keyword, 1, 1});
    }
}

static bool has_kind(const Object *object, const char *kind)
{
    VEC_EACH (pass, object->material->passes)
        if (text_equal(pass->kind, kind))
            return true;
    return false;
}

/* The kind of pass that each path starts with. */
static const char *const FIRST_KINDS[] = {"forward_base", "forward_single", "deferred",
                                          "prepass_base", "meta"};

static RenderPath choose_path(Planner *planner, const Object *object)
{
    const Scene *scene = planner->scene;
    RenderPath path = scene->path;
    bool like_the_rest = object->receives_shadows;
    VEC_EACH (light, scene->lights)
        like_the_rest &= light_reaches(light, object);
    bool can_draw = has_kind(object, FIRST_KINDS[path]);
    if (path == PATH_META || (can_draw && (path <= PATH_SINGLE || like_the_rest)))
        return path;
    bool single = !has_kind(object, "forward_base") && has_kind(object, "forward_single");
    if (!can_draw && path != PATH_FORWARD)
        diag_note(planner->reader->diags, (Pos){0}, ID_OTHER_PATH,
                  "'%s' has no pass %s, so it is drawn forward", object->material->name,
                  FIRST_KINDS[path]);
    return single ? PATH_SINGLE : PATH_FORWARD;
}

static void add_path(Planner *planner, const Object *object)
{
    static const struct {
        const char *kind;
        RenderPath path;
        Phase phase;
    } STEPS[] = {
        {"forward_base", PATH_FORWARD, PHASE_FORWARD},
        {"forward_single", PATH_SINGLE, PHASE_FORWARD},
        {"deferred", PATH_DEFERRED, PHASE_GBUFFER},
        {"prepass_base", PATH_PREPASS, PHASE_GBUFFER},
        {"prepass_final", PATH_PREPASS, PHASE_RESOLVE},
        {"meta", PATH_META, PHASE_FORWARD},
    };
    RenderPath path = choose_path(planner, object);
    size_t before = planner->frame->draws.count;
    VEC_EACH (pass, object->material->passes) {
        for (size_t i = 0; i < COUNT_OF(STEPS); i++)
            if (STEPS[i].path == path && text_equal(STEPS[i].kind, pass->kind))
                add_main_draw(planner, STEPS[i].phase, object, pass);
        if (path == PATH_FORWARD && text_equal(pass->kind, "forward_add"))
            add_further_lights(planner, object, pass);
        if (path != PATH_META && !*pass->kind)
            add_main_draw(planner, PHASE_FORWARD, object, pass);
    }
    if (planner->frame->draws.count == before)
        diag_error(planner->reader->diags, (Pos){0}, ID_NOT_BUILT,
                   "'%s' has no pass that the %.*s path draws; see --path, and a scene's 'draw'",
                   object->material->name, STR_ARG(choice_at(RENDER_PATHS, (int)path)));
}

static void add_named_pass(Planner *planner, const Node *name)
{
    Names known = {0};
    bool found = !planner->scene->objects.count;
    VEC_EACH (object, planner->scene->objects) {
        VEC_EACH (pass, object->material->passes) {
            VEC_PUSH(planner->reader->arena, known, pass->name);
            if (!text_equal_fold(pass->name, name->text))
                continue;
            found = true;
            if (text_equal(pass->role, "additive"))
                add_further_lights(planner, object, pass);
            else
                add_main_draw(planner, PHASE_FORWARD, object, pass);
        }
    }
    if (!found)
        reader_error(planner->reader, name, ID_UNKNOWN_PASS, "no object has a pass '%s'%s",
                     name->text, names_suggest(planner->reader->arena, &known, name->text));
}

/* From a tag such as "Transparent+1", else from whether the material blends. */
static long queue_of(Arena *arena, const BuiltMaterial *material)
{
    static const long QUEUES[] = {1000, QUEUE_GEOMETRY, 2450, QUEUE_TRANSPARENT, 4000};
    const char *tag = json_text_at(json_object_get(material->json, "tags"), "Queue");
    size_t length = strcspn(tag, "+- ");
    int index = choice_index("Background Geometry AlphaTest Transparent Overlay",
                             str_dup(arena, (Str){tag, length}));
    if (index >= 0)
        return QUEUES[index] + strtol(tag + length, NULL, 10) % QUEUE_GEOMETRY;
    if (char_is_digit(*tag))
        return strtol(tag, NULL, 10);
    VEC_EACH (pass, material->passes)
        if (!*pass->role || text_equal(pass->role, "base"))
            return text_equal(json_text_at(pass->state, "blend_dst"), "zero") ? QUEUE_GEOMETRY
                                                                              : QUEUE_TRANSPARENT;
    return QUEUE_GEOMETRY;
}

typedef struct {
    const Object *object;
    long queue;
    float view_z; /* the farther, the less */
} Ranked;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->queue != b->queue)
        return a->queue < b->queue ? -1 : 1;
    if (a->queue > QUEUE_LAST_OPAQUE && a->view_z != b->view_z)
        return a->view_z < b->view_z ? -1 : 1;
    return (a->object > b->object) - (a->object < b->object);
}

const Frame *frame_plan(Reader *reader, const Scene *scene)
{
    size_t errors = reader->diags->errors, count = scene->objects.count;
    Planner planner = {reader, scene, NEW(reader->arena, Frame)};
    planner.frame->scene = scene;
    Ranked *order = NEW_ARRAY(reader->arena, Ranked, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Object *object = &scene->objects.items[i];
        vec4s centre = object->placements.items[0].to_world.col[3];
        order[i] = (Ranked){object, queue_of(reader->arena, object->material),
                            glms_mat4_mulv(scene->camera.view, centre).z};
    }
    qsort(order, count, sizeof *order, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        if (scene->path != PATH_META)
            add_casters(&planner, order[i].object);
        if (!scene->draw.count)
            add_path(&planner, order[i].object);
    }
    VEC_EACH (name, scene->draw)
        add_named_pass(&planner, *name);
    return errors == reader->diags->errors ? planner.frame : NULL;
}
