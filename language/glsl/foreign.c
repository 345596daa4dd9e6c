#include "language/glsl/foreign.h"

#include "language/glsl/precision.h"
#include "language/literal.h"
#include "language/symbols.h"

/* One name of a declaration. */
typedef struct {
    Field field;
    Span initialiser;
    Span tokens; /* from its qualifiers, when it is the first */
    size_t name; /* among them */
} Declarator;

typedef VEC(Declarator) Declarators;

static void read_all(Part *part, Span span, unsigned qualifiers);

/* A type that we do not know is the compiler's to judge, and stands here as an opaque one. */
static Type type_called(Part *part, Str name)
{
    const Symbol *declared = part_find(part, name, WANT_TYPE);
    Type type;
    if (type_builtin(LANGUAGE_GLSL, name, &type))
        return type;
    if (declared)
        return declared->self.type;
    ObjectType *object = NEW(part->arena, ObjectType);
    *object = (ObjectType){.name = str_dup(part->arena, name), .kind = TYPE_OPAQUE};
    return (Type){TYPE_OPAQUE, .object = object};
}

/* An array whose size we cannot work out has the count 0. */
static Type read_dimensions(Part *part, Span span, size_t *at, Type element)
{
    uint32_t counts[TYPE_MAX_DEPTH];
    int found = 0;
    for (; span_is(span, *at, "[") && found + type_depth(element) < TYPE_MAX_DEPTH; found++) {
        size_t end = span_closing(span, *at);
        double size;
        bool known = literal_number(part, span_slice(span, *at + 1, end), &size) && size >= 1 &&
                     size <= TYPE_MAX_SIZE;
        counts[found] = known ? (uint32_t)size : 0;
        *at = end + 1;
    }
    while (found--)
        element =
            type_array(part->arena, element,
                       counts[found] * type_size(element) > TYPE_MAX_SIZE ? 0 : counts[found]);
    return element;
}

static size_t read_qualifiers(Span span, Field *head)
{
    size_t at = 0;
    for (; span_is_name(span, at); at++) {
        if (span_is(span, at, "layout") && span_is(span, at + 1, "("))
            at = span_closing(span, at + 1);
        else if (!qualifier_named(LANGUAGE_GLSL, span.items[at].text, &head->qualifiers))
            break;
    }
    return at;
}

static bool has_word(Span span, const char *words)
{
    VEC_EACH (token, span)
        if (str_in(token->text, words))
            return true;
    return false;
}

static void describe_image(Part *part, Span qualifiers, Field *head)
{
    ObjectType *image = type_own_object(part->arena, &head->type);
    image->writable = !(head->qualifiers & IS_READONLY);
    VEC_EACH (token, qualifiers)
        image->format = image->format ? image->format : texel_format_named(token->text);
}

/* Gives where the names start. */
static size_t read_head(Part *part, Span span, Field *head)
{
    size_t at = read_qualifiers(span, head);
    if (!span_is_name(span, at))
        return span.count;
    head->type = type_called(part, span.items[at++].text);
    if (head->type.kind == TYPE_IMAGE)
        describe_image(part, span_slice(span, 0, at), head);
    head->type = read_dimensions(part, span, &at, head->type);
    return at;
}

static size_t read_semantics(Span span, size_t at, Field *field)
{
    while (span_is(span, at, ":") && span_is_name(span, at + 1)) {
        size_t end = span_is(span, at + 2, "(") ? span_closing(span, at + 2) : at + 1;
        if (end == at + 1)
            field->semantic = span.items[end].text;
        for (; at <= end && at < span.count; at++)
            span.items[at].kind = TOKEN_DROPPED;
    }
    return at;
}

/* `name[size] : SEMANTIC = initialiser`, from `at` to each ','. False at anything else. */
static bool read_declarators(Part *part, Span span, size_t at, Field head, Declarators *all)
{
    for (size_t start = 0, end; span_is_name(span, at); start = at = end + 1) {
        end = span_find(span, at, ",");
        Declarator one = {head, .tokens = span_slice(span, start, end), .name = at - start};
        one.field.name = span.items[at].text;
        one.field.pos = span.items[at++].pos;
        one.field.type = read_dimensions(part, span, &at, head.type);
        at = read_semantics(span, at, &one.field);
        if (span_is(span, at, "="))
            one.initialiser = span_slice(span, at + 1, end);
        else if (at != end)
            return false;
        VEC_PUSH(part->arena, *all, one);
        if (end == span.count)
            return true;
    }
    return false;
}

