// Searches along what a node depends on: its children and its mask.
#include "graph/scene.h"
#include "tiers/fragment.h"

bool assay_scene_search_add(assay_scene *scene, uint32_t slot) {
    scene_node *node = &scene->nodes.records[slot];
    if (!slot || (node->flags & NODE_MARKED))
        return true;
    if (!ASSAY_PUSH(&scene->search, slot))
        return false;
    node_set_flags(node, NODE_MARKED, true);
    return true;
}

void assay_scene_search_unmark(assay_scene *scene) {
    scene_book(scene, ASSAY_WORK_WALK, scene->search.count, ASSAY_WEIGHT_SCANNED_NODE);
    for (size_t index = 0; index < scene->search.count; index++)
        node_set_flags(&scene->nodes.records[scene->search.items[index]], NODE_MARKED, false);
}

// The node after `slot` in a walk of the subtree of `head`, or 0.
static uint32_t next_below(const scene_node *nodes, uint32_t head, uint32_t slot) {
    if (nodes[slot].first_child)
        return nodes[slot].first_child;
    while (slot != head && !nodes[slot].next)
        slot = nodes[slot].parent;
    return slot == head ? 0 : nodes[slot].next;
}

static bool add_dependents(assay_scene *scene, uint32_t slot) {
    const scene_node *nodes = scene->nodes.records;
    bool room = assay_scene_search_add(scene, nodes[slot].parent);
    uint32_t user = nodes[slot].flags & NODE_MASK ? nodes[slot].details->first_user : 0;
    for (; user && room; user = nodes[user].details->effects->next_user)
        room = assay_scene_search_add(scene, user);
    return room;
}

// It climbs from `to` and descends from `from` by turns, and the first to finish decides. So a
// chain costs O(1) a link, whichever end it is built from.
assay_status assay_scene_depends_on(assay_scene *scene, uint32_t from, uint32_t to, bool *depends) {
    const scene_node *nodes = scene->nodes.records;
    scene->search.count = 0;
    bool room = assay_scene_search_add(scene, to);
    uint32_t below = from;
    *depends = false;
    for (size_t index = 0; index < scene->search.count && room && below && !*depends; index++) {
        const uint32_t above = scene->search.items[index];
        *depends = above == from || below == to;
        room = add_dependents(scene, above);
        // The descent does not follow masks: it waits at the first, and leaves it to the climb.
        if (!(nodes[below].flags & NODE_MASKED))
            below = next_below(nodes, from, below);
    }
    assay_scene_search_unmark(scene);
    return room ? ASSAY_OK : assay_fail_memory(scene->error);
}

assay_status assay_scene_list_dependencies(assay_scene *scene, uint32_t from) {
    const scene_node *nodes = scene->nodes.records;
    scene->search.count = 0;
    bool room = assay_scene_search_add(scene, from);
    for (size_t index = 0; index < scene->search.count && room; index++) {
        const scene_node *node = &nodes[scene->search.items[index]];
        if (node->flags & NODE_MASKED)
            room = assay_scene_search_add(scene, (uint32_t)node_effects(node)->mask.id);
        for (uint32_t child = node->first_child; child && room; child = nodes[child].next)
            room = assay_scene_search_add(scene, child);
    }
    assay_scene_search_unmark(scene);
    return room ? ASSAY_OK : assay_fail_memory(scene->error);
}

// Marks the ancestors that an effect lies too deep in. A disengaged container is a plain one, so
// the climb goes on through it; another effect ends it, as all below that is live already.
static bool mark_above_effect(assay_scene *scene, uint32_t effect) {
    const scene_node *nodes = scene->nodes.records;
    uint32_t slot = nodes[effect].parent;
    if (nodes[slot].flags & NODE_RETAINED)
        return true;
    for (; slot && !(nodes[slot].flags & NODE_MARKED); slot = nodes[slot].parent) {
        if (!assay_scene_search_add(scene, slot))
            return false;
        if (nodes[slot].flags & NODE_RETAINED)
            nodes[slot].details->fragment->deep_effect = effect;
        if (nodes[slot].flags & (NODE_EFFECTS | NODE_MASK))
            break;
    }
    return true;
}

static void set_disengaged(assay_scene *scene, scene_fragment *fragment, bool disengaged) {
    scene_node *head = &scene->nodes.records[fragment->head];
    if (disengaged == !!(head->flags & NODE_DISENGAGED))
        return;
    node_set_flags(head, NODE_DISENGAGED, disengaged);
    scene->disengaged_count += disengaged ? 1 : -1;
    assay_fragment_forget_captures(scene, fragment);
    assay_scene_changed_within(scene, fragment->head, ASSAY_CAUSE_EFFECT,
                               disengaged ? fragment->deep_effect : fragment->head);
    if (disengaged && !fragment->warned_of_depth) {
        fragment->warned_of_depth = true;
        assay_scene_warn(scene,
                         "retained container '%s' is disengaged: '%s' bears an effect and is not "
                         "its direct child. Move it to the top level of the container, or out",
                         assay_scene_label(scene, fragment->head).text,
                         assay_scene_label(scene, fragment->deep_effect).text);
    }
}

assay_status assay_scene_update_engagement(assay_scene *scene) {
    const scene_node *nodes = scene->nodes.records;
    const size_t count =
        scene->effect_count || scene->disengaged_count ? scene->fragments.count : 0;
    bool room = true;
    scene->search.count = 0;
    for (size_t index = 0; index < count && room; index++) {
        const scene_fragment *fragment = scene->fragments.items[index];
        if (fragment && (nodes[fragment->head].flags & (NODE_EFFECTS | NODE_MASK)) == NODE_EFFECTS)
            room = mark_above_effect(scene, fragment->head);
    }
    for (size_t index = 0; index < count && room; index++) {
        scene_fragment *fragment = scene->fragments.items[index];
        if (fragment && (nodes[fragment->head].flags & NODE_RETAINED))
            set_disengaged(scene, fragment, nodes[fragment->head].flags & NODE_MARKED);
    }
    assay_scene_search_unmark(scene);
    scene->engagement_stale = !room;
    return room ? ASSAY_OK : assay_fail_memory(scene->error);
}
