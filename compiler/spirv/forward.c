/* The blocks must be in an order in which only a loop's back edge leads backwards. Then the last
 * write before a read is the only one that it sees, if that write dominates the read and no later
 * one can come round a loop. A first walk finds the variables for which that fails. */
#include "compiler/spirv/forward.h"

#include "compiler/spirv/flow.h"

enum { MOST_PARTS = 100, MOST_MADE = 1 << 18, DEEPEST = 16 };

/* What a variable, or a member or element of one, holds. */
typedef struct Held {
    Id type, value;     /* 0 before any write */
    size_t block;       /* of that write */
    struct Held *parts; /* once one has been written alone; they then count instead */
} Held;

typedef struct {
    Held held;
    size_t frozen_until; /* the end of a loop that has read a value from before it */
    bool stays;
} Variable;

/* A pointer into a variable. */
typedef struct {
    Variable *variable;
    uint32_t path[DEEPEST];
    size_t depth;
} Place;

typedef struct {
    size_t dominator; /* 0 for the first, and for one that cannot be reached */
    size_t loop_end;  /* for a header: the last block that leads back to it */
    size_t loop;      /* the innermost header whose loop reaches this far, or 0 */
    size_t outer;     /* for a header: the same, without itself */
    bool reached;
} Block;

typedef struct {
    Module *module;
    Inst **first, **end; /* the function */
    Id bound;            /* of the ids that these tables have */
    Place **places;
    Id *replacements, *undefined; /* the second by type */
    Block *blocks;
    size_t block, made;
    bool rewrites; /* it is the second walk */
    VEC(Inst *) globals, code;
} Forwarder;

static bool dominates(const Forwarder *forwarder, size_t earlier, size_t later)
{
    while (later > earlier)
        later = forwarder->blocks[later].dominator;
    return later == earlier;
}

static bool add_edge(Forwarder *forwarder, size_t from, size_t to)
{
    Block *target = &forwarder->blocks[to];
    if (to <= from) {
        target->loop_end = from;
        return !forwarder->blocks[from].reached || (to && dominates(forwarder, to, from));
    }
    if (!forwarder->blocks[from].reached)
        return true;
    size_t other = target->reached ? target->dominator : from;
    while (from != other) {
        size_t *later = from > other ? &from : &other;
        *later = forwarder->blocks[*later].dominator;
    }
    target->dominator = from;
    return target->reached = true;
}

/* False when they are not in such an order. */
static bool find_blocks(Forwarder *forwarder)
{
    size_t count = 0, block = 0;
    for (Inst **at = forwarder->first; at < forwarder->end; at++)
        if ((*at)->op == SpvOpLabel)
            (*at)->block = (int)count++;
    Block *blocks = forwarder->blocks = NEW_ARRAY(forwarder->module->arena, Block, count);
    blocks[0].reached = true;
    for (Inst **at = forwarder->first; at < forwarder->end; at++) {
        const Inst *inst = *at;
        block = inst->op == SpvOpLabel ? (size_t)inst->block : block;
        for (size_t i = exit_first_label(inst); i < inst->count; i++)
            if (inst->is_id[i] &&
                !add_edge(forwarder, block, (size_t)forwarder->module->defs[inst->args[i]]->block))
                return false;
    }
    for (size_t i = 1, loop = 0; i < count; i++) {
        while (loop && blocks[loop].loop_end < i)
            loop = blocks[loop].outer;
        blocks[i].outer = loop;
        blocks[i].loop = loop = blocks[i].loop_end ? i : loop;
    }
    return true;
}

/* Of a struct or an array, else 0. Vectors and matrices are held whole. */
static size_t part_count(const Module *module, Id type)
{
    const Inst *inst = module->defs[type];
    const Inst *length = inst->op == SpvOpTypeArray ? module->defs[inst->args[1]] : NULL;
    if (length)
        return length->op == SpvOpConstant ? length->args[0] : SIZE_MAX;
    return inst->op == SpvOpTypeStruct ? inst->count : 0;
}

static Id part_type(const Module *module, Id type, size_t index)
{
    const Inst *inst = module->defs[type];
    return inst->args[inst->op == SpvOpTypeStruct ? index : 0];
}

static Id define(Forwarder *forwarder, Inst *inst)
{
    if (forwarder->module->bound == forwarder->module->capacity)
        module_reserve(forwarder->module);
    return module_define(forwarder->module, inst);
}

/* The first walk only counts, and gives some id. */
static Id make(Forwarder *forwarder, SpvOp op, Id type, const uint32_t *args, size_t count,
               size_t ids)
{
    forwarder->made += 1 + count;
    if (!forwarder->rewrites)
        return type;
    Inst *inst = inst_create(forwarder->module, op, type, args, count, ids);
    VEC_PUSH(forwarder->module->arena, forwarder->code, inst);
    return define(forwarder, inst);
}

