// Finding entry points by name.
#pragma once

#include "fakegl/driver.h"

#include <stddef.h>

/// A function that programs can ask for.
typedef struct fakegl_named_proc {
    const char *name;
    fakegl_proc proc;
} fakegl_named_proc;

/// Such functions, in order of name.
typedef struct fakegl_proc_table {
    const fakegl_named_proc *rows;
    size_t count;
} fakegl_proc_table;

/// Every GL function, aliases included.
extern const fakegl_proc_table fakegl_gl_procs;

/// The function of this name, or NULL.
fakegl_proc fakegl_find_proc(const fakegl_proc_table *table, const char *name);
