// The node type "animated_sprite".
#include "nodes/nodes.h"

#include "assay/animated_sprite.h"
#include "document/document.h"
#include "nodes/playhead.h"

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_animated_sprite, sheet, ASSET), .asset_type = ASSAY_SHEET_ASSET,
     .required = true, .help = "A JSON sheet from TexturePacker or Aseprite."},
    {ASSAY_FIELD(assay_animated_sprite, animation, STRING),
     .help = "An animation or a frame of the sheet; all frames by default. Setting it starts it."},
    {ASSAY_FIELD(assay_animated_sprite, time, DOUBLE), .minimum = -1e9, .maximum = 1e9,
     .help = "Seconds into the animation."},
    {ASSAY_FIELD(assay_animated_sprite, speed, DOUBLE), .minimum = -1e3, .maximum = 1e3,
     .help = "0 pauses it, and less plays it backwards."},
    {ASSAY_FIELD(assay_animated_sprite, frame_rate, FLOAT), .maximum = 1e3,
     .help = "For frames with no duration of their own; 10 by default."},
    {ASSAY_FIELD(assay_animated_sprite, once, BOOL), .help = "Stops at the last step."},
    {ASSAY_FIELD(assay_animated_sprite, anchor, VEC2),
     .help = "The point that lies at `position`, as a share of the frame's untrimmed size."},
    {ASSAY_FIELD(assay_animated_sprite, use_pivots, BOOL),
     .help = "The sheet's pivot for each frame stands in for `anchor`."},
    {ASSAY_FIELD(assay_animated_sprite, texture, TEXTURE),
     .help = "Stands in for the sheet's first image, to give it other colours or another filter."},
    {0},
};

static assay_status fail_unknown(const assay_node_context *context,
                                 const assay_animated_sprite *sprite) {
    const assay_sheet_desc *sheet = assay_sheet_query(sprite->sheet);
    assay_vocabulary known = {.suggestion.typed = sprite->animation};
    for (uint32_t i = 0; i < sheet->animation_count; i++)
        assay_vocabulary_add(&known, sheet->animations[i].name);
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        if (sheet->frames[i].name)
            assay_vocabulary_add(&known, sheet->frames[i].name);
    }
    return assay_value_fail_unknown(assay_value_member(context->value, "animation"), "animation",
                                    &known);
}

static assay_status apply(const assay_node_context *context, void *properties) {
    assay_animated_sprite *sprite = properties;
    assay_playhead *head = context->state;
    ASSAY_TRY(assay_animated_sprite_check(sprite, context->resources));
    if (!assay_animated_sprite_frame(sprite, 0))
        return fail_unknown(context, sprite);
    if (head->started && assay_node_gives(context, "animation") &&
        !assay_node_gives(context, "time")) {
        sprite->time = 0;
        head->started = false;
    }
    assay_playhead_apply(head, context, sprite->time, sprite->speed);
    sprite->time = assay_playhead_time(head, context);
    return ASSAY_OK;
}

static assay_status advance(const assay_node_context *context, const void *drawable) {
    const assay_animated_sprite *sprite = drawable;
    if (!sprite || !assay_drawable_class_is(sprite->drawable.type, &assay_animated_sprite_class))
        return ASSAY_OK; // the program has given the node another drawable
    const double time = assay_playhead_time(context->state, context);
    if (assay_animated_sprite_frame(sprite, time) !=
        assay_animated_sprite_frame(sprite, sprite->time))
        ((assay_animated_sprite *)assay_node_edit_drawable(context->scene, context->node))->time =
            time;
    return ASSAY_OK;
}

static void describe(const assay_node_context *context, void *sprite) {
    ((assay_animated_sprite *)sprite)->time = ((const assay_playhead *)context->state)->at_zero;
}

const assay_serializer assay_animated_sprite_serializer = {
    .type = "animated_sprite",
    .help = "Plays an animation of a sprite sheet.",
    .drawable_class = &assay_animated_sprite_class,
    .schema = {sizeof(assay_animated_sprite), fields, &(const assay_animated_sprite){.speed = 1}},
    .state_size = sizeof(assay_playhead),
    .apply = apply,
    .advance = advance,
    .describe = describe,
};
