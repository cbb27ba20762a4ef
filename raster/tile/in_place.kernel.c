/// Blends into the colour formats that are drawn in place, with the bits of blend_reference.c.
///
/// The texels of a few quads are copied side by side, decoded, blended and encoded a channel at a
/// time, and copied back where they are covered.
#include "texture/codec_lanes.h"
#include "tile/kernel.h"

enum {
    ALPHA = 3,
    CHUNK_QUADS = 32,
    CHUNK_LANES = CHUNK_QUADS * RASTER_QUAD_PIXELS,
    CHUNK_VECTORS = CHUNK_LANES / ASSAY_LANES,
    WHOLE_QUAD = 0xf,
};

/// Quads of the queue that cover no sample twice, and the whole vectors that hold them.
typedef struct span {
    const raster_quad *quads; ///< Of lane 0.
    size_t first, end;        ///< Among those.
    size_t vector_count;
    const loose_lanes *colors[4];
    /// Where each quad starts, in bytes from the corner of the tile.
    _Alignas(vi32) int32_t offsets[CHUNK_QUADS];
    uint32_t shared_coverage; ///< The bits that all of them have.
} span;

/// The texels of a span, as planes of words.
typedef struct texel_words {
    vu32 planes[RASTER_TEXEL_WORDS][CHUNK_VECTORS];
} texel_words;

/// A sample's plane of the image, from the corner of the tile.
typedef struct plane {
    uint8_t *texels;
    size_t row_pitch;
    bool has_whole_quads; ///< No side of the tile is odd.
    uint32_t coverage_shift;
} plane;

// Moving texels. `size` is a constant in the calls that matter.

/// Copies the covered pixels of a span between the image and `packed`. Reading more than those
/// does no harm, as long as it stays in the tile.
ASSAY_INLINE void move_texels(size_t size, plane image, const span *part, bool writes,
                              uint8_t *packed) {
    const bool are_whole =
        (part->shared_coverage >> image.coverage_shift & WHOLE_QUAD) == WHOLE_QUAD ||
        (!writes && image.has_whole_quads);
    for (size_t i = part->first, end = part->end; i < end; i++) {
        uint8_t *there = image.texels + part->offsets[i];
        uint8_t *here = packed + i * RASTER_QUAD_PIXELS * size;
        const uint32_t covered =
            are_whole ? WHOLE_QUAD : part->quads[i] >> image.coverage_shift & WHOLE_QUAD;
        if (covered == WHOLE_QUAD) {
            RASTER_UNROLL
            for (int row = 0; row < 2; row++, there += image.row_pitch, here += 2 * size)
                memcpy(writes ? there : here, writes ? here : there, 2 * size);
            continue;
        }
        // Without a branch for each pixel: one that is not covered goes to the same place instead.
        RASTER_UNROLL
        for (size_t pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++, here += size) {
            uint8_t *texel = covered >> pixel & 1
                                 ? there + pixel / 2 * image.row_pitch + pixel % 2 * size
                                 : here;
            memmove(writes ? texel : here, writes ? here : texel, size);
        }
    }
}

ASSAY_INLINE void move_sized(size_t size, plane image, const span *part, bool writes,
                             uint8_t *packed, texel_words *words) {
    const size_t lane_count = part->vector_count * ASSAY_LANES;
    if (size == sizeof(uint32_t)) {
        move_texels(size, image, part, writes, (uint8_t *)words->planes[0]);
    } else if (writes) {
        raster_move_words(size, packed, lane_count, true, (uint32_t *)words->planes, CHUNK_LANES);
        move_texels(size, image, part, true, packed);
    } else {
        move_texels(size, image, part, false, packed);
        raster_move_words(size, packed, lane_count, false, (uint32_t *)words->planes, CHUNK_LANES);
    }
}

/// Lanes that are not moved keep what they had, which nothing reads.
ASSAY_INLINE void move(size_t size, plane image, const span *part, bool writes,
                       texel_words *words) {
    _Alignas(vu32) uint8_t packed[CHUNK_LANES * RASTER_MAX_TEXEL_SIZE];
    __asm__("" : "=m"(packed));
    switch (size) {
    case 1: move_sized(1, image, part, writes, packed, words); break;
    case 2: move_sized(2, image, part, writes, packed, words); break;
    case 4: move_sized(4, image, part, writes, packed, words); break;
    case 6: move_sized(6, image, part, writes, packed, words); break;
    case 8: move_sized(8, image, part, writes, packed, words); break;
    default: move_sized(RASTER_MAX_TEXEL_SIZE, image, part, writes, packed, words); break;
    }
}

