// `assay run` and the processes of a program: forks, exits, hangs, and other runs beside it.
#include "runs.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRAM "--", TEST_CONCURRENT
#define SCRIPT(text) "--", "sh", "-c", text, TEST_CONCURRENT

/// Each run has drawn before the other is judged, and neither can finish without the other.
static const char side_by_side[] =
    "rm -f *.drawn; meet='\"$C\" one $1; touch $0.drawn; "
    "until [ -e a.drawn ] && [ -e b.drawn ]; do sleep 0.02; done'; "
    "\"$A\" run --golden $GOLDEN_A $MODE -- sh -c \"$meet\" a '' >a.log & "
    "\"$A\" run --golden $GOLDEN_B $MODE -- sh -c \"$meet\" b wrong=1 >b.log; b=$?; "
    "wait $!; echo $? $b";

static void two_runs_in_one_folder_are_judged_on_their_own_frames(void **state) {
    (void)state;
    assert_string_equal(
        run_script(test_format("GOLDEN_A=a GOLDEN_B=b MODE=--update; %s", side_by_side)).out,
        "0 0\n");
    assert_exit(check("a", PROGRAM, "one"), 0);
    assert_exit(check("b", PROGRAM, "one", "wrong=1"), 0);
    assert_string_equal(run_script(test_format("GOLDEN_A=a GOLDEN_B=a; %s", side_by_side)).out,
                        "0 1\n");
    assert_true(exists("assay-run/run-2/frame-0002.png"));
}

static void a_process_of_the_goldens_that_does_not_run_fails(void **state) {
    (void)state;
    store("two", SCRIPT("\"$0\" one; \"$0\" one wrong=1"));
    assert_verdict(check("two", SCRIPT("\"$0\" one")), 1, "this process drew nothing");
    assert_verdict(check("two", "--update", SCRIPT("\"$0\" one; false")), 1, "status 1");
    assert_true(exists("two/process-2/run.expected.0.png"));

    test_write("two/process-2/notes.txt", "mine");
    store("two", SCRIPT("\"$0\" one"));
    assert_false(exists("two/process-2/run.expected.0.png"));
    assert_true(exists("two/process-2/notes.txt"));
    assert_exit(check("two", SCRIPT("\"$0\" one")), 0);
}

static void processes_are_numbered_as_they_start_and_a_probe_is_none(void **state) {
    (void)state;
    store("pair", PROGRAM, "processes", "late=1");
    assert_verdict(check("pair", PROGRAM, "processes", "late=2"), 0, "2 passed");
    assert_verdict(check("pair", SCRIPT("\"$0\" probe; \"$0\" processes")), 0, "2 passed");
}

