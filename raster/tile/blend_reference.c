/// Writes to the colour formats that are drawn in place, blending them in float32. This file
/// defines the bits; in_place.kernel.c reproduces them.
#include "tile/tile.h"

enum {
    ALPHA = 3,
    STRIP_QUADS = 16,
    STRIP_LANES = STRIP_QUADS * RASTER_QUAD_PIXELS,
};

/// The covered pixels of one sample of some quads, side by side.
typedef struct strip {
    size_t count;
    uint8_t *addresses[STRIP_LANES];
    uint8_t texels[STRIP_LANES * RASTER_MAX_TEXEL_SIZE];
    raster_scalar source[4][STRIP_LANES], target[4][STRIP_LANES], result[4][STRIP_LANES];
} strip;

/// NaN gives 0.
static float saturate(float value) {
    return ASSAY_CLAMP(value, 0.0f, 1.0f);
}

static void find_factors(const strip *pixels, const float constant[4], raster_blend_factor factor,
                         int channel, float *factors) {
    const size_t count = pixels->count;
    const raster_scalar *from = NULL;
    float fixed = 0.0f;
    switch (factor & ~1u) {
    case RASTER_FACTOR_SOURCE_COLOR: from = pixels->source[channel]; break;
    case RASTER_FACTOR_SOURCE_ALPHA: from = pixels->source[ALPHA]; break;
    case RASTER_FACTOR_TARGET_COLOR: from = pixels->target[channel]; break;
    case RASTER_FACTOR_TARGET_ALPHA: from = pixels->target[ALPHA]; break;
    case RASTER_FACTOR_CONSTANT_COLOR: fixed = constant[channel]; break;
    case RASTER_FACTOR_CONSTANT_ALPHA: fixed = constant[ALPHA]; break;
    case RASTER_FACTOR_SOURCE_ALPHA_SATURATE:
        for (size_t i = 0; i < count; i++) {
            const float room = 1.0f - pixels->target[ALPHA][i].f;
            factors[i] = channel == ALPHA ? 1.0f : ASSAY_MIN(pixels->source[ALPHA][i].f, room);
        }
        return;
    default: break;
    }
    for (size_t i = 0; i < count; i++) {
        const float value = from ? from[i].f : fixed;
        factors[i] = factor & 1 ? 1.0f - value : value;
    }
}

static void blend_channel(strip *pixels, const float constant[4], raster_blend_equation equation,
                          int channel) {
    float source_factors[STRIP_LANES], target_factors[STRIP_LANES];
    find_factors(pixels, constant, equation.source, channel, source_factors);
    find_factors(pixels, constant, equation.target, channel, target_factors);
    for (size_t i = 0; i < pixels->count; i++) {
        const float source = pixels->source[channel][i].f, target = pixels->target[channel][i].f;
        const float ours = source * source_factors[i], theirs = target * target_factors[i];
        float *result = &pixels->result[channel][i].f;
        switch (equation.op) {
        case RASTER_BLEND_ADD: *result = ours + theirs; break;
        case RASTER_BLEND_SUBTRACT: *result = ours - theirs; break;
        case RASTER_BLEND_REVERSE_SUBTRACT: *result = theirs - ours; break;
        case RASTER_BLEND_MIN: *result = ASSAY_MIN(source, target); break;
        case RASTER_BLEND_MAX: *result = ASSAY_MAX(source, target); break;
        }
    }
}

static void blend(strip *pixels, const raster_layer *layer, const raster_blend_state *state) {
    const raster_format format = layer->image.format;
    for (size_t i = 0; i < pixels->count; i++)
        memcpy(pixels->texels + i * layer->texel_size, pixels->addresses[i], layer->texel_size);
    raster_scalar *const target[4] = {pixels->target[0], pixels->target[1], pixels->target[2],
                                      pixels->target[3]};
    raster_format_decode(format, pixels->texels, pixels->count, target);

    const bool clamps = raster_format_describe(format)->kind != RASTER_KIND_FLOAT;
    float constant[4];
    for (int channel = 0; channel < 4; channel++) {
        constant[channel] = clamps ? saturate(state->constant[channel]) : state->constant[channel];
        for (size_t i = 0; clamps && i < pixels->count; i++)
            pixels->source[channel][i].f = saturate(pixels->source[channel][i].f);
    }
    for (int channel = 0; channel < 4; channel++)
        blend_channel(pixels, constant, channel == ALPHA ? state->alpha : state->color, channel);
}

static void write_texels(const strip *pixels, const raster_layer *layer, uint32_t channels) {
    const size_t size = layer->texel_size;
    if (channels == RASTER_CHANNEL_ALL) {
        for (size_t i = 0; i < pixels->count; i++)
            memcpy(pixels->addresses[i], pixels->texels + i * size, size);
        return;
    }
    uint8_t mask[RASTER_MAX_TEXEL_SIZE];
    raster_format_write_mask(layer->image.format, channels, mask);
    for (size_t i = 0; i < pixels->count; i++) {
        uint8_t *old = pixels->addresses[i];
        for (size_t byte = 0; byte < size; byte++)
            old[byte] ^= (old[byte] ^ pixels->texels[i * size + byte]) & mask[byte];
    }
}

static void collect(strip *pixels, const raster_tile *tile, const raster_layer *layer,
                    uint32_t sample, const raster_quad *quads, uint32_t first, uint32_t end,
                    const raster_scalar *const colors[4]) {
    uint8_t *plane = layer->image.texels + sample * layer->image.sample_pitch;
    size_t found = 0;
    for (uint32_t lane = first * RASTER_QUAD_PIXELS; lane < end * RASTER_QUAD_PIXELS; lane++) {
        const raster_quad quad = quads[lane / RASTER_QUAD_PIXELS];
        const uint32_t pixel = lane % RASTER_QUAD_PIXELS;
        if (!(quad & raster_coverage_bit(sample, pixel)))
            continue;
        pixels->addresses[found] =
            plane + (size_t)raster_quad_y(tile, quad, pixel) * layer->image.row_pitch +
            (size_t)raster_quad_x(tile, quad, pixel) * layer->texel_size;
        for (int channel = 0; channel < 4; channel++)
            pixels->source[channel][found] = colors[channel][lane];
        found++;
    }
    pixels->count = found;
}

void raster_tile_write_reference(const raster_tile *tile, uint32_t layer, const raster_quad *quads,
                                 uint32_t count, const raster_scalar *const colors[4]) {
    const raster_draw_state *draw = &tile->command->draw;
    const raster_layer *to = &tile->layout->layers[layer];
    const bool blends =
        draw->blend.enabled && !raster_format_is_integer(raster_format_describe(to->image.format));
    strip pixels;
    const raster_scalar *written[4];
    for (int channel = 0; channel < 4; channel++)
        written[channel] = blends ? pixels.result[channel] : pixels.source[channel];

    for (uint32_t sample = 0; sample < tile->layout->samples; sample++) {
        for (uint32_t first = 0; first < count; first += STRIP_QUADS) {
            collect(&pixels, tile, to, sample, quads, first, ASSAY_MIN(first + STRIP_QUADS, count),
                    colors);
            if (blends)
                blend(&pixels, to, &draw->blend);
            raster_format_encode(to->image.format, written, pixels.count, pixels.texels);
            write_texels(&pixels, to, draw->channels);
        }
    }
}
