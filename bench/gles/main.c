/// Draws one workload on whatever EGL and GLES the loader finds, and prints its times as JSON.
#include "bench.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_FRAMES = 10000,
    MAX_FACTOR = 100
};

static const char usage[] =
    "usage: bench_gles WORKLOAD [--style NAME] [--seconds S] [--load X] [--zoom X] [--out FILE]\n"
    "  WORKLOAD   its name; with a wrong one, all are listed\n"
    "  --style    vertex-tint, uniform-tint, if-chain, switch-premultiply or flash-discard\n"
    "  --seconds  how long to time frames after the first; with 0 there is only that one\n"
    "  --frames   draws and swaps so many frames instead, and times nothing\n"
    "  --load     multiplies the number of sprites, draws or triangles\n"
    "  --zoom     multiplies the width and the height\n"
    "  --out      writes the first frame as raw RGBA, bottom row first";

typedef struct options {
    const workload *scene;
    settings with;
    double seconds;
    int frames;
    const char *out;
} options;

/// Milliseconds a frame: by the clock, and of processor time on all threads.
typedef struct frame_time {
    double elapsed, processor;
} frame_time;

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double now_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

static double parse_number(const char *text, double least) {
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= least && value <= MAX_FACTOR))
        die(usage);
    return value;
}

static const sprite_style *find_style(const char *name) {
    for (size_t i = 0; i < COUNT(sprite_styles); i++)
        if (strcmp(sprite_styles[i].name, name) == 0)
            return &sprite_styles[i];
    die(usage);
}

/// The workload with this number, or NULL past the last.
static const workload *workload_at(size_t number) {
    const workload *const single[] = {&field_workload, &swarm_workload, &particles_workload,
                                      &tiles_workload, &ui_workload,    &blur_workload,
                                      &alu_workload,   &mesh_workload,  &bones_workload,
                                      &pbr_workload,   &start_workload};
    if (number < COUNT(single))
        return single[number];
    number -= COUNT(single);
    if (number < COUNT(loop_workloads))
        return &loop_workloads[number];
    number -= COUNT(loop_workloads);
    return number < COUNT(format_workloads) ? &format_workloads[number] : NULL;
}

static const workload *find_workload(const char *name) {
    for (size_t i = 0; workload_at(i); i++)
        if (strcmp(workload_at(i)->name, name) == 0)
            return workload_at(i);
    for (size_t i = 0; workload_at(i); i++)
        fprintf(stderr, "%s\n", workload_at(i)->name);
    die("the workload must be one of those above");
}

static options parse_options(int count, char **words) {
    static const struct option known[] = {{"style", required_argument, NULL, 's'},
                                          {"seconds", required_argument, NULL, 't'},
                                          {"load", required_argument, NULL, 'l'},
                                          {"zoom", required_argument, NULL, 'z'},
                                          {"out", required_argument, NULL, 'o'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {0}};
    options parsed = {.with = {.load = 1, .style = sprite_styles}, .seconds = 1};
    double zoom = 1;
    for (int option; (option = getopt_long(count, words, "", known, NULL)) != -1;) {
        switch (option) {
        case 's': parsed.with.style = find_style(optarg); break;
        case 't': parsed.seconds = parse_number(optarg, 0); break;
        case 'l': parsed.with.load = (float)parse_number(optarg, 0.02); break;
        case 'z': zoom = parse_number(optarg, 0.1); break;
        case 'f': parsed.frames = (int)strtol(optarg, NULL, 10); break;
        case 'o': parsed.out = optarg; break;
        default: die(usage);
        }
    }
    if (optind != count - 1)
        die(usage);
    parsed.scene = find_workload(words[optind]);
    parsed.with.variant = parsed.scene->variant;
    parsed.with.width = (int)(parsed.scene->width * zoom);
    parsed.with.height = (int)(parsed.scene->height * zoom);
    return parsed;
}

static void open_context(int width, int height, bool with_depth) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             with_depth ? 24 : 0,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint found = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &found) || found == 0)
        die("no EGL display with a fitting configuration");
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (!eglMakeCurrent(display, surface, surface, context))
        die("no OpenGL ES 3 context");
}

static void draw_frame(const options *run, int frame, void *pixels) {
    run->scene->draw(&run->with, frame);
    glReadPixels(0, 0, run->with.width, run->with.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/// As a program with a window does, for bench/runs.
static int present_frames(const options *run) {
    for (int frame = 0; frame < run->frames; frame++) {
        run->scene->draw(&run->with, frame);
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    }
    return glGetError() != GL_NO_ERROR;
}

static int compare_times(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median(double *times, int count) {
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

/// Of at least three frames: the median by the clock, and the least processor time, since that is
/// asked for where other programs disturb this one.
static frame_time time_frames(const options *run, void *pixels) {
    static double elapsed[MAX_FRAMES];
    double least = INFINITY;
    int count = 0;
    for (const double end = now_ms() + run->seconds * 1e3;
         count < 3 || (count < MAX_FRAMES && now_ms() < end); count++) {
        const frame_time start = {now_ms(), read_ms(CLOCK_PROCESS_CPUTIME_ID)};
        draw_frame(run, count + 1, pixels);
        elapsed[count] = now_ms() - start.elapsed;
        const double processor = read_ms(CLOCK_PROCESS_CPUTIME_ID) - start.processor;
        least = processor < least ? processor : least;
    }
    return (frame_time){median(elapsed, count), least};
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        die("cannot write the --out file");
}

/// getrusage would count the memory of the process that this one was forked from.
static double peak_mib(void) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kib = strtod(line + strlen("VmHWM:"), NULL);
    if (status)
        fclose(status);
    return kib / 1024;
}

int main(int count, char **words) {
    const options run = parse_options(count, words);
    const size_t size = (size_t)run.with.width * run.with.height * 4;
    void *pixels = allocate(size, 1);
    open_context(run.with.width, run.with.height, run.scene->has_depth);
    glClearColor(0.02f, 0.04f, 0.07f, 1);
    run.scene->prepare(&run.with);
    if (run.frames > 0) {
        free(pixels);
        return present_frames(&run);
    }
    draw_frame(&run, 0, pixels);
    const double first_frame_at = now_ms();
    if (run.out)
        write_file(run.out, pixels, size);
    const frame_time frame = run.seconds > 0 ? time_frames(&run, pixels) : (frame_time){0};
    if (glGetError() != GL_NO_ERROR)
        die("a GL call failed");
    printf("{\"renderer\": \"%s\", \"frame_ms\": %.3f, \"processor_ms\": %.3f, "
           "\"first_frame_at_ms\": %.3f, \"peak_mib\": %.1f}\n",
           (const char *)glGetString(GL_RENDERER), frame.elapsed, frame.processor, first_frame_at,
           peak_mib());
    free(pixels);
    return 0;
}
