// What a driver is made of.
#pragma once

#include "dispatch/lookup.h"
#include "observe/draws/log.h"
#include "observe/history.h"
#include "observe/itemize.h"
#include "observe/trace/writer.h"
#include "observe/watch.h"
#include "record/state.h"

struct fakegl_driver {
    fakegl_recorder recorder;
    struct fakegl_display *display; ///< NULL for the default driver, which has the standard ones.
    fakegl_history *history;        ///< Or NULL.
    fakegl_draw_log *draws;         ///< Or NULL.
    fakegl_trace_writer *trace;     ///< Or NULL.
    struct fakegl_session *session; ///< Under `assay run`, or NULL.
    fakegl_watcher watcher;
    fakegl_itemizer itemizer;
};

/// Every EGL function.
extern const fakegl_proc_table fakegl_egl_procs;
