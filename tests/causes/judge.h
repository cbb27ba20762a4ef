/// Stores a picture as a golden with its draw record, and finds the causes of another's difference.
#pragma once

#include "formats/json_file.h"
#include "golden/suite.h"
#include "support/test.h"

/// Where the golden is.
#define JUDGED_GOLDEN "judged.expected.0.png"

/// Makes the picture the golden.
void judge_store(const assay_image *image, const char *record);

/// The causes of the picture's difference from the golden, until the next call. NULL if it has
/// none; an empty list if it differs for no known cause.
const json_t *judge_causes(const assay_image *image, const char *record);

/// A member of one of the causes, or "".
const char *judge_member(const json_t *causes, size_t index, const char *key);

/// The `change` of each, a line each.
const char *judge_changes(const json_t *causes);

/// How a campaign of edits has gone.
typedef struct judge_tally {
    uint32_t edits;    ///< those that changed pixels
    uint32_t right;    ///< whose first cause was the edit
    uint32_t slanders; ///< that had something untouched among their causes
} judge_tally;

/// Counts one edit, and prints it if it went wrong.
void judge_count(judge_tally *tally, bool is_right, bool is_slander, const char *edit,
                 const json_t *causes);

/// Asserts that 98% were right, and that nothing untouched was blamed.
void judge_assert(judge_tally tally);
