// Checks of snapping. A snapped node must look as an unsnapped one does at the rounded position.
#include "rig.h"

#include <math.h>
#include <stdlib.h>

enum {
    CENTER = ASSAY_PICTURE_CENTER
};

static const char *const snap_names[] = {"not snapped", "snapped by position",
                                         "snapped by geometry"};

/// Where a node's origin falls, in the view's pixels: near a half, on one, and below zero.
static const assay_vec2 origins[] = {
    {CENTER + 0.4375F, CENTER - 0.4375F}, {CENTER + 0.5F, CENTER - 0.5F}, {-1.5625F, -1.5F}};

/// What lies between a node and the pixels. All of it is exact in binary, as is its inverse.
typedef struct setting {
    const char *name;
    uint32_t properties; ///< what a renderer must honour to be put in it
    assay_affine group, view;
} setting;

static const setting settings[] = {
    {"alone", 0, {1, 0, 0, 1}, {1, 0, 0, 1}},
    {"in a group at a fraction of a pixel",
     ASSAY_PROPERTY_GROUP_MATRIX,
     {1, 0, 0, 1, 3.375F, -2.625F},
     {1, 0, 0, 1}},
    {"under a view at a fraction of a pixel",
     ASSAY_PROPERTY_VIEW,
     {1, 0, 0, 1},
     {1, 0, 0, 1, -4.375F, 1.625F}},
    {"under a view that zooms",
     ASSAY_PROPERTY_VIEW | ASSAY_PROPERTY_SCALE,
     {1, 0, 0, 1},
     {4, 0, 0, 4, 1, -2}},
};

/// Axes that keep edges off the pixel grid, as far as the renderer follows them.
static assay_affine awkward_axes(const assay_trial *trial, bool upright, float growth) {
    const bool scales = assay_trial_honours(trial, ASSAY_PROPERTY_SCALE);
    return assay_affine_compose((assay_vec2){0}, upright ? 0 : 25,
                                scales ? (assay_vec2){1.17F + growth, 1.29F + growth}
                                       : (assay_vec2){1, 1});
}

/// Draws a node that has these axes and this origin in the view's pixels.
static assay_status draw_at(assay_rig *rig, uint32_t sample, const setting *in, assay_affine axes,
                            assay_vec2 origin, assay_snap snap, bool replays,
                            assay_picture *picture) {
    assay_affine from_pixels;
    assay_affine_invert(assay_affine_multiply(in->view, in->group), &from_pixels);
    axes.tx = origin.x;
    axes.ty = origin.y;
    assay_placement placement = assay_plain_placement();
    placement.transform = assay_affine_multiply(from_pixels, axes);
    placement.snap = snap;
    const assay_shot shot = {
        .view.world_to_pixels = in->view, .group = &in->group, .replays = replays};
    return assay_rig_draw_one(rig, rig->samples[sample], placement, shot, picture);
}

static assay_vec2 rounded(assay_vec2 point) {
    return (assay_vec2){floorf(point.x + 0.5F), floorf(point.y + 0.5F)};
}

/// Position mode only shifts, and so does geometry mode unless the node is upright.
static assay_status snaps_origin(assay_rig *rig, uint32_t sample, const setting *in,
                                 assay_vec2 origin, assay_snap snap, bool upright, bool replays) {
    const assay_affine axes = awkward_axes(rig->trial, upright, 0);
    const bool rounds_edges = snap == ASSAY_SNAP_GEOMETRY && upright;
    assay_picture expected, actual;
    assay_trial_stage(rig->trial, "sample %u, %s%s, %s at pixel (%g, %g), %s", sample,
                      upright ? "upright" : "turned", replays ? " and recorded" : "",
                      snap_names[snap], origin.x, origin.y, in->name);
    ASSAY_TRY(draw_at(rig, sample, in, axes, rounded(origin), rounds_edges ? snap : ASSAY_SNAP_NONE,
                      false, &expected));
    ASSAY_TRY(draw_at(rig, sample, in, axes, origin, snap, replays, &actual));
    return assay_trial_close(rig->trial, &expected, &actual, "the one at the nearest whole pixel");
}

static assay_status snaps_origins(assay_rig *rig, uint32_t sample) {
    const bool turns = assay_trial_honours(rig->trial, ASSAY_PROPERTY_ROTATION);
    bool replays;
    ASSAY_TRY(assay_rig_can_replay(rig, rig->samples[sample], &replays));
    for (size_t i = 1; i < ASSAY_COUNT(origins); i++)
        ASSAY_TRY(
            snaps_origin(rig, sample, settings, origins[i], ASSAY_SNAP_POSITION, !turns, false));
    for (const setting *in = settings; in < settings + ASSAY_COUNT(settings); in++) {
        if (!assay_trial_honours(rig->trial, in->properties))
            continue;
        ASSAY_TRY(snaps_origin(rig, sample, in, *origins, ASSAY_SNAP_POSITION, true, false));
        ASSAY_TRY(snaps_origin(rig, sample, in, *origins, ASSAY_SNAP_GEOMETRY, true, replays));
        if (turns)
            ASSAY_TRY(snaps_origin(rig, sample, in, *origins, ASSAY_SNAP_GEOMETRY, false, replays));
    }
    return ASSAY_OK;
}

