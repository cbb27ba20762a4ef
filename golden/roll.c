// The roll of a suite: which cases it was asked for, and whether its results earn a pass.
//
// A pass is earned only if all that was asked for was checked. Whatever stands against that, and is
// no single case's doing, is a fault of the suite, and ends up as one more broken case.
#include "state.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <xxhash.h>

void golden_suite_fault(golden_suite *suite, const char *format, ...) {
    pthread_mutex_lock(&suite->lock);
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&suite->faults, format, arguments);
    va_end(arguments);
    assay_text_add(&suite->faults, "\n");
    pthread_mutex_unlock(&suite->lock);
}

bool golden_suite_filter(golden_suite *suite, const char *name) {
    bool is_chosen = suite->filter_count == 0;
    assay_arena strings = {0};
    const char *folder = *suite->desc.cases ? golden_evidence_folder(&strings, name) : NULL;
    for (golden_filter *it = suite->filters; it < suite->filters + suite->filter_count; it++)
        if (it->pattern ? fnmatch(it->pattern, name, 0) == 0
                        : !strcmp(it->given, name) || (folder && !strcmp(it->given, folder)))
            is_chosen = it->has_matched = true;
    assay_arena_free(&strings);
    return is_chosen;
}

bool golden_suite_enlist(golden_suite *suite, const char *name, const char *key) {
    const golden_suite_desc *desc = &suite->desc;
    if (!golden_suite_filter(suite, name))
        return false;
    if (desc->shard_count == 0)
        return true;
    // A sum, so that the order of the cases does not matter.
    const golden_fingerprint contents = golden_fingerprint_of(name);
    suite->set +=
        XXH3_64bits_withSeed(contents.text, strlen(contents.text), XXH3_64bits(key, strlen(key)));
    return XXH3_64bits(key, strlen(key)) % desc->shard_count == desc->shard_index;
}

assay_status golden_suite_check_filters(const golden_suite *suite, assay_error *error) {
    for (size_t at = 0; at < suite->filter_count; at++)
        if (!suite->filters[at].has_matched)
            return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "no case matches \"%s\"",
                              suite->filters[at].given);
    return ASSAY_OK;
}

json_t *golden_roll_part(const golden_suite *suite) {
    return json_pack("{so sI sI}", "set", json_sprintf("%016" PRIx64, suite->set), "shard",
                     (json_int_t)suite->desc.shard_index + 1, "shards",
                     (json_int_t)suite->desc.shard_count);
}

static bool has_checked_any(const golden_suite *suite) {
    for (size_t at = 0; at < suite->results.count; at++)
        if (golden_result_outcome(suite->results.items[at]) != GOLDEN_SKIPPED)
            return true;
    return false;
}

void golden_roll_close(golden_suite *suite) {
    assay_error error;
    if (suite->faults.length == 0 && golden_suite_check_filters(suite, &error) != ASSAY_OK)
        golden_suite_fault(suite, "%s", error.message);
    // One shard of several may well be empty. Their merge may not.
    if (suite->faults.length == 0 && suite->desc.shard_count <= 1 && !has_checked_any(suite))
        golden_suite_fault(suite, "nothing was checked%s",
                           suite->results.count ? ": every case was skipped" : "");
    suite->lost_a_result |= suite->faults.failed;
    if (suite->faults.length > 0)
        golden_suite_add(suite, json_pack("{so ss so}", "name", assay_json_text(suite->desc.name),
                                          "outcome", golden_outcome_name(GOLDEN_BROKEN), "details",
                                          assay_json_text(suite->faults.data)));
}
