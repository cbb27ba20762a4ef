/// The scene graph: nodes, their hierarchy, their transforms and what they draw.
///
/// A scene is a client of the backend. It works on the CPU alone and fills a frame through
/// assay/scene_view.h. Units are pixels, y points down, and rotation is clockwise in degrees.
///
/// A call that is given a stale or null node fails with ASSAY_ERROR_HANDLE; a getter returns
/// zero instead. Setting the value that a node already has is no change and costs no tier; setting
/// a drawable or effects always is one.
#pragma once

#include "assay/frame.h"
#include "assay/isa.h"

/// A store of nodes. Any node may be drawn as the root of a view.
typedef struct assay_scene assay_scene;

/// A node of one scene. Zero is none.
typedef struct assay_node {
    uint64_t id;
} assay_node;

enum {
    /// The most nodes that a scene holds at once.
    ASSAY_SCENE_MAX_NODES = 1 << 24,
    /// How deep retained containers and effects may lie within each other. Plain containers nest
    /// without limit.
    ASSAY_SCENE_MAX_BARRIER_DEPTH = 256,
};

/// Describes a scene.
typedef struct assay_scene_desc {
    /// The backend that holds the scene's recordings, and whose registry holds what the drawables
    /// use. It outlives the scene, and its device receives the scene's failures.
    assay_backend *backend;
    /// Hears of what is legal but costly, once for each cause. May be NULL.
    void (*warn)(void *user, const char *message);
    /// Passed to `warn`.
    void *user;
    /// The instruction set of the kernels that transform and cull.
    assay_isa isa;
} assay_scene_desc;

/// Describes a node. It starts visible, unscaled, upright and tinted white.
typedef struct assay_node_desc {
    /// Names the node in reasons and errors; copied. Need not be unique. May be NULL.
    const char *name;
    /// The node becomes this one's last child. Zero leaves it without a parent.
    assay_node parent;
    /// A drawable of any class, copied. NULL makes a plain container.
    const assay_drawable *drawable;
    /// Where the node's origin lies in its parent's space.
    assay_vec2 position;
    /// Makes a retained container: its descendants live in its own space, are recorded once, and
    /// are moved by one matrix and culled as a whole.
    bool retained;
} assay_node_desc;

/// Makes an empty scene.
ASSAY_API assay_status assay_scene_create(const assay_scene_desc *desc, assay_scene **scene);
/// Destroys the scene with all its nodes and recordings. NULL is allowed.
ASSAY_API void assay_scene_destroy(assay_scene *scene);
/// The number of live nodes.
ASSAY_API uint32_t assay_scene_node_count(const assay_scene *scene);

// Lifetime and hierarchy. These change the structure.

/// Makes a node.
ASSAY_API assay_status assay_node_create(assay_scene *scene, const assay_node_desc *desc,
                                         assay_node *node);
/// Unlinks the node, destroys it with all its descendants, and releases their recordings.
ASSAY_API assay_status assay_node_destroy(assay_scene *scene, assay_node node);
/// Whether the handle names a live node of this scene.
ASSAY_API bool assay_node_exists(const assay_scene *scene, assay_node node);
/// Moves `child` to the end of `parent`'s children, from wherever it was. Refuses a cycle.
ASSAY_API assay_status assay_node_add_child(assay_scene *scene, assay_node parent,
                                            assay_node child);
/// Moves `child` in front of `sibling` in its parent's list, so that it is painted before it.
ASSAY_API assay_status assay_node_insert_before(assay_scene *scene, assay_node sibling,
                                                assay_node child);
/// Takes the node from its parent. It lives on, and can be added again.
ASSAY_API assay_status assay_node_remove(assay_scene *scene, assay_node node);
/// Shows or hides the node with its descendants.
ASSAY_API assay_status assay_node_set_visible(assay_scene *scene, assay_node node, bool visible);

/// The node's parent, or zero.
ASSAY_API assay_node assay_node_parent(const assay_scene *scene, assay_node node);
/// The first child in the order of adding, whatever its z; or zero.
ASSAY_API assay_node assay_node_first_child(const assay_scene *scene, assay_node node);
/// The next child of the same parent, or zero.
ASSAY_API assay_node assay_node_next_sibling(const assay_scene *scene, assay_node node);
/// The node's own visibility, whatever its ancestors'.
ASSAY_API bool assay_node_visible(const assay_scene *scene, assay_node node);
/// Whether the node was made as a retained container.
ASSAY_API bool assay_node_retained(const assay_scene *scene, assay_node node);
/// The node's name, or NULL.
ASSAY_API const char *assay_node_name(const assay_scene *scene, assay_node node);

