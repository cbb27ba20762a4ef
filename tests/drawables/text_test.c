// Text: coverage, shaping, lines and the atlas.
#include "board.h"

#include "text/layout.h"

#include <fenv.h>

static assay_text_metrics measure(assay_text_block block) {
    assay_text_metrics metrics;
    must(assay_text_block_measure(&block, &metrics, &board.error));
    return metrics;
}

#define MEASURE(...) measure((assay_text_block){.font = font, __VA_ARGS__})

static void open_text(const char *font, const char *keys) {
    board_open("", test_format("{'type': 'text', 'id': 'a', 'font': '%s', %s}", font, keys));
}

/// A capital T of round.ttf is two lines, drawn by a pen of radius 55 in an em of 1000.
static bool is_in_tee(double x, double y) {
    const double to_bar = hypot(x - ASSAY_CLAMP(x, 100, 520), y - 655);
    const double to_stem = hypot(x - 310, y - ASSAY_CLAMP(y, 55, 655));
    return fmin(to_bar, to_stem) < 55;
}

static void coverage_is_the_area_inside_the_outline_also_where_contours_overlap(void **state) {
    (void)state;
    const int samples = 32;
    for (int kind = 0; kind < 2; kind++) {
        open_text(kind ? "round.otf" : "round.ttf", "'text': 'T', 'size': 50");
        const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
        for (int pixel = 0; pixel < 48 * 32; pixel++) {
            const int x = pixel % 32, y = pixel / 32, baseline = 45;
            int inside = 0;
            for (int i = 0; i < samples * samples; i++) {
                const int column = i % samples, row = i / samples;
                inside += is_in_tee((x + (column + 0.5) / samples) * 20,
                                    (baseline - y - (row + 0.5) / samples) * 20);
            }
            assert_near(pixels[y][x].r / 255.0, (double)inside / (samples * samples), 0.03);
        }
        stage_close(&board);
    }
}

static void advances_kerning_and_spacing_add_up(void **state) {
    (void)state;
    board_open("", "");
    assay_font *font = board_font("round.ttf");
    assert_near(MEASURE("T", .size = 100).box.width, 62, 1e-4);
    assert_near(MEASURE("oT", .size = 100).box.width, 60 + 62, 1e-4);
    assert_near(MEASURE("To", .size = 100).box.width, 62 + 60 - 9, 1e-4);
    assert_near(MEASURE("To", .size = 100, .features = "-kern").box.width, 62 + 60, 1e-4);
    assert_near(MEASURE("TTT", .size = 100, .letter_spacing = 5).box.width, 3 * 62 + 2 * 5, 1e-4);
    assert_near(MEASURE("\tT", .size = 100, .resolution = 3).box.width, 4 * 28 + 62, 1e-4);
    assert_near(MEASURE("T\nT").box.height, 2 * 1.2 * 16, 1e-4);
    assert_near(MEASURE("T\nT", .line_height = 2, .anchor = {0, 1}).box.y, -64, 0);
    font = board_font("pixel.fnt");
    assert_near(MEASURE("HALT").box.width, 4 * 4 - 1, 1e-4);
    assert_near(MEASURE("HALT", .size = 12).box.height, 14, 1e-4);
    stage_close(&board);
}

/// Asserts that two sets of keys for a text in pixel.fnt, whose advance is 4, give one picture.
static void assert_set_like(const char *keys, const char *plain) {
    open_text("pixel.fnt", test_format("'text': '%s'", plain));
    const assay_color *expected = board_snapshot();
    assert_true(board_ink() > 0);
    board_edit(test_format("{'set': {'a': {%s}}}", keys));
    board_assert_same(expected);
    stage_close(&board);
}

static void lines_wrap_and_align(void **state) {
    (void)state;
    assert_set_like("'text': 'AB CD  EFG H', 'width': 20", "AB CD\\nEFG H");
    assert_set_like("'text': 'AB CD  EFG H', 'width': 19.9", "AB\\nCD\\nEFG\\nH");
    assert_set_like("'text': 'A BCDEFGH', 'width': 12", "A\\nBCD\\nEFG\\nH");
    assert_set_like("'text': 'AB-CD E-12', 'width': 16", "AB-\\nCD\\nE-12");
    assert_set_like("'text': 'AB', 'width': 1", "A\\nB");
    assert_set_like("'text': '\\ufeffA\\r\\n\\rB\\u2028C'", "A\\n\\nB\\nC");
    assert_set_like("'text': 'ABCD EF', 'width': 24, 'align': 'right'", "  ABCD\\n    EF");
    assert_set_like("'text': 'ABCD\\nEF', 'align': 'center'", "ABCD\\n EF");
    assert_set_like("'text': 'A B C DEF G', 'width': 28, 'align': 'justify'", "A  B  C\\nDEF G");
    assert_set_like("'text': 'AB', 'anchor': [1, 1], 'position': [8, 7]", "AB");
}

