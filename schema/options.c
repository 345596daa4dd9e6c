#include "schema/options.h"

/* What an option does to passes and variants is in passes.yaml. */
static const OptionInfo OPTIONS[] = {
    {"addshadow", ARGUMENT_NONE, NULL},
    {"alpha", ARGUMENT_OPTIONAL, "auto blend fade premul"},
    {"alphatest", ARGUMENT_NAME, NULL},
    {"approxview", ARGUMENT_NONE, NULL},
    {"decal", ARGUMENT_CHOICE, "add blend"},
    {"dithercrossfade", ARGUMENT_NONE, NULL},
    {"dualforward", ARGUMENT_NONE, NULL},
    {"exclude_path", ARGUMENT_CHOICES, "forward deferred prepass"},
    {"finalcolor", ARGUMENT_NAME, NULL},
    {"finalgbuffer", ARGUMENT_NAME, NULL},
    {"finalprepass", ARGUMENT_NAME, NULL},
    {"fullforwardshadows", ARGUMENT_NONE, NULL},
    {"halfasview", ARGUMENT_NONE, NULL},
    {"interpolateview", ARGUMENT_NONE, NULL},
    {"keepalpha", ARGUMENT_NONE, NULL},
    {"multi_compile_fog", ARGUMENT_NONE, NULL},
    {"multi_compile_fwdadd", ARGUMENT_NONE, NULL},
    {"multi_compile_fwdadd_fullshadows", ARGUMENT_NONE, NULL},
    {"multi_compile_fwdbase", ARGUMENT_NONE, NULL},
    {"multi_compile_instancing", ARGUMENT_NONE, NULL},
    {"multi_compile_shadowcaster", ARGUMENT_NONE, NULL},
    {"noambient", ARGUMENT_NONE, NULL},
    {"nodirlightmap", ARGUMENT_NONE, NULL},
    {"nodynlightmap", ARGUMENT_NONE, NULL},
    {"nofog", ARGUMENT_NONE, NULL},
    {"noforwardadd", ARGUMENT_NONE, NULL},
    {"noinstancing", ARGUMENT_NONE, NULL},
    {"nolightmap", ARGUMENT_NONE, NULL},
    {"nolppv", ARGUMENT_NONE, NULL},
    {"nometa", ARGUMENT_NONE, NULL},
    {"nomorphing", ARGUMENT_NONE, NULL},
    {"noshadow", ARGUMENT_NONE, NULL},
    {"noshadowmask", ARGUMENT_NONE, NULL},
    {"noskinning", ARGUMENT_NONE, NULL},
    {"novertexlights", ARGUMENT_NONE, NULL},
    {"softvegetation", ARGUMENT_NONE, NULL},
    {"tessellate", ARGUMENT_REFUSED, NULL},
    {"tessphong", ARGUMENT_REFUSED, NULL},
    {"vertex", ARGUMENT_NAME, NULL},
};

static const char SET_KINDS[] = "multi_compile shader_feature dynamic_branch";

/* Pairs that cannot both hold. */
static const char *const CONTRADICTIONS[][2] = {
    {"alpha", "decal"},
    {"noshadow", "fullforwardshadows"},
    {"nofog", "multi_compile_fog"},
    {"noinstancing", "multi_compile_instancing"},
};

const OptionInfo *option_info(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (text_equal_fold(OPTIONS[i].name, name))
            return &OPTIONS[i];
    return NULL;
}

const Option *keyword_list_option(const KeywordList *list, const char *name)
{
    VEC_EACH (option, list->options)
        if (text_equal(option->name, name))
            return option;
    return NULL;
}

const char *option_label(Arena *arena, const Option *option)
{
    if (option->implied_by)
        return text_format(arena, "option '%s', which implies '%s'", option->implied_by,
                           option->name);
    return text_format(arena, "option '%s%s%s'", option->name, option->value ? ": " : "",
                       option->value ? option->value : "");
}

static bool contradicts(const Option *a, const Option *b)
{
    if (text_equal(a->name, b->name))
        return a->value && !text_equal(a->value, b->value) &&
               option_info(a->name)->argument != ARGUMENT_CHOICES;
    for (size_t i = 0; i < 2 * COUNT_OF(CONTRADICTIONS); i++)
        if (text_equal(CONTRADICTIONS[i / 2][i % 2], a->name) &&
            text_equal(CONTRADICTIONS[i / 2][1 - i % 2], b->name))
            return true;
    return false;
}

