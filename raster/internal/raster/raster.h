// The rasterizer: takes draws and clears, and gives the same pixels on every machine.
//
// The vertex stage of a draw runs before `raster_draw` returns, and whatever the fragment stage
// needs is copied, with three exceptions: target images, sampled images, and shaders. The caller
// keeps those alive and unchanged until they are no longer pending:
//
//   before reading texels                                 raster_prepare_read
//   before writing or freeing texels or their images      raster_prepare_write
//   before destroying a pipeline or its shaders           raster_pipeline_destroy (it waits)
//
// Buffers, client arrays, uniforms and state may change as soon as the call returns. Hazards
// between draws (render to a texture, then sample it) are handled here. A context belongs to one
// thread at a time; the caller's floating-point state does not matter and is left as it was.
#pragma once

#include "assay/error.h"
#include "base/isa.h"
#include "raster/draw.h"

/// The version of docs/pixel-contract.md. It rises whenever the same calls would give other pixels.
enum {
    RASTER_CONTRACT_VERSION = 2
};

/// Pending work, worker threads and statistics.
typedef struct raster_context raster_context;

/// How to make a context. None of it changes a pixel or a logical counter.
typedef struct raster_context_desc {
    assay_isa isa;          ///< Must be one that this machine runs.
    uint32_t thread_count;  ///< The caller's included; 0 is one a processor. Started on demand.
    bool general_only;      ///< Take no fused path, and generate no code.
    bool generates_at_once; ///< Do not wait for a shader to be hot.
    assay_error *error;     ///< May be NULL.
} raster_context_desc;

/// Running totals since the context was made.
typedef struct raster_statistics {
    // Logical: these depend on the calls alone.
    uint64_t vertices;   ///< Vertices of all instances, restart indices left out.
    uint64_t primitives; ///< Assembled, before clipping and culling.
    uint64_t fragments;  ///< Covered samples after the scissor, before the tests.
    // Physical: these say which path ran.
    uint64_t general_fragments; ///< The fragments that went to the interpreter.
    uint64_t fused_fragments;   ///< The fragments that went to a fused path.
    uint64_t hidden_fragments;  ///< Those of them that were not drawn, since later ones hide them.
    uint64_t rectangles;        ///< Pairs of triangles drawn as one upright rectangle.
    uint64_t batches;           ///< Times that pending work was rendered.
    uint64_t peak_batch_bytes;  ///< The most memory that pending work has held.
} raster_statistics;

/// What a draw did wrong. None of it changes what is drawn, but for the step limit.
typedef enum raster_event_kind {
    RASTER_EVENT_VERTEX_OUT_OF_RANGE, ///< `slot` is the attribute; it read (0, 0, 0, 1).
    RASTER_EVENT_INDEX_OUT_OF_RANGE,  ///< The indices past the end of their memory were dropped.
    RASTER_EVENT_SAMPLED, ///< A live lane sampled `slot`, one of the draw's `watched_samplers`.
    RASTER_EVENT_TEXEL_OUT_OF_RANGE, ///< A live lane's fetch from sampler `slot` missed it.
    RASTER_EVENT_STEP_LIMIT,         ///< A shader was stopped; what the draw paints is unspecified.
} raster_event_kind;

/// Something that happened in a draw. Each is reported once a draw, kind and slot.
typedef struct raster_event {
    raster_event_kind kind;
    uint32_t slot;
    uint64_t tag; ///< The draw's.
} raster_event;

/// What became of a fragment.
typedef enum raster_outcome {
    RASTER_OUTCOME_WRITTEN,
    RASTER_OUTCOME_CLEARED,
    RASTER_OUTCOME_CULLED,
    RASTER_OUTCOME_SCISSORED,
    RASTER_OUTCOME_DISCARDED,
    RASTER_OUTCOME_COVERAGE_FAILED,
    RASTER_OUTCOME_STENCIL_FAILED,
    RASTER_OUTCOME_DEPTH_FAILED,
} raster_outcome;

/// One primitive, or one clear, that touched the probed region.
typedef struct raster_probe_hit {
    uint64_t tag;       ///< The draw's or the clear's.
    uint32_t instance;  ///< Within the draw.
    uint32_t primitive; ///< Within the instance.
    int32_t x, y;       ///< The pixel described: the first one written, or else the first touched.
    uint32_t written;   ///< How many pixels of the region were written.
    raster_outcome outcome;
    /// Sample 0 of the first colour target. Integer formats are converted by value.
    float before[4], after[4];
    /// For a region of one pixel: what its fragment shader looked up.
    const raster_spied_lookup *lookups;
    uint32_t lookup_count;
} raster_probe_hit;

