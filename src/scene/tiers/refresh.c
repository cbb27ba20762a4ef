// How a fragment catches up with the graph: by Collect, unless a patch will do.
#include "tiers/fragment.h"

enum {
    SUMMARY_FLAGS = NODE_SNAP | NODE_MASKED
};

assay_status assay_fragment_refresh_barrier(const scene_refresh *refresh, scene_source *source,
                                            uint32_t entry, scene_fragment *nested) {
    const assay_affine origin = transform_at(source->transforms, entry);
    ASSAY_TRY(assay_fragment_refresh(refresh, nested, &origin));
    const scene_node *head = fragment_head(refresh->scene, nested);
    assay_bounds bounds = nested->bounds;
    if ((head->flags & NODE_PARALLAX) && !assay_bounds_is_empty(bounds))
        bounds = bounds_everything();
    set_bounds_at(source->bounds, entry,
                  node_owns_space(head) ? bounds_map(origin, bounds) : bounds);
    return ASSAY_OK;
}

static scene_fragment *nth_barrier(const assay_scene *scene, const scene_source *source,
                                   size_t index) {
    return scene->nodes.records[source->slots[source->barriers.items[index]]].details->fragment;
}

void assay_fragment_summarize(const assay_scene *scene, scene_fragment *fragment) {
    const scene_source *source = &fragment->source;
    scene_summary all = {0, source->drawables, source->flags & SUMMARY_FLAGS};
    for (size_t index = 0; index < source->barriers.count; index++) {
        scene_fragment *nested = nth_barrier(scene, source, index);
        all.reach = ASSAY_MAX(nested->outer.reach, all.reach);
        all.drawables += nested->outer.drawables;
        all.flags |= nested->outer.flags;
        nested->outer_seen = nested->outer;
    }
    fragment->inner = all;
}

// Derives what the fragment covers, under its head's effects, from what its entries cover.
static void apply_effects(const assay_scene *scene, scene_fragment *fragment) {
    const assay_effects *effects = node_effects(fragment_head(scene, fragment));
    assay_bounds bounds = source_bounds(&fragment->source), texels;
    fragment->has_new_parameters = false;
    fragment->outer = fragment->inner;
    if (effects && assay_fragment_cache_region(scene, fragment, &texels)) {
        const float unit = 1 / cache_resolution(effects);
        bounds = bounds_map((assay_affine){unit, 0, 0, unit, 0, 0}, texels);
        fragment->outer.reach = 0;
    } else if (effects) {
        fragment->outer.reach +=
            assay_filters_padding(scene->resources, effects->filters, effects->filter_count);
    }
    if (effects && effects->clip && !assay_bounds_is_empty(bounds)) {
        // Filters and snapping can carry colour from outside the clip into it.
        const bool spills = fragment->outer.reach > 0 || (fragment->outer.flags & NODE_SNAP);
        const assay_bounds clip = bounds_map(transform_at(fragment->source.transforms, 0),
                                             assay_effects_clip_bounds(effects));
        bounds = spills ? clip : assay_bounds_intersection(bounds, clip);
        fragment->outer.reach = 0;
    }
    fragment->bounds = assay_bounds_is_empty(bounds) ? assay_bounds_empty() : bounds;
}

static assay_status collect(const scene_refresh *refresh, scene_fragment *fragment,
                            const assay_affine *origin) {
    assay_scene *scene = refresh->scene;
    scene_source *source = &fragment->source;
    assay_account_note(scene, refresh->reporter, ASSAY_TIER_COLLECT, &fragment->why_stale);
    for (size_t index = 0; index < fragment->captures.views.count; index++)
        assay_capture_kill(scene, &fragment->captures.views.items[index], &fragment->why_stale);

    ASSAY_TRY(assay_source_collect(source, scene, fragment->head, fragment->index));
    if (!assay_marks_reset(&fragment->marks, 2 * source->count))
        return assay_fail_memory(scene->error);
    scene->counters.nodes_visited += source->count - source->barriers.count;
    assay_source_place_all(source, scene, *origin);
    for (size_t index = 0; index < source->barriers.count; index++)
        ASSAY_TRY(assay_fragment_refresh_barrier(refresh, source, source->barriers.items[index],
                                                 nth_barrier(scene, source, index)));
    assay_source_unite_all(source, scene->kernels);
    assay_fragment_summarize(scene, fragment);
    scene->any_opted_out |= (source->flags & NODE_OPTS_OUT) != 0;
    fragment->collected_frame = scene->frame_number;
    return ASSAY_OK;
}

static void make_stale(const assay_scene *scene, scene_fragment *fragment, assay_cause cause,
                       uint32_t culprit) {
    fragment->stale = true;
    fragment->why_stale = reason_of(scene, cause, culprit);
}

assay_status assay_fragment_refresh(const scene_refresh *outer, scene_fragment *fragment,
                                    const assay_affine *origin) {
    assay_scene *scene = outer->scene;
    const scene_node *head = fragment_head(scene, fragment);
    const assay_affine own_origin = node_owns_space(head) ? assay_affine_identity() : *origin;
    if (outer->forced) {
        make_stale(scene, fragment, ASSAY_CAUSE_FORCED, 0);
    } else if (!fragment->stale) {
        const assay_affine placed = transform_at(fragment->source.transforms, 0);
        if (transforms_equal(&placed, &own_origin)) {
            if (marks_are_empty(&fragment->marks)) {
                if (fragment->has_new_parameters) {
                    fragment->queued = false;
                    apply_effects(scene, fragment);
                }
                return ASSAY_OK;
            }
        } else if (head->flags & NODE_ROOT) {
            make_stale(scene, fragment, ASSAY_CAUSE_ANCESTRY, fragment->head);
        } else {
            marks_add(&fragment->marks, MARK_MOVED);
        }
    }

    scene_refresh refresh = *outer;
    refresh.reporter = fragment_reporter(scene, fragment, outer->reporter);
    ASSAY_TRY(assay_fragment_check_depth(scene, fragment, refresh.depth++));
    scene_account *payer = account_charge(
        scene, refresh.reporter ? assay_account_open(scene, refresh.reporter) : NULL);
    const assay_status status = fragment->stale
                                    ? collect(&refresh, fragment, &own_origin)
                                    : assay_fragment_patch(&refresh, fragment, &own_origin);
    account_charge(scene, payer);
    fragment->queued = false;
    if (status != ASSAY_OK) {
        assay_scene_changed_within(scene, fragment->head, ASSAY_CAUSE_CONTENT, fragment->head);
        return status;
    }
    fragment->stale = false;
    fragment->revision++;
    apply_effects(scene, fragment);
    return ASSAY_OK;
}
