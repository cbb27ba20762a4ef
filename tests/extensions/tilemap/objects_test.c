// Objects: flipped tiles, shapes and text, against known values and against Tiled's picture.
#include "maps.h"

static stage on;

#define ROUND TEST_SOURCE_DIR "/golden/scenes/drawables/assets/round.ttf"

/// A map of 160x96 pixels, with four tiles of 4x4 and one layer of objects.
static const char *tmx(const char *layer, const char *objects) {
    write_chart("sheet.png", 16, 4, false);
    return test_write("map.tmx",
                      test_format("<map orientation='orthogonal' width='10' height='6' "
                                  "tilewidth='16' tileheight='16'><tileset firstgid='1' name='s' "
                                  "tilewidth='4' tileheight='4'><image source='sheet.png'/>"
                                  "</tileset><objectgroup name='o' %s>%s</objectgroup></map>",
                                  layer, objects));
}

static void a_tile_object_takes_all_three_flags(void **state) {
    (void)state;
    for (uint32_t flags = 0; flags < 8; flags++) {
        show_map(&on, tmx("", test_format("<object gid='%u' y='8' width='8' height='4'/>",
                                          flags << 29 | 2)));
        const uint32_t width = flags & 1 ? 4 : 8, height = 12 - width;
        for (uint32_t at = 0; at < width * height; at++) {
            const uint32_t x = flags & 4 ? width - 1 - at % width : at % width;
            const uint32_t y = flags & 2 ? height - 1 - at / width : at / width;
            assert_int_equal(stage_pixel(&on, at % width, 8 - height + at / width),
                             flags & 1 ? chart_color(4 + y / 2, x) : chart_color(4 + x / 2, y));
        }
        stage_close(&on);
    }
}

static void an_objects_opacity_multiplies_its_layers_and_keeps_the_order(void **state) {
    (void)state;
    show_map(&on, tmx("opacity='0.8' draworder='index'",
                      "<object gid='1' y='4'/><object gid='1' x='4' y='4' opacity='0.5'/>"
                      "<object gid='1' x='8' y='4'/>"));
    assert_int_equal(stage_pixel(&on, 0, 0), 204);
    assert_int_equal(stage_pixel(&on, 4, 0), 102);
    assert_int_equal(stage_pixel(&on, 8, 0), 204);
    stage_close(&on);
}

static void a_shape_is_an_outline_over_a_shadow_around_a_faint_fill(void **state) {
    (void)state;
    show_map(&on, tmx("color='#ff0000' tintcolor='#00ff00' draworder='index'",
                      "<object gid='2' x='8' y='24'/><object x='10' y='10' width='60' height='20'>"
                      "<capsule/></object><object gid='3' x='40' y='12'/>"));
    assert_int_equal(stage_pixel(&on, 30, 8), 0);
    assert_int_equal(stage_pixel(&on, 30, 9), 0xff0000ff);
    assert_int_equal(stage_pixel(&on, 30, 10), 0xff0000ff);
    assert_int_equal(stage_pixel(&on, 30, 20), 0xff000000 | 50);
    assert_int_equal(stage_pixel(&on, 30, 31), 0x000000ff);
    assert_int_equal(stage_pixel(&on, 10, 10), 0); // the corner is round
    assert_int_equal(stage_pixel(&on, 41, 10), chart_color(0, 2));
    stage_close(&on);
}

static void a_scene_shows_shapes_only_if_it_asks(void **state) {
    (void)state;
    tmx("", "<object gid='2' y='4'/><object x='8' y='8' width='6' height='6'/>"
            "<object gid='2' x='4' y='12'/>");
    stage_open(&on,
               "'root': {'type': 'tilemap', 'file': 'map.tmx'}, 'frames': [{'expect':"
               " {'draw_calls': 1}}, {'set': {'root': {'shapes': true}}}]",
               &assay_tilemap_extension);
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 11, 7), 0);
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 11, 7), 0xa0a0a4ff);
    stage_close(&on);
}

/// How many solid pixels of one picture have nothing within `reach` in the other.
static uint32_t count_strays(const golden_image *one, const golden_image *other, uint32_t reach) {
    const assay_color *own = one->samples, *others = other->samples;
    uint32_t solid = 0, strays = 0;
    for (uint32_t at = reach * (one->width + 1); at < (one->height - reach) * one->width - reach;
         at++) {
        const uint32_t side = 2 * reach + 1, corner = at - reach * (one->width + 1);
        bool is_matched = false;
        for (uint32_t near = 0; near < side * side; near++)
            is_matched |= others[corner + near / side * one->width + near % side].a > 60;
        solid += own[at].a > 200;
        strays += own[at].a > 200 && !is_matched;
    }
    assert_true(solid > 100);
    return strays;
}

