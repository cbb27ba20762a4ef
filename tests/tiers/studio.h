/// A player whose scene is changed by patterns of grammar.h, for properties of single pictures.
#pragma once

#include "vocabulary.h"

#include "playing.h"

/// A player on a strict GPU, and the grammar that spells its scene.
typedef struct studio {
    grammar speaker;
    assay_error error;
    assay_driver driver;
    assay_player *player;
} studio;

/// Releases a value, and gives its text, which lasts until the program ends.
const char *studio_text(json_t *value);

/// Spells a pattern as such text. So a choice can be used twice.
const char *studio_spell(studio *in, const char *pattern);

/// Opens the scene that a pattern spells, as if it were a file in the scratch folder.
void studio_open(studio *in, uint32_t seed, const char *pattern);

/// Makes the changes that a pattern spells.
void studio_edit(studio *in, const char *pattern);

/// Draws a frame. Its picture lasts until the next one.
const assay_image *studio_draw(studio *in);

/// Closes the player and its GPU, which must have no finding.
void studio_close(studio *in);

/// A straight pixel of a picture.
static inline assay_color pixel_of(const assay_image *image, uint32_t x, uint32_t y) {
    return ((const assay_color *)image->pixels)[y * image->width + x];
}
