// Colour glyphs. The fonts are those of block_fonts.py, whose shapes are given here in font units.
#include "board.h"

#include "text/color/paint.h"

#include <stdlib.h>

enum {
    /// Where the text's top left corner is, and how many font units a pixel has.
    CORNER = 12,
    UNITS = 20,
    ASCENT = 800,
};

static void open_glyph(const char *font, const char *text, const char *keys) {
    board_open("", test_format("{'type': 'text', 'id': 'a', 'font': '%s', 'text': '%s', 'size': 50,"
                               " 'position': 12%s}",
                               font, text, keys));
}

static void show(const char *text) {
    board_edit(test_format("{'set': {'a': {'text': '%s'}}}", text));
}

static assay_color color_at(int x, int y) {
    return board_pixels()[CORNER + (ASCENT - y) / UNITS][CORNER + x / UNITS];
}

static void assert_color(assay_color found, uint32_t rgb) {
    if (abs(found.r - (int)(rgb >> 16)) > 2 || abs(found.g - (int)(rgb >> 8 & 0xff)) > 2 ||
        abs(found.b - (int)(rgb & 0xff)) > 2)
        fail_msg("%02x%02x%02x is not %06x", found.r, found.g, found.b, rgb);
}

static void a_png_glyph_comes_from_the_smallest_picture_that_is_large_enough(void **state) {
    (void)state;
    static const char *const fonts[] = {"strikes.ttf", "sbix.ttf"};
    for (size_t i = 0; i < ASSAY_COUNT(fonts); i++) {
        open_glyph(fonts[i], "🟥", ", 'tint': '#000'");
        assert_color(color_at(250, 550), 0xff0000);
        assert_color(color_at(750, 550), 0x00ff00);
        assert_color(color_at(250, 50), 0x0000ff);
        assert_color(color_at(750, 50), 0x000000);
        assert_near(board_ink(), 25 * 25, 6); // enlarging softens the edges

        board_edit("{'set': {'a': {'size': 20}}}");
        assert_near(board_ink(), 10 * 10, 0);
        assert_color(board_pixels()[CORNER][CORNER], 0xff0000);
        assert_color(board_pixels()[CORNER + 19][CORNER], 0x0000ff);

        board_edit("{'set': {'a': {'size': 5}}}"); // the middle pixel has a texel of each square
        assert_color(board_pixels()[CORNER + 2][CORNER + 2], 0x808080);
        assert_color(board_pixels()[CORNER + 4][CORNER + 4], 0xffffff);
        stage_close(&board);
    }
}

static void only_the_foreground_takes_the_colour_of_the_tint(void **state) {
    (void)state;
    open_glyph("paints.ttf", "a", ", 'tint': '#8000ff'");
    assert_color(color_at(750, 550), 0x00ff00);
    assert_color(color_at(310, 110), 0x8000ff);
    stage_step(&board);
    stage_step(&board);
    board_edit("{'set': {'a': {'tint': '#ff000080'}}}");
    assert_int_equal(board_tier(), ASSAY_TIER_PATCH);
    assert_color(color_at(750, 550), 0x008000);
    assert_color(color_at(310, 110), 0x800000);
    stage_close(&board);
}

static void gradients_have_the_colour_of_each_place(void **state) {
    (void)state;
    // How far each is from red to blue, at the centre of a pixel.
    static const struct {
        const char *glyph;
        int x, y;
        double share;
    } samples[] = {
        {"b", 110, 310, 0},          {"b", 350, 310, 0.2},    {"b", 910, 310, 1},
        {"c", 110, 310, 0.275},      {"c", 510, 310, 0.275},  {"d", 510, 310, 0.725},
        {"d", 910, 310, 0.275},      {"e", 710, 310, 0.4},    {"e", 710, -90, 0.8},
        {"f", 510, 310, 0},          {"f", 710, 510, 0.4925}, {"f", 990, 790, 1},
        {"g", 510, 310, 0.6825},     {"g", 510, 390, 0.5893}, {"h", 710, 510, 45.0 / 270},
        {"h", 290, 90, 225.0 / 270}, {"h", 710, 90, 1},
    };
    open_glyph("paints.ttf", "", "");
    for (size_t i = 0; i < ASSAY_COUNT(samples); i++) {
        show(samples[i].glyph);
        const uint32_t blue = (uint32_t)(samples[i].share * 255 + 0.5);
        assert_color(color_at(samples[i].x, samples[i].y), (255 - blue) << 16 | blue);
    }
    show("g"); // no circle of the tube passes here
    assert_color(color_at(510, 450), 0x000000);
    stage_close(&board);
}

