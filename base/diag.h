/* Diagnostics: `file:line:column: error: message [id]`, then the line itself. Each is kept and
 * printed once, however often it is reported, up to a limit for one file. */
#ifndef MATGEN_BASE_DIAG_H
#define MATGEN_BASE_DIAG_H

#include "base/severity.h"
#include "base/source.h"

#include <stdio.h>

typedef enum {
    EXIT_DONE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE,
    EXIT_OVER_BUDGET,
    EXIT_ENVIRONMENT,
} ExitStatus;

typedef enum {
    ID_NONE,
#define DIAGNOSTIC(constant, id, severities, meaning) constant,
#include "base/diag_table.h"
#undef DIAGNOSTIC
    ID_COUNT
} DiagId;

typedef struct {
    Severity severity;
    Pos pos;
    DiagId id;
    const char *message;
} Diagnostic;

typedef struct {
    Arena *arena;
    FILE *stream; /* where they are printed as they come; NULL only collects them */
    VEC(Diagnostic) all;
    Map seen, counts;
    size_t errors;      /* counts repeats too: compare it before and after a step */
    ExitStatus status;  /* of the worst error so far */
    bool line_is_dirty; /* a progress bar is on the stream's last line */
} Diags;

Diags *diags_create(Arena *arena, FILE *stream);

/* Copies the message. `pos.source` must outlive `diags`. */
void diag_add(Diags *diags, Diagnostic diagnostic);

/* Adds all of `from`, and takes on its status. */
void diags_append(Diags *diags, const Diags *from);

/* These three return false, so that a check can end in `return diag_error(...)`. */
bool diag_error(Diags *diags, Pos pos, DiagId id, const char *format, ...) PRINTF_LIKE(4, 5);
/* An error that is not bad input. */
bool diag_fail(Diags *diags, ExitStatus status, Pos pos, DiagId id, const char *format, ...)
    PRINTF_LIKE(5, 6);
/* Status 4, for a `reason` that base/fs.h gave. */
bool diag_cannot_write(Diags *diags, const char *path, const char *reason);

void diag_warning(Diags *diags, Pos pos, DiagId id, const char *format, ...) PRINTF_LIKE(4, 5);
void diag_note(Diags *diags, Pos pos, DiagId id, const char *format, ...) PRINTF_LIKE(4, 5);

const char *severity_name(Severity severity);
const char *diag_id_name(DiagId id);
DiagId diag_id_named(Str name); /* ID_NONE when there is none */

#endif
