#include "plan/plan.h"

#include "plan/pass_space.h"
#include "plan/pass_state.h"

#include <assert.h>

typedef struct {
    Reader *reader;
    const Project *project;
    const Material *fallback;
    Plan *plan;
} Planner;

static Mask fixed_switches(const Plan *plan, const PassDef *def, const Program *program)
{
    const struct {
        const char *name;
        bool on;
    } switches[] = {
        {"MG_NO_AMBIENT", program_option(program, "noambient") != NULL},
        {"MG_KEEP_ALPHA", program->blending != BLENDING_NONE ||
                              program_option(program, "keepalpha") ||
                              program_option(program, "alphatest")},
        {"MG_HALF_AS_VIEW", program_option(program, "halfasview") != NULL},
        {"MG_INTERPOLATE_VIEW", program_option(program, "interpolateview") != NULL},
        {"MG_BLEND_ADD", program->blending == BLENDING_ADD},
        {"_ALPHABLEND_ON", program->blending == BLENDING_FADE},
        {"_ALPHAPREMULTIPLY_ON", program->blending == BLENDING_PREMULTIPLIED},
    };
    Mask mask = {{0}};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (switches[i].on)
            mask_set(&mask, keywords_find(plan->keywords, str_from(switches[i].name)));
    if (def)
        VEC_EACH (name, def->defines)
            mask_set(&mask, keywords_find(plan->keywords, str_from(*name)));
    return mask;
}

bool pass_has_stage(const PlannedPass *pass, Stage stage)
{
    Stage own = pass->first_stage;
    while (own != stage && own != STAGE_COUNT)
        own = STAGES[own].next;
    return own != STAGE_COUNT;
}

Stage pass_last_stage(const PlannedPass *pass)
{
    Stage stage = pass->first_stage;
    while (STAGES[stage].next != STAGE_COUNT)
        stage = STAGES[stage].next;
    return stage;
}

bool fallback_is_unitys(const char *name)
{
    static const char *const FAMILIES[] = {
        "Legacy Shaders/", "Mobile/",     "Nature/",       "Particles/",
        "Unlit/",          "Sprites/",    "UI/",           "Skybox/",
        "Transparent/",    "Reflective/", "Self-Illumin/", "Hidden/Internal",
        "Standard",        "Bumped ",     "Parallax "};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (str_starts_with(str_from(name), FAMILIES[i]))
            return true;
    return choice_index("Diffuse Specular VertexLit Decal", name) >= 0 ||
           text_equal(name, "Diffuse Detail");
}

/* The caster that a material lends: a hand-written one, or its surface with `addshadow`. */
static const Program *own_caster(const Material *material, bool hand_written_only)
{
    VEC_EACH (layer, material->layers) {
        VEC_EACH (entry, layer->passes)
            if (entry->hand_written && entry->def && entry->def->role == ROLE_SHADOW)
                return entry->hand_written;
        if (!hand_written_only && layer->surface && program_option(layer->surface, "addshadow"))
            return layer->surface;
    }
    return NULL;
}

static const Program *stand_in_caster(Planner *planner, const Program *surface)
{
    const Material *material = planner->plan->material;
    Diags *diags = planner->reader->diags;
    const Program *lent = planner->fallback ? own_caster(planner->fallback, false) : NULL;
    if (lent) {
        planner->plan->lender = planner->fallback;
        return lent;
    }
    if (material->fallback.name && !planner->fallback &&
        !fallback_is_unitys(material->fallback.name))
        diag_warning(diags, material->fallback.pos, ID_FALLBACK,
                     "fallback '%s' is not in the project, so the shadow caster is a plain one",
                     material->fallback.name);
    VEC_EACH (option, surface->keywords.options)
        if (text_equal(option->name, "vertex") || text_equal(option->name, "alphatest"))
            diag_warning(
                diags, option->pos, ID_PLAIN_CASTER,
                "the shadow caster ignores '%s'; add 'addshadow' to make shadows follow it",
                option->name);
    Program *plain = NEW(planner->reader->arena, Program);
    *plain = (Program){.pos = surface->pos, .language = LANGUAGE_HLSL};
    return plain;
}

