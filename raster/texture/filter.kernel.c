// Filters one level for a chunk of lanes, with the bits of reference.c: places the taps, reads
// them, then decodes and mixes them a channel at a time.
#include "texture/cube_lanes.h"
#include "texture/filter_lanes.h"

/// The taps of a chunk's linear filters, in one layer.
typedef struct footprints {
    addresses taps[CHUNK_VECTORS][TAPS];
    vi32 weights[3][CHUNK_VECTORS]; ///< By axis, as raster_mix_texels takes them.
    vi32 corners[CHUNK_VECTORS];    ///< The tap that lies past a corner of the cube, or -1.
    /// A bit for each vector whose taps 1 and 3 lie right after taps 0 and 2, or have no weight.
    /// Only those two then have addresses.
    uint32_t paired;
    uint32_t cornered; ///< A bit for each vector that has `corners`.
} footprints;

/// What the loops that place taps need: a copy, which the compiler can see that no store changes.
typedef struct placing {
    const raster_image *images;
    raster_wrap wrap[3];
    int32_t offset[3];
    int32_t texel_size;
    raster_texture_shape shape;
    bool is_seamless, is_bytes;
    level_choice level;
} placing;

ASSAY_INLINE placing placing_for(const job *work, const level_choice *level) {
    const raster_sampler *sampler = work->sampler;
    placing how = {.images = sampler->view.images,
                   .texel_size = sampler->format->size,
                   .shape = sampler->view.shape,
                   .is_seamless = is_seamless(sampler),
                   .is_bytes = work->is_bytes,
                   .level = *level};
    memcpy(how.wrap, sampler->state.wrap, sizeof how.wrap);
    memcpy(how.offset, work->lookup->offset, sizeof how.offset);
    return how;
}

ASSAY_INLINE lane_images images_for(const placing *how, size_t vector) {
    return how->level.images ? images_at(how->images, how->level.images[vector])
                             : spread_image(how->images);
}

ASSAY_INLINE raster_axis axis_of(const placing *how, const lane_images *image, int axis) {
    return (raster_axis){image->size[axis], how->wrap[axis], how->offset[axis]};
}

/// The byte offset of each lane's layer in an array.
ASSAY_INLINE vi32 layer_offsets(const lane_images *image, vf32 layer) {
    const vf32 last = vf32_from_int(image->size[2] - 1);
    return vi32_truncate_in_range(vf32_min(vf32_max(layer + 0.5f, vf32_splat(0)), last)) *
           image->layer_pitch;
}

// Nearest

static void place_nearest(const job *work, const probes *lanes, const level_choice *level,
                          addresses *restrict taps) {
    const placing how = placing_for(work, level);
    for (size_t i = 0; i < lanes->count; i++) {
        const lane_images image = images_for(&how, i);
        vi32 offsets =
            raster_nearest_index(lanes->at[0][i], axis_of(&how, &image, 0)) * how.texel_size +
            raster_nearest_index(lanes->at[1][i], axis_of(&how, &image, 1)) * image.row_pitch;
        if (how.shape == RASTER_TEXTURE_3D)
            offsets +=
                raster_nearest_index(lanes->at[2][i], axis_of(&how, &image, 2)) * image.layer_pitch;
        else if (how.shape == RASTER_TEXTURE_2D_ARRAY)
            offsets += layer_offsets(&image, lanes->at[2][i]);
        taps[i] = displace(&image.starts, offsets);
    }
}

/// Turns `tap_count` taps of depths into 1 or 0.
ASSAY_INLINE void compare(const job *work, const probes *lanes, size_t tap_count, vf32 *depths) {
    const unsigned set = work->sampler->state.compare_set;
    const vi32 if_less = (vi32)vf32_splat(set & RASTER_SHADOW_LESS ? 1.0f : 0.0f);
    const vi32 if_equal = (vi32)vf32_splat(set & RASTER_SHADOW_EQUAL ? 1.0f : 0.0f);
    const vi32 if_greater = (vi32)vf32_splat(set & RASTER_SHADOW_GREATER ? 1.0f : 0.0f);
    const size_t count = lanes->count;
    for (size_t i = 0; i < count; i++) {
        const vf32 reference = lanes->reference[i];
        RASTER_UNROLL
        for (size_t tap = 0; tap < tap_count; tap++) {
            vf32 *depth = &depths[tap * count + i];
            *depth = (vf32)(((reference < *depth) & if_less) | ((reference == *depth) & if_equal) |
                            ((reference > *depth) & if_greater));
        }
    }
}

