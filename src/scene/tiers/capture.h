/// Captures: the entries that were picked for a view, and their recording.
#pragma once

#include "assay/bundle.h"
#include "tiers/report.h"

/// All that a drawable can learn by reading the view.
typedef struct scene_view_key {
    assay_affine world_to_pixels, group;
    assay_mat4 view_projection;
    assay_pixel_rect viewport;
} scene_view_key;

/// What a fragment keeps for one view.
typedef struct scene_capture {
    uint64_t view;
    uint64_t used_frame, taken_frame;

    /// Whether `entries` can be replayed. The two members below go on describing what would have
    /// been captured while capturing is suppressed.
    bool alive;
    /// What was culled against, in the space of the source; everything if nothing was culled.
    assay_bounds rect;
    /// Whether a drawable read the view, which was `seen`.
    bool read_view;
    scene_view_key seen;

    /// Row r is entry `entries[r]`. `rows` is the inverse, true only where `entries` agrees.
    ASSAY_ARRAY(uint32_t) entries;
    uint32_t *rows, row_capacity;

    assay_bundle bundle;
    /// Of the bundle's recording of `entries`, or 0 if there is none.
    uint32_t generation;
    /// What keeps these entries from ever being recorded, if its cause is not ASSAY_CAUSE_NONE.
    scene_reason obstacle;
    /// Whether the backend has refused to patch one of them.
    bool refused_patch;

    bool replayed;
    /// How many captures in a row died unreplayed; and why and when the last died, or would have.
    uint32_t wasted;
    scene_reason death;
    uint64_t disturbed_frame;
} scene_capture;

/// A fragment's captures.
typedef struct scene_captures {
    ASSAY_ARRAY(scene_capture) views;
    /// How often the fragment was drawn in `drawn_frame`, which numbers the views that have no id.
    uint64_t drawn_frame;
    uint32_t draws;
} scene_captures;

/// Ends a capture, if it is alive, and notes that its subtree did not hold still.
void assay_capture_kill(const assay_scene *scene, scene_capture *capture,
                        const scene_reason *reason);

/// Frees a capture and destroys its bundle.
void assay_capture_free(assay_scene *scene, scene_capture *capture);

/// Finds the row that holds an entry, if a living capture has one.
static inline bool capture_find_row(const scene_capture *capture, uint32_t entry, uint32_t *row) {
    *row = capture->rows[entry];
    return *row < capture->entries.count && capture->entries.items[*row] == entry;
}
