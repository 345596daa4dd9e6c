#include "compiler/job_late.h"

#include "base/map.h"

void signature_add(Signature *signature, const ModuleUse *use)
{
    signature->attributes |= use->attributes;
    signature->targets |= use->targets;
    signature->writes_depth |= use->writes_depth;
}

Signature signature_difference(Signature a, Signature b)
{
    return (Signature){a.attributes ^ b.attributes, a.targets ^ b.targets,
                       a.writes_depth ^ b.writes_depth};
}

static void put_constants(Buf *out, Constants constants)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        wire_put_u64(out, constants.of[stage]);
}

static Constants get_constants(Wire *wire)
{
    Constants constants;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        constants.of[stage] = wire_u64(wire);
    return constants;
}

Str late_body(Arena *arena, const Str modules[STAGE_COUNT])
{
    Buf body = {.arena = arena};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        wire_put_str(&body, modules[stage]);
    return buf_str(&body);
}

static void get_body(Wire *request, Str modules[STAGE_COUNT])
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        modules[stage] = wire_str(request);
}

Str job_survey(Arena *arena, Constants values, Constants varying, const Constants *keywords,
               size_t count)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_SURVEY);
    put_constants(&head, values);
    put_constants(&head, varying);
    wire_put_u32(&head, (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        put_constants(&head, keywords[i]);
    return buf_str(&head);
}

typedef struct {
    Arena *scratch;
    Str modules[STAGE_COUNT];
    Map known; /* most keywords leave some stage as it was */
} Surveyor;

static const ModuleUse *try_stage(Surveyor *surveyor, Stage stage, uint64_t values, uint64_t open,
                                  uint64_t varyings)
{
    uint64_t key[] = {stage, values, open, varyings};
    const ModuleUse *known = map_get(&surveyor->known, KEY_OF(key));
    if (known)
        return known;
    const char *keywords[CONSTANT_LIMIT];
    for (int id = 0; id < CONSTANT_LIMIT; id++)
        keywords[id] = open >> id & 1 ? "" : NULL;
    arena_reset(surveyor->scratch);
    Module *module = module_load(surveyor->scratch, surveyor->modules[stage]);
    module_fix_constants(module, values, keywords);
    ModuleUse use = specialise(module, varyings, 0, &(Buf){.arena = surveyor->scratch}),
              *kept = arena_copy(surveyor->known.arena, &use, sizeof use);
    kept->resources.count = 0;
    map_put(&surveyor->known, KEY_OF(key), kept);
    return kept;
}

static Signature try_stages(Surveyor *surveyor, Constants values, Constants open)
{
    Signature signature = {0};
    uint64_t varyings = 0;
    for (Stage stage = STAGE_COUNT; stage-- > 0;) {
        if (!surveyor->modules[stage].len)
            continue;
        const ModuleUse *use =
            try_stage(surveyor, stage, values.of[stage], open.of[stage], varyings);
        signature_add(&signature, use);
        varyings = use->varyings;
    }
    return signature;
}

static Constants flipped(Constants values, Constants which)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        values.of[stage] ^= which.of[stage];
    return values;
}

void job_run_survey(Wire *request, Buf *reply)
{
    Surveyor surveyor = {arena_create_in(reply->arena), .known = {.arena = reply->arena}};
    Constants off = get_constants(request), varying = get_constants(request), none = {{0}};
    VEC(Constants) keywords = {0};
    for (uint32_t count = wire_u32(request); count; count--)
        VEC_PUSH(reply->arena, keywords, get_constants(request));
    get_body(request, surveyor.modules);
    Constants on = flipped(off, varying);
    Signature most = try_stages(&surveyor, off, varying),
              all_off = try_stages(&surveyor, off, none), all_on = try_stages(&surveyor, on, none);
    bool steady = signature_is_empty(signature_difference(most, all_off)) &&
                  signature_is_empty(signature_difference(most, all_on));
    wire_put_u32(reply, true);
    VEC_EACH (keyword, keywords) {
        Signature a = {0}, b = {0};
        if (!steady) {
            a = signature_difference(all_off, try_stages(&surveyor, flipped(off, *keyword), none));
            b = signature_difference(all_on, try_stages(&surveyor, flipped(on, *keyword), none));
        }
        wire_put_u32(reply, a.attributes | b.attributes);
        wire_put_u32(reply, a.targets | b.targets);
        wire_put_u32(reply, a.writes_depth | b.writes_depth);
    }
}

Signature reply_survey(Str reply, size_t index)
{
    Wire wire = reply_body(reply);
    wire_bytes(&wire, index * sizeof(Signature));
    Signature signature = {.attributes = wire_u32(&wire)};
    signature.targets = wire_u32(&wire);
    signature.writes_depth = wire_u32(&wire);
    return signature;
}

Str job_open(Arena *arena, Constants values, const OpenKeywords *keywords)
{
    Buf head = {.arena = arena};
    wire_put_u32(&head, JOB_OPEN);
    put_constants(&head, values);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (uint32_t id = 0; id < CONSTANT_LIMIT; id++) {
            if (!keywords->of[stage][id])
                continue;
            wire_put_u32(&head, id);
            wire_put_str(&head, str_from(keywords->of[stage][id]));
        }
        wire_put_u32(&head, CONSTANT_LIMIT);
    }
    return buf_str(&head);
}

void job_run_open(Wire *request, Buf *reply)
{
    Arena *arena = reply->arena;
    Constants values = get_constants(request);
    OpenKeywords keywords = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        for (uint32_t id; (id = wire_u32(request)) < CONSTANT_LIMIT;)
            keywords.of[stage][id] = str_dup(arena, wire_str(request));
    Str modules[STAGE_COUNT];
    get_body(request, modules);
    wire_put_u32(reply, true);
    uint64_t varyings = 0, half_varyings = 0;
    for (Stage stage = STAGE_COUNT; stage-- > 0;) {
        Buf spirv = {.arena = arena}, made = spirv;
        Names constants = {0};
        if (modules[stage].len) {
            Module *module = module_load(arena, modules[stage]);
            module_fix_constants(module, values.of[stage], keywords.of[stage]);
            ModuleUse use = specialise(module, varyings, half_varyings, &spirv);
            constants = spirv_number_constants(arena, &spirv, keywords.of[stage]);
            reply_put_specialised(&made, use, buf_str(&spirv));
            varyings = use.varyings;
            half_varyings = use.half_varyings;
        }
        wire_put_str(reply, str_from(names_join(arena, &constants, " ")));
        wire_put_str(reply, buf_str(&made));
    }
}

Opened reply_opened(Arena *arena, Str reply, Stage stage)
{
    Wire wire = reply_body(reply);
    for (Stage later = stage + 1; later < STAGE_COUNT; later++) {
        wire_str(&wire);
        wire_str(&wire);
    }
    Names constants = names_split(arena, str_dup(arena, wire_str(&wire)), " ");
    return (Opened){reply_specialised(arena, wire_str(&wire)), constants};
}
