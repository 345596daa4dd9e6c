/* Prints every variant of a pack, and a digest of each module, as the loader gives them.
 *   loader_walk PACK FRAMES
 * There is no zstd for Wine, so the native build writes what zstd gave it to FRAMES, and the
 * Windows build replays that. */
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

static FILE *frames;

static unsigned long long stored_size(const void *frame, size_t size)
{
    unsigned long long stored = 0;
#ifdef _WIN32
    (void)frame, (void)size;
    fread(&stored, sizeof stored, 1, frames);
#else
    stored = ZSTD_getFrameContentSize(frame, size);
    fwrite(&stored, sizeof stored, 1, frames);
#endif
    return stored;
}

#ifdef _WIN32
#define DECOMPRESS(context, out, size, frame, frame_size, dictionary, dictionary_size)             \
    ((void)(context), (void)(dictionary_size), fread(out, 1, size, frames))
#define FRAMES_MODE "rb"
#define ZSTD_createDCtx() NULL
#define ZSTD_freeDCtx(context)
#else
#define DECOMPRESS(context, out, ...)                                                              \
    fwrite(out, 1, (ZSTD_decompress_usingDict)(context, out, __VA_ARGS__), frames)
#define FRAMES_MODE "wb"
#endif
#define ZSTD_getFrameContentSize stored_size
#define ZSTD_decompress_usingDict(...) DECOMPRESS(__VA_ARGS__)

#include "runtime/matgen_pack.h"

static void print_variants(const matgen_pass *pass)
{
    matgen_mask mask;
    matgen_variant listed, found;
    for (uint32_t i = 0; matgen_variant_at(pass, i, &mask, &listed); i++) {
        const char *names[64 * MATGEN_MASK_WORDS];
        uint32_t count = matgen_keyword_names(pass, &mask, names, 64 * MATGEN_MASK_WORDS);
        printf("%s: %s", pass->name, matgen_result_text(matgen_lookup(pass, &mask, &found)));
        for (uint32_t j = 0; j < count; j++)
            printf(" %s", names[j]);
        printf(" %u %u\n", found.vertex, found.fragment);
    }
}

static void print_modules(const matgen_material *material, ZSTD_DCtx *context)
{
    static unsigned char code[1 << 20];
    matgen_module shader;
    for (uint32_t i = 0; matgen_module_at(material, i, &shader); i++) {
        matgen_result result = matgen_decode(&shader, context, code, sizeof code);
        uint32_t digest = 0;
        for (size_t j = 0; !result && j < shader.size; j++)
            digest = digest * 31 + code[j];
        printf("module %u: %s %08x\n", shader.id, matgen_result_text(result), digest);
    }
}

int main(int argc, char **argv)
{
    static char bytes[1 << 22];
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    matgen_pack pack;
    if (matgen_pack_open(&pack, bytes, size) || !(frames = fopen(argv[2], FRAMES_MODE)))
        return 1;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    matgen_material material;
    matgen_pass pass;
    for (uint32_t i = 0; matgen_material_at(&pack, i, &material); i++) {
        for (uint32_t j = 0; matgen_pass_at(&material, j, &pass); j++)
            print_variants(&pass);
        print_modules(&material, context);
    }
    ZSTD_freeDCtx(context);
    return fclose(frames);
}
