// World transforms, bounds and culling, a vector of nodes at a time.
#include "base/lanes.h"
#include "source/kernels.h"

// Loops over columns and lanes must vanish, so that their arrays stay in registers.
#define UNROLLED _Pragma("GCC unroll 16")

static const uint32_t all_lanes = (1u << ASSAY_LANES) - 1;

ASSAY_INLINE bool lanes_equal(vi32 a, vi32 b) {
    return vi32_mask_bits(a == b) == all_lanes;
}

// Nodes that were made one after the other, as siblings mostly are, are read with plain loads.
ASSAY_INLINE void load_locals(vf32 *lanes, scene_columns locals, vi32 rows) {
    if (lanes_equal(rows, vi32_iota() + rows[0])) {
        UNROLLED
        for (int column = 0; column < LOCAL_COLUMNS; column++)
            lanes[column] = vf32_load(column_at(locals, column, rows[0]));
    } else {
        UNROLLED
        for (int column = 0; column < LOCAL_COLUMNS; column++)
            lanes[column] = vf32_gather(column_at(locals, column, 0), rows);
    }
}

ASSAY_INLINE void load_parents(vf32 *lanes, scene_columns transforms, vi32 rows) {
    if (lanes_equal(rows, vi32_splat(rows[0]))) {
        UNROLLED
        for (int column = 0; column < TRANSFORM_COLUMNS; column++)
            lanes[column] = vf32_splat(*column_at(transforms, column, rows[0]));
    } else {
        UNROLLED
        for (int column = 0; column < TRANSFORM_COLUMNS; column++)
            lanes[column] = vf32_gather(column_at(transforms, column, 0), rows);
    }
}

ASSAY_INLINE void multiply(vf32 *product, const vf32 *outer, const vf32 *inner) {
    const vf32 a = outer[COLUMN_A], b = outer[COLUMN_B], c = outer[COLUMN_C], d = outer[COLUMN_D];
    product[COLUMN_A] = a * inner[COLUMN_A] + c * inner[COLUMN_B];
    product[COLUMN_B] = b * inner[COLUMN_A] + d * inner[COLUMN_B];
    product[COLUMN_C] = a * inner[COLUMN_C] + c * inner[COLUMN_D];
    product[COLUMN_D] = b * inner[COLUMN_C] + d * inner[COLUMN_D];
    product[COLUMN_TX] = a * inner[COLUMN_TX] + c * inner[COLUMN_TY] + outer[COLUMN_TX];
    product[COLUMN_TY] = b * inner[COLUMN_TX] + d * inner[COLUMN_TY] + outer[COLUMN_TY];
}

ASSAY_INLINE void bound(vf32 *bounds, const vf32 *to, const vf32 *local) {
    const vf32 x = local[COLUMN_CENTER_X], y = local[COLUMN_CENTER_Y];
    const vf32 half_width = local[COLUMN_HALF_WIDTH], half_height = local[COLUMN_HALF_HEIGHT];
    vf32 center_x = to[COLUMN_A] * x + to[COLUMN_C] * y + to[COLUMN_TX];
    vf32 center_y = to[COLUMN_B] * x + to[COLUMN_D] * y + to[COLUMN_TY];
    vf32 across = vf32_abs(to[COLUMN_A]) * half_width + vf32_abs(to[COLUMN_C]) * half_height;
    vf32 down = vf32_abs(to[COLUMN_B]) * half_width + vf32_abs(to[COLUMN_D]) * half_height;

    // About the origin, a reach of infinity is everything and one of minus infinity is nothing.
    const vi32 empty = half_width < 0;
    const vi32 usual = (vf32_abs(center_x) + vf32_abs(center_y) + across + down < FLT_MAX) & ~empty;
    const vf32 unusual = vf32_select(empty, vf32_splat(-INFINITY), vf32_splat(INFINITY));
    center_x = (vf32)((vi32)center_x & usual);
    center_y = (vf32)((vi32)center_y & usual);
    across = vf32_select(usual, across, unusual);
    down = vf32_select(usual, down, unusual);

    bounds[COLUMN_MIN_X] = center_x - across;
    bounds[COLUMN_MIN_Y] = center_y - down;
    bounds[COLUMN_MAX_X] = center_x + across;
    bounds[COLUMN_MAX_Y] = center_y + down;
}

