// Runs every check on a specimen, and keeps the results.
#include "rig.h"

#include "assay/sprite.h"
#include "base/text.h"

#include <sys/mman.h>

enum {
    DEFAULT_TIMEOUT_MS = 30000
};

struct assay_certificate {
    ASSAY_ARRAY(assay_check) checks;
    uint32_t totals[ASSAY_CHECK_NOT_APPLICABLE + 1];
    assay_text text;
    assay_arena arena;
};

static const assay_checker *checker_at(uint32_t index) {
    static const assay_checker *const tables[] = {
        assay_drawing_checks, assay_lifecycle_checks, assay_recording_checks, assay_bundle_checks,
        assay_tier_checks,    assay_pass_checks,      assay_fault_checks,
    };
    for (size_t i = 0; i < ASSAY_COUNT(tables); i++) {
        for (const assay_checker *checker = tables[i]; checker->run; checker++) {
            if (index-- == 0)
                return checker;
        }
    }
    return NULL;
}

const assay_rule *assay_rule_at(uint32_t index) {
    const assay_checker *checker = checker_at(index);
    return checker ? &checker->rule : NULL;
}

static assay_status check_desc(const assay_certify_desc *desc) {
    const assay_specimen *specimen = desc->specimen;
    if (!specimen || !specimen->make_samples || !specimen->binding || !specimen->binding->type ||
        !specimen->binding->type->name)
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT,
                          "a specimen needs `make_samples`, and a binding of a named renderer");
    if (specimen->overflow_count > ASSAY_MAX_ROWS)
        return assay_fail(desc->error, ASSAY_ERROR_LIMIT, "an overflow count is at most %d",
                          ASSAY_MAX_ROWS);
    assay_suggestion suggestion = {.typed = desc->only};
    for (uint32_t i = 0; desc->only && assay_rule_at(i); i++) {
        if (!strcmp(assay_rule_at(i)->name, desc->only))
            return ASSAY_OK;
        assay_suggestion_offer(&suggestion, assay_rule_at(i)->name);
    }
    if (suggestion.nearest)
        return assay_fail(desc->error, ASSAY_ERROR_NOT_FOUND,
                          "there is no check '%s'; did you mean '%s'?", desc->only,
                          suggestion.nearest);
    return desc->only ? assay_fail(desc->error, ASSAY_ERROR_NOT_FOUND, "there is no check '%s'",
                                   desc->only)
                      : ASSAY_OK;
}

/// Reports show pictures with straight alpha, so each is put on black first.
static assay_image keep_picture(assay_arena *arena, const assay_picture *picture) {
    assay_color *pixels = assay_arena_copy(arena, picture, sizeof *picture);
    for (size_t i = 0; pixels && i < sizeof *picture / sizeof *pixels; i++)
        pixels[i].a = UINT8_MAX;
    return pixels ? (assay_image){ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE, (uint8_t *)pixels}
                  : (assay_image){0};
}

static void describe(assay_text *text, const assay_check *check) {
    const assay_rule *rule = check->rule;
    if (check->outcome == ASSAY_CHECK_PASSED) {
        assay_text_format(text, "passed  %s\n", rule->name);
    } else if (check->outcome == ASSAY_CHECK_NOT_APPLICABLE) {
        assay_text_format(text, "n/a     %s: %s\n", rule->name, check->evidence);
    } else {
        assay_text_format(text, "FAILED  %s\n          rule: %s\n", rule->name, rule->statement);
        for (const char *line = check->evidence; *line;) {
            const int length = (int)strcspn(line, "\n");
            assay_text_format(text, "      %s %.*s\n",
                              line == check->evidence ? "evidence:" : "         ", length, line);
            line += length + (line[length] == '\n');
        }
        assay_text_format(text, "   usual cause: %s\n", rule->usual_cause);
    }
}

