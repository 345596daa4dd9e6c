#include "schedule/reads.h"

/* A bit for each of the job's bound resources that is no attribute. */
typedef struct {
    uint8_t bits[RESOURCE_LIMIT / 8];
} ResourceSet;

static ResourceSet resources_of(const BoundResources *bound,
                                Specialisation *const stages[STAGE_COUNT])
{
    ResourceSet set = {{0}};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (size_t i = 0; stages[stage] && i < stages[stage]->use.resources.count; i++) {
            unsigned index = bound->index_of[stages[stage]->use.resources.items[i].id];
            set.bits[index / 8] |= (uint8_t)(1U << index % 8);
        }
    }
    return set;
}

static bool has(const ResourceSet *set, unsigned index)
{
    return set->bits[index / 8] >> index % 8 & 1;
}

VariantReads *reads_find(MaterialJob *job, const Progress *progress)
{
    enum { OWN, DECLARED };
    ResourceSet sets[] = {[OWN] = resources_of(job->bound, progress->stages),
                          [DECLARED] = resources_of(job->bound, progress->late)};
    VariantReads *reads = map_get(&job->reads, KEY_OF(sets));
    if (reads)
        return reads;
    reads = NEW(job->arena, VariantReads);
    for (unsigned i = 0; i < RESOURCE_LIMIT; i++) {
        Names *list = has(&sets[OWN], i) ? &reads->names.used : &reads->names.unused;
        if (has(&sets[DECLARED], i))
            VEC_PUSH(job->arena, *list, job->bound->all.items[i].name);
    }
    map_put(&job->reads, KEY_OF(sets), reads);
    return reads;
}
