#include "schema/cache_settings.h"

#include "base/os/os.h"
#include "base/path.h"

#include <stdlib.h>

static const char CACHE_KEYS[] =
    "folder max_size remote remote_layout remote_ca remote_read_only remote_timeout";
static const uint64_t DEFAULT_MAX_SIZE = 5000000000;
enum { DEFAULT_TIMEOUT = 3 };

/* A variable that is set overrides its key, and an empty one is not set. */
static const struct {
    const char *key, *variable;
} VARIABLES[] = {
    {"max_size", "MATGEN_CACHE_MAX_SIZE"},           {"remote", "MATGEN_REMOTE"},
    {"remote_layout", "MATGEN_REMOTE_LAYOUT"},       {"remote_ca", "MATGEN_REMOTE_CA"},
    {"remote_read_only", "MATGEN_REMOTE_READ_ONLY"}, {"remote_timeout", "MATGEN_REMOTE_TIMEOUT"},
};

typedef struct {
    const char *names;
    double factor;
} Unit;

static const Unit SIZES[] = {
    {"B", 1},         {"kB K", 1e3},    {"MB M", 1e6},    {"GB G", 1e9},   {"TB T", 1e12},
    {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}, {"TiB", 0x1p40}, {0}};
static const Unit AGES[] = {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}, {0}};

/* `bare` is what a number without a unit is multiplied by; where that is 0, only 0 may be bare. */
static uint64_t read_quantity(Reader *reader, const Node *node, const Unit *units, double bare,
                              const char *example, uint64_t fallback)
{
    const char *text = read_text(reader, node, NULL);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end), factor = *end ? 0 : bare;
    for (const Unit *unit = units; unit->names; unit++)
        if (choice_index(unit->names, end + strspn(end, " ")) >= 0)
            factor = unit->factor;
    if (end != text && number >= 0 && number * factor < 1e18 &&
        (factor > 0 || str_is(str_from(text), "0")))
        return (uint64_t)(number * factor);
    reader_error(reader, node, ID_WRONG_TYPE, "expected %s, found '%.60s'", example, text);
    return fallback;
}

uint64_t cache_read_size(Reader *reader, const Node *node, uint64_t fallback)
{
    return read_quantity(reader, node, SIZES, 1, "a size such as 500MB or 2GiB", fallback);
}

uint64_t cache_read_age(Reader *reader, const Node *node, uint64_t fallback)
{
    return read_quantity(reader, node, AGES, 0, "an age such as 12h, 30d or 2w", fallback);
}

const char *cache_size_text(Arena *arena, uint64_t bytes)
{
    const Unit *unit = SIZES;
    while (unit[1].factor == unit->factor * 1000 && (double)bytes >= unit[1].factor)
        unit++;
    return text_format(arena, "%.*f %.*s", unit != SIZES, (double)bytes / unit->factor,
                       STR_ARG(choice_at(unit->names, 0)));
}

/* No message quotes the address, which may hold a secret by mistake. */
static const char *read_url(Reader *reader, const Node *node)
{
    Str url = str_trim(str_from(read_text(reader, node, "off")));
    if (choice_index("off false", str_dup(reader->arena, url)) >= 0)
        return NULL;
    while (url.len && url.ptr[url.len - 1] == '/')
        url.len--;
    const char *text = str_dup(reader->arena, url);
    Str rest = url;
    const char *scheme = str_dup(reader->arena, str_cut(&rest, ':'));
    if (choice_index("http https", scheme) < 0 || !str_starts_with(rest, "//"))
        reader_error(reader, node, ID_WRONG_TYPE,
                     "the remote cache must be an http:// or https:// address, or 'off'");
    else if (strpbrk(text, "@?# \t\r\n"))
        reader_error(reader, node, ID_WRONG_TYPE,
                     "the remote cache's address cannot hold '@', '?', '#' or a space; "
                     "a token goes in MATGEN_REMOTE_TOKEN");
    return text;
}

