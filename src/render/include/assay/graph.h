/// The render graph, and features: the way in for all drawing that is not a draw item.
///
/// Passes declare what they read and write. A read sees the writes that were declared before it,
/// or if there are none, all of the frame's. From that the graph orders the passes, drops those
/// that nothing needs, and lends them transient images and buffers from a pool.
/// The first failure sticks to the graph, and fails the frame.
#pragma once

#include "assay/renderer.h"

/// The passes of the frame being drawn. It must not be kept beyond the call that receives it.
typedef struct assay_graph assay_graph;

/// An image of this frame's graph. Zero is none.
typedef struct assay_graph_image {
    uint32_t id;
} assay_graph_image;

/// A buffer of this frame's graph. Zero is none.
typedef struct assay_graph_buffer {
    uint32_t id;
} assay_graph_buffer;

/// The surface. It cannot be sampled: take a copy.
ASSAY_API assay_graph_image assay_graph_backbuffer(assay_graph *graph);

/// A target, whose content outlasts the frame; zero is the backbuffer. Importing it again gives
/// the same image.
ASSAY_API assay_graph_image assay_graph_import_target(assay_graph *graph, assay_target target);

/// An image that lasts from its first write, when it is transparent, to its last read.
ASSAY_API assay_graph_image assay_graph_create_image(assay_graph *graph,
                                                     const assay_target_desc *desc);

/// Adds a pass that copies `region` of an image, or all of it if that is zero, to a new one.
ASSAY_API assay_graph_image assay_graph_copy_image(assay_graph *graph, const char *label,
                                                   assay_graph_image source,
                                                   assay_pixel_rect region);

/// An image's label, size and format; all zero if the handle is not this frame's.
ASSAY_API assay_target_desc assay_graph_image_desc(const assay_graph *graph,
                                                   assay_graph_image image);

/// A buffer of the caller's, whose content outlasts the frame.
ASSAY_API assay_graph_buffer assay_graph_import_buffer(assay_graph *graph, const char *label,
                                                       GLuint name);

/// A buffer of `size` bytes that lasts from its first write to its last read.
ASSAY_API assay_graph_buffer assay_graph_create_buffer(assay_graph *graph, const char *label,
                                                       size_t size);

/// Describes a pass. It writes an image or a buffer. Everything is copied.
typedef struct assay_graph_pass {
    /// Its label, viewport, view and clear. The graph supplies the `target`.
    assay_pass setup;
    /// What it draws to.
    assay_graph_image image;
    bool needs_depth_stencil;
    /// What it writes by transform feedback, with assay_graph_dispatch.
    assay_graph_buffer buffer;
    const assay_graph_image *read_images;
    uint32_t read_image_count;
    const assay_graph_buffer *read_buffers;
    uint32_t read_buffer_count;
    /// Runs it even if nothing reads what it writes.
    bool keep;
    /// Draws, with the pass open. `data` is the graph's copy. NULL only clears.
    assay_status (*execute)(assay_graph *graph, void *data);
    const void *data;
    size_t data_size;
    /// Whether `execute` leaves the device's cache true, which spares restoring all state after it.
    bool keeps_state_cache;
} assay_graph_pass;

/// Adds a pass.
ASSAY_API assay_status assay_graph_add_pass(assay_graph *graph, const assay_graph_pass *pass);

/// In `execute`: the texture of an image that the pass reads. Its v runs from the bottom up.
ASSAY_API assay_status assay_graph_texture(assay_graph *graph, assay_graph_image image,
                                           assay_texture *texture);

/// In `execute`: the GL name of a buffer that the pass reads.
ASSAY_API assay_status assay_graph_buffer_name(assay_graph *graph, assay_graph_buffer buffer,
                                               GLuint *name);

/// In `execute`: runs the current program's vertex stage `count` times with no rasterization, and
/// writes its feedback varyings to the pass's buffer.
ASSAY_API assay_status assay_graph_dispatch(assay_graph *graph, uint32_t count);

/// In `execute`: covers the viewport with a fragment stage: a material that includes
/// <assay/filter.glsl>, and reads `input`, an image that the pass reads, or zero.
ASSAY_API assay_status assay_graph_draw_material(assay_graph *graph, assay_material material,
                                                 assay_graph_image input,
                                                 assay_blend_function blend);

/// The backend whose graph this is.
ASSAY_API assay_backend *assay_graph_backend(const assay_graph *graph);

/// The graph of the last frame in Graphviz's DOT language, valid until the next call; or NULL if
/// there is no memory. Passes are numbered as they ran, and those that were dropped are dashed.
ASSAY_API const char *assay_backend_graph_dot(assay_backend *backend);

// Features

/// When a feature adds its passes. All come after the views'.
typedef enum assay_phase {
    ASSAY_PHASE_SCENE,
    ASSAY_PHASE_POST_PROCESS,
    ASSAY_PHASE_OVERLAY,
} assay_phase;

/// Describes a feature. Every method is optional, and receives `user`.
typedef struct assay_feature {
    /// Must outlive the feature.
    const char *name;
    assay_phase phase;
    void *user;
    /// The frame was acquired and its fence has passed: the time to upload. Frames count from 0.
    assay_status (*begin_frame)(void *user, uint64_t frame_index);
    /// Whether `begin_frame` leaves the device's cache true.
    bool keeps_state_cache;
    /// Declares this frame's passes.
    assay_status (*add_passes)(void *user, assay_graph *graph);
    /// The frame will not be presented, whether or not it was begun.
    void (*frame_skipped)(void *user);
    /// Deletes the GL objects that it holds by name: the context is lost, or the feature is going.
    void (*disconnect)(void *user);
    /// The feature is gone.
    void (*destroy)(void *user);
} assay_feature;

/// Adds a feature, after the others of its phase. After a failure, none of its methods is called.
ASSAY_API assay_status assay_backend_add_feature(assay_backend *backend,
                                                 const assay_feature *feature);

/// Disconnects and destroys the features that have this `user`.
ASSAY_API void assay_backend_remove_feature(assay_backend *backend, const void *user);
