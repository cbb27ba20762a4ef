/// Transforms and bounds as columns, and the kernels that run down them.
///
/// The scalar functions here are the reference: a kernel gives exactly their bits.
#pragma once

#include "assay/math.h"
#include "base/common.h"
#include "base/isa.h"

#include <float.h>
#include <math.h>

/// Equally long columns of floats, in one block.
typedef struct scene_columns {
    float *values;
    size_t stride;
} scene_columns;

/// The columns of a transform, and those that a node's local bounds add. A negative half width
/// says that the node covers nothing, and an infinite one that it may cover anything.
enum {
    COLUMN_A,
    COLUMN_B,
    COLUMN_C,
    COLUMN_D,
    COLUMN_TX,
    COLUMN_TY,
    TRANSFORM_COLUMNS,
    COLUMN_CENTER_X = TRANSFORM_COLUMNS,
    COLUMN_CENTER_Y,
    COLUMN_HALF_WIDTH,
    COLUMN_HALF_HEIGHT,
    LOCAL_COLUMNS,
};

/// The columns of placed bounds.
enum {
    COLUMN_MIN_X,
    COLUMN_MIN_Y,
    COLUMN_MAX_X,
    COLUMN_MAX_Y,
    BOUNDS_COLUMNS,
};

enum {
    /// Columns of bounds are padded with empty ones to a multiple of this.
    BOUNDS_BLOCK = 32
};

/// The arrays that placing reads and writes. Entry e is node `slots[e]` under entry `parents[e]`.
typedef struct scene_placing {
    const uint32_t *slots, *parents;
    scene_columns locals, transforms, bounds;
} scene_placing;

/// One instruction set's kernels.
typedef struct scene_kernels {
    assay_isa isa;
    /// Does place_entry for as many whole vectors as fit in [begin, end). Parents before
    /// `begin` have their transforms already. Returns the first entry that is left.
    uint32_t (*place)(const scene_placing *placing, uint32_t begin, uint32_t end);
    /// The same for a list of entries, of which none is another's parent. Returns how many are
    /// done.
    uint32_t (*place_listed)(const scene_placing *placing, const uint32_t *entries, uint32_t count);
    /// Lists, in order, the rows below `count` that overlap `rect`, and returns how many.
    uint32_t (*cull)(scene_columns bounds, uint32_t count, assay_bounds rect, uint32_t *rows);
    /// Writes the union of the BOUNDS_BLOCK rows from `first` to the row `into`.
    void (*unite)(scene_columns bounds, size_t first, size_t into);
} scene_kernels;

ASSAY_DECLARE_KERNELS(const scene_kernels, assay_scene_kernels);

/// A stride for columns of `rows`: an odd number of cache lines, so that they spread over the
/// cache.
static inline size_t columns_stride(size_t rows) {
    return assay_align_up(rows, 32) + 16;
}

/// One value.
ASSAY_INLINE float *column_at(scene_columns columns, int column, size_t row) {
    return columns.values + (size_t)column * columns.stride + row;
}

/// The transform in a row.
ASSAY_INLINE assay_affine transform_at(scene_columns columns, size_t row) {
    const float *first = columns.values + row;
    const size_t stride = columns.stride;
    return (assay_affine){first[0],          first[stride],     first[2 * stride],
                          first[3 * stride], first[4 * stride], first[5 * stride]};
}

/// Writes a row's transform.
ASSAY_INLINE void set_transform_at(scene_columns columns, size_t row, assay_affine transform) {
    *column_at(columns, COLUMN_A, row) = transform.a;
    *column_at(columns, COLUMN_B, row) = transform.b;
    *column_at(columns, COLUMN_C, row) = transform.c;
    *column_at(columns, COLUMN_D, row) = transform.d;
    *column_at(columns, COLUMN_TX, row) = transform.tx;
    *column_at(columns, COLUMN_TY, row) = transform.ty;
}

/// The bounds in a row.
ASSAY_INLINE assay_bounds bounds_at(scene_columns columns, size_t row) {
    const float *first = columns.values + row;
    const size_t stride = columns.stride;
    return (assay_bounds){first[0], first[stride], first[2 * stride], first[3 * stride]};
}

