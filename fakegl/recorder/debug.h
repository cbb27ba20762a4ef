// The KHR_debug state that glEnable and glGet reach. Its own functions are in debug.c.
#pragma once

#include "recorder/recorder.h"

/// The switch behind GL_DEBUG_OUTPUT or GL_DEBUG_OUTPUT_SYNCHRONOUS; NULL for any other capability.
bool *fakegl_debug_switch(fakegl_context *context, GLenum capability);

/// Answers a query of KHR_debug's state or limits. False if `name` is not one of them.
bool fakegl_debug_get(fakegl_context *context, GLenum name, GLint *value);
