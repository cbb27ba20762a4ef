// Runs workloads on a GPU that only counts, each on the tiers and then by forced Collect, and
// prints a line of JSON for each of the two; see run.py.
//
//     bench_tiers SPRITES FRAMES [WORKLOAD...]
//
// Under callgrind, only the measured frames are instrumented, and each line has its own profile.
#include "assay/backend.h"
#include "assay/scene_tiers.h"
#include "assay/sprite.h"
#include "fakegl/driver.h"
#include "workloads.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <valgrind/callgrind.h>

enum {
    /// Enough to capture, to record, to settle thrash, and to fill the upload ring.
    WARM_UP_FRAMES = 6,
    /// A forced Collect has only its arrays to grow.
    FORCED_WARM_UP_FRAMES = 2,
    TEXTURE_SIZE = 64,
};

typedef struct bench {
    assay_error error;
    fakegl_driver *gpu;
    assay_device *device;
    assay_resources *resources;
    assay_backend *backend;
    assay_frame *frame;
    world world;
    uint32_t frames_drawn;
} bench;

static assay_status open_bench(bench *b) {
    const fakegl_driver_desc gpu = {.error = &b->error, .threads = 1, .count_only = true};
    ASSAY_TRY(fakegl_driver_create(&gpu, &b->gpu));
    const assay_device_desc device = {fakegl_get_proc_address, fakegl_driver_display(b->gpu),
                                      SURFACE_WIDTH, SURFACE_HEIGHT, .error = &b->error};
    ASSAY_TRY(assay_device_create(&device, &b->device));
    ASSAY_TRY(assay_resources_create(b->device, &b->resources));
    ASSAY_TRY(assay_backend_create(&(assay_backend_desc){b->resources, &assay_sprite_binding, 1},
                                   &b->backend));
    ASSAY_TRY(assay_frame_create(b->backend, &b->frame));
    const assay_texture_desc texture = {.width = TEXTURE_SIZE, .height = TEXTURE_SIZE};
    for (int index = 0; index < TEXTURE_COUNT; index++)
        ASSAY_TRY(assay_texture_create(b->resources, &texture, &b->world.textures[index]));
    b->world.sprites = calloc(b->world.sprite_count, sizeof *b->world.sprites);
    return b->world.sprites ? ASSAY_OK : assay_fail_memory(&b->error);
}

static void close_bench(bench *b) {
    free(b->world.sprites);
    assay_frame_destroy(b->frame);
    assay_backend_destroy(b->backend);
    assay_resources_destroy(b->resources);
    assay_device_destroy(b->device);
    fakegl_driver_destroy(b->gpu);
}

static assay_status draw(bench *b, const workload *load) {
    ASSAY_TRY(load->change(&b->world, b->frames_drawn++));
    assay_frame_reset(b->frame);
    for (uint32_t view = 0; view < b->world.view_count; view++)
        ASSAY_TRY(assay_scene_extract(b->world.scene, &b->world.views[view], b->frame, NULL));
    return assay_backend_render(b->backend, b->frame);
}

// The thread's own time, which other programs on the machine do not add to.
static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// Counts capacity that is reserved and not yet used, too.
static double heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static assay_status measure(bench *b, const workload *load, bool forced, uint32_t frames,
                            double node_bytes) {
    assay_scene *scene = b->world.scene;
    for (uint32_t view = 0; view < b->world.view_count; view++)
        b->world.views[view].force_collect = forced;
    for (int frame = 0; frame < (forced ? FORCED_WARM_UP_FRAMES : WARM_UP_FRAMES); frame++)
        ASSAY_TRY(draw(b, load));

    double best_ms = 1e30, rows = 0, submitted = 0, work = 0;
    CALLGRIND_START_INSTRUMENTATION;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const double start = now_ms();
        ASSAY_TRY(draw(b, load));
        const double ms = now_ms() - start;
        best_ms = ms < best_ms ? ms : best_ms;
        rows += (double)assay_scene_frame_counters(scene)->rows_patched;
        submitted += (double)assay_scene_frame_counters(scene)->submitted_nodes;
        work += (double)assay_backend_last_frame(b->backend)->work.total;
    }
    CALLGRIND_DUMP_STATS;
    CALLGRIND_STOP_INSTRUMENTATION;

    const assay_tier_report *report =
        assay_scene_report(scene, assay_scene_report_count(scene) - 1);
    printf("{\"workload\": \"%s\", \"tier\": \"%s\", \"ms\": %g, \"rows\": %g, \"submitted\": %g, "
           "\"node_bytes\": %g, \"frames\": %u, \"engine_work\": %.0f}\n",
           load->name, assay_tier_name(report->tier), best_ms, rows / frames, submitted / frames,
           node_bytes, frames, work / frames);
    return ASSAY_OK;
}

static assay_status build_and_measure(bench *b, const workload *load, uint32_t frames) {
    const double empty = heap_bytes();
    ASSAY_TRY(workload_build(load, &b->world));
    const double node_bytes = (heap_bytes() - empty) / assay_scene_node_count(b->world.scene);
    ASSAY_TRY(measure(b, load, false, frames, node_bytes));
    return measure(b, load, true, frames, node_bytes);
}

static assay_status run_workload(bench *b, const workload *load, uint32_t frames) {
    b->frames_drawn = 0;
    b->world.random = (assay_random){0};
    ASSAY_TRY(assay_scene_create(&(assay_scene_desc){.backend = b->backend}, &b->world.scene));
    const assay_status status = build_and_measure(b, load, frames);
    assay_scene_destroy(b->world.scene);
    return status;
}

static assay_status run_named(bench *b, const char *name, uint32_t frames) {
    for (size_t index = 0; workload_at(index); index++)
        if (strcmp(workload_at(index)->name, name) == 0)
            return run_workload(b, workload_at(index), frames);
    return assay_fail(&b->error, ASSAY_ERROR_NOT_FOUND, "no workload is called %s", name);
}

static assay_status run(bench *b, uint32_t frames, char **names) {
    ASSAY_TRY(open_bench(b));
    for (size_t index = 0; !names[0] && workload_at(index); index++)
        ASSAY_TRY(run_workload(b, workload_at(index), frames));
    for (; *names; names++)
        ASSAY_TRY(run_named(b, *names, frames));
    return ASSAY_OK;
}

int main(int count, char **words) {
    bench b = {.world.sprite_count = count > 2 ? (uint32_t)strtoul(words[1], NULL, 10) : 0};
    const uint32_t frames = count > 2 ? (uint32_t)strtoul(words[2], NULL, 10) : 0;
    if (!frames || !b.world.sprite_count) {
        fprintf(stderr, "usage: %s SPRITES FRAMES [WORKLOAD...]\n", words[0]);
        return 2;
    }
    const assay_status status = run(&b, frames, words + 3);
    if (status != ASSAY_OK)
        fprintf(stderr, "%s\n", b.error.message);
    close_bench(&b);
    return status == ASSAY_OK ? 0 : 1;
}
