/// The processes below this one, which must be a subreaper so that none of them can leave.
#pragma once

#include "base/common.h"

enum {
    /// The kernel's limit for the name of a process, terminator included.
    CLI_PROCESS_NAME_SIZE = 16
};

/// What is left of the tree.
typedef struct cli_tree_census {
    size_t count;
    bool is_busy;                     ///< One of them is running, or waits for the disk.
    char name[CLI_PROCESS_NAME_SIZE]; ///< Of one of them.
} cli_tree_census;

/// Sends a signal to every living descendant, and counts them. Signal 0 only counts.
cli_tree_census cli_tree_signal(int number);
