// The animated sprite: one piece, which may be trimmed and rotated in its sheet.
#include "pieces/pieces.h"

#include "base/memory.h"

static assay_texture texture_of(const assay_animated_sprite *sprite,
                                const assay_sheet_frame *frame) {
    if (!frame)
        return sprite->texture;
    const bool is_first = frame->texture.id == assay_sheet_query(sprite->sheet)->frames->texture.id;
    return sprite->texture.id && is_first ? sprite->texture : frame->texture;
}

static assay_bounds place_of(const assay_animated_sprite *sprite, const assay_sheet_frame *frame) {
    const assay_vec2 anchor = sprite->use_pivots ? frame->pivot : sprite->anchor;
    return assay_bounds_from_rect((assay_rect){frame->offset.x - anchor.x * frame->size.x,
                                               frame->offset.y - anchor.y * frame->size.y,
                                               frame->region.width, frame->region.height});
}

assay_status assay_animated_sprite_emit(const assay_animated_sprite *sprite,
                                        const assay_resources *resources, assay_draw_list *list,
                                        uint32_t row) {
    assay_error *error = assay_resources_error(resources);
    if (!sprite->sheet)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "an animated sprite has no sheet");
    const assay_sheet_frame *frame = assay_animated_sprite_frame(sprite, sprite->time);
    if (!frame)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "sheet \"%s\" has no animation \"%s\"",
                          assay_sheet_query(sprite->sheet)->label, sprite->animation);
    if (!sprite->texture.id)
        ASSAY_TRY(assay_animated_sprite_check(sprite, resources));
    const assay_rect at = frame->region;
    const assay_bounds texels = frame->rotated
                                    ? (assay_bounds){at.x + at.height, at.y, at.x, at.y + at.width}
                                    : assay_bounds_from_rect(at);
    const assay_item item = assay_item_for(&sprite->drawable, texture_of(sprite, frame));
    assay_piece *piece = assay_list_emit(list, &item, 1);
    if (piece)
        *piece = (assay_piece){row, place_of(sprite, frame), texels, frame->rotated};
    return assay_list_status(list);
}

static assay_bounds animated_bounds(const assay_drawable *drawable,
                                    const assay_resources *resources) {
    (void)resources;
    const assay_animated_sprite *sprite = (const assay_animated_sprite *)drawable;
    const assay_sheet_frame *frame = assay_animated_sprite_frame(sprite, sprite->time);
    return frame ? place_of(sprite, frame) : assay_bounds_everything();
}

static assay_revision animated_revision(const assay_drawable *drawable,
                                        const assay_resources *resources) {
    const assay_animated_sprite *sprite = (const assay_animated_sprite *)drawable;
    return assay_texture_revision(
        resources, texture_of(sprite, assay_animated_sprite_frame(sprite, sprite->time)));
}

static assay_status retain_animated(assay_drawable *copy, assay_error *error) {
    assay_animated_sprite *sprite = (assay_animated_sprite *)copy;
    sprite->owned = sprite->animation ? assay_copy_string(sprite->animation) : NULL;
    if (sprite->animation && !sprite->owned)
        return assay_fail_memory(error);
    sprite->animation = sprite->owned;
    return ASSAY_OK;
}

static void release_animated(assay_drawable *copy) {
    assay_free(((assay_animated_sprite *)copy)->owned);
}

const assay_drawable_class assay_animated_sprite_class = {
    .name = "animated sprite",
    .size = sizeof(assay_animated_sprite),
    .bounds = animated_bounds,
    .revision = animated_revision,
    .retain = retain_animated,
    .release = release_animated,
};
