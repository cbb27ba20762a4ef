/// The views of a scene file.
#pragma once

#include "assay/asset.h"
#include "assay/scene_file.h"
#include "assay/serializer.h"
#include "document/document.h"
#include "scene_file/canvas.h"

/// One view, by its keys.
typedef struct assay_file_view {
    const char *id;
    const char *root; ///< NULL is the file's
    assay_texture target;
    assay_rect viewport;
    assay_camera camera; ///< a centre of NaN is the middle of what is shown from (0, 0)
    assay_perspective perspective;
    assay_camera_choice node_camera; ///< the key "camera"; it has no `node` if that is absent
    assay_value clear;
    const assay_canvas_step *canvas;
    uint32_t canvas_count;
    bool depth, visible;

    assay_color clear_color; ///< `clear`, once read
    assay_draw_list *list;   ///< in the frame that was last extracted
    uint32_t serial;         ///< never reused, so that a new view inherits no capture
} assay_file_view;

/// Zero has no view.
typedef struct assay_file_views {
    assay_file_view items[ASSAY_SCENE_FILE_MAX_VIEWS]; ///< in drawing order
    uint32_t count, last_serial;
    bool extracted; ///< whether the last frame drew any of the scene's nodes
} assay_file_views;

/// The keys of a view, of its perspective, and of its choice of a node's camera.
extern const assay_schema assay_view_schema, assay_perspective_schema, assay_camera_choice_schema;

/// Makes a file's first views, from its "view" and "views".
assay_status assay_file_load_views(assay_scene_file *file, assay_value view, assay_value views);

/// Changes the first view by the keys of an object, if that is given.
assay_status assay_file_change_first_view(assay_scene_file *file, assay_value view);

/// Adds, changes or removes each view that an object names.
assay_status assay_file_change_views(assay_scene_file *file, assay_value views);

/// Moves the first view by [x, y], or each view that an object names.
assay_status assay_file_pan(assay_scene_file *file, assay_value pan);

/// A view's camera, with its centre filled in.
assay_camera assay_file_view_camera(const assay_scene_file *file, const assay_file_view *view);

/// From the world to the screen's pixels. False for a view that is 3D, or draws to a texture.
bool assay_file_view_to_screen(const assay_scene_file *file, const assay_file_view *view,
                               assay_affine *transform);

/// What the views show of the world, together.
assay_bounds assay_file_visible_world(const assay_scene_file *file);

/// Finds the node that is topmost at a pixel of the screen, in the frame that was last drawn.
assay_status assay_file_pick(const assay_scene_file *file, int32_t x, int32_t y, assay_node *node);

/// Writes the views as "views" of an object that has its nodes already.
assay_status assay_file_write_views(const assay_writer *writer, json_t *object);

/// From the world to clip space, for a viewport of this size.
assay_mat4 assay_perspective_matrix(const assay_perspective *perspective, assay_vec2 size);

/// Whether a perspective has a direction to look in, an up that is not along it, and a depth range.
bool assay_perspective_is_valid(const assay_perspective *perspective);

/// From the world to clip space through a node's camera, for a viewport of this size.
assay_status assay_node_camera_matrix(const assay_scene_file *file,
                                      const assay_camera_choice *choice, assay_vec2 size,
                                      assay_mat4 *matrix);