/// Writes a row's bounds.
ASSAY_INLINE void set_bounds_at(scene_columns columns, size_t row, assay_bounds bounds) {
    *column_at(columns, COLUMN_MIN_X, row) = bounds.min_x;
    *column_at(columns, COLUMN_MIN_Y, row) = bounds.min_y;
    *column_at(columns, COLUMN_MAX_X, row) = bounds.max_x;
    *column_at(columns, COLUMN_MAX_Y, row) = bounds.max_y;
}

/// Bounds that hold every point.
ASSAY_INLINE assay_bounds bounds_everything(void) {
    return (assay_bounds){-INFINITY, -INFINITY, INFINITY, INFINITY};
}

/// The test of culling. It is strict, so that empty bounds miss even bounds_everything.
ASSAY_INLINE bool bounds_meet(assay_bounds a, assay_bounds b) {
    return a.min_x < b.max_x && a.max_x > b.min_x && a.min_y < b.max_y && a.max_y > b.min_y;
}

/// Whether no edge is infinite, as those of empty bounds are.
ASSAY_INLINE bool bounds_are_finite(assay_bounds bounds) {
    return isfinite(bounds.max_x - bounds.min_x) && isfinite(bounds.max_y - bounds.min_y);
}

/// Moves every edge outward. Empty bounds stay empty.
ASSAY_INLINE assay_bounds bounds_grow(assay_bounds bounds, float margin) {
    if (assay_bounds_is_empty(bounds))
        return assay_bounds_empty();
    return (assay_bounds){bounds.min_x - margin, bounds.min_y - margin, bounds.max_x + margin,
                          bounds.max_y + margin};
}

/// assay_bounds_transform for bounds that may be infinite, or may become so.
static inline assay_bounds bounds_map(assay_affine transform, assay_bounds bounds) {
    if (assay_bounds_is_empty(bounds))
        return assay_bounds_empty();
    if (!bounds_are_finite(bounds))
        return bounds_everything();
    const assay_bounds mapped = assay_bounds_transform(transform, bounds);
    return bounds_are_finite(mapped) ? mapped : bounds_everything();
}

/// Whether two transforms have the same bits.
ASSAY_INLINE bool transforms_equal(const assay_affine *a, const assay_affine *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/// The box around a node's local bounds under a transform.
ASSAY_INLINE assay_bounds place_bounds(scene_columns locals, uint32_t slot, assay_affine to) {
    const float half_width = *column_at(locals, COLUMN_HALF_WIDTH, slot);
    const float half_height = *column_at(locals, COLUMN_HALF_HEIGHT, slot);
    if (half_width < 0)
        return assay_bounds_empty();
    const assay_vec2 center =
        assay_affine_apply(to, (assay_vec2){*column_at(locals, COLUMN_CENTER_X, slot),
                                            *column_at(locals, COLUMN_CENTER_Y, slot)});
    const float across = fabsf(to.a) * half_width + fabsf(to.c) * half_height;
    const float down = fabsf(to.b) * half_width + fabsf(to.d) * half_height;
    if (!(fabsf(center.x) + fabsf(center.y) + across + down < FLT_MAX))
        return bounds_everything();
    return (assay_bounds){center.x - across, center.y - down, center.x + across, center.y + down};
}

/// An entry's transform, from its parent's.
ASSAY_INLINE assay_affine place_transform(const scene_placing *placing, uint32_t entry) {
    return assay_affine_multiply(transform_at(placing->transforms, placing->parents[entry]),
                                 transform_at(placing->locals, placing->slots[entry]));
}

/// Computes and stores an entry's transform and bounds.
ASSAY_INLINE void place_entry(const scene_placing *placing, uint32_t entry) {
    const scene_placing arrays = *placing; // a local, which the stores below cannot alias
    const assay_affine transform = place_transform(&arrays, entry);
    const assay_bounds bounds = place_bounds(arrays.locals, arrays.slots[entry], transform);
    set_transform_at(arrays.transforms, entry, transform);
    set_bounds_at(arrays.bounds, entry, bounds);
}
