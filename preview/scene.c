#include "preview/scene.h"

#include "preview/object.h"

static const float TINY = 1e-6F, HUGE_NUMBER = 1e9F;

static float positive(Reader *reader, const Node *map, const char *key, float fallback)
{
    return read_float(reader, node_get(map, key), TINY, HUGE_NUMBER, fallback);
}

static float any_number(Reader *reader, const Node *map, const char *key, float fallback)
{
    return read_float(reader, node_get(map, key), -HUGE_NUMBER, HUGE_NUMBER, fallback);
}

static float degrees(Reader *reader, const Node *map, const char *key, float fallback)
{
    return glm_rad(read_float(reader, node_get(map, key), 0.01F, 179, fallback));
}

static Camera read_camera(Reader *reader, const Node *node, Film film)
{
    read_mapping(reader, node, "a camera", "position target up near far fov height width jitter");
    float aspect = (float)film.width / (float)film.height;
    Camera camera = {.position =
                         read_vector(reader, node_get(node, "position"), (vec3s){{0, 0, 5}}),
                     .near = positive(reader, node, "near", 0.1F),
                     .far = positive(reader, node, "far", 100),
                     .orthographic = node_get(node, "height") || node_get(node, "width")};
    vec3s target = read_vector(reader, node_get(node, "target"), glms_vec3_zero());
    vec3s up = read_vector(reader, node_get(node, "up"), GLMS_YUP);
    camera.view = glms_lookat(camera.position, target, up);
    camera.half_height =
        camera.orthographic
            ? positive(reader, node, "height", positive(reader, node, "width", 2) / aspect) / 2
            : tanf(degrees(reader, node, "fov", 30) / 2);
    camera.half_width = positive(reader, node, "width", 2 * camera.half_height * aspect) / 2;
    const Property pair = {.name = "jitter", .type = type_named("vec2")};
    Value jitter = property_read_value(reader, &pair, node_get(node, "jitter"));
    for (size_t i = 0; i < 2 && i < jitter.numbers.count; i++)
        camera.jitter.raw[i] =
            2 * (float)jitter.numbers.items[i] / (float)(i ? film.height : film.width);
    if (glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(target, camera.position), up)) < TINY)
        reader_error(reader, node, ID_CONTRADICTION,
                     "the camera looks along its 'up', or is at its 'target'");
    if (camera.far <= camera.near)
        reader_error(reader, node, ID_CONTRADICTION, "the camera's 'far' must be beyond 'near'");
    return camera;
}

static Light read_light(Reader *reader, const Node *node)
{
    read_mapping(
        reader, node, "a light",
        "type color intensity direction position range angle inner_angle mode shadows "
        "shadow_strength bias normal_bias softness cookie cookie_size layers mask_channel");
    const Node *direction = node_get(node, "direction"), *cookie = node_get(node, "cookie");
    Light light = {
        .type = read_choice(reader, node_get(node, "type"), "light", "directional point spot", 0),
        .color =
            glms_vec3_scale(glms_vec3(read_color(reader, node_get(node, "color"), glms_vec4_one())),
                            any_number(reader, node, "intensity", 1)),
        .direction = glms_vec3_normalize(read_vector(reader, direction, (vec3s){{0, 0, -1}})),
        .position = read_vector(reader, node_get(node, "position"), glms_vec3_zero()),
        .range = positive(reader, node, "range", 10),
        .angle = degrees(reader, node, "angle", 60),
        .per_vertex = read_choice(reader, node_get(node, "mode"), "mode", "pixel vertex", 0),
        .shadows = read_choice(reader, node_get(node, "shadows"), "shadows", "none hard soft", 0),
        .shadow_strength = read_float(reader, node_get(node, "shadow_strength"), 0, 1, 1),
        .bias = any_number(reader, node, "bias", 0.03F),
        .normal_bias = any_number(reader, node, "normal_bias", 0.03F),
        .softness = any_number(reader, node, "softness", 1.5F),
        .cookie = cookie ? read_texture(reader, cookie, false) : NULL,
        .cookie_size = positive(reader, node, "cookie_size", 2),
        .layers = read_integer(reader, node_get(node, "layers"), 0, UINT32_MAX, UINT32_MAX),
        .mask_channel = (int)read_integer(reader, node_get(node, "mask_channel"), 0, 3, -1)};
    float outer = glm_deg(light.angle);
    light.inner_angle =
        glm_rad(read_float(reader, node_get(node, "inner_angle"), 0, outer + 1e-3F, 0.8F * outer));
    if (direction && glms_vec3_norm(light.direction) == 0)
        reader_error(reader, direction, ID_WRONG_TYPE, "a direction cannot be zero");
    if (light.per_vertex && (light.type != LIGHT_POINT || light.shadows || cookie))
        reader_error(reader, node_get(node, "mode"), ID_CONTRADICTION,
                     "a vertex light is a point light without shadows or a cookie");
    return light;
}

static void read_lights(Reader *reader, const Node *node, Scene *scene)
{
    Nodes lights = read_list(reader, node);
    if (lights.count > MAX_LIGHTS)
        reader_error(reader, node, ID_LIMIT, "more than the limit of %d lights", MAX_LIGHTS);
    VEC_EACH (light, lights)
        VEC_PUSH(reader->arena, scene->lights, read_light(reader, *light));
    VEC_EACH (light, scene->lights)
        if (!scene->main_light && light->type == LIGHT_DIRECTIONAL && !light->cookie)
            scene->main_light = light;
}

/* The probe gives the three colours exactly, for normals that point up, sideways and down: it is
 * equator + linear y + quadratic y^2, and y^2 is (1 - z^2 - (x^2 - y^2)) / 2. */
