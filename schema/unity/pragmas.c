#include "schema/unity/pragmas.h"

#include "schema/options.h"

typedef struct {
    const Node *name, *value;
} GivenOption;

typedef struct {
    Lab *lab;
    Obstacle *obstacle;
    Pragmas pragmas;
    VEC(GivenOption) options;
    Nodes sets;
    Map seen;
} PragmaReader;

static const char ONLY_TWO_STAGES[] = "matgen builds vertex and fragment stages only";

/* Unity takes both of a pair, and the first decides. */
static const char *const OVERRULES[][2] = {
    {"noshadow", "fullforwardshadows"},
    {"noinstancing", "multi_compile_instancing"},
    {"alpha", "decal"},
    {"nofog", "multi_compile_fog"},
};

static const char *const OLD_SPELLINGS[][2] = {
    {"multi_compile_fwdbasealpha", "multi_compile_fwdbase"},
    {"multi_compile_fwdbase_fullshadows", "multi_compile_fwdbase"},
    {"novertexlight", "novertexlights"},
};

void obstacle_set(Obstacle *obstacle, Pos pos, DiagId id, const char *message)
{
    if (!obstacle->message)
        *obstacle = (Obstacle){pos, id, message};
}

static GivenOption *find_option(PragmaReader *in, const char *name)
{
    VEC_EACH (option, in->options)
        if (option->name && text_equal(option->name->text, name))
            return option;
    return NULL;
}

static const OptionInfo *look_up(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(OLD_SPELLINGS); i++)
        if (text_equal(word, OLD_SPELLINGS[i][0]))
            return option_info(OLD_SPELLINGS[i][1]);
    return option_info(word);
}

/* Why the option cannot take this value, or NULL. */
static const char *value_fault(Arena *arena, const OptionInfo *info, const Node *value)
{
    if (info->argument == ARGUMENT_NONE)
        return value ? "takes no value" : NULL;
    if (!value)
        return info->argument == ARGUMENT_OPTIONAL ? NULL : "needs a value after a ':'";
    if (!info->choices || choice_index(info->choices, value->text) >= 0)
        return NULL;
    Names known = names_split(arena, info->choices, " ");
    return text_format(arena, "has no value '%s'%s", value->text,
                       names_suggest(arena, &known, value->text));
}

/* The "; did you mean" that a material would get for this word, or "". */
static const char *suggest_option(Lab *lab, const Node *word)
{
    Reader quiet = {lab->arena, diags_create(lab->arena, NULL), lab->reader->sources};
    keyword_list_read(&quiet, word);
    const char *hint =
        quiet.diags->all.count ? strstr(quiet.diags->all.items[0].message, "; did you") : NULL;
    return hint ? hint : "";
}

static void add_option(PragmaReader *in, const Node *word, const Node *value)
{
    Lab *lab = in->lab;
    const OptionInfo *info = look_up(word->text);
    if (!info) {
        lab_remark(lab, DIAG_WARNING, word->pos, ID_UNKNOWN_OPTION,
                   "unknown option '%s' is ignored%s", word->text, suggest_option(lab, word));
        return;
    }
    if (info->argument == ARGUMENT_REFUSED) {
        obstacle_set(
            in->obstacle, word->pos, ID_UNSUPPORTED,
            text_format(lab->arena, "'%s' needs tessellation; %s", info->name, ONLY_TWO_STAGES));
        return;
    }
    const char *fault = value_fault(lab->arena, info, value);
    if (fault) {
        lab_remark(lab, DIAG_WARNING, word->pos, ID_UNKNOWN_OPTION, "option '%s' is ignored: it %s",
                   info->name, fault);
        return;
    }
    GivenOption option = {node_scalar(lab->arena, info->name, word->pos), value};
    GivenOption *old = info->argument == ARGUMENT_CHOICES ? NULL : find_option(in, info->name);
    if (old && value && old->value && !text_equal(value->text, old->value->text))
        lab_remark(lab, DIAG_WARNING, word->pos, ID_CONTRADICTION, "'%s:%s' replaces '%s:%s'",
                   info->name, value->text, info->name, old->value->text);
    if (!old && lab_within_limit(lab, word->pos, in->options.count, "options"))
        VEC_PUSH(lab->arena, in->options, option);
    else if (old && value)
        *old = option;
}

