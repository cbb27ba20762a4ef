/// A run of cases against their stored goldens: verdicts, updates, and the reports.
///
/// A case with the stem `scenes/menu` stores `scenes/menu.expected.json` (the pixel contract and
/// each frame's counters) and `scenes/menu.expected.<frame>.png` for each frame that has an image.
/// Different cases of one suite may run on different threads.
#pragma once

#include "golden/compare.h"

/// The version of `*.expected.json` and `results.json` that this library writes.
enum {
    GOLDEN_FORMAT_VERSION = 1
};

typedef struct golden_suite golden_suite;
typedef struct golden_case golden_case;

/// Which goldens a run may write. A case that fails for another reason is never written.
typedef enum golden_update {
    GOLDEN_UPDATE_NONE = 0,
    GOLDEN_UPDATE_MISSING, ///< only those that do not exist
    GOLDEN_UPDATE_CHANGED, ///< those that are missing or fail
    GOLDEN_UPDATE_ALL,     ///< every one, which also lowers ceilings to what was measured
} golden_update;

/// Strings are copied.
typedef struct golden_suite_desc {
    const char *name; ///< titles the reports, such as "assay check"
    golden_update update;
    const char *report_dir; ///< for index.html, results.json and the images of failures; or NULL
    const char *junit_file; ///< or NULL
    const char *json_file;  ///< a copy of results.json; or NULL
    const char *filter;     ///< a shell pattern that some part of a case's name must match; or NULL
    uint32_t shard_index;   ///< from 0; a case's shard depends on its name alone
    uint32_t shard_count;   ///< 0 runs every case
    const char *update_hint;   ///< the command that creates a missing golden, for the message
    bool report_only_failures; ///< a run in which no case fails writes no report folder
} golden_suite_desc;

/// Starts a suite.
ASSAY_API assay_status golden_suite_create(const golden_suite_desc *desc, golden_suite **suite,
                                           assay_error *error);

/// Frees a suite whose cases have all ended. Accepts NULL.
ASSAY_API void golden_suite_destroy(golden_suite *suite);

/// Whether the filter and the shard include the case with this name.
ASSAY_API bool golden_suite_selects(const golden_suite *suite, const char *name);

/// How a case ended.
typedef enum golden_outcome {
    GOLDEN_PASSED = 0,
    GOLDEN_UPDATED, ///< goldens were written, and it passes now
    GOLDEN_SKIPPED,
    GOLDEN_FAILED, ///< a difference, a missing golden or a finding
    GOLDEN_BROKEN, ///< bad input, or a file that could not be written
    GOLDEN_OUTCOME_COUNT,
} golden_outcome;

/// How many cases ended in each way.
typedef struct golden_totals {
    uint32_t cases[GOLDEN_OUTCOME_COUNT];
} golden_totals;

/// Writes the reports and counts the cases.
ASSAY_API assay_status golden_suite_finish(golden_suite *suite, golden_totals *totals,
                                           assay_error *error);

/// Takes in the cases of another run's report folder, such as a shard's, with their images.
ASSAY_API assay_status golden_suite_merge(golden_suite *suite, const char *report_dir,
                                          assay_error *error);

/// Is told of one file.
typedef void golden_file_visitor(void *user, const char *path);

/// Copies the actual images and counters in a report folder over the goldens that they failed
/// against, for the cases that the suite selects. Run it from the folder that the report's run
/// started in: only golden files below that folder are written.
ASSAY_API assay_status golden_suite_accept(golden_suite *suite, const char *report_dir,
                                           golden_file_visitor *written, void *user,
                                           assay_error *error);

/// Visits the golden files below `folder` that no case used, and with `prune` deletes them. It is
/// an error after a filtered or sharded run, which cannot know.
ASSAY_API assay_status golden_suite_obsolete(golden_suite *suite, const char *folder, bool prune,
                                             golden_file_visitor *visit, void *user,
                                             assay_error *error);

/// Whether a path is named like a golden file.
ASSAY_API bool golden_is_golden_file(const char *path);

/// Strings are copied.
typedef struct golden_case_desc {
    const char *name;        ///< unique in the suite
    const char *stem;        ///< where its goldens are; NULL for a case that has none
    uint32_t pixel_contract; ///< the version that drew the images, which is stored with them
} golden_case_desc;

/// Starts a case; NULL only when out of memory. Its calls report through its verdict, and all of
/// them accept NULL.
ASSAY_API golden_case *golden_case_begin(golden_suite *suite, const golden_case_desc *desc);

/// How a counter is held against its stored value.
typedef enum golden_rule {
    GOLDEN_EXACT = 0,
    GOLDEN_CEILING, ///< a cost: a lower one is reported, and passes
} golden_rule;

/// One figure of a frame. One that the golden does not store is not checked.
typedef struct golden_counter {
    const char *name;
    uint64_t value;
    golden_rule rule;
    const char *text;  ///< if set, the value is this word, such as a tier, and exact
    const char *group; ///< if set, it is stored in an object of this name, such as "tiers"
} golden_counter;

/// What one frame gave. Frames come in rising order.
typedef struct golden_frame {
    uint32_t index;
    const assay_image *image; ///< NULL if only its counters are checked
    const golden_counter *counters;
    size_t counter_count;
    const golden_tolerance *tolerance;
} golden_frame;

/// Holds a frame against its goldens. If its image fails, returns the bounds of the difference,
/// for `golden_case_blame`; otherwise a region of no size.
ASSAY_API golden_region golden_case_frame(golden_case *test, const golden_frame *frame);

/// Fails the case unless two images match, and puts both in the report under `title`.
ASSAY_API golden_difference golden_case_compare(golden_case *test, const char *title,
                                                const golden_image *expected,
                                                const golden_image *actual,
                                                const golden_tolerance *tolerance);

/// Some of the pixels that differed in the latest image that failed, spread evenly among them all,
/// as regions of 1x1. Returns NULL past the last.
ASSAY_API const golden_region *golden_case_changed_pixel(const golden_case *test, size_t index);

/// Names a draw or a node that painted the region where the latest image differed.
ASSAY_API void golden_case_blame(golden_case *test, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Adds a line to the case, and makes its outcome at least `outcome`: `GOLDEN_PASSED` for a note,
/// `GOLDEN_SKIPPED` with the reason, `GOLDEN_FAILED` or `GOLDEN_BROKEN`.
ASSAY_API void golden_case_report(golden_case *test, golden_outcome outcome, const char *format,
                                  ...) ASSAY_PRINTF(3, 4);

/// The result of one case.
typedef struct golden_verdict {
    golden_outcome outcome;
    const char *details; ///< lines that end in a newline, or ""; they last as long as the suite
} golden_verdict;

/// Ends and frees a case, writing the goldens that the suite's update mode asks for.
ASSAY_API golden_verdict golden_case_end(golden_case *test);

/// The word for an outcome in reports, such as "passed".
ASSAY_API const char *golden_outcome_name(golden_outcome outcome);
