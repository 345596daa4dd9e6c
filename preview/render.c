#include "preview/render.h"

#include "preview/draw.h"
#include "preview/state.h"
#include "preview/supply.h"
#include "preview/texture.h"

typedef struct {
    Gpu *gpu;
    Arena *arena;
    const Frame *frame;
    const Scene *scene;
    Values *view;               /* the scene's and the camera's */
    Values *lights[MAX_LIGHTS]; /* each over `view` */
    GLuint depth;
} Renderer;

static GLuint buffer(const Renderer *renderer, Buffer which)
{
    return texture_target(renderer->gpu, TARGET_COLOR, (int)which, renderer->scene->width,
                          renderer->scene->height);
}

/* `depth` may be 0, and has a stencil unless it is a shadow map. */
static void attach(const GLuint *colors, int count, GLuint depth, bool with_stencil)
{
    GLenum buffers[GBUFFER_TARGETS] = {GL_NONE};
    for (int i = 0; i < GBUFFER_TARGETS; i++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                               i < count ? colors[i] : 0, 0);
        buffers[i] = i < count ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_TEXTURE_2D,
                           with_stencil ? depth : 0, 0);
    glDrawBuffers(GBUFFER_TARGETS, buffers);
    glReadBuffer(buffers[0]);
    state_reset();
}

static void draw_into(const Renderer *renderer, Buffer which, bool with_depth)
{
    attach((GLuint[]){buffer(renderer, which)}, 1, with_depth ? renderer->depth : 0, true);
}

static void clear(const Renderer *renderer, Buffer which, vec4s color)
{
    draw_into(renderer, which, false);
    glClearBufferfv(GL_COLOR, 0, color.raw);
}

static Values *light_values(const Renderer *renderer, const Light *light)
{
    return light ? renderer->lights[light - renderer->scene->lights.items] : renderer->view;
}

static void draw_one(const Renderer *renderer, const Draw *draw, const Values *engine, int targets)
{
    draw_object(renderer->gpu, draw,
                supply_object(renderer->arena, engine, renderer->scene, draw->object), targets);
}

static void draw_shadow_map(Renderer *renderer, const Light *light)
{
    const Scene *scene = renderer->scene;
    Gpu *gpu = renderer->gpu;
    Values *values = light_values(renderer, light);
    bool cube = light->type == LIGHT_POINT;
    int number = (int)(light - scene->lights.items), size = shadow_view_size(scene, light);
    int whole = cube ? size : scene->shadow_size;
    GLuint depth = texture_target(gpu, TARGET_SHADOW, cube ? -1 : number, whole, whole);
    GLuint map = cube ? texture_target(gpu, TARGET_DISTANCE_CUBE, number, size, size) : depth;
    attach(NULL, 0, depth, false);
    for (int i = 0; i < shadow_view_count(scene, light); i++) {
        state_reset();
        if (cube) {
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                   GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, map, 0);
            glDrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
            glClearBufferfv(GL_COLOR, 0, glms_vec4_one().raw);
        }
        if (cube || i == 0)
            glClear(GL_DEPTH_BUFFER_BIT);
        glViewport(cube ? 0 : i % 2 * size, cube ? 0 : i / 2 * size, size, size);
        Camera camera = shadow_view(scene, light, i);
        const Values *view = supply_camera(renderer->arena, values, &camera, size, size);
        VEC_EACH (draw, renderer->frame->draws)
            if (draw->phase == PHASE_SHADOW && draw->light == light)
                draw_one(renderer, draw, view, cube);
    }
    values_put(values, cube ? "mg_ShadowCube" : "mg_ShadowMap", (Setting){.handle = map});
}

static void draw_phase(const Renderer *renderer, Phase phase, int targets)
{
    /* Only variants with a shadow mask write it, so in the G-buffer they must come last. */
    for (int late = 0; late < 2; late++)
        VEC_EACH (draw, renderer->frame->draws)
            if (draw->phase == phase &&
                late == (phase == PHASE_GBUFFER &&
                         names_find(&draw->keywords, "SHADOWS_SHADOWMASK") >= 0))
                draw_one(renderer, draw, light_values(renderer, draw->light), targets);
}

