/* The smallest OpenGL engine: docs/guide.md explains it. It reads a pack from standard input, draws
 * a lit triangle into one pixel, and prints that pixel's colour. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <matgen.h>
#include <matgen_pack.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void die(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void check(matgen_result result)
{
    if (result != MATGEN_OK)
        die(matgen_result_text(result));
}

/* The pack is a view of `bytes`, so keep them. */
static void load(const void *bytes, size_t size, matgen_pack *pack, matgen_material *rock)
{
    check(matgen_pack_open(pack, bytes, size));
    if (strcmp(pack->layout_hash, MATGEN_LAYOUT_HASH) != 0)
        die("the pack and matgen.h come from different builds");
    check(matgen_find_material(pack, "rock", rock));
}

/* A real engine resolves names to masks once, and in the frame only calls matgen_mask_or and
 * matgen_lookup. */
static matgen_variant find(const matgen_material *material, const matgen_pass *pass,
                           const char *names)
{
    matgen_mask keywords = {{0}};
    matgen_variant variant;
    check(matgen_keywords(material->pack, material, names, &keywords));
    check(matgen_lookup(pass, &keywords, &variant));
    return variant;
}

static void attach(GLuint program, const matgen_material *material, const matgen_variant *variant,
                   uint32_t stage)
{
    matgen_module module;
    matgen_variant_module(material, variant, stage, &module);
    char *text = malloc(module.size + 1);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    check(matgen_decode(&module, context, text, module.size + 1));
    GLuint shader =
        glCreateShader(stage == MATGEN_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const char **)&text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    ZSTD_freeDCtx(context);
    free(text);
}

/* OpenGL has to be told the slots once. The other APIs have them in the shader. */
static void assign_slots(GLuint program, const matgen_material *owner)
{
    matgen_block block;
    matgen_texture texture;
    for (uint32_t i = 0; matgen_block_at(owner, i, &block); i++) {
        GLuint index = glGetUniformBlockIndex(program, block.shader_name);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(program, index, block.slot);
    }
    for (uint32_t i = 0; matgen_texture_at(owner, i, &texture); i++)
        glUniform1i(glGetUniformLocation(program, texture.shader_name), (GLint)texture.slot);
}

static GLuint make_program(const matgen_material *material, matgen_variant variant)
{
    GLuint program = glCreateProgram();
    attach(program, material, &variant, MATGEN_STAGE_VERTEX);
    attach(program, material, &variant, MATGEN_STAGE_FRAGMENT);
    glLinkProgram(program);
    glUseProgram(program);
    matgen_material builtins;
    matgen_interface(material->pack, &builtins);
    assign_slots(program, &builtins);
    assign_slots(program, material);
    return program;
}

/* Locations are fixed, so one vertex layout serves every material. */
typedef struct {
    float position[3], normal[3], uv[2];
} Vertex;

static void attribute(GLuint location, GLint floats, size_t offset)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offset);
}

static void describe_vertices(void)
{
    attribute(MATGEN_LOCATION_position, 3, offsetof(Vertex, position));
    attribute(MATGEN_LOCATION_normal, 3, offsetof(Vertex, normal));
    attribute(MATGEN_LOCATION_texcoord0, 2, offsetof(Vertex, uv));
}

static void upload(GLuint slot, const void *block, size_t size)
{
    static GLuint buffers[16];
    if (!buffers[slot])
        glGenBuffers(1, &buffers[slot]);
    glBindBufferBase(GL_UNIFORM_BUFFER, slot, buffers[slot]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, block, GL_STREAM_DRAW);
}

static void set_camera(const float view_projection[16], const float eye[3])
{
    MatgenFrame frame = {.mg_AmbientColor = {0.1F, 0.1F, 0.1F, 1}};
    memcpy(frame.mg_ViewProjection, view_projection, sizeof frame.mg_ViewProjection);
    memcpy(frame.mg_CameraPosition, eye, 3 * sizeof *eye);
    upload(MATGEN_SLOT_MatgenFrame, &frame, sizeof frame);
}

static void set_object(const float to_world[16], const float to_object[16])
{
    MatgenObject object = {.mg_RenderingLayers = 1};
    memcpy(object.mg_ObjectToWorld, to_world, sizeof object.mg_ObjectToWorld);
    memcpy(object.mg_WorldToObject, to_object, sizeof object.mg_WorldToObject);
    upload(MATGEN_SLOT_MatgenObject, &object, sizeof object);
}

/* For a material that the engine is not compiled against, matgen_instance_block fills the block and
 * matgen_member_at gives the offsets. */
