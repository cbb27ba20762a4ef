// What surrounds every GL call. A generated entry point is `if (enter) work; leave`.
#pragma once

#include "base/float_state.h"
#include "calls/table.h"
#include "recorder/recorder.h"

/// A call in progress.
typedef struct fakegl_entry {
    fakegl_context *context; ///< NULL if the thread has none.
    const fakegl_function *function;
    const fakegl_argument *arguments;
    fakegl_argument result;
    fakegl_call_id id;
    GLenum error;       ///< The first that the call has raised.
    bool has_dead_name; ///< That is the finding; an error that follows from it is not another.
    bool is_redundant;
    assay_float_state float_state;
} fakegl_entry;

/// Locks the driver and records the call. False if the call is not to be carried out.
bool fakegl_enter(fakegl_entry *entry, fakegl_call_id id, const fakegl_argument *arguments,
                  const void *caller);

/// Completes the record and unlocks, whatever `fakegl_enter` returned.
void fakegl_leave(fakegl_entry *entry);

/// A function that programs can ask for.
typedef struct fakegl_named_proc {
    const char *name;
    fakegl_proc proc;
} fakegl_named_proc;

/// Every GL and EGL function, aliases included, in order of name.
extern const fakegl_named_proc fakegl_procs[];
/// Their number.
extern const size_t fakegl_proc_count;
