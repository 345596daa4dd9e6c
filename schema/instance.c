#include "schema/instance.h"

static const char INSTANCE_KEYS[] = "keywords values state";

SetList material_own_sets(Arena *arena, const Material *material)
{
    SetList sets = {0};
    VEC_EACH (program, material->programs)
        VEC_EACH (declared, (*program)->keywords.sets)
            VEC_PUSH(arena, sets, &declared->set);
    return sets;
}

static Names all_keywords(Arena *arena, const SetList *sets)
{
    Names names = {0};
    VEC_EACH (set, *sets)
        VEC_EACH (keyword, (*set)->keywords)
            VEC_PUSH(arena, names, *keyword);
    return names;
}

static void declare_driven_keywords(Arena *arena, Material *material)
{
    VEC_EACH (property, material->properties) {
        if (!property->keywords.count)
            continue;
        SetList sets = material_own_sets(arena, material);
        Names declared = all_keywords(arena, &sets);
        DeclaredSet driven = {SET_SHADER_FEATURE, {.pos = property->pos}};
        bool known = false;
        VEC_EACH (keyword, property->keywords) {
            known |= names_find(&declared, *keyword) >= 0;
            if (text_equal(*keyword, "_"))
                driven.set.optional = true;
            else
                names_add(arena, &driven.set.keywords, *keyword);
        }
        VEC_EACH (layer, material->layers)
            if (!known && layer->surface && driven.set.keywords.count)
                VEC_PUSH(arena, layer->surface->keywords.sets, driven);
    }
}

/* A texture's tiling and offset are the value `<texture>_ST`. */
static const Property *find_settable(Arena *arena, const Material *material, const char *name)
{
    const Property *property = properties_find(&material->properties, name);
    if (property || !text_ends_with(name, "_ST"))
        return property;
    property =
        properties_find(&material->properties, str_dup(arena, (Str){name, strlen(name) - 3}));
    if (!property || !type_is_texture(property->type))
        return NULL;
    return arena_copy(arena, &(Property){.name = name, .type = type_named("vec4")},
                      sizeof(Property));
}

static void read_values(Reader *reader, const Node *node, const Material *material,
                        Instance *instance)
{
    if (!read_mapping(reader, node, "values", NULL))
        return;
    VEC_EACH (entry, node->entries) {
        const Property *property = find_settable(reader->arena, material, entry->key->text);
        if (property) {
            VEC_PUSH(
                reader->arena, instance->values,
                (InstanceValue){property, property_read_value(reader, property, entry->value)});
            continue;
        }
        Names known = {0};
        VEC_EACH (other, material->properties)
            VEC_PUSH(reader->arena, known, other->name);
        reader_error(reader, entry->key, ID_UNKNOWN_PROPERTY, "there is no property '%s'%s",
                     entry->key->text, names_suggest(reader->arena, &known, entry->key->text));
    }
}

/* A keyword that the instance lists wins over the default of the property that drives it. */
static void add_driven_keywords(Arena *arena, const Material *material, Instance *instance)
{
    VEC_EACH (property, material->properties) {
        const Value *value = &property->value;
        VEC_EACH (keyword, property->keywords)
            value = names_find(&instance->keywords, *keyword) >= 0 ? NULL : value;
        VEC_EACH (given, instance->values)
            value = given->property == property ? &given->value : value;
        const char *keyword = value ? property_keyword(property, value) : NULL;
        if (keyword)
            names_add(arena, &instance->keywords, keyword);
    }
}

/* An instance that names none of a set without "_" has its first keyword, as in Unity. */
static void settle_sets(Reader *reader, const SetList *sets, Instance *instance)
{
    VEC_EACH (set, *sets) {
        const char *chosen = NULL;
        VEC_EACH (keyword, (*set)->keywords) {
            if (names_find(&instance->keywords, *keyword) < 0)
                continue;
            if (chosen)
                diag_error(reader->diags, instance->pos, ID_CONTRADICTION,
                           "instance '%s' has both %s and %s, which are of one set", instance->name,
                           chosen, *keyword);
            chosen = *keyword;
        }
        if (!chosen && !(*set)->optional)
            names_add(reader->arena, &instance->keywords, (*set)->keywords.items[0]);
    }
}

void instances_read(Reader *reader, const Node *node, Material *material)
{
    Arena *arena = reader->arena;
    declare_driven_keywords(arena, material);
    if (!read_mapping(reader, node, "instances", NULL))
        return;
    SetList sets = material_own_sets(arena, material);
    Names known = all_keywords(arena, &sets);
    VEC_EACH (entry, node->entries) {
        if (entry->value->kind != NODE_NULL &&
            !read_mapping(reader, entry->value, "an instance", INSTANCE_KEYS))
            continue;
        Instance instance = {.name = entry->key->text, .pos = entry->key->pos};
        Nodes words = read_words(reader, node_get(entry->value, "keywords"));
        VEC_EACH (word, words) {
            if (names_find(&known, (*word)->text) < 0)
                reader_error(reader, *word, ID_UNKNOWN_KEYWORD,
                             "the material declares no keyword '%s'%s", (*word)->text,
                             names_suggest(arena, &known, (*word)->text));
            names_add(arena, &instance.keywords, (*word)->text);
        }
        read_values(reader, node_get(entry->value, "values"), material, &instance);
        instance.state = state_read(reader, node_get(entry->value, "state"), &material->properties);
        add_driven_keywords(arena, material, &instance);
        settle_sets(reader, &sets, &instance);
        names_sort(&instance.keywords);
        VEC_PUSH(arena, material->instances, instance);
    }
}

Names material_default_keywords(Arena *arena, const Material *material)
{
    Names names = {0};
    VEC_EACH (property, material->properties)
        if (property_keyword(property, &property->value))
            names_add(arena, &names, property_keyword(property, &property->value));
    VEC_EACH (program, material->programs) {
        VEC_EACH (declared, (*program)->keywords.sets) {
            bool chosen = declared->set.optional;
            VEC_EACH (keyword, declared->set.keywords)
                chosen |= names_find(&names, *keyword) >= 0;
            if (!chosen)
                names_add(arena, &names, declared->set.keywords.items[0]);
        }
    }
    names_sort(&names);
    return names;
}
