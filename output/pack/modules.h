/* Gets the content of a pack's modules: a shader's text, or what `post` makes of it. */
#ifndef MATGEN_OUTPUT_PACK_MODULES_H
#define MATGEN_OUTPUT_PACK_MODULES_H

#include "output/post_tool.h"

typedef struct {
    Hash spirv;
    ModuleFile file;
    Stage stage;
    Str content; /* empty until it is fetched */
} PackModule;

typedef struct {
    Arena *arena; /* lasts while one pack is made */
    Output *output;
    const Target *target;
    PostTool *tool; /* or NULL */
    int jobs;
    Str old_pack; /* the file as it is; it may be empty or corrupt */
    Str origin;   /* of that file, or empty: see origin.h */
} ModuleSource;

/* The modules are the material's. False after a diagnostic or an interrupt. */
bool modules_fetch(const ModuleSource *source, Arena *arena, const OutputMaterial *material,
                   PackModule *modules, size_t count);
Hash post_result_key(const PostTool *tool, Hash input);

#endif