// The transforms and bounds of a vector of entries.
typedef struct placed {
    vf32 transform[TRANSFORM_COLUMNS], bounds[BOUNDS_COLUMNS];
} placed;

ASSAY_INLINE void place_lanes(placed *result, const scene_placing *arrays, vi32 slots,
                              vi32 parents) {
    vf32 local[LOCAL_COLUMNS], parent[TRANSFORM_COLUMNS];
    load_locals(local, arrays->locals, slots);
    load_parents(parent, arrays->transforms, parents);
    multiply(result->transform, parent, local);
    bound(result->bounds, result->transform, local);
}

// Each lane takes the value of the lane that `from` names.
ASSAY_INLINE vf32 permute(vf32 lanes, vi32 from) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_permutexvar_ps((__m512i)from, lanes);
#elif defined(ASSAY_KERNEL_AVX2)
    return _mm256_permutevar8x32_ps(lanes, (__m256i)from);
#else
    vf32 moved;
    UNROLLED
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        moved[lane] = lanes[from[lane] & (ASSAY_LANES - 1)];
    return moved;
#endif
}

// For a vector that holds parents of its own entries, in the lanes `from` where those are not
// negative. Each round settles one more generation, with the products that the reference takes.
ASSAY_INLINE void place_family(placed *result, const scene_placing *arrays, vi32 slots,
                               vi32 parents, vi32 from) {
    const vi32 inside = from >= 0;
    vf32 local[LOCAL_COLUMNS], parent[TRANSFORM_COLUMNS];
    load_locals(local, arrays->locals, slots);
    load_parents(parent, arrays->transforms, vi32_select(inside, vi32_splat(parents[0]), parents));
    multiply(result->transform, parent, local);
    for (vi32 waiting = inside; vi32_mask_bits(waiting);
         waiting = inside & (vi32)permute((vf32)waiting, from)) {
        UNROLLED
        for (int column = 0; column < TRANSFORM_COLUMNS; column++)
            parent[column] =
                vf32_select(inside, permute(result->transform[column], from), parent[column]);
        multiply(result->transform, parent, local);
    }
    bound(result->bounds, result->transform, local);
}

static uint32_t place(const scene_placing *placing, uint32_t begin, uint32_t end) {
    const scene_placing arrays = *placing;
    for (; end - begin >= ASSAY_LANES; begin += ASSAY_LANES) {
        const vi32 slots = vi32_load(arrays.slots + begin);
        const vi32 parents = vi32_load(arrays.parents + begin), from = parents - (int32_t)begin;
        placed lanes;
        if (vi32_mask_bits(from >= 0))
            place_family(&lanes, &arrays, slots, parents, from);
        else
            place_lanes(&lanes, &arrays, slots, parents);
        UNROLLED
        for (int column = 0; column < TRANSFORM_COLUMNS; column++)
            vf32_store(column_at(arrays.transforms, column, begin), lanes.transform[column]);
        UNROLLED
        for (int column = 0; column < BOUNDS_COLUMNS; column++)
            vf32_store(column_at(arrays.bounds, column, begin), lanes.bounds[column]);
    }
    return begin;
}

ASSAY_INLINE void scatter(float *values, const uint32_t *rows, vf32 lanes) {
    UNROLLED
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        values[rows[lane]] = lanes[lane];
}

