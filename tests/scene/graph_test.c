// Nodes: their handles, their hierarchy, their properties, and spatial queries on them.
#include "graph/scene.h"
#include "stage.h"

#include <math.h>

static const assay_node no_node;

static void assert_children(stage *s, assay_node parent, const char *names) {
    for (assay_node child = assay_node_first_child(s->scene, parent); child.id;
         child = assay_node_next_sibling(s->scene, child)) {
        assert_int_equal(assay_node_name(s->scene, child)[0], *names++);
        assert_int_equal(assay_node_parent(s->scene, child).id, parent.id);
    }
    assert_string_equal(names, "");
}

static const char *bounds_of(stage *s, assay_node node) {
    assay_bounds bounds;
    must(assay_node_bounds(s->scene, node, &bounds));
    if (assay_bounds_is_empty(bounds))
        return "empty";
    return test_format("%g %g %g %g", bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y);
}

static uint64_t hit(stage *s, assay_node node, float x, float y) {
    assay_node found;
    must(assay_node_hit_test(s->scene, node, (assay_vec2){x, y}, &found));
    return found.id;
}

static void children_keep_their_order_through_edits(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node a = stage_container(s, s->root, "a"), b = stage_container(s, s->root, "b");
    const assay_node c = stage_container(s, s->root, "c");
    assert_children(s, s->root, "abc");
    must(assay_node_insert_before(s->scene, a, c));
    assert_children(s, s->root, "cab");
    must(assay_node_insert_before(s->scene, b, c));
    assert_children(s, s->root, "acb");
    must(assay_node_add_child(s->scene, s->root, a));
    assert_children(s, s->root, "cba");
    must(assay_node_add_child(s->scene, c, a));
    assert_children(s, s->root, "cb");
    assert_children(s, c, "a");
    must(assay_node_remove(s->scene, b));
    stage_container(s, s->root, "d");
    assert_children(s, s->root, "cd");
    assert_true(assay_node_exists(s->scene, b));

    must(assay_node_destroy(s->scene, c));
    assert_children(s, s->root, "d");
    assert_false(assay_node_exists(s->scene, a));
    assert_int_equal(assay_scene_node_count(s->scene), 3);
    stage_close(s);
}

static void a_stale_handle_is_refused_even_after_its_slot_is_reused(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node old = stage_sprite(s, s->root, 1, 2);
    must(assay_node_destroy(s->scene, old));
    const assay_node fresh = stage_sprite(s, s->root, 3, 4);
    assert_int_equal((uint32_t)fresh.id, (uint32_t)old.id);

    must_fail(assay_node_set_position(s->scene, old, (assay_vec2){9, 9}), ASSAY_ERROR_HANDLE,
              "destroyed");
    must_fail(assay_node_destroy(s->scene, old), ASSAY_ERROR_HANDLE, "cannot destroy");
    must_fail(assay_node_add_child(s->scene, s->root, no_node), ASSAY_ERROR_HANDLE, "null node");
    assert_null(assay_node_drawable(s->scene, old));
    assert_null(assay_node_edit_drawable(s->scene, old));
    assert_true(assay_node_position(s->scene, old).x == 0);
    assert_true(assay_node_position(s->scene, fresh).x == 3);
    s->views[0].root = old;
    must_fail(stage_extract(s), ASSAY_ERROR_HANDLE, "cannot draw");
    stage_close(s);
}

