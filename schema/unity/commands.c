#include "schema/unity/commands.h"

#include "schema/state.h"

typedef struct Command Command;

struct Command {
    const char *word;
    void (*read)(Lab *lab, const CommandSink *sink, const Command *command, const Node *word);
    const char *key;
    StateField field;
};

static bool sees_digit(const Lab *lab)
{
    return lab->next.kind == LEX_WORD && char_is_digit(lab->next.text.ptr[0]);
}

/* `SrcAlpha` as a material spells it, `src_alpha`. The loader reports what is no such word. */
static const char *respell(Arena *arena, const char *word, const char *choices)
{
    Names known = names_split(arena, choices ? choices : "", " ");
    VEC_EACH (choice, known) {
        Names parts = names_split(arena, *choice, "_");
        if (text_equal_fold(names_join(arena, &parts, ""), word))
            return *choice;
    }
    return word;
}

static Node *read_value(Lab *lab, const CommandSink *sink, StateField field)
{
    const StateFieldInfo *info = &STATE_FIELDS[field];
    if (lab->next.kind == LEX_BRACKET) {
        const Node *name = lab_node(lab, str_trim(lab_take(lab).text));
        VEC_PUSH(lab->arena, *sink->drivers, name);
        return node_scalar(lab->arena, text_format(lab->arena, "[%s]", name->text), name->pos);
    }
    if (info->type == STATE_NUMBER || info->type == STATE_BYTE)
        return lab_number(lab);
    Node *value = lab_scalar(lab, LEX_WORD, "a value, or a [_Property]");
    bool on;
    if (info->type == STATE_BOOL && parse_bool(value->text, &on)) {
        value->text = on ? "true" : "false";
    } else if (info->type == STATE_WORD && parse_bool(value->text, &on) && on &&
               (field == STATE_CULL || field == STATE_DEPTH_TEST)) {
        value->text = field == STATE_CULL ? "back" : "lequal";
    } else if (info->type == STATE_CHANNELS) {
        char *channels = str_dup(lab->arena, str_from(value->text));
        for (char *c = channels; *c; c++)
            *c = char_lower(*c);
        value->text = text_equal(channels, "0") ? "none" : channels;
    } else {
        value->text = respell(lab->arena, value->text, info->words);
    }
    return value;
}

/* The command from `word` to the end of its line or block. */
static void record(Lab *lab, const CommandSink *sink, const Node *word, const char *what)
{
    Str text = str_after(lab->source->text, word->pos.offset);
    size_t len = 0, most = lab->next.pos.offset - word->pos.offset;
    while (len < most && len < text.len && !char_ends_line(text.ptr[len]) &&
           !comment_length(str_after(text, len)))
        len++;
    node_append(lab->arena, sink->recorded, lab_node(lab, str_trim((Str){text.ptr, len})));
    lab_remark(lab, DIAG_WARNING, word->pos, ID_RECORDED,
               "a pass's state cannot hold %s; it is recorded for the engine in 'editor.commands'",
               what);
}

static void set_for_target(Lab *lab, const CommandSink *sink, const Command *command,
                           const Node *word, const Node *value, const Node *target)
{
    if (target && !text_equal(target->text, "0"))
        record(lab, sink, word, "a setting for one render target");
    else
        node_set(lab->arena, sink->state, command->key, value);
}

static void read_single(Lab *lab, const CommandSink *sink, const Command *command, const Node *word)
{
    const Node *value = read_value(lab, sink, command->field);
    bool targeted = command->field == STATE_COLOR_MASK && sees_digit(lab);
    set_for_target(lab, sink, command, word, value, targeted ? lab_number(lab) : NULL);
}

/* Blend and BlendOp: a value for colour, and after a comma one for alpha. */
static void read_blend(Lab *lab, const CommandSink *sink, const Command *command, const Node *word)
{
    const Node *target = sees_digit(lab) ? lab_number(lab) : NULL;
    Node *list = node_create(lab->arena, NODE_LIST, lab->next.pos);
    if (lab_accept(lab, "Off") || lab_accept(lab, "False")) {
        set_for_target(lab, sink, command, word, node_scalar(lab->arena, "off", list->pos), target);
        return;
    }
    int halves = 0;
    do {
        node_append(lab->arena, list, read_value(lab, sink, command->field));
        if (command->field == STATE_BLEND_SRC)
            node_append(lab->arena, list, read_value(lab, sink, command->field));
    } while (++halves < 2 && lab_accept(lab, ","));
    set_for_target(lab, sink, command, word,
                   list->entries.count == 1 ? list->entries.items[0].value : list, target);
}

static void read_offset(Lab *lab, const CommandSink *sink, const Command *command, const Node *word)
{
    Node *list = node_create(lab->arena, NODE_LIST, word->pos);
    node_append(lab->arena, list, read_value(lab, sink, command->field));
    lab_accept(lab, ",");
    node_append(lab->arena, list, read_value(lab, sink, command->field));
    node_set(lab->arena, sink->state, command->key, list);
}

