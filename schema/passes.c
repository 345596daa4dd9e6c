#include "schema/passes.h"

#include "schema/yaml.h"

static const char FILE_KEYS[] = "format groups passes options";
static const char GROUP_KEYS[] = "include keywords exclude";
static const char PASS_KEYS[] =
    "path role default needs source defines outputs include keywords exclude unlit with state";
static const char EFFECT_KEYS[] = "remove path except drop";
/* Switches that options set. The library branches on them as it does on keywords. */
static const char OPTION_SWITCHES[] = "MG_NO_AMBIENT MG_KEEP_ALPHA MG_HALF_AS_VIEW MG_BLEND_ADD "
                                      "MG_INTERPOLATE_VIEW _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON";

const PassDef *pass_table_find(const PassTable *table, const char *name)
{
    VEC_EACH (pass, table->passes)
        if (text_equal_fold(pass->name, name))
            return pass;
    return NULL;
}

const KeywordGroup *pass_table_group(const PassTable *table, const char *name)
{
    VEC_EACH (group, table->groups)
        if (text_equal(group->name, name))
            return group;
    return NULL;
}

Names pass_table_names(Arena *arena, const PassTable *table)
{
    Names names = {0};
    VEC_EACH (pass, table->passes)
        VEC_PUSH(arena, names, pass->name);
    return names;
}

static Nodes read_group_names(Reader *reader, const Node *groups, const Node *node)
{
    Nodes words = read_words(reader, node);
    VEC_EACH (word, words)
        if (!node_get(groups, (*word)->text))
            reader_error(reader, *word, ID_UNKNOWN_VALUE, "there is no keyword group '%s'",
                         (*word)->text);
    return words;
}

static KeywordGroup read_group(Reader *reader, const Node *groups, const NodeEntry *entry)
{
    KeywordGroup group = {.name = read_identifier(reader, entry->key, "")};
    group.include = read_group_names(reader, groups, node_get(entry->value, "include"));
    group.keywords = keyword_list_read(reader, node_get(entry->value, "keywords"));
    group.rules = rules_read(reader, entry->value);
    VEC_EACH (option, group.keywords.options)
        diag_error(reader->diags, option->pos, ID_UNKNOWN_OPTION,
                   "a pass lists keyword sets only; '%s' belongs in a material, or under 'include'",
                   option->name);
    VEC_EACH (set, group.keywords.sets)
        if (set->kind != SET_MULTI_COMPILE)
            diag_error(reader->diags, set->set.pos, ID_UNSUPPORTED,
                       "the sets of a pass are 'multi_compile'");
    return group;
}

static const char *read_option_name(Reader *reader, const Node *key)
{
    const OptionInfo *info = option_info(key->text);
    if (!text_equal(info ? info->name : NULL, key->text))
        reader_error(reader, key, ID_UNKNOWN_OPTION, "unknown option '%s'", key->text);
    return key->text;
}

static const Source *read_source(Reader *reader, const NodeEntry *entry)
{
    const Node *node = node_get(entry->value, "source");
    if (!node) {
        reader_error(reader, entry->key, ID_MISSING_KEY, "pass '%s' needs a 'source'",
                     entry->key->text);
        return NULL;
    }
    const Source *source = node->pos.source->builtin
                               ? NULL
                               : sources_load(reader->sources, read_path(reader, node, ""));
    if (!source || source->absent) {
        const Source *builtin = source_embedded(
            reader->arena, text_format(reader->arena, "generator/shaders/%s", node->text));
        source = builtin ? builtin : source;
    }
    if (!source || source->error)
        reader_error(reader, node, ID_READ, "cannot read '%s': %s", node->text,
                     source ? source->error : "not built in");
    return source;
}

static PassDef read_pass(Reader *reader, const Node *groups, const NodeEntry *entry)
{
    const Node *node = entry->value;
    PassDef pass = {.own = read_group(reader, groups, entry),
                    .unlit = node_get(node, "unlit"),
                    .with = node_get(node, "with")};
    pass.name = pass.own.name;
    pass.path = read_identifier(reader, node_get(node, "path"), NULL);
    pass.role =
        (PassRole)read_choice(reader, node_get(node, "role"), "role", PASS_ROLES, ROLE_BASE);
    pass.by_default = read_bool(reader, node_get(node, "default"), false);
    pass.needs = read_choice_bits(reader, node_get(node, "needs"), "need", PASS_NEEDS);
    pass.source = read_source(reader, entry);
    pass.defines = read_identifiers(reader, node_get(node, "defines"));
    pass.outputs = read_identifiers(reader, node_get(node, "outputs"));
    pass.state = state_read(reader, node_get(node, "state"), &(Properties){0});
    if (pass.outputs.count > PASS_MAX_OUTPUTS)
        reader_error(reader, node_get(node, "outputs"), ID_LIMIT, "a pass has at most %d outputs",
                     PASS_MAX_OUTPUTS);
    read_group_names(reader, groups, pass.unlit);
    if (read_mapping(reader, pass.with, "'with'", NULL)) {
        VEC_EACH (with, pass.with->entries) {
            read_option_name(reader, with->key);
            read_group_names(reader, groups, with->value);
        }
    }
    return pass;
}

