/// The insides of a context, and the steps that its draws and clears share.
#pragma once

#include "context/hazards.h"
#include "context/workers.h"
#include "geometry/geometry.h"
#include "tile/tile.h"

/// The most jobs of the geometry stage that run before their items join the batch.
enum {
    RASTER_ROUND_JOBS = 128
};

/// All that one thread writes to.
typedef struct raster_thread {
    raster_geometry_worker geometry;
    raster_tile tile;
} raster_thread;

/// The large, fixed part of a context. It is not zeroed, so it costs only the pages that are used.
typedef struct raster_storage {
    raster_batch batch;
    raster_bins bins;
    raster_job jobs[RASTER_ROUND_JOBS];
    raster_thread threads[];
} raster_storage;

struct raster_context {
    assay_error *error;
    assay_isa isa;
    bool general_only;
    raster_generation generation;
    const raster_geometry_kernels *geometry_kernels;
    const raster_tile_kernels *tile_kernels;
    raster_workers workers;
    uint32_t thread_count;
    raster_storage *storage;
    raster_batch *batch; ///< The storage's.
    uint64_t epoch;      ///< Changes when the batch's memory is reused.
    raster_read_set reads;

    raster_scalar *scratch; ///< `scratch_size` bytes for each thread.
    uint32_t scratch_size;
    ASSAY_ARRAY(uint32_t) prepared; ///< Of the current draw's vertex stage.
    raster_index_list indices;      ///< Likewise.

    raster_mode mode;
    bool probing;
    raster_rect probe;
    bool measuring;
    raster_area measured;
    raster_observer observer;
    raster_statistics statistics;
};

/// A draw whose primitives are being added to the batch.
typedef struct raster_submission {
    raster_geometry geometry;
    raster_command *command;
    uint64_t epoch; ///< Of the command's bindings.
} raster_submission;

/// Makes the batch one for `target`, with room for a draw's commands and views.
void raster_context_open(raster_context *context, const raster_target *target);

/// Draws the batch's primitives, and frees its memory for more. Commands stay pending.
void raster_context_render(raster_context *context);

/// Adds a draw's command to the open batch. `draw` and `source` must outlive the submission.
void raster_submission_begin(raster_context *context, raster_submission *submission,
                             const raster_draw_desc *draw, const raster_source *source);

/// Adds the primitives from `first` up to `end`, rendering whenever the batch fills.
void raster_submission_add(raster_context *context, raster_submission *submission, uint64_t first,
                           uint64_t end);

/// Adds a submission's primitives, and reports those that touch the probed region.
assay_status raster_probe_draw(raster_context *context, raster_submission *submission);

/// Adds a clear of `area` to the open batch.
void raster_context_add_clear(raster_context *context, const raster_clear_desc *clear,
                              raster_area area);

/// Adds a clear of `area`, and reports it if it touches the probed region.
void raster_probe_clear(raster_context *context, const raster_clear_desc *clear, raster_area area);