static void read_ambient(Reader *reader, const Node *node, Scene *scene)
{
    const vec4s black = (vec4s){{0, 0, 0, 1}};
    scene->has_probe = node && node->kind == NODE_MAP;
    if (!scene->has_probe) {
        scene->ambient = read_color(reader, node, black);
        return;
    }
    read_mapping(reader, node, "an ambient gradient", "sky equator ground");
    vec4s sky = read_color(reader, node_get(node, "sky"), black);
    vec4s ground = read_color(reader, node_get(node, "ground"), black);
    vec4s equator =
        read_color(reader, node_get(node, "equator"), glms_vec4_lerp(sky, ground, 0.5F));
    scene->ambient = black;
    for (int c = 0; c < 3; c++) {
        float quadratic = (sky.raw[c] + ground.raw[c]) / 2 - equator.raw[c];
        scene->probe[c] =
            vector4(0, (sky.raw[c] - ground.raw[c]) / 2, 0, equator.raw[c] + quadratic / 2);
        scene->probe[3 + c].z = scene->probe[6].raw[c] = -quadratic / 2;
        scene->ambient.raw[c] = equator.raw[c] + quadratic / 3;
    }
}

static void read_fog(Reader *reader, const Node *node, Scene *scene)
{
    static const char *const KEYWORDS[] = {"FOG_LINEAR", "FOG_EXP", "FOG_EXP2"};
    if (read_mapping(reader, node, "fog", "mode color density start end"))
        scene->fog_keyword =
            KEYWORDS[read_choice(reader, node_get(node, "mode"), "fog", "linear exp exp2", 0)];
    float density = read_float(reader, node_get(node, "density"), 0, HUGE_NUMBER, 0.1F);
    float start = any_number(reader, node, "start", 0), end = any_number(reader, node, "end", 10);
    if (end <= start)
        reader_error(reader, node, ID_CONTRADICTION, "the fog's 'end' must be beyond its 'start'");
    scene->fog_color = read_color(reader, node_get(node, "color"), vector4(0.5F, 0.5F, 0.5F, 1));
    scene->fog_params = vector4(density / sqrtf(GLM_LN2f), density / GLM_LN2f, -1 / (end - start),
                                end / (end - start));
}

static void read_shadow_map(Reader *reader, const Node *node, Scene *scene)
{
    read_mapping(reader, node, "a shadow map", "size splits");
    scene->shadow_size = (int)read_integer(reader, node_get(node, "size"), 4, IMAGE_MAX_SIZE, 1024);
    Nodes splits = read_list(reader, node_get(node, "splits"));
    if (splits.count > MAX_CASCADES)
        reader_error(reader, node_get(node, "splits"), ID_LIMIT,
                     "more than the limit of %d cascades", MAX_CASCADES);
    scene->cascade_count = splits.count ? (int)splits.count : 1;
    float last = 0;
    for (size_t i = 0; i < MAX_CASCADES; i++)
        last = scene->splits[i] = read_float(reader, i < splits.count ? splits.items[i] : NULL,
                                             last + TINY, HUGE_NUMBER, i ? last : 12);
}

static void read_settings(Reader *reader, const Node *node, Film film, Scene *scene)
{
    enum { MAX_DRAWN_SIZE = 4096 };
    int longest = film.width > film.height ? film.width : film.height;
    scene->samples =
        (int)read_integer(reader, node_get(node, "samples"), 1, 4, film.linear ? 1 : 2);
    while (scene->samples > 1 && scene->samples * longest > MAX_DRAWN_SIZE)
        scene->samples--;
    scene->width = film.width * scene->samples;
    scene->height = film.height * scene->samples;
    scene->exposure = positive(reader, node, "exposure", 1);
    scene->time = any_number(reader, node, "time", 0);
    scene->path = read_choice(reader, node_get(node, "path"), "path", RENDER_PATHS, PATH_FORWARD);
    scene->draw = read_words(reader, node_get(node, "draw"));
    scene->hdr = read_bool(reader, node_get(node, "hdr"), true);
    scene->alpha_only = read_choice(reader, node_get(node, "channel"), "channel", "rgb alpha", 0);
    scene->buffer =
        read_choice(reader, node_get(node, "buffer"), "buffer",
                    "color gbuffer0 gbuffer1 gbuffer2 gbuffer3 gbuffer4 light depth", 0);
    scene->background = read_color(reader, node_get(node, "background"), (vec4s){{0, 0, 0, 1}});
    scene->floor = read_color(reader, node_get(node, "floor"), glms_vec4_zero());
}

const Scene *scene_read(Reader *reader, const Catalog *catalog, Map *meshes, const Node *node,
                        Film film)
{
    size_t errors = reader->diags->errors;
    Scene *scene = NEW(reader->arena, Scene);
    read_settings(reader, node, film, scene);
    scene->camera = read_camera(reader, node_get(node, "camera"), film);
    const Node *previous = node_get(node, "previous");
    scene->previous_time = any_number(reader, previous, "time", scene->time - 1 / 60.0F);
    scene->previous_camera = scene->camera;
    if (read_mapping(reader, previous, "'previous'", "time camera position rotation scale"))
        scene->previous_camera = read_camera(
            reader, node_get(node_merge(reader->arena, node, previous), "camera"), film);
    read_ambient(reader, node_get(node, "ambient"), scene);
    read_fog(reader, node_get(node, "fog"), scene);
    read_shadow_map(reader, node_get(node, "shadow_map"), scene);
    read_lights(reader, node_get(node, "lights"), scene);
    objects_read(reader, catalog, meshes, node, !film.linear, scene);
    return errors == reader->diags->errors ? scene : NULL;
}
