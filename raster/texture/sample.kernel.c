// Sampling, a vector of lanes at a time, with the bits of reference.c.
//
// Lanes may want different images: levels, cube faces. A vector takes one pass for each distinct
// image, so within a pass the size and the address are scalars. Most vectors need one or two.
#include "texture/filter_lanes.h"

/// The gradients of a vector's coordinates along x, then y.
typedef struct gradients {
    vf32 along[2][3];
} gradients;

// Cube faces

/// The face's s, t and outward axis, for a direction or its gradient.
ASSAY_INLINE void turn_to_face(vi32 face, vf32 vector[3]) {
    const vi32 on_x = face < 2;
    const vi32 on_y = (face >> 1) == 1;
    const vf32 sign = vf32_select((face & 1) != 0, vf32_splat(-1), vf32_splat(1));
    const vf32 x = vector[0];
    const vf32 y = vector[1];
    const vf32 z = vector[2];
    vector[0] = vf32_select(on_x, -z * sign, vf32_select(on_y, x, x * sign));
    vector[1] = vf32_select(on_y, z * sign, -y);
    vector[2] = vf32_select(on_x, x, vf32_select(on_y, y, z)) * sign;
}

static void project_onto_cube(probes *lanes, gradients *slopes) {
    const vf32 x = vf32_abs(lanes->at[0]);
    const vf32 y = vf32_abs(lanes->at[1]);
    const vf32 z = vf32_abs(lanes->at[2]);
    lanes->face = vi32_select((z >= x) & (z >= y), 4 - (lanes->at[2] < 0),
                              vi32_select(y >= x, 2 - (lanes->at[1] < 0), -(lanes->at[0] < 0)));
    turn_to_face(lanes->face, lanes->at);
    for (int i = 0; slopes && i < 2; i++)
        turn_to_face(lanes->face, slopes->along[i]);
    for (int axis = 0; axis < 2; axis++) {
        const vf32 slope = lanes->at[axis] / lanes->at[2];
        lanes->at[axis] = vf32_clamp(slope * 0.5f + 0.5f, 0, 1);
        for (int i = 0; slopes && i < 2; i++) {
            vf32 *gradient = slopes->along[i];
            gradient[axis] = (gradient[axis] - slope * gradient[2]) / lanes->at[2] * 0.5f;
        }
    }
}

/// The lanes whose linear filter may reach a neighbouring face.
ASSAY_INLINE vi32 near_edge(const probes *lanes, int32_t size) {
    const vf32 low = vf32_min(lanes->at[0], lanes->at[1]) * (float)size;
    const vf32 high = vf32_max(lanes->at[0], lanes->at[1]) * (float)size;
    return (low < 0.5f) | (high >= (float)size - 0.5f);
}

// Levels

/// Filters at `lod`, in 256ths of a level, for the lanes in `wanted`. False if one of them is near
/// an edge of a seamless cube, which is left to the reference.
ASSAY_INLINE bool filter_levels(const job *work, const probes *lanes, vi32 lod, vi32 wanted,
                                texels *fine) {
    const raster_sampler *sampler = work->sampler;
    const raster_sampler_state *state = &sampler->state;
    const int32_t last = state->mip_filter == RASTER_MIP_NONE ? 0 : sampler->view.level_count - 1;
    const vi32 linear = vi32_select(lod > 0, vi32_splat(state->min_filter == RASTER_FILTER_LINEAR),
                                    vi32_splat(state->mag_filter == RASTER_FILTER_LINEAR));
    lod = vi32_min(lod, vi32_splat(last * RASTER_SUBTEXELS));
    if (state->mip_filter == RASTER_MIP_NEAREST)
        lod = (lod + (RASTER_SUBTEXELS / 2 - 1)) & -RASTER_SUBTEXELS;
    const vi32 weight = lod & (RASTER_SUBTEXELS - 1);

    // A key is twice an image's index, plus one for a linear filter.
    const vi32 fine_keys =
        2 * ((lod >> RASTER_SUBTEXEL_BITS) * faces_of(sampler) + lanes->face) + linear;
    const vi32 coarse_keys = fine_keys + 2 * faces_of(sampler);
    uint32_t fine_left = vi32_mask_bits(wanted);
    uint32_t coarse_left = vi32_mask_bits(wanted & (weight != 0));
    const bool blends = coarse_left != 0;
    texels coarse;
    FOR_EACH_CHANNEL(work->word_set) {
        fine->words[c] = coarse.words[c] = vu32_splat(0);
    }

    while (fine_left | coarse_left) {
        const int32_t key = fine_left ? fine_keys[__builtin_ctz(fine_left)]
                                      : coarse_keys[__builtin_ctz(coarse_left)];
        const raster_image *image = &sampler->view.images[key / 2];
        const vi32 is_fine = fine_keys == key;
        const vi32 is_coarse = coarse_keys == key;
        if (key % 2 && is_seamless(sampler) &&
            vi32_mask_bits(wanted & (is_fine | is_coarse) & near_edge(lanes, image->width)))
            return false;
        texels value;
        filter_image(work, lanes, image, key % 2, &value);
        merge(work, is_fine, &value, fine);
        merge(work, is_coarse, &value, &coarse);
        fine_left &= ~vi32_mask_bits(is_fine);
        coarse_left &= ~vi32_mask_bits(is_coarse);
    }
    if (blends && work->is_bytes) {
        fine->words[0] = raster_join(
            raster_lerp_bytes(raster_split(fine->words[0]), raster_split(coarse.words[0]), weight));
    } else if (blends) {
        blend_floats(work, fine, &coarse, vf32_from_int(weight) / RASTER_SUBTEXELS);
    }
    unpack(work, fine);
    return true;
}

