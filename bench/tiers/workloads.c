// Sprites on a square grid, and the ways in which frames change them.
#include "workloads.h"

#include "assay/sprite.h"

#include <math.h>

static const float spacing = 34;
static const float cell = 32;

static assay_status pan_holder(world *w, uint32_t frame) {
    const assay_sin_cos turn = assay_sin_cos_degrees(frame * 7.0);
    return assay_node_set_position(w->scene, w->holder,
                                   (assay_vec2){(float)turn.cos * 140, (float)turn.sin * 90});
}

static assay_vec2 home(const world *w, uint32_t index) {
    const uint32_t columns = (uint32_t)(w->side / spacing);
    const uint32_t column = index % columns, row = index / columns;
    return (assay_vec2){(float)column * spacing, (float)row * spacing};
}

static assay_status shake(world *w, uint32_t index) {
    assay_vec2 position = home(w, index);
    position.x += assay_random_range(&w->random, -8, 8);
    position.y += assay_random_range(&w->random, -8, 8);
    return assay_node_set_position(w->scene, w->sprites[index], position);
}

static assay_status move_one_in_a_hundred(world *w, uint32_t frame) {
    (void)frame;
    for (uint32_t moved = 0; moved < w->sprite_count / 100; moved++)
        ASSAY_TRY(shake(w, assay_random_below(&w->random, w->sprite_count)));
    return ASSAY_OK;
}

static assay_status move_all(world *w, uint32_t frame) {
    (void)frame;
    for (uint32_t index = 0; index < w->sprite_count; index++)
        ASSAY_TRY(shake(w, index));
    return ASSAY_OK;
}

// Faster than a capture's margin, so that every frame selects.
static assay_status scroll(world *w, uint32_t frame) {
    const assay_sin_cos turn = assay_sin_cos_degrees(frame * 11.0);
    w->cameras[0].center =
        (assay_vec2){w->side / 2 + (float)turn.cos * 900, w->side / 2 + (float)turn.sin * 900};
    return ASSAY_OK;
}

static assay_status move_one_to_the_front(world *w, uint32_t frame) {
    return assay_node_add_child(w->scene, w->holder, w->sprites[frame % w->sprite_count]);
}

static const workload workloads[] = {
    {"panning", .retained = true, SHAPE_FLAT, 1, 1, .close_up = true, pan_holder},
    {"four-views", .retained = true, SHAPE_FLAT, 4, 1, .close_up = true, pan_holder},
    {"1%-moving", .retained = true, SHAPE_FLAT, 1, 1, .close_up = true, move_one_in_a_hundred},
    {"all-moving", .retained = true, SHAPE_FLAT, 1, 1, .close_up = true, move_all},
    {"depth-16", .retained = false, SHAPE_SPINE, 1, 1, .close_up = false, move_one_in_a_hundred},
    {"binary-tree", .retained = false, SHAPE_TREE, 1, 1, .close_up = false, move_one_in_a_hundred},
    {"scrolling", .retained = false, SHAPE_FLAT, 1, 1, .close_up = true, scroll},
    {"restructured", .retained = false, SHAPE_FLAT, 1, 1, .close_up = false, move_one_to_the_front},
    {"8-textures", .retained = false, SHAPE_FLAT, 1, TEXTURE_COUNT, .close_up = false,
     move_one_to_the_front},
};

const workload *workload_at(size_t index) {
    return index < sizeof workloads / sizeof *workloads ? &workloads[index] : NULL;
}

static assay_status add_sprite(const workload *load, world *w, assay_node parent, uint32_t index) {
    const assay_sprite sprite = {.drawable.type = &assay_sprite_class,
                                 .texture = w->textures[index % load->texture_count],
                                 .frame = {index & 1 ? cell : 0, index & 2 ? cell : 0, cell, cell},
                                 .anchor = {0.5f, 0.5f}};
    const assay_node_desc desc = {
        .parent = parent, .drawable = &sprite.drawable, .position = home(w, index)};
    return assay_node_create(w->scene, &desc, &w->sprites[index]);
}

static assay_status add_container(world *w, assay_node parent, assay_node *container) {
    return assay_node_create(w->scene, &(assay_node_desc){.parent = parent}, container);
}

static assay_status add_spine(const workload *load, world *w, uint32_t depth) {
    assay_node spine[SPINE_DEPTH] = {w->holder};
    for (uint32_t level = 1; level < depth; level++)
        ASSAY_TRY(add_container(w, spine[level - 1], &spine[level]));
    for (uint32_t index = 0; index < w->sprite_count; index++)
        ASSAY_TRY(add_sprite(load, w, spine[index % depth], index));
    return ASSAY_OK;
}

static assay_status add_tree(const workload *load, world *w, assay_node parent, uint32_t first,
                             uint32_t count) {
    if (count == 1)
        return add_sprite(load, w, parent, first);
    assay_node container;
    ASSAY_TRY(add_container(w, parent, &container));
    ASSAY_TRY(add_tree(load, w, container, first, count / 2));
    return add_tree(load, w, container, first + count / 2, count - count / 2);
}

assay_status workload_build(const workload *load, world *w) {
    w->side = ceilf(sqrtf((float)w->sprite_count)) * spacing;
    ASSAY_TRY(assay_node_create(w->scene, &(assay_node_desc){.name = "root"}, &w->root));
    const assay_node_desc holder = {
        .name = "holder", .parent = w->root, .retained = load->retained};
    ASSAY_TRY(assay_node_create(w->scene, &holder, &w->holder));
    ASSAY_TRY(load->shape == SHAPE_TREE
                  ? add_tree(load, w, w->holder, 0, w->sprite_count)
                  : add_spine(load, w, load->shape == SHAPE_SPINE ? SPINE_DEPTH : 1));

    w->view_count = load->view_count;
    for (uint32_t index = 0; index < w->view_count; index++) {
        const int32_t width = SURFACE_WIDTH / 2, height = SURFACE_HEIGHT / 2;
        w->cameras[index] =
            (assay_camera){.center = {w->side / 2 + 200 * (float)index, w->side / 2},
                           .zoom = load->close_up ? 1 : 600 / w->side};
        w->views[index] =
            (assay_scene_view){.root = w->root, .camera = &w->cameras[index], .clear = true};
        if (w->view_count > 1)
            w->views[index].viewport =
                (assay_pixel_rect){index & 1 ? width : 0, index & 2 ? height : 0, width, height};
    }
    return ASSAY_OK;
}
