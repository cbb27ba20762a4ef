// Cost gates: the ceilings of work, how they are stored, `assay cost` on folders, `assay compare`.
#include "cases.h"

#include "formats/json_file.h"

/// A scene of 32x16. Apostrophes stand for quotation marks.
static const char *write_json(const char *name, const char *keys) {
    char *text = test_format("{'version': 1, 'size': [32, 16], %s}", keys);
    for (char *mark = text; (mark = strchr(mark, '\''));)
        *mark = '"';
    test_write(name, text);
    return name;
}

/// A hero in view and a crowd out of it, beside a second root. `change` is made in frames 3 to 62.
static const char *write_crowd(const char *name, uint32_t columns, const char *change) {
    return write_json(
        name, test_format("'root': {'type': 'container', 'id': 'world', 'children': ["
                          "  {'type': 'retained', 'id': 'level', 'children': [{'type': 'sprite'}]},"
                          "  {'type': 'sprite', 'id': 'hero', 'frame': [0, 0, 4, 4]},"
                          "  {'type': 'container', 'id': 'crowd', 'position': [900, 0], 'children':"
                          "    [{'type': 'sprite', 'grid': {'count': [%u, 50], 'step': 2}}]}]},"
                          "'frames': [{'repeat': 3}, {'repeat': 60%s}]",
                          columns, change));
}

static const char moves_crowd[] = ", 'move': {'crowd': [1, 0]}";

/// A large plain sprite, and a small one whose shader takes `rounds` to give the same colour.
static const char *write_shaded(const char *name, uint32_t rounds, const char *expect) {
    return write_json(
        name, test_format("'materials': {'glow': {'uniforms': {'u_rounds': %u}, 'fragment': ["
                          "  '#include <assay/varyings.glsl>', 'uniform float u_rounds;',"
                          "  'void main() { float x = v_uv.x;',"
                          "  '  for (float i = 0.; i < u_rounds; i++) x = fract(x * 3. + .1);',"
                          "  '  o_color = vec4(x < 2.); }']}},"
                          "'root': {'type': 'container', 'children': ["
                          "  {'type': 'sprite', 'frame': [0, 0, 32, 16]},"
                          "  {'type': 'sprite', 'frame': [0, 0, 2, 2], 'material': 'glow'}]},"
                          "'frames': [{'expect': {%s}}]",
                          rounds, expect));
}

static test_result fail_check(const char *path) {
    const test_result result = assay("check", path);
    assert_exit(result, 1);
    assert_null(strstr(result.out, "pixels differ"));
    return result;
}

static void moving_what_is_off_screen_fails_and_names_the_root(void **state) {
    (void)state;
    write_crowd("far/a.json", 40, ", 'move': {'hero': [0.25, 0]}");
    assert_exit(assay("check", "far", "--update"), 0);
    const test_result result =
        fail_check(write_crowd("far/a.json", 40, ", 'move': {'hero': [0.25, 0], 'crowd': [1, 0]}"));
    assert_null(strstr(result.out, "should be")); // no tier and no other counter tells
    assert_contains(result.out, "frame 3: engine_work is ");
    assert_contains(result.out, "; root \"world\" rose from ");
    assert_contains(result.out, ": patch ('crowd' moved)");
    assert_null(strstr(result.out, "root \"level\""));
}

static void a_longer_loop_fails_and_names_the_program_that_rose(void **state) {
    (void)state;
    assert_exit(assay("check", write_shaded("loop/a.json", 30, ""), "--update"), 0);
    test_result result = fail_check(write_shaded("loop/a.json", 20000, ""));
    assert_contains(result.out, "frame 0: gpu_work is ");
    assert_contains(result.out, "; program \"sprite/glow\" rose from ");

    result = fail_check(write_shaded("loop/a.json", 31, "")); // the plain sprite still takes more
    assert_contains(result.out, "; program \"sprite/glow\" rose from ");
    assert_null(strstr(result.out, "program \"sprite\""));

    result = fail_check(write_shaded("loop/a.json", 20000, "'gpu_work': {'max': 100000}"));
    assert_contains(result.out, "expected at most 100000");
    assert_contains(result.out, "; program \"sprite/glow\" takes ");
}

static void an_update_lowers_ceilings_and_then_rests(void **state) {
    (void)state;
    assert_exit(assay("check", write_shaded("low/a.json", 300, ""), "--update"), 0);
    assert_contains(assay("check", write_shaded("low/a.json", 30, "")).out, "improving on");
    assert_null(strstr(assay("check", "low", "--update-missing").out, "updated"));
    assert_contains(assay("check", "low", "--update").out, "1 updated");
    assert_null(strstr(assay("check", "low", "--update").out, "updated"));
    fail_check(write_shaded("low/a.json", 300, ""));
}

