#include "preview/supply.h"

#include "preview/frame.h"
#include "preview/texture.h"

static mat4s projection(const Camera *camera)
{
    float scale = camera->orthographic ? 1 : camera->near;
    float x = camera->half_width * scale, y = camera->half_height * scale;
    return glms_mat4_mul(glms_translate_make((vec3s){{camera->jitter.x, camera->jitter.y, 0}}),
                         camera->orthographic
                             ? glms_ortho(-x, x, -y, y, camera->near, camera->far)
                             : glms_frustum(-x, x, -y, y, camera->near, camera->far));
}

Values *supply_camera(Arena *arena, const Values *parent, const Camera *camera, int width,
                      int height)
{
    Values *values = values_create(arena, parent);
    mat4s to_clip = projection(camera);
    float near = camera->near, far = camera->far, w = (float)width, h = (float)height;
    values_add_matrix(values, "mg_ViewProjection", glms_mat4_mul(to_clip, camera->view));
    values_add_matrix(values, "mg_View", camera->view);
    values_add_matrix(values, "mg_InverseView", glms_mat4_inv(camera->view));
    values_add_matrix(values, "mg_Projection", to_clip);
    values_add_matrix(values, "mg_InverseProjection", glms_mat4_inv(to_clip));
    values_add_vector(values, "mg_CameraPosition", glms_vec4(camera->position, 1));
    values_add_vector(values, "mg_ProjectionParams", vector4(1, near, far, 1 / far));
    values_add_vector(values, "mg_ScreenParams", vector4(w, h, 1 + 1 / w, 1 + 1 / h));
    values_add_vector(values, "mg_DepthParams",
                      vector4(1 - far / near, far / near, 1 / far - 1 / near, 1 / near));
    values_add_vector(values, "mg_OrthoParams",
                      vector4(camera->half_width, camera->half_height, 0, camera->orthographic));
    return values;
}

static mat4s light_view(const Light *light, vec3s position)
{
    bool upright = fabsf(light->direction.y) < 0.99F;
    return glms_look(position, light->direction, upright ? GLMS_YUP : GLMS_ZUP);
}

static Camera cascade_view(const Scene *scene, const Light *light, int index)
{
    const float reach = 50;
    const Camera *camera = &scene->camera;
    float depths[] = {index ? scene->splits[index - 1] : camera->near, scene->splits[index]};
    float middle = (depths[0] + depths[1]) / 2, scale = camera->orthographic ? 1 : depths[1];
    float radius = glms_vec3_norm(
        (vec3s){{camera->half_width * scale, camera->half_height * scale, depths[1] - middle}});
    vec3s centre = glms_mat4_mulv3(glms_mat4_inv(camera->view), (vec3s){{0, 0, -middle}}, 1);
    vec3s position = glms_vec3_muladds(light->direction, -(radius + reach + 1), centre);
    return (Camera){position, light_view(light, position), 1, 1 + reach + 2 * radius, true,
                    radius,   .half_height = radius};
}

int shadow_view_count(const Scene *scene, const Light *light)
{
    return light->type == LIGHT_DIRECTIONAL ? scene->cascade_count
           : light->type == LIGHT_POINT     ? 6
                                            : 1;
}

int shadow_view_size(const Scene *scene, const Light *light)
{
    return scene->shadow_size / (shadow_view_count(scene, light) > 1 ? 2 : 1);
}

Camera shadow_view(const Scene *scene, const Light *light, int index)
{
    static const vec3s FACES[][2] = {{{{1, 0, 0}}, {{0, -1, 0}}}, {{{-1, 0, 0}}, {{0, -1, 0}}},
                                     {{{0, 1, 0}}, {{0, 0, 1}}},  {{{0, -1, 0}}, {{0, 0, -1}}},
                                     {{{0, 0, 1}}, {{0, -1, 0}}}, {{{0, 0, -1}}, {{0, -1, 0}}}};
    if (light->type == LIGHT_DIRECTIONAL)
        return cascade_view(scene, light, index);
    bool spot = light->type == LIGHT_SPOT;
    float half = spot ? tanf(light->angle / 2) : 1;
    mat4s view = spot ? light_view(light, light->position)
                      : glms_look(light->position, FACES[index][0], FACES[index][1]);
    return (Camera){light->position, view, light->range / 100, light->range,
                    false,           half, .half_height = half};
}

