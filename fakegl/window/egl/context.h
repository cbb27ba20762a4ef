// What the other parts of EGL need of contexts.
#pragma once

#include "window/egl/display.h"

/// Gives the thread's context the buffers that the thread's surfaces have now.
void fakegl_attach_current_surfaces(void);

/// Signals the display's syncs whose context is about to be freed.
void fakegl_signal_syncs_of(fakegl_display *display, const fakegl_context *context);
