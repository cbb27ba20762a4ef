/// Scenes of 64x64 pixels on the application tests' stage, beside the goldens' fonts and sheets.
#pragma once

#include "app/stage.h"
#include "assay/text.h"

#include <math.h>

/// Where relative paths in a scene lead.
#define ASSETS TEST_SOURCE_DIR "/golden/scenes/drawables/assets"
#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
#define NOTO_EMOJI "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"

enum {
    BOARD_SIZE = 64
};

/// The stage of the running test.
extern stage board;

/// Asserts that a call on it succeeds.
#define must(call) assert_ok(call, &board.error)

/// Asserts that a call on it fails, with `part` in its message.
#define must_fail(call, status, part)                                                              \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(board.error.message, part);                                                \
    } while (0)

#define assert_near(value, expected, slack)                                                        \
    do {                                                                                           \
        if (!(fabs((double)(value) - (expected)) <= (slack)))                                      \
            fail_msg("%s is %.4f, not %.4f", #value, (double)(value), (double)(expected));         \
    } while (0)

/// A scene on black, with further keys that end in a comma, and the children of a retained root.
/// In its texture 'map', of 8x8, red is 32 x and green is 32 y.
const char *board_scene(const char *keys, const char *children);

/// Tries to open that scene. Close the stage even on failure.
assay_status board_try(const char *keys, const char *children);

/// Opens it, and draws its first frame.
void board_open(const char *keys, const char *children);

/// Asserts that a scene of one node is refused, and that each of the parts is in the message.
void board_refuses(const char *node, const char *part, const char *another);

/// Applies changes, and draws a frame.
void board_edit(const char *changes);

/// The pixels of the last frame, until the next one.
const assay_color (*board_pixels(void))[BOARD_SIZE];

/// A copy of them, which lasts until the program ends.
const assay_color *board_snapshot(void);

/// Asserts that the last frame is the same as a snapshot.
void board_assert_same(const assay_color *snapshot);

/// The sum of the last frame's red, where a full pixel counts 1.
double board_ink(void);

/// Loads a font into the stage's application.
assay_font *board_font(const char *path);

/// Writes a font to the scratch folder with bytes replaced, at an offset into a table; or if that
/// is negative, into its record. Returns its path.
const char *board_font_with(const char *path, const char *tag, int offset, const char *bytes,
                            size_t size);

/// Skips the test unless a file of the system is there.
void board_need(const char *path);

/// The last frame's counter, and the root's tier.
uint64_t board_counter(const char *name);
assay_tier board_tier(void);
