/// Plays a script on the tiers and by forced Collect, side by side, and holds it to the law.
#pragma once

#include "assay/scene_tiers.h"
#include "formats/json_file.h"

/// The ways in which a script can fail.
typedef enum offence {
    OFFENCE_NONE,
    OFFENCE_ERROR,   ///< a call failed
    OFFENCE_PICTURE, ///< a frame differs from that of a forced Collect
    OFFENCE_COPY,    ///< the last frame differs from that of a saved copy
    OFFENCE_SKIP,    ///< a frame was skipped for no reason
    OFFENCE_WORK,    ///< a frame without an edit walked or patched
    OFFENCE_COUNT,   ///< a counter of nodes is wrong
    OFFENCE_FINDING, ///< the driver found something wrong, such as a leak
    OFFENCE_HELD,    ///< GL objects of nodes outlived them
} offence;

/// The first thing that went wrong.
typedef struct verdict {
    offence offence;
    /// Of the call, if one failed.
    assay_status status;
    uint32_t frame;
    char message[ASSAY_ERROR_CAPACITY];
} verdict;

/// What the frames on the tiers reached.
typedef struct coverage {
    /// Frames that were compared, and those whose picture was not that of the one before.
    uint32_t compared, changed;
    /// Scripts whose last frame was held against a saved copy.
    uint32_t copies;
    uint32_t tiers[ASSAY_TIER_COLLECT + 1];
    /// A bit for each assay_cause.
    uint64_t causes;
    uint64_t batch_replays, entry_replays, rows_patched, cache_redraws;
} coverage;

/// Judges a script, and adds to `reached`.
verdict judge_script(const json_t *script, coverage *reached);
