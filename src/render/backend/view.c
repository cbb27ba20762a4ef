// Declaring a view: walking its scopes, and giving each layer its images and its passes.
#include "backend/surface.h"

#include "frame/bundle.h"
#include "graph/graph.h"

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

static assay_status walk_commands(assay_surface *to, size_t first, size_t end);

static assay_status declare_commands(assay_surface *to, size_t first, size_t end) {
    to->stretch.first.command = first;
    ASSAY_TRY(walk_commands(to, first, end));
    return assay_surface_finish(to, end);
}

static assay_surface layer_surface(const assay_surface *parent, const char *label,
                                   const assay_layer_space *space) {
    return (assay_surface){parent->graph,
                           parent->list,
                           assay_layer_image(parent->graph, label, space),
                           setup_for(&parent->list->view, label, space->region),
                           space->area,
                           parent->probing};
}

/// Declares a layer that has an image of its own.
static assay_status declare_apart(const assay_surface *parent, layer_span span,
                                  assay_composite *composite) {
    const assay_layer *layer = span.layer;
    assay_surface content = layer_surface(parent, layer->label, &composite->space);
    content.probe = parent->probe;
    content.translucent = !parent->probing;
    ASSAY_TRY(declare_commands(&content, span.first, span.content_end));
    composite->content = content.image;
    if (parent->probing)
        return ASSAY_OK;
    composite->blend = layer->blend;
    return assay_filters_declare(parent->graph, layer, &composite->space, &composite->content);
}

/// Declares a layer that is drawn on its parent, between two copies.
static assay_status declare_in_place(assay_surface *to, layer_span span,
                                     assay_composite *composite) {
    composite->shader = ASSAY_EFFECT_FADE;
    composite->backdrop = assay_surface_copy(to, "backdrop", &composite->space);
    to->stretch.first.command = span.first;
    ASSAY_TRY(walk_commands(to, span.first, span.content_end));
    ASSAY_TRY(assay_surface_cut(to, (assay_cursor){span.content_end}));
    composite->content = assay_surface_copy(to, span.layer->label, &composite->space);
    return ASSAY_OK;
}

/// Declares all that comes before a layer joins its parent, and fills in the rest of `composite`.
static assay_status declare_layer(assay_surface *parent, layer_span span,
                                  assay_composite *composite) {
    ASSAY_TRY(span.layer->passes_through && !parent->probing
                  ? declare_in_place(parent, span, composite)
                  : declare_apart(parent, span, composite));
    composite->opacity = 1 - ASSAY_CLAMP(span.layer->transparency, 0, 1);
    if (span.content_end != span.end) {
        assay_surface mask = layer_surface(parent, "mask", &composite->space);
        ASSAY_TRY(declare_commands(&mask, span.content_end + 1, span.end));
        composite->mask = mask.image;
    }
    if (assay_blend_reads_backdrop(composite->blend) || composite->blend == ASSAY_BLEND_MULTIPLY) {
        composite->shader = ASSAY_EFFECT_BACKDROP;
        composite->backdrop = assay_surface_copy(parent, "backdrop", &composite->space);
    }
    return ASSAY_OK;
}

static assay_status walk_layer(assay_surface *to, layer_span span) {
    ASSAY_TRY(assay_surface_cut(to, (assay_cursor){span.first - 1}));
    assay_composite composite = {.space = assay_surface_place_layer(to, span.layer)};
    if (!assay_pixel_rect_is_empty(composite.space.area))
        ASSAY_TRY(declare_layer(to, span, &composite));
    to->stretch.first.command = span.end + 1;
    to->stretch.composite = composite;
    to->has_excess = true;
    return ASSAY_OK;
}

// Multiplying on a translucent surface takes it over white and back: see stretch.c. If the surface
// has colours above their alpha, copies from before and after let excess.frag mend what that cuts.

static assay_status begin_mending(assay_surface *to, assay_cursor at, assay_composite *mend) {
    ASSAY_TRY(assay_surface_cut(to, at));
    mend->shader = ASSAY_EFFECT_EXCESS;
    mend->space = assay_surface_place_layer(to, &(assay_layer){.unbounded = true});
    if (!assay_pixel_rect_is_empty(mend->space.area))
        mend->backdrop = assay_surface_copy(to, "before multiply", &mend->space);
    return ASSAY_OK;
}

static assay_status end_mending(assay_surface *to, assay_cursor at, assay_composite *mend) {
    if (!mend->backdrop.id)
        return ASSAY_OK;
    ASSAY_TRY(assay_surface_cut(to, at));
    mend->content = assay_surface_copy(to, "after multiply", &mend->space);
    to->stretch.composite = *mend;
    *mend = (assay_composite){0};
    return ASSAY_OK;
}

static assay_status walk_batches(assay_surface *to, size_t command, assay_composite *mend) {
    const assay_batches batches = assay_command_batches(to->list, command);
    for (size_t i = 0; i < batches.count && to->translucent; i++) {
        if (batches.items[i].draw.item.blend != ASSAY_BLEND_MULTIPLY)
            ASSAY_TRY(end_mending(to, (assay_cursor){command, i}, mend));
        else if (to->has_excess && !mend->backdrop.id)
            ASSAY_TRY(begin_mending(to, (assay_cursor){command, i}, mend));
        to->has_excess |= assay_batch_may_exceed(to->graph->backend, &batches.items[i]);
    }
    return ASSAY_OK;
}

static assay_status open_clip(assay_surface *to, const assay_pixel_clip *clip) {
    to->clips =
        assay_arena_copy(&to->graph->arena, &(assay_open_clip){clip, to->clips}, sizeof *to->clips);
    return to->clips ? ASSAY_OK : assay_fail_memory(to->graph->backend->error);
}

static assay_status walk_commands(assay_surface *to, size_t first, size_t end) {
    assay_composite mend = {0};
    for (size_t i = first; i < end; i++) {
        const assay_command *command = &to->list->commands.items[i];
        if (assay_command_draws(command)) {
            ASSAY_TRY(walk_batches(to, i, &mend));
            continue;
        }
        ASSAY_TRY(end_mending(to, (assay_cursor){i}, &mend));
        if (command->kind == ASSAY_COMMAND_PUSH_CLIP)
            ASSAY_TRY(open_clip(to, command->clip));
        if (command->kind == ASSAY_COMMAND_POP && to->clips)
            to->clips = to->clips->outer;
        if (command->kind == ASSAY_COMMAND_PUSH_LAYER) {
            const layer_span span = find_layer(to->list, i);
            ASSAY_TRY(walk_layer(to, span));
            i = span.end;
        }
    }
    return end_mending(to, (assay_cursor){end}, &mend);
}

assay_status assay_view_declare(assay_graph *graph, const assay_draw_list *list) {
    const assay_view_desc *view = &list->view;
    assay_surface target = {graph, list, assay_graph_import_target(graph, view->target),
                            .translucent = !assay_view_is_opaque(list), .has_excess = !view->clear};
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
    assay_surface target = {graph, list, image, setup_for(&list->view, "pick", pixel),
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
