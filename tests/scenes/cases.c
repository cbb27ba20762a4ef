// Finds the cases of golden/scenes.
#include "cases.h"

#include "base/file.h"

static const char golden_suffix[] = ".expected.json";

int run_for_each_case(CMUnitTestFunction test) {
    enum {
        FEWEST_CASES = 12
    };
    assay_paths goldens = {0};
    if (assay_folder_list(CASES_DIR, golden_suffix, &goldens, NULL) != ASSAY_OK ||
        goldens.count < FEWEST_CASES)
        return 1;
    struct CMUnitTest *tests = assay_allocate(goldens.count, sizeof *tests);
    for (size_t i = 0; i < goldens.count; i++) {
        const int stem = (int)(strlen(goldens.items[i]) - strlen(golden_suffix));
        char *path = test_format("%.*s.json", stem, goldens.items[i]);
        tests[i] = (struct CMUnitTest){path + sizeof CASES_DIR, test, .initial_state = path};
    }
    const int failures = _cmocka_run_group_tests("cases", tests, goldens.count, NULL, NULL);
    assay_free(tests);
    assay_paths_free(&goldens);
    return failures;
}

assay_player *open_case(const char *path, assay_driver driver, assay_error *error) {
    const assay_player_desc desc = {path, NULL, driver, cli_built_in_extensions, .error = error};
    assay_player *player;
    assert_ok(assay_player_open(&desc, &player), error);
    return player;
}

golden_image load_golden(const char *path, uint32_t frame) {
    const int stem = (int)(strlen(path) - strlen(".json"));
    assay_error error;
    golden_image image;
    assert_ok(
        golden_image_load(test_format("%.*s.expected.%u.png", stem, path, frame), &image, &error),
        &error);
    return image;
}

void assert_frame_is_golden(assay_player *player, const char *path, uint32_t frame,
                            const assay_error *error) {
    const assay_image *image;
    assert_ok(assay_player_pixels(player, &image), error);
    golden_image expected = load_golden(path, frame);
    const golden_image actual = golden_image_of(image);
    if (!golden_compare(&expected, &actual, NULL).matches)
        fail_msg("the picture is not the golden of frame %u", frame);
    golden_image_destroy(&expected);
}
