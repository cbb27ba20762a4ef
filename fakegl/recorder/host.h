// What the recorder and the entry points need of the GL and EGL implementations.
#pragma once

#include "recorder/recorder.h"

/// An EGL display. Its address is its EGLDisplay.
typedef struct fakegl_display fakegl_display;

/// The calling thread's context, or NULL.
fakegl_context *fakegl_current_context(void);
/// Runs the context's deferred work, so that its counters and findings are whole. The timeline does
/// not move. Any thread that holds the recorder's lock may call it.
void fakegl_context_flush(fakegl_context *context);
/// A display apart from the standard ones, not yet initialized. NULL if memory ran out.
fakegl_display *fakegl_display_create(fakegl_recorder *recorder);
/// Destroys it, with its contexts and surfaces, releasing the calling thread's if it is one of
/// them.
void fakegl_display_destroy(fakegl_display *display);
