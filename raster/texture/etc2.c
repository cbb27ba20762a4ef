// Decodes ETC2 and EAC blocks (OpenGL ES 3.0, appendix C.1).
//
// A block is one big-endian 64-bit word, and the bit numbers below are the specification's. Within
// a block, texels are numbered down each column in turn.
#include "raster/image.h"
#include "texture/channel.h"

enum {
    BLOCK_TEXELS = RASTER_BLOCK_SIDE * RASTER_BLOCK_SIDE,
    WORD_BYTES = 8
};

/// With punch-through alpha, the index that makes a texel transparent.
enum {
    TRANSPARENT_INDEX = 2
};

/// The range of EAC's 11-bit values.
enum {
    EAC_UNSIGNED_MAX = 2047,
    EAC_SIGNED_MAX = 1023
};

/// Four bytes a texel: RGBA, or two 16-bit channels.
typedef struct decoded_block {
    uint8_t texels[BLOCK_TEXELS][4];
} decoded_block;

typedef struct color {
    int32_t rgb[3];
} color;

/// The four colours that the texels of a block, or of half of it, choose from.
typedef struct palette {
    color colors[4];
} palette;

static const uint8_t intensity_steps[8][2] = {
    {2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183},
};

static const uint8_t paint_distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/// The upper half of each row of EAC modifiers; the lower half is -1 minus these.
static const uint8_t eac_steps[16][4] = {
    {2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10},
    {3, 6, 7, 10}, {2, 4, 7, 10}, {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
    {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8},
};

static uint64_t read_word(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < WORD_BYTES; i++) {
        word = word << 8 | bytes[i];
    }
    return word;
}

/// Bits `high` down to `low`.
static int32_t field(uint64_t word, int high, int low) {
    return (int32_t)(word >> low & channel_max((unsigned)(high - low + 1)));
}

/// Widens a value by repeating its top bits.
static int32_t replicate(int32_t value, int from_bits, int to_bits) {
    return value << (to_bits - from_bits) | value >> (2 * from_bits - to_bits);
}

static color color_444(int32_t red, int32_t green, int32_t blue) {
    return (color){{replicate(red, 4, 8), replicate(green, 4, 8), replicate(blue, 4, 8)}};
}

static color color_676(int32_t red, int32_t green, int32_t blue) {
    return (color){{replicate(red, 6, 8), replicate(green, 7, 8), replicate(blue, 6, 8)}};
}

static color brighten(color base, int32_t step) {
    return (color){{base.rgb[0] + step, base.rgb[1] + step, base.rgb[2] + step}};
}

static void store_color(color value, uint8_t texel[4]) {
    for (int c = 0; c < 3; c++) {
        texel[c] = (uint8_t)clamp_int(value.rgb[c], 0, UINT8_MAX);
    }
    texel[3] = UINT8_MAX;
}

/// The second half's 5-bit channel in differential mode. Out of range, it selects another mode.
static int32_t second_base(uint64_t word, int channel) {
    const int top = 63 - 8 * channel;
    return field(word, top, top - 4) + sign_extend((uint32_t)field(word, top - 5, top - 7), 3);
}

static bool overflows(uint64_t word, int channel) {
    return second_base(word, channel) < 0 || second_base(word, channel) > 31;
}

/// The individual and differential modes: each half has a base colour and a row of intensities.
static palette half_palette(uint64_t word, int half, bool differential, bool opaque) {
    color base;
    for (int c = 0; c < 3; c++) {
        const int top = 63 - 8 * c;
        if (differential) {
            base.rgb[c] = replicate(half ? second_base(word, c) : field(word, top, top - 4), 5, 8);
        } else {
            base.rgb[c] = replicate(field(word, top - 4 * half, top - 4 * half - 3), 4, 8);
        }
    }
    const uint8_t *steps = intensity_steps[half ? field(word, 36, 34) : field(word, 39, 37)];
    const int32_t small = opaque ? steps[0] : 0;
    return (palette){{brighten(base, small), brighten(base, steps[1]), brighten(base, -small),
                      brighten(base, -steps[1])}};
}

