// Makes the images and counters in reports the new goldens, where the old ones are still those that
// the reports judged.
#include "artifact.h"

/// A failed case that was chosen, and the report that it is in.
typedef struct choice {
    golden_artifact *from;
    const json_t *result;
} choice;

/// In `acceptor.offers`: the offers for a golden differ.
#define DISPUTED UINT64_MAX

typedef struct acceptor {
    golden_acceptance *acceptance;
    ASSAY_ARRAY(choice) choices;
    assay_map offers;  ///< a golden's path, and the hash of what is to replace it
    assay_map sources; ///< the path of each file that is offered, and how often it is
} acceptor;

static bool is_failure(const json_t *result) {
    return golden_result_outcome(result) >= GOLDEN_FAILED;
}

/// The golden of an assertion may have any name, and a test often runs in a build folder beside it.
static bool place_asserted(json_t *replacement) {
    const char *target = golden_relative_path(golden_member(replacement, "to"));
    return assay_has_suffix(target, ".png") && json_object_get(replacement, "was") &&
           json_object_set_new(replacement, "to", json_string(target)) == 0;
}

static assay_status note_offer(acceptor *it, golden_artifact *from, const json_t *result,
                               json_t *replacement, assay_error *error) {
    const bool is_asserted =
        json_is_true(json_object_get(result, "asserted")) && place_asserted(replacement);
    const char *name = golden_member(replacement, "from"),
               *target = golden_member(replacement, "to");
    if (!golden_stays_inside(target) || (!is_asserted && golden_file_stem_length(target) == 0) ||
        golden_evidence_kind(name) != golden_evidence_kind(target))
        return assay_fail(
            error, ASSAY_ERROR_FORMAT,
            "%s: \"%s\" is not a golden below the current folder; %s in a folder above its goldens",
            from->folder, target,
            is_asserted ? "accept the report" : "start the run that makes the report");
    ASSAY_TRY(golden_artifact_copy(from, name, NULL, error));
    const char *source = golden_artifact_path(from, name);
    const golden_fingerprint offered = golden_fingerprint_of(source);
    const char *stated = golden_member(replacement, "is");
    if (*stated && strcmp(stated, offered.text) != 0)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s: it is not the file that its run wrote",
                          source);
    const uint64_t *earlier = assay_map_find_string(&it->offers, target);
    const uint64_t hash = earlier && *earlier != offered.hash ? DISPUTED : offered.hash;
    const uint64_t *uses = assay_map_find_string(&it->sources, source);
    return assay_map_put_string(&it->offers, target, hash) &&
                   assay_map_put_string(&it->sources, source, uses ? *uses + 1 : 1)
               ? ASSAY_OK
               : assay_fail_memory(error);
}

