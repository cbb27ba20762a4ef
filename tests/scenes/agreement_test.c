// Every golden has a second opinion: the same scene on the system's driver, llvmpipe.
#include "cases.h"

#include <stdlib.h>

static golden_agreement agreement_with_golden(assay_player *player, const char *path,
                                              uint32_t frame, const assay_error *error) {
    const assay_image *image;
    assert_ok(assay_player_pixels(player, &image), error);
    golden_image expected = load_golden(path, frame);
    const golden_image actual = golden_image_of(image);
    const bool is_3d = assay_scene_file_query(assay_player_file(player))->has_perspective;
    const golden_agreement agreement =
        golden_agree(&expected, &actual, is_3d ? GOLDEN_CONTENT_MIPMAPPED_3D : GOLDEN_CONTENT_2D);
    golden_image_destroy(&expected);
    return agreement;
}

static void agrees_with_llvmpipe(void **state) {
    assay_error error;
    assay_player *player = open_case(*state, (assay_driver){0}, &error);
    const assay_resources *resources =
        assay_application_resources(assay_player_application(player));
    assert_contains(assay_device_name(assay_resources_device(resources)), "llvmpipe");
    uint32_t compared = 0;
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        assert_ok(assay_player_step(player, &frame), &error);
        if (!frame->checked)
            continue;
        const golden_agreement found = agreement_with_golden(player, *state, frame->index, &error);
        if (!found.agrees)
            fail_msg("frame %u: %.3f%% of pixels are off by over 2, %.3f%% by over 8; %llu blocks; "
                     "a cluster of %u",
                     frame->index, 100 * found.share_over_2, 100 * found.share_over_8,
                     (unsigned long long)found.solid_blocks, found.largest_cluster);
        compared++;
    }
    assert_true(compared > 0);
    assay_player_close(player);
}

static void one_missing_sprite_of_5760_is_a_disagreement(void **state) {
    (void)state;
    const char *path = CASES_DIR "/sprites/field.json";
    assay_error error;
    assay_player *player = open_case(path, (assay_driver){0}, &error);
    assay_scene *scene = assay_scene_file_scene(assay_player_file(player));
    const assay_node field = assay_scene_file_node(assay_player_file(player), "field");
    assay_node sprite;
    assert_ok(assay_node_hit_test(scene, field, (assay_vec2){640 + 17, 360 + 17}, &sprite), &error);
    assert_ok(assay_node_remove(scene, sprite), &error);
    const assay_played_frame *frame;
    do
        assert_ok(assay_player_step(player, &frame), &error);
    while (!frame->checked);
    assert_int_equal(assay_played_counter(frame, "submitted_nodes"), 5759);
    assert_false(agreement_with_golden(player, path, frame->index, &error).agrees);
    assay_player_close(player);
}

static void the_command_draws_on_the_system_driver(void **state) {
    (void)state;
    const char *path = CASES_DIR "/sprites/field.json";
    assert_exit(test_run(TEST_ASSAY, "render", path, "-o", "mesa.png", "--gl", "system"), 0);
    assay_error error;
    golden_image expected = load_golden(path, 3), actual;
    assert_ok(golden_image_load(test_path("mesa.png"), &actual, &error), &error);
    assert_true(golden_agree(&expected, &actual, GOLDEN_CONTENT_2D).agrees);
    assert_false(golden_compare(&expected, &actual, NULL).matches); // so it was another driver
    golden_image_destroy(&expected);
    golden_image_destroy(&actual);
}

int main(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_missing_sprite_of_5760_is_a_disagreement),
        cmocka_unit_test(the_command_draws_on_the_system_driver),
    };
    return run_for_each_case(agrees_with_llvmpipe) + cmocka_run_group_tests(tests, NULL, NULL);
}
