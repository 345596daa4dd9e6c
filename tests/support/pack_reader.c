/* Prints, as JSON, what the loader says of a pack.
 *   pack_reader PACK                                            all of it
 *   pack_reader PACK variants                                   each variant's modules
 *   pack_reader PACK USAGE_FILE [MATERIAL PASS KEYWORDS]...     look-ups, which it also records */
#include "base/fs.h"
#include "base/json.h"
#include "runtime/matgen_pack.h"

static json_t *hex(Arena *arena, const void *data, size_t size)
{
    Buf text = {.arena = arena};
    for (const unsigned char *byte = data; size--; byte++)
        buf_add(&text, (char[]){"0123456789abcdef"[*byte >> 4], "0123456789abcdef"[*byte & 15]}, 2);
    return json_string(buf_str(&text).ptr);
}

static json_t *keyword_names(const matgen_pass *pass, const matgen_mask *mask)
{
    const char *names[64 * MATGEN_MASK_WORDS];
    size_t count = matgen_keyword_names(pass, mask, names, COUNT_OF(names));
    return json_from_names(&(Names){names, count, count});
}

static json_t *dump_pass(const matgen_pass *pass)
{
    json_t *variants = json_array();
    matgen_mask mask;
    matgen_variant listed, found;
    for (uint32_t i = 0; matgen_variant_at(pass, i, &mask, &listed); i++) {
        matgen_lookup(pass, &mask, &found);
        json_array_append_new(variants, json_pack("[o, [i, i], [i, i]]", keyword_names(pass, &mask),
                                                  listed.vertex, listed.fragment, found.vertex,
                                                  found.fragment));
    }
    return json_pack("{s:s, s:s, s:s, s:s?, s:o}", "name", pass->name, "kind", pass->kind, "role",
                     pass->role, "cull_property", matgen_state_property(pass, "cull"), "variants",
                     variants);
}

static const char *const KINDS[] = {"block",           "texture",   "sampler",
                                    "image",           "buffer",    "writable_image",
                                    "writable_buffer", "attribute", "pair"};

static json_t *dump_binding(const matgen_material *material, const matgen_binding *b)
{
    matgen_material owner = *material;
    matgen_block block;
    matgen_texture texture;
    matgen_storage storage;
    bool is_stored = b->kind >= MATGEN_KIND_IMAGE && b->kind <= MATGEN_KIND_WRITABLE_BUFFER;
    if (!b->in_material)
        matgen_interface(material->pack, &owner);
    matgen_block_at(&owner, b->index, &block);
    matgen_texture_at(&owner, b->index, &texture);
    matgen_storage_at(&owner, b->index, &storage);
    return json_pack("{ss ss ss ss ss ss ss si si si si si si ss}", "kind", KINDS[b->kind], "name",
                     b->name, "shader_name", b->shader_name, "sampler_name", b->sampler_name,
                     "type", b->type, "sampler", b->sampler, "semantic", b->semantic, "slot",
                     b->slot, "set", b->set, "binding", b->binding, "size", b->size, "sampler_slot",
                     b->sampler_slot, "semantic_index", b->semantic_index, "resource",
                     b->kind == MATGEN_KIND_BLOCK ? block.name
                     : is_stored                  ? storage.name
                                                  : texture.name);
}

static json_t *with_bindings(json_t *json, const matgen_material *material,
                             const matgen_module *shader)
{
    json_t *bindings = json_array(), *counts = json_object();
    matgen_binding binding;
    for (uint32_t i = 0; matgen_binding_at(shader, i, &binding); i++)
        json_array_append_new(bindings, dump_binding(material, &binding));
    for (matgen_kind kind = 0; kind < MATGEN_KIND_PAIR; kind++)
        if (matgen_binding_count(shader, kind))
            json_object_set_new(counts, KINDS[kind],
                                json_integer(matgen_binding_count(shader, kind)));
    json_object_update_new(json, json_pack("{s:o, s:o}", "bindings", bindings, "counts", counts));
    const uint32_t *size = shader->group_size;
    if (shader->stage == MATGEN_STAGE_COMPUTE)
        json_object_set_new(json, "group_size", json_pack("[i, i, i]", size[0], size[1], size[2]));
    return json;
}

static json_t *dump_module(Arena *arena, const matgen_module *shader, ZSTD_DCtx *context)
{
    void *bytes = arena_alloc(arena, shader->size);
    matgen_result result = matgen_decode(shader, context, bytes, shader->size);
    return json_pack("{s:i, s:i, s:i, s:I, s:i, s:i, s:b, s:o, s:o}", "id", shader->id, "stage",
                     shader->stage, "blocks", shader->blocks, "textures",
                     (json_int_t)shader->textures, "attributes", shader->attributes,
                     "render_targets", shader->render_targets, "discards", shader->discards, "hash",
                     hex(arena, shader->hash, sizeof shader->hash), "content",
                     result ? json_null() : hex(arena, bytes, shader->size));
}

