#include "schema/unity/subshader.h"

static const char LIGHT_MODES[] =
    "ForwardBase ForwardAdd Deferred PrepassBase PrepassFinal ShadowCaster DepthOnly Meta";
static const char PASS_KINDS[] = "forward_base forward_add deferred prepass_base prepass_final "
                                 "shadow_caster depth_only meta";

/* A surface program or a hand-written pass. */
typedef struct {
    const Draw *draw;
    Snippets snippets; /* the includes that reach it, then its own; none for a Pass without code */
    Pragmas pragmas;
    const char *name, *kind; /* of a hand-written pass */
} Stroke;

typedef struct {
    Lab *lab;
    Arena *arena;
    const SubShader *subshader;
    Obstacle *obstacle;
    VEC(Stroke) strokes;
    size_t shared; /* how many includes every program starts with */
    Node *editor;
} Converter;

static const Node *find_tag(const Node *tags, const char *name)
{
    VEC_EACH (tag, tags->entries)
        if (text_equal_fold(tag->key->text, name))
            return tag->value;
    return NULL;
}

static void add_includes(Arena *arena, const Block *block, Dialect dialect, Snippets *snippets)
{
    if (block->outer)
        add_includes(arena, block->outer, dialect, snippets);
    VEC_EACH (include, block->includes)
        if ((*include)->dialect == dialect)
            VEC_PUSH(arena, *snippets, *include);
}

static void record_once(Converter *in, const char *key, const Node *text)
{
    Node *list = lab_child(in->lab, in->editor, key, NODE_LIST, text->pos);
    VEC_EACH (entry, list->entries)
        if (text_equal(entry->value->text, text->text))
            return;
    if (lab_within_limit(in->lab, text->pos, list->entries.count, key))
        node_append(in->arena, list, text);
}

static void note_commands(Converter *in, const Block *block)
{
    VEC_EACH (command, block->recorded->entries)
        record_once(in, "commands", command->value);
    VEC_EACH (word, block->obsolete)
        lab_remark(in->lab, DIAG_NOTE, (*word)->pos, ID_IGNORED,
                   "'%s' is a fixed-function command, which has no effect on a program",
                   (*word)->text);
}

/* The engine does these itself, after `position` of the SubShader's programs and passes. */
static void record_draw(Converter *in, const Draw *draw)
{
    Arena *arena = in->arena;
    Pos pos = draw->block->pos;
    bool grab = draw->kind == DRAW_GRAB;
    const char *key = grab ? "grab_passes" : "use_passes";
    Node *entry = node_create(arena, NODE_MAP, pos);
    node_set(arena, entry, grab ? "texture" : "pass",
             draw->target ? draw->target : node_scalar(arena, "_GrabTexture", pos));
    node_set(arena, entry, "position",
             node_scalar(arena, text_format(arena, "%zu", in->strokes.count), pos));
    node_set(arena, entry, "tags", draw->block->tags->entries.count ? draw->block->tags : NULL);
    node_append(arena, lab_child(in->lab, in->editor, key, NODE_LIST, pos), entry);
    lab_remark(in->lab, DIAG_NOTE, pos, ID_RECORDED, "%s is recorded for the engine in 'editor.%s'",
               grab ? "GrabPass" : "UsePass", key);
}

static const Node *outer_state(Converter *in, const Draw *draw)
{
    return node_merge(in->arena, in->subshader->late_state, draw->state);
}

static bool writes_no_colour(Converter *in, const Draw *draw)
{
    const Node *mask =
        node_get(node_merge(in->arena, outer_state(in, draw), draw->block->state), "color_mask");
    return mask && text_equal(mask->text, "none");
}

/* Without any, a Pass that has no program draws white. */
static bool has_fixed_function_commands(const Block *block)
{
    return block && (block->obsolete.count || has_fixed_function_commands(block->outer));
}

