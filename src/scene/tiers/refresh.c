// Patch and Collect: the two ways in which a fragment's source catches up with the graph.
#include "tiers/fragment.h"

enum {
    SUMMARY_FLAGS = NODE_SNAP | NODE_MASKED
};

// One pass over a fragment's marks.
typedef struct patch_pass {
    const scene_refresh *refresh;
    scene_fragment *fragment;
    /// Where the head goes, should it have moved.
    const assay_affine *origin;
    /// Whether a drawable has been patched, and whether a barrier's summary has changed.
    bool patched, summary_changed;
} patch_pass;

// Refreshes the fragment behind a barrier, and gives the barrier that fragment's bounds.
static assay_status refresh_barrier(const scene_refresh *refresh, scene_source *source,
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

static void summarize(const assay_scene *scene, scene_fragment *fragment) {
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
        ASSAY_TRY(refresh_barrier(refresh, source, source->barriers.items[index],
                                  nth_barrier(scene, source, index)));
    assay_source_unite_all(source, scene->kernels);
    summarize(scene, fragment);
    fragment->collected_frame = scene->frame_number;
    return ASSAY_OK;
}

static void patch_row(const patch_pass *pass, scene_capture *capture, uint32_t row,
                      uint32_t entry) {
    assay_scene *scene = pass->refresh->scene;
    const scene_source *source = &pass->fragment->source;
    scene->counters.rows_patched++;
    if (!capture->generation)
        return; // entry replay reads the source
    const uint32_t slot = source->slots[entry];
    assay_placement placement;
    place_row(&placement, source->transforms, entry, slot, &scene->nodes.records[slot]);
    if (assay_bundle_patch(scene->backend, capture->bundle, row, &placement))
        return;
    capture->refused_patch = assay_bundle_generation(scene->backend, capture->bundle) != 0;
    capture->generation = 0;
}

// Carries an entry's new row to the captures that have it, and ends those that now lack it.
static void update_captures(const patch_pass *pass, uint32_t entry, bool has_row) {
    const assay_scene *scene = pass->refresh->scene;
    const scene_source *source = &pass->fragment->source;
    const scene_captures *captures = &pass->fragment->captures;
    for (size_t index = 0; index < captures->views.count; index++) {
        scene_capture *capture = &captures->views.items[index];
        uint32_t row;
        if (!capture->alive) {
            if (capture->death.cause == ASSAY_CAUSE_ENTERED_VIEW)
                capture->disturbed_frame = scene->frame_number;
        } else if (capture_find_row(capture, entry, &row)) {
            if (has_row)
                patch_row(pass, capture, row, entry);
        } else if (bounds_meet(bounds_at(source->bounds, entry), capture->rect)) {
            const scene_reason reason =
                reason_of(scene, ASSAY_CAUSE_ENTERED_VIEW, source->slots[entry]);
            assay_capture_kill(scene, capture, &reason);
        }
    }
}

// Runs before the first row of a pass changes.
static void begin_rows(patch_pass *pass, uint32_t culprit, scene_mark kind) {
    const assay_scene *scene = pass->refresh->scene;
    scene_fragment *fragment = pass->fragment;
    const scene_reason reason =
        reason_of(scene, kind == MARK_MOVED ? ASSAY_CAUSE_MOVED : ASSAY_CAUSE_TINTED, culprit);
    assay_account_note(scene, pass->refresh->reporter, ASSAY_TIER_PATCH, &reason);
    pass->patched = true;
    fragment->moved_frame = scene->frame_number;
    // An earlier view of this frame replays such a bundle as it is, so the recording is given up.
    for (size_t index = 0; index < fragment->captures.views.count; index++) {
        scene_capture *capture = &fragment->captures.views.items[index];
        if (capture->generation && assay_frame_names_bundle(pass->refresh->frame, capture->bundle))
            capture->generation = 0;
    }
}

static assay_status patch_run(patch_pass *pass, uint32_t begin, uint32_t end, scene_mark kind) {
    const assay_scene *scene = pass->refresh->scene;
    scene_source *source = &pass->fragment->source;
    if (kind == MARK_MOVED && begin == 0)
        assay_source_place_all(source, scene, *pass->origin);
    else if (kind == MARK_MOVED)
        assay_source_place(source, scene, begin, end);

    for (uint32_t entry = begin; entry < end; entry++) {
        const scene_node *node = &scene->nodes.records[source->slots[entry]];
        scene_fragment *nested = barrier_fragment(node, entry);
        if (nested) {
            ASSAY_TRY(refresh_barrier(pass->refresh, source, entry, nested));
            if (memcmp(&nested->outer, &nested->outer_seen, sizeof nested->outer) != 0)
                pass->summary_changed = true;
        } else if (!(node->flags & NODE_SHOWS)) {
            continue;
        } else if (!pass->patched) {
            begin_rows(pass, source->slots[begin], kind);
        }
        if (kind == MARK_MOVED || nested)
            assay_source_moved(source, scene->kernels, entry);
        update_captures(pass, entry, !nested);
    }
    return ASSAY_OK;
}

// Marks come in paint order, so a moved node covers the marks of its descendants, and neighbours
// that moved join into one run for the kernel. They do so once a culprit has been named.
static assay_status patch(const scene_refresh *refresh, scene_fragment *fragment,
                          const assay_affine *origin) {
    patch_pass pass = {refresh, fragment, origin};
    scene_source *source = &fragment->source;
    uint32_t begin = 0, end = 0;
    scene_mark run_kind = MARK_TOUCHED;
    while (!marks_are_empty(&fragment->marks)) {
        uint32_t first;
        for (uint64_t word = marks_take_word(&fragment->marks, &first); word; word &= word - 1) {
            const uint32_t mark = first + (uint32_t)__builtin_ctzll(word), entry = mark / 2;
            const scene_mark kind = mark % 2;
            if (entry < end)
                continue;
            if (entry > end || kind != run_kind || !pass.patched) {
                ASSAY_TRY(patch_run(&pass, begin, end, run_kind));
                begin = entry;
                run_kind = kind;
            }
            end = kind == MARK_MOVED ? source->ends[entry] : entry + 1;
        }
    }
    ASSAY_TRY(patch_run(&pass, begin, end, run_kind));
    assay_source_settle(source, refresh->scene->kernels);
    if (pass.summary_changed)
        summarize(refresh->scene, fragment);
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
            if (marks_are_empty(&fragment->marks))
                return ASSAY_OK;
        } else if (head->flags & NODE_ROOT) {
            make_stale(scene, fragment, ASSAY_CAUSE_ANCESTRY, fragment->head);
        } else {
            marks_add(&fragment->marks, MARK_MOVED);
        }
    }

    scene_refresh refresh = *outer;
    refresh.reporter = fragment_reporter(scene, fragment, outer->reporter);
    ASSAY_TRY(assay_fragment_check_depth(scene, fragment, refresh.depth++));
    const assay_status status = fragment->stale ? collect(&refresh, fragment, &own_origin)
                                                : patch(&refresh, fragment, &own_origin);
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
