/// The account that a root keeps of each frame: its dearest tier, and the reason for that.
#pragma once

#include "graph/scene.h"

/// A cause and its culprit.
typedef struct scene_reason {
    assay_cause cause;
    assay_node culprit;
    const char *detail;
    /// The culprit's name, kept where it may be destroyed before it is reported.
    scene_label label;
} scene_reason;

/// What a root or retained container did in one frame.
typedef struct scene_account {
    /// The frame that the rest speaks of.
    uint64_t frame;
    assay_tier tier;
    scene_reason reason;
    /// Whether any view showed it, and whether anything but recorded batches was drawn.
    bool shown, live;
    /// Whether a capture was replayed entry by entry.
    bool replayed_entries;
    /// Its `engine_work`, without that of the accounts inside it.
    uint64_t work;
    /// Its name, if it has none of its own.
    scene_label label;
} scene_account;

/// The account for the current frame, which starts as a Replay that nothing has shown.
scene_account *assay_account_open(const assay_scene *scene, struct scene_fragment *reporter);

/// Puts the work from now on to `payer`, which may be NULL. Returns the account that it went to.
ASSAY_INLINE scene_account *account_charge(assay_scene *scene, scene_account *payer) {
    scene_account *former = scene->payer;
    if (former)
        former->work += scene->work->total - scene->paid_work;
    scene->paid_work = scene->work->total;
    scene->payer = payer;
    return former;
}

/// Enters a tier in the account, unless a dearer one is there.
void assay_account_note(const assay_scene *scene, struct scene_fragment *reporter, assay_tier tier,
                        const scene_reason *reason);

/// A reason whose culprit is a live node, or none for slot 0.
static inline scene_reason reason_of(const assay_scene *scene, assay_cause cause, uint32_t slot) {
    return (scene_reason){.cause = cause, .culprit = assay_nodes_handle(&scene->nodes, slot)};
}