static void bad_values_and_cycles_are_refused_by_name(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node outer = stage_container(s, s->root, "outer");
    const assay_node inner = stage_container(s, stage_container(s, outer, NULL), "inner");
    must_fail(assay_node_add_child(s->scene, inner, outer), ASSAY_ERROR_CONFLICT, "'outer'");
    must_fail(assay_node_add_child(s->scene, inner, inner), ASSAY_ERROR_CONFLICT, "cycle");
    must_fail(assay_node_insert_before(s->scene, s->root, inner), ASSAY_ERROR_ARGUMENT,
              "no parent");
    must_fail(assay_node_set_position(s->scene, inner, (assay_vec2){NAN, 0}), ASSAY_ERROR_ARGUMENT,
              "node 'inner': its position must be finite");
    must_fail(assay_node_set_rotation(s->scene, inner, INFINITY), ASSAY_ERROR_ARGUMENT, "rotation");
    must_fail(assay_node_set_skew(s->scene, inner, (assay_vec2){90, 0}), ASSAY_ERROR_ARGUMENT,
              "skew");
    must_fail(assay_node_set_drawable(s->scene, inner, &(assay_drawable){0}), ASSAY_ERROR_ARGUMENT,
              "class");
    must_fail(assay_node_set_effects(s->scene, inner, &(assay_effects){.transparency = 2}),
              ASSAY_ERROR_ARGUMENT, "transparency");
    s->camera.zoom = NAN;
    must_fail(stage_extract(s), ASSAY_ERROR_ARGUMENT, "camera");
    stage_close(s);
}

static void a_point_is_scaled_skewed_rotated_and_moved(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node node = stage_container(s, s->root, NULL);
    stage_move(s, s->root, 100, 0);
    stage_move(s, node, 10, 20);
    must(assay_node_set_scale(s->scene, node, (assay_vec2){2, 3}));
    must(assay_node_set_skew(s->scene, node, (assay_vec2){45, 0}));
    must(assay_node_set_rotation(s->scene, node, 90));
    // (1, 1) becomes (2, 3), then (5, 3), then (-3, 5).
    const assay_vec2 point =
        assay_affine_apply(assay_node_world_transform(s->scene, node), (assay_vec2){1, 1});
    assert_float_equal(point.x, 107, 1e-4);
    assert_float_equal(point.y, 25, 1e-4);
    stage_close(s);
}

static void siblings_are_painted_by_z_and_then_as_added(void **state) {
    (void)state;
    static const int32_t levels[] = {70000, INT32_MIN, 3, -1, INT32_MAX, 0, 3, 259};
    for (uint32_t count = 8; count <= 64; count *= 8) {
        stage *s = stage_open(NULL);
        assay_node nodes[64];
        for (uint32_t index = 0; index < count; index++) {
            nodes[index] = stage_box(s, s->root, (assay_rect){0, 0, 4, 4}, index << 8 | 0xff);
            must(assay_node_set_z(s->scene, nodes[index], levels[index % ASSAY_COUNT(levels)]));
        }
        for (uint32_t left = count; left > 0; left--) {
            uint32_t top = count;
            for (uint32_t index = 0; index < count; index++)
                if (assay_node_exists(s->scene, nodes[index]) &&
                    (top == count ||
                     assay_node_z(s->scene, nodes[index]) >= assay_node_z(s->scene, nodes[top])))
                    top = index;
            stage_draw(s, 1);
            test_engine_read(s->engine);
            assert_pixel(s->engine, 1, 1, top << 8 | 0xff);
            assert_int_equal(hit(s, s->root, 1, 1), nodes[top].id);
            must(assay_node_destroy(s->scene, nodes[top]));
        }
        stage_close(s);
    }
}

static void queries_inside_a_retained_container_are_local_to_it(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, "group");
    const assay_node child = stage_sprite(s, group, 10, 20);
    stage_move(s, group, 100, 200);
    assert_string_equal(bounds_of(s, child), "10 20 18 28");
    assert_string_equal(bounds_of(s, group), "110 220 118 228");
    assert_int_equal(hit(s, child, 11, 21), child.id);
    assert_int_equal(hit(s, child, 111, 221), 0);
    assert_int_equal(hit(s, s->root, 111, 221), child.id);
    assert_true(assay_node_world_transform(s->scene, child).tx == 110);

    // A child with an effect stays in world space, and a deeper one puts all of them there.
    const assay_node shelf = stage_container(s, group, NULL);
    const assay_node faded = stage_sprite(s, group, 1, 2);
    stage_effects(s, faded, (assay_effects){.transparency = 0.5f});
    assert_string_equal(bounds_of(s, faded), "101 202 109 210");
    assert_string_equal(bounds_of(s, child), "10 20 18 28");
    must(assay_node_add_child(s->scene, shelf, faded));
    assert_string_equal(bounds_of(s, child), "110 220 118 228");
    stage_close(s);
}