/* Why the surface does not get the pass, as a limit that keeps nothing; no label when it does. */
static Limit find_obstacle(const Planner *planner, const PassDef *def, const Program *surface)
{
    Arena *arena = planner->reader->arena;
    Limit limit = {.step = STEP_OPTIONS, .keep = condition_create(arena, COND_OR, NULL)};
    VEC_EACH (option, surface->keywords.options) {
        bool drops =
            text_equal(option->name, "exclude_path") && text_equal(option->value, def->path);
        VEC_EACH (effect, planner->project->table.effects)
            drops |=
                text_equal(effect->option, option->name) && effect->drop_roles >> def->role & 1;
        if (drops)
            return (Limit){limit.step, limit.keep, option_label(arena, option), option->pos};
    }
    const Option *blend =
        program_option(surface, program_option(surface, "alpha") ? "alpha" : "decal");
    bool opaque = !blend && !state_blends(&surface->state);
    const bool met[NEED_COUNT] = {opaque, !surface->model || surface->model->lit, surface->deferred,
                                  surface->prepass, opaque || program_option(surface, "addshadow")};
    for (PassNeed need = 0; need < NEED_COUNT && !limit.label; need++) {
        if (!(def->needs >> need & 1) || met[need])
            continue;
        bool for_blending = need == NEED_OPAQUE || need == NEED_CASTER;
        limit.pos = !for_blending ? surface->lighting.pos : blend ? blend->pos : surface->pos;
        limit.label =
            for_blending
                ? text_format(arena, "%s, which blends%s",
                              blend ? option_label(arena, blend) : "the state",
                              need == NEED_CASTER ? " (add 'addshadow' to cast anyway)" : "")
                : text_format(arena, "lighting model '%s', which has no such pass",
                              surface->model ? surface->model->name : surface->lighting.name);
    }
    return limit;
}

bool engine_draws(const Project *project, const char *name, const PassDef *def)
{
    VEC_EACH (wanted, project->passes)
        if (text_equal_fold((*wanted)->text, name) ||
            (def && text_equal_fold((*wanted)->text, def->name)))
            return true;
    return !project->passes.count;
}

/* A project lists the passes that it draws, and only the command line picks among the rest. */
bool engine_runs(const Project *project, const PassEntry *hand_written)
{
    return engine_draws(project, hand_written->name.name, hand_written->def) ||
           (program_computes(hand_written->hand_written) && project->passes.items[0]->pos.source);
}

static bool name_is_taken(const Plan *plan, const char *name)
{
    VEC_EACH (pass, plan->passes)
        if (text_equal(pass->name, name))
            return true;
    return false;
}

static void add_pass(Planner *planner, const Layer *layer, const PassEntry *entry,
                     const PassDef *def)
{
    Reader *reader = planner->reader;
    Plan *plan = planner->plan;
    assert(entry->hand_written || (def && layer->surface));
    const Program *own = entry->hand_written ? entry->hand_written : layer->surface;
    PlannedPass pass = {
        .name = entry->hand_written ? entry->name.name : def->name, .def = def, .program = own};
    if (entry->hand_written ? !engine_runs(planner->project, entry)
                            : !engine_draws(planner->project, pass.name, def))
        return;
    Limit obstacle = entry->hand_written ? (Limit){0} : find_obstacle(planner, def, own);
    if (!entry->hand_written && def->role == ROLE_SHADOW && !obstacle.label &&
        !program_option(own, "addshadow")) {
        if (own_caster(plan->material, false) || name_is_taken(plan, def->name))
            return;
        pass.program = stand_in_caster(planner, own);
    }
    const char *stem = pass.name;
    for (int number = 2; name_is_taken(plan, pass.name); number++)
        pass.name = text_format(reader->arena, "%s_%d", stem, number);
    keyword_list_declare(reader->diags, plan->keywords, &pass.program->keywords);
    pass.first_stage = program_computes(own) ? STAGE_COMPUTE : STAGE_VERTEX;
    pass.state = pass_state(def, own, &entry->state);
    pass.fixed = fixed_switches(plan, def, pass.program);
    pass_space_describe(reader, planner->project, plan,
                        program_is_hand_written(pass.program) ? pass.program : own, &pass);
    if (obstacle.label) {
        VEC_PUSH(reader->arena, pass.space.limits, obstacle);
        VEC_PUSH(reader->arena, plan->dropped, pass);
    } else {
        VEC_PUSH(reader->arena, plan->passes, pass);
    }
}

