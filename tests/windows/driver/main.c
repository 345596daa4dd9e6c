#include "tests/windows/driver/driver.h"

#include <fcntl.h>
#include <io.h>

void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "failed: %s\n", what);
    exit(2);
}

File file_read(const char *path)
{
    FILE *stream = fopen(path, "rb");
    require(stream && fseek(stream, 0, SEEK_END) == 0, path);
    File file = {.size = (size_t)ftell(stream)};
    file.bytes = malloc(file.size + 1);
    rewind(stream);
    require(file.bytes && fread(file.bytes, 1, file.size, stream) == file.size, path);
    fclose(stream);
    return file;
}

static bool run(Driver *driver, char **words)
{
    static const struct {
        const char *name;
        bool (*function)(Driver *, char **);
    } COMMANDS[] = {{"fxc", command_fxc},
                    {"dxc", command_dxc},
                    {"block", command_block},
                    {"texture", command_texture},
                    {"attribute", command_attribute},
                    {"draw", command_draw},
                    {"dispatch", command_dispatch}};
    driver->log[0] = 0;
    for (size_t i = 0; i < ARRAYSIZE(COMMANDS) && words[0]; i++)
        if (strcmp(words[0], COMMANDS[i].name) == 0)
            return COMMANDS[i].function(driver, words + 1);
    require(false, "a known command");
    return false;
}

int main(int count, char **arguments)
{
    Driver driver = {0};
    require(count <= MAX_WORDS, "fewer arguments");
    if (count > 1) {
        bool ok = run(&driver, arguments + 1);
        fputs(driver.log, stderr);
        return !ok;
    }
    _setmode(_fileno(stdout), _O_BINARY);
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        char *words[MAX_WORDS] = {strtok(line, "\t\n")};
        for (size_t i = 1; i + 1 < MAX_WORDS && words[i - 1]; i++)
            words[i] = strtok(NULL, "\t\n");
        bool ok = run(&driver, words);
        printf("%d %zu\n%s", !ok, strlen(driver.log), driver.log);
        fflush(stdout);
    }
    return 0;
}
