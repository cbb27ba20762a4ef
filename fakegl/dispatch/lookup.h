// Finding entry points by name.
#pragma once

#include "call_ids.h"
#include "fakegl/driver.h"
#include "profile/profile.h"

/// A function that programs can ask for.
typedef struct fakegl_named_proc {
    const char *name;
    fakegl_proc proc;
    fakegl_call_id id; ///< Of a GL function.
} fakegl_named_proc;

/// Such functions, in order of name.
typedef struct fakegl_proc_table {
    const fakegl_named_proc *rows;
    size_t count;
} fakegl_proc_table;

/// Every GL function, aliases included.
extern const fakegl_proc_table fakegl_gl_procs;

/// The row of this name, or NULL.
const fakegl_named_proc *fakegl_find_proc(const fakegl_proc_table *table, const char *name);

/// The GL function of this name if some context of the profile has it, or NULL.
fakegl_proc fakegl_find_offered_proc(const fakegl_profile *profile, const char *name);