static bool record(assay_certificate *certificate, const assay_rule *rule,
                   const assay_trial *trial) {
    assay_check check = {rule, trial->has_verdict ? trial->outcome : ASSAY_CHECK_PASSED,
                         assay_arena_string(&certificate->arena, trial->evidence)};
    if (trial->has_pictures) {
        check.expected = keep_picture(&certificate->arena, &trial->expected);
        check.actual = keep_picture(&certificate->arena, &trial->actual);
    }
    if (!check.evidence || !ASSAY_PUSH(&certificate->checks, check))
        return false;
    certificate->totals[check.outcome]++;
    describe(&certificate->text, &check);
    return true;
}

static assay_status run_checks(const assay_certify_desc *desc, assay_trial *trial,
                               assay_certificate *certificate) {
    const uint32_t timeout_ms = desc->timeout_ms ? desc->timeout_ms : DEFAULT_TIMEOUT_MS;
    for (uint32_t i = 0; checker_at(i); i++) {
        const assay_checker *checker = checker_at(i);
        if (desc->only && strcmp(desc->only, checker->rule.name) != 0)
            continue;
        *trial = (assay_trial){.specimen = desc->specimen};
        ASSAY_TRY(assay_trial_run_apart(checker, trial, timeout_ms, desc->error));
        if (!record(certificate, &checker->rule, trial))
            return assay_fail_memory(desc->error);
    }
    const uint32_t *totals = certificate->totals;
    assay_text_format(&certificate->text, "%s: %u passed, %u failed, %u not applicable\n",
                      desc->specimen->binding->type->name, totals[ASSAY_CHECK_PASSED],
                      totals[ASSAY_CHECK_FAILED], totals[ASSAY_CHECK_NOT_APPLICABLE]);
    return certificate->text.failed ? assay_fail_memory(desc->error) : ASSAY_OK;
}

static assay_status add_plain_sprite(const assay_sample_kit *kit) {
    return kit->add(kit, &(assay_sprite){.drawable.type = &assay_sprite_class}.drawable);
}

/// The shader compiler builds its tables for the first program of a process. Drawing one frame
/// here, with none of the user's code, spares every check that.
static void warm_up(assay_trial *trial) {
    *trial = (assay_trial){.specimen = &(assay_specimen){&assay_sprite_binding, add_plain_sprite}};
    assay_rig *rig;
    if (assay_rig_open(trial, NULL, &rig) == ASSAY_OK)
        assay_rig_draw(rig, &(assay_shot){0}, NULL);
    assay_rig_free(rig);
}

assay_status assay_certify(const assay_certify_desc *desc, assay_certificate **certificate) {
    *certificate = NULL;
    ASSAY_TRY(check_desc(desc));
    assay_trial *trial =
        mmap(NULL, sizeof *trial, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED)
        return assay_fail_memory(desc->error);
    warm_up(trial);
    assay_certificate *made = ASSAY_NEW(assay_certificate);
    const assay_status status =
        made ? run_checks(desc, trial, made) : assay_fail_memory(desc->error);
    munmap(trial, sizeof *trial);
    if (status == ASSAY_OK)
        *certificate = made;
    else
        assay_certificate_destroy(made);
    return status;
}

void assay_certificate_destroy(assay_certificate *certificate) {
    if (!certificate)
        return;
    ASSAY_ARRAY_FREE(&certificate->checks);
    assay_text_free(&certificate->text);
    assay_arena_free(&certificate->arena);
    assay_free(certificate);
}

bool assay_certificate_passed(const assay_certificate *certificate) {
    return certificate && !certificate->totals[ASSAY_CHECK_FAILED];
}

const assay_check *assay_certificate_check(const assay_certificate *certificate, uint32_t index) {
    return certificate && index < certificate->checks.count ? &certificate->checks.items[index]
                                                            : NULL;
}

const char *assay_certificate_text(const assay_certificate *certificate) {
    return certificate ? assay_text_string(&certificate->text) : "the checks could not be run\n";
}
