// Sampling, a chunk of lanes at a time, with the bits of reference.c. This file finds each lane's
// face and levels; see filter_lanes.h for the rest.
#include "texture/cube_lanes.h"
#include "texture/filter_lanes.h"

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
    /// On a cube, each lane's face, and where on that it looks.
    vi32 faces[CHUNK_VECTORS];
    vf32 projected[2][CHUNK_VECTORS];
} coverage;

// Levels

/// Makes every needed channel a plane of its own, as a shader sees it.
static void unpack(const job *work, const texels *value, size_t count) {
    const raster_format_info *format = work->sampler->format;
    for (size_t c = 4; work->is_bytes && c-- > 0;) {
        const loose_lanes *packed = value->planes[0];
        const vu32 shift = vu32_splat(format->channels[c].shift);
        loose_lanes *unpacked = value->planes[c];
        for (size_t i = 0; work->channel_set >> c & 1 && i < count; i++)
            unpacked[i] = raster_byte_to_unit((vu32)packed[i] >> shift, 0);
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

static void filter_levels(const job *work, const probes *lanes, const vi32 *lods,
                          const texels *out) {
    const raster_sampler *sampler = work->sampler;
    const size_t count = lanes->count;
    const level_limits limits = limits_of(sampler);
    const vi32 *faces = lanes->faces;
    vi32 levels[2][CHUNK_VECTORS], numbers[2][CHUNK_VECTORS];
    vi32 is_linear[CHUNK_VECTORS], weights[CHUNK_VECTORS], any_lod = {0};
    level_choice level = {.is_any_linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR};
    if (sampler->state.min_filter != sampler->state.mag_filter)
        choose_filters(&sampler->state, lods, count, is_linear, &level);
    for (size_t i = 0; i < count; i++) {
        const vi32 lod = limit_lod(limits, lods[i]);
        weights[i] = lod & (RASTER_SUBTEXELS - 1);
        any_lod |= lod;
        RASTER_UNROLL
        for (int32_t coarser = 0; coarser < 2; coarser++) {
            levels[coarser][i] = (lod + coarser * (RASTER_SUBTEXELS - 1)) >> RASTER_SUBTEXEL_BITS;
            if (faces)
                numbers[coarser][i] = levels[coarser][i] * RASTER_CUBE_FACES + faces[i];
        }
    }

    // The coarser level comes first, since `out` may lie where the probes do.
    const bool mixes = vi32_mask_bits((any_lod & (RASTER_SUBTEXELS - 1)) != 0);
    texel_room room;
    const texels coarse = texels_in(&room);
    for (int coarser = mixes; coarser >= 0; coarser--) {
        level.levels = vi32_mask_bits(any_lod != 0) ? levels[coarser] : NULL;
        level.numbers = faces ? numbers[coarser] : level.levels;
        ASSAY_KERNEL(raster_filter_level)(work, lanes, &level, coarser ? &coarse : out);
    }
    for (size_t i = 0; mixes && !work->is_bytes && i < count; i++)
        weights[i] = (vi32)(vf32_from_int(weights[i]) / RASTER_SUBTEXELS);
    if (mixes)
        ASSAY_KERNEL(raster_mix_texels)(work, out, &coarse, weights, count);
    unpack(work, out, count);
}

/// The vectors of a chunk that take one more probe.
typedef struct further_probes {
    size_t count;
    vf32 at[3][CHUNK_VECTORS], reference[CHUNK_VECTORS];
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
        found->at[0][count] = lanes->at[0][i] + covered->lines[0][i] * along;
        found->at[1][count] = lanes->at[1][i] + covered->lines[1][i] * along;
        found->at[2][count] = lanes->at[2][i];
        if (work->compares)
            found->reference[count] = lanes->reference[i];
        found->lods[count] = covered->lods[i];
        found->vectors[count++] = i;
    }
    found->count = count;
    return count > 0;
}

/// The mean of each lane's probes, spread evenly along its line.
static void filter_along(const job *work, const probes *lanes, const coverage *covered,
                         const texels *out) {
    texel_room sum = {0}, room;
    const texels value = texels_in(&room);
    further_probes next;
    for (int32_t number = 0; find_probes(work, lanes, covered, number, &next); number++) {
        const probes moved = {
            {next.at[0], next.at[1], next.at[2]}, next.reference, NULL, next.count};
        filter_levels(work, &moved, next.lods, &value);
        FOR_EACH_CHANNEL(work->channel_set) {
            for (size_t i = 0; i < next.count; i++) {
                vf32 *total = &sum.planes[c][next.vectors[i]];
                *total = vf32_select(covered->probe_counts[next.vectors[i]] > number,
                                     *total + room.planes[c][i], *total);
            }
        }
    }
    FOR_EACH_CHANNEL(work->channel_set) {
        for (size_t i = 0; i < lanes->count; i++)
            out->planes[c][i] = sum.planes[c][i] / vf32_from_int(covered->probe_counts[i]);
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
ASSAY_INLINE void cover_lanes(raster_sampler sampler, raster_lookup lookup, size_t first,
                              probes lanes, int axis_count, coverage *restrict covered) {
    for (size_t i = 0; i < lanes.count; i++, first += ASSAY_LANES) {
        vf32 at[3] = {lanes.at[0][i], lanes.at[1][i], lanes.at[2][i]};
        gradients slopes = read_gradients(&lookup, first, at, axis_count);
        if (sampler.view.shape == RASTER_TEXTURE_CUBE) {
            covered->faces[i] = project_onto_cube(at, axis_count > 0, &slopes);
            covered->projected[0][i] = at[0];
            covered->projected[1][i] = at[1];
        }
        vf32 lod = lookup.lod ? vf32_load(lookup.lod + first) : vf32_splat(0);
        if (axis_count > 0)
            lod += 0.5f * log2_of(measure(&sampler, &slopes, lanes_before(lookup.count, first), i,
                                          covered));
        covered->lods[i] = quantize_lod(&sampler.state, lod);
    }
}

/// The same for the usual lookup, in which a quad has one level of detail. So the quads of four
/// vectors can be the lanes of one.
static void cover_quads(const raster_sampler *sampler, const probes *lanes, vi32 *restrict lods) {
    const raster_texture_view flat = {.shape = RASTER_TEXTURE_2D, .images = sampler->view.images};
    for (size_t i = 0, last = lanes->count - 1; i <= last; i += 4) {
        gradients slopes = {0};
        RASTER_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            vu32 quads[4], corners[4];
            RASTER_UNROLL
            for (size_t k = 0; k < 4; k++)
                quads[k] = (vu32)lanes->at[axis][ASSAY_MIN(i + k, last)];
            raster_transpose(quads, corners);
            slopes.along[0][axis] = (vf32)corners[1] - (vf32)corners[0];
            slopes.along[1][axis] = (vf32)corners[2] - (vf32)corners[0];
        }
        const vf32 length = vf32_max(squared_texels(&flat, slopes.along[0]),
                                     squared_texels(&flat, slopes.along[1]));
        const vi32 lod = quantize_lod(&sampler->state, 0.5f * log2_of(length));
        lods[i] = QUAD_LANE(lod, 0);
        lods[i + 1] = QUAD_LANE(lod, 1);
        lods[i + 2] = QUAD_LANE(lod, 2);
        lods[i + 3] = QUAD_LANE(lod, 3);
    }
}

static void find_coverage(const job *work, size_t first, probes *lanes, coverage *covered) {
    const raster_sampler *sampler = work->sampler;
    const raster_lookup *lookup = work->lookup;
    if (!has_footprint(work))
        cover_lanes(*sampler, *lookup, first, *lanes, 0, covered);
    else if (gradients_of(sampler) == 3)
        cover_lanes(*sampler, *lookup, first, *lanes, 3, covered);
    else if (lookup->lod_source != RASTER_LOD_IMPLICIT || lookup->lod ||
             sampler->state.max_anisotropy > 1)
        cover_lanes(*sampler, *lookup, first, *lanes, 2, covered);
    else
        cover_quads(sampler, lanes, covered->lods);
    if (sampler->view.shape == RASTER_TEXTURE_CUBE) {
        lanes->at[0] = covered->projected[0];
        lanes->at[1] = covered->projected[1];
        lanes->faces = covered->faces;
    }
}

// Lookups

static probes probes_of(const job *work, size_t first) {
    const raster_lookup *lookup = work->lookup;
    const raster_scalar *const *at = lookup->coordinates;
    return (probes){{(const loose_lanes *)(at[0] + first), (const loose_lanes *)(at[1] + first),
                     (const loose_lanes *)(at[coordinates_of(work->sampler) - 1] + first)},
                    work->compares ? (const loose_lanes *)(lookup->reference + first) : NULL,
                    NULL,
                    vectors_from(lookup, first)};
}

static void sample_chunk(const job *work, size_t first) {
    const raster_sampler *sampler = work->sampler;
    probes lanes = probes_of(work, first);
    texel_room room;
    texels value;
    find_room(work, first, &room, &value);
    if (!sampler->needs_lod && sampler->view.shape != RASTER_TEXTURE_CUBE) {
        const level_choice only = {.is_any_linear =
                                       sampler->state.mag_filter == RASTER_FILTER_LINEAR};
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
    complete_results(work, first, &value, lanes.count);
}

static unsigned sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    const unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    if (sampler->is_rgba8 && !sampler->needs_lod) {
        ASSAY_KERNEL(raster_sample_plain)(sampler, lookup);
        return notes;
    }
    const job work = job_for(sampler, lookup);
    for (size_t first = 0; first < lookup->count; first += CHUNK_LANES)
        sample_chunk(&work, first);
    return notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_sample_kernel) = sample;
