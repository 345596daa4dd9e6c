/* What the fuzzers of materials share: bytes to the text of one stage. */
#ifndef MATGEN_FUZZ_LOAD_H
#define MATGEN_FUZZ_LOAD_H

#include "generator/create.h"
#include "generator/stage.h"

/* Is shown the GLSL of a stage that was written without an error. */
typedef void FuzzJudge(Arena *arena, const StageSource *stage, Str text);

static inline void fuzz_generate(Arena *arena, Diags *diags, Generator *generator, const Plan *plan,
                                 FuzzJudge *judge)
{
    MaterialCode *code = code_open(arena, diags, generator, plan);
    const PlannedPass *pass = plan->passes.items;
    const Unit *unit = code && pass && space_solve(arena, &pass->space)
                           ? code_unit(code, pass, (Mask){{0}})
                           : NULL;
    const StageSource *stage = unit && pass_has_stage(pass, STAGE_FRAGMENT)
                                   ? stage_create(arena, code, unit, pass, STAGE_FRAGMENT, false)
                                   : NULL;
    if (stage && judge)
        judge(arena, stage, stage_compiler_text(arena, stage, plan->keywords));
}

/* The file is in a folder that does not exist, so relative paths in it lead nowhere. */
static inline void fuzz_load(const char *path, const uint8_t *data, size_t size, FuzzJudge *judge)
{
    /* The project and the library are the same for every input, and slow to read. */
    static Generator *generator;
    if (!generator) {
        Arena *lasting = arena_create();
        Reader reader = {lasting, diags_create(lasting, stderr), sources_create(lasting)};
        generator = generator_create(&reader, project_read(&reader, NULL, NULL, NULL));
        generator_library(generator, LANGUAGE_HLSL);
        generator_library(generator, LANGUAGE_GLSL);
    }
    Arena *arena = arena_create();
    Reader reader = {arena, diags_create(arena, NULL), sources_create(arena)};
    Generator own = *generator;
    own.sources = reader.sources;
    const Source *source =
        source_from_text(arena, path, (Str){str_dup(arena, (Str){(const char *)data, size}), size});
    const Node *document = material_parse(&reader, source, (Pos){0}, NULL);
    Material *material = document ? material_read(&reader, own.project, source, document) : NULL;
    if (!material && !reader.diags->errors)
        __builtin_trap(); /* a refusal must say why */
    if (material)
        generator_inspect_lighting(&own, material);
    const Plan *plan = material ? plan_create(&reader, own.project, material, NULL) : NULL;
    if (plan)
        fuzz_generate(arena, reader.diags, &own, plan, judge);
    VEC_EACH (diagnostic, reader.diags->all)
        if (diagnostic->pos.source)
            source_line(diagnostic->pos);
    arena_destroy(arena);
}

#endif
