// Finds and deletes the golden files that no case uses, if the suite can tell that they are its
// own.
#include "state.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

void golden_case_use(golden_case *test, const char *path) {
    golden_file_identity identity;
    if (!golden_identify(path, &identity))
        return;
    golden_suite *suite = test->suite;
    pthread_mutex_lock(&suite->lock);
    suite->lost_a_result |= !assay_map_put(&suite->used, &identity, sizeof identity, 0);
    pthread_mutex_unlock(&suite->lock);
}

/// A link goes, and never its target, which other cases may share.
static assay_status delete_golden(const char *path, assay_error *error) {
    if (unlink(path) == 0 || errno == ENOENT)
        return ASSAY_OK;
    return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot delete: %s", path, strerror(errno));
}

/// `name` is NULL for the frame's main image.
static bool lists_image(const json_t *frame, const char *name, size_t length) {
    return name ? json_object_getn(json_object_get(frame, "images"), name, length) != NULL
                : json_object_get(frame, "image") != NULL;
}

/// The deletion of the images that a record lists, but for those that newer frames list too.
typedef struct dropping {
    const char *stem;
    const json_t *record, *newer_frames;
    assay_arena *strings;
    ASSAY_ARRAY(const char *) deleted;
} dropping;

static assay_status drop_file(dropping *it, const char *path, assay_error *error) {
    if (!path || !ASSAY_RESERVE(&it->deleted, it->deleted.count + 1))
        return assay_fail_memory(error);
    // The names in a record are not trusted to stay beside it.
    if (golden_file_stem_length(path) != strlen(it->stem) || !assay_path_exists(path))
        return ASSAY_OK;
    ASSAY_TRY(delete_golden(path, error));
    it->deleted.items[it->deleted.count++] = path;
    return ASSAY_OK;
}

static assay_status drop_image(dropping *it, const json_t *frame, const char *name,
                               assay_error *error) {
    const json_int_t index = golden_number(frame, "frame");
    if (lists_image(golden_frames_find(it->newer_frames, index), name, name ? strlen(name) : 0))
        return ASSAY_OK;
    return drop_file(it, golden_image_path(it->strings, it->stem, index, name), error);
}

static assay_status drop_images(dropping *it, assay_error *error) {
    const json_t *frames = json_object_get(it->record, "frames");
    for (size_t index = 0; index < json_array_size(frames); index++) {
        const json_t *frame = json_array_get(frames, index);
        json_t *images = json_object_get(frame, "images");
        if (lists_image(frame, NULL, 0))
            ASSAY_TRY(drop_image(it, frame, NULL, error));
        for (void *at = json_object_iter(images); at; at = json_object_iter_next(images, at))
            ASSAY_TRY(drop_image(it, frame, json_object_iter_key(at), error));
    }
    return ASSAY_OK;
}

void golden_case_drop_unused_images(golden_case *test) {
    dropping it = {test->stem, test->stored, test->frames, &test->strings};
    assay_error error = {0};
    golden_case_check(test, drop_images(&it, &error), &error);
    for (size_t at = 0; at < it.deleted.count; at++)
        golden_case_report(test, GOLDEN_UPDATED, "deleted %s", it.deleted.items[at]);
    ASSAY_ARRAY_FREE(&it.deleted);
}

assay_status golden_suite_remove(golden_suite *suite, const char *stem, golden_file_visitor *visit,
                                 assay_error *error) {
    json_t *record;
    assay_status status = golden_record_load(stem, &record, error);
    if (status != ASSAY_OK)
        return status == ASSAY_ERROR_NOT_FOUND ? ASSAY_OK : status;
    dropping it = {stem, record, .strings = &suite->strings};
    status = golden_record_check_maker(suite, stem, record, error);
    if (status == ASSAY_OK)
        status = drop_images(&it, error);
    if (status == ASSAY_OK)
        status =
            drop_file(&it, assay_arena_format(it.strings, "%s" GOLDEN_MARK "json", stem), error);
    for (size_t at = 0; visit && at < it.deleted.count; at++)
        visit(it.deleted.items[at]);
    ASSAY_ARRAY_FREE(&it.deleted);
    json_decref(record);
    return status;
}

