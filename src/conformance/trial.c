// The verdict of a check, and its evidence.
#include "trial.h"

#include "golden/compare.h"

#include <inttypes.h>
#include <stdio.h>

/// Any status but ASSAY_OK would do: it only ends the check.
static const assay_status verdict_given = ASSAY_ERROR_STATE;

void assay_trial_stage(assay_trial *trial, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->stage, sizeof trial->stage, format, arguments);
    va_end(arguments);
}

static void append(assay_trial *trial, const char *lead, const char *format, va_list arguments) {
    assay_error line;
    assay_fail_list(&line, ASSAY_OK, format, arguments);
    const size_t length = strlen(trial->evidence);
    if (length + sizeof trial->stage + sizeof line < sizeof trial->evidence)
        snprintf(trial->evidence + length, sizeof trial->evidence - length, "%s%s%s%s",
                 length ? "\n" : "", lead, *lead ? ": " : "", line.message);
}

void assay_trial_note(assay_trial *trial, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(trial, "", format, arguments);
    va_end(arguments);
}

assay_status assay_trial_fail(assay_trial *trial, const char *format, ...) {
    if (trial->has_verdict)
        return verdict_given;
    trial->has_verdict = true;
    trial->outcome = ASSAY_CHECK_FAILED;
    trial->evidence[0] = '\0';
    char stage[sizeof trial->stage];
    memcpy(stage, trial->stage, sizeof stage);
    va_list arguments;
    va_start(arguments, format);
    append(trial, stage, format, arguments);
    va_end(arguments);
    return verdict_given;
}

assay_status assay_trial_skip(assay_trial *trial, const char *reason) {
    if (!trial->has_verdict) {
        trial->has_verdict = true;
        trial->outcome = ASSAY_CHECK_NOT_APPLICABLE;
        assay_trial_note(trial, "%s", reason);
    }
    return verdict_given;
}

static assay_status compare(assay_trial *trial, const assay_picture *expected,
                            const assay_picture *actual, const golden_tolerance *tolerance,
                            const char *claim) {
    if (!memcmp(expected, actual, sizeof *actual))
        return ASSAY_OK;
    const golden_image one = {ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE, expected->pixels};
    const golden_image other = {ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE, actual->pixels};
    const golden_difference difference = golden_compare(&one, &other, tolerance);
    if (difference.matches)
        return ASSAY_OK;
    trial->has_pictures = true;
    trial->expected = *expected;
    trial->actual = *actual;
    const golden_region box = difference.box;
    return assay_trial_fail(
        trial,
        "the picture differs from %s in %" PRIu64 " pixels, by up to %u, within %ux%u at (%u, %u)",
        claim, difference.pixels, difference.max_delta, box.width, box.height, box.x, box.y);
}

assay_status assay_trial_same(assay_trial *trial, const assay_picture *expected,
                              const assay_picture *actual, const char *claim) {
    return compare(trial, expected, actual, NULL, claim);
}

assay_status assay_trial_alike(assay_trial *trial, const assay_picture *expected,
                               const assay_picture *actual, const char *claim) {
    // Another viewport rounds vertices differently, which can move an edge across a pixel's centre.
    const golden_tolerance rounding = {.channel_delta = 3, .pixel_budget = 12};
    return compare(trial, expected, actual, &rounding, claim);
}

static uint32_t edge_budget(const assay_picture *picture) {
    enum {
        LEAST = 3,
        SHARE = 128,
    };
    return LEAST + assay_picture_coverage(picture) / SHARE;
}

assay_status assay_trial_close(assay_trial *trial, const assay_picture *expected,
                               const assay_picture *actual, const char *claim) {
    const golden_tolerance rounding = {.channel_delta = 3, .pixel_budget = edge_budget(expected)};
    return compare(trial, expected, actual, &rounding, claim);
}

assay_status assay_trial_near(assay_trial *trial, const assay_picture *expected,
                              const assay_picture *actual, const char *claim) {
    return assay_picture_count_unlike(expected, actual) <= edge_budget(expected)
               ? ASSAY_OK
               : assay_trial_same(trial, expected, actual, claim);
}
