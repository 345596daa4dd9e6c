#include "compiler/spirv/thin.h"

#include "compiler/spirv/editor.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MOST_MEMBERS = 64, FEWEST_DROPPED = 4, ROW = 16 };

typedef struct {
    Id variable, type;
    uint32_t count;
    uint64_t named, read, dropped; /* a bit for each member */
    bool is_used_whole;
    uint32_t offsets[MOST_MEMBERS];
} Candidate;

typedef struct {
    const uint32_t *words; /* that define it, if it is global */
    const char *name;
    Hash hash;        /* of those words, its names and its decorations, without any id */
    uint32_t size;    /* of a float, or of what is made of them alone; else 0 */
    bool has_structs; /* whose names depend on the rest of the module */
    bool is_block;
    Candidate *candidate; /* of its type and its variable */
} Facts;

typedef struct {
    Arena *arena;
    Str spirv;
    Facts *of; /* by id */
    uint32_t bound, model;
    VEC(Candidate *) candidates;
    Id index_type;
} Thinner;

static unsigned op_of(const uint32_t *at)
{
    return *at & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *at)
{
    return *at >> SpvWordCountShift;
}

static uint64_t bit(uint32_t member)
{
    return (uint64_t)1 << member;
}

static bool describes_member(const uint32_t *at)
{
    return op_of(at) == SpvOpMemberName || op_of(at) == SpvOpMemberDecorate;
}

static void mix_words(Facts *facts, const uint32_t *at, uint32_t first, uint32_t end)
{
    facts->hash.bytes[0] ^= (uint8_t)op_of(at);
    facts->hash =
        hash_mix(facts->hash, (Str){(const char *)(at + first), sizeof *at * (end - first)});
}

static void mix_id(const Thinner *thinner, Facts *facts, Id id)
{
    facts->hash = hash_mix(facts->hash, hash_str(&thinner->of[id].hash));
}

static void note_type(const Thinner *thinner, const uint32_t *at)
{
    unsigned op = op_of(at);
    Facts *type = &thinner->of[at[1]];
    bool numbers = op == SpvOpTypeVector || op == SpvOpTypeMatrix;
    uint32_t ids_end = numbers                                         ? 3
                       : op == SpvOpTypeArray || op == SpvOpTypeStruct ? length_of(at)
                                                                       : 2;
    type->words = at;
    mix_words(type, at, ids_end, length_of(at));
    for (uint32_t i = 2; i < ids_end; i++) {
        const Facts *part = &thinner->of[at[i]];
        mix_id(thinner, type, at[i]);
        type->has_structs |=
            part->has_structs || (part->words && op_of(part->words) == SpvOpTypeStruct);
    }
    const uint32_t *length = op == SpvOpTypeArray ? thinner->of[at[3]].words : NULL;
    if (op == SpvOpTypeFloat)
        type->size = at[2] == 32 ? sizeof(float) : 0;
    else if (numbers)
        type->size = at[3] == 4 ? 4 * thinner->of[at[2]].size : 0;
    else if (length && thinner->of[at[2]].size >= ROW)
        type->size = length[3] * thinner->of[at[2]].size;
}

/* The material's own block is another for each, so its text would seldom be known. */
static void note_variable(Thinner *thinner, const uint32_t *at)
{
    Id id = thinner->of[at[1]].words[3];
    Facts *variable = &thinner->of[at[2]], *type = &thinner->of[id];
    if (type->candidate)
        type->candidate->is_used_whole = true;
    if (type->candidate || !type->is_block || type->has_structs || !type->name || !variable->name ||
        !*variable->name || text_equal(variable->name, "mg_Material") ||
        length_of(type->words) - 2 > MOST_MEMBERS)
        return;
    mix_id(thinner, variable, id);
    variable->candidate = type->candidate = NEW(thinner->arena, Candidate);
    *type->candidate = (Candidate){at[2], id, .count = length_of(type->words) - 2};
    VEC_PUSH(thinner->arena, thinner->candidates, type->candidate);
}

static void note_global(Thinner *thinner, const uint32_t *at)
{
    unsigned op = op_of(at);
    if (op == SpvOpName || op == SpvOpDecorate || describes_member(at)) {
        Facts *facts = &thinner->of[at[1]];
        mix_words(facts, at, 2, length_of(at));
        facts->name = op == SpvOpName ? (const char *)(at + 2) : facts->name;
        facts->is_block |= op == SpvOpDecorate && at[2] == SpvDecorationBlock;
    } else if (op == SpvOpTypePointer) {
        thinner->of[at[1]].words = at;
    } else if (op >= SpvOpTypeBool && op <= SpvOpTypeStruct) {
        note_type(thinner, at);
    } else if (op == SpvOpConstant) {
        thinner->of[at[2]].words = at;
        mix_words(&thinner->of[at[2]], at, 3, length_of(at));
    } else if (op == SpvOpVariable && at[3] == SpvStorageClassUniform) {
        note_variable(thinner, at);
    } else if (op == SpvOpEntryPoint) {
        thinner->model = at[1];
    }
}

static Candidate *candidate_of(const Thinner *thinner, uint32_t word)
{
    return word < thinner->bound ? thinner->of[word].candidate : NULL;
}

/* The block that it leads into, if it is such an access chain. */
static Candidate *entered_by(const Thinner *thinner, const uint32_t *at)
{
    return op_of(at) == SpvOpAccessChain && length_of(at) > 4 ? candidate_of(thinner, at[3]) : NULL;
}

