#include "schema/bindings.h"

#include "base/path.h"
#include "interface/bound.h"
#include "schema/yaml.h"

static const char FOLDER[] = "interface/bindings/";
static const char LAYOUT_KEYS[] = "format extends kinds slots samplers opengl_blocks merge arrays "
                                  "names derived semantic attribute_types block_bytes sets bones";
#define FAMILY_KEYS "glsl hlsl msl spirv"
enum { MAX_NUMBER = 65535, MAX_DEPTH = 16 };

typedef struct {
    Reader *reader;
    BindingLayout *layout;
    unsigned sets;
} Loader;

static const Source *find_source(Reader *reader, const Node *setting)
{
    Arena *arena = reader->arena;
    const char *name = read_text(reader, setting, NULL);
    if (!name || strpbrk(name, "./\\"))
        return name ? sources_load(reader->sources, read_path(reader, setting, NULL)) : NULL;
    Names presets = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        if (!str_starts_with(str_from(file->path), FOLDER))
            continue;
        Str rest = str_from(file->path + strlen(FOLDER));
        VEC_PUSH(arena, presets, str_dup(arena, str_cut(&rest, '.')));
        if (text_equal_fold(presets.items[presets.count - 1], name))
            return source_embedded(arena, file->path);
    }
    reader_error(reader, setting, ID_UNKNOWN_VALUE,
                 "unknown bindings '%s'; give one of %s, or a path such as %s.yaml%s", name,
                 names_join(arena, &presets, ", "), name, names_suggest(arena, &presets, name));
    return NULL;
}

/* The file laid over what it extends, without the keys that are about the file. NULL on failure. */
static const Node *read_document(Reader *reader, const Node *setting, int depth)
{
    if (depth == MAX_DEPTH) {
        reader_error(reader, setting, ID_CYCLE, "'extends' leads back to itself");
        return NULL;
    }
    const Source *source = find_source(reader, setting);
    const Node *file =
        source ? yaml_read(reader->arena, reader->diags, source, setting->pos) : NULL;
    if (!file || !read_format(reader, file) ||
        !read_mapping(reader, file, "a binding layout", LAYOUT_KEYS))
        return NULL;
    Node *own = node_copy(reader->arena, file);
    node_set(reader->arena, own, "format", NULL);
    node_set(reader->arena, own, "extends", NULL);
    if (!node_get(file, "extends"))
        return own;
    const Node *base = read_document(reader, node_get(file, "extends"), depth + 1);
    return base && own->entries.count ? node_merge(reader->arena, base, own) : base;
}

/* A number, or a mapping from stages or rates to the same again. Fills the cells of the masks. */
static void read_table(Reader *reader, const Node *node, NumberTable *table, unsigned stages,
                       unsigned rates, unsigned most)
{
    if (node && node->kind == NODE_MAP) {
        read_mapping(reader, node, "a table of numbers", BINDING_STAGES " " RATES);
        VEC_EACH (entry, node->entries) {
            int stage = choice_index(BINDING_STAGES, entry->key->text),
                rate = choice_index(RATES, entry->key->text);
            read_table(reader, entry->value, table, stage < 0 ? stages : stages & 1U << stage,
                       rate < 0 ? rates : rates & 1U << rate, most);
        }
        return;
    }
    unsigned number = (unsigned)read_integer(reader, node, 0, most, 0);
    for (int stage = 0; stage < BINDING_STAGE_COUNT; stage++)
        for (int rate = 0; rate < RATE_COUNT; rate++)
            if (stages >> stage & rates >> rate & 1)
                table->at[stage][rate] = number;
}

static PlaceRule read_placement(const Loader *loader, const Node *node)
{
    Reader *reader = loader->reader;
    PlaceRule placement = {0};
    if (!read_mapping(reader, node, "a placement", "set first by after"))
        return placement;
    read_table(reader, node_get(node, "set"), &placement.set, ~0U, ~0U, loader->sets - 1);
    read_table(reader, node_get(node, "first"), &placement.first, ~0U, ~0U, MAX_NUMBER);
    placement.by = read_choice(reader, node_get(node, "by"), "numbering", NUMBERINGS, 0);
    Nodes after = read_words(reader, node_get(node, "after"));
    VEC_EACH (kind, after)
        placement.after |= 1U << read_choice(reader, *kind, "kind of resource", RESOURCE_KINDS, 0);
    return placement;
}

static const char *kind_name(Reader *reader, ResourceKind kind)
{
    return str_dup(reader->arena, choice_at(RESOURCE_KINDS, (int)kind));
}

