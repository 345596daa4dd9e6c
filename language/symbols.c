#include "language/symbols.h"

Part *part_create(Arena *arena, Diags *diags, Part *outer)
{
    Part *part = NEW(arena, Part);
    *part = (Part){.arena = arena,
                   .diags = diags,
                   .globals = {.part = part, .by_name = {.arena = arena}},
                   .outer = outer};
    return part;
}

SymbolTable *table_create(SymbolTable *enclosing)
{
    Part *part = enclosing->part;
    SymbolTable *table = NEW(part->arena, SymbolTable);
    *table = (SymbolTable){.part = part, .enclosing = enclosing, .by_name = {.arena = part->arena}};
    return table;
}

Symbol *symbol_create(SymbolTable *table, SymbolKind kind, Field self)
{
    Symbol *symbol = NEW(table->part->arena, Symbol);
    symbol->kind = kind;
    symbol->self = self;
    symbol->table = table;
    return symbol;
}

void table_add(SymbolTable *table, Symbol *symbol)
{
    symbol->previous = map_get(&table->by_name, symbol->self.name);
    map_put(&table->by_name, symbol->self.name, symbol);
    VEC_PUSH(table->part->arena, table->all, symbol);
}

Symbol *symbol_declare(SymbolTable *table, SymbolKind kind, Field self)
{
    Symbol *symbol = symbol_create(table, kind, self);
    VEC_PUSH(table->part->arena, table->part->all, symbol);
    symbol->declared = symbol->defined = table->part->all.count;
    table_add(table, symbol);
    return symbol;
}

void table_forget(SymbolTable *table, Str name)
{
    map_put(&table->by_name, name, NULL);
}

/* A method sees all of its struct. */
static bool is_visible(const Symbol *symbol, unsigned wanted, size_t horizon)
{
    return wanted >> symbol->kind & 1 && (symbol->declared <= horizon || symbol->table->structure);
}

Symbol *table_find(const SymbolTable *table, Str name, unsigned wanted, size_t horizon)
{
    for (Symbol *symbol = map_get(&table->by_name, name); symbol; symbol = symbol->previous)
        if (is_visible(symbol, wanted, horizon))
            return symbol;
    const Struct *base = table->structure ? struct_base(table->structure) : NULL;
    return base ? table_find(base->table, name, wanted, horizon) : NULL;
}

Symbol *table_look_up(SymbolTable *table, const Token *name, unsigned wanted, size_t horizon)
{
    Part *part = table->part;
    for (; table; table = table->enclosing) {
        Symbol *symbol = table_find(table, name->text, wanted, horizon);
        if (symbol)
            return symbol;
    }
    if (name->users && part->users)
        return table_look_up(&part->users->globals, name, wanted, SIZE_MAX);
    Symbol *outer = part->outer ? part_find(part->outer, name->text, wanted) : NULL;
    bool may_be_supplied = part->supplier && wanted & 1 << SYMBOL_UNIFORM;
    return may_be_supplied ? part->supplier(part->context, part, name, outer) : outer;
}

Symbol *part_find(const Part *part, Str name, unsigned wanted)
{
    Symbol *symbol = table_find(&part->globals, name, wanted, SIZE_MAX);
    return symbol || !part->outer ? symbol : part_find(part->outer, name, wanted);
}

/* An inner part's function hides an outer one that differs from it only in precision. */
static bool is_hidden(const Symbol *function, Symbol *const *inner, size_t count)
{
    bool hidden = false;
    for (size_t i = 0; i < count; i++)
        hidden |= symbol_same_parameters(inner[i], function, type_same);
    return hidden;
}

Symbols symbol_overloads(Arena *arena, Symbol *function, size_t horizon)
{
    Symbols overloads = {0};
    while (function) {
        size_t first = overloads.count;
        for (Symbol *other = function; other; other = other->previous)
            if ((other == function || is_visible(other, WANT_FUNCTION, horizon)) &&
                !is_hidden(other, overloads.items, first))
                VEC_PUSH(arena, overloads, other);
        for (size_t i = first, k = overloads.count - 1; i < k; i++, k--) {
            Symbol *later = overloads.items[i];
            overloads.items[i] = overloads.items[k];
            overloads.items[k] = later;
        }
        const Part *outer = function->table->enclosing ? NULL : function->table->part->outer;
        function = outer ? part_find(outer, function->self.name, WANT_FUNCTION) : NULL;
        horizon = SIZE_MAX;
    }
    return overloads;
}

void table_list_names(Arena *arena, const SymbolTable *table, unsigned wanted, Names *names)
{
    const Part *part = table->part;
    bool sees_private = part->users != NULL;
    if (wanted & 1 << SYMBOL_UNIFORM && part->list_supplied)
        part->list_supplied(part->context, arena, names);
    while (table) {
        VEC_EACH (symbol, table->all)
            if (wanted >> (*symbol)->kind & 1 &&
                (sees_private || !str_starts_with((*symbol)->self.name, "mg_")))
                VEC_PUSH(arena, *names, str_dup(arena, (*symbol)->self.name));
        const Part *outer = table->part->outer;
        table = table->enclosing ? table->enclosing : outer ? &outer->globals : NULL;
    }
}

bool symbol_same_parameters(const Symbol *a, const Symbol *b, bool (*same)(Type, Type))
{
    bool equal = a->parameters.count == b->parameters.count;
    for (size_t i = 0; equal && i < a->parameters.count; i++)
        equal = same(a->parameters.items[i]->self.type, b->parameters.items[i]->self.type);
    return equal;
}

bool pos_is_users(Pos pos)
{
    return pos.source && !pos.source->builtin;
}

void part_report(const Part *part, Diags *diags, Severity severity, const Token *at, DiagId id,
                 const char *message)
{
    Pos pos = at->pos;
    for (const Origin *origin = at->origin; origin && !pos_is_users(pos); origin = origin->outer)
        pos = origin->pos;
    size_t before = diags->all.count;
    diag_add(diags, (Diagnostic){severity, pos_is_users(pos) || !part->pos.source ? pos : part->pos,
                                 id, message});
    if (pos_is_users(at->pos) && diags->all.count > before)
        origin_explain(diags, at->origin);
}
