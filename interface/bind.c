#include "interface/bind.h"

typedef struct {
    Arena *arena;
    const BoundResources *bound;
    const BindingLayout *layout;
    ModuleBinding *modules;
    BindError error;
} Binder;

static void fail(Binder *binder, DiagId id, const char *format, ...) PRINTF_LIKE(3, 4);

static void fail(Binder *binder, DiagId id, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!binder->error.id)
        binder->error = (BindError){id, text_vformat(binder->arena, format, args)};
    va_end(args);
}

static size_t add(const Binder *binder, ModuleBinding *module, ResourceKind kind,
                  const BoundResource *resource)
{
    VEC_EACH (binding, module->bindings)
        if (binding->kind == kind && binding->resource == resource)
            return (size_t)(binding - module->bindings.items);
    VEC_PUSH(binder->arena, module->bindings, (Binding){.kind = kind, .resource = resource});
    module->counts[kind]++;
    return module->bindings.count - 1;
}

static void add_block(Binder *binder, ModuleBinding *module, const BoundResource *block,
                      unsigned part)
{
    size_t index = add(binder, module, KIND_BLOCK, block);
    Binding *binding = &module->bindings.items[index];
    VEC_EACH (member, block->members)
        if (member->from_block == part && uniform_block_size(&member->uniform) > binding->size)
            binding->size = uniform_block_size(&member->uniform);
    if (binding->size > binder->layout->block_bytes)
        fail(binder, ID_LIMIT, "needs %u bytes of %s, and the bindings '%s' allow %u in a block",
             binding->size, block->name, binder->layout->name, binder->layout->block_bytes);
}

/* Built-in textures of one rate that expect the same state share the first one's sampler. */
static const BoundResource *sampler_for(const Binder *binder, const UsedResource *used)
{
    const BoundResource *owner = bound_with_id(binder->bound, used->sampler);
    VEC_EACH (other, binder->bound->all)
        if (owner->kind == KIND_TEXTURE && other->kind == KIND_TEXTURE &&
            other->rate == owner->rate &&
            text_equal(other->texture->sampler, owner->texture->sampler))
            return other;
    return owner;
}

/* What some module writes, another may only read. */
static ResourceKind kind_in_module(const BoundResource *resource, const UsedResource *used)
{
    if (!(used->access & ACCESS_READ_ONLY))
        return resource->kind;
    return resource->texture->property.type->storage == STORAGE_IMAGE ? KIND_IMAGE : KIND_BUFFER;
}

static size_t add_used(const Binder *binder, ModuleBinding *module, ResourceKind kind,
                       const BoundResource *resource, const UsedResource *used)
{
    size_t index = add(binder, module, kind, resource);
    module->bindings.items[index].compares |= (used->access & ACCESS_COMPARES) != 0;
    module->bindings.items[index].write_only = used->access == ACCESS_WRITES;
    return index;
}

static void list_bindings(Binder *binder, const ModuleUse *use, ModuleBinding *module)
{
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (used, use->resources) {
            const BoundResource *resource = bound_with_id(binder->bound, used->id);
            if (kind == KIND_SAMPLER && resource->kind == KIND_TEXTURE &&
                binder->layout->separate_samplers)
                VEC_PUSH(
                    binder->arena, module->pairs,
                    (BindingPair){*used, add(binder, module, KIND_TEXTURE, resource),
                                  add_used(binder, module, kind, sampler_for(binder, used), used)});
            else if (kind == resource->kind && kind == KIND_BLOCK)
                add_block(binder, module, resource, used->id);
            else if (kind == kind_in_module(resource, used))
                add_used(binder, module, kind, resource, used);
        }
    }
    for (unsigned i = 0; i < resources_attribute_count(binder->bound->source); i++)
        if (use->attributes >> i & 1)
            add(binder, module, KIND_ATTRIBUTE, bound_attribute(binder->bound, i));
}

typedef VEC(Binding *) BindingList;

static void list_range(const Binder *binder, Stage stage, ResourceKind range, BindingList *list)
{
    VEC_EACH (binding, binder->modules[stage].bindings)
        if (binder->layout->kinds[binding->kind].range == range)
            VEC_PUSH(binder->arena, *list, binding);
}

