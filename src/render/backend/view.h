/// From a view's compiled list to passes of the graph.
///
/// A view is one pass unless it has layers. Each layer cuts it: the layer's own passes come
/// between two stretches of its parent's, so sibling layers take turns on the same transients.
#pragma once

#include "effects/effects.h"

/// Draws only some of a view's instances, counted in paint order, to find which one covers a pixel.
typedef struct assay_probe {
    uint64_t first, end; ///< those to draw
    uint64_t seen;       ///< how many there have been so far
    uint32_t user_data;  ///< of the node that instance `first` belongs to
} assay_probe;

/// A clip that is open, and those around it.
typedef struct assay_open_clip {
    const assay_pixel_clip *clip;
    const struct assay_open_clip *outer;
} assay_open_clip;

/// A place among a list's commands. It can lie between the batches of a replayed bundle.
typedef struct assay_cursor {
    size_t command, batch;
} assay_cursor;

/// What one pass draws: perhaps a finished layer, then a run of commands with no layer among them.
typedef struct assay_stretch {
    const assay_draw_list *list;
    assay_cursor first, end;
    const assay_open_clip *clips; ///< those that are open at the start
    assay_composite composite;    ///< its `content` is zero if there is none
    assay_probe *probe;           ///< NULL to draw everything
    bool translucent;             ///< some pixels that it draws on may not be opaque
} assay_stretch;

/// The batches of one command.
typedef struct assay_batches {
    const assay_merged_draw *items;
    size_t count;
    assay_storage *storage; ///< NULL if the command draws nothing, or its bundle is gone
} assay_batches;

/// Whether a command stands for batches, and not for the edge of a scope.
static inline bool assay_command_draws(const assay_command *command) {
    return command->kind == ASSAY_COMMAND_DRAW || command->kind == ASSAY_COMMAND_BATCH ||
           command->kind == ASSAY_COMMAND_REPLAY;
}

/// The batches of a list's command.
assay_batches assay_command_batches(const assay_draw_list *list, size_t command);

/// Those of them that lie in a stretch, for a command from its first to its end, inclusive.
assay_batches assay_stretch_batches(const assay_stretch *stretch, size_t command);

/// The `execute` of a stretch's pass.
assay_status assay_stretch_draw(assay_graph *graph, void *stretch);

/// Declares a view's passes.
assay_status assay_view_declare(assay_graph *graph, const assay_draw_list *list);

/// Declares passes that draw one pixel of the view to `image`, which is 1x1, with no filters.
assay_status assay_view_declare_probe(assay_graph *graph, const assay_draw_list *list,
                                      assay_graph_image image, int32_t x, int32_t y,
                                      assay_probe *probe);

/// Uploads the frame's storage and the bundles that a view replays, and counts their nodes.
/// Sets `*stale` if one of them is no longer the recording that was meant.
assay_status assay_view_upload(const assay_draw_list *list, uint64_t *nodes, bool *stale);