static KindRule read_kind(const Loader *loader, const Node *kinds, ResourceKind kind)
{
    Reader *reader = loader->reader;
    const char *name = kind_name(reader, kind);
    const Node *node = node_get(kinds, name), *shares = node_get(node, "shares");
    KindRule rule = {.range = kind, .stages = (1U << BINDING_STAGE_COUNT) - 1};
    if (!read_mapping(reader, node, "a kind of resource",
                      kind == KIND_ATTRIBUTE ? "slots limit"
                                             : "slots limit shares globals stages " FAMILY_KEYS))
        return rule;
    rule.range = read_choice(reader, shares, "kind of resource", RESOURCE_KINDS, (int)kind);
    if (shares && (rule.range == KIND_ATTRIBUTE ||
                   node_get(node_get(kinds, kind_name(reader, rule.range)), "shares")))
        reader_error(reader, shares, ID_CONTRADICTION, "'%s' has no slots of its own to share",
                     shares->text);
    if (!shares && !node_get(node, "limit"))
        reader_error(reader, node, ID_MISSING_KEY, "'%s' needs a 'limit'", name);
    rule.counting =
        read_choice(reader, node_get(node, "slots"), "way to count slots", COUNTINGS, 0);
    rule.limit = (unsigned)read_integer(reader, node_get(node, "limit"), 0, SLOT_LIMIT, 0);
    if (node_get(node, "stages"))
        rule.stages = read_choice_bits(reader, node_get(node, "stages"), "stage", BINDING_STAGES);
    rule.globals_last =
        read_choice(reader, node_get(node, "globals"), "place for globals", "first last", 0);
    static const char *const KEYS[FAMILY_COUNT] = {[FAMILY_GLSL] = "glsl",
                                                   [FAMILY_ESSL] = "glsl",
                                                   [FAMILY_HLSL] = "hlsl",
                                                   [FAMILY_MSL] = "msl",
                                                   [FAMILY_SPIRV] = "spirv"};
    for (TargetFamily family = 0; family < FAMILY_COUNT; family++)
        rule.on[family] = read_placement(loader, node_get(node, KEYS[family]));
    return rule;
}

static NameRule *rule_for(const Loader *loader, const Node *name)
{
    BindingLayout *layout = loader->layout;
    VEC_EACH (rule, layout->rules)
        if (text_equal(rule->name, name->text)) {
            rule->pos = name->pos.source->builtin ? rule->pos : name->pos;
            return rule;
        }
    VEC_PUSH(loader->reader->arena, layout->rules,
             (NameRule){.name = read_identifier(loader->reader, name, "_"), .pos = name->pos});
    return &layout->rules.items[layout->rules.count - 1];
}

static void read_slot(const Loader *loader, const NodeEntry *entry)
{
    Reader *reader = loader->reader;
    NameRule *rule = rule_for(loader, entry->key);
    const Node *node = entry->value;
    bool full =
        node->kind == NODE_MAP && read_mapping(reader, node, "a slot", "slot set binding glsl msl");
    const Node *slot = full ? node_get(node, "slot") : node, *set = node_get(node, "set");
    rule->has_slot = slot, rule->has_set = set;
    rule->slot_is_users = slot && !slot->pos.source->builtin;
    rule->slot = (unsigned)read_integer(reader, slot, 0, SLOT_LIMIT - 1, 0);
    rule->set = (unsigned)read_integer(reader, set, 0, loader->sets - 1, 0);
    static const char *const KEYS[FAMILY_COUNT] = {[FAMILY_GLSL] = "glsl",
                                                   [FAMILY_ESSL] = "glsl",
                                                   [FAMILY_MSL] = "msl",
                                                   [FAMILY_SPIRV] = "binding"};
    for (TargetFamily family = 0; family < FAMILY_COUNT; family++) {
        const Node *binding = KEYS[family] ? node_get(node, KEYS[family]) : NULL;
        rule->has_binding |= (unsigned)(binding != NULL) << family;
        rule->binding[family] = (unsigned)read_integer(reader, binding, 0, MAX_NUMBER, 0);
    }
}

static void read_merge(const Loader *loader, const NodeEntry *entry)
{
    rule_for(loader, entry->key);
    Nodes parts = read_words(loader->reader, entry->value);
    VEC_EACH (part, parts) {
        NameRule *rule = rule_for(loader, *part);
        if (rule->host)
            reader_error(loader->reader, *part, ID_CONTRADICTION, "'%s' is merged twice",
                         rule->name);
        rule->host = entry->key->text;
    }
}

static void read_array(const Loader *loader, const NodeEntry *entry)
{
    uint32_t count = (uint32_t)read_integer(loader->reader, entry->value, 1, MAX_NUMBER, 1);
    rule_for(loader, entry->key)->max_count = count;
}