static size_t count_lines(const char *name) {
    size_t count = 0;
    for (const char *at = test_read(test_path(name)); (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

static void a_long_timeline_takes_few_lines_and_holds_every_frame(void **state) {
    (void)state;
    const char *record = "long/a.expected.json";
    write_crowd("long/a.json", 4, ", 'move': {'hero': [0.5, 0]}");
    assert_exit(assay("check", "long", "--update"), 0);
    assert_in_range(count_lines(record), 10, 14);
    assert_string_equal(assay("check", "long").out, "1 passed, 0 failed\n");

    assert_exit(
        test_run("sed", "-i", "s/\"fragments\": \\[17, 17, /\"fragments\": [17, 16, /", record), 0);
    assert_contains(fail_check("long").out, "frame 4: fragments is 17, above the ceiling of 16\n");
    assert_exit(test_run("sed", "-i", "s/\\[17, 16, /[17, /", record), 0);
    const test_result cut = assay("check", "long");
    assert_exit(cut, 2);
    assert_contains(cut.err, "frames[3].fragments: expected one value, or a list of 59");
    assert_exit(test_run("sed", "-i", "s/\"through\": 61/\"through\": 62/", record), 0);
    assert_contains(assay("check", "long").err, "frames[3].through: expected");
}

static const char *write_hud(const char *hud, const char *expect) {
    return write_json(
        "replay/a.json",
        test_format("'root': {'type': 'container', 'id': 'world', 'children': ["
                    "  {'type': 'sprite'}, {'type': 'sprite', 'position': 4%s}]},"
                    "'frames': [{'repeat': 3, 'expect': {'replays': {'world': '%s'}}}]",
                    hud, expect));
}

static void entry_replay_is_told_from_batch_replay(void **state) {
    (void)state;
    static const char clipped[] = ", 'clip': [0, 0, 9, 9]";
    assert_exit(assay("check", write_hud("", "batches"), "--update"), 0);
    assert_contains(fail_check(write_hud(clipped, "batches")).out,
                    "expected batches, but frame 2 has entries");
    assert_contains(fail_check(write_hud(clipped, "entries")).out,
                    "frame 2: entry_replays is 1, above the ceiling of 0; root \"world\"");
}

static void goldens_of_format_1_get_ceilings_of_work_from_an_update(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/tests/fixtures/goldens-1/scenes", "old"), 0);
    assert_string_equal(assay("check", "old/kept.json").out, "1 passed, 0 failed\n");
    assert_exit(assay("check", "old/kept.json", "--update"), 0);
    assert_contains(test_read(test_path("old/kept.expected.json")), "\"gpu_work\"");
    assert_contains(test_read(test_path("old/kept.expected.json")), "\"engine_work\"");
}

/// Line `index` of a command's output.
static json_t *line_of(test_result result, int index) {
    assert_exit(result, 0);
    const char *text = result.out;
    for (; index > 0; index--)
        text = strchr(text, '\n') + 1;
    json_t *line = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(line);
    return line;
}

static json_int_t number_in(const json_t *object, const char *key) {
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static json_int_t sum_of(json_t *object) {
    json_int_t sum = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        sum += json_integer_value(json_object_iter_value(at));
    return sum;
}

static void the_breakdown_adds_up(void **state) {
    (void)state;
    const char *path = write_shaded("parts.json", 30, "");
    json_t *frame = line_of(assay("cost", path, "--json", "--breakdown"), 0);
    json_t *plain = line_of(assay("cost", path, "--json"), 0);
    const json_int_t gpu = number_in(frame, "gpu_work"), engine = number_in(frame, "engine_work");
    assert_int_equal(number_in(plain, "gpu_work"), gpu);
    json_int_t parts = 0, draws = 0;
    for (void *at = json_object_iter(frame); at; at = json_object_iter_next(frame, at))
        if (assay_has_suffix(json_object_iter_key(at), "_work"))
            parts += json_integer_value(json_object_iter_value(at));
    assert_int_equal(parts, 2 * (gpu + engine));
    for (size_t at = 0; at < json_array_size(json_object_get(frame, "draws")); at++)
        draws += number_in(json_array_get(json_object_get(frame, "draws"), at), "gpu_work");
    assert_int_equal(draws, gpu);
    assert_int_equal(sum_of(json_object_get(frame, "gpu_work_by_pass")), gpu);
    assert_int_equal(sum_of(json_object_get(frame, "gpu_work_by_program")), gpu);
    assert_in_range(sum_of(json_object_get(frame, "engine_work_by_root")), 1, engine);
    assert_contains(assay("cost", path, "--breakdown").out, "Instanced with sprite/glow in ");
    json_decref(frame);
    json_decref(plain);
}

static void a_folder_has_the_totals_of_its_scenes(void **state) {
    (void)state;
    write_shaded("two/a.json", 1, "");
    write_crowd("two/sub/b.json", 1, "");
    const test_result result = assay("cost", "two", "--json");
    json_t *a = line_of(result, 0), *b = line_of(result, 1), *total = line_of(result, 2);
    assert_string_equal(json_string_value(json_object_get(b, "scene")), "two/sub/b.json");
    assert_int_equal(number_in(b, "fragments"), 63 * 17);
    assert_int_equal(number_in(total, "frames"), 64);
    assert_int_equal(number_in(total, "gpu_work"),
                     number_in(a, "gpu_work") + number_in(b, "gpu_work"));
    assert_in_range(number_in(total, "gpu_bytes"), 1, 20000);
    json_decref(a);
    json_decref(b);
    json_decref(total);

    test_write("two/broken.json", "{");
    const test_result broken = assay("cost", "two");
    assert_exit(broken, 2);
    assert_contains(broken.out, "two/sub/b.json");
    assert_null(strstr(broken.out, "total"));
}

static void compare_lists_regressions_and_gains_from_any_source(void **state) {
    (void)state;
    write_shaded("before/a|b.json", 300, "");
    write_shaded("before/gone.json", 1, "");
    write_crowd("before/sub/c.json", 4, "");
    write_shaded("after/x/a|b.json", 30, "");
    write_crowd("after/x/sub/c.json", 4, moves_crowd);
    assert_exit(assay("check", "before", "--update", "--results", "before.json"), 0);
    assert_exit(assay("check", "after", "--update", "--report", "after-report"), 0);
    assert_contains(assay("compare", "before", "before.json").out,
                    "0 regressions and 0 gains in 3");

    const char *const sides[][2] = {{"before", "after"}, {"before.json", "after-report"}};
    for (size_t i = 0; i < ASSAY_COUNT(sides); i++) {
        const test_result result = assay("compare", sides[i][0], sides[i][1], "--json");
        assert_exit(result, 1);
        json_t *all = json_loads(result.out, 0, NULL);
        const char *worse[3], *better[3], *gone;
        assert_int_equal(json_unpack(all, "{s[{ss ss ss}] s[{ss ss ss}] s[s!] s[!]}", "regressions",
                                     "case", &worse[0], "tier", &worse[1], "counter", &worse[2],
                                     "gains", "case", &better[0], "tier", &better[1], "counter",
                                     &better[2], "removed", &gone, "added"),
                         0);
        assert_contains(test_format("%s %s %s", worse[2], worse[1], worse[0]),
                        "engine_work all after/x/sub/c");
        assert_contains(test_format("%s %s %s", better[2], better[1], better[0]),
                        "gpu_work all after/x/a|b");
        assert_contains(gone, "before/gone");
        json_decref(all);
    }
    assert_contains(assay("compare", "before", "after", "--markdown").out,
                    "| after/x/a&#124;b | collect | gpu_work | ");
    assert_exit(assay("compare", "before", "after", "--threshold", "10000"), 0);
    assert_contains(assay("compare", "after", "--benchmark").out,
                    "\"name\": \"after/x/sub/c: engine_work\",\n    \"unit\"");
}

static void a_frame_that_leaves_a_tier_is_no_regression_of_the_others(void **state) {
    (void)state;
    static const char record[] =
        "{\"version\": 1, \"pixel_contract\": 1, \"frames\": ["
        "{\"frame\": 0, \"tiers\": {\"a\": \"collect\"}, \"gl_calls\": 100},"
        "{\"frame\": 1, \"tiers\": {\"a\": \"%s\"}, \"gl_calls\": %d}]}";
    test_write("slow/a.expected.json", test_format(record, "collect", 20));
    test_write("fast/a.expected.json", test_format(record, "replay", 10));
    const test_result result = assay("compare", "slow", "fast");
    assert_exit(result, 0);
    assert_contains(result.out, "0 regressions and 1 gain in 1 case");
    assert_contains(assay("compare", "fast", "slow").out, "1 regression and 0 gains");
}

static void compare_does_not_pass_what_it_could_not_compare(void **state) {
    (void)state;
    write_shaded("one/a.json", 1, "");
    write_shaded("one/b.json", 1, "");
    write_shaded("other/c.json", 1, "");
    assert_exit(assay("check", "one", "other", "--update"), 0);
    assert_exit(assay("compare", "one", "other"), 2);
    assert_exit(assay("compare", "one", "one/a.json"), 2);
    assert_exit(assay("compare", "one", "absent"), 2);
    test_write("one/b.json", "{");
    assert_exit(assay("check", "one", "--results", "broken.json"), 2);
    const test_result result = assay("compare", "one", "broken.json");
    assert_exit(result, 2);
    assert_contains(result.out, "has no counters:\n  one/b.json\n");
}

static void a_run_stores_its_work_and_its_trace_breaks_it_down(void **state) {
    (void)state;
    assert_exit(assay("run", "--golden", "run", "--update", "--out", "out", "--", TEST_SUBJECT), 0);
    assert_exit(
        test_run("sed", "-i", "s/\"gpu_work\": [0-9]*/\"gpu_work\": 9/", "run/run.expected.json"),
        0);
    const test_result result = assay("run", "--golden", "run", "--out", "out", "--", TEST_SUBJECT);
    assert_exit(result, 1);
    assert_contains(test_format("%s%s", result.out, result.err),
                    "above the ceiling of 9; program \"");
    json_t *live = line_of(test_run("cat", "out/counters.jsonl"), 1);
    json_t *again = line_of(assay("trace", "cost", "out/run.trace", "--frame", "1", "--json"), 0);
    assert_int_equal(sum_of(json_object_get(again, "gpu_work_by_pass")),
                     number_in(live, "gpu_work"));
    assert_exit(assay("trace", "cost", "out/run.trace", "--frame", "3"), 2);
    json_decref(live);
    json_decref(again);
}

static void new_values_of_effects_walk_nothing(void **state) {
    (void)state;
    // `assay check` holds each frame against a forced Collect. The last brings "far" into view.
    write_json(
        "values/a.json",
        "'root': {'type': 'container', 'id': 'world', 'children': ["
        "  {'type': 'sprite', 'id': 'faded', 'frame': [0, 0, 4, 4], 'opacity': 0.5},"
        "  {'type': 'sprite', 'id': 'cut', 'frame': [0, 0, 8, 8], 'position': 6, 'clip': [0, 0, 2, "
        "2]},"
        "  {'type': 'container', 'id': 'kept', 'cache': true, 'opacity': 0.5, 'position': [16, 2],"
        "   'filters': {'type': 'blur', 'sigma': 1}, 'children': ["
        "    {'type': 'sprite', 'id': 'inner', 'frame': [0, 0, 6, 6], 'opacity': 0.5}]},"
        "  {'type': 'sprite', 'id': 'far', 'frame': [0, 0, 9, 9], 'position': [44, 0],"
        "   'filters': {'type': 'blur', 'sigma': 1}}]},"
        "'frames': [{'repeat': 3},"
        "  {'set': {'faded': {'opacity': 0.25}, 'cut': {'clip': [1, 1, 6, 6]}, 'kept': {'opacity': "
        "0.8}},"
        "   'expect': {'nodes_visited': 0, 'walk_work': 0, 'cache_redraws': 0,"
        "              'tiers': {'world': 'replay'},"
        "              'pixels': [{'at': [1, 1], 'color': '#ffffff40'}]}},"
        "  {'set': {'inner': {'opacity': 0.9}}, 'expect': {'nodes_visited': 0, 'cache_redraws': "
        "1}},"
        "  {'set': {'kept': {'filters': {'type': 'blur', 'sigma': 2}}},"
        "   'expect': {'nodes_visited': 0, 'cache_redraws': 1}},"
        "  {'set': {'far': {'filters': {'type': 'blur', 'sigma': 12}}},"
        "   'expect': {'nodes_visited': 0}}]");
    assert_exit(assay("check", "values", "--update"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_what_is_off_screen_fails_and_names_the_root),
        cmocka_unit_test(a_longer_loop_fails_and_names_the_program_that_rose),
        cmocka_unit_test(an_update_lowers_ceilings_and_then_rests),
        cmocka_unit_test(a_long_timeline_takes_few_lines_and_holds_every_frame),
        cmocka_unit_test(entry_replay_is_told_from_batch_replay),
        cmocka_unit_test(goldens_of_format_1_get_ceilings_of_work_from_an_update),
        cmocka_unit_test(the_breakdown_adds_up),
        cmocka_unit_test(a_folder_has_the_totals_of_its_scenes),
        cmocka_unit_test(compare_lists_regressions_and_gains_from_any_source),
        cmocka_unit_test(a_frame_that_leaves_a_tier_is_no_regression_of_the_others),
        cmocka_unit_test(compare_does_not_pass_what_it_could_not_compare),
        cmocka_unit_test(a_run_stores_its_work_and_its_trace_breaks_it_down),
        cmocka_unit_test(new_values_of_effects_walk_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
