/// Holds a frame against what its entry expects.
#pragma once

#include "assay/player.h"
#include "document/document.h"

/// The expectations that a frame did not meet.
typedef struct assay_failures {
    ASSAY_ARRAY(const char *) lines;
    assay_arena *arena; ///< holds the lines
} assay_failures;

/// Checks the form of an `expect`, which need not be given.
assay_status assay_expect_validate(assay_value expect);

/// Adds a failure for each expectation that the player's last frame does not meet.
assay_status assay_expect_hold(assay_value expect, assay_player *player,
                               const assay_played_frame *frame, assay_failures *failures);
