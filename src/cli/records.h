/// Draw records for the cases of `check` and `run`. Both draw their frames a second time, and only
/// as far as a case asks: when a golden is written, or fails.
#pragma once

#include "assay/player.h"
#include "base/text.h"
#include "golden/suite.h"

/// Plays a scene behind the player that is being checked. Set the first three, and zero the rest.
typedef struct cli_scene_records {
    assay_player_desc desc;
    const char *profile;
    uint32_t frame; ///< the one that is wanted

    assay_player *player;
    uint32_t played;
    bool has_failed;
    assay_error error;
    assay_text text;
} cli_scene_records;

/// For a `cli_scene_records`.
golden_draw_recorder cli_record_scene;

void cli_scene_records_close(cli_scene_records *records);

/// Replays a trace behind the frames that are being checked. Set the first three, and zero the
/// rest.
typedef struct cli_trace_records {
    const char *path;
    uint64_t frame;      ///< the one that is wanted, as the trace counts; it never goes back
    bool of_all_targets; ///< it is wanted for a further image, and not for the frame's picture

    struct cli_replayer *replayer;
} cli_trace_records;

/// For a `cli_trace_records`.
golden_draw_recorder cli_record_trace;

void cli_trace_records_close(cli_trace_records *records);
