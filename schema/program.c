#include "schema/program.h"

/* YAML strips the indentation and may fold or escape, so each line is looked up in the file. */
static Code code_from_scalar(Arena *arena, const Node *node)
{
    enum { SEARCH_SPAN = 4096 };
    Code code = {.source = node->pos.source, .text = str_from(node->text)};
    Str file = code.source->text;
    size_t cursor = node->pos.offset;
    while (node->block && cursor < file.len && file.ptr[cursor] != '\n' && file.ptr[cursor] != '\r')
        cursor++;
    for (Str rest = code.text; rest.len;) {
        Str line = str_cut(&rest, '\n'), words = str_trim(line);
        size_t span = file.len - cursor, indent = (size_t)(words.ptr - line.ptr);
        size_t found = str_find(
            (Str){file.ptr + cursor, span < line.len + SEARCH_SPAN ? span : line.len + SEARCH_SPAN},
            words);
        size_t start = found == SIZE_MAX ? cursor : cursor + found;
        VEC_PUSH(arena, code.line_offsets, (uint32_t)(start > indent ? start - indent : 0));
        cursor = found == SIZE_MAX ? cursor : start + words.len;
    }
    return code;
}

static void add_inline_code(Reader *reader, const Node *node, Program *program)
{
    Nodes parts = read_list(reader, node);
    VEC_EACH (part, parts)
        if (read_text(reader, *part, NULL))
            VEC_PUSH(reader->arena, program->code, code_from_scalar(reader->arena, *part));
}

static void add_source_file(Reader *reader, const Node *node, Program *program)
{
    const char *path = read_path(reader, node, NULL);
    if (!path)
        return;
    const Source *source = sources_load(reader->sources, path);
    if (source->error)
        reader_error(reader, node, ID_READ, "cannot read '%s': %s", path, source->error);
    VEC_PUSH(reader->arena, program->code, (Code){.source = source, .text = source->text});
}

static NameRef read_name(Reader *reader, const Node *node, const char *fallback, Pos fallback_pos)
{
    return (NameRef){read_identifier(reader, node, fallback), node ? node->pos : fallback_pos};
}

Program *program_read(Reader *reader, const Node *node, const Node *material)
{
    Program *program = NEW(reader->arena, Program);
    const Node *code = node_get(node, "code"), *source = node_get(node, "source");
    const Node *language = node_get(node_get(node, "language") ? node : material, "language");
    if (code && source)
        reader_error(reader, source, ID_CONTRADICTION, "give 'code' or 'source', not both");
    program->pos = code ? code->pos : (source ? source : node)->pos;
    program->language =
        (Language)read_choice(reader, language, "language", "hlsl glsl", LANGUAGE_HLSL);
    program->strict = read_bool(reader, node_get(material, "strict"), true);
    program->keywords = keyword_list_read(reader, node_get(node, "keywords"));
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        program->entries[stage] =
            read_name(reader, node_get(node, stage_name(stage)), NULL, node->pos);
    add_inline_code(reader, node_get(material, "common"), program);
    add_inline_code(reader, code, program);
    add_source_file(reader, source, program);
    return program;
}

static void imply(Reader *reader, Program *program, const char *cause, const char *effect)
{
    const Option *option = program_option(program, cause);
    if (option && !program_option(program, effect))
        VEC_PUSH(reader->arena, program->keywords.options,
                 (Option){.name = effect, .pos = option->pos, .implied_by = cause});
}

static Blending choose_blending(const Program *program)
{
    const Option *alpha = program_option(program, "alpha"),
                 *decal = program_option(program, "decal");
    if (decal)
        return text_equal(decal->value, "add") ? BLENDING_ADD : BLENDING_FADE;
    if (!alpha)
        return BLENDING_NONE;
    bool physical = program->model && program->model->physical;
    bool premultiplied =
        text_equal(alpha->value, "premul") || (physical && text_equal(alpha->value, "auto"));
    return premultiplied ? BLENDING_PREMULTIPLIED : BLENDING_FADE;
}

void program_read_surface(Reader *reader, const Project *project, const Node *node,
                          Program *program)
{
    program->surface = read_name(reader, node_get(node, "surface"), "surf", program->pos);
    program->lighting = read_name(reader, node_get(node, "lighting"), "Standard", program->pos);
    const LightingModel *written = program->model = lighting_find(program->lighting.name);
    program->blending = choose_blending(program); /* before the swap, which must not change it */
    VEC_EACH (swap, project->swaps)
        program->model = swap->from == written ? swap->to : program->model;
    program->deferred = program->model && program->model->deferred;
    program->prepass = program->model && program->model->prepass;
    imply(reader, program, "alpha", "noshadow");
    if (!program_option(program, "multi_compile_fog"))
        imply(reader, program, "finalcolor", "nofog");
}
