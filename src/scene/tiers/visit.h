/// Drawing fragments into a list: what is passed down on the way.
#pragma once

#include "tiers/fragment.h"

/// One list that is being filled: a view's, or a cached texture's.
typedef struct scene_pass {
    assay_scene *scene;
    assay_frame *frame;
    assay_draw_list *list;
    bool forced;
    uint32_t view_id;
    /// `group` is the list's current group matrix.
    scene_view_key view;
    /// The middle of the view, and the most that a pixel measures, in this list's world.
    assay_vec2 center;
    float pixel;
    /// From the scene's world to this list's, which differ in a cached texture.
    assay_affine from_world;
    /// How many more masks the extraction may draw.
    uint32_t *masks_left;
} scene_pass;

/// Which of a fragment's entries are drawn.
typedef enum scene_part {
    PART_ALL,
    PART_HEAD, ///< the head's own drawable, into an image that is then blended in its place
    PART_REST,
} scene_part;

/// One fragment that is being drawn.
typedef struct scene_visit {
    scene_pass *pass;
    /// The visit that this one is part of, in the same list; or NULL.
    const struct scene_visit *outer;
    scene_fragment *fragment, *reporter;
    uint32_t depth;
    /// From the space of the fragment's source to the world.
    assay_affine matrix;
    /// The part of the world in which a draw may change a pixel.
    assay_bounds visible;
    scene_part part;
} scene_visit;

/// Adds a view to the pass's frame, and starts a visit of no fragment that sees all of it.
assay_status assay_pass_begin(scene_pass *pass, const assay_view_desc *desc, scene_visit *visit);

/// Refreshes and draws a root or a mask, wherever its ancestors put it.
assay_status assay_visit_detached(const scene_visit *outer, scene_fragment *fragment);

/// Draws a refreshed fragment, unless it is off screen. `origin` takes its head's coordinates to
/// the space around it, and `matrix` takes that to the world.
assay_status assay_visit_fragment(const scene_visit *outer, scene_fragment *fragment,
                                  const assay_affine *matrix, const assay_affine *origin);

/// Draws the visit's fragment under its head's effects.
assay_status assay_visit_effects(const scene_visit *visit);

/// Draws it under its head's filters alone.
assay_status assay_visit_filtered(const scene_visit *visit);

/// Draws its cached texture, which covers `texels`, after redrawing that if need be.
assay_status assay_visit_cache(const scene_visit *visit, assay_bounds texels);

/// Draws its entries, by the cheapest tier that serves.
assay_status assay_visit_content(const scene_visit *visit);

/// Draws some entries one by one, and dispatches the barriers among them. `*read_view` is set if a
/// drawable of this fragment read the view.
assay_status assay_submit_entries(const scene_visit *visit, const uint32_t *entries, uint32_t count,
                                  bool *read_view);

/// Draws PART_HEAD.
assay_status assay_submit_head(const scene_visit *visit);

/// Draws entries, none of them a barrier, to a list or a recording.
assay_status assay_submit_run(const scene_visit *visit, assay_draw_list *list,
                              const uint32_t *entries, uint32_t count);

/// Draws one sprite in the space of the visit's fragment, on behalf of its head.
assay_status assay_submit_sprite(const scene_visit *visit, assay_texture texture,
                                 assay_placement placement);

/// Sets the list's group matrix, unless it has that one.
assay_status assay_pass_set_group(scene_pass *pass, const assay_affine *matrix);

/// What a refresh that starts at this visit passes down.
static inline scene_refresh visit_refresh(const scene_visit *visit) {
    return (scene_refresh){visit->pass->scene, visit->pass->frame, visit->pass->forced,
                           visit->reporter, visit->depth};
}

/// Moves drawables from the culled, where all of a root's start, to the submitted.
static inline void count_submitted(assay_scene *scene, uint32_t drawables) {
    scene->counters.culled_nodes -= drawables;
    scene->counters.submitted_nodes += drawables;
}
