#include "output/header.h"

#include "cache/key.h"
#include "output/header_tables.h"
#include "output/json_read.h"
#include "output/json_write.h"

static const char PREAMBLE[] =
    "#ifndef MATGEN_GENERATED_H\n"
    "#define MATGEN_GENERATED_H\n\n"
    "#include <stddef.h>\n"
    "#include <stdint.h>\n\n"
    "#if defined(__cplusplus)\n"
    "#define MATGEN_ASSERT(fact) static_assert(fact, #fact)\n"
    "#elif __STDC_VERSION__ >= 201112L\n"
    "#define MATGEN_ASSERT(fact) _Static_assert(fact, #fact)\n"
    "#else\n"
    "#define MATGEN_ASSERT(fact) extern char matgen_assert[(fact) ? 1 : -1]\n"
    "#endif\n\n"
    "/* Blocks are std140: a matrix is stored by column, and each column and each element of an\n"
    " * array takes four numbers. */\n";

/* Names that a shader may have, and that are types to some C compilers. */
static const char COMPILER_TYPES[] = "_Float32 _Float32x _Float64 _Float64x _Float128 _Float128x "
                                     "_Decimal32 _Decimal64 _Decimal128";

static const char *const C_TYPES[] = {"float", "int32_t", "uint32_t", "uint32_t", "uint32_t"};

typedef struct {
    Arena *arena;
    Buf text;
    Map names; /* at file scope */
    const Targets *targets;
    bool has_table_types;
} Header;

/* The text with each run of other characters as one '_', numbered if `taken` has it. */
static const char *claim_name(Arena *arena, Map *taken, const char *text)
{
    Buf name = {.arena = arena};
    for (; *text; text++) {
        char c = char_is_word(*text) ? *text : '_';
        if (c != '_' || !name.len || name.ptr[name.len - 1] != '_')
            buf_add(&name, &c, 1);
    }
    const char *stem = str_dup(arena, buf_str(&name)), *unique = stem;
    for (int number = 2; !map_add(taken, str_from(unique)); number++)
        unique = text_format(arena, "%s%s%d", stem, text_ends_with(stem, "_") ? "" : "_", number);
    return unique;
}

/* The shader's own name, unless that has the look of a system's macro: _WIN32, _In_. */
static const char *member_name(Arena *arena, Map *taken, const char *name)
{
    name = resource_output_name(arena, name);
    bool risky =
        *name == '_' && (!strpbrk(name, "abcdefghijklmnopqrstuvwxyz") ||
                         text_ends_with(name, "_") || str_in(str_from(name), COMPILER_TYPES));
    return claim_name(arena, taken, risky ? text_format(arena, "u%s", name) : name);
}

static void put_constant(Header *header, const char *kind, const char *name, int value)
{
    if (value == NO_SLOT)
        return;
    buf_format(&header->text, "#define %s %d\n",
               claim_name(header->arena, &header->names,
                          text_format(header->arena, "MATGEN_%s_%s", kind, name)),
               value);
}

static void put_number(Buf *out, ScalarKind scalar, uint32_t word)
{
    float number;
    memcpy(&number, &word, sizeof number);
    size_t start = out->len;
    if (scalar == SCALAR_FLOAT) {
        buf_format(out, "%.9g", number);
        buf_add_text(out, strpbrk(out->ptr + start, ".e") ? "f" : ".0f");
    } else if (scalar == SCALAR_INT) {
        buf_format(out, word == 1U << 31 ? "INT32_MIN" : "%d", (int32_t)word);
    } else {
        buf_format(out, "%uu", word);
    }
}

static void put_default(Arena *arena, Buf *out, const ReflectedMember *member)
{
    Words words = reflected_words(arena, member, &member->uniform.property.value);
    size_t stride = member->stride / 4, used = words.count;
    while (used > 1 && !words.items[used - 1] && stride)
        used--;
    int depth = (words.count > 1) + (stride > 0);
    buf_format(out, "    %.*s", depth, "{{");
    for (size_t i = 0; i < used; i++) {
        buf_add_text(out, !i ? "" : stride && i % stride == 0 ? "}, {" : ", ");
        put_number(out, member->uniform.property.type->scalar, words.items[i]);
    }
    buf_format(out, "%.*s,\n", depth, "}}");
}

static void put_member(Buf *out, const ReflectedMember *member, const char *name)
{
    uint32_t size = member->size, stride = member->stride;
    const char *description = member->uniform.description;
    buf_format(out, "    %s %s", C_TYPES[member->uniform.property.type->scalar], name);
    if (stride)
        buf_format(out, "[%u][%u]", size / stride, stride / 4);
    else if (size > 4)
        buf_format(out, "[%u]", size / 4);
    if (description && *description && !strpbrk(description, "\\?\r\n") &&
        !strstr(description, "*/") && !strstr(description, "/*"))
        buf_format(out, "; /* %s */\n", description);
    else
        buf_add_text(out, ";\n");
}

