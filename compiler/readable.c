#include "compiler/readable.h"

#include "compiler/spirv/sidestep.h"

#include <spirv_cross_c.h>

enum { WITH_REGISTER_SPACES = 51 };

/* A block's members get its variable's name before theirs, and else that is a number. */
static spvc_result name_blocks(spvc_compiler compiler)
{
    spvc_resources resources;
    const spvc_reflected_resource *blocks;
    size_t count = 0;
    spvc_result result = spvc_compiler_create_shader_resources(compiler, &resources);
    if (!result)
        result = spvc_resources_get_resource_list_for_type(
            resources, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, &blocks, &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = blocks[i].name;
        spvc_compiler_set_name(
            compiler, blocks[i].id,
            name + (str_starts_with(str_from(name), "Matgen") ? strlen("Matgen") : 0));
    }
    return result;
}

Str readable_hlsl(Arena *arena, Stage stage, Str text)
{
    CompilerMessages messages = {0};
    frontend_set_up();
    Frontend *frontend = frontend_create();
    Str spirv = frontend_spirv(frontend, arena, stage, text, &messages);
    frontend_destroy(frontend);
    spirv = spirv.len ? sidestep_constants(arena, sidestep_optimiser(arena, spirv)) : spirv;
    spvc_context context;
    if (spvc_context_create(&context))
        return str_from("#error SPIRV-Cross did not start\n");
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *source;
    bool failed =
        spvc_context_parse_spirv(context, (const SpvId *)spirv.ptr, spirv.len / 4, &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_HLSL, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        name_blocks(compiler) || spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL,
                                       WITH_REGISTER_SPACES) ||
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT,
                                       true) ||
        spvc_compiler_install_compiler_options(compiler, options) ||
        spvc_compiler_compile(compiler, &source);
    Str result = str_from(
        failed ? text_format(arena, "#error %s\n", spvc_context_get_last_error_string(context))
               : str_dup(arena, str_from(source)));
    spvc_context_destroy(context);
    return result;
}
