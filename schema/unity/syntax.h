/* A .shader file's structure, before anything is made of it. */
#ifndef MATGEN_SCHEMA_UNITY_SYNTAX_H
#define MATGEN_SCHEMA_UNITY_SYNTAX_H

#include "schema/unity/snippet.h"

/* The Shader, a Category, a SubShader or a Pass. */
typedef struct Block Block;

struct Block {
    const Block *outer;
    Pos pos;
    Snippets includes;
    Node *tags, *state; /* a SubShader's begin as those around it; a Pass has only its own */
    Node *recorded;     /* commands that `state` cannot hold */
    Nodes obsolete;     /* fixed-function commands */
    const Node *name, *lod;
    const Snippet *program; /* of a Pass; may be NULL */
};

typedef enum { DRAW_PROGRAM, DRAW_PASS, DRAW_GRAB, DRAW_USE } DrawKind;

typedef struct {
    DrawKind kind;
    const Block *block; /* for all but a Pass, one that stands for it */
    const Node *state;  /* the SubShader's at this point; one node for as long as it is unchanged */
    const Node *target; /* a GrabPass's texture or a UsePass's pass */
} Draw;

typedef struct {
    Block *block;
    VEC(Draw) draws;
    const Node *late_state; /* set after the last of the draws */
} SubShader;

typedef struct {
    const Node *name, *fallback;
    Node *properties, *editor;
    Nodes drivers; /* the names in [_Property] state values */
    VEC(SubShader) subshaders;
} ShaderFile;

ShaderFile syntax_read(Lab *lab); /* check `lab->failed` */

#endif