static void set_rock(GLuint texture)
{
    MatgenMaterial_rock values = MatgenMaterial_rock_defaults;
    values._MainTex_ST[0] = values._MainTex_ST[1] = 2; /* tile it twice each way */
    upload(MATGEN_SLOT_MatgenMaterial, &values, sizeof values);
    glActiveTexture(GL_TEXTURE0 + MATGEN_SLOT_rock_MainTex);
    glBindTexture(GL_TEXTURE_2D, texture);
}

static void apply_state(matgen_state state)
{
    static const GLenum FACTORS[] = {GL_ZERO,
                                     GL_ONE,
                                     GL_DST_COLOR,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_DST_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_SRC_ALPHA_SATURATE,
                                     GL_ONE_MINUS_SRC_ALPHA};
    (state.cull == MATGEN_CULL_OFF ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(state.cull == MATGEN_CULL_FRONT ? GL_FRONT : GL_BACK);
    (state.depth_test == MATGEN_COMPARE_DISABLED ? glDisable : glEnable)(GL_DEPTH_TEST);
    if (state.depth_test != MATGEN_COMPARE_DISABLED)
        glDepthFunc(GL_NEVER + state.depth_test - MATGEN_COMPARE_NEVER);
    glDepthMask((GLboolean)state.depth_write);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(FACTORS[state.blend_src], FACTORS[state.blend_dst],
                        FACTORS[state.blend_src_alpha], FACTORS[state.blend_dst_alpha]);
    /* The blend operation, colour mask, offset and stencil follow in the same way. */
}

static void draw_pass(const matgen_material *material, const char *name, const char *keywords,
                      const MatgenPass *light, GLsizei vertices)
{
    matgen_pass pass;
    matgen_instance defaults;
    if (matgen_find_pass(material, name, &pass) != MATGEN_OK)
        return; /* an unlit material has no forward_add, and a blended one no shadow_caster */
    matgen_instance_at(material, 0, &defaults);
    apply_state(matgen_instance_state(&defaults, &pass));
    GLuint program = make_program(material, find(material, &pass, keywords));
    upload(MATGEN_SLOT_MatgenPass, light, sizeof *light);
    glDrawArrays(GL_TRIANGLES, 0, vertices);
    glDeleteProgram(program); /* an engine keeps it */
}

static void draw_lit(const matgen_material *material, GLsizei vertices)
{
    MatgenPass sun = {.mg_LightPosition = {0, 0.8F, 0.6F, 0}, /* the direction to it */
                      .mg_LightColor = {1, 1, 1, 1}};
    MatgenPass lamp = {.mg_LightPosition = {0, 0, 2, 1},
                       .mg_LightColor = {1, 1, 1, 1},
                       .mg_LightFalloff = {1.0F / (10 * 10), 0, 1}}; /* a range of 10 */
    draw_pass(material, "forward_base", "DIRECTIONAL", &sun, vertices);
    draw_pass(material, "forward_add", "POINT", &lamp, vertices);
}

static void open_context(void)
{
    static const EGLint CORE[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1,
                                  EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, CORE)))
        die("no OpenGL context");
}

static void attach_target(GLenum attachment, GLenum format)
{
    GLuint target;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, format, 1, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, target);
}

int main(void)
{
    static const Vertex TRIANGLE[] = {{{-1, -1, 0}, {0, 0, 1}, {0, 0}},
                                      {{3, -1, 0}, {0, 0, 1}, {1, 0}},
                                      {{-1, 3, 0}, {0, 0, 1}, {0, 1}}};
    static const float IDENTITY[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    static char bytes[1 << 20];
    matgen_pack pack;
    matgen_material rock;
    load(bytes, fread(bytes, 1, sizeof bytes, stdin), &pack, &rock);

    GLuint framebuffer, array, vertices, texture;
    open_context();
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_target(GL_COLOR_ATTACHMENT0, GL_RGBA32F);
    attach_target(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof TRIANGLE, TRIANGLE, GL_STATIC_DRAW);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, GL_RGBA, GL_FLOAT,
                 (float[]){0.5F, 0.5F, 0.5F, 1});

    describe_vertices();
    set_camera(IDENTITY, (float[]){0, 0, 5});
    set_object(IDENTITY, IDENTITY);
    set_rock(texture);
    draw_lit(&rock, 3);
    float pixel[3];
    glReadPixels(0, 0, 1, 1, GL_RGB, GL_FLOAT, pixel);
    printf("%f %f %f\n", pixel[0], pixel[1], pixel[2]);
    return glGetError() != GL_NO_ERROR;
}
