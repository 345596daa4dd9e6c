/* What the viewer's page holds of an output folder, as one JSON object:
 *
 *   interface    interface.json; absent when nothing built
 *   materials    each one's JSON, or only its `name` when it did not build
 *   lines        every distinct line of the shaders
 *   files        by a shader's path, its runs of `lines`: first, count, first, count, ...
 *   keywords     those to start with
 *   diagnostics  as in --json, and the `text` of the line
 *
 * A material's shaders go in until they pass a budget, those nearest to its start first. */
#ifndef MATGEN_PREVIEW_WEB_DATA_H
#define MATGEN_PREVIEW_WEB_DATA_H

#include "base/json.h"
#include "project/workspace.h"

#define VIEWER_TARGET "essl300"

/* Reads the project's output folder. `workspace` is NULL when the project was unreadable. */
json_t *viewer_data(const Workspace *workspace, const Diags *diags, const Names *keywords);

#endif
