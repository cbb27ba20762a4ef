// Whatever calls a program makes, the driver stays within its memory and gives one result.
#include "player.h"

static void the_tour_itself_is_correct_and_paints(void **state) {
    (void)state;
    const player_observation seen = player_observe(NULL, NULL, 0), blank = {0};
    assert_int_equal(seen.outcome.errors, 0);
    assert_int_equal(seen.draw_calls, 7);
    assert_memory_not_equal(seen.pixels, blank.pixels, sizeof seen.pixels);
}

static void spoiled_tours_give_one_result_on_any_path(void **state) {
    (void)state;
    player_assert_seeds_agree(0, 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tour_itself_is_correct_and_paints),
        cmocka_unit_test(spoiled_tours_give_one_result_on_any_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
