// Effects as barriers: what they show, what they do to the tiers, and when a cache is drawn anew.
#include "stage.h"

static const assay_node no_node;
static const assay_rect everywhere = {-500, -500, 1000, 1000};
static const assay_filter blur = {.kind = ASSAY_FILTER_BLUR, .sigma = 2};
static const assay_effects blurred = {.filters = &blur, .filter_count = 1};

static void check_frames(stage *s, int frames) {
    for (int frame = 0; frame < frames; frame++)
        stage_check(s);
}

static void clips_nest_follow_their_nodes_and_cull_what_they_hide(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node window = stage_container(s, s->root, "window");
    const assay_node box = stage_box(s, window, everywhere, RED);
    stage_sprite(s, window, 40, 40);
    stage_effects(s, window, (assay_effects){.clip = true, .clip_rect = {0, 0, 20, 10}});
    stage_move(s, window, 5, 6);
    check_frames(s, 3);
    assert_tier(s->root, "replay", "barrier");
    assert_contains(stage_reason(s, s->root), "'window'");
    assert_int_equal(s->counters.culled_nodes, 1);
    assert_int_equal(stage_count_pixels(s, RED), 200);
    assert_pixel(s->engine, 5, 6, RED);

    const assay_vec2 ell[] = {{500, 500}, {600, 500}, {600, 502},
                              {503, 502}, {503, 600}, {500, 600}};
    stage_effects(s, box, (assay_effects){.clip = true, .clip_points = ell, .clip_point_count = 6});
    stage_move(s, window, 30, 6);
    stage_check(s);
    assert_tier(s->root, "collect", "effect");
    assert_int_equal(stage_count_pixels(s, RED), 20 * 2 + 3 * 8);
    stage_close(s);
}

static void a_mask_shows_its_node_where_it_is_opaque_and_is_not_painted(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node box = stage_box(s, s->root, everywhere, RED);
    const assay_node holder = stage_retained(s, s->root, NULL);
    const assay_node mask = stage_box(s, holder, (assay_rect){1, 2, 5, 5}, GREEN);
    stage_effects(s, box, (assay_effects){.mask = mask});
    check_frames(s, 3);
    assert_int_equal(stage_count_pixels(s, RED), 25);
    assert_int_equal(stage_count_pixels(s, GREEN), 0);
    stage_move(s, holder, 30, 30);
    stage_check(s);
    assert_pixel(s->engine, 31, 32, RED);

    must(assay_node_set_effects(s->scene, box, NULL));
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, GREEN), 25);
    stage_effects(s, box, (assay_effects){.mask = mask});
    must(assay_node_destroy(s->scene, holder));
    assert_null(assay_node_effects(s->scene, box));
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, RED), STAGE_SIZE * STAGE_SIZE);
    stage_close(s);
}

static void a_texture_masks_within_its_rectangle(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node shelf = stage_container(s, s->root, NULL);
    stage_box(s, shelf, everywhere, RED);
    stage_move(s, shelf, 10, 10);
    stage_effects(s, shelf,
                  (assay_effects){.mask_texture = s->texture, .mask_rect = {2, 0, 16, 4}});
    check_frames(s, 2);
    assert_int_equal(stage_count_pixels(s, RED), 16 * 4);
    assert_pixel(s->engine, 12, 10, RED);
    stage_close(s);
}

static void masks_that_would_form_a_cycle_are_refused(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node a = stage_container(s, s->root, "a"), b = stage_container(s, no_node, "b");
    const assay_node c = stage_container(s, no_node, "c"), in_c = stage_container(s, c, "in c");
    must_fail(assay_node_set_effects(s->scene, a, &(assay_effects){.mask = a}),
              ASSAY_ERROR_CONFLICT, "cycle");
    must_fail(assay_node_set_effects(s->scene, a, &(assay_effects){.mask = s->root}),
              ASSAY_ERROR_CONFLICT, "'root'");
    stage_effects(s, a, (assay_effects){.mask = b});
    stage_effects(s, b, (assay_effects){.mask = c});
    must_fail(assay_node_set_effects(s->scene, in_c, &(assay_effects){.mask = a}),
              ASSAY_ERROR_CONFLICT, "node 'in c'");
    must_fail(assay_node_add_child(s->scene, in_c, s->root), ASSAY_ERROR_CONFLICT, "cycle");
    must(assay_node_add_child(s->scene, a, b));
    stage_check(s);
    stage_close(s);
}

