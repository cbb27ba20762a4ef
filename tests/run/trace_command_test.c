// `assay trace`, on what `assay run` saved.
#include "base/file.h"
#include "support/test.h"

#define trace(...) test_run(TEST_ASSAY, "trace", __VA_ARGS__)

static int record(void **state) {
    (void)state;
    return test_run(TEST_ASSAY, "run", "--out", "a", "--", TEST_SUBJECT).status ||
           test_run("env", "ASSAY_THREADS=1", "ASSAY_ISA=portable", TEST_ASSAY, "run", "--out",
                    "again", "--", TEST_SUBJECT)
               .status ||
           test_run(TEST_ASSAY, "run", "--out", "wider", "--", TEST_SUBJECT, "wider").status;
}

static void two_runs_give_the_same_bytes(void **state) {
    (void)state;
    assert_exit(test_run("cmp", "a/run.trace", "again/run.trace"), 0);
}

static void dump_prints_the_calls_of_a_frame(void **state) {
    (void)state;
    const test_result result = trace("dump", "a/run.trace", "--frame", "1");
    assert_exit(result, 0);
    assert_contains(result.out,
                    "     22 glClearColor(0, 0, 1, 1)\n     23 glClear(GL_COLOR_BUFFER_BIT)\n");
    assert_contains(result.out, "# end of frame 1\n");
    assert_null(strstr(result.out, "end of frame 0"));
    assert_exit(trace("dump", "a/run.trace", "--frame", "9"), 2);
}

static void stats_totals_counters_and_functions(void **state) {
    (void)state;
    assert_contains(trace("stats", "a/run.trace").out,
                    "fragments                                   144               48\n");
    const char *json = trace("stats", "a/run.trace", "--json", "--frame", "2").out;
    assert_contains(json, "{\"frames\": 1, \"calls\": 7,");
    assert_contains(json, "\"glDrawArrays\": 1");
}

static void replay_gives_the_runs_images_on_either_driver(void **state) {
    (void)state;
    static const char *const drivers[] = {"fake", "system"};
    for (size_t i = 0; i < ASSAY_COUNT(drivers); i++) {
        assert_exit(trace("replay", "wider/run.trace", "--gl", drivers[i], "-o", drivers[i]), 0);
        assert_exit(test_run(TEST_ASSAY, "diff", "wider", drivers[i]), 0);
    }
    assert_exit(trace("replay", "a/run.trace", "--frame", "1", "-o", "one"), 0);
    assert_true(assay_path_exists(test_path("one/frame-0001.png")));
    assert_false(assay_path_exists(test_path("one/frame-0000.png")));
    assert_exit(trace("replay", "a/run.trace", "--frame", "3"), 2);
}

static void diff_shows_the_first_diverging_call_and_the_counters(void **state) {
    (void)state;
    assert_exit(trace("diff", "a/run.trace", "again/run.trace"), 0);
    const test_result result = trace("diff", "a/run.trace", "wider/run.trace");
    assert_exit(result, 1);
    assert_contains(result.out, "diverge at call 27, in frame 1");
    assert_contains(result.out, "+        # client-side array 0: <32 bytes");
    assert_contains(result.out,
                    "fragments                           144            192            +48\n");
}

static void pixel_tells_each_call_that_touched_it(void **state) {
    (void)state;
    const test_result result = trace("pixel", "wider/run.trace", "12", "1", "--frame", "1");
    assert_exit(result, 0);
    assert_contains(result.out, "    from draw (subject.c:");
    assert_string_equal(test_run("sh", "-c",
                                 TEST_ASSAY
                                 " trace pixel wider/run.trace 12 1 --frame 1 | grep -v ' from '")
                            .out,
                        "call 23: glClear into the surface\n"
                        "    cleared, #0000ffff -> #0000ffff\n"
                        "call 27: glDrawArrays into the surface\n"
                        "    in squares\n"
                        "    with program 1 \"white </script>\"\n"
                        "    instance 0, primitive 1: written, #0000ffff -> #ffffffff\n"
                        "pixel 12 1 ends frame 1 as #ffffffff\n");
    assert_contains(trace("pixel", "12", "1", "wider/run.trace").out, "ends frame 2 as #0000ffff");
    assert_contains(trace("pixel", "a/run.trace", "32", "0").err,
                    "outside frame 2, which is 32x24");
    assert_exit(trace("pixel", "a/run.trace", "x", "0"), 2);
}

static void every_command_refuses_a_damaged_trace(void **state) {
    (void)state;
    assert_exit(test_run("sh", "-c", "head -c -5 a/run.trace > cut.trace"), 0);
    const test_result results[] = {
        trace("dump", "cut.trace"), trace("stats", "cut.trace"), trace("replay", "cut.trace"),
        trace("diff", "a/run.trace", "cut.trace"), trace("pixel", "cut.trace", "0", "0")};
    for (size_t i = 0; i < ASSAY_COUNT(results); i++) {
        assert_exit(results[i], 2);
        assert_contains(results[i].err, "cut.trace: the trace is truncated");
    }
    assert_contains(results[0].out, "end of frame 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_runs_give_the_same_bytes),
        cmocka_unit_test(dump_prints_the_calls_of_a_frame),
        cmocka_unit_test(stats_totals_counters_and_functions),
        cmocka_unit_test(replay_gives_the_runs_images_on_either_driver),
        cmocka_unit_test(diff_shows_the_first_diverging_call_and_the_counters),
        cmocka_unit_test(pixel_tells_each_call_that_touched_it),
        cmocka_unit_test(every_command_refuses_a_damaged_trace),
    };
    return cmocka_run_group_tests(tests, record, NULL);
}
