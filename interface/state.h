/* Render state: a flat table of fields, each a constant or the name of a property. */
#ifndef MATGEN_INTERFACE_STATE_H
#define MATGEN_INTERFACE_STATE_H

#include "base/str.h"

typedef enum {
    STATE_CULL,
    STATE_DEPTH_TEST,
    STATE_DEPTH_WRITE,
    STATE_BLEND_SRC,
    STATE_BLEND_DST,
    STATE_BLEND_SRC_ALPHA,
    STATE_BLEND_DST_ALPHA,
    STATE_BLEND_OP,
    STATE_BLEND_OP_ALPHA,
    STATE_COLOR_MASK,
    STATE_OFFSET_FACTOR,
    STATE_OFFSET_UNITS,
    STATE_ALPHA_TO_COVERAGE,
    STATE_STENCIL_REF,
    STATE_STENCIL_READ_MASK,
    STATE_STENCIL_WRITE_MASK,
    STATE_STENCIL_COMPARE,
    STATE_STENCIL_PASS,
    STATE_STENCIL_FAIL,
    STATE_STENCIL_DEPTH_FAIL,
    STATE_FIELD_COUNT,
} StateField;

typedef enum { STATE_WORD, STATE_BOOL, STATE_BYTE, STATE_NUMBER, STATE_CHANNELS } StateType;

typedef struct {
    const char *name; /* in reflection */
    StateType type;
    /* Space-separated. A word's index is the number that a property holds for it, as in Unity. */
    const char *words;
    double initial;
} StateFieldInfo;

extern const StateFieldInfo STATE_FIELDS[STATE_FIELD_COUNT];

enum { BLEND_ZERO = 0, BLEND_ONE = 1, BLEND_SRC_ALPHA = 5, BLEND_ONE_MINUS_SRC_ALPHA = 10 };
/* STATE_CHANNELS values */
enum { CHANNEL_A = 1, CHANNEL_B = 2, CHANNEL_G = 4, CHANNEL_R = 8 };

typedef struct {
    bool set;
    double number;
    const char *property; /* when not NULL, the engine reads the number from this property */
} StateValue;

typedef struct {
    StateValue fields[STATE_FIELD_COUNT];
} State;

State state_initial(void);
void state_set(State *state, StateField field, double number);
void state_set_blend(State *state, int source, int destination);
/* Copies the set fields of `over` whose bit (1 << field) is in `fields`. */
void state_apply(State *state, const State *over, uint32_t fields);
/* Whether it blends for certain; one that a property decides does not. */
bool state_blends(const State *state);

#endif
