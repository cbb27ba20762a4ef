/// What the driver tells the virtual clock. Each function is NULL unless the clock is preloaded.
#pragma once

#define ASSAY_CLOCK_HOOK __attribute__((weak, visibility("default")))

/// The calling thread starts to work in the driver. Such calls nest.
ASSAY_CLOCK_HOOK void assay_clock_enter_driver(void);

/// A frame has ended, in the driver.
ASSAY_CLOCK_HOOK void assay_clock_end_frame(void);

/// The thread has let go of the driver. If it ended a frame, it now waits as for a display.
ASSAY_CLOCK_HOOK void assay_clock_leave_driver(void);
