// Filters one level for a chunk of lanes, with the bits of reference.c: reads the taps, then
// decodes and mixes them.
#include "texture/filter_lanes.h"

// Reading

ASSAY_INLINE void read_texels(size_t word_count, const raster_image *images, const vi32 *numbers,
                              const vi32 *offsets, size_t count, stored_texels *restrict into) {
    for (size_t i = 0; i < count; i++) {
        if (numbers && vi32_mask_bits(numbers[i] != QUAD_LANE(numbers[i], 0)))
            read_vector(sites_by_lane(images, &numbers[i], &offsets[i]), word_count, i, into);
        else
            read_vector(sites_by_quad(images, numbers ? &numbers[i] : NULL, &offsets[i]),
                        word_count, i, into);
    }
}

void ASSAY_KERNEL(raster_read_texels)(const raster_sampler *sampler, const vi32 *numbers,
                                      const vi32 *offsets, size_t count, stored_texels *into) {
    WITH_WORD_COUNT(read_texels, sampler->format, sampler->view.images, numbers, offsets, count,
                    into);
}

/// The four bytes from byte `start` on of two words.
ASSAY_INLINE vu32 bytes_from(vu32 low, vu32 high, uint32_t start) {
    return start == sizeof(uint32_t) ? high : low >> 8 * start | high << (32 - 8 * start);
}

/// Reads a texel of `size` bytes and the next, as the vectors `index` and `index + 1`. Small ones
/// take one load a lane for both.
ASSAY_INLINE void read_pair(sites from, size_t word_count, uint32_t size, size_t index,
                            stored_texels *restrict into) {
    if (word_count > 2) {
        const raster_offsets next = {vi32_load(from.offsets) + (int32_t)size};
        read_vector(from, word_count, index, into);
        from.offsets = next.at;
        read_vector(from, word_count, index + 1, into);
        return;
    }
    vu32 words[4];
    load_words(from, 2 * word_count, words);
    RASTER_UNROLL
    for (size_t word = 0; word < word_count; word++) {
        const vu32 *next = words + word + word_count - 1;
        into->words[word][index] = words[word];
        into->words[word][index + 1] =
            bytes_from(next[0], next[1], size - 4 * ((uint32_t)word_count - 1));
    }
}

static void read_unpaired(const raster_sampler *sampler, const footprints *at, size_t vector,
                          stored_texels *into) {
    const raster_image *images = sampler->view.images;
    for (size_t tap = 0; tap < TAPS; tap++) {
        const sites from =
            sites_by_lane(images, &at->numbers[vector][tap], &at->offsets[vector][tap]);
#define READ_TAP(word_count, index) read_vector(from, word_count, index, into)
        WITH_WORD_COUNT(READ_TAP, sampler->format, TAPS * vector + tap);
    }
}

ASSAY_INLINE void read_paired(size_t word_count, uint32_t size, const raster_image *images,
                              const vi32 *numbers, const footprints *at, size_t count,
                              stored_texels *restrict into) {
    sites from = sites_by_quad(images, NULL, NULL);
    for (uint32_t left = ((1u << count) - 1) & ~at->unpaired; left != 0; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctz(left);
        if (numbers)
            from = sites_by_quad(images, &numbers[i], NULL);
        RASTER_UNROLL
        for (size_t tap = 0; tap < TAPS; tap += 2) {
            from.offsets = (const int32_t *)&at->offsets[i][tap];
            read_pair(from, word_count, size, TAPS * i + tap, into);
        }
    }
}

/// Texels of whole words, as most are, get loops in which their size is constant.
static void read_taps(const raster_sampler *sampler, const vi32 *numbers, const footprints *at,
                      size_t count, stored_texels *into) {
    const raster_image *images = sampler->view.images;
    const uint32_t size = sampler->format->size;
    if (size == 4)
        read_paired(1, 4, images, numbers, at, count, into);
    else if (size == 8)
        read_paired(2, 8, images, numbers, at, count, into);
    else
        WITH_WORD_COUNT(read_paired, sampler->format, size, images, numbers, at, count, into);
    for (uint32_t left = at->unpaired; left != 0; left &= left - 1)
        read_unpaired(sampler, at, (size_t)__builtin_ctz(left), into);
}

// Comparing

