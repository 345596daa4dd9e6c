/* Reflection: all that an engine is told of the interface and of each material. The JSON files, the
 * packs and the C header are written from these structs; docs/outputs.md describes the fields.
 * Arrays of TARGET_COUNT are indexed by target_index, and hold the owner's `targets` only. */
#ifndef MATGEN_INTERFACE_REFLECTION_H
#define MATGEN_INTERFACE_REFLECTION_H

#include "interface/binding_layout.h"
#include "interface/state.h"

/* A resource as one target's shaders have it. Here and below, a slot, set or binding that can
 * differ between modules is NO_SLOT, except in a ReflectedBinding. */
typedef struct {
    const char *name;
    const char *sampler_name; /* NULL unless it has a sampler of its own */
    int slot;                 /* the target's own number for it */
    int space;                /* or its set, where the target has either */
    uint32_t size;            /* of a block in a ReflectedBinding */
} TargetSlot;

typedef struct {
    Property property;
    const char *shader_name;
    const char *description; /* a built-in one has this in place of a value; else NULL */
} ReflectedUniform;

typedef struct {
    ReflectedUniform uniform;
    uint32_t offset, size, stride;
} ReflectedMember;

typedef struct {
    const char *name;
    int slot, set, binding;
    uint32_t size;
    TargetSlot on[TARGET_COUNT];
    VEC(ReflectedMember) members;
} ReflectedBlock;

/* Or a buffer or an image, which has no `sampler`. */
typedef struct {
    ReflectedUniform uniform;
    int slot, set, binding;
    const char *sampler;
    TargetSlot on[TARGET_COUNT];
} ReflectedTexture;

typedef struct {
    VEC(ReflectedBlock) blocks;
    VEC(ReflectedTexture) textures, storage;
} ReflectedResources;

typedef struct {
    Attribute attribute;
    const char *shader_name;
    int location;
    bool semantic_varies; /* its index is the location, which is NO_SLOT */
} ReflectedAttribute;

enum { KIND_PAIR = KIND_COUNT };
#define BINDING_KINDS RESOURCE_KINDS " pair"

/* One thing that an engine binds for a module; or a texture and a sampler that it uses together. */
typedef struct {
    unsigned kind;
    const char *name;
    unsigned slot;
    const char *type;      /* of a texture, an attribute, or the array that a block is; else NULL */
    const char *sampler;   /* the state, of a texture or a sampler; else NULL */
    unsigned sampler_slot; /* of a pair */
    bool write_only;       /* of a writable image */
    const char *semantic;  /* of an attribute; else NULL */
    unsigned semantic_index;
    const char *shader_name; /* of an attribute or a pair, which have no `on`; else NULL */
    TargetSlot on[TARGET_COUNT];
} ReflectedBinding;

typedef VEC(ReflectedBinding) ReflectedBindings;
typedef VEC(uint32_t) Words;

/* A pass that the engine draws. All are NULL for a hand-written pass without a `kind`. */
typedef struct {
    const char *name, *path, *role;
    Names render_targets;
} PassKind;

typedef struct {
    Hash layout;
    Targets targets;
    ReflectedResources resources;
    const char *bindings;  /* the layout's name */
    bool default_bindings; /* with no blocks of the engine's */
    unsigned material_texture_slots, max_instances;
    const char *instance_transforms; /* the block that holds them, or NULL */
    VEC(ReflectedAttribute) attributes;
    VEC(PassKind) passes;
} InterfaceReflection;

typedef struct {
    Hash hash;     /* of the content, and so the file's name */
    uint32_t size; /* 0 when the module is not for that target */
} ModuleFile;

typedef struct {
    Hash id;
    Stage stage;
    ModuleFile files[TARGET_COUNT];
    Names blocks, textures;              /* of the material or the interface */
    uint32_t attributes, render_targets; /* a bit for each of ATTRIBUTES, and for each target */
    Words bindings;                      /* indices into the material's; matgen 1.0 gave none */
    uint32_t varyings, instructions;
    uint32_t group_size[3];
    bool discards, writes_depth;
    Names constants; /* the late keywords that it leaves to the engine, by id */
} ReflectedModule;

