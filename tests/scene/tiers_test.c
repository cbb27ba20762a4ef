// Which tier answers which change, and the reason that it gives.
#include "probe.h"

static const assay_node no_node;

// A stage with a sprite in view and one far to the right, on batch replay.
static stage *settled_stage(assay_node *near, assay_node *far) {
    stage *s = stage_open(NULL);
    *near = stage_sprite(s, s->root, 10, 10);
    *far = stage_sprite(s, s->root, 500, 10);
    stage_draw(s, 3);
    return s;
}

static void a_root_collects_then_records_then_replays_batches(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    stage_sprite(s, s->root, 10, 10);
    stage_check(s);
    assert_tier(s->root, "collect", "first-frame");
    assert_int_equal(s->counters.captures, 1);
    assert_int_equal(s->counters.recordings, 0);
    stage_check(s);
    assert_tier(s->root, "replay", "recording");
    assert_false(stage_report(s, s->root)->batches);
    assert_int_equal(s->counters.entry_replays, 1);
    assert_int_equal(s->backend_counters.bundles_recorded, 1);
    stage_check(s);
    assert_tier(s->root, "replay", "none");
    assert_true(stage_report(s, s->root)->batches);
    assert_int_equal(s->backend_counters.replayed_batches, 1);
    assert_pixel(s->engine, 10, 10, 0x1f1f80ff);
    stage_close(s);
}

static void expect_and_settle(stage *s, const char *verdict, const char *reason) {
    stage_check(s);
    assert_string_equal(stage_verdict(s, s->root), verdict);
    assert_contains(stage_reason(s, s->root), reason);
    stage_draw(s, 2);
}

static void each_change_names_its_node_and_its_kind(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    const assay_node hero = stage_container(s, s->root, "hero");
    const assay_node body = stage_sprite(s, hero, 0, 0);
    expect_and_settle(s, "collect added", "'hero' was added");
    stage_move(s, hero, 20, 20);
    expect_and_settle(s, "patch moved", "'hero' moved");
    must(assay_node_set_tint(s->scene, body, test_color(RED)));
    expect_and_settle(s, "patch tinted", "'#5' was tinted");
    must(assay_node_set_z(s->scene, hero, -1));
    expect_and_settle(s, "collect order", "'hero'");
    must(assay_node_set_visible(s->scene, hero, false));
    expect_and_settle(s, "collect visibility", "'hero'");
    ((assay_sprite *)assay_node_edit_drawable(s->scene, near))->frame = (assay_rect){0, 0, 4, 4};
    expect_and_settle(s, "collect content", "'#2'");
    must(assay_node_set_snap(s->scene, near, ASSAY_SNAP_POSITION));
    expect_and_settle(s, "collect content", "'#2'");
    must(assay_node_invalidate_content(s->scene, near));
    expect_and_settle(s, "collect content", "'#2'");
    must(assay_node_remove(s->scene, far));
    expect_and_settle(s, "collect removed", "'#3' was removed");
    must(assay_node_destroy(s->scene, hero));
    expect_and_settle(s, "collect destroyed", "'hero' was destroyed");
    stage_move(s, s->root, 1, 0);
    expect_and_settle(s, "collect ancestry", "'root'");
    must(assay_node_add_child(s->scene, stage_container(s, no_node, NULL), s->root));
    expect_and_settle(s, "collect ancestry", "'root'");
    must(assay_node_add_child(s->scene, far, assay_node_parent(s->scene, s->root)));
    stage_move(s, far, 0, 0);
    expect_and_settle(s, "collect ancestry", "'root'");
    s->views[0].force_collect = true;
    expect_and_settle(s, "collect forced", "forced");
    stage_close(s);
}

static void setting_what_a_node_has_costs_nothing(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    stage_move(s, near, 10, 10);
    must(assay_node_set_tint(s->scene, near, test_color(WHITE)));
    must(assay_node_set_visible(s->scene, near, true));
    must(assay_node_set_z(s->scene, near, 0));
    must(assay_node_add_child(s->scene, s->root, far));
    must(assay_node_set_effects(s->scene, near, NULL));
    stage_draw(s, 1);
    assert_tier(s->root, "replay", "none");
    stage_close(s);
}

static void a_view_fits_until_it_leaves_the_margin(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    s->camera.center.x += 4;
    stage_check(s);
    assert_tier(s->root, "replay", "none");
    s->camera.center.x += 1;
    stage_check(s);
    assert_tier(s->root, "select", "view-moved");
    assert_int_equal(s->counters.nodes_visited, 0);
    assert_int_equal(s->counters.culled_nodes, 1);

    // With nothing culled, any view fits.
    must(assay_node_destroy(s->scene, far));
    stage_draw(s, 3);
    s->camera.center.x += 1000;
    stage_check(s);
    assert_tier(s->root, "replay", "none");
    stage_close(s);
}

