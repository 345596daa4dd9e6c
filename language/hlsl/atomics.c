#include "language/hlsl/atomics.h"

#include "language/hlsl/access.h"
#include "language/hlsl/operator.h"

typedef struct {
    Operation on_memory, on_image;
    size_t values;
} Atomic;

/* clang-format off */
#define ATOMIC(name, glsl, values, in_memory, in_image) \
    {{"Interlocked" name, "atomic" glsl in_memory, NULL, OP_ATOMIC}, \
     {"Interlocked" name, "imageAtomic" glsl in_image, NULL, 0}, values}
#define COMBINING(name) ATOMIC(name, name, 1, "($0, $1)", "($0, $1, $2)")
#define COMPARING(name) ATOMIC(name, "CompSwap", 2, "($0, $1, $2)", "($0, $1, $2, $3)")
/* clang-format on */

static const Atomic ATOMICS[] = {
    COMBINING("Add"),          COMBINING("And"),
    COMBINING("Max"),          COMBINING("Min"),
    COMBINING("Or"),           COMBINING("Xor"),
    COMBINING("Exchange"),     COMPARING("CompareExchange"),
    COMPARING("CompareStore"),
};

static const Atomic *find_atomic(Str name)
{
    for (size_t i = 0; name.ptr[0] == 'I' && i < COUNT_OF(ATOMICS); i++)
        if (str_is(name, ATOMICS[i].on_memory.name))
            return &ATOMICS[i];
    return NULL;
}

bool atomic_exists(Str name)
{
    return find_atomic(name) != NULL;
}

void atomic_list_names(Arena *arena, Names *names)
{
    for (size_t i = 0; i < COUNT_OF(ATOMICS); i++)
        VEC_PUSH(arena, *names, ATOMICS[i].on_memory.name);
}

static Expr *word_at(Checker *checker, const Call *call)
{
    const Token *at = call->name;
    Type word = type_vector(SCALAR_UINT, 1);
    const Expr *value = call->arguments.items[1];
    if (str_in(at->text, "InterlockedMin InterlockedMax") && value->type.scalar == SCALAR_INT &&
        !(value->kind == EXPR_CONSTANT && value->values[0] >= 0))
        return check_error(checker, at, ID_UNSUPPORTED,
                           "a byte buffer holds uints, and cannot compare them as ints; use an "
                           "RWStructuredBuffer<int>");
    Expr *index = check_binary(checker, at, operator_binary(str_from("/")),
                               check_convert(checker, call->arguments.items[0], word),
                               expr_number(checker, at, word, 4));
    return expr_create(checker, EXPR_INDEX, at, word, (Expr *[]){call->object, index}, 2);
}

static bool check_target(Checker *checker, const Token *at, const Expr *place)
{
    if (!check_written(checker, at, place))
        return false;
    const Field *root = &expr_root(place)->self;
    bool is_shared =
        root->qualifiers & IS_SHARED || root->type.kind == TYPE_BUFFER || expr_is_texel(place);
    if (!type_is_single(place->type) ||
        (place->type.scalar != SCALAR_INT && place->type.scalar != SCALAR_UINT))
        check_error(checker, at, ID_COMPILE, "'%.*s' changes an int or a uint, not %s",
                    STR_ARG(at->text), one_of(checker, place->type));
    else if (!is_shared)
        check_error(checker, at, ID_COMPILE,
                    "'%.*s' changes a part of a buffer, a texel of an image, or a groupshared "
                    "variable",
                    STR_ARG(at->text));
    else
        return true;
    return false;
}

Expr *check_atomic(Checker *checker, const Call *call)
{
    const Atomic *atomic = find_atomic(call->name->text);
    Expr *const *arguments = call->arguments.items;
    size_t given = call->arguments.count;
    if (given != 1 + atomic->values && given != 2 + atomic->values)
        return NULL;
    Expr *place = call->object ? word_at(checker, call) : arguments[0];
    if (!check_target(checker, call->name, place))
        return expr_failed(checker, call->name);
    bool in_image = expr_is_texel(place);
    Expr *operands[4] = {in_image ? place->operands[0] : place,
                         in_image ? place->operands[1] : NULL};
    size_t count = 1 + in_image;
    for (size_t i = 1; i <= atomic->values; i++)
        operands[count++] = check_convert(checker, arguments[i], place->type);
    Expr *old =
        check_operation(checker, call->name, in_image ? &atomic->on_image : &atomic->on_memory,
                        place->type, operands, count);
    old->has_effects = true;
    return given == 1 + atomic->values
               ? old
               : check_assign(checker, call->name, NULL, arguments[given - 1], old);
}