/// Reads all that will be copied, so that a damaged report changes nothing.
static assay_status choose_cases(acceptor *it, golden_suite *suite, golden_artifact *from,
                                 assay_error *error) {
    ASSAY_TRY(golden_artifact_open(from, error));
    for (size_t at = 0; at < json_array_size(from->cases); at++) {
        const json_t *result = json_array_get(from->cases, at);
        if (!golden_suite_filter(suite, golden_member(result, "name")) || !is_failure(result))
            continue;
        const json_t *replacements = json_object_get(result, "replacements");
        for (size_t next = 0; next < json_array_size(replacements); next++)
            ASSAY_TRY(note_offer(it, from, result, json_array_get(replacements, next), error));
        if (!ASSAY_PUSH(&it->choices, (choice){from, result}))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

static bool is_same_picture(const char *a, const char *b) {
    golden_image one = {0}, other = {0};
    const bool is_same = golden_image_load(a, &one, NULL) == ASSAY_OK &&
                         golden_image_load(b, &other, NULL) == ASSAY_OK &&
                         golden_compare(&one, &other, NULL).matches;
    golden_image_destroy(&one);
    golden_image_destroy(&other);
    return is_same;
}

static bool shows_image_as_it_is(choice it, const char *name, const char *target) {
    const json_t *images = json_object_get(it.result, "images");
    for (size_t at = 0; at < json_array_size(images); at++) {
        const json_t *image = json_array_get(images, at);
        const char *expected = golden_member(image, "expected");
        if (strcmp(golden_member(image, "actual"), name) != 0)
            continue;
        return *expected ? is_same_picture(golden_artifact_path(it.from, expected), target)
                         : (golden_number(image, "pixels") > 0) == assay_path_exists(target);
    }
    return true;
}

static const json_t *stored_counter(const json_t *record, const json_t *counter) {
    const json_t *frame = golden_record_frame_at(record, golden_number(counter, "frame"));
    const char *name = golden_member(counter, "name"), *dot = strchr(name, '.');
    return dot ? json_object_get(json_object_getn(frame, name, (size_t)(dot - name)), dot + 1)
               : json_object_get(frame, name);
}

static bool shows_record_as_it_is(choice it, const char *target) {
    json_t *record;
    assay_json_load(target, &record, NULL);
    const json_t *counters = json_object_get(it.result, "counters");
    bool is_same = !record || !strstr(golden_member(it.result, "details"), ".json is missing");
    for (size_t at = 0; at < json_array_size(counters); at++) {
        const json_t *counter = json_array_get(counters, at);
        is_same &=
            json_equal(stored_counter(record, counter), json_object_get(counter, "expected"));
    }
    json_decref(record);
    return is_same;
}

/// Results of version 1 have no fingerprints, so there the test is what they show of the golden.
static bool is_as_judged(choice it, const json_t *replacement, golden_fingerprint now) {
    const char *name = golden_member(replacement, "from"),
               *target = golden_member(replacement, "to");
    if (json_object_get(replacement, "was"))
        return strcmp(golden_member(replacement, "was"), now.text) == 0;
    return golden_evidence_kind(name) == GOLDEN_FILE_IMAGE ? shows_image_as_it_is(it, name, target)
                                                           : shows_record_as_it_is(it, target);
}

static golden_file_kind kind_of_golden(const char *path) {
    return assay_has_suffix(path, ".png") ? GOLDEN_FILE_GOLDEN_IMAGE : GOLDEN_FILE_RECORD;
}

static bool is_in_place(const acceptor *it, const char *target) {
    return *assay_map_find_string(&it->offers, target) == golden_fingerprint_of(target).hash;
}

static assay_status vet_replacement(const acceptor *it, choice chosen, const json_t *replacement,
                                    assay_error *why) {
    const char *target = golden_member(replacement, "to");
    const char *source = golden_artifact_path(chosen.from, golden_member(replacement, "from"));
    const uint64_t *uses = assay_map_find_string(&it->sources, source);
    if (!uses || *uses > 1)
        return assay_fail(why, ASSAY_ERROR_CONFLICT,
                          "%s stands for the files of several runs; merge their reports again",
                          source);
    if (*assay_map_find_string(&it->offers, target) == DISPUTED)
        return assay_fail(why, ASSAY_ERROR_CONFLICT,
                          "several cases drew %s, and not alike; choose one with --filter", target);
    const golden_fingerprint now = golden_fingerprint_of(target);
    if (!is_in_place(it, target) && !is_as_judged(chosen, replacement, now))
        return assay_fail(why, ASSAY_ERROR_CONFLICT,
                          *now.text ? "%s has changed since the report was made; check again"
                                    : "%s is not there; run this in the folder that the report's "
                                      "run started in",
                          target);
    return golden_file_claim(target, kind_of_golden(target), NULL, why);
}

/// What must exist here if this is the right folder; "" if nothing is known.
static const char *landmark_of(const json_t *result) {
    const char *name = golden_member(result, "name");
    if (json_object_get(result, "goldens"))
        return golden_member(result, "landmark");
    return assay_has_suffix(name, ".json") ? name : ""; // version 1 has only a scene's name
}

static assay_status vet(const acceptor *it, choice chosen, assay_error *why) {
    const json_t *replacements = json_object_get(chosen.result, "replacements");
    if (json_array_size(replacements) == 0)
        return assay_fail(why, ASSAY_ERROR_STATE,
                          "new goldens would not make it pass; see its details in the report");
    const char *landmark = landmark_of(chosen.result);
    if (*landmark && !assay_path_exists(landmark))
        return assay_fail(
            why, ASSAY_ERROR_NOT_FOUND,
            "%s is not there; run this in the folder that the report's run started in", landmark);
    for (size_t at = 0; at < json_array_size(replacements); at++)
        ASSAY_TRY(vet_replacement(it, chosen, json_array_get(replacements, at), why));
    const char *drawn_from = golden_member(chosen.result, "drawn_from");
    if (*drawn_from && strcmp(drawn_from, golden_fingerprint_of(landmark).text) != 0)
        return assay_fail(why, ASSAY_ERROR_CONFLICT,
                          "%s is not as it was when the report was made; check again", landmark);
    return ASSAY_OK;
}

static assay_status accept_case(const acceptor *it, choice chosen, assay_error *error) {
    golden_acceptance *acceptance = it->acceptance;
    assay_error why;
    if (vet(it, chosen, &why) != ASSAY_OK) {
        acceptance->refused++;
        if (acceptance->on_refused)
            acceptance->on_refused(golden_member(chosen.result, "name"), why.message);
        return ASSAY_OK;
    }
    const json_t *replacements = json_object_get(chosen.result, "replacements");
    for (size_t at = 0; at < json_array_size(replacements); at++) {
        const json_t *replacement = json_array_get(replacements, at);
        const char *target = golden_member(replacement, "to");
        if (is_in_place(it, target))
            continue;
        ASSAY_TRY(
            golden_artifact_copy(chosen.from, golden_member(replacement, "from"), target, error));
        acceptance->written++;
        if (acceptance->on_written)
            acceptance->on_written(target);
    }
    return ASSAY_OK;
}

static assay_status accept_all(acceptor *it, golden_suite *suite, golden_artifact *reports,
                               size_t count, assay_error *error) {
    for (size_t at = 0; at < count; at++)
        ASSAY_TRY(choose_cases(it, suite, &reports[at], error));
    ASSAY_TRY(golden_suite_check_filters(suite, error));
    if (it->choices.count == 0)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                          "there is nothing to accept: no case%s failed",
                          suite->filter_count ? " that matches" : "");
    for (size_t at = 0; at < it->choices.count; at++)
        ASSAY_TRY(accept_case(it, it->choices.items[at], error));
    return ASSAY_OK;
}

assay_status golden_suite_accept(golden_suite *suite, const char *const *report_dirs,
                                 golden_acceptance *acceptance, assay_error *error) {
    const size_t count = golden_count_strings(report_dirs);
    golden_artifact *reports = assay_allocate(count, sizeof *reports);
    if (!reports)
        return assay_fail_memory(error);
    for (size_t at = 0; at < count; at++)
        reports[at].folder = report_dirs[at];
    acceptor it = {acceptance};
    const assay_status status = accept_all(&it, suite, reports, count, error);
    for (size_t at = 0; at < count; at++)
        golden_artifact_close(&reports[at]);
    assay_free(reports);
    ASSAY_ARRAY_FREE(&it.choices);
    assay_map_free(&it.offers);
    assay_map_free(&it.sources);
    return status;
}
