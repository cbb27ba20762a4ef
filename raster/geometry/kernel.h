/// What the kernels of the geometry stage call in one another.
#pragma once

#include "geometry/geometry.h"
#include "raster/gather.h"

/// Fills the input registers of the vertex shader for the worker's plan.
void ASSAY_KERNEL(raster_fetch_vertices)(const raster_geometry *geometry,
                                         raster_geometry_worker *worker);

/// Adds the primitives of the worker's batch to the job. Returns how many there was room for.
uint32_t ASSAY_KERNEL(raster_set_up)(const raster_geometry *geometry,
                                     raster_geometry_worker *worker, raster_job *job);
