// The model test at length. With arguments, it judges other seeds:
//
//     tiers_model_slow_test FIRST_SEED SEED_COUNT [FRAMES]
#include "campaign.h"
#include "support/test.h"

#include <stdlib.h>

static void every_frame_of_many_long_scripts_equals_a_forced_collect(void **state) {
    (void)state;
    campaign run = {.first_seed = 1000, .seed_count = 128, .frames = 200};
    campaign_run(&run);
    campaign_assert_thorough(&run, 30000);
    for (assay_cause cause = ASSAY_CAUSE_NONE; assay_cause_name(cause); cause++) {
        // These take a forced view, an edit within a frame, or a renderer that is not built in.
        const bool beyond_scripts = cause == ASSAY_CAUSE_OPTED_OUT || cause == ASSAY_CAUSE_FORCED ||
                                    cause == ASSAY_CAUSE_POISON ||
                                    cause == ASSAY_CAUSE_BUNDLE_IN_USE;
        if (!beyond_scripts && !(run.reached.causes >> cause & 1))
            fail_msg("no script reached the cause %s", assay_cause_name(cause));
    }
}

static void so_does_every_frame_of_the_chosen_seeds(void **state) {
    campaign_run(*state);
}

int main(int count, char **words) {
    campaign chosen = {.frames = 200};
    uint32_t *const settings[] = {&chosen.first_seed, &chosen.seed_count, &chosen.frames};
    for (int index = 1; index < count && index <= (int)ASSAY_COUNT(settings); index++)
        *settings[index - 1] = (uint32_t)strtoul(words[index], NULL, 10);
    const struct CMUnitTest usual[] = {
        cmocka_unit_test(every_frame_of_many_long_scripts_equals_a_forced_collect)};
    const struct CMUnitTest others[] = {
        cmocka_unit_test_prestate(so_does_every_frame_of_the_chosen_seeds, &chosen)};
    return count > 1 ? cmocka_run_group_tests(others, NULL, NULL)
                     : cmocka_run_group_tests(usual, NULL, NULL);
}
