// EGL displays and devices: finding one, its life, and the objects that it keeps.
#include "window/egl/display.h"

#include "window/egl/context.h"

#include <pthread.h>

/// EGL's handles are global, so the list that vouches for them is too.
static fakegl_display *all_displays;
static pthread_mutex_t all_displays_lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local EGLint thread_error = EGL_SUCCESS;

static const char device_extensions[] = "EGL_MESA_device_software";

/// There is one device. Any address that is ours will do as its handle.
static const EGLDeviceEXT the_device = (EGLDeviceEXT)device_extensions;

EGLBoolean fakegl_egl_result(EGLint error) {
    thread_error = error;
    return error == EGL_SUCCESS;
}

void *fakegl_egl_fail(EGLint error) {
    thread_error = error;
    return NULL;
}

EGLint fakegl_egl_get_error(void) {
    const EGLint error = thread_error;
    thread_error = EGL_SUCCESS;
    return error;
}

// Finding displays

/// Call it with the list's lock.
static fakegl_display *add_display(fakegl_display model) {
    fakegl_display *display = ASSAY_NEW(fakegl_display);
    if (display) {
        *display = model;
        display->profile = fakegl_profile_of(model.recorder);
        display->next = all_displays;
        all_displays = display;
    }
    return display;
}

fakegl_display *fakegl_display_create(fakegl_recorder *recorder) {
    pthread_mutex_lock(&all_displays_lock);
    fakegl_display *display = add_display((fakegl_display){.recorder = recorder});
    pthread_mutex_unlock(&all_displays_lock);
    return display;
}

void fakegl_display_destroy(fakegl_display *display) {
    if (fakegl_egl_get_current_display() == display)
        fakegl_egl_release_thread();
    fakegl_recorder_lock(display->recorder);
    for (fakegl_egl_object *object = display->objects; object; object = object->next)
        object->uses = 0; // Its thread has ended without releasing it.
    fakegl_egl_terminate(display);
    fakegl_recorder_unlock(display->recorder);

    pthread_mutex_lock(&all_displays_lock);
    fakegl_display **link = &all_displays;
    while (*link != display)
        link = &(*link)->next;
    *link = display->next;
    pthread_mutex_unlock(&all_displays_lock);
    assay_free(display);
}

fakegl_display *fakegl_standard_display(fakegl_recorder *recorder, fakegl_native_display native) {
    pthread_mutex_lock(&all_displays_lock);
    fakegl_display *display = all_displays;
    while (display && !(display->is_standard && display->native.platform == native.platform &&
                        display->native.handle == native.handle))
        display = display->next;
    if (!display)
        display = add_display(
            (fakegl_display){.recorder = recorder, .is_standard = true, .native = native});
    pthread_mutex_unlock(&all_displays_lock);
    fakegl_egl_result(display ? EGL_SUCCESS : EGL_BAD_ALLOC);
    return display;
}

bool fakegl_is_platform_display(fakegl_native_display native) {
    return native.platform == EGL_PLATFORM_X11_KHR || native.platform == EGL_PLATFORM_WAYLAND_KHR ||
           (native.platform == EGL_PLATFORM_SURFACELESS_MESA && !native.handle) ||
           (native.platform == EGL_PLATFORM_DEVICE_EXT && native.handle == the_device);
}

// Their life

static fakegl_display *hold_any(EGLDisplay handle) {
    pthread_mutex_lock(&all_displays_lock);
    fakegl_display *display = all_displays;
    while (display && display != handle)
        display = display->next;
    pthread_mutex_unlock(&all_displays_lock);
    if (fakegl_egl_result(display ? EGL_SUCCESS : EGL_BAD_DISPLAY))
        fakegl_recorder_lock(display->recorder);
    return display;
}

fakegl_display *fakegl_display_hold(EGLDisplay handle) {
    fakegl_display *display = hold_any(handle);
    if (!display || display->is_initialized)
        return display;
    fakegl_display_let_go(&display);
    return fakegl_egl_fail(EGL_NOT_INITIALIZED);
}

void fakegl_display_let_go(fakegl_display *const *display) {
    if (*display)
        fakegl_recorder_unlock((*display)->recorder);
}