/* From the world to uv and depth, for a view that takes `share` of a texture's width. */
static mat4s to_texture(const Camera *view, float share, int index)
{
    int column = index % 2, row = index / 2;
    mat4s fit = glms_translate_make(
        (vec3s){{share * ((float)column + 0.5F), share * ((float)row + 0.5F), 0.5F}});
    fit = glms_scale(fit, (vec3s){{share / 2, share / 2, 0.5F}});
    return glms_mat4_mul(fit, glms_mat4_mul(projection(view), view->view));
}

static mat4s to_cookie(const Scene *scene, const Light *light)
{
    if (light->type == LIGHT_POINT)
        return glms_translate_make(glms_vec3_negate(light->position));
    float half = light->cookie_size / 2;
    Camera view =
        light->type == LIGHT_SPOT
            ? shadow_view(scene, light, 0)
            : (Camera){light->position,    light_view(light, light->position), 1, 2, true, half,
                       .half_height = half};
    return to_texture(&view, 1, 0);
}

/* `names` are those of its position, colour, falloff, axis and mask channel. */
static void add_light(Values *values, const Light *light, const char *const names[5])
{
    float outer = cosf(light->angle / 2);
    float slope = 1 / glm_max(cosf(light->inner_angle / 2) - outer, 1e-4F);
    float reach = 1 / (light->range * light->range);
    vec4s channel = glms_vec4_zero();
    if (light->mask_channel >= 0)
        channel.raw[light->mask_channel] = 1;
    values_add_vector(values, names[0],
                      light->type == LIGHT_DIRECTIONAL
                          ? glms_vec4(glms_vec3_negate(light->direction), 0)
                          : glms_vec4(light->position, 1));
    values_add_vector(values, names[1], glms_vec4(light->color, 1));
    values_add_vector(values, names[2],
                      light->type == LIGHT_SPOT ? vector4(reach, slope, -outer * slope, 0)
                                                : vector4(reach, 0, 1, 0));
    values_add_vector(values, names[3], glms_vec4(light->direction, 0));
    values_add_vector(values, names[4], channel);
}

Values *supply_light(Arena *arena, const Values *parent, const Scene *scene, const Light *light)
{
    static const char *const NAMES[] = {"mg_LightPosition", "mg_LightColor", "mg_LightFalloff",
                                        "mg_LightAxis", "mg_LightMaskChannel"};
    Values *values = values_create(arena, parent);
    add_light(values, light, NAMES);
    values_add_matrix(values, "mg_WorldToCookie", to_cookie(scene, light));
    bool cube = light->type == LIGHT_POINT;
    if (light->cookie)
        values_put(values, cube ? "mg_CookieCube" : "mg_Cookie", (Setting){.spec = light->cookie});
    int count = shadow_view_count(scene, light);
    for (int i = 0; i < MAX_CASCADES && !cube; i++) {
        int index = i < count ? i : count - 1;
        Camera view = shadow_view(scene, light, index);
        float share = (float)shadow_view_size(scene, light) / (float)scene->shadow_size;
        values_add_matrix(values, "mg_WorldToShadow", to_texture(&view, share, index));
    }
    /* A face of a cube has half as many texels, and spans 2 at a distance of 1. */
    float radius = light->softness * (cube ? 4.0F : 1.0F) / (float)scene->shadow_size;
    values_add(values, "mg_ShadowSplits", scene->splits, MAX_CASCADES);
    values_add_vector(values, "mg_ShadowParams",
                      vector4(light->shadow_strength, radius, light->bias / light->range, 0));
    values_add_vector(values, "mg_ShadowBias", vector4(light->bias, light->normal_bias, 0, 0));
    return values;
}

