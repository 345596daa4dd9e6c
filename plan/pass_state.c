#include "plan/pass_state.h"

#define FIELD(name) (1U << STATE_##name)

enum {
    ALL_FIELDS = (1U << STATE_FIELD_COUNT) - 1,
    BLEND_FIELDS = FIELD(BLEND_SRC) | FIELD(BLEND_DST) | FIELD(BLEND_SRC_ALPHA) |
                   FIELD(BLEND_DST_ALPHA) | FIELD(BLEND_OP) | FIELD(BLEND_OP_ALPHA),
};

uint32_t pass_state_reach(const PassDef *def, const Program *program)
{
    static const uint32_t REACH[] = {
        [ROLE_BASE] = ALL_FIELDS,
        [ROLE_ADDITIVE] = ALL_FIELDS & ~(BLEND_FIELDS | FIELD(DEPTH_WRITE)),
        [ROLE_GBUFFER] = ALL_FIELDS & ~(BLEND_FIELDS | FIELD(ALPHA_TO_COVERAGE)),
        [ROLE_RESOLVE] = ALL_FIELDS & ~(BLEND_FIELDS | FIELD(DEPTH_WRITE)),
        [ROLE_SHADOW] = FIELD(CULL),
        [ROLE_DEPTH] = FIELD(CULL) | FIELD(OFFSET_FACTOR) | FIELD(OFFSET_UNITS),
        [ROLE_META] = FIELD(CULL),
        [ROLE_MOTION] = FIELD(CULL) | FIELD(OFFSET_FACTOR) | FIELD(OFFSET_UNITS),
    };
    /* A hand-written pass starts from nothing, so all of the state reaches it, as in ShaderLab. */
    return program_stands_alone(program) ? ALL_FIELDS : REACH[def->role];
}

static void apply_role(State *state, PassRole role, Blending blending)
{
    bool additive = role == ROLE_ADDITIVE;
    if (additive || role == ROLE_RESOLVE || (role == ROLE_BASE && blending != BLENDING_NONE))
        state_set(state, STATE_DEPTH_WRITE, false);
    if (additive || (role == ROLE_BASE && blending != BLENDING_NONE))
        state_set_blend(state, blending == BLENDING_FADE ? BLEND_SRC_ALPHA : BLEND_ONE,
                        additive || blending == BLENDING_ADD ? BLEND_ONE
                                                             : BLEND_ONE_MINUS_SRC_ALPHA);
    if (additive) { /* a further light adds no coverage */
        state_set(state, STATE_BLEND_SRC_ALPHA, BLEND_ZERO);
        state_set(state, STATE_BLEND_DST_ALPHA, BLEND_ONE);
    }
}

State pass_state(const PassDef *def, const Program *program, const State *entry)
{
    State state = state_initial();
    if (!program_stands_alone(program)) {
        apply_role(&state, def->role, program->blending);
        state_apply(&state, &def->state, ALL_FIELDS);
    }
    state_apply(&state, &program->state, pass_state_reach(def, program));
    state_apply(&state, entry, ALL_FIELDS);
    return state;
}
