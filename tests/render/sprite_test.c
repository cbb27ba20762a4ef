// Sprites, views and batching, on live lists.
#include "common.h"

static void a_sprite_shows_its_texture_the_right_way_up(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    OK(show(begin(engine), quadrants(engine), 8, 4, 4));
    assert_int_equal(test_engine_render(engine)->submitted_nodes, 1);
    assert_pixel(engine, 8, 4, RED);
    assert_pixel(engine, 15, 4, GREEN);
    assert_pixel(engine, 8, 11, BLUE);
    assert_pixel(engine, 15, 11, WHITE);
    assert_pixel(engine, 7, 4, BLACK);
    assert_pixel(engine, 8, 12, BLACK);
    test_engine_close(engine);
}

static void frame_anchor_rotation_and_tint_apply(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_sprite bottom = {
        {&assay_sprite_class}, quadrants(engine), {0, 1, 2, 1}, {0.5f, 0.5f}};
    const assay_placement placement = {
        assay_affine_compose((assay_vec2){32, 32}, 90, (assay_vec2){8, 8}), test_color(0xff00ffff)};
    OK(assay_list_draw(begin(engine), &bottom.drawable, &placement));
    test_engine_render(engine);
    assert_pixel(engine, 28, 24, BLUE);
    assert_pixel(engine, 35, 39, 0xff00ffff);
    assert_pixel(engine, 36, 32, BLACK);
    assay_bounds bounds;
    assert_true(assay_drawable_bounds(&bottom.drawable, engine->resources, &bounds));
    assert_memory_equal(&bounds, (&(assay_bounds){-1, -0.5f, 1, 0.5f}), sizeof bounds);
    test_engine_close(engine);
}

static void the_fixed_function_blends_follow_their_formulas(void **state) {
    (void)state;
    // 0x66 is 0.4 and 0x99 is 0.6: the source is (0.4, 0.4, 0, 0.4) on (0.6, 0.2, 1, 1).
    const uint32_t expected[] = {0xc28599ff, 0xff99ffff, 0x3300ffff, 0x993399ff, 0xc285ffff};
    test_engine *engine = test_engine_open(&(test_engine_desc){5, 1});
    assay_draw_list *list = test_engine_begin(engine, test_color(0x9933ffff));
    assay_color colors[5];
    for (assay_blend blend = ASSAY_BLEND_NORMAL; blend <= ASSAY_BLEND_SCREEN; blend++) {
        const assay_sprite sprite = {{&assay_sprite_class, .blend = blend}};
        assay_placement placement = assay_placement_at((float)blend, 0);
        placement.tint = test_color(0xffff0066);
        OK(assay_list_draw(list, &sprite.drawable, &placement));
        colors[blend] = test_color(expected[blend]);
    }
    assert_int_equal(test_engine_render(engine)->batches, 5);
    assert_int_equal(test_engine_differences(engine, colors, 1), 0);
    test_engine_close(engine);
}

/// Draws a 5.4-pixel gradient at (3.3, 3.3) in a group at (0.3, 0.3), or its expected equal.
static const assay_color *snapped(test_engine *engine, assay_texture texture, assay_snap snap,
                                  float origin, float size) {
    assay_draw_list *list = begin(engine);
    const assay_sprite sprite = sprite_of(texture);
    assay_placement placement = placed(origin, origin, size / 2);
    placement.snap = snap;
    if (snap != ASSAY_SNAP_NONE)
        OK(assay_list_set_group(list, &(assay_affine){1, 0, 0, 1, 0.3f, 0.3f}));
    OK(assay_list_draw(list, &sprite.drawable, &placement));
    test_engine_render(engine);
    return test_engine_snapshot(engine);
}

