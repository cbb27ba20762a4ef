// Runs every check on a specimen, and keeps the results.
#include "trial.h"

#include "assay/renderer.h"
#include "base/text.h"

#include <sys/mman.h>

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    /// So many checks run side by side. Their results are taken in order.
    LANES = 4,
};

struct assay_certificate {
    ASSAY_ARRAY(assay_check) checks;
    uint32_t totals[ASSAY_CHECK_WAIVED + 1];
    assay_image portrait;
    uint64_t portrait_hash;
    assay_text text;
    assay_arena arena;
};

/// What the checks' processes share with this one.
typedef struct shared_results {
    assay_trial trials[LANES];
    assay_portrait portrait;
} shared_results;

static const assay_checker *checker_at(uint32_t index) {
    static const assay_checker *const tables[] = {
        assay_portrait_checks,  assay_drawing_checks,   assay_placement_checks, assay_snap_checks,
        assay_color_checks,     assay_texture_checks,   assay_batching_checks,  assay_state_checks,
        assay_lifecycle_checks, assay_recording_checks, assay_bundle_checks,    assay_tier_checks,
        assay_timeline_checks,  assay_pass_checks,      assay_fault_checks,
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
    uint32_t unknown = specimen->ignores;
    for (uint32_t i = 0; checker_at(i); i++)
        unknown &= ~(uint32_t)checker_at(i)->property;
    if (unknown)
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT,
                          "the specimen ignores %#x, which is no assay_property", unknown);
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

/// Lays pictures out in columns of `rows`. Reports take alpha as straight, so each is put on black.
static assay_image keep_pictures(assay_arena *arena, const assay_picture *pictures,
                                 uint32_t columns, uint32_t rows) {
    enum {
        SIDE = ASSAY_PICTURE_SIDE
    };
    const uint32_t width = columns * SIDE, height = rows * SIDE;
    assay_color *pixels = ASSAY_ARENA_NEW(arena, assay_color, width * height);
    for (uint32_t y = 0; pixels && y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            pixels[y * width + x] = pictures[x / SIDE * rows + y / SIDE].pixels[y % SIDE][x % SIDE];
            pixels[y * width + x].a = UINT8_MAX;
        }
    }
    return pixels ? (assay_image){width, height, (uint8_t *)pixels} : (assay_image){0};
}

static void describe(assay_text *text, const assay_check *check) {
    const assay_rule *rule = check->rule;
    if (check->outcome == ASSAY_CHECK_PASSED) {
        assay_text_format(text, "passed  %s\n", rule->name);
    } else if (check->outcome == ASSAY_CHECK_NOT_APPLICABLE) {
        assay_text_format(text, "n/a     %s: %s\n", rule->name, check->evidence);
    } else if (check->outcome == ASSAY_CHECK_WAIVED) {
        assay_text_format(text, "waived  %s: not honoured, %s\n", rule->name, check->evidence);
    } else {
        assay_text_format(text, "FAILED  %s\n          rule: %s\n", rule->name, rule->statement);
        for (const char *line = check->evidence; *line;) {
            const int length = (int)strcspn(line, "\n");
            assay_text_format(text, "      %s %.*s\n",
                              line == check->evidence ? "evidence:" : "         ", length, line);
            line += length + (line[length] == '\n');
        }
        assay_text_format(text, "   usual cause: %s\n", rule->usual_cause);
        if (check->scene)
            assay_text_format(text, "         scene: %s\n", check->scene);
    }
}

static bool record(assay_certificate *certificate, const assay_rule *rule,
                   const assay_trial *trial) {
    assay_check check = {rule, trial->has_verdict ? trial->outcome : ASSAY_CHECK_PASSED,
                         assay_arena_string(&certificate->arena, trial->evidence)};
    if (trial->has_pictures) {
        check.expected = keep_pictures(&certificate->arena, &trial->expected, 1, 1);
        check.actual = keep_pictures(&certificate->arena, &trial->actual, 1, 1);
    }
    if (check.outcome == ASSAY_CHECK_FAILED && *trial->scene)
        check.scene = assay_arena_string(&certificate->arena, trial->scene);
    if (!check.evidence || !ASSAY_PUSH(&certificate->checks, check))
        return false;
    certificate->totals[check.outcome]++;
    describe(&certificate->text, &check);
    return true;
}

/// A check that has been started. One whose property is waived has no process.
typedef struct lane {
    const assay_checker *checker;
    assay_trial *trial;
    assay_trial_process process;
} lane;

