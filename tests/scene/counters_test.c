// What each tier may cost, in counters: nodes, rows, uploads, draws and allocations.
#include "stage.h"

enum {
    /// A transform of two RGBA32F texels, and a tint.
    ROW_BYTES = 2 * 16 + 4,
    /// The transforms' store and the tints'.
    STORES = 2,
    MAX_OVERHEAD = 8,
};

// A retained field on batch replay, drawn by a GPU that only counts.
typedef struct field {
    stage *stage;
    assay_node group, *sprites;
} field;

static field open_field(uint32_t count) {
    stage *s = stage_open(&(stage_desc){.width = 1280, .height = 720, .count_only = true});
    const assay_node group = stage_retained(s, s->root, "field");
    const field made = {s, group, stage_field(s, group, count, 400, 10)};
    stage_draw(s, 3);
    return made;
}

static void close_field(field made) {
    assay_free(made.sprites);
    stage_close(made.stage);
}

static void nudge(stage *s, assay_node node) {
    const assay_vec2 position = assay_node_position(s->scene, node);
    stage_move(s, node, position.x + 1, position.y);
}

static void batch_replay_visits_no_child_and_uploads_nothing(void **state) {
    (void)state;
    uint64_t calls = 0;
    for (uint32_t count = 1000; count <= 100000; count *= 100) {
        const field f = open_field(count);
        stage *s = f.stage;
        nudge(s, f.group);
        stage_draw(s, 1);
        assert_true(stage_report(s, f.group)->batches);
        assert_int_equal(s->counters.submitted_nodes, count);
        assert_int_equal(s->counters.nodes_visited + s->counters.items_examined, 0);
        assert_int_equal(s->gl.upload_bytes, 0);
        assert_int_equal(s->gl.calls, calls ? calls : s->gl.calls);
        calls = s->gl.calls;
        close_field(f);
    }
}

static void k_moved_leaves_patch_k_rows_and_bump_no_generation(void **state) {
    (void)state;
    const field f = open_field(10000);
    stage *s = f.stage;
    for (uint32_t k = 1; k <= 10000; k *= 10) {
        for (uint32_t index = 0; index < k; index++) {
            nudge(s, f.sprites[index * (10000 / k)]);
            nudge(s, f.sprites[index * (10000 / k)]);
        }
        stage_draw(s, 1);
        assert_tier(f.group, "patch", "moved");
        assert_int_equal(s->counters.rows_patched, k);
        assert_int_equal(s->backend_counters.rows_patched, k);
        assert_int_equal(s->backend_counters.generation_bumps, 0);
        assert_int_equal(s->counters.nodes_visited + s->counters.items_examined, 0);
    }
    close_field(f);
}

static void a_moved_container_patches_each_drawable_below_it_once(void **state) {
    (void)state;
    const field f = open_field(1000);
    stage *s = f.stage;
    const assay_node outer = stage_container(s, f.group, NULL);
    const assay_node inner = stage_container(s, outer, NULL);
    for (int index = 0; index < 30; index++)
        must(assay_node_add_child(s->scene, index % 3 ? inner : outer, f.sprites[index]));
    stage_draw(s, 3);
    nudge(s, f.sprites[1]);
    nudge(s, inner);
    stage_draw(s, 1);
    assert_int_equal(s->counters.rows_patched, 20);
    nudge(s, inner);
    nudge(s, outer);
    stage_draw(s, 1);
    assert_int_equal(s->counters.rows_patched, 30);
    close_field(f);
}

static void adjacent_rows_take_at_most_three_uploads_a_store(void **state) {
    (void)state;
    const field f = open_field(100000);
    stage *s = f.stage;
    for (int index = 50300; index < 51300; index++) {
        nudge(s, f.sprites[index]);
        must(assay_node_set_tint(s->scene, f.sprites[index], test_color(RED)));
    }
    stage_draw(s, 1);
    assert_in_range(s->gl.texture_uploads + s->gl.buffer_uploads, STORES, 3 * STORES);
    assert_in_range(s->gl.upload_bytes, 1000 * ROW_BYTES, 1000 * ROW_BYTES * 2);
    close_field(f);
}