static void add_options(PragmaReader *in, const Nodes *words, size_t first)
{
    for (size_t i = first; i < words->count && in->lab->remarks <= LAB_MAX_REMARKS * 2; i++) {
        const Node *word = words->items[i], *value = NULL;
        if (i + 1 < words->count && text_equal(words->items[i + 1]->text, ":")) {
            i += 2;
            value = i < words->count ? words->items[i] : NULL;
        }
        add_option(in, word, value);
    }
}

static void add_set(PragmaReader *in, const char *kind, const Nodes *words)
{
    Arena *arena = in->lab->arena;
    Pos pos = words->items[0]->pos;
    Node *list = node_create(arena, NODE_LIST, pos), *set = node_create(arena, NODE_MAP, pos);
    Names given = {0};
    if (!lab_within_limit(in->lab, pos, words->count, "keywords"))
        return;
    for (size_t i = 1; i < words->count; i++) {
        const char *keyword = words->items[i]->text;
        keyword = keyword[strspn(keyword, "_")] ? keyword : "_";
        if (names_find(&given, keyword) < 0)
            node_append(arena, list, node_scalar(arena, keyword, words->items[i]->pos));
        names_add(arena, &given, keyword);
    }
    bool has_keyword = given.count > (names_find(&given, "_") >= 0);
    node_set(arena, set, kind, given.count == 1 ? list->entries.items[0].value : list);
    if (has_keyword && map_add(&in->seen, str_from(names_join(arena, &given, " "))))
        VEC_PUSH(arena, in->sets, set);
}

/* `multi_compile_local_fragment` is a `multi_compile`: matgen finds out which stage reads it. */
static const char *set_kind(const char *name)
{
    static const char *const KINDS[] = {"multi_compile", "shader_feature", "dynamic_branch"};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!str_starts_with(str_from(name), KINDS[i]))
            continue;
        const char *rest = name + strlen(KINDS[i]);
        rest += str_starts_with(str_from(rest), "_local") ? strlen("_local") : 0;
        if (!*rest || str_in(str_from(rest), "_vertex _fragment _hull _domain _geometry"))
            return KINDS[i];
    }
    return NULL;
}

static void read_surface(PragmaReader *in, const Nodes *words)
{
    if (words->count < 3 || (words->count > 3 && text_equal(words->items[3]->text, ":"))) {
        obstacle_set(in->obstacle, words->items[0]->pos, ID_SHADERLAB,
                     "'#pragma surface' needs a function and a lighting model, as in "
                     "'#pragma surface surf Standard'");
        return;
    }
    if (in->pragmas.surface) {
        lab_remark(in->lab, DIAG_WARNING, words->items[0]->pos, ID_PRAGMA,
                   "a second '#pragma surface' in one program is ignored");
        return;
    }
    in->pragmas.surface = words->items[1];
    in->pragmas.lighting = words->items[2];
    add_options(in, words, 3);
}

static void record(PragmaReader *in, const Nodes *words)
{
    Buf text = {.arena = in->lab->arena};
    VEC_EACH (word, *words) {
        bool joined = !text.len || text.ptr[text.len - 1] == ':' || text_equal((*word)->text, ":");
        buf_format(&text, "%s%s", joined ? "" : " ", (*word)->text);
        if (text_equal((*word)->text, "procedural"))
            lab_remark(in->lab, DIAG_WARNING, (*word)->pos, ID_RECORDED,
                       "no variants are built for procedural instancing; the pragma is recorded "
                       "for the engine in 'editor.pragmas'");
    }
    VEC_PUSH(text.arena, in->pragmas.recorded,
             node_scalar(text.arena, text.ptr, words->items[0]->pos));
}

static void read_particles(PragmaReader *in, const Node *name)
{
    Arena *arena = in->lab->arena;
    Nodes words = {0};
    VEC_PUSH(arena, words, name);
    VEC_PUSH(arena, words, node_scalar(arena, "_", name->pos));
    VEC_PUSH(arena, words, node_scalar(arena, "SOFTPARTICLES_ON", name->pos));
    add_set(in, "multi_compile", &words);
}

