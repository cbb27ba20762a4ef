/// A golden image in one line of a C test.
#pragma once

#include "golden/compare.h"

/// Holds an image against the PNG at `path`; `tolerance` may be NULL. A difference or a missing
/// golden is `ASSAY_ERROR_CONFLICT`, and joins the report in `assay-report/`, which `assay accept`
/// takes. With `ASSAY_UPDATE=1` in the environment, the golden is written instead.
///
/// A difference comes with its causes if the image is the one that `assay_player_pixels` has just
/// given, or was read from the current context of a driver that has `keep_draws`.
ASSAY_API assay_status golden_check_image(const char *path, const assay_image *image,
                                          const golden_tolerance *tolerance, assay_error *error);

/// Fails the running cmocka test unless `image` equals the golden at `path`.
#define assert_golden(path, image)                                                                 \
    do {                                                                                           \
        assay_error golden_why;                                                                    \
        if (golden_check_image(path, image, NULL, &golden_why) != ASSAY_OK)                        \
            fail_msg("%s", golden_why.message);                                                    \
    } while (0)
