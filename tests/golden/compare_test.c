// Exact and tolerant comparison, and agreement between drivers.
#include "support/test.h"

#include "assay/random.h"
#include "golden/compare.h"

enum {
    SIDE = 200
};

static uint8_t first[SIDE][SIDE][4], second[SIDE][SIDE][4];
static const golden_image expected = {SIDE, SIDE, first}, actual = {SIDE, SIDE, second};

static void start(void) {
    memset(first, 100, sizeof first);
    memset(second, 100, sizeof second);
}

static void paint(uint8_t (*image)[SIDE][4], golden_region region, uint8_t red) {
    for (uint32_t y = region.y; y < region.y + region.height; y++)
        for (uint32_t x = region.x; x < region.x + region.width; x++)
            image[y][x][0] = red;
}

static void a_difference_has_its_count_largest_delta_and_box(void **state) {
    (void)state;
    start();
    assert_true(golden_compare(&expected, &actual, NULL).matches);
    second[3][9][3] = 99;
    second[7][2][1] = 140;
    const golden_difference found = golden_compare(&expected, &actual, NULL);
    assert_false(found.matches);
    assert_int_equal(found.pixels, 2);
    assert_int_equal(found.max_delta, 40);
    assert_memory_equal(&found.box, (&(golden_region){2, 3, 8, 5}), sizeof found.box);
}

static void the_lowest_of_16_bits_is_seen(void **state) {
    (void)state;
    const golden_image narrow = {1, 1, (uint8_t[]){1, 2, 3, 255}};
    uint16_t samples[] = {257, 514, 771, 65535};
    const golden_image wide = {1, 1, samples, true};
    assert_true(golden_compare(&narrow, &wide, NULL).matches);
    samples[1]++;
    const golden_difference found = golden_compare(&narrow, &wide, NULL);
    assert_true(!found.matches && found.is_16_bit && found.max_delta == 1);
}

static void different_sizes_fail_whatever_the_budget_and_still_draw(void **state) {
    (void)state;
    start();
    const golden_image shorter = {SIDE, SIDE - 1, second};
    const golden_difference found =
        golden_compare(&expected, &shorter, &(golden_tolerance){.pixel_budget = 999});
    assert_true(found.size_differs && !found.matches);
    assert_int_equal(found.pixels, SIDE);
    assay_image picture;
    assert_int_equal(golden_draw_difference(&expected, &shorter, NULL, &picture, NULL), ASSAY_OK);
    assert_int_equal(picture.height, SIDE);
    assert_memory_equal(picture.pixels + (size_t)SIDE * (SIDE - 1) * 4,
                        ((uint8_t[]){0, 110, 255, 255}), 4);
    assay_image_destroy(&picture);
}

static bool passes(golden_tolerance tolerance) {
    return golden_compare(&expected, &actual, &tolerance).matches;
}

static void each_tolerance_passes_just_what_it_names(void **state) {
    (void)state;
    start();
    paint(second, (golden_region){10, 10, 3, 2}, 104);
    assert_true(passes((golden_tolerance){.channel_delta = 4}));
    assert_false(passes((golden_tolerance){.channel_delta = 3}));
    assert_true(passes((golden_tolerance){.pixel_budget = 6}));
    assert_false(passes((golden_tolerance){.pixel_budget = 5}));
    assert_true(
        passes((golden_tolerance){.ignored = &(golden_region){10, 10, 3, 2}, .ignored_count = 1}));
    assert_false(
        passes((golden_tolerance){.ignored = &(golden_region){10, 10, 2, 2}, .ignored_count = 1}));
}

static void antialiasing_passes_a_softer_edge_but_not_a_missing_line(void **state) {
    (void)state;
    start();
    paint(first, (golden_region){10, 0, 20, SIDE}, 200);
    paint(second, (golden_region){10, 0, 20, SIDE}, 200);
    paint(second, (golden_region){30, 0, 1, SIDE}, 150);
    assert_false(passes((golden_tolerance){0}));
    assert_true(passes((golden_tolerance){.antialiasing = true}));
    paint(first, (golden_region){60, 0, 1, SIDE}, 200);
    assert_false(passes((golden_tolerance){.antialiasing = true}));
}