static void bounds_grow_with_filters_and_shrink_with_clips(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    assert_string_equal(bounds_of(s, s->root), "empty");
    const assay_node node = stage_sprite(s, s->root, 20, 20);
    const assay_filter blur = {.kind = ASSAY_FILTER_BLUR, .sigma = 2};
    const float pad = assay_filters_padding(s->engine->resources, &blur, 1);
    assert_true(pad >= 2 * blur.sigma);
    stage_effects(s, node, (assay_effects){.filters = &blur, .filter_count = 1});
    assert_string_equal(bounds_of(s, s->root),
                        test_format("%g %g %g %g", 20 - pad, 20 - pad, 28 + pad, 28 + pad));
    stage_effects(s, s->root, (assay_effects){.clip = true, .clip_rect = {22, 18, 4, 4}});
    assert_string_equal(bounds_of(s, s->root), "22 18 26 22");
    stage_close(s);
}

static void hit_tests_follow_rotation_clips_and_visibility(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node below = stage_box(s, s->root, (assay_rect){0, 0, 64, 64}, RED);
    const assay_node diamond = stage_box(s, s->root, (assay_rect){20, 0, 20, 20}, BLUE);
    must(assay_node_set_rotation(s->scene, diamond, 45));
    assert_int_equal(hit(s, s->root, 20, 14), diamond.id);
    assert_int_equal(hit(s, s->root, 8, 2), below.id); // inside its box, outside its shape

    const assay_vec2 corner[] = {{0, 0}, {10, 0}, {0, 10}};
    stage_effects(s, diamond,
                  (assay_effects){.clip = true, .clip_points = corner, .clip_point_count = 3});
    assert_int_equal(hit(s, s->root, 20, 14), below.id);
    assert_int_equal(hit(s, s->root, 20, 3), diamond.id);
    must(assay_node_set_visible(s->scene, diamond, false));
    assert_int_equal(hit(s, s->root, 20, 3), below.id);
    stage_close(s);
}

// Recursion would overflow the stack here, and anything quadratic would take minutes.
static void a_chain_of_200000_is_built_moved_drawn_and_destroyed(void **state) {
    (void)state;
    enum {
        DEPTH = 200000
    };
    stage *s = stage_open(&(stage_desc){.count_only = true});
    assay_node tip = s->root;
    for (int level = 0; level < DEPTH / 2; level++) {
        const assay_node link = stage_container(s, no_node, NULL);
        const assay_node end = stage_container(s, link, NULL);
        must(assay_node_add_child(s->scene, tip, link));
        tip = end;
    }
    const assay_node leaf = stage_sprite(s, tip, -DEPTH, 0);
    stage_draw(s, 1);
    assert_int_equal(s->counters.nodes_visited, DEPTH + 2);
    assert_int_equal(s->counters.culled_nodes, 1);

    for (assay_node node = tip; node.id != s->root.id; node = assay_node_parent(s->scene, node))
        stage_move(s, node, 1, 0);
    stage_draw(s, 1);
    assert_int_equal(s->counters.nodes_visited, 0);
    assert_int_equal(s->counters.submitted_nodes, 1);
    assert_string_equal(bounds_of(s, s->root), "0 0 8 8");
    assert_int_equal(hit(s, s->root, 1, 1), leaf.id);
    must(assay_node_destroy(s->scene, s->root));
    assert_int_equal(assay_scene_node_count(s->scene), 0);
    stage_close(s);
}