EGLBoolean fakegl_egl_initialize(EGLDisplay handle, EGLint *major, EGLint *minor) {
    FAKEGL_HELD fakegl_display *display = hold_any(handle);
    if (!display)
        return EGL_FALSE;
    const assay_status status =
        display->gpu ? ASSAY_OK : fakegl_gpu_create(display->recorder, &display->gpu);
    if (status != ASSAY_OK)
        return fakegl_egl_result(status == ASSAY_ERROR_MEMORY ? EGL_BAD_ALLOC
                                                              : EGL_NOT_INITIALIZED);
    display->is_initialized = true;
    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return EGL_TRUE;
}

EGLBoolean fakegl_egl_terminate(EGLDisplay handle) {
    FAKEGL_HELD fakegl_display *display = hold_any(handle);
    if (!display)
        return EGL_FALSE;
    for (fakegl_egl_object *object = display->objects; object; object = object->next)
        object->is_destroyed = true;
    display->is_initialized = false;
    fakegl_display_collect(display);
    return EGL_TRUE;
}

const char *fakegl_egl_query_string(EGLDisplay handle, EGLint name) {
    static const char version[] = "1.5 Assay";
    if (handle == EGL_NO_DISPLAY && (name == EGL_EXTENSIONS || name == EGL_VERSION)) {
        fakegl_egl_result(EGL_SUCCESS);
        return name == EGL_VERSION ? version : fakegl_process_profile()->egl->client_extensions;
    }
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display)
        return NULL;
    switch (name) {
    case EGL_VENDOR: return "Assay";
    case EGL_VERSION: return version;
    case EGL_CLIENT_APIS: return display->profile->egl->apis;
    case EGL_EXTENSIONS: return display->profile->egl->display_extensions;
    default: return fakegl_egl_fail(EGL_BAD_PARAMETER);
    }
}

// Their objects

void *fakegl_display_adopt(fakegl_display *display, fakegl_egl_object *object,
                           fakegl_egl_finalizer *finalize) {
    *object = (fakegl_egl_object){.next = display->objects, .finalize = finalize};
    display->objects = object;
    return object;
}

void *fakegl_display_find(const fakegl_display *display, void *handle,
                          fakegl_egl_finalizer *finalize, EGLint error) {
    if (!display)
        return NULL;
    for (fakegl_egl_object *object = display->objects; object; object = object->next)
        if (object == handle && object->finalize == finalize && !object->is_destroyed)
            return object;
    return fakegl_egl_fail(error);
}

EGLBoolean fakegl_display_discard(fakegl_display *display, void *object) {
    if (!object)
        return EGL_FALSE;
    ((fakegl_egl_object *)object)->is_destroyed = true;
    fakegl_display_collect(display);
    return EGL_TRUE;
}

void fakegl_display_collect(fakegl_display *display) {
    for (fakegl_egl_object **link = &display->objects; *link;) {
        fakegl_egl_object *object = *link;
        if (!object->is_destroyed || object->uses > 0) {
            link = &object->next;
            continue;
        }
        *link = object->next;
        object->finalize(display, object);
        assay_free(object);
    }
    if (!display->is_initialized && !display->objects) {
        fakegl_gpu_destroy(display->gpu);
        display->gpu = NULL;
    }
}

// The device

EGLBoolean fakegl_egl_query_devices_ext(EGLint capacity, EGLDeviceEXT *devices, EGLint *count) {
    if (!count || (devices && capacity <= 0))
        return fakegl_egl_result(EGL_BAD_PARAMETER);
    if (devices)
        devices[0] = the_device;
    *count = 1;
    return fakegl_egl_result(EGL_SUCCESS);
}

const char *fakegl_egl_query_device_string_ext(EGLDeviceEXT device, EGLint name) {
    if (device != the_device)
        return fakegl_egl_fail(EGL_BAD_DEVICE_EXT);
    return fakegl_egl_result(name == EGL_EXTENSIONS ? EGL_SUCCESS : EGL_BAD_PARAMETER)
               ? device_extensions
               : NULL;
}

EGLBoolean fakegl_egl_query_device_attrib_ext(EGLDeviceEXT device, EGLint name, EGLAttrib *value) {
    (void)name, (void)value;
    return fakegl_egl_result(device == the_device ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

EGLBoolean fakegl_egl_query_display_attrib_ext(EGLDisplay handle, EGLint name, EGLAttrib *value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display)
        return EGL_FALSE;
    if (name != EGL_DEVICE_EXT || !value)
        return fakegl_egl_result(value ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER);
    *value = (EGLAttrib)the_device;
    return EGL_TRUE;
}
