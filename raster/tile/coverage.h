/// Coverage: lists the quads of a tile that a primitive touches. Here a lane is a whole quad.
#pragma once

#include "tile/quads.h"

/// The quads that one vector tests against the edges, in pixels.
enum {
    RASTER_BLOCK_WIDTH = 8,
    RASTER_BLOCK_HEIGHT = ASSAY_LANES / 2
};

/// An edge function over a tile, in whole pixels: dropping the fraction does not change its sign.
typedef struct raster_tile_edge {
    int32_t a, b;
    int32_t c[RASTER_MULTISAMPLE_COUNT]; ///< At each sample of the tile's first pixel.
} raster_tile_edge;

/// A primitive's quads, and how many samples they cover.
typedef struct raster_coverage {
    uint32_t quad_count, sample_count;
} raster_coverage;

/// How an area lies to a primitive's edges.
typedef enum raster_overlap {
    RASTER_OVERLAP_NONE,
    RASTER_OVERLAP_PART,
    RASTER_OVERLAP_WHOLE,
} raster_overlap;

/// The coverage bits of a quad that is wholly covered.
ASSAY_INLINE uint32_t raster_full_coverage(uint32_t samples) {
    return ((1u << RASTER_QUAD_PIXELS * samples) - 1) << RASTER_COVERAGE_SHIFT;
}

/// Covers all of `area`, which is relative to the tile.
ASSAY_INLINE raster_coverage raster_cover_area(raster_quad *quads, raster_area area,
                                               uint32_t samples) {
    const uint32_t unit = raster_full_coverage(samples) / 15; // times a set of pixels
    const int32_t left = area.x0 & ~1, across = (area.x1 - left + 1) / 2;
    const int32_t top = area.y0 & ~1, down = (area.y1 - top + 1) / 2;
    for (int32_t first = 0; first < across; first += ASSAY_LANES) {
        // Columns that spill past the end of a row land where later stores replace them.
        const int32_t column = (across - 1) / ASSAY_LANES * ASSAY_LANES - first;
        const vi32 x = left + 2 * (column + vi32_iota());
        vu32 row = (vu32)(2 * x + top * RASTER_TILE_SIZE) | ((vu32)(x >= area.x0) & 5 * unit) |
                   ((vu32)(x + 1 < area.x1) & 10 * unit);
        for (int32_t i = 0, y = top; i < down; i++, y += 2, row += RASTER_QUAD_ROW_WORDS) {
            const uint32_t outside = ((y < area.y0) * 3u + (y + 1 >= area.y1) * 12u) * unit;
            vu32_store(quads + i * across + column, row & ~outside);
        }
    }
    const int32_t pixels = (area.x1 - area.x0) * (area.y1 - area.y0);
    return (raster_coverage){(uint32_t)(across * down), (uint32_t)pixels * samples};
}

/// Moves an edge to a tile. Far from its line only the sign matters, so the value is limited.
ASSAY_INLINE raster_tile_edge raster_edge_in_tile(raster_edge edge, const raster_tile *tile,
                                                  uint32_t samples) {
    const int64_t far = INT32_MAX / 2;
    raster_tile_edge moved = {edge.a, edge.b};
    for (uint32_t sample = 0; sample < samples; sample++) {
        const int64_t x = tile->area.x0 * RASTER_SUBPIXELS + RASTER_HALF_PIXEL +
                          (samples > 1 ? raster_sample_offsets[sample][0] : 0);
        const int64_t y = tile->area.y0 * RASTER_SUBPIXELS + RASTER_HALF_PIXEL +
                          (samples > 1 ? raster_sample_offsets[sample][1] : 0);
        const int64_t value = (edge.a * x + edge.b * y + edge.c) >> RASTER_SUBPIXEL_BITS;
        moved.c[sample] = (int32_t)ASSAY_CLAMP(value, -far, far);
    }
    return moved;
}

/// Tests the corners of `area` against the edges.
ASSAY_INLINE raster_overlap raster_find_overlap(const raster_tile_edge edges[RASTER_EDGE_COUNT],
                                                raster_area area, uint32_t samples) {
    bool whole = true;
    RASTER_UNROLL
    for (const raster_tile_edge *edge = edges; edge < edges + RASTER_EDGE_COUNT; edge++) {
        const int32_t x0 = edge->a * area.x0, x1 = edge->a * (area.x1 - 1);
        const int32_t y0 = edge->b * area.y0, y1 = edge->b * (area.y1 - 1);
        bool touches = false;
        for (uint32_t sample = 0; sample < samples; sample++) {
            touches |= edge->c[sample] + ASSAY_MAX(x0, x1) + ASSAY_MAX(y0, y1) >= 0;
            whole &= edge->c[sample] + ASSAY_MIN(x0, x1) + ASSAY_MIN(y0, y1) >= 0;
        }
        if (!touches)
            return RASTER_OVERLAP_NONE;
    }
    return whole ? RASTER_OVERLAP_WHOLE : RASTER_OVERLAP_PART;
}

