// Situations in which a retaining renderer is known to go wrong. Each frame is held against a
// forced Collect, and against pixels that follow from the scene alone.
#include "probe.h"

static const assay_node no_node;
static const assay_rect small = {0, 0, 4, 4};

static assay_sprite *edit_sprite(stage *s, assay_node node) {
    return (assay_sprite *)assay_node_edit_drawable(s->scene, node);
}

static void a_child_moves_on_a_backend_that_cannot_patch(void **state) {
    (void)state;
    stage *s = stage_open(&(stage_desc){.backend.no_row_patches = true});
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node box = stage_box(s, group, small, RED);
    stage_draw(s, 3);
    for (uint32_t x = 10; x <= 30; x += 10) {
        stage_move(s, box, (float)x, 0);
        stage_check(s);
        assert_tier(group, "patch", "cannot-patch");
        assert_int_equal(s->counters.recordings, 0);
        assert_pixel(s->engine, x, 0, RED);
        assert_int_equal(stage_count_pixels(s, RED), 16);
    }
    stage_draw(s, 1);
    stage_check(s);
    assert_tier(group, "replay", "none");
    stage_close(s);
}

static void a_sibling_is_toggled_between_capture_and_record_then_a_child_moves(void **state) {
    (void)state;
    for (int outside = 0; outside < 2; outside++) {
        stage *s = stage_open(NULL);
        const assay_node group = stage_retained(s, s->root, NULL);
        const assay_node sibling =
            stage_box(s, outside ? s->root : group, (assay_rect){40, 40, 4, 4}, GREEN);
        must(assay_node_set_z(s->scene, sibling, -1));
        const assay_node moved = stage_box(s, group, small, RED);
        stage_box(s, group, (assay_rect){10, 0, 4, 4}, BLUE);
        stage_draw(s, 1);
        must(assay_node_set_visible(s->scene, sibling, false));
        stage_draw(s, 2);
        stage_move(s, moved, 0, 20);
        stage_check(s);
        assert_int_equal(s->backend_counters.rows_patched, 1);
        assert_pixel(s->engine, 0, 20, RED);
        assert_pixel(s->engine, 10, 0, BLUE);
        stage_close(s);
    }
}

static void a_child_of_a_retained_container_inside_another_moves(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node outer = stage_retained(s, s->root, NULL);
    const assay_node inner = stage_retained(s, stage_container(s, outer, NULL), NULL);
    const assay_node box = stage_box(s, inner, small, RED);
    stage_move(s, outer, 10, 0);
    stage_move(s, inner, 0, 10);
    stage_draw(s, 3);
    stage_move(s, box, 900, 0);
    stage_check(s);
    assert_true(stage_report(s, outer)->culled);
    stage_move(s, box, 5, 5);
    stage_check(s);
    assert_tier(inner, "patch", "moved");
    assert_true(stage_report(s, inner)->batches);
    assert_tier(outer, "replay", "barrier");
    assert_pixel(s->engine, 15, 15, RED);
    stage_close(s);
}

static void a_layer_reads_the_view_under_a_panning_camera(void **state) {
    (void)state;
    for (int retained = 0; retained < 2; retained++) {
        stage *s = probe_stage();
        const assay_node parent = retained ? stage_retained(s, s->root, NULL) : s->root;
        probe_add(s, parent, PROBE_READS_VIEW);
        stage_draw(s, 3);
        assert_int_equal(stage_report(s, parent)->tier, ASSAY_TIER_REPLAY);
        for (int frame = 0; frame < 4; frame++) {
            s->camera.center.x += 1;
            stage_check(s);
            if (frame == 0)
                assert_tier(parent, "select", "view-read");
            assert_pixel(s->engine, SPRITE_SIZE - 1, 0, WHITE);
            assert_pixel(s->engine, SPRITE_SIZE, 0, BLACK);
        }
        stage_close(s);
    }
}

