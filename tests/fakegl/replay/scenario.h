// A program that passes memory to GL in every way that a trace has to catch.
#pragma once

#include "../client.h"
#include "fakegl/trace.h"

enum {
    SCENARIO_FRAMES = 6,
    MAX_FRAMES = 8
};

/// The images and counters of a run.
typedef struct film {
    size_t count;
    uint8_t pixels[MAX_FRAMES][CLIENT_SIZE * CLIENT_SIZE * 4];
    fakegl_counters counters[MAX_FRAMES];
} film;

/// Runs the program with a trace, and returns the trace's path. `filler` is put in the gaps of its
/// arrays, which GL does not read.
const char *scenario_record(const char *name, uint8_t filler, film *seen);

/// Replays a trace into a film. `get_proc_address` may be NULL.
assay_status scenario_replay(const char *path, fakegl_proc (*get_proc_address)(const char *),
                             film *seen, assay_error *error);