static json_t *dump_block(const matgen_block *block)
{
    json_t *members = json_array();
    matgen_member m;
    for (uint32_t i = 0; matgen_member_at(block, i, &m); i++)
        json_array_append_new(members, json_pack("[s, s, s, i, i, i, i]", m.name, m.shader_name,
                                                 m.type, m.offset, m.size, m.count, m.stride));
    return json_pack("[s, s, i, i, i, o]", block->name, block->shader_name, block->slot, block->set,
                     block->size, members);
}

static json_t *dump_storage(const matgen_material *material)
{
    json_t *all = json_object();
    matgen_storage s;
    matgen_member m;
    for (uint32_t i = 0; matgen_storage_at(material, i, &s); i++) {
        json_t *members = json_array();
        for (uint32_t k = 0; matgen_element_member_at(&s, k, &m); k++)
            json_array_append_new(members, json_pack("[s, s, i, i, i, i]", m.name, m.type, m.offset,
                                                     m.size, m.count, m.stride));
        json_object_set_new(
            all, s.name,
            json_pack("[s, s, b, i, o]", s.type, s.format, s.writable, s.stride, members));
    }
    return all;
}

static json_t *dump_state(matgen_state s)
{
    return json_pack("{s:i, s:i, s:i, s:[i, i], s:i, s:[f, f], s:i, s:i}", "cull", s.cull,
                     "depth_test", s.depth_test, "depth_write", s.depth_write, "blend", s.blend_src,
                     s.blend_dst, "color_mask", s.color_mask, "offset", s.offset_factor,
                     s.offset_units, "stencil_ref", s.stencil_ref, "stencil_depth_fail",
                     s.stencil_depth_fail);
}

static json_t *dump_instance(Arena *arena, const matgen_material *material,
                             const matgen_instance *instance)
{
    json_t *blocks = json_object(), *textures = json_object(), *passes = json_object();
    matgen_block block;
    matgen_texture texture;
    matgen_pass pass;
    for (uint32_t i = 0; matgen_block_at(material, i, &block); i++) {
        void *bytes = memset(arena_alloc(arena, block.size), 0xAA, block.size);
        if (!matgen_instance_block(instance, &block, bytes, block.size))
            json_object_set_new(blocks, block.name, hex(arena, bytes, block.size));
    }
    for (uint32_t i = 0; matgen_texture_at(material, i, &texture); i++)
        json_object_set_new(textures, texture.name,
                            json_string(matgen_instance_texture(instance, i)));
    for (uint32_t i = 0; matgen_pass_at(material, i, &pass); i++)
        json_object_set_new(passes, pass.name,
                            json_pack("{s:o, s:o}", "keywords",
                                      keyword_names(&pass, &instance->keywords), "state",
                                      dump_state(matgen_instance_state(instance, &pass))));
    return json_pack("{s:o, s:o, s:o}", "blocks", blocks, "textures", textures, "passes", passes);
}

static json_t *dump_material(Arena *arena, const matgen_material *material, ZSTD_DCtx *context)
{
    json_t *passes = json_array(), *modules = json_array(), *blocks = json_array(),
           *textures = json_array(), *instances = json_object();
    matgen_pass pass;
    matgen_module shader;
    matgen_block block;
    matgen_texture t;
    matgen_instance instance;
    for (uint32_t i = 0; matgen_pass_at(material, i, &pass); i++)
        json_array_append_new(passes, dump_pass(&pass));
    for (uint32_t i = 0; matgen_module_at(material, i, &shader); i++)
        json_array_append_new(
            modules, with_bindings(dump_module(arena, &shader, context), material, &shader));
    for (uint32_t i = 0; matgen_block_at(material, i, &block); i++)
        json_array_append_new(blocks, dump_block(&block));
    for (uint32_t i = 0; matgen_texture_at(material, i, &t); i++)
        json_array_append_new(textures, json_pack("[s, s, s, s, s, i, i, i]", t.name, t.shader_name,
                                                  t.sampler_name, t.type, t.sampler, t.slot, t.set,
                                                  t.binding));
    for (uint32_t i = 0; matgen_instance_at(material, i, &instance); i++)
        json_object_set_new(instances, instance.name, dump_instance(arena, material, &instance));
    return json_pack("{s:s, s:s?, s:i, s:o, s:o, s:o, s:o, s:o, s:o}", "blending",
                     material->blending, "queue", matgen_tag(material, "Queue"), "lod",
                     material->lod, "passes", passes, "modules", modules, "blocks", blocks,
                     "textures", textures, "storage", dump_storage(material), "instances",
                     instances);
}

