// The records of a trace, decoded one at a time.
#pragma once

#include "fakegl/trace.h"
#include "registry/format.h"
#include "replay/input.h"

/// A call or an event. Its data lasts until the next is read.
typedef struct fakegl_trace_record {
    fakegl_record_tag tag; ///< FAKEGL_RECORD_CALL for any call; 0 after the last.
    uint64_t values[FAKEGL_MAX_EVENT_VALUES]; ///< Zero past those that were stored.
    size_t value_count;
    fakegl_pointee payload;
    fakegl_past_call call;
} fakegl_trace_record;

struct fakegl_trace {
    fakegl_input input;
    assay_bytes chunk;
    size_t cursor;
    bool overran; ///< A record went past the end of its chunk, or was malformed.
    ASSAY_ARRAY(fakegl_call_id) functions;
    /// Where each stored counter goes in `counters`, or -1 for one that this version lacks.
    int counter_places[FAKEGL_MAX_EVENT_VALUES];
    size_t counter_count;
    fakegl_counters counters;
    uint64_t calls, frames;         ///< How many have been read.
    char rule[FAKEGL_TEXT_SIZE];    ///< What the latest call broke, or "".
    char profile[FAKEGL_TEXT_SIZE]; ///< As the latest options name it.
    ASSAY_ARRAY(char *) callers;
    size_t caller; ///< One more than the place of the latest among those, or 0.
    assay_text text;
};

/// Reads the next record, apart from those that only serve to read others.
assay_status fakegl_trace_read(fakegl_trace *trace, fakegl_trace_record *record);

/// From where in the program the latest call, of this function, was made; or "".
const char *fakegl_trace_caller(const fakegl_trace *trace, fakegl_call_id id);
