/* ShaderLab's Properties block. */
#ifndef MATGEN_SCHEMA_UNITY_PROPERTIES_H
#define MATGEN_SCHEMA_UNITY_PROPERTIES_H

#include "schema/unity/lexer.h"

/* Reads from '{' to '}' into the mapping. Attributes become `editor` hints and `keyword`. */
void lab_read_properties(Lab *lab, Node *properties);

#endif
