/* interface.json and materials/<slug>.json. docs/outputs.md describes their fields. */
#ifndef MATGEN_PIPELINE_REFLECT_H
#define MATGEN_PIPELINE_REFLECT_H

#include "base/json.h"
#include "pipeline/job.h"

/* Changes whenever an offset, slot or name of the interface does. */
Hash reflect_layout_hash(const Resources *interface);
json_t *reflect_interface(const Resources *interface, const Project *project);
json_t *reflect_material(const MaterialJob *job, const ShaderModules *modules,
                         const Project *project, Hash layout);

/* The parts that the two files share. */
json_t *reflect_value(const Property *property, const Value *value);
json_t *reflect_block(const Block *block, const Targets *targets);
json_t *reflect_texture(const Texture *texture, const Targets *targets);

#endif
