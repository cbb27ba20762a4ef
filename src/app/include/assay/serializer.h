/// Serializers: the node types of scene files.
///
/// The keys that all nodes share (position, tint, children, effects and so on) are the engine's; a
/// serializer describes the rest. For a drawable that is plain data, a table is all that it takes:
///
///     static const assay_serializer serializer = {
///         .type = "confetti",
///         .drawable_class = &confetti_class,
///         .schema = {sizeof(confetti), fields, &defaults},
///     };
#pragma once

#include "assay/document.h"
#include "assay/scene.h"

/// One node of a scene file, as its serializer sees it.
typedef struct assay_node_context {
    assay_application *application;
    assay_resources *resources;
    assay_scene *scene;
    assay_error *error;
    assay_node node;
    /// The object that made the node or last changed it, for assay_value_fail.
    assay_value value;
    /// `state_size` bytes that start as zero, and stay in place for as long as the node lives.
    void *state;
    /// The frame being prepared; all zero while the file loads.
    assay_clock clock;
    /// The clock's time when the node was made.
    double birth;
    /// The part of the world that the scene's views show in this frame.
    assay_bounds visible;
    /// The node's `material` and `blend`, for a type that makes its drawable in `apply`.
    assay_material material;
    assay_blend blend;
} assay_node_context;

/// One of the cameras that a node holds.
typedef struct assay_camera_choice {
    const char *node; ///< its id
    const char *name; ///< or NULL, to go by `index`
    uint32_t index;
} assay_camera_choice;

/// A node type: a static descriptor. Every method is optional.
typedef struct assay_serializer {
    /// The value of a node's "type".
    const char *type;
    /// A sentence, for the JSON Schema.
    const char *help;
    /// The type's own keys, and the struct of properties that they are read into. The strings and
    /// lists in it last as long as the scene file.
    assay_schema schema;
    /// If set, that struct is a drawable of this class. The node is given a copy of it, and any
    /// node of this class can be saved, however it was made.
    const assay_drawable_class *drawable_class;
    size_t state_size;

    /// Runs when the node is made, and again when a `set` changes its properties. With a
    /// `drawable_class` it may check and complete the drawable. Without one it builds the node: it
    /// sets a drawable, or adds children, which are not saved.
    assay_status (*apply)(const assay_node_context *context, void *properties);
    /// Animates the node, before each frame. Leave a node alone when nothing changes, or it will
    /// be collected again. With a `drawable_class`, change it by assay_node_edit_drawable.
    assay_status (*advance)(const assay_node_context *context, const void *properties);
    /// Brings the properties up to date with the state, before a `set` or a save.
    void (*describe)(const assay_node_context *context, void *properties);
    /// Frees what the state holds, also after `apply` has failed. The node may be gone already.
    void (*release)(const assay_node_context *context);
    /// For a node that holds 3D cameras: gives the matrix from the node's space to clip space, for
    /// a viewport whose width over its height is `aspect`.
    assay_status (*look_through)(const assay_node_context *context,
                                 const assay_camera_choice *choice, float aspect,
                                 assay_mat4 *to_clip);
} assay_serializer;