/* Members, split by ';', or parameters, split by ','. */
static Declarators read_fields(Part *part, Span span, const char *separator)
{
    Declarators all = {0};
    for (size_t at = 0, end; at < span.count; at = end + 1) {
        end = span_find(span, at, separator);
        Span one = span_slice(span, at, end);
        Field head = {.pos = span.items[at].pos};
        size_t names = read_head(part, one, &head);
        if (names == one.count && head.type.kind > TYPE_VOID) /* a parameter without a name */
            VEC_PUSH(part->arena, all, (Declarator){head, .tokens = one, .name = names});
        else
            read_declarators(part, one, names, head, &all);
    }
    return all;
}

static Symbol *declare(Part *part, SymbolKind kind, Field self, Span tokens)
{
    Symbol *symbol = symbol_declare(&part->globals, kind, self);
    symbol->state = SYMBOL_CHECKED;
    symbol->foreign = kind == SYMBOL_UNIFORM ? (Span){0} : tokens;
    return symbol;
}

static void add_text(Part *part, Tokens *out, const char *text, Pos pos)
{
    Tokens tokens = tokens_from_text(part->arena, str_from(text), pos);
    tokens_append(part->arena, out, SPAN_OF(tokens));
}

/* The compiler reads an argument that is a plain variable only after all the others have run,
 * unless its parameter is const. So each `in` parameter becomes const, and the body starts with a
 * copy. */
static Span with_arguments_in_order(Part *part, Span function, Declarators parameters, size_t body)
{
    Tokens out = {0}, copies = {0};
    size_t done = 0;
    VEC_EACH (parameter, parameters) {
        const Field *field = &parameter->field;
        if (field->qualifiers & (IS_OUT | IS_CONST) ||
            type_innermost(field->type).kind > TYPE_STRUCT)
            continue;
        size_t start = (size_t)(parameter->tokens.items - function.items);
        tokens_append(part->arena, &out, span_slice(function, done, start));
        add_text(part, &out, "const", field->pos);
        done = start;
        if (!field->name.len)
            continue;
        const char *passed = text_format(part->arena, "mg_given_%.*s", STR_ARG(field->name));
        tokens_append(part->arena, &out, span_slice(parameter->tokens, 0, parameter->name));
        add_text(part, &out, passed, field->pos);
        done = start + parameter->name + 1;
        VEC_EACH (token, parameter->tokens)
            if (!str_in(token->text, "in flat smooth noperspective centroid sample"))
                VEC_PUSH(part->arena, copies, *token);
        add_text(part, &copies, text_format(part->arena, "= %s;", passed), field->pos);
    }
    tokens_append(part->arena, &out, span_slice(function, done, body + 1));
    if (span_is(function, body, "{"))
        tokens_append(part->arena, &out, SPAN_OF(copies));
    tokens_append(part->arena, &out, span_slice(function, body + 1, function.count));
    return SPAN_OF(out);
}

/* An interpolation qualifier on a member or a parameter is for matgen, as a semantic is. */
static void drop_interpolation(Declarators fields)
{
    VEC_EACH (field, fields)
        for (size_t i = 0; i + 1 < field->name; i++)
            if (str_in(field->tokens.items[i].text, "flat smooth noperspective centroid sample"))
                field->tokens.items[i].kind = TOKEN_DROPPED;
}

/* `name` and `body` are where those are; the second is the '{', or a prototype's ';'. */
static void read_function(Part *part, Span span, Field head, size_t name, size_t body)
{
    size_t close = span_closing(span, name + 1);
    head.name = span.items[name].text;
    head.pos = span.items[name].pos;
    read_semantics(span, close + 1, &head);
    Declarators parameters = read_fields(part, span_slice(span, name + 2, close), ",");
    drop_interpolation(parameters);
    Symbol *function =
        declare(part, SYMBOL_FUNCTION, head, with_arguments_in_order(part, span, parameters, body));
    function->has_effects = true;
    VEC_EACH (parameter, parameters) {
        parameter->field.qualifiers |= parameter->field.qualifiers & IS_OUT ? 0 : IS_IN;
        VEC_PUSH(part->arena, function->parameters,
                 symbol_create(&part->globals, SYMBOL_PARAMETER, parameter->field));
    }
}

