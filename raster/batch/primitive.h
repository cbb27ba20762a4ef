/// A primitive after setup: what the geometry stage leaves in a batch for the tiles to draw.
///
///     raster_edge[3]      only with RASTER_PRIMITIVE_EDGES
///     raster_primitive    the address by which it is known
///     raster_planes[]     a group each; a fused primitive has the first only
///     raster_tint         if it is fused; otherwise the flat values, then, in perspective, the
///                         value of each channel at the first vertex
#pragma once

#include "base/common.h"
#include "pipeline/pipeline.h"

enum {
    RASTER_SUBPIXELS = 1 << RASTER_SUBPIXEL_BITS,
    RASTER_HALF_PIXEL = RASTER_SUBPIXELS / 2,
    RASTER_EDGE_COUNT = 3,
    /// How far a sample of a multisampled pixel lies from its centre at most, in subpixels.
    RASTER_SAMPLE_REACH = 96,
};

/// Where each sample lies from the pixel's centre, in subpixels: the usual rotated grid.
static const int32_t raster_sample_offsets[RASTER_MULTISAMPLE_COUNT][2] = {
    {-32, -96}, {96, -32}, {-96, 32}, {32, 96}};

/// The pixels with x0 <= x < x1 and y0 <= y < y1.
typedef struct raster_area {
    int32_t x0, y0, x1, y1;
} raster_area;

/// The points, in window subpixels, where `a * x + b * y + c >= 0`.
typedef struct raster_edge {
    int32_t a, b;
    int64_t c;
} raster_edge;

/// A group of channels: `(c + dy * y) + dx * x`, at whole pixels from the primitive's origin.
typedef struct raster_planes {
    float c[RASTER_GROUP_SIZE], dx[RASTER_GROUP_SIZE], dy[RASTER_GROUP_SIZE];
} raster_planes;

/// The factors of a raster_form.
typedef struct raster_tint {
    union {
        float before[4];
        uint32_t bytes; ///< With RASTER_PRIMITIVE_BYTE_TINT: 255 times the same, as RGBA8.
    };
    union {
        float after[4];
        float limits[2][2]; ///< If the form clamps: the least u and v, then the greatest.
    };
} raster_tint;

/// Bits of `raster_primitive.flags`.
enum {
    RASTER_PRIMITIVE_EDGES = 1, ///< Without edges, a primitive covers its whole area.
    RASTER_PRIMITIVE_PERSPECTIVE = 2,
    RASTER_PRIMITIVE_BACK = 4,
    RASTER_PRIMITIVE_FUSED = 8,
    RASTER_PRIMITIVE_BYTE_TINT = 16, ///< Fused, and its tint is four multiples of 1/255.
    RASTER_PRIMITIVE_FORM_SHIFT = 5, ///< The bits from here on number a fused primitive's form.
};

/// The work of one pixel of a fused primitive, as the top bits of a word: the operations, and above
/// them the texels. A primitive whose work does not fit takes the general path.
enum {
    RASTER_FUSED_WORK_SHIFT = 16,
    RASTER_FUSED_OPERATION_BITS = 11,
    RASTER_FUSED_TEXEL_BITS = 5,
};

/// The header of a triangle, line, point or rectangle; or all there is of a clear.
typedef struct raster_primitive {
    int16_t x0, y0, x1, y1; ///< Its area, within the scissor.
    int16_t origin_x, origin_y;
    uint16_t command;
    uint8_t flags;
    uint8_t sampler; ///< The slot that a fused primitive samples.
    raster_planes planes[];
} raster_primitive;

/// The edges of a primitive that has them.
static inline const raster_edge *raster_primitive_edges(const raster_primitive *primitive) {
    return (const raster_edge *)primitive - RASTER_EDGE_COUNT;
}

/// The tint of a fused primitive.
static inline const raster_tint *raster_primitive_tint(const raster_primitive *primitive) {
    return (const raster_tint *)(primitive->planes + 1);
}

/// A fused primitive has no use for 1/w, so that plane holds its work, as a whole number.
static inline void raster_set_fused_work(raster_planes *planes, uint32_t choice) {
    planes->c[RASTER_CHANNEL_INVERSE_W] = (float)(int32_t)(choice >> RASTER_FUSED_WORK_SHIFT);
}

/// What a meter reads in each pixel of a fused primitive.
static inline uint32_t raster_fused_work(const raster_primitive *primitive, raster_meter meter) {
    const uint32_t work = (uint32_t)(int32_t)primitive->planes->c[RASTER_CHANNEL_INVERSE_W];
    return meter == RASTER_METER_TEXELS ? work >> RASTER_FUSED_OPERATION_BITS
                                        : work % (1u << RASTER_FUSED_OPERATION_BITS);
}

/// The flat values of a primitive that is not fused.
static inline const raster_scalar *raster_primitive_flats(const raster_primitive *primitive,
                                                          const raster_pipeline *pipeline) {
    return (const raster_scalar *)(primitive->planes + pipeline->group_count);
}

/// The pixels that lie in both areas.
static inline raster_area raster_area_intersect(raster_area a, raster_area b) {
    return (raster_area){ASSAY_MAX(a.x0, b.x0), ASSAY_MAX(a.y0, b.y0), ASSAY_MIN(a.x1, b.x1),
                         ASSAY_MIN(a.y1, b.y1)};
}

/// Whether an area has no pixel.
static inline bool raster_area_is_empty(raster_area area) {
    return (area.x0 >= area.x1) | (area.y0 >= area.y1);
}

/// The part of `area` inside `rect`, which may have any size and place.
static inline raster_area raster_area_crop(raster_area area, raster_rect rect) {
    const int64_t x1 = (int64_t)rect.x + rect.width, y1 = (int64_t)rect.y + rect.height;
    return raster_area_intersect(
        area, (raster_area){rect.x, rect.y, (int32_t)ASSAY_MAX(0, ASSAY_MIN(x1, area.x1)),
                            (int32_t)ASSAY_MAX(0, ASSAY_MIN(y1, area.y1))});
}
