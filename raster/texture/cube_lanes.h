// The faces of a cube, a vector of lanes at a time. For the sampling kernels.
#pragma once

#include "base/lanes.h"

/// The face that a direction points at. Ties go to z, then y.
ASSAY_INLINE vi32 face_of(const vf32 direction[3]) {
    const vf32 x = vf32_abs(direction[0]), y = vf32_abs(direction[1]), z = vf32_abs(direction[2]);
    return vi32_select((z >= x) & (z >= y), 4 - (direction[2] < 0),
                       vi32_select(y >= x, 2 - (direction[1] < 0), -(direction[0] < 0)));
}

/// A face, as what turning a vector to it or from it needs.
typedef struct face_axes {
    vi32 on_x, on_y;
    vu32 sign; ///< The sign bit of the outward axis.
} face_axes;

/// Those of a face.
ASSAY_INLINE face_axes axes_of(vi32 face) {
    return (face_axes){face < 2, (face >> 1) == 1, (vu32)face << 31};
}

/// `value`, negated on a face that looks down its axis.
ASSAY_INLINE vf32 signed_by(face_axes face, vf32 value) {
    return (vf32)((vu32)value ^ face.sign);
}

/// Turns a direction or its gradient into the face's s, t and outward axis.
ASSAY_INLINE void turn_to_face(face_axes face, vf32 vector[3]) {
    const vf32 x = vector[0], y = vector[1], z = vector[2];
    vector[0] = vf32_select(face.on_y, x, signed_by(face, vf32_select(face.on_x, -z, x)));
    vector[1] = vf32_select(face.on_y, signed_by(face, z), -y);
    vector[2] = signed_by(face, vf32_select(face.on_x, x, vf32_select(face.on_y, y, z)));
}

/// Turns it back.
ASSAY_INLINE void turn_from_face(face_axes face, vf32 vector[3]) {
    const vf32 s = vector[0], t = vector[1], out = vector[2];
    vector[0] = vf32_select(face.on_y, s, signed_by(face, vf32_select(face.on_x, out, s)));
    vector[1] = vf32_select(face.on_y, signed_by(face, out), -t);
    vector[2] = signed_by(face, vf32_select(face.on_x, -s, vf32_select(face.on_y, t, out)));
}

/// Moves each texel that lies just past an edge of its face onto the neighbouring face, and returns
/// the faces. In half texels from the cube's centre, a texel is its own direction.
ASSAY_INLINE vi32 cross_edges(vi32 face, vi32 size, vi32 *x, vi32 *y) {
    vf32 direction[3] = {vf32_from_int(2 * *x + 1 - size), vf32_from_int(2 * *y + 1 - size),
                         vf32_from_int(size)};
    turn_from_face(axes_of(face), direction);
    const vi32 neighbour = face_of(direction), zero = {0};
    turn_to_face(axes_of(neighbour), direction);
    *x = vi32_min(vi32_max((vi32_truncate_in_range(direction[0]) + size) >> 1, zero), size - 1);
    *y = vi32_min(vi32_max((vi32_truncate_in_range(direction[1]) + size) >> 1, zero), size - 1);
    return neighbour;
}
