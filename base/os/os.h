/* All that differs between systems. Each part has a posix_ and a windows_ file. Paths and all other
 * text are UTF-8. Code outside base/ uses only the first part, and the library the last. */
#ifndef MATGEN_BASE_OS_OS_H
#define MATGEN_BASE_OS_OS_H

#include "base/str.h"

#include <stdio.h>

#ifdef _WIN32
enum { OS_WINDOWS = 1 };
#else
enum { OS_WINDOWS = 0 };
#endif

/* ---- The process and its surroundings */

/* Call it first: it gives the arguments as UTF-8, and prepares the standard streams. */
char **os_start(int *argc, char **argv);
const char *os_variable(Arena *arena, const char *name); /* of the environment; NULL when unset */
const char *os_own_path(Arena *arena);                   /* of the running program */
double os_seconds(void);                                 /* monotonic, and alike in all processes */
void os_sleep(double seconds);                           /* an interrupt ends it early */
int os_core_count(void);                                 /* the cores that this process may use */
bool os_is_terminal(FILE *stream);                       /* one that takes ANSI sequences */
bool os_enter_folder(const char *path);                  /* makes it the working folder */
/* The path as a library that opens files by itself should get it, however long it is. */
const char *os_native_path(Arena *arena, const char *path);

/* From now on Ctrl-C and termination requests only set a flag, so that work can be saved, and a
 * file that passes the size limit is a failed write. A second Ctrl-C ends the process at once. */
void os_catch_interrupts(void);
bool os_interrupted(void);
/* Ends the process by the interrupt that it caught, if any, as the shell expects. */
void os_finish_interrupt(void);

/* From now on the calling thread gets no signals, which are for the main thread's waits. */
void os_leave_signals(void);

/* ---- Failures. A function below that gives false, NULL or -1 leaves its reason for these. */

typedef enum { OS_FAILED, OS_ABSENT, OS_EXISTS, OS_TAKEN } OsFault;

OsFault os_fault(void);
const char *os_fault_text(void);

/* ---- Files */

typedef enum { FS_ABSENT, FS_FILE, FS_FOLDER, FS_OTHER } FsKind;

typedef struct {
    FsKind kind;
    uint64_t size;
    int64_t changed_ns; /* of the content or the metadata; a program cannot set it back */
} FsInfo;

FsInfo os_info(const char *path); /* follows links */
void os_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos);
bool os_has_entry(const char *path); /* true for a link to nothing, too */
const char *os_real_path(Arena *arena, const char *path);
/* `plain` is set where the entry is known to be a regular file. */
typedef void OsVisitor(void *context, const char *name, bool plain);
bool os_list(const char *folder, OsVisitor *visit, void *context);

bool os_make_folder(const char *path, bool private);
const char *os_temporary_folder(Arena *arena);
/* These two outlast a program that holds the file open for a moment. */
bool os_rename(const char *from, const char *to);
bool os_remove(const char *path); /* a file, a link or an empty folder */

/* A scratch file must be new, and is gone once it is closed. */
typedef enum { OS_READ, OS_REPLACE, OS_NEW, OS_SCRATCH } OsOpening;
enum { OS_NEXT = -1 }; /* as an offset: where the last transfer ended */

int os_open(const char *path, OsOpening opening);
FsInfo os_file_info(int file);
int64_t os_read(int file, int64_t offset, char *bytes, size_t size); /* 0 at the end */
int64_t os_write(int file, int64_t offset, Str bytes);
/* A hint that so much will be written. Without it, ext4 makes a rename wait for the disk. */
void os_reserve(int file, size_t size);
bool os_close(int file);

/* Of a folder, or of a file, which is made if need be. OS_TAKEN is the fault where it would have to
 * wait and may not, and after an interrupt. */
int os_lock(const char *path, bool alone, bool wait);
void os_unlock(int lock);

/* ---- Other programs */

typedef struct {
    const char *path;
    Names arguments; /* the first is the program's name */
    /* A tool runs in `folder` with no input, and both of its output streams go to the file `log`.
     * Without a log the program shares this one's streams and folder, and has no time limit. */
    const char *log, *folder;
    double time_limit;
} Launch;

typedef struct {
    int64_t id, group;
} OsProcess;

typedef struct {
    bool ended;
    int status;        /* 0 also when it did not exit */
    const char *death; /* as in "the tool <death>"; NULL when it exited */
} OsEnding;

int64_t os_process_id(void);
/* `path` itself, or with an ending that the system takes for granted. NULL unless it can be run. */
const char *os_program_at(Arena *arena, const char *path);
const char *os_process_start(Arena *arena, const Launch *launch,
                             OsProcess *process); /* or why not */
/* With `stop` it ends the process, and a tool's own children. */
OsEnding os_process_check(Arena *arena, OsProcess process, bool stop);

/* ---- Children: processes of matgen's own, each with a channel to its parent. They ignore Ctrl-C,
 * crash quietly, and end with the parent. */

#define OS_CHILD_FLAG "--child"

typedef struct OsChild OsChild;
typedef void OsServe(int channel, void *context); /* for os_read and os_write */

/* The child is a copy of this process that calls `serve`, where the system can fork. Else it is
 * this program started as `PROGRAM --child ROLE CHANNEL`. */
OsChild *os_child_start(const char *role, OsServe *serve, void *context);
/* For main(): where the arguments are those above, calls `serve` and exits. */
void os_child_serve_if_asked(int argc, char **argv, const char *role, OsServe *serve,
                             void *context);
void os_child_kill(const OsChild *child); /* without waiting */
void os_child_stop(OsChild *child);
uint64_t os_child_growth(const OsChild *child); /* in resident bytes; 0 where there is no telling */

/* Neither waits: they give how many bytes they moved. Receiving gives -1 once the child is gone. */
size_t os_child_send(OsChild *child, Str bytes);
int64_t os_child_receive(OsChild *child, char *bytes, size_t size);

typedef struct {
    OsChild *child; /* may be NULL */
    bool sending;   /* room to send also ends the wait */
    bool readable;  /* the result */
} OsAwaited;

void os_children_wait(OsAwaited *all, size_t count, double seconds);

/* ---- Shared libraries */

/* As in ("curl", 4). They stay loaded. */
void *os_library_open(const char *name, int version, const char **error);
void *os_library_symbol(void *library, const char *name);
/* `digest` is the linker's, or empty. */
typedef void OsLibraryVisitor(void *context, const char *path, Str digest);
void os_loaded_libraries(OsLibraryVisitor *visit, void *context);

/* ---- In a host of libmatgen. These are thread-safe, leave the process as it is, and use no arena:
 * paths come from malloc, and are NULL when memory ran out. */

char *os_host_full_path(const char *path);
char *os_host_program(void); /* where the matgen that belongs to this library should be */

/* A child that is `program`, with no streams, and with none of the host's files. */
typedef struct OsServer OsServer;

/* Or NULL, and in `error` why not: NULL when memory ran out. */
OsServer *os_server_start(const char *program, const char *role, const char **error);
bool os_server_send(OsServer *server, Str bytes);
/* Waits at most `seconds` for some bytes. Gives -1 once the server is gone. */
int64_t os_server_receive(OsServer *server, char *bytes, size_t size, double seconds);
/* Interrupts it, and kills it after `patience` seconds. Gives its exit status, or -1. */
int os_server_stop(OsServer *server, double patience);

#endif
