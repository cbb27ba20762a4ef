/// A drawable that is drawn as a plain square, by a renderer with habits that a test can choose.
#pragma once

#include "stage.h"

/// What a probe does when it is rendered.
typedef enum probe_habit {
    PROBE_PLAIN,
    PROBE_READS_VIEW, ///< It stays at the top left of the viewport, and is never culled.
    PROBE_VETOES,
    PROBE_POISONS,
} probe_habit;

/// A stage whose backend draws probes.
stage *probe_stage(void);

/// One whose probes have a renderer called "shy", which declares no recording.
stage *probe_stage_that_opts_out(void);

/// Adds a white probe of SPRITE_SIZE, called "probe", which takes four instances to draw.
assay_node probe_add(stage *s, assay_node parent, probe_habit habit);
