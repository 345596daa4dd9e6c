#include "output/reflect.h"

#include "plan/pass_state.h"

/* What the user passes on to the engine. YAML does not type scalars, so a tag stays text. */
static json_t *reflect_node(const Node *node, bool typed)
{
    double number;
    if (!node || node->kind == NODE_NULL)
        return json_null();
    if (node->kind == NODE_SCALAR && typed && str_in(str_from(node->text), "true false"))
        return json_boolean(node->text[0] == 't');
    if (node->kind == NODE_SCALAR)
        return typed && parse_number(node->text, &number) ? json_from_number(number)
                                                          : json_from_text(node->text);
    json_t *json = node->kind == NODE_MAP ? json_object() : json_array();
    VEC_EACH (entry, node->entries) {
        if (entry->key)
            json_object_set_new(json, entry->key->text, reflect_node(entry->value, typed));
        else
            json_array_append_new(json, reflect_node(entry->value, typed));
    }
    return json;
}

static json_t *reflect_state_value(Arena *arena, StateField field, const StateValue *value)
{
    if (value->property)
        return json_pack("{s:s}", "property", value->property);
    if (STATE_FIELDS[field].type == STATE_WORD)
        return json_string(
            str_dup(arena, choice_at(STATE_FIELDS[field].words, (int)value->number)));
    if (STATE_FIELDS[field].type == STATE_BOOL)
        return json_boolean(value->number != 0);
    if (STATE_FIELDS[field].type != STATE_CHANNELS)
        return json_from_number(value->number);
    Buf channels = {.arena = arena};
    for (int i = 0; i < 4; i++)
        buf_add(&channels, &"rgba"[i], ((int)value->number & CHANNEL_R >> i) != 0);
    return json_string(channels.ptr);
}

static json_t *reflect_state(Arena *arena, const State *state, uint32_t fields)
{
    json_t *json = json_object();
    for (StateField field = 0; field < STATE_FIELD_COUNT; field++)
        if (state->fields[field].set && fields >> field & 1)
            json_object_set_new(json, STATE_FIELDS[field].name,
                                reflect_state_value(arena, field, &state->fields[field]));
    return json;
}

static json_t *reflect_properties(const Material *material)
{
    json_t *properties = json_array();
    VEC_EACH (property, material->properties) {
        json_t *json = json_pack(
            "{s:s, s:s, s:o, s:s*}", "name", property->name, "type", property->type->name,
            "default", reflect_value(property, &property->value), "label", property->label);
        if (property->count)
            json_object_set_new(json, "count", json_integer(property->count));
        if (property->has_range)
            json_object_set_new(json, "range",
                                json_pack("[o, o]", json_from_number(property->range[0]),
                                          json_from_number(property->range[1])));
        if (property->instanced)
            json_object_set_new(json, "instanced", json_true());
        if (property->keywords.count)
            json_object_set_new(json, "keywords", json_from_names(&property->keywords));
        if (property->editor)
            json_object_set_new(json, "editor", reflect_node(property->editor, true));
        json_array_append_new(properties, json);
    }
    return properties;
}

static json_t *reflect_instances(Arena *arena, const Plan *plan)
{
    json_t *instances = json_array();
    VEC_EACH (instance, plan->material->instances) {
        json_t *values = json_object(), *states = json_object();
        VEC_EACH (value, instance->values)
            json_object_set_new(values, value->property->name,
                                reflect_value(value->property, &value->value));
        VEC_EACH (pass, plan->passes)
            json_object_set_new(
                states, pass->name,
                reflect_state(arena, &instance->state, pass_state_reach(pass->def, pass->program)));
        json_array_append_new(instances, json_pack("{s:o, s:o, s:o, s:o}", "name",
                                                   json_from_text(instance->name), "keywords",
                                                   json_from_names(&instance->keywords), "values",
                                                   values, "state", states));
    }
    return instances;
}

