// Replaying a trace on a driver of its own.
#include "replay/replay.h"

#include "driver/driver.h"

static assay_status replay_on_new_driver(const fakegl_replay_desc *desc, fakegl_trace *trace) {
    fakegl_driver_desc options = {.error = desc->error, .keep_draws = desc->keep_draws};
    fakegl_driver *driver;
    ASSAY_TRY(fakegl_replay_read_options(trace, &options));
    ASSAY_TRY(fakegl_driver_create(&options, &driver));
    const fakegl_replay_target target = {&driver->recorder, driver->display,
                                         fakegl_get_proc_address, driver->draws};
    const assay_status status = fakegl_replay(desc, trace, &target);
    fakegl_driver_destroy(driver);
    return status;
}

assay_status fakegl_trace_replay(const fakegl_replay_desc *desc) {
    fakegl_trace *trace;
    ASSAY_TRY(fakegl_trace_open(desc->path, &trace, desc->error));
    const assay_status status = replay_on_new_driver(desc, trace);
    fakegl_trace_close(trace);
    return status;
}
