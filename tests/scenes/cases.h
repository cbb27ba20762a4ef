/// The cases of golden/scenes, and their stored pictures.
#pragma once

#include "golden/compare.h"
#include "playing.h"
#include "support/test.h"

/// Where the cases are.
#define CASES_DIR TEST_SOURCE_DIR "/golden/scenes"

/// Runs `test` once for each case, as a cmocka test whose state is the scene file's path.
int run_for_each_case(CMUnitTestFunction test);

/// Opens a case on a driver, or fails the test.
assay_player *open_case(const char *path, assay_driver driver, assay_error *error);

/// Loads the golden of a frame, or fails the test.
golden_image load_golden(const char *path, uint32_t frame);

/// Fails the test unless the player's last picture is the golden of `frame`.
void assert_frame_is_golden(assay_player *player, const char *path, uint32_t frame,
                            const assay_error *error);
