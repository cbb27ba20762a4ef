// Reading Tiled's files: each feature against a formula, and damage against its message.
#include "maps.h"

#include "base/file.h"

#include <libdeflate.h>
#include <zstd.h>

static stage on;

/// Four tiles of 4x4, in a row.
#define SHEET                                                                                      \
    "<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='sheet.png'/></tileset>"
#define JSON_SHEET                                                                                 \
    "'tilesets': [{'firstgid': 1, 'tilewidth': 4, 'tileheight': 4, 'image': 'sheet.png'}]"
#define CSV(ids) "<layer name='ground'><data encoding='csv'>" ids "</data></layer>"

/// A map of 2x2 cells of 4x4 pixels.
static const char *tmx(const char *attributes, const char *content) {
    write_chart("sheet.png", 16, 4, false);
    return test_write(
        "map.tmx",
        test_format("<map width='2' height='2' tilewidth='4' tileheight='4' %s>\n%s</map>",
                    attributes, content));
}

static const char *tmj(const char *keys) {
    write_chart("sheet.png", 16, 4, false);
    return test_write(
        "map.tmj", json_of(test_format(
                       "{'width': 2, 'height': 2, 'tilewidth': 4, 'tileheight': 4,\n%s}", keys)));
}

/// The map must show tiles 3, none, 1 and 4 of the sheet.
static void assert_shows_the_sample(const char *path) {
    static const int tiles[] = {2, -1, 0, 3};
    show_map(&on, path);
    for (uint32_t at = 0; at < 8 * 8; at++) {
        const uint32_t x = at % 8, y = at / 8;
        const int tile = tiles[y / 4 * 2 + x / 4];
        assert_int_equal(stage_pixel(&on, x, y),
                         tile < 0 ? 0 : chart_color(tile * 4 + x % 4, y % 4));
    }
    stage_close(&on);
}

static void every_encoding_gives_the_same_cells_in_both_formats(void **state) {
    (void)state;
    assert_shows_the_sample(tmx("", SHEET CSV("\r\n3,0,\r\n1,4\r\n")));
    assert_shows_the_sample(
        tmx("", SHEET
            "<layer><data><tile gid='3'/><tile/><tile gid='1'/><tile gid='4'/></data></layer>"));
    assert_shows_the_sample(
        tmj(JSON_SHEET ", 'layers': [{'type': 'tilelayer', 'data': [3, 0, 1, 4]}]"));

    static const uint32_t ids[] = {3, 0, 1, 4};
    uint8_t packed[100];
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    const char *forms[][2] = {{"", base64(ids, sizeof ids)}, {"zlib"}, {"gzip"}, {"zstd"}};
    forms[1][1] =
        base64(packed, libdeflate_zlib_compress(deflater, ids, sizeof ids, packed, sizeof packed));
    forms[2][1] =
        base64(packed, libdeflate_gzip_compress(deflater, ids, sizeof ids, packed, sizeof packed));
    forms[3][1] = base64(packed, ZSTD_compress(packed, sizeof packed, ids, sizeof ids, 3));
    libdeflate_free_compressor(deflater);
    for (size_t at = 0; at < ASSAY_COUNT(forms); at++) {
        assert_shows_the_sample(tmx(
            "",
            test_format(
                SHEET "<layer><data encoding='base64' compression='%s'>\n   %s\n  </data></layer>",
                forms[at][0], forms[at][1])));
        assert_shows_the_sample(
            tmj(test_format(JSON_SHEET ", 'layers': [{'type': 'tilelayer', 'encoding': 'base64', "
                                       "'compression': '%s', 'data': '%s'}]",
                            forms[at][0], forms[at][1])));
    }
}

static void external_tilesets_find_their_images_from_their_own_folders(void **state) {
    (void)state;
    write_chart("tile sets/art/é.png", 16, 4, false);
    test_write("tile sets/a.tsx",
               "<tileset tilewidth='4' tileheight='4'><image source='art/é.png'/></tileset>");
    test_write("tile sets/a.tsj",
               json_of("{'tilewidth': 4, 'tileheight': 4, 'image': 'art/é.png'}"));
    assert_shows_the_sample(
        tmx("", "<tileset firstgid='1' source='tile sets/a.tsx'/>"
                "<tileset firstgid='9' source='tile sets/a.tsj'/>" CSV("3,0,9,12")));
    assert_shows_the_sample(tmj("'tilesets': [{'firstgid': 5, 'source': 'tile sets/a.tsx'}],"
                                "'layers': [{'type': 'tilelayer', 'data': [7, 0, 5, 8]}]"));
}