static void snapping_rounds_after_the_group_matrix(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(&(test_engine_desc){16, 16});
    const assay_color texels[] = {test_color(RED), test_color(GREEN), test_color(BLUE),
                                  test_color(WHITE)};
    assay_texture texture;
    OK(assay_texture_create(engine->resources, &(assay_texture_desc){"", 2, 2, .pixels = texels},
                            &texture));
    const assay_color *position = snapped(engine, texture, ASSAY_SNAP_POSITION, 3.3f, 5.4f);
    const assay_color *geometry = snapped(engine, texture, ASSAY_SNAP_GEOMETRY, 3.3f, 5.4f);
    assert_int_not_equal(test_engine_differences(engine, position, 0), 0);
    snapped(engine, texture, ASSAY_SNAP_NONE, 4, 5.4f);
    assert_int_equal(test_engine_differences(engine, position, 0), 0);
    snapped(engine, texture, ASSAY_SNAP_NONE, 4, 5);
    assert_int_equal(test_engine_differences(engine, geometry, 0), 0);
    test_engine_close(engine);
}

static void a_batch_holds_as_many_textures_as_it_has_slots(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_texture textures[ASSAY_MAX_TEXTURE_SLOTS + 1];
    for (uint32_t i = 0; i < ASSAY_COUNT(textures); i++)
        textures[i] = solid(engine, (i + 1) << 28 | 0xff);
    for (uint32_t used = ASSAY_MAX_TEXTURE_SLOTS; used <= ASSAY_COUNT(textures); used++) {
        assay_draw_list *list = begin(engine);
        for (uint32_t i = 0; i < 2 * ASSAY_MAX_TEXTURE_SLOTS; i++)
            OK(show(list, textures[i % used], (float)i, 0, 1));
        assert_int_equal(test_engine_render(engine)->batches, used - ASSAY_MAX_TEXTURE_SLOTS + 1);
        for (uint32_t i = 0; i < 2 * ASSAY_MAX_TEXTURE_SLOTS; i++)
            assert_pixel(engine, i, 0, (i % used + 1) << 28 | 0xff);
    }
    test_engine_close(engine);
}

static void lower_orders_are_painted_first_and_equal_ones_as_added(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_draw_list *list = begin(engine);
    assay_list_set_order(list, 2);
    fill(list, 0, 0, 1, 1, RED);
    assay_list_set_order(list, 1);
    fill(list, 0, 0, 3, 1, GREEN);
    OK(show(list, solid(engine, BLUE), 0, 0, 2));
    assay_list_set_order(list, 0);
    fill(list, 0, 0, 4, 1, WHITE);
    assert_int_equal(test_engine_render(engine)->batches, 1);
    assert_pixel(engine, 0, 0, RED);
    assert_pixel(engine, 1, 0, BLUE);
    assert_pixel(engine, 2, 0, GREEN);
    assert_pixel(engine, 3, 0, WHITE);
    test_engine_close(engine);
}

static void material_bits_reorder_only_an_unordered_run(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_color *ordered = NULL;
    for (int unordered = 0; unordered < 2; unordered++) {
        assay_draw_list *list = begin(engine);
        if (unordered)
            OK(assay_list_begin_unordered(list));
        for (int i = 0; i < 20; i++) {
            const assay_sprite sprite = {{&assay_sprite_class, .blend = (assay_blend)(i % 2)}};
            assay_placement placement = assay_placement_at((float)i, 0);
            placement.tint.g = (uint8_t)(10 * i);
            OK(assay_list_draw(list, &sprite.drawable, &placement));
        }
        if (unordered)
            OK(assay_list_end_unordered(list));
        fill(list, 1, 0, 1, 1, BLUE);
        assert_int_equal(test_engine_render(engine)->batches, unordered ? 3 : 21);
        assert_pixel(engine, 1, 0, BLUE);
        if (ordered)
            assert_int_equal(test_engine_differences(engine, ordered, 0), 0);
        ordered = test_engine_snapshot(engine);
    }
    test_engine_close(engine);
}

