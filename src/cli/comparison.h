/// Two sets of costs side by side: what `assay compare` prints.
#pragma once

#include "base/map.h"
#include "golden/costs.h"

/// A case of one side. Its costs follow each other in the side's list.
typedef struct cli_costed_case {
    const char *name, *stem;
    size_t first, count;
} cli_costed_case;

/// The costs that one path holds.
typedef struct cli_costs {
    ASSAY_ARRAY(cli_costed_case) cases;
    ASSAY_ARRAY(golden_cost) costs;
    assay_arena strings;
    assay_error *error;
} cli_costs;

/// Which way a figure went.
typedef enum cli_trend {
    CLI_REGRESSION,
    CLI_GAIN,
    CLI_SHIFT, ///< The number of frames, which is no cost.
    CLI_TREND_COUNT,
} cli_trend;

/// One figure that differs: the total of a case, or the mean of a tier's frames.
typedef struct cli_change {
    const char *name, *tier, *counter;
    double before, after;
    cli_trend trend;
} cli_change;

/// Why a case has no changes to show.
typedef enum cli_absence {
    CLI_ADDED,
    CLI_REMOVED,
    CLI_UNCOMPARED, ///< It is on both sides, and one has no figure of it.
    CLI_ABSENCE_COUNT,
} cli_absence;

/// Zero is empty.
typedef struct cli_comparison {
    cli_costs before, after;
    ASSAY_ARRAY(cli_change) changes;
    ASSAY_ARRAY(const char *) absent[CLI_ABSENCE_COUNT]; ///< names of cases
    ASSAY_ARRAY(const char *) lone_counters;             ///< those that only one side of a case has
    size_t compared, counts[CLI_TREND_COUNT];
} cli_comparison;

/// Reads one side. Free the comparison even on failure.
assay_status cli_costs_read(cli_costs *side, const char *path, assay_error *error);

/// Pairs the cases, and lists the figures that differ by more than `percent`.
assay_status cli_compare(cli_comparison *comparison, double percent, assay_error *error);

/// Frees both sides and the lists.
void cli_comparison_free(cli_comparison *comparison);
