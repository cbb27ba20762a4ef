// The registry: textures, targets and meshes, with a backend and without.
#include "common.h"

static void an_odd_one_channel_update_does_not_leak_into_the_next_upload(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_texture atlas;
    const assay_texture_desc desc = {"glyphs", 7, 5, ASSAY_FORMAT_ALPHA8,
                                     .filter = ASSAY_FILTER_NEAREST};
    OK(assay_texture_create(engine->resources, &desc, &atlas));
    OK(show(begin(engine), atlas, 0, 0, 1));
    test_engine_render(engine);

    const uint8_t glyph[] = {1, 2, 3, 4, 5, 255};
    OK(assay_texture_update(engine->resources, atlas, (assay_pixel_rect){3, 2, 3, 2}, glyph));
    assay_draw_list *list = test_engine_begin(engine, test_color(CLEAR));
    OK(show(list, atlas, 0, 0, 1));
    OK(show(list, quadrants(engine), 10, 0, 1));
    test_engine_render(engine);
    assert_pixel(engine, 3, 2, 0x01010101);
    assert_pixel(engine, 3, 3, 0x04040404);
    assert_pixel(engine, 5, 3, WHITE);
    assert_pixel(engine, 6, 2, CLEAR);
    assert_pixel(engine, 10, 1, BLUE);
    test_engine_close(engine);
}

static void a_texture_that_grows_during_extraction_keeps_its_texels_in_place(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_texture atlas = quadrants(engine);
    assay_draw_list *list = begin(engine);
    OK(show(list, atlas, 0, 0, 1));
    OK(assay_texture_resize(engine->resources, atlas, 3, 4));
    OK(show(list, atlas, 10, 0, 1));
    test_engine_render(engine);
    assert_pixel(engine, 1, 1, WHITE);
    assert_pixel(engine, 11, 0, GREEN);
    assert_pixel(engine, 12, 3, BLACK);
    test_engine_close(engine);
}

static void flipping_premultiplying_and_mipmaps_apply(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_texture flipped = quadrants(engine), small = quadrants(engine);
    OK(assay_texture_set_flip_y(engine->resources, flipped, true));
    assay_color stripes[64];
    for (int i = 0; i < 64; i++)
        stripes[i] = test_color(i % 4 ? BLACK : WHITE);
    OK(assay_texture_replace(
        engine->resources, small,
        &(assay_texture_desc){"stripes", 8, 8, .pixels = stripes, .mipmaps = true}));
    assay_draw_list *list = test_engine_begin(engine, test_color(CLEAR));
    OK(show(list, flipped, 0, 0, 1));
    OK(show(list, solid(engine, 0xff800080), 2, 0, 1));
    OK(show(list, small, 4, 0, 0.25f));
    test_engine_render(engine);
    assert_pixel(engine, 0, 0, BLUE);
    assert_pixel(engine, 2, 0, 0x80400080);
    assert_in_range(engine->pixels[4].r, 63, 65);

    assay_color straight[64 * 64];
    OK(assay_device_read_pixels(engine->device, ASSAY_ALPHA_STRAIGHT, &straight->r,
                                sizeof straight));
    assert_memory_equal(&straight[2], (&(assay_color){255, 128, 0, 128}), sizeof *straight);
    test_engine_close(engine);
}

static void revisions_tell_layout_from_content(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_resources *resources = engine->resources;
    const assay_sprite sprite = sprite_of(quadrants(engine)),
                       bystander = sprite_of(solid(engine, RED));
    OK(assay_texture_update(resources, sprite.texture, (assay_pixel_rect){0, 0, 1, 1},
                            &(assay_color){0}));
    assert_int_equal(assay_drawable_revision(&sprite.drawable, resources).content, 1);
    assert_int_equal(assay_resources_revision(resources).layout, 0);
    OK(assay_texture_resize(resources, sprite.texture, 4, 4));
    assert_int_equal(assay_drawable_revision(&sprite.drawable, resources).layout, 2);
    assay_texture_destroy(resources, sprite.texture);
    assert_true(assay_drawable_revision(&sprite.drawable, resources).layout == UINT64_MAX);
    assert_int_equal(assay_resources_revision(resources).layout, 3);
    assert_int_equal(assay_drawable_revision(&bystander.drawable, resources).content, 0);
    test_engine_close(engine);
}