static void split_screen_views_land_where_their_viewports_say(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    begin(engine);
    assay_draw_list *top_left, *bottom_right;
    OK(assay_frame_add_view(engine->frame,
                            &(assay_view_desc){.viewport = {0, 0, 32, 16},
                                               .clear = true,
                                               .clear_color = test_color(BLUE)},
                            &top_left));
    OK(assay_frame_add_view(
        engine->frame,
        &(assay_view_desc){.viewport = {32, 48, 32, 16}, .world_to_pixels = {2, 0, 0, 2, 4, 0}},
        &bottom_right));
    fill(top_left, 0, 0, 1, 1, RED);
    fill(bottom_right, 0, 0, 1, 1, GREEN);
    fill(top_left, 30, 14, 10, 10, WHITE);
    assert_int_equal(test_engine_render(engine)->passes, 3);
    assert_pixel(engine, 0, 0, RED);
    assert_pixel(engine, 1, 1, BLUE);
    assert_pixel(engine, 31, 15, WHITE);
    assert_pixel(engine, 32, 15, BLACK);
    assert_pixel(engine, 31, 16, BLACK);
    assert_pixel(engine, 37, 49, GREEN);
    assert_pixel(engine, 35, 48, BLACK);
    test_engine_close(engine);
}

static void a_target_is_drawn_before_the_view_that_samples_it(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_target minimap = target_of(engine, "minimap", 8);
    const assay_texture texture = quadrants(engine);
    for (uint32_t size = 8; size <= 16; size *= 2) {
        OK(assay_target_resize(engine->resources, minimap, size, size));
        OK(show(begin(engine), assay_target_texture(engine->resources, minimap), 10, 20, 1));
        OK(show(view_of(engine, "minimap", minimap), texture, 0, 0, (float)size / 2));
        test_engine_render(engine);
        assert_pixel(engine, 10, 20, RED);
        assert_pixel(engine, 9 + size, 19 + size, WHITE);
        assert_pixel(engine, 10 + size, 20, BLACK);
    }
    test_engine_close(engine);
}

static void a_target_is_never_sampled_while_it_is_drawn_to(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_target mirror = target_of(engine, "mirror", 8);
    begin(engine);
    OK(show(view_of(engine, "hall", mirror), assay_target_texture(engine->resources, mirror), 0, 0,
            1));
    FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_CONFLICT,
          "pass \"hall\": it reads \"mirror\" while it writes it");
    assert_next_frame_is_right(engine);
    test_engine_close(engine);
}

static void stale_and_foreign_handles_are_named(void **state) {
    (void)state;
    test_engine *other = test_engine_open(NULL), *engine = test_engine_open(NULL);
    const assay_texture foreign = solid(other, RED), doomed = solid(engine, RED);
    FAILS(show(begin(engine), foreign, 0, 0, 1), ASSAY_ERROR_HANDLE, "texture 1 is foreign");
    engine->error.message[0] = '\0';
    FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_HANDLE, "is foreign");
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_FAILED);
    assert_next_frame_is_right(engine);

    OK(show(begin(engine), doomed, 0, 0, 1));
    assay_texture_destroy(engine->resources, doomed);
    solid(engine, BLUE); // it takes the same slot
    FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_HANDLE,
          "view \"main\": renderer \"sprite\": texture 1 is stale");
    assert_next_frame_is_right(engine);
    assert_next_frame_is_right(other);
    test_engine_close(other);
    test_engine_close(engine);
}

static void a_material_replaces_a_stage_and_its_values_are_live(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_material_desc desc = {
        .label = "mix",
        .fragment_source = "\xef\xbb\xbf#version 300 es\r\n#include <assay/varyings.glsl>\r\n"
                           "uniform vec3 u_add;\r\nuniform sampler2D u_other;\r\nvoid main() {\r\n"
                           "o_color = assay_sample(v_slot, v_uv) * texture(u_other, v_uv);\r\n"
                           "o_color.rgb += u_add; }",
        .uniforms = {{"u_add", {0, 0, 1}}},
        .textures = {{"u_other", solid(engine, RED)}},
    };
    assay_sprite sprite = sprite_of(solid(engine, WHITE));
    OK(assay_material_create(engine->resources, &desc, &sprite.drawable.material));
    const assay_placement placement = assay_placement_at(0, 0);
    OK(assay_list_draw(begin(engine), &sprite.drawable, &placement));
    test_engine_render(engine);
    assert_pixel(engine, 0, 0, 0xff00ffff);
    OK(assay_material_set_uniform(engine->resources, sprite.drawable.material, "u_add",
                                  (float[]){0, 1, 0}, 3));
    test_engine_render(engine);
    assert_pixel(engine, 0, 0, 0xffff00ff);
    FAILS(assay_material_set_uniform(engine->resources, sprite.drawable.material, "u_ad",
                                     (float[]){0}, 1),
          ASSAY_ERROR_NOT_FOUND, "declares no uniform \"u_ad\"");
    test_engine_close(engine);
}

