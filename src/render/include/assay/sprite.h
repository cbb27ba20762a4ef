/// The sprite: a rectangle of a texture.
#pragma once

#include "assay/backend.h"

/// `(assay_sprite){.drawable.type = &assay_sprite_class, .texture = atlas}` shows a whole texture.
typedef struct assay_sprite {
    assay_drawable drawable;
    /// Zero is one white texel, so that `frame` and a tint make a plain rectangle.
    assay_texture texture;
    /// In texels, which are also the sprite's units. All zero is the whole texture.
    assay_rect frame;
    /// The point that lies at the origin, as a share of the frame's size.
    assay_vec2 anchor;
} assay_sprite;

/// The class of assay_sprite.
ASSAY_API const assay_drawable_class assay_sprite_class;

/// Binds the class to the sprite renderer.
ASSAY_API const assay_renderer_binding assay_sprite_binding;
