/* Taking turns with other runs of matgen. */
#ifndef MATGEN_BASE_LOCK_H
#define MATGEN_BASE_LOCK_H

#include "base/diag.h"
#include "base/fs.h"

/* As fs_lock_file, with a note when it has to wait. */
static inline int lock_or_wait(Diags *diags, const char *path, bool alone)
{
    bool taken;
    int lock = fs_lock_file(path, alone ? FS_LOCK_ALONE_NOW : FS_LOCK_SHARED_NOW, &taken);
    if (!taken)
        return lock;
    diag_note(diags, (Pos){0}, ID_WAITING, "waiting for another matgen, which holds '%s'", path);
    return fs_lock_file(path, alone ? FS_LOCK_ALONE : FS_LOCK_SHARED, NULL);
}

#endif
