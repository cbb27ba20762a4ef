// Replay and Select: the two ways in which a fragment whose source is up to date answers a view.
#include "tiers/visit.h"

enum {
    /// The most views for which a fragment keeps a capture. Further ones select every frame.
    MAX_CAPTURES = 8,
    /// A capture goes when its view has stayed away for this many frames.
    MAX_IDLE_FRAMES = 120,
    /// Capturing stops once this many captures in a row have died unreplayed.
    MAX_WASTED_CAPTURES = 2,
};

// The share of the view's size that a capture adds on each side.
static const float capture_margin = 1.0f / 16;

void assay_capture_kill(const assay_scene *scene, scene_capture *capture,
                        const scene_reason *reason) {
    if (capture->alive && !capture->replayed)
        capture->wasted++;
    capture->alive = false;
    capture->generation = 0;
    capture->death = *reason;
    capture->disturbed_frame = scene->frame_number;
}

void assay_capture_free(assay_scene *scene, scene_capture *capture) {
    assay_bundle_destroy(scene->backend, capture->bundle);
    ASSAY_ARRAY_FREE(&capture->entries);
    assay_free(capture->rows);
}

static void note(const scene_visit *visit, assay_tier tier, assay_cause cause, uint32_t culprit) {
    const scene_reason reason = reason_of(visit->pass->scene, cause, culprit);
    assay_account_note(visit->pass->scene, visit->reporter, tier, &reason);
}

// A barrier or a backdrop blend splits a run that is sorted by material. Culling one would join
// the halves and change their order, so such a fragment is culled as a whole, as a group is.
static bool culls_entries(const scene_node *head, const scene_source *source) {
    const bool split = source->barriers.count > 0 || (source->flags & NODE_BACKDROP);
    return !node_is_group(head) && !((head->flags & NODE_SORTED) && split);
}

// What the visit can see, in the space of the fragment's source.
static assay_bounds visible_in_source(const scene_visit *visit) {
    assay_affine inverse;
    if (!assay_affine_invert(visit->matrix, &inverse))
        return bounds_everything();
    return bounds_map(inverse, bounds_grow(visit->visible, visit->fragment->inner.reach));
}

static assay_bounds with_margin(assay_bounds rect) {
    const float across = (rect.max_x - rect.min_x) * capture_margin;
    const float down = (rect.max_y - rect.min_y) * capture_margin;
    if (!bounds_are_finite(rect))
        return rect;
    return (assay_bounds){rect.min_x - across, rect.min_y - down, rect.max_x + across,
                          rect.max_y + down};
}

static scene_view_key view_key(const scene_visit *visit) {
    scene_view_key key = visit->pass->view;
    key.group = visit->matrix;
    return key;
}

static assay_status draw_live(const scene_visit *visit, assay_bounds rect, bool *read_view) {
    assay_scene *scene = visit->pass->scene;
    scene_fragment *fragment = visit->fragment;
    if (!ASSAY_RESERVE(&fragment->selection, fragment->source.count))
        return assay_fail_memory(scene->error);
    uint32_t count;
    const bool lasting = fragment->collected_frame != scene->frame_number;
    ASSAY_TRY(assay_source_select(&fragment->source, scene, rect, lasting,
                                  fragment->selection.items, &count));
    const uint32_t *entries = fragment->selection.items;
    const uint32_t skipped = visit->part == PART_REST && count > 0 && entries[0] == 0;
    return assay_submit_entries(visit, entries + skipped, count - skipped, read_view);
}

// The capture for this visit's view, made if need be; NULL if all belong to views of this frame.
static assay_status find_capture(const scene_visit *visit, bool per_view, scene_capture **found) {
    assay_scene *scene = visit->pass->scene;
    scene_captures *captures = &visit->fragment->captures;
    captures->draws = captures->drawn_frame == scene->frame_number ? captures->draws + 1 : 1;
    captures->drawn_frame = scene->frame_number;
    const uint64_t id = visit->pass->view_id;
    const uint64_t view = !per_view ? 0 : id ? id << 32 : captures->draws;

    scene_capture *views = captures->views.items, *oldest = NULL;
    for (size_t index = captures->views.count; index-- > 0;) {
        if (views[index].view != view &&
            scene->frame_number - views[index].used_frame > MAX_IDLE_FRAMES) {
            assay_capture_free(scene, &views[index]);
            views[index] = views[--captures->views.count];
        }
    }
    for (size_t index = 0; index < captures->views.count; index++) {
        *found = &views[index];
        if (views[index].view == view)
            return ASSAY_OK;
        if (!oldest || views[index].used_frame < oldest->used_frame)
            oldest = &views[index];
    }

    *found = NULL;
    if (captures->views.count < MAX_CAPTURES) {
        *found = ASSAY_EXTEND(&captures->views, 1);
        if (!*found)
            return assay_fail_memory(scene->error);
    } else if (oldest && oldest->used_frame != scene->frame_number) {
        assay_capture_free(scene, oldest);
        *found = oldest;
    }
    if (*found)
        **found = (scene_capture){.view = view, .death.cause = ASSAY_CAUSE_NEW_VIEW};
    return ASSAY_OK;
}

