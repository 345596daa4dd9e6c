/* Everything that one view shows, validated. */
#ifndef MATGEN_PREVIEW_SCENE_TYPES_H
#define MATGEN_PREVIEW_SCENE_TYPES_H

#include "preview/catalog.h"
#include "preview/mesh.h"
#include "preview/values.h"

enum { MAX_LIGHTS = 64, MAX_CASCADES = 4, GBUFFER_TARGETS = 5 };

#define OBJECT_KEYS                                                                                \
    "material mesh position rotation scale instance keywords values instances vertex_color "       \
    "uv_sets fit animation cast_shadows receive_shadows previous"
#define VIEW_KEYS                                                                                  \
    "preset samples exposure path draw hdr buffer channel camera background floor ambient fog "    \
    "time lights shadow_map objects " OBJECT_KEYS

typedef enum { PATH_FORWARD, PATH_SINGLE, PATH_DEFERRED, PATH_PREPASS, PATH_META } RenderPath;
#define RENDER_PATHS "forward single deferred prepass meta"

typedef enum {
    BUFFER_COLOR,
    BUFFER_GBUFFER0,
    BUFFER_LIGHT = BUFFER_GBUFFER0 + GBUFFER_TARGETS,
    BUFFER_DEPTH,
    BUFFER_COUNT
} Buffer;

typedef enum { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT } LightType;
typedef enum { SHADOWS_NONE, SHADOWS_HARD, SHADOWS_SOFT } Shadows;

typedef struct {
    LightType type;
    vec3s color, direction, position; /* `direction` has length 1 */
    float range, angle, inner_angle;  /* in radians */
    bool per_vertex;
    Shadows shadows;
    float shadow_strength, bias, normal_bias, softness;
    const TextureSpec *cookie;
    float cookie_size;
    uint32_t layers;
    int mask_channel; /* or -1 */
} Light;

typedef struct {
    vec3s position;
    mat4s view;
    float near, far;
    bool orthographic;
    float half_width, half_height; /* of a perspective: at a distance of 1 */
    vec2s jitter;                  /* added to clip xy / w */
} Camera;

typedef struct {
    mat4s to_world, previous;
    const Values *values; /* its own, over the object's */
} Placement;

typedef struct {
    const BuiltMaterial *material;
    const json_t *instance; /* the material's, or NULL */
    MeshSpec mesh;
    VEC(Placement) placements; /* at least one */
    const Values *values;
    Names keywords; /* all that do not depend on the pass or a light */
    uint32_t layers;
    bool casts_shadows, receives_shadows;
} Object;

typedef struct {
    int width, height; /* as drawn: `samples` times the picture's */
    int samples;
    float exposure, time, previous_time;
    RenderPath path;
    Nodes draw; /* pass names that take the path's place */
    bool hdr, alpha_only;
    Buffer buffer;
    Camera camera, previous_camera;
    vec4s background, floor; /* alpha 0 is no floor */
    vec4s ambient, probe[7];
    bool has_probe;
    const char *fog_keyword; /* or NULL */
    vec4s fog_color, fog_params;
    int shadow_size, cascade_count;
    float splits[MAX_CASCADES];
    VEC(Light) lights;
    const Light *main_light; /* or NULL */
    VEC(Object) objects;
} Scene;

#endif
