/* One written rule can serve many materials, through the project or `extends`. It is at fault only
 * when it fails in all of them, so rules are told apart by where they are written. */
#include "plan/lint.h"

typedef struct {
    const Rule *rule;
    const Project *project;
    Plans plans; /* those that it is a rule of */
} RuleUse;

typedef VEC(RuleUse *) RuleUses;

static Str place_key(Arena *arena, const char *label, Pos pos)
{
    return str_from(
        text_format(arena, "%s\n%u\n%s", pos.source ? pos.source->path : "", pos.offset, label));
}

static Str rule_key(Arena *arena, const Rule *rule)
{
    return place_key(arena, rule->limit.label, rule->node->pos);
}

static RuleUses find_uses(Arena *arena, const LintScope *scope)
{
    RuleUses uses = {0};
    Map by_place = {.arena = arena};
    VEC_EACH (plan, scope->plans) {
        VEC_EACH (rule, (*plan)->material->rules) {
            Str key = rule_key(arena, rule);
            RuleUse *use = map_get(&by_place, key);
            if (!use) {
                use = arena_copy(arena, &(RuleUse){.rule = rule, .project = scope->project},
                                 sizeof *use);
                map_put(&by_place, key, use);
                VEC_PUSH(arena, uses, use);
            }
            VEC_PUSH(arena, use->plans, *plan);
        }
    }
    return uses;
}

/* What a name of this kind can be in the plan. */
static Names known_names(Arena *arena, const RuleUse *use, const Plan *plan, ConditionKind kind)
{
    if (kind == COND_KEYWORD)
        return plan->keywords->names;
    Names names = pass_table_names(arena, &use->project->table);
    VEC_EACH (pass, plan->passes)
        VEC_PUSH(arena, names, pass->name);
    VEC_EACH (layer, plan->material->layers)
        VEC_EACH (entry, layer->passes)
            if (entry->hand_written)
                VEC_PUSH(arena, names, entry->name.name);
    return names;
}

static bool is_known(Arena *arena, const RuleUse *use, const Condition *leaf)
{
    VEC_EACH (plan, use->plans) {
        Names names = known_names(arena, use, *plan, leaf->kind);
        if (names_find(&names, leaf->name) >= 0)
            return true;
    }
    return false;
}

static ConditionList unknown_names(Arena *arena, const RuleUse *use)
{
    ConditionList leaves = {0}, unknown = {0};
    condition_leaves(arena, use->rule->condition, &leaves);
    VEC_EACH (leaf, leaves)
        if (!is_known(arena, use, *leaf))
            VEC_PUSH(arena, unknown, *leaf);
    return unknown;
}

static const char *name_hint(Arena *arena, const RuleUse *use, const Condition *leaf)
{
    Names candidates = {0};
    Map seen = {.arena = arena};
    VEC_EACH (plan, use->plans) {
        VEC_EACH (program, (*plan)->material->programs)
            VEC_EACH (declared, (*program)->keywords.sets)
                if (leaf->kind == COND_KEYWORD &&
                    names_find(&declared->set.keywords, leaf->name) >= 0)
                    return "; it is a dynamic_branch keyword, which makes no variants";
        Names names = known_names(arena, use, *plan, leaf->kind);
        VEC_EACH (name, names)
            if (map_add(&seen, str_from(*name)))
                VEC_PUSH(arena, candidates, *name);
    }
    return names_suggest(arena, &candidates, leaf->name);
}

static void warn_of_names(Arena *arena, Diags *diags, const RuleUse *use)
{
    ConditionList unknown = unknown_names(arena, use);
    VEC_EACH (entry, unknown) {
        const Condition *leaf = *entry;
        bool is_pass = leaf->kind == COND_PASS;
        diag_warning(diags, node_pos_at(use->rule->node, leaf->offset),
                     is_pass ? ID_UNKNOWN_PASS : ID_UNKNOWN_KEYWORD, "%s '%s'%s",
                     is_pass ? "there is no pass" : "no variant has the keyword", leaf->name,
                     name_hint(arena, use, leaf));
    }
}

static void lint_project_rule(Arena *arena, const LintScope *scope, const Rule *rule)
{
    RuleUse use = {rule, scope->project, scope->plans};
    const Plans *all = unknown_names(arena, &use).count ? scope->all_plans(scope->context) : NULL;
    if (all)
        warn_of_names(arena, scope->diags, &(RuleUse){rule, scope->project, *all});
}

void lint_rule_names(const LintScope *scope)
{
    Arena *scratch = arena_create();
    RuleUses uses = find_uses(scratch, scope);
    VEC_EACH (use, uses)
        warn_of_names(scratch, scope->diags, *use);
    VEC_EACH (rule, scope->project->rules)
        lint_project_rule(scratch, scope, rule);
    VEC_EACH (word, scope->project->late.named) {
        Rule named = rule_create(scratch, RULE_SKIP,
                                 condition_create(scratch, COND_KEYWORD, (*word)->text), *word);
        lint_project_rule(scratch, scope, &named);
    }
    arena_destroy(scratch);
}

typedef struct {
    Map applied, removing; /* sets of rule keys */
} RuleEffects;

static void note_effects(RuleEffects *effects, const Space *space)
{
    Arena *scratch = arena_create();
    Solution *solution = NULL;
    VEC_EACH (limit, space->limits) {
        Str key = place_key(scratch, limit->label, limit->pos);
        if (limit->step != STEP_RULES || map_get(&effects->removing, key))
            continue;
        solution = solution ? solution : space_solve(scratch, space);

        map_add(&effects->applied, key);
        if (solution_is_narrowed(solution, STEP_OPTIONS, limit->keep))
            map_add(&effects->removing, key);
    }
    arena_destroy(scratch);
}

static void warn_if_idle(Arena *arena, Diags *diags, const RuleEffects *effects, const RuleUse *use)
{
    Str key = rule_key(arena, use->rule);
    if (map_get(&effects->removing, key) || unknown_names(arena, use).count)
        return;
    const char *why = use->rule->kind != RULE_REQUIRE   ? "matches no variant"
                      : map_get(&effects->applied, key) ? "matches every variant"
                                                        : "finds no pass with all of its keywords";
    diag_warning(diags, use->rule->node->pos, ID_IDLE_RULE, "%s %s, so it removes nothing",
                 use->rule->limit.label, why);
}

void lint_idle_rules(const LintScope *scope, bool is_complete)
{
    Arena *scratch = arena_create();
    RuleEffects effects = {{.arena = scratch}, {.arena = scratch}};
    VEC_EACH (plan, scope->plans)
        VEC_EACH (pass, (*plan)->passes)
            note_effects(&effects, &pass->space);
    RuleUses uses = find_uses(scratch, scope);
    VEC_EACH (use, uses)
        warn_if_idle(scratch, scope->diags, &effects, *use);
    VEC_EACH (rule, scope->project->rules) {
        RuleUse use = {rule, scope->project, scope->plans};
        if (is_complete)
            warn_if_idle(scratch, scope->diags, &effects, &use);
    }
    arena_destroy(scratch);
}