static void a_forked_child_is_a_case_with_a_trace_of_its_own(void **state) {
    (void)state;
    // At this size the parent has started the rasterizer's threads, which the child lacks.
    store("forks", "--strict", PROGRAM, "forks", "side=200");
    assert_exit(
        test_run(TEST_ASSAY, "trace", "replay", "assay-run/process-2/run.trace", "-o", "own"), 0);
    assert_exit(
        test_run(TEST_ASSAY, "diff", "own/frame-0003.png", "forks/process-2/run.expected.2.png"),
        0);
    assert_verdict(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace"), 0, "2 images");

    assert_verdict(check("forks", PROGRAM, "forks", "side=200", "wrong=2"), 1,
                   "cause: the clear colour");
    assert_verdict(check("forks", PROGRAM, "forks", "side=200", "only"), 1, "drew nothing");
    assert_verdict(check("forks", PROGRAM, "forks", "side=200", "crash"), 1, "crashed");
    assert_verdict(check("forks", PROGRAM, "forks", "side=200", "orphan"), 0, "2 passed");
}

static void a_pipe_hides_no_crash_and_no_status(void **state) {
    (void)state;
    assert_verdict(run(SCRIPT("\"$0\" one crash | cat")), 1,
                   "crashed or was killed after 3 frames");
    assert_verdict(run(SCRIPT("\"$0\" one status=4 | cat")), 1, "exited with status 4");
    assert_verdict(run(SCRIPT("\"$0\" one _exit status=5 | cat")), 1, "exited with status 5");
    assert_exit(run(SCRIPT("\"$0\" one _exit | cat; \"$0\" one quick_exit | cat")), 0);
}

static void a_program_may_end_its_own_helper_but_that_hides_no_crash(void **state) {
    (void)state;
    store("helped", "--", TEST_CARELESS, "helper");
    assert_exit(check("helped", "--", TEST_CARELESS, "helper"), 0);
    assert_exit(check("helped", "--", TEST_CARELESS, "helper", "frames=1"), 1);
    assert_verdict(run("--", TEST_CARELESS, "helper", "crash"), 1, "crashed or was killed");
    assert_verdict(run("--", "sh", "-c",
                       "\"$0\" one hang & until [ -e assay-run/frame-0000.png ]; do sleep 0.05; "
                       "done; kill -9 $!",
                       TEST_CONCURRENT),
                   1, "crashed or was killed");
}

static void leaving_by_exit_loses_no_call_and_no_loss(void **state) {
    (void)state;
    assert_verdict(run(PROGRAM, "one", "sample", "_exit"), 1, "incomplete-texture");
    const test_result dump = test_run(TEST_ASSAY, "trace", "dump", "assay-run/run.trace");
    assert_verdict(dump, 0, "sampler2D");
    assert_string_equal(dump.err, "");
    assert_verdict(run("--lose-context-at-frame", "3", PROGRAM, "one", "sample", "_exit"), 0,
                   "the context was lost at call");
}

static void stopping_short_fails_and_cuts_no_golden_down(void **state) {
    (void)state;
    store("five", "--frames", "5", PROGRAM, "one", "frames=-1");
    const char *record = test_read(test_path("five/run.expected.json"));
    assert_verdict(check("five", "--frames", "5", "--update", PROGRAM, "one"), 1,
                   "stopped after 3 frames, short of --frames 5");
    assert_string_equal(test_read(test_path("five/run.expected.json")), record);
    assert_verdict(run("--frames", "3", SCRIPT("\"$0\" one; \"$0\" one frames=2")), 1, "short of");
    assert_verdict(run(PROGRAM, "one", "frames=0", "_exit"), 1, "no frame ended");
}

static void a_fault_that_never_fires_fails(void **state) {
    (void)state;
    assert_verdict(run("--lose-context-at-call", "9999", PROGRAM, "one"), 1, "9999 never fired");
    assert_verdict(run("--lose-context-at-frame", "3", PROGRAM, "one"), 1, "3 never fired");
    assert_verdict(
        run("--lose-context-at-frame", "1", "--lose-context-at-frame", "2", PROGRAM, "one"), 1,
        "2 never fired");
    assert_verdict(run("--fail-allocation", "3", "--fail-allocation", "5", PROGRAM, "loader"), 1,
                   "--fail-allocation 5 never fired");
    const test_result both =
        run("--fail-allocation", "4", "--fail-allocation", "2", PROGRAM, "loader");
    assert_verdict(both, 0, "(--fail-allocation 2)");
    assert_contains(both.out, "(--fail-allocation 4)");
}

/// A program that ignores SIGTERM, and a daemon that has left its session and its parent.
#define STUBBORN                                                                                   \
    " --junit ended.xml -- sh -c '(setsid sleep 600 & echo $! >daemon.pid); "                      \
    "echo $$ >program.pid; exec \"$C\" one hang'"
#define ONCE_IT_HANGS " & until [ -e hanging ]; do sleep 0.02; done; "

static bool is_alive(const char *pid_file) {
    return kill((pid_t)strtol(test_read(test_path(pid_file)), NULL, 10), 0) == 0;
}

static void assert_ended(test_result result, const char *words) {
    assert_verdict(result, 1, words);
    assert_contains(test_read(test_path("ended.xml")), words);
    assert_false(is_alive("daemon.pid") || is_alive("program.pid"));
    unlink(test_path("hanging"));
}

static void a_timeout_fails_with_reports_and_ends_the_whole_tree(void **state) {
    (void)state;
    assert_ended(run_script("\"$A\" run --timeout 2" STUBBORN),
                 "timed out: 2 s passed with no frame");
}

static void a_cancelled_run_does_the_same(void **state) {
    (void)state;
    assert_ended(run_script("\"$A\" run" STUBBORN ONCE_IT_HANGS "kill $!; wait $!"),
                 "cancelled by signal 15");
}

static void a_run_that_is_killed_leaves_no_process_and_no_passing_report(void **state) {
    (void)state;
    assert_exit(run("--junit", "ended.xml", PROGRAM, "one"), 0);
    assert_exit(run_script("\"$A\" run" STUBBORN ONCE_IT_HANGS
                           "kill -KILL $!; timeout 60 flock assay-run true"),
                0);
    assert_false(is_alive("daemon.pid") || is_alive("program.pid"));
    assert_false(exists("ended.xml"));
}

static void what_outlives_the_program_without_drawing_is_ended(void **state) {
    (void)state;
    assert_verdict(run(SCRIPT("sleep 600 & echo $! >daemon.pid; \"$0\" one")), 0,
                   "ended what the program left running: sleep");
    assert_false(is_alive("daemon.pid"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_runs_in_one_folder_are_judged_on_their_own_frames),
        cmocka_unit_test(a_process_of_the_goldens_that_does_not_run_fails),
        cmocka_unit_test(processes_are_numbered_as_they_start_and_a_probe_is_none),
        cmocka_unit_test(a_forked_child_is_a_case_with_a_trace_of_its_own),
        cmocka_unit_test(a_pipe_hides_no_crash_and_no_status),
        cmocka_unit_test(a_program_may_end_its_own_helper_but_that_hides_no_crash),
        cmocka_unit_test(leaving_by_exit_loses_no_call_and_no_loss),
        cmocka_unit_test(stopping_short_fails_and_cuts_no_golden_down),
        cmocka_unit_test(a_fault_that_never_fires_fails),
        cmocka_unit_test(a_timeout_fails_with_reports_and_ends_the_whole_tree),
        cmocka_unit_test(a_cancelled_run_does_the_same),
        cmocka_unit_test(a_run_that_is_killed_leaves_no_process_and_no_passing_report),
        cmocka_unit_test(what_outlives_the_program_without_drawing_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
