#include "schema/late.h"

static unsigned target_bit(const Target *target)
{
    return 1U << (target - TARGETS);
}

LateSetting late_read(Reader *reader, const Node *node, const Targets *targets,
                      const PostCommands *post)
{
    LateSetting late = {0};
    Nodes words = read_words(reader, node);
    VEC_EACH (word, words) {
        const char *name = read_identifier(reader, *word, NULL);
        if (text_equal(name, "none") && words.count > 1)
            reader_error(reader, *word, ID_CONTRADICTION, "'none' must stand alone in 'late'");
        else if (text_equal(name, "all"))
            late.all = true;
        else if (name && !text_equal(name, "none"))
            VEC_PUSH(reader->arena, late.named, *word);
    }
    unsigned built = 0;
    VEC_EACH (target, *targets)
        built |= target_bit(*target);
    VEC_EACH (command, *post)
        if (late_is_on(&late) && command->target && target_defines_constants(command->target))
            late.specialised |= built & target_bit(command->target);
    return late.specialised == built ? (LateSetting){0} : late;
}

const Node *late_naming(const LateSetting *late, const char *keyword)
{
    VEC_EACH (word, late->named)
        if (text_equal((*word)->text, keyword))
            return *word;
    return NULL;
}
