#include "schema/unity/kernels.h"

#include "schema/unity/pragmas.h"

/* The words after the kernel's name are macros, each `NAME` or `NAME=value`. */
static const Node *read_macros(Lab *lab, const Nodes *words)
{
    Buf text = {.arena = lab->arena};
    for (size_t i = 2; i < words->count;) {
        /* A pragma's words end at any mark, and a macro only at a space. */
        size_t start = words->items[i]->pos.offset, end = start;
        for (; i < words->count && words->items[i]->pos.offset == end; i++)
            end += strlen(words->items[i]->text);
        Str value = {lab->source->text.ptr + start, end - start}, name = str_cut(&value, '=');
        value = name.len == end - start ? str_from("1") : value;
        buf_format(&text, "#define %.*s %.*s\n", STR_ARG(name), STR_ARG(value));
    }
    return text.len ? node_scalar(lab->arena, text.ptr, words->items[2]->pos) : NULL;
}

static Node *read_kernel(Lab *lab, const Nodes *words, const Node *code)
{
    Arena *arena = lab->arena;
    Pos pos = words->items[0]->pos;
    if (words->count < 2) {
        lab_fail(lab, pos, ID_SYNTAX, "'#pragma kernel' needs the name of a function");
        return NULL;
    }
    Node *pass = node_create(arena, NODE_MAP, pos), *parts = node_create(arena, NODE_LIST, pos);
    const Node *macros = read_macros(lab, words);
    if (macros)
        node_append(arena, parts, macros);
    node_append(arena, parts, code);
    node_set(arena, pass, "name", words->items[1]);
    node_set(arena, pass, "compute", words->items[1]);
    node_set(arena, pass, "code", parts);
    return pass;
}

const Node *kernels_read(Reader *reader, const Source *source)
{
    Arena *arena = reader->arena;
    Lab lab = {.reader = reader, .arena = arena, .source = source};
    Pos pos = {source, 0};
    const Snippet *all = snippet_read(&lab, (Lexeme){LEX_PROGRAM, source->text, pos, DIALECT_HLSL});
    Snippet others = {.pos = pos};
    VEC(Node *) kernels = {0};
    VEC_EACH (words, all->pragmas) {
        if (!text_equal(words->items[0]->text, "kernel"))
            VEC_PUSH(arena, others.pragmas, *words);
        else if (all->code && !lab.failed)
            VEC_PUSH(arena, kernels, read_kernel(&lab, words, all->code));
    }
    Obstacle obstacle = {0};
    Pragmas pragmas = pragmas_read(&lab, &(Snippets){&(const Snippet *){&others}, 1, 1}, &obstacle);
    if (obstacle.message)
        lab_fail(&lab, obstacle.pos, obstacle.id, "%s", obstacle.message);
    if (!kernels.count)
        lab_fail(&lab, pos, ID_NO_PASSES, "a .compute file needs code and a '#pragma kernel'");
    if (lab.failed)
        return NULL;
    Node *document = node_create(arena, NODE_MAP, pos);
    node_set(arena, document, "strict", node_scalar(arena, "false", pos));
    VEC_EACH (kernel, kernels) {
        node_set(arena, *kernel, "keywords", pragmas.keywords);
        node_append(arena, lab_child(&lab, document, "passes", NODE_LIST, pos), *kernel);
    }
    VEC_EACH (keyword, pragmas.skipped)
        node_append(arena, lab_child(&lab, document, "skip", NODE_LIST, pos), *keyword);
    return document;
}
