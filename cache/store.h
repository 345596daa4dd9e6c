/* The database: SQLite in WAL mode, with application id "MTGN" and user version STORE_FORMAT.
 *
 *   entries(key, made, data)   `data` is in the format of cache/entry.h
 *   uses(key, used)            when each root was last used; apart, so that no entry is rewritten
 *
 * Times are seconds since 1970. Nothing here prints: a failure sets `fault`. */
#ifndef MATGEN_CACHE_STORE_H
#define MATGEN_CACHE_STORE_H

#include "cache/entry.h"

#include <sqlite3.h>

#define STORE_FILE "cache.db"
/* Builds share this lock. Whoever removes entries holds it alone. */
#define STORE_LOCK_FILE "cache.lock"

enum { STORE_FORMAT = 1 };

typedef enum { STORE_OK, STORE_FAILED, STORE_DAMAGED, STORE_NEWER } StoreFault;
typedef enum {
    SQL_GET,
    SQL_GET_ROW,
    SQL_ROW,
    SQL_PUT,
    SQL_LAST_USE,
    SQL_USE,
    SQL_COUNT
} StoreStatement;

typedef struct {
    Arena *arena;
    const char *path;
    sqlite3 *db; /* NULL when it cannot even be read */
    sqlite3_stmt *statements[SQL_COUNT];
    bool is_new;        /* this connection made the tables */
    StoreFault fault;   /* the worst so far; reading may go on after one, and writing may not */
    const char *reason; /* of the fault */
    int64_t transaction_bytes; /* written since store_begin */
} Store;

void store_set_up(void); /* makes threads faster, if a program calls it before all else here */
/* Never NULL. With `writable` it makes the file and its folder if need be. */
Store *store_open(const char *path, bool writable);
void store_close(Store *store); /* accepts NULL */

/* The bytes, unchecked, last until the next call on the store, which must be store_release. */
bool store_get(Store *store, Hash key, Str *bytes);
/* The same by the entry's row, which holds only until entries are removed. */
bool store_get_row(Store *store, int64_t row, Str *bytes);
void store_release(Store *store);
/* Gets cost a third while the store is held, and see it as it was at the first of them. Hold it
 * briefly, as the log grows meanwhile, and let go before writing. */
void store_hold(Store *store, bool held);
int64_t store_row(Store *store, Hash key);      /* 0 when there is none */
int64_t store_last_use(Store *store, Hash key); /* 0 when there is none */
uint64_t store_size(Store *store);              /* of the pages in use; reads no entry */

/* Writes go between these two. The commit gives false, having kept nothing, after any fault. */
void store_begin(Store *store);
bool store_commit(Store *store);
void store_put(Store *store, Hash key, Str bytes, int64_t date);
void store_use(Store *store, Hash key, int64_t date);

/* For other SQL. A statement that failed to prepare is NULL, and has no rows. */
sqlite3_stmt *store_prepare(Store *store, const char *sql);
bool store_step(Store *store, sqlite3_stmt *statement); /* true for a row; else it is reset */
void store_run(Store *store, const char *sql);
int64_t store_number(Store *store, const char *sql);
Str store_column(sqlite3_stmt *statement, int column);
void store_fail(Store *store, StoreFault fault, const char *reason);

#endif
