/* Times matgen_lookup: every variant of a pack, in random order, with keywords that the pass masks.
 * Usage: pack_lookup FILE.pack. Prints nanoseconds of processor time a look-up. */
#include "runtime/matgen_pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LOOKUPS = 5000000 };

typedef struct {
    matgen_mask keywords;
    uint32_t pass;
    matgen_variant expected;
} Query;

typedef struct {
    matgen_pass *passes;
    Query *queries;
    size_t pass_count, query_count;
} Workload;

static void *grow(void *items, size_t count, size_t size)
{
    void *grown = realloc(items, count * size + 1);
    if (!grown)
        abort();
    return grown;
}

static void add_pass(Workload *load, const matgen_pass *pass)
{
    matgen_mask others;
    memset(&others, 0xFF, sizeof others);
    others = matgen_mask_without(others, pass->keywords);
    load->passes = grow(load->passes, load->pass_count + 1, sizeof *pass);
    load->queries = grow(load->queries, load->query_count + pass->variant_count, sizeof(Query));
    Query query = {.pass = (uint32_t)load->pass_count};
    for (uint32_t i = 0; matgen_variant_at(pass, i, &query.keywords, &query.expected); i++) {
        query.keywords = matgen_mask_or(query.keywords, others);
        load->queries[load->query_count++] = query;
    }
    load->passes[load->pass_count++] = *pass;
}

static void shuffle(Workload *load)
{
    uint64_t state = 1;
    for (size_t i = load->query_count; i > 1; i--) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        Query *other = &load->queries[(state >> 33) % i], moved = *other;
        *other = load->queries[i - 1];
        load->queries[i - 1] = moved;
    }
}

static int measure(const matgen_pack *pack)
{
    Workload load = {0};
    matgen_material material;
    matgen_pass pass;
    for (uint32_t i = 0; matgen_material_at(pack, i, &material); i++)
        for (uint32_t k = 0; matgen_pass_at(&material, k, &pass); k++)
            add_pass(&load, &pass);
    shuffle(&load);
    size_t done = 0, wrong = !load.query_count;
    clock_t start = clock();
    for (; done < LOOKUPS && !wrong; done += load.query_count) {
        for (const Query *query = load.queries; query < load.queries + load.query_count; query++) {
            matgen_variant found;
            wrong += matgen_lookup(&load.passes[query->pass], &query->keywords, &found) ||
                     found.vertex != query->expected.vertex ||
                     found.fragment != query->expected.fragment;
        }
    }
    if (wrong)
        fputs("the pack is empty, or a look-up gave the wrong variant\n", stderr);
    else
        printf("%.1f ns a look-up among %zu variants\n",
               (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / (double)done, load.query_count);
    free(load.passes);
    free(load.queries);
    return wrong != 0;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: pack_lookup FILE.pack\n", stderr);
        return 2;
    }
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    void *bytes = grow(NULL, size, 1);
    rewind(file);
    matgen_pack pack;
    matgen_result result = matgen_pack_open(&pack, bytes, fread(bytes, 1, size, file));
    fclose(file);
    if (result)
        fprintf(stderr, "%s: %s\n", argv[1], matgen_result_text(result));
    int status = result ? 1 : measure(&pack);
    free(bytes);
    return status;
}
