#include "language/glsl/write.h"

#include "language/glsl/precision.h"
#include "language/glsl/write_expression.h"
#include "language/symbols.h"

#include <stdlib.h>

typedef struct {
    Writer writer;
    const Symbol *function;
    Tokens lines; /* of the declaration being written */
    int indent;
    Tokens restarts; /* statements that give each variable its first value again */
    bool can_restart;
} Printer;

static void write_stmts(Printer *printer, const Stmt *stmt);

static void print(Printer *printer, Pos pos, const char *format, ...) PRINTF_LIKE(3, 4);
static void print(Printer *printer, Pos pos, const char *format, ...)
{
    enum { DEEPEST = 16 };
    Arena *arena = printer->writer.arena;
    va_list args;
    va_start(args, format);
    const char *text = text_vformat(arena, format, args);
    va_end(args);
    int indent = printer->indent < DEEPEST ? printer->indent : DEEPEST;
    writer_add_line(&printer->writer, &printer->lines, pos,
                    text_format(arena, "%*s%s", 4 * indent, "", text));
}

static const char *text_of(Printer *printer, const Expr *expr)
{
    return expr ? write_expression(&printer->writer, expr).text : "";
}

static void write_block(Printer *printer, const Stmt *body)
{
    printer->indent++;
    write_stmts(printer, body);
    printer->indent--;
}

static const char *initial_value(Printer *printer, const Symbol *variable)
{
    return write_value(&printer->writer, variable->value, variable->self.qualifiers & IS_PRECISE)
        .text;
}

static void write_local(Printer *printer, const Symbol *variable)
{
    Writer *writer = &printer->writer;
    Pos pos = variable->self.pos;
    const char *value = variable->value ? initial_value(printer, variable) : NULL;
    if (variable->kind == SYMBOL_LOCAL) {
        print(printer, pos, "%s %s%s%s;", glsl_declared_type(writer, variable->self.type),
              naming_add_local(writer->naming, variable, variable->self.name), value ? " = " : "",
              value ? value : "");
    } else if (value) { /* a static, which is set the first time */
        const char *name = naming_get(writer->naming, variable);
        print(printer, pos, "if (!mg_set_%s) { mg_set_%s = true; %s = %s; }", name, name, name,
              value);
    }
}

/* Direct3D ends a loop with [unroll(N)] after N turns, or a `do` after N more. Its compiler can
 * count those only in a `for`. */
static void write_loop(Printer *printer, const Stmt *loop, const char *hint)
{
    Pos pos = loop->at->pos;
    const char *test = text_of(printer, loop->value), *step = text_of(printer, loop->step);
    const char *turn =
        loop->turns ? piece_temporary(&printer->writer, type_vector(SCALAR_INT, 1), false).text
                    : "";
    if (loop->turns)
        print(printer, pos, "%s = 0;", turn);
    if (loop->kind == STMT_DO && loop->turns)
        print(printer, pos, "%sfor (; %s <= %d; %s++) { if (%s > 0) { if (!%s) break; }", hint,
              turn, loop->turns, turn, turn, test);
    else if (loop->kind == STMT_DO)
        print(printer, pos, "%sdo {", hint);
    else if (loop->turns)
        print(printer, pos, "%sfor (; %s < %d; %s++%s%s) { if (!%s) break;", hint, turn,
              loop->turns, turn, *step ? ", " : "", step, *test ? test : "true");
    else
        print(printer, pos, "%sfor (; %s; %s) {", hint, test, step);
    write_block(printer, loop->body);
    if (loop->kind != STMT_DO || loop->turns)
        print(printer, pos, "}");
    else
        print(printer, pos, "} while (%s);", test);
}

static void write_stmt(Printer *printer, const Stmt *stmt)
{
    static const char *const HINTS[] = {[HINT_NONE] = "",
                                        [HINT_UNROLL] = "[[unroll]] ",
                                        [HINT_LOOP] = "[[dont_unroll]] ",
                                        [HINT_FLATTEN] = "[[flatten]] ",
                                        [HINT_BRANCH] = "[[dont_flatten]] "};
    Pos pos = stmt->at->pos;
    switch (stmt->kind) {
    case STMT_EXPRESSION:
        print(printer, pos, "%s;", text_of(printer, stmt->value));
        return;
    case STMT_DECLARE:
        write_local(printer, stmt->variable);
        return;
    case STMT_FOR:
    case STMT_DO:
        write_loop(printer, stmt, HINTS[stmt->hint]);
        return;
    case STMT_CASE:
        print(printer, pos, stmt->value ? "case %s:" : "default%s:", text_of(printer, stmt->value));
        return;
    case STMT_RETURN:
        print(printer, pos, "return %s;",
              stmt->value ? write_value(&printer->writer, stmt->value,
                                        printer->function->self.qualifiers & IS_PRECISE)
                                .text
                          : "");
        return;
    case STMT_BLOCK:
        print(printer, pos, "{");
        break;
    case STMT_IF:
    case STMT_SWITCH:
        print(printer, pos, "%s%.*s (%s) {%s", HINTS[stmt->hint], STR_ARG(stmt->at->text),
              text_of(printer, stmt->value),
              stmt->kind == STMT_SWITCH && !stmt->body ? " default:" : "");
        break;
    default:
        print(printer, pos, "%.*s;", STR_ARG(stmt->at->text));
        return;
    }
    write_block(printer, stmt->body);
    if (stmt->otherwise) {
        print(printer, pos, "} else {");
        write_block(printer, stmt->otherwise);
    }
    print(printer, pos, stmt->kind == STMT_SWITCH ? "break; }" : "}");
}

