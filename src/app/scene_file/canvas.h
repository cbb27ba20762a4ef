/// A view's "canvas": steps of immediate-mode drawing, with no nodes.
#pragma once

#include "assay/canvas.h"
#include "assay/scene_file.h"
#include "document/document.h"

/// One step, by its keys.
typedef struct assay_canvas_step assay_canvas_step;

/// The keys of a step.
extern const assay_schema assay_canvas_step_schema;

/// Checks steps that were read from `place`.
assay_status assay_file_check_canvas(assay_value place, const assay_canvas_step *steps,
                                     uint32_t count);

/// Draws steps to a view's list.
assay_status assay_file_draw_canvas(assay_scene_file *file, const assay_canvas_step *steps,
                                    uint32_t count, assay_draw_list *list);