static void draw_with(const Renderer *renderer, const char *shader, Names defines,
                      const char *one_more, const Values *values)
{
    if (one_more)
        VEC_PUSH(renderer->arena, defines, one_more);
    if (renderer->scene->hdr)
        VEC_PUSH(renderer->arena, defines, "UNITY_HDR_ON");
    draw_screen(renderer->gpu, shader, &defines, values);
}

static void draw_lights(const Renderer *renderer, const char *define, GLenum source,
                        GLenum destination)
{
    glEnable(GL_BLEND);
    glBlendFunc(source, destination);
    VEC_EACH (light, renderer->scene->lights)
        draw_with(renderer, "light.frag", light_keywords(renderer->arena, light, true), define,
                  light_values(renderer, light));
}

/* Clears all the targets, and binds them with `first` in place of target 0. */
static void begin_gbuffer(const Renderer *renderer, Buffer first)
{
    enum { EMISSION = 3, SHADOW_MASK = 4 };
    GLuint targets[GBUFFER_TARGETS];
    for (int i = 0; i < GBUFFER_TARGETS; i++) {
        bool white = i == SHADOW_MASK || (i == EMISSION && !renderer->scene->hdr);
        clear(renderer, BUFFER_GBUFFER0 + i, glms_vec4_broadcast(white));
        targets[i] = buffer(renderer, i ? (Buffer)(BUFFER_GBUFFER0 + i) : first);
        values_put(renderer->view, text_format(renderer->arena, "gbuffer%d", i),
                   (Setting){.handle = targets[i]});
    }
    attach(targets, GBUFFER_TARGETS, renderer->depth, true);
}

static void draw_deferred(const Renderer *renderer)
{
    begin_gbuffer(renderer, BUFFER_GBUFFER0);
    draw_phase(renderer, PHASE_GBUFFER, GBUFFER_TARGETS);
    draw_into(renderer, BUFFER_COLOR, false);
    draw_with(renderer, "emission.frag", (Names){0}, NULL, renderer->view);
    draw_lights(renderer, NULL, GL_ONE, GL_ONE);
    glBlendFuncSeparate(GL_ONE_MINUS_SRC_ALPHA, GL_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (renderer->scene->fog_keyword)
        draw_with(renderer, "fog.frag", (Names){0}, renderer->scene->fog_keyword, renderer->view);
}

static void draw_prepass(const Renderer *renderer)
{
    bool hdr = renderer->scene->hdr;
    begin_gbuffer(renderer, BUFFER_GBUFFER0);
    draw_phase(renderer, PHASE_GBUFFER, 1);
    clear(renderer, BUFFER_LIGHT, glms_vec4_broadcast(!hdr));
    draw_lights(renderer, "PREPASS", hdr ? GL_ONE : GL_DST_COLOR, hdr ? GL_ONE : GL_ZERO);
    values_put(renderer->view, "mg_LightBuffer",
               (Setting){.handle = buffer(renderer, BUFFER_LIGHT)});
    draw_into(renderer, BUFFER_COLOR, true);
    draw_phase(renderer, PHASE_RESOLVE, 1);
}

/* Balls that stand for the solid objects, so that the floor can darken under them. */
static void add_occluders(const Renderer *renderer, Values *values)
{
    const Object *last = NULL;
    VEC_EACH (draw, renderer->frame->draws) {
        MeshShape shape = draw->object->mesh.shape;
        if (draw->phase != PHASE_SHADOW || draw->object == last || shape > MESH_CUBE)
            continue;
        last = draw->object;
        mat4s to_world = last->placements.items[0].to_world;
        float radius = cbrtf(fabsf(glms_mat4_det(to_world))) * (shape == MESH_CUBE ? 1.24F : 1);
        values_add_vector(values, "occluders", glms_vec4(glms_vec3(to_world.col[3]), radius));
    }
}

static void draw_floor(const Renderer *renderer)
{
    const Scene *scene = renderer->scene;
    Values *values = values_create(renderer->arena, light_values(renderer, scene->main_light));
    values_add_vector(values, "floor_color", scene->floor);
    values_add_vector(values, "background", scene->background);
    add_occluders(renderer, values);
    draw_into(renderer, BUFFER_COLOR, true);
    glEnable(GL_DEPTH_TEST);
    draw_with(renderer, "floor.frag", light_keywords(renderer->arena, scene->main_light, true),
              scene->fog_keyword, values);
}

static void draw_scene(Renderer *renderer)
{
    const Scene *scene = renderer->scene;
    VEC_EACH (light, scene->lights)
        if (light->shadows)
            draw_shadow_map(renderer, light);
    glViewport(0, 0, scene->width, scene->height);
    if (scene->buffer != BUFFER_COLOR)
        clear(renderer, scene->buffer, glms_vec4_zero());
    clear(renderer, BUFFER_COLOR, scene->background);
    draw_into(renderer, BUFFER_COLOR, true);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (scene->draw.count) {
        begin_gbuffer(renderer, scene->buffer == BUFFER_GBUFFER0 ? BUFFER_GBUFFER0 : BUFFER_COLOR);
        draw_phase(renderer, PHASE_FORWARD, GBUFFER_TARGETS);
        return;
    }
    if (scene->path == PATH_DEFERRED)
        draw_deferred(renderer);
    if (scene->path == PATH_PREPASS)
        draw_prepass(renderer);
    if (scene->floor.w > 0 && scene->path != PATH_META)
        draw_floor(renderer);
    draw_into(renderer, BUFFER_COLOR, true);
    draw_phase(renderer, PHASE_FORWARD, 1);
}

static Image read_back(const Renderer *renderer)
{
    const Scene *scene = renderer->scene;
    draw_into(renderer, scene->buffer, false);
    if (scene->buffer == BUFFER_DEPTH)
        draw_with(renderer, "depth.frag", (Names){0}, NULL, renderer->view);
    Image image = image_create(renderer->arena, scene->width, scene->height, glms_vec4_zero());
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_FLOAT, image.pixels);
    bool clamped = !scene->hdr && scene->buffer == BUFFER_COLOR;
    for (vec4s *pixel = image.pixels; pixel < image_at(&image, 0, image.height); pixel++) {
        *pixel = clamped ? glms_vec4_clamp(*pixel, 0, 1) : *pixel;
        *pixel = scene->alpha_only ? vector4(pixel->w, pixel->w, pixel->w, 1) : *pixel;
    }
    return image;
}

