// Which font sets a character: fallbacks, the faces of a collection, and variation axes.
#include "board.h"

#include "assay/certify.h"
#include "base/file.h"

static assay_text_metrics measure_node(void) {
    const assay_drawable *text = assay_node_drawable(board.scene, stage_node(&board, "a"));
    assay_text_metrics metrics;
    must(assay_text_block_measure((const assay_text_block *)text, &metrics, &board.error));
    return metrics;
}

static void open_text(const char *keys) {
    board_open("", test_format("{'type': 'text', 'id': 'a', 'size': 20, %s}", keys));
}

static void set(const char *keys) {
    board_edit(test_format("{'set': {'a': {%s}}}", keys));
}

static void a_scene_names_a_face_of_a_collection(void **state) {
    (void)state;
    open_text("'font': 'faces.ttc', 'text': 'I'");
    assert_near(board_ink(), 4 * 16, 0);
    set("'font': {'file': 'faces.ttc', 'face': 1}");
    assert_near(board_ink(), 12 * 16, 0);
    stage_close(&board);
    board_refuses("{'type': 'text', 'font': {'file': 'faces.ttc', 'face': 2}}", "faces.ttc",
                  "there is no face 2: the file holds 2");
    board_refuses("{'type': 'text', 'font': {'face': 1}}", "font", "\"file\" is missing");
    board_refuses("{'type': 'text', 'font': {'file': 'faces.ttc', 'fase': 1}}", "fase", "\"face\"");
    board_refuses("{'type': 'text', 'font': {'file': 'pixel.fnt', 'face': 1}}", "pixel.fnt",
                  "there is no face 1");
}

static void a_character_takes_the_first_font_that_has_it(void **state) {
    (void)state;
    open_text("'font': 'round.otf', 'text': 'I', 'fallbacks': ['faces.ttc', 'weights.ttf']");
    assert_near(board_ink(), 4 * 16, 0);
    assert_near(measure_node().box.height, 24, 1e-4); // the line is the first font's
    set("'fallbacks': ['weights.ttf', 'faces.ttc']");
    assert_near(board_ink(), 8 * 16, 0);
    set("'text': 'To中H\\u3042', 'fallbacks': ['faces.ttc', 'pixel.fnt', {'file': 'faces.ttc', "
        "'face': 1}]");
    assert_near(measure_node().box.width, 20 * (0.62 + 0.6 - 0.09 + 1 + 4 / 6.0 + 0.625), 1e-4);
    assert_int_equal(measure_node().missing_count, 1);
    set("'fallbacks': null");
    assert_int_equal(measure_node().missing_count, 3);
    stage_close(&board);
}

static void a_letter_and_its_marks_come_from_one_font(void **state) {
    (void)state;
    board_need(DEJAVU);
    open_text("'font': 'round.ttf', 'fallbacks': '" DEJAVU "', 'text': 'e\\u0301'");
    const assay_color *composed = board_snapshot(); // round.ttf has é, and no accent by itself
    set("'text': 'é', 'fallbacks': null");
    board_assert_same(composed);
    set("'text': 'x\\u0301', 'fallbacks': '" DEJAVU "'");
    assert_near(measure_node().box.width, 20 * 1212 / 2048.0, 1e-4);
    stage_close(&board);
}

static void axes_change_outlines_and_advances(void **state) {
    (void)state;
    static const struct {
        const char *variations;
        double bar, advance;
    } samples[] = {
        {"wght=900", 18, 20},        {"", 8, 10},         {"wght=250", 5, 7},
        {"wght=5000", 18, 20},       {"wdth=150", 8, 20}, {" wdth=125, \\\"wght\\\" 650", 13, 20},
        {"wght=900,wght=100", 2, 4},
    };
    open_text("'font': 'round.otf', 'fallbacks': 'weights.ttf', 'text': 'I'");
    for (size_t i = 0; i < ASSAY_COUNT(samples); i++) {
        set(test_format("'variations': '%s'", samples[i].variations));
        assert_near(board_ink(), samples[i].bar * 16, 0.1);
        assert_near(measure_node().box.width, samples[i].advance, 1e-4);
    }
    stage_close(&board);

    board_open("",
               "{'type': 'text', 'font': 'weights.ttf', 'text': 'I', 'size': 20, 'variations': "
               "'wght=900'},"
               "{'type': 'text', 'font': 'weights.ttf', 'text': 'I', 'size': 20, 'position': 30}");
    assert_near(board_ink(), (18 + 8) * 16, 0.1);
    stage_close(&board);
}

