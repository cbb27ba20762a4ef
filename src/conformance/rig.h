/// The rig: a backend on a fake GPU of its own, with the renderer under test and its samples.
#pragma once

#include "assay/fake_driver.h"
#include "base/memory.h"
#include "spy.h"
#include "trial.h"

enum {
    /// The nodes of an ordinary picture: four rows of four, which overlap.
    ASSAY_RIG_NODES = 16,
    ASSAY_KIT_TEXTURE_SIDE = 16,
};

/// How a rig differs from the usual.
typedef struct assay_rig_options {
    assay_backend_options backend;
    assay_watcher watcher;
    bool count_only;
    assay_get_proc_address get_proc_address; ///< in place of the fake GPU's own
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
    uint32_t waivers[ASSAY_MAX_SAMPLES];
    uint32_t sample_count; ///< of those in use, which come first
    ASSAY_ARRAY(assay_deferred) deferred;
    uint64_t pin; ///< the hash of the portrait that the specimen expects, or 0

    assay_bundle bundle;
    uint32_t generation; ///< of the bundle's recording, or 0
};

/// Builds a rig; `options` may be NULL. It is there even after a failure, unless memory ran out.
assay_status assay_rig_open(assay_trial *trial, const assay_rig_options *options, assay_rig **rig);

/// Takes the engine down, and leaves the GPU to be questioned.
void assay_rig_close(assay_rig *rig);

/// Makes a sample the one at hand. False if it ignores the property that the check is about.
bool assay_rig_turn_to(assay_rig *rig, uint32_t sample);

/// Texels for a kit's texture, with straight alpha, from the top down.
typedef struct assay_kit_texels {
    assay_color rows[ASSAY_KIT_TEXTURE_SIDE][ASSAY_KIT_TEXTURE_SIDE];
} assay_kit_texels;

/// One of many colourings. The kit's texture starts with the first, which is 0.
assay_kit_texels assay_kit_coloring(uint32_t coloring);

/// Overwrites the kit's texture.
assay_status assay_rig_paint_texture(assay_rig *rig, assay_kit_texels texels);

/// Makes the samples anew, with another texture in the kit. The old ones can still be drawn.
assay_status assay_rig_remake_samples(assay_rig *rig, assay_texture texture);

/// Makes a material that covers a drawable in `certify_u_color` times the mean of four textures.
/// It needs nothing of the renderer's vertex stage.
assay_status assay_rig_make_coat(assay_rig *rig,
                                 const assay_color colors[ASSAY_MAX_MATERIAL_TEXTURES],
                                 assay_material *coat);

/// Reads the next finding that breaks the contract, from `*index` on, and moves past it. False if
/// there is none.
bool assay_find_finding(fakegl_driver *gpu, bool with_leaks, size_t *index,
                        fakegl_finding *finding);

/// Fails if the GPU has any finding, and lists them. Leaks count once the rig is closed: until
/// then, samples that come into use one after another look like one.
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
    const assay_placement *placements;      ///< of all nodes from 0, in place of the layout's
    const assay_drawable *const *drawables; ///< likewise
    assay_view_desc view;                   ///< its `clear` and `depth` follow `keeps_last_picture`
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

/// Takes a shot of one node, from a new recording if it `replays`. A finding fails it.
assay_status assay_rig_draw_one(assay_rig *rig, const assay_drawable *drawable,
                                assay_placement placement, assay_shot shot, assay_picture *picture);

/// The placement from which pictures are predicted: upright and white, near the picture's centre,
/// at a fraction of a pixel that keeps edges off the pixels' centres.
assay_placement assay_plain_placement(void);

/// Draws a node there, live.
assay_status assay_rig_draw_plain(assay_rig *rig, const assay_drawable *drawable,
                                  assay_picture *picture);

/// Takes the samples' materials off, since nothing can be predicted of a user's shader. A sample
/// that draws nothing without its own keeps it.
void assay_rig_strip_materials(assay_rig *rig);

/// Opens a rig, and does so.
assay_status assay_rig_open_stripped(assay_trial *trial, assay_rig **rig);

/// Finds whether a drawable is admitted to a recording, and does not spoil it.
assay_status assay_rig_can_replay(assay_rig *rig, const assay_drawable *drawable, bool *can);

/// Whether the renderer's recorded rows can be patched.
bool assay_rig_can_patch(const assay_trial *trial);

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

/// The foreign renderers.
extern const assay_renderer_binding assay_intruder_binding, assay_bystander_binding;

/// Draws nothing, and leaves GL as any other renderer is allowed to.
extern const assay_drawable assay_intruder;

/// Takes a row, live or recorded, and does nothing else.
extern const assay_drawable assay_bystander;
