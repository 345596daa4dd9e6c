#include "generator/declare.h"

#include "generator/declare_slot.h"
#include "generator/uniforms.h"
#include "language/glsl/piece.h"
#include "language/glsl/precision.h"

typedef struct {
    Arena *arena;
    const Resources *resources;
    Reach *reach;
    bool blocks[RESOURCE_LIMIT]; /* by id */
    Map plain;                   /* the names of the members that code reads under their own */
    Tokens rest;                 /* what follows the blocks */
    Buf loads;
} Declarer;

static void add_line(Declarer *declarer, Tokens *out, const char *text)
{
    VEC_PUSH(declarer->arena, *out, (Token){.text = str_from(text), .kind = TOKEN_LINE});
}

static const char *spelling(const ValueType *type)
{
    return type->spelling[LANGUAGE_GLSL];
}

static const char *array_suffix(const Declarer *declarer, uint32_t count)
{
    return count ? text_format(declarer->arena, "[%u]", count) : "";
}

/* Targets disagree on the size of a bool, so a block holds it as a uint. */
static const ValueType *stored_type(const Property *property)
{
    const ValueType *type = property->type;
    return type->scalar == SCALAR_BOOL && !property->count ? type_shaped(SCALAR_UINT, type->rows, 1)
                                                           : type;
}

/* Only a name that the stage uses is declared plainly: any other could hide a function. */
static const char *member_name(const Declarer *declarer, const Property *property)
{
    Str name = str_from(property->name);
    const char *plain = map_get(&declarer->plain, name);
    return plain ? plain
           : str_starts_with(name, "mg_")
               ? property->name
               : text_format(declarer->arena, UNIFORM_PREFIX "%s", property->name);
}

static void declare_block(Declarer *declarer, const Block *block, Tokens *out)
{
    Buf text = {.arena = declarer->arena};
    buf_format(&text, "layout(std140, set = %u, binding = %u) uniform %s {", block->rate, block->id,
               block->is_engines ? text_format(declarer->arena, "Matgen_%u", block->id)
                                 : block->name);
    VEC_EACH (member, block->members) {
        const Property *property = &member->property;
        buf_format(&text, "\n    %s %s%s;", spelling(stored_type(property)),
                   block->id == BLOCK_INSTANCE_PROPERTIES
                       ? text_format(declarer->arena, UNIFORM_PREFIX "%s_instances", property->name)
                       : member_name(declarer, property),
                   array_suffix(declarer, property->count));
    }
    for (Str rest = buf_str(&text); rest.len;)
        add_line(declarer, out, str_dup(declarer->arena, str_cut(&rest, '\n')));
    add_line(declarer, out, "};");
}

static void refuse(Declarer *declarer, const External *use, const char *why)
{
    const Symbol *symbol = use->symbol;
    bool is_declared = symbol->declared && pos_is_users(symbol->self.pos);
    part_report(symbol->table->part, declarer->reach->diags, DIAG_ERROR,
                is_declared || !use->at ? &(Token){.pos = symbol->self.pos} : use->at, ID_UNIFORM,
                text_format(declarer->arena, "'%.*s' %s", STR_ARG(symbol->self.name), why));
}

static const ValueType *wanted_type(const External *use)
{
    return uniform_stored_type(type_innermost(use->symbol->self.type));
}

static bool is_same_type(const ValueType *a, const ValueType *b)
{
    return text_equal(spelling(a), spelling(b));
}

/* A block holds no halves. */
static bool needs_copy(const Reach *reach, const External *use, const Property *property)
{
    return !type_is_texture(property->type) &&
           (use->is_written || (reach->keeps_halves && type_is_half(use->symbol->self.type)) ||
            property->instanced || !is_same_type(wanted_type(use), stored_type(property)));
}

static bool has_namesake(const Reach *reach, const External *use)
{
    Str name = use->symbol->self.name;
    VEC_EACH (other, reach->externals)
        if (*other != use && str_equal((*other)->symbol->self.name, name))
            return true;
    VEC_EACH (symbol, reach->symbols)
        if (str_equal((*symbol)->self.name, name))
            return true;
    return false;
}

/* One that is read from its block gets its name later, as another use may settle the member's. */
static void choose_name(Declarer *declarer, External *use, size_t index)
{
    Str name = use->symbol->self.name;
    const Property *property = uniform_property(declarer->resources, name);
    /* GLSL code calls a member of an engine's block what the engine does, unless by an instance. */
    const Block *block;
    const Uniform *uniform = resources_uniform(declarer->resources, name, &block);
    bool renamed =
        use->is_spelt && uniform && uniform->engine_name && !str_equal(use->at->text, name);
    const char *own = renamed ? uniform->engine_name : property->name;
    bool plain = use->is_spelt || (!glsl_is_reserved(name) && !has_namesake(declarer->reach, use));
    if (property->type->storage == STORAGE_BUFFER) { /* its block's name is all that lasts */
        use->name = plain ? own : text_format(declarer->arena, "mg_buffer%zu", index);
    } else if (!needs_copy(declarer->reach, use, property)) {
        if (use->is_spelt || (plain && !map_get(&declarer->plain, name)))
            map_put(&declarer->plain, name, own);
    } else if (plain && !str_starts_with(str_from(own), "mg_")) {
        use->name = own;
    } else {
        use->name = text_format(declarer->arena, "mg_copy%zu", index);
    }
}