static Id undefined(Forwarder *forwarder, Id type)
{
    if (forwarder->rewrites && !forwarder->undefined[type]) {
        Inst *inst = inst_create(forwarder->module, SpvOpUndef, type, &type, 0, 0);
        VEC_PUSH(forwarder->module->arena, forwarder->globals, inst);
        forwarder->undefined[type] = define(forwarder, inst);
    }
    return forwarder->rewrites ? forwarder->undefined[type] : type;
}

/* Looks through what was only put together from its parts. */
static Id extract(Forwarder *forwarder, Id type, Id from, const uint32_t *path, size_t depth)
{
    Module *module = forwarder->module;
    for (; depth && module->defs[from]->op == SpvOpCompositeConstruct &&
           part_count(module, module->defs[from]->type);
         depth--)
        from = module->defs[from]->args[*path++];
    if (!depth)
        return from;
    uint32_t args[1 + DEEPEST] = {from};
    memcpy(args + 1, path, depth * sizeof *path);
    return make(forwarder, SpvOpCompositeExtract, type, args, 1 + depth, 1);
}

/* Its value, or 0 before any write. */
static Id look_at(Forwarder *forwarder, Variable *variable, const Held *held)
{
    const Block *blocks = forwarder->blocks;
    variable->stays |= !dominates(forwarder, held->block, forwarder->block);
    for (size_t loop = blocks[forwarder->block].loop; loop > held->block; loop = blocks[loop].outer)
        if (blocks[loop].loop_end > variable->frozen_until)
            variable->frozen_until = blocks[loop].loop_end;
    return held->value;
}

static Id read_whole(Forwarder *forwarder, Variable *variable, const Held *held)
{
    if (!held->parts)
        return look_at(forwarder, variable, held) ? held->value : undefined(forwarder, held->type);
    size_t count = part_count(forwarder->module, held->type);
    Id parts[MOST_PARTS];
    for (size_t i = 0; i < count; i++)
        parts[i] = read_whole(forwarder, variable, &held->parts[i]);
    return make(forwarder, SpvOpCompositeConstruct, held->type, parts, count, count);
}

static Id read_place(Forwarder *forwarder, const Place *place, Id type)
{
    const Held *held = &place->variable->held;
    size_t at = 0;
    for (; at < place->depth && held->parts; at++)
        held = &held->parts[place->path[at]];
    if (at == place->depth)
        return read_whole(forwarder, place->variable, held);
    Id value = look_at(forwarder, place->variable, held);
    return value ? extract(forwarder, type, value, place->path + at, place->depth - at)
                 : undefined(forwarder, type);
}

/* The other parts are taken out here, so from now on they count as written here. */
static void split(Forwarder *forwarder, Variable *variable, Held *held)
{
    Module *module = forwarder->module;
    size_t count = part_count(module, held->type);
    Id whole = held->value ? look_at(forwarder, variable, held) : 0;
    forwarder->made += count;
    held->parts = NEW_ARRAY(module->arena, Held, count);
    for (uint32_t i = 0; i < count; i++) {
        Id type = part_type(module, held->type, i);
        held->parts[i] = (Held){type, whole ? extract(forwarder, type, whole, &i, 1) : 0,
                                .block = whole ? forwarder->block : 0};
    }
}

static void write_place(Forwarder *forwarder, const Place *place, Id value)
{
    Variable *variable = place->variable;
    Held *held = &variable->held;
    size_t at = 0;
    for (; at < place->depth && part_count(forwarder->module, held->type); at++) {
        if (!held->parts)
            split(forwarder, variable, held);
        held = &held->parts[place->path[at]];
    }
    if (at < place->depth) {
        uint32_t args[2 + DEEPEST] = {value, read_whole(forwarder, variable, held)};
        memcpy(args + 2, place->path + at, (place->depth - at) * sizeof *args);
        value = make(forwarder, SpvOpCompositeInsert, held->type, args, 2 + place->depth - at, 2);
    }
    variable->stays |= variable->frozen_until && forwarder->block <= variable->frozen_until;
    *held = (Held){held->type, value, .block = forwarder->block};
}

static Place *place_of(const Forwarder *forwarder, Id id)
{
    return id < forwarder->bound ? forwarder->places[id] : NULL;
}

/* Its variable stays unless each index is a constant that is within its bounds. */
static void note_chain(Forwarder *forwarder, const Inst *chain, const Place *base)
{
    Module *module = forwarder->module;
    Place *place = forwarder->places[chain->id] = arena_copy(module->arena, base, sizeof *base);
    Id type = module->defs[module->defs[chain->args[0]]->type]->args[1];
    for (size_t i = 1; i < chain->count && !place->variable->stays; i++) {
        const Inst *index = module->defs[chain->args[i]];
        size_t count =
            part_count(module, type) ? part_count(module, type) : module->defs[type]->args[1];
        if (index->op != SpvOpConstant || index->args[0] >= count || count > MOST_PARTS ||
            place->depth == DEEPEST) {
            place->variable->stays = true;
        } else {
            place->path[place->depth++] = index->args[0];
            type = part_type(module, type, index->args[0]);
        }
    }
}

