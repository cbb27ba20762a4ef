/// Holds a frame against what its entry expects.
#pragma once

#include "assay/player.h"
#include "document/document.h"

/// The expectations that a frame did not meet.
typedef struct assay_failures {
    ASSAY_ARRAY(const char *) lines;
    assay_arena *arena; ///< holds the lines
    uint64_t total;     ///< of all frames so far
} assay_failures;

/// The keys of a counter's range, and of a pixel.
extern const assay_schema assay_range_schema, assay_pixel_schema;

/// A key of an `expect` that is no counter, by its position; NULL past the last.
const char *assay_expect_subject(size_t index);

/// The name of a tier, likewise.
const char *assay_expect_tier(uint32_t index);

/// The name of a cause, likewise.
const char *assay_expect_cause(uint32_t index);

/// Checks the form of an `expect`, which need not be given.
assay_status assay_expect_validate(assay_value expect);

/// Adds a failure for each expectation that the player's last frame does not meet.
assay_status assay_expect_hold(assay_value expect, assay_player *player,
                               const assay_played_frame *frame, assay_failures *failures);