static void masks_that_multiply_are_refused_before_they_take_forever(void **state) {
    (void)state;
    stage *s = stage_open(&(stage_desc){.count_only = true});
    assay_node mask = stage_sprite(s, no_node, 0, 0);
    for (int level = 0; level < 40; level++) {
        const assay_node pair = stage_container(s, level == 39 ? s->root : no_node, NULL);
        stage_effects(s, stage_sprite(s, pair, 0, 0), (assay_effects){.mask = mask});
        stage_effects(s, stage_sprite(s, pair, 0, 0), (assay_effects){.mask = mask});
        mask = pair;
    }
    must_fail(stage_extract(s), ASSAY_ERROR_LIMIT, "masks within masks");
    stage_close(s);
}

static void a_blur_is_cut_neither_at_its_source_nor_at_the_screen_s_edge(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node shelf = stage_container(s, group, NULL);
    stage_box(s, shelf, (assay_rect){20, 20, 10, 10}, WHITE);
    stage_effects(s, shelf, blurred);
    check_frames(s, 3);
    const uint32_t beside = test_engine_pixel(s->engine, 32, 25);
    assert_in_range(beside >> 24, 10, 60);
    assert_pixel(s->engine, 17, 25, beside);
    assert_pixel(s->engine, 60, 60, BLACK); // a layer's clear has not reached the view

    stage_move(s, group, -32, 0);
    stage_check(s);
    assert_pixel(s->engine, 0, 25, beside);
    assert_pixel(s->engine, 32, 25, BLACK);
    stage_close(s);
}

static void an_effect_s_transparent_clear_does_not_leak_into_the_next_frame(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    s->views[0].clear_color = test_color(BLUE);
    const assay_node box = stage_box(s, s->root, (assay_rect){20, 20, 10, 10}, WHITE);
    const assay_effects effects[] = {blurred, {.cache = true}, {.transparency = 0.5f}};
    for (size_t index = 0; index < ASSAY_COUNT(effects); index++) {
        stage_effects(s, box, effects[index]);
        stage_draw(s, 1);
        stage_effects(s, box, (assay_effects){0});
        stage_draw(s, 1);
        test_engine_read(s->engine);
        assert_int_equal(stage_count_pixels(s, WHITE), 10 * 10);
        assert_int_equal(stage_count_pixels(s, BLUE), STAGE_SIZE * STAGE_SIZE - 10 * 10);
    }
    stage_close(s);
}

static void a_blend_and_a_fade_apply_to_the_subtree_as_one_picture(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    stage_box(s, s->root, everywhere, WHITE);
    const assay_node shelf = stage_container(s, s->root, NULL);
    stage_box(s, shelf, (assay_rect){0, 0, 8, 8}, GREEN);
    stage_box(s, shelf, (assay_rect){0, 0, 8, 8}, RED);
    stage_effects(s, shelf, (assay_effects){.blend = ASSAY_BLEND_DIFFERENCE});
    check_frames(s, 3);
    assert_pixel(s->engine, 4, 4, 0x00ffffff);
    stage_effects(s, shelf, (assay_effects){.transparency = 0.4f});
    stage_check(s);
    assert_pixel(s->engine, 4, 4, 0xff6666ff);
    stage_close(s);
}

static void a_direct_child_s_effect_keeps_its_container_engaged(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node group = stage_retained(s, s->root, NULL);
    const assay_node nested = stage_retained(s, group, NULL);
    stage_box(s, nested, (assay_rect){0, 0, 9, 9}, BLUE);
    const assay_node clipped = stage_box(s, group, (assay_rect){0, 0, 9, 9}, GREEN);
    stage_box(s, group, (assay_rect){0, 0, 2, 2}, RED);
    stage_effects(s, clipped, (assay_effects){.clip = true, .clip_rect = {0, 0, 4, 4}});
    stage_draw(s, 3);
    stage_move(s, group, 20, 20);
    stage_check(s);
    assert_tier(group, "replay", "barrier");
    assert_false(stage_report(s, group)->batches);
    assert_true(stage_report(s, nested)->batches);
    assert_int_equal(s->warning_count, 0);
    assert_int_equal(stage_count_pixels(s, RED), 4);
    assert_int_equal(stage_count_pixels(s, GREEN), 16 - 4);
    assert_pixel(s->engine, 28, 28, BLUE);
    stage_close(s);
}

static assay_node fill_with_deep_effect(stage *s, assay_node container) {
    stage_move(s, container, 20.3f, 10.7f);
    must(assay_node_set_rotation(s->scene, container, 13));
    assay_free(stage_field(s, container, 40, 20, 7.1f));
    const assay_node deep = stage_container(s, stage_container(s, container, NULL), "deep");
    stage_sprite(s, deep, 0, 20);
    stage_effects(s, deep, blurred);
    return deep;
}

