// The repeating sprite and the nine-slice. Each axis is cut into tiles by itself, and the pieces
// are the product of the two.
#include "pieces/pieces.h"

/// A frame along one axis of its texture, in texels.
typedef struct extent {
    double first, count;
    uint32_t texture_size;
} extent;

/// A length of a drawable, and the texels that fill it.
typedef struct band {
    double start, end;
    double first_texel, texel_count;
    assay_tiling tiling;
    double period; ///< the length of a tile
    double phase;  ///< how far into a pair of tiles `start` lies
    bool wraps;    ///< the sampler does the tiling
    extent frame;
} band;

/// The edges of one tile of a band.
typedef struct tile {
    float start, end, first_texel, last_texel;
} tile;

/// How many whole tiles lie before the band's start: 0 or 1.
static double skipped_tiles(const band *axis) {
    return floor(axis->phase / axis->period);
}

static double tile_count(const band *axis) {
    if (!(axis->end > axis->start && axis->texel_count > 0))
        return 0;
    if (axis->tiling == ASSAY_TILING_STRETCH || axis->wraps)
        return 1;
    return ceil((axis->phase + (axis->end - axis->start)) / axis->period) - skipped_tiles(axis);
}

static float texel_at(const band *axis, double share) {
    return (float)(axis->first_texel + share * axis->texel_count);
}

static tile tile_at(const band *axis, uint32_t index) {
    if (axis->tiling == ASSAY_TILING_STRETCH)
        return (tile){(float)axis->start, (float)axis->end, texel_at(axis, 0), texel_at(axis, 1)};
    const uint32_t number = axis->wraps ? 0 : index + (uint32_t)skipped_tiles(axis);
    const double origin = axis->start - axis->phase, own_start = origin + number * axis->period;
    const double start = fmax(own_start, axis->start);
    const double end =
        axis->wraps ? axis->end : fmin(origin + (number + 1) * axis->period, axis->end);
    const double from = (start - own_start) / axis->period, to = (end - own_start) / axis->period;
    const bool mirrored = axis->tiling == ASSAY_TILING_MIRROR && number % 2;
    return (tile){(float)start, (float)end, texel_at(axis, mirrored ? 1 - from : from),
                  texel_at(axis, mirrored ? 1 - to : to)};
}

static uint32_t margin_code(const extent *frame, double texels) {
    if (frame->count >= frame->texture_size)
        return ASSAY_PIECE_SPANS_TEXTURE;
    return (uint32_t)ASSAY_CLAMP(texels, 0, ASSAY_PIECE_SPANS_TEXTURE - 1);
}

/// A tile's two margins, at the places of the left and the right one.
static uint32_t margins_of(const band *axis, tile edges) {
    const extent *frame = &axis->frame;
    const double before = floorf(fminf(edges.first_texel, edges.last_texel)) - floor(frame->first);
    const double after =
        ceil(frame->first + frame->count) - ceilf(fmaxf(edges.first_texel, edges.last_texel));
    return (margin_code(frame, before) | margin_code(frame, after) << 2 * ASSAY_PIECE_MARGIN_BITS)
           << 1;
}

static assay_status check_tile_count(double count, const assay_resources *resources) {
    if (count <= ASSAY_MAX_TILES)
        return ASSAY_OK;
    return assay_fail(assay_resources_error(resources), ASSAY_ERROR_LIMIT,
                      "%.0f tiles are past the limit of %d for one drawable", count,
                      ASSAY_MAX_TILES);
}

static assay_status emit_tiles(assay_draw_list *list, const assay_item *item, uint32_t row,
                               const band *x, const band *y) {
    if (tile_count(x) * tile_count(y) < 1)
        return ASSAY_OK;
    const uint32_t columns = (uint32_t)tile_count(x), rows = (uint32_t)tile_count(y);
    assay_piece *next = assay_list_emit(list, item, columns * rows);
    for (uint32_t j = 0; next && j < rows; j++) {
        const tile down = tile_at(y, j);
        const uint32_t margins = margins_of(y, down) << ASSAY_PIECE_MARGIN_BITS;
        for (uint32_t i = 0; i < columns; i++) {
            const tile across = tile_at(x, i);
            *next++ = (assay_piece){
                row,
                {across.start, down.start, across.end, down.end},
                {across.first_texel, down.first_texel, across.last_texel, down.last_texel},
                margins | margins_of(x, across)};
        }
    }
    return assay_list_status(list);
}

