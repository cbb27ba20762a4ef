// The node types "nine_slice" and "repeating_sprite", and the samples of their renderer.
#include "nodes/nodes.h"

#include "assay/animated_sprite.h"

// clang-format off
#define RECTANGLE_FIELDS(owner) \
    {ASSAY_FIELD(owner, texture, TEXTURE), .required = true}, \
    {ASSAY_FIELD(owner, frame, RECT), .help = "The part of the texture, in texels. The default is all of it."}, \
    {ASSAY_FIELD(owner, size, VEC2), .required = true, .maximum = -1, .help = "Of the rectangle that it fills."}, \
    {ASSAY_FIELD(owner, anchor, VEC2), .help = "The point that lies at `position`, as a share of `size`."}
// clang-format on

static const assay_field slice_fields[] = {
    RECTANGLE_FIELDS(assay_nine_slice),
    {ASSAY_FIELD(assay_nine_slice, border, FLOATS), .length = 4, .required = true, .maximum = -1,
     .help = "Left, top, right and bottom, in texels."},
    {ASSAY_FIELD(assay_nine_slice, tiled, BOOL),
     .help = "Repeats the edges and the middle. Otherwise they are stretched."},
    {ASSAY_FIELD(assay_nine_slice, hollow, BOOL), .help = "Leaves the middle out."},
    {0},
};

static assay_status check_slice(const assay_node_context *context, void *slice) {
    return assay_nine_slice_check(slice, context->resources);
}

const assay_serializer assay_nine_slice_serializer = {
    .type = "nine_slice",
    .help = "A texture whose corners keep their size, while its edges and middle fill the rest.",
    .drawable_class = &assay_nine_slice_class,
    .schema = {sizeof(assay_nine_slice), slice_fields},
    .apply = check_slice,
};

static const char *const tilings[] = {"repeat", "mirror", "stretch", NULL};

static const assay_field repeating_fields[] = {
    RECTANGLE_FIELDS(assay_repeating_sprite),
    {ASSAY_FIELD(assay_repeating_sprite, tiling_x, CHOICE), .choices = tilings,
     .help = "How the frame fills the width."},
    {ASSAY_FIELD(assay_repeating_sprite, tiling_y, CHOICE), .choices = tilings,
     .help = "How it fills the height."},
    {ASSAY_FIELD(assay_repeating_sprite, offset, VEC2),
     .help = "Moves the pattern in its rectangle."},
    {ASSAY_FIELD(assay_repeating_sprite, tile_scale, VEC2), .maximum = -1,
     .help = "Units to a texel; 1 by default."},
    {0},
};

static assay_status check_repeating(const assay_node_context *context, void *sprite) {
    return assay_repeating_sprite_check(sprite, context->resources);
}

const assay_serializer assay_repeating_sprite_serializer = {
    .type = "repeating_sprite",
    .help = "A texture that is repeated, mirrored or stretched over a rectangle.",
    .drawable_class = &assay_repeating_sprite_class,
    .schema = {sizeof(assay_repeating_sprite), repeating_fields},
    .apply = check_repeating,
};

static void destroy_sheet(void *sheet) {
    assay_sheet_destroy(sheet);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    assay_nine_slice slice = {
        {&assay_nine_slice_class}, kit->texture, .size = {26, 20}, .border = {4, 3, 5, 6}};
    ASSAY_TRY(kit->add(kit, &slice.drawable));
    slice.tiled = slice.hollow = true;
    ASSAY_TRY(assay_sample_material(kit, &slice.drawable.material));
    ASSAY_TRY(kit->add(kit, &slice.drawable));
    const assay_repeating_sprite repeating = {
        {&assay_repeating_sprite_class, .blend = ASSAY_BLEND_ADD},
        kit->texture,
        {2, 2, 10, 12},
        .size = {24, 18},
        .tiling_x = ASSAY_TILING_MIRROR,
        .offset = {3, -2}};
    ASSAY_TRY(kit->add(kit, &repeating.drawable));

    const assay_sheet_frame turned = {
        .texture = kit->texture, .region = {1, 2, 12, 14}, .rotated = true};
    assay_sheet *sheet;
    ASSAY_TRY(
        assay_sheet_create(kit->resources, &(assay_sheet_desc){"sample", &turned, 1}, &sheet));
    ASSAY_TRY(kit->defer(kit, destroy_sheet, sheet));
    return kit->add(kit, &(assay_animated_sprite){{&assay_animated_sprite_class}, sheet}.drawable);
}

const assay_specimen assay_pieces_specimen = {&assay_pieces_binding, make_samples,
                                              .overflow_count = 1000};
