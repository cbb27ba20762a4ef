/// Finds the sprites of a tile that later, opaque rectangles hide, by walking its list backwards.
///
/// Only a fused primitive that does nothing but blend can be left out: its counts follow from its
/// coverage, and it has nothing to report.
#include "tile/colors.h"

enum {
    /// Proving that a smaller rectangle is opaque costs more than it can save.
    LEAST_PIXELS = 256,
    MOST_TEXELS_PER_PIXEL = 2,
    CELLS = 8, ///< Along a side of the tile.
    CELL_SIZE = RASTER_TILE_SIZE / CELLS,
    ALPHA = 3,
};

/// A bit for each pixel of the tile that later primitives replace.
typedef struct cover {
    uint64_t rows[RASTER_TILE_SIZE];
    bool is_any;
} cover;

static uint64_t columns_of(raster_area area) {
    return UINT64_MAX >> (RASTER_TILE_SIZE - (area.x1 - area.x0)) << area.x0;
}

static bool is_covered(const cover *later, raster_area area) {
    const uint64_t columns = columns_of(area);
    for (int32_t y = area.y0; y < area.y1; y++)
        if (columns & ~later->rows[y])
            return false;
    return true;
}

/// Finds the first and last texel with any weight along an axis, for the pixels from `from` to `to`
/// of a rectangle. False if those between them may not be all that is read.
ASSAY_INLINE bool find_texels(const raster_sampler *sampler, const raster_form *form,
                              const raster_primitive *primitive, int axis, int32_t from, int32_t to,
                              int32_t texels[2]) {
    const raster_planes *planes = primitive->planes;
    const float step = axis == 0 ? planes->dx[RASTER_CHANNEL_U] : planes->dy[RASTER_CHANNEL_V];
    const vi32 ends =
        vi32_select((vi32_iota() & 1) == (step < 0), vi32_splat(from), vi32_splat(to));
    const vf32 at =
        raster_limit_coordinate(form, raster_primitive_tint(primitive), axis,
                                planes->c[RASTER_CHANNEL_U + axis] + step * vf32_from_int(ends));
    const raster_taps taps = raster_upright_taps(sampler, axis, at);
    const vi32 last = vi32_select(taps.weight != 0, taps.second, taps.first);
    texels[0] = taps.first[0];
    texels[1] = last[1];
    const bool may_wrap =
        sampler->state.wrap[axis] != RASTER_WRAP_CLAMP &&
        !(at[0] >= 0 && at[1] < 1 && taps.first[0] <= last[0] && taps.first[1] <= last[1]);
    return at[0] <= at[1] && !may_wrap;
}

static bool are_opaque(const raster_image *image, const int32_t x[2], const int32_t y[2]) {
    for (int32_t row = y[0]; row <= y[1]; row++) {
        const uint8_t *texels = image->texels + (size_t)row * image->row_pitch;
        vi32 clear = {0};
        for (int32_t column = x[0]; column <= x[1]; column += ASSAY_LANES)
            clear |= (vu32_load(texels + column * sizeof(uint32_t)) >> 24 != UINT8_MAX) &
                     (vi32_iota() <= x[1] - column);
        if (vi32_mask_bits(clear))
            return false;
    }
    return true;
}

static bool has_opaque_tint(const raster_form *form, const raster_primitive *primitive) {
    const raster_tint *tint = raster_primitive_tint(primitive);
    if (primitive->flags & RASTER_PRIMITIVE_BYTE_TINT)
        return tint->bytes >> 24 == UINT8_MAX;
    return tint->before[ALPHA] == 1 && (!form->tints_after || tint->after[ALPHA] == 1);
}

/// Whether an upright rectangle has an alpha of 1 all over `area`, which is relative to the tile.
static bool is_opaque(const raster_tile *tile, const raster_draw_state *draw,
                      const raster_primitive *primitive, raster_area area) {
    const raster_form *form = raster_form_of(draw, primitive);
    if (!has_opaque_tint(form, primitive))
        return false;
    if (!form->textured || form->swizzle[ALPHA] == RASTER_TEXEL_ONE)
        return true;
    const raster_sampler *sampler = draw->bindings.samplers[primitive->sampler];
    if (sampler->view.swizzle[form->swizzle[ALPHA]] == RASTER_SWIZZLE_ONE)
        return true;
    const int32_t left = tile->area.x0 - primitive->origin_x,
                  top = tile->area.y0 - primitive->origin_y;
    int32_t x[2], y[2];
    return sampler->is_rgba8 && form->swizzle[ALPHA] == ALPHA &&
           find_texels(sampler, form, primitive, 0, left + area.x0, left + area.x1 - 1, x) &&
           find_texels(sampler, form, primitive, 1, top + area.y0, top + area.y1 - 1, y) &&
           (x[1] - x[0]) * (y[1] - y[0]) <=
               MOST_TEXELS_PER_PIXEL * (area.x1 - area.x0) * (area.y1 - area.y0) &&
           are_opaque(sampler->view.images, x, y);
}

