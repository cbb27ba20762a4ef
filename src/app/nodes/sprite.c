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

assay_status assay_sample_texture(const assay_sample_kit *kit, assay_texture_desc desc,
                                  assay_texture *texture) {
    enum {
        WIDTH = 24,
        HEIGHT = 12,
    };
    assay_color texels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            texels[y][x] = (assay_color){(uint8_t)(11 * x), (uint8_t)(23 * y),
                                         (uint8_t)(67 * (x ^ y)), UINT8_MAX};
    }
    desc.label = "sample";
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.pixels = texels;
    return assay_texture_create(kit->resources, &desc, texture);
}

/// A whole texture, and frames that leave out a part of its width or of its height.
static assay_status add_mipmapped(const assay_sample_kit *kit) {
    static const assay_rect frames[] = {{0}, {5, 0, 14, 12}, {0, 3, 24, 6}};
    assay_sprite sprite = {{&assay_sprite_class}, .anchor = {0.25F, 0.75F}};
    ASSAY_TRY(assay_sample_texture(kit, (assay_texture_desc){.mipmaps = true}, &sprite.texture));
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        sprite.frame = frames[i];
        ASSAY_TRY(kit->add(kit, &sprite.drawable));
    }
    return ASSAY_OK;
}

static assay_status make_samples(const assay_sample_kit *kit) {
    kit->pin(kit, 0x93d00a1dd607c52e);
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
    ASSAY_TRY(
        kit->add(kit, &(assay_sprite){{&assay_sprite_class}, .frame = {0, 0, 9, 5}}.drawable));
    ASSAY_TRY(kit->add(kit, &(assay_sprite){{&assay_sprite_class},
                                            .anchor = {1, 0.25F},
                                            .frame = {3, 0, 20, 14},
                                            .texture = kit->texture}
                                 .drawable));
    ASSAY_TRY(add_mipmapped(kit));
    const assay_video video = {.sprite = {{&assay_video_class}, kit->texture}};
    return kit->add(kit, &video.sprite.drawable);
}

const assay_specimen assay_sprite_specimen = {&assay_sprite_binding, make_samples};