static void a_clear_stop_lends_its_colour_to_a_gradient(void **state) {
    (void)state;
    assay_brush_stop stops[] = {{0, 0, {{1, 0, 0, 1}}, 1}, {1, 1, {{0, 0, 1, 1}}, 0}};
    const assay_brush brush = {
        ASSAY_BRUSH_LINEAR, {0, 0, 8, 0, 0, 8}, .stops = {.items = stops, .count = 2}};
    const assay_ink halfway = assay_brush_at(&brush, (assay_vec2){4, 0});
    assert_memory_equal(&halfway, (&(assay_ink){{0.25f, 0, 0.25f, 0.5f}}), sizeof halfway);
}

/// Asserts the middle and the area of what is red. The plain patch is 400x200, about (300, 100).
static void assert_patch(double x, double y, double patches) {
    const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
    const double ink = board_ink();
    double column = 0, row = 0;
    for (int j = 0; j < BOARD_SIZE; j++) {
        for (int i = 0; i < BOARD_SIZE; i++) {
            column += (i + 0.5) * pixels[j][i].r / 255 / ink;
            row += (j + 0.5) * pixels[j][i].r / 255 / ink;
        }
    }
    assert_near((column - CORNER) * UNITS, x, 1);
    assert_near(ASCENT - (row - CORNER) * UNITS, y, 1);
    assert_near(ink * UNITS * UNITS / (400 * 200), patches, 0.01);
}

static void transforms_and_clip_boxes_put_a_paint_in_its_place(void **state) {
    (void)state;
    static const struct {
        const char *glyph;
        double x, y, patches;
    } samples[] = {
        {"i", 600, 300, 1},    {"j", 450, 50, 0.75}, {"k", 250, 100, 0.75}, {"l", 450, 150, 2.25},
        {"m", 250, 100, 0.25}, {"n", -100, 300, 1},  {"o", 200, 200, 1},    {"p", 400, 100, 1},
        {"q", 300, 200, 1},    {"r", 300, 500, 2},   {"s", 250, 300, 2.25}, {"t", 450, 300, 2.25},
    };
    open_glyph("paints.ttf", "", "");
    for (size_t i = 0; i < ASSAY_COUNT(samples); i++) {
        show(samples[i].glyph);
        assert_patch(samples[i].x, samples[i].y, samples[i].patches);
    }
    stage_close(&board);
}

static void paints_follow_the_variation_axes(void **state) {
    (void)state;
    open_glyph("paints.ttf", "u", "");
    assert_patch(300, 100, 1);
    board_edit("{'set': {'a': {'variations': 'SHFT=25'}}}");
    assert_patch(400, 125, 1);
    show("v");
    assert_color(color_at(510, 310), 0xbf0000);
    stage_close(&board);
}

static void each_composite_mode_gives_what_cairo_does(void **state) {
    (void)state;
    // As hb-view draws them on black: where the source is on the backdrop, and where it is alone.
    static const uint32_t colors[][2] = {
        {0x000000, 0x000000}, {0x264c73, 0x264c73}, {0xcc9933, 0x000000}, {0x597280, 0x264c73},
        {0xcc9933, 0x264c73}, {0x264c73, 0x000000}, {0x997326, 0x000000}, {0x000000, 0x264c73},
        {0x33260d, 0x000000}, {0x597280, 0x000000}, {0x997326, 0x264c73}, {0x33260d, 0x264c73},
        {0xf2e5a6, 0x264c73}, {0xd4b78f, 0x264c73}, {0xb5893b, 0x264c73}, {0x597233, 0x264c73},
        {0xcc9980, 0x264c73}, {0xf2e56d, 0x264c73}, {0x33260c, 0x264c73}, {0x708252, 0x264c73},
        {0xba903c, 0x264c73}, {0xa64d5a, 0x264c73}, {0xb58a78, 0x264c73}, {0x515424, 0x264c73},
        {0x7ba7c7, 0x264c73}, {0xc19a4d, 0x264c73}, {0x8aa3b1, 0x264c73}, {0x97690c, 0x264c73},
    };
    open_glyph("paints.ttf", "", "");
    for (size_t mode = 0; mode < ASSAY_COUNT(colors); mode++) {
        show(test_format("\\u%zx", 0xe000 + mode));
        assert_color(color_at(310, 110), colors[mode][0]);
        assert_color(color_at(710, 510), colors[mode][1]);
    }
    stage_close(&board);
}