static void read_program(Converter *in, Stroke *stroke)
{
    const Block *block = stroke->draw->block;
    const Pragmas *pragmas = &stroke->pragmas;
    Pos pos = block->program->pos;
    add_includes(in->arena, block, block->program->dialect, &stroke->snippets);
    VEC_PUSH(in->arena, stroke->snippets, block->program);
    VEC_EACH (snippet, stroke->snippets)
        in->lab->code_size += (*snippet)->code ? strlen((*snippet)->code->text) : 0;
    if (in->lab->code_size > SOURCE_MAX_SIZE)
        lab_fail(in->lab, pos, ID_LIMIT,
                 "with their include blocks, the programs pass the limit of %d MB",
                 SOURCE_MAX_SIZE >> 20);
    if (block->program->dialect == DIALECT_GLSL)
        obstacle_set(in->obstacle, pos, ID_UNSUPPORTED,
                     "GLSLPROGRAM is not supported; programs are Cg or HLSL");
    stroke->pragmas = pragmas_read(in->lab, &stroke->snippets, in->obstacle);
    if (stroke->draw->kind == DRAW_PROGRAM && !pragmas->surface)
        obstacle_set(in->obstacle, pos, ID_SHADERLAB,
                     "a program outside a Pass needs a '#pragma surface'");
    else if (stroke->draw->kind == DRAW_PASS && pragmas->surface)
        obstacle_set(in->obstacle, pragmas->surface->pos, ID_SHADERLAB,
                     "a surface program makes its own passes, so it cannot stand inside a Pass");
    else if (stroke->draw->kind == DRAW_PASS && (!pragmas->vertex || !pragmas->fragment))
        obstacle_set(in->obstacle, pos, ID_SHADERLAB,
                     "a Pass's program needs '#pragma vertex' and '#pragma fragment'");
    VEC_EACH (text, pragmas->recorded)
        record_once(in, "pragmas", *text);
}

static void add_stroke(Converter *in, const Draw *draw)
{
    Stroke stroke = {.draw = draw,
                     .pragmas.keywords = node_create(in->arena, NODE_LIST, draw->block->pos)};
    if (draw->block->program)
        read_program(in, &stroke);
    else if (has_fixed_function_commands(draw->block) && !writes_no_colour(in, draw))
        obstacle_set(in->obstacle, draw->block->pos, ID_UNSUPPORTED,
                     "a fixed-function pass is not supported; give this Pass a CGPROGRAM");
    VEC_PUSH(in->arena, in->strokes, stroke);
}

static bool is_surface(const Stroke *stroke)
{
    return stroke->draw->kind == DRAW_PROGRAM;
}

static const char *identifier_from(Arena *arena, const char *text)
{
    char *name = text_format(arena, "%s%.100s", char_is_digit(*text) ? "pass_" : "", text);
    for (char *c = name; *c; c++)
        if (!char_is_word(*c))
            *c = '_';
    return name;
}

/* A pass that took a built-in one's name would replace it, which only a shadow caster should. */
static void name_passes(Converter *in)
{
    Names taken = names_split(in->arena, PASS_KINDS, " ");
    VEC_PUSH(in->arena, taken, "default");
    bool has_caster = false;
    VEC_EACH (stroke, in->strokes)
        has_caster |= pragmas_have_option(&stroke->pragmas, "addshadow");
    VEC_EACH (stroke, in->strokes) {
        if (is_surface(stroke))
            continue;
        const Block *pass = stroke->draw->block;
        const Node *mode = find_tag(pass->tags, "LightMode");
        mode = mode ? mode : find_tag(in->subshader->block->tags, "LightMode");
        int kind = mode ? choice_index(LIGHT_MODES, mode->text) : -1;
        stroke->kind = kind < 0 ? NULL : str_dup(in->arena, choice_at(PASS_KINDS, kind));
        if (text_equal(stroke->kind, "shadow_caster") && !has_caster) {
            stroke->name = stroke->kind;
            has_caster = true;
            continue;
        }
        const char *stem =
            pass->name && *pass->name->text
                ? identifier_from(in->arena, pass->name->text)
                : text_format(in->arena, "pass_%zu", (size_t)(stroke - in->strokes.items) + 1);
        stroke->name = stem;
        for (int number = 2; names_find(&taken, stroke->name) >= 0 ||
                             (!stroke->kind && choice_index(PASS_KINDS, stroke->name) >= 0);
             number++)
            stroke->name = text_format(in->arena, "%s_%d", stem, number);
        VEC_PUSH(in->arena, taken, stroke->name);
    }
}

/* One text, a list of them, or NULL. */
static const Node *code_of(Converter *in, const Snippets *snippets, size_t from, size_t to)
{
    Node *list = node_create(in->arena, NODE_LIST, (Pos){0});
    for (size_t i = from; i < to; i++)
        if (snippets->items[i]->code)
            node_append(in->arena, list, snippets->items[i]->code);
    if (!list->entries.count)
        return NULL;
    list->pos = list->entries.items[0].value->pos;
    return list->entries.count == 1 ? list->entries.items[0].value : list;
}