static void write_stmts(Printer *printer, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next)
        write_stmt(printer, stmt);
}

static void write_function(Printer *printer, const Symbol *function, const char *name)
{
    Writer *writer = &printer->writer;
    printer->function = function;
    map_add(&writer->written, KEY_OF(function));
    naming_start_function(writer->naming);
    writer->temporary_count = 0;
    print(printer, function->self.pos, "%s {", write_signature(writer, function, name, true));
    write_block(printer, function->body);
    print(printer, function->self.pos, "}");
    Str *first = &printer->lines.items[0].text;
    if (writer->temporaries.len)
        *first = str_from(text_format(writer->arena, "%s %s", first->ptr, writer->temporaries.ptr));
}

static void add_restart(Printer *printer, Pos pos, const char *name, const char *value)
{
    if (printer->can_restart)
        writer_add_line(&printer->writer, &printer->restarts, pos,
                        text_format(printer->writer.arena, "    %s = %s;", name, value));
}

/* The library's statics start undefined, so that an output which is never set can be told. */
static void write_static(Printer *printer, const Symbol *variable, size_t place)
{
    Writer *writer = &printer->writer;
    const char *name = naming_get(writer->naming, variable), *value = NULL;
    Pos pos = variable->self.pos;
    if (variable->self.qualifiers & IS_SHARED) {
        print(printer, pos, "shared %s %s;", glsl_type(writer, variable->self.type), name);
        return;
    }
    /* Its temporaries are global, and so need names that nothing else has. */
    naming_start_function(writer->naming);
    writer->temporary_prefix = text_format(writer->arena, "mg_g%zu_", place);
    if (variable->value && !variable->function)
        value = initial_value(printer, variable);
    else if (variable->self.type.kind == TYPE_SAMPLER &&
             map_get(&writer->reach->samplers, KEY_OF(variable)))
        value = map_get(&writer->reach->samplers, KEY_OF(variable));
    else if (pos_is_users(pos) ||
             (variable->self.type.kind == TYPE_SAMPLER && writer->reach->samplers.count))
        value = piece_zero(writer, variable->self.type).text;
    writer->temporary_prefix = NULL;
    if (variable->value && variable->function) {
        print(printer, pos, "bool mg_set_%s = false;", name);
        add_restart(printer, pos, text_format(writer->arena, "mg_set_%s", name), "false");
    }
    if (value && (pos_is_users(pos) || (variable->value && variable->value->kind != EXPR_CONSTANT)))
        add_restart(printer, pos, name, value);
    print(printer, pos, "%s%s %s%s%s;", buf_str(&writer->temporaries).ptr,
          glsl_declared_type(writer, variable->self.type), name, value ? " = " : "",
          value ? value : "");
}

static void write_foreign(Printer *printer, const Symbol *symbol)
{
    Writer *writer = &printer->writer;
    if (symbol->buffer)
        print(printer, symbol->self.pos, "%s", reach_external(writer->reach, symbol->buffer)->head);
    VEC_EACH (token, symbol->foreign) {
        bool is_main = str_is(token->text, "main");
        const Symbol *named =
            token->kind == TOKEN_NAME
                ? table_look_up(symbol->table, token, is_main ? WANT_FUNCTION : WANT_TYPE, SIZE_MAX)
                : NULL;
        Token copy = *token;
        if (named && is_main && naming_get(writer->naming, named))
            copy.text = str_from(naming_get(writer->naming, named));
        else if (named && !is_main && naming_get(writer->naming, named->self.type.structure))
            glsl_type(writer, named->self.type); /* declares a struct of ours */
        if (token->kind != TOKEN_DROPPED)
            VEC_PUSH(writer->arena, printer->lines, copy);
    }
}

/* GLSL takes a list in braces only in a declaration, so the value passes through a local. */
static void restart_foreign(Printer *printer, const Symbol *variable)
{
    Writer *writer = &printer->writer;
    if (!printer->can_restart || variable->kind != SYMBOL_STATIC || !variable->source.count ||
        variable->self.qualifiers & IS_CONST)
        return;
    Pos pos = variable->self.pos;
    bool is_list = span_is(variable->source, 0, "{");
    const char *name = naming_get(writer->naming, variable);
    writer_add_line(writer, &printer->restarts, pos,
                    is_list
                        ? text_format(writer->arena,
                                      "    { %s mg_first =", glsl_type(writer, variable->self.type))
                        : text_format(writer->arena, "    %s =", name));
    tokens_append(writer->arena, &printer->restarts, variable->source);
    writer_add_line(writer, &printer->restarts, pos,
                    is_list ? text_format(writer->arena, "; %s = mg_first; }", name) : ";");
}