static void a_deeper_effect_makes_the_container_a_plain_one_with_one_warning(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node plain = stage_container(s, s->root, NULL);
    fill_with_deep_effect(s, plain);
    stage_check(s);
    const assay_color *kept = test_engine_snapshot(s->engine);
    must(assay_node_destroy(s->scene, plain));

    const assay_node group = stage_retained(s, s->root, "group");
    const assay_node deep = fill_with_deep_effect(s, group);
    const assay_node shelf = assay_node_parent(s->scene, deep);
    check_frames(s, 3);
    assert_int_equal(test_engine_differences(s->engine, kept, 0), 0);
    assert_tier(group, "select", "disengaged");
    assert_true(s->counters.culled_nodes > 0);
    assert_contains(s->warning, "'group' is disengaged: 'deep'");

    must(assay_node_add_child(s->scene, group, deep));
    check_frames(s, 2);
    assert_tier(group, "replay", "barrier");
    must(assay_node_add_child(s->scene, shelf, deep));
    check_frames(s, 2);
    assert_tier(group, "select", "disengaged");
    assert_int_equal(s->warning_count, 1);
    stage_close(s);
}

static void expect_redraws(stage *s, uint64_t redraws) {
    stage_check(s);
    assert_int_equal(s->counters.cache_redraws, redraws);
    stage_check(s);
    assert_int_equal(s->counters.cache_redraws, 0);
}

static void a_cached_texture_is_redrawn_only_when_its_picture_changes(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node panel = stage_container(s, s->root, NULL);
    const assay_node sprite = stage_sprite(s, stage_retained(s, panel, NULL), 10, 10);
    stage_box(s, panel, (assay_rect){0, 0, 4, 4}, WHITE);
    stage_check(s);
    const assay_color *uncached = test_engine_snapshot(s->engine);
    stage_effects(s, panel, (assay_effects){.cache = true});
    expect_redraws(s, 1);
    assert_int_equal(test_engine_differences(s->engine, uncached, 0), 0);
    assert_int_equal(s->counters.submitted_nodes, 1);

    stage_move(s, panel, 20, 0);
    must(assay_node_set_tint(s->scene, panel, test_color(RED)));
    s->camera.center.y -= 5;
    const assay_texture other = stage_solid_texture(s, 1, 1, GREEN);
    must(assay_texture_update(s->engine->resources, other, (assay_pixel_rect){0, 0, 1, 1}, "abcd"));
    expect_redraws(s, 0);
    assert_pixel(s->engine, 20, 5, RED);

    stage_move(s, sprite, 30, 10);
    expect_redraws(s, 1);
    const assay_color white = test_color(WHITE);
    must(assay_texture_update(s->engine->resources, s->texture, (assay_pixel_rect){0, 0, 1, 1},
                              &white));
    expect_redraws(s, 1);
    assert_pixel(s->engine, 50, 15, RED);

    stage_move(s, sprite, 31, 10);
    must(stage_extract(s)); // a frame that is never drawn
    expect_redraws(s, 1);
    stage_close(s);
}

static void a_cached_texture_changes_between_two_views_of_a_frame(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node panel = stage_container(s, s->root, "panel");
    const assay_node box = stage_box(s, panel, (assay_rect){0, 0, 8, 8}, RED);
    stage_effects(s, panel, (assay_effects){.cache = true});
    s->views[0].camera = NULL;
    assay_scene_view right = s->views[0];
    right.viewport = (assay_pixel_rect){STAGE_SIZE / 2, 0, STAGE_SIZE / 2, STAGE_SIZE};
    for (int frame = 0; frame < 3; frame++) {
        must(assay_node_set_tint(s->scene, box, test_color(RED)));
        must(assay_node_set_scale(s->scene, box, (assay_vec2){1, 1}));
        stage_draw(s, frame % 2); // so that the first view finds the texture current, or does not
        must(stage_extract(s));
        must(assay_node_set_tint(s->scene, box, test_color(GREEN)));
        must(assay_node_set_scale(s->scene, box, (assay_vec2){2, 1}));
        must(assay_scene_extract(s->scene, &right, s->engine->frame, NULL));
        must(stage_render(s));
        test_engine_read(s->engine);
        assert_int_equal(stage_count_pixels(s, RED), 8 * 8);
        assert_int_equal(stage_count_pixels(s, GREEN), 16 * 8);
    }
    s->views[s->view_count++] = right;
    stage_check(s);
    stage_close(s);
}