static void add_default_passes(Planner *planner, const Layer *layer, const PassEntry *entry)
{
    const Project *project = planner->project;
    VEC_EACH (def, project->table.passes) {
        bool listed = false;
        VEC_EACH (other, layer->passes)
            listed |= text_equal(other->name.name, def->name);
        if (!listed && (def->by_default || project->passes.count))
            add_pass(planner, layer, entry, def);
    }
}

/* How surely a hand-written pass draws the object itself, and no outline, shadow or further light.
 */
static int likeness(const PassEntry *entry)
{
    enum { CULL_FRONT = 1 };
    if (entry->def)
        return entry->def->role == ROLE_BASE || entry->def->role == ROLE_GBUFFER ? 5 : 0;
    State state = pass_state(NULL, entry->hand_written, &entry->state);
    return 1 + 2 * !state_blends(&state) + (state.fields[STATE_CULL].number != CULL_FRONT);
}

/* A material without a surface gets the built-in motion pass around one of its own passes. */
static void add_wrapped_motion(Planner *planner)
{
    const PassDef *def = pass_table_find(&planner->project->table, "motion_vectors");
    const PassEntry *best = NULL;
    if (!def || !def->source->builtin || def->role != ROLE_MOTION)
        return;
    VEC_EACH (layer, planner->plan->material->layers) {
        VEC_EACH (entry, layer->passes) {
            if (layer->surface || entry->def == def)
                return;
            best = likeness(entry) > (best ? likeness(best) : 0) ? entry : best;
        }
    }
    if (!best)
        return;
    Program *program = arena_copy(planner->reader->arena, best->hand_written, sizeof *program);
    program->is_wrapped = true;
    state_apply(&program->state, &best->state, UINT32_MAX);
    add_pass(planner, NULL, &(PassEntry){{def->name, best->name.pos}, def, .hand_written = program},
             def);
}

Plan *plan_create(Reader *reader, const Project *project, const Material *material,
                  const Material *fallback)
{
    size_t errors = reader->diags->errors;
    Plan *plan = NEW(reader->arena, Plan);
    *plan = (Plan){.material = material,
                   .keywords = keywords_extend(reader->arena, project->table.keywords)};
    Planner planner = {reader, project, fallback == material ? NULL : fallback, plan};
    plan->builtin_count = (int)plan->keywords->names.count;
    VEC_EACH (program, material->programs)
        keyword_list_declare(reader->diags, plan->keywords, &(*program)->keywords);
    VEC_EACH (layer, material->layers) {
        VEC_EACH (entry, layer->passes) {
            if (entry->is_default)
                add_default_passes(&planner, layer, entry);
            else
                add_pass(&planner, layer, entry, entry->def);
        }
    }
    add_wrapped_motion(&planner);
    if (!plan->passes.count && !project->passes.count)
        diag_error(reader->diags, material->name.pos, ID_NO_PASSES,
                   "the options of '%s' leave it no pass", material->name.name);
    return errors == reader->diags->errors ? plan : NULL;
}