/// Records of version 1 do not name their maker. Those of `assay run` have the stem "run", and no
/// tiers. `record` is NULL for an image that has none.
static bool is_maker(const golden_suite *suite, const json_t *record, const char *stem) {
    if (json_object_get(record, "made_by"))
        return golden_record_check_maker(suite, stem, record, NULL) == ASSAY_OK;
    const json_t *first = json_array_get(json_object_get(record, "frames"), 0);
    return strcmp(assay_path_name(stem), "run") != 0 || json_object_get(first, "tiers");
}

/// `tail` is "FRAME.png" or "FRAME.NAME.png".
static bool lists_file(const json_t *record, const char *tail) {
    char *name;
    const json_t *frame = golden_record_frame_at(record, strtoll(tail, &name, 10));
    name++;
    return lists_image(frame, strchr(name, '.') ? name : NULL, golden_image_name_length(name));
}

/// The goldens of one stem come together in a listing, so the suite keeps the latest record.
static bool recall_record(golden_suite *suite, const char *path, size_t length) {
    golden_recalled *it = &suite->recalled;
    if (it->stem && strlen(it->stem) == length && memcmp(it->stem, path, length) == 0)
        return it->is_known;
    assay_free(it->stem);
    json_decref(it->record);
    *it = (golden_recalled){assay_copy_bytes(path, length)};
    const assay_status status =
        it->stem ? golden_record_load(it->stem, &it->record, NULL) : ASSAY_ERROR_MEMORY;
    return it->is_known = status == ASSAY_OK || status == ASSAY_ERROR_NOT_FOUND;
}

bool golden_suite_owns(golden_suite *suite, const char *path) {
    const size_t length = golden_file_stem_length(path);
    if (length == 0 || !recall_record(suite, path, length))
        return false;
    const json_t *record = suite->recalled.record;
    if (!is_maker(suite, record, suite->recalled.stem))
        return false;
    if (!assay_has_suffix(path, ".png"))
        return record != NULL;
    return lists_file(record, path + length + strlen(GOLDEN_MARK)) ||
           golden_file_is_ours(path, GOLDEN_FILE_IMAGE);
}

/// A case that stopped early, or never ran, did not name all of its goldens.
static assay_status require_whole_run(const golden_suite *suite, assay_error *error) {
    if (suite->lost_a_result)
        return assay_fail_memory(error);
    if (suite->filter_count > 0 || suite->desc.shard_count > 1)
        return assay_fail(
            error, ASSAY_ERROR_STATE,
            "obsolete goldens are known only after a run with no filter and no shards");
    for (size_t at = 0; at < suite->results.count; at++) {
        const json_t *result = suite->results.items[at];
        const golden_outcome outcome = golden_result_outcome(result);
        if (outcome == GOLDEN_BROKEN || outcome == GOLDEN_SKIPPED)
            return assay_fail(error, ASSAY_ERROR_STATE,
                              "obsolete goldens are not known, since %s did not run to its end",
                              golden_member(result, "name"));
    }
    return ASSAY_OK;
}

static bool is_obsolete(golden_suite *suite, const char *path) {
    golden_file_identity identity;
    return golden_file_stem_length(path) > 0 && golden_identify(path, &identity) &&
           !assay_map_find(&suite->used, &identity, sizeof identity) &&
           golden_suite_owns(suite, path);
}

assay_status golden_suite_obsolete(golden_suite *suite, const char *folder, bool prune,
                                   golden_file_visitor *visit, assay_error *error) {
    ASSAY_TRY(require_whole_run(suite, error));
    assay_paths paths = {0};
    assay_status status = assay_folder_list(folder, "", &paths, error);
    for (size_t at = 0; at < paths.count && status == ASSAY_OK; at++) {
        if (!is_obsolete(suite, paths.items[at]))
            continue;
        if (prune)
            status = delete_golden(paths.items[at], error);
        if (status == ASSAY_OK && visit)
            visit(paths.items[at]);
    }
    assay_paths_free(&paths);
    return status;
}
