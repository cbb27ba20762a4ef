// The images of a case: holding them against goldens, and keeping the evidence of a difference.
#include "state.h"

#include <float.h>
#include <inttypes.h>

/// Images that pass leave most of the room in a report to those that fail.
enum {
    MOST_PICTURED_PASSES = 2
};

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
    golden_image bare = *expected;
    bare.draw_record = NULL;
    keep(test, entry, "expected", &bare);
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
    test->title = GOLDEN_CASE_STRING(test, "%s", title);
    test->cause_count = 0;
    const golden_region box = found->box;
    return json_pack("{so sb sI sI sI s[IIII] sO}", "title", assay_json_text(title), "size_differs",
                     found->size_differs, "pixels", (json_int_t)found->pixels, "tolerated",
                     (json_int_t)found->tolerated, "max_delta", (json_int_t)found->max_delta, "box",
                     (json_int_t)box.x, (json_int_t)box.y, (json_int_t)box.width,
                     (json_int_t)box.height, "painters", test->painters);
}

static const char *show_texel(golden_case *test, const golden_image *image, golden_region at) {
    double values[4];
    for (uint32_t channel = 0; channel < 4; channel++)
        values[channel] = golden_texel_at(image, at.x, at.y, channel);
    const int digits = image->texels.type == ASSAY_TEXELS_FLOAT ? FLT_DECIMAL_DIG : DBL_DIG;
    return GOLDEN_CASE_STRING(test, "(%.*g, %.*g, %.*g, %.*g)", digits, values[0], digits,
                              values[1], digits, values[2], digits, values[3]);
}

static void describe_texels(golden_case *test, const char *title, const golden_image *expected,
                            const golden_image *actual, const golden_difference *found) {
    const golden_region box = found->box, first = test->changed[0];
    golden_case_report(test, GOLDEN_PASSED, "%s: %" PRIu64 " %s %s, box %ux%u at (%u, %u)", title,
                       found->pixels, golden_texel_type_name(actual->texels.type),
                       found->pixels == 1 ? "texel differs" : "texels differ", box.width,
                       box.height, box.x, box.y);
    golden_case_report(test, GOLDEN_PASSED, "  at (%u, %u) it is %s, and should be %s", first.x,
                       first.y, show_texel(test, actual, first), show_texel(test, expected, first));
}