static bool all_built(Gpu *gpu, Arena *arena, const Frame *frame)
{
    VEC_EACH (draw, frame->draws)
        if (!pass_find_variant(draw->pass, &draw->keywords))
            return diag_error(gpu->reader->diags, (Pos){0}, ID_NOT_BUILT,
                              "'%s' is not drawn, as its pass %s with %s was not built",
                              draw->object->material->name, draw->pass->name,
                              draw->keywords.count ? names_join(arena, &draw->keywords, " ")
                                                   : "no keywords");
    return true;
}

bool render_frame(Gpu *gpu, Arena *arena, const Frame *frame, Image *image)
{
    Diags *diags = gpu->reader->diags;
    size_t errors = diags->errors;
    const Scene *scene = frame->scene;
    if (!all_built(gpu, arena, frame))
        return false;
    Renderer renderer = {.gpu = gpu, .arena = arena, .frame = frame, .scene = scene};
    renderer.view = supply_camera(arena, supply_scene(arena, scene), &scene->camera, scene->width,
                                  scene->height);
    for (size_t i = 0; i < scene->lights.count; i++)
        renderer.lights[i] = supply_light(arena, renderer.view, scene, &scene->lights.items[i]);
    renderer.depth = texture_target(gpu, TARGET_DEPTH, 0, scene->width, scene->height);
    values_put(renderer.view, "depth_buffer", (Setting){.handle = renderer.depth});
    draw_scene(&renderer);
    *image = read_back(&renderer);
    GLenum failure = glGetError();
    if (failure && errors == diags->errors)
        diag_fail(diags, EXIT_ENVIRONMENT, (Pos){0}, ID_DRIVER, "drawing failed with GL error 0x%x",
                  failure);
    return errors == diags->errors;
}