/* Finds the places, and the variables that are used in any other way than to load and store. */
static void find_places(Forwarder *forwarder)
{
    Module *module = forwarder->module;
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        bool inside = entry >= forwarder->first && entry < forwarder->end;
        if (inst->op == SpvOpVariable &&
            inst->args[0] == (inside ? SpvStorageClassFunction : SpvStorageClassPrivate)) {
            Place *place = forwarder->places[inst->id] = NEW(module->arena, Place);
            place->variable = NEW(module->arena, Variable);
        }
        bool plain = inside && (inst->op == SpvOpLoad || inst->op == SpvOpStore ||
                                inst->op == SpvOpAccessChain);
        for (size_t i = plain; i < inst->count && !op_is_annotation(inst->op); i++)
            if (inst->is_id[i] && place_of(forwarder, inst->args[i]))
                place_of(forwarder, inst->args[i])->variable->stays = true;
        if (inst->op == SpvOpAccessChain && place_of(forwarder, inst->args[0]))
            note_chain(forwarder, inst, place_of(forwarder, inst->args[0]));
    }
}

/* Of a variable that goes; else NULL. */
static Place *forwarded(const Forwarder *forwarder, Id id)
{
    Place *place = place_of(forwarder, id);
    return place && !place->variable->stays ? place : NULL;
}

static void empty_variables(Forwarder *forwarder)
{
    Module *module = forwarder->module;
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        const Place *place = inst->op == SpvOpVariable ? forwarded(forwarder, inst->id) : NULL;
        if (place)
            *place->variable = (Variable){.held = {module->defs[inst->type]->args[1],
                                                   .value = inst->count > 1 ? inst->args[1] : 0}};
    }
}

/* True when the instruction is no longer needed. */
static bool visit(Forwarder *forwarder, const Inst *inst)
{
    if (inst->op == SpvOpLabel)
        forwarder->block = (size_t)inst->block;
    const Place *place = inst->op == SpvOpLoad || inst->op == SpvOpStore
                             ? forwarded(forwarder, inst->args[0])
                             : NULL;
    Id value = 0;
    if (place && inst->op == SpvOpStore)
        write_place(forwarder, place, inst->args[1]);
    else if (place)
        value = read_place(forwarder, place, inst->type);
    else if (forwarder->rewrites && inst->op == SpvOpCompositeExtract && inst->count <= DEEPEST)
        value = extract(forwarder, inst->type, inst->args[0], inst->args + 1, inst->count - 1U);
    forwarder->replacements[inst->id] = forwarder->rewrites ? value : 0;
    return place || value || forwarded(forwarder, inst->id);
}

static void rewrite(Forwarder *forwarder)
{
    Module *module = forwarder->module;
    forwarder->rewrites = true;
    for (Inst **at = module->insts.items; at < forwarder->first; at++) {
        Inst *inst = *at;
        if (!forwarded(forwarder, op_is_annotation(inst->op) ? inst->args[0] : inst->id))
            VEC_PUSH(module->arena, forwarder->globals, inst);
    }
    for (Inst **at = forwarder->first; at < module->insts.items + module->insts.count; at++) {
        Inst *inst = *at;
        for (size_t i = 0; i < inst->count; i++)
            if (inst->is_id[i] && forwarder->replacements[inst->args[i]])
                inst->args[i] = forwarder->replacements[inst->args[i]];
        if (at >= forwarder->end || !visit(forwarder, inst))
            VEC_PUSH(module->arena, forwarder->code, inst);
    }
    VEC_EACH (inst, forwarder->code)
        VEC_PUSH(module->arena, forwarder->globals, *inst);
    module->insts.items = forwarder->globals.items;
    module->insts.count = module->insts.capacity = forwarder->globals.count;
}

void forward_variables(Module *module)
{
    Forwarder forwarder = {module,
                           module->insts.items,
                           .bound = module->bound,
                           .places = NEW_ARRAY(module->arena, Place *, module->bound),
                           .replacements = NEW_ARRAY(module->arena, Id, module->bound),
                           .undefined = NEW_ARRAY(module->arena, Id, module->bound)};
    while ((*forwarder.first)->op != SpvOpFunction)
        forwarder.first++;
    for (forwarder.end = forwarder.first; (*forwarder.end)->op != SpvOpFunctionEnd;)
        forwarder.end++;
    if (!find_blocks(&forwarder))
        return;
    find_places(&forwarder);
    empty_variables(&forwarder);
    for (Inst **at = forwarder.first; at < forwarder.end && forwarder.made <= MOST_MADE; at++)
        visit(&forwarder, *at);
    if (forwarder.made > MOST_MADE)
        return;
    empty_variables(&forwarder);
    rewrite(&forwarder);
}