static uint32_t place_listed(const scene_placing *placing, const uint32_t *entries,
                             uint32_t count) {
    const scene_placing arrays = *placing;
    uint32_t done = 0;
    for (; count - done >= ASSAY_LANES; done += ASSAY_LANES) {
        uint32_t rows[ASSAY_LANES];
        memcpy(rows, entries + done, sizeof rows);
        placed lanes;
        place_lanes(&lanes, &arrays,
                    (vi32)vf32_gather((const float *)arrays.slots, vi32_load(rows)),
                    (vi32)vf32_gather((const float *)arrays.parents, vi32_load(rows)));
        UNROLLED
        for (int column = 0; column < TRANSFORM_COLUMNS; column++)
            scatter(column_at(arrays.transforms, column, 0), rows, lanes.transform[column]);
        UNROLLED
        for (int column = 0; column < BOUNDS_COLUMNS; column++)
            scatter(column_at(arrays.bounds, column, 0), rows, lanes.bounds[column]);
    }
    return done;
}

enum {
    QUARTET = 4
};

typedef uint32_t quartet __attribute__((vector_size(QUARTET * sizeof(uint32_t))));

// Lists the rows of a mask's bits with no branch, four bits at a time. It may write up to the row
// that the mask's last bit stands for.
ASSAY_INLINE uint32_t *list_rows(uint32_t *rows, uint32_t first, uint32_t mask) {
    static const quartet places[1 << QUARTET] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[1 << QUARTET] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    UNROLLED
    for (uint32_t lane = 0; lane < ASSAY_LANES; lane += QUARTET) {
        const uint32_t bits = mask >> lane & ((1 << QUARTET) - 1);
        const quartet listed = places[bits] + (first + lane);
        memcpy(rows, &listed, sizeof listed);
        rows += counts[bits];
    }
    return rows;
}

ASSAY_INLINE uint32_t meeting_lanes(scene_columns bounds, uint32_t row, assay_bounds rect) {
    return vi32_mask_bits((vf32_load(column_at(bounds, COLUMN_MIN_X, row)) < rect.max_x) &
                          (vf32_load(column_at(bounds, COLUMN_MAX_X, row)) > rect.min_x) &
                          (vf32_load(column_at(bounds, COLUMN_MIN_Y, row)) < rect.max_y) &
                          (vf32_load(column_at(bounds, COLUMN_MAX_Y, row)) > rect.min_y));
}

static uint32_t cull(scene_columns bounds, uint32_t count, assay_bounds rect, uint32_t *rows) {
    uint32_t *next = rows, row = 0;
    for (; count - row >= ASSAY_LANES; row += ASSAY_LANES) {
        const uint32_t meeting = meeting_lanes(bounds, row, rect);
        if (meeting)
            next = list_rows(next, row, meeting);
    }
    for (; row < count; row++)
        if (bounds_meet(bounds_at(bounds, row), rect))
            *next++ = row;
    return (uint32_t)(next - rows);
}

ASSAY_INLINE float block_extreme(const float *values, bool largest) {
    vf32 best = vf32_load(values);
    UNROLLED
    for (int row = ASSAY_LANES; row < BOUNDS_BLOCK; row += ASSAY_LANES) {
        const vf32 next = vf32_load(values + row);
        best = largest ? vf32_max(best, next) : vf32_min(best, next);
    }
    UNROLLED
    for (int step = 0; step < __builtin_ctz(ASSAY_LANES); step++) {
        vf32 swapped;
        UNROLLED
        for (int lane = 0; lane < ASSAY_LANES; lane++)
            swapped[lane] = best[lane ^ (1 << step)];
        best = largest ? vf32_max(best, swapped) : vf32_min(best, swapped);
    }
    // Which of two zeros wins depends on the width, so the sign is dropped.
    return best[0] + 0.0f;
}

static void unite(scene_columns bounds, size_t first, size_t into) {
    set_bounds_at(bounds, into,
                  (assay_bounds){block_extreme(column_at(bounds, COLUMN_MIN_X, first), false),
                                 block_extreme(column_at(bounds, COLUMN_MIN_Y, first), false),
                                 block_extreme(column_at(bounds, COLUMN_MAX_X, first), true),
                                 block_extreme(column_at(bounds, COLUMN_MAX_Y, first), true)});
}

const scene_kernels ASSAY_KERNEL(assay_scene_kernels) = {.isa = ASSAY_KERNEL_ISA,
                                                         .place = place,
                                                         .place_listed = place_listed,
                                                         .cull = cull,
                                                         .unite = unite};
