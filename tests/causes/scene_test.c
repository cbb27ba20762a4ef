// The causes of differences in scenes: their words, and the limits of a record.
#include "scene_edits.h"

#include "base/file.h"
#include "formats/draw_record.h"
#include "formats/image.h"

#include <sys/stat.h>

static assay_error error;

/// Apostrophes stand for quotes.
static const char *scene_of(const char *keys, const char *nodes) {
    char *text = test_format("{'version': 1, 'size': [64, 48], %s"
                             "'root': {'type': 'container', 'children': [%s]}}",
                             keys, nodes);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    return text;
}

static void store(const char *scene) {
    played_scene played;
    assert_true(scene_play(test_path("scene.json"), scene, &played));
    judge_store(played.image, played.record);
    assay_player_close(played.player);
}

static const char *changes_to(const char *scene) {
    played_scene played;
    assert_true(scene_play(test_path("scene.json"), scene, &played));
    const json_t *causes = judge_causes(played.image, played.record);
    assay_player_close(played.player);
    assert_non_null(causes);
    return judge_changes(causes);
}

#define SQUARE(keys) "{'type': 'sprite', 'scale': 8, " keys "}"
#define RED SQUARE("'id': 'red', 'tint': '#f00'")
#define BLUE SQUARE("'tint': '#00f', 'position': 4")
#define GREEN SQUARE("'id': 'green', 'tint': '#0f0', 'position': 6")
#define GROUP(keys, nodes) "{'type': 'container', " keys "'children': [" nodes "]}"
#define DUSK "{'type': 'sprite', 'id': 'dusk', 'scale': 64, 'tint': '#00000040'}"

