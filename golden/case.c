// A case from its beginning to its verdict, and the writing of its goldens.
#include "state.h"

#include <inttypes.h>
#include <xxhash.h>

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

/// A folder name that any file system and artifact store takes, and that no other case has.
static const char *name_folder(golden_case *test) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    const uint32_t hash = (uint32_t)XXH3_64bits(test->name, strlen(test->name));
    char *folder =
        assay_arena_format(&test->strings, "%.64s-%08" PRIx32, assay_path_name(test->name), hash);
    for (char *at = folder; at && *at; at++)
        if (!strchr(plain, *at))
            *at = '_';
    return golden_case_require(test, folder);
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
    test->folder = name_folder(test);
    test->result = json_pack("{so sn}", "name", assay_json_text(test->name), "outcome");
    test->frames = json_array();
    if (desc->stem) {
        test->stem = GOLDEN_CASE_STRING(test, "%s", desc->stem);
        golden_record_open(test);
    }
    return test;
}

golden_region golden_case_frame(golden_case *test, const golden_frame *frame) {
    if (test && !test->stem)
        golden_case_report(test, GOLDEN_BROKEN, "a case needs a stem to have golden frames");
    if (!test || test->outcome == GOLDEN_BROKEN)
        return (golden_region){0};
    golden_record_frame(test, frame);
    if (!frame->image)
        return (golden_region){0};
    const char *path =
        GOLDEN_CASE_STRING(test, "%s" GOLDEN_MARK "%u.png", test->stem, frame->index);
    const char *title = GOLDEN_CASE_STRING(test, "frame %u", frame->index);
    return golden_case_hold_image(test, path, title, frame->image, frame->tolerance);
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

void golden_case_draft(golden_case *test, const char *path, assay_bytes contents) {
    if (ASSAY_PUSH(&test->drafts, (golden_draft){path, contents}))
        return;
    ASSAY_ARRAY_FREE(&contents);
    run_out_of_memory(test);
}

void golden_case_leave_stale(golden_case *test, const char *path, const char *evidence) {
    test->has_stale_golden = true;
    if (evidence)
        golden_case_append(test, "replacements",
                           json_pack("{ss so}", "from", evidence, "to", assay_json_text(path)));
}

/// Writes the drafts of a sound case. Each file is replaced atomically, and the record comes last.
static void write_drafts(golden_case *test) {
    if (test->drafts.count > 0 && test->outcome != GOLDEN_PASSED) {
        golden_case_report(test, GOLDEN_PASSED, "its goldens are left as they were");
        return;
    }
    for (size_t at = 0; at < test->drafts.count; at++) {
        const golden_draft *draft = &test->drafts.items[at];
        assay_error error = {0};
        const assay_status status =
            assay_file_write(draft->path, draft->contents.items, draft->contents.count, &error);
        if (!golden_case_check(test, status, &error))
            return;
        golden_case_use(test, draft->path);
        golden_case_report(test, GOLDEN_UPDATED, "wrote %s", draft->path);
    }
}

static void destroy(golden_case *test) {
    for (size_t at = 0; at < test->drafts.count; at++)
        ASSAY_ARRAY_FREE(&test->drafts.items[at].contents);
    ASSAY_ARRAY_FREE(&test->drafts);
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
    if (test->has_stale_golden)
        test->outcome = ASSAY_MAX(test->outcome, GOLDEN_FAILED);
    write_drafts(test);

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