/* An array that the code declares with another size is cut, or filled up with zeros. */
static const char *array_copy(Declarer *declarer, const Property *property, uint32_t count)
{
    Buf text = {.arena = declarer->arena};
    const char *type = spelling(property->type);
    buf_format(&text, "%s[](", type);
    for (uint32_t i = 0; i < count; i++) {
        buf_add_text(&text, i ? ", " : "");
        if (i < property->count)
            buf_format(&text, "%s[%u]", member_name(declarer, property), i);
        else
            buf_format(&text, "%s(0)", type);
    }
    buf_add_text(&text, ")");
    return text.ptr;
}

static void declare_uniform(Declarer *declarer, const External *use, const Property *property)
{
    Arena *arena = declarer->arena;
    const ValueType *stored = stored_type(property), *wanted = wanted_type(use);
    uint32_t count = use->symbol->self.type.count;
    if (!count != !property->count ||
        (!is_same_type(wanted, stored) &&
         (count || type_is_texture(wanted) || wanted->columns > 1 || stored->columns > 1))) {
        refuse(declarer, use,
               text_format(arena, "is a %s%s elsewhere", property->type->name,
                           property->count ? " array" : ""));
        return;
    }
    if (!needs_copy(declarer->reach, use, property))
        return;
    const char *member = member_name(declarer, property);
    add_line(declarer, &declarer->rest,
             text_format(arena, "%s%s %s%s = %s;",
                         precision_qualifier(declarer->reach, use->symbol->self.type),
                         spelling(wanted), use->name, array_suffix(declarer, count),
                         count == property->count
                             ? value_converted(arena, LANGUAGE_GLSL, member, stored, wanted)
                             : array_copy(declarer, property, count)));
    if (property->instanced) {
        const char *own =
            text_format(arena, UNIFORM_PREFIX "%s_instances[mg_index]", property->name);
        declarer->blocks[BLOCK_INSTANCE_PROPERTIES] = true;
        buf_format(&declarer->loads, " %s = %s;", use->name,
                   value_converted(arena, LANGUAGE_GLSL, own, property->type, wanted));
    }
}

static void declare_use(Declarer *declarer, External *use, size_t index)
{
    Str name = use->symbol->self.name;
    const Block *block;
    const Uniform *uniform = resources_uniform(declarer->resources, name, &block);
    if (!use->name)
        use->name = member_name(declarer, uniform_property(declarer->resources, name));
    if (uniform) {
        declarer->blocks[block->id] = true;
        declare_uniform(declarer, use, &uniform->property);
    } else {
        const char *fault =
            declare_slot(declarer->resources, declarer->reach, use, index, &declarer->rest);
        if (fault)
            refuse(declarer, use, fault);
    }
}

void declare_resources(const MaterialCode *code, Reach *reach, Tokens *out)
{
    Arena *arena = reach->arena;
    Declarer declarer = {arena, &code->resources, reach, .plain = {.arena = arena},
                         .loads = {.arena = arena}};
    for (size_t i = 0; i < reach->externals.count; i++) {
        External *use = reach->externals.items[i];
        const Property *property = uniform_property(&code->resources, use->symbol->self.name);
        uint32_t count = use->symbol->self.type.count;
        if (use->symbol->kind != SYMBOL_UNIFORM)
            continue;
        /* A whole array has one type in GLSL only at one size. */
        use->is_written |= count != property->count && (use->is_loose || count > property->count);
        choose_name(&declarer, use, i);
    }
    for (size_t i = 0; i < reach->externals.count; i++)
        if (reach->externals.items[i]->symbol->kind == SYMBOL_UNIFORM)
            declare_use(&declarer, reach->externals.items[i], i);
    declare_samplers(&code->resources, reach, &declarer.rest);
    if (reach->keeps_halves)
        add_line(&declarer, out, PRECISION_DEFAULTS);
    VEC_EACH (block, code->resources.blocks)
        if (declarer.blocks[block->id])
            declare_block(&declarer, block, out);
    tokens_append(arena, out, SPAN_OF(declarer.rest));
    add_line(&declarer, out,
             text_format(arena, "void mg_load_instance_properties(uint mg_index) {%s }",
                         buf_str(&declarer.loads).ptr));
}
