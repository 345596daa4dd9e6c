/* One SubShader as one level of a material. */
#ifndef MATGEN_SCHEMA_UNITY_SUBSHADER_H
#define MATGEN_SCHEMA_UNITY_SUBSHADER_H

#include "schema/unity/pragmas.h"
#include "schema/unity/syntax.h"

/* The mapping is of no use when this sets `obstacle`. */
Node *subshader_convert(Lab *lab, const SubShader *subshader, Obstacle *obstacle);

#endif
