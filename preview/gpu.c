#include "preview/gpu.h"

#include "base/path.h"
#include "output/defines.h"

#include <epoxy/egl.h>

GLuint handle_get(const Map *map, Str key)
{
    const GLuint *handle = map_get(map, key);
    return handle ? *handle : 0;
}

GLuint handle_put(Map *map, Str key, GLuint handle)
{
    map_put(map, key, arena_copy(map->arena, &handle, sizeof handle));
    return handle;
}

static bool try_display(Gpu *gpu, EGLenum platform, void *native)
{
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                              EGL_NONE};
    const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, native, NULL);
    if (!display || !eglInitialize(display, NULL, NULL))
        return false;
    if (!eglBindAPI(gpu->es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, gpu->es ? embedded : desktop);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/* Mesa has the surfaceless platform; other drivers offer their devices. */
static bool make_context(Gpu *gpu)
{
    enum { MAX_DEVICES = 8 };
    if (!epoxy_has_egl())
        return false;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        try_display(gpu, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return true;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(gpu, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return false;
}

bool gpu_open(Gpu *gpu, Reader *reader, const Catalog *catalog)
{
    static const char *const ES_NEEDS[] = {"GL_EXT_color_buffer_float", "GL_EXT_float_blend",
                                           "GL_OES_texture_float_linear"};
    const Map empty = {.arena = reader->arena};
    *gpu = (Gpu){.reader = reader,
                 .catalog = catalog,
                 .es = str_starts_with(str_from(catalog->target), "essl")};
    gpu->programs = gpu->textures = gpu->meshes = gpu->buffers = gpu->targets = empty;
    if (!make_context(gpu))
        return diag_fail(reader->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER,
                         "EGL gives no %s context; without a GPU, install Mesa (on Debian: "
                         "libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0 libgles2)",
                         gpu->es ? "OpenGL ES 3.0" : "OpenGL 3.3");
    for (size_t i = 0; gpu->es && i < COUNT_OF(ES_NEEDS); i++)
        if (!epoxy_has_gl_extension(ES_NEEDS[i]))
            return diag_fail(reader->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER,
                             "the OpenGL ES driver lacks %s; try -t glsl", ES_NEEDS[i]);
    if (!gpu->es)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return true;
}

/* `texts` has NULL for a stage that the program lacks. */
static GLuint link_program(Gpu *gpu, const char *what, const char *const texts[STAGE_COUNT])
{
    static const GLenum TYPES[STAGE_COUNT] = {
        [STAGE_VERTEX] = GL_VERTEX_SHADER, [STAGE_FRAGMENT] = GL_FRAGMENT_SHADER};
    char log[2048] = "";
    GLuint program = glCreateProgram();
    GLint good = GL_TRUE;
    for (Stage stage = 0; stage < STAGE_COUNT && good; stage++) {
        if (!texts[stage])
            continue;
        GLuint shader = glCreateShader(TYPES[stage]);
        glShaderSource(shader, 1, &texts[stage], NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &good);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    if (good) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &good);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (good)
        return program;
    glDeleteProgram(program);
    diag_fail(gpu->reader->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_DRIVER,
              "the driver rejects a shader of '%s': %.*s", what, STR_ARG(str_trim(str_from(log))));
    return 0;
}

static const Source *module_source(Gpu *gpu, const json_t *module)
{
    const char *file = json_text_at(json_object_get(module, "files"), gpu->catalog->target);
    return sources_load(gpu->reader->sources,
                        path_join(gpu->reader->arena, gpu->catalog->folder, file));
}

static uint64_t constant_values(const json_t *module, const Names *keywords)
{
    uint64_t values = 0;
    JSON_EACH (keyword, json_object_get(module, "constants"))
        values |= (uint64_t)(names_find(keywords, json_string_value(keyword)) >= 0) << keyword_at;
    return values;
}

GLuint gpu_material_program(Gpu *gpu, const BuiltMaterial *material,
                            const json_t *const modules[STAGE_COUNT], const Names *keywords)
{
    struct {
        const Source *source;
        uint64_t constants;
    } key[STAGE_COUNT] = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        key[stage].source = modules[stage] ? module_source(gpu, modules[stage]) : NULL;
        key[stage].constants = constant_values(modules[stage], keywords);
        if (key[stage].source && key[stage].source->error)
            return diag_fail(gpu->reader->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER,
                             "cannot read a shader of '%s'", material->name);
    }
    /* Materials share modules, and a module's blocks have the same slots in all of them. */
    GLuint program = handle_get(&gpu->programs, KEY_OF(key));
    const char *texts[STAGE_COUNT] = {0};
    for (Stage stage = 0; stage < STAGE_COUNT && !program; stage++)
        if (key[stage].source)
            texts[stage] = text_with_constants(gpu->reader->arena, key[stage].source->text,
                                               key[stage].constants)
                               .ptr;
    if (!program)
        program = link_program(gpu, material->name, texts);
    if (!program)
        return 0;
    glUseProgram(program);
    return handle_put(&gpu->programs, KEY_OF(key), program);
}

static const char *own_source(Gpu *gpu, const char *file, const char *macros)
{
    Arena *arena = gpu->reader->arena;
    return text_format(
        arena, "#version %s\n%s%s%s", gpu->es ? "300 es" : "330", macros,
        source_embedded(arena, "preview/assets/common.glsl")->text.ptr,
        source_embedded(arena, text_format(arena, "preview/assets/%s", file))->text.ptr);
}

GLuint gpu_own_program(Gpu *gpu, const char *vertex, const char *fragment, const Names *defines)
{
    Buf macros = {.arena = gpu->reader->arena};
    buf_format(&macros, "// %s %s\n", vertex, fragment);
    VEC_EACH (name, *defines)
        buf_format(&macros, "#define %s\n", *name);
    Str key = buf_str(&macros);
    GLuint program = handle_get(&gpu->programs, key);
    if (!program)
        program = link_program(
            gpu, fragment,
            (const char *[STAGE_COUNT]){[STAGE_VERTEX] = own_source(gpu, vertex, key.ptr),
                                        [STAGE_FRAGMENT] = own_source(gpu, fragment, key.ptr)});
    glUseProgram(program);
    return handle_put(&gpu->programs, key, program);
}