static void a_collection_may_skip_ids_and_cut_its_images(void **state) {
    (void)state;
    assert_shows_the_sample(
        tmx("", "<tileset firstgid='1'>"
                "<tile id='70' x='12' width='4' height='4'><image source='sheet.png'/></tile>"
                "<tile id='0' width='4' height='4'><image source='sheet.png'/></tile>"
                "<tile id='9' x='8' width='4' height='4'><image source='sheet.png'/></tile>"
                "</tileset>" CSV("10,0,1,71")));
}

static void files_as_other_editors_save_them_read_the_same(void **state) {
    (void)state;
    const char *clean = test_read(tmx("", SHEET CSV("3,0,1,4")));
    assert_shows_the_sample(test_write("With BOM.TMX", test_format("\xef\xbb\xbf%s\r\n", clean)));
    assert_shows_the_sample(
        test_write("latin.tmx", test_format("<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE "
                                            "map SYSTEM 'map.dtd'><!-- {caf\xe9} -->%s",
                                            clean)));
    clean = test_read(tmj(JSON_SHEET ", 'layers': [{'type': 'tilelayer', 'data': [3, 0, 1, 4]}]"));
    assert_shows_the_sample(
        test_write("with bom.Tmj", test_format("\xef\xbb\xbf\r\n%s\r\n", clean)));
}

static void the_flags_swap_the_axes_first_and_then_flip_them(void **state) {
    (void)state;
    for (uint32_t flags = 0; flags < 8; flags++) {
        show_map(&on, tmx("", test_format(SHEET CSV("%u,0,0,0"), flags << 29 | 2)));
        for (uint32_t at = 0; at < 16; at++) {
            const uint32_t x = flags & 4 ? 3 - at % 4 : at % 4, y = flags & 2 ? 3 - at / 4 : at / 4;
            assert_int_equal(stage_pixel(&on, at % 4, at / 4),
                             flags & 1 ? chart_color(4 + y, x) : chart_color(4 + x, y));
        }
        stage_close(&on);
    }
}

static void the_render_order_decides_which_large_tile_lies_on_top(void **state) {
    (void)state;
    // All four tiles of 8x8 cover the pixel (4, 0), each with another of its texels.
    static const struct {
        const char *order;
        uint32_t x, y;
    } orders[] = {{"right-down", 0, 0}, {"right-up", 0, 4}, {"left-down", 4, 0}, {"left-up", 4, 4}};
    write_chart("large.png", 8, 8, false);
    for (size_t at = 0; at < ASSAY_COUNT(orders); at++) {
        show_map(&on, tmx(test_format("renderorder='%s'", orders[at].order),
                          "<tileset firstgid='1' tilewidth='8' tileheight='8'><image "
                          "source='large.png'/></tileset>" CSV("1,1,1,1")));
        assert_int_equal(stage_pixel(&on, 4, 0), chart_color(orders[at].x, orders[at].y));
        stage_close(&on);
    }
}

static void assert_size(uint32_t width, uint32_t height) {
    assert_int_equal(picture_of(&on).width, width);
    assert_int_equal(picture_of(&on).height, height);
}

static void an_infinite_map_covers_the_blocks_of_16_cells_that_hold_tiles(void **state) {
    (void)state;
    static const char chunk[] = SHEET CSV("<chunk x='-17' y='20' width='3' height='1'>0,3,0</chunk>"
                                          "<chunk x='99' y='0' width='1' height='1'>0</chunk>");
    show_map(&on, tmx("infinite='1'", chunk));
    assert_size(64, 64);
    assert_int_equal(stage_pixel(&on, 0, 16), chart_color(8, 0));
    stage_close(&on);
    show_map(&on, tmx("orientation='isometric' infinite='1'", chunk));
    assert_size(64, 64);
    assert_int_equal(stage_pixel(&on, 32 - 2 - 4 * 2, 4 * 2), chart_color(8, 0));
    stage_close(&on);
}

/// A hexagon of 7 with a side of 3 has two corners of 2, so its rows lie 5 apart.
static void an_odd_hexagon_keeps_its_side(void **state) {
    (void)state;
    write_chart("sheet.png", 16, 4, false);
    show_map(&on, test_write("hex.tmx", "<map orientation='hexagonal' width='1' height='3' "
                                        "tilewidth='4' tileheight='7' hexsidelength='3'>" SHEET CSV(
                                            "1,2,3") "</map>"));
    assert_size(6, 17);
    assert_int_equal(stage_pixel(&on, 0, 3), chart_color(0, 0));
    assert_int_equal(stage_pixel(&on, 2, 8), chart_color(4, 0));
    assert_int_equal(stage_pixel(&on, 0, 13), chart_color(8, 0));
    stage_close(&on);
}

