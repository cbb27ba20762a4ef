// Font files: their encodings, and their damage.
#include "board.h"

#include "base/file.h"

static const char *write_bytes(const char *name, const void *bytes, size_t size) {
    must(assay_file_write(test_path(name), bytes, size, &board.error));
    return test_path(name);
}

static assay_bytes read_asset(const char *name) {
    assay_bytes bytes = {0};
    must(assay_file_read(test_format(ASSETS "/%s", name), SIZE_MAX / 2, &bytes, &board.error));
    return bytes;
}

static const char *node_in(const char *font) {
    return test_format(
        "{'type': 'text', 'font': '%s', 'text': 'HALT 42', 'size': 12, 'tint': '#f80'}", font);
}

static void assert_like_pixel_font(const char *font) {
    static const assay_color *expected;
    if (!expected) {
        board_open("", node_in("pixel.fnt"));
        expected = board_snapshot();
        assert_near(board_ink(), 4 * (11 + 10 + 7 + 7 + 9 + 8), 0); // the bits that are set
        stage_close(&board);
    }
    board_open("", node_in(font));
    board_assert_same(expected);
    stage_close(&board);
}

/// pixel.fnt in the scratch folder, with each `old` replaced.
static const char *pixel_font_with(const char *old, const char *new) {
    assay_bytes page = read_asset("pixel.png");
    write_bytes("pixel.png", page.items, page.count);
    ASSAY_ARRAY_FREE(&page);
    const char *done = "", *rest = test_read(ASSETS "/pixel.fnt");
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        done = test_format("%s%.*s%s", done, (int)(found - rest), rest, new);
    assert_true(*done);
    return test_write("My Font.FNT", test_format("%s%s", done, rest));
}

static void a_bmfont_is_the_same_however_it_was_saved(void **state) {
    (void)state;
    assert_like_pixel_font("pixel.xml.fnt");
    assert_like_pixel_font("pixel.binary.fnt");
    assert_like_pixel_font(pixel_font_with("\n", "\r\n"));
    assert_like_pixel_font(pixel_font_with("\n", "\r"));
    assert_like_pixel_font(pixel_font_with("\n", " letter=\"\"\"\t\n\n"));
    assert_like_pixel_font(pixel_font_with("info face=\"Pixel\" size=6",
                                           "\xef\xbb\xbfinfo face=\"a size=9\" size=-6"));
    assert_like_pixel_font(pixel_font_with("xadvance=4", "xadvance=3.60"));
    assert_like_pixel_font(pixel_font_with("pixel.png", ".\\\\pixel.png"));

    assay_image page;
    must(assay_image_load(ASSETS "/pixel.png", &page, &board.error));
    for (assay_color *texel = (assay_color *)page.pixels;
         texel < (assay_color *)page.pixels + page.width * page.height; texel++)
        *texel = (assay_color){texel->a, texel->a, texel->a, 255};
    must(assay_image_save(test_path("white on black.png"), &page, &board.error));
    assay_image_destroy(&page);
    assert_like_pixel_font(pixel_font_with("pixel.png", "white on black.png"));
}

static void refuses(const char *font, const char *cause) {
    board_refuses(node_in(font), font, cause);
}

static void a_damaged_bmfont_names_the_file_the_line_and_the_cause(void **state) {
    (void)state;
    refuses(pixel_font_with("id=66 x=6", "id=66 x=six"), "line 6: x is \"six\"");
    refuses(pixel_font_with("id=66 x=6", "id=66"), "line 6: this char has no x");
    refuses(pixel_font_with("id=66 x=6", "id=66 x=79"),
            "line 6: char 66, 3x5 at (79, 1), leaves \"pixel.png\"");
    refuses(pixel_font_with("page=0", "page=1"), "line 5: char 65 is on page 1, and there is none");
    refuses(pixel_font_with("pixel.png", "gone.png"), "gone.png: No such file");
    refuses(pixel_font_with("packed=0", "packed=1"),
            "line 2: its glyphs are packed into colour channels");
    refuses(pixel_font_with("common", "uncommon"), "line 5: no \"common\" comes before this char");
    refuses(pixel_font_with("count=43", "count=90"), "cut short: it has 43 of its 90 chars");
    refuses(test_write("open.fnt", "<font>\n<info size='6'>\n</font>"), "line 3: mismatched tag");
    refuses(test_write("old.fnt", "BMF\2"), "only version 3");
    refuses(test_write("cut.fnt", "BMF\3\1\77"), "byte 4: the block is cut short");
    refuses(test_write("empty.fnt", ""), "no TrueType, OpenType or BMFont file");
}

