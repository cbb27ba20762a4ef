// Checks that predict, from a sample's plain picture, what it looks like under a transform: the
// node's own, its group's, or the view's.
#include "rig.h"

enum {
    CENTER = ASSAY_PICTURE_CENTER,
    ROTATION = ASSAY_PROPERTY_ROTATION,
    SCALE = ASSAY_PROPERTY_SCALE,
    MIRROR = ASSAY_PROPERTY_MIRROR,
};

/// A transform about the picture's centre.
typedef struct motion {
    const char *name;
    uint32_t properties; ///< what a renderer must honour to follow it
    assay_affine transform;
    /// Whether it takes pixels to pixels, so that its picture is known exactly.
    bool keeps_grid;
} motion;

/// None shrinks, since hard-edged detail may then fall between the pixels.
static const motion motions[] = {
    {"moved by (10, -6)", 0, {1, 0, 0, 1, 10, -6}, true},
    {"moved by (-50, -44), over the edge", 0, {1, 0, 0, 1, -50, -44}, true},
    {"turned by 90 degrees", ROTATION, {0, 1, -1, 0}, true},
    {"turned by 180 degrees", ROTATION, {-1, 0, 0, -1}, true},
    {"turned by -37 degrees", ROTATION, {0.8F, -0.6F, 0.6F, 0.8F}},
    {"scaled by 1.75", SCALE, {1.75F, 0, 0, 1.75F}},
    {"stretched across", SCALE, {2.5F, 0, 0, 1}},
    {"stretched down", SCALE, {1, 0, 0, 2.5F}},
    {"skewed", ROTATION | SCALE, {1.25F, 0.25F, -1, 1.25F, 3, -2}},
    {"mirrored left to right", MIRROR, {-1, 0, 0, 1}, true},
    {"mirrored top to bottom", MIRROR, {1, 0, 0, -1}, true},
    {"mirrored in a diagonal", MIRROR | ROTATION, {0, 1, 1, 0}, true},
};

/// What a transform is given to.
typedef enum carrier {
    NODE,
    GROUP,
    VIEW,
} carrier;

static const char *const carrier_names[] = {"node", "group", "view"};

/// A sample with its plain picture, and a second one at half a pixel from that, which shows what
/// fell between the pixels of the first.
typedef struct subject {
    assay_rig *rig;
    uint32_t index;
    bool replays;
    assay_picture plain, between;
} subject;

static const assay_affine half_pixel = {1, 0, 0, 1, 0.5F, 0.5F};

static assay_affine about_center(assay_affine transform) {
    const assay_affine out = {1, 0, 0, 1, -CENTER, -CENTER}, back = {1, 0, 0, 1, CENTER, CENTER};
    return assay_affine_multiply(back, assay_affine_multiply(transform, out));
}

/// Draws the sample with `inner` applied to its plain placement, and `outer` given to a carrier.
static assay_status draw(const subject *sample, assay_affine inner, carrier by, assay_affine outer,
                         bool replays, assay_picture *picture) {
    assay_placement placement = assay_plain_placement();
    placement.transform = assay_affine_multiply(inner, placement.transform);
    assay_shot shot = {.group = by == GROUP ? &outer : NULL, .replays = replays};
    if (by == NODE)
        placement.transform = assay_affine_multiply(outer, placement.transform);
    if (by == VIEW)
        shot.view.world_to_pixels = outer;
    return assay_rig_draw_one(sample->rig, sample->rig->samples[sample->index], placement, shot,
                              picture);
}

static assay_status draw_moved(const subject *sample, carrier by, assay_affine transform,
                               bool replays, assay_picture *picture) {
    return draw(sample, assay_affine_identity(), by, transform, replays, picture);
}

static assay_status take_subject(assay_rig *rig, uint32_t index, subject *sample) {
    *sample = (subject){rig, index};
    assay_trial_stage(rig->trial, "sample %u", index);
    ASSAY_TRY(assay_rig_can_replay(rig, rig->samples[index], &sample->replays));
    ASSAY_TRY(assay_rig_draw_plain(rig, rig->samples[index], &sample->plain));
    return draw_moved(sample, NODE, half_pixel, false, &sample->between);
}

/// Whether each picture has, near the right place, what the other shows.
static bool resembles_plain(const subject *sample, assay_affine transform,
                            const assay_picture *picture) {
    enum {
        LEAST_BUDGET = 4,
        SHARE = 6,
    };
    const assay_sighting moved = {picture, transform};
    const assay_sighting plains[] = {{&sample->plain, assay_affine_identity()},
                                     {&sample->between, half_pixel}};
    return assay_picture_count_strays(moved, plains, ASSAY_COUNT(plains)) <=
               LEAST_BUDGET + assay_picture_coverage(picture) / SHARE &&
           assay_picture_count_strays(plains[0], &moved, 1) <=
               LEAST_BUDGET + assay_picture_coverage(&sample->plain) / SHARE;
}

