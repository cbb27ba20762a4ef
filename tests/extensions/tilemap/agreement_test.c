// Tiled's own rasterizer as a second opinion, on its example maps and on seeded ones.
#include "maps.h"

#include "base/file.h"

#include <jansson.h>

/// The names of a .tmj's visible tile layers.
static json_t *tile_layers_of(const char *path) {
    json_t *map = json_load_file(path, 0, NULL), *names = json_array(), *layer;
    assert_non_null(map);
    size_t index;
    json_array_foreach(json_object_get(map, "layers"), index, layer) {
        if (strcmp(json_string_value(json_object_get(layer, "type")), "tilelayer") == 0 &&
            json_is_true(json_object_get(layer, "visible")))
            json_array_append(names, json_object_get(layer, "name"));
    }
    json_decref(map);
    return names;
}

/// Both sides show the layers of these names; with none, the whole map.
static double compare_layers(const char *const paths[2], json_t *names) {
    const char *arguments[100] = {0};
    assert_true(json_array_size(names) * 2 < ASSAY_COUNT(arguments));
    for (size_t at = 0; at < json_array_size(names); at++) {
        arguments[at * 2] = "--show-layer";
        arguments[at * 2 + 1] = json_string_value(json_array_get(names, at));
    }
    golden_image expected = rasterize(paths[0], arguments);
    char list[2048] = "";
    assert_in_range(json_dumpb(names, list, sizeof list, 0), 1, sizeof list - 1);
    double worst = 1;
    for (int at = 0; at < 2; at++) {
        stage on;
        assert_ok(try_map(&on, paths[at]), &on.error);
        assert_ok(assay_scene_file_edit(
                      on.file, test_format("{\"set\": {\"root\": {\"layers\": %s}}}", list)),
                  &on.error);
        stage_step(&on);
        const double share = assert_agrees(&on, &expected, 0.995, paths[at]);
        worst = ASSAY_MIN(worst, share);
        stage_close(&on);
    }
    golden_image_destroy(&expected);
    return worst;
}

static void the_tile_layers_of_tileds_examples_match_as_tmx_and_as_tmj(void **state) {
    (void)state;
    assay_error error;
    assay_paths maps = {0};
    assert_ok(assay_folder_list(unpack_examples(), ".tmx", &maps, &error), &error);
    int compared = 0;
    double worst = 1;
    for (size_t at = 0; at < maps.count; at++) {
        if (!strstr(test_read(maps.items[at]), "<layer "))
            continue;
        const char *const paths[] = {maps.items[at], export_map(maps.items[at])};
        // Two rasterizers smooth the outlines of shapes differently: see objects_test.c.
        const bool has_objects = strstr(test_read(paths[0]), "<objectgroup");
        json_t *names = has_objects ? tile_layers_of(paths[1]) : json_array();
        const double share = compare_layers(paths, names);
        worst = ASSAY_MIN(worst, share);
        json_decref(names);
        compared++;
    }
    print_message("%d maps; in the worst, %.3f%% of pixels agree\n", compared, 100 * worst);
    assert_true(compared >= 19);
    assay_paths_free(&maps);
}

static void seeded_maps_of_each_orientation_match(void **state) {
    (void)state;
    for (uint32_t seed = 6; seed < 10; seed++)
        assert_random_map_agrees(seed);
}

static void the_command_draws_a_whole_map_at_a_moment_of_its_animation(void **state) {
    (void)state;
    const char *meadow = TEST_SOURCE_DIR "/golden/scenes/tilemaps/meadow.tmx";
    golden_image expected =
        rasterize(meadow, (const char *[]){"--advance-animations", "600", NULL});
    golden_image_destroy(&expected);
    assert_exit(test_run(TEST_ASSAY, "render", meadow, "--time", "0.6", "-o", "later.png"), 0);
    assert_exit(test_run(TEST_ASSAY, "diff", "tiled.png", "later.png"), 0);
    assert_exit(test_run(TEST_ASSAY, "render", meadow, "-o", "first.png"), 0);
    assert_exit(test_run(TEST_ASSAY, "diff", "tiled.png", "first.png"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tile_layers_of_tileds_examples_match_as_tmx_and_as_tmj),
        cmocka_unit_test(seeded_maps_of_each_orientation_match),
        cmocka_unit_test(the_command_draws_a_whole_map_at_a_moment_of_its_animation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