static bool same_resource(const Binding *a, const Binding *b)
{
    return a->kind == b->kind && a->resource == b->resource;
}

static void check_count(Binder *binder, ResourceKind range, size_t count, const char *where)
{
    unsigned limit = binder->layout->kinds[range].limit;
    if (count > limit)
        fail(binder, ID_SLOTS, "needs %zu %.*s slots%s, and the bindings '%s' have %u", count,
             STR_ARG(choice_at(RESOURCE_KINDS, (int)range)), where, binder->layout->name, limit);
}

static bool has_fixed_slot(const Binder *binder, const Binding *binding)
{
    const KindRule *kinds = binder->layout->kinds;
    return binding->kind != KIND_SAMPLER && binding->resource->slot != NO_SLOT &&
           kinds[binding->kind].range == kinds[binding->resource->kind].range;
}

/* The stages share the slots. A resource without one of its own borrows one that this variant
 * leaves free, trying the material's own slots last. */
static void count_fixed(Binder *binder, ResourceKind range)
{
    BindingList list = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        list_range(binder, stage, range, &list);
    const Binding *holders[SLOT_LIMIT] = {NULL};
    unsigned limit = binder->layout->kinds[range].limit, start = 0;
    size_t count = 0;
    VEC_EACH (resource, binder->bound->all)
        if (binder->layout->kinds[resource->kind].range == range &&
            resource->rate == RATE_MATERIAL && resource->slot != NO_SLOT)
            start = (unsigned)resource->slot + 1;
    VEC_EACH (entry, list) {
        Binding *binding = *entry;
        if (!has_fixed_slot(binder, binding))
            continue;
        const Binding **holder = &holders[binding->slot = (unsigned)binding->resource->slot];
        if (binding->resource->rule->has_binding >> FAMILY_GLSL & 1)
            continue; /* only OpenGL's stages have one table; check_places() sees to the rest */
        if (*holder && !same_resource(*holder, binding))
            fail(binder, ID_SLOTS, "reads '%s' and '%s', which share a slot",
                 (*holder)->resource->name, binding->resource->name);
        if (binding->slot >= limit)
            fail(binder, ID_SLOTS, "has '%s' in slot %u, and the bindings '%s' have %u",
                 binding->resource->name, binding->slot, binder->layout->name, limit);
        count += !*holder;
        *holder = binding;
    }
    VEC_EACH (entry, list) {
        Binding *binding = *entry, **earlier = list.items;
        while (!same_resource(*earlier, binding))
            earlier++;
        if (has_fixed_slot(binder, binding) || earlier != entry) {
            binding->slot = (*earlier)->slot;
        } else if (count++ < limit) {
            for (binding->slot = start % limit; holders[binding->slot];)
                binding->slot = (binding->slot + 1) % limit;
            holders[binding->slot] = binding;
        }
    }
    check_count(binder, range, count, "");
}

/* Where stages share a range, the first of them counts down from its end, so that neither
 * module's slots depend on the other's. */
static void count_packed(Binder *binder, ResourceKind range)
{
    const KindRule *rule = &binder->layout->kinds[range];
    bool shared = rule->counting == COUNTING_VARIANT;
    size_t total = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        BindingList list = {0};
        list_range(binder, stage, range, &list);
        for (unsigned i = 0; i < list.count; i++)
            list.items[i]->slot =
                shared && STAGES[stage].next != STAGE_COUNT ? rule->limit - 1 - i : i;
        total += list.count;
        if (!shared)
            check_count(binder, range, list.count,
                        text_format(binder->arena, " in its %s stage", stage_name(stage)));
    }
    if (shared)
        check_count(binder, range, total, " in its stages together");
}

