/// The rig: a backend on a fake GPU of its own, with the renderer under test and its samples.
#pragma once

#include "assay/fake_driver.h"
#include "base/memory.h"
#include "spy.h"
#include "trial.h"

enum {
    ASSAY_MAX_SAMPLES = 16,
    /// The nodes of an ordinary picture: four rows of four, which overlap.
    ASSAY_RIG_NODES = 16,
    ASSAY_KIT_TEXTURE_SIDE = 16,
};

/// How a rig differs from the usual.
typedef struct assay_rig_options {
    assay_backend_options backend;
    assay_watcher watcher;
    bool count_only;
} assay_rig_options;

/// Something that samples point to.
typedef struct assay_deferred {
    void (*release)(void *thing);
    void *thing;
} assay_deferred;

struct assay_rig {
    assay_trial *trial;
    assay_error error;
    assay_driver driver;
    fakegl_driver *gpu;
    assay_device *device;
    assay_resources *resources;
    assay_backend *backend;
    assay_frame *frame;
    assay_spy spy;
    assay_renderer *renderer;

    assay_sample_kit kit;
    assay_drawable *samples[ASSAY_MAX_SAMPLES];
    uint32_t sample_count; ///< of those in use, which come first
    ASSAY_ARRAY(assay_deferred) deferred;

    assay_bundle bundle;
    uint32_t generation; ///< of the bundle's recording, or 0
};

/// Builds a rig; `options` may be NULL. It is there even after a failure, unless memory ran out.
assay_status assay_rig_open(assay_trial *trial, const assay_rig_options *options, assay_rig **rig);

/// Takes the engine down, and leaves the GPU to be questioned.
void assay_rig_close(assay_rig *rig);

/// Closes a rig, and frees the rest. Accepts NULL.
void assay_rig_free(assay_rig *rig);

/// Paints the kit's texture in one of its two colourings.
assay_status assay_rig_paint_texture(assay_rig *rig, bool other_colors);

/// Fails if the GPU has any finding, and lists them.
assay_status assay_rig_require_no_findings(assay_rig *rig);

/// Adds to the evidence the last of the GL calls that a method made.
void assay_rig_note_calls(assay_rig *rig, const assay_call *call);

/// Fails with `claim` if more objects are alive than at `mark`, and lists those made since.
assay_status assay_rig_require_no_growth(assay_rig *rig, const fakegl_counters *mark,
                                         const char *claim);

/// Where nodes lie.
typedef enum assay_layout {
    ASSAY_LAYOUT_SPREAD, ///< large, each with the next sample, some turned and tinted
    ASSAY_LAYOUT_CROWD,  ///< tiny and close, all with the first sample
} assay_layout;

/// A picture to take. Zero draws ASSAY_RIG_NODES nodes live, on a transparent ground.
typedef struct assay_shot {
    assay_layout layout;
    uint32_t first, count;
    const assay_placement *placements; ///< of all nodes from 0, in place of the layout's
    assay_view_desc view;              ///< its `clear` and `depth` follow `keeps_last_picture`
    const assay_affine *group;
    bool keeps_last_picture;
    bool
        with_intruders; ///< a foreign renderer draws nothing after each node, and spoils GL's state
    bool replays;       ///< the nodes go through the rig's bundle, recorded if it is stale
} assay_shot;

/// Where a layout puts a node.
assay_placement assay_layout_place(assay_layout layout, uint32_t index);

/// Starts a frame with a shot's view.
assay_status assay_rig_begin(assay_rig *rig, const assay_shot *shot, assay_draw_list **list);

/// Adds a shot's nodes to a list.
assay_status assay_rig_add_nodes(assay_rig *rig, const assay_shot *shot, assay_draw_list *list);

/// Renders the frame, and reads it unless `picture` is NULL. A frame that is skipped fails.
assay_status assay_rig_finish(assay_rig *rig, assay_picture *picture);

/// The three steps above.
assay_status assay_rig_draw(assay_rig *rig, const assay_shot *shot, assay_picture *picture);

/// Opens a rig, and takes its ordinary picture.
assay_status assay_rig_open_and_draw(assay_trial *trial, const assay_rig_options *options,
                                     assay_rig **rig, assay_picture *picture);

/// Records one sample into the rig's bundle, and gives what spoiled that, or NULL.
assay_status assay_rig_try_recording(assay_rig *rig, const assay_drawable *sample,
                                     const char **poison);

/// Stops using the samples that cannot be recorded, unless that is all. `any` says which.
assay_status assay_rig_prefer_recordable(assay_rig *rig, bool *any);

/// Opens a rig that uses only samples that can be recorded. Without any, the rule does not apply.
assay_status assay_rig_open_recording(assay_trial *trial, const assay_rig_options *options,
                                      assay_rig **rig);

/// The foreign renderer, and its one drawable.
extern const assay_renderer_binding assay_intruder_binding;
extern const assay_drawable assay_intruder;