static void the_registry_works_with_no_backend_and_calls_gl_only_to_read(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_target target = target_of(engine, "kept", 2);
    begin(engine);
    OK(show(view_of(engine, "paint", target), quadrants(engine), 0, 0, 1));
    test_engine_render(engine);
    assay_frame_destroy(engine->frame);
    assay_backend_destroy(engine->backend);
    engine->frame = NULL;
    engine->backend = NULL;

    const fakegl_counters mark = fakegl_driver_counters(engine->driver);
    assay_texture_destroy(engine->resources, quadrants(engine));
    const assay_target fresh = target_of(engine, "fresh", 2);
    assert_int_equal(counted_since(engine, &mark).calls, 0);
    uint8_t pixels[16];
    OK(assay_target_read_pixels(engine->resources, target, ASSAY_ALPHA_STRAIGHT, pixels,
                                sizeof pixels));
    assert_memory_equal(pixels, ((uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}), 12);
    OK(assay_target_read_pixels(engine->resources, fresh, ASSAY_ALPHA_STRAIGHT, pixels,
                                sizeof pixels));
    assert_memory_equal(pixels, (uint8_t[16]){0}, sizeof pixels);
    FAILS(assay_target_read_pixels(engine->resources, fresh, ASSAY_ALPHA_STRAIGHT, pixels, 15),
          ASSAY_ERROR_ARGUMENT, "need 16 bytes");
    test_engine_close(engine);
}

static void a_target_has_a_format_of_its_own(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_target bright;
    OK(assay_target_create(engine->resources,
                           &(assay_target_desc){"hdr", 2, 2, ASSAY_FORMAT_RGBA16F}, &bright));
    assay_sprite sprite = sprite_of(assay_target_texture(engine->resources, bright));
    assay_placement placement = placed(0, 0, 2);
    placement.tint = test_color(0x333333ff);
    OK(assay_list_draw(begin(engine), &sprite.drawable, &placement));
    assay_draw_list *list = view_of(engine, "sum", bright);
    sprite = (assay_sprite){{&assay_sprite_class, .blend = ASSAY_BLEND_ADD}};
    placement.tint = test_color(RED);
    for (int i = 0; i < 3; i++)
        OK(assay_list_draw(list, &sprite.drawable, &placement));
    test_engine_render(engine);
    assert_pixel(engine, 1, 1, 0x990000ff);
    test_engine_close(engine);
}

static void bad_descriptors_are_refused_with_their_label(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_resources *resources = engine->resources;
    assay_texture texture;
    FAILS(assay_texture_create(resources, &(assay_texture_desc){"flat", 4, 0}, &texture),
          ASSAY_ERROR_ARGUMENT, "\"flat\": 4x0 has no texel");
    FAILS(
        assay_texture_create(resources, &(assay_texture_desc){"vast", 1 << 30, 1 << 30}, &texture),
        ASSAY_ERROR_LIMIT, "\"vast\"");
    FAILS(assay_texture_create(resources, &(assay_texture_desc){"odd", 1, 1, 99}, &texture),
          ASSAY_ERROR_ARGUMENT, "unknown format");
    FAILS(assay_texture_update(resources, quadrants(engine), (assay_pixel_rect){1, 1, INT32_MAX, 1},
                               ""),
          ASSAY_ERROR_ARGUMENT, "inside its 2x2");
    FAILS(assay_texture_resize(resources,
                               assay_target_texture(resources, target_of(engine, "rt", 2)), 1, 1),
          ASSAY_ERROR_ARGUMENT, "\"rt\" is a target's");

    assay_mesh mesh;
    assay_mesh_desc desc = {
        "hull", (float[6]){0}, 3, 8, {{1, ASSAY_COMPONENT_FLOAT, 2, 0}}, (uint32_t[]){0, 1, 3}, 3};
    FAILS(assay_mesh_create(resources, &desc, &mesh), ASSAY_ERROR_ARGUMENT,
          "mesh \"hull\": index 2 is 3, and there are 3 vertices");
    desc.index_count = 0;
    desc.attributes[0].offset = 4;
    FAILS(assay_mesh_create(resources, &desc, &mesh), ASSAY_ERROR_ARGUMENT,
          "ends past its 8 bytes");
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_odd_one_channel_update_does_not_leak_into_the_next_upload),
        cmocka_unit_test(a_texture_that_grows_during_extraction_keeps_its_texels_in_place),
        cmocka_unit_test(flipping_premultiplying_and_mipmaps_apply),
        cmocka_unit_test(revisions_tell_layout_from_content),
        cmocka_unit_test(the_registry_works_with_no_backend_and_calls_gl_only_to_read),
        cmocka_unit_test(a_target_has_a_format_of_its_own),
        cmocka_unit_test(bad_descriptors_are_refused_with_their_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
