#include "schema/unity/syntax.h"

#include "schema/unity/commands.h"
#include "schema/unity/properties.h"

enum { MAX_CATEGORY_DEPTH = 8 };

typedef struct {
    Lab *lab;
    ShaderFile file;
    size_t draws, includes;
    Snippets earlier; /* of the SubShaders so far */
} Parser;

static Block *block_create(Lab *lab, const Block *outer, Pos pos, bool inherits)
{
    Arena *arena = lab->arena;
    Block *block = NEW(arena, Block);
    *block = (Block){
        .outer = outer,
        .pos = pos,
        .tags = inherits ? node_copy(arena, outer->tags) : node_create(arena, NODE_MAP, pos),
        .state = inherits ? node_copy(arena, outer->state) : node_create(arena, NODE_MAP, pos),
        .recorded = node_create(arena, NODE_LIST, pos),
        .lod = inherits ? outer->lod : NULL};
    return block;
}

static void read_tags(Lab *lab, Node *tags)
{
    Pos open = lab->next.pos;
    lab_expect(lab, "{");
    while (lab_inside(lab, open) && lab_within_limit(lab, open, tags->entries.count, "tags")) {
        const Node *name = lab_scalar(lab, LEX_STRING, "a tag's name in quotes");
        lab_expect(lab, "=");
        node_set(lab->arena, tags, name->text,
                 lab_scalar(lab, LEX_STRING, "a tag's value in quotes"));
        lab_accept(lab, ",");
    }
}

/* What any block may hold. `others` are the words that only this kind takes. */
static void read_statement(Parser *parser, Block *block, Node *state, const char *others)
{
    Lab *lab = parser->lab;
    Pos pos = lab->next.pos;
    if (lab->next.kind == LEX_INCLUDE) {
        lab_within_limit(lab, pos, ++parser->includes, "include blocks");
        const Snippet *snippet = snippet_read(lab, lab_take(lab));
        VEC_PUSH(lab->arena, block->includes, snippet);
    } else if (lab_accept(lab, "Tags")) {
        read_tags(lab, block->tags);
    } else if (lab_accept(lab, "LOD")) {
        block->lod = lab_number(lab);
    } else if (lab_accept(lab, "Name")) {
        block->name = lab_scalar(lab, LEX_STRING, "a name in quotes");
    } else if (lab_accept(lab, "PackageRequirements")) {
        lab_skip_block(lab);
        lab_remark(lab, DIAG_NOTE, pos, ID_IGNORED, "PackageRequirements are taken as met");
    } else {
        CommandSink sink = {state, block->recorded, &parser->file.drivers, &block->obsolete};
        lab_read_command(lab, &sink, others);
    }
}

static void read_pass(Parser *parser, Block *pass, Draw *draw)
{
    Lab *lab = parser->lab;
    lab_expect(lab, "{");
    while (lab_inside(lab, pass->pos)) {
        if (draw->kind == DRAW_GRAB && lab->next.kind == LEX_STRING)
            draw->target = lab_scalar(lab, LEX_STRING, "");
        else if (lab->next.kind == LEX_PROGRAM && pass->program)
            lab_fail(lab, lab->next.pos, ID_SHADERLAB, "a Pass holds one program");
        else if (lab->next.kind == LEX_PROGRAM)
            pass->program = snippet_read(lab, lab_take(lab));
        else
            read_statement(parser, pass, pass->state, "Tags Name CGPROGRAM CGINCLUDE");
    }
}

/* In Unity an include block also reaches the passes and SubShaders after the one that holds it. A
 * block with includes of its own does without, so that two may define the same names. */
static void borrow_includes(Arena *arena, Block *block, Snippets *earlier)
{
    if (!block->includes.count)
        block->includes = *earlier;
    else
        VEC_EACH (include, block->includes)
            VEC_PUSH(arena, *earlier, *include);
}

static bool sees_draw(const Lab *lab)
{
    return lab->next.kind == LEX_PROGRAM || lab_sees(lab, "Pass") || lab_sees(lab, "GrabPass") ||
           lab_sees(lab, "UsePass");
}

static Draw read_draw(Parser *parser, const Block *subshader, Snippets *earlier)
{
    Lab *lab = parser->lab;
    Block *block = block_create(lab, subshader, lab->next.pos, false);
    Draw draw = {.kind = DRAW_PROGRAM, .block = block, .state = subshader->state};
    if (lab->next.kind == LEX_PROGRAM) {
        block->program = snippet_read(lab, lab_take(lab));
    } else if (lab_accept(lab, "UsePass")) {
        draw.kind = DRAW_USE;
        draw.target = lab_scalar(lab, LEX_STRING, "a pass's name in quotes");
    } else {
        draw.kind = lab_sees(lab, "Pass") ? DRAW_PASS : DRAW_GRAB;
        lab_take(lab);
        read_pass(parser, block, &draw);
    }
    borrow_includes(lab->arena, block, earlier);
    lab_within_limit(lab, block->pos, ++parser->draws, "passes");
    return draw;
}

