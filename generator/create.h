/* Sets a project's generator up. The interface is what the project's keys say, and then the
 * uniforms, textures, buffers and attributes that the engine's own code declares. */
#ifndef MATGEN_GENERATOR_CREATE_H
#define MATGEN_GENERATOR_CREATE_H

#include "generator/generator.h"

Generator *generator_create(Reader *reader, const Project *project); /* NULL after a diagnostic */

#endif