// Blending

/// The colours that a factor can come from.
typedef struct operands {
    const loose_lanes *source[4]; ///< The shader's, or `clamped`.
    vf32 clamped[4][CHUNK_VECTORS], target[4][CHUNK_VECTORS];
    vf32 saturated[CHUNK_VECTORS]; ///< Only if a factor needs it.
    vf32 constant[4];
    vf32 zero;
} operands;

/// A factor, as `bias + (value with its sign flipped by flip)`. That is exactly the value for a
/// bias of -0, and exactly one minus it for a bias of 1.
typedef struct factor {
    const loose_lanes *values;
    size_t stride;
    vf32 bias;
    vu32 flip;
} factor;

ASSAY_INLINE factor find_factor(const operands *from, raster_blend_factor which, size_t channel) {
    if (which == RASTER_FACTOR_SOURCE_ALPHA_SATURATE && channel == ALPHA)
        which = RASTER_FACTOR_ONE;
    factor found = {&from->zero, 1, vf32_splat(which & 1 ? 1.0f : -0.0f),
                    vu32_splat((uint32_t)which << 31)};
    switch (which & ~1u) {
    case RASTER_FACTOR_SOURCE_COLOR: found.values = from->source[channel]; break;
    case RASTER_FACTOR_SOURCE_ALPHA: found.values = from->source[ALPHA]; break;
    case RASTER_FACTOR_TARGET_COLOR: found.values = from->target[channel]; break;
    case RASTER_FACTOR_TARGET_ALPHA: found.values = from->target[ALPHA]; break;
    case RASTER_FACTOR_SOURCE_ALPHA_SATURATE: found.values = from->saturated; break;
    case RASTER_FACTOR_CONSTANT_COLOR:
        found.values = &from->constant[channel], found.stride = 0;
        break;
    case RASTER_FACTOR_CONSTANT_ALPHA:
        found.values = &from->constant[ALPHA], found.stride = 0;
        break;
    default: found.stride = 0; break;
    }
    return found;
}

ASSAY_INLINE vf32 factor_at(const factor *weight, size_t vector) {
    return weight->bias + (vf32)((vu32)weight->values[vector * weight->stride] ^ weight->flip);
}

ASSAY_INLINE void blend_channel(const operands *from, raster_blend_equation equation,
                                size_t channel, size_t count, vf32 *restrict result) {
    const loose_lanes *source = from->source[channel];
    const vf32 *target = from->target[channel];
    const factor source_factor = find_factor(from, equation.source, channel);
    const factor target_factor = find_factor(from, equation.target, channel);
    for (size_t i = 0; i < count; i++) {
        const vf32 ours = source[i] * factor_at(&source_factor, i);
        const vf32 theirs = target[i] * factor_at(&target_factor, i);
        switch (equation.op) {
        case RASTER_BLEND_ADD: result[i] = ours + theirs; break;
        case RASTER_BLEND_SUBTRACT: result[i] = ours - theirs; break;
        case RASTER_BLEND_REVERSE_SUBTRACT: result[i] = theirs - ours; break;
        case RASTER_BLEND_MIN: result[i] = vf32_min(source[i], target[i]); break;
        case RASTER_BLEND_MAX: result[i] = vf32_max(source[i], target[i]); break;
        }
    }
}

/// Most blends are `source + target * (1 - source alpha)`, with the source weighted or not.
static void blend(const operands *from, raster_blend_equation equation, size_t channel,
                  size_t count, vf32 *restrict result) {
    const loose_lanes *source = from->source[channel], *alpha = from->source[ALPHA];
    const vf32 *target = from->target[channel];
    const bool is_over =
        equation.op == RASTER_BLEND_ADD && equation.target == RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA;
    if (is_over && equation.source == RASTER_FACTOR_SOURCE_ALPHA) {
        for (size_t i = 0; i < count; i++)
            result[i] = source[i] * alpha[i] + target[i] * (1 - alpha[i]);
    } else if (is_over && equation.source == RASTER_FACTOR_ONE) {
        for (size_t i = 0; i < count; i++)
            result[i] = source[i] + target[i] * (1 - alpha[i]);
    } else {
        blend_channel(from, equation, channel, count, result);
    }
}

