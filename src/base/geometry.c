// Affine transforms and matrices.
#include "assay/math.h"

#include <math.h>

assay_affine assay_affine_compose(assay_vec2 position, float degrees, assay_vec2 scale) {
    const assay_sin_cos angle = assay_sin_cos_degrees(degrees);
    const float sine = (float)angle.sin, cosine = (float)angle.cos;
    return (assay_affine){cosine * scale.x, sine * scale.x, 0.0f - sine * scale.y,
                          cosine * scale.y, position.x,     position.y};
}

bool assay_affine_invert(assay_affine transform, assay_affine *inverse) {
    const double a = transform.a, b = transform.b, c = transform.c, d = transform.d;
    const double determinant = a * d - b * c;
    if (determinant == 0 || !isfinite(determinant))
        return false;
    *inverse = (assay_affine){
        .a = (float)(d / determinant),
        .b = (float)(-b / determinant),
        .c = (float)(-c / determinant),
        .d = (float)(a / determinant),
        .tx = (float)((c * transform.ty - d * transform.tx) / determinant),
        .ty = (float)((b * transform.tx - a * transform.ty) / determinant),
    };
    return true;
}

// What a column of a transform makes of an interval.
static inline assay_bounds span(float x, float y, float low, float high) {
    return assay_bounds_union((assay_bounds){x * low, y * low, x * low, y * low},
                              (assay_bounds){x * high, y * high, x * high, y * high});
}

// Rounding keeps order, so the extremes of the terms add up to those of the corners.
assay_bounds assay_bounds_transform(assay_affine transform, assay_bounds bounds) {
    if (assay_bounds_is_empty(bounds))
        return assay_bounds_empty();
    const assay_bounds x = span(transform.a, transform.b, bounds.min_x, bounds.max_x);
    const assay_bounds y = span(transform.c, transform.d, bounds.min_y, bounds.max_y);
    return (assay_bounds){x.min_x + y.min_x + transform.tx, x.min_y + y.min_y + transform.ty,
                          x.max_x + y.max_x + transform.tx, x.max_y + y.max_y + transform.ty};
}

assay_mat4 assay_mat4_multiply(const assay_mat4 *left, const assay_mat4 *right) {
    assay_mat4 product;
    for (int column = 0; column < 4; column++) {
        const float *by = &right->m[column * 4];
        for (int row = 0; row < 4; row++)
            product.m[column * 4 + row] = left->m[row] * by[0] + left->m[4 + row] * by[1] +
                                          left->m[8 + row] * by[2] + left->m[12 + row] * by[3];
    }
    return product;
}
