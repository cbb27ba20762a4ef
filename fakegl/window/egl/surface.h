// EGL surfaces. Pbuffers and windows are both plain memory.
#pragma once

#include "gl/texture/textures.h"
#include "window/egl/display.h"

/// A surface. Its address is its EGLSurface.
typedef struct fakegl_surface {
    fakegl_egl_object object;
    const fakegl_config *config;
    fakegl_surface_facts facts;
    fakegl_surface_buffers *buffers;
    uint32_t id;      ///< The recorder's.
    uintptr_t window; ///< The native one; 0 for a pbuffer.
    EGLint swap_behavior;
    bool is_largest; ///< EGL_LARGEST_PBUFFER.
} fakegl_surface;

/// The surface behind a handle. NULL after EGL_BAD_SURFACE, or if `display` is NULL.
fakegl_surface *fakegl_surface_find(const fakegl_display *display, EGLSurface handle);
