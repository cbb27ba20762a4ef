/// A busy frame, for the tests that make it fail.
#pragma once

#include "common.h"

/// A frame with a bundle that is patched, a cached target, a material, and each kind of effect.
typedef struct busy {
    test_engine *engine;
    assay_sprite plain, shaded;
    assay_target cache;
    assay_bundle bundle;
    uint32_t generation;
} busy;

/// Opens a fixture, and makes the frame's resources.
busy busy_open(void);

/// Recovers, extracts and renders.
assay_status busy_draw(busy *b);

/// Asserts that a frame is drawn, and is `expected` unless that is NULL. Returns its pixels.
const assay_color *busy_draw_well(busy *b, const assay_color *expected);

/// Loses the context at every call of a frame in turn: a steady one, or one after a loss.
void busy_lose_at_each_call(bool restoring);
