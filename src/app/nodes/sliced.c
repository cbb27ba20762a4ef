// The node types "nine_slice" and "repeating_sprite", and the samples of their renderer.
#include "nodes/nodes.h"

#include "base/common.h"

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

static assay_status add_nine_slices(const assay_sample_kit *kit, assay_texture wide) {
    assay_nine_slice slices[] = {
        {{0}, kit->texture, .size = {26, 20}, .border = {4, 3, 5, 6}},
        {{0}, wide, {3, 1, 18, 9}, {0.5f, 0.25f}, {43, 27}, {2, 1, 5, 3}, .tiled = true},
        {{0}, wide, {1, 2, 20, 9}, {1, 0.5f}, {9, 22}, {7, 0, 6, 4}},
        {{0}, kit->texture, {2, 0, 12, 16}, {0.25f, 1}, {25, 6}, {0, 5, 3, 4}, .hollow = true},
        {{0}, kit->texture, .size = {26, 20}, .border = {4, 3, 5, 6}, true, true},
    };
    ASSAY_TRY(assay_sample_material(kit, &slices[ASSAY_COUNT(slices) - 1].drawable.material));
    for (size_t i = 0; i < ASSAY_COUNT(slices); i++) {
        slices[i].drawable.type = &assay_nine_slice_class;
        ASSAY_TRY(kit->add(kit, &slices[i].drawable));
    }
    return ASSAY_OK;
}

/// `wide` repeats across and is mirrored down, so that the sampler can do some of the tiling.
static assay_status add_repeating(const assay_sample_kit *kit, assay_texture wide) {
    const assay_tiling repeat = ASSAY_TILING_REPEAT, mirror = ASSAY_TILING_MIRROR;
    assay_repeating_sprite sprites[] = {
        {{.blend = ASSAY_BLEND_ADD},
         kit->texture,
         {2, 2, 10, 12},
         {0},
         {24, 18},
         mirror,
         repeat,
         {3, -2}},
        {{0}, wide, {0}, {0.5f, 0.5f}, {50, 40}, repeat, mirror, {5, 7}, {0.75f, 1.25f}},
        {{0}, wide, {0}, {0.5f, 0.5f}, {50, 30}, mirror, repeat, {-31, 5}},
        {{0},
         wide,
         {1.5f, 2, 9, 7.5f},
         {0.25f, 0.75f},
         {31, 29},
         ASSAY_TILING_STRETCH,
         mirror,
         {0, 11.5f},
         {0, 1.5f}},
        {{0}, kit->texture, {0}, {0.5f, 0.5f}, {37, 21}, repeat, ASSAY_TILING_STRETCH, {4, 0}},
    };
    for (size_t i = 0; i < ASSAY_COUNT(sprites); i++) {
        sprites[i].drawable.type = &assay_repeating_sprite_class;
        ASSAY_TRY(kit->add(kit, &sprites[i].drawable));
    }
    return ASSAY_OK;
}

static assay_status add_animated(const assay_sample_kit *kit, assay_texture wide) {
    const assay_sheet_frame frames[] = {
        {.texture = kit->texture, .region = {1, 2, 12, 14}, .rotated = true},
        {"trimmed",
         kit->texture,
         {3, 1, 9, 7},
         .size = {20, 14},
         .offset = {6, 2},
         .pivot = {0.25f, 1}},
    };
    assay_sheet *sheet;
    ASSAY_TRY(assay_sheet_create(kit->resources, &(assay_sheet_desc){"sample", frames, 2}, &sheet));
    ASSAY_TRY(kit->defer(kit, destroy_sheet, sheet));
    assay_animated_sprite sprite = {{&assay_animated_sprite_class}, sheet, .anchor = {0.5f, 0.25f}};
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    sprite.time = 0.15;
    sprite.texture = wide;
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    sprite = (assay_animated_sprite){sprite.drawable, sheet, "trimmed", .use_pivots = true};
    return kit->add(kit, &sprite.drawable);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    const assay_texture_desc wrapping = {.wrap_x = ASSAY_WRAP_REPEAT, .wrap_y = ASSAY_WRAP_MIRROR};
    assay_texture wide;
    kit->pin(kit, 0xe903a1c601dfff73);
    ASSAY_TRY(assay_sample_texture(kit, wrapping, &wide));
    ASSAY_TRY(add_nine_slices(kit, wide));
    ASSAY_TRY(add_repeating(kit, wide));
    return add_animated(kit, wide);
}

const assay_specimen assay_pieces_specimen = {&assay_pieces_binding, make_samples,
                                              .overflow_count = 1000};