static void a_culled_node_that_moves_into_view_needs_no_walk(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    stage_move(s, far, 400, 10);
    stage_check(s);
    assert_tier(s->root, "patch", "moved");
    assert_int_equal(s->counters.rows_patched, 0);
    stage_move(s, far, 40, 10);
    stage_check(s);
    assert_tier(s->root, "select", "entered-view");
    assert_int_equal(s->counters.nodes_visited, 0);
    assert_pixel(s->engine, 40, 10, test_engine_pixel(s->engine, 10, 10));
    stage_close(s);
}

static void a_retained_container_moves_by_its_matrix_and_is_culled_whole(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, "group");
    assay_free(stage_field(s, group, 100, 10, 20));
    stage_draw(s, 3);
    stage_move(s, group, -30, -50);
    must(assay_node_set_rotation(s->scene, group, 10));
    stage_check(s);
    assert_tier(group, "replay", "none");
    assert_tier(s->root, "replay", "barrier");
    assert_int_equal(s->counters.rows_patched, 0);
    assert_int_equal(s->counters.submitted_nodes, 100);

    stage_move(s, group, 900, 0);
    stage_check(s);
    assert_true(stage_report(s, group)->culled);
    assert_int_equal(s->counters.submitted_nodes, 0);
    assert_int_equal(s->counters.culled_nodes, 100);
    stage_move(s, group, 0, 0);
    stage_check(s);
    assert_tier(group, "replay", "none");
    stage_close(s);
}

static void a_change_in_one_retained_container_leaves_the_others_alone(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node left = stage_retained(s, s->root, "left");
    const assay_node right = stage_retained(s, s->root, "right");
    const assay_node away = stage_retained(s, s->root, "away");
    stage_sprite(s, left, 0, 0);
    stage_sprite(s, right, 40, 0);
    stage_sprite(s, away, 900, 0);
    stage_draw(s, 3);
    stage_sprite(s, left, 0, 20);
    stage_check(s);
    assert_tier(left, "collect", "added");
    assert_tier(right, "replay", "none");
    assert_tier(s->root, "replay", "barrier");
    assert_true(stage_report(s, away)->culled);
    assert_int_equal(s->counters.nodes_visited, 3);
    stage_close(s);
}

static void a_retained_container_has_a_plain_one_s_bits_on_whole_pixels(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node plain = stage_container(s, s->root, NULL);
    const assay_node group = stage_retained(s, no_node, NULL);
    assay_free(stage_field(s, plain, 36, 6, 7));
    assay_free(stage_field(s, group, 36, 6, 7));
    stage_move(s, plain, 5, -3);
    stage_move(s, group, 5, -3);
    stage_check(s);
    const assay_color *kept = test_engine_snapshot(s->engine);
    s->views[0].root = group;
    stage_draw(s, 3);
    test_engine_read(s->engine);
    assert_int_equal(test_engine_differences(s->engine, kept, 0), 0);
    stage_close(s);
}

static void capturing_stops_while_captures_die_unreplayed(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    static const uint64_t captures[] = {1, 1, 0, 0, 0};
    for (size_t frame = 0; frame < ASSAY_COUNT(captures); frame++) {
        must(assay_node_invalidate_content(s->scene, near));
        stage_check(s);
        assert_int_equal(s->counters.captures, captures[frame]);
        assert_int_equal(s->counters.recordings, 0);
    }
    stage_check(s);
    assert_tier(s->root, "select", "thrash");
    assert_int_equal(s->counters.captures, 1);
    stage_draw(s, 2);
    assert_tier(s->root, "replay", "none");

    for (size_t frame = 0; frame < ASSAY_COUNT(captures); frame++) {
        s->camera.center.y += frame % 2 ? -10 : 10;
        stage_check(s);
        assert_int_equal(s->counters.captures, captures[frame]);
    }
    assert_tier(s->root, "select", "thrash");
    stage_close(s);
}

static void add_view(stage *s, assay_pixel_rect viewport, const assay_camera *camera) {
    s->views[s->view_count++] =
        (assay_scene_view){.root = s->root, .camera = camera, .viewport = viewport};
}

