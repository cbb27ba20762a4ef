// Declaring a view: walking its scopes, sizing its layers, and finding what each pass reads.
#include "backend/view.h"

#include "frame/bundle.h"
#include "graph/graph.h"

#include <math.h>

enum {
    /// The shortest side of a layer's image.
    LEAST_IMAGE_SIDE = 32,
    /// Snapping moves an edge by up to a pixel beyond its bounds.
    SNAP_MARGIN = 1,
};

/// An image that commands are drawn to: the view's target, or a layer's content or mask.
typedef struct surface {
    assay_graph *graph;
    const assay_draw_list *list;
    assay_graph_image image;
    assay_pass setup;         ///< for its next pass
    assay_pixel_rect visible; ///< in the view's pixels
    bool probing;
    assay_probe *probe; ///< NULL in a mask, which is drawn whole
} surface;

static assay_pixel_rect grown(assay_pixel_rect rect, int32_t margin) {
    if (assay_pixel_rect_is_empty(rect))
        return rect;
    return (assay_pixel_rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                              rect.height + 2 * margin};
}

/// The view's projection, for a viewport that shows `region` of the view's pixels.
static assay_mat4 projection_for(const assay_view_desc *view, assay_pixel_rect region) {
    const float width = (float)region.width, height = (float)region.height;
    const float x = (float)view->viewport.width / width, y = (float)view->viewport.height / height;
    const assay_mat4 adjust = assay_mat4_from_affine((assay_affine){
        x, 0, 0, y, x - 1 - 2 * (float)region.x / width, 1 - y + 2 * (float)region.y / height});
    return assay_mat4_multiply(&adjust, &view->view_projection);
}

static assay_pass setup_for(const assay_view_desc *view, const char *label,
                            assay_pixel_rect region) {
    return (assay_pass){.label = label,
                        .world_to_pixels = view->world_to_pixels,
                        .origin_x = region.x,
                        .origin_y = region.y,
                        .view_projection = projection_for(view, region),
                        .clear = true,
                        .clear_depth = view->depth};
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
    const assay_draw_list *list = stretch->list;
    for (size_t i = stretch->first; i < stretch->end; i++) {
        const assay_command *command = &list->commands.items[i];
        if (command->kind == ASSAY_COMMAND_BATCH)
            ASSAY_TRY(add_batch_reads(graph, reads, &list->batches.items[command->batch]));
        const assay_bundle_entry *bundle = command->kind == ASSAY_COMMAND_REPLAY
                                               ? assay_bundle_to_replay(graph->backend, command)
                                               : NULL;
        for (size_t batch = 0; bundle && batch < bundle->list.batches.count; batch++)
            ASSAY_TRY(add_batch_reads(graph, reads, &bundle->list.batches.items[batch]));
    }
    return ASSAY_OK;
}

static bool needs_stencil(const assay_stretch *stretch) {
    for (const assay_open_clip *open = stretch->clips; open; open = open->outer)
        if (open->clip->points)
            return true;
    for (size_t i = stretch->first; i < stretch->end; i++) {
        const assay_command *command = &stretch->list->commands.items[i];
        if (command->kind == ASSAY_COMMAND_PUSH_CLIP && command->clip->points)
            return true;
    }
    return false;
}

