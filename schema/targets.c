#include "schema/targets.h"

static const Target *read_target(Reader *reader, const Node *word)
{
    Buf known = {.arena = reader->arena};
    for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++) {
        if (text_equal_fold(target->name, word->text) ||
            text_equal_fold(target->short_name, word->text))
            return target;
        if (target->short_name)
            buf_format(&known, "%s ", target->short_name);
        buf_format(&known, "%s ", target->name);
    }
    if (choice_index("essl100 glsl100 es2 gles2 webgl webgl1", word->text) >= 0)
        reader_error(
            reader, word, ID_UNSUPPORTED,
            "ES 2 and WebGL 1 lack variable loops and bit operations; use 'essl300' (WebGL 2)");
    else
        read_choice(reader, word, "target", buf_str(&known).ptr, 0);
    return NULL;
}

Targets targets_read(Reader *reader, const Node *node)
{
    Targets targets = {0};
    Nodes words = read_words(reader, node);
    if (node && !words.count)
        reader_error(reader, node, ID_WRONG_TYPE, "expected at least one target");
    VEC_EACH (word, words) {
        const Target *target = read_target(reader, *word);
        VEC_EACH (earlier, targets)
            target = *earlier == target ? NULL : target;
        if (target)
            VEC_PUSH(reader->arena, targets, target);
    }
    return targets;
}
