/// Counts the work of the vertex stage, and packs that of a fused pixel. For kernels.
#pragma once

#include "geometry/kernel.h"

/// Adds to the job the meters of the corners of the worker's first `primitive_count` primitives.
static inline void raster_count_corners(const raster_geometry *geometry,
                                        const raster_geometry_worker *worker,
                                        uint32_t primitive_count, raster_job *job) {
    const uint32_t corner_count = primitive_count * geometry->source->corner_count;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        const raster_scalar *lanes =
            worker->scratch + geometry->pipeline->outputs[RASTER_OUTPUT_METERS + meter];
        vu32 differs = {0};
        if (geometry->pipeline->vertex_meters_vary)
            for (uint32_t lane = 0; lane < worker->plan.lane_count; lane += ASSAY_LANES)
                differs |= vu32_load(lanes + lane) ^ lanes[0].u;
        uint64_t sum = 0;
        if (vi32_mask_bits(differs != 0) == 0)
            sum = (uint64_t)lanes[0].u * corner_count;
        else
            for (uint32_t corner = 0; corner < corner_count; corner++)
                sum += lanes[worker->plan.corners[corner]].u;
        job->meters[meter] += sum;
    }
}

/// The work of a form, as bits of a vertex's choice. Takes the lanes where it does not fit out of
/// `holds`.
ASSAY_INLINE vu32 raster_pack_work(const raster_form *form, const raster_scalar *at, vi32 *holds) {
    vu32 sums[RASTER_METER_COUNT] = {0};
    RASTER_UNROLL
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        for (uint32_t i = 0; i < form->work[meter].count; i++)
            sums[meter] += vu32_load(at + form->work[meter].terms[i]);
    const vu32 operations = sums[RASTER_METER_OPERATIONS], texels = sums[RASTER_METER_TEXELS];
    *holds &= (operations >> RASTER_FUSED_OPERATION_BITS | texels >> RASTER_FUSED_TEXEL_BITS) == 0;
    return (operations | texels << RASTER_FUSED_OPERATION_BITS) << RASTER_FUSED_WORK_SHIFT;
}
