// More of agreement_test.c: many seeds, and the large examples that are made of tile objects.
#include "maps.h"

static void a_hundred_seeded_maps_match(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 100; seed++)
        assert_random_map_agrees(seed);
}

/// tmxrasterizer 1.8 loads no templates, so it lacks about one pixel in a hundred of these maps.
static void the_examples_of_tile_objects_match(void **state) {
    (void)state;
    const char *examples = unpack_examples();
    static const char *const names[] = {"sandbox", "sandbox2"};
    for (size_t at = 0; at < ASSAY_COUNT(names); at++) {
        const char *path = test_format("%s/sticker-knight/map/%s.tmx", examples, names[at]);
        golden_image expected = rasterize(path, NULL);
        stage on;
        show_map(&on, export_map(path));
        assert_agrees(&on, &expected, 0.98, path);
        stage_close(&on);
        golden_image_destroy(&expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_seeded_maps_match),
        cmocka_unit_test(the_examples_of_tile_objects_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