static void a_child_is_destroyed_in_place(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node box = stage_box(s, group, small, RED);
    stage_box(s, group, (assay_rect){10, 0, 4, 4}, BLUE);
    stage_draw(s, 3);
    stage_move(s, box, 1, 1);
    must(assay_node_destroy(s->scene, box));
    stage_check(s);
    assert_tier(group, "collect", "destroyed");
    assert_int_equal(stage_count_pixels(s, RED), 0);
    assert_int_equal(stage_count_pixels(s, BLUE), 16);
    stage_close(s);
}

static void a_texture_is_destroyed_while_a_recording_uses_it(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node sprite = stage_sprite(s, group, 0, 0);
    stage_draw(s, 3);
    assay_texture_destroy(s->engine->resources, stage_solid_texture(s, 1, 1, RED));
    stage_check(s);
    assert_tier(group, "replay", "none");

    assay_texture_destroy(s->engine->resources, s->texture);
    assay_status status = stage_extract(s);
    status = status == ASSAY_OK ? stage_render(s) : status;
    must_fail(status, ASSAY_ERROR_HANDLE, "texture");
    edit_sprite(s, sprite)->texture = stage_solid_texture(s, 4, 4, GREEN);
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, GREEN), 16);
    stage_close(s);
}

static void a_texture_is_resized_or_flipped_on_every_tier(void **state) {
    (void)state;
    for (int frames_before = 1; frames_before <= 5; frames_before++) {
        stage *s = stage_open(NULL);
        const assay_node sprite = stage_sprite(s, s->root, 0, 0);
        stage_sprite(s, s->root, -20, 32); // out of view until the texture grows
        stage_draw(s, frames_before);
        if (frames_before == 4)
            stage_move(s, sprite, 0, 0.25f);
        if (frames_before == 5)
            s->camera.center.y -= 8;
        const uint32_t top = frames_before == 5 ? 8 : 0;

        must(assay_texture_set_flip_y(s->engine->resources, s->texture, true));
        stage_check(s);
        assert_tier(s->root, "collect", "resource");
        assert_pixel(s->engine, 0, top, 0x1fff80ff);

        stage_draw(s, frames_before - 1);
        uint8_t white[24 * 2 * 4];
        memset(white, 0xff, sizeof white);
        const assay_texture_desc wide = {
            .width = 24, .height = 2, .pixels = white, .filter = ASSAY_FILTER_NEAREST};
        must(assay_texture_replace(s->engine->resources, s->texture, &wide));
        stage_check(s);
        assert_int_equal(stage_count_pixels(s, WHITE), 24 * 2 + 4 * 2);
        stage_close(s);
    }
}

static void a_bundle_grows_while_an_older_recording_names_it(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    stage_box(s, group, small, RED);
    stage_draw(s, 3);
    assay_frame *older = s->engine->frame;
    must(stage_extract(s));
    must(assay_frame_create(s->engine->backend, &s->engine->frame));
    assay_free(stage_field(s, group, 5000, 100, 9));
    stage_draw(s, 2);
    assert_true(s->backend_counters.generation_bumps >= 1);

    must(assay_backend_render(s->engine->backend, older));
    assert_int_equal(assay_backend_last_frame(s->engine->backend)->skipped,
                     ASSAY_SKIP_STALE_BUNDLE);
    assay_frame_destroy(older);
    stage_check(s);
    assert_int_equal(s->counters.submitted_nodes, 5001);
    stage_close(s);
}

static void the_context_is_lost_twice_in_a_row_once_in_mid_frame(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node cached = stage_sprite(s, s->root, 30, 30);
    stage_sprite(s, group, 5, 5);
    stage_effects(s, cached, (assay_effects){.cache = true});
    stage_draw(s, 3);
    test_engine_read(s->engine);
    const assay_color *kept = test_engine_snapshot(s->engine);

    fakegl_driver_lose_context(s->engine->driver);
    must(stage_extract(s));
    assert_tier(group, "collect", "bundle-lost");
    fakegl_driver_set_faults(s->engine->driver, &(fakegl_faults){.lose_at_call = 20});
    must(stage_render(s));
    assert_int_equal(s->backend_counters.skipped, ASSAY_SKIP_CONTEXT_LOST);
    for (int frame = 0; frame < 3; frame++)
        stage_check(s);
    assert_tier(group, "replay", "none");
    assert_int_equal(test_engine_differences(s->engine, kept, 0), 0);
    stage_close(s);
}

