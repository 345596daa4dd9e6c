#include "draw.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <matgen_pack.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 256, RINGS = 48, CORNERS = RINGS * (RINGS + 1) * 2, MOST_BLOCKS = 32 };
enum { POSITION, NORMAL }; /* the default locations */

/* What the engine supplies, by name. All else is zero. */
static const struct {
    const char *name;
    float value[16];
} SCENE[] = {
    {"mg_ViewProjection", {0.9F, [5] = 0.9F, [10] = -0.5F, [15] = 1}},
    {"mg_ObjectToWorld", {1, [5] = 1, [10] = 1, [15] = 1}},
    {"mg_WorldToObject", {1, [5] = 1, [10] = 1, [15] = 1}},
    {"mg_CameraPosition", {0, 0, 10}},
    {"mg_AmbientColor", {0.1F, 0.1F, 0.1F, 1}},
    {"mg_LightPosition", {0.48F, 0.64F, 0.6F, 0}},
    {"mg_LightColor", {1, 1, 1, 1}},
};

static void make_ball(void)
{
    static float corners[CORNERS][3];
    const float step = 3.14159265F / RINGS;
    for (int i = 0; i < CORNERS; i++) {
        int ring = i / 2 / (RINGS + 1) + i % 2, sector = i / 2 % (RINGS + 1);
        float down = (float)ring * step, around = (float)sector * 2 * step;
        corners[i][0] = -sinf(down) * sinf(around);
        corners[i][1] = cosf(down);
        corners[i][2] = -sinf(down) * cosf(around);
    }
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    for (GLuint location = POSITION; location <= NORMAL; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    }
}

bool draw_start(void)
{
    static const EGLint CORE[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1,
                                  EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, CORE)))
        return false;
    GLuint framebuffer, target;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_CULL_FACE);
    glViewport(0, 0, SIZE, SIZE);
    make_ball();
    return true;
}

static GLuint make_program(const matgen_reply *variant)
{
    GLuint program = glCreateProgram();
    const matgen_shader *source;
    for (size_t i = 0; (source = matgen_reply_shader(variant, i)); i++) {
        GLuint shader =
            glCreateShader(strcmp(source->stage, "vertex") ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &source->code, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

/* An edit can move every offset, so they come from the variant's own pack each time. */
static void upload_blocks(GLuint program, const matgen_material *owner)
{
    static GLuint buffers[MOST_BLOCKS];
    matgen_instance defaults;
    matgen_block block;
    matgen_member member;
    bool has_defaults = matgen_instance_at(owner, 0, &defaults);
    for (uint32_t i = 0; matgen_block_at(owner, i, &block); i++) {
        GLuint index = glGetUniformBlockIndex(program, block.shader_name); /* huge if unused */
        char *bytes = index < MOST_BLOCKS && block.size ? calloc(1, block.size) : NULL;
        if (!bytes)
            continue;
        if (has_defaults)
            matgen_instance_block(&defaults, &block, bytes, block.size);
        for (uint32_t m = 0; matgen_member_at(&block, m, &member); m++)
            for (size_t s = 0; s < sizeof SCENE / sizeof *SCENE; s++)
                if (!strcmp(member.name, SCENE[s].name))
                    memcpy(bytes + member.offset, SCENE[s].value, member.size);
        if (!buffers[index])
            glGenBuffers(1, &buffers[index]);
        glUniformBlockBinding(program, index, index);
        glBindBufferBase(GL_UNIFORM_BUFFER, index, buffers[index]);
        glBufferData(GL_UNIFORM_BUFFER, block.size, bytes, GL_STREAM_DRAW);
        free(bytes);
    }
}

static bool save(const char *picture)
{
    static unsigned char rows[SIZE][SIZE * 3];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGB, GL_UNSIGNED_BYTE, rows);
    FILE *file = fopen(picture, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", SIZE, SIZE);
    for (int y = SIZE; y--;)
        fwrite(rows[y], 1, sizeof rows[y], file);
    return fclose(file) == 0;
}

bool draw_ball(const matgen_reply *variant, const char *picture)
{
    size_t size;
    const void *bytes = matgen_reply_pack(variant, &size);
    matgen_pack pack;
    matgen_material builtins, material;
    if (matgen_pack_open(&pack, bytes, size) != MATGEN_OK)
        return false;
    matgen_interface(&pack, &builtins);
    matgen_material_at(&pack, 0, &material);
    GLuint program = make_program(variant);
    glUseProgram(program);
    upload_blocks(program, &builtins);
    upload_blocks(program, &material);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, CORNERS);
    glDeleteProgram(program);
    return glGetError() == GL_NO_ERROR && save(picture);
}
