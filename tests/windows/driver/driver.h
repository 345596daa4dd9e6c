/* A Windows program that gives the tests Microsoft's compilers and Direct3D 11.
 *
 * With arguments it runs them as one command. Without, it reads commands from its input, one to a
 * line with tabs between the words, and answers each with `STATUS LENGTH\n` and that many bytes of
 * messages. Data goes through files. */
#ifndef MATGEN_TESTS_WINDOWS_DRIVER_H
#define MATGEN_TESTS_WINDOWS_DRIVER_H

#define COBJMACROS
#include <d3d11.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_WORDS = 32, MAX_ATTRIBUTES = 16, LOG_SIZE = 16384 };

typedef struct {
    char *bytes; /* to free() */
    size_t size;
} File;

typedef struct {
    char log[LOG_SIZE];
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    D3D11_INPUT_ELEMENT_DESC attributes[MAX_ATTRIBUTES];
    unsigned attribute_count;
} Driver;

/* These end the program when they fail, as that is a fault of the test and not of a shader. */
void require(bool condition, const char *what);
File file_read(const char *path);
void open_device(Driver *driver); /* unless it is open */
#define CHECK(call) require(SUCCEEDED(call), #call)

/* The commands. `words` ends with NULL, and does not have the command's name. */

/* fxc's and dxc's own options, and last the source file. */
bool command_fxc(Driver *driver, char **words);
bool command_dxc(Driver *driver, char **words);
/* SLOT FILE */
bool command_block(Driver *driver, char **words);
/* SLOT 2d|cube|shadow SIZE FILE: float4 texels, or floats for `shadow`; bilinear and repeating. */
bool command_texture(Driver *driver, char **words);
/* LOCATION SEMANTIC INDEX FILE: a float4 for each corner of the triangle. */
bool command_attribute(Driver *driver, char **words);
/* VERTEX PIXEL WIDTH HEIGHT TARGETS FILE: writes float4 pixels, which are -1 where not drawn. */
bool command_draw(Driver *driver, char **words);
/* CODE GROUPS FILE...: each file is a buffer, and is named for its register, such as t3. Those of
 * `u` registers are written back. */
bool command_dispatch(Driver *driver, char **words);

#endif
