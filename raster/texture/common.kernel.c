// The commonest lookups, in loops with nothing else in them: 2D textures of bytes, for sprites,
// glyphs and meshes. They give the bits of reference.c.
#include "texture/lod_lanes.h"
#include "texture/texel_lanes.h"

/// Stores the four bytes of each lane as results.
ASSAY_INLINE void store_bytes(raster_scalar *const results[4], size_t first,
                              raster_split_bytes bytes) {
    RASTER_UNROLL
    for (int c = 0; c < 4; c++) {
        if (results[c])
            vf32_store(results[c] + first, raster_split_to_unit(bytes, c));
    }
}

/// What a plain lookup reads and writes: a copy, which the compiler can see that no store changes.
typedef struct plain_lanes {
    size_t count;
    const raster_scalar *u, *v;
    raster_scalar *results[4];
} plain_lanes;

/// The most lanes that pass from one loop of a plain lookup to the next.
enum {
    CHUNK = 256
};

ASSAY_INLINE plain_lanes chunk_of(const raster_lookup *lookup, size_t first) {
    plain_lanes lanes = {ASSAY_MIN(lookup->count - first, (size_t)CHUNK),
                         lookup->coordinates[0] + first, lookup->coordinates[1] + first};
    RASTER_UNROLL
    for (int c = 0; c < 4; c++)
        lanes.results[c] = lookup->results[c] ? lookup->results[c] + first : NULL;
    return lanes;
}

/// Any wraps and offsets. Constant arguments specialise it.
ASSAY_INLINE void sample_wrapped(raster_image image, plain_lanes lanes, bool linear, raster_axis x,
                                 raster_axis y) {
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES) {
        const vf32 u = vf32_load(lanes.u + first), v = vf32_load(lanes.v + first);
        if (linear) {
            store_bytes(lanes.results, first, raster_filter_rgba8(&image, x, y, u, v));
        } else {
            const vi32 rows = raster_nearest_index(v, y) * (int32_t)image.row_pitch;
            store_bytes(
                lanes.results, first,
                raster_split(raster_gather(image.texels, rows + 4 * raster_nearest_index(u, x))));
        }
    }
}

/// Linear and clamped, where neighbouring lanes are too far apart for a raster_window.
ASSAY_INLINE void sample_scattered(const raster_image *given, plain_lanes lanes) {
    const raster_clamped_image image = raster_clamp_image(given, 2);
    raster_footprints footprints[CHUNK / ASSAY_LANES], *next = footprints;
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES)
        *next++ =
            raster_find_footprints(&image, vf32_load(lanes.u + first), vf32_load(lanes.v + first));
    next = footprints;
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES)
        store_bytes(lanes.results, first, raster_filter_footprints(&image, next++));
}

/// The lanes of a chunk, as raster_clamped_position places them.
typedef struct positions {
    _Alignas(64) int32_t x[CHUNK];
    int32_t y[CHUNK];
} positions;

ASSAY_INLINE raster_taps taps_at(vi32 position) {
    return (raster_taps){.first = position >> RASTER_SUBTEXEL_BITS,
                         .weight = position & (RASTER_SUBTEXELS - 1)};
}

ASSAY_INLINE void filter_windows(raster_image image, plain_lanes lanes, const positions *at,
                                 bool blends_x, bool blends_y) {
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES) {
        const int32_t *x = at->x + first, *y = at->y + first;
        const raster_window window = {ASSAY_MIN(x[0], x[ASSAY_LANES - 1]) >> RASTER_SUBTEXEL_BITS,
                                      ASSAY_MIN(y[0], y[3]) >> RASTER_SUBTEXEL_BITS, blends_x,
                                      blends_y};
        raster_split_bytes filtered;
        if (ASSAY_UNLIKELY(!raster_filter_window(&image, window, taps_at(vi32_load(x)),
                                                 taps_at(vi32_load(y)), &filtered))) {
            const raster_clamped_image clamped = raster_clamp_image(&image, 2);
            raster_footprints footprints =
                raster_footprints_at(&clamped, vi32_load(x), vi32_load(y));
            RASTER_SPILL(footprints.offsets);
            filtered = raster_filter_footprints(&clamped, &footprints);
        }
        store_bytes(lanes.results, first, filtered);
    }
}

