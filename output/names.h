/* The names of the files in an output folder, and how matgen's own are told from others. */
#ifndef MATGEN_OUTPUT_NAMES_H
#define MATGEN_OUTPUT_NAMES_H

#include "project/workspace.h"

#define PACK_ENDING ".pack"
#define HEADER_FILE "matgen.h"
#define HEADER_FIRST_LINE "/* Written by matgen. Do not edit: the next build replaces it. */\n"

static inline const char *material_json_path(Arena *arena, const char *name)
{
    return text_format(arena, "materials/%s.json", material_slug(arena, name));
}

#endif
