// Picking. The view is drawn again to a single pixel, with fewer and fewer of its instances, so the
// answer is exact for any renderer and any material, and a frame that is not picked pays nothing.
#include "backend/view.h"
#include "graph/graph.h"

typedef struct picking {
    assay_backend *backend;
    const assay_draw_list *view;
    int32_t x, y; ///< in the view's pixels
} picking;

static assay_status read_coverage(assay_graph *graph, void *data) {
    bool *covered = *(bool **)data;
    assay_device *device = graph->backend->device;
    assay_color pixel;
    ASSAY_TRY(assay_device_read(device, assay_device_pass(device)->target,
                                ASSAY_ALPHA_PREMULTIPLIED, &pixel.r, sizeof pixel));
    *covered = pixel.a > 0;
    return ASSAY_OK;
}

static assay_status run_probe(const picking *job, assay_probe *probe, bool *covered) {
    assay_graph *graph = job->backend->graph;
    assay_graph_reset(graph);
    const assay_graph_image image =
        assay_graph_create_image(graph, &(assay_target_desc){"pick", 1, 1});
    ASSAY_TRY(assay_view_declare_probe(graph, job->view, image, job->x, job->y, probe));
    ASSAY_TRY(assay_graph_add_pass(graph, &(assay_graph_pass){.setup.label = "read pick",
                                                              .image = image,
                                                              .keep = true,
                                                              .execute = read_coverage,
                                                              .data = &covered,
                                                              .data_size = sizeof covered,
                                                              .keeps_state_cache = true}));
    return assay_graph_execute(graph);
}

/// Bisects for the last instance that covers the pixel. It is always among `found`'s.
static assay_status search(const picking *job, assay_pick *pick) {
    assay_probe found = {0, UINT64_MAX};
    ASSAY_TRY(run_probe(job, &found, &pick->hit));
    for (found.end = found.seen; pick->hit && found.end - found.first > 1;) {
        assay_probe upper = {found.first + (found.end - found.first) / 2, found.end};
        bool covered = false;
        ASSAY_TRY(run_probe(job, &upper, &covered));
        if (covered)
            found = upper;
        else
            found.end = upper.first;
    }
    pick->user_data = pick->hit ? found.user_data : 0;
    return ASSAY_OK;
}

static assay_status pick_in(const picking *job, assay_pick *pick) {
    assay_backend *backend = job->backend;
    uint64_t nodes = 0;
    bool stale = false;
    ASSAY_TRY(assay_backend_reconnect(backend));
    ASSAY_TRY(assay_frame_compile(job->view->frame));
    ASSAY_TRY(assay_view_upload(job->view, &nodes, &stale));
    if (stale)
        return assay_fail(backend->error, ASSAY_ERROR_STATE,
                          "view \"%s\" replays a bundle that has changed since; draw it again",
                          job->view->view.label);
    return search(job, pick);
}

assay_status assay_backend_pick(assay_backend *backend, assay_draw_list *view, int32_t x, int32_t y,
                                assay_pick *pick) {
    *pick = (assay_pick){0};
    if (view->frame->backend != backend || view->storage->retained)
        return assay_fail(backend->error, ASSAY_ERROR_ARGUMENT,
                          "only a view of this backend's frame can be picked");
    const assay_pixel_rect viewport = view->view.viewport;
    if (assay_pixel_rect_is_empty(
            assay_pixel_rect_intersection(viewport, (assay_pixel_rect){x, y, 1, 1})))
        return ASSAY_OK;
    const assay_backend_counters counting = backend->counting;
    const assay_status status =
        pick_in(&(picking){backend, view, x - viewport.x, y - viewport.y}, pick);
    backend->counting = counting;
    if (status != ASSAY_OK)
        *pick = (assay_pick){0};
    return status;
}
