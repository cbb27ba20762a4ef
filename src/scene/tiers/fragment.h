/// Fragments: the parts into which barriers cut the graph, and how changes reach them.
///
/// A render root, a retained container and every other barrier heads a fragment, which holds the
/// nodes below it down to the next barriers. A node is in one fragment at most and knows its entry
/// there, so a change finds its row in O(1). A changed fragment marks its own entry in the one that
/// holds it, so a frame goes down only the paths that lead to changes.
#pragma once

#include "graph/scene.h"
#include "source/source.h"
#include "tiers/capture.h"
#include "tiers/report.h"

/// What holds of a fragment together with those inside it.
typedef struct scene_summary {
    /// How far filters carry colour beyond the bounds. It is kept apart from them because it is in
    /// world units, whatever the space.
    float reach;
    uint32_t drawables;
    /// NODE_SNAP and NODE_MASKED, as far as any node has them.
    uint32_t flags;
} scene_summary;

/// A cached texture, and what it was drawn from.
typedef struct scene_cache {
    assay_target target;
    uint64_t stamp, frame;
    /// A picture that a frame has shown is not drawn over in that frame: its target trades places
    /// with the next of these. `set_aside` of them hold pictures of `shown_frame`.
    ASSAY_ARRAY(assay_target) spares;
    uint32_t set_aside;
    uint64_t shown_frame;
    /// The fragment's revision, and the registry's content revision when that was last looked at.
    uint64_t revision, content;
    /// For a subtree with masks, which may lie anywhere: the scene's edits, and the way in.
    uint64_t edits;
    assay_affine from_world;
    /// It samples a target, which may be drawn to later in any frame.
    bool samples_target;
    bool warned_of_size;
} scene_cache;

/// What an entry is marked for. Entry e is marked as number `2 * e + kind`.
typedef enum scene_mark {
    MARK_MOVED,   ///< it and its descendants need placing
    MARK_TOUCHED, ///< its tint changed or, for a barrier, something inside did
} scene_mark;

/// One fragment.
typedef struct scene_fragment {
    /// The slot of its head, and its index in the scene.
    uint32_t head, index;

    /// Structure or content changed, so the source is void: its slots may be dead.
    bool stale;
    scene_reason why_stale;
    /// Whether the holder has been told that there is work here.
    bool queued;
    scene_marks marks;
    /// Whether the head's effects or parallax have new values, which `bounds` is yet to follow.
    bool has_new_parameters;
    /// Counts the refreshes that changed anything.
    uint64_t revision;
    /// For a root, a hash of its chain of parents.
    uint64_t ancestry;
    /// The last frames in which it was collected, and in which an item moved.
    uint64_t collected_frame, moved_frame;

    scene_source source;
    /// Without the head's effects and with them; and the latter as the holder last saw it.
    scene_summary inner, outer, outer_seen;
    /// With the head's effects, in the space of the source.
    assay_bounds bounds;

    scene_captures captures;
    /// The entries that were picked for a live draw.
    ASSAY_ARRAY(uint32_t) selection;
    scene_cache cache;
    scene_account account;

    /// For a disengaged container, an effect that lies too deep.
    uint32_t deep_effect;
    bool warned_of_depth;
} scene_fragment;

/// Sets one of NODE_BOUNDARY on a node, and makes its fragment if it has none.
assay_status assay_fragment_add_role(assay_scene *scene, uint32_t slot, uint32_t role);

/// Clears some of NODE_BOUNDARY, and destroys the fragment with the last of them.
void assay_fragment_drop_role(assay_scene *scene, uint32_t slot, uint32_t roles);

/// Destroys a fragment with its bundles and its cached texture.
void assay_fragment_destroy(assay_scene *scene, scene_fragment *fragment);

/// Destroys the fragment's captures and their bundles.
void assay_fragment_forget_captures(assay_scene *scene, scene_fragment *fragment);

/// Destroys the fragment's cached texture, if it has one.
void assay_fragment_drop_cache(assay_scene *scene, scene_fragment *fragment);

/// Finds the texels of a cached fragment's texture, in its own space times its resolution. False if
/// it is not cached, or cannot be: it is empty, unbounded or too large, or mixes blend modes.
bool assay_fragment_cache_region(const assay_scene *scene, const scene_fragment *fragment,
                                 assay_bounds *texels);

/// Voids the fragment that has the drawable and the children of `slot`. Slot 0 is ignored.
void assay_scene_changed_within(assay_scene *scene, uint32_t slot, assay_cause cause,
                                uint32_t culprit);

/// Voids the fragments on both sides of a node whose roles or effects have changed.
void assay_scene_changed_role(assay_scene *scene, uint32_t slot, assay_cause cause);

/// Notes new values of the effects or the parallax that a node already has. No source depends on
/// them. With `changes_picture`, the node's own cached texture does.
void assay_scene_changed_parameters(assay_scene *scene, uint32_t slot, bool changes_picture);

/// Voids, for a new frame, each fragment that holds a node with NODE_OPTS_OUT.
void assay_scene_void_opted_out(assay_scene *scene);

/// Marks the way to a fragment that has work to do, through every fragment above it.
void assay_fragment_queue(assay_scene *scene, scene_fragment *fragment);

/// Marks a node whose tint has changed.
void assay_scene_tinted(assay_scene *scene, uint32_t slot);

