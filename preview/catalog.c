#include "preview/catalog.h"

#include "base/fs.h"
#include "base/path.h"
#include "preview/mesh.h"

enum { MOST_NUMBERS = 1 << 26 };

const char *json_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static uint32_t integer_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static bool json_has_text(const json_t *array, const char *text)
{
    JSON_EACH (item, array)
        if (text_equal(json_string_value(item), text))
            return true;
    return false;
}

static Names json_to_names(Arena *arena, const json_t *array)
{
    Names names = {0};
    JSON_EACH (item, array)
        VEC_PUSH(arena, names, json_string_value(item));
    return names;
}

Value json_to_value(Arena *arena, const json_t *json)
{
    Value value = {.texture = json_string_value(json)};
    if (json_is_number(json))
        VEC_PUSH(arena, value.numbers, json_number_value(json));
    JSON_EACH (item, json)
        VEC_PUSH(arena, value.numbers, json_number_value(item));
    return value;
}

static Property read_property(Arena *arena, const json_t *json)
{
    return (Property){.name = json_text_at(json, "name"),
                      .type = type_named(json_text_at(json, "type")),
                      .count = integer_at(json, "count"),
                      .value = json_to_value(arena, json_object_get(json, "default")),
                      .instanced = json_is_true(json_object_get(json, "instanced")),
                      .keywords = json_to_names(arena, json_object_get(json, "keywords"))};
}

static Uniforms read_uniforms(Arena *arena, const json_t *array)
{
    Uniforms uniforms = {0};
    JSON_EACH (json, array)
        VEC_PUSH(arena, uniforms,
                 (Uniform){read_property(arena, json), integer_at(json, "offset"),
                           integer_at(json, "stride"), integer_at(json, "size"),
                           (int)integer_at(json, "slot"), json_text_at(json, "shader_name"),
                           json_text_at(json, "sampler")});
    return uniforms;
}

static Bindings read_bindings(Arena *arena, const Catalog *catalog, const json_t *json)
{
    const json_t *instancing = json_object_get(catalog->interface, "instancing");
    Bindings bindings = {.textures = read_uniforms(arena, json_object_get(json, "textures"))};
    JSON_EACH (block, json_object_get(json, "blocks")) {
        const char *name = json_text_at(block, "name");
        VEC_PUSH(arena, bindings.blocks,
                 (UniformBlock){name, (int)integer_at(block, "slot"), integer_at(block, "size"),
                                text_equal(name, json_text_at(instancing, "properties")),
                                read_uniforms(arena, json_object_get(block, "members"))});
    }
    JSON_EACH (buffer, json_object_get(json, "storage")) {
        const char *name = json_text_at(buffer, "name");
        if (!json_object_get(buffer, "members"))
            continue;
        VEC_PUSH(
            arena, bindings.buffers,
            (UniformBlock){name, .size = integer_at(buffer, "stride"),
                           .members = read_uniforms(arena, json_object_get(buffer, "members"))});
        VEC_PUSH(arena, bindings.lists,
                 (Property){name, .type = type_named("float"), .count = MOST_NUMBERS});
    }
    JSON_EACH (attribute, json_object_get(json, "attributes"))
        if (choice_index(MESH_ATTRIBUTES, json_text_at(attribute, "name")) < 0)
            VEC_PUSH(arena, bindings.lists,
                     (Property){json_text_at(attribute, "name"),
                                .type = type_named(json_text_at(attribute, "type")),
                                .count = MOST_NUMBERS, .instanced = true});
    return bindings;
}

static Names note_keywords(Arena *arena, BuiltMaterial *material, const json_t *array)
{
    Names names = json_to_names(arena, array);
    VEC_EACH (name, names)
        names_add(arena, &material->keywords, *name);
    return names;
}

