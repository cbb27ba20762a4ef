// The commonest lookup, in loops with nothing else in them: one level of a 2D texture of RGBA8.
// They give the bits of reference.c.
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

/// Whether no filter of a chunk reaches over an edge once whole periods are taken off, so that the
/// texture may as well be clamped. If so, `lanes` is pointed at what is left, in `reduced`.
ASSAY_INLINE bool take_periods_off(const raster_image *image, plain_lanes *lanes,
                                   raster_scalar reduced[2][CHUNK]) {
    const float reach_u = 0.5f - 0.6f / (float)image->width,
                reach_v = 0.5f - 0.6f / (float)image->height;
    vi32 are_clear = vi32_splat(-1);
    for (size_t first = 0; first < lanes->count; first += ASSAY_LANES) {
        vf32 u = vf32_load(lanes->u + first), v = vf32_load(lanes->v + first);
        vf32_store(reduced[0] + first, u -= vf32_floor(u));
        vf32_store(reduced[1] + first, v -= vf32_floor(v));
        are_clear &= (vf32_abs(u - 0.5f) < reach_u) & (vf32_abs(v - 0.5f) < reach_v);
    }
    if (vi32_mask_bits(~are_clear))
        return false;
    lanes->u = reduced[0];
    lanes->v = reduced[1];
    return true;
}

/// One level of RGBA8.
static void sample_plain(const raster_sampler *sampler, const raster_lookup *lookup, size_t first) {
    const raster_image *image = sampler->view.images;
    plain_lanes lanes = chunk_of(lookup, first);
    const raster_axis x = {vi32_splat(image->width), sampler->state.wrap[0], lookup->offset[0]};
    const raster_axis y = {vi32_splat(image->height), sampler->state.wrap[1], lookup->offset[1]};
    const bool linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR;
    raster_scalar reduced[2][CHUNK];
    const bool is_as_clamped =
        x.wrap == y.wrap && !x.offset && !y.offset &&
        (x.wrap == RASTER_WRAP_CLAMP ||
         (x.wrap == RASTER_WRAP_REPEAT && take_periods_off(image, &lanes, reduced)));
    if (!is_as_clamped)
        sample_wrapped(*image, lanes, linear, x, y);
    else if (!linear)
        sample_wrapped(*image, lanes, false, (raster_axis){x.size, RASTER_WRAP_CLAMP, 0},
                       (raster_axis){y.size, RASTER_WRAP_CLAMP, 0});
    else if (starts_in_window(image, lanes))
        sample_windows(image, lanes);
    else
        sample_scattered(image, lanes);
}

void ASSAY_KERNEL(raster_sample_plain)(const raster_sampler *sampler, const raster_lookup *lookup) {
    for (size_t first = 0; first < lookup->count; first += CHUNK)
        sample_plain(sampler, lookup, first);
}