static void a_missing_glyph_is_a_visible_box_in_any_font(void **state) {
    (void)state;
    static const char *const fonts[] = {"round.ttf", "pixel.fnt"};
    for (size_t i = 0; i < ASSAY_COUNT(fonts); i++) {
        open_text(fonts[i], "'text': '中', 'size': 20");
        assert_near(board_ink(), 10 * 14 - 8 * 12, 0);
        assay_font *font = board_font(fonts[i]);
        assert_int_equal(MEASURE("A\xff"
                                 "A\1")
                             .missing_count,
                         2);
        assert_int_equal(MEASURE("中文。中文", .size = 16, .width = 21).line_count, 3);
        stage_close(&board);
    }
}

/// The glyphs from the left, each as the first character of `alphabet` that has its picture.
static const char *visual_order(assay_font *font, const char *text, const char *const *alphabet) {
    assay_text_layout line = {0}, letter = {0};
    const float size = 256; // large enough for each letter to have a box of its own
    must(assay_text_lay_out(&(assay_text_block){.font = font, text, size}, &line, &board.error));
    const char *order = "";
    for (size_t i = 0; i < line.quads.count; i++) {
        const assay_bounds shown = line.quads.items[i].place;
        for (const char *const *each = alphabet; *each; each++) {
            must(assay_text_lay_out(&(assay_text_block){.font = font, *each, size}, &letter,
                                    &board.error));
            const assay_bounds own = letter.quads.items[0].place;
            if (fabsf((own.max_x - own.min_x) - (shown.max_x - shown.min_x)) <= 1 &&
                own.min_y == shown.min_y && own.max_y == shown.max_y) {
                order = test_format("%s%s", order, *each);
                break;
            }
        }
    }
    ASSAY_ARRAY_FREE(&line.quads);
    ASSAY_ARRAY_FREE(&letter.quads);
    return order;
}

static void a_real_font_is_shaped_and_set_in_both_directions(void **state) {
    (void)state;
    board_need(DEJAVU);
    board_open("", "");
    assay_font *font = board_font(DEJAVU);
    assert_int_equal(MEASURE("fi").glyph_count, 1);
    assert_int_equal(MEASURE("fi", .features = "-liga").glyph_count, 2);
    assert_int_equal(MEASURE("fi", .letter_spacing = 1).glyph_count, 2);
    assert_int_equal(MEASURE("e\u0301").glyph_count, 1);
    assert_int_equal(MEASURE("a \u0644\u0627").glyph_count, 2); // lam and alef join

#define LAMED "\u05dc"
#define YOD "\u05d9"
    const char *const alphabet[] = {"a", "g", "1", "3", ",", LAMED, YOD, NULL};
    assert_string_equal(visual_order(font, "ag " LAMED YOD " a", alphabet), "ag" YOD LAMED "a");
    assert_string_equal(visual_order(font, LAMED " ag " YOD ",", alphabet), "," YOD "ag" LAMED);
    assert_string_equal(visual_order(font, "a " LAMED " 1,3 " YOD, alphabet), "a" YOD "1,3" LAMED);
    stage_close(&board);

    open_text(DEJAVU, "'text': '" LAMED "', 'width': 64");
    const assay_color *from_the_start = board_snapshot();
    board_edit("{'set': {'a': {'align': 'right'}}}");
    board_assert_same(from_the_start);
    stage_close(&board);
}

static void letter_spacing_parts_no_joined_letters_and_skips_what_is_invisible(void **state) {
    (void)state;
    board_need(DEJAVU);
    board_open("", "");
    assay_font *font = board_font(DEJAVU);
#define WORD "\u0633\u0631\u0639\u0629"
    static const struct {
        const char *text;
        double gaps;
    } samples[] = {
        {WORD, 0},
        {WORD " " WORD, 2},
        {WORD " 12", 3},
        {"\u0633\u0640\u064e\u0631", 0},
        {"\u0915\u092e", 0},
        {"\u05d0\u05d1", 1},
        {"l\u00adl\u200e", 1},
        {"x\u0301x", 1},
    };
    for (size_t i = 0; i < ASSAY_COUNT(samples); i++)
        assert_near(MEASURE(samples[i].text, .letter_spacing = 5).box.width,
                    MEASURE(samples[i].text).box.width + 5 * samples[i].gaps, 1e-4);
    stage_close(&board);

    open_text(DEJAVU, "'text': '" WORD "'");
    const assay_color *joined = board_snapshot();
    board_edit("{'set': {'a': {'letter_spacing': 4}}}");
    board_assert_same(joined);
    stage_close(&board);
}

