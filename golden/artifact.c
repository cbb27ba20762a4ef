// Reads the report folder of another run.
#include "artifact.h"

#include "formats/image.h"

bool golden_stays_inside(const char *path) {
    return *path && *path != '/' && strncmp(path, "../", 3) != 0 && !strstr(path, "/../");
}

golden_file_kind golden_evidence_kind(const char *name) {
    return assay_has_suffix(name, ".png") ? GOLDEN_FILE_IMAGE : GOLDEN_FILE_RECORD;
}

assay_status golden_visit_evidence(const json_t *result, golden_evidence_visitor *visit, void *user,
                                   assay_error *error) {
    static const struct {
        const char *list, *key;
    } places[] = {
        {"images", "expected"}, {"images", "actual"}, {"images", "diff"}, {"replacements", "from"}};
    for (size_t place = 0; place < ASSAY_COUNT(places); place++) {
        const json_t *list = json_object_get(result, places[place].list);
        for (size_t at = 0; at < json_array_size(list); at++) {
            json_t *holder = json_array_get(list, at);
            if (*golden_member(holder, places[place].key))
                ASSAY_TRY(visit(user, holder, places[place].key, error));
        }
    }
    return ASSAY_OK;
}

static assay_status check_name(void *user, json_t *holder, const char *key, assay_error *error) {
    (void)user;
    const char *name = golden_member(holder, key);
    return golden_stays_inside(name)
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_FORMAT, "\"%s\" is outside the report", name);
}

static assay_status validate(const golden_artifact *artifact, assay_error *error) {
    const json_int_t version = golden_number(artifact->results, "version");
    if (version > GOLDEN_FORMAT_VERSION)
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED, "version %lld needs a newer Assay",
                          version);
    if (version < 1 || !json_is_array(artifact->cases))
        return assay_fail(
            error, ASSAY_ERROR_FORMAT,
            "not the results of a run, which have an integer \"version\" and a list \"cases\"");
    const json_t *part = json_object_get(artifact->results, "part");
    const json_int_t shard = golden_number(part, "shard");
    if (part && (shard < 1 || shard > golden_number(part, "shards")))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "part: expected a shard from 1 to \"shards\"");
    for (size_t at = 0; at < json_array_size(artifact->cases); at++) {
        const json_t *result = json_array_get(artifact->cases, at);
        if (golden_result_outcome(result) == GOLDEN_OUTCOME_COUNT)
            return assay_fail(error, ASSAY_ERROR_FORMAT, "cases[%zu] has no known outcome", at);
        ASSAY_TRY(assay_fail_within(error, golden_visit_evidence(result, check_name, NULL, error),
                                    "cases[%zu]", at));
    }
    return ASSAY_OK;
}

const char *golden_artifact_path(golden_artifact *artifact, const char *name) {
    const char *path = assay_arena_format(&artifact->strings, "%s/%s", artifact->folder, name);
    return path ? path : "";
}

assay_status golden_artifact_open(golden_artifact *artifact, assay_error *error) {
    artifact->path = golden_artifact_path(artifact, GOLDEN_RESULTS_FILE);
    ASSAY_TRY(*artifact->path ? assay_json_load(artifact->path, &artifact->results, error)
                              : assay_fail_memory(error));
    artifact->cases = json_object_get(artifact->results, "cases");
    return assay_fail_within(error, validate(artifact, error), "%s", artifact->path);
}

void golden_artifact_close(golden_artifact *artifact) {
    json_decref(artifact->results);
    assay_arena_free(&artifact->strings);
}

/// Whether the bytes are a whole file of the kind that `path` names: a download can be cut short.
static assay_status check_contents(const char *path, const assay_bytes *bytes, assay_error *error) {
    if (golden_evidence_kind(path) == GOLDEN_FILE_RECORD) {
        json_t *value;
        ASSAY_TRY(assay_json_parse(path, bytes->items, bytes->count, &value, error));
        json_decref(value);
        return ASSAY_OK;
    }
    assay_png png;
    const assay_status status = assay_png_decode(bytes->items, bytes->count, true, &png, error);
    assay_png_free(&png);
    return assay_fail_within(error, status, "%s", path);
}

assay_status golden_artifact_copy(golden_artifact *artifact, const char *name, const char *target,
                                  assay_error *error) {
    const char *path = golden_artifact_path(artifact, name);
    assay_bytes bytes = {0};
    ASSAY_TRY(*path ? assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error)
                    : assay_fail_memory(error));
    assay_status status = check_contents(path, &bytes, error);
    if (status == ASSAY_OK && target)
        status = assay_file_write(target, bytes.items, bytes.count, error);
    ASSAY_ARRAY_FREE(&bytes);
    return status;
}
