/* What a command works on: the project, and the chosen materials, each read and planned. A bad
 * material is reported and left out; the others go on. */
#ifndef MATGEN_PROJECT_WORKSPACE_H
#define MATGEN_PROJECT_WORKSPACE_H

#include "generator/generator.h"
#include "plan/lint.h"
#include "project/doubt.h"

typedef struct {
    Names paths;         /* materials, folders, and at most one project file */
    const char *profile; /* or NULL */
    const Node *flags;   /* project settings from the command line, or NULL */
    Sources *sources;    /* to read through, or NULL for new ones */
    bool of_folder;      /* without a project file, the paths are a part of the working folder */
    int jobs;            /* threads to read with; 0 is one */
} Selection;

typedef struct {
    const Plan *plan;
    const char *name;
    Count variants;
    Hash variants_hash; /* see Headcount */
} WorkItem;

typedef struct Workspace {
    Reader reader;
    Names paths; /* as the selection gave them */
    int jobs;
    Project *project;
    SourceList setting_files; /* those that its settings name and that were read with it */
    Generator *generator;
    const Usage *usage;    /* NULL without usage files */
    VEC(WorkItem) items;   /* by name */
    Plans plans;           /* theirs */
    Names folders;         /* those that were searched for materials */
    bool searched_project; /* for more materials than the paths chose */
    Map *solved;           /* for plan/headcount.h */
    Doubts doubts;
    /* The items are all the materials there are, but for the doubts. */
    bool whole;
    bool partial;             /* paths chose some of a project's materials */
    bool failed;              /* a material was left out for its errors */
    Names failed_files;       /* of those materials */
    struct Workspace *entire; /* kept by workspace_entire */
} Workspace;

/* NULL when the project itself cannot be read. Everything lives in `arena`. */
Workspace *workspace_open(Arena *arena, Diags *diags, const Selection *selection);
/* The workspace itself, or for a partial one a copy that has the project's other materials too.
 * Those are read on first use, without diagnostics. */
Workspace *workspace_entire(Workspace *workspace);
const WorkItem *workspace_find(const Workspace *workspace, const char *name); /* or NULL */
LintScope workspace_lint_scope(Workspace *workspace);
void workspace_count_again(Workspace *workspace); /* brings the items up to date with their plans */
Count workspace_variants(const Workspace *workspace);
/* In the output folder. It is safe on any system, and differs for different names. */
const char *material_json_path(Arena *arena, const char *name);

#endif
