/* Hot reload: draws a ball with one variant of a material, and draws it again whenever a file that
 * the variant was made from is saved. After a bad edit the last good picture stays.
 *
 * Usage: hot_reload PROJECT MATERIAL KEYWORDS PICTURE.ppm */
#include "draw.h"

#include <stdio.h>
#include <time.h>

static void print_diagnostics(const matgen_reply *reply)
{
    static const char *const SEVERITIES[] = {"note", "warning", "error"};
    const matgen_diagnostic *one;
    for (size_t i = 0; (one = matgen_reply_diagnostic(reply, i)); i++) {
        if (one->file)
            fprintf(stderr, "%s:%u:%u: ", one->file, one->line, one->column);
        fprintf(stderr, "%s: %s [%s]\n", SEVERITIES[one->severity], one->message, one->id);
    }
}

/* An engine with a frame loop makes these two calls on a thread of its own, and hands the reply to
 * the one that draws. */
static matgen_status reload(matgen_project *project, const matgen_variant_options *wanted,
                            matgen_reply **reply)
{
    int changed = !*reply;
    while (!changed) {
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        matgen_project_changed(project, *reply, &changed);
    }
    matgen_reply_free(*reply);
    return matgen_project_variant(project, wanted, reply);
}

int main(int argc, char **argv)
{
    if (argc != 5 || !draw_start()) {
        fputs(argc != 5 ? "Usage: hot_reload PROJECT MATERIAL KEYWORDS PICTURE.ppm\n"
                        : "no OpenGL context\n",
              stderr);
        return 1;
    }
    matgen_project_options options = {.struct_size = sizeof options,
                                      .path = argv[1],
                                      .settings = "{targets: glsl410, bindings: default}"};
    matgen_variant_options wanted = {.struct_size = sizeof wanted,
                                     .material = argv[2],
                                     .pass = "forward_base",
                                     .keywords = argv[3]};
    matgen_project *project;
    matgen_reply *reply;
    matgen_status status = matgen_project_open(&options, &project, &reply);
    print_diagnostics(reply);
    matgen_reply_free(reply);
    reply = NULL;
    while (project && status <= MATGEN_STATUS_BAD_USAGE) { /* an edit can mend those */
        status = reload(project, &wanted, &reply);
        print_diagnostics(reply);
        bool drawn = status == MATGEN_STATUS_DONE && draw_ball(reply, argv[4]);
        printf(drawn ? "drew %s\n" : "kept %s\n", argv[4]);
        fflush(stdout);
    }
    fprintf(stderr, "%s\n", matgen_status_text(status));
    matgen_reply_free(reply);
    matgen_project_close(project);
    return 1;
}