/* A uniform that the code assigns to is a copy. */
static void prepare_restart(Printer *printer, Tokens *out)
{
    Writer *writer = &printer->writer;
    VEC_EACH (symbol, writer->reach->symbols)
        printer->can_restart |= str_is((*symbol)->self.name, RESTART_FUNCTION);
    if (!printer->can_restart)
        return;
    for (size_t i = 0; i < writer->reach->externals.count; i++) {
        const External *use = writer->reach->externals.items[i];
        const Field *self = &use->symbol->self;
        if (!use->is_written || !type_is_number(type_innermost(self->type)))
            continue;
        const char *first = text_format(writer->arena, "mg_first%zu", i);
        writer_add_line(writer, out, self->pos,
                        text_format(writer->arena, "%s %s = %s;", glsl_type(writer, self->type),
                                    first, use->name));
        add_restart(printer, self->pos, use->name, first);
    }
    writer_add_line(writer, out, (Pos){0}, "void " RESTART_FUNCTION "();");
}

typedef struct {
    const Symbol *symbol;
    size_t keys[4];
} Ranked;

static int compare_ranks(const void *a, const void *b)
{
    const size_t *left = ((const Ranked *)a)->keys, *right = ((const Ranked *)b)->keys;
    size_t i = 0;
    while (i < 3 && left[i] == right[i])
        i++;
    return (left[i] > right[i]) - (left[i] < right[i]);
}

/* Outer parts first, and each in its own order, in which its statics are initialised. */
static Ranked *in_order(Arena *arena, const Symbols *symbols)
{
    Ranked *ranked = NEW_ARRAY(arena, Ranked, symbols->count);
    for (size_t i = 0; i < symbols->count; i++) {
        const Symbol *symbol = symbols->items[i];
        const Part *part = symbol->table->part;
        ranked[i] = (Ranked){symbol,
                             {(part->outer != NULL) + (part->users != NULL), symbol->defined,
                              symbol->kind == SYMBOL_FUNCTION, i}};
    }
    qsort(ranked, symbols->count, sizeof *ranked, compare_ranks);
    return ranked;
}

/* GLSL's own buffer blocks stay where they are, after the structs that they hold. */
static void write_buffers(Writer *writer)
{
    VEC_EACH (entry, writer->reach->externals) {
        const Field *self = &(*entry)->symbol->self;
        if (self->type.kind != TYPE_BUFFER || self->qualifiers & IS_BUFFER)
            continue;
        const char *element = glsl_type(writer, *self->type.object->element);
        writer_add_line(writer, writer->out, self->pos,
                        text_format(writer->arena, "%s { %s %s[]; };", (*entry)->head, element,
                                    (*entry)->name));
    }
}

static void start_declaration(Printer *printer)
{
    printer->lines.count = 0;
    printer->writer.temporaries = (Buf){.arena = printer->writer.arena};
}

void glsl_write(Arena *arena, const Reach *reach, Tokens *out)
{
    Printer printer = {
        .writer = {arena, reach, naming_create(arena, reach), out, .written = {.arena = arena}}};
    Writer *writer = &printer.writer;
    write_buffers(writer);
    const Ranked *ranked = in_order(arena, &reach->symbols);
    prepare_restart(&printer, out);
    for (size_t i = 0; i < reach->symbols.count; i++) {
        const Symbol *symbol = ranked[i].symbol;
        /* Foreign code may have changed them, for itself. */
        if (reach->keeps_halves && i && symbol->table->part != ranked[i - 1].symbol->table->part)
            writer_add_line(writer, out, (Pos){0}, PRECISION_DEFAULTS);
        start_declaration(&printer);
        if (symbol_is_foreign(symbol) && !symbol->declared_with)
            write_foreign(&printer, symbol);
        else if (symbol->kind == SYMBOL_FUNCTION && symbol->source.count &&
                 !function_takes_storage(symbol))
            write_function(&printer, symbol, naming_get(writer->naming, symbol));
        else if (symbol->kind != SYMBOL_FUNCTION && !symbol_is_foreign(symbol))
            write_static(&printer, symbol, i);
        if (symbol_is_foreign(symbol))
            restart_foreign(&printer, symbol);
        tokens_append(arena, out, SPAN_OF(printer.lines));
    }
    for (size_t i = 0; i < writer->copies.count; i++) {
        start_declaration(&printer);
        writer->copy = writer->copies.items[i];
        write_function(&printer, writer->copy.function, writer->copy.name);
        tokens_append(arena, out, SPAN_OF(printer.lines));
    }
    if (!printer.can_restart)
        return;
    writer_add_line(&printer.writer, out, (Pos){0}, "void " RESTART_FUNCTION "() {");
    tokens_append(arena, out, SPAN_OF(printer.restarts));
    writer_add_line(&printer.writer, out, (Pos){0}, "}");
}
