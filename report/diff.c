#include "report/diff.h"

#include <math.h>
#include <stdlib.h>

const char *delta_text(Arena *arena, Count before, Count after)
{
    if (before > COUNT_MAX || after > COUNT_MAX)
        return "?";
    if (before == after)
        return "0";
    return text_format(arena, "%c%s", after > before ? '+' : '-',
                       count_text(arena, after > before ? after - before : before - after));
}

static Delta *delta_named(Arena *arena, Deltas *deltas, const char *name)
{
    VEC_EACH (delta, *deltas)
        if (text_equal(delta->name, name))
            return delta;
    VEC_PUSH(arena, *deltas, (Delta){.name = name});
    return &deltas->items[deltas->count - 1];
}

static void add_counts(Arena *arena, Deltas *deltas, const KeywordCounts *counts, bool after)
{
    VEC_EACH (count, *counts) {
        Delta *delta = delta_named(arena, deltas, count->name);
        Count *side = after ? &delta->after : &delta->before;
        *side = count_add(*side, count->variants);
    }
}

/* How much more a keyword grew or shrank than its pass did, in variants. */
static double excess(const Delta *keyword, const Delta *pass)
{
    double expected = (double)keyword->before * (double)pass->after / (double)pass->before;
    double more = (double)keyword->after - expected;
    return pass->after > pass->before ? more : pass->after < pass->before ? -more : fabs(more);
}

/* A new toggle doubles the count of every other keyword too, so a changed count is no cause. The
 * causes are the keywords that came or went; without any, those whose share changed most. */
static void blame(Arena *arena, const Deltas *keywords, const Delta *pass, Names *causes)
{
    bool came_or_went = false;
    double most = 0;
    VEC_EACH (keyword, *keywords) {
        came_or_went |= !keyword->before || !keyword->after;
        most = fmax(most, excess(keyword, pass));
    }
    VEC_EACH (keyword, *keywords)
        if (came_or_went ? !keyword->before || !keyword->after
                         : most > 0 && excess(keyword, pass) >= most / 2)
            names_add(arena, causes, keyword->name);
}

static void add_cause(Arena *arena, MaterialDiff *diff, const char *what, const Delta *delta)
{
    const char *text =
        !delta->before  ? text_format(arena, "new %s `%s`", what, delta->name)
        : !delta->after ? text_format(arena, "%s `%s` is gone", what, delta->name)
                        : text_format(arena, "%s with `%s`",
                                      delta_text(arena, delta->before, delta->after), delta->name);
    VEC_PUSH(arena, diff->causes, text);
}

static void compare_passes(Arena *arena, Arena *scratch, MaterialDiff *diff)
{
    Deltas passes = {0}, totals = {0};
    Names blamed = {0};
    VEC_EACH (pass, diff->before->passes)
        delta_named(scratch, &passes, pass->name)->before = pass->variants;
    VEC_EACH (pass, diff->after->passes)
        delta_named(scratch, &passes, pass->name)->after = funnel_built(&pass->funnel);
    VEC_EACH (pass, passes) {
        Deltas keywords = {0};
        VEC_EACH (old, diff->before->passes)
            if (text_equal(old->name, pass->name))
                add_counts(scratch, &keywords, &old->keywords, false);
        VEC_EACH (now, diff->after->passes)
            if (text_equal(now->name, pass->name))
                add_counts(scratch, &keywords, &now->keywords, true);
        VEC_EACH (keyword, keywords) {
            Delta *total = delta_named(scratch, &totals, keyword->name);
            *total = (Delta){total->name, count_add(total->before, keyword->before),
                             count_add(total->after, keyword->after)};
        }
        if (pass->before != pass->after)
            VEC_PUSH(arena, diff->passes, *pass);
        if (pass->before && pass->after)
            blame(scratch, &keywords, pass, &blamed);
    }
    VEC_EACH (name, blamed) {
        const Delta *keyword = delta_named(scratch, &totals, *name);
        VEC_PUSH(arena, diff->keywords, *keyword);
        add_cause(arena, diff, "keyword", keyword);
    }
    VEC_EACH (pass, diff->passes)
        if (!pass->before || !pass->after)
            add_cause(arena, diff, "pass", pass);
}

static MaterialDiff compare_material(Arena *arena, const BaselineEntry *before,
                                     const MaterialReport *after)
{
    MaterialDiff diff = {.variants = {after->item->name, 0, after->item->variants},
                         .before = before,
                         .after = after};
    if (!before) {
        VEC_PUSH(arena, diff.causes, "new material");
        return diff;
    }
    diff.variants.before = before->variants;
    Arena *scratch = arena_create();
    compare_passes(arena, scratch, &diff);
    arena_destroy(scratch);
    bool resized = before->has_bytes && after->sizes.known &&
                   memcmp(before->bytes, after->sizes.bytes, sizeof before->bytes) != 0;
    if (!diff.causes.count && !diff.passes.count && resized)
        VEC_PUSH(arena, diff.causes, "same variants, other code");
    return diff;
}

static int compare_growth(const void *a, const void *b)
{
    const Delta *left = &((const MaterialDiff *)a)->variants,
                *right = &((const MaterialDiff *)b)->variants;
    double more = ((double)left->after - (double)left->before) -
                  ((double)right->after - (double)right->before);
    return more > 0 ? -1 : more < 0 ? 1 : strcmp(left->name, right->name);
}

const Diff *diff_create(const Report *report, const Baseline *baseline)
{
    if (!baseline)
        return NULL;
    Arena *arena = report->arena;
    Diff *diff = NEW(arena, Diff);
    *diff = (Diff){.baseline = baseline, .variants = {.after = funnel_built(&report->funnel)}};
    VEC_EACH (material, report->materials) {
        MaterialDiff entry = compare_material(
            arena, map_get(&baseline->by_name, str_from(material->item->name)), material);
        diff->variants.before = count_add(diff->variants.before, entry.variants.before);
        if (entry.causes.count || entry.variants.before != entry.variants.after ||
            entry.passes.count)
            VEC_PUSH(arena, diff->materials, entry);
    }
    VEC_EACH (old, baseline->materials) {
        const char *name = (*old)->name;
        if (workspace_find(report->workspace, name) ||
            workspace_find(workspace_entire(report->workspace), name))
            continue;
        MaterialDiff entry = {.variants = {name, (*old)->variants, 0}, .before = *old};
        VEC_PUSH(arena, entry.causes,
                 report->workspace->failed ? "gone, or has errors" : "material is gone");
        diff->variants.before = count_add(diff->variants.before, (*old)->variants);
        VEC_PUSH(arena, diff->materials, entry);
    }
    if (diff->materials.count > 1)
        qsort(diff->materials.items, diff->materials.count, sizeof(MaterialDiff), compare_growth);
    return diff;
}
