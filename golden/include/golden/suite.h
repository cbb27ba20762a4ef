/// A run of cases against their stored goldens: verdicts, updates, and the reports.
///
/// A case with the stem `scenes/menu` stores `scenes/menu.expected.json` (the pixel contract, facts
/// and each frame's counters), `scenes/menu.expected.<frame>.png` for each frame that has an image,
/// and `scenes/menu.expected.<frame>.<name>.png` for a frame's further images.
/// Different cases of one suite may run on different threads.
#pragma once

#include "golden/compare.h"
#include "golden/files.h"

/// The version of `*.expected.json` and `results.json` that this library writes.
enum {
    GOLDEN_FORMAT_VERSION = 2
};

typedef struct golden_suite golden_suite;
typedef struct golden_case golden_case;

/// Which goldens a run may write. A case that fails for another reason is never written.
typedef enum golden_update {
    GOLDEN_UPDATE_NONE = 0,
    GOLDEN_UPDATE_MISSING, ///< only those that do not exist
    GOLDEN_UPDATE_CHANGED, ///< those that are missing or fail, and ceilings that can be lower
    GOLDEN_UPDATE_ALL,     ///< every one
} golden_update;

/// Strings are copied.
typedef struct golden_suite_desc {
    const char *name; ///< titles the reports, such as "assay check"
    golden_update update;
    const char *report_dir; ///< for index.html, results.json and the images of failures; or NULL
    const char *junit_file; ///< or NULL
    const char *json_file;  ///< a copy of results.json; or NULL
    /// Shell patterns, one of which some part of a case's name must match. Ends with NULL, or is.
    const char *const *filters;
    uint32_t shard_index;    ///< from 0
    uint32_t shard_count;    ///< 0 runs every case
    const char *update_hint; ///< the command that creates a missing golden, for the message
    /// A run in which no case fails writes no report folder, and removes one that it makes stale.
    bool report_only_failures;
    const char *const *inputs; ///< files that no report may replace. Ends with NULL, or is.
    const char *summary_file;  ///< for Markdown; or NULL
    /// Cases to take beside those of `filters`, each by its whole name or that of its folder in a
    /// report. Ends with NULL, or is.
    const char *const *cases;
} golden_suite_desc;

/// Starts a suite, and removes the reports of the last run, so that no way of ending leaves them to
/// be taken for this one's. Fails if a report would replace a file that Assay did not write.
ASSAY_API assay_status golden_suite_create(const golden_suite_desc *desc, golden_suite **suite,
                                           assay_error *error);

/// Frees a suite whose cases have all ended. Accepts NULL.
ASSAY_API void golden_suite_destroy(golden_suite *suite);

/// Offers the case of the file `name`, and says whether the filters and the shard take it. Offer
/// each once, before any runs: those that pass the filters are the set that the shards part. A
/// case's shard depends on `key` alone, which must be the same wherever the files lie.
ASSAY_API bool golden_suite_enlist(golden_suite *suite, const char *name, const char *key);

/// Fails if a filter has matched no case.
ASSAY_API assay_status golden_suite_check_filters(const golden_suite *suite, assay_error *error);

/// Says why the suite cannot pass, whatever its cases do. Its faults become one more broken case.
ASSAY_API void golden_suite_fault(golden_suite *suite, const char *format, ...) ASSAY_PRINTF(2, 3);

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
    const char *faults; ///< lines that end in a newline, or ""; they last as long as the suite
    bool has_report;    ///< the report folder was written
    const char *causes; ///< likewise lines: the causes that several cases have in common
} golden_totals;

/// Writes the reports and counts the cases. A suite that checked nothing has a fault.
ASSAY_API assay_status golden_suite_finish(golden_suite *suite, golden_totals *totals,
                                           assay_error *error);

/// Takes in the cases of other runs' report folders, with their images. The list ends with NULL. A
/// report that cannot be read or comes twice is a fault, and so is a set that lacks a shard.
ASSAY_API assay_status golden_suite_merge(golden_suite *suite, const char *const *report_dirs,
                                          assay_error *error);

/// Is told of one file.
typedef void golden_file_visitor(const char *path);

/// What came of accepting reports. The functions may be NULL.
typedef struct golden_acceptance {
    golden_file_visitor *on_written;
    void (*on_refused)(const char *name, const char *why);
    uint32_t written; ///< files
    uint32_t refused; ///< cases
} golden_acceptance;

/// Copies the actual images and counters in report folders over the goldens that they failed
/// against, for the cases that the suite's filters take. The list ends with NULL. Only golden files
/// below the current folder are written. A failed case is refused whole if new goldens would not
/// mend it, or if its goldens or its source here are not the ones of the report.
ASSAY_API assay_status golden_suite_accept(golden_suite *suite, const char *const *report_dirs,
                                           golden_acceptance *acceptance, assay_error *error);

/// Whether `path` is a golden file that a suite of this name wrote.
ASSAY_API bool golden_suite_owns(golden_suite *suite, const char *path);

/// Visits the suite's own golden files below `folder` that no case used, and with `prune` deletes
/// them. It is an error after a filtered or sharded run, which cannot know.
ASSAY_API assay_status golden_suite_obsolete(golden_suite *suite, const char *folder, bool prune,
                                             golden_file_visitor *visit, assay_error *error);

/// Deletes the record at `stem` and the images that it lists, for a case that is no more.
/// Succeeds if there is no record; fails if it cannot be read, or another command made it.
ASSAY_API assay_status golden_suite_remove(golden_suite *suite, const char *stem,
                                           golden_file_visitor *visit, assay_error *error);

