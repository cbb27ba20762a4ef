/// Value types of 2D and 3D geometry, and elementary functions that are the same on every machine.
///
/// The inline functions compile with the caller's flags: build with `-ffp-contract=off`, as the
/// CMake targets and pkg-config files do, to get the same bits on every processor.
#pragma once

#include "assay/api.h"

#define ASSAY_PI 3.14159265358979323846

/// A point or a size, in pixels unless said otherwise.
typedef struct assay_vec2 {
    float x, y;
} assay_vec2;

/// A point or a direction in space.
typedef struct assay_vec3 {
    float x, y, z;
} assay_vec3;

/// An upright rectangle, by its top-left corner and its size.
typedef struct assay_rect {
    float x, y, width, height;
} assay_rect;

/// An upright rectangle, by its edges. It is empty when a minimum lies past its maximum.
typedef struct assay_bounds {
    float min_x, min_y, max_x, max_y;
} assay_bounds;

/// Maps (x, y) to (a x + c y + tx, b x + d y + ty).
typedef struct assay_affine {
    float a, b, c, d, tx, ty;
} assay_affine;

/// A 4x4 matrix, stored column by column as GL takes it.
typedef struct assay_mat4 {
    float m[16];
} assay_mat4;

/// An 8-bit colour with straight alpha.
typedef struct assay_color {
    uint8_t r, g, b, a;
} assay_color;

/// The sine and cosine of one angle.
typedef struct assay_sin_cos {
    double sin, cos;
} assay_sin_cos;

/// Sine and cosine, exact at multiples of 90 degrees. NaN for an angle that is not finite.
ASSAY_API assay_sin_cos assay_sin_cos_degrees(double degrees);

/// The angle of (x, y) from the x axis, in radians, from -pi to pi. Zero at the origin.
ASSAY_API double assay_atan2(double y, double x);

/// e to the power `x`.
ASSAY_API double assay_exp(double x);

/// The natural logarithm: minus infinity at zero, NaN below.
ASSAY_API double assay_log(double x);

/// `base` to the power `exponent`, for `base` of at least zero.
ASSAY_API double assay_pow(double base, double exponent);

/// Scales, then rotates (clockwise where y points down), then moves to `position`.
ASSAY_API assay_affine assay_affine_compose(assay_vec2 position, float degrees, assay_vec2 scale);

/// Writes the inverse and returns true, or returns false if there is none.
ASSAY_API bool assay_affine_invert(assay_affine transform, assay_affine *inverse);

/// The bounds of the four transformed corners. Empty bounds stay empty.
ASSAY_API assay_bounds assay_bounds_transform(assay_affine transform, assay_bounds bounds);

/// `left` times `right`: applies `right` first.
ASSAY_API assay_mat4 assay_mat4_multiply(const assay_mat4 *left, const assay_mat4 *right);

/// Sine and cosine of an angle in radians.
static inline assay_sin_cos assay_sin_cos_radians(double radians) {
    return assay_sin_cos_degrees(radians * (180.0 / ASSAY_PI));
}

/// The transform that changes nothing.
static inline assay_affine assay_affine_identity(void) {
    const assay_affine identity = {1, 0, 0, 1, 0, 0};
    return identity;
}

/// Transforms a point.
static inline assay_vec2 assay_affine_apply(assay_affine t, assay_vec2 point) {
    const assay_vec2 result = {t.a * point.x + t.c * point.y + t.tx,
                               t.b * point.x + t.d * point.y + t.ty};
    return result;
}

/// Applies `inner` first, then `outer`.
static inline assay_affine assay_affine_multiply(assay_affine outer, assay_affine inner) {
    const assay_affine product = {outer.a * inner.a + outer.c * inner.b,
                                  outer.b * inner.a + outer.d * inner.b,
                                  outer.a * inner.c + outer.c * inner.d,
                                  outer.b * inner.c + outer.d * inner.d,
                                  outer.a * inner.tx + outer.c * inner.ty + outer.tx,
                                  outer.b * inner.tx + outer.d * inner.ty + outer.ty};
    return product;
}

/// The matrix that changes nothing.
static inline assay_mat4 assay_mat4_identity(void) {
    const assay_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    return identity;
}

/// The matrix that applies `t` to x and y, and keeps z.
static inline assay_mat4 assay_mat4_from_affine(assay_affine t) {
    const assay_mat4 matrix = {{t.a, t.b, 0, 0, t.c, t.d, 0, 0, 0, 0, 1, 0, t.tx, t.ty, 0, 1}};
    return matrix;
}

/// Bounds that hold nothing: the start of a union.
static inline assay_bounds assay_bounds_empty(void) {
    const float far = __builtin_inff();
    const assay_bounds empty = {far, far, -far, -far};
    return empty;
}

/// The edges of a rectangle.
static inline assay_bounds assay_bounds_from_rect(assay_rect rect) {
    const assay_bounds bounds = {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
    return bounds;
}

/// Whether the bounds hold no point.
static inline bool assay_bounds_is_empty(assay_bounds bounds) {
    return !(bounds.min_x <= bounds.max_x && bounds.min_y <= bounds.max_y);
}

/// The smallest bounds that hold both.
static inline assay_bounds assay_bounds_union(assay_bounds a, assay_bounds b) {
    const assay_bounds both = {
        a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
        a.max_x > b.max_x ? a.max_x : b.max_x, a.max_y > b.max_y ? a.max_y : b.max_y};
    return both;
}

/// What both hold, which may be empty.
static inline assay_bounds assay_bounds_intersection(assay_bounds a, assay_bounds b) {
    const assay_bounds shared = {
        a.min_x > b.min_x ? a.min_x : b.min_x, a.min_y > b.min_y ? a.min_y : b.min_y,
        a.max_x < b.max_x ? a.max_x : b.max_x, a.max_y < b.max_y ? a.max_y : b.max_y};
    return shared;
}

/// Whether the two share a point; touching edges count.
static inline bool assay_bounds_overlap(assay_bounds a, assay_bounds b) {
    return a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y && b.min_y <= a.max_y;
}

/// Whether all of `inner` lies in `outer`.
static inline bool assay_bounds_contain(assay_bounds outer, assay_bounds inner) {
    return outer.min_x <= inner.min_x && inner.max_x <= outer.max_x && outer.min_y <= inner.min_y &&
           inner.max_y <= outer.max_y;
}