static void read_name(const Loader *loader, const NodeEntry *entry)
{
    const char *name = read_identifier(loader->reader, entry->value, "_");
    if (name_is_matgens(name))
        reader_error(loader->reader, entry->value, ID_RESERVED_NAME,
                     "names that start with 'mg_' or 'Matgen' are matgen's own");
    VEC_EACH (rule, loader->layout->rules)
        if (text_equal(rule->shader_name, name))
            reader_error(loader->reader, entry->value, ID_REPEATED_NAME,
                         "'%s' is the name of '%s' too", name, rule->name);
    rule_for(loader, entry->key)->shader_name = name;
}

static void read_derived(const Loader *loader, const NodeEntry *entry)
{
    Reader *reader = loader->reader;
    Names words = names_split(reader->arena, read_text(reader, entry->value, ""), " ");
    const char *text = names_join(reader->arena, &words, "");
    Names parts = names_split(reader->arena, text, "*()");
    Derivation *derived = &rule_for(loader, entry->key)->derived;
    bool plain = parts.count == 1 || parts.count == 2;
    VEC_EACH (part, parts)
        plain &= text_is_identifier(*part);
    int function = plain && parts.count == 2 ? choice_index(DERIVE_FUNCTIONS, parts.items[0]) : 0;
    if (function > 0 &&
        text_equal(text, text_format(reader->arena, "%s(%s)", parts.items[0], parts.items[1])))
        *derived = (Derivation){(uint32_t)function, parts.items[1], NULL};
    else if (plain && text_equal(text, names_join(reader->arena, &parts, "*")))
        *derived = (Derivation){0, parts.items[0], parts.count == 2 ? parts.items[1] : NULL};
    else
        reader_error(reader, entry->value, ID_WRONG_TYPE,
                     "a derived matrix is 'a', 'a * b', 'transpose(a)' or 'inverse(a)'");
    if (loader->layout->opengl_blocks != FORM_UNIFORMS)
        reader_error(reader, entry->key, ID_CONTRADICTION,
                     "'derived' needs 'opengl_blocks: uniforms'");
}

static void read_layout(Loader *loader, const Node *document)
{
    static const struct {
        const char *key;
        void (*read)(const Loader *, const NodeEntry *);
    } BY_NAME[] = {{"slots", read_slot},
                   {"merge", read_merge},
                   {"arrays", read_array},
                   {"names", read_name},
                   {"derived", read_derived}};
    Reader *reader = loader->reader;
    BindingLayout *layout = loader->layout;
    loader->sets =
        (unsigned)read_integer(reader, node_get(document, "sets"), 1, MAX_NUMBER, MAX_NUMBER);
    layout->separate_samplers = read_choice(reader, node_get(document, "samplers"),
                                            "kind of samplers", "combined separate", 0);
    layout->opengl_blocks =
        read_choice(reader, node_get(document, "opengl_blocks"), "form of blocks", BLOCK_FORMS, 0);
    layout->float_attributes = read_choice(reader, node_get(document, "attribute_types"),
                                           "type of attributes", "own float", 0);
    layout->bones_in_buffers =
        read_choice(reader, node_get(document, "bones"), "place for bones", "block buffer", 0);
    layout->semantic = read_identifier(reader, node_get(document, "semantic"), NULL);
    layout->block_bytes = (uint32_t)read_integer(reader, node_get(document, "block_bytes"), 16,
                                                 MAX_BLOCK_SIZE, MAX_BLOCK_SIZE);
    const Node *kinds = node_get(document, "kinds");
    read_mapping(reader, kinds, "'kinds'", RESOURCE_KINDS);
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++)
        layout->kinds[kind] = read_kind(loader, kinds, kind);
    for (size_t i = 0; i < COUNT_OF(BY_NAME); i++) {
        const Node *map = node_get(document, BY_NAME[i].key);
        if (read_mapping(reader, map, text_format(reader->arena, "'%s'", BY_NAME[i].key), NULL))
            VEC_EACH (entry, map->entries)
                if (entry->value->kind != NODE_NULL)
                    BY_NAME[i].read(loader, entry);
    }
}

const BindingLayout *bindings_read(Reader *reader, const Node *setting)
{
    const Node *standard =
        read_document(reader, node_scalar(reader->arena, "default", (Pos){0}), 0);
    const Node *document = setting ? read_document(reader, setting, 0) : NULL;
    document = document ? document : standard;
    BindingLayout *layout = NEW(reader->arena, BindingLayout);
    layout->name = setting ? path_name(setting->text) : "default";
    layout->hash = node_hash((Hash){{0}}, document);
    layout->is_default = hash_equal(layout->hash, node_hash((Hash){{0}}, standard));
    read_layout(&(Loader){reader, layout, 0}, document);
    return layout;
}

/* Spaces by rate only group what registers tell apart. Those by stage are a root signature's. */
static bool needs_register_spaces(const BindingLayout *layout)
{
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++) {
        const NumberTable *set = &layout->kinds[kind].on[FAMILY_HLSL].set;
        if (memcmp(set->at[STAGE_VERTEX], set->at[STAGE_FRAGMENT], sizeof set->at[0]) != 0)
            return true;
    }
    return false;
}

