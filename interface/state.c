#include "interface/state.h"

static const char COMPARE[] = "disabled never less equal lequal greater not_equal gequal always";
static const char FACTORS[] =
    "zero one dst_color src_color one_minus_dst_color src_alpha one_minus_src_color "
    "dst_alpha one_minus_dst_alpha src_alpha_saturate one_minus_src_alpha";
static const char BLEND_OPS[] = "add sub rev_sub min max";
static const char STENCIL_OPS[] = "keep zero replace incr_sat decr_sat invert incr_wrap decr_wrap";

const StateFieldInfo STATE_FIELDS[STATE_FIELD_COUNT] = {
    {"cull", STATE_WORD, "off front back", 2},
    {"depth_test", STATE_WORD, COMPARE, 4},
    {"depth_write", STATE_BOOL, NULL, 1},
    {"blend_src", STATE_WORD, FACTORS, BLEND_ONE},
    {"blend_dst", STATE_WORD, FACTORS, BLEND_ZERO},
    {"blend_src_alpha", STATE_WORD, FACTORS, BLEND_ONE},
    {"blend_dst_alpha", STATE_WORD, FACTORS, BLEND_ZERO},
    {"blend_op", STATE_WORD, BLEND_OPS, 0},
    {"blend_op_alpha", STATE_WORD, BLEND_OPS, 0},
    {"color_mask", STATE_CHANNELS, NULL, 15},
    {"offset_factor", STATE_NUMBER, NULL, 0},
    {"offset_units", STATE_NUMBER, NULL, 0},
    {"alpha_to_coverage", STATE_BOOL, NULL, 0},
    {"stencil_ref", STATE_BYTE, NULL, 0},
    {"stencil_read_mask", STATE_BYTE, NULL, 255},
    {"stencil_write_mask", STATE_BYTE, NULL, 255},
    {"stencil_compare", STATE_WORD, COMPARE, 8},
    {"stencil_pass", STATE_WORD, STENCIL_OPS, 0},
    {"stencil_fail", STATE_WORD, STENCIL_OPS, 0},
    {"stencil_depth_fail", STATE_WORD, STENCIL_OPS, 0},
};

void state_set(State *state, StateField field, double number)
{
    state->fields[field] = (StateValue){.set = true, .number = number};
}

void state_set_blend(State *state, int source, int destination)
{
    for (int i = 0; i < 4; i++)
        state_set(state, STATE_BLEND_SRC + i, i % 2 ? destination : source);
}

State state_initial(void)
{
    State state = {0};
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
        state_set(&state, field, STATE_FIELDS[field].initial);
    return state;
}

void state_apply(State *state, const State *over, uint32_t fields)
{
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
        if (over->fields[field].set && (fields >> field & 1))
            state->fields[field] = over->fields[field];
}

bool state_blends(const State *state)
{
    const StateValue *source = &state->fields[STATE_BLEND_SRC],
                     *destination = &state->fields[STATE_BLEND_DST];
    return (source->set && !source->property && source->number != BLEND_ONE) ||
           (destination->set && !destination->property && destination->number != BLEND_ZERO);
}
