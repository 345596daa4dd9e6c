/* Whether the disk still holds what a workspace read. It compares content, not times, so it sees a
 * save that came during the build, by a rename, or within one tick of a coarse clock. */
#ifndef MATGEN_PROJECT_CHANGES_H
#define MATGEN_PROJECT_CHANGES_H

#include "project/workspace.h"

typedef struct {
    size_t count; /* files that were edited, removed or added */
    Hash state;   /* of those files: equal for as long as they stay as they are */
} Changes;

/* `paths` are those of the selection that the workspace was opened with. */
Changes changes_find(const Workspace *workspace, Names paths);

#endif
