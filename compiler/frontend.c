#include "compiler/frontend.h"

#include "compiler/debug/debug.h"
#include "compiler/spirv/forward.h"
#include "compiler/spirv/inline.h"
#include "compiler/spirv/lower_buffers.h"
#include "compiler/spirv/lower_selects.h"
#include "compiler/spirv/lower_textures.h"
#include "compiler/spirv/normalise.h"
#include "compiler/spirv/optimise.h"
#include "compiler/spirv/shield.h"
#include "compiler/spirv/sidestep.h"
#include "interface/names.h"

#include <shaderc/shaderc.h>
#include <stdatomic.h>
#include <stdlib.h>

/* To one function in SSA form. The specialiser does the rest. */
static const char *const PASSES[] = {
    "--wrap-opkill",
    "--eliminate-dead-branches",
    "--merge-return",
    "--inline-entry-points-exhaustive",
    "--eliminate-dead-functions",
    "--private-to-local",
    "--scalar-replacement=100",
    "--convert-local-access-chains",
    "--eliminate-dead-code-aggressive",
    "--ssa-rewrite",
    "--simplify-instructions",
};

static const shaderc_shader_kind KINDS[] = {[STAGE_VERTEX] = shaderc_vertex_shader,
                                            [STAGE_FRAGMENT] = shaderc_fragment_shader,
                                            [STAGE_COMPUTE] = shaderc_compute_shader};
_Static_assert(COUNT_OF(KINDS) == STAGE_COUNT, "a stage has no kind");

Frontend *frontend_create(void)
{
    return (Frontend *)shaderc_compiler_initialize();
}

void frontend_destroy(Frontend *frontend)
{
    shaderc_compiler_release((shaderc_compiler_t)frontend);
}

/* `s:LINE: error: 'WORD' : TEXT`, where the line and the word can be missing. */
static bool parse_message(Arena *arena, Str line, CompilerMessage *message)
{
    size_t error = str_find(line, str_from("error: ")),
           warning = str_find(line, str_from("warning: "));
    if (error == SIZE_MAX && warning == SIZE_MAX)
        return false;
    size_t start = error < warning ? error + strlen("error: ") : warning + strlen("warning: ");
    *message = (CompilerMessage){.severity = error < warning ? DIAG_ERROR : DIAG_WARNING,
                                 .text = str_trim((Str){line.ptr + start, line.len - start})};
    if (str_starts_with(line, "s:"))
        message->line = (uint32_t)strtoul(line.ptr + 2, NULL, 10);
    size_t quote_end = str_find(message->text, str_from("' :"));
    if (str_starts_with(message->text, "'") && quote_end != SIZE_MAX && quote_end > 0) {
        message->word = (Str){message->text.ptr + 1, quote_end - 1};
        message->text =
            str_trim((Str){message->text.ptr + quote_end + 3, message->text.len - quote_end - 3});
    }
    if (message->word.len)
        message->text = str_from(
            text_format(arena, "'%.*s': %.*s", STR_ARG(message->word), STR_ARG(message->text)));
    return true;
}

/* Errors after the first only follow from it. */
static bool parse_log(Arena *arena, const char *log, CompilerMessages *messages)
{
    for (Str rest = str_from(str_dup(arena, str_from(log))); rest.len;) {
        CompilerMessage message;
        if (!parse_message(arena, str_cut(&rest, '\n'), &message))
            continue;
        VEC_PUSH(arena, *messages, message);
        if (message.severity == DIAG_ERROR)
            return true;
    }
    return false;
}

static void fail(Arena *arena, CompilerMessages *messages, const char *text)
{
    VEC_PUSH(arena, *messages, (CompilerMessage){.severity = DIAG_ERROR, .text = str_from(text)});
}

static Str run_shaderc(Frontend *frontend, Arena *arena, Stage stage, Str text, bool with_lines,
                       CompilerMessages *messages)
{
    shaderc_compile_options_t options = with_lines ? shaderc_compile_options_initialize() : NULL;
    if (options)
        shaderc_compile_options_set_generate_debug_info(options);
    shaderc_compilation_result_t result = shaderc_compile_into_spv(
        (shaderc_compiler_t)frontend, text.ptr, text.len, KINDS[stage], "s", "main", options);
    shaderc_compile_options_release(options);
    const char *log = shaderc_result_get_error_message(result);
    bool failed = parse_log(arena, log, messages);
    Str spirv = {0};
    if (!failed &&
        shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success) {
        spirv.len = shaderc_result_get_length(result);
        spirv.ptr = arena_copy(arena, shaderc_result_get_bytes(result), spirv.len);
        spirv = lower_selects(arena, spirv);
    } else if (!failed) {
        fail(arena, messages, text_format(arena, "the compiler failed: %s", log));
    }
    shaderc_result_release(result);
    return spirv;
}

/* glslang parses the built-in functions of a version on its first use in a process, and those of
 * 4.50 take three times as long as those of 4.40. So 4.50 is only for code that needs it. */
