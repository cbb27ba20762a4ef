// The public calls that change what a driver does next.
#include "dispatch/entry.h"
#include "driver/driver.h"
#include "gl/context.h"
#include "observe/frames.h"

void fakegl_driver_end_frame(fakegl_driver *driver) {
    fakegl_recorder *recorder = &driver->recorder;
    fakegl_context *context = fakegl_current_context();
    if (context && fakegl_recorder_of(context) != recorder)
        context = NULL;
    const bool has_surface = context && context->record.draw_surface;
    fakegl_recorder_lock(recorder);
    fakegl_end_frame(recorder, context,
                     has_surface ? FAKEGL_FRAME_END_SWAP : FAKEGL_FRAME_END_FINISH);
    fakegl_recorder_unlock(recorder);
}

void fakegl_driver_set_count_only(fakegl_driver *driver, bool count_only) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_recorder_set_count_only(&driver->recorder, count_only);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_expect_growth(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    driver->recorder.ledger.set_up_frame = driver->recorder.counters.frames;
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_set_fence_delay(fakegl_driver *driver, int32_t fence_delay) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_timeline_set_delay(&driver->recorder, fence_delay);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_set_faults(fakegl_driver *driver, const fakegl_faults *faults) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_faults_set(&driver->recorder, faults);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_lose_context(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_faults_lose_contexts(&driver->recorder);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_restore_context(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_faults_restore(&driver->recorder);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_watch(fakegl_driver *driver, const fakegl_region *region,
                         fakegl_touch_visitor visit, void *user) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_watcher_aim(&driver->watcher, &driver->recorder, driver->draws, region, visit, user);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_driver_itemize(fakegl_driver *driver, fakegl_work_visitor visit, void *user) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_itemizer_start(&driver->itemizer, &driver->recorder, visit, user);
    fakegl_recorder_unlock(&driver->recorder);
}
