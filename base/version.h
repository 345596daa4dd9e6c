#ifndef MATGEN_BASE_VERSION_H
#define MATGEN_BASE_VERSION_H

#define MATGEN_VERSION "1.0.0"

/* A digest of the sources, the shader library and the toolchain's libraries that this program was
 * built from. Every cache key starts from it. */
extern const char MATGEN_BUILD_ID[];

#endif