/* NULL when it is not set. Its value goes into a header. */
static const char *read_variable(Reader *reader, const char *name)
{
    const char *value = os_variable(reader->arena, name);
    Str text = str_trim(str_from(value ? value : ""));
    for (size_t i = 0; i < text.len; i++)
        if ((uint8_t)text.ptr[i] < ' ')
            diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE,
                      "%s must be one line of text", name);
    return text.len ? str_dup(reader->arena, text) : NULL;
}

static void read_access(Reader *reader, RemoteSettings *remote)
{
    remote->user = read_variable(reader, "MATGEN_REMOTE_USER");
    *(remote->user ? &remote->password : &remote->token) =
        read_variable(reader, "MATGEN_REMOTE_TOKEN");
}

static bool has_only(const char *text, const char *punctuation)
{
    while (char_is_word(*text) || (*text && strchr(punctuation, *text)))
        text++;
    return !*text;
}

static void read_s3_access(Reader *reader, RemoteSettings *remote)
{
    remote->user = read_variable(reader, "AWS_ACCESS_KEY_ID");
    remote->password = read_variable(reader, "AWS_SECRET_ACCESS_KEY");
    remote->token = remote->user ? read_variable(reader, "AWS_SESSION_TOKEN") : NULL;
    const char *region = read_variable(reader, "AWS_REGION");
    region = region ? region : read_variable(reader, "AWS_DEFAULT_REGION");
    remote->region = region ? region : "us-east-1";
    const char *host = strstr(remote->url, "//"), *path = host ? strchr(host + 2, '/') : NULL,
               *fault = NULL;
    if (!remote->user != !remote->password)
        fault = "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither";
    else if (!has_only(remote->region, "-"))
        fault = "AWS_REGION must be a name such as eu-west-1";
    else if (path && !has_only(path, "/-.~")) /* libcurl 7.88 signs a path without escaping it */
        fault = "the path of an S3 cache may hold only letters, digits and / - _ . ~";
    if (fault)
        diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE, "%s", fault);
}

/* Changes the settings whose keys `node` has. */
static void read_keys(Reader *reader, const Node *node, CacheSettings *settings)
{
    RemoteSettings *remote = &settings->remote;
    settings->max_size = cache_read_size(reader, node_get(node, "max_size"), settings->max_size);
    if (node_get(node, "remote"))
        remote->url = read_url(reader, node_get(node, "remote"));
    remote->layout = read_choice(reader, node_get(node, "remote_layout"), "remote layout",
                                 "plain bazel s3", (int)remote->layout);
    remote->ca_file = read_path(reader, node_get(node, "remote_ca"), remote->ca_file);
    remote->read_only = read_bool(reader, node_get(node, "remote_read_only"), remote->read_only);
    remote->timeout = (double)read_integer(reader, node_get(node, "remote_timeout"), 1, 3600,
                                           (int64_t)remote->timeout);
}

CacheSettings cache_settings_read(Reader *reader, const Node *node, const char *root)
{
    const Node *folder = node && node->kind == NODE_SCALAR ? node : node_get(node, "folder");
    if (node != folder)
        read_mapping(reader, node, "'cache'", CACHE_KEYS);
    CacheSettings settings = {
        .folder = read_path(reader, folder, path_join(reader->arena, root, ".matgen")),
        .max_size = DEFAULT_MAX_SIZE,
        .remote.timeout = DEFAULT_TIMEOUT};
    read_keys(reader, node, &settings);
    return settings;
}

CacheSettings cache_settings_override(Reader *reader, CacheSettings settings, const char *folder,
                                      bool disabled)
{
    Node *variables = node_create(reader->arena, NODE_MAP, (Pos){0});
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        const char *value = os_variable(reader->arena, VARIABLES[i].variable);
        if (value && *value)
            node_set(reader->arena, variables, VARIABLES[i].key,
                     node_scalar(reader->arena, value, (Pos){0}));
    }
    read_keys(reader, variables, &settings);
    if (settings.remote.url && !disabled)
        (settings.remote.layout == REMOTE_S3 ? read_s3_access : read_access)(reader,
                                                                             &settings.remote);
    folder = folder && *folder ? folder : os_variable(reader->arena, "MATGEN_CACHE");
    settings.folder = folder && *folder ? folder : settings.folder;
    return disabled ? (CacheSettings){0} : settings;
}
