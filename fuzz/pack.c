/* Seals the input with a right size and checksum, then makes every call of the loader on it. */
#include "runtime/matgen_pack.h"

#include <stdlib.h>

/* Lists may overlap, so a small pack can describe a vast one. */
enum { MOST_ITEMS = 6, LARGEST_BUFFER = 1 << 17 };

/* Reads the text to its end, so that a sanitizer sees any overrun. */
static void touch(const char *text)
{
    volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

static void take_usage(void *user, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *(volatile char *)user = text[i];
}

static void walk_pass(const matgen_pass *pass, const matgen_instance *instance)
{
    matgen_mask mask = instance->keywords;
    matgen_variant variant;
    const char *name = NULL;
    touch(pass->kind);
    touch(matgen_state_property(pass, "cull"));
    matgen_instance_state(instance, pass);
    for (uint32_t i = 0; i < MOST_ITEMS; i++) {
        matgen_lookup(pass, &mask, &variant);
        touch(variant.reason);
        matgen_keyword_names(pass, &mask, &name, 1);
        touch(name);
        if (!matgen_variant_at(pass, i, &mask, &variant))
            mask.words[0] = i % 2 ? UINT64_MAX : matgen_mix_(i, mask.words[0]);
    }
}

static void walk_resources(const matgen_material *material, const matgen_instance *instance)
{
    matgen_block block;
    matgen_member member;
    matgen_texture texture;
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_block_at(material, i, &block); i++) {
        for (uint32_t k = 0; k < MOST_ITEMS && matgen_member_at(&block, k, &member); k++)
            touch(member.name);
        size_t size = block.size && block.size < LARGEST_BUFFER ? block.size : 1;
        void *bytes = malloc(size);
        matgen_instance_block(instance, &block, bytes, size);
        free(bytes);
    }
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_texture_at(material, i, &texture); i++) {
        touch(texture.sampler_name);
        touch(matgen_instance_texture(instance, i));
    }
}

static void walk_module(const matgen_module *shader, ZSTD_DCtx *context)
{
    matgen_binding binding;
    size_t size = shader->size && shader->size < LARGEST_BUFFER ? shader->size : 1;
    void *bytes = malloc(size);
    matgen_decode(shader, context, bytes, size);
    free(bytes);
    touch(matgen_constant_name(shader, shader->constant_count - 1));
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_binding_at(shader, i, &binding); i++)
        touch(binding.name);
}

static void walk_material(const matgen_material *material, ZSTD_DCtx *context)
{
    matgen_instance instance;
    matgen_pass pass;
    matgen_module shader;
    touch(matgen_tag(material, "Queue"));
    matgen_find_instance(material, "wet", &instance);
    matgen_keywords(material->pack, material, "FOG_LINEAR WET,LOW ?", &instance.keywords);
    matgen_find_pass(material, "forward_base", &pass);
    walk_pass(&pass, &instance);
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_pass_at(material, i, &pass); i++)
        walk_pass(&pass, &instance);
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_instance_at(material, i, &instance); i++)
        walk_resources(material, &instance);
    for (uint32_t i = 0; i < MOST_ITEMS; i++) {
        matgen_module_at(material, i, &shader);
        walk_module(&shader, context);
    }
    matgen_mask mask;
    matgen_variant variant;
    matgen_pass_at(material, 0, &pass);
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_variant_at(&pass, i, &mask, &variant); i++) {
        matgen_variant_module(material, &variant, i % 3, &shader);
        walk_module(&shader, context);
    }
}

static void walk(const unsigned char *bytes, size_t size)
{
    matgen_pack pack;
    matgen_material material;
    matgen_recorder *recorder = malloc(sizeof *recorder);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    char sink;
    touch(matgen_result_text(matgen_pack_open(&pack, bytes, size)));
    touch(pack.target);
    matgen_record(&pack, recorder, take_usage, &sink);
    matgen_interface(&pack, &material);
    walk_material(&material, context);
    for (uint32_t i = 0; i < MOST_ITEMS && matgen_material_at(&pack, i, &material); i++) {
        walk_material(&material, context);
        matgen_find_material(&pack, material.name, &material);
    }
    ZSTD_freeDCtx(context);
    free(recorder);
}

/* Behind a compressed frame, a mutation would seldom reach the filters. */
static void expand(const uint8_t *data, size_t size)
{
    size_t room = 2 * size + 1;
    unsigned char *bytes = malloc(room), *end = bytes + room;
    matgen_expand_text_(bytes, memcpy(end - size, data, size), end);
    matgen_expand_words_(bytes, memcpy(end - size, data, size), end);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t sealed = size / 8 * 8;
    expand(data, size < 256 ? size : 256);
    if (sealed < 4 * MATGEN_HEAD_FIELDS_ || size != sealed)
        walk(data, size);
    if (sealed < 4 * MATGEN_HEAD_FIELDS_)
        return 0;
    unsigned char *bytes = memcpy(malloc(sealed), data, sealed);
    uint64_t checksum = matgen_checksum_(bytes, sealed);
    for (int i = 0; i < 8; i++)
        bytes[4 * MATGEN_HEAD_CHECKSUM_ + i] = (unsigned char)(checksum >> 8 * i);
    for (int i = 0; i < 4; i++)
        bytes[4 * MATGEN_HEAD_SIZE_ + i] = (unsigned char)(sealed >> 8 * i);
    walk(bytes, sealed);
    free(bytes);
    return 0;
}