static bool reserve_rows(scene_capture *capture, const scene_source *source) {
    if (capture->row_capacity < source->count) {
        assay_free(capture->rows);
        capture->rows = assay_allocate(source->column_capacity, sizeof *capture->rows);
        capture->row_capacity = capture->rows ? source->column_capacity : 0;
    }
    return capture->rows && ASSAY_RESERVE(&capture->entries, source->count);
}

static scene_reason find_barrier(const assay_scene *scene, const scene_source *source,
                                 const scene_capture *capture) {
    for (size_t row = 0; row < capture->entries.count && source->barriers.count; row++) {
        const uint32_t entry = capture->entries.items[row], slot = source->slots[entry];
        if (barrier_fragment(&scene->nodes.records[slot], entry))
            return reason_of(scene, ASSAY_CAUSE_BARRIER, slot);
    }
    return (scene_reason){0};
}

static assay_status take(const scene_visit *visit, scene_capture *capture) {
    assay_scene *scene = visit->pass->scene;
    scene_source *source = &visit->fragment->source;
    if (!reserve_rows(capture, source))
        return assay_fail_memory(scene->error);
    uint32_t count, *entries = capture->entries.items, *rows = capture->rows;
    ASSAY_TRY(assay_source_select(source, scene, capture->rect, true, entries, &count));
    capture->entries.count = count;
    for (uint32_t row = 0; row < count; row++)
        rows[entries[row]] = row;
    if (count == source->drawables + source->barriers.count)
        capture->rect = bounds_everything();

    capture->alive = true;
    capture->replayed = capture->refused_patch = false;
    capture->taken_frame = scene->frame_number;
    capture->obstacle = find_barrier(scene, source, capture);
    scene->counters.captures++;
    return assay_submit_entries(visit, entries, count, &capture->read_view);
}

static assay_status select_again(const scene_visit *visit, scene_capture *capture,
                                 assay_bounds rect) {
    const assay_scene *scene = visit->pass->scene;
    const bool thrashing = capture->wasted >= MAX_WASTED_CAPTURES;
    if (thrashing)
        note(visit, ASSAY_TIER_SELECT, ASSAY_CAUSE_THRASH, 0);
    else
        assay_account_note(scene, visit->reporter, ASSAY_TIER_SELECT, &capture->death);
    capture->rect = with_margin(rect);
    capture->seen = view_key(visit);
    capture->read_view = false;
    if (thrashing && capture->disturbed_frame == scene->frame_number)
        return draw_live(visit, rect, &capture->read_view);
    return take(visit, capture);
}

static uint32_t find_veto(const assay_scene *scene, const scene_source *source,
                          const scene_capture *capture) {
    for (size_t row = 0; row < capture->entries.count; row++) {
        const uint32_t slot = source->slots[capture->entries.items[row]];
        if (!assay_backend_can_record(scene->backend, scene->nodes.records[slot].drawable))
            return slot;
    }
    return 0;
}

// Leaves the capture with a generation, or else with an obstacle.
static assay_status record(const scene_visit *visit, scene_capture *capture) {
    assay_scene *scene = visit->pass->scene;
    const uint32_t veto = find_veto(scene, &visit->fragment->source, capture);
    if (veto) {
        capture->obstacle = reason_of(scene, ASSAY_CAUSE_VETO, veto);
        return ASSAY_OK;
    }
    if (!capture->bundle.id)
        ASSAY_TRY(assay_bundle_create(scene->backend,
                                      assay_scene_label(scene, visit->fragment->head).text,
                                      &capture->bundle));

    assay_draw_list *recording;
    const char *poison = NULL;
    ASSAY_TRY(assay_bundle_begin(visit->pass->list, capture->bundle, &recording));
    const assay_status drawn = assay_submit_run(visit, recording, capture->entries.items,
                                                (uint32_t)capture->entries.count);
    const assay_status ended = assay_bundle_end(recording, &poison);
    ASSAY_TRY(drawn != ASSAY_OK ? drawn : ended);

    scene->counters.recordings++;
    capture->generation = poison ? 0 : assay_bundle_generation(scene->backend, capture->bundle);
    if (!capture->generation)
        capture->obstacle = (scene_reason){.cause = ASSAY_CAUSE_POISON,
                                           .detail = poison ? poison : "nothing was drawn"};
    return ASSAY_OK;
}

static assay_status replay_bundle(const scene_visit *visit, const scene_capture *capture) {
    count_submitted(visit->pass->scene, (uint32_t)capture->entries.count);
    return assay_list_replay(visit->pass->list, capture->bundle, capture->generation,
                             &visit->matrix);
}