static assay_status require_prediction(const subject *sample, const motion *move,
                                       const assay_picture *actual) {
    const assay_affine transform = about_center(move->transform);
    if (!move->keeps_grid && resembles_plain(sample, transform, actual))
        return ASSAY_OK;
    assay_picture expected = *actual;
    assay_picture_move(&sample->plain, transform, &expected);
    return (move->keeps_grid ? assay_trial_near : assay_trial_same)(
        sample->rig->trial, &expected, actual, "what the plain one predicts");
}

static void announce(const subject *sample, carrier by, const motion *move, const char *how) {
    assay_trial_stage(sample->rig->trial, "sample %u, with its %s %s%s", sample->index,
                      carrier_names[by], move->name, how);
}

/// Moves each node in the ways whose highest property is `property`.
static assay_status move_nodes(assay_trial *trial, uint32_t property) {
    assay_rig *rig;
    subject sample;
    assay_picture actual;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        ASSAY_TRY(take_subject(rig, i, &sample));
        for (const motion *move = motions; move < motions + ASSAY_COUNT(motions); move++) {
            if (move->properties < property || move->properties >= ASSAY_MAX(2 * property, 1) ||
                !assay_trial_honours(trial, move->properties))
                continue;
            announce(&sample, NODE, move, "");
            ASSAY_TRY(draw_moved(&sample, NODE, about_center(move->transform), false, &actual));
            ASSAY_TRY(require_prediction(&sample, move, &actual));
        }
    }
    return ASSAY_OK;
}

static assay_status follows_placement(assay_trial *trial) {
    return move_nodes(trial, 0);
}

static assay_status rotation(assay_trial *trial) {
    return move_nodes(trial, ROTATION);
}

static assay_status scale(assay_trial *trial) {
    return move_nodes(trial, SCALE);
}

static assay_status mirror(assay_trial *trial) {
    return move_nodes(trial, MIRROR);
}

/// A motion that the node undoes gives the plain picture, which is known exactly. That also tests
/// the order of the two, and nodes that shrink.
static assay_status carry(const subject *sample, carrier by, const motion *move) {
    const assay_affine transform = about_center(move->transform);
    assay_affine undoing;
    assay_picture actual;
    announce(sample, by, move, "");
    ASSAY_TRY(draw_moved(sample, by, transform, false, &actual));
    ASSAY_TRY(require_prediction(sample, move, &actual));

    announce(sample, by, move,
             sample->replays ? ", and the recorded node the opposite way"
                             : ", and the node the opposite way");
    assay_affine_invert(transform, &undoing);
    ASSAY_TRY(draw(sample, undoing, by, transform, sample->replays, &actual));
    return assay_trial_near(sample->rig->trial, &sample->plain, &actual, "the plain one");
}

/// The view undoes the group, which it can do only if it is applied last.
static assay_status carry_by_both(const subject *sample, const motion *move) {
    const assay_affine transform = about_center(move->transform);
    assay_shot shot = {.group = &transform};
    assay_picture actual;
    announce(sample, GROUP, move, ", and the view the opposite way");
    assay_affine_invert(transform, &shot.view.world_to_pixels);
    const assay_affine aside = {1, 0, 0, 1, 4, -2};
    shot.view.world_to_pixels = assay_affine_multiply(aside, shot.view.world_to_pixels);
    ASSAY_TRY(assay_rig_draw_one(sample->rig, sample->rig->samples[sample->index],
                                 assay_plain_placement(), shot, &actual));
    return require_prediction(sample, &(motion){.transform = aside, .keeps_grid = true}, &actual);
}

static assay_status carry_all(assay_rig *rig, carrier by) {
    subject sample;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        ASSAY_TRY(take_subject(rig, i, &sample));
        for (const motion *move = motions; move < motions + ASSAY_COUNT(motions); move++) {
            if (!assay_trial_honours(rig->trial, move->properties))
                continue;
            ASSAY_TRY(carry(&sample, by, move));
            if (by == GROUP && !move->keeps_grid &&
                assay_trial_honours(rig->trial, ASSAY_PROPERTY_VIEW))
                ASSAY_TRY(carry_by_both(&sample, move));
        }
    }
    return ASSAY_OK;
}

