/* From the paths on a command line to a project file and material files. */
#ifndef MATGEN_PROJECT_DISCOVER_H
#define MATGEN_PROJECT_DISCOVER_H

#include "base/fs.h"
#include "project/doubt.h"
#include "schema/material.h"

typedef struct {
    const char *path;
    bool named; /* given by its own name, not found in a folder or by a glob */
} MaterialFile;

typedef struct {
    VEC(MaterialFile) files; /* each once */
    Names unasked;           /* .compute files that only lie in a searched folder */
    Names folders;
    Map seen;
    Doubts doubts; /* the places that could not be searched */
} Discovery;

/* The project file among `paths`, which loses it; else ./matgen.yaml if it exists; else NULL. */
const char *discover_project(Reader *reader, Names *paths);
/* For a run without a project file: a note if there is one above the materials. */
void discover_note_project(Reader *reader, const Discovery *discovery);
bool discover_has(Reader *reader, const Discovery *discovery, const char *path);
void discover_note_unasked(Reader *reader, const Discovery *discovery);
void discover_warn(Diags *diags, const FsTree *tree); /* of folders that could not be read */
/* Adds one file, unless it is there under any spelling. */
void discover_add(Reader *reader, Discovery *discovery, const char *path, bool named);
Discovery discover_paths(Reader *reader, const Names *paths);
Discovery discover_project_materials(Reader *reader, const Project *project);

#endif
