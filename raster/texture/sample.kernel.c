// Sampling, a chunk of lanes at a time, with the bits of reference.c. This file finds each lane's
// face and levels; filter.kernel.c filters them.
#include "texture/cube_lanes.h"
#include "texture/filter_lanes.h"
#include "texture/lod_lanes.h"

/// The gradients of a vector's coordinates along x, then y.
typedef struct gradients {
    vf32 along[2][3];
} gradients;

/// What the lanes of a chunk cover of the texture.
typedef struct coverage {
    vi32 lods[CHUNK_VECTORS]; ///< In 256ths of a level.
    /// If the filter is anisotropic, how many probes each lane takes, and along which line.
    vi32 probe_counts[CHUNK_VECTORS];
    vf32 lines[2][CHUNK_VECTORS];
} coverage;

// Levels

/// Makes every needed channel a plane of its own, as a shader sees it.
static void unpack(const job *work, texels *value, size_t count) {
    for (size_t c = 4; work->is_bytes && c-- > 0;) {
        if (work->channel_set >> c & 1)
            ASSAY_KERNEL(raster_decode_lanes)
        (work->sampler->format, c, (const vu32 *)value->planes[0], count, value->planes[c]);
    }
}

/// The filter of each lane, where the sampler has two.
ASSAY_INLINE void choose_filters(const raster_sampler_state *state, const vi32 *lods, size_t count,
                                 vi32 *is_linear, level_choice *level) {
    const int32_t if_magnified = state->mag_filter == RASTER_FILTER_LINEAR ? -1 : 0;
    vi32 any = {0}, all = ~any;
    for (size_t i = 0; i < count; i++) {
        is_linear[i] = (lods[i] > 0) ^ if_magnified;
        any |= is_linear[i];
        all &= is_linear[i];
    }
    level->is_any_linear = vi32_mask_bits(any) != 0;
    level->is_linear = vi32_mask_bits(~all) ? is_linear : NULL;
}

static void filter_levels(const job *work, const probes *lanes, const vi32 *lods, texels *out) {
    const raster_sampler *sampler = work->sampler;
    const size_t count = lanes->count;
    const int32_t faces = faces_of(sampler);
    vi32 images[CHUNK_VECTORS], is_linear[CHUNK_VECTORS], weights[CHUNK_VECTORS], any_weight = {0};
    level_choice level = {images, sampler->state.mag_filter == RASTER_FILTER_LINEAR};
    if (sampler->state.min_filter != sampler->state.mag_filter)
        choose_filters(&sampler->state, lods, count, is_linear, &level);
    for (size_t i = 0; i < count; i++) {
        const vi32 lod = limit_lod(sampler, lods[i]);
        images[i] = lod >> RASTER_SUBTEXEL_BITS;
        if (faces > 1)
            images[i] = images[i] * RASTER_CUBE_FACES + lanes->faces[i];
        weights[i] = lod & (RASTER_SUBTEXELS - 1);
        any_weight |= weights[i];
    }
    ASSAY_KERNEL(raster_filter_level)(work, lanes, &level, out);

    if (vi32_mask_bits(any_weight != 0)) {
        for (size_t i = 0; i < count; i++) {
            images[i] += (weights[i] != 0) & faces;
            if (!work->is_bytes)
                weights[i] = (vi32)(vf32_from_int(weights[i]) / RASTER_SUBTEXELS);
        }
        texels coarse;
        ASSAY_KERNEL(raster_filter_level)(work, lanes, &level, &coarse);
        ASSAY_KERNEL(raster_mix_texels)(work, out, &coarse, weights, count);
    }
    unpack(work, out, count);
}

/// The vectors of a chunk that take one more probe.
typedef struct further_probes {
    probes lanes;
    vi32 lods[CHUNK_VECTORS];
    size_t vectors[CHUNK_VECTORS]; ///< Their places in the chunk.
} further_probes;