/// The mean of `count` probes, spread evenly along `line`.
static void filter_along(const job *work, const probes *lanes, vi32 lod, const vf32 line[2],
                         vi32 count, texels *sum) {
    *sum = (texels){0};
    for (int32_t i = 0; vi32_mask_bits(count > i); i++) {
        const vf32 along = ((float)i + 0.5f) / vf32_from_int(count) - 0.5f;
        probes moved = *lanes;
        moved.at[0] += line[0] * along;
        moved.at[1] += line[1] * along;
        texels value = {0};
        filter_levels(work, &moved, lod, count > i, &value);
        FOR_EACH_CHANNEL(work->channel_set) {
            const vf32 more = (vf32)sum->words[c] + (vf32)value.words[c];
            sum->words[c] = vu32_select(count > i, (vu32)more, sum->words[c]);
        }
    }
    FOR_EACH_CHANNEL(work->channel_set) {
        sum->words[c] = (vu32)((vf32)sum->words[c] / vf32_from_int(count));
    }
}

// Level of detail

/// Gives every lane of a quad the value of its lane `n`.
#define QUAD_LANE(lanes, n) __builtin_shufflevector(lanes, lanes, RASTER_IN_BLOCKS(n, n, n, n))

ASSAY_INLINE void read_gradients(const job *work, size_t first, const probes *lanes,
                                 gradients *slopes) {
    for (int axis = 0; axis < gradients_of(work->sampler); axis++) {
        if (work->lookup->lod_source == RASTER_LOD_GRADIENTS) {
            slopes->along[0][axis] = vf32_load(work->lookup->gradient_x[axis] + first);
            slopes->along[1][axis] = vf32_load(work->lookup->gradient_y[axis] + first);
        } else {
            const vf32 at = lanes->at[axis];
            slopes->along[0][axis] = QUAD_LANE(at, 1) - QUAD_LANE(at, 0);
            slopes->along[1][axis] = QUAD_LANE(at, 2) - QUAD_LANE(at, 0);
        }
    }
}

ASSAY_INLINE vf32 squared_texels(const raster_texture_view *view, const vf32 gradient[3]) {
    const vf32 x = gradient[0] * (float)view->images->width;
    const vf32 y = gradient[1] * (float)view->images->height;
    vf32 sum = x * x + y * y;
    if (view->shape == RASTER_TEXTURE_3D) {
        const vf32 z = gradient[2] * (float)view->images->layers;
        sum += z * z;
    }
    return vf32_clamp(sum, 1 / FOOTPRINT_LIMIT, FOOTPRINT_LIMIT);
}