static bool hides(const raster_tile *tile, const raster_draw_state *draw,
                  const raster_primitive *primitive, raster_area area) {
    if (primitive->flags & RASTER_PRIMITIVE_EDGES || !(draw->color_targets & 1) ||
        (area.x1 - area.x0) * (area.y1 - area.y0) < LEAST_PIXELS)
        return false;
    return draw->overwrites || (draw->overwrites_if_opaque && raster_is_upright(draw, primitive) &&
                                is_opaque(tile, draw, primitive, area));
}

/// A bit for each cell of the tile from (x0, y0) up to (x1, y1), which count in cells.
static uint64_t cells_of(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    const uint64_t first_column = UINT64_MAX / UINT8_MAX;
    return x0 >= x1 || y0 >= y1
               ? 0
               : ((1u << x1) - (1u << x0)) * (first_column >> CELLS * (CELLS - (y1 - y0)))
                     << CELLS * y0;
}

/// The first entry of a tile that lies over an earlier sprite, as one of a map's first layer does
/// not; or NULL. None before it can hide anything.
static const uint32_t *find_overdraw(const raster_tile *tile, const raster_batch *batch,
                                     const raster_bins *bins, uint32_t number) {
    uint64_t touched = 0;
    for (uint32_t slice = 0; slice < bins->slice_count; slice++) {
        const uint32_t *starts = bins->starts[slice];
        for (uint32_t i = starts[number]; i < starts[number + 1]; i++) {
            const raster_primitive *primitive = raster_primitive_at(batch, bins->entries[i]);
            const raster_area at = raster_area_in_tile(tile, primitive);
            const int32_t up = CELL_SIZE - 1;
            if (touched & cells_of((at.x0 + up) / CELL_SIZE, (at.y0 + up) / CELL_SIZE,
                                   at.x1 / CELL_SIZE, at.y1 / CELL_SIZE))
                return &bins->entries[i];
            if (primitive->flags & RASTER_PRIMITIVE_FUSED)
                touched |= cells_of(at.x0 / CELL_SIZE, at.y0 / CELL_SIZE, (at.x1 + up) / CELL_SIZE,
                                    (at.y1 + up) / CELL_SIZE);
        }
    }
    return NULL;
}

void ASSAY_KERNEL(raster_mark_hidden)(const raster_tile *tile, const raster_batch *batch,
                                      raster_bins *bins, uint32_t number) {
    const uint32_t *overdraw = find_overdraw(tile, batch, bins, number);
    if (!overdraw)
        return;
    cover later = {0};
    for (uint32_t slice = bins->slice_count; slice-- > 0;) {
        const uint32_t *starts = bins->starts[slice];
        for (uint32_t i = starts[number + 1]; i-- > starts[number];) {
            const raster_primitive *primitive = raster_primitive_at(batch, bins->entries[i]);
            const raster_command *command = &batch->commands[primitive->command];
            const bool may_hide = overdraw != NULL;
            overdraw = overdraw == &bins->entries[i] ? NULL : overdraw;
            if (!may_hide && !later.is_any)
                return;
            if (command->is_clear || (!later.is_any && primitive->flags & RASTER_PRIMITIVE_EDGES))
                continue;
            const raster_area area = raster_area_in_tile(tile, primitive);
            if (later.is_any && primitive->flags & RASTER_PRIMITIVE_FUSED &&
                command->draw.only_blends && is_covered(&later, area)) {
                bins->entries[i] |= RASTER_ENTRY_HIDDEN;
            } else if (may_hide && hides(tile, &command->draw, primitive, area)) {
                later.is_any = true;
                for (int32_t y = area.y0; y < area.y1; y++)
                    later.rows[y] |= columns_of(area);
            }
        }
    }
}
