/* matgen_pack.h: reads the packs that `matgen build --emit pack` writes. C99 or C++; link zstd.
 * MIT licence. In matgen's documentation, docs/packs.md is a tour and runtime/pack-format.md the
 * format.
 *
 * Nothing here allocates. Every struct is a view of the caller's bytes, which may have any
 * alignment; they and the matgen_pack must stay in place while the views are used. All calls are
 * thread-safe unless a recorder is set. Names that end in '_' are private.
 *
 * The matgen_*_at functions return 0 past the last item:
 *     for (uint32_t i = 0; matgen_pass_at(&material, i, &pass); i++) ... */
#ifndef MATGEN_PACK_H
#define MATGEN_PACK_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <zstd.h>

/* The version is the newest that this loader reads. */
enum { MATGEN_PACK_VERSION = 2, MATGEN_MASK_WORDS = 6, MATGEN_RECORDER_SLOTS = 16384 };

typedef enum {
    MATGEN_OK,
    MATGEN_NOT_A_PACK,
    MATGEN_WRONG_VERSION,
    MATGEN_TRUNCATED,
    MATGEN_CORRUPT,
    MATGEN_UNKNOWN_MATERIAL,
    MATGEN_UNKNOWN_PASS,
    MATGEN_UNKNOWN_INSTANCE,
    MATGEN_UNKNOWN_KEYWORD,
    MATGEN_IMPOSSIBLE,
    MATGEN_CUT_BY_RULE,
    MATGEN_CUT_BY_USAGE,
    MATGEN_BUFFER_TOO_SMALL
} matgen_result;

/* The values of matgen_state's fields. They are Unity's numbers. */
/* clang-format off */
enum { MATGEN_CULL_OFF, MATGEN_CULL_FRONT, MATGEN_CULL_BACK };
enum { MATGEN_COMPARE_DISABLED, MATGEN_COMPARE_NEVER, MATGEN_COMPARE_LESS, MATGEN_COMPARE_EQUAL,
       MATGEN_COMPARE_LEQUAL, MATGEN_COMPARE_GREATER, MATGEN_COMPARE_NOT_EQUAL,
       MATGEN_COMPARE_GEQUAL, MATGEN_COMPARE_ALWAYS };
enum { MATGEN_BLEND_ZERO, MATGEN_BLEND_ONE, MATGEN_BLEND_DST_COLOR, MATGEN_BLEND_SRC_COLOR,
       MATGEN_BLEND_ONE_MINUS_DST_COLOR, MATGEN_BLEND_SRC_ALPHA, MATGEN_BLEND_ONE_MINUS_SRC_COLOR,
       MATGEN_BLEND_DST_ALPHA, MATGEN_BLEND_ONE_MINUS_DST_ALPHA, MATGEN_BLEND_SRC_ALPHA_SATURATE,
       MATGEN_BLEND_ONE_MINUS_SRC_ALPHA };
enum { MATGEN_OP_ADD, MATGEN_OP_SUB, MATGEN_OP_REV_SUB, MATGEN_OP_MIN, MATGEN_OP_MAX };
enum { MATGEN_CHANNEL_A = 1, MATGEN_CHANNEL_B = 2, MATGEN_CHANNEL_G = 4, MATGEN_CHANNEL_R = 8 };
enum { MATGEN_STENCIL_KEEP, MATGEN_STENCIL_ZERO, MATGEN_STENCIL_REPLACE, MATGEN_STENCIL_INCR_SAT,
       MATGEN_STENCIL_DECR_SAT, MATGEN_STENCIL_INVERT, MATGEN_STENCIL_INCR_WRAP,
       MATGEN_STENCIL_DECR_WRAP };
/* clang-format on */
enum { MATGEN_STAGE_VERTEX, MATGEN_STAGE_FRAGMENT, MATGEN_STAGE_COMPUTE };

typedef enum {
    MATGEN_KIND_BLOCK,
    MATGEN_KIND_TEXTURE,
    MATGEN_KIND_SAMPLER, /* only where samplers are separate */
    MATGEN_KIND_IMAGE,
    MATGEN_KIND_BUFFER,
    MATGEN_KIND_WRITABLE_IMAGE,
    MATGEN_KIND_WRITABLE_BUFFER,
    MATGEN_KIND_ATTRIBUTE,
    MATGEN_KIND_PAIR /* a texture and a separate sampler that the module uses together */
} matgen_kind;

/* A block's or texture's slot, set or binding is at least this when it differs between modules. */
enum { MATGEN_VARIES = 1 << 24 };

typedef struct {
    uint32_t cull, depth_test, depth_write;
    uint32_t blend_src, blend_dst, blend_src_alpha, blend_dst_alpha, blend_op, blend_op_alpha;
    uint32_t color_mask;
    float offset_factor, offset_units;
    uint32_t alpha_to_coverage;
    uint32_t stencil_ref, stencil_read_mask, stencil_write_mask;
    uint32_t stencil_compare, stencil_pass, stencil_fail, stencil_depth_fail;
} matgen_state;

/* A set of keywords; all zero is none. It is valid for the pack that it was resolved in. */
typedef struct {
    uint64_t words[MATGEN_MASK_WORDS];
} matgen_mask;

/* A place in one section of a pack. A section ends in a NUL, and no read leaves it. */
typedef struct {
    const unsigned char *section;
    uint32_t size, at;
} matgen_ref_;

/* Large: make it static, or allocate it. */
typedef struct {
    void (*write)(void *user, const char *text, size_t size);
    void *user;
    uint64_t seen_[MATGEN_RECORDER_SLOTS];
} matgen_recorder;

typedef struct {
    const char *target;      /* "spirv", "glsl410", ... */
    const char *layout_hash; /* equals MATGEN_LAYOUT_HASH of the header that was built with it */
    const char *entry_point;
    const char *post_tool; /* a hash of the `post` command that made the modules, or "" */
    uint32_t material_count, module_count, largest_module;
    matgen_recorder *recorder_;
    matgen_ref_ ref_;
} matgen_pack;

typedef struct {
    const matgen_pack *pack;
    const char *name, *blending, *fallback; /* an absent text is "", here and below */
    uint32_t lod;
    matgen_ref_ ref_;
} matgen_material;

typedef struct {
    const char *name, *kind, *role;
    const char *material_name;
    uint32_t index, variant_count;
    matgen_mask keywords;  /* a look-up masks all others */
    matgen_mask always_on; /* a look-up adds these */
    const matgen_pack *pack_;
    matgen_ref_ ref_, buckets_, variants_;
    uint32_t words_, bucket_count_;
} matgen_pass;

