// Watching a region: which calls touch it, and what became of their fragments.
#pragma once

#include "assay/image.h"
#include "fakegl/watch.h"
#include "observe/draws/log.h"
#include "record/listener.h"

/// Zero is one that watches nothing.
typedef struct fakegl_watcher {
    fakegl_listener listener;
    fakegl_recorder *recorder;
    const fakegl_draw_log *draws; ///< Or NULL.
    fakegl_region region;
    fakegl_touch_visitor visit;
    void *user;
    uint32_t target_height; ///< Of the call in progress...
    assay_image before;     ///< ...and, if that is a blit, the target as it was.
} fakegl_watcher;

/// Reports what the recorder's later calls do within `region`. A NULL region ends that.
void fakegl_watcher_aim(fakegl_watcher *watcher, fakegl_recorder *recorder,
                        const fakegl_draw_log *draws, const fakegl_region *region,
                        fakegl_touch_visitor visit, void *user);
