/// Small glTF files for tests, and stages that show them.
#pragma once

#include "app/stage.h"

#include "assay/model_extension.h"

/// The path of the project's own model.
#define SPROUT TEST_SOURCE_DIR "/golden/scenes/models/sprout.gltf"

/// How a file holds its buffer.
typedef enum container {
    AS_GLTF, ///< "square.gltf", with "the data.bin" beside it
    AS_GLB,  ///< "square.glb"
} container;

/// Writes a model after changing it: `changes` is a JSON object, with ' for ", whose keys are paths
/// such as "meshes/0/primitives/0/mode", and whose values replace what is there. A null removes it.
///
/// The model is an unlit white square from (-4, -4) to (4, 4), whose top edge follows node 2 and
/// whose bottom edge node 1. Its clip moves node 2 by 4 to the right in a second. Texture 0, which
/// it does not use, is red, green, blue and half clear white, in reading order. Accessors:
///
///     0 positions   1 indices   2 joints   3 weights   4 times   5 translations   6 coordinates
///     7 the positions as shorts, 8 bytes apart   8 colours as normalized bytes
const char *write_square(container form, const char *changes);

/// Tries to open a file with the model extension. Close the stage even on failure.
assay_status try_file(stage *on, const char *path);

/// Draws a model at `time`, in 2D with its origin at (8, 8) of 16x16 pixels.
void show_flat(stage *on, const char *path, double time);
