/* ShaderLab's render-state commands, and its fixed-function ones. */
#ifndef MATGEN_SCHEMA_UNITY_COMMANDS_H
#define MATGEN_SCHEMA_UNITY_COMMANDS_H

#include "schema/unity/lexer.h"

typedef struct {
    Node *state;     /* a material's `state`; commands set its keys and change no value in place */
    Node *recorded;  /* a list: the text of commands that `state` cannot express */
    Nodes *drivers;  /* each property that a [_Name] value names */
    Nodes *obsolete; /* the names of fixed-function commands */
} CommandSink;

/* Reads one command. An unknown word fails, with the nearest command or word of `others`. */
void lab_read_command(Lab *lab, const CommandSink *sink, const char *others);

#endif
