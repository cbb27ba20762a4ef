// Each faulty renderer fails the check for its rule, and each check is failed by one.
#include "certify_gem.h"

typedef struct fault_case {
    const char *name;
    gem_fault fault;
    const char *check;
} fault_case;

#define FAULT_CASE(fault, check) {#fault, GEM_##fault, check},
static const fault_case fault_cases[] = {GEM_FAULTS(FAULT_CASE)};

static void fails_the_check_for_its_rule(void **state) {
    const fault_case *faulty = *state;
    assay_certificate *certificate = certify(faulty->fault, faulty->check, 0);
    const assay_check *check = assay_certificate_check(certificate, 0);
    if (check->outcome != ASSAY_CHECK_FAILED)
        fail_msg("%s", assay_certificate_text(certificate));
    assert_false(assay_certificate_passed(certificate));
    assert_true(strlen(check->evidence) > 0);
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

int main(void) {
    struct CMUnitTest faults[ASSAY_COUNT(fault_cases)];
    for (size_t i = 0; i < ASSAY_COUNT(faults); i++)
        faults[i] = (struct CMUnitTest){fault_cases[i].name, fails_the_check_for_its_rule,
                                        .initial_state = (void *)&fault_cases[i]};
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_check_has_a_renderer_that_fails_it)};
    return cmocka_run_group_tests(faults, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
