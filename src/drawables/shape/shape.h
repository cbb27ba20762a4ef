/// A shape's triangles, and the cache in which a copy keeps them.
#pragma once

#include "assay/shape.h"
#include "base/memory.h"
#include "common/common.h"

/// A corner of a triangle.
typedef struct assay_shape_corner {
    assay_vec2 position;
    float coverage;
} assay_shape_corner;

/// The triangles of a fill and a stroke. They do not depend on the paints. Zero is empty.
typedef struct assay_shape_geometry {
    ASSAY_ARRAY(assay_shape_corner) corners;
    size_t fill_count; ///< the corners after these are the stroke's
    assay_bounds bounds;
    uint64_t key;   ///< a hash of what it was made from; 0 if nothing
    bool is_booked; ///< whether the work of making it is in `engine_work`
} assay_shape_geometry;

/// Finds a shape's triangles: in its cache, which is brought up to date, or else in `scratch`,
/// whose corners the caller frees. `resources` is booked the work, unless it is NULL.
assay_status assay_shape_geometry_of(const assay_shape *shape, const assay_resources *resources,
                                     assay_shape_geometry *scratch,
                                     const assay_shape_geometry **geometry, assay_error *error);

/// Whether a paint leaves any colour.
static inline bool assay_paint_shows(const assay_paint *paint) {
    return paint->gradient.stop_count > 0 || paint->color.a > 0;
}
