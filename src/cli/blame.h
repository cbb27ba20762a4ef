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
void cli_blame_scene(golden_case *test, assay_player_desc desc, uint32_t frame,
                     golden_region region);

/// Replays a trace up to `frame`, and tells the case which calls painted `region`: of the surface,
/// or with `in_any_target` of framebuffer objects too.
void cli_blame_trace(golden_case *test, const char *path, uint64_t frame, golden_region region,
                     bool in_any_target);
