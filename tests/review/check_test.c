// `assay check`, `merge` and `accept`, as a project's CI and its reviewers use them.
#include "cases.h"

#include <stdio.h>

static void a_golden_is_missing_then_made_then_held(void **state) {
    (void)state;
    write_scene("my scenes/a.json", 4, "");
    const test_result missing = assay("check", "my scenes");
    assert_exit(missing, 1);
    assert_contains(missing.out,
                    "a.expected.2.png is missing; create it with assay check --update");
    assert_exit(assay("check", "my scenes", "--update"), 0);
    assert_contains(test_read(test_path("my scenes/a.expected.json")), "\"all\": \"patch\"");
    assert_string_equal(assay("check", "my scenes").out, "1 passed, 0 failed\n");
}

static void a_change_is_measured_pictured_and_blamed(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("moved/a.json", 4, ""), "--update"), 0);
    const test_result result =
        assay("check", write_scene("moved/a.json", 6, ""), "--report", "r", "--junit", "junit.xml");
    assert_exit(result, 1);
    assert_contains(result.out, "frame 2: 16 pixels differ, largest delta 255, box 6x4 at (4, 4)");
    assert_contains(result.out, "0.diff.png");
    assert_contains(result.out, "cause: \"dot\" moved from (4, 4) to (6, 4)\n");
    assert_null(strstr(result.out, "painted by"));
    assert_contains(test_read(test_path("junit.xml")), "failures=\"1\"");
    assert_contains(test_read(test_path("r/results.json")), "\"outcome\": \"failed\"");
}

static void a_golden_without_a_record_gets_a_list_of_painters(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("bare/a.json", 4, ""), "--update"), 0);
    assert_exit(assay("render", "bare/a.json", "-o", "bare.png"), 0);
    assert_exit(test_run("cp", "bare.png", "bare/a.expected.2.png"), 0);
    assert_exit(assay("check", "bare", "--update-all"), 0);
    assert_exit(test_run("cmp", "bare.png", "bare/a.expected.2.png"), 0);

    const test_result result = assay("check", write_scene("bare/a.json", 6, ""), "--report", "r");
    assert_contains(result.out, "the golden has no draw record");
    assert_contains(result.out, "this lists what painted the region, changed or not");
    assert_contains(result.out, "glDrawArraysInstanced");
    assert_contains(result.out, "node \"dot\"");
    assert_exit(assay("accept", "r"), 0);
    assert_contains(assay("check", write_scene("bare/a.json", 5, "")).out,
                    "moved from (6, 4) to (5, 4)");
}

static void a_scene_opts_in_to_a_tolerance(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("lax/a.json", 4, ""), "--update"), 0);
    static const struct {
        const char *tolerance;
        int status;
    } tries[] = {
        {"\"pixel_budget\": 16", 0},       {"\"pixel_budget\": 15", 1},
        {"\"ignore\": [[4, 4, 6, 4]]", 0}, {"\"ignore\": [[4, 4, 5, 4]]", 1},
        {"\"channel_delta\": 255", 0},     {"\"channel_delta\": 254", 1},
    };
    for (size_t at = 0; at < ASSAY_COUNT(tries); at++) {
        write_scene("lax/a.json", 6, test_format("\"tolerance\": {%s},", tries[at].tolerance));
        assert_exit(assay("check", "lax"), tries[at].status);
    }
}

static void bad_input_leaves_the_goldens_untouched(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("typo/a.json", 4, ""), "--update"), 0);
    assert_exit(test_run("cp", "-r", "typo", "typo before"), 0);
    write_scene("typo/a.json", 6, "\"veiws\": [],");
    const test_result result = assay("check", "typo", "--update-all", "--prune");
    assert_exit(result, 2);
    assert_contains(result.err, "typo/a.json:1:");
    assert_contains(result.err, "\"views\"");
    assert_exit(test_run("diff", "-r", "-x", "a.json", "typo", "typo before"), 0);
}

static void updating_the_missing_leaves_the_changed(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("some/old.json", 4, ""), "--update"), 0);
    write_scene("some/old.json", 6, "");
    write_scene("some/new.json", 4, "");
    assert_contains(assay("check", "some", "--update-missing").out, "1 failed, 1 updated");
    assert_contains(assay("check", "some", "--update").out, "1 passed, 0 failed, 1 updated");
    assert_contains(assay("check", "some", "--update-all").out, "0 failed, 2 updated");
}

static void shards_merge_to_the_whole_run_and_are_accepted(void **state) {
    (void)state;
    for (uint32_t at = 0; at < 6; at++)
        write_scene(test_format("many/%u.json", at), at, "");
    assert_exit(assay("check", "many", "--update", "-j", "3"), 0);
    write_scene("many/1.json", 20, "");
    write_scene("many/4.json", 20, "");
    assert_string_equal(assay("check", "many", "-j", "1").out,
                        assay("check", "many", "-j", "4").out);

    assay("check", "many", "--shard", "1/2", "--report", "one");
    assay("check", "many", "--shard", "2/2", "--report", "two");
    const test_result merged = assay("merge", "one", "two", "--report", "artifact");
    assert_exit(merged, 1);
    assert_contains(merged.out, "4 passed, 2 failed");
    assert_exit(test_run("rm", "-r", "one", "two"), 0);

    assert_exit(assay("accept", "artifact", "--filter", "4"), 0);
    assert_contains(assay("check", "many").out, "5 passed, 1 failed");
    assert_exit(assay("accept", "artifact"), 0);
    assert_exit(assay("check", "many"), 0);
}

