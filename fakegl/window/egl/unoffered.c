// Pixmaps, pbuffers as textures, OpenVG buffers and images. No configuration or extension offers
// them, so each of these calls fails with the error that EGL has for that.
#include "window/egl/surface.h"

static void *refuse(EGLDisplay handle, EGLint error) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return display ? fakegl_egl_fail(error) : NULL;
}

static EGLBoolean refuse_surface(EGLDisplay handle, EGLSurface surface, EGLint error) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return fakegl_surface_find(display, surface) && fakegl_egl_result(error);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

EGLSurface fakegl_egl_create_pixmap_surface(EGLDisplay display, EGLConfig config,
                                            EGLNativePixmapType pixmap, const EGLint *list) {
    return refuse(display, EGL_BAD_MATCH);
}

EGLSurface fakegl_egl_create_platform_pixmap_surface(EGLDisplay display, EGLConfig config,
                                                     void *pixmap, const EGLAttrib *list) {
    return refuse(display, EGL_BAD_MATCH);
}

EGLSurface fakegl_egl_create_platform_pixmap_surface_ext(EGLDisplay display, EGLConfig config,
                                                         void *pixmap, const EGLint *list) {
    return refuse(display, EGL_BAD_MATCH);
}

EGLBoolean fakegl_egl_copy_buffers(EGLDisplay display, EGLSurface surface,
                                   EGLNativePixmapType pixmap) {
    return refuse_surface(display, surface, EGL_BAD_NATIVE_PIXMAP);
}

EGLBoolean fakegl_egl_bind_tex_image(EGLDisplay display, EGLSurface surface, EGLint buffer) {
    return refuse_surface(display, surface, EGL_BAD_MATCH);
}

EGLBoolean fakegl_egl_release_tex_image(EGLDisplay display, EGLSurface surface, EGLint buffer) {
    return refuse_surface(display, surface, EGL_BAD_MATCH);
}

EGLSurface fakegl_egl_create_pbuffer_from_client_buffer(EGLDisplay display, EGLenum type,
                                                        EGLClientBuffer buffer, EGLConfig config,
                                                        const EGLint *list) {
    return refuse(display, EGL_BAD_PARAMETER);
}

EGLImage fakegl_egl_create_image(EGLDisplay display, EGLContext context, EGLenum target,
                                 EGLClientBuffer buffer, const EGLAttrib *list) {
    return refuse(display, EGL_BAD_PARAMETER);
}

EGLBoolean fakegl_egl_destroy_image(EGLDisplay display, EGLImage image) {
    return refuse(display, EGL_BAD_PARAMETER) != NULL;
}
