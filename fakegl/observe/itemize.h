// Reports the work of each call as it ends.
#pragma once

#include "fakegl/work.h"
#include "record/listener.h"

/// A listener that completes each call that may make work, and reports what it added.
typedef struct fakegl_itemizer {
    fakegl_listener listener;
    fakegl_recorder *recorder;
    fakegl_work_visitor visit;
    void *user;
    fakegl_counters before;
} fakegl_itemizer;

/// fakegl_driver_itemize. The itemizer is zero at first.
void fakegl_itemizer_start(fakegl_itemizer *itemizer, fakegl_recorder *recorder,
                           fakegl_work_visitor visit, void *user);
