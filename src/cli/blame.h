/// Says which draws painted the region where an image changed.
#pragma once

#include "fakegl/watch.h"
#include "golden/suite.h"

/// Gathers touches, call by call. Start with `(cli_blame){test}`.
typedef struct cli_blame {
    golden_case *test;
    bool includes_framebuffers; ///< for a program whose picture is not its surface
    uint64_t call, written;
    uint32_t calls;
    char described[ASSAY_ERROR_CAPACITY];
} cli_blame;

/// A `fakegl_touch_visitor` over a `cli_blame`.
void cli_blame_touch(void *gathering, const fakegl_touch *touch);

/// Reports the last call.
void cli_blame_finish(cli_blame *blame);