typedef struct {
    uint32_t vertex, fragment; /* indices of matgen_module_at; see matgen_variant_module */
    const char *reason;        /* after a miss: the rule that removed it; else "" */
    uint32_t compute;          /* a pass has this or the first two; what it lacks is UINT32_MAX */
    matgen_mask keywords;      /* as the look-up masked them */
    uint32_t pass_, row_;
} matgen_variant;

typedef struct {
    uint32_t id; /* below module_count; materials that share a module give the same id */
    uint32_t stage, size;
    uint32_t blocks;         /* bit N: it reads the block in slot N */
    uint64_t textures;       /* bit N: it samples the texture with binding N */
    uint32_t attributes;     /* bit N: it reads the vertex attribute at location N */
    uint32_t render_targets; /* bit N: it writes colour target N */
    int discards, writes_depth;
    unsigned char hash[16]; /* the one that names its loose file */
    uint32_t group_size[3]; /* of a compute module: its threads along x, y and z */
    /* Its late keywords are bools with the ids from 0 up, and bit N is the value of id N. Modules
     * of one `id` are the same shader only where these bits are equal too. */
    uint32_t constant_count;
    uint64_t constants;
    const matgen_pack *pack_;
    matgen_ref_ ref_, bindings_, constants_, unused_;
    uint32_t flags_;
} matgen_module;

/* One thing to bind for a module. Fields that its kind lacks are "" or 0. */
typedef struct {
    matgen_kind kind;
    const char *name;        /* of a texture's own sampler, and of a pair: the texture's */
    const char *shader_name; /* on the pack's target */
    const char *sampler_name, *type, *sampler;
    const char *semantic;
    uint32_t slot;         /* for the engine's calls; an attribute's location */
    uint32_t set, binding; /* in the shader: set and binding, space and register, or index */
    uint32_t size;         /* how much of a block the module needs */
    uint32_t sampler_slot; /* of a pair, whose `slot` is its texture's */
    uint32_t semantic_index;
    int write_only; /* a writable image that the module does not read */
    /* Where the resource of that name is: in the material or in matgen_interface, at this index of
     * matgen_block_at, matgen_texture_at or matgen_storage_at. */
    int in_material;
    uint32_t index;
    int unused; /* late keywords keep the variant from reading it: any valid one will do */
} matgen_binding;

typedef struct {
    const char *name, *shader_name;
    uint32_t slot, set, size; /* with the default bindings its Vulkan binding is its slot */
    matgen_ref_ ref_;
} matgen_block;

typedef struct {
    const char *name, *shader_name, *type;
    uint32_t offset, size, count, stride; /* the last two are 0 unless it is an array */
} matgen_member;

typedef struct {
    const char *name, *shader_name, *sampler_name, *type;
    const char *sampler; /* the state that the shaders expect, or "any" */
    uint32_t slot, set, binding;
} matgen_texture;

/* A buffer or an image. */
typedef struct {
    const char *name, *shader_name, *type;
    const char *format; /* of an image */
    int writable;
    uint32_t slot, set, binding;
    uint32_t stride; /* between a buffer's elements; 0 when it is its members once */
    matgen_ref_ ref_;
} matgen_storage;

typedef struct {
    const char *name;
    matgen_mask keywords;
    matgen_ref_ ref_;
} matgen_instance;

/* ---- Private: checked reads. A record is a row of 32-bit fields; a list takes two of them. ----
 */

/* clang-format off */
enum { MATGEN_HEAD_VERSION_ = 2, MATGEN_HEAD_SIZE_, MATGEN_HEAD_CHECKSUM_, MATGEN_HEAD_TARGET_ = 6,
       MATGEN_HEAD_LAYOUT_, MATGEN_HEAD_ENTRY_, MATGEN_HEAD_POST_, MATGEN_HEAD_LARGEST_,
       MATGEN_HEAD_DICTIONARY_, MATGEN_HEAD_INTERFACE_ = 13, MATGEN_HEAD_MATERIALS_ = 15,
       MATGEN_HEAD_KEYWORDS_ = 17, MATGEN_HEAD_MODULES_ = 19, MATGEN_HEAD_FIELDS_ = 21 };
enum { MATGEN_MAT_NAME_, MATGEN_MAT_BLENDING_, MATGEN_MAT_FALLBACK_, MATGEN_MAT_LOD_,
       MATGEN_MAT_KEYWORDS_, MATGEN_MAT_TAGS_ = 6, MATGEN_MAT_BLOCKS_ = 8, MATGEN_MAT_TEXTURES_ = 10,
       MATGEN_MAT_INSTANCES_ = 12, MATGEN_MAT_MODULES_ = 14, MATGEN_MAT_PASSES_ = 16,
       MATGEN_MAT_FIELDS_ = 18, MATGEN_MAT_BINDINGS_ = 18, MATGEN_MAT_MODULE_BINDINGS_ = 20,
       MATGEN_MAT_STORAGE_ = 22, MATGEN_MAT_CONSTANTS_ = 24, MATGEN_MAT_UNUSED_ = 26,
       MATGEN_MAT_READS_ = 28 };
enum { MATGEN_IS_COMPUTE_ = 8, MATGEN_HAS_BINDINGS_ = 256, MATGEN_IS_LATE_ = 512,
       MATGEN_TAKES_DEFINES_ = 1024 };
enum { MATGEN_BINDING_FIELDS_ = 15, MATGEN_STORAGE_FIELDS_ = 11 };
enum { MATGEN_PASS_KEYWORDS_ = 3, MATGEN_PASS_LIMITS_ = 5, MATGEN_PASS_DRIVEN_ = 7,
       MATGEN_PASS_BUCKETS_ = 9, MATGEN_PASS_VARIANTS_ = 11, MATGEN_PASS_ALWAYS_ = 13,
       MATGEN_PASS_WORDS_ = 15, MATGEN_PASS_FIELDS_ };
enum { MATGEN_STATE_FIELDS_ = 20, MATGEN_MASK_BITS_ = 64 * MATGEN_MASK_WORDS };
enum { MATGEN_FILTER_TEXT_ = 1, MATGEN_FILTER_WORDS_ };
enum { MATGEN_RECENT_NAMES_ = 126, MATGEN_NAME_STEP_ = 254, MATGEN_NAME_WHOLE_ };
enum { MATGEN_RECENT_WORDS_ = 240, MATGEN_WORD_STEP_ = 252, MATGEN_WORD_SHORT_, MATGEN_WORD_PAIR_,
       MATGEN_WORD_WHOLE_ };