static void read_sources(const raster_format_info *format, const raster_blend_state *state,
                         const span *part, operands *restrict into) {
    const bool clamps = format->kind != RASTER_KIND_FLOAT;
    into->zero = vf32_splat(0);
    for (size_t channel = 0; channel < 4; channel++) {
        const vf32 constant = vf32_splat(state->constant[channel]);
        into->constant[channel] = clamps ? vf32_clamp(constant, 0, 1) : constant;
        const loose_lanes *given = part->colors[channel];
        into->source[channel] = clamps ? into->clamped[channel] : given;
        for (size_t i = 0, count = part->vector_count; clamps && i < count; i++)
            into->clamped[channel][i] = vf32_clamp(given[i], 0, 1);
    }
}

static void read_targets(const raster_format_info *format, unsigned stored,
                         const raster_blend_state *state, const texel_words *old, size_t count,
                         operands *restrict into) {
    loose_lanes *const targets[4] = {into->target[0], into->target[1], into->target[2],
                                     into->target[3]};
    ASSAY_KERNEL(raster_decode_lanes)
    (format, stored, old->planes[0], CHUNK_VECTORS, count, targets);
    for (size_t i = 0; format->channels[ALPHA].bits == 0 && i < count; i++)
        into->target[ALPHA][i] = vf32_splat(1);
    const bool saturates = state->color.source == RASTER_FACTOR_SOURCE_ALPHA_SATURATE ||
                           state->color.target == RASTER_FACTOR_SOURCE_ALPHA_SATURATE;
    for (size_t i = 0; saturates && i < count; i++)
        into->saturated[i] = vf32_min(into->source[ALPHA][i], 1 - into->target[ALPHA][i]);
}

// Writing

/// What is the same for every span of a queue.
typedef struct writer {
    const raster_tile *tile;
    const raster_image *image;
    const raster_format_info *format;
    const raster_blend_state *blend; ///< NULL if nothing is blended.
    unsigned stored;                 ///< The channels that the format has.
    unsigned channels;               ///< Those of them that are written.
    uint32_t kept_bits[RASTER_TEXEL_WORDS];
} writer;

static plane plane_of(const writer *how, uint32_t sample) {
    const raster_area area = how->tile->area;
    const raster_image *image = how->image;
    return (plane){image->texels + sample * image->sample_pitch +
                       (size_t)area.y0 * image->row_pitch + (size_t)area.x0 * how->format->size,
                   image->row_pitch, (area.x1 | area.y1) % 2 == 0,
                   RASTER_COVERAGE_SHIFT + RASTER_QUAD_PIXELS * sample};
}

/// Turns the old texels into the new. `colors` holds the sources, if they are blended.
static void find_texels(const writer *how, const span *part, operands *colors, texel_words *words) {
    const raster_format_info *format = how->format;
    const size_t count = part->vector_count;
    if (how->blend)
        read_targets(format, how->stored, how->blend, words, count, colors);
    for (size_t word = 0; word * sizeof(uint32_t) < format->size; word++)
        for (size_t i = 0; i < count; i++)
            words->planes[word][i] &= how->kept_bits[word];
    vf32 blended[4][CHUNK_VECTORS];
    const loose_lanes *const results[4] = {blended[0], blended[1], blended[2], blended[3]};
    FOR_EACH_CHANNEL(how->blend ? how->channels : 0) {
        blend(colors, c == ALPHA ? how->blend->alpha : how->blend->color, c, count, blended[c]);
    }
    ASSAY_KERNEL(raster_encode_lanes)
    (format, how->channels, how->blend ? results : part->colors, count, words->planes[0],
     CHUNK_VECTORS);
}