/// The reference of a vector, as the format of the depths limits it.
ASSAY_INLINE vf32 reference_of(const job *work, const probes *lanes, size_t vector) {
    const vf32 given = lanes->reference[vector];
    return work->sampler->format->kind == RASTER_KIND_UNORM ? vf32_clamp(given, 0, 1) : given;
}

/// Turns a depth into 1 or 0.
ASSAY_INLINE vf32 compare(unsigned set, vf32 reference, vf32 depth) {
    const vi32 one = (vi32)vf32_splat(1);
    if (ASSAY_LIKELY(set == (RASTER_SHADOW_LESS | RASTER_SHADOW_EQUAL)))
        return (vf32)((reference <= depth) & one);
    return (vf32)(one & (((reference < depth) & (set & RASTER_SHADOW_LESS ? -1 : 0)) |
                         ((reference == depth) & (set & RASTER_SHADOW_EQUAL ? -1 : 0)) |
                         ((reference > depth) & (set & RASTER_SHADOW_GREATER ? -1 : 0))));
}

/// Turns `tap_count` taps of depths for each vector into results.
ASSAY_INLINE void compare_taps(const job *work, const probes *lanes, size_t tap_count,
                               const loose_lanes *depths, loose_lanes *results) {
    const unsigned set = work->sampler->state.compare_set;
    for (size_t i = 0, count = lanes->count; i < count; i++) {
        const vf32 reference = reference_of(work, lanes, i);
        RASTER_UNROLL
        for (size_t tap = i * tap_count; tap < (i + 1) * tap_count; tap++)
            results[tap] = compare(set, reference, depths[tap]);
    }
}

static void filter_nearest(const job *work, const probes *lanes, const level_choice *level,
                           const texels *out) {
    vi32 offsets[CHUNK_VECTORS];
    stored_texels stored;
    ASSAY_KERNEL(raster_place_nearest)(work, lanes, level, offsets);
    ASSAY_KERNEL(raster_read_texels)(work->sampler, level->numbers, offsets, lanes->count, &stored);
    if (work->is_bytes) {
        for (size_t i = 0; i < lanes->count; i++)
            out->planes[0][i] = (vf32)stored.words[0][i];
    } else if (work->compares) {
        vf32 depths[CHUNK_VECTORS];
        decode(work, 1, &stored, lanes->count, &(texels){{depths}});
        compare_taps(work, lanes, 1, depths, out->planes[0]);
    } else {
        decode(work, work->plane_set, &stored, lanes->count, out);
    }
}

// Mixing

ASSAY_INLINE vu16 mean_of_three(vu16 a, vu16 b, vu16 c) {
    return (a + b + c + 1) / 3;
}

/// Past a corner of a cube there is no texel: it is the mean of the other three taps.
static void fill_corners(const job *work, const footprints *at, vu32 *all_taps) {
    for (uint32_t left = at->cornered; left != 0; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctz(left);
        vu32 *taps = all_taps + TAPS * i;
        for (size_t tap = 0; tap < TAPS; tap++) {
            const vu32 inside = taps[tap ^ 3], beside = taps[tap ^ 2], above = taps[tap ^ 1];
            const raster_split_bytes a = raster_split(inside), b = raster_split(beside),
                                     c = raster_split(above);
            const vu32 mean =
                work->is_bytes
                    ? raster_join((raster_split_bytes){mean_of_three(a.even, b.even, c.even),
                                                       mean_of_three(a.odd, b.odd, c.odd)})
                    : (vu32)(((vf32)inside + (vf32)beside + (vf32)above) / 3);
            taps[tap] = vu32_select(at->corners[i] == (int32_t)tap, mean, taps[tap]);
        }
    }
}

static void mix_byte_taps(const footprints *at, const vu32 *taps, size_t count, loose_lanes *out) {
    for (size_t i = 0; i < count; i++, taps += TAPS) {
        const vu16 along_x = raster_byte_weights(at->weights[0][i]);
        const raster_split_bytes lower =
            raster_mix_bytes(raster_split(taps[0]), raster_split(taps[1]), along_x);
        const raster_split_bytes upper =
            raster_mix_bytes(raster_split(taps[2]), raster_split(taps[3]), along_x);
        out[i] = (vf32)raster_join(raster_lerp_bytes(lower, upper, at->weights[1][i]));
    }
}

