// One renderer for the three classes that are made of pieces.
#include "pieces/pieces.h"

#include "piece.vert.h"

static assay_status render_pieces(assay_renderer *renderer, assay_draw_list *list,
                                  const assay_drawable *drawable, const assay_placement *placement,
                                  uint32_t row) {
    (void)placement;
    const assay_resources *resources = assay_renderer_resources(renderer);
    if (assay_drawable_class_is(drawable->type, &assay_nine_slice_class))
        return assay_nine_slice_emit((const assay_nine_slice *)drawable, resources, list, row);
    if (assay_drawable_class_is(drawable->type, &assay_repeating_sprite_class))
        return assay_repeating_sprite_emit((const assay_repeating_sprite *)drawable, resources,
                                           list, row);
    return assay_animated_sprite_emit((const assay_animated_sprite *)drawable, resources, list,
                                      row);
}

static const assay_batched_desc base = {
    .vertex_source = piece_vert,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 4, offsetof(assay_piece, place)},
                   {2, ASSAY_COMPONENT_FLOAT, 4, offsetof(assay_piece, texels)},
                   {3, ASSAY_COMPONENT_UINT32, 1, offsetof(assay_piece, packed)}},
};

static const assay_renderer_type pieces_renderer = {
    .name = "pieces",
    .instance_size = sizeof(assay_piece),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render = render_pieces,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {
    &assay_nine_slice_class, &assay_repeating_sprite_class, &assay_animated_sprite_class};

const assay_renderer_binding assay_pieces_binding = {classes, ASSAY_COUNT(classes),
                                                     &pieces_renderer};
