// The little that the driver asks of a window system. It never draws to one.
#pragma once

#include "egl_functions.h"

#include <stdbool.h>

/// A connection to a window system, as the program passed it.
typedef struct fakegl_native_display {
    EGLenum platform; ///< An EGL_PLATFORM_*, or 0 if it is not known.
    void *handle;     ///< May be NULL.
} fakegl_native_display;

/// Tells the platform of an argument of eglGetDisplay from the libraries that the program has
/// loaded.
fakegl_native_display fakegl_native_identify(void *handle);

/// The visual for the program to make its X11 window with, or 0.
EGLint fakegl_native_visual(fakegl_native_display display);

/// The size of a window. False, with the size left alone, if there is no way to ask.
bool fakegl_native_window_size(fakegl_native_display display, uintptr_t window, uint32_t *width,
                               uint32_t *height);
