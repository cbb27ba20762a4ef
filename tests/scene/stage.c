// The tests' stage, and the fresh copy of a scene that frames are held against.
#include "stage.h"

#include <stdio.h>

static void keep_warning(void *context, const char *message) {
    stage *s = context;
    s->warning_count++;
    snprintf(s->warning, sizeof s->warning, "%s", message);
}

stage *stage_open(const stage_desc *desc) {
    static const stage_desc defaults;
    desc = desc ? desc : &defaults;
    stage *s = ASSAY_NEW(stage);
    assert_non_null(s);
    s->engine =
        test_engine_open(&(test_engine_desc){.width = desc->width,
                                             .height = desc->height,
                                             .fake = {.threads = 1,
                                                      .count_only = desc->count_only,
                                                      .minimum_limits = desc->minimum_limits},
                                             .options = desc->backend,
                                             .bindings = desc->binding,
                                             .binding_count = desc->binding ? 1 : 0});
    must(assay_scene_create(&(assay_scene_desc){s->engine->backend, keep_warning, s, desc->isa},
                            &s->scene));

    assay_color texels[SPRITE_SIZE][SPRITE_SIZE];
    for (int y = 0; y < SPRITE_SIZE; y++)
        for (int x = 0; x < SPRITE_SIZE; x++)
            texels[y][x] = (assay_color){(uint8_t)(31 + 32 * x), (uint8_t)(31 + 32 * y), 128, 255};
    s->texture = test_engine_texture(s->engine, SPRITE_SIZE, SPRITE_SIZE, texels[0]);
    s->root = stage_container(s, (assay_node){0}, "root");
    s->camera.center = (assay_vec2){(float)s->engine->width / 2, (float)s->engine->height / 2};
    s->views[s->view_count++] = (assay_scene_view){
        .root = s->root, .camera = &s->camera, .clear = true, .clear_color = test_color(BLACK)};
    return s;
}

void stage_close(stage *s) {
    assay_scene_destroy(s->scene);
    test_engine_close(s->engine);
    assay_free(s);
}

assay_texture stage_solid_texture(stage *s, uint32_t width, uint32_t height, uint32_t color) {
    assay_color *texels = assay_allocate((size_t)width * height, sizeof *texels);
    for (uint32_t index = 0; index < width * height; index++)
        texels[index] = test_color(color);
    const assay_texture texture = test_engine_texture(s->engine, width, height, texels);
    assay_free(texels);
    return texture;
}

static assay_node add(stage *s, assay_node_desc desc) {
    assay_node node;
    must(assay_node_create(s->scene, &desc, &node));
    return node;
}

assay_node stage_container(stage *s, assay_node parent, const char *name) {
    return add(s, (assay_node_desc){.name = name, .parent = parent});
}

assay_node stage_retained(stage *s, assay_node parent, const char *name) {
    return add(s, (assay_node_desc){.name = name, .parent = parent, .retained = true});
}

assay_node stage_sprite(stage *s, assay_node parent, float x, float y) {
    const assay_sprite sprite = {.drawable.type = &assay_sprite_class, .texture = s->texture};
    return add(
        s, (assay_node_desc){.parent = parent, .drawable = &sprite.drawable, .position = {x, y}});
}

assay_node stage_box(stage *s, assay_node parent, assay_rect rect, uint32_t color) {
    const assay_sprite sprite = {.drawable.type = &assay_sprite_class,
                                 .frame = {0, 0, rect.width, rect.height}};
    const assay_node node =
        add(s, (assay_node_desc){
                   .parent = parent, .drawable = &sprite.drawable, .position = {rect.x, rect.y}});
    must(assay_node_set_tint(s->scene, node, test_color(color)));
    return node;
}

assay_node *stage_field(stage *s, assay_node parent, uint32_t count, uint32_t columns, float step) {
    assay_node *nodes = assay_allocate(count, sizeof *nodes);
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t column = index % columns, row = index / columns;
        nodes[index] = stage_sprite(s, parent, (float)column * step, (float)row * step);
    }
    return nodes;
}

void stage_move(stage *s, assay_node node, float x, float y) {
    must(assay_node_set_position(s->scene, node, (assay_vec2){x, y}));
}

void stage_effects(stage *s, assay_node node, assay_effects effects) {
    must(assay_node_set_effects(s->scene, node, &effects));
}

assay_status stage_extract(stage *s) {
    s->gl = fakegl_driver_counters(s->engine->driver);
    ASSAY_TRY(assay_backend_recover(s->engine->backend));
    assay_frame_reset(s->engine->frame);
    for (uint32_t view = 0; view < s->view_count; view++)
        ASSAY_TRY(assay_scene_extract(s->scene, &s->views[view], s->engine->frame, NULL));
    return ASSAY_OK;
}

assay_status stage_render(stage *s) {
    const assay_status status = assay_backend_render(s->engine->backend, s->engine->frame);
    const fakegl_counters before = s->gl, after = fakegl_driver_counters(s->engine->driver);
    s->gl = fakegl_counters_between(&before, &after);
    s->counters = *assay_scene_frame_counters(s->scene);
    s->backend_counters = *assay_backend_last_frame(s->engine->backend);
    return status;
}

void stage_draw(stage *s, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        must(stage_extract(s));
        must(stage_render(s));
    }
}