/// Whether some pixel has changed a little, as none does where a hard edge crosses its centre.
static bool drifts(const assay_picture *from, const assay_picture *to) {
    enum {
        A_LITTLE = 12
    };
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        int change = 0;
        for (int c = 0; c < ASSAY_CHANNELS; c++)
            change = ASSAY_MAX(change, abs(from->channels[i][c] - to->channels[i][c]));
        if (change && change <= A_LITTLE)
            return true;
    }
    return false;
}

/// Nothing says where a sample's vertices are. But once they are rounded, its picture changes in
/// steps as it grows: one that drifts all the way, just as in position mode, was not rounded.
static assay_status snaps_edges(assay_rig *rig, uint32_t sample) {
    enum {
        STEPS = 5
    };
    const float growth = 1 / 128.0F;
    assay_picture previous, shifted, snapped;
    assay_trial_stage(rig->trial, "sample %u, upright and snapped by geometry", sample);
    for (int step = 0; step < STEPS; step++) {
        const assay_affine axes = awkward_axes(rig->trial, true, (float)step * growth);
        ASSAY_TRY(
            draw_at(rig, sample, settings, axes, *origins, ASSAY_SNAP_POSITION, false, &shifted));
        ASSAY_TRY(
            draw_at(rig, sample, settings, axes, *origins, ASSAY_SNAP_GEOMETRY, false, &snapped));
        if (!assay_picture_equal(&shifted, &snapped) || (step && !drifts(&previous, &shifted)))
            return ASSAY_OK;
        previous = shifted;
    }
    return assay_trial_fail(rig->trial,
                            "its edges are not rounded: at %d scales it looks as it "
                            "does when snapped by position",
                            STEPS);
}

/// Within one pixel, an edge at an angle is sure to cross the centres of some.
static assay_status leaves_unsnapped(assay_rig *rig, uint32_t sample) {
    enum {
        /// So small a sample may slip between them.
        FEW_PIXELS = 32
    };
    static const assay_vec2 reaches[] = {{0.4375F, 0}, {0, 0.4375F}};
    const assay_affine axes = awkward_axes(rig->trial, false, 0);
    assay_picture one, other;
    assay_trial_stage(rig->trial, "sample %u, not snapped", sample);
    for (const assay_vec2 *by = reaches; by < reaches + ASSAY_COUNT(reaches); by++) {
        ASSAY_TRY(draw_at(rig, sample, settings, axes, (assay_vec2){CENTER - by->x, CENTER - by->y},
                          ASSAY_SNAP_NONE, false, &one));
        ASSAY_TRY(draw_at(rig, sample, settings, axes, (assay_vec2){CENTER + by->x, CENTER + by->y},
                          ASSAY_SNAP_NONE, false, &other));
        if (assay_picture_equal(&one, &other) && assay_picture_coverage(&one) > FEW_PIXELS)
            return assay_trial_fail(rig->trial, "it does not move by (%g, %g), so it was rounded",
                                    2 * by->x, 2 * by->y);
    }
    return ASSAY_OK;
}

static assay_status snap(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        ASSAY_TRY(snaps_origins(rig, i));
        ASSAY_TRY(snaps_edges(rig, i));
        if (assay_trial_honours(trial, ASSAY_PROPERTY_ROTATION))
            ASSAY_TRY(leaves_unsnapped(rig, i));
    }
    return ASSAY_OK;
}

static assay_status patch_snapped(assay_rig *rig, uint32_t sample, assay_snap mode) {
    const assay_drawable *drawable = rig->samples[sample];
    assay_placement placement = assay_plain_placement();
    placement.snap = mode;
    const assay_shot replay = {0, 0, 1, &placement, &drawable, .replays = true};
    assay_picture live, patched;
    assay_trial_stage(rig->trial, "sample %u, %s, after a patch", sample, snap_names[mode]);
    ASSAY_TRY(assay_rig_draw_one(rig, drawable, placement, replay, NULL));
    placement.transform = awkward_axes(rig->trial, true, 0);
    placement.transform.tx = origins->x;
    placement.transform.ty = origins->y;
    assay_bundle_patch(rig->backend, rig->bundle, 0, &placement);
    ASSAY_TRY(assay_rig_draw(rig, &replay, &patched));
    ASSAY_TRY(assay_rig_draw_one(rig, drawable, placement, (assay_shot){0}, &live));
    return assay_trial_same(rig->trial, &live, &patched, "the same node drawn live");
}

static assay_status patches_keep_snap(assay_trial *trial) {
    assay_rig *rig;
    if (!assay_rig_can_patch(trial))
        return assay_trial_skip(trial, "the renderer's rows cannot be patched");
    ASSAY_TRY(assay_rig_open_recording(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        ASSAY_TRY(patch_snapped(rig, i, ASSAY_SNAP_POSITION));
        ASSAY_TRY(patch_snapped(rig, i, ASSAY_SNAP_GEOMETRY));
    }
    return ASSAY_OK;
}

const assay_checker assay_snap_checks[] = {
    {{"snap", "A node snaps as its mode says, in the view's pixels, after the group matrix.",
      "The position is rounded on the CPU, or the mode does not reach assay_to_pixels."},
     snap,
     ASSAY_PROPERTY_SNAP},
    {{"patches-keep-snap", "A patched node keeps its snap mode.",
      "`patch_transform_row` writes the transform, and drops the placement's `snap`."},
     patches_keep_snap},
    {{0}},
};
