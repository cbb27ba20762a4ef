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
#include <stdio.h>

/// What follows a stem in the name of every golden file.
#define GOLDEN_MARK ".expected."

/// The file in a report folder that the others are made from.
#define GOLDEN_RESULTS_FILE "results.json"

/// The line by which Assay knows its own JUnit XML and Markdown.
#define GOLDEN_MARKUP_MARK "<!-- Written by Assay -->\n"

/// A case whose every frame differs is told about each, and shown the first few.
enum {
    GOLDEN_MOST_PICTURED = 8
};

/// One of a suite's filters, or a case that it names.
typedef struct golden_filter {
    const char *given;
    const char *pattern; ///< NULL if `given` is a whole name
    bool has_matched;
} golden_filter;

/// The record that `golden_suite_owns` read last.
typedef struct golden_recalled {
    char *stem;
    json_t *record;
    bool is_known; ///< it was read, or does not exist
} golden_recalled;

struct golden_suite {
    golden_suite_desc desc;
    assay_arena strings;
    const char *results_file, *page_file; ///< in the report folder; NULL without one
    golden_filter *filters;
    size_t filter_count;
    uint64_t set; ///< a hash of the cases that the shards part
    golden_recalled recalled;

    pthread_mutex_t lock; ///< guards all that follows
    ASSAY_ARRAY(json_t *) results;
    assay_text faults, causes;
    assay_map used;     ///< the `golden_file_identity` of each golden that a case accounts for
    bool lost_a_result; ///< memory ran out, so no report can be trusted
};

/// How a golden file stands to what the case gave.
typedef enum golden_standing {
    GOLDEN_CURRENT,
    GOLDEN_MISSING,
    GOLDEN_CHANGED
} golden_standing;

/// New contents for a golden file: the next `size` bytes of the case's spool.
typedef struct golden_draft {
    const char *path;
    golden_file_kind kind;
    size_t size;
} golden_draft;

struct golden_case {
    golden_suite *suite;
    assay_arena strings;
    const char *name, *stem, *source;
    const char *folder; ///< for its evidence, inside the report folder
    uint32_t pixel_contract;

    golden_outcome outcome;  ///< from everything but its goldens
    bool has_stale_golden;   ///< one is missing or changed, and the update mode leaves it so
    bool has_new_image;      ///< an image is missing or changed
    bool has_changed_image;  ///< and one is changed
    bool has_unlisted_image; ///< a stored frame does not list one of this run's
    bool has_excused_image;  ///< goldens of format 1 could not hold all that a frame gave
    assay_text details;
    json_t *result;
    json_t *painters; ///< where `golden_case_blame` adds; NULL before any image has failed
    golden_region changed[GOLDEN_SAMPLED_PIXELS];
    size_t changed_count;
    golden_draw_recorder *recorder;
    void *recorder_user;
    bool has_told_of_no_record;
    const char *title;  ///< of the latest image that failed
    size_t cause_count; ///< likewise
    ASSAY_ARRAY(golden_draft) drafts;
    FILE *spool;

    json_t *stored; ///< the `*.expected.json` as read; NULL if there is none that can be read
    json_t *frames, *facts; ///< what this run would store
    json_t *stored_groups;  ///< as keys: those that any stored frame has
    json_t *stored_frame;   ///< the stored one of the latest frame; NULL if there is none
    golden_standing record_standing;
    size_t stored_cursor;
    size_t counter_lines, gain_lines, untold_lines; ///< of changes that fail, that pass, and unsaid
    json_t *explained; ///< as keys: the counters whose rise has been told with its shares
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
void golden_case_draft(golden_case *test, const char *path, golden_file_kind kind,
                       assay_bytes contents);

/// Writes the drafts of a sound case. Each file is replaced atomically, and the record comes last.
void golden_case_write_drafts(golden_case *test);

/// Deletes the images that the stored record lists, and this run's does not.
void golden_case_drop_unused_images(golden_case *test);

/// Where the golden of a frame's image is; `name` is NULL for its main one. Or NULL.
const char *golden_image_path(assay_arena *strings, const char *stem, json_int_t frame,
                              const char *name);

/// Whether the case compares only as much as its goldens of format 1 hold.
bool golden_case_is_shallow(const golden_case *test);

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
                                     golden_image actual, const golden_tolerance *tolerance);

/// Adds the causes of a difference, if both images have draw records.
void golden_case_explain(golden_case *test, const golden_image *expected,
                         const golden_image *actual, const golden_tolerance *tolerance,
                         const golden_difference *found);

/// Reads the case's `*.expected.json`.
void golden_record_open(golden_case *test);

/// Holds a frame's counters against the stored ones.
void golden_record_frame(golden_case *test, const golden_frame *frame);

