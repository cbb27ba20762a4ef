/// A player on a strict fake GPU, for tests. Scenes are written with ' for ", to stay readable.
///
/// Every function here fails the test if the engine fails, unless it returns a status.
#pragma once

#include "assay/extension.h"
#include "assay/fake_driver.h"
#include "support/test.h"

/// A player and its driver.
typedef struct stage {
    assay_error error;
    assay_driver driver;
    assay_player *player;
    assay_scene_file *file;
    assay_scene *scene;
    const assay_played_frame *frame; ///< the latest
} stage;

/// Turns each ' into ".
const char *json_of(const char *text);

/// A scene of 16x16 pixels with these further keys, as JSON.
const char *small_scene(const char *keys);

/// Tries to open what `desc` names. Close the stage even on failure.
assay_status stage_try(stage *on, assay_player_desc desc);

/// Opens `small_scene(keys)`, as if it were scene.json in the scratch folder.
void stage_open(stage *on, const char *keys, const assay_extension *extension);

/// Draws a frame, which must meet its expectations.
void stage_step(stage *on);

/// Draws every frame that is left.
void stage_play(stage *on);

/// A pixel of the last frame, as 0xRRGGBBAA.
uint32_t stage_pixel(stage *on, uint32_t x, uint32_t y);

/// The node with an id, which must exist.
assay_node stage_node(const stage *on, const char *id);

/// Closes the player and the driver, which must have no finding.
void stage_close(stage *on);
