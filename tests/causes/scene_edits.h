/// Random edits to the text of the golden scenes.
#pragma once

#include "judge.h"

#include "assay/player.h"

/// A scene that has been played to its first checked frame.
typedef struct played_scene {
    assay_player *player;
    const assay_image *image;
    const char *record;
} played_scene;

/// Plays `text` as if it stood at `path`. False if the scene is refused. Close the player even
/// then.
bool scene_play(const char *path, const char *text, played_scene *played);

/// Edits every `stride`th scene, each time anew, until `count` edits have changed its pixels.
judge_tally scene_edits_run(uint64_t seed, size_t stride, uint32_t count);
