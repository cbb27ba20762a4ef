// The command line itself, `assay render` and `assay cost`.
#include "assay/image.h"
#include "base/file.h"
#include "formats/json_file.h"
#include "support/test.h"

static int write_scene(void **state) {
    (void)state;
    test_write(
        "a scene.json",
        "{\"version\": 1, \"size\": [4, 2], \"root\": {\"type\": \"container\", \"id\": \"world\","
        "\"children\": [{\"type\": \"retained\", \"id\": \"fi\\\"eld\", \"children\": ["
        "{\"type\": \"sprite\", \"id\": \"a\", \"tint\": \"#ff000080\"}]}]},"
        "\"frames\": [{\"repeat\": 3}, {\"move\": {\"a\": [2, 0]}}, {\"skip\": true}, {}]}");
    return 0;
}

static void require_usage_error(test_result result, const char *message) {
    assert_exit(result, 2);
    assert_contains(result.err, message);
    assert_string_equal(result.out, "");
}

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    const test_result top = test_run(TEST_ASSAY, "--help");
    assert_exit(top, 0);
    int count = 0;
    for (const char *line = strchr(strstr(top.out, "Commands:"), '\n') + 1; *line != '\n';
         line = strchr(line, '\n') + 1) {
        const char *name = test_format("%.*s", (int)strcspn(line + 2, " "), line + 2);
        if (!*name)
            continue;
        const test_result help = test_run(TEST_ASSAY, name, "--help");
        assert_exit(help, 0);
        assert_contains(help.out, test_format("Usage: assay %s ", name));
        assert_contains(help.out, strstr(help.out, " COMMAND\n") ? "Commands:\n" : "Examples:\n");
        count++;
    }
    assert_true(count >= 7);
}

static void the_version_names_the_formats(void **state) {
    (void)state;
    const test_result result = test_run(TEST_ASSAY, "--version");
    assert_contains(result.out, test_format("assay %s\npixel contract ", assay_version()));
    assert_contains(result.out, "scene format 1\n");
}

static void bad_usage_says_what_is_wrong(void **state) {
    (void)state;
    require_usage_error(test_run(TEST_ASSAY), "Usage: assay COMMAND");
    require_usage_error(test_run(TEST_ASSAY, "rendr"), "did you mean 'render'?");
    require_usage_error(test_run(TEST_ASSAY, "render"), "render needs FILE");
    require_usage_error(test_run(TEST_ASSAY, "render", "a"), "needs --output OUT.png");
    require_usage_error(test_run(TEST_ASSAY, "render", "a", "-o"), "needs a value");
    require_usage_error(test_run(TEST_ASSAY, "render", "--frmae=1"), "did you mean '--frame'?");
    require_usage_error(test_run(TEST_ASSAY, "render", "--frame", "-1"), "at least 0");
    require_usage_error(test_run(TEST_ASSAY, "render", "--frame", "1.5"), "a whole number");
    require_usage_error(test_run(TEST_ASSAY, "render", "--time", "nan"), "takes a number");
    require_usage_error(test_run(TEST_ASSAY, "render", "--gl", "mesa"), "takes fake|system");
    require_usage_error(test_run(TEST_ASSAY, "render", "-o", "c", "a", "b"),
                        "unexpected argument 'b'");
    require_usage_error(test_run(TEST_ASSAY, "cost", "a", "--json=yes"), "takes no value");
    require_usage_error(test_run(TEST_ASSAY, "cost", "--", "--absent"), "--absent: ");
    require_usage_error(test_run("env", "ASSAY_ISA=mmx", TEST_ASSAY, "cost", "a scene.json"),
                        "mmx");
}

static void require_red_at(const char *name, size_t x) {
    assay_error error;
    assay_image image;
    assert_ok(assay_image_load(test_path(name), &image, &error), &error);
    assert_int_equal(image.width, 4);
    assert_memory_equal(image.pixels + 4 * x, "\xff\0\0\x80\0\0\0\0", 8);
    assay_image_destroy(&image);
}

