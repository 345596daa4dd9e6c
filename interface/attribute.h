/* The vertex attributes that shaders can read. */
#ifndef MATGEN_INTERFACE_ATTRIBUTE_H
#define MATGEN_INTERFACE_ATTRIBUTE_H

typedef struct {
    const char *name; /* in reflection; shaders call it mg_<name> */
    const char *semantic;
    unsigned semantic_index;
    const char *type;
    const char *aliases; /* member names that mean it where no semantic is given */
    int part;            /* which row or element of such a member a project's own attribute is */
} Attribute;

enum { ATTRIBUTE_BONE_WEIGHTS = 9, ATTRIBUTE_COUNT = 14, ATTRIBUTE_LIMIT = 32 };
extern const Attribute ATTRIBUTES[ATTRIBUTE_COUNT]; /* built in, by location */

#endif
