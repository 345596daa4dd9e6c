/* Any bytes, as the code of a pass, are refused with an error or become GLSL that shaderc takes. */
#include "compiler/frontend.h"
#include "fuzz/load.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const char HEAD[] = "Shader \"a\" { SubShader { Pass { CGPROGRAM\n"
                           "#pragma vertex vert\n"
                           "#pragma fragment frag\n"
                           "float4 vert(float4 p : POSITION) : SV_Position { return p; }\n",
                  TAIL[] = "\nENDCG } } }";

static void compile(Arena *arena, const StageSource *stage, Str text)
{
    static Frontend *frontend;
    frontend = frontend ? frontend : frontend_create();
    CompilerMessages messages = {0};
    if (frontend_spirv(frontend, arena, stage->stage, text, &messages).len)
        return;
    const CompilerMessage *error = &messages.items[messages.count - 1];
    fprintf(stderr, "%s\nline %u: %.*s\n", text.ptr, error->line, STR_ARG(error->text));
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    Buf shader = {.arena = arena};
    buf_add_text(&shader, HEAD);
    buf_add(&shader, data, size);
    buf_add_text(&shader, TAIL);
    fuzz_load("no-such-folder/input.shader", (const uint8_t *)shader.ptr, shader.len, compile);
    arena_destroy(arena);
    return 0;
}

/* The word that `at` is in, or else that one character. */
static Str word_at(const uint8_t *data, size_t size, size_t at)
{
    size_t start = at, end = at + 1;
    while (char_is_word((char)data[at]) && start && char_is_word((char)data[start - 1]))
        start--;
    while (char_is_word((char)data[at]) && end < size && char_is_word((char)data[end]))
        end++;
    return (Str){(const char *)data + start, end - start};
}

/* Most changes of a byte end in the parser. One word in place of another reaches the types. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    char copy[64];
    if (!size || seed % 4 == 0)
        return LLVMFuzzerMutate(data, size, most);
    Str old = word_at(data, size, seed / 4 % size),
        new = word_at(data, size, seed / 4 / size % size);
    if (new.len > sizeof copy || size - old.len + new.len > most ||
        char_is_word(old.ptr[0]) != char_is_word(new.ptr[0]))
        return LLVMFuzzerMutate(data, size, most);
    size_t at = (size_t)(old.ptr - (const char *)data);
    memcpy(copy, new.ptr, new.len);
    memmove(data + at + new.len, data + at + old.len, size - at - old.len);
    memcpy(data + at, copy, new.len);
    return size - old.len + new.len;
}