static void filters_and_shards_that_make_no_sense_are_refused(void **state) {
    (void)state;
    write_scene("picked/menu.json", 4, "");
    write_scene("picked/game.json", 4, "");
    assert_string_equal(assay("check", "picked", "--list", "--filter", "me?u").out,
                        "picked/menu.json\n");
    assert_exit(assay("check", "picked", "--filter", "nothing"), 2);
    assert_exit(assay("check", "picked", "--shard", "0/2"), 2);
    assert_exit(assay("check", "picked", "--shard", "3/2"), 2);
    assert_exit(assay("check", "nowhere"), 2);
}

static void obsolete_goldens_are_pruned_only_after_a_whole_run(void **state) {
    (void)state;
    write_scene("stale/kept.json", 4, "");
    write_scene("stale/gone.json", 4, "");
    assert_exit(assay("check", "stale", "--update"), 0);
    assert_int_equal(remove(test_path("stale/gone.json")), 0);
    assert_contains(assay("check", "stale", "--obsolete").out,
                    "obsolete stale/gone.expected.2.png");
    assert_exit(assay("check", "stale", "--prune", "--filter", "kept"), 2);
    assert_exit(assay("check", "stale", "--prune", "--shard", "1/1"), 2);
    assert_exit(assay("check", "stale/kept.json", "--prune"), 0);
    assert_true(exists("stale/gone.expected.json"));
    assert_exit(assay("check", "stale", "--prune"), 0);
    assert_false(exists("stale/gone.expected.json") || exists("stale/gone.expected.2.png"));
    assert_true(exists("stale/kept.expected.json") && exists("stale/kept.expected.2.png"));
}

/// The limit on the size of a file kills the command in the middle of its first write.
static void an_interrupted_update_leaves_the_old_golden(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("cut/a.json", 4, ""), "--update"), 0);
    write_scene("cut/a.json", 6, "");
    assert_int_not_equal(
        test_run("prlimit", "--fsize=40", "--core=0", TEST_ASSAY, "check", "cut", "--update")
            .status,
        0);
    write_scene("cut/a.json", 4, "");
    assert_string_equal(assay("check", "cut").out, "1 passed, 0 failed\n");
}

static void a_scene_that_gains_a_cache_in_each_frame_does_not_leak(void **state) {
    (void)state;
    const char *nodes = "{\"type\": \"container\"}", *frames = "{}";
    for (int at = 0; at < 10; at++) {
        nodes = test_format("%s, {\"type\": \"sprite\", \"id\": \"n%d\", \"texture\": \"t\", "
                            "\"cache\": true, \"visible\": false}",
                            nodes, at);
        frames = test_format("%s, {\"set\": {\"n%d\": {\"visible\": true}}}", frames, at);
    }
    const char *scene =
        test_format("{\"version\": 1, \"size\": [8, 8], \"textures\": {\"t\": {\"pattern\": "
                    "\"checker\", \"size\": 4, \"colors\": [\"#ff0000\", \"#0000ff\"]}}, "
                    "\"root\": {\"type\": \"container\", \"children\": [%s]}, \"frames\": [%s]}",
                    nodes, frames);
    const test_result result = assay("check", test_write("growing/a.json", scene), "--update");
    assert_exit(result, 0);
    assert_null(strstr(result.out, "leak"));
}

static void progress_shows_on_a_terminal_only(void **state) {
    (void)state;
    write_scene("shown/a.json", 4, "");
    write_scene("shown/b.json", 4, "");
    assert_string_equal(assay("check", "shown", "--update", "-j", "1").err, "");
    const test_result result = test_run("env", "ASSAY=" TEST_ASSAY, "script", "--quiet",
                                        "--command", "\"$ASSAY\" check shown -j 1", "/dev/null");
    assert_contains(result.out, "[1/2] shown/b.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_golden_is_missing_then_made_then_held),
        cmocka_unit_test(a_change_is_measured_pictured_and_blamed),
        cmocka_unit_test(a_golden_without_a_record_gets_a_list_of_painters),
        cmocka_unit_test(a_scene_opts_in_to_a_tolerance),
        cmocka_unit_test(bad_input_leaves_the_goldens_untouched),
        cmocka_unit_test(updating_the_missing_leaves_the_changed),
        cmocka_unit_test(shards_merge_to_the_whole_run_and_are_accepted),
        cmocka_unit_test(filters_and_shards_that_make_no_sense_are_refused),
        cmocka_unit_test(obsolete_goldens_are_pruned_only_after_a_whole_run),
        cmocka_unit_test(an_interrupted_update_leaves_the_old_golden),
        cmocka_unit_test(a_scene_that_gains_a_cache_in_each_frame_does_not_leak),
        cmocka_unit_test(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
