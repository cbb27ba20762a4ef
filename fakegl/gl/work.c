// Weighs what the rasterizer did into `gpu_work`.
#include "gl/context.h"
#include "gl/gpu.h"

/// What each thing counts as, in scalar operations of a shader; bench/work/gpu.py holds the sums
/// against time. Stored ceilings rest on these, so they are part of the golden format.
enum {
    VERTEX = 16,
    PRIMITIVE = 2048,
    PIXEL = 4,
    TEXEL = 128,
    TESTED_SAMPLE = 32,
    WRITTEN_SAMPLE = 32,
    BLENDED_SAMPLE = 64, ///< Beside its writing.
    CLEARED_SAMPLE = 4,
};

void fakegl_count_work(fakegl_context *context, const raster_work *work, uint32_t share) {
    const uint64_t vertices =
        VERTEX * work->vertices + work->vertex_meters[RASTER_METER_OPERATIONS];
    const uint64_t primitives = PRIMITIVE * work->primitives;
    const uint64_t fragments =
        PIXEL * work->pixels + work->fragment_meters[RASTER_METER_OPERATIONS];
    const uint64_t texels = TEXEL * (work->vertex_meters[RASTER_METER_TEXELS] +
                                     work->fragment_meters[RASTER_METER_TEXELS]);
    const uint64_t samples = TESTED_SAMPLE * work->tested + WRITTEN_SAMPLE * work->written +
                             BLENDED_SAMPLE * work->blended + CLEARED_SAMPLE * work->cleared;
    const uint64_t total = vertices + primitives + fragments + texels + samples;
    fakegl_counters *counters = fakegl_counters_of(context);
    counters->vertex_work += vertices;
    counters->primitive_work += primitives;
    counters->fragment_work += fragments;
    counters->texel_work += texels;
    counters->sample_work += samples;
    counters->gpu_work += total;
    fakegl_add_to_share(context, share, total);
}

void fakegl_count_resampling(fakegl_context *context, uint64_t samples, uint32_t texels_each) {
    raster_work work = {.written = samples};
    work.fragment_meters[RASTER_METER_TEXELS] = samples * texels_each;
    if (!fakegl_recorder_options(context->gpu->recorder)->count_only)
        fakegl_count_work(context, &work, FAKEGL_NO_SHARE);
}