static void views_share_a_container_s_recording_but_not_a_root_s(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_camera elsewhere = {.center = {25, 25}, .zoom = 0.5f};
    add_view(s, (assay_pixel_rect){32, 32, 32, 32}, &elsewhere);
    assay_node *sprites = stage_field(s, s->root, 400, 20, 10);
    stage_draw(s, 2);
    assert_int_equal(s->counters.recordings, 2);
    stage_move(s, sprites[21], 13, 14);
    stage_check(s);
    assert_tier(s->root, "patch", "moved");
    assert_int_equal(s->backend_counters.rows_patched, 2);
    assay_free(sprites);

    const assay_node group = stage_retained(s, no_node, NULL);
    assay_free(stage_field(s, group, 400, 20, 10));
    s->views[0].root = s->views[1].root = group;
    stage_draw(s, 2);
    assert_int_equal(s->counters.recordings, 1);
    stage_check(s);
    assert_int_equal(s->counters.batch_replays, 2);
    assert_int_equal(s->counters.submitted_nodes, 800);
    stage_close(s);
}

static void captures_are_kept_for_a_bounded_set_of_views(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    const uint64_t objects_for_one = s->gl.live_objects;
    while (s->view_count < STAGE_MAX_VIEWS)
        add_view(s, (assay_pixel_rect){2 * (int32_t)s->view_count, 20, 30, 30}, NULL);
    stage_draw(s, 3);
    stage_check(s);
    assert_tier(s->root, "select", "new-view");
    assert_int_equal(s->counters.batch_replays, 8);
    const uint64_t objects_for_many = s->gl.live_objects;
    assert_true(objects_for_many >= objects_for_one + 7);

    s->view_count = 1;
    stage_draw(s, 125);
    assert_true(s->gl.live_objects + 7 <= objects_for_many);
    stage_close(s);
}

static void a_view_with_an_id_keeps_its_capture_when_others_come_and_go(void **state) {
    (void)state;
    assay_node near, far;
    stage *s = settled_stage(&near, &far);
    const assay_camera on_far = {.center = {500, 10}};
    add_view(s, (assay_pixel_rect){0, 0, 32, 32}, &on_far);
    s->views[1].id = 7;
    stage_draw(s, 3);
    s->views[0] = s->views[--s->view_count];
    stage_draw(s, 1);
    assert_tier(s->root, "replay", "none");
    stage_close(s);
}

static void an_edit_between_two_views_of_a_frame_shows_in_the_second_alone(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, no_node, NULL);
    const assay_node box = stage_box(s, group, (assay_rect){0, 0, 4, 4}, RED);
    s->views[0].root = group;
    stage_draw(s, 3);
    must(stage_extract(s));
    stage_move(s, box, 10, 0);
    must(assay_scene_extract(s->scene, &(assay_scene_view){.root = group}, s->engine->frame, NULL));
    must(stage_render(s));
    test_engine_read(s->engine);
    assert_pixel(s->engine, 1, 1, RED);
    assert_pixel(s->engine, 11, 1, RED);
    stage_check(s);
    assert_pixel(s->engine, 1, 1, BLACK);
    stage_close(s);
}

static void a_root_inside_another_root_serves_both(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node shelf = stage_container(s, s->root, NULL);
    const assay_node inner = stage_container(s, shelf, "inner");
    const assay_node sprite = stage_sprite(s, inner, 3, 3);
    must(assay_node_set_rotation(s->scene, shelf, 17));
    add_view(s, (assay_pixel_rect){32, 32, 32, 32}, NULL);
    s->views[1].root = inner;
    stage_draw(s, 4);
    stage_move(s, sprite, 9, 4);
    stage_check(s);
    assert_tier(inner, "patch", "moved");
    stage_move(s, shelf, 2, 2);
    stage_check(s);
    assert_tier(inner, "collect", "ancestry");
    stage_close(s);
}

static void a_veto_prevents_the_recording_and_poison_spoils_it(void **state) {
    (void)state;
    stage *s = probe_stage();
    const assay_node vetoing = probe_add(s, s->root, PROBE_VETOES);
    stage_draw(s, 2);
    assert_tier(s->root, "replay", "veto");
    assert_contains(stage_reason(s, s->root), "'probe'");
    assert_int_equal(s->counters.recordings, 0);

    must(assay_node_destroy(s->scene, vetoing));
    probe_add(s, s->root, PROBE_POISONS);
    stage_draw(s, 1);
    stage_check(s);
    assert_int_equal(s->counters.recordings, 1);
    assert_contains(stage_reason(s, s->root), "the probe objects");
    stage_check(s);
    assert_tier(s->root, "replay", "poison");
    assert_int_equal(s->counters.recordings, 0);
    assert_int_equal(stage_count_pixels(s, WHITE), SPRITE_SIZE * SPRITE_SIZE);
    stage_close(s);
}

