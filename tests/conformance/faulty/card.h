/// The card: a textured renderer with rows of its own. Each of its faults is the same on every
/// tier, or shows only in a scene that is not plain.
#pragma once

#include "assay/extension.h"
#include "assay/renderer.h"

/// Each fault, with the check that must catch it, and words that its evidence must have.
#define CARD_FAULTS(X)                                                                             \
    X(IS_TOO_SMALL, "portrait", "the pin")                                                         \
    X(SHARES_ITS_CORNERS, "copies", "released")                                                    \
    X(TRANSPOSES_ITS_AXES, "rotation", "turned")                                                   \
    X(IGNORES_ITS_SCALE, "scale", "scaled")                                                        \
    X(CULLS_BACK_FACES, "mirror", "mirrored")                                                      \
    X(ONLY_MOVES_WITH_THE_GROUP, "group-matrix", "turned")                                         \
    X(APPLIES_THE_GROUP_LAST, "group-matrix", "the view the opposite way")                         \
    X(ONLY_MOVES_WITH_THE_VIEW, "view", "turned")                                                  \
    X(READS_THE_SIZE_ONCE, "viewport", "170x134")                                                  \
    X(SNAPS_ON_THE_CPU, "snap", "in a group")                                                      \
    X(NEVER_SNAPS, "snap", "snapped by position")                                                  \
    X(ALWAYS_SNAPS, "snap", "not snapped")                                                         \
    X(NEVER_ROUNDS_EDGES, "snap", "edges are not rounded")                                         \
    X(DROPS_SNAP_IN_A_PATCH, "patches-keep-snap", "after a patch")                                 \
    X(IGNORES_THE_TINT, "tint", "with the tint")                                                   \
    X(SWAPS_THE_TINTS_CHANNELS, "tint", "with the tint")                                           \
    X(IGNORES_THE_TINTS_ALPHA, "alpha", "alpha 0")                                                 \
    X(KEEPS_A_STRAIGHT_TINT, "premultiplied", "translucent tint")                                  \
    X(BLENDS_AS_IF_STRAIGHT, "premultiplied", "translucent tint")                                  \
    X(MULTIPLIES_TEXELS_AGAIN, "premultiplied", "translucent texture")                             \
    X(IGNORES_THE_BLEND_MODE, "blend", "add")                                                      \
    X(ADDS_FOR_SCREEN, "blend", "screen")                                                          \
    X(IGNORES_THE_MATERIAL, "material", "black or white")                                          \
    X(IGNORES_FLIP_Y, "texture-orientation", "flip_y")                                             \
    X(FLIPS_NO_TARGET, "texture-orientation", "render target")                                     \
    X(HAS_A_CONSTANT_REVISION, "revision", "repainted")                                            \
    X(PAINTS_BACKWARDS, "paint-order", "one at a time")                                            \
    X(IGNORES_THE_BUFFER_OFFSET, "mixed-looks", "one at a time")                                   \
    X(SAMPLES_THE_FIRST_SLOT, "texture-slots", "many textures")                                    \
    X(TAKES_EVERY_ROW_FOR_ITS_OWN, "mixed-rows", "gaps")                                           \
    X(PATCHES_AS_IF_EVERY_ROW_WERE_ITS_OWN, "mixed-rows", "patched")                               \
    X(KEEPS_THE_FIRST_GROUP_OF_A_FRAME, "shared-frame", "several groups")                          \
    X(BLENDS_BEHIND_THE_CACHE, "state-cache", "GL_BLEND_DST_RGB")                                  \
    X(BINDS_BEHIND_THE_CACHE, "state-cache", "texture unit")                                       \
    X(MASKS_ALPHA_BEHIND_THE_CACHE, "state-cache", "GL_COLOR_WRITEMASK")                           \
    X(EDITS_THE_ENGINES_VERTEX_ARRAY, "state-cache", "attribute 1")                                \
    X(TAKES_A_MATERIALS_UNIT, "texture-units", "belongs to the material")                          \
    X(TAKES_A_SLOTS_UNIT, "texture-units", "a slot of the batch")                                  \
    X(FORGETS_TO_UPLOAD_A_LONE_TINT, "random-timelines", "a forced Collect")

/// What a card does wrong.
typedef enum card_fault {
    CARD_IS_SOUND,
    CARD_IS_SOUND_IN_RAW_GL,
#define CARD_ENUMERATOR(fault, check, words) CARD_##fault,
    CARD_FAULTS(CARD_ENUMERATOR)
} card_fault;

/// A renderer with its binding and specimen. It points into itself.
typedef struct card_renderer {
    card_fault fault;
    assay_renderer_type type;
    assay_renderer_binding binding;
    assay_specimen specimen;
} card_renderer;

/// Makes the renderer that has one fault.
void card_renderer_init(card_renderer *renderer, card_fault fault);