/// Strings are copied.
typedef struct golden_case_desc {
    const char *name;        ///< unique in the suite
    const char *stem;        ///< where its goldens are; NULL for a case that has none
    uint32_t pixel_contract; ///< the version that drew the images, which is stored with them
    const char *source;  ///< the file that it draws, by which `accept` knows its folder; or NULL
    const char *section; ///< what a report lists it under, such as its renderer; or NULL
} golden_case_desc;

/// Starts a case; NULL only when out of memory. Its calls report through its verdict, and all of
/// them accept NULL.
ASSAY_API golden_case *golden_case_begin(golden_suite *suite, const golden_case_desc *desc);

/// Stores a fact with the case's goldens, such as the version of a library. Facts never decide a
/// verdict; a case that differs from its goldens names each that changed.
ASSAY_API void golden_case_fact(golden_case *test, const char *name, const char *value);

enum {
    GOLDEN_FACT_CAPACITY = 256
};

/// A fact as the goldens have it.
typedef struct golden_fact {
    uint32_t format;                  ///< of the goldens; 0 if there are none. 1 has no facts.
    char value[GOLDEN_FACT_CAPACITY]; ///< "" if they do not have it
} golden_fact;

/// Reads a fact of the goldens at `stem`, with no case.
ASSAY_API assay_status golden_stored_fact(const char *stem, const char *name, golden_fact *fact,
                                          assay_error *error);

/// How a counter is held against its stored value.
typedef enum golden_rule {
    GOLDEN_EXACT = 0,
    GOLDEN_CEILING,           ///< a cost: a lower one is reported, and passes
    GOLDEN_CEILING_IF_STORED, ///< one that timing may decide: old goldens hold it, new ones do not
    /// A part of a ceiling's counter, which is never held but says what has risen. Its group is
    /// "<counter>_by_<kind>", as "gpu_work_by_program". Its `text` is a remark, or NULL.
    GOLDEN_SHARE,
} golden_rule;

/// One figure of a frame. One that was deleted from the golden is neither checked nor put back.
typedef struct golden_counter {
    const char *name;
    uint64_t value;
    golden_rule rule;
    const char *text;      ///< if set, the value is this word, such as a tier, and exact
    const char *group;     ///< if set, it is stored in an object of this name, such as "tiers"
    uint32_t since_format; ///< goldens of an earlier format lack it, though nobody deleted it
} golden_counter;

/// What one frame gave. Frames come in rising order.
typedef struct golden_frame {
    uint32_t index;
    const assay_image *image; ///< NULL if only its counters are checked
    const golden_counter *counters;
    size_t counter_count;
    const golden_tolerance *tolerance;
    assay_texels texels; ///< the exact values behind `image`, if 8 bits cannot hold them
} golden_frame;

/// Holds a frame against its goldens. If its image fails, returns the bounds of the difference,
/// for `golden_case_blame`; otherwise a region of no size.
ASSAY_API golden_region golden_case_frame(golden_case *test, const golden_frame *frame);

/// Holds a further image of the latest frame, such as another attachment, against its golden.
/// `name` is a lower-case letter, then such letters, digits and "-". `texels` may be zero. Goldens
/// of format 1 have neither further images nor texels, and are compared as far as they go.
/// Returns what `golden_case_frame` does.
ASSAY_API golden_region golden_case_image(golden_case *test, const char *name,
                                          const assay_image *image, assay_texels texels);

/// `golden_case_frame` for an image that is in a PNG file, and not in `frame`. If Assay wrote the
/// file and it equals the golden, it is not even decoded.
ASSAY_API golden_region golden_case_frame_file(golden_case *test, const golden_frame *frame,
                                               const char *file);

/// The same for `golden_case_image`.
ASSAY_API golden_region golden_case_image_file(golden_case *test, const char *name,
                                               const char *file);

/// Says that the frames were cut down to what the case's goldens of format 1 can hold. The case
/// then notes it, and a record that is accepted from its report stays of that format.
ASSAY_API void golden_case_keep_format_1(golden_case *test);

/// Fails the case unless two images match, and puts both in the report under `title`.
ASSAY_API golden_difference golden_case_compare(golden_case *test, const char *title,
                                                const golden_image *expected,
                                                const golden_image *actual,
                                                const golden_tolerance *tolerance);

/// Some of the pixels that differed in the latest image that failed, spread evenly among them all,
/// as regions of 1x1. Returns NULL past the last.
ASSAY_API const golden_region *golden_case_changed_pixel(const golden_case *test, size_t index);

/// Gives the draw record of the image that is being held against its golden, or NULL. The text must
/// last until the next call, or the end of the case.
typedef const char *golden_draw_recorder(void *user);

/// Says where the case gets draw records, which it stores in new goldens and aligns on a difference
/// to find the causes. It asks only then, so a case that passes costs nothing more.
ASSAY_API void golden_case_record_draws(golden_case *test, golden_draw_recorder *recorder,
                                        void *user);

/// A change that explains a difference. Strings are copied, and all but `change` may be NULL.
typedef struct golden_cause {
    const char *change;      ///< in words, with the old and new values
    const char *node, *draw; ///< the one in which it shows: an id, or a draw's labels and caller
    const char *property, *was, *is;
    /// What cases that share it changed "by", such as "texture atlas.png". Default: `change`.
    const char *group;
    golden_region box; ///< where it shows, if that is known
} golden_cause;

/// Adds a cause of the latest image's difference. The likeliest comes first.
ASSAY_API void golden_case_cause(golden_case *test, const golden_cause *cause);

/// Whether the latest image that failed has a cause.
ASSAY_API bool golden_case_has_causes(const golden_case *test);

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