static void each_kind_of_edit_is_put_in_words(void **state) {
    (void)state;
    store(scene_of("", GROUP("'id': 'all', ", RED "," BLUE "," GREEN) "," DUSK));
    static const char *const edits[][3] = {
        {"", GROUP("'id': 'all', 'position': [2, 0], ", RED "," BLUE "," GREEN),
         "\"all\" moved from (0, 0) to (2, 0)\n"},
        {"", GROUP("'id': 'all', ", RED "," SQUARE("'tint': '#0ff', 'position': 4") "," GREEN),
         "the sprite \"all/1\" was tinted from #0000ff to #00ffff\n"},
        {"", GROUP("'id': 'all', 'visible': false, ", RED "," BLUE "," GREEN),
         "\"all\" was hidden: visible changed from true to false\n"},
        {"", GROUP("'id': 'all', ", RED "," GREEN),
         "the sprite \"all/1\" was removed from \"all\"\n"},
        {"",
         GROUP("'id': 'all', ", RED "," BLUE "," GREEN "," GROUP("'id': 'new', ", BLUE "," BLUE)),
         "\"new\" was added to \"all\"\n"},
        {"", GROUP("'id': 'all', ", BLUE "," GREEN "," RED),
         "\"red\" was reordered from place 0 to 2, and is now painted after \"green\"\n"},
        {"", GROUP("'id': 'all', ", BLUE "," GREEN) "," RED,
         "\"red\" changed its parent from \"all\" to \"root\"\n"},
        {"'view': {'center': [30, 24]},", GROUP("'id': 'all', ", RED "," BLUE "," GREEN),
         "the view moved from (32, 24) to (30, 24)\n"},
        {"'clear': '#123456',", GROUP("'id': 'all', ", RED "," BLUE "," GREEN),
         "the scene's clear changed from #00000000 to #123456\n"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(edits); at++)
        assert_string_equal(
            changes_to(scene_of(edits[at][0], test_format("%s," DUSK, edits[at][1]))),
            edits[at][2]);
}

static void a_change_that_shows_nowhere_is_no_cause(void **state) {
    (void)state;
    store(
        scene_of("", RED "," SQUARE("'id': 'far', 'position': 30, 'z': 1") "," SQUARE(
                         "'id': 'out', 'position': 90") "," SQUARE("'id': 'old', 'position': 9")));
    assert_string_equal(
        changes_to(scene_of(
            "",
            SQUARE("'id': 'red', 'tint': '#e00'") "," SQUARE(
                "'id': 'far', 'position': 30, "
                "'z': 2") "," SQUARE("'id': 'out', 'position': 99") "," SQUARE("'id': 'new', "
                                                                               "'position': 9"))),
        "\"red\" was tinted from #ff0000 to #ee0000\n");
}

static void save_texture(const char *name, uint8_t red) {
    assert_ok(assay_image_save(test_path(name), &(assay_image){1, 1, (uint8_t[]){red, 0, 0, 255}},
                               &error),
              &error);
}

static void a_suite_is_grouped_by_the_file_that_changed(void **state) {
    (void)state;
    save_texture("art/atlas.png", 255);
    test_write("suite/a.json", scene_of("", SQUARE("'id': 'a', 'texture': '../art/atlas.png'")));
    test_write("suite/b.json", scene_of(test_format("'textures': {'t': {'file': '%s'}},",
                                                    test_path("art/atlas.png")),
                                        SQUARE("'id': 'b', 'texture': 't'")));
    assert_exit(test_run(TEST_ASSAY, "check", test_path("suite"), "--update"), 0);
    golden_image golden;
    assert_ok(golden_image_load(test_path("suite/b.expected.0.png"), &golden, &error), &error);
    assert_contains(golden.draw_record, "=atlas.png");
    assert_contains(golden.draw_record, "glDrawArraysInstanced");
    assert_null(strstr(golden.draw_record, "assay test"));
    assert_null(strstr(golden.draw_record, "!from="));
    golden_image_destroy(&golden);

    save_texture("art/atlas.png", 100);
    const test_result result = test_run(TEST_ASSAY, "check", "suite");
    assert_contains(result.out, "cause: texture ../art/atlas.png: its contents changed");
    assert_contains(result.out, "it shows in \"b\"");
    assert_contains(result.out, "\n2 cases changed, all by texture atlas.png\n");
}

static const char *crowd(const char *frames, const char *last) {
    return scene_of(
        test_format("'frames': [{%s}],", frames),
        test_format(GROUP("'id': 'crowd', ",
                          "{'type': 'sprite', 'id': 'dot', 'grid': {'count': [120, 100], "
                          "'step': [0.5, 0.4], 'jitter': 3}}") "%s",
                    last));
}

static void a_large_scene_fits_and_still_names_the_node(void **state) {
    (void)state;
    store(crowd("", ""));
    golden_image golden;
    assay_bytes bare;
    struct stat file;
    assert_ok(golden_image_load(JUDGED_GOLDEN, &golden, &error), &error);
    assert_contains(golden.draw_record, "\nfold");
    assert_ok(assay_png_encode(&(assay_image){64, 48, (uint8_t *)golden.samples}, golden.texels,
                               &bare, &error),
              &error);
    assert_int_equal(stat(JUDGED_GOLDEN, &file), 0);
    assert_in_range(file.st_size - bare.count, 1000, 20000);
    ASSAY_ARRAY_FREE(&bare);
    golden_image_destroy(&golden);

    assert_string_equal(changes_to(crowd("'set': {'dot.11990': {'tint': '#f00'}}", "")),
                        "\"dot.11990\" was tinted from #ffffff to #ff0000\n");
    assert_string_equal(changes_to(crowd("'move': {'crowd': [3, 0]}", "")),
                        "\"crowd\" moved from (0, 0) to (3, 0)\n");
    assert_string_equal(changes_to(crowd("", "," GROUP("'id': 'two', ", RED "," GREEN))),
                        "\"two\" was added to \"root\"\n");
    assert_string_equal(changes_to(crowd("'destroy': ['crowd']", "")),
                        "\"crowd\" was removed from \"root\"\n");
    assert_contains(
        changes_to(
            crowd("'set': {'dot.11990': {'tint': '#f00'}, 'dot.11991': {'tint': '#0f0'}}", "")),
        "tint changed among ");
}

static void a_record_never_decides_a_verdict(void **state) {
    (void)state;
    static const char *const records[] = {
        "nonsense",
        ASSAY_RECORD_HEADING
        "\nscene\nnode\t^=9\t@=-5,x\t\t=\nnode\t^=4294967295\nview\t#=main\t=a=b",
        ASSAY_RECORD_HEADING
        "\nscene\nfold\t!count=ffffffffffff\t!parity=0\nnode\nfold\nnode\t#=a\nblur",
        ASSAY_RECORD_HEADING
        "\nfold\t!count=1\t!parity=0a6e\ndraw\t^=3\t=vertex shader=<1>\ndraw\t^=4",
    };
    const assay_image black = {1, 1, (uint8_t[4]){0}}, white = {1, 1, (uint8_t[]){9, 9, 9, 9}};
    for (size_t old = 0; old < ASSAY_COUNT(records); old++) {
        assay_bytes png;
        judge_store(&black, NULL);
        assert_ok(assay_png_encode(&black, (assay_texels){0}, &png, &error), &error);
        assert_int_equal(assay_png_add_record(&png, records[old], 1000), ASSAY_OK);
        assert_ok(assay_file_write(JUDGED_GOLDEN, png.items, png.count, &error), &error);
        ASSAY_ARRAY_FREE(&png);
        for (size_t fresh = 0; fresh < ASSAY_COUNT(records); fresh++) {
            assert_null(judge_causes(&black, records[fresh]));
            assert_non_null(judge_causes(&white, records[fresh]));
        }
    }
}

static const char *record_of(int x, int gain) {
    return test_format(ASSAY_RECORD_HEADING "\nscene\nnode\t#=a\t=position=%d\t@=0,0,1,1"
                                            "\ndraw\t#=glDrawArrays\t=uniform gain=%d\t@=0,0,1,1",
                       x, gain);
}

static void draws_explain_only_what_the_nodes_do_not(void **state) {
    (void)state;
    const assay_image black = {1, 1, (uint8_t[4]){0}}, white = {1, 1, (uint8_t[]){9, 9, 9, 9}};
    judge_store(&black, record_of(0, 1));
    assert_string_equal(judge_changes(judge_causes(&white, record_of(5, 2))),
                        "\"a\" moved from 0 to 5\n");
    assert_string_equal(judge_changes(judge_causes(&white, record_of(0, 2))),
                        "uniform gain changed from 1 to 2 in draw 1 [glDrawArrays]\n");
    assert_string_equal(judge_changes(judge_causes(&white, record_of(0, 1))), "");
}

static void random_edits_are_their_own_first_causes(void **state) {
    (void)state;
    judge_assert(scene_edits_run(0, 5, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_edit_is_put_in_words),
        cmocka_unit_test(a_change_that_shows_nowhere_is_no_cause),
        cmocka_unit_test(a_suite_is_grouped_by_the_file_that_changed),
        cmocka_unit_test(a_large_scene_fits_and_still_names_the_node),
        cmocka_unit_test(a_record_never_decides_a_verdict),
        cmocka_unit_test(draws_explain_only_what_the_nodes_do_not),
        cmocka_unit_test(random_edits_are_their_own_first_causes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