/* A contradiction within one list is a mistake. Across `extends` or `lods`, the later one wins. */
static void add_option(Reader *reader, KeywordList *list, Option option)
{
    size_t kept = 0;
    VEC_EACH (old, list->options) {
        bool clash = contradicts(old, &option);
        if (clash && old->generation == option.generation)
            diag_error(reader->diags, option.pos, ID_CONTRADICTION, "%s contradicts %s",
                       option_label(reader->arena, &option), option_label(reader->arena, old));
        bool same = text_equal(old->name, option.name) &&
                    (!old->value || text_equal(old->value, option.value));
        if (!clash && !same)
            list->options.items[kept++] = *old;
    }
    list->options.count = kept;
    VEC_PUSH(reader->arena, list->options, option);
}

static void read_set(Reader *reader, KeywordList *list, SetKind kind, const Node *name,
                     const Node *value)
{
    DeclaredSet declared = {kind, {.pos = name->pos}};
    size_t errors = reader->diags->errors;
    Nodes words = read_words(reader, value);
    size_t before = list->keyword_count;
    VEC_EACH (word, words)
        list->keyword_count += (*word)->text[strspn((*word)->text, "_")] != '\0';
    if (list->keyword_count > MAX_LISTED_KEYWORDS) {
        if (before <= MAX_LISTED_KEYWORDS)
            reader_error(reader, name, ID_LIMIT, "more than the limit of %d keywords",
                         MAX_LISTED_KEYWORDS);
        return;
    }
    VEC_EACH (word, words) {
        const char *keyword = read_identifier(reader, *word, "_");
        if (!keyword[strspn(keyword, "_")])
            declared.set.optional = true;
        else if (names_find(&declared.set.keywords, keyword) >= 0)
            reader_error(reader, *word, ID_REPEATED_KEY, "'%s' is in this set twice", keyword);
        else
            VEC_PUSH(reader->arena, declared.set.keywords, keyword);
    }
    declared.set.optional |= words.count == 1 && kind != SET_MULTI_COMPILE;
    if (declared.set.keywords.count)
        VEC_PUSH(reader->arena, list->sets, declared);
    else if (errors == reader->diags->errors)
        reader_error(reader, name, ID_MISSING_VALUE, "'%s' needs at least one keyword", name->text);
}

static void report_unknown(Reader *reader, const Node *name)
{
    Names known = names_split(reader->arena, SET_KINDS, " ");
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        VEC_PUSH(reader->arena, known, OPTIONS[i].name);
    const char *hint = names_suggest(reader->arena, &known, name->text);
    reader_error(reader, name, ID_UNKNOWN_OPTION, "unknown option '%s'%s", name->text,
                 *hint ? hint
                       : "; a keyword of your own goes in a set, as in 'shader_feature: NAME'");
}

static void read_choices(Reader *reader, KeywordList *list, const OptionInfo *info, Option option,
                         const Node *value)
{
    Nodes words = read_words(reader, value);
    if (!words.count)
        diag_error(reader->diags, option.pos, ID_MISSING_VALUE, "'%s' needs one of: %s", info->name,
                   info->choices);
    VEC_EACH (word, words) {
        int index = read_choice(reader, *word, text_format(reader->arena, "'%s' value", info->name),
                                info->choices, -1);
        option.value = str_dup(reader->arena, choice_at(info->choices, index));
        if (index >= 0)
            add_option(reader, list, option);
    }
}

static void read_entry(Reader *reader, KeywordList *list, const Node *name, const Node *value,
                       int generation)
{
    int set_kind = choice_index(SET_KINDS, name->text);
    const OptionInfo *info = option_info(name->text);
    value = value && value->kind == NODE_NULL ? NULL : value;
    if (set_kind >= 0) {
        read_set(reader, list, (SetKind)set_kind, name, value);
        return;
    }
    if (!info) {
        report_unknown(reader, name);
        return;
    }
    Option option = {.name = info->name, .pos = name->pos, .generation = generation};
    if (info->argument == ARGUMENT_REFUSED) {
        reader_error(reader, name, ID_UNSUPPORTED,
                     "'%s' needs tessellation; matgen builds vertex and fragment stages only",
                     info->name);
    } else if (info->argument == ARGUMENT_NONE && value) {
        reader_error(reader, value, ID_WRONG_TYPE, "'%s' takes no value", info->name);
    } else if (info->argument == ARGUMENT_NAME && !value) {
        reader_error(reader, name, ID_MISSING_VALUE, "'%s' needs a name, as in '%s: NAME'",
                     info->name, info->name);
    } else if (info->argument == ARGUMENT_NONE || info->argument == ARGUMENT_NAME) {
        option.value = read_identifier(reader, value, NULL);
        add_option(reader, list, option);
    } else if (info->argument == ARGUMENT_OPTIONAL && !value) {
        option.value = str_dup(reader->arena, choice_at(info->choices, 0));
        add_option(reader, list, option);
    } else {
        read_choices(reader, list, info, option, value);
    }
}