static void put_struct(Header *header, const ReflectedBlock *block, const char *wanted_name)
{
    Arena *arena = header->arena;
    const char *type = claim_name(arena, &header->names, wanted_name);
    Buf *out = &header->text, asserts = {.arena = arena}, defaults = {.arena = arena};
    Map taken = {.arena = arena};
    bool has_defaults = !reflected_is_per_instance(block);
    uint32_t end = 0, size = block->size;
    buf_format(out, "\ntypedef struct %s {\n", type);
    for (size_t i = 0; i <= block->members.count; i++) {
        const ReflectedMember *member = i < block->members.count ? &block->members.items[i] : NULL;
        uint32_t offset = member ? member->offset : size;
        if (offset > end) {
            buf_format(out, "    uint32_t padding%u[%u];\n", end, (offset - end) / 4);
            buf_add_text(&defaults, "    {0},\n");
        }
        if (!member)
            break;
        const char *name = member_name(arena, &taken, member->uniform.property.name);
        put_member(out, member, name);
        buf_format(&asserts, "MATGEN_ASSERT(offsetof(%s, %s) == %u);\n", type, name, offset);
        has_defaults &= !member->uniform.description;
        if (has_defaults)
            put_default(arena, &defaults, member);
        end = offset + member->size;
    }
    buf_format(out, "} %s;\n%.*sMATGEN_ASSERT(sizeof(%s) == %u);\n", type,
               STR_ARG(buf_str(&asserts)), type, size);
    if (has_defaults)
        buf_format(out, "static const %s %s = {\n%.*s};\n", type,
                   claim_name(arena, &header->names, text_format(arena, "%s_defaults", type)),
                   STR_ARG(buf_str(&defaults)));
}

static void put_padding(Buf *out, int depth, uint32_t from, uint32_t to)
{
    if (to > from)
        buf_format(out, "%*suint32_t padding%u[%u];\n", 4 * depth, "", from, (to - from) / 4);
}

/* Writes the members from `*at` on whose names start with `outer`, which lie from `start` to `end`.
 * An array that runs to the buffer's end is not among them, and follows the struct. */
static void put_element_members(Header *header, const Element *element, size_t *at,
                                const char *outer, int depth, uint32_t start, uint32_t end)
{
    Arena *arena = header->arena;
    Buf *out = &header->text;
    Map taken = {.arena = arena};
    while (*at < element->members.count &&
           str_starts_with(str_from(element->members.items[*at].name), outer)) {
        const ElementMember *member = &element->members.items[(*at)++];
        const char *own = member->name + strlen(outer),
                   *name = member_name(arena, &taken, *own ? own : "value");
        uint32_t each = member->stride ? member->stride : member->size;
        if (!member->size)
            break;
        put_padding(out, depth, start, member->offset);
        buf_format(out, "%*s%s", 4 * depth, "",
                   member->type ? C_TYPES[member->type->scalar] : "struct {\n");
        if (!member->type) {
            put_element_members(header, element, at, text_format(arena, "%s.", member->name),
                                depth + 1, member->offset, member->offset + each);
            buf_format(out, "%*s}", 4 * depth, "");
        }
        buf_format(out, member->count ? " %s[%u]" : " %s", name, member->count);
        buf_format(out, member->type && each > 4 ? "[%u];\n" : ";\n", each / 4);
        start = member->offset + member->size;
    }
    put_padding(out, depth, start, end);
}

static void put_element(Header *header, const Element *element, const char *name)
{
    uint32_t size = element->stride;
    VEC_EACH (member, element->members)
        if (!element->stride && !strchr(member->name, '.'))
            size = member->offset + member->size;
    if (!size)
        return;
    const char *type = claim_name(header->arena, &header->names,
                                  text_format(header->arena, "MatgenElement_%s", name));
    buf_format(&header->text, "\ntypedef struct %s {\n", type);
    put_element_members(header, element, &(size_t){0}, "", 1, 0, size);
    buf_format(&header->text, "} %s;\nMATGEN_ASSERT(sizeof(%s) == %u);\n", type, type, size);
}

static void put_resource(Header *header, const ReflectedTexture *resource, const char *prefix)
{
    const Property *property = &resource->uniform.property;
    const char *name = text_format(header->arena, "%s_%s", prefix, property->name);
    put_constant(header, "SLOT", name, resource->slot);
    put_constant(header, "SET", name, resource->set);
    put_constant(header, "BINDING", name, resource->binding);
    if (property->element)
        put_element(header, property->element, name);
}

static void put_textures(Header *header, const ReflectedResources *resources, const char *prefix)
{
    VEC_EACH (texture, resources->textures)
        put_resource(header, texture, prefix);
    VEC_EACH (storage, resources->storage)
        put_resource(header, storage, prefix);
}

