/* interface.json and materials/<slug>.json. docs/outputs.md describes their fields. */
#ifndef MATGEN_OUTPUT_REFLECT_H
#define MATGEN_OUTPUT_REFLECT_H

#include "base/json.h"
#include "schedule/job.h"

/* Changes whenever an offset, slot or name of the interface does. */
Hash reflect_layout_hash(const Resources *interface);
json_t *reflect_interface(const Resources *interface, const Project *project);
json_t *reflect_material(const MaterialJob *job, const ShaderModules *modules,
                         const Project *project, Hash layout);

/* The parts that the two files share. */
json_t *reflect_value(const Property *property, const Value *value);
json_t *reflect_block(const Block *block, const Targets *targets);
json_t *reflect_texture(const Texture *texture, const Targets *targets);

/* Reading the files back. They may have been edited, so what is absent gives "" or 0. */
const char *reflected_text(const json_t *object, const char *key);
uint32_t reflected_number(const json_t *object, const char *key);
Names reflected_names(Arena *arena, const json_t *array); /* sorted; the texts stay the array's */
/* False when the module has no file for the target. */
bool reflected_module(const json_t *module, const Target *target, Hash *spirv, Stage *stage,
                      ModuleFile *file);

typedef VEC(uint32_t) Words;
uint32_t reflected_word(ScalarKind scalar, double number); /* its bits, clamped to the type */
/* A block member's std140 content when it has this value. */
Words reflected_words(Arena *arena, const json_t *member, const json_t *value);

#endif
