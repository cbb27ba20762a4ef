// Where a fragment lies in a view, and whether it is on screen at all.
#include "tiers/visit.h"

#include "assay/random.h"

// What is culled lies at least this many pixels outside. Snapping moves an edge by up to one, and
// the half pixel from there to the first centre is left for rounding.
static const float cull_slack_pixels = 1;

// Far from the origin, floats are coarser than that.
static const float cull_slack_share = 1e-6f;

// A node that no visit has come down to.
typedef struct scene_location {
    /// From its coordinates to the space around it, and from there to the pass's world.
    assay_affine origin, matrix;
    /// A hash of its chain of parents.
    uint64_t ancestry;
} scene_location;

assay_status assay_pass_begin(scene_pass *pass, const assay_view_desc *desc, scene_visit *visit) {
    ASSAY_TRY(assay_frame_add_view(pass->frame, desc, &pass->list));
    pass->view = (scene_view_key){desc->world_to_pixels, assay_affine_identity(),
                                  desc->view_projection, desc->viewport};
    *visit = (scene_visit){
        .pass = pass, .matrix = assay_affine_identity(), .visible = bounds_everything()};
    assay_affine to_world;
    if (!assay_affine_invert(desc->world_to_pixels, &to_world))
        return ASSAY_OK;

    const float width = (float)desc->viewport.width, height = (float)desc->viewport.height;
    const assay_bounds seen = bounds_map(to_world, (assay_bounds){0, 0, width, height});
    const float farthest = ASSAY_MAX(ASSAY_MAX(fabsf(seen.min_x), fabsf(seen.max_x)),
                                     ASSAY_MAX(fabsf(seen.min_y), fabsf(seen.max_y)));
    pass->center = assay_affine_apply(to_world, (assay_vec2){width / 2, height / 2});
    pass->pixel =
        ASSAY_MAX(fabsf(to_world.a) + fabsf(to_world.c), fabsf(to_world.b) + fabsf(to_world.d)) +
        farthest * cull_slack_share;
    visit->visible = bounds_grow(seen, cull_slack_pixels * pass->pixel);
    return ASSAY_OK;
}

static const scene_visit *find_open_visit(const scene_visit *visit, uint32_t slot) {
    while (visit && !(visit->fragment && visit->fragment->head == slot))
        visit = visit->outer;
    return visit;
}

// Multiplies from the top down, as the sources do, so that both ways to a node give the same bits.
// An ancestor that is being drawn knows its matrix best: it may be shifted, or be a cached texture.
static assay_status locate(const scene_visit *outer, uint32_t slot, scene_location *location) {
    assay_scene *scene = outer->pass->scene;
    const scene_nodes *nodes = &scene->nodes;
    scene->search.count = 0;
    for (uint32_t above = nodes->records[slot].parent; above; above = nodes->records[above].parent)
        if (!ASSAY_PUSH(&scene->search, above))
            return assay_fail_memory(scene->error);

    *location = (scene_location){assay_affine_identity(), outer->pass->from_world};
    for (size_t index = scene->search.count; index-- > 0;) {
        const uint32_t above = scene->search.items[index];
        const scene_node *node = &nodes->records[above];
        location->ancestry =
            assay_random_mix(location->ancestry ^ assay_nodes_handle(nodes, above).id);
        location->origin =
            assay_affine_multiply(location->origin, transform_at(nodes->locals, above));
        if (node_owns_space(node)) {
            location->matrix = assay_affine_multiply(location->matrix, location->origin);
            location->origin = assay_affine_identity();
        }
        const scene_visit *open =
            node->flags & NODE_BOUNDARY ? find_open_visit(outer, above) : NULL;
        if (open)
            location->matrix = open->matrix;
    }
    location->origin = assay_affine_multiply(location->origin, transform_at(nodes->locals, slot));
    return ASSAY_OK;
}

assay_status assay_visit_detached(const scene_visit *outer, scene_fragment *fragment) {
    assay_scene *scene = outer->pass->scene;
    const bool is_root = !outer->fragment;
    scene_location location;
    ASSAY_TRY(locate(outer, fragment->head, &location));
    if (is_root) {
        location.ancestry |= 1; // zero says that it has not been a root before
        if (fragment->ancestry && fragment->ancestry != location.ancestry)
            assay_scene_changed_within(scene, fragment->head, ASSAY_CAUSE_ANCESTRY, fragment->head);
        fragment->ancestry = location.ancestry;
        assay_account_open(scene, fragment);
    }

    const scene_refresh refresh = visit_refresh(outer);
    ASSAY_TRY(assay_fragment_refresh(&refresh, fragment, &location.origin));
    if (is_root && (fragment_head(scene, fragment)->flags & NODE_HIDDEN))
        return ASSAY_OK;
    scene->counters.culled_nodes += fragment->inner.drawables;
    return assay_visit_fragment(outer, fragment, &location.matrix, &location.origin);
}

assay_status assay_visit_fragment(const scene_visit *outer, scene_fragment *fragment,
                                  const assay_affine *matrix, const assay_affine *origin) {
    scene_pass *pass = outer->pass;
    const scene_node *head = fragment_head(pass->scene, fragment);
    ASSAY_TRY(assay_fragment_check_depth(pass->scene, fragment, outer->depth));
    scene_visit visit = {
        .pass = pass,
        .outer = outer,
        .fragment = fragment,
        .reporter = fragment_reporter(pass->scene, fragment, outer->reporter),
        .depth = outer->depth + 1,
        .matrix = node_owns_space(head) ? assay_affine_multiply(*matrix, *origin) : *matrix,
        .visible = outer->visible,
    };
    if (head->flags & NODE_PARALLAX) {
        const assay_parallax *parallax = &head->details->parallax;
        visit.matrix.tx += (pass->center.x - parallax->origin.x) * (1 - parallax->factor.x);
        visit.matrix.ty += (pass->center.y - parallax->origin.y) * (1 - parallax->factor.y);
    }

    const assay_bounds covered =
        bounds_grow(bounds_map(visit.matrix, fragment->bounds), fragment->outer.reach);
    scene_account *account = assay_account_open(pass->scene, visit.reporter);
    scene_account *payer = account_charge(pass->scene, account);
    scene_book(pass->scene, ASSAY_WORK_CULL, 1, ASSAY_WEIGHT_VISIT);
    assay_status status = ASSAY_OK;
    if (bounds_meet(covered, visit.visible)) {
        account->shown = true;
        status = (head->flags & NODE_EFFECTS ? assay_visit_effects : assay_visit_content)(&visit);
    }
    account_charge(pass->scene, payer);
    return status;
}
