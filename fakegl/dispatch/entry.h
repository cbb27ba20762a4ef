// What surrounds every GL call. A generated entry point is `if (enter) work; leave`.
#pragma once

#include "record/entry.h"

/// The calling thread's context, or NULL.
fakegl_context *fakegl_current_context(void);

/// Sends the calling thread's GL calls to this context, or with NULL to none.
void fakegl_set_current_context(fakegl_context *context);

/// Locks the driver and records the call. False if the call is not to be carried out.
bool fakegl_enter(fakegl_entry *entry, fakegl_call_id id, const fakegl_argument *arguments,
                  const void *caller);

/// Completes the record and unlocks, whatever `fakegl_enter` returned.
void fakegl_leave(fakegl_entry *entry);
