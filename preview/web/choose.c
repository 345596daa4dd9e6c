#include "preview/web/choose.h"

#include "schema/instance.h"

enum { MOST_COMBINATIONS = 32 };

static const char DRAWN_KINDS[] = "forward_base forward_add forward_single shadow_caster";
static const char SCENE_KEYWORDS[] = "DIRECTIONAL POINT SPOT SHADOWS_SCREEN SHADOWS_DEPTH "
                                     "SHADOWS_CUBE LIGHTPROBE_SH _ADDITIONAL_LIGHTS";

static bool has_any(const Names *names, const Names *wanted)
{
    VEC_EACH (name, *wanted)
        if (names_find(names, *name) >= 0)
            return true;
    return false;
}

Names viewer_start_keywords(Arena *arena, const Material *material, const Names *asked)
{
    Names defaults = material_default_keywords(arena, material), start = {0};
    SetList sets = material_own_sets(arena, material);
    VEC_EACH (set, sets) {
        const Names *chosen = has_any(&(*set)->keywords, asked) ? asked : &defaults;
        VEC_EACH (keyword, (*set)->keywords)
            if (names_find(chosen, *keyword) >= 0)
                names_add(arena, &start, *keyword);
    }
    return start;
}

/* The sets have just the keywords `on`, but for the set `unbound`, which may be NULL. */
static const Condition *matching(Arena *arena, const SetList *sets, const Names *on,
                                 const KeywordSet *unbound)
{
    Condition *all = condition_create(arena, COND_AND, NULL);
    VEC_EACH (set, *sets)
        if (*set != unbound)
            VEC_EACH (keyword, (*set)->keywords)
                condition_add_keyword(arena, all, *keyword, names_find(on, *keyword) >= 0);
    return all;
}

static const Condition *near_start(Arena *arena, const Material *material, const SetList *sets,
                                   const Names *start)
{
    Condition *any = condition_create(arena, COND_OR, NULL);
    VEC_EACH (set, *sets)
        VEC_PUSH(arena, any->operands, matching(arena, sets, start, *set));
    VEC_EACH (instance, material->instances)
        VEC_PUSH(arena, any->operands, matching(arena, sets, &instance->keywords, NULL));
    return any;
}

static void add_limit(Arena *arena, PlannedPass *pass, const Condition *keep, const char *label)
{
    VEC_PUSH(arena, pass->space.limits, (Limit){STEP_RULES, keep, label, {0}});
}

static void choose_in_pass(Arena *arena, const Plan *plan, PlannedPass *pass, const Names *start)
{
    SetList declared = material_own_sets(arena, plan->material), own = {0};
    Condition *of_scene = condition_create(arena, COND_AND, NULL);
    double combinations = 1;
    VEC_EACH (set, pass->space.sets) {
        bool is_own = false;
        VEC_EACH (other, declared)
            is_own |= has_any(&(*other)->keywords, &set->keywords);
        if (is_own) {
            VEC_PUSH(arena, own, set);
            combinations *= (double)(set->keywords.count + set->optional);
            continue;
        }
        VEC_EACH (keyword, set->keywords)
            if (!str_in(str_from(*keyword), SCENE_KEYWORDS))
                condition_add_keyword(arena, of_scene, *keyword, false);
    }
    add_limit(arena, pass, of_scene, "the viewer, whose scene never sets one of these keywords");
    if (combinations > MOST_COMBINATIONS)
        add_limit(arena, pass, near_start(arena, plan->material, &own, start),
                  "the viewer, which holds only the combinations next to the starting one when "
                  "there are so many; start from another with -k");
}

void viewer_choose_variants(Arena *arena, const Plan *plan, const Names *start)
{
    VEC_EACH (pass, plan->passes) {
        if (!pass->def || str_in(str_from(pass->space.kind), DRAWN_KINDS))
            choose_in_pass(arena, plan, pass, start);
        else
            add_limit(arena, pass, condition_create(arena, COND_OR, NULL),
                      "the viewer, which draws forward");
    }
}
