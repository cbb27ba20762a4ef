/// Sprites that fill a rectangle of any size: the nine-slice and the repeating sprite.
#pragma once

#include "assay/backend.h"

/// The most tiles of one drawable. A whole texture whose wrap mode matches counts as one.
enum {
    ASSAY_MAX_TILES = 1 << 20
};

/// How a part of a texture fills a length.
typedef enum assay_tiling {
    ASSAY_TILING_REPEAT,  ///< Side by side; the last tile is cut.
    ASSAY_TILING_MIRROR,  ///< Likewise, with every other tile mirrored.
    ASSAY_TILING_STRETCH, ///< Once.
} assay_tiling;

/// A frame of a texture, repeated over a rectangle.
typedef struct assay_repeating_sprite {
    assay_drawable drawable;
    assay_texture texture;
    /// In texels. All zero is the whole texture.
    assay_rect frame;
    /// The point that lies at the origin, as a share of `size`.
    assay_vec2 anchor;
    assay_vec2 size;
    assay_tiling tiling_x, tiling_y;
    /// Moves the pattern within the rectangle, in units.
    assay_vec2 offset;
    /// Units to a texel. 0 is 1.
    assay_vec2 tile_scale;
} assay_repeating_sprite;

/// A width for each side.
typedef struct assay_insets {
    float left, top, right, bottom;
} assay_insets;

/// A frame of a texture whose corners keep their size, while its edges and middle fill the rest.
typedef struct assay_nine_slice {
    assay_drawable drawable;
    assay_texture texture;
    /// In texels. All zero is the whole texture.
    assay_rect frame;
    /// The point that lies at the origin, as a share of `size`.
    assay_vec2 anchor;
    /// If the borders do not fit in it, they all shrink by one factor.
    assay_vec2 size;
    /// In texels. Opposite ones must leave some of the frame between them.
    assay_insets border;
    /// Repeats the edges and the middle. Otherwise they are stretched.
    bool tiled;
    /// Leaves the middle out.
    bool hollow;
} assay_nine_slice;

/// Fails as drawing it would, if it has too many tiles or a scale below zero.
ASSAY_API assay_status assay_repeating_sprite_check(const assay_repeating_sprite *sprite,
                                                    const assay_resources *resources);

/// Fails as drawing it would, if it has too many tiles or its borders leave no middle.
ASSAY_API assay_status assay_nine_slice_check(const assay_nine_slice *slice,
                                              const assay_resources *resources);

/// The classes of assay_repeating_sprite and assay_nine_slice.
ASSAY_API const assay_drawable_class assay_repeating_sprite_class, assay_nine_slice_class;

/// Binds those two and assay_animated_sprite_class to one renderer, so they batch together.
ASSAY_API const assay_renderer_binding assay_pieces_binding;
