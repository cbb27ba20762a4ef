// Reads the report folder of another run, to merge it or to accept its images.
//
// The folder may have been downloaded, so no path in it is trusted to stay where it should.
#include "state.h"

#include "formats/image.h"

typedef struct artifact {
    const char *folder;
    json_t *results;
    const json_t *cases;
    assay_arena strings;
} artifact;

static bool stays_inside(const char *path) {
    return *path && *path != '/' && strncmp(path, "../", 3) != 0 && !strstr(path, "/../");
}

/// Visits the files of the report that a result names, until one fails.
typedef assay_status file_action(artifact *from, const char *name, const char *into,
                                 assay_error *error);

static assay_status for_each_file(artifact *from, const json_t *result, file_action *act,
                                  const char *into, assay_error *error) {
    static const struct {
        const char *list, *key;
    } places[] = {
        {"images", "expected"}, {"images", "actual"}, {"images", "diff"}, {"replacements", "from"}};
    for (size_t place = 0; place < ASSAY_COUNT(places); place++) {
        const json_t *list = json_object_get(result, places[place].list);
        for (size_t at = 0; at < json_array_size(list); at++) {
            const char *name = golden_member(json_array_get(list, at), places[place].key);
            if (*name)
                ASSAY_TRY(act(from, name, into, error));
        }
    }
    return ASSAY_OK;
}

static assay_status check_name(artifact *from, const char *name, const char *into,
                               assay_error *error) {
    (void)from, (void)into;
    return stays_inside(name)
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_FORMAT, "\"%s\" is outside the report", name);
}

static assay_status validate(artifact *from, assay_error *error) {
    const json_int_t version = json_integer_value(json_object_get(from->results, "version"));
    if (version > GOLDEN_FORMAT_VERSION)
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED, "version %lld needs a newer Assay",
                          version);
    if (version < 1 || !json_is_array(from->cases))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "not the results of a run");
    for (size_t at = 0; at < json_array_size(from->cases); at++) {
        const json_t *result = json_array_get(from->cases, at);
        if (golden_result_outcome(result) == GOLDEN_OUTCOME_COUNT)
            return assay_fail(error, ASSAY_ERROR_FORMAT, "cases[%zu] has no known outcome", at);
        ASSAY_TRY(assay_fail_within(error, for_each_file(from, result, check_name, NULL, error),
                                    "cases[%zu]", at));
    }
    return ASSAY_OK;
}

static assay_status open_artifact(artifact *from, assay_error *error) {
    const char *path = assay_arena_format(&from->strings, "%s/" GOLDEN_RESULTS_FILE, from->folder);
    ASSAY_TRY(path ? assay_json_load(path, &from->results, error) : assay_fail_memory(error));
    from->cases = json_object_get(from->results, "cases");
    return assay_fail_within(error, validate(from, error), "%s", path);
}

static void close_artifact(artifact *from) {
    json_decref(from->results);
    assay_arena_free(&from->strings);
}

/// Whether the bytes are a whole file of the kind that `path` names: a download can be cut short.
static assay_status check_contents(const char *path, const assay_bytes *bytes, assay_error *error) {
    if (!assay_has_suffix(path, ".png")) {
        json_t *value;
        ASSAY_TRY(assay_json_parse(path, bytes->items, bytes->count, &value, error));
        json_decref(value);
        return ASSAY_OK;
    }
    assay_png png;
    const assay_status status = assay_png_decode(bytes->items, bytes->count, false, &png, error);
    assay_free(png.samples);
    return assay_fail_within(error, status, "%s", path);
}

/// Checks a file of the report, and copies it to `target` unless that is NULL.
static assay_status copy(artifact *from, const char *name, const char *target, assay_error *error) {
    const char *path = assay_arena_format(&from->strings, "%s/%s", from->folder, name);
    assay_bytes bytes = {0};
    ASSAY_TRY(path ? assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error)
                   : assay_fail_memory(error));
    assay_status status = check_contents(path, &bytes, error);
    if (status == ASSAY_OK && target)
        status = assay_file_write(target, bytes.items, bytes.count, error);
    ASSAY_ARRAY_FREE(&bytes);
    return status;
}

static assay_status copy_into(artifact *from, const char *name, const char *into,
                              assay_error *error) {
    const char *target = assay_arena_format(&from->strings, "%s/%s", into, name);
    return target ? copy(from, name, target, error) : assay_fail_memory(error);
}

assay_status golden_suite_merge(golden_suite *suite, const char *report_dir, assay_error *error) {
    artifact from = {.folder = report_dir};
    assay_status status = open_artifact(&from, error);
    for (size_t at = 0; status == ASSAY_OK && at < json_array_size(from.cases); at++) {
        json_t *result = json_array_get(from.cases, at);
        if (suite->desc.report_dir)
            status = for_each_file(&from, result, copy_into, suite->desc.report_dir, error);
        if (status == ASSAY_OK && !golden_suite_add(suite, json_incref(result)))
            status = assay_fail_memory(error);
    }
    close_artifact(&from);
    return status;
}

static assay_status replace(artifact *from, const json_t *replacement, bool for_real,
                            assay_error *error) {
    const char *name = golden_member(replacement, "from"),
               *target = golden_member(replacement, "to");
    if (!stays_inside(target) || !golden_is_golden_file(target) ||
        assay_has_suffix(name, ".png") != assay_has_suffix(target, ".png"))
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "%s: \"%s\" is not a golden below the current folder; name cases by "
                          "relative paths in the run that makes the report",
                          from->folder, target);
    return copy(from, name, for_real ? target : NULL, error);
}

/// One pass over the replacements of the selected cases.
static assay_status replace_all(const golden_suite *suite, artifact *from, bool for_real,
                                golden_file_visitor *written, void *user, assay_error *error) {
    for (size_t at = 0; at < json_array_size(from->cases); at++) {
        const json_t *result = json_array_get(from->cases, at);
        if (!golden_suite_selects(suite, golden_member(result, "name")))
            continue;
        const json_t *replacements = json_object_get(result, "replacements");
        for (size_t next = 0; next < json_array_size(replacements); next++) {
            const json_t *replacement = json_array_get(replacements, next);
            ASSAY_TRY(replace(from, replacement, for_real, error));
            if (for_real && written)
                written(user, golden_member(replacement, "to"));
        }
    }
    return ASSAY_OK;
}

assay_status golden_suite_accept(golden_suite *suite, const char *report_dir,
                                 golden_file_visitor *written, void *user, assay_error *error) {
    artifact from = {.folder = report_dir};
    assay_status status = open_artifact(&from, error);
    // A dry run first, so that a damaged artifact changes nothing.
    if (status == ASSAY_OK)
        status = replace_all(suite, &from, false, written, user, error);
    if (status == ASSAY_OK)
        status = replace_all(suite, &from, true, written, user, error);
    close_artifact(&from);
    return status;
}
