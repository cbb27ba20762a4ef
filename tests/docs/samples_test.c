// The manual's samples that are no whole programs, run as they are written.
#include "assay/asset.h"
#include "assay/certify.h"
#include "assay/effect.h"
#include "assay/fake_driver.h"
#include "assay/graph.h"
#include "assay/scene_view.h"
#include "assay/shape.h"
#include "assay/sprite.h"
#include "assay/text.h"
#include "support/test.h"

#include <unistd.h>

// NOLINTBEGIN(bugprone-suspicious-include)
#include <drawables.1.c>
#include <effects.1.c>
#include <frames.1.c>
#include <frames.2.c>
#include <renderer-sdk.1.c>

enum {
    WIDTH = 128,
    HEIGHT = 64
};

/// An application on a strict fake GPU, with a frame and a red 32x32 texture.
typedef struct stage {
    assay_error error;
    assay_driver driver;
    assay_application *application;
    assay_backend *backend;
    assay_frame *frame;
    assay_sprite red;
} stage;

static stage it;

static void start_renderer(void *display, assay_get_proc_address get_proc_address) {
    it.red = (assay_sprite){.drawable.type = &assay_sprite_class};
    const assay_application_desc desc = {.device = {.get_proc_address = get_proc_address,
                                                    .display = display,
                                                    .width = WIDTH,
                                                    .height = HEIGHT,
                                                    .error = &it.error}};
    assert_ok(assay_application_create(&desc, &it.application), &it.error);
    it.backend = assay_application_backend(it.application);
    assert_ok(assay_frame_create(it.backend, &it.frame), &it.error);
    uint32_t texels[32 * 32];
    for (size_t at = 0; at < ASSAY_COUNT(texels); at++)
        texels[at] = 0xff0000ff;
    const assay_texture_desc red = {"red", 32, 32, ASSAY_FORMAT_RGBA8, texels};
    assert_ok(assay_texture_create(assay_backend_resources(it.backend), &red, &it.red.texture),
              &it.error);
}

static void stop_renderer(void) {
    assay_frame_destroy(it.frame);
    assay_application_destroy(it.application);
}

static int open_stage(void **state) {
    (void)state;
    assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){.strict = true}, &it.driver), &it.error);
    start_renderer(it.driver.display, it.driver.get_proc_address);
    return 0;
}

static int close_stage(void **state) {
    (void)state;
    stop_renderer();
    const size_t findings = fakegl_driver_finding_count(assay_fake_driver_gpu(&it.driver));
    assay_fake_driver_close(&it.driver);
    return findings > 0;
}

/// As 0xAABBGGRR, with straight alpha.
static uint32_t pixel(int x, int y) {
    static uint32_t pixels[HEIGHT][WIDTH];
    assert_ok(assay_device_read_pixels(assay_backend_device(it.backend), ASSAY_ALPHA_STRAIGHT,
                                       (uint8_t *)pixels, sizeof pixels),
              &it.error);
    return pixels[y][x];
}

static assay_draw_list *cleared_view(void) {
    assay_draw_list *list;
    assay_frame_reset(it.frame);
    assert_ok(assay_frame_add_view(it.frame, &(assay_view_desc){.clear = true}, &list), &it.error);
    return list;
}

static assay_material material_of(const char *sample, assay_uniform uniform) {
    const assay_material_desc desc = {.fragment_source = test_read(sample), .uniforms = {uniform}};
    assay_material material;
    assert_ok(assay_material_create(assay_backend_resources(it.backend), &desc, &material),
              &it.error);
    return material;
}

static void the_frame_has_its_sprite(void **state) {
    (void)state;
    assert_ok(draw_frame(it.backend, it.frame, it.red.texture), &it.error);
    assert_int_equal(pixel(10, 20), 0xff0000ff);
    assert_int_equal(pixel(9, 20), 0);
}

static void the_feature_runs_the_shadow_filter_over_the_frame(void **state) {
    (void)state;
    assay_material shadow =
        material_of(SAMPLES "effects.1.glsl", (assay_uniform){"u_shift", {4, 4}});
    assert_ok(install_post(it.backend, &shadow), &it.error);
    assert_ok(draw_frame(it.backend, it.frame, it.red.texture), &it.error);
    assert_int_equal(pixel(41, 51), 0xff0000ff);
    assert_int_equal(pixel(45, 55), 0x80000000);
    assert_int_equal(pixel(46, 56), 0);
}