/// Linear and clamped, where most vectors lie in a raster_window.
ASSAY_INLINE void sample_windows(const raster_image *image, plain_lanes lanes) {
    const raster_clamped_image clamped = raster_clamp_image(image, 2);
    positions at;
    vi32 any_x = {0}, any_y = {0};
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES) {
        const vi32 x = raster_clamped_position(vf32_load(lanes.u + first), clamped.scale[0]);
        const vi32 y = raster_clamped_position(vf32_load(lanes.v + first), clamped.scale[1]);
        vi32_store(at.x + first, x);
        vi32_store(at.y + first, y);
        any_x |= x;
        any_y |= y;
    }
    const bool blends_x = raster_has_weight(taps_at(any_x));
    if (!raster_has_weight(taps_at(any_y)))
        filter_windows(*image, lanes, &at, blends_x, false);
    else if (!blends_x)
        filter_windows(*image, lanes, &at, false, true);
    else
        filter_windows(*image, lanes, &at, true, true);
}

/// Whether windows are likely to serve a chunk, to judge by its first vector.
ASSAY_INLINE bool starts_in_window(const raster_image *image, plain_lanes lanes) {
    const raster_scalar *u = lanes.u, *v = lanes.v;
    return ASSAY_LANES >= 8 && v[0].f == v[ASSAY_LANES - 4].f &&
           __builtin_fabsf(v[2].f - v[0].f) * (float)image->height < 1.5f &&
           __builtin_fabsf(u[ASSAY_LANES - 1].f - u[0].f) * (float)image->width < ASSAY_LANES - 2;
}

/// One level of RGBA8.
static void sample_plain(const raster_sampler *sampler, const raster_lookup *lookup, size_t first) {
    const raster_image *image = sampler->view.images;
    const plain_lanes lanes = chunk_of(lookup, first);
    const raster_axis x = {vi32_splat(image->width), sampler->state.wrap[0], lookup->offset[0]};
    const raster_axis y = {vi32_splat(image->height), sampler->state.wrap[1], lookup->offset[1]};
    const bool linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR;
    if (x.wrap != RASTER_WRAP_CLAMP || y.wrap != RASTER_WRAP_CLAMP || x.offset || y.offset)
        sample_wrapped(*image, lanes, linear, x, y);
    else if (!linear)
        sample_wrapped(*image, lanes, false, (raster_axis){x.size, RASTER_WRAP_CLAMP, 0},
                       (raster_axis){y.size, RASTER_WRAP_CLAMP, 0});
    else if (starts_in_window(image, lanes))
        sample_windows(image, lanes);
    else
        sample_scattered(image, lanes);
}

/// The level of detail of each lane, and the levels that any of them reads.
typedef struct chunk_levels {
    vi32 lods[CHUNK / ASSAY_LANES];
    int32_t finest, coarsest;
} chunk_levels;

ASSAY_INLINE void find_levels(raster_sampler sampler, plain_lanes lanes, chunk_levels *levels) {
    const raster_image base = *sampler.view.images;
    const raster_texture_view flat = {.shape = RASTER_TEXTURE_2D, .images = &base};
    vi32 least = vi32_splat(INT32_MAX), most = {0};
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES) {
        const vf32 u = vf32_load(lanes.u + first), v = vf32_load(lanes.v + first);
        const vf32 along_x[3] = {QUAD_LANE(u, 1) - QUAD_LANE(u, 0),
                                 QUAD_LANE(v, 1) - QUAD_LANE(v, 0)};
        const vf32 along_y[3] = {QUAD_LANE(u, 2) - QUAD_LANE(u, 0),
                                 QUAD_LANE(v, 2) - QUAD_LANE(v, 0)};
        const vf32 length =
            vf32_max(squared_texels(&flat, along_x), squared_texels(&flat, along_y));
        const vi32 lod = limit_lod(&sampler, quantize_lod(&sampler.state, 0.5f * log2_of(length)));
        levels->lods[first / ASSAY_LANES] = lod;
        least = vi32_min(least, lod);
        most = vi32_max(most, lod);
    }
    levels->finest = RASTER_MAX_LEVELS;
    levels->coarsest = 0;
    for (int lane = 0; lane < ASSAY_LANES; lane += 4) { // a quad has one level of detail
        const int32_t coarse = (most[lane] + RASTER_SUBTEXELS - 1) >> RASTER_SUBTEXEL_BITS;
        levels->finest = ASSAY_MIN(levels->finest, least[lane] >> RASTER_SUBTEXEL_BITS);
        levels->coarsest = ASSAY_MAX(levels->coarsest, coarse);
    }
}