/* The main light first, then the other directional ones, then the rest. */
static void add_light_list(Values *values, const Scene *scene)
{
    static const char *const NAMES[] = {"mg_LightPositions", "mg_LightColors", "mg_LightFalloffs",
                                        "mg_LightAxes", "mg_LightMaskChannels"};
    uint32_t counts[3] = {0};
    for (int rank = 0; rank < 3; rank++) {
        VEC_EACH (light, scene->lights) {
            if (rank != (light == scene->main_light ? 0 : light->type == LIGHT_DIRECTIONAL ? 1 : 2))
                continue;
            add_light(values, light, NAMES);
            values_add_integers(values, "mg_LightLayers", light->layers, 0);
            counts[rank]++;
        }
    }
    values_add_integers(values, "mg_LightCounts", counts[0] + counts[1], counts[2]);
}

static vec4s time_vector(float time)
{
    return vector4(time / 20, time, 2 * time, 3 * time);
}

static void add_previous_frame(Values *values, const Scene *scene)
{
    const Camera *now = &scene->camera, *before = &scene->previous_camera;
    mat4s to_clip = projection(before);
    values_add_matrix(values, "mg_PreviousViewProjection", glms_mat4_mul(to_clip, before->view));
    values_add_matrix(values, "mg_PreviousView", before->view);
    values_add_matrix(values, "mg_PreviousProjection", to_clip);
    values_add_vector(values, "mg_PreviousCameraPosition", glms_vec4(before->position, 1));
    values_add_vector(values, "mg_PreviousTime", time_vector(scene->previous_time));
    values_add_vector(values, "mg_Jitter",
                      vector4(now->jitter.x, now->jitter.y, before->jitter.x, before->jitter.y));
}

Values *supply_scene(Arena *arena, const Scene *scene)
{
    static const struct {
        const char *name;
        vec4s value;
    } CONSTANTS[] = {
        {"mg_DeltaTime", {{1 / 60.0F, 60, 1 / 60.0F, 60}}},
        {"mg_LightPosition", {{0, 0, 1, 0}}},
        {"mg_MetaControl", {{1, 0, 0, 1}}},
        {"mg_ProbeOcclusion", {{1, 1, 1, 1}}},
        {"mg_LightmapST", {{1, 1, 0, 0}}},
        {"mg_DynamicLightmapST", {{1, 1, 0, 0}}},
        {"mg_LodFade", {{1, 0, 0, 0}}},
        {"mg_RenderingLayers", {{1, 0, 0, 0}}},
    };
    Values *values = values_create(arena, NULL);
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        values_add_vector(values, CONSTANTS[i].name, CONSTANTS[i].value);
    Names white = names_split(
        arena,
        "mg_Cookie mg_CookieCube mg_ShadowMap mg_ShadowCube mg_ShadowMask mg_ScreenOcclusion", " ");
    Names black =
        names_split(arena, "mg_ReflectionProbe mg_Lightmap mg_DynamicLightmap mg_LightBuffer", " ");
    VEC_EACH (name, white)
        values_put(values, *name, (Setting){.value.texture = "white"});
    VEC_EACH (name, black)
        values_put(values, *name, (Setting){.value.texture = "black"});
    values_add_vector(values, "mg_Time", time_vector(scene->time));
    add_previous_frame(values, scene);
    values_add_vector(values, "mg_FogColor", scene->fog_color);
    values_add_vector(values, "mg_FogParams", scene->fog_params);
    values_add_vector(values, "mg_AmbientColor", scene->ambient);
    for (size_t i = 0; i < COUNT_OF(scene->probe); i++)
        values_add_vector(values, "mg_Probe", scene->probe[i]);
    add_light_list(values, scene);
    return values;
}

Values *supply_object(Arena *arena, const Values *parent, const Scene *scene, const Object *object)
{
    Values *values = values_create(arena, parent);
    const Setting *probe = values_get(object->values, "mg_ReflectionProbe");
    int last_level = probe && probe->spec ? texture_last_level(probe->spec) : 0;
    values_add_vector(values, "mg_ReflectionParams", vector4(1, (float)last_level, 0, 0));
    VEC_EACH (light, scene->lights) {
        if (!light->per_vertex || !light_reaches(light, object))
            continue;
        values_add_vector(values, "mg_VertexLightPositions",
                          glms_vec4(light->position, 1 / (light->range * light->range)));
        values_add_vector(values, "mg_VertexLightColors", glms_vec4(light->color, 1));
    }
    return values;
}
