/// One run of one check, and how it gives its verdict.
///
/// A check has a process to itself, which ends with it. So a check frees nothing unless that is
/// what it tests, and returns at the first status that is not ASSAY_OK: the verdicts below are such
/// statuses too. One that returns ASSAY_OK has passed.
#pragma once

#include "assay/certify.h"
#include "picture.h"

#include <sys/types.h>

enum {
    ASSAY_EVIDENCE_SIZE = 4096,
    ASSAY_SCENE_SIZE = 1 << 16,
    /// A portrait shows each sample as it is, enlarged before a backdrop, and small.
    ASSAY_PORTRAIT_POSES = 3,
};

/// What the samples look like.
typedef struct assay_portrait {
    uint32_t sample_count; ///< 0 until it is complete
    uint64_t hash;
    assay_picture pictures[ASSAY_MAX_SAMPLES][ASSAY_PORTRAIT_POSES];
} assay_portrait;

/// In memory that the check's process shares with its parent, so that it outlives a crash.
typedef struct assay_trial {
    const assay_specimen *specimen;
    uint32_t seed, timeout_ms;
    assay_portrait *portrait; ///< shared too
    assay_property property;  ///< that the check is about, if any
    uint32_t waived;          ///< what the sample at hand ignores, besides what its specimen does
    uint32_t excused;         ///< a bit for each sample that ignores `property`
    const assay_error *error; ///< of the latest rig
    bool has_verdict, finished;
    assay_check_outcome outcome;
    char evidence[ASSAY_EVIDENCE_SIZE];
    char stage[160]; ///< what the check is doing, as in "after a lost context"; or empty
    char method[32]; ///< the renderer's method that is running, or empty
    bool has_pictures;
    assay_picture expected, actual;
    char scene[ASSAY_SCENE_SIZE]; ///< a scene file that shows the failure, or empty
} assay_trial;

/// A rule with its check.
typedef struct assay_checker {
    assay_rule rule;
    assay_status (*run)(assay_trial *trial);
    assay_property property; ///< that waives it, if any
} assay_checker;

/// The checks of each part of the contract. Each table ends with a row of zeros.
extern const assay_checker assay_drawing_checks[], assay_portrait_checks[],
    assay_placement_checks[], assay_snap_checks[], assay_color_checks[], assay_texture_checks[],
    assay_batching_checks[], assay_state_checks[], assay_lifecycle_checks[],
    assay_recording_checks[], assay_bundle_checks[], assay_tier_checks[], assay_timeline_checks[],
    assay_pass_checks[], assay_fault_checks[];

/// Whether the renderer claims all of these assay_property flags, for the sample at hand.
static inline bool assay_trial_honours(const assay_trial *trial, uint32_t properties) {
    return !((trial->specimen->ignores | trial->waived) & properties);
}

/// Says what the check does next, for the evidence of whatever then goes wrong.
void assay_trial_stage(assay_trial *trial, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Fails the check, unless it has a verdict already.
assay_status assay_trial_fail(assay_trial *trial, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Adds a line to the evidence.
void assay_trial_note(assay_trial *trial, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Says why the rule does not apply.
assay_status assay_trial_skip(assay_trial *trial, const char *reason);

/// Fails unless two pictures are equal. `claim` says what `actual` should have equalled.
assay_status assay_trial_same(assay_trial *trial, const assay_picture *expected,
                              const assay_picture *actual, const char *claim);

/// Likewise, for pictures that took different ways and may have been rounded differently.
assay_status assay_trial_alike(assay_trial *trial, const assay_picture *expected,
                               const assay_picture *actual, const char *claim);

/// Likewise, for a picture of one sample, where a few pixels are a larger share.
assay_status assay_trial_close(assay_trial *trial, const assay_picture *expected,
                               const assay_picture *actual, const char *claim);

/// Likewise, for pictures whose edges and slopes may have been sampled a little differently.
assay_status assay_trial_near(assay_trial *trial, const assay_picture *expected,
                              const assay_picture *actual, const char *claim);

/// Maps zeroed memory that is shared with the processes forked from now on; or gives NULL.
void *assay_share_memory(size_t size);

/// The process of a check that is running.
typedef struct assay_trial_process {
    pid_t id;
    int pipe_end; ///< closes when it ends
} assay_trial_process;

/// Starts a check in a process of its own. `trial` is shared memory.
assay_status assay_trial_start(assay_status (*check)(assay_trial *trial), assay_trial *trial,
                               assay_trial_process *process, assay_error *error);

/// Waits for that process, or stops it, and leaves its verdict in the trial.
void assay_trial_await(assay_trial *trial, assay_trial_process process);
