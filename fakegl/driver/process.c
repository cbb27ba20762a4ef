// The calls that name no display and no context. They belong to the process, and so to the default
// driver: finding functions, finding displays, and choosing an API.
#include "dispatch/entry.h"
#include "driver/driver.h"
#include "window/egl/display.h"

#include <stdlib.h>

/// Only `assay run` listens to these, so no driver is made for them outside it.
static void note_refusal(const char *what) {
    fakegl_driver *driver = getenv("ASSAY_RUN") ? fakegl_default_driver() : NULL;
    if (!driver)
        return;
    fakegl_recorder_lock(&driver->recorder);
    fakegl_record_refusal(&driver->recorder, what);
    fakegl_recorder_unlock(&driver->recorder);
}

/// Stands in for a function of desktop GL, GLX or a later ES.
static void *refuse(const char *name, const void *caller) {
    note_refusal(name);
    if (strncmp(name, "glX", strlen("glX")) == 0) // Loaders probe for GLX, and that breaks no rule.
        return NULL;
    const fakegl_argument none = {0};
    fakegl_entry entry;
    // A trace has it as a failed glFlush, the call that does least.
    if (fakegl_enter(&entry, FAKEGL_CALL_FLUSH, &none, caller))
        fakegl_record_unoffered_call(entry.context, name);
    fakegl_leave(&entry);
    return NULL;
}

fakegl_proc fakegl_get_proc_address(const char *name) {
    if (!name)
        return NULL;
    if (strcmp(name, "fakegl_refuse") == 0) // For the drop-in libraries, and no promise to others.
        return (fakegl_proc)refuse;
    const fakegl_named_proc *row =
        fakegl_find_proc(name[0] == 'e' ? &fakegl_egl_procs : &fakegl_gl_procs, name);
    return row ? row->proc : NULL;
}

/// Some programs take a function that is there as leave to use it, so the profile decides.
__eglMustCastToProperFunctionPointerType fakegl_egl_get_proc_address(const char *name) {
    return name && name[0] == 'g' ? fakegl_find_offered_proc(fakegl_process_profile(), name)
                                  : fakegl_get_proc_address(name);
}

static EGLDisplay standard_display(fakegl_native_display native) {
    fakegl_driver *driver = fakegl_default_driver();
    return driver ? fakegl_standard_display(&driver->recorder, native)
                  : fakegl_egl_fail(EGL_BAD_ALLOC);
}

EGLDisplay fakegl_egl_get_display(EGLNativeDisplayType native) {
    return standard_display(fakegl_native_identify((void *)native));
}

/// The attributes only choose among screens and devices, of which there is one.
EGLDisplay fakegl_egl_get_platform_display(EGLenum platform, void *handle,
                                           const EGLAttrib *attributes) {
    (void)attributes;
    const fakegl_native_display native = {platform, handle};
    return fakegl_is_platform_display(native) ? standard_display(native)
                                              : fakegl_egl_fail(EGL_BAD_PARAMETER);
}

EGLDisplay fakegl_egl_get_platform_display_ext(EGLenum platform, void *native,
                                               const EGLint *attributes) {
    (void)attributes;
    return fakegl_egl_get_platform_display(platform, native, NULL);
}

EGLBoolean fakegl_egl_bind_api(EGLenum api) {
    const bool is_offered = fakegl_profile_has_api(fakegl_process_profile(), api);
    if (!is_offered && api == EGL_OPENGL_API)
        note_refusal("eglBindAPI(EGL_OPENGL_API)");
    else if (api == EGL_OPENVG_API)
        note_refusal("eglBindAPI(EGL_OPENVG_API)");
    return fakegl_egl_result(is_offered ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}

EGLenum fakegl_egl_query_api(void) {
    fakegl_egl_result(EGL_SUCCESS);
    return EGL_OPENGL_ES_API;
}
