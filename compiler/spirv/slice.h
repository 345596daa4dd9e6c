/* What some values are made from, followed backwards through memory and calls. A node is an id, or
 * a member of a struct type, which stands for that member of every such struct. The order of stores
 * and the place of a call are not told apart, so a slice may hold too much, and never too little.
 */
#ifndef MATGEN_COMPILER_SPIRV_SLICE_H
#define MATGEN_COMPILER_SPIRV_SLICE_H

#include "compiler/spirv/flow.h"

typedef uint32_t SliceNode;

typedef struct {
    Flow *flow;
    SliceNode *first_members; /* by the id of a struct type */
    SliceNode count;
    Inst ***functions; /* by block: its BasicBlock `function` */
    Inst ***headers;   /* the same, by the id of a function */
    bool *marked;      /* by node; a function's stands for its result */
    bool changed;      /* set with each new mark, for the caller to clear */
} Slice;

Slice slice_create(Flow *flow); /* after the fold */
void slice_mark(Slice *slice, SliceNode node);
/* Marks what the instruction takes, if it is a `root` or gives something marked, and says whether
 * it did. Repeat it over all the code until nothing has `changed`. */
bool slice_step(Slice *slice, const Inst *inst, bool root);

/* The variable or parameter that a pointer leads into. */
const Inst *slice_root(const Slice *slice, Id pointer);
/* The innermost member that it leads into, or else that root. */
SliceNode slice_place(const Slice *slice, Id pointer);
/* The same for an OpCompositeExtract or OpCompositeInsert; 0 when it passes no struct. */
SliceNode slice_part(const Slice *slice, const Inst *inst);

#endif
