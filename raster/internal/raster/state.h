// The fixed-function state of a draw: plain values, in which zero is always valid.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    RASTER_MAX_COLOR_TARGETS = 4,
    RASTER_MAX_VERTEX_ATTRIBUTES = 16,
    RASTER_MAX_FEEDBACK_BUFFERS = 4,
    RASTER_MAX_TARGET_SIZE = 8192, ///< Also the largest viewport.
    RASTER_MAX_POINT_SIZE = 1024,
    RASTER_MAX_LINE_WIDTH = 255,
    RASTER_SUBPIXEL_BITS = 8,
};

/// Pixels from (x, y) up to, not including, (x + width, y + height). Row 0 is first in memory.
typedef struct raster_rect {
    int32_t x, y, width, height;
} raster_rect;

/// Maps clip space to window space. `near` and `far` lie in [0, 1].
typedef struct raster_viewport {
    raster_rect rect;
    float near, far;
} raster_viewport;

/// Which triangles are dropped; the values are bits.
typedef enum raster_cull {
    RASTER_CULL_NONE,
    RASTER_CULL_FRONT,
    RASTER_CULL_BACK,
    RASTER_CULL_ALL,
} raster_cull;

/// The outcomes of `incoming ? stored` that pass, as bits: 1 less, 2 equal, 4 greater.
typedef enum raster_test {
    RASTER_TEST_NEVER,
    RASTER_TEST_LESS,
    RASTER_TEST_EQUAL,
    RASTER_TEST_LESS_EQUAL,
    RASTER_TEST_GREATER,
    RASTER_TEST_NOT_EQUAL,
    RASTER_TEST_GREATER_EQUAL,
    RASTER_TEST_ALWAYS,
} raster_test;

/// The depth test. Nothing is written unless it is enabled and the target has depth.
typedef struct raster_depth_state {
    bool enabled;
    bool write;
    raster_test test;
    float offset_factor, offset_units; ///< Polygon offset, for triangles; zero is off.
} raster_depth_state;

/// What a stencil outcome does to the stored value.
typedef enum raster_stencil_op {
    RASTER_STENCIL_KEEP,
    RASTER_STENCIL_ZERO,
    RASTER_STENCIL_REPLACE,
    RASTER_STENCIL_INCREMENT,
    RASTER_STENCIL_DECREMENT,
    RASTER_STENCIL_INVERT,
    RASTER_STENCIL_INCREMENT_WRAP,
    RASTER_STENCIL_DECREMENT_WRAP,
} raster_stencil_op;

/// The stencil test of one face.
typedef struct raster_stencil_face {
    raster_test test;
    raster_stencil_op on_fail, on_depth_fail, on_pass;
    uint8_t reference, read_mask, write_mask;
} raster_stencil_face;

/// The stencil test. Points and lines face front.
typedef struct raster_stencil_state {
    bool enabled;
    raster_stencil_face front, back;
} raster_stencil_state;

/// A weight of the blend equation. An odd value is one minus the value before it.
typedef enum raster_blend_factor {
    RASTER_FACTOR_ZERO,
    RASTER_FACTOR_ONE,
    RASTER_FACTOR_SOURCE_COLOR,
    RASTER_FACTOR_ONE_MINUS_SOURCE_COLOR,
    RASTER_FACTOR_SOURCE_ALPHA,
    RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    RASTER_FACTOR_TARGET_ALPHA,
    RASTER_FACTOR_ONE_MINUS_TARGET_ALPHA,
    RASTER_FACTOR_TARGET_COLOR,
    RASTER_FACTOR_ONE_MINUS_TARGET_COLOR,
    RASTER_FACTOR_CONSTANT_COLOR,
    RASTER_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    RASTER_FACTOR_CONSTANT_ALPHA,
    RASTER_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    RASTER_FACTOR_SOURCE_ALPHA_SATURATE,
} raster_blend_factor;

/// How the weighted source and target combine. MIN and MAX ignore the weights.
typedef enum raster_blend_op {
    RASTER_BLEND_ADD,
    RASTER_BLEND_SUBTRACT,
    RASTER_BLEND_REVERSE_SUBTRACT,
    RASTER_BLEND_MIN,
    RASTER_BLEND_MAX,
} raster_blend_op;

/// `source * source_factor op target * target_factor`.
typedef struct raster_blend_equation {
    raster_blend_op op;
    raster_blend_factor source, target;
} raster_blend_equation;

/// Blending, for all colour targets; integer targets are never blended.
typedef struct raster_blend_state {
    bool enabled;
    raster_blend_equation color, alpha;
    float constant[4]; ///< Clamped here for normalized targets.
} raster_blend_state;

/// Bits of a set of colour channels.
enum {
    RASTER_CHANNEL_RED = 1,
    RASTER_CHANNEL_GREEN = 2,
    RASTER_CHANNEL_BLUE = 4,
    RASTER_CHANNEL_ALPHA = 8,
    RASTER_CHANNEL_ALL = 15,
};

/// Operations on the sample mask, which apply to multisampled targets only.
typedef struct raster_coverage_state {
    bool from_alpha;
    bool enabled; ///< Keep the share `value` of the samples, or with `invert` the others.
    bool invert;
    float value;
} raster_coverage_state;

/// Everything between the vertex shader and the target but the fragment shader.
typedef struct raster_state {
    raster_viewport viewport;
    bool discard; ///< Stop after the vertex stage and its feedback.
    bool scissor_enabled;
    bool front_is_clockwise;
    uint8_t masked_channels; ///< RASTER_CHANNEL_* bits that are NOT written.
    raster_rect scissor;
    raster_cull cull;
    float line_width;    ///< Rounded and clamped to 1..RASTER_MAX_LINE_WIDTH.
    float largest_point; ///< Point sizes are clamped to it; 0 is RASTER_MAX_POINT_SIZE.
    raster_depth_state depth;
    raster_stencil_state stencil;
    raster_blend_state blend;
    raster_coverage_state coverage;
} raster_state;