typedef enum { TEST_OR, TEST_AND, TEST_NOT, TEST_ONE, TEST_AT_MOST_ONE } TestKind;
#define TEST_KINDS "or and not one at_most_one"

/* A condition on a variant's keywords. Zero is an `or` of nothing, which fails. */
typedef struct KeywordTest {
    const char *keyword; /* when not NULL, the test is whether this is on */
    TestKind kind;
    VEC(struct KeywordTest) operands;
} KeywordTest;

typedef enum { LIMIT_DECLARED, LIMIT_RULES, LIMIT_USAGE } LimitStep;
#define LIMIT_STEPS "declared rules usage"

typedef struct {
    LimitStep step;
    const char *reason;
    bool has_test; /* without one it explains whatever variant no earlier limit does */
    KeywordTest keep;
} ReflectedLimit;

enum { NO_MODULE = -1 };

/* The blocks, textures and storage of a variant's modules, by whether its keywords lead to them. */
typedef struct {
    Names used, unused;
} ReflectedReads;

typedef struct {
    Hash id;
    Names keywords;
    int modules[STAGE_COUNT];     /* indices into the material's, or NO_MODULE */
    int specialised[STAGE_COUNT]; /* the same, for the targets that `modules` are not for */
    uint32_t reads;               /* an index into the material's, if that has any */
} ReflectedVariant;

/* Lists of keywords are sorted, here and in an instance. */
typedef struct {
    const char *name;
    PassKind kind;
    bool hand_written;
    State state;
    Names keywords, ignored, always_on;
    VEC(ReflectedLimit) limits;
    VEC(ReflectedVariant) variants;
} ReflectedPass;

#define UNIFORM_SET_KIND "dynamic_branch"

typedef struct {
    const char *kind;
    Names keywords;
    bool optional;
} ReflectedKeywordSet;

typedef struct {
    const char *name;
    Names keywords;
    Properties values; /* those that it sets, with its value for each */
    State *states;     /* for each pass, the fields that it overrides */
} ReflectedInstance;

typedef struct {
    const char *name;
    Hash layout;
    Targets targets;
    const char *lighting, *fallback; /* or NULL */
    const char *blending;
    Names options, default_keywords;
    VEC(ReflectedKeywordSet) keyword_sets;
    const Node *tags, *editor; /* or NULL */
    uint32_t lod;
    Properties properties;
    ReflectedResources resources;
    VEC(ReflectedInstance) instances;
    ReflectedBindings bindings;
    VEC(ReflectedModule) modules;
    VEC(ReflectedReads) reads; /* none without `late` */
    VEC(ReflectedPass) passes;
} MaterialReflection;

static inline size_t target_index(const Target *target)
{
    return (size_t)(target - TARGETS);
}

bool targets_have(const Targets *targets, const Target *target);

#define INSTANCE_PROPERTIES_BLOCK "MatgenInstanceProperties"

static inline bool reflected_is_per_instance(const ReflectedBlock *block)
{
    return text_equal(block->name, INSTANCE_PROPERTIES_BLOCK);
}

/* Whether an engine must ask each module for the slots of a material with these resources of its
 * own. Else they are all fixed, by the default layout. */
bool reflected_needs_modules(const InterfaceReflection *interface, const ReflectedResources *own);
void reflected_counts(const MaterialReflection *material, const ReflectedModule *module,
                      unsigned counts[KIND_COUNT]);

/* Whether it has what matgen 1.0 had not: buffers, images or a compute stage. */
bool reflected_computes(const InterfaceReflection *interface, const MaterialReflection *material);

/* These give NULL when there is none of that name. */
const ReflectedBlock *reflected_block(const ReflectedResources *resources, const char *name);
const ReflectedTexture *reflected_texture(const ReflectedResources *resources, const char *name);
const ReflectedTexture *reflected_storage(const ReflectedResources *resources, const char *name);

/* From the output folder. */
const char *module_file_path(Arena *arena, const ModuleFile *file, Stage stage,
                             const Target *target);

uint32_t reflected_word(ScalarKind scalar, double number); /* its bits, clamped to the type */
/* A block member's std140 content when it has this value. */
Words reflected_words(Arena *arena, const ReflectedMember *member, const Value *value);

#endif
