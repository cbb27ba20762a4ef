/// The UI plugin: draws an immediate-mode toolkit's plain draw lists over the finished frame.
///
/// Each frame: assay_ui_begin_frame, the toolkit's own calls, assay_backend_render. The plugin's
/// overlay feature takes the lists once the frame is acquired, or closes the toolkit's frame if it
/// is not. examples/imgui adapts Dear ImGui to it.
#pragma once

#include "assay/backend.h"

/// The plugin.
typedef struct assay_ui assay_ui;

/// A vertex, laid out as Dear ImGui's is.
typedef struct assay_ui_vertex {
    /// In the surface's pixels.
    assay_vec2 position;
    /// From (0, 0) at the texture's top left to (1, 1).
    assay_vec2 uv;
    assay_color color;
} assay_ui_vertex;

/// Triangles that share a texture and a clip.
typedef struct assay_ui_command {
    assay_pixel_rect clip;
    /// Zero is white. A target's texture shows what this frame draws to it.
    assay_texture texture;
    uint32_t first_index, index_count;
    /// Added to each index.
    uint32_t base_vertex;
} assay_ui_command;

/// A draw list.
typedef struct assay_ui_list {
    const assay_ui_vertex *vertices;
    uint32_t vertex_count;
    const uint16_t *indices;
    uint32_t index_count;
    const assay_ui_command *commands;
    uint32_t command_count;
} assay_ui_list;

/// Describes the plugin, and its toolkit if it has one. Every method is optional.
typedef struct assay_ui_desc {
    /// Outlives the plugin.
    assay_backend *backend;
    void *user;
    /// Opens the toolkit's frame. Exactly one of the two below follows.
    void (*begin_frame)(void *user);
    /// Closes it, and passes its lists to assay_ui_add_list.
    assay_status (*end_frame)(void *user, assay_ui *ui);
    /// Closes it with nothing drawn.
    void (*cancel_frame)(void *user);
} assay_ui_desc;

/// Creates the plugin, and adds its feature to the backend.
ASSAY_API assay_status assay_ui_create(const assay_ui_desc *desc, assay_ui **ui);

/// Closes any open frame, removes the feature, and destroys the plugin. Accepts NULL.
ASSAY_API void assay_ui_destroy(assay_ui *ui);

/// Drops the lists so far, and opens the toolkit's frame. It touches no GL.
ASSAY_API void assay_ui_begin_frame(assay_ui *ui);

/// Copies a list, to be drawn once, over those before it. An index out of range is refused.
ASSAY_API assay_status assay_ui_add_list(assay_ui *ui, const assay_ui_list *list);

/// A scene. See assay/scene.h.
typedef struct assay_scene assay_scene;

/// Tells the overlay the `gpu_work` of the last frame, which only the driver knows: see
/// fakegl_driver_counters. Without it, the overlay shows `engine_work` alone.
ASSAY_API void assay_ui_set_gpu_work(assay_ui *ui, uint64_t work);

/// Adds a panel with its top left at (x, y): each root's tier and reason in the frame that `scene`
/// was last extracted into, and the backend's counters for its last frame. `scene` may be NULL.
ASSAY_API assay_status assay_ui_add_overlay(assay_ui *ui, assay_scene *scene, int32_t x, int32_t y);