/// Finds probe `number` of the vectors that have as many, and returns whether any has.
static bool find_probes(const job *work, const probes *lanes, const coverage *covered,
                        int32_t number, further_probes *found) {
    size_t count = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        if (!vi32_mask_bits(covered->probe_counts[i] > number))
            continue;
        const vf32 along = ((float)number + 0.5f) / vf32_from_int(covered->probe_counts[i]) - 0.5f;
        found->lanes.at[0][count] = lanes->at[0][i] + covered->lines[0][i] * along;
        found->lanes.at[1][count] = lanes->at[1][i] + covered->lines[1][i] * along;
        found->lanes.at[2][count] = lanes->at[2][i];
        if (work->compares)
            found->lanes.reference[count] = lanes->reference[i];
        found->lods[count] = covered->lods[i];
        found->vectors[count++] = i;
    }
    found->lanes.count = count;
    return count > 0;
}

/// The mean of each lane's probes, spread evenly along its line.
static void filter_along(const job *work, const probes *lanes, const coverage *covered,
                         texels *sum) {
    *sum = (texels){0};
    further_probes next;
    for (int32_t number = 0; find_probes(work, lanes, covered, number, &next); number++) {
        texels value;
        filter_levels(work, &next.lanes, next.lods, &value);
        FOR_EACH_CHANNEL(work->channel_set) {
            for (size_t i = 0; i < next.lanes.count; i++) {
                vf32 *total = &sum->planes[c][next.vectors[i]];
                *total = vf32_select(covered->probe_counts[next.vectors[i]] > number,
                                     *total + value.planes[c][i], *total);
            }
        }
    }
    FOR_EACH_CHANNEL(work->channel_set) {
        for (size_t i = 0; i < lanes->count; i++)
            sum->planes[c][i] /= vf32_from_int(covered->probe_counts[i]);
    }
}

// Faces and levels of detail

/// Reads the first `axis_count` axes, and gives the others zeros.
ASSAY_INLINE gradients read_gradients(const raster_lookup *lookup, size_t first, const vf32 at[3],
                                      int axis_count) {
    gradients slopes = {0};
    RASTER_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis < axis_count && lookup->lod_source == RASTER_LOD_GRADIENTS) {
            slopes.along[0][axis] = vf32_load(lookup->gradient_x[axis] + first);
            slopes.along[1][axis] = vf32_load(lookup->gradient_y[axis] + first);
        } else if (axis < axis_count) {
            slopes.along[0][axis] = QUAD_LANE(at[axis], 1) - QUAD_LANE(at[axis], 0);
            slopes.along[1][axis] = QUAD_LANE(at[axis], 2) - QUAD_LANE(at[axis], 0);
        }
    }
    return slopes;
}

/// Returns the faces.
ASSAY_INLINE vi32 project_onto_cube(vf32 at[3], bool has_footprint, gradients *slopes) {
    const vi32 face = face_of(at);
    turn_to_face(axes_of(face), at);
    const vf32 ratios[2] = {at[0] / at[2], at[1] / at[2]};
    at[0] = vf32_clamp(ratios[0] * 0.5f + 0.5f, 0, 1);
    at[1] = vf32_clamp(ratios[1] * 0.5f + 0.5f, 0, 1);
    if (!has_footprint)
        return face;
    RASTER_UNROLL
    for (int i = 0; i < 2; i++) {
        vf32 *gradient = slopes->along[i];
        turn_to_face(axes_of(face), gradient);
        gradient[0] = (gradient[0] - ratios[0] * gradient[2]) / at[2] * 0.5f;
        gradient[1] = (gradient[1] - ratios[1] * gradient[2]) / at[2] * 0.5f;
    }
    return face;
}

/// The squared length, in texels, that one probe has to cover. Lanes outside `wanted` take one.
ASSAY_INLINE vf32 measure(const raster_sampler *sampler, const gradients *slopes, vi32 wanted,
                          size_t vector, coverage *covered) {
    const vf32 along_x = squared_texels(&sampler->view, slopes->along[0]);
    const vf32 along_y = squared_texels(&sampler->view, slopes->along[1]);
    const vf32 major = vf32_max(along_x, along_y);
    if (sampler->state.max_anisotropy == 1)
        return major;
    const vf32 ratio = vf32_sqrt(major / vf32_max(vf32_min(along_x, along_y), vf32_splat(1)));
    const vi32 count = vi32_truncate_in_range(
        vf32_clamp((vf32)((vi32)ratio & wanted), 1, sampler->state.max_anisotropy) +
        raster_probe_rounding(&sampler->state));
    covered->probe_counts[vector] = count;
    RASTER_UNROLL
    for (int axis = 0; axis < 2; axis++)
        covered->lines[axis][vector] =
            vf32_select(along_x > along_y, slopes->along[0][axis], slopes->along[1][axis]);
    return major / vf32_from_int(count * count);
}