static assay_status group_matrix(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    return carry_all(rig, GROUP);
}

static assay_status view(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    return carry_all(rig, VIEW);
}

// Viewports. The ordinary nodes are drawn to a corner of something larger, and cut out again.

enum {
    WIDE = 170,
    TALL = 134,
};

typedef struct wide_picture {
    assay_color pixels[TALL][WIDE];
} wide_picture;

/// Where the nodes lie in the world, and so in the viewport.
static const assay_pixel_rect corner = {WIDE - ASSAY_PICTURE_SIDE, TALL - ASSAY_PICTURE_SIDE,
                                        ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE};

static assay_status draw_in_corner(assay_rig *rig, assay_target target, assay_pixel_rect viewport,
                                   assay_picture *picture) {
    assay_placement placements[ASSAY_RIG_NODES];
    for (uint32_t i = 0; i < ASSAY_RIG_NODES; i++) {
        placements[i] = assay_layout_place(ASSAY_LAYOUT_SPREAD, i);
        placements[i].transform.tx += (float)(corner.x - viewport.x);
        placements[i].transform.ty += (float)(corner.y - viewport.y);
    }
    const assay_shot shot = {.placements = placements,
                             .view = {.target = target, .viewport = viewport}};
    wide_picture wide;
    uint8_t *bytes = (uint8_t *)wide.pixels;
    const assay_status status = assay_rig_draw(rig, &shot, NULL);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    ASSAY_TRY(target.id ? assay_target_read_pixels(rig->resources, target,
                                                   ASSAY_ALPHA_PREMULTIPLIED, bytes, sizeof wide)
                        : assay_device_read_pixels(rig->device, ASSAY_ALPHA_PREMULTIPLIED, bytes,
                                                   sizeof wide));
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++)
        memcpy(picture->pixels[y], &wide.pixels[corner.y + y][corner.x], sizeof picture->pixels[y]);
    return ASSAY_OK;
}

static assay_status viewport(assay_trial *trial) {
    static const assay_pixel_rect viewports[] = {{0, 0, WIDE, TALL},
                                                 {20, 30, WIDE - 20, TALL - 30}};
    assay_rig *rig;
    assay_picture expected, actual;
    assay_target targets[2] = {0};
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, &expected));
    ASSAY_TRY(
        assay_target_create(rig->resources, &(assay_target_desc){"wide", WIDE, TALL}, &targets[0]));
    for (size_t i = 0; i < ASSAY_COUNT(targets); i++) {
        if (!targets[i].id)
            assay_device_resize(rig->device, WIDE, TALL);
        for (size_t j = 0; j < ASSAY_COUNT(viewports); j++) {
            const assay_pixel_rect port = viewports[j];
            assay_trial_stage(trial, "in a viewport of %dx%d at (%d, %d) of %s", port.width,
                              port.height, port.x, port.y,
                              targets[i].id ? "a target" : "the surface, which has grown");
            ASSAY_TRY(draw_in_corner(rig, targets[i], port, &actual));
            ASSAY_TRY(assay_trial_near(trial, &expected, &actual, "the one on the first surface"));
        }
    }
    return ASSAY_OK;
}

const assay_checker assay_placement_checks[] = {
    {{"follows-placement", "What a node draws moves with its transform.",
      "The vertex stage does not go through assay_position, or an instance has the wrong row."},
     follows_placement},
    {{"rotation", "What a node draws turns with its transform.",
      "The transform's axes are dropped or transposed, or an offset is added after them."},
     rotation,
     ASSAY_PROPERTY_ROTATION},
    {{"scale", "What a node draws is scaled and skewed with its transform.",
      "A size is taken in pixels, or the transform is reduced to an angle and one factor."},
     scale,
     ASSAY_PROPERTY_SCALE},
    {{"mirror", "A mirrored node shows the mirror image.",
      "Back faces are culled, and a mirror turns every face over."},
     mirror,
     ASSAY_PROPERTY_MIRROR},
    {{"group-matrix", "The whole of a batch's group matrix applies, between the node and the view.",
      "Only its translation is used, or assay_shader_use stands for assay_shader_use_batch."},
     group_matrix,
     ASSAY_PROPERTY_GROUP_MATRIX},
    {{"view", "What a node draws is moved, turned, zoomed and mirrored with the view.",
      "Only a part of the pass's `world_to_pixels` is used."},
     view,
     ASSAY_PROPERTY_VIEW},
    {{"viewport", "The picture is the same in any viewport, of a surface or target of any size.",
      "A size is read once or from the surface, or the viewport is taken to start at (0, 0)."},
     viewport},
    {{0}},
};
