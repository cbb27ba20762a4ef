// A suite: which cases it selects, and the results that it gathers and writes.
#include "state.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <xxhash.h>

const char *golden_outcome_name(golden_outcome outcome) {
    static const char *const names[GOLDEN_OUTCOME_COUNT] = {"passed", "updated", "skipped",
                                                            "failed", "broken"};
    return (unsigned)outcome < GOLDEN_OUTCOME_COUNT ? names[outcome] : "unknown";
}

const char *golden_member(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

golden_outcome golden_result_outcome(const json_t *result) {
    golden_outcome outcome = GOLDEN_PASSED;
    while (outcome < GOLDEN_OUTCOME_COUNT &&
           strcmp(golden_member(result, "outcome"), golden_outcome_name(outcome)) != 0)
        outcome++;
    return outcome;
}

/// Replaces a string that is set by a copy, formatted as `format`.
static bool keep(golden_suite *suite, const char **string, const char *format) {
    if (!*string)
        return true;
    *string = assay_arena_format(&suite->strings, format, *string);
    return *string != NULL;
}

assay_status golden_suite_create(const golden_suite_desc *desc, golden_suite **suite,
                                 assay_error *error) {
    *suite = NULL;
    if (desc->shard_count > 0 && desc->shard_index >= desc->shard_count)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "there is no shard %u among %u",
                          desc->shard_index, desc->shard_count);
    golden_suite *made = ASSAY_NEW(golden_suite);
    if (!made)
        return assay_fail_memory(error);
    pthread_mutex_init(&made->lock, NULL);
    golden_suite_desc *kept = &made->desc;
    *kept = *desc;
    kept->name = desc->name ? desc->name : "assay";
    if (!keep(made, &kept->name, "%s") || !keep(made, &kept->report_dir, "%s") ||
        !keep(made, &kept->junit_file, "%s") || !keep(made, &kept->json_file, "%s") ||
        !keep(made, &kept->filter, "*%s*") || !keep(made, &kept->update_hint, "%s")) {
        golden_suite_destroy(made);
        return assay_fail_memory(error);
    }
    *suite = made;
    return ASSAY_OK;
}

void golden_suite_destroy(golden_suite *suite) {
    if (!suite)
        return;
    for (size_t at = 0; at < suite->results.count; at++)
        json_decref(suite->results.items[at]);
    ASSAY_ARRAY_FREE(&suite->results);
    assay_map_free(&suite->used);
    assay_arena_free(&suite->strings);
    pthread_mutex_destroy(&suite->lock);
    assay_free(suite);
}

bool golden_suite_selects(const golden_suite *suite, const char *name) {
    const golden_suite_desc *desc = &suite->desc;
    if (desc->filter && fnmatch(desc->filter, name, 0) != 0)
        return false;
    return desc->shard_count == 0 ||
           XXH3_64bits(name, strlen(name)) % desc->shard_count == desc->shard_index;
}

bool golden_suite_add(golden_suite *suite, json_t *result) {
    pthread_mutex_lock(&suite->lock);
    const bool added = result && ASSAY_PUSH(&suite->results, result);
    suite->lost_a_result |= !added;
    pthread_mutex_unlock(&suite->lock);
    if (!added)
        json_decref(result);
    return added;
}

assay_status golden_write_text(const char *path, assay_text *text, assay_error *error) {
    const assay_status status = text->failed
                                    ? assay_fail_memory(error)
                                    : assay_file_write(path, text->data, text->length, error);
    assay_text_free(text);
    return status;
}

static int by_name(const void *a, const void *b) {
    return strcmp(golden_member(*(json_t *const *)a, "name"),
                  golden_member(*(json_t *const *)b, "name"));
}

/// The whole of results.json, in an order that threads and shards do not change; or NULL.
static json_t *gather(golden_suite *suite, golden_totals *totals) {
    if (suite->results.count > 1)
        qsort(suite->results.items, suite->results.count, sizeof(json_t *), by_name);
    json_t *cases = json_array(), *counts = json_object();
    bool failed = suite->lost_a_result;
    for (size_t at = 0; at < suite->results.count; at++) {
        totals->cases[golden_result_outcome(suite->results.items[at])]++;
        failed |= json_array_append(cases, suite->results.items[at]) != 0;
    }
    for (golden_outcome outcome = 0; outcome < GOLDEN_OUTCOME_COUNT; outcome++)
        failed |= json_object_set_new(counts, golden_outcome_name(outcome),
                                      json_integer(totals->cases[outcome])) != 0;
    json_t *results =
        json_pack("{si so so so}", "version", GOLDEN_FORMAT_VERSION, "name",
                  assay_json_text(suite->desc.name), "totals", counts, "cases", cases);
    if (!failed)
        return results;
    json_decref(results);
    return NULL;
}

static assay_status write_reports(golden_suite *suite, json_t *results, const golden_totals *totals,
                                  assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    if (desc->json_file)
        ASSAY_TRY(assay_json_save(desc->json_file, results, error));
    if (desc->junit_file)
        ASSAY_TRY(golden_write_junit(desc->junit_file, results, error));
    const bool has_failure = totals->cases[GOLDEN_FAILED] + totals->cases[GOLDEN_BROKEN] > 0;
    if (!desc->report_dir || (desc->report_only_failures && !has_failure))
        return ASSAY_OK;
    const char *path =
        assay_arena_format(&suite->strings, "%s/" GOLDEN_RESULTS_FILE, desc->report_dir);
    ASSAY_TRY(path ? assay_json_save(path, results, error) : assay_fail_memory(error));
    return golden_write_html(desc->report_dir, results, error);
}

assay_status golden_suite_finish(golden_suite *suite, golden_totals *totals, assay_error *error) {
    *totals = (golden_totals){0};
    json_t *results = gather(suite, totals);
    const assay_status status =
        results ? write_reports(suite, results, totals, error) : assay_fail_memory(error);
    json_decref(results);
    return status;
}
