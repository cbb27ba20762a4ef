/// Small glTF files for tests, and stages that show them.
#pragma once

#include "app/stage.h"

#include "assay/model_extension.h"

/// The path of the project's own model.
#define SPROUT TEST_SOURCE_DIR "/golden/scenes/models/sprout.gltf"

/// The starts of keys in `changes`.
#define PRIMITIVE "'meshes/0/primitives/0/"
#define METAL "'materials/0/pbrMetallicRoughness/"

/// Changes: the square follows node 0 and no skin; light falls on it; its material has extensions.
#define RIGID "'nodes/0/skin': null"
#define LIT "'materials/0/extensions': {}"
#define EXTENDED(extensions) "'materials/0/extensions': {" extensions "}"

/// A change: the clip takes what a pointer names through two values.
#define DRIVES(pointer, values)                                                                    \
    "'animations/0/samplers/0/output': " values ", 'animations/0/channels/0/target': {'path': "    \
    "'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '" pointer "'}}}"

/// How a file holds its buffer.
typedef enum container {
    AS_GLTF, ///< "square.gltf", with "the data.bin" beside it
    AS_GLB,  ///< "square.glb"
} container;

/// Writes a model after changing it: `changes` is a JSON object, with ' for ", whose keys are paths
/// such as "meshes/0/primitives/0/mode", and whose values replace what is there. A null removes it.
/// Anywhere in a value, {'VEC3': [1, 2, ...]} and its like stand for a new accessor of floats, and
/// {'TEXELS': [r, g, b, a, ...]} for a new texture of one row, with sampler 0.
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

/// Draws the square so, after `changes`. `keys` are further keys of its node, each after a comma.
void show_square(stage *on, const char *changes, const char *keys, double time);

/// A row of the last frame: "#" where something is drawn, and "." elsewhere.
const char *drawn_row(stage *on, uint32_t y);

/// A colour in linear light.
typedef struct light {
    double r, g, b;
} light;

/// One channel in linear light, from its sRGB byte.
double decoded(int byte);

/// Whether an opaque pixel is within `tolerance` of a colour's sRGB bytes. If not, it says so.
bool pixel_is_near(stage *on, uint32_t x, uint32_t y, light expected, double tolerance);

/// Asserts that, to within one byte: `assert_light(&on, 8, 8, 0.5, 0.5, 0)`.
#define assert_light(on, x, y, ...) assert_true(pixel_is_near(on, x, y, (light){__VA_ARGS__}, 1))
