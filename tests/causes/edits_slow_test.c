// The first cause of a random edit is that edit. An argument chooses another seed.
#include "program.h"
#include "scene_edits.h"

#include <stdlib.h>

static uint64_t seed = 1;

static void an_edit_to_a_golden_scene_is_its_first_cause(void **state) {
    (void)state;
    const judge_tally tally = scene_edits_run(seed, 1, 24);
    assert_true(tally.edits >= 1000);
    judge_assert(tally);
}

static void so_is_an_edit_to_a_program_with_labels(void **state) {
    (void)state;
    judge_assert(program_edits_run(seed, true, 1000));
}

static void and_to_one_without(void **state) {
    (void)state;
    judge_assert(program_edits_run(seed + 1, false, 1000));
}

int main(int count, char **words) {
    if (count > 1)
        seed = strtoull(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_to_a_golden_scene_is_its_first_cause),
        cmocka_unit_test(so_is_an_edit_to_a_program_with_labels),
        cmocka_unit_test(and_to_one_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
