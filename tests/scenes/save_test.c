// Every case, saved as its timeline leaves it and loaded again, gives the same picture.
#include "cases.h"

static void survives_a_save(void **state) {
    assay_error error;
    assay_driver driver;
    assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){&error}, &driver), &error);
    assay_player *original = open_case(*state, driver, &error);
    const assay_played_frame *frame;
    do
        assert_ok(assay_player_step(original, &frame), &error);
    while (!assay_player_finished(original) || frame->skipped);
    const char *path = test_path("saved.json");
    assert_ok(assay_scene_file_save(assay_player_file(original), path), &error);

    const assay_player_desc desc = {
        path, NULL, driver, cli_built_in_extensions, .start_time = frame->time, .error = &error};
    assay_player *loaded;
    const assay_image *before, *after;
    assert_ok(assay_player_open(&desc, &loaded), &error);
    assert_ok(assay_player_step(loaded, NULL), &error);
    assert_ok(assay_player_pixels(original, &before), &error);
    assert_ok(assay_player_pixels(loaded, &after), &error);
    const golden_image expected = golden_image_of(before), actual = golden_image_of(after);
    assert_true(golden_compare(&expected, &actual, NULL).matches);
    assay_player_close(loaded);
    assay_player_close(original);
    assay_fake_driver_close(&driver);
}

int main(void) {
    return run_for_each_case(survives_a_save);
}
