/// What cases cost, as their goldens or a report have it.
#pragma once

#include "assay/error.h"

/// The tier that stands for all of a case's frames.
#define GOLDEN_ALL_TIERS "all"

/// One counter of one case, over the frames of one tier.
typedef struct golden_cost {
    const char *name; ///< of the case
    const char *stem; ///< where its goldens are, or else its name
    /// The most expensive tier of any root in those frames, with "entry-replay" apart from
    /// "replay"; or GOLDEN_ALL_TIERS. NULL, as is `counter`, for a case that has no figures.
    const char *tier;
    const char *counter;
    uint64_t frames;
    uint64_t value; ///< the sum; or for a level, the most in a frame
} golden_cost;

/// Whether a counter is a level, such as `gpu_bytes`, which frames do not add up.
ASSAY_API bool golden_is_level(const char *counter);

/// Receives one cost, which is valid until it returns. A failure ends the reading.
typedef assay_status golden_cost_visitor(void *user, const golden_cost *cost);

/// Visits the costs in a `results.json`, a report folder, an `*.expected.json` or a folder of
/// goldens, case by case. Fails if there is no case.
ASSAY_API assay_status golden_costs_read(const char *path, golden_cost_visitor *visit, void *user,
                                         assay_error *error);