static Node *slice(Reader *reader, const Node *node, const char *start, size_t len)
{
    return node_scalar(reader->arena, str_dup(reader->arena, (Str){start, len}),
                       node_pos_at(node, (size_t)(start - node->text)));
}

/* Text as in a pragma: `noambient alphatest:_Cutoff`, or `multi_compile A B`. */
static void read_pragma(Reader *reader, KeywordList *list, const Node *node)
{
    static const char BLANKS[] = " ,\t\n";
    for (const char *at = read_text(reader, node, ""); *(at += strspn(at, BLANKS));) {
        size_t len = strcspn(at, " ,\t\n:");
        const Node *name = slice(reader, node, at, len), *value = NULL;
        at += len + strspn(at + len, " ");
        bool is_set = choice_index(SET_KINDS, name->text) >= 0;
        if (*at == ':' || is_set) {
            at += strspn(at, ": ");
            len = is_set ? strlen(at) : strcspn(at, BLANKS);
            value = len ? slice(reader, node, at, len) : NULL;
            at += len;
        }
        read_entry(reader, list, name, value, node->generation);
    }
}

KeywordList keyword_list_read(Reader *reader, const Node *node)
{
    KeywordList list = {0};
    Nodes items = read_list(reader, node);
    VEC_EACH (item, items) {
        if ((*item)->kind != NODE_MAP) {
            read_pragma(reader, &list, *item);
            continue;
        }
        VEC_EACH (entry, (*item)->entries)
            read_entry(reader, &list, entry->key, entry->value, (*item)->generation);
    }
    return list;
}

void keyword_declare(Diags *diags, Keywords *keywords, const char *name, Pos pos)
{
    if (keywords_add(keywords, name) < 0)
        diag_error(diags, pos, ID_LIMIT,
                   "more than the limit of %d keywords, the built-in ones included", KEYWORD_LIMIT);
}

void keyword_list_declare(Diags *diags, Keywords *keywords, const KeywordList *list)
{
    VEC_EACH (declared, list->sets)
        if (declared->kind != SET_DYNAMIC_BRANCH)
            VEC_EACH (name, declared->set.keywords)
                keyword_declare(diags, keywords, *name, declared->set.pos);
}

Rule rule_create(Arena *arena, RuleKind kind, const Condition *condition, const Node *node)
{
    static const char *const KEYS[] = {"exclude", "require", "skip"};
    Limit limit = {STEP_RULES, kind == RULE_REQUIRE ? condition : condition_not(arena, condition),
                   text_format(arena, "rule '%s: %s'", KEYS[kind], node->text), node->pos};
    return (Rule){kind, condition, node, limit};
}

Rules rules_read(Reader *reader, const Node *map)
{
    Rules rules = {0};
    for (RuleKind kind = RULE_EXCLUDE; kind <= RULE_REQUIRE; kind++) {
        Nodes items =
            read_list(reader, node_get(map, kind == RULE_EXCLUDE ? "exclude" : "require"));
        VEC_EACH (item, items) {
            ConditionError error = {0};
            const char *text = read_text(reader, *item, NULL);
            const Condition *condition =
                text ? condition_parse(reader->arena, str_from(text), &error) : NULL;
            if (condition)
                VEC_PUSH(reader->arena, rules, rule_create(reader->arena, kind, condition, *item));
            else if (text)
                diag_error(reader->diags, node_pos_at(*item, error.offset), ID_CONDITION, "%s",
                           error.message);
        }
    }
    Nodes skipped = read_words(reader, node_get(map, "skip"));
    VEC_EACH (word, skipped)
        if (read_identifier(reader, *word, NULL))
            VEC_PUSH(reader->arena, rules,
                     rule_create(reader->arena, RULE_SKIP,
                                 condition_create(reader->arena, COND_KEYWORD, (*word)->text),
                                 *word));
    return rules;
}
