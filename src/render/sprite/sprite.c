// The sprite class and its renderer. They use the installed headers alone, as anyone's would.
#include "assay/sprite.h"

#include "assay/renderer.h"

#include "sprite.vert.h"

enum {
    /// The most sprites that are emitted at once.
    MAX_RUN = 256
};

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

/// Lists the textures of the sprites from `first` on that differ in nothing else, and counts them.
static uint32_t list_textures(const assay_nodes *nodes, uint32_t first, assay_texture *textures,
                              bool *mixed) {
    const assay_sprite leader = *sprite_at(nodes, first);
    const uint32_t limit = nodes->count - first < MAX_RUN ? nodes->count - first : MAX_RUN;
    uint64_t differences = 0;
    uint32_t count = 0;
    for (; count < limit; count++) {
        const assay_sprite *sprite = sprite_at(nodes, first + count);
        if (sprite->drawable.material.id != leader.drawable.material.id ||
            sprite->drawable.blend != leader.drawable.blend)
            break;
        textures[count] = sprite->texture;
        differences |= sprite->texture.id ^ leader.texture.id;
    }
    *mixed = differences != 0;
    return count;
}

static assay_status render_sprites(assay_renderer *renderer, assay_draw_list *list,
                                   const assay_nodes *nodes) {
    const assay_resources *resources = assay_backend_resources(assay_renderer_backend(renderer));
    const assay_nodes run = *nodes; // a local, which the stores below cannot alias
    assay_texture textures[MAX_RUN], measured = {0};
    assay_rect whole = whole_texture(resources, measured);
    for (uint32_t first = 0, count; first < run.count; first += count) {
        bool mixed;
        count = list_textures(&run, first, textures, &mixed);
        const assay_item item =
            assay_item_for(run.drawables[first], sprite_at(&run, first)->texture);
        instance *next = assay_list_emit_textured(list, &item, mixed ? textures : NULL, count);
        if (!next)
            return assay_list_status(list);
        for (uint32_t i = first; i < first + count; i++, next++) {
            const assay_sprite *sprite = sprite_at(&run, i);
            *next = (instance){run.first_row + i, sprite->frame, sprite->anchor};
            if (!shows_whole_texture(sprite))
                continue;
            if (sprite->texture.id != measured.id) {
                measured = sprite->texture;
                whole = whole_texture(resources, measured);
            }
            next->frame = whole;
        }
    }
    return ASSAY_OK;
}

static bool shows_whole_textures(assay_renderer *renderer, const assay_batch *batch) {
    const assay_resources *resources = assay_backend_resources(assay_renderer_backend(renderer));
    const instance *instances = batch->instances;
    for (const instance *each = instances; each < instances + batch->instance_count; each++) {
        const assay_rect whole =
            whole_texture(resources, batch->textures[each->row / ASSAY_MAX_ROWS]);
        if (each->frame.width < whole.width || each->frame.height < whole.height)
            return false;
    }
    return true;
}

static const assay_batched_desc base = {
    .vertex_source = sprite_vert,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, frame)},
                   {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, anchor)}},
    .shows_whole_textures = shows_whole_textures,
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