static json_t *reflect_module(Arena *arena, const ShaderModule *module, const Resources *resources,
                              const Targets *targets)
{
    const Reflection *reflection = &module->reflection;
    json_t *files = json_object(), *bytes = json_object(), *blocks = json_array(),
           *textures = json_array(), *places = json_array();
    for (size_t i = 0; i < targets->count; i++) {
        json_object_set_new(files, targets->items[i]->name,
                            json_string(module_file_path(arena, &module->files[i], module->stage,
                                                         targets->items[i])));
        json_object_set_new(bytes, targets->items[i]->name, json_integer(module->files[i].size));
    }
    for (int i = 0; i < BLOCK_COUNT; i++)
        if (reflection->bindings >> i & 1)
            json_array_append_new(blocks, json_string(resources->blocks[i].name));
    VEC_EACH (texture, resources->textures)
        if (reflection->bindings >> texture->binding & 1)
            json_array_append_new(textures, json_string(texture->property.name));
    bool vertex = module->stage == STAGE_VERTEX;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if ((vertex ? reflection->attributes : reflection->targets) >> i & 1)
            json_array_append_new(places,
                                  vertex ? json_string(ATTRIBUTES[i].name) : json_integer(i));
    json_t *json = json_pack(
        "{s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:i, s:i}", "stage", stage_name(module->stage), "id",
        hash_hex(module->spirv).text, "files", files, "bytes", bytes, "blocks", blocks, "textures",
        textures, vertex ? "attributes" : "render_targets", places, "varyings",
        __builtin_popcountll(reflection->varyings), "instructions", reflection->instructions);
    if (!vertex)
        json_object_update_new(json, json_pack("{s:b, s:b}", "discards", reflection->discards,
                                               "writes_depth", reflection->writes_depth));
    return json;
}

static json_t *reflect_keywords(Arena *arena, const Plan *plan, Mask mask)
{
    Names names = keywords_names(arena, plan->keywords, mask);
    return json_from_names(&names);
}

/* What the pass can decide is decided: an `and` of nothing holds, and an `or` of nothing fails. */
static json_t *reflect_condition(const Space *space, const Condition *condition)
{
    static const char *const WORDS[] = {[COND_NOT] = "not", [COND_AND] = "and", [COND_OR] = "or"};
    if (condition->kind == COND_KEYWORD)
        return json_string(condition->name);
    if (condition->kind == COND_PASS)
        return json_pack("[s]", text_equal(space->pass, condition->name) ||
                                        text_equal(space->kind, condition->name)
                                    ? "and"
                                    : "or");
    json_t *json = json_pack("[s]", WORDS[condition->kind]);
    VEC_EACH (operand, condition->operands)
        json_array_append_new(json, reflect_condition(space, *operand));
    return json;
}

static void add_limit(json_t *limits, const char *step, const char *reason, json_t *keep)
{
    json_array_append_new(limits, json_pack("{s:s, s:o, s:o*}", "step", step, "reason",
                                            json_from_text(reason), "keep", keep));
}

/* What explains a missing variant. Options are left out, because look-ups mask what they remove. */
static json_t *reflect_limits(Arena *arena, const Space *space)
{
    static const char *const STEPS[STEP_COUNT] = {
        [STEP_DECLARED] = "declared", [STEP_RULES] = "rules", [STEP_USAGE] = "usage"};
    json_t *limits = json_array();
    VEC_EACH (set, space->sets) {
        if (set->optional && set->keywords.count < 2)
            continue;
        json_t *keep = json_from_names(&set->keywords);
        json_array_insert_new(keep, 0, json_string(set->optional ? "at_most_one" : "one"));
        add_limit(limits, "declared",
                  text_format(arena, "the pass takes %s one of %s",
                              set->optional ? "at most" : "exactly",
                              names_join(arena, &set->keywords, ", ")),
                  keep);
    }
    const Limit *last_usage = NULL; /* its condition would list every variant again */
    VEC_EACH (limit, space->limits)
        last_usage = limit->step == STEP_USAGE ? limit : last_usage;
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        VEC_EACH (limit, space->limits)
            if (limit->step == step && STEPS[step])
                add_limit(limits, STEPS[step], limit->label,
                          limit == last_usage ? NULL : reflect_condition(space, limit->keep));
    return limits;
}

/* The keywords of an instance that sets nothing. */
static json_t *reflect_default_keywords(Arena *arena, const Material *material)
{
    Names names = {0};
    VEC_EACH (property, material->properties)
        if (property_keyword(property, &property->value))
            names_add(arena, &names, property_keyword(property, &property->value));
    VEC_EACH (program, material->programs) {
        VEC_EACH (declared, (*program)->keywords.sets) {
            bool chosen = declared->set.optional;
            VEC_EACH (keyword, declared->set.keywords)
                chosen |= names_find(&names, *keyword) >= 0;
            if (!chosen)
                names_add(arena, &names, declared->set.keywords.items[0]);
        }
    }
    names_sort(&names);
    return json_from_names(&names);
}

