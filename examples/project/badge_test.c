// Edits a scene from C, and holds what the fake GPU draws against a golden image.
#include <assay/fake_driver.h>
#include <golden/assert.h>

#include <setjmp.h>

#include <cmocka.h>

static void the_badge_turns_red_by_a_patch(void **state) {
    (void)state;
    assay_player_desc desc = {.path = "scenes/badge.json"};
    assay_player *player;
    assert_int_equal(assay_fake_driver_open(&(fakegl_driver_desc){0}, &desc.driver), ASSAY_OK);
    assert_int_equal(assay_player_open(&desc, &player), ASSAY_OK);
    while (!assay_player_finished(player))
        assert_int_equal(assay_player_step(player, NULL), ASSAY_OK);

    const char *change = "{\"set\": {\"badge\": {\"tint\": \"#ff0000\"}}}";
    const assay_played_frame *frame;
    const assay_image *image;
    assert_int_equal(assay_scene_file_edit(assay_player_file(player), change), ASSAY_OK);
    assert_int_equal(assay_player_step(player, &frame), ASSAY_OK);
    assert_int_equal(assay_player_pixels(player, &image), ASSAY_OK);
    assert_int_equal(assay_played_counter(frame, "rows_patched"), 1);
    assert_golden("red-badge.png", image);

    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_badge_turns_red_by_a_patch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