static void a_loss_after_extraction_skips_the_frame_and_the_next_collects(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    stage_sprite(s, s->root, 5, 5);
    stage_draw(s, 3);
    must(stage_extract(s));
    fakegl_driver_lose_context(s->engine->driver);
    must(stage_render(s));
    assert_int_not_equal(s->backend_counters.skipped, ASSAY_SKIP_NONE);
    stage_check(s);
    assert_tier(s->root, "collect", "bundle-lost");
    stage_close(s);
}

static void a_frame_is_skipped_between_a_patch_and_its_upload(void **state) {
    (void)state;
    for (int frames_before = 1; frames_before <= 3; frames_before++) {
        stage *s = stage_open(NULL);
        const assay_node box = stage_box(s, s->root, small, RED);
        stage_draw(s, frames_before);
        stage_move(s, box, 20, 20);
        must(stage_extract(s));
        fakegl_driver_set_faults(s->engine->driver, &(fakegl_faults){.fail_acquires = 1});
        must(stage_render(s));
        assert_int_equal(s->backend_counters.skipped, ASSAY_SKIP_NOT_ACQUIRED);
        stage_check(s);
        assert_tier(s->root, "replay", "none");
        assert_pixel(s->engine, 20, 20, RED);
        stage_close(s);
    }
}

static void a_snapped_sprite_is_in_a_group_at_a_fractional_position(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node sprite = stage_sprite(s, group, 0.3f, 0.3f);
    assay_texture_desc smooth = assay_texture_query(s->engine->resources, s->texture)->desc;
    uint8_t stripes[SPRITE_SIZE * SPRITE_SIZE * 4];
    for (size_t index = 0; index < sizeof stripes; index++)
        stripes[index] = index % 8 < 4 || index % 4 == 3 ? 0xff : 0;
    smooth.filter = ASSAY_FILTER_LINEAR;
    smooth.pixels = stripes;
    must(assay_texture_replace(s->engine->resources, s->texture, &smooth));
    must(assay_node_set_snap(s->scene, sprite, ASSAY_SNAP_POSITION));
    stage_draw(s, 2);
    // Neither 0.3 rounds up by itself; their sum does.
    stage_move(s, group, 10.3f, 10.1f);
    stage_check(s);
    assert_true(stage_report(s, group)->batches);
    assert_pixel(s->engine, 11, 10, WHITE);
    assert_int_equal(stage_count_pixels(s, WHITE), SPRITE_SIZE * SPRITE_SIZE / 2);
    stage_close(s);
}

static void a_hidden_subtree_is_moved_and_shown_again(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node shelf = stage_container(s, group, NULL);
    const assay_node box = stage_box(s, stage_retained(s, shelf, NULL), small, RED);
    stage_move(s, shelf, 500, 0);
    stage_draw(s, 3);
    must(assay_node_set_visible(s->scene, shelf, false));
    stage_draw(s, 3);
    stage_move(s, shelf, 20, 0);
    stage_move(s, box, 0, 30);
    stage_draw(s, 1);
    must(assay_node_set_visible(s->scene, shelf, true));
    stage_check(s);
    assert_pixel(s->engine, 20, 30, RED);
    assay_bounds bounds;
    must(assay_node_bounds(s->scene, s->root, &bounds));
    assert_memory_equal(&bounds, (&(assay_bounds){20, 30, 24, 34}), sizeof bounds);
    stage_close(s);
}

