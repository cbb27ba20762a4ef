/// What the goldens of a run promise: which processes and surfaces there are, with how many frames.
#pragma once

#include "base/memory.h"

/// The goldens of one surface of one process. Both count from 1.
typedef struct cli_run_golden {
    uint32_t process, surface;
    const char *stem;
    uint64_t frames; ///< One more than the last that it has.
    bool is_drawn;   ///< The run has had this surface.
} cli_run_golden;

/// All that lie in a folder. Zero is none.
typedef struct cli_run_goldens {
    ASSAY_ARRAY(cli_run_golden) parts; ///< By process, and then by surface.
    /// How the absolute path of each part's images begins, and then NULL.
    const char **twins;
    uint32_t last_process, last_surface;
    /// They are of format 1, in which all frames of a process are one sequence, whatever their
    /// surface and thread, and have the counters of the whole process.
    bool is_one_sequence;
} cli_run_goldens;

/// Where the goldens of a surface lie, in `folder`. NULL if memory ran out.
const char *cli_run_stem(assay_arena *strings, const char *folder, uint32_t process,
                         uint32_t surface);

/// Looks through `folder`, which need not exist and may be NULL. Free `parts` whatever it returns.
assay_status cli_run_goldens_find(assay_arena *strings, const char *folder,
                                  cli_run_goldens *goldens, assay_error *error);

/// The one profile that they were all drawn under, or NULL if none of them says.
assay_status cli_run_goldens_profile(const cli_run_goldens *goldens, const char **name,
                                     assay_error *error);

/// The goldens of a surface, or NULL.
cli_run_golden *cli_run_golden_of(const cli_run_goldens *goldens, uint32_t process,
                                  uint32_t surface);
