/* The process that does the work of one of the library's projects. */
#ifndef MATGEN_API_SERVER_H
#define MATGEN_API_SERVER_H

/* For main(): where the library started this program, serves it and exits. */
void server_serve_if_asked(int argc, char **argv);

#endif
