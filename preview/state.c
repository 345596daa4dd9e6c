#include "preview/state.h"

#include <epoxy/gl.h>

static const struct {
    const char *word;
    GLenum value;
} WORDS[] = {
    {"off", GL_NONE},
    {"front", GL_FRONT},
    {"back", GL_BACK},
    {"disabled", GL_ALWAYS},
    {"never", GL_NEVER},
    {"less", GL_LESS},
    {"equal", GL_EQUAL},
    {"lequal", GL_LEQUAL},
    {"greater", GL_GREATER},
    {"not_equal", GL_NOTEQUAL},
    {"gequal", GL_GEQUAL},
    {"always", GL_ALWAYS},
    {"zero", GL_ZERO},
    {"one", GL_ONE},
    {"dst_color", GL_DST_COLOR},
    {"src_color", GL_SRC_COLOR},
    {"one_minus_dst_color", GL_ONE_MINUS_DST_COLOR},
    {"src_alpha", GL_SRC_ALPHA},
    {"one_minus_src_color", GL_ONE_MINUS_SRC_COLOR},
    {"dst_alpha", GL_DST_ALPHA},
    {"one_minus_dst_alpha", GL_ONE_MINUS_DST_ALPHA},
    {"src_alpha_saturate", GL_SRC_ALPHA_SATURATE},
    {"one_minus_src_alpha", GL_ONE_MINUS_SRC_ALPHA},
    {"add", GL_FUNC_ADD},
    {"sub", GL_FUNC_SUBTRACT},
    {"rev_sub", GL_FUNC_REVERSE_SUBTRACT},
    {"min", GL_MIN},
    {"max", GL_MAX},
    {"keep", GL_KEEP},
    {"replace", GL_REPLACE},
    {"incr_sat", GL_INCR},
    {"decr_sat", GL_DECR},
    {"invert", GL_INVERT},
    {"incr_wrap", GL_INCR_WRAP},
    {"decr_wrap", GL_DECR_WRAP},
};

typedef struct {
    const json_t *words, *of_pass, *of_instance;
    const Values *values;
} StateSource;

static const json_t *field(const StateSource *source, const char *name)
{
    const json_t *json = json_object_get(source->of_instance, name);
    return json ? json : json_object_get(source->of_pass, name);
}

static double number(const StateSource *source, const char *name)
{
    const json_t *json = field(source, name);
    if (!json_is_object(json))
        return json_is_true(json) ? 1 : json_number_value(json);
    const Setting *setting = values_get(source->values, json_text_at(json, "property"));
    return setting && setting->value.numbers.count ? setting->value.numbers.items[0] : 0;
}

static int byte(const StateSource *source, const char *name)
{
    return (int)fmin(fmax(number(source, name), 0), UINT8_MAX);
}

/* A property's number is an index into the field's words; one out of range gives the last. */
static GLenum word(const StateSource *source, const char *name)
{
    const json_t *json = field(source, name), *words = json_object_get(source->words, name);
    if (json_is_object(json)) {
        size_t index = (size_t)byte(source, name), count = json_array_size(words);
        json = json_array_get(words, index < count ? index : count - 1);
    }
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (text_equal(WORDS[i].word, json_string_value(json)))
            return WORDS[i].value;
    return GL_NONE;
}

static bool writes(const StateSource *source, char channel, int bit)
{
    const char *channels = json_string_value(field(source, "color_mask"));
    return channels ? strchr(channels, channel) != NULL : byte(source, "color_mask") >> bit & 1;
}

static void enable(GLenum feature, bool on)
{
    if (on)
        glEnable(feature);
    else
        glDisable(feature);
}

void state_use(const Catalog *catalog, const Object *object, const BuiltPass *pass)
{
    const StateSource *s = &(StateSource){
        json_object_get(catalog->interface, "state_words"), pass->state,
        json_object_get(json_object_get(object->instance, "state"), pass->name), object->values};
    GLenum cull = word(s, "cull");
    enable(GL_CULL_FACE, cull != GL_NONE);
    glCullFace(cull ? cull : GL_BACK);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(word(s, "depth_test"));
    glDepthMask(number(s, "depth_write") != 0);
    GLenum factors[] = {word(s, "blend_src"), word(s, "blend_dst"), word(s, "blend_src_alpha"),
                        word(s, "blend_dst_alpha")};
    GLenum operations[] = {word(s, "blend_op"), word(s, "blend_op_alpha")};
    const GLenum replace[] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO};
    enable(GL_BLEND, memcmp(factors, replace, sizeof replace) != 0 ||
                         operations[0] != GL_FUNC_ADD || operations[1] != GL_FUNC_ADD);
    glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparate(operations[0], operations[1]);
    glColorMask(writes(s, 'r', 3), writes(s, 'g', 2), writes(s, 'b', 1), writes(s, 'a', 0));
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset((float)number(s, "offset_factor"), (float)number(s, "offset_units"));
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(word(s, "stencil_compare"), byte(s, "stencil_ref"), byte(s, "stencil_read_mask"));
    glStencilMask(byte(s, "stencil_write_mask"));
    glStencilOp(word(s, "stencil_fail"), word(s, "stencil_depth_fail"), word(s, "stencil_pass"));
}

void state_reset(void)
{
    const GLenum features[] = {GL_CULL_FACE, GL_DEPTH_TEST, GL_BLEND, GL_POLYGON_OFFSET_FILL,
                               GL_STENCIL_TEST};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        glDisable(features[i]);
    glBlendEquation(GL_FUNC_ADD);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilMask(UINT8_MAX);
}
