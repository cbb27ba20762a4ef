// The public calls that read what a driver has seen.
#include "dispatch/entry.h"
#include "driver/driver.h"

fakegl_counters fakegl_driver_counters(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_recorder_settle(&driver->recorder);
    const fakegl_counters counters = driver->recorder.counters;
    fakegl_recorder_unlock(&driver->recorder);
    return counters;
}

fakegl_execution fakegl_driver_execution(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_recorder_settle(&driver->recorder);
    const fakegl_execution execution = driver->recorder.execution;
    fakegl_recorder_unlock(&driver->recorder);
    return execution;
}

void fakegl_driver_take_program_work(fakegl_driver *driver, fakegl_share_visitor visit,
                                     void *user) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_shares_take(&driver->recorder, visit, user);
    fakegl_recorder_unlock(&driver->recorder);
}

size_t fakegl_driver_finding_count(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_recorder_settle(&driver->recorder);
    const size_t count = driver->recorder.findings.count;
    fakegl_recorder_unlock(&driver->recorder);
    return count;
}

bool fakegl_driver_finding(fakegl_driver *driver, size_t index, fakegl_finding *finding) {
    fakegl_recorder_lock(&driver->recorder);
    const bool exists = index < fakegl_driver_finding_count(driver);
    if (exists)
        fakegl_findings_read(&driver->recorder, index, finding);
    fakegl_recorder_unlock(&driver->recorder);
    return exists;
}

void fakegl_driver_clear_findings(fakegl_driver *driver) {
    fakegl_recorder_lock(&driver->recorder);
    fakegl_recorder_settle(&driver->recorder);
    fakegl_findings_clear(&driver->recorder);
    fakegl_recorder_unlock(&driver->recorder);
}

size_t fakegl_driver_live_objects(fakegl_driver *driver, fakegl_object_visitor visit, void *user) {
    fakegl_recorder_lock(&driver->recorder);
    const size_t count = driver->recorder.counters.live_objects;
    if (visit)
        fakegl_ledger_visit(&driver->recorder, visit, user);
    fakegl_recorder_unlock(&driver->recorder);
    return count;
}

bool fakegl_driver_call(fakegl_driver *driver, uint64_t index, fakegl_call *call) {
    fakegl_recorder_lock(&driver->recorder);
    const bool is_kept = driver->history && fakegl_history_find(driver->history, index, call);
    fakegl_recorder_unlock(&driver->recorder);
    return is_kept;
}

static const char *record_draws(fakegl_driver *driver, const fakegl_context *context,
                                fakegl_frame_end image) {
    fakegl_recorder_lock(&driver->recorder);
    const char *record =
        driver->draws ? fakegl_draw_log_record(driver->draws, context, image, false) : NULL;
    fakegl_recorder_unlock(&driver->recorder);
    return record;
}

const char *fakegl_driver_draw_record(fakegl_driver *driver, fakegl_frame_end image) {
    return record_draws(driver, NULL, image);
}

const char *fakegl_current_draw_record(void) {
    const fakegl_context *context = fakegl_current_context();
    _Static_assert(offsetof(fakegl_driver, recorder) == 0, "a recorder is its driver");
    return context ? record_draws((fakegl_driver *)fakegl_recorder_of(context), context,
                                  FAKEGL_FRAME_END_READBACK)
                   : NULL;
}
