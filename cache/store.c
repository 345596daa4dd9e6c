#include "cache/store.h"

#include "base/fs.h"
#include "base/os/os.h"
#include "base/path.h"

enum { APPLICATION_ID = 0x4D54474E, BUSY_SECONDS = 30 };

static const char SCHEMA[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE IF NOT EXISTS entries(key BLOB NOT NULL UNIQUE, made INTEGER, data BLOB);"
    "CREATE TABLE IF NOT EXISTS uses(key BLOB PRIMARY KEY, used INTEGER) WITHOUT ROWID;"
    "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT";

static const char *const STATEMENTS[SQL_COUNT] = {
    [SQL_GET] = "SELECT data FROM entries WHERE key = ?",
    [SQL_GET_ROW] = "SELECT data FROM entries WHERE rowid = ?",
    [SQL_ROW] = "SELECT rowid FROM entries WHERE key = ?",
    [SQL_PUT] = ("INSERT INTO entries VALUES (?1, ?2, ?3) ON CONFLICT (key) "
                 "DO UPDATE SET made = ?2, data = ?3 WHERE data IS NOT ?3"),
    [SQL_LAST_USE] = "SELECT used FROM uses WHERE key = ?",
    [SQL_USE] = ("INSERT INTO uses VALUES (?1, ?2) ON CONFLICT (key) "
                 "DO UPDATE SET used = ?2 WHERE used < ?2"),
};

void store_fail(Store *store, StoreFault fault, const char *reason)
{
    if (fault <= store->fault)
        return;
    store->fault = fault;
    store->reason = str_dup(store->arena, str_from(reason));
}

static bool check(Store *store, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    /* The SQL is fixed, so an error in it means that the tables are not ours. */
    bool damage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
                  code == SQLITE_CONSTRAINT;
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(store->db) : 0;
    store_fail(store, damage ? STORE_DAMAGED : STORE_FAILED,
               cause ? strerror(cause) : sqlite3_errstr(code));
    return false;
}

sqlite3_stmt *store_prepare(Store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (store->db)
        check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    return statement;
}

bool store_step(Store *store, sqlite3_stmt *statement)
{
    if (!statement)
        return false;
    int code = sqlite3_step(statement);
    check(store, code);
    if (code != SQLITE_ROW)
        sqlite3_reset(statement);
    return code == SQLITE_ROW;
}

void store_run(Store *store, const char *sql)
{
    if (!store->fault)
        check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

int64_t store_number(Store *store, const char *sql)
{
    sqlite3_stmt *statement = store_prepare(store, sql);
    int64_t number = store_step(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

Str store_column(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return bytes ? (Str){bytes, (size_t)sqlite3_column_bytes(statement, column)} : str_from("");
}

static void disconnect(Store *store)
{
    for (StoreStatement i = 0; i < SQL_COUNT; i++) {
        sqlite3_finalize(store->statements[i]);
        store->statements[i] = NULL;
    }
    sqlite3_close(store->db);
    store->db = NULL;
}

static const char *uri_of(Store *store, const char *query)
{
    Buf uri = {.arena = store->arena};
    buf_add_text(&uri, "file:");
    for (const char *c = os_native_path(store->arena, store->path); *c; c++)
        buf_format(&uri, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
    buf_add_text(&uri, query);
    return buf_str(&uri).ptr;
}

static void create_tables(Store *store)
{
    /* Of two processes that switch to WAL at once, one is refused without the busy timeout. */
    static const char SETUP[] =
        "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";
    double deadline = os_seconds() + BUSY_SECONDS;
    int code;
    while ((code = sqlite3_exec(store->db, SETUP, NULL, NULL, NULL)) == SQLITE_BUSY &&
           os_seconds() < deadline)
        sqlite3_sleep(5);
    store->is_new = check(store, code);
    store_run(store, text_format(store->arena, SCHEMA, APPLICATION_ID, STORE_FORMAT));
}

/* Writes nothing to a file that is not ours. */
static void check_format(Store *store, bool writable)
{
    /* One transaction, so that another process cannot make the tables between two questions. */
    store_run(store, "BEGIN");
    int64_t id = store_number(store, "PRAGMA application_id"),
            format = store_number(store, "PRAGMA user_version");
    bool newer = id == APPLICATION_ID && format > STORE_FORMAT,
         empty = !id && !store_number(store, "SELECT count(*) FROM sqlite_master");
    store_run(store, "COMMIT");
    if (store->fault)
        return;
    if (newer)
        store_fail(store, STORE_NEWER,
                   text_format(store->arena, "it has format %lld, and this matgen reads format %d",
                               (long long)format, STORE_FORMAT));
    else if (!empty && (id != APPLICATION_ID || format != STORE_FORMAT))
        store_fail(store, STORE_DAMAGED, "it is not a matgen cache");
    /* Every entry is checked, so nothing needs to wait for the disk. */
    store_run(store, "PRAGMA synchronous = OFF; PRAGMA cell_size_check = ON;"
                     "PRAGMA secure_delete = OFF; PRAGMA cache_size = -16384");
    if (empty && writable)
        create_tables(store);
    else if (empty)
        store_fail(store, STORE_FAILED, "it is empty");
}

static void connect_to(Store *store, const char *query, bool writable)
{
    int mode = SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0);
    int code = sqlite3_open_v2(uri_of(store, query), &store->db,
                               mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    if (check(store, code)) {
        sqlite3_busy_timeout(store->db, BUSY_SECONDS * 1000);
        check_format(store, writable);
    }
    for (StoreStatement i = 0; i < SQL_COUNT && !store->fault; i++)
        store->statements[i] = store_prepare(store, STATEMENTS[i]);
    if (store->fault)
        disconnect(store);
}

/* To count its memory, SQLite would have all threads share a mutex at each allocation. */
void store_set_up(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

Store *store_open(const char *path, bool writable)
{
    Arena *arena = arena_create();
    Store *store = NEW(arena, Store);
    *store = (Store){.arena = arena, .path = path_join(arena, ".", path)};
    const char *error = writable ? fs_make_folders(path_folder(arena, path)) : NULL;
    if (error)
        store_fail(store, STORE_FAILED, error);
    else
        connect_to(store, "", writable);
    if (store->fault != STORE_FAILED || fs_info(path).kind != FS_FILE)
        return store;
    /* WAL needs files beside the database. Where they cannot be made, it can still be read. */
    const char *reason = store->reason;
    store->fault = STORE_OK;
    connect_to(store, "?immutable=1", false);
    if (writable) {
        store->fault = store->fault == STORE_NEWER ? STORE_NEWER : STORE_OK;
        store_fail(store, STORE_FAILED, reason);
    }
    return store;
}

void store_close(Store *store)
{
    if (!store)
        return;
    disconnect(store);
    arena_destroy(store->arena);
}

static sqlite3_stmt *with_key(Store *store, StoreStatement which, const Hash *key)
{
    sqlite3_stmt *statement = store->statements[which];
    if (statement)
        sqlite3_bind_blob(statement, 1, key->bytes, sizeof key->bytes, SQLITE_TRANSIENT);
    return statement;
}

bool store_get(Store *store, Hash key, Str *bytes)
{
    if (!store_step(store, with_key(store, SQL_GET, &key)))
        return false;
    *bytes = store_column(store->statements[SQL_GET], 0);
    return true;
}

bool store_get_row(Store *store, int64_t row, Str *bytes)
{
    sqlite3_stmt *statement = store->statements[SQL_GET_ROW];
    if (statement)
        sqlite3_bind_int64(statement, 1, row);
    if (!store_step(store, statement))
        return false;
    *bytes = store_column(statement, 0);
    return true;
}

void store_release(Store *store)
{
    sqlite3_reset(store->statements[SQL_GET_ROW]);
    sqlite3_reset(store->statements[SQL_GET]);
}

void store_hold(Store *store, bool held)
{
    if (store->db && held == (sqlite3_get_autocommit(store->db) != 0))
        sqlite3_exec(store->db, held ? "BEGIN" : "ROLLBACK", NULL, NULL, NULL);
}

static int64_t number_for(Store *store, StoreStatement which, Hash key)
{
    sqlite3_stmt *statement = with_key(store, which, &key);
    int64_t number = store_step(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return number;
}

int64_t store_row(Store *store, Hash key)
{
    return number_for(store, SQL_ROW, key);
}

int64_t store_last_use(Store *store, Hash key)
{
    return number_for(store, SQL_LAST_USE, key);
}

uint64_t store_size(Store *store)
{
    return (uint64_t)((store_number(store, "PRAGMA page_count") -
                       store_number(store, "PRAGMA freelist_count")) *
                      store_number(store, "PRAGMA page_size"));
}

void store_begin(Store *store)
{
    store->transaction_bytes = 0;
    store_run(store, "BEGIN IMMEDIATE");
}

bool store_commit(Store *store)
{
    store_run(store, "COMMIT");
    if (store->db && !sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return !store->fault;
}

void store_use(Store *store, Hash key, int64_t date)
{
    if (store->fault)
        return;
    sqlite3_stmt *statement = with_key(store, SQL_USE, &key);
    sqlite3_bind_int64(statement, 2, date);
    store_step(store, statement);
}

void store_put(Store *store, Hash key, Str bytes, int64_t date)
{
    if (store->fault)
        return;
    sqlite3_stmt *statement = with_key(store, SQL_PUT, &key);
    sqlite3_bind_int64(statement, 2, date);
    if (check(store, sqlite3_bind_blob64(statement, 3, bytes.ptr, bytes.len, SQLITE_STATIC)))
        store_step(store, statement);
    store->transaction_bytes += (int64_t)bytes.len;
    if (entry_kind(bytes) == ENTRY_ROOT)
        store_use(store, key, date);
}
