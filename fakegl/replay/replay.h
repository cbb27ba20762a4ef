// Replay: makes a trace's calls again, through the entry points of a driver.
#pragma once

#include "fakegl/trace.h"
#include "observe/draws/log.h"

/// The driver that a trace is played on.
typedef struct fakegl_replay_target {
    fakegl_recorder *recorder;
    void *display; ///< Its EGLDisplay.
    fakegl_proc (*get_proc_address)(const char *name);
    fakegl_draw_log *draws; ///< Or NULL.
} fakegl_replay_target;

/// Reads the start of a trace that has just been opened, into the options of a driver like the one
/// that wrote it. A trace that holds nothing leaves them alone.
assay_status fakegl_replay_read_options(fakegl_trace *trace, fakegl_driver_desc *options);

/// Plays the rest on a new driver with those options.
assay_status fakegl_replay(const fakegl_replay_desc *desc, fakegl_trace *trace,
                           const fakegl_replay_target *target);