static void filter_nearest(const job *work, const probes *lanes, const level_choice *level,
                           texels *out) {
    addresses taps[CHUNK_VECTORS];
    stored_texels stored;
    place_nearest(work, lanes, level, taps);
    WITH_WORD_COUNT(read_texels, work->sampler->format, taps, lanes->count, &stored);
    if (work->is_bytes) {
        memcpy(out->planes[0], stored.words[0], sizeof out->planes[0]);
        return;
    }
    FOR_EACH_CHANNEL(work->plane_set) {
        decode(work, c, &stored, lanes->count, out->planes[c]);
    }
    if (work->compares)
        compare(work, lanes, 1, out->planes[0]);
}

// Placing linear taps

/// Where a filter stands on one axis: between texel `index`, not yet wrapped, and the next.
typedef struct position {
    vi32 index, weight;
} position;

ASSAY_INLINE position linear_position(bool is_bytes, vf32 coordinate, raster_axis axis) {
    if (is_bytes) {
        const vi32 subtexels = raster_subtexel_position(coordinate, axis);
        return (position){subtexels >> RASTER_SUBTEXEL_BITS, subtexels & (RASTER_SUBTEXELS - 1)};
    }
    const vf32 exact = raster_reduce(coordinate, axis) * vf32_from_int(axis.size) - 0.5f;
    const vf32 whole = vf32_floor(exact);
    return (position){vi32_truncate_in_range(whole), (vi32)(exact - whole)};
}

/// A nearest filter among linear ones is one that stands on the centre of its texel.
ASSAY_INLINE position position_on(const placing *how, const probes *lanes, size_t vector,
                                  const lane_images *image, int number) {
    const vf32 coordinate = lanes->at[number][vector];
    const raster_axis axis = axis_of(how, image, number);
    const position linear = linear_position(how->is_bytes, coordinate, axis);
    if (ASSAY_LIKELY(!how->level.is_linear))
        return linear;
    const vi32 is_linear = how->level.is_linear[vector];
    vi32 nearest =
        raster_floor_scaled(raster_reduce(coordinate, axis) * vf32_from_int(axis.size), axis);
    if (how->is_seamless)
        nearest = vi32_min(nearest, axis.size - 1);
    return (position){vi32_select(is_linear, linear.index, nearest), linear.weight & is_linear};
}

/// Places the taps of a vector in which some lie past an edge of their cube's face.
static void place_across_edges(const placing *how, size_t vector, vi32 faces, vi32 size,
                               vi32 row_pitch, const vi32 first[2], footprints *restrict out) {
    const vi32 first_faces = how->level.images[vector] - faces;
    for (int tap = 0; tap < TAPS; tap++) {
        vi32 x = first[0] + tap % 2, y = first[1] + tap / 2;
        const addresses starts =
            starts_of(how->images, first_faces + cross_edges(faces, size, &x, &y));
        out->taps[vector][tap] = displace(&starts, y * row_pitch + x * how->texel_size);
    }
    const vi32 is_right = first[0] == size - 1, is_above = first[1] == size - 1;
    const vi32 has_corner = ((first[0] < 0) | is_right) & ((first[1] < 0) | is_above);
    out->corners[vector] = (is_right & 1) | (is_above & 2) | ~has_corner;
    out->cornered |= (uint32_t)(vi32_mask_bits(has_corner) != 0) << vector;
}

/// Places the taps of a vector within its images, in the layers at the byte offsets `layers`.
ASSAY_INLINE void place_within(const placing *how, size_t vector, const lane_images *image,
                               position x, position y, vi32 layers, footprints *restrict out) {
    const raster_axis along_x = axis_of(how, image, 0), along_y = axis_of(how, image, 1);
    const vi32 left = raster_wrap_index(x.index, along_x);
    const vi32 right = raster_wrap_index(x.index + 1, along_x);
    // Equal texels mix to themselves, so a clamped tap may as well have no weight.
    out->weights[0][vector] = x.weight & (left != right);
    const bool is_paired = how->texel_size <= 8 && !vi32_mask_bits((vu32)(right - left) > 1);
    out->paired |= (uint32_t)is_paired << vector;
    RASTER_UNROLL
    for (int32_t row = 0; row < 2; row++) {
        addresses *taps = out->taps[vector] + 2 * (size_t)row;
        const vi32 start = layers + raster_wrap_index(y.index + row, along_y) * image->row_pitch;
        taps[0] = displace(&image->starts, start + left * how->texel_size);
        if (!is_paired)
            taps[1] = displace(&image->starts, start + right * how->texel_size);
    }
}

