/* Declares names and finds them again. */
#ifndef MATGEN_LANGUAGE_SYMBOLS_H
#define MATGEN_LANGUAGE_SYMBOLS_H

#include "language/tree.h"

/* Sets of kinds. Unlike in C, a variable hides no function or type from a place that needs one. */
enum {
    WANT_FUNCTION = 1 << SYMBOL_FUNCTION,
    WANT_TYPE = 1 << SYMBOL_TYPE,
    WANT_SCOPE = WANT_TYPE | 1 << SYMBOL_NAMESPACE,
    WANT_ANY = 0xFFFF,
    WANT_VARIABLE = WANT_ANY & ~(WANT_FUNCTION | WANT_SCOPE),
};

Part *part_create(Arena *arena, Diags *diags, Part *outer); /* `outer` may be NULL */
SymbolTable *table_create(SymbolTable *enclosing);

/* A symbol that no name leads to. */
Symbol *symbol_create(SymbolTable *table, SymbolKind kind, Field self);
void table_add(SymbolTable *table, Symbol *symbol);
/* Both, and it becomes the part's next declaration. */
Symbol *symbol_declare(SymbolTable *table, SymbolKind kind, Field self);
void table_forget(SymbolTable *table, Str name);

/* The last of that name and of a `wanted` kind, in the table or its struct's bases. What was
 * declared after `horizon` does not count. */
Symbol *table_find(const SymbolTable *table, Str name, unsigned wanted, size_t horizon);
/* The same, on through the enclosing tables, the outer part and the supplier. */
Symbol *table_look_up(SymbolTable *table, const Token *name, unsigned wanted, size_t horizon);
/* What the part declares, else what the outer part does, else NULL. */
Symbol *part_find(const Part *part, Str name, unsigned wanted);
/* `function` and its namesakes, the outer part's included, the most favoured first. */
Symbols symbol_overloads(Arena *arena, Symbol *function, size_t horizon);
/* Adds the names that code in `table` could have meant. */
void table_list_names(Arena *arena, const SymbolTable *table, unsigned wanted, Names *names);

bool symbol_same_parameters(const Symbol *a, const Symbol *b, bool (*same)(Type, Type));

bool pos_is_users(Pos pos);
/* Reports at the user's token, with the macros and includes that led there. */
void part_report(const Part *part, Diags *diags, Severity severity, const Token *at, DiagId id,
                 const char *message);

#endif
