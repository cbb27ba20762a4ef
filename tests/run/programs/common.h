// What the test programs share: settings of the form NAME=NUMBER, and a context to draw in.
#pragma once

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static char **words;

/// The number after `name` and "=" on the command line; 1 for the bare name.
static inline int setting(const char *name, int otherwise) {
    const size_t length = strlen(name);
    for (char **each = words; *each; each++)
        if (strncmp(*each, name, length) == 0 && (!(*each)[length] || (*each)[length] == '='))
            return (*each)[length] ? (int)strtol(*each + length + 1, NULL, 10) : 1;
    return otherwise;
}

static inline bool asked(const char *name) {
    return setting(name, 0) != 0;
}

typedef struct window {
    EGLDisplay display;
    EGLSurface surface;
    EGLContext context;
} window;

static inline void enter(const window *it) {
    eglMakeCurrent(it->display, it->surface, it->surface, it->context);
}

/// Makes a square pbuffer, or none for a side of 0, and a context that is current in it.
static inline window open_window(EGLint side, EGLContext share) {
    window made = {eglGetDisplay(EGL_DEFAULT_DISPLAY)};
    EGLConfig config;
    EGLint count;
    eglInitialize(made.display, NULL, NULL);
    eglChooseConfig(made.display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_NONE}, &config, 1, &count);
    if (side > 0)
        made.surface = eglCreatePbufferSurface(
            made.display, config, (EGLint[]){EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE});
    made.context = eglCreateContext(made.display, config, share,
                                    (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    enter(&made);
    return made;
}

static inline void close_window(const window *it) {
    eglMakeCurrent(it->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(it->display, it->context);
    if (it->surface)
        eglDestroySurface(it->display, it->surface);
}