static Str compile(Frontend *frontend, Arena *arena, Stage stage, Str text, bool with_lines,
                   CompilerMessages *messages)
{
    if (str_starts_with(text, "#version 450")) {
        char *older = str_dup(arena, text);
        older[strlen("#version 4")] = '4';
        Str spirv =
            run_shaderc(frontend, arena, stage, (Str){older, text.len}, with_lines, messages);
        if (spirv.len)
            return spirv;
        messages->count = 0;
    }
    return run_shaderc(frontend, arena, stage, text, with_lines, messages);
}

Str frontend_spirv(Frontend *frontend, Arena *arena, Stage stage, Str text,
                   CompilerMessages *messages)
{
    return compile(frontend, arena, stage, text, false, messages);
}

void frontend_set_up(void)
{
    static _Atomic(Frontend *) holder; /* of glslang's tables, which are the whole process's */
    if (holder)
        return;
    Frontend *none = NULL, *made = frontend_create();
    if (!atomic_compare_exchange_strong(&holder, &none, made)) {
        frontend_destroy(made);
        return;
    }
    Arena *arena = arena_create();
    frontend_spirv(made, arena, STAGE_FRAGMENT, str_from("#version 450\nvoid main() {}"),
                   &(CompilerMessages){0});
    arena_destroy(arena);
}

static bool lower_resources(Module *module, Stage stage, Str text, CompilerMessages *messages)
{
    lower_texture_arrays(module);
    if (str_find(text, str_from(SAMPLER_MARK_BLOCK)) != SIZE_MAX && !lower_sampler_marks(module))
        VEC_PUSH(module->arena, *messages,
                 (CompilerMessage){.severity = DIAG_WARNING,
                                   .text = str_from("a sampler is chosen as the shader runs, so "
                                                    "the texture's own is used instead")});
    const char *fault = lower_buffers(module, STAGES[stage].has_groups);
    if (fault)
        fail(module->arena, messages, fault);
    return !fault;
}

/* The plain part of the optimiser's work, which leaves it fewer instructions. */
static Str prepared(Arena *arena, Str spirv)
{
    enum { VERSION_WORD = 1 };
    const uint32_t *words = (const uint32_t *)spirv.ptr;
    Module *module = module_from_spirv(arena, words, spirv.len / 4);
    if (!module || !inline_simple_calls(module))
        return spirv;
    forward_variables(module);
    return module_to_spirv(module, words[VERSION_WORD]);
}

static Module *optimised(Arena *arena, Str spirv, bool keeps_halves)
{
    spirv = sidestep_optimiser(arena, keeps_halves ? shield_put_on(arena, spirv) : spirv);
    size_t count;
    uint32_t *words = spirv_optimise((const uint32_t *)spirv.ptr, spirv.len / 4, PASSES,
                                     COUNT_OF(PASSES), &count);
    Module *module = words ? module_from_spirv(arena, words, count) : NULL;
    free(words);
    if (module && keeps_halves)
        shield_take_off(module);
    return module;
}

static Module *normalised(Arena *arena, Str spirv, CompileOptions options)
{
    Module *module = options.origins.len
                         ? module_from_spirv(arena, (const uint32_t *)spirv.ptr, spirv.len / 4)
                         : NULL;
    if (module && debug_prepare(module, options.origins, options.keeps_halves))
        return module;
    if (!options.origins.len && !options.keeps_halves)
        spirv = prepared(arena, spirv);
    module = optimised(arena, spirv, options.keeps_halves);
    if (module && options.origins.len)
        debug_prepare(module, options.origins, options.keeps_halves);
    else if (module)
        module_normalise(module, options.keeps_halves);
    return module;
}

Module *frontend_compile(Frontend *frontend, Arena *arena, Stage stage, Str text,
                         CompileOptions options, CompilerMessages *messages)
{
    Str spirv = compile(frontend, arena, stage, text, options.origins.len, messages);
    if (!spirv.len)
        return NULL;
    Module *module = normalised(arena, spirv, options);
    if (!module)
        fail(arena, messages, "the optimiser cannot handle this code");
    return module && lower_resources(module, stage, text, messages) ? module : NULL;
}

bool probe_writes_normal(const Module *module)
{
    static const float UNTOUCHED[] = {0.125F, 0.375F, 0.625F, 0.875F};
    VEC_EACH (entry, module->insts) {
        const Inst *variable =
            (*entry)->op == SpvOpStore ? module_variable(module, (*entry)->args[0]) : NULL;
        if (!variable || variable->args[0] != SpvStorageClassOutput)
            continue;
        const Inst *value = module->defs[(*entry)->args[1]];
        if (value->op != SpvOpConstantComposite || value->count != COUNT_OF(UNTOUCHED))
            return true;
        for (size_t i = 0; i < COUNT_OF(UNTOUCHED); i++) {
            const Inst *component = module->defs[value->args[i]];
            uint32_t bits;
            memcpy(&bits, &UNTOUCHED[i], sizeof bits);
            if (component->op != SpvOpConstant || component->args[0] != bits)
                return true;
        }
    }
    return false;
}
