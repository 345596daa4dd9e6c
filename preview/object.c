#include "preview/object.h"

#include "preview/deform.h"
#include "preview/mesh_keys.h"

typedef struct {
    Reader *reader;
    const Catalog *catalog;
    Map *meshes;
    const Scene *scene;
    bool srgb;
    const BuiltMaterial *material;
    Names keywords;
} ObjectReader;

/* What an engine would turn on along with a resource, and what that needs to be on already. */
static const struct {
    const char *value, *keyword, *needs;
} IMPLIED[] = {
    {"mg_Lightmap", "LIGHTMAP_ON", NULL},
    {"mg_DynamicLightmap", "DYNAMICLIGHTMAP_ON", NULL},
    {"mg_LightmapDirection", "DIRLIGHTMAP_COMBINED", "LIGHTMAP_ON"},
    {"mg_ShadowMask", "SHADOWS_SHADOWMASK", "LIGHTMAP_ON"},
    {"mg_ScreenOcclusion", "_SCREEN_SPACE_OCCLUSION", NULL},
    {"mg_LodFade", "LOD_FADE_CROSSFADE", NULL},
};

const BuiltMaterial *object_material(Reader *reader, const Catalog *catalog, const Node *name,
                                     const Node *owner)
{
    if (!name && catalog->materials.count == 1)
        return catalog->materials.items;
    const char *text = read_text(reader, name, "");
    Names known = {0};
    VEC_EACH (material, catalog->materials) {
        if (text_equal(material->name, text))
            return material;
        VEC_PUSH(reader->arena, known, material->name);
    }
    if (name)
        reader_error(reader, name, ID_UNKNOWN_MATERIAL, "no material '%s' was built%s", text,
                     names_suggest(reader->arena, &known, text));
    else
        reader_error(reader, owner, ID_UNKNOWN_MATERIAL,
                     "there are %zu materials, so 'material' must name one", known.count);
    return NULL;
}

/* A keyword takes the place of the others of its set. */
static void turn_on(ObjectReader *object, const char *keyword, const Names *rivals)
{
    Names *on = &object->keywords;
    size_t kept = 0;
    VEC_EACH (other, *on) {
        bool replaced = rivals && names_find(rivals, *other) >= 0;
        VEC_EACH (set, object->material->sets)
            replaced |= keyword && names_find(&set->keywords, keyword) >= 0 &&
                        names_find(&set->keywords, *other) >= 0;
        if (!replaced)
            on->items[kept++] = *other;
    }
    on->count = kept;
    if (keyword)
        names_add(object->reader->arena, on, keyword);
}

static bool is_on(const ObjectReader *object, const char *keyword)
{
    return names_find(&object->keywords, keyword) >= 0;
}

static void follow_value(ObjectReader *object, const Property *property, const Value *value)
{
    if (property->keywords.count)
        turn_on(object, property_keyword(property, value), &property->keywords);
}

/* What is `shared` by all objects need only suit one of the materials. */
static void read_keywords(ObjectReader *object, const Node *node, bool shared)
{
    Reader *reader = object->reader;
    Nodes words = read_words(reader, node);
    VEC_EACH (word, words) {
        const char *keyword = (*word)->text;
        bool known = names_find(&object->material->keywords, keyword) >= 0;
        if (known)
            turn_on(object, keyword, NULL);
        VEC_EACH (other, object->catalog->materials)
            known |= shared && names_find(&other->keywords, keyword) >= 0;
        if (!known && !text_equal(keyword, "_"))
            reader_error(reader, *word, ID_UNKNOWN_KEYWORD, "unknown keyword '%s'%s", keyword,
                         names_suggest(reader->arena, &object->material->keywords, keyword));
    }
}

static Setting read_setting(ObjectReader *object, const Property *property, const Node *node)
{
    if (!type_is_texture(property->type)) {
        Setting setting = {.value = property_read_value(object->reader, property, node)};
        follow_value(object, property, &setting.value);
        return setting;
    }
    bool is_data = text_equal(property->value.texture, "bump") ||
                   (str_starts_with(str_from(property->name), "mg_") &&
                    !text_equal(property->name, "mg_ReflectionProbe"));
    const TextureSpec *spec = read_texture(object->reader, node, object->srgb && !is_data);
    if (spec && spec->source == TEXELS_FACES && !text_equal(property->type->name, "cubemap"))
        reader_error(object->reader, node, ID_WRONG_TYPE, "'%s' is a %s, and has no faces",
                     property->name, property->type->name);
    return (Setting){.spec = spec};
}

