// The jobs that starve.h declares.
#include "starve.h"

#include "fakegl/trace.h"
#include "player.h"

#include <stdio.h>
#include <xxhash.h>

static bool make_current(EGLDisplay display, EGLSurface *surface) {
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_STENCIL_SIZE, 8, EGL_NONE},
                         &config, 1, &count))
        return false;
    if (!*surface)
        *surface = eglCreatePbufferSurface(
            display, config, (EGLint[]){EGL_WIDTH, CLIENT_SIZE, EGL_HEIGHT, CLIENT_SIZE, EGL_NONE});
    EGLContext context = *surface
                             ? eglCreateContext(display, config, EGL_NO_CONTEXT,
                                                (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE})
                             : EGL_NO_CONTEXT;
    return context && eglMakeCurrent(display, *surface, *surface, context);
}

static bool tour(EGLDisplay display, uint64_t *picture) {
    EGLSurface surface = EGL_NO_SURFACE;
    if (!make_current(display, &surface) || player_play(NULL, 0).errors > 0 ||
        !eglSwapBuffers(display, surface) || glGetError() != GL_NO_ERROR ||
        !make_current(display, &surface))
        return false;
    uint32_t pixels[CLIENT_SIZE * CLIENT_SIZE] = {0};
    glReadPixels(0, 0, CLIENT_SIZE, CLIENT_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    *picture = XXH3_64bits(pixels, sizeof pixels);
    return glGetError() == GL_NO_ERROR;
}

assay_status job_tour(const void *user, uint64_t *result, assay_error *error) {
    fakegl_driver *driver;
    remove(user); // Truncating a file would make some file systems wait for the disk.
    ASSAY_TRY(fakegl_driver_create(
        &(fakegl_driver_desc){error, .threads = 2, .keep_calls = true, .trace_path = user},
        &driver));
    const assay_status status = tour(fakegl_driver_display(driver), result)
                                    ? fakegl_driver_close_trace(driver)
                                    : assay_fail_memory(error);
    fakegl_driver_destroy(driver);
    return status;
}

static assay_status hash_frame(void *result, const fakegl_frame *frame) {
    uint64_t *hash = result;
    *hash = XXH3_64bits_withSeed(frame->pixels, (size_t)frame->width * frame->height * 4, *hash);
    return ASSAY_OK;
}

assay_status job_replay(const void *user, uint64_t *result, assay_error *error) {
    fakegl_trace *trace;
    fakegl_trace_item item;
    assay_status status;
    ASSAY_TRY(fakegl_trace_open(user, &trace, error));
    while ((status = fakegl_trace_next(trace, &item)) == ASSAY_OK && item.kind != FAKEGL_TRACE_END)
        *result = XXH3_64bits_withSeed(item.text, strlen(item.text), *result);
    fakegl_trace_close(trace);
    ASSAY_TRY(status);
    return fakegl_trace_replay(
        &(fakegl_replay_desc){error, user, .on_frame = hash_frame, .user = result});
}
