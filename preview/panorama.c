#include "preview/panorama.h"

static vec3s direction_at(const Image *panorama, int x, int y)
{
    float turn = (((float)x + 0.5F) / (float)panorama->width - 0.5F) * 2 * GLM_PIf;
    float rise = (((float)y + 0.5F) / (float)panorama->height - 0.5F) * GLM_PIf;
    return (vec3s){{sinf(turn) * cosf(rise), sinf(rise), -cosf(turn) * cosf(rise)}};
}

static vec4s look(const Image *panorama, vec3s direction)
{
    int width = panorama->width, height = panorama->height;
    float rise = asinf(glm_clamp(direction.y / glms_vec3_norm(direction), -1, 1));
    float x = (atan2f(direction.x, -direction.z) / (2 * GLM_PIf) + 1.5F) * (float)width - 0.5F;
    float y = glm_clamp((rise / GLM_PIf + 0.5F) * (float)height - 0.5F, 0, (float)height - 1);
    int left = (int)x, rows[] = {(int)y, (int)y + ((int)y + 1 < height)};
    vec4s mixed[2];
    for (int i = 0; i < 2; i++)
        mixed[i] =
            glms_vec4_lerp(*image_at(panorama, left % width, rows[i]),
                           *image_at(panorama, (left + 1) % width, rows[i]), x - (float)left);
    return glms_vec4_lerp(mixed[0], mixed[1], y - (float)rows[0]);
}

/* A grey room with soft boxes: key, fill, rim and ceiling. Angles are in degrees. */
Image panorama_studio(Arena *arena)
{
    static const struct {
        float turn, rise, half_width, half_height;
        vec3s color;
    } BOXES[] = {
        {-128, 42, 20, 14, {{5.0F, 4.7F, 4.2F}}},
        {112, 18, 9, 22, {{2.0F, 2.3F, 2.8F}}},
        {-42, 22, 6, 20, {{2.2F, 2.2F, 2.2F}}},
        {40, 62, 36, 9, {{1.5F, 1.5F, 1.6F}}},
    };
    const vec3s ground = {{0.10F, 0.10F, 0.105F}}, near_ground = {{0.24F, 0.24F, 0.25F}},
                horizon = {{0.42F, 0.43F, 0.46F}}, ceiling = {{0.16F, 0.18F, 0.23F}};
    Image panorama =
        image_create(arena, 4 * PANORAMA_FACE_SIZE, 2 * PANORAMA_FACE_SIZE, glms_vec4_one());
    for (int y = 0; y < panorama.height; y++) {
        float rise = (((float)y + 0.5F) / (float)panorama.height - 0.5F) * 180;
        vec3s room =
            glms_vec3_lerp(glms_vec3_lerp(ground, near_ground, glm_smoothstep(0, 50, -rise)),
                           glms_vec3_lerp(horizon, ceiling, glm_smoothstep(0, 60, rise)),
                           glm_smoothstep(-3, 3, rise));
        for (int x = 0; x < panorama.width; x++) {
            float turn = (((float)x + 0.5F) / (float)panorama.width - 0.5F) * 360;
            vec3s color = room;
            for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
                float inside = glm_min(BOXES[i].half_width - fabsf(turn - BOXES[i].turn),
                                       BOXES[i].half_height - fabsf(rise - BOXES[i].rise));
                color = glms_vec3_lerp(color, BOXES[i].color, glm_smoothstep(-1, 3, inside));
            }
            *image_at(&panorama, x, y) = glms_vec4(color, 1);
        }
    }
    return panorama;
}

/* The shaders pick level r (1.7 - 0.7 r) times the last for perceptual roughness r. This is the
 * deviation, in radians, of a Gaussian about as wide as that roughness's reflection. */
static float lobe_width(int level)
{
    float share = (float)level / (PANORAMA_LEVELS - 1);
    float roughness = (1.7F - sqrtf(2.89F - 2.8F * share)) / 1.4F;
    float alpha = roughness * roughness;
    return 1.3F * alpha / (1 + alpha); /* at most a cosine lobe */
}

Image panorama_blur(Arena *arena, const Image *sharper, int level)
{
    enum { SMALLEST = 32, TAPS_AT_FIRST_LEVEL = 4 };
    int width = 4 * PANORAMA_FACE_SIZE >> level, taps = TAPS_AT_FIRST_LEVEL * level * level * level;
    width = width < SMALLEST ? SMALLEST : width;
    float spread = sqrtf(glm_pow2(lobe_width(level)) - glm_pow2(lobe_width(level - 1)));
    vec3s *offsets = NEW_ARRAY(arena, vec3s, taps);
    for (int i = 0; i < taps; i++) { /* a golden-angle spiral with a Gaussian's density */
        float angle = spread * sqrtf(-2 * logf(((float)i + 0.5F) / (float)taps));
        float around = 2.399963F * (float)i;
        offsets[i] = (vec3s){{sinf(angle) * cosf(around), sinf(angle) * sinf(around), cosf(angle)}};
    }
    Image blurred = image_create(arena, width, width / 2, glms_vec4_zero());
    for (int y = 0; y < blurred.height; y++) {
        for (int x = 0; x < blurred.width; x++) {
            vec3s centre = direction_at(&blurred, x, y);
            vec3s side = glms_vec3_crossn(centre, GLMS_YUP);
            mat3s frame = {.col = {side, glms_vec3_cross(centre, side), centre}};
            vec4s *sum = image_at(&blurred, x, y);
            for (int i = 0; i < taps; i++)
                *sum = glms_vec4_muladds(look(sharper, glms_mat3_mulv(frame, offsets[i])),
                                         1 / (float)taps, *sum);
        }
    }
    return blurred;
}

Image panorama_face(Arena *arena, const Image *panorama, int face, int size)
{
    Image image = image_create(arena, size, size, glms_vec4_zero());
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            float s = (float)(2 * x + 1) / (float)size - 1,
                  t = (float)(2 * y + 1) / (float)size - 1;
            const vec3s directions[] = {{{1, -t, -s}}, {{-1, -t, s}}, {{s, 1, t}},
                                        {{s, -1, -t}}, {{s, -t, 1}},  {{-s, -t, -1}}};
            *image_at(&image, x, y) = look(panorama, directions[face]);
        }
    }
    return image;
}