static void an_emoji_prefers_a_colour_font_and_stays_whole(void **state) {
    (void)state;
    board_need(DEJAVU); // which has the face and the heart as outlines
    open_glyph(DEJAVU, "😀", ", 'fallbacks': ['faces.ttc', 'paints.ttf'], 'line_height': 0.9");
    assert_color(color_at(350, 410), 0x663300);
    show("❤");
    assert_color(color_at(410, 310), 0xffffff);
    show("❤\\ufe0f");
    assert_color(color_at(410, 310), 0xff0000);
    show("❤\\ufe0f\\u200d🔥");
    assert_color(color_at(310, 110), 0xffcc33);
    assert_color(color_at(710, 510), 0xff0000);
    show("😀\\ufe0e");
    const assay_color *as_text = board_snapshot();
    board_edit("{'set': {'a': {'fallbacks': null}}}");
    board_assert_same(as_text);
    stage_close(&board);
}

static void a_real_emoji_font_sets_sequences_as_one_picture(void **state) {
    (void)state;
    board_need(NOTO_EMOJI);
    open_glyph("round.ttf", "🇫🇷", ", 'fallbacks': '" NOTO_EMOJI "'");
    const assay_color left = color_at(200, 300), right = color_at(1020, 300);
    assert_true(left.b > 100 && left.r < 40 && right.r > 200 && right.b < 80);
    assay_font *emoji = board_font(NOTO_EMOJI);
    const assay_text_block block = {.font = board_font("round.ttf"),
                                    "1 1\ufe0f\u20e3 👍🏽 👩\u200d👩\u200d👧",
                                    .letter_spacing = 2,
                                    .fallbacks = &emoji,
                                    1};
    assay_text_metrics metrics;
    must(assay_text_block_measure(&block, &metrics, &board.error));
    assert_int_equal(metrics.glyph_count, 4);
    assert_int_equal(metrics.missing_count, 0);
    stage_close(&board);
}

static void refuses(const char *font, const char *text, const char *cause) {
    board_refuses(
        test_format("{'type': 'text', 'font': '%s', 'text': '%s', 'size': 8}", font, text),
        strrchr(font, '/') ? strrchr(font, '/') + 1 : font, cause);
}

static void what_cannot_be_drawn_is_refused_by_name(void **state) {
    (void)state;
    refuses("paints.ttf", "w", "its 'COLR' paints refer to themselves");
    refuses(board_font_with("paints.ttf", "COLR", 14, "\1", 1), "b", "the 'COLR' table is damaged");
    refuses(board_font_with("paints.ttf", "CPAL", -1, "CPAX", 4), "b",
            "'CPAL' table has no colour");
    refuses(board_font_with("sbix.ttf", "sbix", 36, "tiff", 4), "🟥", "has 'tiff' pictures");
    refuses(board_font_with("strikes.ttf", "CBDT", 30, "\7", 1), "🟥", "its PNG");
    refuses(board_font_with("strikes.ttf", "CBDT", -1, "CBDX", 4), "🟥",
            "'CBDT' table is missing");

    // The table of kerning becomes one with a document for every glyph.
    static const char documents[] = "\0\0\0\0\0\12\0\0\0\0"
                                    "\0\1"
                                    "\0\0\0\377\0\0\0\16\0\0\0\6<svg/>";
    const char *font = board_font_with("round.ttf", "kern", 0, documents, sizeof documents);
    refuses(board_font_with(font, "kern", -1, "SVG ", 4), "A", "only in the 'SVG ' table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_glyph_comes_from_the_smallest_picture_that_is_large_enough),
        cmocka_unit_test(only_the_foreground_takes_the_colour_of_the_tint),
        cmocka_unit_test(gradients_have_the_colour_of_each_place),
        cmocka_unit_test(a_clear_stop_lends_its_colour_to_a_gradient),
        cmocka_unit_test(transforms_and_clip_boxes_put_a_paint_in_its_place),
        cmocka_unit_test(paints_follow_the_variation_axes),
        cmocka_unit_test(each_composite_mode_gives_what_cairo_does),
        cmocka_unit_test(an_emoji_prefers_a_colour_font_and_stays_whole),
        cmocka_unit_test(a_real_emoji_font_sets_sequences_as_one_picture),
        cmocka_unit_test(what_cannot_be_drawn_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