/* Only the first symbol of a declaration is written out, and the others lead to it. */
static void declare_variables(Part *part, Span span, Declarators variables, Symbol *first)
{
    VEC_EACH (variable, variables) {
        bool is_uniform = variable->field.qualifiers & IS_UNIFORM;
        Type *type = &variable->field.type;
        if (is_uniform && type_is_number(*type) && type->scalar == SCALAR_FLOAT &&
            precision_is_medium(part, span_slice(span, 0, variables.items[0].name)))
            type->precision = PRECISION_HALF;
        Symbol *symbol = declare(part, is_uniform ? SYMBOL_UNIFORM : SYMBOL_STATIC, variable->field,
                                 first ? first->foreign : span);
        symbol->source = variable->initialiser;
        symbol->declared_with = is_uniform ? NULL : first;
        first = first ? first : symbol;
    }
}

static Struct *create_struct(Part *part, const Token *at, Declarators members)
{
    Struct *structure = NEW(part->arena, Struct);
    *structure = (Struct){at->text, at->pos, .depth = 1, .table = table_create(&part->globals)};
    VEC_EACH (member, members) {
        Type type = member->field.type;
        if (type_depth(type) >= TYPE_MAX_DEPTH || structure->size + type_size(type) > TYPE_MAX_SIZE)
            member->field.type = type = type_called(part, str_from("struct"));
        structure->size += type_size(type);
        structure->depth =
            type_depth(type) < structure->depth ? structure->depth : type_depth(type) + 1;
        VEC_PUSH(part->arena, structure->fields, member->field);
    }
    return structure;
}

/* A block of just one array without a size is a buffer of its elements. Else it holds its members
 * once, and the last may be such an array. */
static Type buffer_type(Part *part, Span span, size_t open, Field head, Declarators members)
{
    Type type, last = members.items[members.count - 1].field.type;
    type_builtin(LANGUAGE_HLSL, str_from("StructuredBuffer"), &type);
    ObjectType *buffer = type_own_object(part->arena, &type);
    Span qualifiers = span_slice(span, 0, open - 1);
    buffer->writable = !(head.qualifiers & IS_READONLY);
    buffer->packing = has_word(qualifiers, "scalar")   ? PACKING_TIGHT
                      : has_word(qualifiers, "std140") ? PACKING_STD140
                                                       : PACKING_STD430;
    buffer->is_single = members.count > 1 || last.kind != TYPE_ARRAY || last.count;
    Type whole = {TYPE_STRUCT, .structure = create_struct(part, &span.items[open - 1], members)};
    buffer->element =
        buffer->is_single ? arena_copy(part->arena, &whole, sizeof whole) : last.element;
    return type;
}

/* Why the members cannot be laid out, or NULL. */
static const char *buffer_fault(Span span, size_t open, Declarators members)
{
    size_t close = span_closing(span, open);
    if (!members.count || span.count - close > 3)
        return "a buffer block needs members, and cannot be an array";
    if (has_word(span_slice(span, 0, open), "row_major") ||
        has_word(span_slice(span, open, close), "layout"))
        return "a buffer cannot be row_major, and its members cannot have layouts of their own";
    VEC_EACH (member, members)
        if (member->field.type.kind == TYPE_ARRAY && !member->field.type.count &&
            !span_is(member->tokens, member->tokens.count - 2, "[") &&
            !span_is(member->tokens, member->name - 2, "["))
            return "the size of an array in a buffer must be a number or a constant";
    return NULL;
}

