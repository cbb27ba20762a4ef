// The sprite class and its renderer. They use the installed headers alone, as anyone's would.
#include "assay/sprite.h"

#include "assay/renderer.h"

#include "sprite.vert.h"

typedef struct instance {
    uint32_t row;
    assay_rect frame;
    assay_vec2 anchor;
} instance;

static assay_rect whole_texture(const assay_resources *resources, assay_texture texture) {
    const assay_texture_info *info = assay_texture_query(resources, texture);
    return (assay_rect){0, 0, info ? (float)info->desc.width : 1,
                        info ? (float)info->desc.height : 1};
}

static bool shows_whole_texture(const assay_sprite *sprite) {
    const assay_rect frame = sprite->frame;
    return frame.width == 0 && frame.height == 0 && frame.x == 0 && frame.y == 0;
}

static assay_bounds sprite_bounds(const assay_drawable *drawable,
                                  const assay_resources *resources) {
    const assay_sprite *sprite = (const assay_sprite *)drawable;
    const assay_rect frame =
        shows_whole_texture(sprite) ? whole_texture(resources, sprite->texture) : sprite->frame;
    const float left = -sprite->anchor.x * frame.width, top = -sprite->anchor.y * frame.height;
    const float right = (1 - sprite->anchor.x) * frame.width;
    const float bottom = (1 - sprite->anchor.y) * frame.height;
    return assay_bounds_union((assay_bounds){left, top, left, top},
                              (assay_bounds){right, bottom, right, bottom});
}

static assay_revision sprite_revision(const assay_drawable *drawable,
                                      const assay_resources *resources) {
    return assay_texture_revision(resources, ((const assay_sprite *)drawable)->texture);
}

const assay_drawable_class assay_sprite_class = {
    .name = "sprite",
    .size = sizeof(assay_sprite),
    .bounds = sprite_bounds,
    .revision = sprite_revision,
};

static const assay_sprite *sprite_at(const assay_nodes *nodes, uint32_t index) {
    return (const assay_sprite *)nodes->drawables[index];
}

static bool shares_item(const assay_sprite *sprite, const assay_item *item) {
    return sprite->texture.id == item->texture.id &&
           sprite->drawable.material.id == item->material.id &&
           sprite->drawable.blend == item->blend;
}

static assay_status render_sprites(assay_renderer *renderer, assay_draw_list *list,
                                   const assay_nodes *nodes) {
    const assay_resources *resources = assay_backend_resources(assay_renderer_backend(renderer));
    const assay_nodes run = *nodes; // a local, which the stores below cannot alias
    for (uint32_t first = 0, end; first < run.count; first = end) {
        const assay_item item =
            assay_item_for(run.drawables[first], sprite_at(&run, first)->texture);
        for (end = first + 1; end < run.count && shares_item(sprite_at(&run, end), &item);)
            end++;
        instance *next = assay_list_emit(list, &item, end - first);
        if (!next)
            return assay_list_status(list);
        const assay_rect whole = whole_texture(resources, item.texture);
        for (uint32_t i = first; i < end; i++) {
            const assay_sprite *sprite = sprite_at(&run, i);
            *next++ =
                (instance){run.first_row + i, shows_whole_texture(sprite) ? whole : sprite->frame,
                           sprite->anchor};
        }
    }
    return ASSAY_OK;
}

static const assay_batched_desc base = {
    .vertex_source = sprite_vert,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, frame)},
                   {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, anchor)}},
};

static const assay_renderer_type sprite_renderer = {
    .name = "sprite",
    .instance_size = sizeof(instance),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render_many = render_sprites,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {&assay_sprite_class};

const assay_renderer_binding assay_sprite_binding = {classes, 1, &sprite_renderer};