/// Whether values may be infinite, NaN or a negative zero.
ASSAY_INLINE bool has_special_values(const job *work) {
    return work->sampler->format->kind == RASTER_KIND_FLOAT && !work->compares;
}

/// Equal values mix to themselves, and one with no weight has no effect. Only special values need
/// to be told so.
ASSAY_INLINE vf32 mix(vf32 a, vf32 b, vf32 weight, bool is_careful) {
    const vf32 mixed = a + (b - a) * weight;
    return is_careful ? vf32_select((weight != 0) & (a != b), mixed, a) : mixed;
}

ASSAY_INLINE vf32 mix_taps(const footprints *at, size_t vector, const vf32 taps[TAPS],
                           bool is_careful) {
    const vf32 x = (vf32)at->weights[0][vector], y = (vf32)at->weights[1][vector];
    return mix(mix(taps[0], taps[1], x, is_careful), mix(taps[2], taps[3], x, is_careful), y,
               is_careful);
}

/// Serves any channel of any lookup, in several loops.
static void mix_carefully(const job *work, const probes *lanes, const footprints *at,
                          const stored_texels *stored, size_t channel, loose_lanes *out) {
    vf32 taps[TAPS * CHUNK_VECTORS];
    decode(work, 1u << channel, stored, TAPS * lanes->count, &(texels){{taps, taps, taps, taps}});
    if (work->compares)
        compare_taps(work, lanes, TAPS, taps, taps);
    fill_corners(work, at, (vu32 *)taps);
    for (size_t i = 0; i < lanes->count; i++)
        out[i] = mix_taps(at, i, taps + TAPS * i, true);
}

/// What shows that mixing needed care. An infinity that mattered leaves a NaN, and a result can
/// be a negative zero only if its first tap is.
typedef struct suspicion {
    vf32 sum;
    vi32 least_first_tap;
} suspicion;

ASSAY_INLINE vf32 mix_watching(const footprints *at, size_t vector, const vf32 taps[TAPS],
                               suspicion *seen) {
    const vf32 mixed = mix_taps(at, vector, taps, false);
    seen->sum += mixed;
    seen->least_first_tap = vi32_min(seen->least_first_tap, (vi32)taps[0]);
    return mixed;
}

ASSAY_INLINE bool is_innocent(suspicion seen) {
    return !vi32_mask_bits(((vi32)vf32_abs(seen.sum) > FLOAT_INFINITY) |
                           (seen.least_first_tap == INT32_MIN));
}

/// Decodes and mixes a channel in one loop. False if that has to be done again, carefully.
ASSAY_INLINE bool mix_channel(raster_coding coding, raster_field field, const footprints *at,
                              const vu32 *words, size_t count, loose_lanes *out) {
    suspicion seen = {0};
    for (size_t i = 0; i < count; i++) {
        vf32 taps[TAPS];
        RASTER_UNROLL
        for (size_t tap = 0; tap < TAPS; tap += 2)
            raster_decode_two(coding, field, &words[TAPS * i + tap], &taps[tap]);
        out[i] = mix_watching(at, i, taps, &seen);
    }
    const bool is_float = coding == RASTER_CODING_WORD || coding == RASTER_CODING_SMALL_FLOAT;
    return !is_float || is_innocent(seen);
}

/// The same for the two halves of a word.
static bool mix_halves(const footprints *at, const vu32 *words, size_t count, loose_lanes *low,
                       loose_lanes *high) {
    suspicion seen = {0};
    for (size_t i = 0; i < count; i++) {
        vf32 taps[2][TAPS];
        RASTER_UNROLL
        for (size_t tap = 0; tap < TAPS; tap++)
            raster_widen_halves(words[TAPS * i + tap], &taps[0][tap], &taps[1][tap]);
        low[i] = mix_watching(at, i, taps[0], &seen);
        high[i] = mix_watching(at, i, taps[1], &seen);
    }
    return is_innocent(seen);
}