/// In a 3D texture, `slice` is 0 for the front layer and 1 for the one behind.
ASSAY_INLINE void place_all(const placing *how, const probes *lanes, int32_t slice,
                            footprints *restrict out) {
    out->paired = out->cornered = 0;
    for (size_t i = 0, count = lanes->count; i < count; i++) {
        const lane_images image = images_for(how, i);
        const position x = position_on(how, lanes, i, &image, 0);
        const position y = position_on(how, lanes, i, &image, 1);
        out->weights[1][i] = y.weight;
        const vi32 last = image.size[0] - 2;
        if (how->is_seamless &&
            vi32_mask_bits(x.index | y.index | (last - x.index) | (last - y.index))) {
            out->weights[0][i] = x.weight;
            place_across_edges(how, i, lanes->faces[i], image.size[0], image.row_pitch,
                               (const vi32[]){x.index, y.index}, out);
            continue;
        }
        vi32 layers = {0};
        if (how->shape == RASTER_TEXTURE_3D) {
            const position z = position_on(how, lanes, i, &image, 2);
            out->weights[2][i] = z.weight;
            layers =
                raster_wrap_index(z.index + slice, axis_of(how, &image, 2)) * image.layer_pitch;
        } else if (how->shape == RASTER_TEXTURE_2D_ARRAY) {
            layers = layer_offsets(&image, lanes->at[2][i]);
        }
        place_within(how, i, &image, x, y, layers, out);
    }
}

static void place_linear(const job *work, const probes *lanes, const level_choice *level,
                         int32_t slice, footprints *restrict out) {
    const placing how = placing_for(work, level);
    place_all(&how, lanes, slice, out);
}

// Reading them

/// The four bytes from byte `start` on of two words.
ASSAY_INLINE vu32 bytes_from(vu32 low, vu32 high, uint32_t start) {
    return start == sizeof(uint32_t) ? high : low >> 8 * start | high << (32 - 8 * start);
}

/// Reads a texel and the next with one load a lane, as vectors `index` and `index + count`.
ASSAY_INLINE void read_pair(const addresses *from, size_t word_count, uint32_t size, size_t index,
                            size_t count, stored_texels *into) {
    vu32 words[4];
    load_words(from, 2 * word_count, words);
    RASTER_UNROLL
    for (size_t word = 0; word < word_count; word++) {
        const vu32 *next = words + word + word_count - 1;
        into->words[word][index] = words[word];
        into->words[word][index + count] =
            bytes_from(next[0], next[1], size - 4 * ((uint32_t)word_count - 1));
    }
}

ASSAY_INLINE void read_taps(size_t word_count, uint32_t size, const footprints *at, size_t count,
                            stored_texels *restrict into) {
    for (size_t i = 0; i < count; i++) {
        if (word_count <= 2 && at->paired >> i & 1) {
            read_pair(&at->taps[i][0], word_count, size, i, count, into);
            read_pair(&at->taps[i][2], word_count, size, 2 * count + i, count, into);
        } else {
            for (size_t tap = 0; tap < TAPS; tap++)
                read_vector(&at->taps[i][tap], word_count, tap * count + i, into);
        }
    }
}

// Mixing them

ASSAY_INLINE vu16 mean_of_three(vu16 a, vu16 b, vu16 c) {
    return (a + b + c + 1) / 3;
}

/// Past a corner of a cube there is no texel: it is the mean of the other three taps.
static void fill_corners(const job *work, const footprints *at, size_t count, vu32 *values) {
    for (uint32_t left = at->cornered; left != 0; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctz(left);
        for (size_t tap = 0; tap < TAPS; tap++) {
            const vu32 inside = values[(tap ^ 3) * count + i];
            const vu32 beside = values[(tap ^ 2) * count + i],
                       above = values[(tap ^ 1) * count + i];
            const raster_split_bytes a = raster_split(inside), b = raster_split(beside),
                                     c = raster_split(above);
            const vu32 mean =
                work->is_bytes
                    ? raster_join((raster_split_bytes){mean_of_three(a.even, b.even, c.even),
                                                       mean_of_three(a.odd, b.odd, c.odd)})
                    : (vu32)(((vf32)inside + (vf32)beside + (vf32)above) / 3);
            vu32 *value = &values[tap * count + i];
            *value = vu32_select(at->corners[i] == (int32_t)tap, mean, *value);
        }
    }
}