/// Two rasterizers smooth an edge differently, and Tiled's hints its glyphs.
static void assert_looks_as_in_tiled(const char *path, uint32_t reach) {
    golden_image expected = rasterize(path, NULL);
    const char *const paths[] = {path, export_map(path)};
    for (size_t form = 0; form < ASSAY_COUNT(paths); form++) {
        show_map(&on, paths[form]);
        const golden_image actual = picture_of(&on);
        assert_int_equal(actual.width * actual.height, expected.width * expected.height);
        assert_in_range(count_strays(&expected, &actual, reach), 0, 4);
        assert_in_range(count_strays(&actual, &expected, reach), 0, 4);
        stage_close(&on);
    }
    golden_image_destroy(&expected);
}

static void every_kind_of_shape_lies_where_tiled_draws_it(void **state) {
    (void)state;
    assert_looks_as_in_tiled(
        tmx("", "<object x='6' y='6' width='30' height='20' rotation='10'/><object x='130' y='70'/>"
                "<object x='50' y='6' width='40' height='25' rotation='15'><ellipse/></object>"
                "<object x='120' y='40'><point/></object>"
                "<object x='10' y='45'><polygon points='0,0 30,5 10,35 25.5,40'/></object>"
                "<object x='70' y='50'><polyline points='0,0 30,5 -10,35'/></object>"),
        0);
}

static void text_is_wrapped_aligned_ruled_and_cut_as_in_tiled(void **state) {
    (void)state;
    static const char *const styles[] = {
        "fontfamily='DejaVu Sans' wrap='1' underline='1'",
        "fontfamily='DejaVu Sans' bold='1' pixelsize='20' halign='center' wrap='1'",
        "fontfamily='DejaVu Serif' italic='1' valign='center' strikeout='1'",
        "fontfamily='DejaVu Sans Mono' halign='right' valign='bottom' pixelsize='13'",
    };
    for (size_t at = 0; at < ASSAY_COUNT(styles); at++)
        assert_looks_as_in_tiled(
            tmx("", test_format("<object x='8' y='8' width='130' height='62'><text %s>Hill &amp; "
                                "dale, full of\nlittle elms</text></object>",
                                styles[at])),
            1);
}

static void a_scene_gives_a_family_its_font_in_each_style_that_is_used(void **state) {
    (void)state;
    static const char fonts[] = "'root': {'type': 'tilemap', 'file': 'map.tmx', 'fonts':"
                                " [{'family': 'round', 'file': '" ROUND "'}]}";
    static const char object[] = "<object width='99' height='99'><text fontfamily='Round' "
                                 "color='#ff8000' bold='%d'>Hi</text></object>";
    stage plain;
    stage_open(&plain,
               "'root': {'type': 'text', 'text': 'Hi', 'tint': '#ff8000', 'font': '" ROUND "'}",
               NULL);
    stage_step(&plain);
    tmx("", test_format(object, 0));
    stage_open(&on, fonts, &assay_tilemap_extension);
    stage_step(&on);
    const golden_image expected = picture_of(&plain);
    assert_agrees(&on, &expected, 1, "the text object");
    stage_close(&on);
    stage_close(&plain);

    tmx("", test_format(object, 1));
    const assay_extension *const extensions[] = {&assay_tilemap_extension, NULL};
    assert_int_equal(stage_try(&on, (assay_player_desc){test_path("scene.json"), small_scene(fonts),
                                                        .extensions = extensions}),
                     ASSAY_ERROR_NOT_FOUND);
    assert_contains(on.error.message, "map.tmx: layer \"o\": `fonts` has no bold \"Round\"");
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_object_takes_all_three_flags),
        cmocka_unit_test(an_objects_opacity_multiplies_its_layers_and_keeps_the_order),
        cmocka_unit_test(a_shape_is_an_outline_over_a_shadow_around_a_faint_fill),
        cmocka_unit_test(a_scene_shows_shapes_only_if_it_asks),
        cmocka_unit_test(every_kind_of_shape_lies_where_tiled_draws_it),
        cmocka_unit_test(text_is_wrapped_aligned_ruled_and_cut_as_in_tiled),
        cmocka_unit_test(a_scene_gives_a_family_its_font_in_each_style_that_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
