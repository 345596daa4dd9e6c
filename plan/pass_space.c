#include "plan/pass_space.h"

typedef struct {
    Reader *reader;
    const PassTable *table;
    Space *space;
    Names groups; /* those already added */
} Describer;

static void add_named_group(Describer *describer, const char *name);

static void add_group(Describer *describer, const KeywordGroup *group)
{
    Arena *arena = describer->reader->arena;
    VEC_EACH (name, group->include)
        add_named_group(describer, (*name)->text);
    VEC_EACH (declared, group->keywords.sets)
        VEC_PUSH(arena, describer->space->sets, declared->set);
    VEC_EACH (rule, group->rules) {
        Limit limit = rule->limit;
        limit.step = STEP_DECLARED;
        VEC_PUSH(arena, describer->space->limits, limit);
    }
}

static void add_named_group(Describer *describer, const char *name)
{
    const KeywordGroup *group = pass_table_group(describer->table, name);
    if (!group || names_find(&describer->groups, name) >= 0)
        return;
    VEC_PUSH(describer->reader->arena, describer->groups, name);
    add_group(describer, group);
}

static void add_groups(Describer *describer, const Node *node)
{
    Nodes names = read_words(describer->reader, node);
    VEC_EACH (name, names)
        add_named_group(describer, (*name)->text);
}

static void add_builtin_sets(Describer *describer, const PlannedPass *pass, const Program *options)
{
    bool hand_written = !pass->def || program_stands_alone(pass->program);
    if (!hand_written && pass->def->unlit && options->model && !options->model->lit)
        add_groups(describer, pass->def->unlit);
    else if (!hand_written)
        add_group(describer, &pass->def->own);
    VEC_EACH (option, options->keywords.options) {
        if (hand_written)
            add_named_group(describer, option->name);
        else
            add_groups(describer, node_get(pass->def->with, option->name));
    }
    if (STAGES[pass->first_stage].reads_attributes) {
        add_named_group(describer, "mg_skinning");
        add_named_group(describer, "mg_morphing");
    }
}

/* The passes of a material must agree on where its vertices are, so what one opts out of,
 * all do. */
static const Option *find_option(const Material *material, const Program *options, const char *name)
{
    const Option *option = program_option(options, name);
    VEC_EACH (program, material->programs)
        if (!option && (text_equal(name, "noskinning") || text_equal(name, "nomorphing")))
            option = program_option(*program, name);
    return option;
}

static void add_option_limits(Describer *describer, const Material *material, const PassDef *def,
                              const Program *options)
{
    Arena *arena = describer->reader->arena;
    VEC_EACH (effect, describer->table->effects) {
        const Option *option = find_option(material, options, effect->option);
        if (!option || (def && effect->except_roles >> def->role & 1) ||
            (def && effect->path && !text_equal(effect->path, def->path)))
            continue;
        Condition *keep = condition_create(arena, COND_AND, NULL);
        VEC_EACH (keyword, effect->remove)
            condition_add_keyword(arena, keep, *keyword, false);
        VEC_PUSH(arena, describer->space->limits,
                 (Limit){STEP_OPTIONS, keep, option_label(arena, option), option->pos});
    }
}

/* A `require` applies only where the options have left all of its keywords. */
static bool has_keywords(const Space *space, const Mask *active, const Condition *condition)
{
    bool all = condition->kind != COND_KEYWORD ||
               mask_has(active, keywords_find(space->keywords, str_from(condition->name)));
    VEC_EACH (operand, condition->operands)
        all = all && has_keywords(space, active, *operand);
    return all;
}

static void add_rules(Arena *arena, Space *space, const Rules *rules)
{
    bool any_require = false;
    VEC_EACH (rule, *rules)
        any_require |= rule->kind == RULE_REQUIRE;
    Mask active = any_require ? space_active(space) : (Mask){{0}};
    VEC_EACH (rule, *rules)
        if (rule->kind != RULE_REQUIRE || has_keywords(space, &active, rule->condition))
            VEC_PUSH(arena, space->limits, rule->limit);
}

static void add_instance_limit(Arena *arena, Space *space, const Material *material,
                               const Program *program)
{
    Condition *used = condition_create(arena, COND_OR, NULL);
    VEC_EACH (instance, material->instances) {
        Condition *same = condition_create(arena, COND_AND, NULL);
        VEC_EACH (declared, program->keywords.sets) {
            bool chosen = declared->set.optional;
            VEC_EACH (keyword, declared->set.keywords)
                chosen |= names_find(&instance->keywords, *keyword) >= 0;
            if (declared->kind != SET_SHADER_FEATURE ||
                !chosen) /* a lender's set is not the instance's to choose */
                continue;
            VEC_EACH (keyword, declared->set.keywords)
                condition_add_keyword(arena, same, *keyword,
                                      names_find(&instance->keywords, *keyword) >= 0);
        }
        VEC_PUSH(arena, used->operands, same);
    }
    if (material->instances.count)
        VEC_PUSH(arena, space->limits,
                 (Limit){STEP_USAGE, used,
                         "'instances', none of which has these shader_feature keywords",
                         material->instances.items[0].pos});
}

void pass_space_describe(Reader *reader, const Project *project, const Plan *plan,
                         const Program *options, PlannedPass *pass)
{
    Space *space = &pass->space;
    *space = (Space){
        .keywords = plan->keywords, .pass = pass->name, .kind = pass->def ? pass->def->name : NULL};
    Describer describer = {.reader = reader, .table = &project->table, .space = space};
    add_builtin_sets(&describer, pass, options);
    VEC_EACH (declared, pass->program->keywords.sets)
        if (declared->kind != SET_DYNAMIC_BRANCH)
            VEC_PUSH(reader->arena, space->sets, declared->set);
    add_option_limits(&describer, plan->material, pass->def, options);
    add_rules(reader->arena, space, &plan->material->rules);
    add_rules(reader->arena, space, &project->rules);
    add_instance_limit(reader->arena, space, plan->material, pass->program);
}
