// What the always-on checks and tracing cost: bench_recorder [TRACE_FILE].
//
// Three drivers draw the same frames in turn, on two threads, so that a busy machine slows them
// alike. Each frame ends in a full readback. The exit status is 1 if a cost is over its budget.
#include "../gles/bench.h"
#include "fakegl/driver.h"
#include "unchecked.h"

#include <EGL/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FRAMES = 301,
    THREADS = 2,
    CHECKS_BUDGET_PERCENT = 10,
    TRACING_BUDGET_PERCENT = 25
};

typedef enum mode {
    UNCHECKED,
    CHECKED,
    TRACED,
    MODE_COUNT
} mode;

typedef struct contender {
    fakegl_driver *driver;
    EGLDisplay display;
    EGLSurface surface;
    EGLContext context;
    void *pixels;
    double milliseconds[FRAMES];
} contender;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void start(contender *self, const workload *scene, const settings *with, const char *trace) {
    static assay_error error;
    const fakegl_driver_desc desc = {.error = &error, .threads = THREADS, .trace_path = trace};
    if (fakegl_driver_create(&desc, &self->driver) != ASSAY_OK)
        die(error.message);
    EGLConfig config;
    EGLint count;
    self->display = fakegl_driver_display(self->driver);
    eglInitialize(self->display, NULL, NULL);
    eglChooseConfig(self->display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_NONE}, &config, 1, &count);
    self->surface = eglCreatePbufferSurface(
        self->display, config,
        (EGLint[]){EGL_WIDTH, with->width, EGL_HEIGHT, with->height, EGL_NONE});
    self->context = eglCreateContext(self->display, config, EGL_NO_CONTEXT,
                                     (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(self->display, self->surface, self->surface, self->context))
        die("no OpenGL ES 3 context");
    self->pixels = allocate((size_t)with->width * with->height, 4);
    scene->prepare(with);
}

static void time_frame(contender *self, const workload *scene, const settings *with, int frame) {
    eglMakeCurrent(self->display, self->surface, self->surface, self->context);
    const double started = now();
    scene->draw(with, frame);
    glReadPixels(0, 0, with->width, with->height, GL_RGBA, GL_UNSIGNED_BYTE, self->pixels);
    eglSwapBuffers(self->display, self->surface);
    self->milliseconds[frame] = now() - started;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/// The median over frames of `of`'s time, divided by `base`'s if that is given.
static double median(const contender *of, const contender *base) {
    double values[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        values[frame] = of->milliseconds[frame] / (base ? base->milliseconds[frame] : 1);
    qsort(values, FRAMES, sizeof *values, compare_numbers);
    return values[FRAMES / 2];
}

/// Returns whether both costs are within their budgets.
static bool measure(const workload *scene, const char *trace) {
    const settings with = {scene->width, scene->height, 1, sprite_styles};
    contender all[MODE_COUNT];
    for (mode each = 0; each < MODE_COUNT; each++)
        start(&all[each], scene, &with, each == TRACED ? trace : NULL);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int turn = 0; turn < MODE_COUNT; turn++) {
            const mode each = (mode)((frame + turn) % MODE_COUNT);
            checks_are_cut = each == UNCHECKED;
            time_frame(&all[each], scene, &with, frame);
        }
    }
    checks_are_cut = false;

    const double checks = 100 * (median(&all[CHECKED], &all[UNCHECKED]) - 1);
    const double tracing = 100 * (median(&all[TRACED], &all[CHECKED]) - 1);
    printf("%-8s %9.2f %+7.1f%% %+7.1f%%\n", scene->name, median(&all[CHECKED], NULL), checks,
           tracing);
    for (mode each = 0; each < MODE_COUNT; each++)
        if (memcmp(all[each].pixels, all[CHECKED].pixels, (size_t)with.width * with.height * 4) !=
            0)
            die("the drivers did not draw the same frame");
    for (mode each = 0; each < MODE_COUNT; each++) {
        if (fakegl_driver_close_trace(all[each].driver) != ASSAY_OK)
            die("the trace was not written");
        fakegl_driver_destroy(all[each].driver);
        free(all[each].pixels);
    }
    return checks < CHECKS_BUDGET_PERCENT && tracing < TRACING_BUDGET_PERCENT;
}

int main(int count, char **words) {
    const char *trace = count > 1 ? words[1] : "bench.trace";
    printf("%-8s %9s %8s %8s\n", "workload", "frame ms", "checks", "tracing");
    const bool field_fits = measure(&field_workload, trace);
    const bool ui_fits = measure(&ui_workload, trace);
    if (count == 1)
        remove(trace);
    return field_fits && ui_fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
