// The images of a case: holding them against goldens, and keeping the evidence of a difference.
#include "state.h"

#include "formats/image.h"

#include <inttypes.h>

/// Saves an image as evidence and names it in `entry`. Returns its name in the report, or NULL.
static const char *keep(golden_case *test, json_t *entry, const char *role,
                        const golden_image *image) {
    const size_t number = json_array_size(json_object_get(test->result, "images"));
    const char *path;
    const char *name =
        golden_case_evidence(test, GOLDEN_CASE_STRING(test, "%zu.%s.png", number, role), &path);
    assay_error error = {0};
    if (!name || !golden_case_check(test, golden_image_save(path, image, &error), &error))
        return NULL;
    if (json_object_set_new(entry, role, json_string(name)) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    if (number < GOLDEN_MOST_PICTURED)
        golden_case_report(test, GOLDEN_PASSED, "  %-8s %s", role, path);
    return name;
}

static void keep_comparison(golden_case *test, json_t *entry, const golden_image *expected,
                            const golden_image *actual, const golden_tolerance *tolerance) {
    if (!test->suite->desc.report_dir ||
        json_array_size(json_object_get(test->result, "images")) >= GOLDEN_MOST_PICTURED)
        return;
    keep(test, entry, "expected", expected);
    assay_image picture;
    assay_error error = {0};
    const assay_status status =
        golden_draw_difference(expected, actual, tolerance, &picture, &error);
    const golden_image drawn = golden_image_of(&picture);
    if (golden_case_check(test, status, &error))
        keep(test, entry, "diff", &drawn);
    assay_image_destroy(&picture);
}

static json_t *start_entry(golden_case *test, const char *title, const golden_difference *found) {
    json_decref(test->painters);
    test->painters = json_array();
    const golden_region box = found->box;
    return json_pack("{so sb sI sI s[IIII] sO}", "title", assay_json_text(title), "size_differs",
                     found->size_differs, "pixels", (json_int_t)found->pixels, "max_delta",
                     (json_int_t)found->max_delta, "box", (json_int_t)box.x, (json_int_t)box.y,
                     (json_int_t)box.width, (json_int_t)box.height, "painters", test->painters);
}

static void describe(golden_case *test, const char *title, const golden_image *expected,
                     const golden_image *actual, const golden_difference *found) {
    if (found->size_differs)
        golden_case_report(test, GOLDEN_PASSED, "%s: the size is %ux%u, and should be %ux%u", title,
                           actual->width, actual->height, expected->width, expected->height);
    golden_case_report(test, GOLDEN_PASSED,
                       "%s: %" PRIu64 " %s, largest delta %u%s, box %ux%u at (%u, %u)", title,
                       found->pixels, found->pixels == 1 ? "pixel differs" : "pixels differ",
                       found->max_delta, found->is_16_bit ? " of 65535" : "", found->box.width,
                       found->box.height, found->box.x, found->box.y);
}

static void note_color_chunks(golden_case *test, const char *title, const golden_image *expected,
                              const golden_image *actual) {
    if (strcmp(expected->color_chunks, actual->color_chunks) != 0)
        golden_case_report(test, GOLDEN_PASSED,
                           "%s: colour chunks are not applied (expected has %s, actual has %s)",
                           title, *expected->color_chunks ? expected->color_chunks : "none",
                           *actual->color_chunks ? actual->color_chunks : "none");
}

golden_difference golden_case_compare(golden_case *test, const char *title,
                                      const golden_image *expected, const golden_image *actual,
                                      const golden_tolerance *tolerance) {
    const golden_difference found = golden_compare(expected, actual, tolerance);
    if (!test)
        return found;
    note_color_chunks(test, title, expected, actual);
    if (found.matches)
        return found;
    test->outcome = ASSAY_MAX(test->outcome, GOLDEN_FAILED);
    describe(test, title, expected, actual, &found);
    json_t *entry = start_entry(test, title, &found);
    keep(test, entry, "actual", actual);
    keep_comparison(test, entry, expected, actual, tolerance);
    golden_case_append(test, "images", entry);
    return found;
}

static void draft_image(golden_case *test, const char *path, const assay_image *image) {
    assay_bytes encoded;
    assay_error error = {0};
    if (golden_case_check(test, assay_png_encode(image, &encoded, &error), &error))
        golden_case_draft(test, path, encoded);
}

golden_region golden_case_hold_image(golden_case *test, const char *path, const char *title,
                                     const assay_image *image, const golden_tolerance *tolerance) {
    const golden_image actual = golden_image_of(image);
    golden_case_use(test, path);

    golden_image expected;
    assay_error error = {0};
    const assay_status status = golden_image_load(path, &expected, &error);
    golden_difference found = {0};
    golden_standing standing = GOLDEN_CHANGED;
    if (status == ASSAY_OK) {
        found = golden_compare(&expected, &actual, tolerance);
        standing = found.matches ? GOLDEN_CURRENT : GOLDEN_CHANGED;
        note_color_chunks(test, title, &expected, &actual);
        if (!found.matches)
            describe(test, title, &expected, &actual, &found);
    } else if (status == ASSAY_ERROR_NOT_FOUND) {
        standing = GOLDEN_MISSING;
        golden_case_report_missing(test, path);
    } else if (status != ASSAY_ERROR_FORMAT || !golden_case_may_write(test, standing)) {
        golden_case_check(test, status, &error);
        return (golden_region){0};
    }

    test->has_new_image |= standing != GOLDEN_CURRENT;
    const bool is_written = golden_case_may_write(test, standing);
    const bool fails = !is_written && standing != GOLDEN_CURRENT;
    if (is_written)
        draft_image(test, path, image);
    if (fails) {
        json_t *entry = start_entry(test, title, &found);
        golden_case_leave_stale(test, path, keep(test, entry, "actual", &actual));
        test->changed_count =
            golden_sample_difference(&expected, &actual, tolerance, &found, test->changed);
        if (standing == GOLDEN_CHANGED)
            keep_comparison(test, entry, &expected, &actual, tolerance);
        golden_case_append(test, "images", entry);
    }
    golden_image_destroy(&expected);
    return fails ? found.box : (golden_region){0};
}

const golden_region *golden_case_changed_pixel(const golden_case *test, size_t index) {
    return test && index < test->changed_count ? &test->changed[index] : NULL;
}