static const Node *find_common(Converter *in)
{
    const Snippets *first = NULL;
    VEC_EACH (stroke, in->strokes) {
        const Snippets *own = &stroke->snippets;
        if (!own->count)
            continue;
        size_t same = 0, most = first ? in->shared : own->count;
        first = first ? first : own;
        while (same < most && same + 1 < own->count && own->items[same] == first->items[same])
            same++;
        in->shared = same;
    }
    return first ? code_of(in, first, 0, in->shared) : NULL;
}

static void set_code(Converter *in, Node *map, const Stroke *stroke)
{
    Pos pos = stroke->draw->block->pos;
    const Node *code = code_of(in, &stroke->snippets, in->shared, stroke->snippets.count);
    const char *otherwise =
        stroke->snippets.count
            ? ""
            : source_embedded(in->arena, "schema/assets/position_only.hlsl")->text.ptr;
    node_set(in->arena, map, "code", code ? code : node_scalar(in->arena, otherwise, pos));
}

static void set_if_filled(Converter *in, Node *map, const char *key, const Node *value)
{
    if (value && value->entries.count)
        node_set(in->arena, map, key, value);
}

static Node *pass_entry(Converter *in, const Stroke *stroke)
{
    Arena *arena = in->arena;
    const Block *block = stroke->draw->block;
    const Pragmas *pragmas = &stroke->pragmas;
    Pos pos = block->pos;
    Node *pass = node_create(arena, NODE_MAP, pos);
    node_set(arena, pass, "name", node_scalar(arena, stroke->name, pos));
    node_set(arena, pass, "kind", stroke->kind ? node_scalar(arena, stroke->kind, pos) : NULL);
    node_set(arena, pass, "vertex",
             block->program ? pragmas->vertex : node_scalar(arena, "position_only_vertex", pos));
    node_set(arena, pass, "fragment",
             block->program ? pragmas->fragment
                            : node_scalar(arena, "position_only_fragment", pos));
    set_if_filled(in, pass, "keywords", pragmas->keywords);
    set_if_filled(in, pass, "state", block->state);
    set_code(in, pass, stroke);
    if (block->tags->entries.count > (stroke->kind && find_tag(block->tags, "LightMode")))
        node_set(arena, lab_child(in->lab, in->editor, "pass_tags", NODE_MAP, pos), stroke->name,
                 block->tags);
    return pass;
}

/* The strokes from `first` on that one layer can hold: they share a state, and one is a surface. */
static Node *take_layer(Converter *in, size_t *first)
{
    Arena *arena = in->arena;
    const Draw *head = in->strokes.items[*first].draw;
    const Stroke *surface = NULL;
    Node *layer = node_create(arena, NODE_MAP, head->block->pos);
    Node *passes = node_create(arena, NODE_LIST, head->block->pos);
    for (; *first < in->strokes.count; ++*first) {
        const Stroke *stroke = &in->strokes.items[*first];
        if (stroke->draw->state != head->state || (surface && is_surface(stroke)))
            break;
        surface = is_surface(stroke) ? stroke : surface;
        node_append(arena, passes,
                    is_surface(stroke) ? node_scalar(arena, "default", stroke->draw->block->pos)
                                       : pass_entry(in, stroke));
    }
    if (surface) {
        const Pragmas *pragmas = &surface->pragmas;
        node_set(arena, layer, "lighting", pragmas->lighting);
        if (!text_equal(pragmas->surface->text, "surf"))
            node_set(arena, layer, "surface", pragmas->surface);
        set_if_filled(in, layer, "keywords", pragmas->keywords);
    }
    set_if_filled(in, layer, "state", outer_state(in, head));
    if (surface)
        set_code(in, layer, surface);
    if (!surface || passes->entries.count > 1)
        node_set(arena, layer, "passes", passes);
    return layer;
}

static bool skips(const Stroke *stroke, const char *keyword)
{
    VEC_EACH (skipped, stroke->pragmas.skipped)
        if (text_equal((*skipped)->text, keyword))
            return true;
    return false;
}

