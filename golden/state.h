/// The insides of a suite and a case.
///
/// A case's result is a JSON object, as results.json holds it. Every report is written from those
/// objects, so a merged run reports just as a direct one does.
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "formats/json_file.h"
#include "golden/suite.h"
#include "image.h"

#include <pthread.h>

/// What follows a stem in the name of every golden file.
#define GOLDEN_MARK ".expected."

/// The file in a report folder that the others are made from.
#define GOLDEN_RESULTS_FILE "results.json"

/// A case whose every frame differs is told about each, and shown the first few.
enum {
    GOLDEN_MOST_PICTURED = 8
};

struct golden_suite {
    golden_suite_desc desc;
    assay_arena strings;
    pthread_mutex_t lock; ///< guards all that follows
    ASSAY_ARRAY(json_t *) results;
    assay_map used;     ///< the `golden_file_identity` of each golden that a case accounts for
    bool lost_a_result; ///< memory ran out, so no report can be trusted
};

/// How a golden file stands to what the case gave.
typedef enum golden_standing {
    GOLDEN_CURRENT,
    GOLDEN_MISSING,
    GOLDEN_CHANGED
} golden_standing;

/// New contents for a golden file. They wait until the case is known to be sound.
typedef struct golden_draft {
    const char *path;
    assay_bytes contents;
} golden_draft;

struct golden_case {
    golden_suite *suite;
    assay_arena strings;
    const char *name, *stem;
    const char *folder; ///< for its evidence, inside the report folder
    uint32_t pixel_contract;

    golden_outcome outcome; ///< from everything but its goldens
    bool has_stale_golden;  ///< one is missing or changed, and the update mode leaves it so
    bool has_new_image;     ///< an image is missing or changed
    assay_text details;
    json_t *result;
    json_t *painters; ///< where `golden_case_blame` adds; NULL before any image has failed
    golden_region changed[GOLDEN_SAMPLED_PIXELS];
    size_t changed_count;
    ASSAY_ARRAY(golden_draft) drafts;

    json_t *stored; ///< the `*.expected.json` as read; NULL if there is none that can be read
    json_t *frames; ///< what this run would store
    golden_standing record_standing;
    size_t stored_cursor, counter_lines;
};

/// A formatted string that lasts as long as the case. Out of memory, it breaks the case and is "".
#define GOLDEN_CASE_STRING(test, ...)                                                              \
    golden_case_require(test, assay_arena_format(&(test)->strings, __VA_ARGS__))
const char *golden_case_require(golden_case *test, const char *string);

/// Breaks the case if `status` is a failure. Returns whether it is not.
bool golden_case_check(golden_case *test, assay_status status, const assay_error *error);

/// Appends `item`, which it takes over, to the list `key` of the case's result.
void golden_case_append(golden_case *test, const char *key, json_t *item);

/// Whether the update mode writes a golden that stands so.
bool golden_case_may_write(const golden_case *test, golden_standing standing);

/// Queues `contents`, which it takes over, to become the golden at `path`.
void golden_case_draft(golden_case *test, const char *path, assay_bytes contents);

/// Fails a golden that stays as it is. `evidence` names its replacement in the report, or is NULL.
void golden_case_leave_stale(golden_case *test, const char *path, const char *evidence);

/// The name in the report of one of the case's files, and its path; NULL without a report folder.
const char *golden_case_evidence(golden_case *test, const char *file, const char **path);

/// Says that a golden does not exist, and how to create it.
void golden_case_report_missing(golden_case *test, const char *path);

/// Notes that a golden file, if it exists, is not obsolete.
void golden_case_use(golden_case *test, const char *path);

/// Holds an image against the golden at `path`. Returns what `golden_case_frame` does.
golden_region golden_case_hold_image(golden_case *test, const char *path, const char *title,
                                     const assay_image *image, const golden_tolerance *tolerance);

/// Reads the case's `*.expected.json`.
void golden_record_open(golden_case *test);

/// Holds a frame's counters against the stored ones.
void golden_record_frame(golden_case *test, const golden_frame *frame);

/// Settles whether the `*.expected.json` is to be written.
void golden_record_close(golden_case *test);

/// Adds a result, which it takes over; NULL marks one as lost. False if it is lost.
bool golden_suite_add(golden_suite *suite, json_t *result);

/// The outcome of a result; `GOLDEN_OUTCOME_COUNT` if it names none.
golden_outcome golden_result_outcome(const json_t *result);

/// A string member, or "".
const char *golden_member(const json_t *object, const char *key);

/// Device and inode: the same for every path to one file.
typedef struct golden_file_identity {
    uint64_t device, inode;
} golden_file_identity;

/// False if there is no file at `path`.
bool golden_identify(const char *path, golden_file_identity *identity);

/// Writes results as JUnit XML.
assay_status golden_write_junit(const char *path, const json_t *results, assay_error *error);

/// Writes index.html in a report folder, with the folder's images inside it.
assay_status golden_write_html(const char *report_dir, json_t *results, assay_error *error);

/// Writes and frees a text, or fails if building it did.
assay_status golden_write_text(const char *path, assay_text *text, assay_error *error);