static palette t_palette(uint64_t word) {
    const color lone = color_444(field(word, 60, 59) << 2 | field(word, 57, 56),
                                 field(word, 55, 52), field(word, 51, 48));
    const color spread = color_444(field(word, 47, 44), field(word, 43, 40), field(word, 39, 36));
    const int32_t distance = paint_distances[field(word, 35, 34) << 1 | field(word, 32, 32)];
    return (palette){{lone, brighten(spread, distance), spread, brighten(spread, -distance)}};
}

static int32_t rank(color value) {
    return value.rgb[0] << 16 | value.rgb[1] << 8 | value.rgb[2];
}

static palette h_palette(uint64_t word) {
    const color first =
        color_444(field(word, 62, 59), field(word, 58, 56) << 1 | field(word, 52, 52),
                  field(word, 51, 51) << 3 | field(word, 49, 47));
    const color second = color_444(field(word, 46, 43), field(word, 42, 39), field(word, 38, 35));
    // The order of the two colours is the last bit of the distance.
    const int32_t distance = paint_distances[field(word, 34, 34) << 2 | field(word, 32, 32) << 1 |
                                             (rank(first) >= rank(second))];
    return (palette){{brighten(first, distance), brighten(first, -distance),
                      brighten(second, distance), brighten(second, -distance)}};
}

static void decode_planar(uint64_t word, decoded_block *block) {
    const color origin =
        color_676(field(word, 62, 57), field(word, 56, 56) << 6 | field(word, 54, 49),
                  field(word, 48, 48) << 5 | field(word, 44, 43) << 3 | field(word, 41, 39));
    const color right = color_676(field(word, 38, 34) << 1 | field(word, 32, 32),
                                  field(word, 31, 25), field(word, 24, 19));
    const color below = color_676(field(word, 18, 13), field(word, 12, 6), field(word, 5, 0));
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const int x = i / RASTER_BLOCK_SIDE;
        const int y = i % RASTER_BLOCK_SIDE;
        color value;
        for (int c = 0; c < 3; c++) {
            const int32_t base = origin.rgb[c];
            value.rgb[c] =
                base + ((x * (right.rgb[c] - base) + y * (below.rgb[c] - base) + 2) >> 2);
        }
        store_color(value, block->texels[i]);
    }
}

static void decode_color(uint64_t word, bool punch_through, decoded_block *block) {
    // Punch-through gives up the individual mode, and uses its bit to mark opaque blocks.
    const bool differential = punch_through || field(word, 33, 33);
    const bool opaque = !punch_through || field(word, 33, 33);
    palette halves[2];
    if (differential && overflows(word, 0)) {
        halves[0] = halves[1] = t_palette(word);
    } else if (differential && overflows(word, 1)) {
        halves[0] = halves[1] = h_palette(word);
    } else if (differential && overflows(word, 2)) {
        decode_planar(word, block);
        return;
    } else {
        halves[0] = half_palette(word, 0, differential, opaque);
        halves[1] = half_palette(word, 1, differential, opaque);
    }
    const bool stacked = field(word, 32, 32);
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const int half = (stacked ? i % RASTER_BLOCK_SIDE : i / RASTER_BLOCK_SIDE) / 2;
        const int32_t index = field(word, 16 + i, 16 + i) << 1 | field(word, i, i);
        if (opaque || index != TRANSPARENT_INDEX) {
            store_color(halves[half].colors[index], block->texels[i]);
        } else {
            memset(block->texels[i], 0, sizeof block->texels[i]);
        }
    }
}

static int32_t eac_modifier(uint64_t word, int texel) {
    const int32_t index = field(word, 47 - 3 * texel, 45 - 3 * texel);
    const int32_t step = eac_steps[field(word, 51, 48)][index % 4];
    return index < 4 ? -1 - step : step;
}

static void decode_alpha(uint64_t word, decoded_block *block) {
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const int32_t alpha = field(word, 63, 56) + field(word, 55, 52) * eac_modifier(word, i);
        block->texels[i][3] = (uint8_t)clamp_int(alpha, 0, UINT8_MAX);
    }
}

