/// What a frame cost the scene: which tier answered for each root, and why no cheaper one did.
#pragma once

#include "assay/scene.h"

/// The ways to answer a frame, cheapest first.
typedef enum assay_tier {
    ASSAY_TIER_REPLAY,  ///< The capture still fits the view.
    ASSAY_TIER_SELECT,  ///< The source still describes the subtree; items were picked from it.
    ASSAY_TIER_PATCH,   ///< Only transforms or tints changed; their rows were rewritten.
    ASSAY_TIER_COLLECT, ///< The subtree was walked.
} assay_tier;

/// Why nothing cheaper served. The causes from `BARRIER` on say why a root replayed its entries
/// one by one and not its recorded batches.
typedef enum assay_cause {
    ASSAY_CAUSE_NONE,          ///< Batches were replayed, and nothing is cheaper.
    ASSAY_CAUSE_FIRST_FRAME,   ///< The root had never been drawn.
    ASSAY_CAUSE_FORCED,        ///< The view asked for Collect.
    ASSAY_CAUSE_ADDED,         ///< A node was added, or moved in the hierarchy.
    ASSAY_CAUSE_REMOVED,       ///< A node was removed.
    ASSAY_CAUSE_DESTROYED,     ///< A node was destroyed.
    ASSAY_CAUSE_VISIBILITY,    ///< A node was shown or hidden.
    ASSAY_CAUSE_ORDER,         ///< A node's z or sorting changed.
    ASSAY_CAUSE_CONTENT,       ///< A node's drawable or snap mode changed.
    ASSAY_CAUSE_EFFECT,        ///< A node's effects changed.
    ASSAY_CAUSE_ANCESTRY,      ///< The root's world transform or its space changed.
    ASSAY_CAUSE_RESOURCE,      ///< A texture was resized, flipped or destroyed.
    ASSAY_CAUSE_BUNDLE_LOST,   ///< The recording's generation passed, as on a lost context.
    ASSAY_CAUSE_OPTED_OUT,     ///< A node's renderer declares no recording at all.
    ASSAY_CAUSE_DISENGAGED,    ///< An effect lies too deep in a retained container.
    ASSAY_CAUSE_MOVED,         ///< A node's transform changed.
    ASSAY_CAUSE_TINTED,        ///< A node's tint changed.
    ASSAY_CAUSE_NEW_VIEW,      ///< The view had no capture.
    ASSAY_CAUSE_VIEW_MOVED,    ///< The view left the rectangle of its capture.
    ASSAY_CAUSE_VIEW_READ,     ///< A drawable reads the view, and the view changed.
    ASSAY_CAUSE_ENTERED_VIEW,  ///< A culled node moved into the capture's rectangle.
    ASSAY_CAUSE_THRASH,        ///< Captures kept dying unreplayed, so none was taken.
    ASSAY_CAUSE_BARRIER,       ///< An effect or a retained container is dispatched live.
    ASSAY_CAUSE_RECORDING,     ///< This frame recorded the batches that later ones replay.
    ASSAY_CAUSE_VETO,          ///< A node's renderer does not record that drawable.
    ASSAY_CAUSE_POISON,        ///< A node's draw spoiled the recording.
    ASSAY_CAUSE_CANNOT_PATCH,  ///< Rows changed on a backend that cannot patch them.
    ASSAY_CAUSE_BUNDLE_IN_USE, ///< The frame already names the bundle, so it was left alone.
} assay_cause;

/// How one render root or retained container was drawn. Of several views, the dearest speaks.
typedef struct assay_tier_report {
    /// The root or the container.
    assay_node node;
    /// Its name; a node without one is called by its slot, as "#12".
    const char *name;
    /// The tier that answered.
    assay_tier tier;
    /// Why nothing cheaper served.
    assay_cause cause;
    /// The node that is to blame, or zero. It may have been destroyed since.
    assay_node culprit;
    /// The culprit's name, or NULL if there is no culprit.
    const char *culprit_name;
    /// For ASSAY_CAUSE_POISON, what spoiled the recording; for ASSAY_CAUSE_OPTED_OUT, the
    /// renderer's name; otherwise NULL.
    const char *detail;
    /// Whether recorded batches were replayed, and no entry.
    bool batches;
    /// Whether a retained container lay outside every view. It is kept up to date all the same.
    bool culled;
    /// Whether it replayed a capture entry by entry, which costs O(items).
    bool replayed_entries;
    /// The `engine_work` of extracting it, without that of the retained containers inside it.
    uint64_t work;
} assay_tier_report;

/// The work of one frame, summed over its views.
typedef struct assay_scene_counters {
    uint64_t nodes_visited;   ///< Nodes that Collect walked.
    uint64_t items_examined;  ///< Items whose bounds Select tested against a view.
    uint64_t submitted_nodes; ///< Drawables that reached the frame, live or by replay.
    uint64_t culled_nodes;    ///< Drawables that were left out as off screen.
    uint64_t rows_patched;    ///< Rows of captures that were rewritten.
    uint64_t captures;        ///< Captures taken.
    uint64_t recordings;      ///< Captures recorded into a bundle.
    uint64_t entry_replays;   ///< Captures replayed entry by entry.
    uint64_t batch_replays;   ///< Captures replayed as recorded batches.
    uint64_t barriers;        ///< Effects and nested containers that were dispatched live.
    uint64_t cache_redraws;   ///< Cached textures that were drawn anew.
} assay_scene_counters;

/// The counters of the frame that was last extracted into. Valid until the scene is destroyed.
ASSAY_API const assay_scene_counters *assay_scene_frame_counters(const assay_scene *scene);
/// How many roots and retained containers that frame drew or culled.
ASSAY_API uint32_t assay_scene_report_count(assay_scene *scene);
/// One of their reports, roots first, or NULL. Valid until the scene is next changed or drawn.
ASSAY_API const assay_tier_report *assay_scene_report(assay_scene *scene, uint32_t index);

/// "replay", "select", "patch" or "collect".
ASSAY_API const char *assay_tier_name(assay_tier tier);
/// The cause's stable name, such as "view-moved".
ASSAY_API const char *assay_cause_name(assay_cause cause);
/// Writes the report's reason in words, such as "'hero' moved", cut to fit `size` bytes.
ASSAY_API void assay_tier_report_reason(const assay_tier_report *report, char *text, size_t size);
