// `assay run` on programs with several surfaces and threads: what timing decides is not held, and
// all else is.
#include "runs.h"

#define PROGRAM "--", TEST_CONCURRENT

static void windows_on_threads_pass_in_either_order(void **state) {
    (void)state;
    store("threads", PROGRAM, "threads", "late=1");
    assert_true(exists("threads/surface-2/run.expected.2.png"));
    assert_exit(test_run("cp", "assay-run/surface-2/frame-0001.png", "unrecorded.png"), 0);
    assert_verdict(check("threads", PROGRAM, "threads", "late=2"), 0, "2 passed");
    assert_exit(check("threads", PROGRAM, "threads"), 0);

    assert_verdict(check("threads", PROGRAM, "threads", "wrong=2"), 1, "cause: the clear colour");
    assert_exit(test_run("cp", "unrecorded.png", "threads/surface-2/run.expected.1.png"), 0);
    const test_result wrong = check("threads", PROGRAM, "threads", "wrong=2");
    assert_verdict(wrong, 1, "failed  run_concurrent/surface-2");
    assert_contains(wrong.out, "1 passed, 1 failed");
    const char *painter = strstr(wrong.out, "glClear: ");
    assert_non_null(painter);
    assert_null(strstr(painter + 1, "glClear: ")); // Not the other window's as well.
    assert_verdict(check("threads", PROGRAM, "threads", "twice=1"), 1, "fragments is 240");
}

static void a_window_that_has_gone_fails_until_an_update(void **state) {
    (void)state;
    store("gone", PROGRAM, "threads");
    assert_verdict(check("gone", PROGRAM, "threads", "only"), 1, "this surface drew nothing");
    store("gone", PROGRAM, "threads", "only");
    assert_false(exists("gone/surface-2"));
    assert_exit(check("gone", PROGRAM, "threads", "only"), 0);
}

static void frames_counts_for_each_surface(void **state) {
    (void)state;
    store("endless", "--frames", "2", PROGRAM, "threads", "frames=-1", "late=2");
    assert_true(exists("endless/surface-2/run.expected.1.png"));
    assert_false(exists("endless/run.expected.2.png"));
    assert_exit(check("endless", "--frames", "2", PROGRAM, "threads", "frames=-1", "late=1"), 0);
    assert_verdict(check("endless", "--frames", "2", "--update", PROGRAM, "threads", "short=2"), 1,
                   "this surface stopped after 1 of the 2 frames");
    assert_true(exists("endless/surface-2/run.expected.1.png"));
}

static void windows_on_one_thread_have_their_own_counters(void **state) {
    (void)state;
    store("alternate", "--frames", "3", PROGRAM, "alternate", "frames=-1");
    assert_contains(test_read(test_path("assay-run/surface-2/counters.jsonl")),
                    "{\"frame\": 2, \"calls\": 3, \"draw_calls\": 1,");
    assert_exit(check("alternate", "--frames", "3", PROGRAM, "alternate", "frames=-1", "late=1"),
                0);
    assert_verdict(check("alternate", "--frames", "3", PROGRAM, "alternate", "twice=2"), 1,
                   "1 passed, 1 failed");
}

static void a_window_that_falls_silent_does_not_keep_the_program_running(void **state) {
    (void)state;
    assert_verdict(run("--frames", "3", PROGRAM, "alternate", "frames=-1", "short=2"), 0,
                   "1 frame saved in assay-run/surface-2");
}

static void a_loader_is_held_to_its_sum_in_whichever_frame_it_works(void **state) {
    (void)state;
    store("loader", PROGRAM, "loader", "during=2");
    assert_exit(check("loader", PROGRAM, "loader", "during=0"), 0);
    assert_verdict(check("loader", PROGRAM, "loader", "uploads=5"), 1,
                   "other_threads.texture_uploads is 5, above the ceiling of 4");
    assert_verdict(check("loader", PROGRAM, "loader", "uploads=5", "endless"), 1, "other_threads");
    assert_verdict(check("loader", PROGRAM, "loader", "twice=1"), 1, "draw_calls is 2");
}

static void a_loader_that_the_end_cuts_short_has_no_ceiling(void **state) {
    (void)state;
    store("streamer", PROGRAM, "loader", "endless");
    assert_null(strstr(test_read(test_path("streamer/run.expected.json")), "other_threads"));
    assert_exit(check("streamer", PROGRAM, "loader", "endless", "uploads=500", "during=1"), 0);
}

static void polls_are_not_among_the_calls_that_are_held(void **state) {
    (void)state;
    store("polls", PROGRAM, "polls", "times=1");
    assert_exit(check("polls", PROGRAM, "polls", "times=9"), 0);
    assert_contains(test_read(test_path("assay-run/counters.jsonl")), "\"polls\": 27,");
    assert_verdict(check("polls", PROGRAM, "polls", "times=0", "extra=1"), 1, "calls is 6");
}

static void a_window_that_is_opened_again_carries_on_its_frames(void **state) {
    (void)state;
    const test_result result = run("--frames", "6", "--lose-context-at-frame", "4",
                                   "--lose-context-at-frame", "1", PROGRAM, "recover", "frames=-1");
    assert_verdict(result, 0, "6 frames saved in assay-run\n");
    assert_contains(result.out, "2 of them ended on a lost context");
    assert_false(exists("assay-run/frame-0001.png") || exists("assay-run/frame-0004.png"));
    assert_true(exists("assay-run/frame-0005.png"));
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_on_threads_pass_in_either_order),
        cmocka_unit_test(a_window_that_has_gone_fails_until_an_update),
        cmocka_unit_test(frames_counts_for_each_surface),
        cmocka_unit_test(windows_on_one_thread_have_their_own_counters),
        cmocka_unit_test(a_window_that_falls_silent_does_not_keep_the_program_running),
        cmocka_unit_test(a_loader_is_held_to_its_sum_in_whichever_frame_it_works),
        cmocka_unit_test(a_loader_that_the_end_cuts_short_has_no_ceiling),
        cmocka_unit_test(polls_are_not_among_the_calls_that_are_held),
        cmocka_unit_test(a_window_that_is_opened_again_carries_on_its_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