static Values *read_values(ObjectReader *object, const Node *node, const Values *parent,
                           bool shared)
{
    Reader *reader = object->reader;
    const Catalog *catalog = object->catalog;
    Values *values = values_create(reader->arena, parent);
    if (!read_mapping(reader, node, "'values'", NULL))
        return values;
    VEC_EACH (entry, node->entries) {
        const char *name = entry->key->text;
        const Property *property = catalog_find(catalog, object->material, name);
        if (property && entry->value->kind != NODE_NULL)
            values_put(values, name, read_setting(object, property, entry->value));
        VEC_EACH (other, catalog->materials)
            property = property || !shared ? property : catalog_find(catalog, other, name);
        if (property)
            continue;
        Names known = catalog_names(reader->arena, catalog, object->material);
        reader_error(reader, entry->key, ID_UNKNOWN_PROPERTY,
                     "there is no property, uniform or texture '%s'%s", name,
                     names_suggest(reader->arena, &known, name));
    }
    return values;
}

static const json_t *find_instance(ObjectReader *object, const Node *node)
{
    const char *name = read_text(object->reader, node, NULL);
    Names known = {0};
    JSON_EACH (instance, json_object_get(object->material->json, "instances")) {
        if (text_equal(json_text_at(instance, "name"), name))
            return instance;
        VEC_PUSH(object->reader->arena, known, json_text_at(instance, "name"));
    }
    if (name)
        reader_error(object->reader, node, ID_UNKNOWN_INSTANCE, "'%s' has no instance '%s'%s",
                     object->material->name, name,
                     names_suggest(object->reader->arena, &known, name));
    return NULL;
}

static Values *apply_instance(ObjectReader *object, const json_t *instance)
{
    Arena *arena = object->reader->arena;
    Values *values = values_create(arena, NULL);
    VEC_EACH (property, object->material->properties) {
        const json_t *json = json_object_get(json_object_get(instance, "values"), property->name);
        Value value = json ? json_to_value(arena, json) : property->value;
        values_put(values, property->name, (Setting){.value = value});
        follow_value(object, property, &value);
    }
    JSON_EACH (keyword, json_object_get(instance, "keywords"))
        turn_on(object, json_string_value(keyword), NULL);
    return values;
}

static void complete_sets(ObjectReader *object, Values *values)
{
    VEC_EACH (set, object->material->sets) {
        bool chosen = set->optional;
        VEC_EACH (keyword, set->keywords)
            chosen |= is_on(object, *keyword);
        if (!chosen && set->keywords.count)
            turn_on(object, set->keywords.items[0], NULL);
        VEC_EACH (keyword, set->keywords) { /* such a keyword is a uniform of the same name */
            if (!text_equal(set->kind, "dynamic_branch") || values_get(values, *keyword))
                continue;
            values_add(values, *keyword, (float[]){is_on(object, *keyword)}, 1);
        }
    }
}

static void add_engine_keywords(ObjectReader *object, const Values *values)
{
    const Scene *scene = object->scene;
    for (size_t i = 0; i < COUNT_OF(IMPLIED); i++)
        if (values_get(values, IMPLIED[i].value) &&
            (!IMPLIED[i].needs || is_on(object, IMPLIED[i].needs)))
            turn_on(object, IMPLIED[i].keyword, NULL);
    if (scene->has_probe || values_get(values, "mg_Probe"))
        turn_on(object, "LIGHTPROBE_SH", NULL);
    if (scene->hdr)
        turn_on(object, "UNITY_HDR_ON", NULL);
    if (!is_on(object, "FOG_LINEAR") && !is_on(object, "FOG_EXP") && !is_on(object, "FOG_EXP2"))
        turn_on(object, scene->fog_keyword, NULL);
}

static mat4s read_transform(Reader *reader, const Node *node)
{
    vec3s turn = read_vector(reader, node_get(node, "rotation"), glms_vec3_zero());
    vec3s scale = read_vector(reader, node_get(node, "scale"), glms_vec3_one());
    if (scale.x * scale.y * scale.z == 0)
        reader_error(reader, node_get(node, "scale"), ID_WRONG_TYPE, "a scale cannot be zero");
    mat4s matrix =
        glms_translate_make(read_vector(reader, node_get(node, "position"), glms_vec3_zero()));
    matrix = glms_rotate_y(glms_rotate_z(matrix, glm_rad(turn.z)), glm_rad(turn.y));
    return glms_scale(glms_rotate_x(matrix, glm_rad(turn.x)), scale);
}

/* Only the scene's own `previous` has a time and a camera, and an object's inherits them. */
static mat4s read_previous_transform(Reader *reader, const Node *node)
{
    const Node *previous = node_get(node, "previous");
    bool given = previous && previous->kind == NODE_MAP;
    return read_transform(reader, given ? node_merge(reader->arena, node, previous) : node);
}

