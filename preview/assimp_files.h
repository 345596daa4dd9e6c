/* How assimp opens a glTF file and those that it links to. By itself it takes a URI for a path. */
#ifndef MATGEN_PREVIEW_ASSIMP_FILES_H
#define MATGEN_PREVIEW_ASSIMP_FILES_H

#include "base/arena.h"

#include <assimp/cfileio.h>

/* What it reads lasts as long as the arena. */
struct aiFileIO assimp_files(Arena *arena);

#endif