static bool agrees(golden_content content) {
    return golden_agree(&expected, &actual, content).agrees;
}

static void drivers_agree_up_to_the_stated_shares(void **state) {
    (void)state;
    start();
    paint(second, (golden_region){0, 0, SIDE, SIDE}, 102);
    paint(second, (golden_region){0, 0, SIDE, 6}, 108);
    for (uint32_t x = 0; x < SIDE; x += 5)
        second[0][x][0] = 109;
    assert_true(agrees(GOLDEN_CONTENT_2D));
    second[0][1][0] = 109;
    assert_false(agrees(GOLDEN_CONTENT_2D));
    second[0][1][0] = second[6][0][0] = 103;
    assert_false(agrees(GOLDEN_CONTENT_2D));
    assert_true(agrees(GOLDEN_CONTENT_MIPMAPPED_3D));
}

static void one_solid_block_at_any_offset_is_a_disagreement(void **state) {
    (void)state;
    start();
    paint(second, (golden_region){13, 18, 4, 3}, 90);
    assert_true(agrees(GOLDEN_CONTENT_MIPMAPPED_3D));
    paint(second, (golden_region){13, 18, 4, 4}, 90);
    assert_false(agrees(GOLDEN_CONTENT_MIPMAPPED_3D));
}

static void a_thin_mark_disagrees_and_a_shifted_edge_does_not(void **state) {
    (void)state;
    start();
    paint(first, (golden_region){50, 50, 30, 30}, 255);
    paint(second, (golden_region){50, 50, 31, 30}, 255);
    paint(second, (golden_region){100, 7, 5, 1}, 0);
    assert_true(agrees(GOLDEN_CONTENT_2D));
    second[15][102][0] = 0;
    assert_int_equal(golden_agree(&expected, &actual, GOLDEN_CONTENT_2D).largest_cluster, 6);
    assert_false(agrees(GOLDEN_CONTENT_2D) || agrees(GOLDEN_CONTENT_MIPMAPPED_3D));
    assert_false(golden_agree(&actual, &expected, GOLDEN_CONTENT_2D).agrees);
}

/// A region that ignores nothing sends each row the general way.
static void exact_rows_are_tallied_as_any_other(void **state) {
    (void)state;
    uint8_t was[7 * 37 * 4], is[sizeof was];
    const golden_image a = {37, 7, was}, b = {37, 7, is};
    const golden_tolerance nothing = {.ignored = &(golden_region){0}, .ignored_count = 1};
    assay_random random = {1};
    for (uint32_t round = 1; round <= 200; round++) {
        for (size_t at = 0; at < sizeof was; at++) {
            was[at] = is[at] = (uint8_t)assay_random_below(&random, 256);
            if (assay_random_below(&random, round * 4) == 0)
                is[at] = (uint8_t)assay_random_below(&random, 256);
        }
        const golden_difference fast = golden_compare(&a, &b, NULL);
        const golden_difference general = golden_compare(&a, &b, &nothing);
        assert_int_equal(fast.pixels, general.pixels);
        assert_int_equal(fast.max_delta, general.max_delta);
        assert_memory_equal(&fast.box, &general.box, sizeof fast.box);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_difference_has_its_count_largest_delta_and_box),
        cmocka_unit_test(the_lowest_of_16_bits_is_seen),
        cmocka_unit_test(different_sizes_fail_whatever_the_budget_and_still_draw),
        cmocka_unit_test(each_tolerance_passes_just_what_it_names),
        cmocka_unit_test(antialiasing_passes_a_softer_edge_but_not_a_missing_line),
        cmocka_unit_test(drivers_agree_up_to_the_stated_shares),
        cmocka_unit_test(one_solid_block_at_any_offset_is_a_disagreement),
        cmocka_unit_test(a_thin_mark_disagrees_and_a_shifted_edge_does_not),
        cmocka_unit_test(exact_rows_are_tallied_as_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
