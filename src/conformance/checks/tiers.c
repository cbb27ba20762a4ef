// Checks that hold the tiers against Collect: one script is played on two scenes.
#include "rig.h"

#include "assay/scene_tiers.h"
#include "assay/scene_view.h"

#include <inttypes.h>

typedef enum cue {
    HOLD,
    MOVE_NODES,
    TINT_NODES,
    MOVE_GROUP,
    PAN_A_LITTLE,
    REPAINT_TEXTURE,
    REMOVE_NODE,
    LOSE_CONTEXT,
    PAN_FAR,
    PAN_BACK,
} cue;

static const char *const cue_names[] = {
    "no change",       "moving nodes",    "tinting nodes",  "moving the group", "a small pan",
    "changing texels", "removing a node", "a lost context", "a far pan",        "a pan back",
};

static const cue script[] = {
    HOLD,        HOLD, HOLD, MOVE_NODES, TINT_NODES,   MOVE_GROUP, PAN_A_LITTLE, REPAINT_TEXTURE,
    REMOVE_NODE, HOLD, HOLD, MOVE_NODES, LOSE_CONTEXT, HOLD,       PAN_FAR,      PAN_BACK,
};

enum {
    FRAME_COUNT = ASSAY_COUNT(script),
    /// Where a second set of nodes lies, which only a far pan brings into view.
    FAR = 1000,
};

/// Which scene the script is played on.
typedef enum arrangement {
    IN_A_RETAINED_CONTAINER,
    IN_A_ROOT,
    IN_A_CULLING_ROOT,
} arrangement;

static const char *const arrangement_names[] = {"a retained container", "a root",
                                                "a root that culls"};

typedef struct stage {
    assay_rig *rig;
    assay_scene *scene;
    assay_node root, group, nodes[2 * ASSAY_RIG_NODES];
    assay_camera camera;
} stage;

/// What a play left behind.
typedef struct take {
    assay_picture pictures[FRAME_COUNT];
    uint64_t submitted[FRAME_COUNT];
    assay_tier tiers[FRAME_COUNT];
    bool replayed_batches;
} take;

static assay_status add_node(stage *play, uint32_t index) {
    const assay_placement placement = assay_layout_place(ASSAY_LAYOUT_SPREAD, index);
    const assay_node_desc desc = {
        .parent = play->group,
        .drawable = play->rig->samples[index % play->rig->sample_count],
        .position = {placement.transform.tx + (index < ASSAY_RIG_NODES ? 0 : FAR),
                     placement.transform.ty},
    };
    assay_node *node = &play->nodes[index];
    ASSAY_TRY(assay_node_create(play->scene, &desc, node));
    ASSAY_TRY(assay_node_set_scale(play->scene, *node, (assay_vec2){0.75F, 0.75F}));
    ASSAY_TRY(assay_node_set_rotation(play->scene, *node, index % 3 == 2 ? 30 : 0));
    // One starts invisible, which a renderer may be tempted to skip.
    return assay_node_set_tint(play->scene, *node, index == 6 ? (assay_color){0} : placement.tint);
}

static assay_status set_stage(stage *play, arrangement arranged) {
    const float middle = ASSAY_PICTURE_SIDE / 2.0F;
    play->camera = (assay_camera){.center = {middle, middle}};
    ASSAY_TRY(assay_scene_create(&(assay_scene_desc){play->rig->backend}, &play->scene));
    ASSAY_TRY(assay_node_create(play->scene, &(assay_node_desc){"root"}, &play->root));
    const assay_node_desc group = {"group", play->root,
                                   .retained = arranged == IN_A_RETAINED_CONTAINER};
    ASSAY_TRY(assay_node_create(play->scene, &group, &play->group));
    for (uint32_t i = 0; i < (arranged == IN_A_CULLING_ROOT ? 2U : 1U) * ASSAY_RIG_NODES; i++)
        ASSAY_TRY(add_node(play, i));
    return ASSAY_OK;
}

static assay_status act(stage *play, uint32_t frame) {
    assay_scene *scene = play->scene;
    const float step = (float)frame;
    switch (script[frame]) {
    case HOLD: break;
    case MOVE_NODES:
        ASSAY_TRY(assay_node_set_rotation(scene, play->nodes[5], 15 * step));
        return assay_node_set_position(scene, play->nodes[9], (assay_vec2){40.5F + step, 44});
    case TINT_NODES:
        ASSAY_TRY(assay_node_set_tint(scene, play->nodes[6], (assay_color){255, 255, 0, 255}));
        return assay_node_set_tint(scene, play->nodes[10], (assay_color){0, 255, 255, 128});
    case MOVE_GROUP: return assay_node_set_position(scene, play->group, (assay_vec2){2, -1});
    case PAN_A_LITTLE: play->camera.center.y -= 2; break;
    case REPAINT_TEXTURE: return assay_rig_paint_texture(play->rig, assay_kit_coloring(1));
    case REMOVE_NODE: return assay_node_remove(scene, play->nodes[4]);
    case LOSE_CONTEXT: fakegl_driver_lose_context(play->rig->gpu); break;
    case PAN_FAR: play->camera.center.x += FAR; break;
    case PAN_BACK: play->camera.center.x -= FAR; break;
    }
    return ASSAY_OK;
}

