// Writing what a driver does to its trace. The recorder's lock is held.
#pragma once

#include "record/recorder.h"

/// A trace that is being written.
typedef struct fakegl_trace_writer fakegl_trace_writer;

/// Starts to write all that a new recorder tells. `*writer` is NULL after a failure.
assay_status fakegl_trace_start(fakegl_recorder *recorder, const char *path,
                                fakegl_trace_writer **writer);

/// Ends the trace, says whether all of it was written, and sets `*writer` to NULL, which it may be.
assay_status fakegl_trace_finish(fakegl_trace_writer **writer, assay_error *error);

/// In a forked child: writes no more to the parent's file. Takes NULL.
void fakegl_trace_hold(fakegl_trace_writer *writer);

/// Gives that child a file of its own, which also has all that came before the fork. Takes NULL.
void fakegl_trace_branch(fakegl_trace_writer *writer, const char *path);

/// Whether some of it could not be written, which `fakegl_trace_finish` will explain. Takes NULL.
bool fakegl_trace_has_failed(const fakegl_trace_writer *writer);
