/// Pieces: upright rectangles of a texture, several to a node.
#pragma once

#include "assay/animated_sprite.h"
#include "common/common.h"

enum {
    /// The bits of a margin: how many whole texels the frame has beyond one side of the piece.
    ASSAY_PIECE_MARGIN_BITS = 7,
    /// The margin along an axis on which the frame spans the texture. Others stop short of it.
    ASSAY_PIECE_SPANS_TEXTURE = (1 << ASSAY_PIECE_MARGIN_BITS) - 1,
};

/// An instance. Pieces are given by their edges, so that neighbours share theirs to the bit.
typedef struct assay_piece {
    uint32_t row;
    assay_bounds place;  ///< in the node's units
    assay_bounds texels; ///< at `place`'s top left and bottom right; either axis may run backwards
    /// Bit 0 is set if the piece's x runs along the texture's y. Above it are the margins: left,
    /// top, right and bottom.
    uint32_t packed;
} assay_piece;

/// Each emits the pieces of one node.
assay_status assay_repeating_sprite_emit(const assay_repeating_sprite *sprite,
                                         const assay_resources *resources, assay_draw_list *list,
                                         uint32_t row);
assay_status assay_nine_slice_emit(const assay_nine_slice *slice, const assay_resources *resources,
                                   assay_draw_list *list, uint32_t row);
assay_status assay_animated_sprite_emit(const assay_animated_sprite *sprite,
                                        const assay_resources *resources, assay_draw_list *list,
                                        uint32_t row);