static assay_status start_check(const assay_certify_desc *desc, const assay_checker *checker,
                                assay_portrait *portrait, lane *own) {
    *own->trial = (assay_trial){desc->specimen, desc->seed,
                                desc->timeout_ms ? desc->timeout_ms : DEFAULT_TIMEOUT_MS, portrait,
                                checker->property};
    if (assay_trial_honours(own->trial, checker->property))
        ASSAY_TRY(assay_trial_start(checker->run, own->trial, &own->process, desc->error));
    own->checker = checker;
    return ASSAY_OK;
}

static void waive(assay_trial *trial) {
    assay_text who = {0};
    for (uint32_t i = 0; i < ASSAY_MAX_SAMPLES; i++) {
        if (trial->excused >> i & 1)
            assay_text_format(&who, "%ssample %u", who.length ? ", " : "", i);
    }
    trial->has_verdict = true;
    trial->outcome = ASSAY_CHECK_WAIVED;
    assay_trial_note(trial, who.length ? "by %s, as declared; any others passed" : "%sas declared",
                     assay_text_string(&who));
    assay_text_free(&who);
}

/// Empties a lane. False if there is no room for its result.
static bool finish_check(lane *own, assay_certificate *certificate) {
    const lane ended = *own;
    *own = (lane){.trial = own->trial};
    if (!ended.checker)
        return true;
    if (ended.process.id)
        assay_trial_await(ended.trial, ended.process);
    if (!ended.process.id || (ended.trial->excused && !ended.trial->has_verdict))
        waive(ended.trial);
    return record(certificate, &ended.checker->rule, ended.trial);
}

static assay_status run_checks(const assay_certify_desc *desc, shared_results *shared,
                               assay_certificate *certificate) {
    lane lanes[LANES];
    for (size_t i = 0; i < LANES; i++)
        lanes[i] = (lane){.trial = &shared->trials[i]};
    assay_status status = ASSAY_OK;
    bool has_room = true;
    uint32_t started = 0;
    for (uint32_t i = 0; status == ASSAY_OK && checker_at(i); i++) {
        if (desc->only && strcmp(desc->only, checker_at(i)->rule.name) != 0)
            continue;
        lane *next = &lanes[started++ % LANES];
        has_room &= finish_check(next, certificate);
        status = start_check(desc, checker_at(i), &shared->portrait, next);
    }
    for (uint32_t i = 0; i < LANES; i++)
        has_room &= finish_check(&lanes[(started + i) % LANES], certificate);
    return status != ASSAY_OK || has_room ? status : assay_fail_memory(desc->error);
}

static assay_status conclude(const assay_certify_desc *desc, shared_results *shared,
                             assay_certificate *certificate) {
    ASSAY_TRY(run_checks(desc, shared, certificate));
    const assay_portrait *portrait = &shared->portrait;
    if (portrait->sample_count && portrait->sample_count <= ASSAY_MAX_SAMPLES) {
        certificate->portrait = keep_pictures(&certificate->arena, portrait->pictures[0],
                                              portrait->sample_count, ASSAY_PORTRAIT_POSES);
        certificate->portrait_hash = portrait->hash;
    }
    const uint32_t *totals = certificate->totals;
    assay_text_format(&certificate->text, "%s: %u passed, %u failed, %u not applicable",
                      desc->specimen->binding->type->name, totals[ASSAY_CHECK_PASSED],
                      totals[ASSAY_CHECK_FAILED], totals[ASSAY_CHECK_NOT_APPLICABLE]);
    if (totals[ASSAY_CHECK_WAIVED])
        assay_text_format(&certificate->text, ", %u waived", totals[ASSAY_CHECK_WAIVED]);
    assay_text_add(&certificate->text, "\n");
    return certificate->text.failed ? assay_fail_memory(desc->error) : ASSAY_OK;
}

assay_status assay_certify(const assay_certify_desc *desc, assay_certificate **certificate) {
    *certificate = NULL;
    ASSAY_TRY(check_desc(desc));
    shared_results *shared = assay_share_memory(sizeof *shared);
    if (!shared)
        return assay_fail_memory(desc->error);
    assay_certificate *made = ASSAY_NEW(assay_certificate);
    const assay_status status =
        made ? conclude(desc, shared, made) : assay_fail_memory(desc->error);
    munmap(shared, sizeof *shared);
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

const assay_image *assay_certificate_portrait(const assay_certificate *certificate,
                                              uint64_t *hash) {
    if (!certificate || !certificate->portrait.pixels)
        return NULL;
    *hash = certificate->portrait_hash;
    return &certificate->portrait;
}

const char *assay_certificate_text(const assay_certificate *certificate) {
    return certificate ? assay_text_string(&certificate->text) : "the checks could not be run\n";
}
