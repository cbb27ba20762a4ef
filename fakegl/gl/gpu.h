// What the contexts of one display share: a rasterizer, and the draws that it has yet to finish.
#pragma once

#include "glsl/glsl.h"
#include "profile/profile.h"
#include "raster/raster.h"
#include "record/recorder.h"

typedef struct fakegl_object fakegl_object;
typedef struct fakegl_pending fakegl_pending;
struct fakegl_program;

/// One rasterizer serves all contexts, so their work is ordered as their calls were.
typedef struct fakegl_gpu {
    fakegl_recorder *recorder;
    raster_context *raster;
    assay_isa isa;
    uint32_t threads;
    bool fast_paths;
    const fakegl_profile *profile;
    raster_statistics counted; ///< The part of the rasterizer's totals that the recorder has seen.
    fakegl_pending *pending;
    fakegl_glsl_compiler *compiler;
    /// Receives the hits of raster_set_probe, whose tags are call indices. May be NULL.
    void (*on_probe_hit)(void *user, const raster_probe_hit *hit);
    void *probe_user;
} fakegl_gpu;

/// A finding to report if a live lane of a draw samples through one of its sampler slots.
typedef struct fakegl_watch {
    fakegl_finding_kind kind;
    fakegl_object *texture; ///< May be NULL.
    const char *reason;     ///< Static text, such as "has no level 1". NULL: nothing to report.
} fakegl_watch;

/// The profile that a recorder's options name.
static inline const fakegl_profile *fakegl_profile_of(const fakegl_recorder *recorder) {
    return fakegl_profile_find(fakegl_recorder_options(recorder)->profile, false);
}

/// Starts the rasterizer as the recorder's options say.
assay_status fakegl_gpu_create(fakegl_recorder *recorder, fakegl_gpu **gpu);

/// Frees a GPU that has no contexts left. Takes NULL.
void fakegl_gpu_destroy(fakegl_gpu *gpu);

/// Notes that the call in progress is about to draw, so that what the rasterizer reports later is
/// charged to it. Returns the tag for the draw, which is the call's index. A clear has no
/// `program`.
uint64_t fakegl_gpu_begin_draw(fakegl_context *context, struct fakegl_program *program);

/// Watches a sampler slot of the draw that was begun last.
void fakegl_gpu_watch(fakegl_gpu *gpu, uint32_t slot, const fakegl_watch *watch);

/// Adds to `gpu_work`, to its parts, and to a share of fakegl_share_of.
void fakegl_count_work(fakegl_context *context, const raster_work *work, uint32_t share);

/// Counts the work of a blit or a mipmap, which filters `texels_each` into each of its `samples`.
void fakegl_count_resampling(fakegl_context *context, uint64_t samples, uint32_t texels_each);