/// The same for the results of comparisons, which are never special.
ASSAY_INLINE bool mix_comparisons(raster_coding coding, raster_field field, const job *work,
                                  const probes *lanes, const footprints *at, const vu32 *words,
                                  loose_lanes *out) {
    const unsigned set = work->sampler->state.compare_set;
    for (size_t i = 0, count = lanes->count; i < count; i++) {
        const vf32 reference = reference_of(work, lanes, i);
        vf32 taps[TAPS];
        RASTER_UNROLL
        for (size_t tap = 0; tap < TAPS; tap++)
            taps[tap] = compare(set, reference,
                                raster_decode_vector(coding, field, &words[TAPS * i + tap]));
        out[i] = mix_taps(at, i, taps, false);
    }
    return true;
}

/// Returns the channels that it has mixed, of which `channel` is the first if there are any.
static unsigned mix_quickly(const job *work, const probes *lanes, const footprints *at,
                            const stored_texels *stored, size_t channel, const texels *out) {
    const raster_format_info *format = work->sampler->format;
    const raster_field field = raster_field_of(format, channel);
    const vu32 *words = stored->words[raster_word_of(format, channel)];
    loose_lanes *const *planes = out->planes + channel;
    bool is_done = false;
    if (work->compares && field.coding == RASTER_CODING_UNORM) {
        is_done = mix_comparisons(RASTER_CODING_UNORM, field, work, lanes, at, words, planes[0]);
    } else if (work->compares) {
        is_done = mix_comparisons(RASTER_CODING_WORD, field, work, lanes, at, words, planes[0]);
    } else if (raster_starts_halves(format, channel, work->plane_set)) {
        return mix_halves(at, words, lanes->count, planes[0], planes[1]) ? 3u << channel : 0;
    } else {
#define MIX_CHANNEL(coding) is_done = mix_channel(coding, field, at, words, lanes->count, planes[0])
        RASTER_WITH_CODING(field.coding, MIX_CHANNEL)
    }
    return (unsigned)is_done << channel;
}

static void filter_layer(const job *work, const probes *lanes, const level_choice *level,
                         const footprints *at, const texels *out) {
    stored_texels stored;
    read_taps(work->sampler, level->numbers, at, lanes->count, &stored);
    if (work->is_bytes) {
        fill_corners(work, at, stored.words[0]);
        mix_byte_taps(at, stored.words[0], lanes->count, out->planes[0]);
        return;
    }
    unsigned mixed = 0;
    FOR_EACH_CHANNEL(work->plane_set) {
        if (!(mixed >> c & 1) && !at->cornered)
            mixed |= mix_quickly(work, lanes, at, &stored, c, out);
        if (!(mixed >> c & 1))
            mix_carefully(work, lanes, at, &stored, c, out->planes[c]);
    }
}

void ASSAY_KERNEL(raster_mix_texels)(const job *work, const texels *mixed, const texels *other,
                                     const vi32 *weights, size_t count) {
    const bool is_careful = has_special_values(work), is_bytes = work->is_bytes;
    FOR_EACH_CHANNEL(work->plane_set) {
        loose_lanes *a = mixed->planes[c];
        const loose_lanes *b = other->planes[c];
        for (size_t i = 0; i < count; i++)
            a[i] = is_bytes ? (vf32)raster_join(raster_lerp_bytes(
                                  raster_split((vu32)a[i]), raster_split((vu32)b[i]), weights[i]))
                            : mix(a[i], b[i], (vf32)weights[i], is_careful);
    }
}

void ASSAY_KERNEL(raster_filter_level)(const job *work, const probes *lanes,
                                       const level_choice *level, const texels *out) {
    if (!level->is_any_linear) {
        filter_nearest(work, lanes, level, out);
        return;
    }
    footprints at;
    ASSAY_KERNEL(raster_place_linear)(work, lanes, level, &at);
    if (work->sampler->view.shape != RASTER_TEXTURE_3D) {
        filter_layer(work, lanes, level, &at, out);
        return;
    }
    texel_room room;
    const texels behind = texels_in(&room);
    filter_layer(work, lanes, level, &at, &behind);
    for (size_t i = 0; i < lanes->count; i++)
        for (size_t tap = 0; tap < TAPS; tap += at.unpaired >> i & 1 ? 1 : 2)
            at.offsets[i][tap] += at.to_front[i];
    filter_layer(work, lanes, level, &at, out);
    ASSAY_KERNEL(raster_mix_texels)(work, out, &behind, at.weights[2], lanes->count);
}