/// Says how two images differ, and samples the pixels that do.
static void describe(golden_case *test, const char *title, const golden_image *expected,
                     const golden_image *actual, const golden_tolerance *tolerance,
                     const golden_difference *found) {
    test->changed_count =
        golden_sample_difference(expected, actual, tolerance, found, test->changed);
    if (found->type_differs)
        golden_case_report(test, GOLDEN_PASSED, "%s: the texels are %s, and should be %s", title,
                           golden_texel_type_name(actual->texels.type),
                           golden_texel_type_name(expected->texels.type));
    if (found->size_differs)
        golden_case_report(test, GOLDEN_PASSED, "%s: the size is %ux%u, and should be %ux%u", title,
                           actual->width, actual->height, expected->width, expected->height);
    if (found->pixels > 0 && !found->size_differs && golden_have_texels(expected, actual))
        describe_texels(test, title, expected, actual, found);
    else if (found->pixels > 0)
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

/// A pass that rests on a tolerance says so, and shows where in a report that was asked for.
static void note_tolerated(golden_case *test, const char *title, const golden_image *expected,
                           const golden_image *actual, const golden_tolerance *tolerance,
                           const golden_difference *found) {
    const uint64_t excused = found->tolerated + (found->matches ? found->pixels : 0);
    if (excused == 0)
        return;
    const json_int_t total = golden_number(test->result, "tolerated") + (json_int_t)excused;
    if (json_object_set_new(test->result, "tolerated", json_integer(total)) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
    if (!found->matches) {
        golden_case_report(test, GOLDEN_PASSED, "%s: %" PRIu64 " more within the tolerance", title,
                           excused);
        return;
    }
    golden_difference exact = golden_compare(expected, actual, NULL);
    golden_case_report(test, GOLDEN_PASSED,
                       "%s: %" PRIu64 " %s tolerated, largest delta %u%s, box %ux%u at (%u, %u)",
                       title, excused, excused == 1 ? "pixel" : "pixels", exact.max_delta,
                       exact.is_16_bit ? " of 65535" : "", exact.box.width, exact.box.height,
                       exact.box.x, exact.box.y);
    if (!test->suite->desc.report_dir || test->suite->desc.report_only_failures ||
        json_array_size(json_object_get(test->result, "images")) >= MOST_PICTURED_PASSES)
        return;
    exact.pixels = found->pixels;
    exact.tolerated = found->tolerated;
    json_t *entry = start_entry(test, title, &exact);
    keep(test, entry, "actual", actual);
    keep_comparison(test, entry, expected, actual, tolerance);
    golden_case_append(test, "images", entry);
}

golden_difference golden_case_compare(golden_case *test, const char *title,
                                      const golden_image *expected, const golden_image *actual,
                                      const golden_tolerance *tolerance) {
    const golden_difference found = golden_compare(expected, actual, tolerance);
    if (!test)
        return found;
    note_color_chunks(test, title, expected, actual);
    if (!found.matches)
        describe(test, title, expected, actual, tolerance, &found);
    note_tolerated(test, title, expected, actual, tolerance, &found);
    if (found.matches)
        return found;
    test->outcome = ASSAY_MAX(test->outcome, GOLDEN_FAILED);
    json_t *entry = start_entry(test, title, &found);
    golden_case_explain(test, expected, actual, tolerance, &found);
    keep(test, entry, "actual", actual);
    keep_comparison(test, entry, expected, actual, tolerance);
    golden_case_append(test, "images", entry);
    return found;
}

static void draft_image(golden_case *test, const char *path, const golden_image *image) {
    assay_bytes encoded;
    assay_error error = {0};
    if (golden_case_check(test, golden_image_encode(image, &encoded, &error), &error))
        golden_case_draft(test, path, GOLDEN_FILE_GOLDEN_IMAGE, encoded);
}

static golden_difference judge(golden_case *test, const char *title, const golden_image *expected,
                               golden_image actual, const golden_tolerance *tolerance) {
    if (actual.texels.type && !expected->texels.type && golden_case_is_shallow(test))
        actual.texels = (assay_texels){0};
    const golden_difference found = golden_compare(expected, &actual, tolerance);
    note_color_chunks(test, title, expected, &actual);
    if (!found.matches)
        describe(test, title, expected, &actual, tolerance, &found);
    note_tolerated(test, title, expected, &actual, tolerance, &found);
    return found;
}

golden_region golden_case_hold_image(golden_case *test, const char *path, const char *title,
                                     golden_image actual, const golden_tolerance *tolerance) {
    golden_case_use(test, path);
    golden_image expected;
    assay_error error = {0};
    const assay_status status = golden_image_load(path, &expected, &error);
    golden_difference found = {0};
    golden_standing standing = GOLDEN_CHANGED;
    if (status == ASSAY_OK) {
        found = judge(test, title, &expected, actual, tolerance);
        standing = found.matches ? GOLDEN_CURRENT : GOLDEN_CHANGED;
    } else if (status == ASSAY_ERROR_NOT_FOUND) {
        standing = GOLDEN_MISSING;
        golden_case_report_missing(test, path);
    } else if (status != ASSAY_ERROR_FORMAT || !golden_case_may_write(test, standing)) {
        golden_case_check(test, status, &error);
        return (golden_region){0};
    }

    test->has_new_image |= standing != GOLDEN_CURRENT;
    test->has_changed_image |= standing == GOLDEN_CHANGED;
    const bool is_identical = found.matches && found.pixels + found.tolerated == 0;
    const bool is_written = golden_case_may_write(test, standing) && !is_identical;
    const bool fails = !is_written && standing != GOLDEN_CURRENT;
    if (test->recorder && (is_written || fails))
        actual.draw_record = test->recorder(test->recorder_user);
    if (is_written)
        draft_image(test, path, &actual);
    if (fails) {
        json_t *entry = start_entry(test, title, &found);
        if (json_array_size(json_object_get(test->result, "images")) < GOLDEN_MOST_PICTURED)
            golden_case_explain(test, &expected, &actual, tolerance, &found);
        golden_case_leave_stale(test, path, keep(test, entry, "actual", &actual));
        if (standing == GOLDEN_CHANGED)
            keep_comparison(test, entry, &expected, &actual, tolerance);
        golden_case_append(test, "images", entry);
    }
    golden_image_destroy(&expected);
    return fails ? found.box : (golden_region){0};
}

void golden_case_record_draws(golden_case *test, golden_draw_recorder *recorder, void *user) {
    if (!test)
        return;
    test->recorder = recorder;
    test->recorder_user = user;
}

const golden_region *golden_case_changed_pixel(const golden_case *test, size_t index) {
    return test && index < test->changed_count ? &test->changed[index] : NULL;
}