static void the_glow_reaches_past_its_sprite(void **state) {
    (void)state;
    assert_ok(draw_glow(cleared_view(), &it.red.drawable), &it.error);
    assert_ok(assay_backend_render(it.backend, it.frame), &it.error);
    // Half a pixel outside an edge, a Gaussian of deviation 4 leaves 45%.
    assert_in_range(pixel(15, 32) >> 24, 113, 117);
}

static void the_material_makes_a_sprite_grey(void **state) {
    (void)state;
    it.red.drawable.material =
        material_of(SAMPLES "renderer-sdk.2.glsl", (assay_uniform){"u_amount", {1}});
    const assay_placement origin = assay_placement_at(0, 0);
    assert_ok(assay_list_draw(cleared_view(), &it.red.drawable, &origin), &it.error);
    assert_ok(assay_backend_render(it.backend, it.frame), &it.error);
    const uint32_t grey = pixel(8, 8);
    assert_in_range(grey & 0xff, 76, 77);
    assert_int_equal(grey, 0xff000000 | (grey & 0xff) * 0x010101);
}

static void the_button_has_a_face_and_a_caption(void **state) {
    (void)state;
    assert_int_equal(chdir(TEST_SOURCE_DIR "/golden/scenes/drawables/assets"), 0);
    assay_scene *scene;
    assay_scene_view view = {.camera = &(assay_camera){.zoom = 1}, .clear = true};
    assert_ok(assay_scene_create(&(assay_scene_desc){it.backend}, &scene), &it.error);
    assert_ok(assay_node_create(scene, &(assay_node_desc){"root"}, &view.root), &it.error);
    assert_ok(add_button(it.application, scene, view.root), &it.error);
    assert_ok(assay_scene_extract(scene, &view, it.frame, NULL), &it.error);
    assert_ok(assay_backend_render(it.backend, it.frame), &it.error);
    assert_int_equal(pixel(WIDTH / 2 - 45, HEIGHT / 2), 0xffdb6f2a);
    assert_int_equal(assay_backend_last_frame(it.backend)->submitted_nodes, 2);
    assay_scene_destroy(scene);
}

static assay_status make_bar(const assay_sample_kit *kit) {
    return kit->add(kit, &(bar){{&bar_class}, 24}.drawable);
}

static void the_bar_renderer_certifies(void **state) {
    (void)state;
    const assay_specimen specimen = {&bar_binding, make_bar};
    assert_certified(&specimen);
}

static void the_scene_files_draw(void **state) {
    (void)state;
    const char *const samples[] = {SAMPLES "drawables.1.json", SAMPLES "frames.1.json"};
    for (size_t at = 0; at < ASSAY_COUNT(samples); at++) {
        const assay_player_desc desc = {samples[at], .driver = it.driver, .error = &it.error};
        assay_player *player;
        const assay_played_frame *frame;
        assert_ok(assay_player_open(&desc, &player), &it.error);
        assert_ok(assay_player_step(player, &frame), &it.error);
        assert_true(assay_played_counter(frame, "fragments") > 1000);
        assay_player_close(player);
    }
}

static void the_record_has_one_draw_and_no_finding(void **state) {
    (void)state;
#define assert assert_true
#define draw_frame() assert_ok(draw_frame(it.backend, it.frame, it.red.texture), &it.error)
#include <findings.1.c>
}
// NOLINTEND(bugprone-suspicious-include)

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(the_frame_has_its_sprite),
        STAGED(the_feature_runs_the_shadow_filter_over_the_frame),
        STAGED(the_glow_reaches_past_its_sprite),
        STAGED(the_material_makes_a_sprite_grey),
        STAGED(the_button_has_a_face_and_a_caption),
        STAGED(the_scene_files_draw),
        cmocka_unit_test(the_bar_renderer_certifies),
        cmocka_unit_test(the_record_has_one_draw_and_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
