// Runs one workload on a GPU that only counts, and prints a line of JSON; see run.py.
//
//     bench_tiers WORKLOAD SPRITES auto|collect FRAMES
//
// Under callgrind, only the measured frames are instrumented.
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
    if (!b->world.sprites)
        return assay_fail_memory(&b->error);
    return assay_scene_create(&(assay_scene_desc){.backend = b->backend}, &b->world.scene);
}

static void close_bench(bench *b) {
    free(b->world.sprites);
    assay_scene_destroy(b->world.scene);
    assay_frame_destroy(b->frame);
    assay_backend_destroy(b->backend);
    assay_resources_destroy(b->resources);
    assay_device_destroy(b->device);
    fakegl_driver_destroy(b->gpu);
}

static assay_status draw(bench *b, const workload *load, uint32_t frame) {
    ASSAY_TRY(load->change(&b->world, frame));
    assay_frame_reset(b->frame);
    for (uint32_t view = 0; view < b->world.view_count; view++)
        ASSAY_TRY(assay_scene_extract(b->world.scene, &b->world.views[view], b->frame, NULL));
    return assay_backend_render(b->backend, b->frame);
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// Counts capacity that is reserved and not yet used, too.
static double heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static assay_status measure(bench *b, const workload *load, bool forced, uint32_t frames) {
    assay_scene *scene = b->world.scene;
    const double empty = heap_bytes();
    ASSAY_TRY(workload_build(load, &b->world));
    const double node_bytes = (heap_bytes() - empty) / assay_scene_node_count(scene);
    for (uint32_t view = 0; view < b->world.view_count; view++)
        b->world.views[view].force_collect = forced;
    for (uint32_t frame = 0; frame < WARM_UP_FRAMES; frame++)
        ASSAY_TRY(draw(b, load, frame));

    double best_ms = 1e30, rows = 0, submitted = 0;
    CALLGRIND_START_INSTRUMENTATION;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const double start = now_ms();
        ASSAY_TRY(draw(b, load, WARM_UP_FRAMES + frame));
        const double ms = now_ms() - start;
        best_ms = ms < best_ms ? ms : best_ms;
        rows += (double)assay_scene_frame_counters(scene)->rows_patched;
        submitted += (double)assay_scene_frame_counters(scene)->submitted_nodes;
    }
    CALLGRIND_STOP_INSTRUMENTATION;

    const assay_tier_report *report =
        assay_scene_report(scene, assay_scene_report_count(scene) - 1);
    printf("{\"tier\": \"%s\", \"ms\": %g, \"rows\": %g, \"submitted\": %g, \"node_bytes\": %g}\n",
           assay_tier_name(report->tier), best_ms, rows / frames, submitted / frames, node_bytes);
    return ASSAY_OK;
}

static const workload *find_workload(const char *name) {
    size_t index = 0;
    while (workload_at(index) && strcmp(workload_at(index)->name, name) != 0)
        index++;
    return workload_at(index);
}

int main(int count, char **words) {
    if (count == 1) {
        for (size_t index = 0; workload_at(index); index++)
            puts(workload_at(index)->name);
        return 0;
    }
    const workload *load = count == 5 ? find_workload(words[1]) : NULL;
    bench b = {.world.sprite_count = load ? (uint32_t)strtoul(words[2], NULL, 10) : 0};
    const uint32_t frames = load ? (uint32_t)strtoul(words[4], NULL, 10) : 0;
    if (!frames || !b.world.sprite_count) {
        fprintf(stderr, "usage: %s [WORKLOAD SPRITES auto|collect FRAMES]\n", words[0]);
        return 2;
    }
    assay_status status = open_bench(&b);
    if (status == ASSAY_OK)
        status = measure(&b, load, strcmp(words[3], "collect") == 0, frames);
    if (status != ASSAY_OK)
        fprintf(stderr, "%s\n", b.error.message);
    close_bench(&b);
    return status == ASSAY_OK ? 0 : 1;
}
