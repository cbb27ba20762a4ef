// Surfaces: cutting what is drawn to one into passes, and finding what each pass reads.
#include "backend/surface.h"

#include "graph/graph.h"

#include <math.h>

enum {
    /// The shortest side of a layer's image.
    LEAST_IMAGE_SIDE = 32,
    /// Snapping moves an edge by up to a pixel beyond its bounds.
    SNAP_MARGIN = 1,
};

static assay_pixel_rect grown(assay_pixel_rect rect, int32_t margin) {
    if (assay_pixel_rect_is_empty(rect))
        return rect;
    return (assay_pixel_rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                              rect.height + 2 * margin};
}

static assay_status add_batch_reads(assay_graph *graph, assay_read_set *reads,
                                    const assay_merged_draw *batch) {
    const assay_item *item = &batch->draw.item;
    if (item->mesh.id && !assay_mesh_find(graph->backend->resources, item->mesh))
        return ASSAY_ERROR_HANDLE;
    for (uint32_t slot = 0; slot < batch->texture_count; slot++)
        ASSAY_TRY(assay_read_set_add_texture(graph, reads, batch->textures[slot]));
    return assay_read_set_add_material(graph, reads, item->material);
}

static assay_status find_reads(assay_graph *graph, const assay_stretch *stretch,
                               assay_read_set *reads) {
    ASSAY_TRY(assay_read_set_add(graph, reads, stretch->composite.content));
    ASSAY_TRY(assay_read_set_add(graph, reads, stretch->composite.mask));
    ASSAY_TRY(assay_read_set_add(graph, reads, stretch->composite.backdrop));
    for (size_t i = stretch->first.command; i <= stretch->end.command; i++) {
        const assay_batches batches = assay_stretch_batches(stretch, i);
        for (size_t batch = 0; batch < batches.count; batch++)
            ASSAY_TRY(add_batch_reads(graph, reads, &batches.items[batch]));
    }
    return ASSAY_OK;
}

static bool needs_stencil(const assay_stretch *stretch) {
    for (const assay_open_clip *open = stretch->clips; open; open = open->outer)
        if (open->clip->points)
            return true;
    for (size_t i = stretch->first.command; i < stretch->end.command; i++) {
        const assay_command *command = &stretch->list->commands.items[i];
        if (command->kind == ASSAY_COMMAND_PUSH_CLIP && command->clip->points)
            return true;
    }
    return false;
}

/// Only a surface's first pass clears it.
static assay_status declare_stretch(assay_surface *to) {
    assay_stretch *stretch = &to->stretch;
    stretch->list = to->list;
    stretch->probe = to->probe;
    stretch->translucent = to->translucent;
    assay_read_set reads = {0};
    ASSAY_TRY(find_reads(to->graph, stretch, &reads));
    const assay_graph_pass pass = {
        .setup = to->setup,
        .image = to->image,
        .needs_depth_stencil = to->list->view.depth || needs_stencil(stretch),
        .read_images = reads.images,
        .read_image_count = reads.count,
        .execute = assay_stretch_draw,
        .data = stretch,
        .data_size = sizeof *stretch,
        .keeps_state_cache = true,
    };
    to->setup.clear = to->setup.clear_depth = false;
    return assay_graph_add_pass(to->graph, &pass);
}

assay_status assay_surface_cut(assay_surface *surface, assay_cursor end) {
    const assay_cursor first = surface->stretch.first;
    surface->stretch.end = end;
    // A copy of an image that no pass has written yet would wait for the passes that follow it.
    const assay_graph_resource *image =
        assay_graph_lookup(surface->graph, surface->image.id, false);
    const bool is_unwritten = image && image->final_writer == ASSAY_GRAPH_NONE;
    if (first.command != end.command || first.batch != end.batch || is_unwritten ||
        surface->stretch.composite.content.id || surface->setup.clear || surface->setup.clear_depth)
        ASSAY_TRY(declare_stretch(surface));
    surface->stretch = (assay_stretch){.first = end, .clips = surface->clips};
    return ASSAY_OK;
}

assay_status assay_surface_finish(assay_surface *surface, size_t end) {
    surface->stretch.end = (assay_cursor){end};
    return declare_stretch(surface);
}