static BuiltMaterial read_material(Arena *arena, const Catalog *catalog, const json_t *json)
{
    BuiltMaterial material = {.name = json_text_at(json, "name"),
                              .json = json,
                              .bindings = read_bindings(arena, catalog, json)};
    JSON_EACH (property, json_object_get(json, "properties"))
        VEC_PUSH(arena, material.properties, read_property(arena, property));
    JSON_EACH (set, json_object_get(json, "keyword_sets")) {
        Names keywords = note_keywords(arena, &material, json_object_get(set, "keywords"));
        VEC_PUSH(arena, material.sets,
                 (BuiltSet){json_text_at(set, "kind"), keywords,
                            json_is_true(json_object_get(set, "optional"))});
    }
    JSON_EACH (pass, json_object_get(json, "passes")) {
        Names keywords = note_keywords(arena, &material, json_object_get(pass, "keywords"));
        note_keywords(arena, &material, json_object_get(pass, "ignored"));
        VEC_PUSH(arena, material.passes,
                 (BuiltPass){json_text_at(pass, "name"), json_text_at(pass, "kind"),
                             json_text_at(pass, "role"), keywords, json_object_get(pass, "state"),
                             json_object_get(pass, "variants")});
    }
    return material;
}

static const json_t *load(Catalog *catalog, Reader *reader, const char *name)
{
    json_error_t error;
    Str text;
    const char *fault =
        fs_read(reader->arena, path_join(reader->arena, catalog->folder, name), SIZE_MAX, &text);
    json_t *json = json_loadb(text.ptr, text.len, 0, &error);
    if (json)
        json_array_append_new(catalog->documents, json);
    else
        diag_fail(reader->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER, "cannot read '%s': %s",
                  name, fault ? fault : error.text);
    return json;
}

bool catalog_open(Catalog *catalog, Reader *reader, const char *folder)
{
    *catalog = (Catalog){.folder = folder, .documents = json_array()};
    const json_t *manifest = load(catalog, reader, "manifest.json");
    catalog->interface = manifest ? load(catalog, reader, "interface.json") : NULL;
    if (!catalog->interface)
        return false;
    catalog->target = json_string_value(json_array_get(json_object_get(manifest, "targets"), 0));
    catalog->bindings = read_bindings(reader->arena, catalog, catalog->interface);
    catalog->max_instances =
        integer_at(json_object_get(catalog->interface, "instancing"), "max_instances");
    JSON_EACH (entry, json_object_get(manifest, "materials")) {
        const json_t *json = load(catalog, reader, json_text_at(entry, "file"));
        if (!json)
            return false;
        VEC_PUSH(reader->arena, catalog->materials, read_material(reader->arena, catalog, json));
    }
    return true;
}

void catalog_close(Catalog *catalog)
{
    json_decref(catalog->documents);
}

const Uniform *uniforms_find(const Uniforms *uniforms, const char *name)
{
    VEC_EACH (uniform, *uniforms)
        if (text_equal(uniform->property.name, name))
            return uniform;
    return NULL;
}

static const Property *bindings_find(const Bindings *bindings, const char *name)
{
    const Uniform *found = uniforms_find(&bindings->textures, name);
    VEC_EACH (block, bindings->blocks)
        found = found ? found : uniforms_find(&block->members, name);
    return found ? &found->property : properties_find(&bindings->lists, name);
}

const Property *catalog_find(const Catalog *catalog, const BuiltMaterial *material,
                             const char *name)
{
    const Property *found = properties_find(&material->properties, name);
    found = found ? found : bindings_find(&material->bindings, name);
    return found ? found : bindings_find(&catalog->bindings, name);
}

Names catalog_names(Arena *arena, const Catalog *catalog, const BuiltMaterial *material)
{
    const Bindings *both[] = {&material->bindings, &catalog->bindings};
    Names names = {0};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        VEC_EACH (texture, both[i]->textures)
            VEC_PUSH(arena, names, texture->property.name);
        VEC_EACH (list, both[i]->lists)
            VEC_PUSH(arena, names, list->name);
        VEC_EACH (block, both[i]->blocks)
            VEC_EACH (member, block->members)
                VEC_PUSH(arena, names, member->property.name);
    }
    return names;
}

const json_t *pass_find_variant(const BuiltPass *pass, const Names *keywords)
{
    JSON_EACH (variant, pass->variants) {
        const json_t *own = json_object_get(variant, "keywords");
        bool same = json_array_size(own) == keywords->count;
        VEC_EACH (keyword, *keywords)
            same = same && json_has_text(own, *keyword);
        if (same)
            return variant;
    }
    return NULL;
}