// Gaps of 7 rows are the widest that are merged, and so the most wasteful.
static void scattered_patches_upload_within_eight_times_their_bytes(void **state) {
    (void)state;
    const field f = open_field(100000);
    stage *s = f.stage;
    static const int steps[] = {8, 9, 100};
    for (size_t round = 0; round < ASSAY_COUNT(steps); round++) {
        for (int index = 0; index < 1000; index++)
            nudge(s, f.sprites[index * steps[round]]);
        stage_draw(s, 1);
        assert_int_equal(s->counters.rows_patched, 1000);
        assert_in_range(s->gl.upload_bytes, 1, MAX_OVERHEAD * 1000 * ROW_BYTES);
        if (steps[round] == 8)
            assert_in_range(s->gl.texture_uploads, 1, 3);
    }
    close_field(f);
}

static void select_examines_what_is_near_the_view_in_any_world(void **state) {
    (void)state;
    for (uint32_t side = 100; side <= 400; side *= 4) {
        stage *s = stage_open(&(stage_desc){.width = 320, .height = 180, .count_only = true});
        assay_free(stage_field(s, s->root, side * side, side, 10));
        stage_draw(s, 2);
        for (int frame = 0; frame < 6; frame++) {
            s->camera.center.x += 50;
            s->camera.center.y += 70;
            stage_draw(s, 1);
            assert_int_equal(stage_report(s, s->root)->tier, ASSAY_TIER_SELECT);
            assert_in_range(s->counters.submitted_nodes, 32 * 18, 32 * 18 * 3 / 2);
            assert_in_range(s->counters.items_examined, 1, 3 * s->counters.submitted_nodes);
            assert_int_equal(s->counters.culled_nodes, side * side - s->counters.submitted_nodes);
        }
        stage_close(s);
    }
}

static void the_index_follows_a_great_change_of_zoom(void **state) {
    (void)state;
    stage *s = stage_open(&(stage_desc){.width = 1280, .height = 720, .count_only = true});
    assay_free(stage_field(s, s->root, 200 * 200, 200, 10));
    stage_draw(s, 1);
    s->camera.zoom = 32;
    for (int frame = 0; frame < 1500; frame++) {
        s->camera.center.x = frame % 2 ? 1500 : 1600;
        stage_draw(s, 1);
    }
    assert_in_range(s->counters.items_examined, s->counters.submitted_nodes, 300);
    stage_close(s);
}

static void a_retained_container_issues_as_many_draws_as_a_plain_one(void **state) {
    (void)state;
    uint64_t draws[2];
    for (int retained = 0; retained < 2; retained++) {
        stage *s = stage_open(&(stage_desc){.width = 1280, .height = 720, .count_only = true});
        const assay_node parent = (retained ? stage_retained : stage_container)(s, s->root, NULL);
        assay_node *sprites = stage_field(s, parent, 2000, 100, 10);
        assay_texture textures[20];
        for (size_t index = 0; index < ASSAY_COUNT(textures); index++)
            textures[index] = stage_solid_texture(s, 2, 2, RED);
        for (size_t index = 0; index < 2000; index++) {
            assay_sprite *sprite =
                (assay_sprite *)assay_node_edit_drawable(s->scene, sprites[index]);
            sprite->texture = textures[index / 7 % ASSAY_COUNT(textures)];
            sprite->drawable.blend = index / 500 % 2 ? ASSAY_BLEND_ADD : ASSAY_BLEND_NORMAL;
        }
        stage_draw(s, 1);
        draws[retained] = s->gl.draw_calls;
        stage_draw(s, 2);
        assert_int_equal(s->gl.draw_calls, draws[retained]);
        assay_free(sprites);
        stage_close(s);
    }
    assert_in_range(draws[0], 4, 40);
    assert_int_equal(draws[1], draws[0]);
}

static void destroying_a_container_releases_its_bundle(void **state) {
    (void)state;
    const field f = open_field(10000);
    stage *s = f.stage;
    const fakegl_counters held = s->gl;
    must(assay_node_destroy(s->scene, f.group));
    stage_draw(s, 1);
    assert_true(s->gl.live_objects + STORES < held.live_objects);
    assert_true(s->gl.live_bytes + 10000 * ROW_BYTES <= held.live_bytes);
    close_field(f);
}