/* clang-format on */

static inline uint32_t matgen_u32_(const unsigned char *bytes)
{
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

static inline uint64_t matgen_u64_(const unsigned char *bytes)
{
    return matgen_u32_(bytes) | (uint64_t)matgen_u32_(bytes + 4) << 32;
}

/* One-to-one in either argument, so a change of one word always changes a checksum. */
static inline uint64_t matgen_mix_(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static inline uint64_t matgen_checksum_(const unsigned char *pack, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 4 * (size_t)MATGEN_HEAD_TARGET_; at + 8 <= size; at += 8)
        hash = matgen_mix_(hash, matgen_u64_(pack + at));
    return hash;
}

static inline uint32_t matgen_field_(matgen_ref_ ref, uint32_t field)
{
    uint64_t at = ref.at + 4 * (uint64_t)field;
    return at + 4 <= ref.size ? matgen_u32_(ref.section + at) : 0;
}

static inline const char *matgen_text_(matgen_ref_ ref, uint32_t field)
{
    uint32_t at = matgen_field_(ref, field);
    return at && at < ref.size ? (const char *)ref.section + at : "";
}

/* Gives the length of the list at `field`, or 0 if it does not fit, and moves `ref` to it. */
static inline uint32_t matgen_list_(matgen_ref_ *ref, uint32_t field, uint32_t item_size)
{
    uint32_t at = matgen_field_(*ref, field), count = matgen_field_(*ref, field + 1);
    int fits = at + (uint64_t)count * item_size <= ref->size;
    ref->at = fits ? at : 0;
    return fits ? count : 0;
}

static inline int matgen_item_(matgen_ref_ owner, uint32_t field, uint32_t fields, uint32_t index,
                               matgen_ref_ *item)
{
    int found = index < matgen_list_(&owner, field, 4 * fields);
    owner.at = found ? owner.at + 4 * fields * index : owner.size;
    *item = owner;
    return found;
}

/* In a list sorted by the text in each item's first field. Gives the index, or UINT32_MAX. */
static inline uint32_t matgen_search_(matgen_ref_ list, uint32_t field, uint32_t fields,
                                      const char *name, size_t length)
{
    for (uint32_t low = 0, high = matgen_list_(&list, field, 4 * fields); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const char *text = matgen_text_(list, middle * fields);
        int order = strncmp(text, name, length);
        if (!order && !text[length])
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return UINT32_MAX;
}

static inline int matgen_has_bit_(const matgen_mask *mask, uint32_t bit)
{
    return bit < MATGEN_MASK_BITS_ && (mask->words[bit / 64] >> bit % 64 & 1);
}

static inline void matgen_set_bit_(matgen_mask *mask, uint32_t bit)
{
    if (bit < MATGEN_MASK_BITS_)
        mask->words[bit / 64] |= (uint64_t)1 << bit % 64;
}

static inline matgen_mask matgen_read_keywords_(matgen_ref_ owner, uint32_t field)
{
    matgen_mask mask = {{0}};
    matgen_ref_ keyword;
    for (uint32_t i = 0; matgen_item_(owner, field, 2, i, &keyword); i++)
        matgen_set_bit_(&mask, matgen_field_(keyword, 1));
    return mask;
}

static inline int matgen_read_material_(const matgen_pack *pack, matgen_ref_ ref, uint32_t field,
                                        matgen_material *material)
{
    uint32_t size = matgen_list_(&ref, field, 1);
    int whole = size > 4 * MATGEN_MAT_FIELDS_ && !ref.section[ref.at + size - 1];
    matgen_ref_ own = {ref.section + ref.at, whole ? size : 0, 0};
    material->pack = pack;
    material->name = matgen_text_(own, MATGEN_MAT_NAME_);
    material->blending = matgen_text_(own, MATGEN_MAT_BLENDING_);
    material->fallback = matgen_text_(own, MATGEN_MAT_FALLBACK_);
    material->lod = matgen_field_(own, MATGEN_MAT_LOD_);
    material->ref_ = own;
    return whole;
}

/* ---- Packs and materials ---- */

static inline const char *matgen_result_text(matgen_result result)
{
    static const char *const texts[] = {"no error",
                                        "not a matgen pack",
                                        "the pack is of another version than this loader",
                                        "the pack is truncated",
                                        "the pack is corrupt",
                                        "no such material",
                                        "the material has no such pass",
                                        "the material has no such instance",
                                        "no material has this keyword",
                                        "the pass never has this combination of keywords",
                                        "a rule cut this variant",
                                        "this variant was cut as unused",
                                        "the buffer is too small"};
    return (size_t)result < sizeof texts / sizeof *texts ? texts[result] : "unknown result";
}

/* Reads every byte once, for the checksum. Bytes after the pack's end are ignored. After a failure
 * the pack is empty. There is nothing to close. */
static inline matgen_result matgen_pack_open(matgen_pack *pack, const void *data, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)data;
    memset(pack, 0, sizeof *pack);
    pack->target = pack->layout_hash = pack->entry_point = pack->post_tool = "";
    pack->ref_.section = (const unsigned char *)"";
    if (!size || memcmp(bytes, "MGPACK\r\n", size < 8 ? size : 8) != 0)
        return MATGEN_NOT_A_PACK;
    if (size < 4 * (size_t)MATGEN_HEAD_FIELDS_)
        return MATGEN_TRUNCATED;
    matgen_ref_ head = {bytes, 4 * MATGEN_HEAD_FIELDS_, 0}, materials, modules;
    if (matgen_field_(head, MATGEN_HEAD_VERSION_) - 1 >= MATGEN_PACK_VERSION)
        return MATGEN_WRONG_VERSION;
    head.size = matgen_field_(head, MATGEN_HEAD_SIZE_);
    if (head.size > size)
        return MATGEN_TRUNCATED;
    if (head.size < 4 * MATGEN_HEAD_FIELDS_ || head.size % 8 || bytes[head.size - 1] ||
        matgen_u64_(bytes + 4 * (size_t)MATGEN_HEAD_CHECKSUM_) !=
            matgen_checksum_(bytes, head.size))
        return MATGEN_CORRUPT;
    pack->ref_ = materials = modules = head;
    pack->target = matgen_text_(head, MATGEN_HEAD_TARGET_);
    pack->layout_hash = matgen_text_(head, MATGEN_HEAD_LAYOUT_);
    pack->entry_point = matgen_text_(head, MATGEN_HEAD_ENTRY_);
    pack->post_tool = matgen_text_(head, MATGEN_HEAD_POST_);
    pack->largest_module = matgen_field_(head, MATGEN_HEAD_LARGEST_);
    pack->material_count = matgen_list_(&materials, MATGEN_HEAD_MATERIALS_, 4 * 3);
    pack->module_count = matgen_list_(&modules, MATGEN_HEAD_MODULES_, 4 * 7);
    return MATGEN_OK;
}

/* The built-in blocks and textures and the project's globals, as a material without passes. */
static inline void matgen_interface(const matgen_pack *pack, matgen_material *builtins)
{
    matgen_read_material_(pack, pack->ref_, MATGEN_HEAD_INTERFACE_, builtins);
}

static inline int matgen_material_at(const matgen_pack *pack, uint32_t index,
                                     matgen_material *material)
{
    matgen_ref_ entry;
    matgen_item_(pack->ref_, MATGEN_HEAD_MATERIALS_, 3, index, &entry);
    return matgen_read_material_(pack, entry, 1, material);
}

static inline matgen_result matgen_find_material(const matgen_pack *pack, const char *name,
                                                 matgen_material *material)
{
    uint32_t index = matgen_search_(pack->ref_, MATGEN_HEAD_MATERIALS_, 3, name, strlen(name));
    return matgen_material_at(pack, index, material) ? MATGEN_OK : MATGEN_UNKNOWN_MATERIAL;
}

/* The value of one of the material's `tags`, or NULL. */
static inline const char *matgen_tag(const matgen_material *material, const char *name)
{
    matgen_ref_ tag;
    uint32_t index = matgen_search_(material->ref_, MATGEN_MAT_TAGS_, 2, name, strlen(name));
    return matgen_item_(material->ref_, MATGEN_MAT_TAGS_, 2, index, &tag) ? matgen_text_(tag, 1)
                                                                          : NULL;
}

/* ---- Keywords, passes and variants ---- */

/* Adds `names`, separated by spaces or commas, to `mask`. Built-in keywords have the same bit in
 * every material, so for those `material` may be NULL; a material's own need it. A keyword that
 * only other materials have adds nothing. After MATGEN_UNKNOWN_KEYWORD the known ones are still
 * added. */
static inline matgen_result matgen_keywords(const matgen_pack *pack,
                                            const matgen_material *material, const char *names,
                                            matgen_mask *mask)
{
    matgen_result result = MATGEN_OK;
    for (size_t length; names += strspn(names, " ,"), *names; names += length) {
        matgen_ref_ keyword;
        length = strcspn(names, " ,");
        uint32_t index = matgen_search_(pack->ref_, MATGEN_HEAD_KEYWORDS_, 2, names, length);
        if (!matgen_item_(pack->ref_, MATGEN_HEAD_KEYWORDS_, 2, index, &keyword) ||
            (!material && matgen_field_(keyword, 1) == UINT32_MAX)) {
            result = MATGEN_UNKNOWN_KEYWORD;
            continue;
        }
        if (matgen_field_(keyword, 1) == UINT32_MAX) {
            index = matgen_search_(material->ref_, MATGEN_MAT_KEYWORDS_, 2, names, length);
            if (!matgen_item_(material->ref_, MATGEN_MAT_KEYWORDS_, 2, index, &keyword))
                continue;
        }
        matgen_set_bit_(mask, matgen_field_(keyword, 1));
    }
    return result;
}

static inline matgen_mask matgen_mask_or(matgen_mask a, matgen_mask b)
{
    for (int i = 0; i < MATGEN_MASK_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline matgen_mask matgen_mask_without(matgen_mask a, matgen_mask b)
{
    for (int i = 0; i < MATGEN_MASK_WORDS; i++)
        a.words[i] &= ~b.words[i];
    return a;
}

static inline int matgen_pass_at(const matgen_material *material, uint32_t index, matgen_pass *pass)
{
    matgen_ref_ ref;
    int found = matgen_item_(material->ref_, MATGEN_MAT_PASSES_, MATGEN_PASS_FIELDS_, index, &ref);
    uint32_t words = matgen_field_(ref, MATGEN_PASS_WORDS_);
    pass->name = matgen_text_(ref, 0);
    pass->kind = matgen_text_(ref, 1);
    pass->role = matgen_text_(ref, 2);
    pass->material_name = material->name;
    pass->index = index;
    pass->keywords = matgen_read_keywords_(ref, MATGEN_PASS_KEYWORDS_);
    pass->always_on = matgen_read_keywords_(ref, MATGEN_PASS_ALWAYS_);
    pass->pack_ = material->pack;
    pass->ref_ = pass->buckets_ = pass->variants_ = ref;
    pass->words_ = words <= MATGEN_MASK_WORDS ? words : 0;
    pass->bucket_count_ = matgen_list_(&pass->buckets_, MATGEN_PASS_BUCKETS_, 4);
    pass->variant_count =
        matgen_list_(&pass->variants_, MATGEN_PASS_VARIANTS_, 8 * pass->words_ + 8);
    return found;
}

static inline matgen_result matgen_find_pass(const matgen_material *material, const char *name,
                                             matgen_pass *pass)
{
    for (uint32_t i = 0; matgen_pass_at(material, i, pass); i++)
        if (!strcmp(pass->name, name))
            return MATGEN_OK;
    return MATGEN_UNKNOWN_PASS;
}

/* The names of the pass's keywords that are in `mask`, sorted. Gives how many there are, which can
 * be more than `capacity`. */
static inline uint32_t matgen_keyword_names(const matgen_pass *pass, const matgen_mask *mask,
                                            const char **names, uint32_t capacity)
{
    uint32_t count = 0;
    matgen_ref_ keyword;
    for (uint32_t i = 0; matgen_item_(pass->ref_, MATGEN_PASS_KEYWORDS_, 2, i, &keyword); i++)
        if (matgen_has_bit_(mask, matgen_field_(keyword, 1)) && count++ < capacity)
            names[count - 1] = matgen_text_(keyword, 0);
    return count;
}

static inline void matgen_read_modules_(const unsigned char *row, uint32_t index,
                                        matgen_variant *variant)
{
    variant->row_ = index;
    uint32_t first = matgen_u32_(row);
    variant->fragment = matgen_u32_(row + 4);
    variant->vertex = variant->fragment == UINT32_MAX ? UINT32_MAX : first;
    variant->compute = variant->fragment == UINT32_MAX ? first : UINT32_MAX;
}

/* Lists a pass's variants, to create pipelines ahead of time. The order means nothing. */
static inline int matgen_variant_at(const matgen_pass *pass, uint32_t index, matgen_mask *mask,
                                    matgen_variant *variant)
{
    if (index >= pass->variant_count)
        return 0;
    const unsigned char *row =
        pass->variants_.section + pass->variants_.at + (size_t)index * (8 * pass->words_ + 8);
    memset(mask, 0, sizeof *mask);
    for (uint32_t i = 0; i < pass->words_; i++, row += 8)
        mask->words[i] = matgen_u64_(row);
    matgen_read_modules_(row, index, variant);
    variant->reason = "";
    variant->keywords = *mask;
    variant->pass_ = pass->index;
    return 1;
}

/* A condition is a keyword's bit, or a count of operands and how few and how many may hold. */
static inline int matgen_holds_(matgen_ref_ *code, const matgen_mask *mask, int depth)
{
    uint32_t first = matgen_field_(*code, 0), least = matgen_field_(*code, 1),
             most = matgen_field_(*code, 2), holding = 0;
    uint32_t step = first < MATGEN_MASK_BITS_ ? 4 : 12;
    code->at = depth < 256 && code->size - code->at > step ? code->at + step : code->size;
    if (first < MATGEN_MASK_BITS_)
        return matgen_has_bit_(mask, first);
    for (first -= MATGEN_MASK_BITS_; first && code->at < code->size; first--)
        holding += (uint32_t)matgen_holds_(code, mask, depth + 1);
    return least <= holding && holding <= most;
}

static inline matgen_result matgen_explain_(const matgen_pass *pass, const matgen_mask *mask,
                                            matgen_variant *variant)
{
    matgen_ref_ limit;
    for (uint32_t i = 0; matgen_item_(pass->ref_, MATGEN_PASS_LIMITS_, 4, i, &limit); i++) {
        matgen_ref_ code = limit;
        uint32_t step = matgen_field_(limit, 1);
        if (matgen_list_(&code, 2, 4) && matgen_holds_(&code, mask, 0))
            continue;
        variant->reason = matgen_text_(limit, 0);
        return step == 0 ? MATGEN_IMPOSSIBLE : step == 1 ? MATGEN_CUT_BY_RULE : MATGEN_CUT_BY_USAGE;
    }
    return *pass->name ? MATGEN_CORRUPT : MATGEN_UNKNOWN_PASS;
}

static inline void matgen_write_(matgen_recorder *recorder, const char *before, const char *text)
{
    recorder->write(recorder->user, before, strlen(before));
    recorder->write(recorder->user, text, strlen(text));
}

/* A full table only repeats lines, which the format allows. */
static inline void matgen_note_use_(const matgen_pass *pass, const matgen_mask *mask, uint64_t hash)
{
    matgen_recorder *recorder = pass->pack_->recorder_;
    uint64_t key = matgen_mix_(hash, (uintptr_t)pass->ref_.section + pass->ref_.at), *slot = NULL;
    for (uint64_t probe = 0; probe < 32 && (!slot || *slot); probe++)
        if (*(slot = &recorder->seen_[(key + probe) % MATGEN_RECORDER_SLOTS]) == (key | 1))
            return;
    *slot = key | 1;
    const char *names[MATGEN_MASK_BITS_];
    uint32_t count = matgen_keyword_names(pass, mask, names, MATGEN_MASK_BITS_);
    matgen_write_(recorder, pass->material_name, "\t");
    matgen_write_(recorder, pass->name, "\t");
    for (uint32_t i = 0; i < count && i < MATGEN_MASK_BITS_; i++)
        matgen_write_(recorder, i ? " " : "", names[i]);
    recorder->write(recorder->user, "\n", 1);
}

/* From now on each look-up in the pack, hit or miss, gives `write` a line of a `usage` file the
 * first time that it is made. A NULL recorder stops that. Look-ups must then not run at once. */
static inline void matgen_record(matgen_pack *pack, matgen_recorder *recorder,
                                 void (*write)(void *user, const char *text, size_t size),
                                 void *user)
{
    pack->recorder_ = recorder;
    if (!recorder)
        return;
    memset(recorder, 0, sizeof *recorder);
    recorder->write = write;
    recorder->user = user;
    matgen_write_(recorder, "matgen-usage 1", "\n");
}

/* Keywords that the pass ignores or never had are masked. A miss is MATGEN_IMPOSSIBLE,
 * MATGEN_CUT_BY_RULE or MATGEN_CUT_BY_USAGE, with `variant->reason`; nothing stands in for it. */
static inline matgen_result matgen_lookup(const matgen_pass *pass, const matgen_mask *keywords,
                                          matgen_variant *variant)
{
    matgen_mask wanted = {{0}};
    uint64_t hash = 0;
    for (uint32_t i = 0; i < pass->words_; i++) {
        wanted.words[i] = (keywords->words[i] & pass->keywords.words[i]) | pass->always_on.words[i];
        hash = matgen_mix_(hash, wanted.words[i]);
    }
    if (pass->pack_->recorder_ && *pass->name)
        matgen_note_use_(pass, &wanted, hash);
    uint32_t bucket = (uint32_t)((hash >> 32) * pass->bucket_count_ >> 32);
    uint32_t end = pass->bucket_count_ ? matgen_field_(pass->buckets_, bucket) : 0;
    variant->reason = "";
    variant->keywords = wanted;
    variant->pass_ = pass->index;
    for (uint32_t index = bucket ? matgen_field_(pass->buckets_, bucket - 1) : 0;
         index < end && index < pass->variant_count; index++) {
        const unsigned char *row =
            pass->variants_.section + pass->variants_.at + (size_t)index * (8 * pass->words_ + 8);
        uint64_t difference = 0;
        for (uint32_t i = 0; i < pass->words_; i++, row += 8)
            difference |= wanted.words[i] ^ matgen_u64_(row);
        if (!difference) {
            matgen_read_modules_(row, index, variant);
            return MATGEN_OK;
        }
    }
    variant->vertex = variant->fragment = variant->compute = variant->row_ = UINT32_MAX;
    return matgen_explain_(pass, &wanted, variant);
}

/* ---- Modules ---- */

/* The lines that turn the constants on, in GLSL and HLSL. Each has this, an id, and " true". */
#define MATGEN_DEFINE_ "#define SPIRV_CROSS_CONSTANT_ID_"

static inline uint32_t matgen_defines_size_(uint64_t constants)
{
    uint32_t size = 0;
    for (uint32_t id = 0; constants; id++, constants >>= 1)
        size += constants & 1 ? (uint32_t)sizeof(MATGEN_DEFINE_ " true\n") + (id > 9) : 0;
    return size;
}

/* `text` has room for them, and then the code. A #version line stays first. */
static inline void matgen_put_defines_(char *text, size_t size, uint64_t constants)
{
    size_t room = matgen_defines_size_(constants);
    const char *code = text + room, *end = (const char *)memchr(code, '\n', size - room);
    if (end && end - code > 8 && !memcmp(code, "#version", 8)) {
        memmove(text, code, (size_t)(end + 1 - code));
        text += end + 1 - code;
    }
    for (uint32_t id = 0; constants; id++, constants >>= 1) {
        if (!(constants & 1))
            continue;
        for (const char *c = MATGEN_DEFINE_; *c; c++)
            *text++ = *c;
        if (id > 9)
            *text++ = (char)('0' + id / 10);
        *text++ = (char)('0' + id % 10);
        for (const char *c = " true\n"; *c; c++)
            *text++ = *c;
    }
}

/* It has every late keyword off. */
static inline int matgen_module_at(const matgen_material *material, uint32_t index,
                                   matgen_module *shader)
{
    matgen_ref_ own;
    int found = matgen_item_(material->ref_, MATGEN_MAT_MODULES_, 6, index, &own);
    uint32_t flags = matgen_field_(own, 1);
    shader->id = found ? matgen_field_(own, 0) : UINT32_MAX;
    shader->stage = flags & MATGEN_IS_COMPUTE_ ? (uint32_t)MATGEN_STAGE_COMPUTE : flags & 1;
    shader->discards = (flags & 2) != 0;
    shader->writes_depth = (flags & 4) != 0;
    shader->blocks = matgen_field_(own, 2);
    shader->textures = matgen_field_(own, 3) | (uint64_t)matgen_field_(own, 4) << 32;
    shader->attributes = shader->stage ? 0 : matgen_field_(own, 5);
    shader->render_targets = shader->stage == MATGEN_STAGE_FRAGMENT ? matgen_field_(own, 5) : 0;
    for (uint32_t i = 0; i < 3; i++)
        shader->group_size[i] =
            shader->stage == MATGEN_STAGE_COMPUTE ? matgen_field_(own, 5) >> 11 * i & 2047 : 0;
    shader->pack_ = material->pack;
    matgen_item_(material->ref_, MATGEN_MAT_MODULE_BINDINGS_, 2,
                 flags & MATGEN_HAS_BINDINGS_ ? index : UINT32_MAX, &shader->bindings_);
    matgen_item_(material->ref_, MATGEN_MAT_CONSTANTS_, 2,
                 flags & MATGEN_IS_LATE_ ? index : UINT32_MAX, &shader->constants_);
    matgen_ref_ constants = shader->unused_ = shader->constants_;
    uint32_t count = matgen_list_(&constants, 0, 8);
    shader->constant_count = count < 64 ? count : 64;
    shader->constants = 0;
    shader->unused_.at = shader->unused_.size;
    shader->flags_ = flags;
    found = matgen_item_(material->pack->ref_, MATGEN_HEAD_MODULES_, 7, shader->id, &shader->ref_);
    shader->size = matgen_field_(shader->ref_, 6);
    for (uint32_t i = 0; i < sizeof shader->hash; i++)
        shader->hash[i] = (unsigned char)(matgen_field_(shader->ref_, i / 4) >> 8 * (i % 4));
    return found;
}

/* The module of a variant's stage, with the variant's constants. Gives 0 when it has none. */
static inline int matgen_variant_module(const matgen_material *material,
                                        const matgen_variant *variant, uint32_t stage,
                                        matgen_module *shader)
{
    uint32_t index = stage == MATGEN_STAGE_VERTEX     ? variant->vertex
                     : stage == MATGEN_STAGE_FRAGMENT ? variant->fragment
                                                      : variant->compute;
    int found = matgen_module_at(material, index, shader);
    matgen_ref_ ref;
    for (uint32_t id = 0; id < shader->constant_count; id++) {
        matgen_item_(shader->constants_, 0, 2, id, &ref);
        shader->constants |= (uint64_t)matgen_has_bit_(&variant->keywords, matgen_field_(ref, 1))
                             << id;
    }
    if (shader->flags_ & MATGEN_TAKES_DEFINES_)
        shader->size += matgen_defines_size_(shader->constants);
    if (shader->flags_ & MATGEN_IS_LATE_ &&
        matgen_item_(material->ref_, MATGEN_MAT_READS_, 2, variant->pass_, &ref) &&
        matgen_item_(ref, 0, 1, variant->row_, &ref))
        matgen_item_(material->ref_, MATGEN_MAT_UNUSED_, 2, matgen_field_(ref, 0),
                     &shader->unused_);
    return found;
}

/* The keyword that a constant stands for; "" past the last. */
static inline const char *matgen_constant_name(const matgen_module *shader, uint32_t id)
{
    matgen_ref_ keyword;
    matgen_item_(shader->constants_, 0, 2, id, &keyword);
    return matgen_text_(keyword, 0);
}

/* All that the module needs bound, by kind and then in the order of packed slots. A pack that
 * matgen 1.0 wrote lists nothing. */
static inline int matgen_binding_at(const matgen_module *shader, uint32_t index,
                                    matgen_binding *binding)
{
    matgen_ref_ entry, ref = shader->bindings_;
    int found = matgen_item_(shader->bindings_, 0, 1, index, &entry);
    ref.at = 0;
    found = matgen_item_(ref, MATGEN_MAT_BINDINGS_, MATGEN_BINDING_FIELDS_,
                         found ? matgen_field_(entry, 0) : UINT32_MAX, &ref);
    binding->name = matgen_text_(ref, 0);
    binding->shader_name = matgen_text_(ref, 1);
    binding->sampler_name = matgen_text_(ref, 2);
    binding->type = matgen_text_(ref, 3);
    binding->sampler = matgen_text_(ref, 4);
    binding->semantic = matgen_text_(ref, 5);
    binding->kind = (matgen_kind)(matgen_field_(ref, 6) % (MATGEN_KIND_PAIR + 1));
    binding->slot = matgen_field_(ref, 7);
    binding->set = matgen_field_(ref, 8);
    binding->binding = matgen_field_(ref, 9);
    binding->size = matgen_field_(ref, 10);
    binding->sampler_slot = matgen_field_(ref, 11);
    binding->semantic_index = matgen_field_(ref, 12);
    binding->in_material = (matgen_field_(ref, 13) & 1) != 0;
    binding->write_only = (matgen_field_(ref, 13) & 2) != 0;
    binding->index = matgen_field_(ref, 14);
    binding->unused = 0;
    /* Textures can share a sampler, and a section holds each text once. */
    if (binding->kind != MATGEN_KIND_SAMPLER && binding->kind != MATGEN_KIND_ATTRIBUTE)
        for (uint32_t i = 0; matgen_item_(shader->unused_, 0, 1, i, &entry); i++)
            binding->unused |= matgen_field_(entry, 0) == matgen_field_(ref, 0);
    return found;
}

static inline uint32_t matgen_binding_count(const matgen_module *shader, matgen_kind kind)
{
    uint32_t count = 0;
    matgen_binding binding;
    for (uint32_t i = 0; matgen_binding_at(shader, i, &binding); i++)
        count += binding.kind == kind;
    return count;
}

/* The filters expand `in`, the tail of the buffer, into `out`, its head. They give how far they
 * got. */
static inline unsigned char *matgen_expand_text_(unsigned char *out, const unsigned char *in,
                                                 const unsigned char *end)
{
    uint16_t recent[128] = {0};
    for (uint32_t count = 0; in < end;) {
        uint32_t code = *in++, number, digits = 1;
        if (code < 128) {
            *out++ = (unsigned char)code;
            continue;
        }
        if (code < 128 + MATGEN_RECENT_NAMES_) {
            number = recent[(count - 1 - (code - 128)) % 128];
        } else if (end - in < 1 + (code == MATGEN_NAME_WHOLE_)) {
            return NULL;
        } else {
            number = code == MATGEN_NAME_STEP_ ? recent[(count - 1) % 128] + in[0] - 128U
                                               : in[0] + 256U * in[1];
            recent[count++ % 128] = (uint16_t)number;
            in += 1 + (code == MATGEN_NAME_WHOLE_);
        }
        for (uint32_t rest = number; rest > 9; rest /= 10)
            digits++;
        if (in - out <= (ptrdiff_t)digits)
            return NULL;
        *out = '_';
        for (uint32_t i = digits; i; i--, number /= 10)
            out[i] = (unsigned char)('0' + number % 10);
        out += digits + 1;
    }
    return out;
}

static inline unsigned char *matgen_expand_words_(unsigned char *out, const unsigned char *in,
                                                  const unsigned char *end)
{
    uint16_t recent[MATGEN_RECENT_WORDS_] = {0};
    for (uint32_t last = 0, word; in < end; out += 4) {
        uint32_t code = *in++;
        int operands = code == MATGEN_WORD_WHOLE_ ? 4
                       : code > MATGEN_WORD_STEP_ ? 2
                                                  : code == MATGEN_WORD_STEP_;
        if (end - in < operands || in + operands - out < 4)
            return NULL;
        if (code < MATGEN_RECENT_WORDS_)
            word = recent[code];
        else if (code < MATGEN_WORD_STEP_)
            word = last += code - MATGEN_RECENT_WORDS_ + 1;
        else if (code < MATGEN_WORD_PAIR_)
            word = last = code == MATGEN_WORD_STEP_ ? last + in[0] - 128U : in[0] + 256U * in[1];
        else
            word = code == MATGEN_WORD_PAIR_ ? in[0] + 65536U * in[1] : matgen_u32_(in);
        if (code < MATGEN_WORD_PAIR_) {
            size_t newer = code < MATGEN_RECENT_WORDS_ ? code : MATGEN_RECENT_WORDS_ - 1;
            memmove(recent + 1, recent, newer * sizeof *recent);
            recent[0] = (uint16_t)word;
        }
        in += operands;
        for (int i = 0; i < 4; i++)
            out[i] = (unsigned char)(word >> 8 * i);
    }
    return out;
}

/* Writes the module's `size` bytes, and then a NUL if there is room. `context` comes from
 * ZSTD_createDCtx, one for each thread. GLSL and HLSL come with their constants set. */
static inline matgen_result matgen_decode(const matgen_module *shader, ZSTD_DCtx *context,
                                          void *buffer, size_t capacity)
{
    matgen_ref_ frame = shader->ref_, dictionary = shader->pack_->ref_;
    uint32_t frame_size = matgen_list_(&frame, 4, 1),
             dictionary_size = matgen_list_(&dictionary, MATGEN_HEAD_DICTIONARY_, 1);
    if (capacity < shader->size)
        return MATGEN_BUFFER_TOO_SMALL;
    unsigned long long stored = ZSTD_getFrameContentSize(frame.section + frame.at, frame_size);
    uint32_t room =
        shader->flags_ & MATGEN_TAKES_DEFINES_ ? matgen_defines_size_(shader->constants) : 0;
    if (!stored || room > shader->size || stored > shader->size - room)
        return MATGEN_CORRUPT;
    unsigned char *start = (unsigned char *)buffer + room,
                  *end = (unsigned char *)buffer + shader->size, *in = end - stored;
    if (ZSTD_decompress_usingDict(context, in, (size_t)stored, frame.section + frame.at, frame_size,
                                  dictionary.section + dictionary.at, dictionary_size) != stored ||
        (in != start && *in != MATGEN_FILTER_TEXT_ && *in != MATGEN_FILTER_WORDS_))
        return MATGEN_CORRUPT;
    if (in != start &&
        end != (*in == MATGEN_FILTER_TEXT_ ? matgen_expand_text_(start, in + 1, end)
                                           : matgen_expand_words_(start, in + 1, end)))
        return MATGEN_CORRUPT;
    if (room)
        matgen_put_defines_((char *)buffer, shader->size, shader->constants);
    if (capacity > shader->size)
        ((char *)buffer)[shader->size] = '\0';
    return MATGEN_OK;
}

/* ---- Blocks, textures, buffers and images ---- */

static inline int matgen_block_at(const matgen_material *material, uint32_t index,
                                  matgen_block *block)
{
    int found = matgen_item_(material->ref_, MATGEN_MAT_BLOCKS_, 7, index, &block->ref_);
    block->name = matgen_text_(block->ref_, 0);
    block->shader_name = matgen_text_(block->ref_, 1);
    block->slot = matgen_field_(block->ref_, 2);
    block->set = matgen_field_(block->ref_, 3);
    block->size = matgen_field_(block->ref_, 4);
    return found;
}

static inline int matgen_read_member_(matgen_ref_ owner, uint32_t field, uint32_t index,
                                      matgen_member *member)
{
    matgen_ref_ ref;
    int found = matgen_item_(owner, field, 7, index, &ref);
    member->name = matgen_text_(ref, 0);
    member->shader_name = matgen_text_(ref, 1);
    member->type = matgen_text_(ref, 2);
    member->offset = matgen_field_(ref, 3);
    member->size = matgen_field_(ref, 4);
    member->count = matgen_field_(ref, 5);
    member->stride = matgen_field_(ref, 6);
    return found;
}

static inline int matgen_member_at(const matgen_block *block, uint32_t index, matgen_member *member)
{
    return matgen_read_member_(block->ref_, 5, index, member);
}

static inline int matgen_texture_at(const matgen_material *material, uint32_t index,
                                    matgen_texture *texture)
{
    matgen_ref_ ref;
    int found = matgen_item_(material->ref_, MATGEN_MAT_TEXTURES_, 8, index, &ref);
    texture->name = matgen_text_(ref, 0);
    texture->shader_name = matgen_text_(ref, 1);
    texture->sampler_name = matgen_text_(ref, 2);
    texture->type = matgen_text_(ref, 3);
    texture->sampler = matgen_text_(ref, 4);
    texture->slot = matgen_field_(ref, 5);
    texture->set = matgen_field_(ref, 6);
    texture->binding = matgen_field_(ref, 7);
    return found;
}

static inline int matgen_storage_at(const matgen_material *material, uint32_t index,
                                    matgen_storage *storage)
{
    int listed = matgen_field_(material->pack->ref_, MATGEN_HEAD_VERSION_) > 1;
    int found = matgen_item_(material->ref_, MATGEN_MAT_STORAGE_, MATGEN_STORAGE_FIELDS_,
                             listed ? index : UINT32_MAX, &storage->ref_);
    storage->name = matgen_text_(storage->ref_, 0);
    storage->shader_name = matgen_text_(storage->ref_, 1);
    storage->type = matgen_text_(storage->ref_, 2);
    storage->format = matgen_text_(storage->ref_, 3);
    storage->writable = matgen_field_(storage->ref_, 4) != 0;
    storage->slot = matgen_field_(storage->ref_, 5);
    storage->set = matgen_field_(storage->ref_, 6);
    storage->binding = matgen_field_(storage->ref_, 7);
    storage->stride = matgen_field_(storage->ref_, 8);
    return found;
}

/* The members of a buffer's element. One of the type "struct" is followed by its own, named
 * "outer.inner". An element that is no struct has one member, named "". */
static inline int matgen_element_member_at(const matgen_storage *buffer, uint32_t index,
                                           matgen_member *member)
{
    return matgen_read_member_(buffer->ref_, 9, index, member);
}

/* ---- Instances: keywords, values and render state ---- */

/* Instance 0 has the name "" and holds the material's defaults. */
static inline int matgen_instance_at(const matgen_material *material, uint32_t index,
                                     matgen_instance *instance)
{
    int found = matgen_item_(material->ref_, MATGEN_MAT_INSTANCES_, 9, index, &instance->ref_);
    instance->name = matgen_text_(instance->ref_, 0);
    instance->keywords = matgen_read_keywords_(instance->ref_, 1);
    return found;
}

static inline matgen_result matgen_find_instance(const matgen_material *material, const char *name,
                                                 matgen_instance *instance)
{
    for (uint32_t i = 0; matgen_instance_at(material, i, instance); i++)
        if (!strcmp(instance->name, name))
            return MATGEN_OK;
    return MATGEN_UNKNOWN_INSTANCE;
}

/* Fills `block->size` bytes with the instance's values, ready to upload. */
static inline matgen_result matgen_instance_block(const matgen_instance *instance,
                                                  const matgen_block *block, void *buffer,
                                                  size_t capacity)
{
    matgen_ref_ value;
    if (capacity < block->size)
        return MATGEN_BUFFER_TOO_SMALL;
    if (block->size)
        memset(buffer, 0, block->size);
    for (uint32_t i = 0; matgen_item_(instance->ref_, 3, 5, i, &value); i++) {
        matgen_ref_ bytes = value;
        uint64_t at = matgen_field_(value, 1), size = matgen_list_(&bytes, 3, 1);
        uint32_t copies =
            size && matgen_field_(value, 0) == block->slot ? matgen_field_(value, 2) : 0;
        if (at + size * copies > block->size && copies)
            return MATGEN_CORRUPT;
        for (; copies; copies--, at += size)
            memcpy((char *)buffer + at, bytes.section + bytes.at, (size_t)size);
    }
    return MATGEN_OK;
}

/* What the instance puts in texture `index` of matgen_texture_at: "white", "bump", or a name that
 * the engine knows. */
static inline const char *matgen_instance_texture(const matgen_instance *instance, uint32_t index)
{
    matgen_ref_ name;
    matgen_item_(instance->ref_, 5, 1, index, &name);
    return matgen_text_(name, 0);
}

/* A field that a property drives has the instance's value of that property. */
static inline matgen_state matgen_instance_state(const matgen_instance *instance,
                                                 const matgen_pass *pass)
{
    uint32_t fields[MATGEN_STATE_FIELDS_];
    matgen_state state;
    matgen_ref_ ref;
    matgen_item_(instance->ref_, 7, MATGEN_STATE_FIELDS_, pass->index, &ref);
    for (uint32_t i = 0; i < MATGEN_STATE_FIELDS_; i++)
        fields[i] = matgen_field_(ref, i);
    memcpy(&state, fields, sizeof state);
    return state;
}

/* The property that drives a field of the pass's state, such as "cull", or NULL. */
static inline const char *matgen_state_property(const matgen_pass *pass, const char *field)
{
    matgen_ref_ ref;
    uint32_t index = matgen_search_(pass->ref_, MATGEN_PASS_DRIVEN_, 2, field, strlen(field));
    return matgen_item_(pass->ref_, MATGEN_PASS_DRIVEN_, 2, index, &ref) ? matgen_text_(ref, 1)
                                                                         : NULL;
}

#endif
