// A case from its beginning to its verdict.
#include "artifact.h"

void golden_case_report(golden_case *test, golden_outcome outcome, const char *format, ...) {
    if (!test)
        return;
    test->outcome = ASSAY_MAX(test->outcome, ASSAY_MIN(outcome, GOLDEN_BROKEN));
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&test->details, format, arguments);
    va_end(arguments);
    if (!assay_has_suffix(assay_text_string(&test->details), "\n"))
        assay_text_add(&test->details, "\n");
}

static void run_out_of_memory(golden_case *test) {
    golden_case_report(test, GOLDEN_BROKEN, "%s", assay_status_name(ASSAY_ERROR_MEMORY));
}

const char *golden_case_require(golden_case *test, const char *string) {
    if (!string)
        run_out_of_memory(test);
    return string ? string : "";
}

bool golden_case_check(golden_case *test, assay_status status, const assay_error *error) {
    if (status != ASSAY_OK)
        golden_case_report(test, GOLDEN_BROKEN, "%s",
                           error ? error->message : assay_status_name(status));
    return status == ASSAY_OK;
}

void golden_case_append(golden_case *test, const char *key, json_t *item) {
    if (!json_object_get(test->result, key))
        json_object_set_new(test->result, key, json_array());
    if (json_array_append_new(json_object_get(test->result, key), item) != 0)
        run_out_of_memory(test);
}

static void set_path(golden_case *test, const char *key, const char *path) {
    if (json_object_set_new(test->result, key, assay_json_text(golden_relative_path(path))) != 0)
        run_out_of_memory(test);
}

golden_case *golden_case_begin(golden_suite *suite, const golden_case_desc *desc) {
    golden_case *test = ASSAY_NEW(golden_case);
    if (!test) {
        golden_suite_add(suite, NULL);
        return NULL;
    }
    test->suite = suite;
    test->pixel_contract = desc->pixel_contract;
    test->name = GOLDEN_CASE_STRING(test, "%s", desc->name ? desc->name : "");
    test->folder = golden_case_require(test, golden_evidence_folder(&test->strings, test->name));
    test->result = json_pack("{so sn}", "name", assay_json_text(test->name), "outcome");
    test->frames = json_array();
    test->facts = json_object();
    if (desc->section &&
        json_object_set_new(test->result, "section", assay_json_text(desc->section)) != 0)
        run_out_of_memory(test);
    test->explained = json_object();
    if (desc->source)
        test->source = GOLDEN_CASE_STRING(test, "%s", desc->source);
    if (desc->stem) {
        test->stem = GOLDEN_CASE_STRING(test, "%s", desc->stem);
        set_path(test, "goldens", test->stem);
        golden_record_open(test);
    }
    return test;
}

static const char *image_path(golden_case *test, json_int_t frame, const char *name) {
    return golden_case_require(test, golden_image_path(&test->strings, test->stem, frame, name));
}

bool golden_case_is_shallow(const golden_case *test) {
    return golden_number(test->stored, "version") == 1 &&
           !golden_case_may_write(test, GOLDEN_CHANGED);
}

void golden_case_keep_format_1(golden_case *test) {
    if (test)
        test->has_excused_image |= golden_case_is_shallow(test);
}

static golden_image with_texels(const assay_image *image, assay_texels texels) {
    golden_image borrowed = golden_image_of(image);
    borrowed.texels = texels;
    return borrowed;
}

golden_region golden_case_frame(golden_case *test, const golden_frame *frame) {
    if (test && !test->stem)
        golden_case_report(test, GOLDEN_BROKEN, "a case needs a stem to have golden frames");
    if (!test || test->outcome == GOLDEN_BROKEN)
        return (golden_region){0};
    golden_record_frame(test, frame);
    if (!frame->image)
        return (golden_region){0};
    return golden_case_hold_image(test, image_path(test, frame->index, NULL),
                                  GOLDEN_CASE_STRING(test, "frame %u", frame->index),
                                  with_texels(frame->image, frame->texels), frame->tolerance);
}

golden_region golden_case_image(golden_case *test, const char *name, const assay_image *image,
                                assay_texels texels) {
    if (!test || test->outcome == GOLDEN_BROKEN)
        return (golden_region){0};
    const json_t *frame = json_array_get(test->frames, json_array_size(test->frames) - 1);
    if (!frame || !*name || name[golden_image_name_length(name)] ||
        json_object_get(json_object_get(frame, "images"), name)) {
        golden_case_report(test, GOLDEN_BROKEN,
                           "the image \"%s\" needs a frame, and a name of its own in lower case",
                           name);
        return (golden_region){0};
    }
    if (golden_case_is_shallow(test)) {
        test->has_excused_image = true;
        return (golden_region){0};
    }
    golden_record_image(test, name, texels.type);
    const json_int_t index = golden_number(frame, "frame");
    return golden_case_hold_image(test, image_path(test, index, name),
                                  GOLDEN_CASE_STRING(test, "frame %lld, %s", index, name),
                                  with_texels(image, texels), NULL);
}

