/// `engine_work`: what a frame cost the processor, without a clock.
///
/// Each part of the engine books a fixed amount for each thing that it does, so the sum is the same
/// on every machine. The unit is about one instruction. docs/costs.md lists the amounts.
#pragma once

#include "assay/api.h"

#include <stdint.h>

/// What work is spent on.
typedef enum assay_work_part {
    ASSAY_WORK_EDIT,      ///< Making, changing, animating and destroying nodes.
    ASSAY_WORK_WALK,      ///< Walking the graph, and sorting siblings.
    ASSAY_WORK_PLACE,     ///< Composing transforms and bounds.
    ASSAY_WORK_CULL,      ///< Testing items against views, and keeping the spatial index.
    ASSAY_WORK_EMIT,      ///< Emitting instances, and packing or patching their rows.
    ASSAY_WORK_BATCH,     ///< Sorting draws, and merging them into batches.
    ASSAY_WORK_SUBMIT,    ///< Views, passes, batches and draw calls.
    ASSAY_WORK_COPY,      ///< Copying texels and vertices, and sending rows.
    ASSAY_WORK_POSE,      ///< Gating models, sampling their poses, and their physics.
    ASSAY_WORK_TEXT,      ///< Shaping text, and drawing glyphs.
    ASSAY_WORK_SHAPE,     ///< Tessellating shapes.
    ASSAY_WORK_EXTENSION, ///< Whatever extensions book, such as particles and tiles.
    ASSAY_WORK_PART_COUNT,
} assay_work_part;

/// An amount of work. A registry keeps the running total: see assay_resources_work.
typedef struct assay_work {
    uint64_t total;
    uint64_t parts[16]; ///< By assay_work_part; the rest is room for later ones.
} assay_work;

/// Books work. The amount must follow from the scene alone, never from a clock or an address.
static inline void assay_work_add(assay_work *ledger, assay_work_part part, uint64_t amount) {
    ledger->total += amount;
    ledger->parts[part] += amount;
}
