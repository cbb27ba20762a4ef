// Drivers: making and destroying them, and the default one.
#include "egl_functions.h"
#include "raster/raster.h"
#include "recorder/session.h"
#include "recorder/state.h"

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

static void initialize_recursive_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static assay_status start_recorder(fakegl_recorder *recorder, const fakegl_driver_desc *desc) {
    initialize_recursive_lock(&recorder->lock);
    recorder->options = *desc;
    recorder->options.trace_path = NULL;
    recorder->timeline.delay = fakegl_timeline_delay_for(desc->fence_delay);
    ASSAY_TRY(check_options(desc));
    if (desc->keep_calls && !fakegl_history_create(recorder))
        return assay_fail_memory(desc->error);
    return desc->trace_path ? fakegl_trace_start(recorder, desc->trace_path) : ASSAY_OK;
}

assay_status fakegl_driver_create(const fakegl_driver_desc *desc, fakegl_driver **driver) {
    const fakegl_driver_desc options = desc ? *desc : (fakegl_driver_desc){0};
    *driver = NULL;
    fakegl_driver *made = ASSAY_NEW(fakegl_driver);
    if (!made)
        return assay_fail_memory(options.error);
    assay_status status = start_recorder(&made->recorder, &options);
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
    fakegl_recorder *recorder = &driver->recorder;
    if (driver->display)
        fakegl_display_destroy(driver->display);
    fakegl_trace_finish(recorder, NULL);
    fakegl_forget_symbols(recorder);
    assay_map_free(&recorder->ledger.by_name);
    assay_free(recorder->history);
    pthread_mutex_destroy(&recorder->lock);
    assay_free(driver);
}

assay_status fakegl_driver_close_trace(fakegl_driver *driver) {
    fakegl_recorder *recorder = &driver->recorder;
    fakegl_recorder_lock(recorder);
    const assay_status status = fakegl_trace_finish(recorder, recorder->options.error);
    fakegl_recorder_unlock(recorder);
    return status;
}

static void create_default_driver(void) {
    fakegl_driver *made = ASSAY_NEW(fakegl_driver);
    fakegl_driver_desc desc = {0};
    fakegl_session *session = fakegl_session_open(&desc);
    const bool has_started = made && start_recorder(&made->recorder, &desc) == ASSAY_OK;
    if (session)
        fakegl_session_attach(session, has_started ? made : NULL);
    if (has_started)
        default_driver = made;
    else
        fakegl_driver_destroy(made);
}

/// A destructor runs after the program's own exit handlers, which may still delete GL objects.
__attribute__((destructor)) static void close_default_session(void) {
    if (default_driver && default_driver->recorder.session)
        fakegl_session_exit(&default_driver->recorder);
}

fakegl_driver *fakegl_default_driver(void) {
    pthread_once(&default_once, create_default_driver);
    return default_driver;
}

fakegl_recorder *fakegl_default_recorder(void) {
    fakegl_driver *driver = fakegl_default_driver();
    return driver ? &driver->recorder : NULL;
}

void *fakegl_driver_display(fakegl_driver *driver) {
    return driver->display ? driver->display : fakegl_egl_get_display(EGL_DEFAULT_DISPLAY);
}

void fakegl_driver_set_count_only(fakegl_driver *driver, bool count_only) {
    fakegl_recorder_lock(&driver->recorder);
    driver->recorder.options.count_only = count_only;
    fakegl_trace_options(&driver->recorder);
    fakegl_recorder_unlock(&driver->recorder);
}

void fakegl_recorder_lock(fakegl_recorder *recorder) {
    pthread_mutex_lock(&recorder->lock);
}

void fakegl_recorder_unlock(fakegl_recorder *recorder) {
    pthread_mutex_unlock(&recorder->lock);
}

const fakegl_driver_desc *fakegl_recorder_options(const fakegl_recorder *recorder) {
    return &recorder->options;
}

fakegl_site fakegl_current_site(const fakegl_context *context) {
    return fakegl_recorder_of(context)->site;
}