/// A cell stands on its bottom left corner, which is skewed. Tiles stay upright, and go row by row.
static void an_oblique_map_skews_its_grid_and_its_objects(void **state) {
    (void)state;
    show_map(&on,
             tmx("orientation='oblique' skewx='1' skewy='3'",
                 SHEET CSV("1,2,3,0") "<objectgroup><object gid='4' x='4' y='8'/></objectgroup>"));
    assert_size(10, 14);
    assert_int_equal(stage_pixel(&on, 1, 0), chart_color(0, 0));
    assert_int_equal(stage_pixel(&on, 5, 3), chart_color(4, 0));
    assert_int_equal(stage_pixel(&on, 5, 4), chart_color(8 + 3, 0));
    assert_int_equal(stage_pixel(&on, 6, 7), chart_color(12, 0));
    stage_close(&on);
}

static void an_old_image_layer_lies_at_its_x_and_y(void **state) {
    (void)state;
    show_map(&on, tmx("", "<imagelayer x='2' y='3'><image source='sheet.png'/></imagelayer>"));
    assert_int_equal(stage_pixel(&on, 3, 4), chart_color(1, 1));
    stage_close(&on);
    show_map(&on, tmx("", "<imagelayer x='2' y='3' offsetx='1'><image source='sheet.png'/>"
                          "</imagelayer>"));
    assert_int_equal(stage_pixel(&on, 3, 1), chart_color(2, 1));
    stage_close(&on);
}

static void an_image_may_lie_inside_the_map(void **state) {
    (void)state;
    write_chart("inner.png", 16, 4, false);
    assay_bytes png = {0};
    assert_ok(assay_file_read(test_path("inner.png"), 2000, &png, &on.error), &on.error);
    const char *text = base64(png.items, png.count);
    ASSAY_ARRAY_FREE(&png);
    assert_shows_the_sample(tmx(
        "", test_format("<tileset firstgid='1' tilewidth='4' tileheight='4'><image format='png'>"
                        "<data encoding='base64'>\n %s\n</data></image></tileset>" CSV("3,0,1,4"),
                        text)));
    assert_shows_the_sample(tmj(test_format(
        "'tilesets': [{'firstgid': 1, 'tilewidth': 4, 'tileheight': 4, 'image': "
        "'data:image/png;base64,%s'}], 'layers': [{'type': 'tilelayer', 'data': [3, 0, 1, 4]}]",
        text)));
}

static void what_is_not_shown_may_be_missing_or_stale(void **state) {
    (void)state;
    static const char *const harmless[] = {
        "<imagelayer visible='0'><image source='gone.png'/></imagelayer>",
        "<group visible='false'><imagelayer><image source='gone.png'/></imagelayer></group>",
        "<layer visible='0'><data encoding='csv'>99,0,0,0</data></layer>",
        "<objectgroup><object template='gone.tx' visible='0'/></objectgroup>",
        "<tileset firstgid='9' source='gone.tsx'/>",
        "<tileset firstgid='9' tilewidth='4' tileheight='4'><image source='gone.png'/></tileset>",
        "<tileset firstgid='9'><tile><image source='gone.png'/></tile></tileset>",
        ("<tileset firstgid='9'><tile id='5'><animation><frame tileid='6' duration='1'/>"
         "</animation></tile><tile id='5'/></tileset>"),
        "<layer offsetx=''><data encoding='csv'>\n</data></layer>",
    };
    for (size_t at = 0; at < ASSAY_COUNT(harmless); at++)
        assert_shows_the_sample(tmx("", test_format("%s" SHEET CSV("3,0,1,4"), harmless[at])));

    assert_ok(try_map(&on, tmx("", "<imagelayer name='sketch' visible='0'><image "
                                   "source='gone.png'/></imagelayer>")),
              &on.error);
    assert_int_equal(
        assay_scene_file_edit(on.file, json_of("{'set': {'root': {'layers': ['sketch']}}}")),
        ASSAY_ERROR_NOT_FOUND);
    assert_contains(on.error.message, "gone.png: No such file");
    stage_close(&on);
}

