// A second loss at every call of the frame that restores everything.
#include "busy.h"

static void the_context_is_lost_again_while_all_is_being_restored(void **state) {
    (void)state;
    busy_lose_at_each_call(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_is_lost_again_while_all_is_being_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