static void locate_quads(const writer *how, span *part) {
    const int32_t size = how->format->size, pitch = (int32_t)how->image->row_pitch;
    vu32 missing = {0};
    for (size_t i = 0; i < part->end; i += ASSAY_LANES) {
        const vu32 quads = vu32_load(part->quads + i);
        const vi32 index = (vi32)(quads & RASTER_QUAD_INDEX_MASK);
        vi32_store(part->offsets + i, (index >> RASTER_TILE_BITS & ~1) * pitch +
                                          (index >> 1 & (RASTER_TILE_SIZE - 1)) * size);
        missing |= ~quads & (vu32)(vi32_iota() < (int32_t)(part->end - i));
    }
    part->shared_coverage = UINT32_MAX;
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        part->shared_coverage &= ~missing[lane];
}

static void write_span(const writer *how, const span *part, texel_words *words) {
    const bool reads = how->blend || how->channels != how->stored;
    operands colors;
    if (how->blend)
        read_sources(how->format, how->blend, part, &colors);
    for (uint32_t sample = 0; sample < how->tile->layout->samples; sample++) {
        if (reads)
            move(how->format->size, plane_of(how, sample), part, false, words);
        if (reads || sample == 0)
            find_texels(how, part, &colors, words);
        move(how->format->size, plane_of(how, sample), part, true, words);
    }
}

/// The first of a chunk's quads from `known` on that covers a sample of an earlier one from `first`
/// on, or `end`.
static size_t find_overlap(const raster_quad *chunk, size_t first, size_t known, size_t end) {
    for (size_t i = known; i < end; i++) {
        uint32_t overlaps = 0;
        RASTER_UNROLL
        for (size_t at = 0; at < CHUNK_QUADS; at += ASSAY_LANES) {
            const vu32 others = vu32_load(chunk + at);
            overlaps |= vi32_mask_bits((((others ^ chunk[i]) & RASTER_QUAD_INDEX_MASK) == 0) &
                                       ((others & chunk[i]) >> RASTER_COVERAGE_SHIFT != 0))
                        << at;
        }
        if (overlaps & ((1u << i) - (1u << first)))
            return i;
    }
    return end;
}

static writer writer_for(const raster_tile *tile, uint32_t layer) {
    const raster_draw_state *draw = &tile->command->draw;
    const raster_image *image = &tile->layout->layers[layer].image;
    writer how = {tile, image, raster_format_describe(image->format)};
    if (draw->blend.enabled && !raster_format_is_integer(how.format))
        how.blend = &draw->blend;
    for (size_t channel = 0; channel < 4; channel++) {
        const raster_channel place = how.format->channels[channel];
        how.stored |= (unsigned)(place.bits != 0) << channel;
        if (place.bits != 0 && draw->channels >> channel & 1) {
            how.channels |= 1u << channel;
        } else if (place.bits != 0) {
            how.kept_bits[place.shift / 32] |= channel_max(place.bits) << place.shift % 32;
        }
    }
    return how;
}

void ASSAY_KERNEL(raster_write_in_place)(raster_tile *tile, uint32_t layer,
                                         const raster_scalar *const colors[4]) {
    const raster_queue *queue = &tile->queue;
    const raster_run *run = queue->runs;
    const writer how = writer_for(tile, layer);
    span part;
    texel_words words;
    __asm__("" : "=m"(words)); // any bits will do, and clearing them would take a tenth of the time
    for (size_t first = 0, end; first < queue->quad_count; first = end) {
        const size_t chunk = first - first % CHUNK_QUADS,
                     start = first - first % RASTER_VECTOR_QUADS;
        end = ASSAY_MIN(chunk + CHUNK_QUADS, queue->quad_count);
        while (run->first + run->count <= first)
            run++;
        if (how.blend || how.channels != how.stored) // the quads of one run are distinct
            end = chunk + find_overlap(queue->quads + chunk, first - chunk,
                                       run->first + run->count - chunk, end - chunk);
        part.quads = queue->quads + start;
        part.first = first - start;
        part.end = end - start;
        part.vector_count = (part.end + RASTER_VECTOR_QUADS - 1) / RASTER_VECTOR_QUADS;
        for (size_t channel = 0; channel < 4; channel++)
            part.colors[channel] =
                (const loose_lanes *)(colors[channel] + start * RASTER_QUAD_PIXELS);
        locate_quads(&how, &part);
        write_span(&how, &part, &words);
    }
}
