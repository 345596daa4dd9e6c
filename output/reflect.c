#include "output/reflect.h"

#include "base/json.h"
#include "interface/reflect_bound.h"
#include "plan/pass_state.h"
#include "schema/instance.h"

static PassKind reflect_kind(Arena *arena, const PassDef *def)
{
    return def ? (PassKind){def->name, def->path,
                            str_dup(arena, choice_at(PASS_ROLES, (int)def->role)), def->outputs}
               : (PassKind){0};
}

InterfaceReflection *reflect_interface(Arena *arena, const Resources *interface,
                                       const Project *project)
{
    InterfaceReflection *out = NEW(arena, InterfaceReflection);
    const BoundResources *bound = bound_create(arena, project->bindings, interface);
    *out = (InterfaceReflection){
        .layout = reflect_layout_hash(interface, project->bindings),
        .targets = project->targets,
        .resources = reflect_resources(arena, bound, &project->targets, false),
        .bindings = project->bindings->name,
        .default_bindings = project->bindings->is_default && !project->blocks.count,
        .material_texture_slots = bound->free_texture_slots,
        .max_instances = bound_instances(bound).count,
        .instance_transforms = bound_instances(bound).block};
    for (unsigned i = 0; i < resources_attribute_count(interface); i++)
        VEC_PUSH(arena, out->attributes, reflect_attribute(bound, i));
    VEC_EACH (def, project->table.passes)
        VEC_PUSH(arena, out->passes, reflect_kind(arena, def));
    return out;
}

static ReflectedInstance reflect_instance(Arena *arena, const Plan *plan, const Instance *instance)
{
    ReflectedInstance out = {.name = instance->name,
                             .keywords = instance->keywords,
                             .states = NEW_ARRAY(arena, State, plan->passes.count)};
    VEC_EACH (value, instance->values) {
        Property property = *value->property;
        property.value = value->value;
        VEC_PUSH(arena, out.values, property);
    }
    VEC_EACH (pass, plan->passes)
        state_apply(&out.states[pass - plan->passes.items], &instance->state,
                    pass_state_reach(pass->def, pass->program));
    return out;
}

/* What the pass can decide is decided: an `and` of nothing holds, and an `or` of nothing fails. */
static KeywordTest reflect_condition(Arena *arena, const Space *space, const Condition *condition)
{
    static const TestKind KINDS[] = {
        [COND_NOT] = TEST_NOT, [COND_AND] = TEST_AND, [COND_OR] = TEST_OR};
    if (condition->kind == COND_KEYWORD)
        return (KeywordTest){.keyword = condition->name};
    if (condition->kind == COND_PASS)
        return (KeywordTest){.kind = text_equal(space->pass, condition->name) ||
                                             text_equal(space->kind, condition->name)
                                         ? TEST_AND
                                         : TEST_OR};
    KeywordTest test = {.kind = KINDS[condition->kind]};
    VEC_EACH (operand, condition->operands)
        VEC_PUSH(arena, test.operands, reflect_condition(arena, space, *operand));
    return test;
}

static ReflectedLimit reflect_set_limit(Arena *arena, const KeywordSet *set)
{
    ReflectedLimit limit = {.step = LIMIT_DECLARED,
                            .reason = text_format(arena, "the pass takes %s one of %s",
                                                  set->optional ? "at most" : "exactly",
                                                  names_join(arena, &set->keywords, ", ")),
                            .has_test = true,
                            .keep.kind = set->optional ? TEST_AT_MOST_ONE : TEST_ONE};
    VEC_EACH (keyword, set->keywords)
        VEC_PUSH(arena, limit.keep.operands, (KeywordTest){.keyword = *keyword});
    return limit;
}