static Place place(const BindingLayout *layout, const ModuleBinding *module, const Binding *binding,
                   unsigned index, TargetFamily family)
{
    const BoundResource *resource = binding->resource;
    const PlaceRule *placement = &layout->kinds[binding->kind].on[family];
    unsigned numbers[] = {
        [NUMBER_BY_SLOT] = binding->slot, [NUMBER_BY_INDEX] = index, [NUMBER_BY_ID] = resource->id};
    Place place = {placement->set.at[module->stage][resource->rate],
                   placement->first.at[module->stage][resource->rate] + numbers[placement->by]};
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++)
        place.binding += placement->after >> kind & 1 ? module->counts[kind] : 0;
    if (resource->rule->has_set)
        place.set = resource->rule->set;
    if (resource->rule->has_binding >> family & 1 && binding->kind != KIND_SAMPLER)
        place.binding = resource->rule->binding[family];
    return place;
}

static void place_all(const BindingLayout *layout, ModuleBinding *module)
{
    unsigned indices[KIND_COUNT] = {0};
    VEC_EACH (binding, module->bindings) {
        for (TargetFamily family = 0; family < FAMILY_COUNT; family++)
            binding->on[family] = place(layout, module, binding, indices[binding->kind], family);
        indices[binding->kind]++;
    }
}

bool bind_fixed_place(const BindingLayout *layout, const BoundResource *resource,
                      TargetFamily family, Place *fixed)
{
    const PlaceRule *placement = &layout->kinds[resource->kind].on[family];
    bool given = resource->rule->has_binding >> family & 1;
    if (!given && (placement->after || placement->by == NUMBER_BY_INDEX ||
                   (placement->by == NUMBER_BY_SLOT && resource->slot == NO_SLOT)))
        return false;
    Binding binding = {resource->kind, resource, .slot = (unsigned)resource->slot};
    *fixed = place(layout, &(ModuleBinding){0}, &binding, 0, family);
    for (Stage stage = 1; stage < STAGE_COUNT; stage++) {
        Place other = place(layout, &(ModuleBinding){.stage = stage}, &binding, 0, family);
        if (other.set != fixed->set || other.binding != fixed->binding)
            return false;
    }
    return true;
}

/* In OpenGL a buffer's binding is the program's, which matters where slots are the variant's. */
static bool stages_share(const Binder *binder, const Target *target, ResourceKind kind)
{
    const KindRule *kinds = binder->layout->kinds;
    return target->can.descriptor_sets || (target->can.opengl && kind == KIND_BUFFER &&
                                           kinds[kinds[kind].range].counting == COUNTING_VARIANT);
}

/* A layout may number two things alike. */
static void check_places(Binder *binder, const Target *target)
{
    BindingList seen = {0};
    bool sets = target->can.descriptor_sets || target->can.register_spaces;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        size_t kept = 0;
        VEC_EACH (entry, seen)
            if (stages_share(binder, target, (*entry)->kind))
                seen.items[kept++] = *entry;
        seen.count = kept;
        VEC_EACH (binding, binder->modules[stage].bindings) {
            Place own = binding->on[target->family];
            char bank = target->can.banks[binding->kind];
            VEC_EACH (entry, seen) {
                Place other = (*entry)->on[target->family];
                if (bank != ' ' && bank == target->can.banks[(*entry)->kind] &&
                    own.binding == other.binding && (!sets || own.set == other.set) &&
                    !same_resource(*entry, binding))
                    fail(
                        binder, ID_SLOTS,
                        "has '%s' and '%s', to which the bindings '%s' give the same binding on %s",
                        (*entry)->resource->name, binding->resource->name, binder->layout->name,
                        target->name);
            }
            VEC_PUSH(binder->arena, seen, binding);
        }
    }
}

static void check_supplied(Binder *binder, const ModuleUse *const uses[STAGE_COUNT])
{
    Names missing = {0}, blocks = {0};
    VEC_EACH (block, binder->bound->source->blocks) {
        uint32_t members = 0;
        for (Stage stage = 0; block->is_dropped && stage < STAGE_COUNT; stage++)
            for (size_t i = 0; uses[stage] && i < uses[stage]->resources.count; i++)
                members |= uses[stage]->resources.items[i].id == block->id
                               ? uses[stage]->resources.items[i].members
                               : 0;
        if (members)
            VEC_PUSH(binder->arena, blocks, block->name);
        for (; members; members &= members - 1)
            VEC_PUSH(binder->arena, missing,
                     block->members.items[__builtin_ctz(members)].property.name);
    }
    if (missing.count)
        fail(binder, ID_UNIFORM,
             "needs %s, which no block supplies; add to 'supplies', or list '%s: builtin' in "
             "'blocks'",
             names_join(binder->arena, &missing, ", "),
             names_join(binder->arena, &blocks, ": builtin' and '"));
}