static void check_previous(Reader *reader, const Node *owner)
{
    read_mapping(reader, node_get(owner, "previous"), "'previous'", "position rotation scale");
}

static void check_instanced(ObjectReader *object, const Node *values)
{
    if (!values || values->kind != NODE_MAP)
        return;
    VEC_EACH (entry, values->entries) {
        const Property *property =
            catalog_find(object->catalog, object->material, entry->key->text);
        bool instanced = property && property->instanced;
        VEC_EACH (block, object->material->bindings.blocks) /* also what only code declares */
            VEC_EACH (member, block->members)
                instanced |=
                    block->per_instance && text_equal(member->property.name, entry->key->text);
        if (property && !instanced)
            reader_error(object->reader, entry->key, ID_CONTRADICTION,
                         "'%s' is not an instanced property", property->name);
    }
}

static void read_placements(ObjectReader *source, const Node *node, mat4s fit, Object *object)
{
    Reader *reader = source->reader;
    mat4s to_world = read_transform(reader, node), previous = read_previous_transform(reader, node);
    Nodes instances = read_list(reader, node_get(node, "instances"));
    VEC_EACH (instance, instances) {
        read_mapping(reader, *instance, "an instance", "position rotation scale values previous");
        check_previous(reader, *instance);
        const Node *values = node_get(*instance, "values");
        check_instanced(source, values);
        VEC_PUSH(reader->arena, object->placements,
                 (Placement){
                     glms_mat4_mul(to_world, glms_mat4_mul(read_transform(reader, *instance), fit)),
                     glms_mat4_mul(previous,
                                   glms_mat4_mul(read_previous_transform(reader, *instance), fit)),
                     read_values(source, values, object->values, false)});
    }
    if (instances.count)
        turn_on(source, "INSTANCING_ON", NULL);
    else
        VEC_PUSH(reader->arena, object->placements,
                 (Placement){glms_mat4_mul(to_world, fit), glms_mat4_mul(previous, fit),
                             object->values});
}

static Object read_object(ObjectReader *source, const Node *shared, const Node *own)
{
    Reader *reader = source->reader;
    const Node *node = own ? node_merge(reader->arena, shared, own) : shared;
    mat4s fit;
    Object object = {.material = source->material,
                     .instance = find_instance(source, node_get(node, "instance")),
                     .mesh = read_mesh(reader, source->meshes, node, &fit),
                     .casts_shadows = read_bool(reader, node_get(node, "cast_shadows"), true),
                     .receives_shadows =
                         read_bool(reader, node_get(node, "receive_shadows"), true)};
    object.mesh.seconds = source->scene->time;
    object.mesh.previous_seconds = source->scene->previous_time;
    check_previous(reader, own);
    Values *values = apply_instance(source, object.instance);
    values = read_values(source, node_get(shared, "values"), values, true);
    if (node_get(shared, "only_keywords")) /* a cell of --vary or --compare */
        source->keywords.count = 0;
    read_keywords(source, node_get(shared, "keywords"), true);
    values = read_values(source, node_get(own, "values"), values, false);
    read_keywords(source, node_get(own, "keywords"), false);
    object.values = values;
    complete_sets(source, values);
    add_engine_keywords(source, values);
    Names deforming = object.mesh.source ? deform_keywords(reader->arena, source->catalog,
                                                           object.material, &object.mesh)
                                         : (Names){0};
    VEC_EACH (keyword, deforming)
        turn_on(source, *keyword, NULL);
    read_placements(source, node, fit, &object);
    const Setting *layers = values_get(values, "mg_RenderingLayers");
    object.layers =
        layers && layers->value.numbers.count ? (uint32_t)layers->value.numbers.items[0] : 1;
    object.keywords = source->keywords;
    return object;
}

void objects_read(Reader *reader, const Catalog *catalog, Map *meshes, const Node *node, bool srgb,
                  Scene *scene)
{
    Nodes listed = read_list(reader, node_get(node, "objects"));
    if (!node_get(node, "objects"))
        VEC_PUSH(reader->arena, listed, NULL);
    VEC_EACH (own, listed) {
        if (*own && !read_mapping(reader, *own, "an object", OBJECT_KEYS))
            continue;
        const Node *name = node_get(*own, "material");
        ObjectReader source = {
            .reader = reader, .catalog = catalog, .meshes = meshes, .scene = scene, .srgb = srgb};
        source.material = object_material(reader, catalog, name ? name : node_get(node, "material"),
                                          *own ? *own : node);
        if (source.material)
            VEC_PUSH(reader->arena, scene->objects, read_object(&source, node, *own));
    }
}
