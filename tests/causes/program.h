/// A GL program of five passes whose calls are rows of a table, and random edits to those.
///
/// Its first frame bakes a texture. Every frame then draws quads with a depth buffer and that
/// texture, blits them to a smaller target, blurs that, and composes both on the surface under a
/// few more quads.
#pragma once

#include "judge.h"

#include <GLES3/gl3.h>

typedef enum program_pass {
    PASS_BAKE,
    PASS_SCENE,
    PASS_BLUR,
    PASS_SCREEN,
    PASS_COUNT
} program_pass;

/// What a quad samples: one of two uploaded textures, or the target of a pass.
typedef enum program_input {
    INPUT_WHITE,
    INPUT_CHECKER,
    INPUT_BAKED,
    INPUT_SCENE,
    INPUT_SMALL,
    INPUT_BLURRED,
    INPUT_COUNT
} program_input;

typedef struct program_quad {
    program_pass pass;
    program_input input;
    float corners[4], depth, color[4];
    float gain;        ///< in a uniform block
    uint32_t shader;   ///< from 1, a variant of the fragment shader
    GLenum blend;      ///< the destination factor, or 0
    GLenum depth_test; ///< or 0
    bool is_nearest, is_scissored;
    uint32_t id;
} program_quad;

enum {
    PROGRAM_SIDE = 64,
    PROGRAM_MOST_QUADS = 24
};

typedef struct program {
    program_quad quads[PROGRAM_MOST_QUADS];
    size_t count;
    float clear[PASS_COUNT]; ///< the red of each pass's clear
    uint8_t checker_red;
    bool has_labels;
    uint32_t spare_textures; ///< They shift the names of all the others.
    const char *trace_path;
} program;

/// The program before any edit.
program program_original(bool has_labels);

/// Runs two frames, and stores the last as the golden.
void program_store(const program *it);

/// Runs two frames, and gives what `judge_causes` does.
const json_t *program_causes(const program *it);

/// Edits the program, each time anew, until `count` edits have changed its pixels.
judge_tally program_edits_run(uint64_t seed, bool has_labels, uint32_t count);
