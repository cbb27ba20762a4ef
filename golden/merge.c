// Joins the reports of several runs, and holds their shards against the set that they came from.
#include "artifact.h"

#include <stdlib.h>

/// What a sharded report says that it is.
typedef struct part {
    const char *folder, *set;
    json_int_t shard, shards;
} part;

typedef struct merger {
    golden_suite *suite;
    golden_artifact *from;
    const char *case_folder; ///< where the evidence of the case in hand goes
    assay_map reports;       ///< the identity of each results.json
    assay_map names;         ///< of the cases so far, with the latest number that a namesake got
    assay_map claims;        ///< "name\ngoldens" of those that have goldens
    ASSAY_ARRAY(part) parts;
    assay_arena strings;
} merger;

static assay_status move_evidence(void *merging, json_t *holder, const char *key,
                                  assay_error *error) {
    merger *it = merging;
    const char *old = golden_member(holder, key);
    const char *name =
        assay_arena_format(&it->strings, "%s/%s", it->case_folder, assay_path_name(old));
    const char *target =
        name ? assay_arena_format(&it->strings, "%s/%s", it->suite->desc.report_dir, name) : NULL;
    if (!target)
        return assay_fail_memory(error);
    ASSAY_TRY(golden_file_claim(target, golden_evidence_kind(target), NULL, error));
    ASSAY_TRY(golden_artifact_copy(it->from, old, target, error));
    return json_object_set_new(holder, key, assay_json_text(name)) ? assay_fail_memory(error)
                                                                   : ASSAY_OK;
}

/// Runs of one program share a name unless they were given one. The later ones get a number.
static const char *name_apart(merger *it, const char *given) {
    const char *name = given;
    while (name && assay_map_find_string(&it->names, name))
        name = assay_arena_format(&it->strings, "%s (%u)", given,
                                  (unsigned)++*assay_map_find_string(&it->names, given));
    return name && assay_map_put_string(&it->names, name, 1) ? name : NULL;
}

static assay_status claim_goldens(merger *it, const json_t *result, assay_error *error) {
    const char *name = golden_member(result, "name"), *goldens = golden_member(result, "goldens");
    if (!*goldens)
        return ASSAY_OK;
    const char *claim = assay_arena_format(&it->strings, "%s\n%s", name, goldens);
    if (claim && assay_map_find_string(&it->claims, claim))
        return assay_fail(error, ASSAY_ERROR_CONFLICT,
                          "%s: the case %s is in an earlier report too; tell runs of one program "
                          "apart with --name",
                          it->from->folder, name);
    return claim && assay_map_put_string(&it->claims, claim, 0) ? ASSAY_OK
                                                                : assay_fail_memory(error);
}

