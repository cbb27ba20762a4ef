/// Says which draws painted the region where an image changed. Both ways draw the frame again.
#pragma once

#include "assay/player.h"
#include "golden/suite.h"

/// A case whose every frame is wrong is explained for the first few.
enum {
    CLI_MOST_EXPLAINED = 3
};

/// Plays a scene up to `frame`, and tells the case which draws painted `region` and which nodes
/// show at the pixels that changed.
void cli_blame_scene(golden_case *test, assay_player_desc desc, const char *profile, uint32_t frame,
                     golden_region region);

/// Where in a trace a frame was drawn.
typedef struct cli_traced_frame {
    const char *path;
    uint64_t first, count; ///< The trace's frames since the last of the same surface.
    uint32_t surface;
    bool is_off_screen; ///< Its images are not only the surface's.
} cli_traced_frame;

/// Replays a trace up to a frame, and tells the case which calls painted `region`.
void cli_blame_trace(golden_case *test, const cli_traced_frame *frame, golden_region region);
