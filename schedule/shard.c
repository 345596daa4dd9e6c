#include "schedule/shard.h"

#include <assert.h>
#include <stdlib.h>

/* A shard gets at least this many pieces, so that their unknown costs even out. */
enum { PIECES_PER_SHARD = 12 };
/* Compiling a pass's two sources costs about as much as this many of its variants. */
enum { SOURCE_COST = 8 };

typedef struct {
    Count cost;
    uint64_t tie;
    size_t owner;
    Count variants;
    bool split;
} Piece;

typedef VEC(Piece *) Pieces;

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = *(Piece *const *)left, *b = *(Piece *const *)right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return (a->tie > b->tie) - (a->tie < b->tie);
}

/* The dearest piece first, each to the shard with the least; among equals, from `first` on. */
static void deal(Arena *arena, Pieces *pieces, size_t count, size_t first)
{
    Count *loads = NEW_ARRAY(arena, Count, count);
    if (pieces->count > 1)
        qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
    VEC_EACH (piece, *pieces) {
        size_t best = first % count;
        for (size_t i = 1; i < count; i++)
            if (loads[(first + i) % count] < loads[best])
                best = (first + i) % count;
        (*piece)->owner = best;
        loads[best] += (*piece)->split ? 0 : (*piece)->cost;
    }
}

Share *shard_deal(Arena *arena, const Workspace *workspace, size_t index, size_t count)
{
    assert(index < count);
    size_t items = workspace->items.count, turn = 0;
    Count largest = workspace_variants(workspace) / (count * PIECES_PER_SHARD);
    Piece *all = NEW_ARRAY(arena, Piece, items);
    Pieces pieces = {0};
    for (size_t i = 0; i < items; i++) {
        const WorkItem *item = &workspace->items.items[i];
        all[i] = (Piece){item->variants + SOURCE_COST * item->plan->passes.count,
                         hash_short(str_from(item->name)),
                         .split = count > 1 && item->variants > largest};
        VEC_PUSH(arena, pieces, &all[i]);
    }
    deal(arena, &pieces, count, 0);
    Share *shares = NEW_ARRAY(arena, Share, items);
    for (size_t i = 0; i < items; i++)
        shares[i] = all[i].split ? (Share){SHARE_SOME, index, count, turn++, largest}
                                 : (Share){.kind = all[i].owner == index ? SHARE_ALL : SHARE_NONE};
    return shares;
}

void shard_select(MaterialJob *job)
{
    const Share *share = &job->share;
    assert(share->kind == SHARE_SOME && job->code && !job->next_variant);
    Arena *scratch = arena_create();
    size_t count = job->variants.count;
    Variant *variants = arena_copy(scratch, job->variants.items, count * sizeof(Variant));
    Piece **piece_of = NEW_ARRAY(scratch, Piece *, count);
    Pieces pieces = {0};
    Map known = {.arena = scratch};
    for (size_t i = 0; i < count && !job->diags->errors; i++) {
        const void *key[] = {code_unit(job->code, variants[i].pass, variants[i].keywords),
                             variants[i].pass};
        Piece *piece = map_get(&known, KEY_OF(key));
        if (!piece) {
            piece = NEW(scratch, Piece);
            *piece = (Piece){SOURCE_COST, .tie = pieces.count};
            map_put(&known, KEY_OF(key), piece);
            VEC_PUSH(scratch, pieces, piece);
        }
        piece->cost++;
        piece->variants++;
        piece->split = piece->variants > share->largest_piece && piece->variants >= share->count;
        piece_of[i] = piece;
    }
    deal(scratch, &pieces, share->count, share->turn);
    /* Those that every shard looks at come first, so that they fall into the same batches. */
    job->variants.count = 0;
    for (int split = 1; split >= 0 && !job->diags->errors; split--) {
        for (size_t i = 0; i < count; i++) {
            variants[i].dealt_by_module = split;
            if (piece_of[i]->split == split && (split || piece_of[i]->owner == share->index))
                job->variants.items[job->variants.count++] = variants[i];
        }
    }
    arena_destroy(scratch);
}

bool shard_takes(const Share *share, size_t ordinal)
{
    /* Each round starts one further on, or a shard could get every variant of one keyword. */
    return (share->turn + ordinal + ordinal / share->count) % share->count == share->index;
}