/// Finds the description of a texture, which is one texel for the zero handle.
static assay_status describe(const assay_resources *resources, assay_texture texture,
                             assay_texture_desc *desc) {
    const assay_texture_info *info = assay_texture_query(resources, texture);
    *desc = info ? info->desc : (assay_texture_desc){.width = 1, .height = 1};
    if (info || !texture.id)
        return ASSAY_OK;
    return assay_fail(assay_resources_error(resources), ASSAY_ERROR_HANDLE,
                      "the texture has been destroyed, or is another registry's");
}

static assay_rect frame_in(const assay_texture_desc *texture, assay_rect frame) {
    const bool whole = frame.x == 0 && frame.y == 0 && frame.width == 0 && frame.height == 0;
    return whole ? (assay_rect){0, 0, (float)texture->width, (float)texture->height} : frame;
}

static assay_bounds box_of(assay_vec2 size, assay_vec2 anchor) {
    if (!(size.x > 0 && size.y > 0))
        return assay_bounds_empty();
    return assay_bounds_from_rect(
        (assay_rect){-anchor.x * size.x, -anchor.y * size.y, size.x, size.y});
}

// The repeating sprite

/// Completes a band whose `period` is still the scale of its tiles.
static band repeated(band axis, float offset, uint32_t texture_size, assay_wrap wrap) {
    axis.frame = (extent){axis.first_texel, axis.texel_count, texture_size};
    axis.period *= axis.texel_count;
    axis.phase = fmod(-offset, 2 * axis.period);
    axis.phase += axis.phase < 0 ? 2 * axis.period : 0;
    axis.wraps =
        axis.first_texel == 0 && axis.texel_count == texture_size &&
        wrap == (axis.tiling == ASSAY_TILING_MIRROR ? ASSAY_WRAP_MIRROR : ASSAY_WRAP_REPEAT);
    return axis;
}

static assay_status plan_repeats(const assay_repeating_sprite *sprite,
                                 const assay_resources *resources, band *x, band *y) {
    const assay_vec2 scale = sprite->tile_scale;
    if (!(scale.x >= 0 && scale.y >= 0 &&
          isfinite((double)scale.x + scale.y + sprite->offset.x + sprite->offset.y)))
        return assay_fail(assay_resources_error(resources), ASSAY_ERROR_ARGUMENT,
                          "a repeating sprite's offset and tile scale must be finite, and the "
                          "scale not negative");
    assay_texture_desc texture;
    ASSAY_TRY(describe(resources, sprite->texture, &texture));
    const assay_rect frame = frame_in(&texture, sprite->frame);
    const assay_bounds box = box_of(sprite->size, sprite->anchor);
    *x = repeated(
        (band){box.min_x, box.max_x, frame.x, frame.width, sprite->tiling_x, assay_or_one(scale.x)},
        sprite->offset.x, texture.width, texture.wrap_x);
    *y = repeated((band){box.min_y, box.max_y, frame.y, frame.height, sprite->tiling_y,
                         assay_or_one(scale.y)},
                  sprite->offset.y, texture.height, texture.wrap_y);
    return check_tile_count(tile_count(x) * tile_count(y), resources);
}

assay_status assay_repeating_sprite_check(const assay_repeating_sprite *sprite,
                                          const assay_resources *resources) {
    band x, y;
    return plan_repeats(sprite, resources, &x, &y);
}

assay_status assay_repeating_sprite_emit(const assay_repeating_sprite *sprite,
                                         const assay_resources *resources, assay_draw_list *list,
                                         uint32_t row) {
    band x = {0}, y = {0};
    ASSAY_TRY(plan_repeats(sprite, resources, &x, &y));
    const assay_item item = assay_item_for(&sprite->drawable, sprite->texture);
    return emit_tiles(list, &item, row, &x, &y);
}

static assay_bounds repeating_bounds(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    (void)resources;
    const assay_repeating_sprite *sprite = (const assay_repeating_sprite *)drawable;
    return box_of(sprite->size, sprite->anchor);
}