static void a_renderer_that_opts_out_has_its_root_collected_in_every_frame(void **state) {
    (void)state;
    stage *s = probe_stage_that_opts_out();
    const assay_node group = stage_retained(s, s->root, "group");
    const assay_node other = stage_retained(s, s->root, "other");
    stage_sprite(s, other, 20, 0);
    const assay_node shy = probe_add(s, group, PROBE_VETOES);
    stage_draw(s, 2);
    for (int frame = 0; frame < 3; frame++) {
        stage_check(s);
        assert_tier(group, "collect", "opted-out");
        assert_string_equal(stage_reason(s, group),
                            "'probe' has a renderer that declares no recording: shy");
        assert_int_equal(s->counters.nodes_visited, 2);
        assert_true(stage_report(s, other)->batches);
    }
    stage_effects(s, group, (assay_effects){.cache = true});
    stage_draw(s, 2);
    assert_int_equal(s->counters.nodes_visited + s->counters.cache_redraws, 0);
    stage_effects(s, group, (assay_effects){0});
    stage_draw(s, 2);
    assert_tier(group, "collect", "opted-out");
    must(assay_node_set_drawable(s->scene, shy, NULL));
    stage_draw(s, 2);
    assert_int_equal(s->counters.nodes_visited, 0);
    stage_close(s);
}

static void only_a_container_that_opts_in_is_sorted_by_material(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node shelf = stage_container(s, s->root, NULL);
    assay_node *sprites = stage_field(s, shelf, 60, 20, 6);
    for (int index = 0; index < 60; index += 2)
        assay_node_edit_drawable(s->scene, sprites[index])->blend = ASSAY_BLEND_ADD;
    stage_check(s);
    assert_true(s->gl.draw_calls >= 30);
    must(assay_node_set_sort_by_material(s->scene, shelf, true));
    for (int frame = 0; frame < 6; frame++) {
        s->camera.center.x += 2.5f;
        stage_check(s);
        assert_int_equal(s->gl.draw_calls, 2);
    }
    assay_free(sprites);
    stage_close(s);
}

static void parallax_shifts_a_layer_and_keeps_its_recording(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node layer = stage_container(s, s->root, NULL);
    stage_box(s, layer, (assay_rect){30, 30, 1, 1}, RED);
    must(assay_node_set_parallax(s->scene, layer, &(assay_parallax){{0.25f, 1}, {32, 32}}));
    stage_draw(s, 3);
    s->camera.center = (assay_vec2){32 + 80, 32 + 10};
    stage_check(s);
    assert_pixel(s->engine, 30 - 20, 30 - 10, RED);
    assert_int_equal(s->backend_counters.replayed_batches, 1);
    stage_close(s);
}

static void every_cause_has_its_own_name_and_words(void **state) {
    (void)state;
    for (assay_cause cause = ASSAY_CAUSE_NONE; cause <= ASSAY_CAUSE_BUNDLE_IN_USE; cause++) {
        char reason[128];
        assay_tier_report_reason(&(assay_tier_report){.cause = cause}, reason, sizeof reason);
        assert_true(strlen(reason) >= strlen("moved"));
        for (assay_cause other = ASSAY_CAUSE_NONE; other < cause; other++)
            assert_string_not_equal(assay_cause_name(cause), assay_cause_name(other));
    }
    assert_null(assay_cause_name(ASSAY_CAUSE_BUNDLE_IN_USE + 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_root_collects_then_records_then_replays_batches),
        cmocka_unit_test(each_change_names_its_node_and_its_kind),
        cmocka_unit_test(setting_what_a_node_has_costs_nothing),
        cmocka_unit_test(a_view_fits_until_it_leaves_the_margin),
        cmocka_unit_test(a_culled_node_that_moves_into_view_needs_no_walk),
        cmocka_unit_test(a_retained_container_moves_by_its_matrix_and_is_culled_whole),
        cmocka_unit_test(a_change_in_one_retained_container_leaves_the_others_alone),
        cmocka_unit_test(a_retained_container_has_a_plain_one_s_bits_on_whole_pixels),
        cmocka_unit_test(capturing_stops_while_captures_die_unreplayed),
        cmocka_unit_test(views_share_a_container_s_recording_but_not_a_root_s),
        cmocka_unit_test(captures_are_kept_for_a_bounded_set_of_views),
        cmocka_unit_test(a_view_with_an_id_keeps_its_capture_when_others_come_and_go),
        cmocka_unit_test(an_edit_between_two_views_of_a_frame_shows_in_the_second_alone),
        cmocka_unit_test(a_root_inside_another_root_serves_both),
        cmocka_unit_test(a_veto_prevents_the_recording_and_poison_spoils_it),
        cmocka_unit_test(a_renderer_that_opts_out_has_its_root_collected_in_every_frame),
        cmocka_unit_test(only_a_container_that_opts_in_is_sorted_by_material),
        cmocka_unit_test(parallax_shifts_a_layer_and_keeps_its_recording),
        cmocka_unit_test(every_cause_has_its_own_name_and_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
