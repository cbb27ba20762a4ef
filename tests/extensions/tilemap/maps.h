/// Maps and tilesets for tests, in the scratch folder, and Tiled's own tools as a second opinion.
#pragma once

#include "app/stage.h"

#include "assay/tilemap.h"
#include "golden/compare.h"

/// The colour, as 0xRRGGBBAA, of a texel of `write_chart`: it tells where the texel lies.
static inline uint32_t chart_color(uint32_t x, uint32_t y) {
    return (x * 8 % 256) << 24 | (y * 8 % 256) << 16 | (x / 32 * 64 + y / 32 * 8) << 8 | 0xff;
}

/// Writes a PNG of those colours. With `has_holes`, a third of its texels are transparent.
void write_chart(const char *name, uint32_t width, uint32_t height, bool has_holes);

/// Up to 2,000 bytes in base64, which lasts until the program ends.
const char *base64(const void *bytes, size_t size);

/// Tries to open a map by itself, as `assay render` does. Close the stage even on failure.
assay_status try_map(stage *on, const char *path);

/// Opens a map by itself, and draws it.
void show_map(stage *on, const char *path);

/// The last frame of a stage.
golden_image picture_of(stage *on);

/// Has Tiled save a .tmx as .tmj beside it, and returns that path.
const char *export_map(const char *path);

/// Has tmxrasterizer draw a map, with these further arguments, which end with NULL. Free the
/// result.
golden_image rasterize(const char *path, const char *const *arguments);

/// Fails unless the stage's picture has that size, and at least `share` of its pixels lie within 2
/// levels of it. Returns the share that do.
double assert_agrees(stage *on, const golden_image *expected, double share, const char *name);

/// Makes a map of random features, and holds it against Tiled as .tmx and as .tmj.
void assert_random_map_agrees(uint32_t seed);

/// Copies the examples of Debian's `tiled` package, unpacked, and returns the folder. Skips the
/// test on a system that was installed without documentation.
const char *unpack_examples(void);
