#include "generator/code.h"

const Decl *unit_find(const Unit *unit, Str name, DeclKind kind)
{
    const Decl *decl = decls_find(unit->decls, name, kind);
    return decl ? decl : decls_find(unit->library->decls, name, kind);
}