static void assert_wraps_like(const char *font, const char *text, int width, const char *plain) {
    open_text(font, test_format("'text': '%s', 'width': %d, 'align': 'right'", plain, width));
    const assay_color *expected = board_snapshot();
    board_edit(test_format("{'set': {'a': {'text': '%s'}}}", text));
    board_assert_same(expected);
    stage_close(&board);
}

static void a_break_undoes_the_kerning_and_the_ligature_that_spanned_it(void **state) {
    (void)state;
    assert_wraps_like("round.ttf", "AVAVA", 34, "AVA\\nVA");
    board_need(DEJAVU);
    assert_wraps_like(DEJAVU, "Schiff\\u00adfahrt", 60, "Schiff-\\nfahrt");
    assert_wraps_like(DEJAVU, "Auf\\u00adlage", 50, "Auf-\\nlage");
    assert_wraps_like(DEJAVU, "Auf\\u00adlage", 64, "Auflage");
    assert_wraps_like(DEJAVU, "\u0633\u0639\u00ad\u0633\u0639", 36,
                      "\u0633\u0639\u200d-\\n\u200d\u0633\u0639");
}

static void the_atlas_grows_and_takes_pages_under_text_that_is_recorded(void **state) {
    (void)state;
    open_text("round.ttf", "'text': 'Atlas', 'size': 24");
    const assay_color *before = board_snapshot();
    assay_font *font = board_font("round.ttf");
    assert_int_equal(assay_font_atlas_usage(font).texels, 128 * 128);
    MEASURE("Atlas\nAtlas", .size = 24);
    assert_int_equal(assay_font_atlas_usage(font).glyphs, 5);
    for (int size = 200; assay_font_atlas_usage(font).textures < 2; size *= 2) {
        stage_step(&board);
        stage_step(&board);
        MEASURE("WMOQ", .size = (float)size);
        stage_step(&board);
        board_assert_same(before);
    }
    board_edit("{'set': {'a': {'text': 'AtlaAs'}}}");
    assert_int_equal(board_counter("draw_calls"), 1);
    assay_text_metrics metrics;
    must_fail(assay_text_block_measure(&(assay_text_block){.font = font, "W", 4000}, &metrics,
                                       &board.error),
              ASSAY_ERROR_LIMIT, "font \"round.ttf\": a glyph at 4000 pixels to the em");
    stage_close(&board);
}

static void the_callers_rounding_mode_changes_no_pixel(void **state) {
    (void)state;
    const char *keys =
        "'text': 'Sphinx of black quartz', 'size': 13.7, 'width': 60, 'align': 'justify'";
    open_text("round.ttf", keys);
    const assay_color *expected = board_snapshot();
    stage_close(&board);
    open_text("round.ttf", "'size': 13.7, 'width': 60, 'align': 'justify'");
    assay_text_block block =
        *(const assay_text_block *)assay_node_drawable(board.scene, stage_node(&board, "a"));
    block.text = "Sphinx of black quartz";
    fesetround(FE_UPWARD);
    const assay_status status =
        assay_node_set_drawable(board.scene, stage_node(&board, "a"), &block.drawable);
    fesetround(FE_TONEAREST);
    must(status);
    stage_step(&board);
    board_assert_same(expected);
    stage_close(&board);
}

static void mistakes_are_refused_with_their_place(void **state) {
    (void)state;
    board_refuses("{'type': 'text', 'text': 'a'}", "scene.json:2:", "\"font\" is missing");
    board_refuses("{'type': 'text', 'font': 'DejaVu Sans'}", "font", "DejaVu Sans: No such file");
    board_refuses("{'type': 'text', 'font': 'round.ttf', 'text': 'a', 'features': 'liga,=1'}",
                  "scene.json:2:", "\"=1\" is no OpenType feature");
    board_refuses(test_format("{'type': 'text', 'font': 'round.ttf', 'text': '%*s'}",
                              ASSAY_MAX_TEXT_LENGTH + 1, ""),
                  "scene.json:2:", "past the limit of 1048576");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coverage_is_the_area_inside_the_outline_also_where_contours_overlap),
        cmocka_unit_test(advances_kerning_and_spacing_add_up),
        cmocka_unit_test(lines_wrap_and_align),
        cmocka_unit_test(a_missing_glyph_is_a_visible_box_in_any_font),
        cmocka_unit_test(a_real_font_is_shaped_and_set_in_both_directions),
        cmocka_unit_test(letter_spacing_parts_no_joined_letters_and_skips_what_is_invisible),
        cmocka_unit_test(a_break_undoes_the_kerning_and_the_ligature_that_spanned_it),
        cmocka_unit_test(the_atlas_grows_and_takes_pages_under_text_that_is_recorded),
        cmocka_unit_test(the_callers_rounding_mode_changes_no_pixel),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