static json_t *reflect_pass(Arena *arena, const MaterialJob *job, const PlannedPass *pass)
{
    const Plan *plan = job->item->plan;
    json_t *variants = json_array();
    VEC_EACH (variant, job->variants) {
        if (variant->pass != pass)
            continue;
        Names names = keywords_names(arena, plan->keywords, variant->keywords);
        json_array_append_new(
            variants,
            json_pack("{s:s, s:o, s:i, s:i}", "id",
                      hash_hex(variant_id(arena, job->item->name, pass->name, &names)).text,
                      "keywords", json_from_names(&names), "vertex",
                      variant->modules[STAGE_VERTEX]->index, "fragment",
                      variant->modules[STAGE_FRAGMENT]->index));
    }
    Mask active = space_active(&pass->space);
    const PassDef *def = pass->def;
    return json_pack(
        "{s:s, s:s?, s:s?, s:s?, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "name", pass->name, "kind",
        def ? def->name : NULL, "path", def ? def->path : NULL, "role",
        def ? str_dup(arena, choice_at(PASS_ROLES, (int)def->role)) : NULL, "hand_written",
        program_is_hand_written(pass->program), "state",
        reflect_state(arena, &pass->state, UINT32_MAX), "keywords",
        reflect_keywords(arena, plan, active), "ignored",
        reflect_keywords(arena, plan, mask_without(space_keywords(&pass->space), active)),
        "always_on", reflect_keywords(arena, plan, mask_and(active, space_always_on(&pass->space))),
        "limits", reflect_limits(arena, &pass->space), "variants", variants);
}

static void add_surface(Arena *arena, json_t *json, const Material *material)
{
    static const char *const BLENDINGS[] = {"opaque", "fade", "premultiplied", "add"};
    const Program *surface = NULL;
    json_t *options = json_array(), *sets = json_array();
    VEC_EACH (program, material->programs) {
        surface = surface || program_is_hand_written(*program) ? surface : *program;
        VEC_EACH (declared, (*program)->keywords.sets)
            json_array_append_new(
                sets,
                json_pack("{s:s, s:o, s:b}", "kind",
                          str_dup(arena, choice_at("multi_compile shader_feature dynamic_branch",
                                                   (int)declared->kind)),
                          "keywords", json_from_names(&declared->set.keywords), "optional",
                          declared->set.optional));
    }
    if (surface)
        VEC_EACH (option, surface->keywords.options)
            json_array_append_new(
                options,
                json_string(text_format(arena, "%s%s%s", option->name, option->value ? ":" : "",
                                        option->value ? option->value : "")));
    const char *lighting = !surface         ? NULL
                           : surface->model ? surface->model->name
                                            : surface->lighting.name;
    json_object_update_new(json, json_pack("{s:s?, s:s, s:o, s:o}", "lighting", lighting,
                                           "blending", BLENDINGS[surface ? surface->blending : 0],
                                           "options", options, "keyword_sets", sets));
}

json_t *reflect_material(const MaterialJob *job, const ShaderModules *modules,
                         const Project *project, Hash layout)
{
    Arena *arena = arena_create();
    const Plan *plan = job->item->plan;
    const Material *material = plan->material;
    const Resources *resources = &job->code->resources;
    json_t *blocks = json_array(), *textures = json_array(), *module_list = json_array(),
           *passes = json_array();
    for (int binding = BLOCK_MATERIAL; binding < BLOCK_COUNT;
         binding += BLOCK_INSTANCE_PROPERTIES - BLOCK_MATERIAL)
        if (resources->blocks[binding].size)
            json_array_append_new(blocks,
                                  reflect_block(&resources->blocks[binding], &project->targets));
    VEC_EACH (texture, resources->textures)
        if (texture->set == resources->blocks[BLOCK_MATERIAL].set)
            json_array_append_new(textures, reflect_texture(texture, &project->targets));
    VEC_EACH (module, *modules)
        json_array_append_new(module_list,
                              reflect_module(arena, *module, resources, &project->targets));
    VEC_EACH (pass, plan->passes)
        json_array_append_new(passes, reflect_pass(arena, job, pass));

    json_t *json =
        json_pack("{s:i, s:o, s:s}", "format", FORMAT_VERSION, "name",
                  json_from_text(material->name.name), "layout_hash", hash_hex(layout).text);
    add_surface(arena, json, material);
    json_object_set_new(json, "default_keywords", reflect_default_keywords(arena, material));
    json_object_update_new(
        json,
        json_pack("{s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "tags",
                  material->tags ? reflect_node(material->tags, false) : json_object(), "lod",
                  (json_int_t)material->lod, "fallback",
                  material->fallback.name ? json_from_text(material->fallback.name) : json_null(),
                  "editor", reflect_node(material->editor, true), "properties",
                  reflect_properties(material), "blocks", blocks, "textures", textures, "instances",
                  reflect_instances(arena, plan), "modules", module_list, "passes", passes));
    arena_destroy(arena);
    return json;
}