static void json_of_older_and_other_editors_reads_the_same(void **state) {
    (void)state;
    assert_shows_the_sample(
        tmj("'tilesets': [{'firstgid': 1, 'tilewidth': 4, 'tileheight': 4, 'image': 'sheet.png',"
            " 'tiles': {'1': {'animation': [{'tileid': 2, 'duration': 9}]}}}], 'infinite': 0,"
            " 'layers': [{'type': 'tilelayer', 'data': [2, 0, 1, 4], 'visible': 1, 'name': null},"
            " {'type': 'objectgroup', 'objects': null}]"));
}

static void a_tile_is_stretched_or_fitted_to_its_cell(void **state) {
    (void)state;
    write_chart("wide.png", 2, 1, false);
    for (int fits = 0; fits < 2; fits++) {
        show_map(&on, tmx("", test_format("<tileset firstgid='1' tilewidth='2' tileheight='1' "
                                          "tilerendersize='grid' fillmode='%s'>"
                                          "<image source='wide.png'/></tileset>" CSV("1,0,0,0"),
                                          fits ? "preserve-aspect-fit" : "stretch")));
        for (uint32_t at = 0; at < 16; at++)
            assert_int_equal(stage_pixel(&on, at % 4, at / 4),
                             fits && at / 4 % 3 == 0 ? 0 : chart_color(at % 4 / 2, 0));
        stage_close(&on);
    }
}

static void a_layer_has_its_own_blend_mode_and_not_its_groups(void **state) {
    (void)state;
    show_map(&on, tmx("", SHEET CSV("2,0,0,0") "<group mode='add'>" CSV("3,0,0,0") "</group>"));
    assert_int_equal(stage_pixel(&on, 1, 1), chart_color(9, 1));
    stage_close(&on);
    show_map(
        &on,
        tmx("",
            SHEET CSV(
                "2,0,0,0") "<layer mode='difference'><data encoding='csv'>4,0,0,0</data></layer>"));
    assert_int_equal(stage_pixel(&on, 1, 1), chart_color(13 - 5, 0));
    stage_close(&on);
}

static void an_object_starts_from_its_template_with_that_files_numbering(void **state) {
    (void)state;
    test_write("a.tsx",
               "<tileset tilewidth='4' tileheight='4'><image source='sheet.png'/></tileset>");
    test_write("templates/a.tx", "<template><tileset firstgid='11' source='../a.tsx'/>"
                                 "<object gid='13' width='4' height='4'/></template>");
    assert_shows_the_sample(tmx(
        "", SHEET
        "<objectgroup>"
        "<object template='templates/a.tx' y='4'/><object template='templates/a.tx' gid='1' y='8'/>"
        "<object gid='4' x='4' y='8'/><object gid='2' x='4' y='4' visible='0'/>"
        "</objectgroup>"));
}

static void assert_refused(const char *path, const char *place, const char *cause) {
    assert_int_not_equal(try_map(&on, path), ASSAY_OK);
    assert_contains(on.error.message, place);
    assert_contains(on.error.message, cause);
    stage_close(&on);
}