static void mix_byte_taps(const footprints *at, const vu32 *taps, size_t count, vf32 *out) {
    for (size_t i = 0; i < count; i++) {
        const vu16 along_x = raster_byte_weights(at->weights[0][i]);
        const raster_split_bytes lower =
            raster_mix_bytes(raster_split(taps[i]), raster_split(taps[count + i]), along_x);
        const raster_split_bytes upper = raster_mix_bytes(
            raster_split(taps[2 * count + i]), raster_split(taps[3 * count + i]), along_x);
        out[i] = (vf32)raster_join(raster_lerp_bytes(lower, upper, at->weights[1][i]));
    }
}

/// Whether values may be infinite, NaN or a negative zero.
ASSAY_INLINE bool has_special_values(const job *work) {
    return work->sampler->format->kind == RASTER_KIND_FLOAT && !work->compares;
}

/// Equal values mix to themselves, and one with no weight has no effect. Only special values need
/// to be told so.
ASSAY_INLINE vf32 mix(vf32 a, vf32 b, vf32 weight, bool may_be_special) {
    const vf32 mixed = a + (b - a) * weight;
    return may_be_special ? vf32_select((weight != 0) & (a != b), mixed, a) : mixed;
}

ASSAY_INLINE void mix_float_taps(const footprints *at, const vf32 *taps, size_t count,
                                 bool may_be_special, vf32 *out) {
    for (size_t i = 0; i < count; i++) {
        const vf32 x = (vf32)at->weights[0][i], y = (vf32)at->weights[1][i];
        out[i] = mix(mix(taps[i], taps[count + i], x, may_be_special),
                     mix(taps[2 * count + i], taps[3 * count + i], x, may_be_special), y,
                     may_be_special);
    }
}

static void filter_layer(const job *work, const probes *lanes, const footprints *at, texels *out) {
    const raster_format_info *format = work->sampler->format;
    const size_t count = lanes->count;
    stored_texels stored;
    WITH_WORD_COUNT(read_taps, format, format->size, at, count, &stored);
    if (work->is_bytes) {
        fill_corners(work, at, count, stored.words[0]);
        mix_byte_taps(at, stored.words[0], count, out->planes[0]);
        return;
    }
    FOR_EACH_CHANNEL(work->plane_set) {
        vf32 taps[TAPS * CHUNK_VECTORS];
        decode(work, c, &stored, TAPS * count, taps);
        if (work->compares)
            compare(work, lanes, TAPS, taps);
        fill_corners(work, at, count, (vu32 *)taps);
        if (has_special_values(work))
            mix_float_taps(at, taps, count, true, out->planes[c]);
        else
            mix_float_taps(at, taps, count, false, out->planes[c]);
    }
}

void ASSAY_KERNEL(raster_mix_texels)(const job *work, texels *mixed, const texels *other,
                                     const vi32 *weights, size_t count) {
    const bool may_be_special = has_special_values(work), is_bytes = work->is_bytes;
    FOR_EACH_CHANNEL(work->plane_set) {
        vf32 *a = mixed->planes[c];
        const vf32 *b = other->planes[c];
        for (size_t i = 0; i < count; i++)
            a[i] = is_bytes ? (vf32)raster_join(raster_lerp_bytes(
                                  raster_split((vu32)a[i]), raster_split((vu32)b[i]), weights[i]))
                            : mix(a[i], b[i], (vf32)weights[i], may_be_special);
    }
}

void ASSAY_KERNEL(raster_filter_level)(const job *work, const probes *lanes,
                                       const level_choice *level, texels *out) {
    if (!level->is_any_linear) {
        filter_nearest(work, lanes, level, out);
        return;
    }
    footprints at;
    place_linear(work, lanes, level, 0, &at);
    filter_layer(work, lanes, &at, out);
    if (work->sampler->view.shape == RASTER_TEXTURE_3D) {
        texels behind;
        place_linear(work, lanes, level, 1, &at);
        filter_layer(work, lanes, &at, &behind);
        ASSAY_KERNEL(raster_mix_texels)(work, out, &behind, at.weights[2], lanes->count);
    }
}
