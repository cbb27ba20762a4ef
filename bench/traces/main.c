/// Replays a trace, and prints as JSON what each frame took. With `system`, the machine's own
/// driver repeats every call that the fake has made, so its time is the difference to a plain
/// replay.
#include <dlfcn.h>
#include <fakegl/trace.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/// Each frame ends in a readback, so none of its work is still to do.
static assay_status print_frame(void *user, const fakegl_frame *frame) {
    (void)user;
    printf("{\"frame\": %llu, \"elapsed_ms\": %.3f, \"processor_ms\": %.3f}\n",
           (unsigned long long)frame->index, read_ms(CLOCK_MONOTONIC),
           read_ms(CLOCK_PROCESS_CPUTIME_ID));
    return ASSAY_OK;
}

int main(int count, char **words) {
    const bool is_mirrored = count == 3 && strcmp(words[2], "system") == 0;
    if (count != 2 && !is_mirrored) {
        fputs("usage: bench_traces TRACE [system]\n", stderr);
        return 2;
    }
    assay_error error;
    fakegl_replay_desc desc = {.error = &error, .path = words[1], .on_frame = print_frame};
    if (is_mirrored) {
        void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
        desc.get_proc_address =
            library ? (fakegl_proc(*)(const char *))dlsym(library, "eglGetProcAddress") : NULL;
        if (!desc.get_proc_address) {
            fprintf(stderr, "cannot load the system's driver: %s\n", dlerror());
            return 1;
        }
    }
    if (fakegl_trace_replay(&desc) == ASSAY_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
