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

assay_bounds assay_bounds_transform(assay_affine transform, assay_bounds bounds) {
    assay_bounds result = assay_bounds_empty();
    if (assay_bounds_is_empty(bounds))
        return result;
    for (int corner = 0; corner < 4; corner++) {
        const assay_vec2 local = {corner & 1 ? bounds.max_x : bounds.min_x,
                                  corner & 2 ? bounds.max_y : bounds.min_y};
        const assay_vec2 point = assay_affine_apply(transform, local);
        result = assay_bounds_union((assay_bounds){point.x, point.y, point.x, point.y}, result);
    }
    return result;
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