/// An 11-bit value, widened to 16 bits.
static int32_t eac_value(uint64_t word, bool is_signed, int texel) {
    const int32_t multiplier = field(word, 55, 52);
    const int32_t offset = eac_modifier(word, texel) * (multiplier ? 8 * multiplier : 1);
    const int32_t base = field(word, 63, 56);
    if (!is_signed) {
        return replicate(clamp_int(8 * base + 4 + offset, 0, EAC_UNSIGNED_MAX), 11, 16);
    }
    const int32_t signed_base = clamp_int(sign_extend((uint32_t)base, 8), -INT8_MAX, INT8_MAX);
    const int32_t value = clamp_int(8 * signed_base + offset, -EAC_SIGNED_MAX, EAC_SIGNED_MAX);
    return value < 0 ? -replicate(-value, 10, 15) : replicate(value, 10, 15);
}

static size_t block_words(raster_compression compression) {
    const bool is_double = compression == RASTER_COMPRESSION_ETC2_RGBA ||
                           compression == RASTER_COMPRESSION_EAC_RG ||
                           compression == RASTER_COMPRESSION_EAC_RG_SIGNED;
    return is_double ? 2 : 1;
}

static void decode_eac(raster_compression compression, const uint8_t *bytes, decoded_block *block) {
    const bool is_signed = compression == RASTER_COMPRESSION_EAC_R_SIGNED ||
                           compression == RASTER_COMPRESSION_EAC_RG_SIGNED;
    for (size_t channel = 0; channel < block_words(compression); channel++) {
        const uint64_t word = read_word(bytes + channel * WORD_BYTES);
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            const uint16_t value = (uint16_t)eac_value(word, is_signed, i);
            memcpy(&block->texels[i][channel * sizeof value], &value, sizeof value);
        }
    }
}

static void decode_block(raster_compression compression, const uint8_t *bytes,
                         decoded_block *block) {
    switch (compression) {
    case RASTER_COMPRESSION_ETC2_RGB:
    case RASTER_COMPRESSION_ETC2_RGB_A1:
        decode_color(read_word(bytes), compression == RASTER_COMPRESSION_ETC2_RGB_A1, block);
        break;
    case RASTER_COMPRESSION_ETC2_RGBA:
        decode_color(read_word(bytes + WORD_BYTES), false, block);
        decode_alpha(read_word(bytes), block);
        break;
    default: decode_eac(compression, bytes, block); break;
    }
}

/// Stores the part of a block at (x, y, z) that lies inside the image.
static void store_block(const raster_image *to, int32_t x, int32_t y, int32_t z,
                        const decoded_block *block) {
    const size_t size = raster_format_describe(to->format)->size;
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        const int32_t column = x + i / RASTER_BLOCK_SIDE;
        const int32_t row = y + i % RASTER_BLOCK_SIDE;
        if (column < to->width && row < to->height) {
            memcpy(raster_image_texel(to, column, row, z), block->texels[i], size);
        }
    }
}

static uint64_t blocks_along(int32_t texels) {
    return ((uint64_t)texels + RASTER_BLOCK_SIDE - 1) / RASTER_BLOCK_SIDE;
}

uint64_t raster_compressed_size(raster_compression compression, int32_t width, int32_t height,
                                int32_t layers) {
    return blocks_along(width) * blocks_along(height) * (uint64_t)layers *
           block_words(compression) * WORD_BYTES;
}

void raster_image_decompress(const raster_image *to, raster_compression compression,
                             const uint8_t *blocks) {
    for (int32_t z = 0; z < to->layers; z++) {
        for (int32_t y = 0; y < to->height; y += RASTER_BLOCK_SIDE) {
            for (int32_t x = 0; x < to->width; x += RASTER_BLOCK_SIDE) {
                decoded_block block;
                decode_block(compression, blocks, &block);
                store_block(to, x, y, z, &block);
                blocks += block_words(compression) * WORD_BYTES;
            }
        }
    }
}