static bool has_footprint(const job *work) {
    return work->sampler->needs_lod && work->lookup->lod_source != RASTER_LOD_EXPLICIT;
}

/// Projects the probes of a cube, and finds what all cover.
static void find_coverage(const job *work, size_t first, probes *restrict lanes,
                          coverage *restrict covered) {
    const raster_sampler *sampler = work->sampler;
    const raster_lookup *lookup = work->lookup;
    const int axis_count = has_footprint(work) ? gradients_of(sampler) : 0;
    for (size_t i = 0, count = lanes->count; i < count; i++, first += ASSAY_LANES) {
        vf32 at[3] = {lanes->at[0][i], lanes->at[1][i], lanes->at[2][i]};
        gradients slopes = read_gradients(lookup, first, at, axis_count);
        if (sampler->view.shape == RASTER_TEXTURE_CUBE) {
            lanes->faces[i] = project_onto_cube(at, axis_count > 0, &slopes);
            lanes->at[0][i] = at[0];
            lanes->at[1][i] = at[1];
        }
        vf32 lod = lookup->lod ? vf32_load(lookup->lod + first) : vf32_splat(0);
        if (axis_count > 0)
            lod += 0.5f * log2_of(measure(sampler, &slopes, lanes_before(lookup->count, first), i,
                                          covered));
        covered->lods[i] = quantize_lod(&sampler->state, lod);
    }
}

// Lookups

static void read_probes(const job *work, size_t first, probes *restrict lanes) {
    const raster_lookup *lookup = work->lookup;
    const size_t count = lanes->count = vectors_from(lookup, first);
    const raster_scalar *s = lookup->coordinates[0], *t = lookup->coordinates[1];
    const raster_scalar *r = coordinates_of(work->sampler) == 3 ? lookup->coordinates[2] : t;
    for (size_t i = 0, lane = first; i < count; i++, lane += ASSAY_LANES) {
        lanes->at[0][i] = vf32_load(s + lane);
        lanes->at[1][i] = vf32_load(t + lane);
        lanes->at[2][i] = vf32_load(r + lane);
    }
    const bool is_normalized = work->sampler->format->kind == RASTER_KIND_UNORM;
    for (size_t i = 0; work->compares && i < count; i++) {
        const vf32 given = vf32_load(lookup->reference + first + i * ASSAY_LANES);
        lanes->reference[i] = is_normalized ? vf32_clamp(given, 0, 1) : given;
    }
}

static void sample_chunk(const job *work, size_t first) {
    const raster_sampler *sampler = work->sampler;
    probes lanes;
    texels value;
    read_probes(work, first, &lanes);
    if (!sampler->needs_lod && sampler->view.shape != RASTER_TEXTURE_CUBE) {
        const level_choice only = {NULL, sampler->state.mag_filter == RASTER_FILTER_LINEAR};
        ASSAY_KERNEL(raster_filter_level)(work, &lanes, &only, &value);
        unpack(work, &value, lanes.count);
    } else {
        coverage covered;
        find_coverage(work, first, &lanes, &covered);
        if (has_footprint(work) && sampler->state.max_anisotropy > 1)
            filter_along(work, &lanes, &covered, &value);
        else
            filter_levels(work, &lanes, covered.lods, &value);
    }
    store_results(work, first, &value, lanes.count, NULL);
}

static unsigned sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    const unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    if (ASSAY_KERNEL(raster_sample_common)(sampler, lookup))
        return notes;
    const job work = job_for(sampler, lookup);
    for (size_t first = 0; first < lookup->count; first += CHUNK_LANES)
        sample_chunk(&work, first);
    return notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_sample_kernel) = sample;
