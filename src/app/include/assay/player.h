/// The player: plays a scene file's timeline frame by frame, and says what each frame drew and
/// cost.
#pragma once

#include "assay/image.h"
#include "assay/scene_file.h"
#include "assay/scene_tiers.h"

/// What only a recording driver can count. All but `gpu_bytes` are totals that only grow.
typedef struct assay_driver_counters {
    uint64_t draw_calls, gl_calls, upload_bytes, fragments, objects_created, gpu_bytes;
    uint64_t gpu_work, vertex_work, primitive_work, fragment_work, texel_work, sample_work;
} assay_driver_counters;

/// See `assay_driver.lose_context`.
#define ASSAY_LOSE_NEVER UINT64_MAX

/// A GL driver. All zero is the system's; assay/fake_driver.h gives Assay's own.
typedef struct assay_driver {
    assay_get_proc_address get_proc_address;
    void *display;
    /// Passed to the methods, which are optional.
    void *user;
    /// Without it, the driver's counters are neither reported nor held against `expect`.
    assay_driver_counters (*count)(void *user);
    /// Loses the context before the `call`th GL call from now; 0 is at once, and
    /// ASSAY_LOSE_NEVER calls off a loss that is still to come. Without it, a timeline's
    /// `lose_context` does nothing.
    void (*lose_context)(void *user, uint64_t call);
    /// Refuses to hand over the surface until it is called with false. Without it, a timeline's
    /// `skip` does nothing.
    void (*withhold_surface)(void *user, bool withhold);
    /// Visits the programs that have drawn since it was last called, each with its `gpu_work`.
    void (*take_programs)(void *user, void (*visit)(void *list, const char *name, uint64_t work),
                          void *list);
    /// The next frame shows a change to the scene, and so may need more objects.
    void (*expect_growth)(void *user);
} assay_driver;

/// A scene file, with an application of its own.
typedef struct assay_player assay_player;

/// Describes a player.
typedef struct assay_player_desc {
    /// A scene file, or a file whose suffix an asset type claims, such as a map or a model.
    const char *path;
    /// If set, the scene itself. `path` then only names it, and anchors its relative paths.
    const char *text;
    assay_driver driver;
    /// Ends with NULL. May be NULL.
    const assay_extension *const *extensions;
    assay_backend_options backend;
    /// Answers every frame by Collect. `expect` is then ignored, since it describes the tiers.
    bool force_collect;
    /// The time of frame 0, in seconds.
    double start_time;
    assay_log_sink log;
    assay_error *error;
} assay_player_desc;

/// Loads the file. No frame is drawn yet.
ASSAY_API assay_status assay_player_open(const assay_player_desc *desc, assay_player **player);

/// Destroys the player with its file and its application. Accepts NULL.
ASSAY_API void assay_player_close(assay_player *player);

/// The player's scene file: its size, its number of frames, its nodes.
ASSAY_API assay_scene_file *assay_player_file(const assay_player *player);

/// The player's application.
ASSAY_API assay_application *assay_player_application(const assay_player *player);

/// How a counter may change from one release to the next.
typedef enum assay_counter_kind {
    ASSAY_COUNTER_EXACT,  ///< Never: it follows from the scene and the rules of the tiers.
    ASSAY_COUNTER_COST,   ///< It may fall, so a stored value is a ceiling.
    ASSAY_COUNTER_DETAIL, ///< Either way. It explains a frame, and is not worth storing.
} assay_counter_kind;

/// One figure of a frame.
typedef struct assay_counter {
    const char *name; ///< a static string, such as "draw_calls"
    uint64_t value;
    assay_counter_kind kind;
} assay_counter;

/// How one render root or retained container was drawn.
typedef struct assay_played_root {
    const char *id;
    assay_tier tier;
    assay_cause cause;
    const char *reason;    ///< why no cheaper tier served, in words
    bool replayed_entries; ///< one by one, and not as recorded batches
    uint64_t engine_work;  ///< of extracting it, without the retained containers inside it
} assay_played_root;

/// What a frame drew with one program: a renderer's, or "renderer/material".
typedef struct assay_played_program {
    const char *name;
    uint64_t gpu_work;
} assay_played_program;

/// What a frame did. It lasts until the next step.
typedef struct assay_played_frame {
    uint32_t index;
    double time;
    /// A frame that was skipped has no picture.
    assay_skip skipped;
    /// Whether its picture is a golden: it says `check`, or is the last drawn where none does.
    bool checked;
    const assay_played_root *roots;
    uint32_t root_count;
    const assay_counter *counters;
    uint32_t counter_count;
    /// The expectations that it did not meet, each with its file and place.
    const char *const *failures;
    uint32_t failure_count;
    /// By the wall clock, from applying the frame's changes to the end of submission.
    double engine_ms;
    /// In the order of their first draws. None, if the driver does not tell.
    const assay_played_program *programs;
    uint32_t program_count;
} assay_played_frame;

/// Whether the timeline has been played to its end.
ASSAY_API bool assay_player_finished(const assay_player *player);

/// Applies the next frame's changes and draws it. Past the end of the timeline, frames have no
/// changes of their own. `frame` may be NULL.
ASSAY_API assay_status assay_player_step(assay_player *player, const assay_played_frame **frame);

/// Reads the last frame's picture, with straight alpha. It lasts until the next call.
ASSAY_API assay_status assay_player_pixels(assay_player *player, const assay_image **image);

/// Describes the scene that the last frame drew, as a draw record for golden/suite.h. It lasts
/// until the next call.
ASSAY_API assay_status assay_player_draw_record(assay_player *player, const char **record);

/// The same for a picture that `assay_player_pixels` has just given. NULL for any other image.
ASSAY_API const char *assay_picture_draw_record(const assay_image *image);

/// Names the node that the last frame painted topmost at a pixel, until the next step: its id, or
/// its path from the nearest ancestor that has one, as "field/3". NULL if there is none. Picking
/// draws, so the costs of later frames may differ from those of a run without it.
ASSAY_API assay_status assay_player_pick(assay_player *player, uint32_t x, uint32_t y,
                                         const char **id);

/// The value of a frame's counter, or UINT64_MAX if it has none of that name.
ASSAY_API uint64_t assay_played_counter(const assay_played_frame *frame, const char *name);

/// The root or retained container with this id, or NULL if the frame did not reach it.
ASSAY_API const assay_played_root *assay_played_root_named(const assay_played_frame *frame,
                                                           const char *id);

/// What a root replayed: "batches", "entries", or "nothing" after Select and Collect.
ASSAY_API const char *assay_played_replay(const assay_played_root *root);
