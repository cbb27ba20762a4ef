/// Random timelines. Each is a scene file, so what fails is just what its reader can play again.
#pragma once

#include "formats/json_file.h"

/// What a timeline is about, besides its random changes.
typedef enum assay_plot {
    ASSAY_PLOT_CULLING,   ///< a root with no barrier, and nodes far out of view
    ASSAY_PLOT_RETAINED,  ///< retained containers, and a second view
    ASSAY_PLOT_EFFECTS,   ///< clips, layers and cached textures
    ASSAY_PLOT_REORDERED, ///< sorting by material, and any sample, recorded or not
    ASSAY_PLOT_COUNT,
} assay_plot;

/// Describes a timeline.
typedef struct assay_timeline_desc {
    uint64_t seed;
    assay_plot plot;
    const char *renderer;
    uint32_t sample_count;
    uint32_t recordable; ///< a bit for each sample that can be recorded
    bool takes_materials;
} assay_timeline_desc;

/// Makes up a scene with a timeline, or gives NULL if there is no room. The caller releases it.
json_t *assay_timeline_invent(const assay_timeline_desc *desc);

/// Says whether a scene still shows the failure that is being hunted.
typedef bool assay_scene_test(const json_t *scene, void *user);

/// Takes out of a scene all that `still_fails` can do without, in a bounded number of tests.
void assay_timeline_shrink(json_t *scene, assay_scene_test *still_fails, void *user);
