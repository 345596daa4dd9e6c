/* A project's `budgets`: how large it, and each material, may be or grow. */
#ifndef MATGEN_SCHEMA_BUDGETS_H
#define MATGEN_SCHEMA_BUDGETS_H

#include "schema/reader.h"
#include "variants/bdd.h"

typedef enum {
    MEASURE_VARIANTS,
    MEASURE_BYTES,
    MEASURE_VARIANT_GROWTH,
    MEASURE_BYTE_GROWTH,
    MEASURE_MODULES,
    MEASURE_COUNT
} Measure;
#define MEASURE_KEYS "variants bytes variant_growth byte_growth modules"

typedef struct {
    const Node *node; /* as it was written; NULL when there is no such budget */
    Count amount;
    bool relative; /* `amount` is in hundredths of a percent of the baseline */
} Budget;

typedef struct {
    const Node *pattern; /* a material's name, or a glob; NULL outside `materials` */
    Budget of[MEASURE_COUNT];
} BudgetScope;

typedef struct {
    BudgetScope total, each_material;
    VEC(BudgetScope) materials;
    const char *baseline; /* or NULL */
    unsigned measures;    /* a bit for each Measure that has a budget */
} Budgets;

Budgets budgets_read(Reader *reader, const Node *node);
bool budget_scope_matches(const BudgetScope *scope, const char *material);
/* The last one in `materials` that matches, else that of `each_material`. */
const Budget *budgets_for_material(const Budgets *budgets, const char *material, Measure measure);

static inline bool measure_is_bytes(Measure measure)
{
    return measure == MEASURE_BYTES || measure == MEASURE_BYTE_GROWTH;
}

static inline bool measure_is_growth(Measure measure)
{
    return measure == MEASURE_VARIANT_GROWTH || measure == MEASURE_BYTE_GROWTH;
}

#endif
