/// The fused path for rectangles whose u follows x alone, and v y alone: most of any 2D frame.
///
/// Each row and each column finds its texels once. The pixels of a strip then lie close together in
/// two rows of the image, so they are picked out of plain loads, and nothing is gathered.
#include "tile/colors.h"

/// The texels of each row of the rectangle, from the even row at or before its first.
typedef struct row_taps {
    size_t count;                                 ///< Even.
    bool blends;                                  ///< Some weight is not zero.
    _Alignas(64) int32_t first[RASTER_TILE_SIZE]; ///< Bytes into the image.
    int32_t second[RASTER_TILE_SIZE];
    uint32_t weights[RASTER_TILE_SIZE]; ///< As raster_byte_weights gives them.
} row_taps;

/// Where the lanes of a strip find their texels, within rows that start at `texels`.
typedef struct strip_taps {
    const uint8_t *texels;
    vi32 first, second;
    vu16 weights;
    int32_t texel_size;
} strip_taps;

/// What a textured rectangle samples.
typedef struct source {
    const raster_sampler *sampler;
    const raster_form *form;
    const raster_primitive *primitive;
} source;

ASSAY_INLINE raster_taps find_taps(source from, int axis, vf32 coordinate) {
    return raster_upright_taps(from.sampler, axis,
                               raster_limit_coordinate(from.form,
                                                       raster_primitive_tint(from.primitive), axis,
                                                       coordinate));
}

/// `y` is the first row, from the primitive's origin.
ASSAY_INLINE void find_rows(source from, int32_t y, row_taps *rows) {
    const raster_planes *planes = from.primitive->planes;
    const int32_t pitch = (int32_t)from.sampler->view.images->row_pitch;
    vi32 weights = {0};
    for (size_t row = 0; row < rows->count; row += ASSAY_LANES) {
        const vf32 place = vf32_from_int(vi32_iota() + (y + (int32_t)row));
        const raster_taps taps =
            find_taps(from, 1, planes->c[RASTER_CHANNEL_V] + planes->dy[RASTER_CHANNEL_V] * place);
        vi32_store(rows->first + row, taps.first * pitch);
        vi32_store(rows->second + row, taps.second * pitch);
        vu16_store(rows->weights + row, raster_byte_weights(taps.weight));
        weights |= taps.weight;
    }
    rows->blends = vi32_mask_bits(weights != 0) != 0;
}

/// One value in the upper pixels of each quad, and the next in the lower ones.
ASSAY_INLINE vu32 by_row(const void *pair) {
    const uint32_t *values = pair;
    return vu32_select(-(vi32_iota() >> 1 & 1), vu32_splat(values[1]), vu32_splat(values[0]));
}

/// A vector of texels of 1, 2 or 4 bytes, each in a lane.
ASSAY_INLINE vu32 load_row(const uint8_t *texels, int32_t texel_size) {
    typedef uint8_t bytes __attribute__((vector_size(ASSAY_LANES), aligned(1)));
    typedef uint16_t pairs __attribute__((vector_size(2 * ASSAY_LANES), aligned(1)));
    if (texel_size == sizeof(uint32_t))
        return vu32_load(texels);
#if defined(ASSAY_KERNEL_AVX2) // the compiler would widen each half by itself
    return texel_size == 1 ? (vu32)_mm256_cvtepu8_epi32(_mm_loadu_si64((const bytes *)texels))
                           : (vu32)_mm256_cvtepu16_epi32((__m128i) * (const pairs *)texels);
#else
    return texel_size == 1 ? __builtin_convertvector(*(const bytes *)texels, vu32)
                           : __builtin_convertvector(*(const pairs *)texels, vu32);
#endif
}

/// Reads texels from a pair of rows. In a window, `columns` are lanes of the two rows' vectors.
ASSAY_INLINE raster_split_bytes read(const strip_taps *strip, const int32_t *rows, vi32 columns,
                                     bool in_window) {
    const uint8_t *texels = strip->texels;
    if (!in_window)
        return raster_split(
            raster_gather(texels, (vi32)by_row(rows) + columns * strip->texel_size));
    return raster_split(raster_pick_words(load_row(texels + rows[0], strip->texel_size),
                                          load_row(texels + rows[1], strip->texel_size), columns));
}