/* What explains a missing variant. Options are left out, because look-ups mask what they remove. */
static void add_limits(Arena *arena, ReflectedPass *pass, const Space *space)
{
    static const FunnelStep STEPS[] = {
        [LIMIT_DECLARED] = STEP_DECLARED, [LIMIT_RULES] = STEP_RULES, [LIMIT_USAGE] = STEP_USAGE};
    VEC_EACH (set, space->sets)
        if (!set->optional || set->keywords.count > 1)
            VEC_PUSH(arena, pass->limits, reflect_set_limit(arena, set));
    const Limit *last_usage = NULL; /* its condition would list every variant again */
    VEC_EACH (limit, space->limits)
        last_usage = limit->step == STEP_USAGE ? limit : last_usage;
    for (LimitStep step = 0; step < COUNT_OF(STEPS); step++) {
        VEC_EACH (limit, space->limits) {
            if (limit->step != STEPS[step])
                continue;
            ReflectedLimit out = {.step = step,
                                  .reason = json_valid_text(arena, limit->label),
                                  .has_test = limit != last_usage};
            if (out.has_test)
                out.keep = reflect_condition(arena, space, limit->keep);
            VEC_PUSH(arena, pass->limits, out);
        }
    }
}

static ReflectedPass reflect_pass(Arena *arena, const Keywords *keywords, const PlannedPass *pass)
{
    const Space *space = &pass->space;
    Mask active = space_active(space);
    ReflectedPass out = {
        .name = pass->name,
        .kind = reflect_kind(arena, pass->def),
        .hand_written = program_stands_alone(pass->program),
        .state = pass->state,
        .keywords = keywords_names(arena, keywords, active),
        .ignored = keywords_names(arena, keywords, mask_without(space_keywords(space), active)),
        .always_on = keywords_names(arena, keywords, mask_and(active, space_always_on(space)))};
    add_limits(arena, &out, space);
    return out;
}

/* The keywords of an instance that sets nothing. */
static void add_programs(Arena *arena, MaterialReflection *out, const Material *material)
{
    static const char *const BLENDINGS[] = {"opaque", "fade", "premultiplied", "add"};
    static const char *const SET_KINDS[] = {"multi_compile", "shader_feature", UNIFORM_SET_KIND};
    const Program *surface = NULL;
    VEC_EACH (program, material->programs) {
        surface = surface || program_is_hand_written(*program) ? surface : *program;
        VEC_EACH (declared, (*program)->keywords.sets)
            VEC_PUSH(arena, out->keyword_sets,
                     (ReflectedKeywordSet){SET_KINDS[declared->kind], declared->set.keywords,
                                           declared->set.optional});
    }
    out->blending = BLENDINGS[surface ? surface->blending : BLENDING_NONE];
    if (!surface)
        return;
    out->lighting = surface->model ? surface->model->name : surface->lighting.name;
    VEC_EACH (option, surface->keywords.options)
        VEC_PUSH(arena, out->options,
                 text_format(arena, "%s%s%s", option->name, option->value ? ":" : "",
                             option->value ? option->value : ""));
}

MaterialReflection *reflect_material(Arena *arena, const Plan *plan, const BoundResources *bound,
                                     const Targets *targets, Hash layout)
{
    const Material *material = plan->material;
    MaterialReflection *out = NEW(arena, MaterialReflection);
    *out = (MaterialReflection){.name = material->name.name,
                                .layout = layout,
                                .targets = *targets,
                                .fallback = material->fallback.name,
                                .default_keywords = material_default_keywords(arena, material),
                                .tags = material->tags,
                                .editor = material->editor,
                                .lod = (uint32_t)material->lod,
                                .properties = material->properties,
                                .resources = reflect_resources(arena, bound, targets, true)};
    add_programs(arena, out, material);
    VEC_EACH (instance, material->instances)
        VEC_PUSH(arena, out->instances, reflect_instance(arena, plan, instance));
    VEC_EACH (pass, plan->passes)
        VEC_PUSH(arena, out->passes, reflect_pass(arena, plan->keywords, pass));
    return out;
}
