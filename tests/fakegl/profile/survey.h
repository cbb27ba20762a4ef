// All that a program can learn of what a driver offers, as text.
#pragma once

#include <EGL/egl.h>
#include <stdio.h>

/// Writes a line for each string, configuration, limit and enumerant that a display and a context
/// of ES `version` on it accept, and for each way to make or copy a texture.
void survey(FILE *out, EGLDisplay display, EGLint version);
