/// Drawing a scene: cameras, views, and extraction into a frame.
#pragma once

#include "assay/scene.h"

/// What part of the world a viewport shows.
typedef struct assay_camera {
    /// The point of the world that lies at the viewport's centre.
    assay_vec2 center;
    /// How much of the world the viewport shows before `zoom`. Zero is the viewport's own size.
    assay_vec2 size;
    /// Magnifies about the centre. Zero is 1.
    float zoom;
    /// Turns the camera clockwise about the centre, in degrees, so the world turns the other way.
    float rotation;
} assay_camera;

/// The transform from the world to the pixels of a viewport of `viewport_size`.
ASSAY_API assay_affine assay_camera_world_to_pixels(const assay_camera *camera,
                                                    assay_vec2 viewport_size);

/// One picture of a subtree. It is plain data, read anew at every extraction.
typedef struct assay_scene_view {
    /// Names the view in errors, graphs and traces. May be NULL.
    const char *label;
    /// What is drawn, under its ancestors' transforms but not their effects. From its first frame
    /// until it is destroyed, it keeps a source, captures and recordings.
    assay_node root;
    /// NULL shows the world from (0, 0) to the size of the viewport.
    const assay_camera *camera;
    /// Zero is the backbuffer; another target renders to a texture.
    assay_target target;
    /// In the target's pixels, from its top left. All zero is the whole target.
    assay_pixel_rect viewport;
    /// Whether the viewport is filled with `clear_color` first.
    bool clear;
    /// With straight alpha.
    assay_color clear_color;
    /// Whether the view has a depth buffer, for 3D drawables.
    bool depth;
    /// From the world to clip space, for 3D drawables. All zero follows the camera.
    assay_mat4 view_projection;
    /// Tells this view's captures from those of other views of the same root. Zero goes by the
    /// order of the views within a frame, which is enough unless views come and go.
    uint32_t id;
    /// Walks the subtree and redraws cached textures, whatever has changed. What the subtree had
    /// captured is dropped, so hold the tiers against a second scene that is always drawn this way.
    bool force_collect;
} assay_scene_view;

/// Adds the view to `frame` and fills it by the cheapest tier that serves. Calls no GL. `list`, if
/// not NULL, receives the view's list, for picking or for drawing more on top.
ASSAY_API assay_status assay_scene_extract(assay_scene *scene, const assay_scene_view *view,
                                           assay_frame *frame, assay_draw_list **list);

/// The node behind the `user_data` that assay_backend_pick found in a scene's view, or zero.
ASSAY_API assay_node assay_scene_picked_node(const assay_scene *scene, uint32_t user_data);
