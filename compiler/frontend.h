/* GLSL to one inlined SPIR-V function in SSA form, with keywords still open. This is the
 * only place that knows shaderc. */
#ifndef MATGEN_COMPILER_FRONTEND_H
#define MATGEN_COMPILER_FRONTEND_H

#include "base/severity.h"
#include "compiler/spirv/module.h"
#include "interface/target.h"

typedef struct Frontend Frontend;

typedef struct {
    Severity severity;
    uint32_t line; /* 0 when it has none */
    Str word;      /* the token that it is about; may be empty */
    Str text;
} CompilerMessage;

typedef VEC(CompilerMessage) CompilerMessages;

typedef struct {
    bool keeps_halves; /* else `mediump` means nothing */
    Str origins;       /* the text's stage_origins(), for a debug module; else empty */
} CompileOptions;

Frontend *frontend_create(void);
void frontend_destroy(Frontend *frontend); /* the last one takes glslang's set-up with it */
/* The first compile in a process takes twenty times as long as the next. This pays for it ahead,
 * for processes that are forked later. It may be a chore. */
void frontend_set_up(void);
/* The SPIR-V as the compiler gives it; empty on failure. */
Str frontend_spirv(Frontend *frontend, Arena *arena, Stage stage, Str text,
                   CompilerMessages *messages);
/* NULL on failure, and then the last message is the error. */
Module *frontend_compile(Frontend *frontend, Arena *arena, Stage stage, Str text,
                         CompileOptions options, CompilerMessages *messages);
/* For a compiled stage_create_probe(): whether the surface function writes Normal. */
bool probe_writes_normal(const Module *module);

#endif