static void read_subshader(Parser *parser, const Block *outer, Pos pos)
{
    Lab *lab = parser->lab;
    Block *block = block_create(lab, outer, pos, true);
    SubShader subshader = {.block = block};
    Snippets earlier = {0};
    Node *changes = node_create(lab->arena, NODE_MAP, pos);
    lab_expect(lab, "{");
    while (lab_inside(lab, pos)) {
        if (!sees_draw(lab)) {
            read_statement(parser, block, changes,
                           "Tags LOD Pass GrabPass UsePass CGPROGRAM CGINCLUDE");
            continue;
        }
        if (changes->entries.count) {
            block->state = node_copy(lab->arena, node_merge(lab->arena, block->state, changes));
            changes = node_create(lab->arena, NODE_MAP, pos);
        }
        Draw draw = read_draw(parser, block, &earlier);
        VEC_PUSH(lab->arena, subshader.draws, draw);
    }
    borrow_includes(lab->arena, block, &parser->earlier);
    subshader.late_state = changes;
    VEC_PUSH(lab->arena, parser->file.subshaders, subshader);
    lab_within_limit(lab, pos, parser->file.subshaders.count, "SubShaders");
}

/* `Dependency "A" = "B"`, or `CustomEditorForRenderPipeline "A" "B"`. */
static void read_pair(Parser *parser, const char *key)
{
    Lab *lab = parser->lab;
    const Node *name = lab_scalar(lab, LEX_STRING, "a name in quotes");
    Node *pairs = lab_child(lab, parser->file.editor, key, NODE_MAP, name->pos);
    lab_accept(lab, "=");
    node_set(lab->arena, pairs, name->text, lab_scalar(lab, LEX_STRING, "a name in quotes"));
    lab_within_limit(lab, name->pos, pairs->entries.count, key);
}

/* The inside of the Shader, or of a Category. */
static void read_group(Parser *parser, Block *block, int depth)
{
    Lab *lab = parser->lab;
    ShaderFile *file = &parser->file;
    lab_expect(lab, "{");
    while (lab_inside(lab, block->pos)) {
        Pos pos = lab->next.pos;
        if (lab_accept(lab, "Properties")) {
            lab_read_properties(lab, file->properties);
        } else if (lab_accept(lab, "SubShader")) {
            read_subshader(parser, block, pos);
        } else if (lab_sees(lab, "Category") && depth == MAX_CATEGORY_DEPTH) {
            lab_fail(lab, pos, ID_LIMIT, "nested deeper than the limit of %d levels", depth);
        } else if (lab_accept(lab, "Category")) {
            read_group(parser, block_create(lab, block, pos, true), depth + 1);
        } else if (lab_accept(lab, "Fallback")) {
            bool off = lab_accept(lab, "Off") || lab_accept(lab, "False");
            file->fallback = off ? NULL : lab_scalar(lab, LEX_STRING, "a name in quotes, or Off");
            lab_accept(lab, ",");
            if (lab->next.kind == LEX_WORD && char_is_digit(lab->next.text.ptr[0]))
                lab_take(lab); /* a version number, in old files */
        } else if (lab_accept(lab, "CustomEditor")) {
            node_set(lab->arena, file->editor, "custom_editor",
                     lab_scalar(lab, LEX_STRING, "a class's name in quotes"));
        } else if (lab_accept(lab, "CustomEditorForRenderPipeline")) {
            read_pair(parser, "pipeline_editors");
        } else if (lab_accept(lab, "Dependency")) {
            read_pair(parser, "dependencies");
        } else if (sees_draw(lab)) {
            lab_fail(lab, pos, ID_SHADERLAB, "a program or a pass belongs inside a SubShader");
        } else {
            read_statement(parser, block, block->state,
                           "Properties SubShader Category Fallback CustomEditor CGINCLUDE");
        }
    }
}

ShaderFile syntax_read(Lab *lab)
{
    Pos pos = lab->next.pos;
    Parser parser = {.lab = lab,
                     .file = {.properties = node_create(lab->arena, NODE_MAP, pos),
                              .editor = node_create(lab->arena, NODE_MAP, pos)}};
    lab_expect(lab, "Shader");
    parser.file.name = lab_scalar(lab, LEX_STRING, "the shader's name in quotes");
    read_group(&parser, block_create(lab, NULL, pos, false), 0);
    if (lab->next.kind != LEX_END)
        lab_remark(lab, DIAG_WARNING, lab->next.pos, ID_IGNORED,
                   "the Shader has ended, so the rest of the file is ignored");
    if (!parser.file.subshaders.count)
        lab_fail(lab, pos, ID_SHADERLAB, "this Shader has no SubShader");
    return parser.file;
}