static void damage_is_reported_with_file_place_and_cause(void **state) {
    (void)state;
    test_write("text.png", "no image");
    test_write("cut.tsx", "<tileset tilewidth='4'");
    static const char *const faults[][2] = {
        {SHEET CSV("1,2,5,4"), "cell (0, 1): tile id 5 is out of range"},
        {CSV("1,0,0,0"), "tile id 1 is out of range"},
        {SHEET "<objectgroup><object gid='9'/></objectgroup>",
         "<object gid>: tile id 9 is out of range"},
        {SHEET CSV("1,2,3"), "there are 3 tiles, and should be 4"},
        {SHEET CSV("1,-2,3,4"), "tile 2 is not an id"},
        {SHEET CSV("1,2,3,4294967296"), "tile 4 is not an id"},
        {SHEET "<layer><data encoding='base64'>AA*A</data></layer>", "base64"},
        {SHEET "<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>",
         "does not unpack to 4 tiles"},
        {SHEET "<layer><data encoding='base64' compression='zstd'>AAAA</data></layer>",
         "does not unpack to 4 tiles"},
        {SHEET "<layer><data encoding='base64' compression='lzma'/></layer>",
         "\"lzma\" is not supported"},
        {"<layer width='9000' height='9000'><data/></layer>", "limit of 33554432 cells"},
        {"<layer opacity='half'/>", "<layer opacity>: expected a number from 0 to 1"},
        {"<layer tintcolor='red'/>", "expected a colour"},
        {"<layer>", "mismatched tag"},
        {"<imagelayer><image source='gone.png'/></imagelayer>", "gone.png: No such file"},
        {"<imagelayer><image source='text.png'/></imagelayer>", "text.png: "},
        {"<imagelayer><image format='png'><data>AAAA</data></image></imagelayer>", "not a PNG"},
        {"<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>",
         "point 2 is not two numbers"},
        {"<tileset firstgid='1' source='gone.tsx'/>" CSV("0,1,0,0"), "gone.tsx: No such file"},
        {"<tileset firstgid='1' source='cut.tsx'/>" CSV("0,1,0,0"), "cut.tsx:1:1: unclosed token"},
        {"<tileset firstgid='1' source='map.tmx'/>" CSV("0,1,0,0"), "expected a Tiled <tileset>"},
        {"<tileset firstgid='1'><tile><image source='gone.png'/></tile></tileset>" CSV("0,1,0,0"),
         "gone.png: No such file"},
        {"<tileset firstgid='1'><image source='sheet.png'/></tileset>", "its tiles have no size"},
        {"<tileset firstgid='1'><tile id='0'><animation><frame tileid='7' "
         "duration='1'/></animation></tile></tileset>" CSV("1,0,0,0"),
         "the animation of tile 0: tile id 7 is out of range"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++)
        assert_refused(tmx("", faults[at][0]), "map.tmx:2:", faults[at][1]);
    assert_refused(tmx("orientation='spherical'", ""), "map.tmx:1:1: <map orientation>",
                   "\"spherical\" is not supported");
    assert_refused(test_write("empty.tmx", ""), "empty.tmx", "the file is empty");
    assert_refused(tmj(JSON_SHEET ", 'layers': [{'type': 'tilelayer', 'data': [1, 2, 3, 99]}]"),
                   "map.tmj:2:", "layers[0]: cell (1, 1): tile id 99 is out of range");
    assert_refused(tmj(JSON_SHEET ", 'layers': [{'type': 'tilelayer', 'data': [1, 2, 'x', 4]}]"),
                   "map.tmj:2:", "layers[0].data[2]: expected a whole number");
    assert_refused(tmj("'layers': {'type': 'tilelayer'}"), "map.tmj:2:", "layers: expected a list");
    assert_refused(tmj("'layers': [7]"), "map.tmj:2:", "layers[0]: expected an object");
}

static void groups_past_the_limit_of_depth_are_refused(void **state) {
    (void)state;
    const char *nested = CSV("3,0,1,4");
    for (int depth = 1; depth < ASSAY_TILED_MAX_DEPTH; depth++)
        nested = test_format("<group>%s</group>", nested);
    assert_shows_the_sample(tmx("", test_format(SHEET "%s", nested)));
    assert_refused(tmx("", test_format(SHEET "<group>%s</group>", nested)), "map.tmx:1:1",
                   "up to 64 deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_cells_in_both_formats),
        cmocka_unit_test(external_tilesets_find_their_images_from_their_own_folders),
        cmocka_unit_test(a_collection_may_skip_ids_and_cut_its_images),
        cmocka_unit_test(files_as_other_editors_save_them_read_the_same),
        cmocka_unit_test(the_flags_swap_the_axes_first_and_then_flip_them),
        cmocka_unit_test(the_render_order_decides_which_large_tile_lies_on_top),
        cmocka_unit_test(an_infinite_map_covers_the_blocks_of_16_cells_that_hold_tiles),
        cmocka_unit_test(an_odd_hexagon_keeps_its_side),
        cmocka_unit_test(an_oblique_map_skews_its_grid_and_its_objects),
        cmocka_unit_test(an_old_image_layer_lies_at_its_x_and_y),
        cmocka_unit_test(an_image_may_lie_inside_the_map),
        cmocka_unit_test(what_is_not_shown_may_be_missing_or_stale),
        cmocka_unit_test(json_of_older_and_other_editors_reads_the_same),
        cmocka_unit_test(a_tile_is_stretched_or_fitted_to_its_cell),
        cmocka_unit_test(a_layer_has_its_own_blend_mode_and_not_its_groups),
        cmocka_unit_test(an_object_starts_from_its_template_with_that_files_numbering),
        cmocka_unit_test(damage_is_reported_with_file_place_and_cause),
        cmocka_unit_test(groups_past_the_limit_of_depth_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