void golden_case_blame(golden_case *test, const char *format, ...) {
    if (!test)
        return;
    assay_text line = {0};
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&line, format, arguments);
    va_end(arguments);
    golden_case_report(test, GOLDEN_PASSED, "  painted by %s", assay_text_string(&line));
    if (test->painters &&
        json_array_append_new(test->painters, assay_json_text(assay_text_string(&line))) != 0)
        run_out_of_memory(test);
    assay_text_free(&line);
}

const char *golden_case_evidence(golden_case *test, const char *file, const char **path) {
    const char *report_dir = test->suite->desc.report_dir;
    if (!report_dir)
        return NULL;
    const char *name = GOLDEN_CASE_STRING(test, "%s/%s", test->folder, file);
    *path = GOLDEN_CASE_STRING(test, "%s/%s", report_dir, name);
    assay_error error = {0};
    golden_case_check(
        test,
        golden_file_claim(*path, golden_evidence_kind(file), test->suite->desc.inputs, &error),
        &error);
    return test->outcome == GOLDEN_BROKEN ? NULL : name;
}

bool golden_case_may_write(const golden_case *test, golden_standing standing) {
    static const golden_update least_mode[] = {
        [GOLDEN_MISSING] = GOLDEN_UPDATE_MISSING,
        [GOLDEN_CHANGED] = GOLDEN_UPDATE_CHANGED,
        [GOLDEN_CURRENT] = GOLDEN_UPDATE_ALL,
    };
    return test->suite->desc.update >= least_mode[standing];
}

void golden_case_report_missing(golden_case *test, const char *path) {
    const char *hint = test->suite->desc.update_hint;
    if (!golden_case_may_write(test, GOLDEN_MISSING))
        golden_case_report(test, GOLDEN_PASSED, "%s is missing; create it with %s", path,
                           hint ? hint : "--update");
}

void golden_case_leave_stale(golden_case *test, const char *path, const char *evidence) {
    test->has_stale_golden = true;
    if (!evidence)
        return;
    const golden_fingerprint was = golden_fingerprint_of(path);
    const golden_fingerprint is = golden_fingerprint_of(
        GOLDEN_CASE_STRING(test, "%s/%s", test->suite->desc.report_dir, evidence));
    if (!*is.text || (!*was.text && assay_path_exists(path)))
        run_out_of_memory(test); // both were read or written a moment ago
    golden_case_append(test, "replacements",
                       json_pack("{ss so ss ss}", "from", evidence, "to",
                                 assay_json_text(golden_relative_path(path)), "was", was.text, "is",
                                 is.text));
}

/// Names what `accept` must find if it is in the right folder: the case's source, or else the
/// nearest folder above its goldens that exists. A source must also be the one that was drawn.
static void set_landmark(golden_case *test) {
    if (test->source &&
        json_object_set_new(test->result, "drawn_from",
                            json_string(golden_fingerprint_of(test->source).text)) != 0)
        run_out_of_memory(test);
    char *folder = assay_arena_string(&test->strings, golden_relative_path(test->stem));
    golden_case_require(test, folder);
    for (char *slash; !test->source && folder && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (assay_is_folder(folder))
            test->source = folder;
    }
    if (test->source)
        set_path(test, "landmark", test->source);
}

static void destroy(golden_case *test) {
    if (test->spool)
        fclose(test->spool);
    ASSAY_ARRAY_FREE(&test->drafts);
    json_decref(test->facts);
    json_decref(test->explained);
    json_decref(test->stored_groups);
    json_decref(test->result);
    json_decref(test->painters);
    json_decref(test->stored);
    json_decref(test->frames);
    assay_text_free(&test->details);
    assay_arena_free(&test->strings);
    assay_free(test);
}

golden_verdict golden_case_end(golden_case *test) {
    const golden_verdict lost = {GOLDEN_BROKEN, "out of memory\n"};
    if (!test)
        return lost;
    if (test->stem && test->outcome != GOLDEN_BROKEN && test->outcome != GOLDEN_SKIPPED)
        golden_record_close(test);
    // What an update would refuse is not offered for acceptance either.
    if (test->outcome != GOLDEN_PASSED)
        json_object_del(test->result, "replacements");
    else if (test->has_stale_golden && test->stem)
        set_landmark(test);
    if (test->has_stale_golden)
        test->outcome = ASSAY_MAX(test->outcome, GOLDEN_FAILED);
    golden_case_write_drafts(test);

    const bool kept = !test->details.failed &&
                      !json_object_set_new(test->result, "outcome",
                                           json_string(golden_outcome_name(test->outcome))) &&
                      !json_object_set_new(test->result, "details",
                                           assay_json_text(assay_text_string(&test->details)));
    const golden_verdict verdict = {test->outcome, golden_member(test->result, "details")};
    const bool added = golden_suite_add(test->suite, kept ? json_incref(test->result) : NULL);
    destroy(test);
    return added ? verdict : lost;
}
