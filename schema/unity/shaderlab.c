#include "schema/unity/shaderlab.h"

#include "schema/unity/subshader.h"

typedef VEC(Node *) Levels;

static double lod_of(const Node *level)
{
    double lod = 0;
    return node_get(level, "lod") && parse_number(node_get(level, "lod")->text, &lod) ? lod : 0;
}

/* Unity draws the first SubShader that the hardware can run and the LOD limit allows. */
static Levels usable_levels(Lab *lab, const ShaderFile *file)
{
    Levels levels = {0};
    VEC(Obstacle) obstacles = {0};
    VEC_EACH (subshader, file->subshaders) {
        Obstacle obstacle = {0};
        Node *level = subshader_convert(lab, subshader, &obstacle);
        if (obstacle.message)
            VEC_PUSH(lab->arena, obstacles, obstacle);
        else if (levels.count && lod_of(level) > lod_of(levels.items[levels.count - 1]))
            lab_remark(lab, DIAG_WARNING, level->pos, ID_SUBSHADER,
                       "this SubShader is left out: an earlier one has a lower LOD, so Unity "
                       "never reaches it");
        else
            VEC_PUSH(lab->arena, levels, level);
    }
    VEC_EACH (obstacle, obstacles) {
        if (levels.count)
            lab_remark(lab, DIAG_WARNING, obstacle->pos, ID_SUBSHADER,
                       "a SubShader is left out, and another is used: %s", obstacle->message);
        else
            lab_fail(lab, obstacle->pos, obstacle->id, "%s", obstacle->message);
    }
    return levels;
}

/* In Unity a script may set such a value without a property. Here the engine needs one to set. */
static void declare_drivers(Lab *lab, const ShaderFile *file)
{
    Arena *arena = lab->arena;
    size_t added = 0;
    VEC_EACH (name, file->drivers) {
        Pos pos = (*name)->pos;
        if (node_get(file->properties, (*name)->text) ||
            !lab_within_limit(lab, pos, ++added, "undeclared properties"))
            continue;
        const char *value = text_equal((*name)->text, "unity_GUIZTestMode") ? "4" : "0";
        Node *property = lab_child(lab, file->properties, (*name)->text, NODE_MAP, pos);
        node_set(arena, property, "type", node_scalar(arena, "float", pos));
        node_set(arena, property, "default", node_scalar(arena, value, pos));
        lab_remark(lab, DIAG_WARNING, pos, ID_UNKNOWN_PROPERTY,
                   "'%s' is no property; it becomes one, with the default %s", (*name)->text,
                   value);
    }
}

/* Adds every keyword of the sets within `node`. */
static void collect_keywords(const Node *node, bool in_set, Map *keywords)
{
    if (in_set && node->kind == NODE_SCALAR && !text_equal(node->text, "_"))
        map_add(keywords, str_from(node->text));
    VEC_EACH (entry, node->entries)
        collect_keywords(entry->value,
                         in_set ||
                             (entry->key && str_in(str_from(entry->key->text),
                                                   "multi_compile shader_feature dynamic_branch")),
                         keywords);
}

static bool declares_any(const Map *declared, const Node *keywords)
{
    VEC_EACH (entry, keywords->entries)
        if (declares_any(declared, entry->value))
            return true;
    return map_get(declared, str_from(keywords->text)) != NULL;
}

/* A material's `keyword` makes variants by itself. A [Toggle] makes none without a pragma, so it
 * drives its keyword only in the levels that have one. */
static void place_driven_keywords(Lab *lab, const ShaderFile *file, const Levels *levels)
{
    Arena *arena = lab->arena;
    Map *declared = NEW_ARRAY(arena, Map, levels->count);
    for (size_t i = 0; i < levels->count; i++) {
        declared[i].arena = arena;
        collect_keywords(levels->items[i], false, &declared[i]);
    }
    VEC_EACH (property, file->properties->entries) {
        const Node *keywords = node_get(property->value, "keyword");
        Levels having = {0};
        for (size_t i = 0; keywords && i < levels->count; i++)
            if (declares_any(&declared[i], keywords))
                VEC_PUSH(arena, having, levels->items[i]);
        if (having.count == levels->count)
            continue;
        node_set(arena, (Node *)property->value, "keyword", NULL);
        VEC_EACH (level, having) {
            Node *own = lab_child(lab, *level, "properties", NODE_MAP, keywords->pos);
            node_set(arena, lab_child(lab, own, property->key->text, NODE_MAP, keywords->pos),
                     "keyword", keywords);
        }
    }
}

static void share_common_code(Arena *arena, Node *document, const Levels *levels)
{
    const Node *common = node_get(levels->items[0], "common");
    Hash wanted = node_hash((Hash){{0}}, common);
    VEC_EACH (level, *levels)
        if (!hash_equal(wanted, node_hash((Hash){{0}}, node_get(*level, "common"))))
            return;
    node_set(arena, document, "common", common);
    VEC_EACH (level, *levels)
        node_set(arena, *level, "common", NULL);
}

static const Node *assemble(Lab *lab, const ShaderFile *file, const Levels *levels)
{
    Arena *arena = lab->arena;
    Pos pos = file->name->pos;
    Node *document = node_create(arena, NODE_MAP, pos);
    place_driven_keywords(lab, file, levels);
    node_set(arena, document, "name", *file->name->text ? file->name : NULL);
    node_set(arena, document, "properties",
             file->properties->entries.count ? file->properties : NULL);
    node_set(arena, document, "fallback",
             file->fallback && *file->fallback->text ? file->fallback : NULL);
    node_set(arena, document, "editor", file->editor->entries.count ? file->editor : NULL);
    node_set(arena, document, "strict", node_scalar(arena, "false", pos));
    if (levels->count == 1)
        return node_merge(arena, document, levels->items[0]);
    share_common_code(arena, document, levels);
    VEC_EACH (level, *levels) {
        if (!node_get(*level, "lod"))
            node_set(arena, *level, "lod", node_scalar(arena, "0", (*level)->pos));
        node_append(arena, lab_child(lab, document, "lods", NODE_LIST, (*level)->pos), *level);
    }
    return document;
}

const Node *shaderlab_read_commented(Reader *reader, const Source *source, bool *skipped,
                                     Nodes *comments)
{
    if (skipped && !has_surface_pragma(source->text)) {
        *skipped = true;
        return NULL;
    }
    Lab lab = lab_open(reader, source);
    ShaderFile file = syntax_read(&lab);
    if (lab.failed)
        return NULL;
    Levels levels = usable_levels(&lab, &file);
    declare_drivers(&lab, &file);
    *comments = lab.comments;
    return lab.failed || !levels.count ? NULL : assemble(&lab, &file, &levels);
}

const Node *shaderlab_read(Reader *reader, const Source *source, bool *skipped)
{
    Nodes comments;
    return shaderlab_read_commented(reader, source, skipped, &comments);
}