static void a_filter_s_uniform_changes_under_a_cached_texture(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_material_desc desc = {.fragment_source =
                                          "#include <assay/filter.glsl>\n"
                                          "uniform vec4 u_keep;\n"
                                          "void main() { o_color = assay_input() * u_keep; }\n",
                                      .uniforms = {{"u_keep", {1, 0, 0, 1}}}};
    assay_filter filter = {.kind = ASSAY_FILTER_SHADER};
    must(assay_material_create(s->engine->resources, &desc, &filter.material));
    const assay_node panel = stage_container(s, s->root, NULL);
    const assay_node box = stage_box(s, panel, (assay_rect){5, 5, 4, 4}, WHITE);
    stage_effects(s, box, (assay_effects){.filters = &filter, .filter_count = 1});
    stage_effects(s, panel, (assay_effects){.cache = true});
    expect_redraws(s, 1);
    assert_int_equal(stage_count_pixels(s, RED), 16);
    must(assay_material_set_uniform(s->engine->resources, filter.material, "u_keep",
                                    (const float[]){0, 1, 0, 1}, 4));
    expect_redraws(s, 1);
    assert_int_equal(stage_count_pixels(s, GREEN), 16);

    must(assay_node_set_drawable(s->scene, box, NULL));
    stage_check(s);
    assert_int_equal(stage_count_pixels(s, BLACK), STAGE_SIZE * STAGE_SIZE);
    stage_close(s);
}

static void a_cached_texture_follows_a_mask_outside_it_and_a_target_in_it(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node panel = stage_container(s, s->root, NULL);
    const assay_node box = stage_box(s, panel, (assay_rect){0, 0, 40, 40}, WHITE);
    const assay_node mask = stage_box(s, no_node, (assay_rect){10, 10, 2, 2}, WHITE);
    stage_effects(s, box, (assay_effects){.mask = mask});
    stage_effects(s, panel, (assay_effects){.cache = true});
    expect_redraws(s, 1);
    stage_move(s, panel, 8, 8);
    stage_move(s, mask, 20, 10);
    expect_redraws(s, 1);
    assert_pixel(s->engine, 20, 10, WHITE);

    assay_target target;
    must(assay_target_create(s->engine->resources, &(assay_target_desc){.width = 40, .height = 40},
                             &target));
    ((assay_sprite *)assay_node_edit_drawable(s->scene, box))->texture =
        assay_target_texture(s->engine->resources, target);
    s->views[s->view_count++] = (assay_scene_view){
        .root = stage_container(s, no_node, NULL), .target = target, .clear = true};
    for (int frame = 0; frame < 3; frame++) {
        s->views[1].clear_color = test_color(frame % 2 ? RED : BLUE);
        stage_check(s);
        assert_pixel(s->engine, 20, 10, frame % 2 ? RED : BLUE);
    }
    stage_close(s);
}

static void a_subtree_too_large_to_cache_is_drawn_live_with_a_warning(void **state) {
    (void)state;
    stage *s = stage_open(NULL);
    const assay_node strip = stage_box(s, s->root, (assay_rect){0, 0, 1e6f, 2}, RED);
    stage_effects(s, strip, (assay_effects){.cache = true});
    expect_redraws(s, 0);
    assert_int_equal(stage_count_pixels(s, RED), STAGE_SIZE * 2);
    assert_int_equal(s->warning_count, 1);
    stage_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_nest_follow_their_nodes_and_cull_what_they_hide),
        cmocka_unit_test(a_mask_shows_its_node_where_it_is_opaque_and_is_not_painted),
        cmocka_unit_test(a_texture_masks_within_its_rectangle),
        cmocka_unit_test(masks_that_would_form_a_cycle_are_refused),
        cmocka_unit_test(masks_that_multiply_are_refused_before_they_take_forever),
        cmocka_unit_test(a_blur_is_cut_neither_at_its_source_nor_at_the_screen_s_edge),
        cmocka_unit_test(an_effect_s_transparent_clear_does_not_leak_into_the_next_frame),
        cmocka_unit_test(a_blend_and_a_fade_apply_to_the_subtree_as_one_picture),
        cmocka_unit_test(a_direct_child_s_effect_keeps_its_container_engaged),
        cmocka_unit_test(a_deeper_effect_makes_the_container_a_plain_one_with_one_warning),
        cmocka_unit_test(a_cached_texture_is_redrawn_only_when_its_picture_changes),
        cmocka_unit_test(a_cached_texture_changes_between_two_views_of_a_frame),
        cmocka_unit_test(a_filter_s_uniform_changes_under_a_cached_texture),
        cmocka_unit_test(a_cached_texture_follows_a_mask_outside_it_and_a_target_in_it),
        cmocka_unit_test(a_subtree_too_large_to_cache_is_drawn_live_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