static void steady_frames_allocate_nothing_on_any_tier(void **state) {
    (void)state;
    const field f = open_field(2000);
    stage *s = f.stage;
    const assay_node world = stage_container(s, s->root, NULL);
    assay_free(stage_field(s, world, 10000, 100, 40));
    const assay_node panel = stage_sprite(s, f.group, 0, 0);
    const assay_filter blur = {.kind = ASSAY_FILTER_BLUR, .sigma = 2};
    stage_effects(s, panel, (assay_effects){.filters = &blur, .filter_count = 1});

    uint32_t tiers_seen = 0;
    for (int frame = 0; frame < 80; frame++) {
        const uint64_t before = test_allocation_count();
        if (frame % 8 == 0)
            must(assay_node_set_visible(s->scene, world, frame % 16));
        if (frame % 8 == 3)
            stage_move(s, f.sprites[7], (float)(frame % 16), 0);
        if (frame % 8 == 5)
            s->camera.center.x = frame % 16 == 5 ? 640 : 900;
        must(stage_extract(s));
        const uint64_t extracted = test_allocation_count();
        must(stage_render(s));
        if (frame < 48)
            continue;
        tiers_seen |= 1u << stage_report(s, s->root)->tier | 1u << stage_report(s, f.group)->tier;
        assert_int_equal(extracted, before);
        // The driver shares the heap, and takes one block for the frame's fence.
        assert_int_equal(s->gl.objects_created, 1);
        assert_in_range(test_allocation_count() - extracted, 0, 1);
    }
    assert_int_equal(tiers_seen, 0xf);
    close_field(f);
}

// Builds and draws a scene with some of everything, and stops at the first failure.
static assay_status exercise(stage *s) {
    const assay_sprite sprite = {.drawable.type = &assay_sprite_class, .texture = s->texture};
    const assay_node_desc group_desc = {.name = "group", .parent = s->root, .retained = true};
    assay_node group, nodes[3];
    ASSAY_TRY(assay_node_create(s->scene, &group_desc, &group));
    for (int index = 0; index < 3; index++) {
        const assay_node_desc desc = {.parent = index ? s->root : group,
                                      .drawable = &sprite.drawable,
                                      .position = {(float)index * 3, 0}};
        ASSAY_TRY(assay_node_create(s->scene, &desc, &nodes[index]));
        ASSAY_TRY(assay_node_set_z(s->scene, nodes[index], -index));
    }
    ASSAY_TRY(assay_node_set_effects(s->scene, nodes[1],
                                     &(assay_effects){.cache = true, .mask = nodes[2]}));
    for (int frame = 0; frame < 3; frame++) {
        ASSAY_TRY(stage_extract(s));
        ASSAY_TRY(assay_node_set_position(s->scene, nodes[0], (assay_vec2){20, (float)frame}));
    }
    assay_bounds bounds;
    return assay_node_bounds(s->scene, s->root, &bounds);
}

static void each_failed_allocation_is_an_error_and_the_next_frame_is_right(void **state) {
    (void)state;
    uint64_t nth = 1;
    for (bool failed = true; failed; nth++) {
        stage *s = stage_open(&(stage_desc){.width = 32, .height = 16});
        test_fail_allocation(nth);
        const assay_status status = exercise(s);
        failed = test_allocation_failed();
        test_fail_allocation(0);
        assert_int_equal(status, failed ? ASSAY_ERROR_MEMORY : ASSAY_OK);
        stage_check(s);
        stage_close(s);
    }
    assert_true(nth > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batch_replay_visits_no_child_and_uploads_nothing),
        cmocka_unit_test(k_moved_leaves_patch_k_rows_and_bump_no_generation),
        cmocka_unit_test(a_moved_container_patches_each_drawable_below_it_once),
        cmocka_unit_test(adjacent_rows_take_at_most_three_uploads_a_store),
        cmocka_unit_test(scattered_patches_upload_within_eight_times_their_bytes),
        cmocka_unit_test(select_examines_what_is_near_the_view_in_any_world),
        cmocka_unit_test(the_index_follows_a_great_change_of_zoom),
        cmocka_unit_test(a_retained_container_issues_as_many_draws_as_a_plain_one),
        cmocka_unit_test(destroying_a_container_releases_its_bundle),
        cmocka_unit_test(steady_frames_allocate_nothing_on_any_tier),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_the_next_frame_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