/// Notes a further image of the latest frame.
void golden_record_image(golden_case *test, const char *name, assay_texel_type type);

/// Reads and validates the record at a stem. The caller releases it; it is NULL after a failure.
assay_status golden_record_load(const char *stem, json_t **record, assay_error *error);

/// Fails if the record says that a suite of another name made it. Accepts NULL.
assay_status golden_record_check_maker(const golden_suite *suite, const char *stem,
                                       const json_t *record, assay_error *error);

/// What this run would store.
assay_bytes golden_record_format(golden_case *test);

/// The lines of a record: frames that differ in numbers alone are joined. NULL without memory.
json_t *golden_frames_join(const json_t *frames);

/// Replaces the lines of a record, which rise, with single frames.
assay_status golden_frames_part(json_t *record, assay_error *error);

/// Whether a member of a frame is a group of GOLDEN_SHARE.
static inline bool golden_is_share_group(const char *name, const json_t *value) {
    return json_is_object(value) && strstr(name, "_by_");
}

/// Stores the largest shares of each counter that `measured` has. False without memory.
bool golden_shares_store(json_t *measured, const golden_frame *frame);

/// Says which shares of a counter have risen since the stored frame; "" if it has none.
const char *golden_shares_explain(golden_case *test, const golden_frame *frame,
                                  const char *counter);

/// What frames cost, by tier: the `costs` of a result. NULL without memory.
json_t *golden_costs_of(const json_t *frames);

/// The frame of this index among frames in rising order, or NULL. Accepts NULL.
const json_t *golden_frames_find(const json_t *frames, json_int_t index);

/// The same, in a whole record.
static inline const json_t *golden_record_frame_at(const json_t *record, json_int_t index) {
    return golden_frames_find(json_object_get(record, "frames"), index);
}

/// Whether the pixel contract or a fact is not the stored one.
bool golden_origin_has_changed(const golden_case *test);

/// Adds a line for each of those.
void golden_origin_explain(golden_case *test);

/// Settles whether the `*.expected.json` is to be written.
void golden_record_close(golden_case *test);

/// Adds a result, which it takes over; NULL marks one as lost. False if it is lost.
bool golden_suite_add(golden_suite *suite, json_t *result);

/// Whether the suite's filters take a case of this name.
bool golden_suite_filter(golden_suite *suite, const char *name);

/// Which part of which set a sharded suite is, as results.json says it; or NULL.
json_t *golden_roll_part(const golden_suite *suite);

/// Adds the suite's faults to its results, with that of having checked nothing.
void golden_roll_close(golden_suite *suite);

/// Adds `causes` to results: each cause that their cases have, with those cases. `summary` gets a
/// line for each of the first few that several have. False if memory ran out.
bool golden_group_causes(json_t *results, assay_text *summary);

/// Claims the files that the suite will report in, and removes what the last run left there.
assay_status golden_outputs_open(golden_suite *suite, assay_error *error);

/// Writes every report that was asked for.
assay_status golden_outputs_write(golden_suite *suite, json_t *results, bool has_failure,
                                  assay_error *error);

/// What a result is about, however its case was named: its goldens, or else its name.
const char *golden_result_subject(const json_t *result);

/// The outcome of a result; `GOLDEN_OUTCOME_COUNT` if it names none.
golden_outcome golden_result_outcome(const json_t *result);

/// A string member, or "".
const char *golden_member(const json_t *object, const char *key);

/// An integer member, or 0.
static inline json_int_t golden_number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/// The length of a list that ends with NULL, or is NULL.
size_t golden_count_strings(const char *const *strings);

/// The end of `path` that leads to the same file from the current folder, as far as there is one.
const char *golden_relative_path(const char *path);

/// A folder name for a case that any file system and artifact store takes, and that no other case
/// has; or NULL.
const char *golden_evidence_folder(assay_arena *strings, const char *name);

/// How much of `text` can be the name of a frame's further image.
size_t golden_image_name_length(const char *text);

/// A hash of what a file holds. Zero, with an empty text, if it cannot be read.
typedef struct golden_fingerprint {
    uint64_t hash;
    char text[sizeof "0123456789abcdef"];
} golden_fingerprint;

/// Line ends do not count.
golden_fingerprint golden_fingerprint_of(const char *path);

/// Device and inode: the same for every path to one file.
typedef struct golden_file_identity {
    uint64_t device, inode;
} golden_file_identity;

/// False if there is no file at `path`.
bool golden_identify(const char *path, golden_file_identity *identity);

/// Whether both paths lead to one file that exists.
bool golden_is_same_file(const char *a, const char *b);

/// Writes and frees a text, or fails if building it did.
assay_status golden_write_text(const char *path, assay_text *text, assay_error *error);
