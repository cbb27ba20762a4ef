// Quaternions and affine matrices.
#include "model/space.h"

assay_mat4 assay_trs_matrix(const assay_trs *transform) {
    const float x = transform->rotation.x, y = transform->rotation.y, z = transform->rotation.z,
                w = transform->rotation.w;
    const assay_vec3 s = transform->scale, t = transform->translation;
    // clang-format off
    return (assay_mat4){{
        s.x * (1 - 2 * (y * y + z * z)), s.x * 2 * (x * y + z * w), s.x * 2 * (x * z - y * w), 0,
        s.y * 2 * (x * y - z * w), s.y * (1 - 2 * (x * x + z * z)), s.y * 2 * (y * z + x * w), 0,
        s.z * 2 * (x * z + y * w), s.z * 2 * (y * z - x * w), s.z * (1 - 2 * (x * x + y * y)), 0,
        t.x, t.y, t.z, 1}};
    // clang-format on
}

bool assay_mat4_is_zero(const assay_mat4 *matrix) {
    for (size_t at = 0; at < ASSAY_COUNT(matrix->m); at++)
        if (matrix->m[at] != 0)
            return false;
    return true;
}

/// The 2x2 minor of columns `column` and `column + 1`, at two rows.
static double minor(const float *m, int column, int upper, int lower) {
    const float *left = m + column * 4, *right = left + 4;
    return (double)left[upper] * right[lower] - (double)left[lower] * right[upper];
}

double assay_mat4_determinant(const assay_mat4 *matrix) {
    const float *m = matrix->m;
    return minor(m, 0, 0, 1) * minor(m, 2, 2, 3) - minor(m, 0, 0, 2) * minor(m, 2, 1, 3) +
           minor(m, 0, 0, 3) * minor(m, 2, 1, 2) + minor(m, 0, 1, 2) * minor(m, 2, 0, 3) -
           minor(m, 0, 1, 3) * minor(m, 2, 0, 2) + minor(m, 0, 2, 3) * minor(m, 2, 0, 1);
}

float assay_mat4_stretch(const assay_mat4 *matrix) {
    // The largest eigenvalue of the columns' Gram matrix is at most its largest row sum.
    float largest = 0;
    for (int column = 0; column < 3; column++) {
        float sum = 0;
        for (int other = 0; other < 3; other++)
            sum += fabsf(assay_vec3_dot(assay_mat4_column(matrix, column),
                                        assay_mat4_column(matrix, other)));
        largest = ASSAY_MAX(largest, sum);
    }
    return sqrtf(largest);
}

bool assay_solve3(const assay_vec3 rows[3], assay_vec3 products, assay_vec3 *point) {
    const assay_vec3 a = assay_vec3_cross(rows[1], rows[2]), b = assay_vec3_cross(rows[2], rows[0]),
                     c = assay_vec3_cross(rows[0], rows[1]);
    const float determinant = assay_vec3_dot(rows[0], a);
    if (determinant == 0)
        return false;
    const assay_vec3 sum = assay_vec3_add(
        assay_vec3_add(assay_vec3_scale(a, products.x), assay_vec3_scale(b, products.y)),
        assay_vec3_scale(c, products.z));
    *point = assay_vec3_scale(sum, 1 / determinant);
    return true;
}

bool assay_mat4_invert(const assay_mat4 *matrix, assay_mat4 *inverse) {
    const assay_vec3 rows[3] = {assay_mat4_row(matrix, 0), assay_mat4_row(matrix, 1),
                                assay_mat4_row(matrix, 2)};
    const assay_vec3 products[4] = {
        {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, assay_vec3_scale(assay_mat4_column(matrix, 3), -1)};
    *inverse = assay_mat4_identity();
    for (size_t column = 0; column < ASSAY_COUNT(products); column++) {
        assay_vec3 solved;
        if (!assay_solve3(rows, products[column], &solved))
            return false;
        memcpy(inverse->m + column * 4, &solved, sizeof solved);
    }
    return assay_all_finite(inverse->m, ASSAY_COUNT(inverse->m));
}

/// The eye is the one point whose clip x, y and w are all zero.
bool assay_find_eye(const assay_mat4 *world_to_clip, assay_vec3 *eye) {
    const assay_vec3 rows[3] = {assay_mat4_row(world_to_clip, 0), assay_mat4_row(world_to_clip, 1),
                                assay_mat4_row(world_to_clip, 3)};
    const float *last = world_to_clip->m + 12;
    return assay_solve3(rows, (assay_vec3){-last[0], -last[1], -last[3]}, eye);
}

bool assay_all_finite(const void *floats, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (!isfinite(((const float *)floats)[at]))
            return false;
    return true;
}

assay_quaternion assay_quaternion_multiply(assay_quaternion first, assay_quaternion second) {
    const assay_quaternion a = first, b = second;
    return (assay_quaternion){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                              a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                              a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                              a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

assay_quaternion assay_quaternion_from_degrees(assay_vec3 degrees) {
    const assay_sin_cos x = assay_sin_cos_degrees(degrees.x / 2),
                        y = assay_sin_cos_degrees(degrees.y / 2),
                        z = assay_sin_cos_degrees(degrees.z / 2);
    const assay_quaternion about_x = {(float)x.sin, 0, 0, (float)x.cos},
                           about_y = {0, (float)y.sin, 0, (float)y.cos},
                           about_z = {0, 0, (float)z.sin, (float)z.cos};
    return assay_quaternion_multiply(about_z, assay_quaternion_multiply(about_y, about_x));
}

static double dot(assay_quaternion a, assay_quaternion b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

static assay_quaternion mix(assay_quaternion a, double of_a, assay_quaternion b, double of_b) {
    return (assay_quaternion){(float)(a.x * of_a + b.x * of_b), (float)(a.y * of_a + b.y * of_b),
                              (float)(a.z * of_a + b.z * of_b), (float)(a.w * of_a + b.w * of_b)};
}

assay_quaternion assay_quaternion_normalize(assay_quaternion rotation) {
    const double length = sqrt(dot(rotation, rotation));
    return length > 0 ? mix(rotation, 1 / length, rotation, 0) : assay_trs_identity().rotation;
}

assay_quaternion assay_quaternion_slerp(assay_quaternion from, assay_quaternion to, float share) {
    const double signed_cosine = dot(from, to), cosine = fabs(signed_cosine);
    const double side = signed_cosine < 0 ? -1 : 1;
    const double nearly_parallel = 1 - 1e-5; // the chord is then the arc, to a float's precision
    if (cosine > nearly_parallel)
        return assay_quaternion_normalize(mix(from, 1 - (double)share, to, side * share));
    const double sine = sqrt(1 - cosine * cosine);
    const assay_sin_cos turned = assay_sin_cos_radians(assay_atan2(sine, cosine) * share);
    return mix(from, turned.cos - cosine * turned.sin / sine, to, side * turned.sin / sine);
}

assay_quaternion assay_quaternion_between(assay_vec3 from, assay_vec3 to) {
    from = assay_vec3_normalize(from);
    to = assay_vec3_normalize(to);
    assay_vec3 axis = assay_vec3_cross(from, to);
    const float halfway = 1 + assay_vec3_dot(from, to), opposite = 1e-6f;
    if (halfway < opposite) // any perpendicular axis will do
        axis = fabsf(from.x) > fabsf(from.z) ? (assay_vec3){-from.y, from.x, 0}
                                             : (assay_vec3){0, -from.z, from.y};
    return assay_quaternion_normalize((assay_quaternion){axis.x, axis.y, axis.z, halfway});
}
