// The lifetime of fragments, and the way from a changed node to the fragments that it concerns.
#include "tiers/fragment.h"

static assay_status create(assay_scene *scene, uint32_t slot) {
    // With room in all three lists now, destroying and reporting cannot fail.
    const size_t count = scene->fragments.count + 1;
    scene_details *details = assay_nodes_details(&scene->nodes, slot);
    if (!details || !ASSAY_RESERVE(&scene->fragments, count) ||
        !ASSAY_RESERVE(&scene->free_fragments, count) || !ASSAY_RESERVE(&scene->reports, count))
        return assay_fail_memory(scene->error);
    scene_fragment *fragment = ASSAY_NEW(scene_fragment);
    if (!fragment)
        return assay_fail_memory(scene->error);

    fragment->head = slot;
    fragment->index = scene->free_fragments.count
                          ? scene->free_fragments.items[--scene->free_fragments.count]
                          : (uint32_t)scene->fragments.count++;
    fragment->stale = true;
    fragment->why_stale.cause = ASSAY_CAUSE_FIRST_FRAME;
    scene->fragments.items[fragment->index] = details->fragment = fragment;
    return ASSAY_OK;
}

void assay_fragment_forget_captures(assay_scene *scene, scene_fragment *fragment) {
    for (size_t index = 0; index < fragment->captures.views.count; index++)
        assay_capture_free(scene, &fragment->captures.views.items[index]);
    ASSAY_ARRAY_FREE(&fragment->captures.views);
}

void assay_fragment_destroy(assay_scene *scene, scene_fragment *fragment) {
    scene->nodes.records[fragment->head].details->fragment = NULL;
    scene->fragments.items[fragment->index] = NULL;
    scene->free_fragments.items[scene->free_fragments.count++] = fragment->index;
    scene->reports_listed = false;
    assay_fragment_forget_captures(scene, fragment);
    assay_fragment_drop_cache(scene, fragment);
    assay_source_free(&fragment->source);
    ASSAY_ARRAY_FREE(&fragment->marks.words);
    ASSAY_ARRAY_FREE(&fragment->selection);
    assay_free(fragment);
}

assay_status assay_fragment_add_role(assay_scene *scene, uint32_t slot, uint32_t role) {
    scene_node *node = &scene->nodes.records[slot];
    if (!(node->flags & NODE_BOUNDARY))
        ASSAY_TRY(create(scene, slot));
    node_set_flags(node, role, true);
    return ASSAY_OK;
}

void assay_fragment_drop_role(assay_scene *scene, uint32_t slot, uint32_t roles) {
    scene_node *node = &scene->nodes.records[slot];
    if (!(node->flags & roles))
        return;
    node_set_flags(node, roles, false);
    if (!(node->flags & NODE_BOUNDARY))
        assay_fragment_destroy(scene, node->details->fragment);
}

void assay_fragment_queue(assay_scene *scene, scene_fragment *fragment) {
    while (fragment && !fragment->queued) {
        fragment->queued = true;
        const uint32_t entry = fragment_head(scene, fragment)->entry;
        fragment = fragment_holding(scene, fragment->head);
        if (fragment && !fragment->stale)
            marks_add(&fragment->marks, 2 * entry + MARK_TOUCHED);
    }
}

void assay_scene_changed_within(assay_scene *scene, uint32_t slot, assay_cause cause,
                                uint32_t culprit) {
    const scene_node *node = &scene->nodes.records[slot];
    scene->edits++;
    scene_fragment *fragment =
        node->flags & NODE_BOUNDARY ? node->details->fragment : fragment_holding(scene, slot);
    if (!fragment)
        return;
    if (!fragment->stale) {
        fragment->stale = true;
        fragment->why_stale = reason_of(scene, cause, culprit);
        fragment->why_stale.label = assay_scene_label(scene, culprit);
    }
    assay_fragment_queue(scene, fragment);
}

void assay_scene_changed_role(assay_scene *scene, uint32_t slot, assay_cause cause) {
    scene->engagement_stale = true;
    assay_scene_changed_within(scene, scene->nodes.records[slot].parent, cause, slot);
    assay_scene_changed_within(scene, slot, cause, slot);
}

void assay_scene_changed_parameters(assay_scene *scene, uint32_t slot, bool changes_picture) {
    scene_fragment *fragment = scene->nodes.records[slot].details->fragment;
    scene->edits++;
    fragment->has_new_parameters = true;
    fragment->revision += changes_picture;
    assay_fragment_queue(scene, fragment);
}

// A cached texture was asked for, and is not drawn again until something in it changes.
static bool is_in_a_cache(const assay_scene *scene, uint32_t slot) {
    while (slot && !(scene->nodes.records[slot].flags & NODE_CACHED))
        slot = scene->nodes.records[slot].parent;
    return slot != 0;
}

static void void_opted_out(assay_scene *scene, scene_fragment *fragment) {
    const scene_node *nodes = scene->nodes.records;
    const uint32_t *slot = fragment->source.slots;
    while (!(nodes[*slot].flags & NODE_OPTS_OUT) ||
           (*slot != fragment->head && (nodes[*slot].flags & NODE_BOUNDARY)))
        slot++;
    assay_scene_changed_within(scene, fragment->head, ASSAY_CAUSE_OPTED_OUT, *slot);
    fragment->why_stale.detail =
        assay_backend_opted_out(scene->backend, nodes[*slot].drawable->type);
}

void assay_scene_void_opted_out(assay_scene *scene) {
    const size_t count = scene->any_opted_out ? scene->fragments.count : 0;
    scene->any_opted_out = false;
    for (size_t index = 0; index < count; index++) {
        scene_fragment *fragment = scene->fragments.items[index];
        if (!fragment || fragment->stale || !(fragment->source.flags & NODE_OPTS_OUT))
            continue;
        scene->any_opted_out = true;
        if (!is_in_a_cache(scene, fragment->head))
            void_opted_out(scene, fragment);
    }
}

void assay_scene_tinted(assay_scene *scene, uint32_t slot) {
    const scene_node *node = &scene->nodes.records[slot];
    scene->edits++;
    if ((node->flags & NODE_BOUNDARY) && !(node->flags & NODE_CACHED))
        fragment_mark(scene, node->details->fragment, 0, MARK_TOUCHED);
    else
        fragment_mark(scene, fragment_holding(scene, slot), node->entry, MARK_TOUCHED);
}

assay_status assay_fragment_check_depth(const assay_scene *scene, const scene_fragment *fragment,
                                        uint32_t depth) {
    if (depth <= ASSAY_SCENE_MAX_BARRIER_DEPTH)
        return ASSAY_OK;
    return assay_scene_fail_node(scene, fragment->head, ASSAY_ERROR_LIMIT,
                                 "it lies within more than %d retained containers and effects",
                                 ASSAY_SCENE_MAX_BARRIER_DEPTH);
}
