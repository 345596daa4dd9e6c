#include "interface/recipe.h"

#include <assert.h>

/* Saving and loading are one walk over the fields. */
typedef struct {
    Buf out;
    Wire *in; /* NULL when saving */
} Codec;

static void number(Codec *codec, uint32_t *value)
{
    if (codec->in)
        *value = wire_u32(codec->in);
    else
        wire_put_u32(&codec->out, *value);
}

static void text(Codec *codec, const char **value)
{
    if (codec->in) {
        Str saved = wire_str(codec->in);
        *value = saved.len ? str_dup(codec->out.arena, saved) : NULL;
    } else {
        wire_put_str(&codec->out, str_from(*value ? *value : ""));
    }
}

static void *items(Codec *codec, void *list, size_t *count, size_t size)
{
    uint32_t length = (uint32_t)*count;
    number(codec, &length);
    *count = length;
    return codec->in ? arena_alloc(codec->out.arena, length * size) : list;
}

#define WALK(codec, vec, walk_item)                                                                \
    do {                                                                                           \
        (vec).items = items(codec, (vec).items, &(vec).count, sizeof *(vec).items);                \
        VEC_EACH (item, vec)                                                                       \
            walk_item(codec, item);                                                                \
    } while (0)

static void walk_place(Codec *codec, RecipePlace *place)
{
    number(codec, &place->id);
    text(codec, &place->name);
    for (int family = 0; family < FAMILY_COUNT; family++) {
        number(codec, &place->set[family]);
        number(codec, &place->binding[family]);
    }
}

static void walk_member(Codec *codec, RecipeMember *member)
{
    number(codec, &member->from_block);
    number(codec, &member->from_member);
    number(codec, &member->scalar);
    number(codec, &member->rows);
    number(codec, &member->columns);
    number(codec, &member->count);
    number(codec, &member->offset);
    number(codec, &member->stride);
    text(codec, &member->name);
    number(codec, &member->derived.function);
    text(codec, &member->derived.left);
    text(codec, &member->derived.right);
}

static void walk_block(Codec *codec, RecipeBlock *block)
{
    number(codec, &block->id);
    number(codec, &block->reshaped);
    number(codec, &block->used_members);
    number(codec, &block->array_scalar);
    number(codec, &block->array_count);
    text(codec, &block->name);
    text(codec, &block->array_name);
    WALK(codec, block->members, walk_member);
}

static void walk_pair(Codec *codec, RecipePair *pair)
{
    number(codec, &pair->texture);
    number(codec, &pair->sampler);
    number(codec, &pair->separate);
    number(codec, &pair->combined);
    text(codec, &pair->separate_name);
    text(codec, &pair->combined_name);
}

static void walk_attribute(Codec *codec, RecipeAttribute *attribute)
{
    number(codec, &attribute->from);
    number(codec, &attribute->location);
    number(codec, &attribute->as_float);
    text(codec, &attribute->name);
    text(codec, &attribute->semantic);
}

static void walk(Codec *codec, Recipe *recipe)
{
    number(codec, &recipe->opengl_blocks);
    number(codec, &recipe->separate_samplers);
    WALK(codec, recipe->places, walk_place);
    WALK(codec, recipe->blocks, walk_block);
    WALK(codec, recipe->pairs, walk_pair);
    WALK(codec, recipe->attributes, walk_attribute);
    WALK(codec, recipe->passed_on, text);
}

Str recipe_save(Arena *arena, const Recipe *recipe)
{
    Codec codec = {.out = {.arena = arena}};
    Recipe copy = *recipe;
    walk(&codec, &copy);
    return buf_str(&codec.out);
}

Recipe recipe_load(Arena *arena, Str saved)
{
    Wire wire = {saved, false};
    Recipe recipe = {0};
    walk(&(Codec){{.arena = arena}, &wire}, &recipe);
    assert(!wire.failed && !wire.rest.len);
    return recipe;
}
