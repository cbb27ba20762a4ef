// Drivers: making and destroying them, and the default one.
#include "driver/driver.h"

#include "driver/session.h"
#include "egl_functions.h"
#include "raster/raster.h"
#include "window/egl/display.h"

static pthread_once_t default_once = PTHREAD_ONCE_INIT;
static fakegl_driver *default_driver;

uint32_t fakegl_pixel_contract_version(void) {
    return RASTER_CONTRACT_VERSION;
}

/// Refuses at once what eglInitialize could only refuse without a reason.
static assay_status check_options(const fakegl_driver_desc *desc) {
    raster_context_desc from_environment = {0};
    assay_isa isa;
    ASSAY_TRY(raster_context_desc_from_environment(&from_environment, desc->error));
    ASSAY_TRY(assay_isa_choose(desc->isa, &isa, desc->error));
    if ((unsigned)desc->frame_end > FAKEGL_FRAME_END_READBACK)
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT,
                          "frame_end %d is no way to end a frame", (int)desc->frame_end);
    return ASSAY_OK;
}

static assay_status start(fakegl_driver *driver, const fakegl_driver_desc *desc) {
    fakegl_recorder *recorder = &driver->recorder;
    fakegl_recorder_start(recorder, desc);
    ASSAY_TRY(fakegl_profile_resolve(desc->profile, desc->minimum_limits,
                                     &recorder->options.profile, desc->error));
    ASSAY_TRY(check_options(desc));
    if (desc->keep_calls)
        ASSAY_TRY(fakegl_history_create(recorder, &driver->history));
    if (desc->keep_draws)
        ASSAY_TRY(fakegl_draw_log_create(recorder, &driver->draws));
    return desc->trace_path ? fakegl_trace_start(recorder, desc->trace_path, &driver->trace)
                            : ASSAY_OK;
}

assay_status fakegl_driver_create(const fakegl_driver_desc *desc, fakegl_driver **driver) {
    const fakegl_driver_desc options = desc ? *desc : (fakegl_driver_desc){0};
    *driver = NULL;
    fakegl_driver *made = ASSAY_NEW(fakegl_driver);
    if (!made)
        return assay_fail_memory(options.error);
    assay_status status = start(made, &options);
    if (status == ASSAY_OK) {
        made->display = fakegl_display_create(&made->recorder);
        status = made->display ? ASSAY_OK : assay_fail_memory(options.error);
    }
    if (status == ASSAY_OK)
        *driver = made;
    else
        fakegl_driver_destroy(made);
    return status;
}

void fakegl_driver_destroy(fakegl_driver *driver) {
    if (!driver || driver == default_driver)
        return;
    if (driver->display)
        fakegl_display_destroy(driver->display);
    fakegl_trace_finish(&driver->trace, NULL);
    fakegl_history_destroy(driver->history);
    fakegl_draw_log_destroy(driver->draws);
    fakegl_recorder_stop(&driver->recorder);
    assay_free(driver);
}

assay_status fakegl_driver_close_trace(fakegl_driver *driver) {
    fakegl_recorder *recorder = &driver->recorder;
    fakegl_recorder_lock(recorder);
    const assay_status status = fakegl_trace_finish(&driver->trace, recorder->options.error);
    fakegl_recorder_unlock(recorder);
    return status;
}

static void create_default_driver(void) {
    fakegl_driver *made = ASSAY_NEW(fakegl_driver);
    fakegl_driver_desc desc = {.profile = fakegl_process_profile_name()};
    fakegl_session *session = fakegl_session_open(&desc);
    const bool has_started = made && start(made, &desc) == ASSAY_OK;
    if (session)
        fakegl_session_attach(session, has_started ? made : NULL);
    if (has_started)
        default_driver = made;
    else
        fakegl_driver_destroy(made);
}

/// A destructor runs after the program's own exit handlers, which may still delete GL objects.
__attribute__((destructor)) static void close_default_session(void) {
    if (default_driver && default_driver->session)
        fakegl_session_exit(default_driver->session);
}

fakegl_driver *fakegl_default_driver(void) {
    pthread_once(&default_once, create_default_driver);
    return default_driver;
}

void *fakegl_driver_display(fakegl_driver *driver) {
    return driver->display ? driver->display : fakegl_egl_get_display(EGL_DEFAULT_DISPLAY);
}

const char *fakegl_driver_profile(const fakegl_driver *driver) {
    return driver->recorder.options.profile;
}
