// Turns any bytes into a sequence of GL calls: the tour, with the slips that the bytes dictate.
//
// The calls may break every rule of GL, but each pointer leads to as much memory as its call says,
// which is the one thing that a driver has to take on trust.
#pragma once

#include "fakegl/client.h"

/// How a sequence went.
typedef struct player_outcome {
    uint32_t calls;
    uint32_t errors; ///< Calls that raised a GL error.
} player_outcome;

/// Plays the tour on the current context, which must be the first of its driver. Each four bytes
/// make one slip; with none, the tour is played as it is.
player_outcome player_play(const uint8_t *bytes, size_t size);

/// All that a sequence leaves to be seen. It has no padding.
typedef struct player_observation {
    player_outcome outcome;
    uint64_t fragments, draw_calls;
    uint32_t pixels[CLIENT_SIZE * CLIENT_SIZE];
} player_observation;

/// Plays the tour on a new driver. `desc` may be NULL.
player_observation player_observe(const fakegl_driver_desc *desc, const uint8_t *bytes,
                                  size_t size);

/// Plays the sequences of some seeds on the plainest path and on the fastest, and asserts that the
/// two leave the same to be seen. In a sanitizer's build a stray access fails it too.
void player_assert_seeds_agree(uint32_t first_seed, uint32_t count);
