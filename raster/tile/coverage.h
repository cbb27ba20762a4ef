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

/// A bit for each block of the row that starts at (left, row) that no edge wholly excludes. `most`
/// is the greatest value of each edge function in a block at the tile's corner.
ASSAY_INLINE uint32_t raster_blocks_inside(const raster_tile_edge edges[RASTER_EDGE_COUNT],
                                           const int32_t most[RASTER_EDGE_COUNT], int32_t left,
                                           int32_t row) {
    uint32_t outside = 0;
    RASTER_UNROLL
    for (int32_t first = 0; first < RASTER_TILE_SIZE / RASTER_BLOCK_WIDTH; first += ASSAY_LANES) {
        const vi32 x = left + ((first + vi32_iota()) & 7) * RASTER_BLOCK_WIDTH;
        vi32 signs = {0};
        RASTER_UNROLL
        for (int e = 0; e < RASTER_EDGE_COUNT; e++)
            signs |= edges[e].a * x + (most[e] + edges[e].b * row);
        outside |= vi32_mask_bits(signs < 0) << first;
    }
    return ~outside;
}

/// The quads of the block at (x, y) of each lane, with the samples that lie inside the edges and
/// the area. One is outside if any of these is negative: an edge function, or its distance to a
/// side of the area. `missed` loses one for each that is.
ASSAY_INLINE vu32 raster_cover_block(raster_area area,
                                     const raster_tile_edge edges[RASTER_EDGE_COUNT],
                                     const vi32 values[RASTER_EDGE_COUNT], vi32 x, vi32 y,
                                     uint32_t samples, vi32 *missed) {
    const vi32 rows[2] = {(y - area.y0) | (area.y1 - 1 - y), area.y1 - 2 - y};
    const vi32 columns[2] = {(x - area.x0) | (area.x1 - 1 - x), area.x1 - 2 - x};
    vu32 found = (vu32)(2 * x + y * RASTER_TILE_SIZE) | raster_full_coverage(samples);
    for (uint32_t sample = 0; sample < samples; sample++) {
        RASTER_UNROLL
        for (int32_t pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++) {
            vi32 signs = columns[pixel % 2] | rows[pixel / 2];
            RASTER_UNROLL
            for (int e = 0; e < RASTER_EDGE_COUNT; e++)
                signs |= values[e] +
                         (edges[e].c[sample] + pixel % 2 * edges[e].a + pixel / 2 * edges[e].b);
            const vi32 outside = signs >> 31;
            found ^= (vu32)outside & raster_coverage_bit(sample, (uint32_t)pixel);
            *missed += outside;
        }
    }
    return found;
}

/// Covers the part of `area` that lies inside the edges. If it `is_wide`, only those blocks of each
/// row are tested that no edge wholly excludes.
ASSAY_INLINE raster_coverage raster_cover_edges(raster_quad *quads, raster_area area,
                                                const raster_tile_edge edges[RASTER_EDGE_COUNT],
                                                uint32_t samples, bool is_wide) {
    const int32_t left = area.x0 & ~1, top = area.y0 & ~1;
    const uint32_t all_blocks = (2u << (area.x1 - left - 1) / RASTER_BLOCK_WIDTH) - 1;
    const vi32 first_x = left + 2 * (vi32_iota() & 3);
    vi32 y = top + 2 * (vi32_iota() >> 2), missed = {0};
    vi32 row_start[RASTER_EDGE_COUNT];
    int32_t most[RASTER_EDGE_COUNT]; // of each edge function in the tile's first block
    RASTER_UNROLL
    for (int e = 0; e < RASTER_EDGE_COUNT; e++) {
        row_start[e] = edges[e].a * first_x + edges[e].b * y;
        most[e] = edges[e].c[0];
        for (uint32_t sample = 1; sample < samples; sample++)
            most[e] = ASSAY_MAX(most[e], edges[e].c[sample]);
        most[e] += ASSAY_MAX(edges[e].a, 0) * (RASTER_BLOCK_WIDTH - 1) +
                   ASSAY_MAX(edges[e].b, 0) * (RASTER_BLOCK_HEIGHT - 1);
    }

    raster_quad *end = quads;
    uint32_t tested = 0;
    for (int32_t row = top; row < area.y1; row += RASTER_BLOCK_HEIGHT, y += RASTER_BLOCK_HEIGHT) {
        uint32_t blocks =
            is_wide ? all_blocks & raster_blocks_inside(edges, most, left, row) : all_blocks;
        const int32_t skipped = is_wide && blocks ? __builtin_ctz(blocks) * RASTER_BLOCK_WIDTH : 0;
        vi32 x = first_x + skipped, values[RASTER_EDGE_COUNT];
        RASTER_UNROLL
        for (int e = 0; e < RASTER_EDGE_COUNT; e++) {
            values[e] = row_start[e] + edges[e].a * skipped;
            row_start[e] += edges[e].b * RASTER_BLOCK_HEIGHT;
        }
        for (; blocks != 0;
             blocks &= blocks - 1, x += RASTER_BLOCK_WIDTH, tested++) { // they are neighbours
            end = raster_append_covered(
                end, raster_cover_block(area, edges, values, x, y, samples, &missed));
            RASTER_UNROLL
            for (int e = 0; e < RASTER_EDGE_COUNT; e++)
                values[e] += edges[e].a * RASTER_BLOCK_WIDTH;
        }
    }
    return (raster_coverage){(uint32_t)(end - quads),
                             tested * ASSAY_LANES * RASTER_QUAD_PIXELS * samples +
                                 (uint32_t)raster_sum(missed)};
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
            return area.x1 - area.x0 > 2 * RASTER_BLOCK_WIDTH
                       ? raster_cover_edges(tile->quads, area, edges, samples, true)
                       : raster_cover_edges(tile->quads, area, edges, samples, false);
    }
    return raster_cover_area(tile->quads, area, samples);
}
