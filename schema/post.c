#include "schema/post.h"

static const char PLACEHOLDERS[] = "{input} {output} {stage} {entry} {profile}";

/* The length of the `{word}` that starts `text`, or 0. Other braces are plain text. */
static size_t placeholder_length(const char *text)
{
    size_t length = 1;
    while (*text == '{' && char_is_word(text[length]))
        length++;
    return length > 1 && text[length] == '}' ? length + 1 : 0;
}

static int placeholder_index(Arena *arena, const char *text)
{
    return choice_index(PLACEHOLDERS, str_dup(arena, (Str){text, placeholder_length(text)}));
}

/* Gives a bit for each PostValue that the argument has. */
static unsigned check_argument(Reader *reader, const Node *argument, const Target *target)
{
    unsigned used = 0;
    for (const char *at = argument->text; *at; at++) {
        if (!placeholder_length(at))
            continue;
        int index = placeholder_index(reader->arena, at);
        if (index < 0)
            reader_error(reader, argument, ID_UNKNOWN_VALUE,
                         "unknown placeholder '%.*s'; there are %s", (int)placeholder_length(at),
                         at, PLACEHOLDERS);
        else if (index == POST_PROFILE && !target->can.profile)
            reader_error(reader, argument, ID_UNKNOWN_VALUE, "only HLSL has a {profile}");
        else
            used |= 1U << index;
    }
    return used;
}

static Names read_arguments(Reader *reader, const Node *node, const Target *target, unsigned *used)
{
    Names arguments = {0};
    if (node->kind != NODE_LIST || !node->entries.count) {
        reader_error(reader, node, ID_WRONG_TYPE,
                     "a command is a list of arguments, as in [tool, \"{input}\", \"{output}\"]; "
                     "no shell splits it");
        return arguments;
    }
    VEC_EACH (entry, node->entries) {
        const Node *argument = entry->value;
        /* YAML reads an unquoted {input} as a mapping with one key. */
        if (argument->kind == NODE_MAP && argument->entries.count == 1 &&
            argument->entries.items[0].value->kind == NODE_NULL)
            argument = node_scalar(
                reader->arena,
                text_format(reader->arena, "{%s}", argument->entries.items[0].key->text),
                argument->pos);
        VEC_PUSH(reader->arena, arguments, read_text(reader, argument, ""));
        *used |= check_argument(reader, argument, target);
    }
    return arguments;
}

static PostCommand read_command(Reader *reader, const Node *node, const Target *target)
{
    size_t errors = reader->diags->errors;
    PostCommand post = {.target = target, .pos = node->pos, .extension = "bin"};
    const Node *command = node, *version = node_get(node, "version");
    unsigned used = 0, in_version = 0;
    if (node->kind == NODE_MAP) {
        read_mapping(reader, node, "a post step", "command version extension inputs");
        command = node_get(node, "command");
        post.extension = read_identifier(reader, node_get(node, "extension"), post.extension);
        Nodes inputs = read_list(reader, node_get(node, "inputs"));
        VEC_EACH (input, inputs)
            VEC_PUSH(reader->arena, post.inputs,
                     (PostInput){read_path(reader, *input, "."), (*input)->pos});
    }
    if (version)
        post.version = read_arguments(reader, version, target, &in_version);
    if (in_version)
        reader_error(reader, version, ID_UNKNOWN_VALUE, "'version' takes no placeholders");
    if (command)
        post.command = read_arguments(reader, command, target, &used);
    if (errors == reader->diags->errors && !(used >> POST_INPUT & used >> POST_OUTPUT & 1))
        reader_error(reader, command ? command : node, ID_MISSING_KEY,
                     "a post step needs a command with both {input} and {output}");
    return post;
}

PostCommands post_read(Reader *reader, const Node *node)
{
    PostCommands all = {0};
    if (!read_mapping(reader, node, "'post'", NULL))
        return all;
    Map seen = {.arena = reader->arena};
    VEC_EACH (entry, node->entries) {
        Targets targets = targets_read(reader, entry->key);
        VEC_EACH (target, targets) {
            if (!map_add(&seen, str_from((*target)->name)))
                reader_error(reader, entry->key, ID_REPEATED_KEY, "%s has a post step already",
                             (*target)->name);
            else if (entry->value->kind != NODE_NULL)
                VEC_PUSH(reader->arena, all, read_command(reader, entry->value, *target));
        }
    }
    return all;
}

Names post_arguments(Arena *arena, const PostCommand *post, const char *const values[POST_VALUES])
{
    Names arguments = {0};
    VEC_EACH (argument, post->command) {
        Buf text = {.arena = arena};
        for (const char *at = *argument; *at;) {
            size_t length = placeholder_length(at);
            if (length)
                buf_add_text(&text, values[placeholder_index(arena, at)]);
            else
                buf_add(&text, at, 1);
            at += length ? length : 1;
        }
        VEC_PUSH(arena, arguments, str_dup(arena, buf_str(&text)));
    }
    return arguments;
}