// A scene that is being rebuilt from another one's getters.
typedef struct replica {
    assay_scene *scene;
    ASSAY_ARRAY(assay_node) originals, copies;
} replica;

static assay_node copy_of(const replica *copy, assay_node original) {
    for (size_t index = 0; index < copy->copies.count; index++)
        if (copy->originals.items[index].id == original.id)
            return copy->copies.items[index];
    return (assay_node){0};
}

static void copy_subtree(stage *s, replica *copy, assay_node from, assay_node parent) {
    const assay_scene *original = s->scene;
    const assay_node_desc desc = {.parent = parent,
                                  .drawable = assay_node_drawable(original, from),
                                  .position = assay_node_position(original, from),
                                  .retained = assay_node_retained(original, from)};
    assay_node to;
    must(assay_node_create(copy->scene, &desc, &to));
    assert_true(ASSAY_PUSH(&copy->originals, from) && ASSAY_PUSH(&copy->copies, to));
    must(assay_node_set_scale(copy->scene, to, assay_node_scale(original, from)));
    must(assay_node_set_rotation(copy->scene, to, assay_node_rotation(original, from)));
    must(assay_node_set_skew(copy->scene, to, assay_node_skew(original, from)));
    must(assay_node_set_tint(copy->scene, to, assay_node_tint(original, from)));
    must(assay_node_set_z(copy->scene, to, assay_node_z(original, from)));
    must(assay_node_set_snap(copy->scene, to, assay_node_snap(original, from)));
    must(assay_node_set_visible(copy->scene, to, assay_node_visible(original, from)));
    must(assay_node_set_parallax(copy->scene, to, assay_node_parallax(original, from)));
    must(assay_node_set_sort_by_material(copy->scene, to,
                                         assay_node_sorts_by_material(original, from)));
    for (assay_node child = assay_node_first_child(original, from); child.id;
         child = assay_node_next_sibling(original, child))
        copy_subtree(s, copy, child, to);
}

// Copies the whole tree that a node is in, unless that has been done.
static assay_node copy_tree(stage *s, replica *copy, assay_node node) {
    assay_node top = node;
    while (assay_node_parent(s->scene, top).id)
        top = assay_node_parent(s->scene, top);
    if (!copy_of(copy, top).id)
        copy_subtree(s, copy, top, (assay_node){0});
    return copy_of(copy, node);
}

static void copy_effects(stage *s, replica *copy) {
    for (size_t index = 0; index < copy->copies.count; index++) {
        const assay_effects *original = assay_node_effects(s->scene, copy->originals.items[index]);
        if (!original)
            continue;
        assay_effects effects = *original;
        if (effects.mask.id)
            effects.mask = copy_tree(s, copy, effects.mask);
        must(assay_node_set_effects(copy->scene, copy->copies.items[index], &effects));
    }
}

static void draw_fresh_copy(stage *s) {
    replica copy = {0};
    must(assay_scene_create(&(assay_scene_desc){.backend = s->engine->backend}, &copy.scene));
    for (uint32_t index = 0; index < s->view_count; index++)
        copy_tree(s, &copy, s->views[index].root);
    copy_effects(s, &copy);

    assay_frame_reset(s->engine->frame);
    for (uint32_t index = 0; index < s->view_count; index++) {
        assay_scene_view view = s->views[index];
        view.root = copy_of(&copy, view.root);
        view.force_collect = true;
        must(assay_scene_extract(copy.scene, &view, s->engine->frame, NULL));
    }
    must(assay_backend_render(s->engine->backend, s->engine->frame));
    assay_scene_destroy(copy.scene);
    ASSAY_ARRAY_FREE(&copy.originals);
    ASSAY_ARRAY_FREE(&copy.copies);
}

void stage_check(stage *s) {
    stage_draw(s, 1);
    assert_int_equal(s->backend_counters.skipped, ASSAY_SKIP_NONE);
    assert_int_equal(s->counters.submitted_nodes, s->backend_counters.submitted_nodes);
    test_engine_read(s->engine);
    const assay_color *tiered = test_engine_snapshot(s->engine);
    draw_fresh_copy(s);
    test_engine_read(s->engine);
    if (test_engine_differences(s->engine, tiered, 0))
        fail_msg("the frame (%s) differs from a forced Collect",
                 stage_verdict(s, s->views[0].root));
}

uint32_t stage_count_pixels(const stage *s, uint32_t color) {
    uint32_t count = 0;
    for (uint32_t y = 0; y < s->engine->height; y++)
        for (uint32_t x = 0; x < s->engine->width; x++)
            count += test_engine_pixel(s->engine, x, y) == color;
    return count;
}

const assay_tier_report *stage_report(stage *s, assay_node node) {
    for (uint32_t index = 0; index < assay_scene_report_count(s->scene); index++)
        if (assay_scene_report(s->scene, index)->node.id == node.id)
            return assay_scene_report(s->scene, index);
    fail_msg("the frame has no report on node %u", (unsigned)node.id);
    return NULL;
}

const char *stage_verdict(stage *s, assay_node node) {
    const assay_tier_report *report = stage_report(s, node);
    return test_format("%s %s", assay_tier_name(report->tier), assay_cause_name(report->cause));
}

const char *stage_reason(stage *s, assay_node node) {
    char reason[256];
    assay_tier_report_reason(stage_report(s, node), reason, sizeof reason);
    return test_format("%s", reason);
}