static void barriers_past_the_depth_limit_are_refused(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    assay_node tip = s->root;
    for (int level = 0; level < ASSAY_SCENE_MAX_BARRIER_DEPTH; level++)
        tip = stage_retained(s, tip, NULL);
    stage_sprite(s, tip, 0, 0);
    stage_check(s);
    const assay_node excess = stage_retained(s, tip, "excess");
    must_fail(stage_extract(s), ASSAY_ERROR_LIMIT, "'excess'");
    must(assay_node_destroy(s->scene, excess));
    stage_check(s);
    assert_int_equal(s->counters.submitted_nodes, 1);
    stage_close(s);
}

static void picking_finds_the_node_on_every_tier(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    stage_sprite(s, s->root, 0, 0);
    const assay_node top = stage_sprite(s, s->root, 4, 4);
    for (int frame = 0; frame < 3; frame++) {
        assay_draw_list *list;
        assay_pick pick;
        assay_frame_reset(s->engine->frame);
        must(assay_scene_extract(s->scene, &s->views[0], s->engine->frame, &list));
        must(stage_render(s));
        must(assay_backend_pick(s->engine->backend, list, 5, 5, &pick));
        assert_true(pick.hit);
        assert_int_equal(assay_scene_picked_node(s->scene, pick.user_data).id, top.id);
    }
    stage_close(s);
}

static void a_user_s_pointer_goes_with_its_node_and_not_with_its_slot(void **state) {
    (void)state;
    stage *s = stage_open(&(stage_desc){.count_only = true});
    const assay_node first = stage_container(s, s->root, NULL);
    must(assay_node_set_user(s->scene, first, s));
    assert_ptr_equal(assay_node_user(s->scene, first), s);
    must(assay_node_destroy(s->scene, first));
    assert_null(assay_node_user(s->scene, stage_container(s, s->root, NULL)));
    must_fail(assay_node_set_user(s->scene, first, s), ASSAY_ERROR_HANDLE, "was destroyed");
    stage_close(s);
}

static void a_sprite_node_takes_at_most_256_bytes(void **state) {
    (void)state;
    // The arrays grow by half, so that much of them may be spare. The heap adds two words a block.
    const size_t arrays = sizeof(scene_node) + sizeof(scene_pose) + LOCAL_COLUMNS * sizeof(float);
    assert_in_range(arrays * 3 / 2 + sizeof(assay_sprite) + 2 * sizeof(size_t), 1, 256);
    stage *s = stage_open(&(stage_desc){.count_only = true});
    const int64_t before = test_live_allocations();
    assay_free(stage_field(s, s->root, 1000, 100, 1));
    assert_int_equal(test_live_allocations() - before, 1000);
    assert_in_range(s->scene->nodes.capacity, 1000, 1000 * 3 / 2);
    stage_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_keep_their_order_through_edits),
        cmocka_unit_test(a_stale_handle_is_refused_even_after_its_slot_is_reused),
        cmocka_unit_test(bad_values_and_cycles_are_refused_by_name),
        cmocka_unit_test(a_point_is_scaled_skewed_rotated_and_moved),
        cmocka_unit_test(siblings_are_painted_by_z_and_then_as_added),
        cmocka_unit_test(queries_inside_a_retained_container_are_local_to_it),
        cmocka_unit_test(bounds_grow_with_filters_and_shrink_with_clips),
        cmocka_unit_test(hit_tests_follow_rotation_clips_and_visibility),
        cmocka_unit_test(a_chain_of_200000_is_built_moved_drawn_and_destroyed),
        cmocka_unit_test(barriers_past_the_depth_limit_are_refused),
        cmocka_unit_test(picking_finds_the_node_on_every_tier),
        cmocka_unit_test(a_user_s_pointer_goes_with_its_node_and_not_with_its_slot),
        cmocka_unit_test(a_sprite_node_takes_at_most_256_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
