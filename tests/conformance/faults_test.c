// Each faulty renderer fails the check for its rule, and each check is failed by one.
#include "card.h"
#include "certify_gem.h"

typedef struct fault_case {
    const char *name;
    const char *check, *words;
    gem_fault gem;
    card_fault card; ///< unless it is a gem's
} fault_case;

#define GEM_CASE(fault, check) {#fault, check, "", .gem = GEM_##fault},
#define CARD_CASE(fault, check, words) {#fault, check, words, .card = CARD_##fault},
static const fault_case fault_cases[] = {GEM_FAULTS(GEM_CASE) CARD_FAULTS(CARD_CASE)};

static assay_certificate *certify_card(card_fault fault, const char *only) {
    card_renderer renderer;
    card_renderer_init(&renderer, fault);
    assay_error error;
    assay_certificate *certificate;
    assert_ok(
        assay_certify(&(assay_certify_desc){&renderer.specimen, only, 0, &error}, &certificate),
        &error);
    return certificate;
}

static void fails_the_check_for_its_rule(void **state) {
    const fault_case *faulty = *state;
    assay_certificate *certificate = faulty->gem ? certify(faulty->gem, faulty->check, 0)
                                                 : certify_card(faulty->card, faulty->check);
    const assay_check *check = assay_certificate_check(certificate, 0);
    if (check->outcome != ASSAY_CHECK_FAILED)
        fail_msg("%s", assay_certificate_text(certificate));
    assert_false(assay_certificate_passed(certificate));
    assert_true(strlen(check->evidence) > 0);
    assert_contains(check->evidence, faulty->words);
    assert_contains(assay_certificate_text(certificate), check->rule->statement);
    assert_contains(assay_certificate_text(certificate), check->rule->usual_cause);
    assay_certificate_destroy(certificate);
}

static void every_check_has_a_renderer_that_fails_it(void **state) {
    (void)state;
    for (uint32_t i = 0; assay_rule_at(i); i++) {
        bool is_failed = false;
        for (size_t j = 0; j < ASSAY_COUNT(fault_cases); j++)
            is_failed |= !strcmp(fault_cases[j].check, assay_rule_at(i)->name);
        if (!is_failed)
            fail_msg("no fault breaks %s", assay_rule_at(i)->name);
    }
}

static void without_a_fault_the_card_is_certified(void **state) {
    (void)state;
    card_renderer renderer;
    card_renderer_init(&renderer, CARD_IS_SOUND_IN_RAW_GL);
    assert_certified(&renderer.specimen);
    assay_certificate *certificate = certify_card(CARD_IS_SOUND, "state-cache");
    assert_int_equal(assay_certificate_check(certificate, 0)->outcome, ASSAY_CHECK_PASSED);
    assay_certificate_destroy(certificate);
}

int main(void) {
    struct CMUnitTest faults[ASSAY_COUNT(fault_cases)];
    for (size_t i = 0; i < ASSAY_COUNT(faults); i++)
        faults[i] = (struct CMUnitTest){fault_cases[i].name, fails_the_check_for_its_rule,
                                        .initial_state = (void *)&fault_cases[i]};
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_check_has_a_renderer_that_fails_it),
                                       cmocka_unit_test(without_a_fault_the_card_is_certified)};
    return cmocka_run_group_tests(faults, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
