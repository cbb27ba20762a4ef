// The virtual clock of `assay run --fixed-time`. Every time here is virtual, and so exact.
#include "support/test.h"

/// A frame takes 10 ms.
#define run(...)                                                                                   \
    test_run("env", "TZ=JST-9", "timeout", "120", TEST_ASSAY, "run", "--fixed-time", "100", "--",  \
             __VA_ARGS__)

static void assert_prints(const char *name, const char *expected) {
    const test_result result = run(TEST_TIMING, name);
    assert_exit(result, 0);
    assert_contains(result.out, expected);
    assert_string_equal(result.err, "");
}

static void assert_all_wait_rightly(const char *program, size_t ways) {
    static const char right[] = ": timed out after 2000 ended after 0\n";
    const test_result result = run(program);
    assert_exit(result, 0);
    size_t count = 0;
    for (const char *at = result.out; (at = strstr(at, right)); at++)
        count++;
    if (count != ways)
        fail_msg("%zu of %zu ways are right:\n%s", count, ways, result.out);
}

static void every_timed_wait_moves_time_but_outlasts_real_work(void **state) {
    (void)state;
    assert_all_wait_rightly(TEST_WAITS, 23);
    assert_all_wait_rightly(TEST_CXX_WAITS, 3);
}

static void sleeps_take_no_real_time(void **state) {
    (void)state;
    assert_prints("sleeps", "thrd_sleep 0 at 3600000000\npoll 0 at 7200000000\n"
                            "select 0 at 10800000000\nclock 10800010000 at 10800000000\n");
}

static void the_date_and_the_time_zone_are_pinned(void **state) {
    (void)state;
    assert_prints("date", "gettimeofday 0 at 0\nWed Jan  1 00:00:00 2020\n");
}

static void timer_files_count_virtual_time_until_they_are_closed(void **state) {
    (void)state;
    assert_prints("timer-files", "first 1 at 1000\nmissed 3 at 11000\nleft 2000 at 11000\n"
                                 "written 0 at 20000\nearly -1 at 20000\ndated 1 at 40000\n");
}

static void timers_send_their_signals_on_time_and_cut_sleeps_short(void **state) {
    (void)state;
    assert_prints("timer-signals",
                  "unslept 8 at 2000000\nsignals 4 at 2003000\ninterrupted 1 at 2008000\n");
}

static void each_tick_of_another_thread_is_done_before_the_next_frame(void **state) {
    (void)state;
    // The third frame is drawn with the ticker's mutex held.
    assert_prints("ticks", "ticks 3 at 10000\nticks 6 at 20000\nticks 6 at 30000\n"
                           "cancelled 0 at 30000\ndrawn 1 at 40000\n");
}

static void a_frame_waits_for_a_loader(void **state) {
    (void)state;
    assert_prints("loader", "frames 1 at 10000\n");
}

static void two_windows_share_each_step(void **state) {
    (void)state;
    assert_prints("windows", "drawn 5 at 50000\ndrawn 5 at 50000\n");
}

static void a_thread_that_does_not_draw_may_spin(void **state) {
    (void)state;
    assert_prints("spins", "spun 1000 at ");
}

static void waits_for_other_processes_still_wait(void **state) {
    (void)state;
    assert_prints("children", "worked 1 at 0\nslept 1 at 0\n");
}

static void a_thread_that_never_rests_is_named_and_stops_nothing(void **state) {
    (void)state;
    const test_result result = run(TEST_TIMING, "restless");
    assert_exit(result, 0);
    assert_contains(result.out, "drawn 100 at 1000000\n");
    assert_contains(result.err, "frames may vary");
}

static void seeds_are_the_same_in_each_run_and_differ_from_each_other(void **state) {
    (void)state;
    enum {
        SEEDS = 8,
        LINE = 9
    };
    const char *first = run(TEST_TIMING, "seeds").out;
    const char *second = run("env", "ASSAY_THREADS=3", TEST_TIMING, "seeds").out;
    assert_ptr_equal(strstr(first, "passed"), first + SEEDS * LINE);
    assert_memory_equal(first, second, SEEDS * LINE);
    for (int i = 0; i < SEEDS; i++)
        for (int j = 0; j < i; j++)
            assert_memory_not_equal(first + i * LINE, first + j * LINE, LINE);

    const char *device = run(TEST_CXX_WAITS).err;
    assert_int_equal(strlen(device), LINE);
    assert_string_equal(device, run(TEST_CXX_WAITS).err);
}

static void a_scripts_timeout_still_cuts_work_short(void **state) {
    (void)state;
    const test_result result =
        run("sh", "-c", "timeout 0.05 sh -c 'while :; do :; done'; echo $?; \"$0\"", TEST_TIMING);
    assert_exit(result, 0);
    assert_contains(result.out, "124\n");
    assert_string_equal(result.err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_timed_wait_moves_time_but_outlasts_real_work),
        cmocka_unit_test(sleeps_take_no_real_time),
        cmocka_unit_test(the_date_and_the_time_zone_are_pinned),
        cmocka_unit_test(timer_files_count_virtual_time_until_they_are_closed),
        cmocka_unit_test(timers_send_their_signals_on_time_and_cut_sleeps_short),
        cmocka_unit_test(each_tick_of_another_thread_is_done_before_the_next_frame),
        cmocka_unit_test(a_frame_waits_for_a_loader),
        cmocka_unit_test(two_windows_share_each_step),
        cmocka_unit_test(a_thread_that_does_not_draw_may_spin),
        cmocka_unit_test(waits_for_other_processes_still_wait),
        cmocka_unit_test(a_thread_that_never_rests_is_named_and_stops_nothing),
        cmocka_unit_test(seeds_are_the_same_in_each_run_and_differ_from_each_other),
        cmocka_unit_test(a_scripts_timeout_still_cuts_work_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
