// From the draw records of two images that differ to the causes in their case.
#include "causes/changes.h"
#include "state.h"

/// More causes than this are never listed.
enum {
    MOST_WORDED = 40
};

/// Reads the old record, with its folds opened.
static bool read_old(const char *text, const golden_draw_record *fresh, golden_draw_record *old) {
    if (!golden_draw_record_read(text, old))
        return false;
    const golden_kind chief = golden_chief_kind(old);
    if (old->of[GOLDEN_KIND_FOLD].count == 0)
        return true;
    assay_text opened = {0};
    assay_text_add(&opened, ASSAY_RECORD_HEADING);
    for (golden_kind kind = 0; kind < GOLDEN_KIND_FOLD; kind++)
        for (size_t at = 0; kind != chief && at < old->of[kind].count; at++)
            golden_item_write(&old->of[kind].items[at], false, &opened);
    golden_unfold(old, fresh, &opened);
    golden_draw_record_free(old);
    const bool is_read = !opened.failed && golden_draw_record_read(opened.data, old);
    assay_text_free(&opened);
    return is_read;
}

static bool is_empty(const golden_draw_record *record) {
    for (golden_kind kind = 0; kind < GOLDEN_KIND_COUNT; kind++)
        if (record->of[kind].count > 0)
            return false;
    return true;
}

static void list_causes(golden_case *test, golden_comparison *it) {
    // Two stored records can be compared only as far as one of them is whole.
    if (is_empty(it->old) || is_empty(it->fresh) || it->fresh->of[GOLDEN_KIND_FOLD].count > 0)
        return;
    golden_find_changes(it);
    for (size_t at = 0; at < ASSAY_MIN(it->changes.count, MOST_WORDED) && !it->failed; at++) {
        const golden_cause cause = golden_word_change(it, &it->changes.items[at]);
        golden_case_cause(test, &cause);
    }
    if (it->changes.count == 0 && !it->failed)
        golden_case_report(test, GOLDEN_PASSED, "  the draw records of both images agree");
}

void golden_case_explain(golden_case *test, const golden_image *expected,
                         const golden_image *actual, const golden_tolerance *tolerance,
                         const golden_difference *found) {
    if (actual->draw_record && test->recorder && expected->samples && !expected->draw_record &&
        !test->has_told_of_no_record) {
        golden_case_report(test, GOLDEN_PASSED,
                           "  the golden has no draw record, which its next update adds");
        test->has_told_of_no_record = true;
    }
    if (!expected->draw_record || !actual->draw_record)
        return;
    golden_draw_record old = {0}, fresh = {0};
    golden_change_map map = {0};
    golden_comparison it = {&old, &fresh, &map};
    it.failed = !golden_draw_record_read(actual->draw_record, &fresh) ||
                !read_old(expected->draw_record, &fresh, &old) ||
                !golden_map_difference(expected, actual, tolerance, found, &map);
    if (!it.failed)
        list_causes(test, &it);
    golden_case_check(test, it.failed ? ASSAY_ERROR_MEMORY : ASSAY_OK, NULL);
    ASSAY_ARRAY_FREE(&it.changes);
    assay_map_free(&it.families);
    assay_arena_free(&it.strings);
    assay_free(map.sums);
    golden_draw_record_free(&old);
    golden_draw_record_free(&fresh);
}