static void a_damaged_outline_font_names_the_file_and_the_cause(void **state) {
    (void)state;
    refuses(board_font_with("round.ttf", "hmtx", -1, "xxxx", 4), "'hmtx' table is missing");
    refuses(board_font_with("round.ttf", "glyf", -1, "CBDT", 4), "has no outlines");
    refuses(board_font_with("round.ttf", "head", 12, "\0", 1), "'head' table is damaged");
    refuses(board_font_with("round.ttf", "loca", 6, "\xff", 1),
            "glyph 2 lies outside the font's 'glyf' table");
    refuses(board_font_with("round.ttf", "cmap", 0, "\7", 1), "'cmap' table is damaged");
    refuses(board_font_with("round.otf", "CFF ", 0, "\7", 1), "outlines are damaged");
    refuses(test_write("web.ttf", "wOF2 and so on"), "WOFF");
    refuses("panel.png", "no TrueType, OpenType or BMFont file");
}

static void a_font_that_is_cut_short_anywhere_is_refused(void **state) {
    (void)state;
    board_open("", "");
    assay_resources *resources =
        assay_application_resources(assay_player_application(board.player));
    assay_bytes whole = read_asset("round.ttf");
    assay_font *font;
    for (size_t size = 12; size < whole.count; size += size < 400 ? 1 : 37)
        must_fail(assay_font_create(resources, &(assay_font_desc){"cut", whole.items, size}, &font),
                  ASSAY_ERROR_FORMAT, "cut short");
    ASSAY_ARRAY_FREE(&whole);
    stage_close(&board);
}

static void a_collection_gives_the_face_that_is_asked_for(void **state) {
    (void)state;
    board_open("", "");
    assay_resources *resources =
        assay_application_resources(assay_player_application(board.player));
    // The tables stay where they are: the header of the collection takes the place of the font's,
    // which moves to the end. Face 0 has no tables.
    assay_bytes file = read_asset("round.ttf");
    const size_t end = file.count, header_size = 12 + 16 * file.items[5];
    assert_true(ASSAY_RESERVE(&file, end + header_size));
    memcpy(file.items + end, file.items, header_size);
    const uint8_t header[32] = {
        't',          't', 'c', 'f', 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 20, 0, 0, (uint8_t)(end >> 8),
        (uint8_t)end, 0,   1};
    memcpy(file.items, header, sizeof header);

    assay_font *font;
    assay_font_desc desc = {"both", file.items, end + header_size};
    must_fail(assay_font_create(resources, &desc, &font), ASSAY_ERROR_FORMAT,
              "'head' table is missing");
    desc.face_index = 2;
    must_fail(assay_font_create(resources, &desc, &font), ASSAY_ERROR_NOT_FOUND,
              "the file holds 2");
    desc.face_index = 1;
    must(assay_font_create(resources, &desc, &font));
    ASSAY_ARRAY_FREE(&file);
    assay_text_metrics metrics;
    must(assay_text_block_measure(&(assay_text_block){.font = font, "T", 100}, &metrics,
                                  &board.error));
    assert_near(metrics.box.width, 62, 1e-4);
    assay_font_destroy(font);
    stage_close(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bmfont_is_the_same_however_it_was_saved),
        cmocka_unit_test(a_damaged_bmfont_names_the_file_the_line_and_the_cause),
        cmocka_unit_test(a_damaged_outline_font_names_the_file_and_the_cause),
        cmocka_unit_test(a_font_that_is_cut_short_anywhere_is_refused),
        cmocka_unit_test(a_collection_gives_the_face_that_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
