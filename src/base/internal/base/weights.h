/// What each thing that the engine does counts as in `engine_work`, in about one instruction.
///
/// bench/work/engine.py holds the sums against Callgrind. Stored ceilings rest on these numbers, so
/// they are part of the golden format: they may fall when the code gets faster, and never rise.
#pragma once

#include "assay/work.h"

enum {
    // ASSAY_WORK_EDIT
    ASSAY_WEIGHT_EDIT = 70,
    ASSAY_WEIGHT_NODE = 250,     ///< Made or destroyed.
    ASSAY_WEIGHT_DRAWABLE = 250, ///< Copied into a node.
    ASSAY_WEIGHT_ADVANCE = 200,  ///< A node of a scene file that may animate, each frame.
    ASSAY_WEIGHT_SCATTER = 110,  ///< A node that a timeline scatters, beside its edit.

    // ASSAY_WORK_WALK
    ASSAY_WEIGHT_COLLECT = 600,
    ASSAY_WEIGHT_WALKED_NODE = 35,
    ASSAY_WEIGHT_SIBLING = 10,
    ASSAY_WEIGHT_SORTED_SIBLING = 40,
    ASSAY_WEIGHT_SCANNED_NODE = 40, ///< Asked about its resources.

    // ASSAY_WORK_PLACE
    ASSAY_WEIGHT_PLACED_ENTRY = 20, ///< In a run of neighbours.
    ASSAY_WEIGHT_MARK = 200,        ///< A run of changed entries, of any length.
    ASSAY_WEIGHT_CHANGED_ENTRY = 45,

    // ASSAY_WORK_CULL
    ASSAY_WEIGHT_VISIT = 600, ///< A root or a barrier, in one view.
    ASSAY_WEIGHT_SWEPT_ENTRY = 3,
    ASSAY_WEIGHT_QUERIED_ENTRY = 30,
    ASSAY_WEIGHT_INDEXED_ENTRY = 50, ///< Entered, or moved.
    ASSAY_WEIGHT_CAPTURE_TEST = 25,  ///< A changed entry, against one capture.

    // ASSAY_WORK_EMIT. An instance counts one for each of its bytes.
    ASSAY_WEIGHT_DRAWN_NODE = 95,
    ASSAY_WEIGHT_EMISSION = 150,
    ASSAY_WEIGHT_PATCHED_ROW = 220,

    // ASSAY_WORK_BATCH
    ASSAY_WEIGHT_COMMAND = 120,
    ASSAY_WEIGHT_SORT_STEP = 30, ///< A command, each time that runs are merged.

    // ASSAY_WORK_SUBMIT
    ASSAY_WEIGHT_FRAME = 2000,
    ASSAY_WEIGHT_PASS = 3500,
    ASSAY_WEIGHT_BATCH = 800,
    ASSAY_WEIGHT_DRAW = 1400,

    // ASSAY_WORK_COPY
    ASSAY_WEIGHT_ROW_UPLOAD = 60,
    ASSAY_WEIGHT_PREMULTIPLIED_TEXEL = 25,
    ASSAY_BYTES_PER_WORK = 8, ///< Of a plain copy.

    // ASSAY_WORK_POSE
    ASSAY_WEIGHT_GATE = 1000,
    ASSAY_WEIGHT_BONE = 1000, ///< Sampled, for each layer of clips.
    ASSAY_WEIGHT_JOINT = 200,
    ASSAY_WEIGHT_SPRING = 3000,
    ASSAY_WEIGHT_MODEL = 2000, ///< Readied for drawing, with its joints.
    ASSAY_WEIGHT_PART = 4500,  ///< Beside its draw call.

    // ASSAY_WORK_TEXT
    ASSAY_WEIGHT_TEXT = 20000,     ///< Laid out.
    ASSAY_WEIGHT_TEXT_BYTE = 3400, ///< Likewise.
    ASSAY_WEIGHT_GLYPH = 280000,   ///< Drawn into an atlas.

    // ASSAY_WORK_SHAPE
    ASSAY_WEIGHT_CORNER = 560, ///< Of a triangle.
};