/// Attaches a pointer of the caller's, which the scene never reads.
ASSAY_API assay_status assay_node_set_user(assay_scene *scene, assay_node node, void *user);
/// The pointer that was attached, or NULL.
ASSAY_API void *assay_node_user(const assay_scene *scene, assay_node node);

// Transform and tint. These dirty rows, which are patched. A point of the node is scaled, skewed,
// rotated and then moved to the position. Values that are not finite are refused.

/// Sets where the node's origin lies in its parent's space.
ASSAY_API assay_status assay_node_set_position(assay_scene *scene, assay_node node,
                                               assay_vec2 position);
/// Sets the scale along the node's own axes. A negative factor mirrors.
ASSAY_API assay_status assay_node_set_scale(assay_scene *scene, assay_node node, assay_vec2 scale);
/// Sets the rotation about the origin. Multiples of 90 degrees are exact.
ASSAY_API assay_status assay_node_set_rotation(assay_scene *scene, assay_node node, float degrees);
/// Sets the skew as CSS does, each angle strictly between -90 and 90 degrees.
ASSAY_API assay_status assay_node_set_skew(assay_scene *scene, assay_node node, assay_vec2 degrees);
/// Sets the colour that multiplies the node's own drawable, or its cached texture. Children do not
/// inherit it.
ASSAY_API assay_status assay_node_set_tint(assay_scene *scene, assay_node node, assay_color tint);

/// The position that was set.
ASSAY_API assay_vec2 assay_node_position(const assay_scene *scene, assay_node node);
/// The scale that was set.
ASSAY_API assay_vec2 assay_node_scale(const assay_scene *scene, assay_node node);
/// The rotation that was set, in degrees.
ASSAY_API float assay_node_rotation(const assay_scene *scene, assay_node node);
/// The skew that was set, in degrees.
ASSAY_API assay_vec2 assay_node_skew(const assay_scene *scene, assay_node node);
/// The tint that was set.
ASSAY_API assay_color assay_node_tint(const assay_scene *scene, assay_node node);

// Content. These drop the capture that holds the node.

/// Replaces the drawable with a copy of this one; NULL leaves a plain container. A node's drawable
/// is painted before its children.
ASSAY_API assay_status assay_node_set_drawable(assay_scene *scene, assay_node node,
                                               const assay_drawable *drawable);
/// The node's drawable for changing in place, or NULL. Counts as a change of content, so make the
/// change before the next extraction or query, and ask again for the next change.
ASSAY_API assay_drawable *assay_node_edit_drawable(assay_scene *scene, assay_node node);
/// Says that data which the drawable points to has changed.
ASSAY_API assay_status assay_node_invalidate_content(assay_scene *scene, assay_node node);
/// Orders the node among its siblings: a higher z is painted later, and ties keep their order.
ASSAY_API assay_status assay_node_set_z(assay_scene *scene, assay_node node, int32_t z);
/// Sets how the node's drawable snaps to device pixels.
ASSAY_API assay_status assay_node_set_snap(assay_scene *scene, assay_node node, assay_snap snap);
/// Lets the backend reorder the draws below this node by material, for fewer batches. Nothing moves
/// across an effect or a retained container, and what is inside those keeps its order.
ASSAY_API assay_status assay_node_set_sort_by_material(assay_scene *scene, assay_node node,
                                                       bool sort);

/// The node's drawable, or NULL. It stays in place until it is replaced or the node is destroyed.
ASSAY_API const assay_drawable *assay_node_drawable(const assay_scene *scene, assay_node node);
/// The z that was set.
ASSAY_API int32_t assay_node_z(const assay_scene *scene, assay_node node);
/// The snap mode that was set.
ASSAY_API assay_snap assay_node_snap(const assay_scene *scene, assay_node node);
/// Whether draws below the node may be reordered.
ASSAY_API bool assay_node_sorts_by_material(const assay_scene *scene, assay_node node);

// Spatial queries. A node's space is that of the nearest retained container above it, and world
// space when there is none, or the container is disengaged, or the node bears an effect.

/// Maps the node's own coordinates to world space, through every retained container.
ASSAY_API assay_affine assay_node_world_transform(const assay_scene *scene, assay_node node);
/// The upright box around the node's drawable and its visible descendants, in the node's space.
/// Clips shrink it and filters grow it. It is empty when nothing is drawn, and infinite when a
/// drawable has no bounds.
ASSAY_API assay_status assay_node_bounds(assay_scene *scene, assay_node node, assay_bounds *bounds);
/// Finds the drawable painted last at `point`, among `node` and its visible descendants, or zero.
/// `point` is in the node's space. Clips apply; masks and transparent texels do not.
ASSAY_API assay_status assay_node_hit_test(assay_scene *scene, assay_node node, assay_vec2 point,
                                           assay_node *hit);