static void pass_attributes_on(const Binder *binder, const ModuleUse *fragment)
{
    Names *names = &binder->modules[STAGE_VERTEX].passed_on;
    VEC_EACH (used, fragment->resources)
        VEC_EACH (member, bound_with_id(binder->bound, used->id)->members) {
            const char *attribute = member->rule->derived.left;
            if (attribute && member->uniform.stride && member->from_block == used->id &&
                used->members >> member->from_member & 1 && names_find(names, attribute) < 0)
                VEC_PUSH(binder->arena, *names, attribute);
        }
}

static void check_stage(Binder *binder, const ModuleBinding *module)
{
    VEC_EACH (binding, module->bindings)
        if (!(binder->layout->kinds[binding->kind].stages >> module->stage & 1))
            fail(binder, ID_SLOTS,
                 "has the %.*s '%s' in its %s stage, where the bindings '%s' allow none",
                 STR_ARG(choice_at(RESOURCE_KINDS, (int)binding->kind)), binding->resource->name,
                 stage_name(module->stage), binder->layout->name);
}

/* Direct3D 11 numbers what a pixel shader writes together with its render targets. */
static void check_beside_targets(Binder *binder, const Target *target, const ModuleUse *fragment)
{
    const char *banks = target->can.banks;
    VEC_EACH (binding, binder->modules[STAGE_FRAGMENT].bindings) {
        unsigned at = binding->on[target->family].binding;
        if (target->can.profile && !target->can.register_spaces &&
            banks[binding->kind] == banks[KIND_WRITABLE_BUFFER] && at < 32 &&
            fragment->targets >> at)
            fail(
                binder, ID_SLOTS,
                "writes '%s' at u%u, which on %s must come after its render targets; raise 'first' "
                "for it in a layout that extends '%s'",
                binding->resource->name, at, target->name, binder->layout->name);
    }
}

static void check_one_access(Binder *binder)
{
    VEC_EACH (vertex, binder->modules[STAGE_VERTEX].bindings)
        VEC_EACH (fragment, binder->modules[STAGE_FRAGMENT].bindings)
            if (vertex->resource == fragment->resource && vertex->kind != fragment->kind &&
                vertex->resource->texture->property.type->storage)
                fail(binder, ID_UNSUPPORTED,
                     "writes '%s' in one stage and only reads it in the other, which Direct3D and "
                     "OpenGL cannot bind",
                     vertex->resource->name);
}

BindError bind_variant(Arena *arena, const BoundResources *bound, const Targets *targets,
                       const ModuleUse *const uses[STAGE_COUNT], ModuleBinding modules[STAGE_COUNT])
{
    Binder binder = {arena, bound, bound->layout, .modules = modules};
    check_supplied(&binder, uses);
    if (binder.error.id)
        return binder.error;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        modules[stage] = (ModuleBinding){.stage = stage};
        if (uses[stage])
            list_bindings(&binder, uses[stage], &modules[stage]);
    }
    if (uses[STAGE_FRAGMENT])
        pass_attributes_on(&binder, uses[STAGE_FRAGMENT]);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        check_stage(&binder, &modules[stage]);
    check_one_access(&binder);
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++)
        if (bound->layout->kinds[kind].range == kind)
            (bound->layout->kinds[kind].counting == COUNTING_FIXED ? count_fixed
                                                                   : count_packed)(&binder, kind);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        place_all(bound->layout, &modules[stage]);
    VEC_EACH (target, *targets) {
        check_places(&binder, *target);
        check_beside_targets(&binder, *target, uses[STAGE_FRAGMENT]);
    }
    return binder.error;
}