/* Those that cannot take a pointer are left out, as their literals could be taken for one. */
static void note_use(Thinner *thinner, const uint32_t *at)
{
    unsigned op = op_of(at);
    Candidate *block = entered_by(thinner, at);
    if (block) {
        const uint32_t *index = thinner->of[at[4]].words;
        block->read |= bit(index[3]);
        thinner->index_type = index[1];
    } else if (op != SpvOpExtInst && op != SpvOpVectorShuffle && op != SpvOpCompositeExtract &&
               op != SpvOpCompositeInsert && op != SpvOpLine) {
        for (uint32_t i = 1; i < length_of(at); i++)
            if ((block = candidate_of(thinner, at[i])))
                block->is_used_whole = true;
    }
}

static void note_member(const Thinner *thinner, const uint32_t *at)
{
    Candidate *block = describes_member(at) ? candidate_of(thinner, at[1]) : NULL;
    if (block && op_of(at) == SpvOpMemberName)
        block->named |= bit(at[2]);
    else if (block && at[3] == SpvDecorationOffset)
        block->offsets[at[2]] = at[4];
}

static uint32_t member_size(const Thinner *thinner, const Candidate *block, uint32_t member)
{
    return thinner->of[thinner->of[block->type].words[2 + member]].size;
}

/* Only what fills whole rows goes, so that the members that stay are packed as they were. */
static bool choose_dropped(const Thinner *thinner, Candidate *block)
{
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t size = member_size(thinner, block, i), offset = block->offsets[i];
        bool last = i + 1 == block->count;
        if (size >= ROW && offset % ROW == 0 && (last || block->offsets[i + 1] == offset + size))
            block->dropped |= bit(i) & ~block->read;
        block->is_used_whole |= !last && block->offsets[i + 1] <= offset;
    }
    if (block->is_used_whole || !block->read ||
        __builtin_popcountll(block->named) != (int)block->count ||
        __builtin_popcountll(block->dropped) < FEWEST_DROPPED)
        block->dropped = 0;
    for (uint32_t i = 0, saved = 0; i < block->count; i++) {
        block->offsets[i] -= saved;
        saved += block->dropped & bit(i) ? member_size(thinner, block, i) : 0;
    }
    return block->dropped != 0;
}

static uint32_t new_index(const Candidate *block, uint32_t member)
{
    return member - (uint32_t)__builtin_popcountll(block->dropped & (bit(member) - 1));
}

/* Gives the end of what it wrote. The constant for a new index has the id `bound` plus that. */
static uint32_t *copy_thinned(const Thinner *thinner, const uint32_t *at, uint32_t *out)
{
    bool of_type = describes_member(at) || op_of(at) == SpvOpTypeStruct;
    const Candidate *block = of_type ? candidate_of(thinner, at[1]) : entered_by(thinner, at);
    uint32_t length = length_of(at);
    memcpy(out, at, length * sizeof *at);
    if (!block || !block->dropped)
        return out + length;
    if (describes_member(at)) {
        out[2] = new_index(block, at[2]);
        if (op_of(at) == SpvOpMemberDecorate && at[3] == SpvDecorationOffset)
            out[4] = block->offsets[at[2]];
        return block->dropped & bit(at[2]) ? out : out + length;
    }
    if (!of_type) {
        out[4] = thinner->bound + new_index(block, thinner->of[at[4]].words[3]);
        return out + length;
    }
    length = 2;
    for (uint32_t i = 0; i < block->count; i++)
        if (!(block->dropped & bit(i)))
            out[length++] = at[2 + i];
    out[0] = length << SpvWordCountShift | SpvOpTypeStruct;
    return out + length;
}

static Str write_thinned(const Thinner *thinner, const uint32_t *code, uint32_t indices)
{
    enum { CONSTANT_WORDS = 4 };
    Str spirv = thinner->spirv;
    uint32_t *start =
                 arena_take(thinner->arena, spirv.len + indices * sizeof(uint32_t[CONSTANT_WORDS])),
             *out = start + HEADER_WORDS;
    memcpy(start, spirv.ptr, sizeof(uint32_t[HEADER_WORDS]));
    start[BOUND_WORD] += indices;
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at)) {
        for (uint32_t i = 0; at == code && i < indices; i++, out += CONSTANT_WORDS)
            memcpy(out,
                   (uint32_t[]){CONSTANT_WORDS << SpvWordCountShift | SpvOpConstant,
                                thinner->index_type, thinner->bound + i, i},
                   sizeof(uint32_t[CONSTANT_WORDS]));
        out = copy_thinned(thinner, at, out);
    }
    return (Str){(const char *)start, (size_t)(out - start) * sizeof *out};
}

ThinModule thin_module(Arena *arena, Str spirv)
{
    uint32_t bound = ((const uint32_t *)spirv.ptr)[BOUND_WORD], indices = 0;
    Thinner thinner = {arena, spirv, NEW_ARRAY(arena, Facts, bound), .bound = bound};
    const uint32_t *code = spirv_next(spirv, NULL);
    for (; op_of(code) != SpvOpFunction; code = spirv_next(spirv, code))
        note_global(&thinner, code);
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at))
        if (at < code)
            note_member(&thinner, at);
        else
            note_use(&thinner, at);
    ThinModule thin = {.spirv = spirv};
    VEC_EACH (each, thinner.candidates) {
        Candidate *block = *each;
        if (!choose_dropped(&thinner, block))
            continue;
        uint32_t kept = block->count - (uint32_t)__builtin_popcountll(block->dropped);
        indices = kept > indices ? kept : indices;
        VEC_PUSH(arena, thin.blocks,
                 (ThinBlock){thinner.of[block->type].name,
                             hash_mix_number(thinner.of[block->variable].hash, thinner.model)});
    }
    if (indices)
        thin.spirv = write_thinned(&thinner, code, indices);
    return thin;
}
