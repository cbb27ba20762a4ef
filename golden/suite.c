// A suite: its life, and the results that it gathers.
#include "state.h"

#include <stdlib.h>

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

const char *golden_result_subject(const json_t *result) {
    return golden_member(result, json_object_get(result, "goldens") ? "goldens" : "name");
}

size_t golden_count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

/// Replaces a string that is set by a copy, formatted as `format`.
static bool keep(golden_suite *suite, const char **string, const char *format) {
    if (!*string)
        return true;
    *string = assay_arena_format(&suite->strings, format, *string);
    return *string != NULL;
}

static bool keep_list(golden_suite *suite, const char *const **list) {
    const size_t count = golden_count_strings(*list);
    const char **kept = ASSAY_ARENA_NEW(&suite->strings, const char *, count + 1);
    for (size_t at = 0; kept && at < count; at++)
        if (!(kept[at] = assay_arena_string(&suite->strings, (*list)[at])))
            return false;
    *list = kept;
    return kept != NULL;
}

static bool keep_filters(golden_suite *suite) {
    golden_suite_desc *desc = &suite->desc;
    const size_t patterns = golden_count_strings(desc->filters);
    const size_t count = patterns + golden_count_strings(desc->cases);
    suite->filters = ASSAY_ARENA_NEW(&suite->strings, golden_filter, count + 1);
    if (!suite->filters || !keep_list(suite, &desc->filters) || !keep_list(suite, &desc->cases))
        return false;
    for (size_t at = 0; at < count; at++) {
        suite->filters[at] = at < patterns ? (golden_filter){desc->filters[at], desc->filters[at]}
                                           : (golden_filter){desc->cases[at - patterns]};
        if (!keep(suite, &suite->filters[at].pattern, "*%s*"))
            return false;
    }
    suite->filter_count = count;
    return true;
}

static bool keep_desc(golden_suite *suite, const golden_suite_desc *desc) {
    golden_suite_desc *kept = &suite->desc;
    *kept = *desc;
    kept->name = desc->name ? desc->name : "assay";
    suite->results_file = suite->page_file = desc->report_dir;
    return keep(suite, &kept->name, "%s") && keep(suite, &kept->report_dir, "%s") &&
           keep(suite, &kept->junit_file, "%s") && keep(suite, &kept->json_file, "%s") &&
           keep(suite, &kept->summary_file, "%s") && keep(suite, &kept->update_hint, "%s") &&
           keep_list(suite, &kept->inputs) &&
           keep(suite, &suite->results_file, "%s/" GOLDEN_RESULTS_FILE) &&
           keep(suite, &suite->page_file, "%s/index.html") && keep_filters(suite);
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
    const assay_status status =
        keep_desc(made, desc) ? golden_outputs_open(made, error) : assay_fail_memory(error);
    if (status == ASSAY_OK)
        *suite = made;
    else
        golden_suite_destroy(made);
    return status;
}

void golden_suite_destroy(golden_suite *suite) {
    if (!suite)
        return;
    for (size_t at = 0; at < suite->results.count; at++)
        json_decref(suite->results.items[at]);
    ASSAY_ARRAY_FREE(&suite->results);
    assay_text_free(&suite->faults);
    assay_text_free(&suite->causes);
    assay_free(suite->recalled.stem);
    json_decref(suite->recalled.record);
    assay_map_free(&suite->used);
    assay_arena_free(&suite->strings);
    pthread_mutex_destroy(&suite->lock);
    assay_free(suite);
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
    json_t *part = suite->desc.shard_count ? golden_roll_part(suite) : NULL;
    failed |= suite->desc.shard_count && !part;
    json_t *results = json_pack("{si so so so* so}", "version", GOLDEN_FORMAT_VERSION, "name",
                                assay_json_text(suite->desc.name), "totals", counts, "part", part,
                                "cases", cases);
    if (!failed && golden_group_causes(results, &suite->causes))
        return results;
    json_decref(results);
    return NULL;
}

assay_status golden_suite_finish(golden_suite *suite, golden_totals *totals, assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    golden_roll_close(suite);
    *totals = (golden_totals){.faults = assay_text_string(&suite->faults)};
    json_t *results = gather(suite, totals);
    totals->causes = assay_text_string(&suite->causes);
    // A fault alone, such as a mistyped path, does not push out a report that is yet to be
    // accepted.
    const bool has_failure =
        totals->cases[GOLDEN_FAILED] + totals->cases[GOLDEN_BROKEN] > (*totals->faults ? 1 : 0);
    totals->has_report = desc->report_dir && (has_failure || !desc->report_only_failures);
    const assay_status status = results ? golden_outputs_write(suite, results, has_failure, error)
                                        : assay_fail_memory(error);
    json_decref(results);
    return status;
}
