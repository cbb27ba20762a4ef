// EGL fence syncs, in their EGL 1.5 and their KHR forms.
#include "gl/objects/sync.h"

#include "dispatch/entry.h"
#include "window/egl/context.h"

typedef struct egl_sync {
    fakegl_egl_object object;
    fakegl_context *context; ///< NULL once that is gone, which signals the fence.
    fakegl_fence fence;
} egl_sync;

static void finalize(fakegl_display *display, fakegl_egl_object *object) {
    (void)display, (void)object;
}

static egl_sync *find_sync(const fakegl_display *display, EGLSync handle) {
    return fakegl_display_find(display, handle, finalize, EGL_BAD_PARAMETER);
}

void fakegl_signal_syncs_of(fakegl_display *display, const fakegl_context *context) {
    for (fakegl_egl_object *object = display->objects; object; object = object->next)
        if (object->finalize == finalize && ((egl_sync *)object)->context == context)
            ((egl_sync *)object)->context = NULL;
}

static EGLSync create(EGLDisplay handle, EGLint argument_error) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display || !fakegl_egl_result(argument_error))
        return EGL_NO_SYNC;
    if (fakegl_egl_get_current_display() != display)
        return fakegl_egl_fail(EGL_BAD_MATCH);
    egl_sync *sync = ASSAY_NEW(egl_sync);
    if (!sync)
        return fakegl_egl_fail(EGL_BAD_ALLOC);
    sync->context = fakegl_current_context();
    sync->fence.call = fakegl_current_site(sync->context).call;
    return fakegl_display_adopt(display, &sync->object, finalize);
}

EGLSync fakegl_egl_create_sync(EGLDisplay display, EGLenum type, const EGLAttrib *list) {
    if (type != EGL_SYNC_FENCE)
        return create(display, EGL_BAD_PARAMETER);
    return create(display, list && list[0] != EGL_NONE ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS);
}

EGLSyncKHR fakegl_egl_create_sync_khr(EGLDisplay display, EGLenum type, const EGLint *list) {
    const bool is_valid = type == EGL_SYNC_FENCE && (!list || list[0] == EGL_NONE);
    return create(display, is_valid ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE);
}

EGLBoolean fakegl_egl_destroy_sync(EGLDisplay handle, EGLSync sync) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return fakegl_display_discard(display, find_sync(display, sync));
}

EGLBoolean fakegl_egl_destroy_sync_khr(EGLDisplay display, EGLSyncKHR sync) {
    return fakegl_egl_destroy_sync(display, sync);
}

static bool wait_for(egl_sync *sync, EGLTime timeout) {
    return !sync->context || sync->context->record.lost ||
           fakegl_fence_wait(sync->context, &sync->fence, timeout) != GL_TIMEOUT_EXPIRED;
}

EGLint fakegl_egl_client_wait_sync(EGLDisplay handle, EGLSync sync_handle, EGLint flags,
                                   EGLTime timeout) {
    (void)flags;
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    egl_sync *sync = find_sync(display, sync_handle);
    if (!sync)
        return EGL_FALSE;
    return wait_for(sync, timeout) ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

EGLint fakegl_egl_client_wait_sync_khr(EGLDisplay display, EGLSyncKHR sync, EGLint flags,
                                       EGLTimeKHR timeout) {
    return fakegl_egl_client_wait_sync(display, sync, flags, timeout);
}

EGLBoolean fakegl_egl_wait_sync(EGLDisplay handle, EGLSync sync, EGLint flags) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!find_sync(display, sync))
        return EGL_FALSE;
    if (fakegl_egl_get_current_display() != display)
        return fakegl_egl_result(EGL_BAD_MATCH);
    return fakegl_egl_result(flags ? EGL_BAD_PARAMETER : EGL_SUCCESS);
}

EGLint fakegl_egl_wait_sync_khr(EGLDisplay display, EGLSyncKHR sync, EGLint flags) {
    return fakegl_egl_wait_sync(display, sync, flags);
}

EGLBoolean fakegl_egl_get_sync_attrib_khr(EGLDisplay handle, EGLSyncKHR sync_handle, EGLint name,
                                          EGLint *value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    egl_sync *sync = find_sync(display, sync_handle);
    if (!sync || !fakegl_egl_result(value ? EGL_SUCCESS : EGL_BAD_PARAMETER))
        return EGL_FALSE;
    switch (name) {
    case EGL_SYNC_TYPE: *value = EGL_SYNC_FENCE; break;
    case EGL_SYNC_CONDITION: *value = EGL_SYNC_PRIOR_COMMANDS_COMPLETE; break;
    case EGL_SYNC_STATUS: *value = wait_for(sync, 0) ? EGL_SIGNALED : EGL_UNSIGNALED; break;
    default: return fakegl_egl_result(EGL_BAD_ATTRIBUTE);
    }
    return EGL_TRUE;
}

EGLBoolean fakegl_egl_get_sync_attrib(EGLDisplay display, EGLSync sync, EGLint name,
                                      EGLAttrib *value) {
    EGLint narrow = 0;
    const bool is_known =
        fakegl_egl_get_sync_attrib_khr(display, sync, name, value ? &narrow : NULL);
    if (is_known && value)
        *value = narrow;
    return is_known;
}
