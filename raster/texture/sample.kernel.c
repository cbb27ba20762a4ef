// Sampling, a vector of lanes at a time, with the bits of reference.c.
//
// Lanes may want different images: levels, cube faces. A vector takes one pass for each distinct
// image, so within a pass the size and the address are scalars. Most vectors need one or two.
#include "texture/filter_lanes.h"
#include "texture/lod_lanes.h"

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
    const vi32 linear = vi32_select(lod > 0, vi32_splat(state->min_filter == RASTER_FILTER_LINEAR),
                                    vi32_splat(state->mag_filter == RASTER_FILTER_LINEAR));
    lod = limit_lod(sampler, lod);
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

/// The axes from `axis_count` on get zeros.
ASSAY_INLINE void read_gradients(const job *work, size_t first, const probes *lanes, int axis_count,
                                 gradients *slopes) {
    RASTER_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis >= axis_count) {
            slopes->along[0][axis] = slopes->along[1][axis] = vf32_splat(0);
        } else if (work->lookup->lod_source == RASTER_LOD_GRADIENTS) {
            slopes->along[0][axis] = vf32_load(work->lookup->gradient_x[axis] + first);
            slopes->along[1][axis] = vf32_load(work->lookup->gradient_y[axis] + first);
        } else {
            const vf32 at = lanes->at[axis];
            slopes->along[0][axis] = QUAD_LANE(at, 1) - QUAD_LANE(at, 0);
            slopes->along[1][axis] = QUAD_LANE(at, 2) - QUAD_LANE(at, 0);
        }
    }
}

static void filter_anisotropic(const job *work, const probes *lanes, const gradients *slopes,
                               vf32 bias, vi32 wanted, texels *out) {
    const raster_sampler_state *state = &work->sampler->state;
    const vf32 along_x = squared_texels(&work->sampler->view, slopes->along[0]);
    const vf32 along_y = squared_texels(&work->sampler->view, slopes->along[1]);
    const vf32 major = vf32_max(along_x, along_y);
    const vf32 ratio = vf32_sqrt(major / vf32_max(vf32_min(along_x, along_y), vf32_splat(1)));
    const vi32 count = vi32_truncate_in_range(vf32_clamp(ratio, 1, state->max_anisotropy) +
                                              raster_probe_rounding(state));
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
    RASTER_UNROLL
    for (int axis = 0; axis < 3; axis++)
        lanes->at[axis] = axis < coordinates_of(work->sampler)
                              ? vf32_load(lookup->coordinates[axis] + first)
                              : vf32_splat(0);
    lanes->face = vi32_splat(0);
    lanes->reference = vf32_splat(0);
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
    gradients slopes;
    texels value;
    read_probes(work, first, &lanes);
    read_gradients(work, first, &lanes, has_footprint ? gradients_of(sampler) : 0, &slopes);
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

/// Where the level of detail cannot matter, and there are no faces to choose among.
static void sample_one_image(const raster_sampler *sampler, const raster_lookup *lookup) {
    const job work = job_for(sampler, lookup);
    const bool linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR;
    for (size_t first = 0; first < lookup->count; first += ASSAY_LANES) {
        probes lanes;
        texels value;
        read_probes(&work, first, &lanes);
        filter_image(&work, &lanes, sampler->view.images, linear, &value);
        unpack(&work, &value);
        store_results(&work, first, &value, vi32_splat(-1));
    }
}

static unsigned sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    const unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    if (ASSAY_KERNEL(raster_sample_common)(sampler, lookup))
        return notes;
    if (!sampler->needs_lod && sampler->view.shape != RASTER_TEXTURE_CUBE) {
        sample_one_image(sampler, lookup);
        return notes;
    }
    const job work = job_for(sampler, lookup);
    for (size_t first = 0; first < lookup->count; first += ASSAY_LANES)
        sample_vector(&work, first);
    return notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_sample_kernel) = sample;
