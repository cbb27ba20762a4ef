// The sprite as a node type, and its samples.
#include "nodes/nodes.h"

#include "assay/video.h"

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_sprite, texture, TEXTURE),
     .help = "Without one, `frame` and `tint` make a plain rectangle."},
    {ASSAY_FIELD(assay_sprite, frame, RECT),
     .help = "The part of the texture to show, in texels. The default is all of it."},
    {ASSAY_FIELD(assay_sprite, anchor, VEC2),
     .help = "The point that lies at `position`, as a share of the frame's size."},
    {0},
};

const assay_serializer assay_sprite_serializer = {
    .type = "sprite",
    .help = "A rectangle of a texture.",
    .drawable_class = &assay_sprite_class,
    .schema = {sizeof(assay_sprite), fields},
};

assay_status assay_sample_material(const assay_sample_kit *kit, assay_material *material) {
    const assay_material_desc swapped = {
        .label = "swapped channels",
        .fragment_source =
            "#include <assay/varyings.glsl>\n"
            "uniform float u_level;\n"
            "void main() { o_color = (assay_sample(v_slot, v_uv) * v_color).bgra * u_level; }\n",
        .uniforms = {{"u_level", {1}}},
    };
    return assay_material_create(kit->resources, &swapped, material);
}

/// A frame of a texture that has mipmaps takes a program of its own.
static assay_status add_mipmapped_frame(const assay_sample_kit *kit) {
    enum {
        SIDE = 16
    };
    assay_color texels[SIDE * SIDE];
    for (int at = 0; at < SIDE * SIDE; at++)
        texels[at] = (assay_color){(uint8_t)(at * SIDE), (uint8_t)at, 200, UINT8_MAX};
    const assay_texture_desc desc = {"mipmapped", SIDE, SIDE, .pixels = texels, .mipmaps = true};
    assay_sprite sprite = {{&assay_sprite_class}, .frame = {3, 2, 11, 13}};
    ASSAY_TRY(assay_texture_create(kit->resources, &desc, &sprite.texture));
    return kit->add(kit, &sprite.drawable);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    assay_sprite sprite = {.drawable.type = &assay_sprite_class, .texture = kit->texture};
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    sprite.frame = (assay_rect){4, 2, 10, 12};
    sprite.anchor = (assay_vec2){0.5F, 0.5F};
    sprite.drawable.blend = ASSAY_BLEND_ADD;
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    sprite.drawable.blend = ASSAY_BLEND_NORMAL;
    ASSAY_TRY(assay_sample_material(kit, &sprite.drawable.material));
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    ASSAY_TRY(add_mipmapped_frame(kit));
    const assay_video video = {.sprite = {{&assay_video_class}, kit->texture}};
    return kit->add(kit, &video.sprite.drawable);
}

const assay_specimen assay_sprite_specimen = {&assay_sprite_binding, make_samples};