/// Only a surface's first pass clears it.
static assay_status declare_stretch(surface *to, const assay_stretch *stretch) {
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

/// The part of a layer that can show: its content with the filters' reach, near what is visible.
static assay_layer_space place_layer(const surface *parent, const assay_layer *layer,
                                     const assay_open_clip *clips) {
    const assay_view_desc *view = &parent->list->view;
    const assay_affine t = view->world_to_pixels;
    assay_layer_space space = {.scale = sqrtf(fabsf(t.a * t.d - t.b * t.c))};
    const float reach =
        space.scale * assay_filters_padding(parent->graph->backend->resources, layer->filters,
                                            parent->probing ? 0 : layer->filter_count);
    const int32_t padding = (int32_t)ceilf(ASSAY_CLAMP(reach, 0, ASSAY_MAX_FILTER_REACH));

    assay_pixel_rect visible = parent->visible;
    for (const assay_open_clip *open = clips; open; open = open->outer)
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
    space.region.width = image_side(parent->graph->backend->device, space.area.width);
    space.region.height = image_side(parent->graph->backend->device, space.area.height);
    return space;
}

/// The command that ends the scope in which `first` lies, or the part before its mask.
static size_t scope_end(const assay_draw_list *list, size_t first) {
    for (size_t i = first, depth = 0;; i++) {
        const assay_command_kind kind = list->commands.items[i].kind;
        if (depth == 0 && (kind == ASSAY_COMMAND_POP || kind == ASSAY_COMMAND_BEGIN_MASK))
            return i;
        depth += kind == ASSAY_COMMAND_PUSH_CLIP || kind == ASSAY_COMMAND_PUSH_LAYER;
        depth -= kind == ASSAY_COMMAND_POP;
    }
}

/// A layer's commands: its content, then its mask if `content_end` is not `end`.
typedef struct layer_span {
    const assay_layer *layer;
    size_t first, content_end, end;
} layer_span;

static layer_span find_layer(const assay_draw_list *list, size_t push) {
    layer_span span = {list->commands.items[push].layer, push + 1, scope_end(list, push + 1)};
    const bool masked = list->commands.items[span.content_end].kind == ASSAY_COMMAND_BEGIN_MASK;
    span.end = masked ? scope_end(list, span.content_end + 1) : span.content_end;
    return span;
}

static assay_status declare_commands(surface *to, size_t first, size_t end);

static surface layer_surface(const surface *parent, const char *label,
                             const assay_layer_space *space) {
    surface child = *parent;
    child.image = assay_layer_image(parent->graph, label, space);
    child.setup = setup_for(&parent->list->view, label, space->region);
    child.visible = space->area;
    return child;
}

/// Declares all that comes before a layer joins its parent, and fills in the rest of `composite`.
static assay_status declare_layer(const surface *parent, layer_span span,
                                  assay_composite *composite) {
    const assay_layer *layer = span.layer;
    const assay_layer_space *space = &composite->space;
    surface content = layer_surface(parent, layer->label, space);
    ASSAY_TRY(declare_commands(&content, span.first, span.content_end));
    composite->content = content.image;
    composite->opacity = 1 - ASSAY_CLAMP(layer->transparency, 0, 1);
    if (!parent->probing) {
        composite->blend = layer->blend;
        ASSAY_TRY(assay_filters_declare(parent->graph, layer, space, &composite->content));
    }
    if (span.content_end != span.end) {
        surface mask = layer_surface(parent, "mask", space);
        mask.probe = NULL;
        ASSAY_TRY(declare_commands(&mask, span.content_end + 1, span.end));
        composite->mask = mask.image;
    }
    // The fixed-function multiply is right only over an opaque backdrop, and a layer can do better.
    if (assay_blend_reads_backdrop(composite->blend) || composite->blend == ASSAY_BLEND_MULTIPLY) {
        assay_pixel_rect behind = space->region;
        behind.x += parent->setup.viewport.x - parent->setup.origin_x;
        behind.y += parent->setup.viewport.y - parent->setup.origin_y;
        composite->backdrop =
            assay_graph_copy_image(parent->graph, "backdrop", parent->image, behind);
    }
    return ASSAY_OK;
}

static assay_status open_clip(assay_graph *graph, const assay_pixel_clip *clip,
                              const assay_open_clip **clips) {
    *clips = assay_arena_copy(&graph->arena, &(assay_open_clip){clip, *clips}, sizeof **clips);
    return *clips ? ASSAY_OK : assay_fail_memory(graph->backend->error);
}

static assay_status declare_commands(surface *to, size_t first, size_t end) {
    assay_stretch stretch = {to->list, first, .probe = to->probe};
    const assay_open_clip *clips = NULL;
    for (size_t i = first; i < end; i++) {
        const assay_command *command = &to->list->commands.items[i];
        if (command->kind == ASSAY_COMMAND_PUSH_CLIP)
            ASSAY_TRY(open_clip(to->graph, command->clip, &clips));
        if (command->kind == ASSAY_COMMAND_POP && clips)
            clips = clips->outer;
        if (command->kind != ASSAY_COMMAND_PUSH_LAYER)
            continue;

        stretch.end = i;
        if (stretch.first < stretch.end || stretch.composite.content.id || to->setup.clear ||
            to->setup.clear_depth)
            ASSAY_TRY(declare_stretch(to, &stretch));
        const layer_span span = find_layer(to->list, i);
        stretch = (assay_stretch){to->list, span.end + 1, .clips = clips, .probe = to->probe};
        stretch.composite.space = place_layer(to, span.layer, clips);
        if (!assay_pixel_rect_is_empty(stretch.composite.space.area))
            ASSAY_TRY(declare_layer(to, span, &stretch.composite));
        i = span.end;
    }
    stretch.end = end;
    return declare_stretch(to, &stretch);
}

assay_status assay_view_declare(assay_graph *graph, const assay_draw_list *list) {
    const assay_view_desc *view = &list->view;
    surface target = {graph, list, assay_graph_import_target(graph, view->target)};
    const assay_target_desc image = assay_graph_image_desc(graph, target.image);
    target.setup = (assay_pass){.label = view->label,
                                .viewport = view->viewport,
                                .world_to_pixels = view->world_to_pixels,
                                .view_projection = view->view_projection,
                                .clear = view->clear,
                                .clear_depth = view->depth,
                                .clear_color = view->clear_color};
    assay_status status = assay_graph_status(graph);
    if (status == ASSAY_OK && !assay_pixel_rect_is_empty(view->viewport)) {
        target.visible = assay_pixel_rect_intersection(
            (assay_pixel_rect){0, 0, view->viewport.width, view->viewport.height},
            (assay_pixel_rect){-view->viewport.x, -view->viewport.y, (int32_t)image.width,
                               (int32_t)image.height});
        status = declare_commands(&target, 0, list->commands.count);
    }
    return assay_fail_within(graph->backend->error, status, "view \"%s\"", view->label);
}

assay_status assay_view_declare_probe(assay_graph *graph, const assay_draw_list *list,
                                      assay_graph_image image, int32_t x, int32_t y,
                                      assay_probe *probe) {
    const assay_pixel_rect pixel = {x, y, 1, 1};
    surface target = {graph, list, image, setup_for(&list->view, "pick", pixel),
                      pixel, true, probe};
    return declare_commands(&target, 0, list->commands.count);
}

assay_status assay_view_upload(const assay_draw_list *list, uint64_t *nodes, bool *stale) {
    assay_backend *backend = list->frame->backend;
    ASSAY_TRY(assay_storage_upload(list->storage));
    for (size_t i = 0; i < list->commands.count && !*stale; i++) {
        const assay_command *command = &list->commands.items[i];
        if (command->kind != ASSAY_COMMAND_REPLAY)
            continue;
        assay_bundle_entry *bundle = assay_bundle_to_replay(backend, command);
        if (bundle) {
            ASSAY_TRY(assay_fail_within(backend->error, assay_storage_upload(&bundle->storage),
                                        "%s", bundle->label));
            *nodes += bundle->storage.node_count;
        }
        *stale = !bundle || !assay_storage_is_current(&bundle->storage);
    }
    return ASSAY_OK;
}