static OptionEffect read_effect(Reader *reader, const NodeEntry *entry)
{
    OptionEffect effect = {.option = read_option_name(reader, entry->key)};
    effect.remove = read_identifiers(reader, node_get(entry->value, "remove"));
    effect.path = read_identifier(reader, node_get(entry->value, "path"), NULL);
    effect.except_roles =
        read_choice_bits(reader, node_get(entry->value, "except"), "role", PASS_ROLES);
    effect.drop_roles =
        read_choice_bits(reader, node_get(entry->value, "drop"), "role", PASS_ROLES);
    return effect;
}

enum { GROUPS, PASSES, EFFECTS, SECTION_COUNT };

static void add_file(Reader *reader, const Source *source, Pos wanted_at, Node **sections)
{
    static const char *const NAMES[] = {"groups", "passes", "options"};
    const Node *document = yaml_read(reader->arena, reader->diags, source, wanted_at);
    if (!read_format(reader, document) || !read_mapping(reader, document, "a pass file", FILE_KEYS))
        return;
    for (int i = 0; i < SECTION_COUNT; i++) {
        const Node *section = node_get(document, NAMES[i]);
        if (read_mapping(reader, section, NAMES[i], NULL))
            VEC_EACH (entry, section->entries)
                if (!source->builtin || !node_get(sections[i], entry->key->text))
                    node_set(reader->arena, sections[i], entry->key->text, entry->value);
    }
}

static bool lists_motion(Reader *reader, const Node *passes)
{
    Nodes names = read_words(reader, passes);
    VEC_EACH (name, names)
        if (text_equal_fold((*name)->text, "motion_vectors"))
            return true;
    return false;
}

/* Their files come last, so that they move no pass of the project's. */
static unsigned add_features(Reader *reader, const Node *project, const Node *listed,
                             Node **sections)
{
    Arena *arena = reader->arena;
    unsigned features =
        read_choice_bits(reader, node_get(project, "features"), "feature", PROJECT_FEATURES);
    const Node *drawn = node_get(project, "passes");
    bool wants_motion = drawn ? lists_motion(reader, drawn) || lists_motion(reader, listed)
                              : node_get(project, EVERY_PASS_KEY) != NULL;
    if (wants_motion && !node_get(sections[PASSES], "motion_vectors"))
        features |= WITH_MOTION;
    for (int i = 0; i < PROJECT_FEATURE_COUNT; i++)
        if (features >> i & 1)
            add_file(reader,
                     source_embedded(arena, text_format(arena, "schema/assets/features/%.*s.yaml",
                                                        STR_ARG(choice_at(PROJECT_FEATURES, i)))),
                     (Pos){0}, sections);
    return features;
}

static const Keywords *builtin_keywords(Reader *reader, const PassTable *table)
{
    Keywords *keywords = keywords_create(reader->arena);
    Names switches = names_split(reader->arena, OPTION_SWITCHES, " ");
    VEC_EACH (name, switches)
        keywords_add(keywords, *name);
    VEC_EACH (group, table->groups)
        keyword_list_declare(reader->diags, keywords, &group->keywords);
    VEC_EACH (def, table->passes) {
        keyword_list_declare(reader->diags, keywords, &def->own.keywords);
        VEC_EACH (name, def->defines)
            keyword_declare(reader->diags, keywords, *name, (Pos){0});
    }
    return keywords;
}

PassTable pass_table_read(Reader *reader, const Node *project, const Node *listed)
{
    Arena *arena = reader->arena;
    PassTable table = {0};
    Node *sections[SECTION_COUNT];
    for (int i = 0; i < SECTION_COUNT; i++)
        sections[i] = node_create(arena, NODE_MAP, (Pos){0});
    add_file(reader, source_embedded(arena, "schema/passes.yaml"), (Pos){0}, sections);
    Nodes files = read_list(reader, node_get(project, "pass_files"));
    VEC_EACH (file, files)
        add_file(reader, sources_load(reader->sources, read_path(reader, *file, "")), (*file)->pos,
                 sections);
    table.features = add_features(reader, project, listed, sections);

    VEC_EACH (entry, sections[GROUPS]->entries)
        if (read_mapping(reader, entry->value, "a keyword group", GROUP_KEYS))
            VEC_PUSH(arena, table.groups, read_group(reader, sections[GROUPS], entry));
    VEC_EACH (entry, sections[PASSES]->entries)
        if (read_mapping(reader, entry->value, "a pass", PASS_KEYS))
            VEC_PUSH(arena, table.passes, read_pass(reader, sections[GROUPS], entry));
    VEC_EACH (entry, sections[EFFECTS]->entries)
        if (read_mapping(reader, entry->value, "an option's effect", EFFECT_KEYS))
            VEC_PUSH(arena, table.effects, read_effect(reader, entry));
    table.keywords = builtin_keywords(reader, &table);
    return table;
}
