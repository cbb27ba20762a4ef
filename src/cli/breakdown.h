/// Where a frame's `gpu_work` went: by pass, by program and call by call.
#pragma once

#include "fakegl/work.h"
#include "formats/json_file.h"

/// The calls of one frame that made work. Zero is empty.
typedef struct cli_breakdown {
    json_t *draws;
    bool has_failed; ///< memory ran out
} cli_breakdown;

/// A fakegl_work_visitor that adds to a breakdown.
void cli_breakdown_add(void *breakdown, const fakegl_work_item *item);

/// Gives `frame` the members "gpu_work_by_pass", "gpu_work_by_program" and "draws", and empties the
/// breakdown. False if memory ran out.
bool cli_breakdown_take(cli_breakdown *breakdown, json_t *frame);

/// Prints the parts and the shares of a frame's work, the largest first.
void cli_breakdown_print(json_t *frame);

/// Prints an object as one line.
void cli_print_json_line(const json_t *line);
