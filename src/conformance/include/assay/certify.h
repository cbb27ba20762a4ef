/// Certification: holds a renderer against each rule of the SDK's contract, on the real backend
/// over the fake GPU. docs/certifying.md lists the rules. In a cmocka test it is one line:
///
///     assert_certified(&confetti_specimen);
///
/// Each check runs in a forked process, so that a crash or a hang fails that check alone. No other
/// thread of the caller may be inside Assay or the renderer meanwhile.
#pragma once

#include "assay/extension.h"
#include "assay/image.h"

#include <stdio.h>

/// One rule of the contract, and the check of it.
typedef struct assay_rule {
    const char *name;        ///< stable, such as "connect-twice"
    const char *statement;   ///< what must hold
    const char *usual_cause; ///< why it most often does not
} assay_rule;

/// A rule by its position, or NULL past the last.
ASSAY_API const assay_rule *assay_rule_at(uint32_t index);

/// How a check ended.
typedef enum assay_check_outcome {
    ASSAY_CHECK_PASSED,
    ASSAY_CHECK_FAILED,
    ASSAY_CHECK_NOT_APPLICABLE, ///< The renderer does not do what the rule is about.
    ASSAY_CHECK_WAIVED,         ///< Its specimen `ignores` the property that the rule is about.
} assay_check_outcome;

/// The result of one check.
typedef struct assay_check {
    const assay_rule *rule;
    assay_check_outcome outcome;
    /// The calls, objects or pixels that failed it, or why it does not apply. May be empty.
    const char *evidence;
    /// The two pictures that should have been equal, each put on black; or two with no pixels.
    assay_image expected, actual;
    /// The text of a small scene file that shows the failure, or NULL.
    const char *scene;
} assay_check;

/// Describes a certification.
typedef struct assay_certify_desc {
    /// The binding, its sample drawables and its overflow count.
    const assay_specimen *specimen;
    /// The name of the only check to run. NULL runs all.
    const char *only;
    /// After this long, a check counts as hung. 0 is 30 seconds.
    uint32_t timeout_ms;
    assay_error *error;
    /// Chooses the random timelines.
    uint32_t seed;
} assay_certify_desc;

/// The results for one renderer.
typedef struct assay_certificate assay_certificate;

/// Runs the checks. A renderer that breaks rules is no error: see the certificate. After an error
/// the certificate is NULL.
ASSAY_API assay_status assay_certify(const assay_certify_desc *desc,
                                     assay_certificate **certificate);

/// Frees a certificate. Accepts NULL.
ASSAY_API void assay_certificate_destroy(assay_certificate *certificate);

/// Whether no check failed. False for NULL.
ASSAY_API bool assay_certificate_passed(const assay_certificate *certificate);

/// A result, in the order of the rules, or NULL past the last. Accepts NULL.
ASSAY_API const assay_check *assay_certificate_check(const assay_certificate *certificate,
                                                     uint32_t index);

/// The samples side by side on black, as the check `portrait` drew them, and the `hash` that pins
/// them. NULL if that check did not get so far.
ASSAY_API const assay_image *assay_certificate_portrait(const assay_certificate *certificate,
                                                        uint64_t *hash);

/// A line for each check, with the rule, the evidence and the usual cause of each failure.
/// Accepts NULL.
ASSAY_API const char *assay_certificate_text(const assay_certificate *certificate);

/// Fails the running cmocka test, with the evidence, unless a specimen's renderer is certified.
#define assert_certified(subject)                                                                  \
    do {                                                                                           \
        assay_error assay_cause_;                                                                  \
        const assay_certify_desc assay_desc_ = {(subject), NULL, 0, &assay_cause_};                \
        assay_certificate *assay_results_;                                                         \
        if (assay_certify(&assay_desc_, &assay_results_) != ASSAY_OK)                              \
            fail_msg("%s", assay_cause_.message);                                                  \
        const bool assay_passed_ = assay_certificate_passed(assay_results_);                       \
        if (!assay_passed_)                                                                        \
            fputs(assay_certificate_text(assay_results_), stderr);                                 \
        assay_certificate_destroy(assay_results_);                                                 \
        assert_true(assay_passed_);                                                                \
    } while (0)