static void put_interface(Header *header, const InterfaceReflection *interface)
{
    buf_format(&header->text,
               "\n#define MATGEN_LAYOUT_HASH \"%s\"\n#define MATGEN_MAX_INSTANCES %d\n\n",
               hash_hex(interface->layout).text, (int)interface->max_instances);
    VEC_EACH (each, interface->attributes)
        put_constant(header, "LOCATION", each->attribute.name, each->location);
    buf_add_text(&header->text, interface->default_bindings
                                    ? "\n/* A block's Vulkan binding is its slot. */\n"
                                    : "\n/* What differs between modules has no macro: see the "
                                      "tables of each material. */\n");
    VEC_EACH (block, interface->resources.blocks) {
        put_constant(header, "SLOT", block->name, block->slot);
        put_constant(header, "SET", block->name, block->set);
        put_constant(header, "BINDING", block->name, block->binding);
    }
    buf_add_text(&header->text,
                 "\n/* Vulkan takes a texture's set and binding; others its slot. */\n");
    put_textures(header, &interface->resources, "");
    VEC_EACH (block, interface->resources.blocks)
        if (block->size)
            put_struct(header, block, /* the engine has a struct of its block's own name */
                       name_is_matgens(block->name)
                           ? block->name
                           : text_format(header->arena, "Matgen_%s", block->name));
}

static void put_material(Header *header, const char *name, const MaterialReflection *summary)
{
    const ReflectedResources *resources = &summary->resources;
    static const char PREFIX[] = "MATGEN_NAME_";
    Arena *arena = header->arena;
    const char *macro = claim_name(arena, &header->names, text_format(arena, "%s%s", PREFIX, name)),
               *own = macro + strlen(PREFIX);
    buf_format(&header->text, "\n#define %s \"", macro);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        buf_format(&header->text, *c < ' ' || *c > '~' || strchr("\"\\?", *c) ? "\\%03o" : "%c",
                   *c);
    buf_add_text(&header->text, "\"\n");
    put_textures(header, resources, own);
    VEC_EACH (block, resources->blocks)
        put_struct(header, block, text_format(arena, "%s_%s", block->name, own));
    if (!summary->modules.count)
        return;
    if (!header->has_table_types)
        header_put_table_types(&header->text, header->targets);
    header->has_table_types = true;
    header_put_tables(&header->text, summary, header->targets, own);
}

/* A summary is a material's JSON without the parts that are long and that the header ignores. */
static Hash summary_key(const Output *output, Hash json)
{
    return STEP_KEY(header_prepare, "header summary",
                    hash_mix(json, hash_str(&output->interface->layout)));
}

/* It has the modules only where macros cannot say all. */
static const MaterialReflection *summarise(Arena *arena, const InterfaceReflection *interface,
                                           const MaterialReflection *material)
{
    MaterialReflection *summary = NEW(arena, MaterialReflection);
    *summary = (MaterialReflection){
        .name = material->name, .blending = material->blending, .resources = material->resources};
    if (reflected_needs_modules(interface, &material->resources) ||
        reflected_computes(interface, material)) {
        summary->targets = material->targets;
        summary->bindings = material->bindings;
        summary->modules = material->modules;
    }
    return summary;
}

void header_prepare(Output *output, Hash json, const MaterialReflection *material)
{
    Arena *scratch = arena_create();
    cache_put(output->cache, summary_key(output, json),
              material_to_json(scratch, summarise(scratch, output->interface, material)));
    arena_destroy(scratch);
}

static const MaterialReflection *read_summary(Arena *arena, Output *output,
                                              const OutputMaterial *material)
{
    Str text;
    if (cache_get(output->cache, arena, summary_key(output, material->json), &text))
        return material_from_json(arena, text);
    const MaterialReflection *whole = output_read_material(output, arena, material);
    if (!whole)
        return NULL;
    header_prepare(output, material->json, whole);
    return summarise(arena, output->interface, whole);
}

Str header_create(Arena *arena, Output *output)
{
    Header header = {arena, {.arena = arena}, {.arena = arena}, &output->interface->targets, false};
    CacheKeys keys = {0};
    VEC_EACH (material, output->materials)
        VEC_PUSH(arena, keys, summary_key(output, material->json));
    cache_prefetch(output->cache, keys.items, keys.count);
    buf_format(&header.text, "%s%s", HEADER_FIRST_LINE, PREAMBLE);
    put_interface(&header, output->interface);
    Arena *scratch = arena_create();
    bool ok = true;
    for (size_t i = 0; ok && i < output->materials.count; i++, arena_reset(scratch)) {
        const MaterialReflection *summary =
            read_summary(scratch, output, &output->materials.items[i]);
        if ((ok = summary != NULL))
            put_material(&header, output->materials.items[i].name, summary);
    }
    arena_destroy(scratch);
    buf_add_text(&header.text, "\n#endif\n");
    return ok ? buf_str(&header.text) : (Str){0};
}
