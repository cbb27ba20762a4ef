/// Vectors, quaternions and affine matrices in three dimensions.
#pragma once

#include "assay/model.h"
#include "base/common.h"

#include <math.h>

static inline assay_vec3 assay_vec3_add(assay_vec3 a, assay_vec3 b) {
    return (assay_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline assay_vec3 assay_vec3_subtract(assay_vec3 a, assay_vec3 b) {
    return (assay_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline assay_vec3 assay_vec3_scale(assay_vec3 a, float factor) {
    return (assay_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float assay_vec3_dot(assay_vec3 a, assay_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline assay_vec3 assay_vec3_cross(assay_vec3 a, assay_vec3 b) {
    return (assay_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float assay_vec3_length(assay_vec3 a) {
    return sqrtf(assay_vec3_dot(a, a));
}

/// Zero stays zero.
static inline assay_vec3 assay_vec3_normalize(assay_vec3 a) {
    const float length = assay_vec3_length(a);
    return length > 0 ? assay_vec3_scale(a, 1 / length) : a;
}

/// The first three elements of a column.
static inline assay_vec3 assay_mat4_column(const assay_mat4 *matrix, int column) {
    return (assay_vec3){matrix->m[column * 4], matrix->m[column * 4 + 1],
                        matrix->m[column * 4 + 2]};
}

/// The first three elements of a row.
static inline assay_vec3 assay_mat4_row(const assay_mat4 *matrix, int row) {
    return (assay_vec3){matrix->m[row], matrix->m[4 + row], matrix->m[8 + row]};
}

/// One of the four coordinates of a transformed point.
static inline float assay_mat4_coordinate(const assay_mat4 *matrix, int row, assay_vec3 point) {
    return assay_vec3_dot(assay_mat4_row(matrix, row), point) + matrix->m[12 + row];
}

/// Transforms a point by an affine matrix.
static inline assay_vec3 assay_mat4_point(const assay_mat4 *matrix, assay_vec3 point) {
    return (assay_vec3){assay_mat4_coordinate(matrix, 0, point),
                        assay_mat4_coordinate(matrix, 1, point),
                        assay_mat4_coordinate(matrix, 2, point)};
}

/// An upright box in space. It is empty while `least` lies past `most`.
typedef struct assay_box3 {
    assay_vec3 least, most;
} assay_box3;

/// A box that holds nothing.
static inline assay_box3 assay_box3_empty(void) {
    return (assay_box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/// Grows a box to hold a point.
static inline void assay_box3_include(assay_box3 *box, assay_vec3 point) {
    box->least = (assay_vec3){ASSAY_MIN(point.x, box->least.x), ASSAY_MIN(point.y, box->least.y),
                              ASSAY_MIN(point.z, box->least.z)};
    box->most = (assay_vec3){ASSAY_MAX(point.x, box->most.x), ASSAY_MAX(point.y, box->most.y),
                             ASSAY_MAX(point.z, box->most.z)};
}

/// Whether every element is zero, which descriptors use for "none".
bool assay_mat4_is_zero(const assay_mat4 *matrix);

/// The determinant, whose sign says whether the matrix mirrors.
double assay_mat4_determinant(const assay_mat4 *matrix);

/// Inverts an affine matrix. False if it has no inverse.
bool assay_mat4_invert(const assay_mat4 *matrix, assay_mat4 *inverse);

/// Finds the eye of a view. False for a parallel projection, which has none.
bool assay_find_eye(const assay_mat4 *world_to_clip, assay_vec3 *eye);

/// At least the factor by which an affine matrix lengthens any vector; exact without shear.
float assay_mat4_stretch(const assay_mat4 *matrix);

/// The point whose dot products with `rows` are `products`. False if there is no single one.
bool assay_solve3(const assay_vec3 rows[3], assay_vec3 products, assay_vec3 *point);

/// Whether all `count` floats are finite.
bool assay_all_finite(const void *floats, size_t count);

/// Rotates by `second`, then by `first`.
assay_quaternion assay_quaternion_multiply(assay_quaternion first, assay_quaternion second);

/// Zero becomes no rotation.
assay_quaternion assay_quaternion_normalize(assay_quaternion rotation);

/// Turns `share` of the way along the shorter arc.
assay_quaternion assay_quaternion_slerp(assay_quaternion from, assay_quaternion to, float share);

/// The least rotation that takes one direction to another.
assay_quaternion assay_quaternion_between(assay_vec3 from, assay_vec3 to);