static assay_revision repeating_revision(const assay_drawable *drawable,
                                         const assay_resources *resources) {
    return assay_texture_revision(resources, ((const assay_repeating_sprite *)drawable)->texture);
}

const assay_drawable_class assay_repeating_sprite_class = {
    .name = "repeating sprite",
    .size = sizeof(assay_repeating_sprite),
    .bounds = repeating_bounds,
    .revision = repeating_revision,
};

// The nine-slice

/// Cuts a band in three, and returns how many tiles that makes. `scale` is in units to a texel.
static double cut(band whole, uint32_t texture_size, double before, double after, double scale,
                  band parts[3]) {
    const double near = whole.start + before * scale, far = fmax(whole.end - after * scale, near);
    const double middle = whole.texel_count - before - after;
    parts[0] = (band){whole.start, near, whole.first_texel, before, ASSAY_TILING_STRETCH};
    parts[1] = (band){near, far, whole.first_texel + before, middle, whole.tiling, middle * scale};
    parts[2] = (band){far, whole.end, parts[1].first_texel + middle, after, ASSAY_TILING_STRETCH};
    for (int i = 0; i < 3; i++)
        parts[i].frame = (extent){whole.first_texel, whole.texel_count, texture_size};
    return tile_count(&parts[0]) + tile_count(&parts[1]) + tile_count(&parts[2]);
}

static assay_status plan_slices(const assay_nine_slice *slice, const assay_resources *resources,
                                band x[3], band y[3]) {
    assay_texture_desc texture;
    ASSAY_TRY(describe(resources, slice->texture, &texture));
    const assay_rect frame = frame_in(&texture, slice->frame);
    const assay_insets border = slice->border;
    const double across = (double)border.left + border.right,
                 down = (double)border.top + border.bottom;
    if (!(border.left >= 0 && border.top >= 0 && border.right >= 0 && border.bottom >= 0 &&
          across < frame.width && down < frame.height))
        return assay_fail(assay_resources_error(resources), ASSAY_ERROR_ARGUMENT,
                          "a nine-slice's borders of [%g, %g, %g, %g] leave no middle in its frame "
                          "of %gx%g",
                          border.left, border.top, border.right, border.bottom, frame.width,
                          frame.height);
    const assay_bounds box = box_of(slice->size, slice->anchor);
    if (assay_bounds_is_empty(box))
        return ASSAY_OK;
    const double scale = fmin(1, fmin(slice->size.x / across, slice->size.y / down));
    const assay_tiling tiling = slice->tiled ? ASSAY_TILING_REPEAT : ASSAY_TILING_STRETCH;
    const double columns = cut((band){box.min_x, box.max_x, frame.x, frame.width, tiling},
                               texture.width, border.left, border.right, scale, x);
    const double rows = cut((band){box.min_y, box.max_y, frame.y, frame.height, tiling},
                            texture.height, border.top, border.bottom, scale, y);
    return check_tile_count(columns * rows, resources);
}

assay_status assay_nine_slice_check(const assay_nine_slice *slice,
                                    const assay_resources *resources) {
    band x[3], y[3];
    return plan_slices(slice, resources, x, y);
}

assay_status assay_nine_slice_emit(const assay_nine_slice *slice, const assay_resources *resources,
                                   assay_draw_list *list, uint32_t row) {
    band x[3] = {0}, y[3] = {0};
    ASSAY_TRY(plan_slices(slice, resources, x, y));
    const assay_item item = assay_item_for(&slice->drawable, slice->texture);
    for (int part = 0; part < 9; part++) {
        if (part != 4 || !slice->hollow)
            ASSAY_TRY(emit_tiles(list, &item, row, &x[part % 3], &y[part / 3]));
    }
    return ASSAY_OK;
}

static assay_bounds slice_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const assay_nine_slice *slice = (const assay_nine_slice *)drawable;
    return box_of(slice->size, slice->anchor);
}

static assay_revision slice_revision(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    return assay_texture_revision(resources, ((const assay_nine_slice *)drawable)->texture);
}

const assay_drawable_class assay_nine_slice_class = {
    .name = "nine-slice",
    .size = sizeof(assay_nine_slice),
    .bounds = slice_bounds,
    .revision = slice_revision,
};