static void read_pragma(PragmaReader *in, const Nodes *words)
{
    Lab *lab = in->lab;
    const Node *word = words->items[0], *argument = words->count > 1 ? words->items[1] : NULL;
    Str name = str_from(word->text);
    if (str_is(name, "surface")) {
        read_surface(in, words);
    } else if (str_in(name, "vertex fragment")) {
        *(str_is(name, "vertex") ? &in->pragmas.vertex : &in->pragmas.fragment) = argument;
    } else if (str_in(name, "geometry hull domain")) {
        obstacle_set(in->obstacle, word->pos, ID_UNSUPPORTED,
                     text_format(lab->arena, "'#pragma %s' needs %s; %s", word->text,
                                 str_is(name, "geometry") ? "a geometry stage" : "tessellation",
                                 ONLY_TWO_STAGES));
    } else if (str_is(name, "raytracing")) {
        obstacle_set(in->obstacle, word->pos, ID_UNSUPPORTED, "ray tracing is not supported");
    } else if (set_kind(word->text)) {
        add_set(in, set_kind(word->text), words);
    } else if (str_is(name, "multi_compile_particles")) {
        read_particles(in, word);
    } else if ((str_starts_with(name, "multi_compile_") && look_up(word->text)) ||
               str_in(name, "noskinning nomorphing")) {
        add_options(in, words, 0);
    } else if (str_is(name, "skip_variants")) {
        for (size_t i = 1; i < words->count; i++)
            VEC_PUSH(lab->arena, in->pragmas.skipped, words->items[i]);
    } else if (str_in(name, "only_renderers exclude_renderers instancing_options")) {
        record(in, words);
    } else {
        lab_remark(lab, DIAG_WARNING, word->pos, ID_PRAGMA, "'#pragma %s' is unknown and ignored",
                   word->text);
    }
}

static void settle_contradictions(PragmaReader *in)
{
    /* Together these three mean "the fog keywords, for my own function to use". */
    if (find_option(in, "finalcolor") && find_option(in, "multi_compile_fog") &&
        find_option(in, "nofog"))
        find_option(in, "nofog")->name = NULL;
    for (size_t i = 0; i < COUNT_OF(OVERRULES); i++) {
        GivenOption *loser = find_option(in, OVERRULES[i][1]);
        if (!loser || !find_option(in, OVERRULES[i][0]))
            continue;
        lab_remark(in->lab, DIAG_NOTE, loser->name->pos, ID_CONTRADICTION,
                   "'%s' has no effect beside '%s'", OVERRULES[i][1], OVERRULES[i][0]);
        loser->name = NULL;
    }
}

Pragmas pragmas_read(Lab *lab, const Snippets *snippets, Obstacle *obstacle)
{
    Arena *arena = lab->arena;
    PragmaReader in = {.lab = lab, .obstacle = obstacle, .seen = {.arena = arena}};
    VEC_EACH (snippet, *snippets) {
        VEC_EACH (words, (*snippet)->pragmas) {
            /* An include's pragmas count again for each program that has them. */
            lab->words += words->count;
            if (lab->words <= LAB_MAX_WORDS)
                read_pragma(&in, words);
            else
                lab_fail(lab, words->items[0]->pos, ID_LIMIT,
                         "more than the limit of %d words of ShaderLab", LAB_MAX_WORDS);
        }
    }
    settle_contradictions(&in);
    Node *keywords = node_create(arena, NODE_LIST, snippets->items[snippets->count - 1]->pos);
    VEC_EACH (option, in.options) {
        if (!option->name)
            continue;
        Node *pair = node_create(arena, NODE_MAP, option->name->pos);
        VEC_PUSH(arena, pair->entries, (NodeEntry){option->name, option->value});
        node_append(arena, keywords, option->value ? pair : option->name);
    }
    VEC_EACH (set, in.sets)
        node_append(arena, keywords, *set);
    in.pragmas.keywords = keywords;
    return in.pragmas;
}

bool pragmas_have_option(const Pragmas *pragmas, const char *name)
{
    VEC_EACH (entry, pragmas->keywords->entries)
        if (text_equal(entry->value->text, name))
            return true;
    return false;
}