/* skip_variants holds for one program, and a material's `skip` for all of them. */
static void add_skip(Converter *in, Node *level, const Node *keyword)
{
    size_t surfaces[2] = {0, 0}; /* those that keep it, and those that skip it */
    Names passes[2] = {{0}, {0}};
    VEC_EACH (stroke, in->strokes) {
        if (is_surface(stroke))
            surfaces[skips(stroke, keyword->text)]++;
        else
            VEC_PUSH(in->arena, passes[skips(stroke, keyword->text)], stroke->name);
    }
    if (!surfaces[0] && !passes[0].count) {
        node_append(in->arena, lab_child(in->lab, level, "skip", NODE_LIST, keyword->pos), keyword);
        return;
    }
    if (surfaces[0] && surfaces[1])
        lab_remark(in->lab, DIAG_WARNING, keyword->pos, ID_IGNORED,
                   "surface variants with '%s' are still built, since not every surface program "
                   "of the SubShader skips it",
                   keyword->text);
    bool all_but = surfaces[1] && !surfaces[0];
    const Names *named = &passes[!all_but];
    if (!named->count)
        return;
    bool several = named->count > 1 || all_but;
    const char *rule = text_format(
        in->arena, "%s and %s%spass == %s%s", keyword->text, all_but ? "not " : "",
        several ? "(" : "", names_join(in->arena, named, " or pass == "), several ? ")" : "");
    node_append(in->arena, lab_child(in->lab, level, "exclude", NODE_LIST, keyword->pos),
                node_scalar(in->arena, rule, keyword->pos));
}

static void add_skips(Converter *in, Node *level)
{
    Map seen = {.arena = in->arena};
    VEC_EACH (stroke, in->strokes)
        VEC_EACH (keyword, stroke->pragmas.skipped)
            if (map_add(&seen, str_from((*keyword)->text)) &&
                lab_within_limit(in->lab, (*keyword)->pos, seen.count, "skipped keywords"))
                add_skip(in, level, *keyword);
}

static void find_strokes(Converter *in)
{
    const Block *block = in->subshader->block;
    const Node *pipeline = find_tag(block->tags, "RenderPipeline");
    if (pipeline && *pipeline->text)
        obstacle_set(in->obstacle, pipeline->pos, ID_UNSUPPORTED,
                     "a SubShader for a scriptable render pipeline is not supported");
    VEC_EACH (draw, in->subshader->draws) {
        const Node *mode = find_tag(draw->block->tags, "LightMode");
        if (draw->kind == DRAW_GRAB || draw->kind == DRAW_USE)
            record_draw(in, draw);
        else if (mode && text_equal_fold(mode->text, "ShadowCollector"))
            lab_remark(in->lab, DIAG_NOTE, mode->pos, ID_IGNORED,
                       "a ShadowCollector pass is left out; Unity has not drawn one since 5.0");
        else if (!in->obstacle->message && !in->lab->failed)
            add_stroke(in, draw);
    }
    if (!in->strokes.count)
        obstacle_set(in->obstacle, block->pos, ID_UNSUPPORTED,
                     "this SubShader has no program of its own to build");
}

Node *subshader_convert(Lab *lab, const SubShader *subshader, Obstacle *obstacle)
{
    Arena *arena = lab->arena;
    const Block *block = subshader->block;
    Converter in = {.lab = lab,
                    .arena = arena,
                    .subshader = subshader,
                    .obstacle = obstacle,
                    .editor = node_create(arena, NODE_MAP, block->pos)};
    Node *level = node_create(arena, NODE_MAP, block->pos);
    find_strokes(&in);
    if (obstacle->message || lab->failed)
        return level;
    for (const Block *around = block; around; around = around->outer)
        note_commands(&in, around);
    VEC_EACH (stroke, in.strokes)
        note_commands(&in, stroke->draw->block);
    name_passes(&in);
    node_set(arena, level, "lod", block->lod);
    set_if_filled(&in, level, "tags", block->tags);
    add_skips(&in, level);
    node_set(arena, level, "common", find_common(&in));
    for (size_t next = 0; in.strokes.items && next < in.strokes.count;) {
        bool first = !next;
        const Node *layer = take_layer(&in, &next);
        if (!first)
            node_append(arena, lab_child(lab, level, "layers", NODE_LIST, layer->pos), layer);
        else
            VEC_EACH (entry, layer->entries)
                VEC_PUSH(arena, level->entries, *entry);
    }
    set_if_filled(&in, level, "editor", in.editor);
    return level;
}
