// Many more spoiled tours, and the tour with each of the driver's allocations failing in turn.
#include "player.h"

static void spoiled_tours_give_one_result_on_any_path(void **state) {
    (void)state;
    player_assert_seeds_agree(1000, 2000);
}

static void a_failed_allocation_is_an_error_or_changes_no_drawing(void **state) {
    (void)state;
    const fakegl_driver_desc desc = {.threads = 1};
    const uint64_t right_fragments = player_observe(&desc, NULL, 0).fragments;
    bool has_failed = true;
    for (uint32_t nth = 1; has_failed; nth++) {
        client opened = client_open(3, &desc);
        test_fail_allocation(nth);
        const player_outcome outcome = player_play(NULL, 0);
        const uint64_t fragments = fakegl_driver_counters(opened.driver).fragments;
        has_failed = test_allocation_failed();
        test_fail_allocation(0);
        client_close(&opened);
        if (outcome.errors == 0 && fragments != right_fragments)
            fail_msg("allocation %u failed, and changed the drawing in silence", nth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spoiled_tours_give_one_result_on_any_path),
        cmocka_unit_test(a_failed_allocation_is_an_error_or_changes_no_drawing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
