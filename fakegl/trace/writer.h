// Writing what a driver does to its trace. The lock is held; without a trace, nothing happens.
#pragma once

#include "calls/entry.h"
#include "trace/format.h"

/// A trace that is being written.
typedef struct fakegl_trace_writer fakegl_trace_writer;

/// Starts the recorder's trace.
assay_status fakegl_trace_start(fakegl_recorder *recorder, const char *path);

/// Ends it, and says whether all of it was written.
assay_status fakegl_trace_finish(fakegl_recorder *recorder, assay_error *error);

/// Whether some of the trace could not be written, which `fakegl_trace_finish` will explain.
bool fakegl_trace_has_failed(const fakegl_recorder *recorder);

/// Adds an event that is only numbers.
void fakegl_trace_numbers(fakegl_recorder *recorder, fakegl_record_tag tag, const uint64_t *values,
                          size_t count);

/// The same, with the numbers as arguments.
#define FAKEGL_TRACE(recorder, tag, ...)                                                           \
    fakegl_trace_numbers(recorder, tag, (const uint64_t[]){__VA_ARGS__},                           \
                         sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/// Adds the options that replay must follow, as they are now.
void fakegl_trace_options(fakegl_recorder *recorder);

/// Says that what follows happens in this context, unless the trace already does.
void fakegl_trace_current(const fakegl_context *context);

/// Adds the rule that the call in progress has broken.
void fakegl_trace_rule(fakegl_recorder *recorder, const char *rule);

/// Adds what the program has written to mapped memory, before the call that hands it over.
void fakegl_trace_mapped_memory(const fakegl_entry *entry);

/// Adds a call that has been carried out, with the memory that it read.
void fakegl_trace_call(const fakegl_entry *entry);

/// Ends the frame, and writes it to the file.
void fakegl_trace_frame(fakegl_recorder *recorder, fakegl_frame_end how);
