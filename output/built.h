/* What a material was built to. The files themselves are in the cache. */
#ifndef MATGEN_OUTPUT_BUILT_H
#define MATGEN_OUTPUT_BUILT_H

#include "interface/reflection.h"
#include "project/workspace.h"

typedef struct {
    Hash spirv;
    Stage stage;
    ModuleFile *files; /* in the order of the project's targets; each is under module_file_key */
} BuiltModule;

typedef struct {
    const WorkItem *item;
    Hash json; /* of materials/<slug>.json, which is under built_json_key */
    VEC(BuiltModule) modules;
} Built;

static inline Hash built_json_key(Hash json)
{
    return hash_mix(json, str_from("json")); /* named by its content, so no code can change it */
}

#endif