static assay_status take_case(merger *it, json_t *result, assay_error *error) {
    ASSAY_TRY(claim_goldens(it, result, error));
    const char *name = name_apart(it, golden_member(result, "name"));
    it->case_folder = name ? golden_evidence_folder(&it->strings, name) : NULL;
    if (!it->case_folder || json_object_set_new(result, "name", assay_json_text(name)) != 0)
        return assay_fail_memory(error);
    if (it->suite->desc.report_dir)
        ASSAY_TRY(golden_visit_evidence(result, move_evidence, it, error));
    return golden_suite_add(it->suite, json_incref(result)) ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status take_part(merger *it, const json_t *stated, assay_error *error) {
    const part given = {it->from->folder,
                        assay_arena_string(&it->strings, golden_member(stated, "set")),
                        golden_number(stated, "shard"), golden_number(stated, "shards")};
    if (!given.set)
        return assay_fail_memory(error);
    for (size_t at = 0; at < it->parts.count; at++) {
        const part *other = &it->parts.items[at];
        if (strcmp(other->set, given.set) != 0)
            continue;
        if (other->shards != given.shards)
            return assay_fail(error, ASSAY_ERROR_CONFLICT,
                              "%s is shard %lld/%lld, and %s is shard %lld/%lld of the same cases",
                              other->folder, other->shard, other->shards, given.folder, given.shard,
                              given.shards);
        if (other->shard == given.shard)
            return assay_fail(error, ASSAY_ERROR_CONFLICT, "%s and %s are both shard %lld/%lld",
                              other->folder, given.folder, given.shard, given.shards);
    }
    return ASSAY_PUSH(&it->parts, given) ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status take_report(merger *it, assay_error *error) {
    ASSAY_TRY(golden_artifact_open(it->from, error));
    golden_file_identity identity = {0};
    golden_identify(it->from->path, &identity);
    if (assay_map_find(&it->reports, &identity, sizeof identity))
        return assay_fail(error, ASSAY_ERROR_CONFLICT, "%s is given twice", it->from->folder);
    if (!assay_map_put(&it->reports, &identity, sizeof identity, 0))
        return assay_fail_memory(error);
    const json_t *stated = json_object_get(it->from->results, "part");
    if (stated)
        ASSAY_TRY(take_part(it, stated, error));
    for (size_t at = 0; at < json_array_size(it->from->cases); at++)
        ASSAY_TRY(take_case(it, json_array_get(it->from->cases, at), error));
    return ASSAY_OK;
}

static int by_set_and_shard(const void *a, const void *b) {
    const part *one = a, *other = b;
    const int order = strcmp(one->set, other->set);
    return order ? order : (one->shard > other->shard) - (one->shard < other->shard);
}

static void report_gap(const merger *it, const part *beside, json_int_t first, json_int_t last) {
    if (first == last)
        golden_suite_fault(it->suite, "shard %lld/%lld is missing from the set that %s is part of",
                           first, beside->shards, beside->folder);
    else if (first < last)
        golden_suite_fault(
            it->suite, "shards %lld to %lld of %lld are missing from the set that %s is part of",
            first, last, beside->shards, beside->folder);
}

static void require_whole_sets(merger *it) {
    const part *parts = it->parts.items;
    const size_t count = it->parts.count, faults = it->suite->faults.length;
    if (count > 1)
        qsort(it->parts.items, count, sizeof *parts, by_set_and_shard);
    size_t sets = 0;
    for (size_t at = 0; at < count; at++) {
        const bool is_first = at == 0 || strcmp(parts[at - 1].set, parts[at].set) != 0;
        const bool is_last = at + 1 == count || strcmp(parts[at + 1].set, parts[at].set) != 0;
        sets += is_first;
        report_gap(it, &parts[at], is_first ? 1 : parts[at - 1].shard + 1, parts[at].shard - 1);
        if (is_last && parts[at].shard < parts[at].shards)
            report_gap(it, &parts[at], parts[at].shard + 1, parts[at].shards);
    }
    if (sets > 1 && it->suite->faults.length > faults)
        golden_suite_fault(it->suite,
                           "the reports are of %zu different sets: all shards of one must be given "
                           "the same scene files and filters",
                           sets);
}

assay_status golden_suite_merge(golden_suite *suite, const char *const *report_dirs,
                                assay_error *error) {
    merger it = {suite};
    assay_status status = ASSAY_OK;
    for (; *report_dirs && status != ASSAY_ERROR_MEMORY; report_dirs++) {
        golden_artifact from = {*report_dirs};
        assay_error cause;
        it.from = &from;
        status = take_report(&it, &cause);
        if (status != ASSAY_OK)
            golden_suite_fault(suite, "%s", cause.message);
        golden_artifact_close(&from);
    }
    require_whole_sets(&it);
    assay_map_free(&it.reports);
    assay_map_free(&it.names);
    assay_map_free(&it.claims);
    ASSAY_ARRAY_FREE(&it.parts);
    assay_arena_free(&it.strings);
    return status == ASSAY_ERROR_MEMORY ? assay_fail_memory(error) : ASSAY_OK;
}
