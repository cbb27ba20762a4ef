/// The geometry stage: from a draw's primitives to set-up primitives in a batch.
///
/// A draw is cut into jobs, which run on any thread. A job assembles a batch of vertices, shades
/// them as lanes, turns them into records, then clips, culls and sets up each primitive.
#pragma once

#include "batch/batch.h"
#include "geometry/assemble.h"

enum {
    /// How far from the viewport's centre a triangle may reach, in pixels, before it is clipped.
    /// It keeps an edge function within 32 bits across a tile.
    RASTER_GUARD_BAND = 8192,
    RASTER_CLIP_PLANES = 6,
    RASTER_MAX_POLYGON = 3 + RASTER_CLIP_PLANES, ///< Vertices of a clipped triangle.
    RASTER_JOB_ITEMS = 2 * RASTER_JOB_PRIMITIVES + RASTER_MAX_POLYGON,
};

/// Bits of `raster_vertex.outside`.
enum {
    RASTER_OUTSIDE_LEFT = 1,
    RASTER_OUTSIDE_RIGHT = 2,
    RASTER_OUTSIDE_BOTTOM = 4,
    RASTER_OUTSIDE_TOP = 8,
    RASTER_OUTSIDE_NEAR = 16,
    RASTER_OUTSIDE_FAR = 32,
    RASTER_OUTSIDE_GUARD = 64, ///< Or not a number, or with no positive w.
    /// A line whose ends share one of these is invisible. Beside the view, its width may reach in.
    RASTER_OUTSIDE_DEPTH = RASTER_OUTSIDE_NEAR | RASTER_OUTSIDE_FAR,
    /// A triangle whose vertices share one of these is invisible.
    RASTER_OUTSIDE_VIEW = RASTER_OUTSIDE_GUARD - 1,
    /// A primitive with a vertex that has one of these must be clipped.
    RASTER_OUTSIDE_REACH = RASTER_OUTSIDE_DEPTH | RASTER_OUTSIDE_GUARD,
};

/// A shaded vertex. In a batch of them, only `raster_geometry.vertex_words` of each are stored.
typedef struct raster_vertex {
    int32_t x, y; ///< Window subpixels.
    uint32_t outside;
    /// If the vertex allows a fused path: the flags of the primitive, its sampler times 256, and
    /// from RASTER_FUSED_WORK_SHIFT on the work of a pixel.
    uint32_t choice;
    raster_scalar values[RASTER_MAX_VERTEX_VALUES]; ///< Channels, flat values, then the tint.
} raster_vertex;

/// What is the same for all jobs of a draw.
typedef struct raster_geometry {
    const raster_draw_desc *draw;
    const raster_pipeline *pipeline;
    const raster_source *source;
    raster_batch *batch;
    raster_report *report;
    uint16_t command;
    raster_generation generation;
    const uint32_t *prepared, *slice_prepared;
    const raster_sampler *const *samplers;

    float scale[3], offset[3]; ///< From normalized coordinates to subpixels, and to depth.
    float guard[2];            ///< The guard band, in normalized coordinates.
    raster_area limit;         ///< Target, viewport and scissor. Empty if nothing is to be drawn.
    bool multisampled;
    bool offsets_depth;
    bool finds_rectangles;
    uint32_t forms;          ///< A bit for each form of the fusion that this draw may take.
    uint32_t fused_samplers; ///< A bit for each slot that a fused path may sample.
    uint32_t vertex_words;
    uint32_t primitive_size;    ///< The most bytes that one takes in the batch.
    uint64_t feedback_capacity; ///< In primitives.
} raster_geometry;

/// A run of primitives, and what came of it.
typedef struct raster_job {
    _Alignas(64) uint64_t first;
    uint32_t count;
    uint32_t done; ///< Fewer than `count` if room ran out, or if the shader was stopped.
    bool stopped;
    uint32_t rectangle_count;
    uint64_t meters[RASTER_METER_COUNT]; ///< Summed over the corners of those that are done.
    uint32_t item_count;
    raster_item items[RASTER_JOB_ITEMS];
} raster_job;

/// One thread's memory for the geometry stage.
typedef struct raster_geometry_worker {
    raster_plan plan;
    _Alignas(64) uint32_t vertices[RASTER_LANES * sizeof(raster_vertex) / sizeof(uint32_t)];
    raster_scalar *scratch;
    uint8_t *next, *end; ///< The part of the batch's memory that the thread is filling.
} raster_geometry_worker;

/// One build of the geometry stage.
typedef struct raster_geometry_kernels {
    void (*run)(const raster_geometry *geometry, raster_geometry_worker *worker, raster_job *job);
} raster_geometry_kernels;
ASSAY_DECLARE_KERNELS(const raster_geometry_kernels, raster_geometry_kernels);

/// Works out all but `command`, `report`, `generation`, the prepared words and `samplers`.
void raster_geometry_init(raster_geometry *geometry, raster_batch *batch,
                          const raster_draw_desc *draw, const raster_source *source);

/// Lets the draw take the rectangles and fused paths that its state, target and samplers allow.
void raster_geometry_allow_fast_paths(raster_geometry *geometry, const raster_draw_state *state);

/// Clips a line or a triangle to the guard band and the depth range. `lanes` are its corners in
/// the worker's batch. Returns the number of vertices left in `polygon`; only their positions and
/// channels are set.
uint32_t raster_clip(const raster_geometry *geometry, const raster_geometry_worker *worker,
                     const uint8_t *lanes, raster_vertex polygon[RASTER_MAX_POLYGON]);

/// How many of the source's primitives fit in the buffers of `feedback`, which may be NULL.
uint64_t raster_feedback_capacity(const raster_feedback *feedback, const raster_source *source);

/// Captures the worker's batch, whose first primitive is number `first` of the draw.
void raster_feedback_write(const raster_geometry *geometry, const raster_geometry_worker *worker,
                           uint64_t first);

/// The vertex in a lane of the worker's batch.
static inline const raster_vertex *raster_vertex_at(const raster_geometry *geometry,
                                                    const raster_geometry_worker *worker,
                                                    uint32_t lane) {
    return (const raster_vertex *)(worker->vertices + lane * geometry->vertex_words);
}

/// An output of the vertex shader in a lane of the worker's batch.
static inline raster_scalar raster_vertex_output(const raster_geometry *geometry,
                                                 const raster_geometry_worker *worker,
                                                 uint32_t slot, uint32_t lane) {
    return worker->scratch[geometry->pipeline->outputs[slot] + lane];
}