static void a_rotated_camera_pivots_on_its_centre_and_culls_by_all_corners(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    s->camera.center = (assay_vec2){100, 100};
    stage_box(s, s->root, (assay_rect){98, 98, 4, 4}, WHITE);
    // These lie 40 from the centre: outside the upright view, and in the turned one's corners.
    stage_box(s, s->root, (assay_rect){138, 98, 4, 4}, RED);
    stage_box(s, s->root, (assay_rect){98, 138, 4, 4}, GREEN);
    stage_box(s, s->root, (assay_rect){58, 98, 4, 4}, BLUE);
    stage_box(s, s->root, (assay_rect){98, 58, 4, 4}, 0xffff00ff);
    stage_draw(s, 3);
    assert_int_equal(s->counters.submitted_nodes, 1);
    s->camera.rotation = 45;
    stage_check(s);
    assert_pixel(s->engine, 32, 32, WHITE);
    assert_pixel(s->engine, 60, 3, RED);
    assert_pixel(s->engine, 60, 60, GREEN);
    assert_pixel(s->engine, 3, 60, BLUE);
    assert_pixel(s->engine, 3, 3, 0xffff00ff);
    stage_close(s);
}

static void a_viewport_is_edited_in_place_and_top_left_is_top_left(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    stage_box(s, s->root, (assay_rect){0, 0, 100, 100}, RED);
    stage_box(s, s->root, (assay_rect){40, 0, 1, 1}, GREEN);
    s->views[0].root = stage_container(s, no_node, NULL);
    s->views[s->view_count++] = (assay_scene_view){.root = s->root, .viewport = {0, 0, 32, 16}};
    stage_draw(s, 2);
    stage_check(s);
    assert_pixel(s->engine, 31, 15, RED);
    assert_int_equal(stage_count_pixels(s, RED), 32 * 16);
    s->views[1].viewport = (assay_pixel_rect){10, 40, 50, 8};
    stage_check(s);
    assert_pixel(s->engine, 50, 40, GREEN);
    assert_int_equal(stage_count_pixels(s, RED), 50 * 8 - 1);
    stage_close(s);
}

// The lowest limits allow a texture 2048 wide.
static void there_are_more_rows_than_a_texture_is_wide_and_than_16_bits_index(void **state) {
    (void)state;
    enum {
        SIDE = 264
    };
    stage *s = stage_open(&(stage_desc){.width = SIDE, .height = SIDE, .minimum_limits = true});
    assay_node last = no_node;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            last = stage_box(s, s->root, (assay_rect){(float)x, (float)y, 1, 1}, RED);
    for (int frame = 0; frame < 3; frame++) {
        if (frame == 2)
            must(assay_node_set_tint(s->scene, last, test_color(GREEN)));
        stage_draw(s, 1);
        test_engine_read(s->engine);
        assert_int_equal(s->gl.draw_calls, 1);
        assert_int_equal(stage_count_pixels(s, RED), SIDE * SIDE - (frame == 2));
    }
    assert_pixel(s->engine, SIDE - 1, SIDE - 1, GREEN);
    stage_close(s);
}

static void a_node_of_many_instances_counts_once_on_every_tier(void **state) {
    (void)state;
    stage *s = probe_stage();
    const assay_node probe = probe_add(s, s->root, PROBE_PLAIN);
    stage_sprite(s, s->root, 500, 0);
    static const char *const tiers[] = {"collect", "replay", "replay", "patch", "select"};
    for (size_t frame = 0; frame < ASSAY_COUNT(tiers); frame++) {
        stage_move(s, probe, frame < 3 ? 20 : 21, 20);
        s->camera.center.x = frame < 4 ? 32 : 42;
        stage_check(s);
        assert_string_equal(assay_tier_name(stage_report(s, s->root)->tier), tiers[frame]);
        assert_int_equal(s->backend_counters.submitted_nodes, 1);
        assert_int_equal(s->backend_counters.instances, 4);
    }
    stage_close(s);
}

