// Sums the counters of a case's frames by tier, and reads such sums back.
#include "golden/costs.h"

#include "state.h"

static const char record_suffix[] = GOLDEN_MARK "json";

bool golden_is_level(const char *counter) {
    static const char *const levels[] = {"gpu_bytes", "live_objects", "live_bytes", "peak_bytes"};
    for (size_t at = 0; at < ASSAY_COUNT(levels); at++)
        if (strcmp(counter, levels[at]) == 0)
            return true;
    return false;
}

/// The most expensive tier of a frame's roots; NULL if it has none.
static const char *tier_of(const json_t *frame) {
    static const char *const tiers[] = {"collect", "select", "patch", "replay"};
    json_t *roots = json_object_get(frame, "tiers");
    for (size_t rank = 0; rank < ASSAY_COUNT(tiers); rank++) {
        for (void *at = json_object_iter(roots); at; at = json_object_iter_next(roots, at)) {
            if (strcmp(golden_member(roots, json_object_iter_key(at)), tiers[rank]) != 0)
                continue;
            const bool is_cheapest = rank + 1 == ASSAY_COUNT(tiers);
            return is_cheapest && golden_number(frame, "entry_replays") > 0 ? "entry-replay"
                                                                            : tiers[rank];
        }
    }
    return NULL;
}

static bool add_figure(json_t *sums, const char *name, json_int_t value) {
    const json_int_t so_far = golden_number(sums, name);
    json_int_t sum = ASSAY_MAX(so_far, value);
    if (!golden_is_level(name) && __builtin_add_overflow(so_far, value, &sum))
        sum = INT64_MAX;
    return json_object_set_new(sums, name, json_integer(sum)) == 0;
}

static bool add_frame(json_t *costs, const char *tier, json_t *frame) {
    if (!json_object_get(costs, tier))
        json_object_set_new(costs, tier, json_object());
    json_t *sums = json_object_get(costs, tier);
    bool has_room = add_figure(sums, "frames", 1);
    for (void *at = json_object_iter(frame); at; at = json_object_iter_next(frame, at)) {
        const json_t *value = json_object_iter_value(at);
        if (json_is_integer(value) && strcmp(json_object_iter_key(at), "frame") != 0)
            has_room &= add_figure(sums, json_object_iter_key(at), json_integer_value(value));
    }
    return has_room;
}

json_t *golden_costs_of(const json_t *frames) {
    json_t *costs = json_object();
    for (size_t at = 0; at < json_array_size(frames); at++) {
        json_t *frame = json_array_get(frames, at);
        const char *tier = tier_of(frame);
        if (!add_frame(costs, GOLDEN_ALL_TIERS, frame) ||
            (tier && !add_frame(costs, tier, frame))) {
            json_decref(costs);
            return NULL;
        }
    }
    return costs;
}

typedef struct reading {
    golden_cost_visitor *visit;
    void *user;
    assay_error *error;
    size_t cases;
} reading;

static assay_status visit_costs(reading *it, golden_cost cost, json_t *costs) {
    it->cases++;
    if (json_object_size(costs) == 0)
        return it->visit(it->user, &cost);
    for (void *tier = json_object_iter(costs); tier; tier = json_object_iter_next(costs, tier)) {
        json_t *sums = json_object_iter_value(tier);
        cost.tier = json_object_iter_key(tier);
        cost.frames = (uint64_t)golden_number(sums, "frames");
        for (void *at = json_object_iter(sums); at; at = json_object_iter_next(sums, at)) {
            const json_t *value = json_object_iter_value(at);
            cost.counter = json_object_iter_key(at);
            if (!json_is_integer(value) || json_integer_value(value) < 0 || cost.frames == 0)
                return assay_fail(it->error, ASSAY_ERROR_FORMAT,
                                  "%s: %s: expected a count over one frame or more", cost.name,
                                  cost.counter);
            cost.value = (uint64_t)json_integer_value(value);
            ASSAY_TRY(it->visit(it->user, &cost));
        }
    }
    return ASSAY_OK;
}

static assay_status visit_frames(reading *it, golden_cost cost, const json_t *frames) {
    json_t *costs = golden_costs_of(frames);
    const assay_status status = costs ? visit_costs(it, cost, costs) : assay_fail_memory(it->error);
    json_decref(costs);
    return status;
}

/// Results of version 1 have the frames of failed cases, and no figure of the others.
static assay_status visit_result(reading *it, const json_t *result) {
    const golden_cost cost = {golden_member(result, "name"), golden_result_subject(result)};
    json_t *costs = json_object_get(result, "costs");
    return costs ? visit_costs(it, cost, costs)
                 : visit_frames(it, cost, json_object_get(result, "frames"));
}

static assay_status read_results(reading *it, const char *path) {
    json_t *results;
    ASSAY_TRY(assay_json_load(path, &results, it->error));
    const json_t *cases = json_object_get(results, "cases");
    const json_int_t version = golden_number(results, "version");
    assay_status status = ASSAY_OK;
    if (version > GOLDEN_FORMAT_VERSION)
        status = assay_fail(it->error, ASSAY_ERROR_UNSUPPORTED, "version %lld needs a newer Assay",
                            version);
    else if (version < 1 || !json_is_array(cases))
        status =
            assay_fail(it->error, ASSAY_ERROR_FORMAT,
                       "it is neither results, with a \"version\" and \"cases\", nor a golden");
    for (size_t at = 0; status == ASSAY_OK && at < json_array_size(cases); at++)
        status = visit_result(it, json_array_get(cases, at));
    json_decref(results);
    return assay_fail_within(it->error, status, "%s", path);
}

static assay_status read_record(reading *it, const char *path) {
    char *stem = assay_format("%.*s", (int)(strlen(path) - strlen(record_suffix)), path);
    if (!stem)
        return assay_fail_memory(it->error);
    json_t *record;
    assay_status status = golden_record_load(stem, &record, it->error);
    if (status == ASSAY_OK)
        status = visit_frames(it, (golden_cost){stem, stem}, json_object_get(record, "frames"));
    json_decref(record);
    assay_free(stem);
    return status;
}

static assay_status read_goldens(reading *it, const char *folder) {
    assay_paths records = {0};
    assay_status status = assay_folder_list(folder, record_suffix, &records, it->error);
    for (size_t at = 0; status == ASSAY_OK && at < records.count; at++)
        status = read_record(it, records.items[at]);
    assay_paths_free(&records);
    return status;
}

/// A folder with goldens is read for those, even if a run has left its results there.
static assay_status read_folder(reading *it, const char *folder) {
    ASSAY_TRY(read_goldens(it, folder));
    char *results = assay_format("%s/" GOLDEN_RESULTS_FILE, folder);
    assay_status status = results ? ASSAY_OK : assay_fail_memory(it->error);
    if (results && it->cases == 0 && assay_path_exists(results))
        status = read_results(it, results);
    assay_free(results);
    return status;
}

assay_status golden_costs_read(const char *path, golden_cost_visitor *visit, void *user,
                               assay_error *error) {
    reading it = {visit, user, error};
    if (assay_is_folder(path))
        ASSAY_TRY(read_folder(&it, path));
    else
        ASSAY_TRY((assay_has_suffix(path, record_suffix) ? read_record : read_results)(&it, path));
    return it.cases > 0
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                            "%s: there are no goldens and no results of cases in it", path);
}