/// The sum of all lanes.
ASSAY_INLINE int32_t raster_sum(vi32 lanes) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_reduce_add_epi32((__m512i)lanes);
#else
    raster_int4 sum = {0};
    for (int i = 0; i < RASTER_VECTOR_QUADS; i++)
        sum += raster_int4_load((const raster_int4 *)&lanes + i);
    sum += raster_int4_high_halves(sum, sum);
    return sum[0] + sum[1];
#endif
}

/// Covers the part of `area` that lies inside the edges. A sample is outside if any of these is
/// negative: an edge function, or its distance to a side of the area.
ASSAY_INLINE raster_coverage raster_cover_edges(raster_quad *quads, raster_area area,
                                                const raster_tile_edge edges[RASTER_EDGE_COUNT],
                                                uint32_t samples) {
    const int32_t left = area.x0 & ~1, top = area.y0 & ~1;
    const vi32 first_x = left + 2 * (vi32_iota() & 3);
    vi32 y = top + 2 * (vi32_iota() >> 2), samples_covered = {0};
    vi32 row_start[RASTER_EDGE_COUNT];
    RASTER_UNROLL
    for (int e = 0; e < RASTER_EDGE_COUNT; e++)
        row_start[e] = edges[e].a * first_x + edges[e].b * y;

    raster_quad *end = quads;
    for (int32_t row = top; row < area.y1; row += RASTER_BLOCK_HEIGHT, y += RASTER_BLOCK_HEIGHT) {
        const vi32 rows[2] = {(y - area.y0) | (area.y1 - 1 - y), area.y1 - 2 - y};
        vi32 x = first_x, value[RASTER_EDGE_COUNT] = {row_start[0], row_start[1], row_start[2]};
        for (int32_t column = left; column < area.x1; column += RASTER_BLOCK_WIDTH) {
            const vi32 columns[2] = {(x - area.x0) | (area.x1 - 1 - x), area.x1 - 2 - x};
            vu32 found = (vu32)(2 * x + y * RASTER_TILE_SIZE) | raster_full_coverage(samples);
            samples_covered += (int32_t)samples * RASTER_QUAD_PIXELS;
            for (uint32_t sample = 0; sample < samples; sample++) {
                RASTER_UNROLL
                for (int32_t pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++) {
                    vi32 signs = columns[pixel % 2] | rows[pixel / 2];
                    RASTER_UNROLL
                    for (int e = 0; e < RASTER_EDGE_COUNT; e++)
                        signs |= value[e] + (edges[e].c[sample] + pixel % 2 * edges[e].a +
                                             pixel / 2 * edges[e].b);
                    const vi32 outside = signs >> 31;
                    found ^= (vu32)outside & raster_coverage_bit(sample, (uint32_t)pixel);
                    samples_covered += outside;
                }
            }
            end = raster_append_covered(end, found);
            x += RASTER_BLOCK_WIDTH;
            RASTER_UNROLL
            for (int e = 0; e < RASTER_EDGE_COUNT; e++)
                value[e] += edges[e].a * RASTER_BLOCK_WIDTH;
        }
        RASTER_UNROLL
        for (int e = 0; e < RASTER_EDGE_COUNT; e++)
            row_start[e] += edges[e].b * RASTER_BLOCK_HEIGHT;
    }
    return (raster_coverage){(uint32_t)(end - quads), (uint32_t)raster_sum(samples_covered)};
}

/// Lists in the tile's quads what a primitive covers of `area`, which is relative to the tile.
ASSAY_INLINE raster_coverage raster_cover(raster_tile *tile, const raster_primitive *primitive,
                                          raster_area area, uint32_t samples) {
    if (primitive->flags & RASTER_PRIMITIVE_EDGES) {
        raster_tile_edge edges[RASTER_EDGE_COUNT];
        RASTER_UNROLL
        for (int e = 0; e < RASTER_EDGE_COUNT; e++)
            edges[e] = raster_edge_in_tile(raster_primitive_edges(primitive)[e], tile, samples);
        const bool is_small = (area.x1 - area.x0) * (area.y1 - area.y0) <= 4 * ASSAY_LANES;
        const raster_overlap overlap =
            is_small ? RASTER_OVERLAP_PART : raster_find_overlap(edges, area, samples);
        if (overlap == RASTER_OVERLAP_NONE)
            return (raster_coverage){0};
        if (overlap == RASTER_OVERLAP_PART)
            return raster_cover_edges(tile->quads, area, edges, samples);
    }
    return raster_cover_area(tile->quads, area, samples);
}