/* The resource is called what code calls it, and where code has several names, as the block is. */
static void read_buffer(Part *part, Span span, Field head, size_t open)
{
    size_t close = span_closing(span, open);
    Declarators members = read_fields(part, span_slice(span, open + 1, close), ";"),
                named = members;
    const Token *name = &span.items[span_is_name(span, close + 1) ? close + 1 : open - 1];
    const char *fault = buffer_fault(span, open, members);
    if (fault) {
        diag_error(part->diags, name->pos, ID_UNSUPPORTED, "%s", fault);
        return;
    }
    Declarator instance = {{name->text, .pos = name->pos, .type = type_called(part, name->text)},
                           .name = 0};
    if (span_is_name(span, close + 1))
        named = (Declarators){&instance, 1, 1};
    head.name = named.count == 1 ? named.items[0].field.name : name->text;
    head.pos = name->pos;
    head.type = buffer_type(part, span, open, head, members);
    Symbol *buffer = declare(part, SYMBOL_UNIFORM, head, span);
    size_t first = part->all.count;
    declare_variables(part, span_slice(span, open, span.count), named, NULL);
    part->all.items[first]->buffer = buffer;
}

static void read_struct(Part *part, Span span, Field head, size_t name, size_t open)
{
    size_t close = span_closing(span, open);
    const Token *at = &span.items[name < open ? name : open - 1];
    Declarators members = read_fields(part, span_slice(span, open + 1, close), ";"),
                variables = {0};
    drop_interpolation(members);
    Struct *structure = create_struct(part, at, members);
    head.type = (Type){TYPE_STRUCT, .structure = structure};
    Span names = span_slice(span, close + 1, span.count - 1);
    if (!span_is(span, span.count - 1, ";") ||
        (names.count && !read_declarators(part, names, 0, head, &variables)))
        diag_error(part->diags, span.items[close].pos, ID_SYNTAX, "expected ';' after the struct");
    structure->foreign =
        declare(part, SYMBOL_TYPE, (Field){at->text, {0}, at->pos, head.type, 0}, span);
    declare_variables(part, span, variables, structure->foreign);
}

/* Reads the declaration at the start of `span`, and gives its length. */
static size_t read_one(Part *part, Span span, unsigned qualifiers)
{
    Field head = {.qualifiers = qualifiers};
    size_t names = read_head(part, span, &head), type = read_qualifiers(span, &head);
    size_t stop = span_find(span, type, "{;=");
    bool braced = span_is(span, stop, "{");
    bool is_function = span_is_name(span, names) && span_is(span, names + 1, "(");
    /* After a function's body, the next ';' may be at the end of the code. */
    size_t end = braced && is_function ? span.count : span_find(span, 0, ";");
    size_t close = braced ? span_closing(span, stop) : end;
    if (close >= span.count) {
        diag_error(part->diags, span.items[braced ? stop : span.count - 1].pos, ID_SYNTAX,
                   braced ? "this '{' has no '}'" : "expected ';' or a closing bracket");
        return span.count;
    }
    Span whole = span_slice(span, 0, (end < span.count ? end : close) + 1);
    Declarators variables = {0};
    if (is_function) {
        read_function(part, span_slice(span, 0, close + 1), head, names, braced ? stop : close);
        return close + 1;
    }
    if (braced && span_is(span, type, "struct")) {
        read_struct(part, whole, head, type + 1, stop);
    } else if (braced && head.qualifiers & IS_BUFFER && stop == names && end < span.count) {
        read_buffer(part, whole, head, stop);
    } else if (braced && !qualifiers && head.qualifiers & IS_UNIFORM && stop == names) {
        if (span_is_name(span, close + 1))
            diag_error(
                part->diags, span.items[close + 1].pos, ID_UNSUPPORTED,
                "leave out the block's instance name: its members join the material's block");
        size_t first = part->all.count;
        read_all(part, span_slice(span, stop + 1, close), IS_UNIFORM);
        while (first < part->all.count)
            part->all.items[first++]->group = span.items[type].text;
        return close + 1;
    } else if (end < span.count &&
               read_declarators(part, span_slice(span, 0, end), names, head, &variables)) {
        declare_variables(part, whole, variables, NULL);
    } else {
        declare(part, SYMBOL_OTHER, (Field){.name = str_from(""), .pos = span.items[0].pos}, whole);
    }
    return whole.count;
}

static void read_all(Part *part, Span span, unsigned qualifiers)
{
    for (size_t at = 0; at < span.count;)
        at += span_is(span, at, ";") ? 1
                                     : read_one(part, span_slice(span, at, span.count), qualifiers);
}

void foreign_read(Part *part, Span tokens)
{
    read_all(part, tokens, 0);
}
