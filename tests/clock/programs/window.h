/// The least that a program needs in order to end frames.
#pragma once

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <stdint.h>
#include <time.h>

/// Makes a small surface and a context current on this thread.
static inline void open_window(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version));
}

static inline void draw_frame(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

static inline long microseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline long microseconds(void) {
    return microseconds_on(CLOCK_MONOTONIC);
}

/// Keeps a processor busy.
static inline void work_for(long length) {
    const long until = microseconds_on(CLOCK_THREAD_CPUTIME_ID) + length;
    while (microseconds_on(CLOCK_THREAD_CPUTIME_ID) < until)
        continue;
}
