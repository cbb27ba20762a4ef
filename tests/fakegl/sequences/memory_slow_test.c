// All of the driver's allocations fail in turn: an error, and no leak.
#include "starve.h"

enum {
    STRIDE = 1
};

static void drawing_and_tracing_run_out_of_memory(void **state) {
    (void)state;
    assert_true(test_exhaust(job_tour, test_path("tour.trace"), STRIDE) > 200 / STRIDE);
}

static void replay_runs_out_of_memory(void **state) {
    (void)state;
    const char *path = TEST_SOURCE_DIR "/tests/fakegl/replay/version-1.trace";
    assert_true(test_exhaust(job_replay, path, STRIDE) > 200 / STRIDE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_and_tracing_run_out_of_memory),
        cmocka_unit_test(replay_runs_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