void bindings_check_targets(Reader *reader, const BindingLayout *layout, const Node *setting,
                            const Targets *targets)
{
    if (!setting || !needs_register_spaces(layout))
        return;
    VEC_EACH (target, *targets)
        if ((*target)->family == FAMILY_HLSL && !(*target)->can.register_spaces)
            diag_warning(reader->diags, setting->pos, ID_UNSUPPORTED,
                         "the bindings '%s' need register spaces, which %s lacks; use the target "
                         "hlsl60",
                         layout->name, (*target)->name);
}

static const Block *find_block(const Resources *interface, const char *name)
{
    VEC_EACH (block, interface->blocks)
        if (text_equal(block->name, name))
            return block;
    return NULL;
}

static Names builtin_names(Arena *arena, const Resources *interface)
{
    Names names = {0};
    VEC_EACH (block, interface->blocks) {
        VEC_PUSH(arena, names, block->name);
        VEC_EACH (member, block->members)
            VEC_PUSH(arena, names, member->property.name);
    }
    VEC_EACH (texture, interface->textures)
        VEC_PUSH(arena, names, texture->property.name);
    for (unsigned i = 0; i < resources_attribute_count(interface); i++)
        VEC_PUSH(arena, names,
                 text_format(arena, "mg_%s", resources_attribute(interface, i)->name));
    return names;
}

/* NULL when nothing is wrong with the rule. */
static const char *find_fault(const BindingLayout *layout, const Resources *interface,
                              const NameRule *rule)
{
    const Block *block = find_block(interface, rule->name),
                *host = find_block(interface, rule->host), *owner;
    const Uniform *uniform = resources_uniform(interface, str_from(rule->name), &owner);
    if ((rule->host || rule->max_count) && !block)
        return "is no block";
    if (rule->host && (!host || binding_layout_rule(layout, rule->host)->host))
        return "must be merged into a block that is not merged itself";
    if (rule->host && (block_is_materials(block->id) || block_is_materials(host->id)))
        return "cannot be merged there: a material's blocks stay apart";
    if (rule->derived.left && (!uniform || uniform->property.type != type_named("mat4") ||
                               (uniform->stride && owner->id != BLOCK_INSTANCES)))
        return "cannot be derived: it is no mat4 of the interface, nor an instance's";
    if (uniform && (rule->has_slot || rule->has_set || rule->has_binding))
        return "is a member of a block, and has no slot";
    return NULL;
}

/* What the interface lacks is a material's: a texture, a buffer or an image. */
static bool can_have_slot(const BoundResources *bound, const NameRule *rule)
{
    const KindRule *kinds = bound->layout->kinds;
    VEC_EACH (resource, bound->all)
        if (resource->rule == rule)
            return kinds[kinds[resource->kind].range].counting == COUNTING_FIXED;
    bool fixed = false;
    for (ResourceKind kind = KIND_TEXTURE; kind < KIND_ATTRIBUTE; kind++)
        fixed |=
            kinds[kinds[kind].range].limit && kinds[kinds[kind].range].counting == COUNTING_FIXED;
    return fixed;
}

void bindings_check(Reader *reader, const BindingLayout *layout, const Resources *interface)
{
    size_t errors = reader->diags->errors;
    Names known = builtin_names(reader->arena, interface);
    VEC_EACH (rule, layout->rules) {
        if (names_find(&interface->absent, rule->name) >= 0)
            continue;
        const char *fault = find_fault(layout, interface, rule);
        if (name_is_matgens(rule->name) && names_find(&known, rule->name) < 0)
            diag_error(reader->diags, rule->pos, ID_UNKNOWN_VALUE, "nothing is called '%s'%s",
                       rule->name, names_suggest(reader->arena, &known, rule->name));
        else if (fault)
            diag_error(reader->diags, rule->pos, ID_CONTRADICTION, "'%s' %s", rule->name, fault);
    }
    if (errors != reader->diags->errors)
        return;
    const BoundResources *bound = bound_create(reader->arena, layout, interface);
    VEC_EACH (rule, layout->rules)
        if (rule->slot_is_users && !can_have_slot(bound, rule))
            diag_error(reader->diags, rule->pos, ID_CONTRADICTION,
                       "'%s' cannot have a slot of its own: its kind needs 'slots: fixed'",
                       rule->name);
    VEC_EACH (resource, bound->all) {
        unsigned limit = layout->kinds[layout->kinds[resource->kind].range].limit;
        if (resource->slot >= (int)limit)
            diag_error(reader->diags, resource->rule->pos, ID_SLOTS,
                       "'%s' cannot have slot %d: there are %u", resource->rule->name,
                       resource->slot, limit);
    }
}