ASSAY_INLINE raster_split_bytes filter_row(const strip_taps *strip, const int32_t *rows,
                                           bool in_window) {
    return raster_mix_bytes(read(strip, rows, strip->first, in_window),
                            read(strip, rows, strip->second, in_window), strip->weights);
}

ASSAY_INLINE void sample_rows(strip_taps strip, const row_taps *rows, bool in_window, bool blends,
                              raster_colors *restrict colors) {
    for (size_t row = 0, count = rows->count; row < count; row += 2) {
        raster_colors_store(
            colors, row * RASTER_STRIP_WIDTH,
            blends ? raster_mix_bytes(filter_row(&strip, rows->first + row, in_window),
                                      filter_row(&strip, rows->second + row, in_window),
                                      (vu16)by_row(rows->weights + row))
                   : read(&strip, rows->first + row, strip.first, in_window));
    }
}

/// `x` is the strip's first column, from the primitive's origin.
ASSAY_INLINE void sample_strip(source from, int32_t x, const row_taps *rows, int32_t texel_size,
                               raster_colors *colors) {
    const raster_planes *planes = from.primitive->planes;
    const vf32 place = vf32_from_int(raster_strip_columns() + x);
    const raster_taps taps =
        find_taps(from, 0, planes->c[RASTER_CHANNEL_U] + planes->dx[RASTER_CHANNEL_U] * place);
    const bool blends = rows->blends || vi32_mask_bits(taps.weight != 0) != 0;
    const uint8_t *texels = from.sampler->view.images->texels;
    const vu16 weights = raster_byte_weights(taps.weight);

    const int32_t left = ASSAY_MIN(taps.first[0], taps.first[ASSAY_LANES - 1]);
    const vi32 first = taps.first - left, second = taps.second - left;
    const vi32 lower = (vi32_iota() >> 1 & 1) * ASSAY_LANES;
    const strip_taps window = {texels + left * texel_size, first + lower, second + lower, weights,
                               texel_size};
    const strip_taps anywhere = {texels, taps.first, taps.second, weights, texel_size};
    if (texel_size == 3 || vi32_mask_bits(((first | second) & -ASSAY_LANES) != 0))
        sample_rows(anywhere, rows, false, blends, colors);
    else if (blends)
        sample_rows(window, rows, true, true, colors);
    else
        sample_rows(window, rows, true, false, colors);
}

static void sample_other_strip(source from, int32_t x, const row_taps *rows,
                               raster_colors *colors) {
    sample_strip(from, x, rows, from.sampler->format->size, colors);
    ASSAY_KERNEL(raster_arrange_bytes)(from.sampler, colors, rows->count * RASTER_STRIP_WIDTH);
}

void ASSAY_KERNEL(raster_draw_upright)(raster_tile *tile, const raster_primitive *primitive,
                                       const raster_area *area) {
    const raster_form *form = raster_form_of(&tile->command->draw, primitive);
    source from = {NULL, form, primitive};
    const int32_t top = area->y0 & ~1;
    raster_colors colors;
    row_taps rows;
    rows.count = (size_t)(area->y1 - top + 1) & ~(size_t)1;
    const size_t lane_count = rows.count * RASTER_STRIP_WIDTH;
    if (form->textured) {
        from.sampler = tile->command->draw.bindings.samplers[primitive->sampler];
        find_rows(from, tile->area.y0 + top - primitive->origin_y, &rows);
    } else {
        ASSAY_KERNEL(raster_fill_solid)(form, primitive, &colors, lane_count);
    }
    for (int32_t x = area->x0 & ~1; x < area->x1; x += RASTER_STRIP_WIDTH) {
        if (from.sampler) {
            const int32_t column = tile->area.x0 + x - primitive->origin_x;
            if (from.sampler->is_rgba8)
                sample_strip(from, column, &rows, sizeof(uint32_t), &colors);
            else
                sample_other_strip(from, column, &rows, &colors);
            ASSAY_KERNEL(raster_apply_tint)(form, primitive, &colors, lane_count);
        }
        ASSAY_KERNEL(raster_write_strip)(tile, x, area, &colors);
    }
}