static json_t *dump_pack(Arena *arena, const matgen_pack *pack)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    json_t *materials = json_object();
    matgen_material material;
    for (uint32_t i = 0; matgen_material_at(pack, i, &material); i++)
        json_object_set_new(materials, material.name, dump_material(arena, &material, context));
    matgen_interface(pack, &material);
    json_t *json =
        json_pack("{s:s, s:s, s:s, s:i, s:i, s:o, s:o}", "target", pack->target, "layout_hash",
                  pack->layout_hash, "entry_point", pack->entry_point, "module_count",
                  pack->module_count, "largest_module", pack->largest_module, "interface",
                  dump_material(arena, &material, context), "materials", materials);
    ZSTD_freeDCtx(context);
    return json;
}

static json_t *dump_stage(Arena *arena, const matgen_material *material,
                          const matgen_variant *variant, uint32_t stage, ZSTD_DCtx *context)
{
    matgen_module shader;
    matgen_binding binding;
    if (!matgen_variant_module(material, variant, stage, &shader))
        return json_null();
    json_t *json = dump_module(arena, &shader, context), *constants = json_array(),
           *unused = json_array();
    for (uint32_t id = 0; id < shader.constant_count; id++)
        json_array_append_new(constants, json_pack("[s, b]", matgen_constant_name(&shader, id),
                                                   (int)(shader.constants >> id & 1)));
    for (uint32_t i = 0; matgen_binding_at(&shader, i, &binding); i++)
        if (binding.unused)
            json_array_append_new(unused, json_string(binding.name));
    json_object_update_new(json, json_pack("{s:o, s:o}", "constants", constants, "unused", unused));
    return json;
}

/* Each is looked up with the keywords of other passes on too. */
static json_t *dump_variants(Arena *arena, const matgen_pack *pack)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    json_t *all = json_array();
    matgen_material material;
    matgen_pass pass;
    matgen_mask mask, every;
    matgen_variant variant;
    memset(&every, 0xFF, sizeof every);
    for (uint32_t m = 0; matgen_material_at(pack, m, &material); m++) {
        for (uint32_t p = 0; matgen_pass_at(&material, p, &pass); p++) {
            for (uint32_t v = 0; matgen_variant_at(&pass, v, &mask, &variant); v++) {
                mask = matgen_mask_or(mask, matgen_mask_without(every, pass.keywords));
                matgen_lookup(&pass, &mask, &variant);
                json_array_append_new(
                    all,
                    json_pack(
                        "{s:s, s:s, s:o, s:o, s:o}", "material", material.name, "pass", pass.name,
                        "keywords", keyword_names(&pass, &variant.keywords), "vertex",
                        dump_stage(arena, &material, &variant, MATGEN_STAGE_VERTEX, context),
                        "fragment",
                        dump_stage(arena, &material, &variant, MATGEN_STAGE_FRAGMENT, context)));
            }
        }
    }
    ZSTD_freeDCtx(context);
    return all;
}

/* Keywords before a '+' are resolved without the material. */
static json_t *look_up(Arena *arena, const matgen_pack *pack, char **words)
{
    matgen_material material;
    matgen_pass pass;
    matgen_mask mask = {{0}};
    matgen_variant variant = {.reason = ""};
    const char *plus = strchr(words[2], '+'), *own = plus ? plus + 1 : words[2];
    const char *shared = str_dup(arena, (Str){words[2], plus ? (size_t)(plus - words[2]) : 0});
    matgen_result result = matgen_find_material(pack, words[0], &material);
    result = result ? result : matgen_find_pass(&material, words[1], &pass);
    result = result ? result : matgen_keywords(pack, NULL, shared, &mask);
    result = result ? result : matgen_keywords(pack, &material, own, &mask);
    result = result ? result : matgen_lookup(&pass, &mask, &variant);
    return result ? json_pack("[s, s]", matgen_result_text(result), variant.reason)
                  : json_pack("[i, i]", variant.vertex, variant.fragment);
}

static void add_usage(void *buf, const char *text, size_t size)
{
    buf_add(buf, text, size);
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    Str bytes;
    matgen_pack pack;
    fs_read(arena, argc > 1 ? argv[1] : "", SIZE_MAX, &bytes);
    matgen_result result = matgen_pack_open(&pack, bytes.ptr, bytes.len);
    json_t *json = result      ? json_string(matgen_result_text(result))
                   : argc == 2 ? dump_pack(arena, &pack)
                   : argc == 3 ? dump_variants(arena, &pack)
                               : json_array();
    if (!result && argc > 3) {
        Buf usage = {.arena = arena};
        matgen_record(&pack, NEW(arena, matgen_recorder), add_usage, &usage);
        for (int i = 3; i + 2 < argc; i += 3)
            json_array_append_new(json, look_up(arena, &pack, argv + i));
        fs_write(argv[2], buf_str(&usage));
    }
    json_dumpf(json, stdout, JSON_ENCODE_ANY);
    json_decref(json);
    arena_destroy(arena);
    return result != MATGEN_OK;
}
