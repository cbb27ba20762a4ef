// `assay diff`, on files and on folders.
#include "cases.h"

#include "assay/image.h"

static const char *draw(const char *name, uint32_t x) {
    assert_exit(assay("render", write_scene("scene.json", x, ""), "-o", name), 0);
    return name;
}

static void equal_images_pass_and_others_are_measured(void **state) {
    (void)state;
    assert_exit(assay("diff", draw("a.png", 4), draw("same.png", 4)), 0);
    const test_result result = assay("diff", "a.png", draw("b.png", 6), "--json");
    assert_exit(result, 1);
    assert_contains(result.out, "\"pixels\": 16, \"tolerated\": 0, \"max_delta\": 255, "
                                "\"box\": [4, 4, 6, 4]");
    assert_exit(assay("diff", "a.png", "b.png", "--pixel-budget", "16"), 0);
    assert_exit(assay("diff", "a.png", "b.png", "--ignore", "4,4,2,4", "--ignore", "8,4,2,4"), 0);
    assert_exit(assay("diff", "a.png", "b.png", "--ignore", "4,4,2"), 2);
}

static void different_sizes_fail_and_still_draw(void **state) {
    (void)state;
    assay_image image;
    assert_int_equal(assay_image_create(8, 20, &image, NULL), ASSAY_OK);
    assert_int_equal(assay_image_save(test_path("tall.png"), &image, NULL), ASSAY_OK);
    assay_image_destroy(&image);
    const test_result result =
        assay("diff", draw("a.png", 4), "tall.png", "-o", "diff.png", "--pixel-budget", "9999");
    assert_exit(result, 1);
    assert_contains(result.out, "the size is 8x20, and should be 32x16");
    assert_int_equal(assay_image_load(test_path("diff.png"), &image, NULL), ASSAY_OK);
    assert_int_equal(image.width, 32);
    assert_int_equal(image.height, 20);
    assay_image_destroy(&image);
}

static void folders_are_paired_by_name_in_any_letter_case_of_the_suffix(void **state) {
    (void)state;
    draw("old/deep/same.PNG", 4), draw("new/deep/same.PNG", 4);
    assert_exit(assay("diff", "old", "new/"), 0);
    draw("old/moved.png", 4), draw("new/moved.png", 6);
    draw("old/lost.png", 4), draw("new/added.png", 4);
    const test_result result = assay("diff", "old", "new");
    assert_exit(result, 1);
    assert_contains(result.out, "passed  deep/same.PNG");
    assert_contains(result.out, "failed  moved.png");
    assert_contains(result.out, "failed  lost.png");
    assert_contains(result.out, "failed  added.png");
    assert_exit(assay("diff", "old", "new/moved.png"), 2);
}

static void what_is_no_image_is_bad_input(void **state) {
    (void)state;
    const test_result result = assay("diff", draw("a.png", 4), test_write("text.png", "hello"));
    assert_exit(result, 2);
    assert_contains(result.err, "text.png: not a PNG file");
    assert_exit(assay("diff", "a.png", "absent.png"), 2);
}

static void colour_chunks_are_reported_and_not_applied(void **state) {
    (void)state;
    static const char script[] =
        "import sys, zlib\n"
        "png, chunk = open('a.png', 'rb').read(), b'gAMA' + (25000).to_bytes(4, 'big')\n"
        "chunk = (4).to_bytes(4, 'big') + chunk + zlib.crc32(chunk).to_bytes(4, 'big')\n"
        "open('gamma.png', 'wb').write(png[:33] + chunk + png[33:])";
    draw("a.png", 4);
    assert_exit(test_run("python3", "-c", script), 0);
    const test_result result = assay("diff", "a.png", "gamma.png");
    assert_exit(result, 0);
    assert_contains(result.out, "expected has none, actual has gAMA");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_images_pass_and_others_are_measured),
        cmocka_unit_test(different_sizes_fail_and_still_draw),
        cmocka_unit_test(folders_are_paired_by_name_in_any_letter_case_of_the_suffix),
        cmocka_unit_test(what_is_no_image_is_bad_input),
        cmocka_unit_test(colour_chunks_are_reported_and_not_applied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
