// Handing entries to the backend, a chunk at a time.
#include "assay/sprite.h"
#include "tiers/visit.h"

assay_status assay_pass_set_group(scene_pass *pass, const assay_affine *matrix) {
    if (transforms_equal(&pass->view.group, matrix))
        return ASSAY_OK;
    pass->view.group = *matrix;
    return assay_list_set_group(pass->list, matrix);
}

static assay_status draw_chunk(assay_scene *scene, const scene_source *source,
                               assay_draw_list *list, const uint32_t *entries, uint32_t count) {
    const scene_node *nodes = scene->nodes.records;
    const uint32_t *slots = source->slots;
    const scene_columns transforms = source->transforms;
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t entry = entries[row], slot = slots[entry];
        scene->chunk_drawables[row] = nodes[slot].drawable;
        place_row(&scene->chunk_placements[row], transforms, entry, slot, &nodes[slot]);
    }
    untint_if_cached(&scene->chunk_placements[0], &nodes[slots[entries[0]]]);
    return assay_list_draw_many(list, scene->chunk_drawables, scene->chunk_placements, count);
}

assay_status assay_submit_run(const scene_visit *visit, assay_draw_list *list,
                              const uint32_t *entries, uint32_t count) {
    assay_scene *scene = visit->pass->scene;
    const bool sorted = fragment_head(scene, visit->fragment)->flags & NODE_SORTED;
    if (sorted)
        ASSAY_TRY(assay_list_begin_unordered(list));
    for (uint32_t done = 0; done < count; done += SUBMIT_CHUNK)
        ASSAY_TRY(draw_chunk(scene, &visit->fragment->source, list, entries + done,
                             ASSAY_MIN(count - done, SUBMIT_CHUNK)));
    return sorted ? assay_list_end_unordered(list) : ASSAY_OK;
}

static assay_status submit_live_run(const scene_visit *visit, const uint32_t *entries,
                                    uint32_t count, bool *read_view) {
    scene_pass *pass = visit->pass;
    if (count == 0)
        return ASSAY_OK;
    const uint32_t reads = assay_list_view_reads(pass->list);
    ASSAY_TRY(assay_pass_set_group(pass, &visit->matrix));
    ASSAY_TRY(assay_submit_run(visit, pass->list, entries, count));
    if (assay_list_view_reads(pass->list) != reads)
        *read_view = true;
    count_submitted(pass->scene, count);
    return ASSAY_OK;
}

assay_status assay_submit_entries(const scene_visit *visit, const uint32_t *entries, uint32_t count,
                                  bool *read_view) {
    assay_scene *scene = visit->pass->scene;
    const scene_source *source = &visit->fragment->source;
    assay_account_open(scene, visit->reporter)->live = true;
    uint32_t run = 0;
    for (uint32_t row = 0; row < count && source->barriers.count; row++) {
        const uint32_t entry = entries[row];
        scene_fragment *nested =
            barrier_fragment(&scene->nodes.records[source->slots[entry]], entry);
        if (!nested)
            continue;
        ASSAY_TRY(submit_live_run(visit, entries + run, row - run, read_view));
        run = row + 1;
        scene->counters.barriers++;
        const assay_affine origin = transform_at(source->transforms, entry);
        ASSAY_TRY(assay_visit_fragment(visit, nested, &visit->matrix, &origin));
    }
    return submit_live_run(visit, entries + run, count - run, read_view);
}

assay_status assay_submit_head(const scene_visit *visit) {
    assay_drawable *drawable = fragment_head(visit->pass->scene, visit->fragment)->drawable;
    const assay_blend own = drawable->blend;
    bool read_view;
    drawable->blend = assay_blend_for_parts(own);
    const assay_status status = assay_submit_entries(visit, &(const uint32_t){0}, 1, &read_view);
    drawable->blend = own;
    return status;
}

assay_status assay_submit_sprite(const scene_visit *visit, assay_texture texture,
                                 assay_placement placement) {
    scene_pass *pass = visit->pass;
    const assay_sprite sprite = {.drawable.type = &assay_sprite_class, .texture = texture};
    placement.user_data = visit->fragment->head;
    pass->scene->counters.submitted_nodes++;
    ASSAY_TRY(assay_pass_set_group(pass, &visit->matrix));
    return assay_list_draw(pass->list, &sprite.drawable, &placement);
}
