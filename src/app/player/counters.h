/// The counters of a played frame: their names, and where each comes from.
#pragma once

#include "assay/player.h"

/// All that a frame's counters are read from.
typedef struct assay_counter_sources {
    assay_scene_counters scene;
    assay_backend_counters backend;
    assay_driver_counters driver; ///< between the frame's start and its end
} assay_counter_sources;

/// Room for every counter.
enum {
    ASSAY_MAX_COUNTERS = 48
};

/// The name of a counter by its position, or NULL past the last.
const char *assay_counter_name(size_t index);

/// Turns a driver's totals into what was counted since `before`.
void assay_counters_subtract(assay_driver_counters *now, const assay_driver_counters *before);

/// Fills `counters`, and returns how many there are.
uint32_t assay_counters_gather(const assay_counter_sources *sources, bool with_driver,
                               assay_counter counters[ASSAY_MAX_COUNTERS]);