/// What a draw or a clear had to do. It depends on the calls alone.
typedef struct raster_work {
    /// Runs of the vertex shader: in each instance, one a vertex, or an index within
    /// `vertex_range`.
    uint64_t vertices;
    uint64_t primitives;
    uint64_t vertex_meters[RASTER_METER_COUNT];
    /// Runs of the fragment shader, without helpers and the pixels that early tests reject.
    uint64_t pixels;
    uint64_t fragment_meters[RASTER_METER_COUNT];
    uint64_t tested;  ///< Samples, once for a depth test and once for a stencil test.
    uint64_t written; ///< Samples, once for each colour target.
    uint64_t blended; ///< Those of them that were blended.
    uint64_t cleared; ///< Samples, once for each image.
} raster_work;

/// Where reports go. They come on the calling thread, in submission order, when their draw
/// completes: in `raster_finish` at the latest, and at a call that depends on the calls alone. A
/// callback must not call into the context.
typedef struct raster_observer {
    void (*on_event)(void *user, const raster_event *event);       ///< May be NULL.
    void (*on_probe_hit)(void *user, const raster_probe_hit *hit); ///< May be NULL.
    void *user;
    void (*on_work)(void *user, uint64_t tag, const raster_work *work); ///< May be NULL.
} raster_observer;

/// How much of the pipeline runs.
typedef enum raster_mode {
    RASTER_MODE_RENDER,
    RASTER_MODE_COUNT_ONLY, ///< No shader runs and no pixel changes; `fragments` stands still.
} raster_mode;

/// Fills `desc` from ASSAY_ISA, ASSAY_THREADS and ASSAY_FAST_PATHS; a bad value is an error.
assay_status raster_context_desc_from_environment(raster_context_desc *desc, assay_error *error);

/// Makes a context.
assay_status raster_context_create(const raster_context_desc *desc, raster_context **context);

/// Drops pending work and stops the workers. Takes NULL.
void raster_context_destroy(raster_context *context);

/// The instruction set that the context's kernels use.
assay_isa raster_context_isa(const raster_context *context);

/// How many threads the context draws on, the caller's included.
uint32_t raster_context_thread_count(const raster_context *context);

/// Sets where reports go, or with NULL nowhere.
void raster_set_observer(raster_context *context, const raster_observer *observer);

/// Sets the mode of later draws and clears.
void raster_set_mode(raster_context *context, raster_mode mode);

/// Reports what later draws and clears do within `region` of whatever target they have, before
/// each returns. NULL ends it. Pixels and logical counters stay the same; it is slow.
void raster_set_probe(raster_context *context, const raster_rect *region);

/// The bounds of the primitives that have been drawn since the last call, within their scissor
/// boxes. Until the first call they are not measured.
raster_rect raster_measure(raster_context *context);

/// Joins two stages and finds the fused path that they allow. The shaders must outlive it.
/// A pipeline may be used with any context.
assay_status raster_pipeline_create(const raster_pipeline_desc *desc, raster_pipeline **pipeline);

/// Waits for the context's pending draws that use the pipeline, and frees it. Either may be NULL.
void raster_pipeline_destroy(raster_context *context, raster_pipeline *pipeline);

/// Queues a draw. Fails only for want of memory, and may then have drawn a part.
assay_status raster_draw(raster_context *context, const raster_draw_desc *draw);

/// Queues a clear. Fails only for want of memory.
assay_status raster_clear(raster_context *context, const raster_clear_desc *clear);

/// Completes the pending work, if any of it writes to these bytes. Cheap when none does.
void raster_prepare_read(raster_context *context, const void *memory, size_t size);

/// Completes the pending work, if any of it reads or writes these bytes. Cheap when none does. A
/// draw reads all images of a view, so any one of them guards the view's array as well.
void raster_prepare_write(raster_context *context, const void *memory, size_t size);

/// raster_image_copy, in SIMD and on all threads, as are the next two. Neither image may be
/// pending.
void raster_copy(raster_context *context, const raster_image *to, const raster_image *from);

/// Runs a blit. Texels whose centres map to outside the source keep their values.
void raster_copy_scaled(raster_context *context, const raster_blit *blit);

/// Fills `to`, the mipmap level after `from`, with box-filtered texels. Layers are filtered
/// together when `to` has fewer of them, as in a 3D texture.
void raster_downsample(raster_context *context, const raster_image *to, const raster_image *from);

/// Completes all pending work, adds to its queries and delivers its events.
void raster_finish(raster_context *context);

/// The totals, after completing all pending work.
raster_statistics raster_get_statistics(raster_context *context);