static assay_status play_frame(stage *play, uint32_t frame, bool force_collect, take *result) {
    assay_rig *rig = play->rig;
    ASSAY_TRY(act(play, frame));
    ASSAY_TRY(assay_backend_recover(rig->backend));
    assay_frame_reset(rig->frame);
    const assay_scene_view view = {"certify",     play->root,    &play->camera,
                                   .clear = true, .depth = true, .force_collect = force_collect};
    ASSAY_TRY(assay_scene_extract(play->scene, &view, rig->frame, NULL));
    ASSAY_TRY(assay_rig_finish(rig, &result->pictures[frame]));
    const assay_backend_counters *counters = assay_backend_last_frame(rig->backend);
    const uint32_t innermost = assay_scene_report_count(play->scene) - 1;
    result->tiers[frame] = assay_scene_report(play->scene, innermost)->tier;
    result->submitted[frame] = counters->submitted_nodes;
    result->replayed_batches |= counters->replayed_batches > 0;
    return ASSAY_OK;
}

static void announce(assay_trial *trial, arrangement arranged, uint32_t frame, const char *tier) {
    assay_trial_stage(trial, "in %s, frame %u, after %s%s%s", arrangement_names[arranged], frame,
                      cue_names[script[frame]], *tier ? ", on the tier " : "", tier);
}

static assay_status play_script(assay_rig *rig, arrangement arranged, bool force_collect,
                                take *result) {
    stage play = {rig};
    ASSAY_TRY(assay_rig_paint_texture(rig, assay_kit_coloring(0)));
    ASSAY_TRY(set_stage(&play, arranged));
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        announce(rig->trial, arranged, frame, force_collect ? "collect" : "");
        ASSAY_TRY(play_frame(&play, frame, force_collect, result));
    }
    assay_scene_destroy(play.scene);
    return ASSAY_OK;
}

/// Gives a verdict on one frame of two takes.
typedef assay_status judge(assay_trial *trial, const take *collected, const take *tiered,
                           uint32_t frame);

static assay_status compare_takes(assay_rig *rig, arrangement arranged, judge *hold, take *takes) {
    ASSAY_TRY(play_script(rig, arranged, true, &takes[0]));
    ASSAY_TRY(play_script(rig, arranged, false, &takes[1]));
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        announce(rig->trial, arranged, frame, assay_tier_name(takes[1].tiers[frame]));
        ASSAY_TRY(hold(rig->trial, &takes[0], &takes[1], frame));
    }
    return ASSAY_OK;
}

/// Plays all samples together, and then, since one veto keeps a whole group from being recorded,
/// those that can be.
static assay_status hold_tiers(assay_trial *trial, arrangement last, judge *hold) {
    assay_rig *rig;
    bool records;
    take *takes = assay_allocate(2, sizeof *takes);
    if (!takes)
        return ASSAY_ERROR_MEMORY;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    const uint32_t all = rig->sample_count;
    ASSAY_TRY(compare_takes(rig, IN_A_RETAINED_CONTAINER, hold, takes));
    ASSAY_TRY(assay_rig_prefer_recordable(rig, &records));
    if (rig->sample_count < all)
        ASSAY_TRY(compare_takes(rig, IN_A_RETAINED_CONTAINER, hold, takes));
    ASSAY_TRY(compare_takes(rig, last, hold, takes));
    assay_trial_note(trial, takes[1].replayed_batches ? "batches were replayed"
                                                      : "every frame was drawn live");
    return ASSAY_OK;
}

static assay_status hold_pixels(assay_trial *trial, const take *collected, const take *tiered,
                                uint32_t frame) {
    return assay_trial_same(trial, &collected->pictures[frame], &tiered->pictures[frame],
                            "a forced Collect");
}

static assay_status tiers_equal_collect(assay_trial *trial) {
    return hold_tiers(trial, IN_A_CULLING_ROOT, hold_pixels);
}

static assay_status hold_counts(assay_trial *trial, const take *collected, const take *tiered,
                                uint32_t frame) {
    // Once the nodes are out of view, a tier may submit what Collect culls.
    if (script[frame] == PAN_FAR || collected->submitted[frame] == tiered->submitted[frame])
        return ASSAY_OK;
    return assay_trial_fail(trial, "%" PRIu64 " nodes were submitted, and %" PRIu64 " by Collect",
                            tiered->submitted[frame], collected->submitted[frame]);
}

static assay_status node_counts(assay_trial *trial) {
    return hold_tiers(trial, IN_A_ROOT, hold_counts);
}

const assay_checker assay_tier_checks[] = {
    {{"tiers-equal-collect", "Whichever tier answers a frame, its pixels are those of Collect.",
      "`render` depends on something besides its drawable: a clock, a counter, or the placement."},
     tiers_equal_collect},
    {{"node-counts", "A node counts once on every tier, however many instances it has.",
      "`render` leaves out live what it records, or the other way round."},
     node_counts},
    {{0}},
};
