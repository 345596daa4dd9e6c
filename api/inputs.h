/* The files that a reply was made from, with their hashes. The host keeps the list in the reply, so
 * the server keeps nothing for it. */
#ifndef MATGEN_API_INPUTS_H
#define MATGEN_API_INPUTS_H

#include "project/workspace.h"

/* What diagnostics call the settings that the host gave. */
#define SETTINGS_PATH "<settings>"

/* With `searched`, a material that is not among them counts as a change. */
Str inputs_save(Arena *arena, const Sources *read, bool searched);
/* `selection` has sources that nothing has read yet. True also for an empty `saved`. */
bool inputs_changed(Arena *arena, Str saved, const Selection *selection);

#endif