// Records the entries if that is possible and likely to pay, and notes why if it is not.
static assay_status try_recording(const scene_visit *visit, scene_capture *capture) {
    const assay_scene *scene = visit->pass->scene;
    if (capture->taken_frame == scene->frame_number)
        return ASSAY_OK;
    if (capture->obstacle.cause == ASSAY_CAUSE_NONE) {
        if (capture->refused_patch && visit->fragment->moved_frame == scene->frame_number)
            note(visit, ASSAY_TIER_PATCH, ASSAY_CAUSE_CANNOT_PATCH, 0);
        else if (assay_frame_names_bundle(visit->pass->frame, capture->bundle))
            note(visit, ASSAY_TIER_REPLAY, ASSAY_CAUSE_BUNDLE_IN_USE, 0);
        else
            ASSAY_TRY(record(visit, capture));
    }
    if (capture->generation)
        note(visit, ASSAY_TIER_REPLAY, ASSAY_CAUSE_RECORDING, 0);
    else
        assay_account_note(scene, visit->reporter, ASSAY_TIER_REPLAY, &capture->obstacle);
    return ASSAY_OK;
}

static assay_status replay(const scene_visit *visit, scene_capture *capture) {
    assay_scene *scene = visit->pass->scene;
    capture->replayed = true;
    capture->wasted = 0;
    if (capture->generation || capture->entries.count == 0) {
        scene->counters.batch_replays++;
        return capture->generation ? replay_bundle(visit, capture) : ASSAY_OK;
    }
    scene->counters.entry_replays++;
    scene_account *account = assay_account_open(scene, visit->reporter);
    account->live = account->replayed_entries = true;
    ASSAY_TRY(try_recording(visit, capture));
    if (capture->generation)
        return replay_bundle(visit, capture);
    return assay_submit_entries(visit, capture->entries.items, (uint32_t)capture->entries.count,
                                &capture->read_view);
}

static bool is_seen_view(const scene_visit *visit, const scene_capture *capture) {
    const scene_view_key key = view_key(visit);
    return memcmp(&key, &capture->seen, sizeof key) == 0;
}

static void check_fit(const scene_visit *visit, scene_capture *capture, assay_bounds rect) {
    const assay_scene *scene = visit->pass->scene;
    if (!capture->used_frame ||
        (!capture->alive && capture->disturbed_frame == scene->frame_number))
        return;
    if (capture->read_view && !is_seen_view(visit, capture))
        assay_capture_kill(scene, capture, &(scene_reason){.cause = ASSAY_CAUSE_VIEW_READ});
    else if (!assay_bounds_contain(capture->rect, rect))
        assay_capture_kill(scene, capture, &(scene_reason){.cause = ASSAY_CAUSE_VIEW_MOVED});
}

// Whatever took the recording away, such as a lost context, may have changed what drawables emit.
static assay_status check_generation(const scene_visit *visit, const scene_capture *capture) {
    const scene_refresh refresh = visit_refresh(visit);
    scene_fragment *fragment = visit->fragment;
    if (!capture->generation ||
        capture->generation == assay_bundle_generation(refresh.scene->backend, capture->bundle))
        return ASSAY_OK;
    const assay_affine origin = transform_at(fragment->source.transforms, 0);
    fragment->stale = true;
    fragment->why_stale = (scene_reason){.cause = ASSAY_CAUSE_BUNDLE_LOST};
    return assay_fragment_refresh(&refresh, fragment, &origin);
}

assay_status assay_visit_content(const scene_visit *visit) {
    if (visit->part == PART_HEAD)
        return assay_submit_head(visit);
    const assay_scene *scene = visit->pass->scene;
    const scene_fragment *fragment = visit->fragment;
    const scene_node *head = fragment_head(scene, fragment);
    const bool culls = culls_entries(head, &fragment->source);
    const assay_bounds rect = culls ? visible_in_source(visit) : bounds_everything();
    const bool retains =
        node_is_group(head) || (head->flags & (NODE_ROOT | NODE_PARALLAX | NODE_SORTED));

    scene_capture *capture = NULL;
    if (retains && visit->part == PART_REST) {
        note(visit, ASSAY_TIER_SELECT, ASSAY_CAUSE_BARRIER, fragment->head);
    } else if (retains && !visit->pass->forced) {
        ASSAY_TRY(find_capture(visit, culls, &capture));
        if (!capture)
            note(visit, ASSAY_TIER_SELECT, ASSAY_CAUSE_NEW_VIEW, 0);
    } else if (head->flags & NODE_DISENGAGED) {
        note(visit, ASSAY_TIER_SELECT, ASSAY_CAUSE_DISENGAGED, fragment->deep_effect);
    }
    if (!capture) {
        bool read_view;
        return draw_live(visit, rect, &read_view);
    }

    ASSAY_TRY(check_generation(visit, capture));
    check_fit(visit, capture, rect);
    capture->used_frame = scene->frame_number;
    return capture->alive ? replay(visit, capture) : select_again(visit, capture, rect);
}
