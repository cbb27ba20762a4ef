// BMFonts of distance fields. In field.fnt, "I" is a box of 4x10 texels, 2 from the pen and 3 from
// the top, and "O" is a ring of radii 3 and 5.
#include "board.h"

static void open_field(const char *font, const char *keys) {
    board_open("'materials': {'swap': {'fragment': ['#include <assay/varyings.glsl>',"
               " 'void main() { o_color = assay_sample(v_slot, v_uv) * v_color.gbra; }']}},",
               test_format("{'type': 'text', 'id': 'a', 'font': '%s', %s}", font, keys));
}

static void assert_box(int scale, uint32_t color) {
    for (int y = 0; y < BOARD_SIZE; y++) {
        for (int x = 0; x < BOARD_SIZE; x++) {
            const bool inside = x >= 2 * scale && x < 6 * scale && y >= 3 * scale && y < 13 * scale;
            const assay_color found = board_pixels()[y][x];
            assert_near(found.r, inside ? color >> 16 : 0, 10);
            assert_near(found.b, inside ? color & 0xff : 0, 10);
        }
    }
}

static void edges_and_corners_stay_sharp_by_size_and_by_scale(void **state) {
    (void)state;
    open_field("field.fnt", "'text': 'I', 'tint': '#ff0080'");
    assert_box(1, 0xff0080);
    board_edit("{'set': {'a': {'size': 64}}}");
    assert_box(4, 0xff0080);
    board_edit("{'set': {'a': {'size': 16, 'scale': 3}}}");
    assert_box(3, 0xff0080);
    board_edit("{'set': {'a': {'material': 'swap'}}}");
    assert_box(3, 0x0080ff);
    stage_close(&board);
}

static void an_edge_fades_over_one_pixel_at_any_angle(void **state) {
    (void)state;
    open_field("field.fnt", "'text': 'O', 'scale': 5, 'anchor': 0.5, 'position': 32");
    for (int angle = 0; angle < 90; angle += 15) {
        board_edit(test_format("{'set': {'a': {'rotation': %d}}}", angle));
        assert_near(board_ink(), ASSAY_PI * (25 * 25 - 15 * 15), 25);
        int partial = 0;
        for (int i = 0; i < BOARD_SIZE * BOARD_SIZE; i++)
            partial += board_pixels()[i / BOARD_SIZE][i % BOARD_SIZE].r % UINT8_MAX != 0;
        assert_near(partial, 2 * ASSAY_PI * (25 + 15), 30);
    }
    stage_close(&board);
}

/// Writes field.png again, with its blue, the true distance, in the channels that `where` names.
static void write_page(const char *where, uint8_t other) {
    assay_image page;
    must(assay_image_load(ASSETS "/field.png", &page, &board.error));
    for (uint8_t *texel = page.pixels; texel < page.pixels + 4 * page.width * page.height;
         texel += 4) {
        const uint8_t distance = texel[2];
        for (int i = 0; i < 4; i++)
            texel[i] = where[i] == 'd' ? distance : where[i] == '-' ? other : texel[i];
    }
    must(assay_image_save(test_path("page.png"), &page, &board.error));
    assay_image_destroy(&page);
}

static const char *xml_font(const char *field) {
    return test_write(
        "field.xml",
        test_format("<font><info size='16' smooth='0'/><common lineHeight='16' base='13'/>"
                    "<page id='0' file='page.png'/><char id='79' x='16' y='0' width='16'"
                    " height='16' xoffset='-1.75' yoffset='0' xadvance='12'/>"
                    "<distanceField %s/></font>",
                    field));
}

static const char *json_font(const char *character) {
    return test_write(
        "field.json",
        json_of(test_format(
            "{'pages': ['page.png'], 'chars': [{'id': 79, 'char': 'O', %s}],"
            " 'info': {'size': 16}, 'common': {'lineHeight': 16, 'base': 13},"
            " 'distanceField': {'fieldType': 'msdf', 'distanceRange': 4}, 'kernings': []}",
            character)));
}

static void assert_like(const assay_color *expected, const char *font) {
    open_field(font, "'text': 'O', 'size': 64");
    board_assert_same(expected);
    stage_close(&board);
}

static void a_field_is_the_same_however_it_was_saved(void **state) {
    (void)state;
    open_field("field.fnt", "'text': 'O', 'size': 64, 'position': [1, 0]");
    const assay_color *expected = board_snapshot();
    stage_close(&board);
    static const char *const lone[] = {"ddd-", "dddd", "---d"};
    for (size_t i = 0; i < ASSAY_COUNT(lone); i++) {
        write_page(lone[i], UINT8_MAX);
        assert_like(expected, xml_font("fieldType='sdf' distanceRange='4'"));
    }
    write_page("rgbd", 0);
    assert_like(expected, xml_font("fieldType='mtsdf' distanceRange='4.0'"));
    write_page("r-b-", UINT8_MAX);
    assert_like(expected, json_font("'x': 16, 'y': 0, 'width': 16, 'height': 16, 'xoffset': -1.75,"
                                    " 'yoffset': 0, 'xadvance': 12"));
}

static void refuses(const char *font, const char *cause) {
    board_refuses(test_format("{'type': 'text', 'font': '%s'}", font), font, cause);
}

static void a_field_that_cannot_be_read_is_refused(void **state) {
    (void)state;
    write_page("rgba", 0);
    refuses(xml_font("fieldType='ssdf' distanceRange='4'"), "fieldType is \"ssdf\"");
    refuses(xml_font("fieldType='sdf'"), "this distanceField has no distanceRange");
    refuses(xml_font("fieldType='sdf' distanceRange='0'"), "distanceRange must be above 0");
    refuses(json_font("'x': '16'"), "chars[0]: x is no 32-bit number");
    refuses(json_font("'x': 16"), "chars[0]: this char has no y");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_and_corners_stay_sharp_by_size_and_by_scale),
        cmocka_unit_test(an_edge_fades_over_one_pixel_at_any_angle),
        cmocka_unit_test(a_field_is_the_same_however_it_was_saved),
        cmocka_unit_test(a_field_that_cannot_be_read_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
