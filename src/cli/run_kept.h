/// `--keep`: the frames of each surface that are saved and checked.
#pragma once

#include "base/memory.h"
#include "command.h"

/// Frames from `first` to `last`, both included.
typedef struct cli_frame_range {
    uint32_t first, last;
} cli_frame_range;

/// A choice of frames. Zero is none.
typedef struct cli_kept {
    bool all, last;
    ASSAY_ARRAY(cli_frame_range) ranges;
    uint64_t frames_needed; ///< One more than the highest number in the ranges, or 0.
} cli_kept;

/// Reads lists such as "0,10-19,last"; with none, all are kept. Free `ranges` whatever it returns.
assay_status cli_kept_read(cli_words lists, cli_kept *kept, assay_error *error);

/// Whether a frame is kept, of a surface that had `frame_count` of them.
bool cli_kept_has(const cli_kept *kept, uint64_t frame, uint64_t frame_count);
