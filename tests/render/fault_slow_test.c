// Each of the engine's own allocations fails in turn, in the first frame of a new engine.
#include "busy.h"

static void each_allocation_on_the_cpu_fails_in_turn(void **state) {
    (void)state;
    const assay_color *expected = NULL;
    uint64_t allocation = 0;
    for (bool failed = true; failed; allocation++) {
        busy b = busy_open();
        test_fail_allocation(allocation);
        const assay_status status = busy_draw(&b);
        failed = allocation == 0 || test_allocation_failed();
        test_fail_allocation(0);
        assert_true(status == ASSAY_OK || (failed && status == ASSAY_ERROR_MEMORY));
        expected = busy_draw_well(&b, expected);
        test_engine_close(b.engine);
    }
    assert_true(allocation > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_on_the_cpu_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
