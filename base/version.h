#ifndef MATGEN_BASE_VERSION_H
#define MATGEN_BASE_VERSION_H

#define MATGEN_VERSION "1.1.0"

/* A digest of the identities of all cached steps. Programs that agree on it share every entry. */
extern const char MATGEN_BUILD_ID[];

#endif