/// Mipmapped RGBA8, a level at a time from the finest. A lane takes all of each level up to its
/// own, its share of the next, and none of the rest.
static void sample_mipmapped(const raster_sampler *sampler, const raster_lookup *lookup,
                             size_t start) {
    const plain_lanes lanes = chunk_of(lookup, start);
    const raster_wrap wrap_x = sampler->state.wrap[0], wrap_y = sampler->state.wrap[1];
    raster_split_bytes mixed[CHUNK / ASSAY_LANES];
    chunk_levels levels;
    find_levels(*sampler, lanes, &levels);
    for (int32_t level = levels.finest; level <= levels.coarsest; level++) {
        const raster_image image = sampler->view.images[level];
        for (size_t i = 0, first = 0; first < lanes.count; i++, first += ASSAY_LANES) {
            const vi32 past_previous = levels.lods[i] - (level - 1) * RASTER_SUBTEXELS;
            if (level == levels.finest)
                mixed[i] = (raster_split_bytes){0};
            if (!vi32_mask_bits((past_previous > 0) & (past_previous < 2 * RASTER_SUBTEXELS)))
                continue;
            const raster_split_bytes filtered = raster_bilinear_rgba8(
                &image, wrap_x, wrap_y, vf32_load(lanes.u + first), vf32_load(lanes.v + first));
            const vi32 weight =
                vi32_min(vi32_max(past_previous, vi32_splat(0)), vi32_splat(RASTER_SUBTEXELS));
            mixed[i] =
                level == levels.finest ? filtered : raster_lerp_bytes(mixed[i], filtered, weight);
        }
    }
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES)
        store_bytes(lanes.results, first, mixed[first / ASSAY_LANES]);
}

/// Gives each result its swizzle of the one channel that a texture has.
ASSAY_INLINE void store_only_channel(const raster_texture_view *view, plain_lanes lanes,
                                     const vf32 *values) {
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = view->swizzle[c];
        const vi32 kept = vi32_splat(swizzle < RASTER_SWIZZLE_ZERO ? -1 : 0);
        const vf32 constant = vf32_splat(swizzle == RASTER_SWIZZLE_ONE ? 1.0f : 0.0f);
        for (size_t first = 0; lanes.results[c] && first < lanes.count; first += ASSAY_LANES)
            vf32_store(lanes.results[c] + first,
                       vf32_select(kept, values[first / ASSAY_LANES], constant));
    }
}

/// One level of one byte a texel, linear and clamped. A load has both taps of a row, and the halves
/// of a lane filter a row each.
static void sample_single_bytes(const raster_sampler *sampler, const raster_lookup *lookup,
                                size_t start) {
    const plain_lanes lanes = chunk_of(lookup, start);
    const raster_clamped_image image = raster_clamp_image(sampler->view.images, 0);
    raster_footprints footprints[CHUNK / ASSAY_LANES];
    vf32 values[CHUNK / ASSAY_LANES];
    for (size_t first = 0; first < lanes.count; first += ASSAY_LANES)
        footprints[first / ASSAY_LANES] =
            raster_find_footprints(&image, vf32_load(lanes.u + first), vf32_load(lanes.v + first));
    for (size_t i = 0; i * ASSAY_LANES < lanes.count; i++) {
        const raster_footprints *at = &footprints[i];
        const vu32 upper = raster_load_blocks(image.rows[0], at->offsets.at, sizeof(uint32_t));
        const vu32 lower = raster_load_blocks(image.rows[1], at->offsets.at, sizeof(uint32_t));
        const raster_split_bytes taps = raster_split((upper & UINT16_MAX) | lower << 16);
        const vu32 rows = (vu32)raster_mix_halves(taps.even, taps.odd, at->weights[0]);
        const vu16 mixed = raster_mix_halves((vu16)rows, (vu16)(rows >> 16), at->weights[1]);
        values[i] = raster_byte_to_unit((vu32)mixed, 0);
    }
    store_only_channel(&sampler->view, lanes, values);
}

bool ASSAY_KERNEL(raster_sample_common)(const raster_sampler *sampler,
                                        const raster_lookup *lookup) {
    const bool has_offset = lookup->offset[0] || lookup->offset[1];
    void (*sample_chunk)(const raster_sampler *, const raster_lookup *, size_t);
    if (sampler->plain_rgba8)
        sample_chunk = sample_plain;
    else if (sampler->single_bytes && !has_offset)
        sample_chunk = sample_single_bytes;
    else if (sampler->mipmapped_rgba8 && lookup->lod_source == RASTER_LOD_IMPLICIT &&
             !lookup->lod && !has_offset)
        sample_chunk = sample_mipmapped;
    else
        return false;
    for (size_t first = 0; first < lookup->count; first += CHUNK)
        sample_chunk(sampler, lookup, first);
    return true;
}