static void read_stencil(Lab *lab, const CommandSink *sink, const Command *command,
                         const Node *word)
{
    /* In the order of the state's fields; the last four again for each face. */
    static const char WORDS[] = "Ref ReadMask WriteMask Comp Pass Fail ZFail CompFront PassFront "
                                "FailFront ZFailFront CompBack PassBack FailBack ZFailBack";
    enum { FIRST_OF_FACE = 3, PER_FACE = 4, FIRST_OF_BACK = 11 };
    Node *stencil = node_create(lab->arena, NODE_MAP, word->pos);
    lab_expect(lab, "{");
    while (lab_inside(lab, word->pos)) {
        const Node *name = lab_scalar(lab, LEX_WORD, "a stencil setting such as Ref or Comp");
        int index = choice_index(WORDS, name->text);
        if (index < 0) {
            Names known = names_split(lab->arena, WORDS, " ");
            lab_fail(lab, name->pos, ID_SHADERLAB, "unknown stencil setting '%s'%s", name->text,
                     names_suggest(lab->arena, &known, name->text));
            return;
        }
        StateField field =
            command->field +
            (index < FIRST_OF_FACE ? index : FIRST_OF_FACE + (index - FIRST_OF_FACE) % PER_FACE);
        const Node *value = read_value(lab, sink, field);
        if (index >= FIRST_OF_BACK)
            record(lab, sink, name, "a stencil setting for back faces");
        else
            node_set(lab->arena, stencil, STATE_FIELDS[field].name + strlen("stencil_"), value);
    }
    node_set(lab->arena, sink->state, command->key, stencil->entries.count ? stencil : NULL);
}

static void read_recorded(Lab *lab, const CommandSink *sink, const Command *command,
                          const Node *word)
{
    read_value(lab, sink, STATE_DEPTH_WRITE);
    record(lab, sink, word, text_format(lab->arena, "'%s'", command->word));
}

static void read_obsolete(Lab *lab, const CommandSink *sink, const Command *command,
                          const Node *word)
{
    VEC_PUSH(lab->arena, *sink->obsolete, word);
    bool compares = text_equal(command->word, "AlphaTest") && !lab_sees(lab, "Off");
    if (lab_accept(lab, "(")) {
        while (lab->next.kind != LEX_END && !lab_accept(lab, ")"))
            lab_take(lab);
    } else if (!lab_sees(lab, "{")) {
        lab_take(lab);
    }
    if (compares &&
        (lab->next.kind == LEX_BRACKET || sees_digit(lab) || str_starts_with(lab->next.text, ".")))
        lab_take(lab);
    if (lab_sees(lab, "{"))
        lab_skip_block(lab);
}

static const Command COMMANDS[] = {
    {"Cull", read_single, "cull", STATE_CULL},
    {"ZTest", read_single, "depth_test", STATE_DEPTH_TEST},
    {"ZWrite", read_single, "depth_write", STATE_DEPTH_WRITE},
    {"ColorMask", read_single, "color_mask", STATE_COLOR_MASK},
    {"AlphaToMask", read_single, "alpha_to_coverage", STATE_ALPHA_TO_COVERAGE},
    {"Blend", read_blend, "blend", STATE_BLEND_SRC},
    {"BlendOp", read_blend, "blend_op", STATE_BLEND_OP},
    {"Offset", read_offset, "offset", STATE_OFFSET_FACTOR},
    {"Stencil", read_stencil, "stencil", STATE_STENCIL_REF},
    {.word = "ZClip", .read = read_recorded},
    {.word = "Conservative", .read = read_recorded},
    {.word = "AlphaTest", .read = read_obsolete},
    {.word = "BindChannels", .read = read_obsolete},
    {.word = "Color", .read = read_obsolete},
    {.word = "ColorMaterial", .read = read_obsolete},
    {.word = "Fog", .read = read_obsolete},
    {.word = "Lighting", .read = read_obsolete},
    {.word = "Material", .read = read_obsolete},
    {.word = "SeparateSpecular", .read = read_obsolete},
    {.word = "SetTexture", .read = read_obsolete},
};

void lab_read_command(Lab *lab, const CommandSink *sink, const char *others)
{
    const Node *word = lab_scalar(lab, LEX_WORD, "a ShaderLab command or '}'");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (text_equal_fold(COMMANDS[i].word, word->text)) {
            COMMANDS[i].read(lab, sink, &COMMANDS[i], word);
            return;
        }
    }
    Names known = names_split(lab->arena, others, " ");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        VEC_PUSH(lab->arena, known, COMMANDS[i].word);
    lab_fail(lab, word->pos, ID_SHADERLAB, "'%.60s' is no ShaderLab command that can stand here%s",
             word->text, names_suggest(lab->arena, &known, word->text));
}
