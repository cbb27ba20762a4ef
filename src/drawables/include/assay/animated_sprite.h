/// Sprite sheets, and the sprite that plays their animations.
///
/// An application loads TexturePacker's and Aseprite's JSON as the asset type ASSAY_SHEET_ASSET.
/// The renderer is assay_pieces_binding, of assay/sliced.h.
#pragma once

#include "assay/sliced.h"

/// The id of the core's asset type whose resource is an assay_sheet. It claims no suffix.
#define ASSAY_SHEET_ASSET "sheet"

/// The most steps of all a sheet's animations together.
enum {
    ASSAY_MAX_SHEET_STEPS = 1 << 22
};

/// Frames in textures, and named sequences of them. It never changes.
typedef struct assay_sheet assay_sheet;

/// One picture of a sheet. Lengths are in texels.
typedef struct assay_sheet_frame {
    /// It can be played under this name, as an animation of one step. May be NULL.
    const char *name;
    assay_texture texture;
    /// Its top left in the texture, and its size when upright.
    assay_rect region;
    /// It is stored a quarter turn clockwise, so its width runs down the texture.
    bool rotated;
    /// Its size before transparent margins were trimmed, or zero; and where `region` lies in that.
    assay_vec2 size, offset;
    /// The sheet's own anchor for it, as a share of `size`.
    assay_vec2 pivot;
    /// In seconds. 0 leaves it to the sprite's `frame_rate`.
    double duration;
} assay_sheet_frame;

/// A sequence of frames.
typedef struct assay_sheet_animation {
    const char *name;
    /// Positions among the sheet's frames.
    const uint32_t *steps;
    uint32_t step_count;
    /// It stops at its last step after so many rounds. 0 goes on for ever.
    uint32_t rounds;
} assay_sheet_animation;

/// Describes a sheet. All of it is copied, and the textures stay the caller's.
typedef struct assay_sheet_desc {
    const char *label;
    const assay_sheet_frame *frames;
    uint32_t frame_count;
    /// A name means the first animation that has it, or else the first such frame.
    const assay_sheet_animation *animations;
    uint32_t animation_count;
    /// Why the first frame's image is not there, or NULL. With it, frames may have no texture, and
    /// a sprite must bring its own.
    const char *missing_image;
} assay_sheet_desc;

/// Creates a sheet. A frame that leaves its texture, or a step out of range, is refused.
ASSAY_API assay_status assay_sheet_create(assay_resources *resources, const assay_sheet_desc *desc,
                                          assay_sheet **sheet);

/// Destroys a sheet that no drawable uses any more. Accepts NULL.
ASSAY_API void assay_sheet_destroy(assay_sheet *sheet);

/// The sheet's copy of its description.
ASSAY_API const assay_sheet_desc *assay_sheet_query(const assay_sheet *sheet);

/// One moment of an animation.
typedef struct assay_animated_sprite {
    assay_drawable drawable;
    const assay_sheet *sheet;
    /// The name of an animation or of a frame. NULL plays all frames in order.
    const char *animation;
    /// Seconds since the animation began.
    double time;
    /// How fast a scene file's clock moves `time`. In other programs the caller moves it.
    double speed;
    /// Steps a second, for frames with no duration of their own. 0 is 10.
    float frame_rate;
    /// Stops at the last step after one round.
    bool once;
    /// The point that lies at the origin, as a share of the frame's untrimmed size.
    assay_vec2 anchor;
    /// Each frame's `pivot` stands in for `anchor`.
    bool use_pivots;
    /// Stands in for the first frame's texture: the same layout in other colours, or sampled
    /// otherwise.
    assay_texture texture;

    /// Private: a copy's own `animation`.
    char *owned;
} assay_animated_sprite;

/// The class of assay_animated_sprite.
ASSAY_API const assay_drawable_class assay_animated_sprite_class;

/// Fails if the sheet lacks its image, unless the sprite's `texture` holds all the frames of that.
ASSAY_API assay_status assay_animated_sprite_check(const assay_animated_sprite *sprite,
                                                   const assay_resources *resources);

/// The frame that the sprite shows at `time`; NULL if its sheet has no such animation. Editing a
/// node only when this changes keeps its recording between steps.
ASSAY_API const assay_sheet_frame *assay_animated_sprite_frame(const assay_animated_sprite *sprite,
                                                               double time);