static void a_uniform_may_be_a_vector_of_any_type_or_an_oblong_matrix(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_material_desc desc = {
        .fragment_source = "#include <assay/varyings.glsl>\n"
                           "uniform uvec2 u_count; uniform bvec3 u_on; uniform mat2x3 u_oblong;\n"
                           "void main() { o_color = vec4(u_count.y == 7u, u_on.z,"
                           "                             u_oblong[1][2] == 6.0, 1.0); }",
        .uniforms = {{"u_count", {3, 7}}, {"u_on", {0, 0, 1}}, {"u_oblong", {1, 2, 3, 4, 5, 6}}},
    };
    assay_sprite sprite = sprite_of((assay_texture){0});
    OK(assay_material_create(engine->resources, &desc, &sprite.drawable.material));
    const assay_placement placement = assay_placement_at(0, 0);
    OK(assay_list_draw(begin(engine), &sprite.drawable, &placement));
    test_engine_render(engine);
    assert_pixel(engine, 0, 0, WHITE);
    test_engine_close(engine);
}

static void a_shader_that_does_not_compile_is_named_with_its_own_line(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const char *const cases[][2] = {
        {"#include <assay/varyings.glsl>\nvoid main() {\n  o_color = missing;\n}", "0:3"},
        {"\n#include <assay/nothing.glsl>\n", "line 2: there is no include <assay/nothing.glsl>"},
        {"#version 100\n", "the version must be 300 es"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        assay_sprite sprite = {{&assay_sprite_class}};
        OK(assay_material_create(engine->resources,
                                 &(assay_material_desc){"broken", .fragment_source = cases[i][0]},
                                 &sprite.drawable.material));
        const assay_placement placement = assay_placement_at(0, 0);
        OK(assay_list_draw(begin(engine), &sprite.drawable, &placement));
        FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_SHADER,
              "material \"broken\"");
        assert_contains(engine->error.message, cases[i][1]);
        assert_next_frame_is_right(engine);
    }
    test_engine_close(engine);
}

static void a_surface_can_be_resized_and_one_with_no_area_skips(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assert_next_frame_is_right(engine);
    assay_device_resize(engine->device, 0, 40);
    fill(begin(engine), 0, 0, 4, 4, RED);
    OK(assay_backend_render(engine->backend, engine->frame));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_NOT_ACQUIRED);
    assay_device_resize(engine->device, 101, 7);
    assert_next_frame_is_right(engine);
    assert_int_equal(engine->width, 101);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sprite_shows_its_texture_the_right_way_up),
        cmocka_unit_test(frame_anchor_rotation_and_tint_apply),
        cmocka_unit_test(the_fixed_function_blends_follow_their_formulas),
        cmocka_unit_test(snapping_rounds_after_the_group_matrix),
        cmocka_unit_test(a_batch_holds_as_many_textures_as_it_has_slots),
        cmocka_unit_test(lower_orders_are_painted_first_and_equal_ones_as_added),
        cmocka_unit_test(material_bits_reorder_only_an_unordered_run),
        cmocka_unit_test(split_screen_views_land_where_their_viewports_say),
        cmocka_unit_test(a_target_is_drawn_before_the_view_that_samples_it),
        cmocka_unit_test(a_target_is_never_sampled_while_it_is_drawn_to),
        cmocka_unit_test(stale_and_foreign_handles_are_named),
        cmocka_unit_test(a_material_replaces_a_stage_and_its_values_are_live),
        cmocka_unit_test(a_uniform_may_be_a_vector_of_any_type_or_an_oblong_matrix),
        cmocka_unit_test(a_shader_that_does_not_compile_is_named_with_its_own_line),
        cmocka_unit_test(a_surface_can_be_resized_and_one_with_no_area_skips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
