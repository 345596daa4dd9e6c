/* What a workspace's variants come to. report_count makes the report; each further step fills in
 * its own fields, and is run only by whoever needs them. */
#ifndef MATGEN_REPORT_REPORT_H
#define MATGEN_REPORT_REPORT_H

#include "cache/cache.h"
#include "plan/absent.h"
#include "project/workspace.h"

typedef struct {
    Count after[STEP_COUNT];
} Funnel;
#define FUNNEL_KEYS "declared options rules usage"

/* Of distinct modules and files. */
typedef struct {
    bool known;
    Count modules, instructions, most_instructions;
    Count bytes[TARGET_COUNT]; /* in the order of the project's targets */
} Sizes;

typedef struct {
    const Limit *limit;
    Count left;     /* after it */
    Names keywords; /* those that no variant has any more */
} Cut;

typedef struct {
    const char *name;
    Count variants; /* those that have it */
} KeywordCount;

typedef VEC(KeywordCount) KeywordCounts;

typedef struct {
    const char *name;
    Funnel funnel;
    VEC(Cut) cuts;          /* the limits that removed something */
    KeywordCounts keywords; /* those that a built variant has */
    Mask vital;             /* skipping one of these would empty the pass */
    Sizes sizes;
} PassReport;

typedef VEC(PassReport) PassReports;

/* What a keyword set multiplies. */
typedef struct {
    const KeywordSet *set;
    const char *label; /* "[_, FOG_LINEAR, FOG_EXP, FOG_EXP2]" */
    Count without;     /* the variants that there would be if it made no difference */
    double without_estimate, factor;
    const char *material; /* the first that has it */
    size_t materials;
} SetEffect;

typedef VEC(SetEffect) SetEffects;

typedef enum {
    ADVICE_OPTION,
    ADVICE_REMOVE_OPTION,
    ADVICE_SHADER_FEATURE,
    ADVICE_DYNAMIC_BRANCH,
    ADVICE_SKIP
} AdviceKind;
#define ADVICE_KINDS "option remove_option shader_feature dynamic_branch skip"

typedef struct {
    AdviceKind kind;
    const char *subject; /* an option, a keyword or a set's label */
    Count saves;
    const char *material; /* the first that it is for */
    size_t materials;
} Advice;

typedef VEC(Advice) AdviceList;

/* Keywords of one set that could be late if the code tested them with `if`. */
typedef struct {
    const KeywordSet *set;
    Names keywords;
    Pos pos;     /* of the first #if */
    Count saves; /* modules, where the material's sizes are known */
} BranchAdvice;

typedef struct {
    const WorkItem *item;
    Funnel funnel; /* counts the dropped passes too */
    double estimate;
    PassReports passes, dropped;
    AbsentPasses absent;
    SetEffects sets;   /* largest factor first */
    AdviceList advice; /* largest saving first */
    VEC(BranchAdvice) branches;
    Sizes sizes;
} MaterialReport;

typedef struct {
    Arena *arena;
    Workspace *workspace;
    Funnel funnel;
    double estimate;
    VEC(MaterialReport) materials; /* in the order of the workspace's items */
    SetEffects sets;
    AdviceList advice;
    Sizes sizes; /* known when every material's are */
} Report;

/* Lives in the workspace's arena. */
Report *report_count(Workspace *workspace);
/* Advice with exact savings: each change is tried on a copy of the material. */
void report_advise(Report *report);
const char *set_label(Arena *arena, const KeywordSet *set);
const char *advice_text(Arena *arena, const Advice *advice); /* "add `nofog`" */
/* Sizes of the materials whose present inputs have been built through `cache`, which may be
 * NULL. */
void report_measure_cached(Report *report, Cache *cache);
/* Sizes of what the output folder holds. Only a build that has just ended knows it to be fresh. */
void report_measure_output(Report *report);

static inline Count funnel_built(const Funnel *funnel)
{
    return funnel->after[STEP_USAGE];
}

/* Pointers to the materials, most variants first. */
typedef VEC(const MaterialReport *) MaterialRanking;
MaterialRanking report_ranking(Arena *arena, const Report *report);

#endif
