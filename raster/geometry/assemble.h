/// Primitive assembly: which vertices a batch of lanes shades, and which lanes each primitive
/// joins.
#pragma once

#include "base/memory.h"
#include "raster/draw.h"

/// The primitives that a thread takes at a time. Quads, indexed or not, fill whole plans with it.
enum {
    RASTER_JOB_PRIMITIVES = 504
};

/// A draw's primitives, numbered through all instances so that any run of them can be found.
typedef struct raster_source {
    raster_topology topology;
    uint32_t corner_count; ///< Vertices a primitive.
    uint32_t index_width;  ///< 0 if vertices are counted from `first`.
    const void *indices;
    uint32_t first;
    uint32_t count;        ///< Vertices or indices of an instance.
    uint32_t per_instance; ///< Primitives.
    uint64_t primitive_count;
    uint64_t vertex_count; ///< Of all instances, as the draw gave them.
    bool indices_missed;   ///< The draw asked for indices past the end of their memory.
} raster_source;

/// Room for the indices of a draw that has restarts.
typedef ASSAY_ARRAY(uint32_t) raster_index_list;

/// One batch of the vertex stage.
typedef struct raster_plan {
    /// By lane. The last lane is repeated to the end of its group.
    _Alignas(64) uint32_t vertex_ids[RASTER_LANES];
    uint32_t instance_ids[RASTER_LANES];
    uint32_t lane_count, primitive_count;
    uint8_t corners[3 * RASTER_JOB_PRIMITIVES]; ///< Lanes; the provoking vertex comes last.
    uint8_t recent[4 * RASTER_LANES];           ///< By vertex id: a lane that may hold it.
} raster_plan;

/// Describes the primitives of `draw`. Strips, fans and loops that restart are rewritten into
/// `list` as separate primitives; false if there is no memory for that.
bool raster_source_init(raster_source *source, const raster_draw_desc *draw,
                        raster_index_list *list);

/// Plans as many of the `count` primitives from `first` as fit in a batch, and at least one.
void raster_assemble(const raster_source *source, uint64_t first, uint32_t count,
                     raster_plan *plan);