static void render_writes_the_last_frame_or_the_one_asked_for(void **state) {
    (void)state;
    assert_exit(test_run(TEST_ASSAY, "render", "a scene.json", "-o", "new/last.png"), 0);
    require_red_at("new/last.png", 2);
    assert_exit(test_run(TEST_ASSAY, "render", "--frame=0", "--tier", "collect", "--output",
                         "first.png", "a scene.json"),
                0);
    require_red_at("first.png", 0);
}

static void render_writes_nothing_when_it_fails(void **state) {
    (void)state;
    require_usage_error(
        test_run(TEST_ASSAY, "render", "a scene.json", "-o", "x.png", "--frame", "6"),
        "there is no frame 6: frames count from 0, and the last is 5");
    require_usage_error(
        test_run(TEST_ASSAY, "render", "a scene.json", "-o", "x.png", "--frame", "4"),
        "frame 4 was skipped");
    require_usage_error(test_run(TEST_ASSAY, "render", "a scene.json", "-o", "a scene.json/x.png"),
                        "a scene.json");
    assert_false(assay_path_exists(test_path("x.png")));
}

static json_t *line_of(const char *text, int index) {
    while (index--)
        text = strchr(text, '\n') + 1;
    json_t *line = json_loadb(text, strcspn(text, "\n"), 0, NULL);
    assert_non_null(line);
    return line;
}

static void cost_prints_a_json_object_for_each_frame(void **state) {
    (void)state;
    const test_result result = test_run(TEST_ASSAY, "cost", "a scene.json", "--json");
    assert_exit(result, 0);
    json_t *line = line_of(result.out, 3);
    int frame, visited, submitted, patched, draws, calls, bytes, fragments;
    const char *world, *field, *reason;
    assert_int_equal(json_unpack(line, "{si s{ss ss} s{ss} si si si si si si si}", "frame", &frame,
                                 "tiers", "world", &world, "fi\"eld", &field, "reasons", "fi\"eld",
                                 &reason, "nodes_visited", &visited, "submitted_nodes", &submitted,
                                 "rows_patched", &patched, "draw_calls", &draws, "gl_calls", &calls,
                                 "upload_bytes", &bytes, "fragments", &fragments),
                     0);
    assert_string_equal(test_format("%d %s %d %d %d %d %d", frame, field, visited, submitted,
                                    patched, draws, fragments),
                        "3 patch 0 1 1 1 1");
    assert_string_equal(reason, "'a' moved");
    assert_true(calls > 0 && bytes > 0);
    assert_null(json_object_get(line, "engine_ms"));
    json_decref(line);
    assert_contains(result.out, "\"skipped\": \"not-acquired\"");
}

static void timing_adds_a_time_and_changes_no_counter(void **state) {
    (void)state;
    json_t *plain = line_of(test_run(TEST_ASSAY, "cost", "a scene.json", "--json").out, 2);
    json_t *timed =
        line_of(test_run(TEST_ASSAY, "cost", "a scene.json", "--json", "--time").out, 2);
    assert_true(json_number_value(json_object_get(timed, "engine_ms")) > 0);
    json_object_del(timed, "engine_ms");
    assert_true(json_equal(plain, timed));
    json_decref(plain);
    json_decref(timed);
}

static void the_table_gives_reasons_and_collect_can_be_forced(void **state) {
    (void)state;
    assert_contains(test_run(TEST_ASSAY, "cost", "a scene.json").out, "fi\"eld: patch ('a' moved)");
    const test_result forced = test_run(TEST_ASSAY, "cost", "a scene.json", "--tier", "collect");
    assert_contains(forced.out, "world: collect");
    assert_null(strstr(forced.out, ": replay"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(the_version_names_the_formats),
        cmocka_unit_test(bad_usage_says_what_is_wrong),
        cmocka_unit_test(render_writes_the_last_frame_or_the_one_asked_for),
        cmocka_unit_test(render_writes_nothing_when_it_fails),
        cmocka_unit_test(cost_prints_a_json_object_for_each_frame),
        cmocka_unit_test(timing_adds_a_time_and_changes_no_counter),
        cmocka_unit_test(the_table_gives_reasons_and_collect_can_be_forced),
    };
    return cmocka_run_group_tests(tests, write_scene, NULL);
}
