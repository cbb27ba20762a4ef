// The frame buffer configurations. Every display has the same ones.
#pragma once

#include "egl_functions.h"
#include "record/recorder.h"

/// A configuration. Its address is its EGLConfig.
typedef struct fakegl_config {
    uint8_t red, green, blue, alpha, depth, stencil, samples;
} fakegl_config;

/// The configuration behind a handle. NULL after EGL_BAD_CONFIG.
const fakegl_config *fakegl_config_find(EGLConfig handle);

/// Its EGL_CONFIG_ID, or 0 for NULL.
EGLint fakegl_config_id(const fakegl_config *config);