static void an_axis_that_no_font_has_is_refused_with_those_that_there_are(void **state) {
    (void)state;
    const char *node =
        "{'type': 'text', 'font': 'weights.ttf', 'fallbacks': 'pixel.fnt', 'variations': '%s'}";
    board_refuses(
        test_format(node, "slnt=-10"), "there is no axis \"slnt\"",
        "\"weights.ttf\" has wght from 100 to 900, wdth from 100 to 200; \"pixel.fnt\" has none");
    board_refuses(test_format(node, "bold"), "scene.json:2:", "\"bold\" is no setting of an axis");
}

static void a_copy_keeps_its_own_list_of_fallbacks(void **state) {
    (void)state;
    open_text("'font': 'round.otf'");
    assay_font *fallbacks[] = {board_font("weights.ttf")};
    char variations[] = "wght=900";
    const assay_text_block block = {{&assay_text_block_class},
                                    board_font("round.otf"),
                                    "I",
                                    20,
                                    .variations = variations,
                                    fallbacks,
                                    1};
    must(assay_node_set_drawable(board.scene, stage_node(&board, "a"), &block.drawable));
    fallbacks[0] = NULL;
    variations[0] = '\0';
    stage_step(&board);
    assert_near(board_ink(), 18 * 16, 0.1);
    assay_text_metrics metrics;
    must_fail(assay_text_block_measure(&block, &metrics, &board.error), ASSAY_ERROR_ARGUMENT,
              "fallback font 0 is NULL");
    stage_close(&board);
}

static void fonts_are_saved_as_they_were_chosen(void **state) {
    (void)state;
    open_text("'font': {'file': 'round.otf', 'face': 0}, 'text': 'I中!', 'direction': 'rtl', "
              "'variations': 'wght=700',"
              " 'fallbacks': ['weights.ttf', {'file': 'faces.ttc', 'face': 1}]");
    const assay_color *expected = board_snapshot();
    must(assay_scene_file_save(board.file, test_path("saved.json")));
    stage_close(&board);
    assert_contains(test_read(test_path("saved.json")), "\"font\": \"");
    must(stage_try(&board, (assay_player_desc){test_path("saved.json")}));
    stage_step(&board);
    board_assert_same(expected);
    stage_close(&board);
}

static void destroy_font(void *font) {
    assay_font_destroy(font);
}

static assay_status load_font(const assay_sample_kit *kit, const char *name, assay_font **font) {
    assay_bytes file = {0};
    ASSAY_TRY(assay_file_read(test_format(ASSETS "/%s", name), SIZE_MAX / 2, &file, kit->error));
    const assay_status status =
        assay_font_create(kit->resources, &(assay_font_desc){name, file.items, file.count}, font);
    ASSAY_ARRAY_FREE(&file);
    ASSAY_TRY(status);
    return kit->defer(kit, destroy_font, *font);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    assay_font *fonts[3];
    ASSAY_TRY(load_font(kit, "weights.ttf", &fonts[0]));
    ASSAY_TRY(load_font(kit, "paints.ttf", &fonts[1]));
    ASSAY_TRY(load_font(kit, "strikes.ttf", &fonts[2]));
    assay_text_block block = {{&assay_text_block_class},
                              fonts[0],
                              "Ia\n😀🟥",
                              8,
                              .anchor = {0.5f, 0.5f},
                              .variations = "wght=700",
                              fonts + 1,
                              2};
    ASSAY_TRY(kit->add(kit, &block.drawable));
    kit->waive(kit, ASSAY_PROPERTY_TINT); // A colour glyph takes only its alpha.
    block.text = "🟥u";
    ASSAY_TRY(kit->add(kit, &block.drawable));
    kit->waive(kit, ASSAY_PROPERTY_TINT);
    return ASSAY_OK;
}

static void colour_and_variable_glyphs_certify(void **state) {
    (void)state;
    const assay_specimen specimen = {&assay_text_block_binding, make_samples,
                                     .overflow_count = 300};
    assert_certified(&specimen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_names_a_face_of_a_collection),
        cmocka_unit_test(a_character_takes_the_first_font_that_has_it),
        cmocka_unit_test(a_letter_and_its_marks_come_from_one_font),
        cmocka_unit_test(axes_change_outlines_and_advances),
        cmocka_unit_test(an_axis_that_no_font_has_is_refused_with_those_that_there_are),
        cmocka_unit_test(a_copy_keeps_its_own_list_of_fallbacks),
        cmocka_unit_test(fonts_are_saved_as_they_were_chosen),
        cmocka_unit_test(colour_and_variable_glyphs_certify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