ASSAY_INLINE vf32 log2_of(vf32 value) {
    const vi32 exponent = ((vi32)value >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS;
    const vf32 mantissa = (vf32)((vi32)value - exponent * (1 << FLOAT_MANTISSA_BITS)) - 1;
    return vf32_from_int(exponent) + LOG2_OF_MANTISSA(mantissa);
}

ASSAY_INLINE vi32 quantize_lod(const raster_sampler_state *state, vf32 lod) {
    const vf32 clamped = vf32_clamp(lod, state->min_lod, state->max_lod);
    return vi32_truncate_in_range(clamped * RASTER_SUBTEXELS + 0.5f) &
           (clamped > state->magnify_up_to);
}

static void filter_anisotropic(const job *work, const probes *lanes, const gradients *slopes,
                               vf32 bias, vi32 wanted, texels *out) {
    const raster_sampler_state *state = &work->sampler->state;
    const vf32 along_x = squared_texels(&work->sampler->view, slopes->along[0]);
    const vf32 along_y = squared_texels(&work->sampler->view, slopes->along[1]);
    const vf32 major = vf32_max(along_x, along_y);
    const vf32 ratio = vf32_sqrt(major / vf32_max(vf32_min(along_x, along_y), vf32_splat(1)));
    const vi32 count = vi32_truncate_in_range(vf32_clamp(ratio, 1, state->max_anisotropy) + 0.5f);
    const vf32 lod = 0.5f * log2_of(major / vf32_from_int(count * count)) + bias;
    const vf32 line[2] = {
        vf32_select(along_x > along_y, slopes->along[0][0], slopes->along[1][0]),
        vf32_select(along_x > along_y, slopes->along[0][1], slopes->along[1][1]),
    };
    filter_along(work, lanes, quantize_lod(state, lod), line, count & wanted, out);
}

// Lookups

ASSAY_INLINE void read_probes(const job *work, size_t first, probes *lanes) {
    const raster_lookup *lookup = work->lookup;
    *lanes = (probes){.at = {vf32_load(lookup->coordinates[0] + first),
                             vf32_load(lookup->coordinates[1] + first)}};
    if (coordinates_of(work->sampler) == 3)
        lanes->at[2] = vf32_load(lookup->coordinates[2] + first);
    if (work->compares) {
        lanes->reference = vf32_load(lookup->reference + first);
        if (work->sampler->format->kind == RASTER_KIND_UNORM)
            lanes->reference = vf32_clamp(lanes->reference, 0, 1);
    }
}

static void sample_vector(const job *work, size_t first) {
    const raster_sampler *sampler = work->sampler;
    const raster_lookup *lookup = work->lookup;
    const bool has_footprint = sampler->needs_lod && lookup->lod_source != RASTER_LOD_EXPLICIT;
    const vi32 wanted = lanes_before(lookup->count, first);
    vf32 lod = lookup->lod ? vf32_load(lookup->lod + first) : vf32_splat(0);
    probes lanes;
    gradients slopes = {0};
    texels value;
    read_probes(work, first, &lanes);
    if (has_footprint)
        read_gradients(work, first, &lanes, &slopes);
    if (sampler->view.shape == RASTER_TEXTURE_CUBE)
        project_onto_cube(&lanes, has_footprint ? &slopes : NULL);

    if (has_footprint && sampler->state.max_anisotropy > 1) {
        filter_anisotropic(work, &lanes, &slopes, lod, wanted, &value);
    } else {
        if (has_footprint) {
            lod += 0.5f * log2_of(vf32_max(squared_texels(&sampler->view, slopes.along[0]),
                                           squared_texels(&sampler->view, slopes.along[1])));
        }
        if (!filter_levels(work, &lanes, quantize_lod(&sampler->state, lod), wanted, &value)) {
            raster_reference_sample_lanes(sampler, lookup, first, first + ASSAY_LANES);
            return;
        }
    }
    store_results(work, first, &value, vi32_splat(-1));
}

/// Stores the four bytes of each lane as results.
ASSAY_INLINE void store_bytes(raster_scalar *const results[4], size_t first,
                              raster_split_bytes bytes) {
    RASTER_UNROLL
    for (int c = 0; c < 4; c++) {
        if (results[c])
            vf32_store(results[c] + first, raster_split_to_unit(bytes, c));
    }
}

/// The commonest lookups, in a loop with nothing else in it. Constant arguments specialise it.
ASSAY_INLINE void sample_plain_with(const raster_sampler *sampler, const raster_lookup *given,
                                    bool linear, raster_axis x, raster_axis y) {
    // Copies, which the compiler can see that no store changes.
    const raster_image image = *sampler->view.images;
    const raster_lookup lookup = *given;
    for (size_t first = 0; first < lookup.count; first += ASSAY_LANES) {
        const vf32 u = vf32_load(lookup.coordinates[0] + first);
        const vf32 v = vf32_load(lookup.coordinates[1] + first);
        if (linear) {
            store_bytes(lookup.results, first, raster_filter_rgba8(&image, x, y, u, v));
        } else {
            const vi32 rows = raster_nearest_index(v, y) * (int32_t)image.row_pitch;
            store_bytes(
                lookup.results, first,
                raster_split(raster_gather(image.texels, rows + 4 * raster_nearest_index(u, x))));
        }
    }
}

/// Linear and clamped, where neighbouring lanes are too far apart for raster_filter_window.
static void sample_scattered(const raster_sampler *sampler, const raster_lookup *given) {
    enum {
        CHUNK = 256
    };
    const raster_clamped_image image = raster_clamp_image(sampler->view.images);
    const raster_lookup lookup = *given;
    for (size_t start = 0; start < lookup.count; start += CHUNK) {
        raster_footprints footprints[CHUNK / ASSAY_LANES], *next = footprints;
        const size_t end = ASSAY_MIN(start + CHUNK, lookup.count);
        for (size_t first = start; first < end; first += ASSAY_LANES)
            *next++ = raster_find_footprints(&image, vf32_load(lookup.coordinates[0] + first),
                                             vf32_load(lookup.coordinates[1] + first));
        next = footprints;
        for (size_t first = start; first < end; first += ASSAY_LANES)
            store_bytes(lookup.results, first, raster_filter_footprints(&image, next++));
    }
}

/// Whether raster_filter_window is likely to serve a lookup, to judge by its first vector.
static bool starts_in_window(const raster_image *image, const raster_lookup *lookup) {
    const raster_scalar *u = lookup->coordinates[0], *v = lookup->coordinates[1];
    return ASSAY_LANES >= 8 && v[0].f == v[ASSAY_LANES - 4].f &&
           __builtin_fabsf(v[2].f - v[0].f) * (float)image->height < 1.5f &&
           __builtin_fabsf(u[ASSAY_LANES - 1].f - u[0].f) * (float)image->width < ASSAY_LANES - 2;
}

static void sample_plain(const raster_sampler *sampler, const raster_lookup *lookup) {
    const raster_axis x = {sampler->view.images->width, sampler->state.wrap[0], lookup->offset[0]};
    const raster_axis y = {sampler->view.images->height, sampler->state.wrap[1], lookup->offset[1]};
    const raster_axis clamped_x = {x.size, RASTER_WRAP_CLAMP, 0},
                      clamped_y = {y.size, RASTER_WRAP_CLAMP, 0};
    const bool linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR;
    if (x.wrap != RASTER_WRAP_CLAMP || y.wrap != RASTER_WRAP_CLAMP || x.offset || y.offset)
        sample_plain_with(sampler, lookup, linear, x, y);
    else if (!linear)
        sample_plain_with(sampler, lookup, false, clamped_x, clamped_y);
    else if (starts_in_window(sampler->view.images, lookup))
        sample_plain_with(sampler, lookup, true, clamped_x, clamped_y);
    else
        sample_scattered(sampler, lookup);
}

/// Trilinear RGBA8 with implicit gradients, as on a mesh: sample_vector without its choices.
static void sample_trilinear(const raster_sampler *sampler, const raster_lookup *lookup) {
    const raster_texture_view flat = {.shape = RASTER_TEXTURE_2D, .images = sampler->view.images};
    const raster_sampler_state state = sampler->state;
    const vi32 last = vi32_splat((sampler->view.level_count - 1) * RASTER_SUBTEXELS);
    for (size_t first = 0; first < lookup->count; first += ASSAY_LANES) {
        const vf32 u = vf32_load(lookup->coordinates[0] + first);
        const vf32 v = vf32_load(lookup->coordinates[1] + first);
        const vf32 along_x[3] = {QUAD_LANE(u, 1) - QUAD_LANE(u, 0),
                                 QUAD_LANE(v, 1) - QUAD_LANE(v, 0)};
        const vf32 along_y[3] = {QUAD_LANE(u, 2) - QUAD_LANE(u, 0),
                                 QUAD_LANE(v, 2) - QUAD_LANE(v, 0)};
        const vf32 length =
            vf32_max(squared_texels(&flat, along_x), squared_texels(&flat, along_y));
        const vi32 lod = vi32_min(quantize_lod(&state, 0.5f * log2_of(length)), last);
        const vi32 fine_levels = lod >> RASTER_SUBTEXEL_BITS;
        const vi32 coarse_levels = (lod + (RASTER_SUBTEXELS - 1)) >> RASTER_SUBTEXEL_BITS;

        // Quads are four lanes wide, so their first lanes name every level that is needed.
        uint32_t levels = 0;
        for (size_t lane = 0; lane < ASSAY_LANES && first + lane < lookup->count; lane += 4)
            levels |= 1U << fine_levels[lane] | 1U << coarse_levels[lane];
        vu32 fine = {0};
        vu32 coarse = {0};
        for (; levels; levels &= levels - 1) {
            const int32_t level = __builtin_ctz(levels);
            const vu32 value = raster_join(
                raster_bilinear_rgba8(&flat.images[level], state.wrap[0], state.wrap[1], u, v));
            fine = vu32_select(fine_levels == level, value, fine);
            coarse = vu32_select(coarse_levels == level, value, coarse);
        }
        store_bytes(lookup->results, first,
                    raster_lerp_bytes(raster_split(fine), raster_split(coarse),
                                      lod & (RASTER_SUBTEXELS - 1)));
    }
}

static unsigned sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    const unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    if (sampler->plain_rgba8) {
        sample_plain(sampler, lookup);
    } else if (sampler->trilinear_rgba8 && lookup->lod_source == RASTER_LOD_IMPLICIT &&
               !lookup->lod && !lookup->offset[0] && !lookup->offset[1]) {
        sample_trilinear(sampler, lookup);
    } else {
        const job work = job_for(sampler, lookup);
        for (size_t first = 0; first < lookup->count; first += ASSAY_LANES)
            sample_vector(&work, first);
    }
    return notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_sample_kernel) = sample;
