/* The names of the files in an output folder, and how matgen's own are told from others. */
#ifndef MATGEN_OUTPUT_NAMES_H
#define MATGEN_OUTPUT_NAMES_H

#define MANIFEST_FILE "manifest.json"
#define INTERFACE_FILE "interface.json"
#define PACK_ENDING ".pack"
#define HEADER_FILE "matgen.h"
#define HEADER_FIRST_LINE "/* Written by matgen. Do not edit: the next build replaces it. */\n"

#endif