static void a_render_texture_is_resized_and_never_sampled_while_drawn_to(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    assay_target target;
    const assay_target_desc desc = {.label = "monitor", .width = 8, .height = 8};
    must(assay_target_create(s->engine->resources, &desc, &target));
    const assay_node monitor = stage_sprite(s, s->root, 10, 10);
    edit_sprite(s, monitor)->texture = assay_target_texture(s->engine->resources, target);
    const assay_node studio = stage_box(s, no_node, (assay_rect){0, 0, 100, 100}, RED);
    stage_box(s, studio, (assay_rect){12, 0, 1, 1}, GREEN);
    s->views[s->view_count++] = (assay_scene_view){.root = studio, .target = target, .clear = true};
    stage_draw(s, 2);
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, RED), 8 * 8);

    must(assay_target_resize(s->engine->resources, target, 16, 4));
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, RED), 16 * 4 - 1);
    assert_pixel(s->engine, 22, 10, GREEN);

    s->views[1].root = s->root;
    s->views[1].camera = &(assay_camera){.center = {12, 12}};
    assay_status status = stage_extract(s);
    status = status == ASSAY_OK ? stage_render(s) : status;
    assert_int_not_equal(status, ASSAY_OK);
    assert_contains(s->engine->error.message, "monitor");
    s->views[1].root = studio;
    stage_check(s);
    stage_close(s);
}

static void an_odd_one_channel_update_does_not_disturb_the_next_upload(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_texture_desc desc = {
        .width = 7, .height = 5, .format = ASSAY_FORMAT_ALPHA8, .filter = ASSAY_FILTER_NEAREST};
    assay_texture atlas;
    must(assay_texture_create(s->engine->resources, &desc, &atlas));
    edit_sprite(s, stage_sprite(s, s->root, 0, 0))->texture = atlas;
    const assay_node sprite = stage_sprite(s, s->root, 20, 0);
    stage_draw(s, 3);

    static const uint8_t diagonal[] = {255, 0, 0, 0, 255, 0, 0, 0, 255};
    const assay_color column[] = {test_color(RED), test_color(GREEN), test_color(BLUE)};
    must(assay_texture_update(s->engine->resources, atlas, (assay_pixel_rect){1, 1, 3, 3},
                              diagonal));
    must(assay_texture_update(s->engine->resources, s->texture, (assay_pixel_rect){2, 1, 1, 3},
                              column));
    stage_move(s, sprite, 30, 0);
    stage_check(s);
    assert_tier(s->root, "patch", "moved");
    assert_int_equal(stage_count_pixels(s, WHITE), 3);
    assert_pixel(s->engine, 3, 3, WHITE);
    assert_pixel(s->engine, 32, 1, RED);
    assert_pixel(s->engine, 32, 3, BLUE);
    stage_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_moves_on_a_backend_that_cannot_patch),
        cmocka_unit_test(a_sibling_is_toggled_between_capture_and_record_then_a_child_moves),
        cmocka_unit_test(a_child_of_a_retained_container_inside_another_moves),
        cmocka_unit_test(a_layer_reads_the_view_under_a_panning_camera),
        cmocka_unit_test(a_child_is_destroyed_in_place),
        cmocka_unit_test(a_texture_is_destroyed_while_a_recording_uses_it),
        cmocka_unit_test(a_texture_is_resized_or_flipped_on_every_tier),
        cmocka_unit_test(a_bundle_grows_while_an_older_recording_names_it),
        cmocka_unit_test(the_context_is_lost_twice_in_a_row_once_in_mid_frame),
        cmocka_unit_test(a_loss_after_extraction_skips_the_frame_and_the_next_collects),
        cmocka_unit_test(a_frame_is_skipped_between_a_patch_and_its_upload),
        cmocka_unit_test(a_snapped_sprite_is_in_a_group_at_a_fractional_position),
        cmocka_unit_test(a_hidden_subtree_is_moved_and_shown_again),
        cmocka_unit_test(a_rotated_camera_pivots_on_its_centre_and_culls_by_all_corners),
        cmocka_unit_test(a_viewport_is_edited_in_place_and_top_left_is_top_left),
        cmocka_unit_test(there_are_more_rows_than_a_texture_is_wide_and_than_16_bits_index),
        cmocka_unit_test(a_node_of_many_instances_counts_once_on_every_tier),
        cmocka_unit_test(a_render_texture_is_resized_and_never_sampled_while_drawn_to),
        cmocka_unit_test(an_odd_one_channel_update_does_not_disturb_the_next_upload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