/// What a refresh passes down.
typedef struct scene_refresh {
    assay_scene *scene;
    const assay_frame *frame;
    bool forced;
    /// The nearest root or retained container, on whose account the work goes.
    scene_fragment *reporter;
    uint32_t depth;
} scene_refresh;

/// Brings a fragment and those inside it up to date, by Patch or by Collect. `origin` takes the
/// head's coordinates to the space around it.
assay_status assay_fragment_refresh(const scene_refresh *outer, scene_fragment *fragment,
                                    const assay_affine *origin);

/// Refreshes the fragment behind a barrier, and gives the barrier that fragment's bounds.
assay_status assay_fragment_refresh_barrier(const scene_refresh *refresh, scene_source *source,
                                            uint32_t entry, scene_fragment *nested);

/// Works off the marks of a fragment that is not stale. `origin` is where its head goes.
assay_status assay_fragment_patch(const scene_refresh *refresh, scene_fragment *fragment,
                                  const assay_affine *origin);

/// Takes the fragment's inner summary from its source and from the fragments inside it.
void assay_fragment_summarize(const assay_scene *scene, scene_fragment *fragment);

/// Refuses barriers that lie too deep in each other for the stack.
assay_status assay_fragment_check_depth(const assay_scene *scene, const scene_fragment *fragment,
                                        uint32_t depth);

/// The fragment that has the node as an entry, other than its own; or NULL. Nothing is erased
/// when a node leaves a fragment: its claim holds only if the source points back at it.
static inline scene_fragment *fragment_holding(const assay_scene *scene, uint32_t slot) {
    const scene_node *node = &scene->nodes.records[slot];
    scene_fragment *holder = scene->fragments.items[node->holder];
    return holder && node->entry < holder->source.count && holder->source.slots[node->entry] == slot
               ? holder
               : NULL;
}

/// Marks an entry of a fragment, which may be NULL.
ASSAY_INLINE void fragment_mark(assay_scene *scene, scene_fragment *fragment, uint32_t entry,
                                scene_mark kind) {
    if (!fragment || fragment->stale)
        return;
    marks_add(&fragment->marks, 2 * entry + kind);
    if (ASSAY_UNLIKELY(!fragment->queued))
        assay_fragment_queue(scene, fragment);
}

/// Marks a node whose local transform has changed. A fragment learns of its own head's move by
/// comparing origins, when it is refreshed.
ASSAY_INLINE void scene_moved(assay_scene *scene, uint32_t slot) {
    scene->edits++;
    fragment_mark(scene, fragment_holding(scene, slot), scene->nodes.records[slot].entry,
                  MARK_MOVED);
}

/// The record of a fragment's head.
static inline const scene_node *fragment_head(const assay_scene *scene,
                                              const scene_fragment *fragment) {
    return &scene->nodes.records[fragment->head];
}

/// The fragment that an entry heads, if it is a barrier; otherwise NULL.
static inline scene_fragment *barrier_fragment(const scene_node *node, uint32_t entry) {
    return ASSAY_UNLIKELY(node->flags & NODE_BOUNDARY) && entry ? node->details->fragment : NULL;
}

/// The fragment on whose account the work of this one goes.
static inline scene_fragment *fragment_reporter(const assay_scene *scene, scene_fragment *fragment,
                                                scene_fragment *outer) {
    return fragment_head(scene, fragment)->flags & (NODE_ROOT | NODE_RETAINED) ? fragment : outer;
}

/// Writes an entry's row.
ASSAY_INLINE void place_row(assay_placement *row, scene_columns transforms, uint32_t entry,
                            uint32_t slot, const scene_node *node) {
    row->transform = transform_at(transforms, entry);
    row->tint = node->tint;
    row->user_data = slot;
    row->snap = node_snap(node);
}

/// A cached node's tint goes to its texture, and not to its drawable too. Only the head of a
/// fragment can be both drawn by it and cached.
ASSAY_INLINE void untint_if_cached(assay_placement *row, const scene_node *node) {
    if (ASSAY_UNLIKELY(node->flags & NODE_CACHED))
        row->tint = (assay_color){255, 255, 255, 255};
}

/// The texels of a cached texture to a unit of its node.
static inline float cache_resolution(const assay_effects *effects) {
    return effects->cache_resolution > 0 ? effects->cache_resolution : 1;
}

/// The blend mode of the head's drawable, if its effects must take that over: normal if they make
/// no image of it, or have a mode of their own.
static inline assay_blend blend_under_effects(const scene_node *head) {
    const assay_effects *effects = node_effects(head);
    const bool has_image =
        effects && (effects->filter_count || effects->cache || effects->mask.id ||
                    effects->mask_texture.id || effects->transparency != 0);
    return has_image && effects->blend == ASSAY_BLEND_NORMAL && (head->flags & NODE_SHOWS)
               ? head->drawable->blend
               : ASSAY_BLEND_NORMAL;
}

/// Whether one image cannot stand for the fragment, since its head blends unlike what is below it.
static inline bool fragment_mixes_blends(const assay_scene *scene, const scene_fragment *fragment) {
    return fragment->inner.drawables > 1 &&
           blend_under_effects(fragment_head(scene, fragment)) != ASSAY_BLEND_NORMAL;
}