/// Images come in two sizes to the octave. So a layer that moves keeps its target, and however
/// many sizes a frame has, the pool holds about a dozen times the largest.
static int32_t image_side(const assay_device *device, int32_t needed) {
    int32_t side = LEAST_IMAGE_SIDE;
    while (side < needed)
        side *= 2;
    if (side > 2 * LEAST_IMAGE_SIDE && side / 4 * 3 >= needed)
        side = side / 4 * 3;
    return side <= (int32_t)assay_device_max_texture_size(device) ? side : needed;
}

assay_layer_space assay_surface_place_layer(const assay_surface *surface,
                                            const assay_layer *layer) {
    const assay_view_desc *view = &surface->list->view;
    const assay_affine t = view->world_to_pixels;
    assay_layer_space space = {.scale = sqrtf(fabsf(t.a * t.d - t.b * t.c))};
    const float reach =
        space.scale * assay_filters_padding(surface->graph->backend->resources, layer->filters,
                                            surface->probing ? 0 : layer->filter_count);
    const int32_t padding = (int32_t)ceilf(ASSAY_CLAMP(reach, 0, ASSAY_MAX_FILTER_REACH));

    assay_pixel_rect visible = surface->visible;
    for (const assay_open_clip *open = surface->clips; open; open = open->outer)
        visible = assay_pixel_rect_intersection(visible, open->clip->rect);
    space.area = grown(visible, padding);
    space.content = (assay_rect){0, 0, (float)view->viewport.width, (float)view->viewport.height};
    if (!layer->unbounded) {
        const assay_bounds bounds = assay_bounds_transform(t, layer->bounds);
        const assay_pixel_rect reached =
            grown(assay_pixel_rect_around(bounds), padding + SNAP_MARGIN);
        space.content = (assay_rect){bounds.min_x, bounds.min_y, bounds.max_x - bounds.min_x,
                                     bounds.max_y - bounds.min_y};
        space.area = assay_pixel_rect_intersection(space.area, reached);
        if (assay_pixel_rect_is_empty(assay_pixel_rect_intersection(reached, visible)))
            space.area = (assay_pixel_rect){0};
    }
    space.region = space.area;
    space.region.width = image_side(surface->graph->backend->device, space.area.width);
    space.region.height = image_side(surface->graph->backend->device, space.area.height);
    return space;
}

assay_graph_image assay_surface_copy(const assay_surface *surface, const char *label,
                                     const assay_layer_space *space) {
    assay_pixel_rect region = space->region;
    region.x += surface->setup.viewport.x - surface->setup.origin_x;
    region.y += surface->setup.viewport.y - surface->setup.origin_y;
    return assay_graph_copy_image(surface->graph, label, surface->image, region);
}

bool assay_view_is_opaque(const assay_draw_list *list) {
    const assay_pixel_rect own = list->view.viewport;
    bool opaque = false;
    for (assay_draw_list *const *each = list->frame->lists.items;; each++) {
        const assay_view_desc *view = &(*each)->view;
        const assay_pixel_rect shared = assay_pixel_rect_intersection(view->viewport, own);
        if (view->clear && view->target.id == list->view.target.id &&
            !assay_pixel_rect_is_empty(shared))
            opaque =
                view->clear_color.a == UINT8_MAX && (opaque || assay_pixel_rect_equal(shared, own));
        if (*each == list)
            return opaque;
    }
}

static bool texture_may_exceed(const assay_resources *resources, assay_texture texture) {
    const assay_texture_info *info = assay_texture_query(resources, texture);
    return info && (info->target.id || info->desc.alpha != ASSAY_ALPHA_STRAIGHT ||
                    assay_format_info_of(info->desc.format)->type != GL_UNSIGNED_BYTE);
}

bool assay_batch_may_exceed(const assay_backend *backend, const assay_merged_draw *batch) {
    const assay_item *item = &batch->draw.item;
    const assay_batched_desc *base = backend->renderers.items[batch->draw.renderer]->type->batched;
    bool may =
        item->blend == ASSAY_BLEND_ADD || item->material.id || !base || base->fragment_source;
    for (uint32_t slot = 0; slot < batch->texture_count && !may; slot++)
        may = texture_may_exceed(backend->resources, batch->textures[slot]);
    return may;
}
