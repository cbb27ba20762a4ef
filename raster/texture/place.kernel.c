// Finds the texels that a chunk of lanes reads in one level, with the arithmetic of reference.c.
#include "texture/cube_lanes.h"
#include "texture/filter_lanes.h"

/// What the loops need: a copy, which the compiler can see that no store changes. The usual
/// lookups get loops of their own, in which some of this is constant.
typedef struct placing {
    int32_t size[3];
    raster_wrap wrap[3];
    int32_t offset[3];
    int32_t texel_size;
    raster_texture_shape shape;
    bool is_seamless, is_bytes;
    level_choice level;
    probes lanes;
} placing;

ASSAY_INLINE placing placing_for(const job *work, const probes *lanes, const level_choice *level) {
    const raster_sampler *sampler = work->sampler;
    const raster_image *base = sampler->view.images;
    const raster_wrap *wrap = sampler->state.wrap;
    const int32_t *offset = work->lookup->offset;
    return (placing){{base->width, base->height, base->layers},
                     {wrap[0], wrap[1], wrap[2]},
                     {offset[0], offset[1], offset[2]},
                     sampler->format->size,
                     sampler->view.shape,
                     is_seamless(sampler),
                     work->is_bytes,
                     *level,
                     *lanes};
}

/// Whether both axes wrap in the same way, with no offset and one filter.
ASSAY_INLINE bool is_usual(const placing *how, raster_wrap wrap) {
    return how->wrap[0] == wrap && how->wrap[1] == wrap && !how->offset[0] && !how->offset[1] &&
           !how->level.is_linear;
}

/// Restates what is_usual found as constants.
ASSAY_INLINE placing as_usual(placing how, raster_wrap wrap, raster_texture_shape shape) {
    how.wrap[0] = how.wrap[1] = wrap;
    how.offset[0] = how.offset[1] = 0;
    how.level.is_linear = NULL;
    how.shape = shape;
    how.is_seamless &= shape == RASTER_TEXTURE_CUBE;
    return how;
}

/// Calls `loop(placing, out)`, in a copy that is specialised if the lookup is a usual one.
#define WITH_PLACING(loop, how, out)                                                               \
    ((how).shape == RASTER_TEXTURE_2D && is_usual(&(how), RASTER_WRAP_CLAMP)                       \
         ? loop(as_usual(how, RASTER_WRAP_CLAMP, RASTER_TEXTURE_2D), out)                          \
     : (how).shape == RASTER_TEXTURE_2D && is_usual(&(how), RASTER_WRAP_REPEAT)                    \
         ? loop(as_usual(how, RASTER_WRAP_REPEAT, RASTER_TEXTURE_2D), out)                         \
         : loop(how, out))

ASSAY_INLINE raster_axis axis_of(const placing *how, size_t vector, int axis) {
    const bool shrinks = how->level.levels && (axis < 2 || how->shape == RASTER_TEXTURE_3D);
    return (raster_axis){shrinks ? side_at(how->size[axis], how->level.levels[vector])
                                 : vi32_splat(how->size[axis]),
                         how->wrap[axis], how->offset[axis]};
}

/// Each lane's layer in an array.
ASSAY_INLINE vi32 layer_of(const placing *how, size_t vector) {
    return vi32_truncate_in_range(
        vf32_clamp(how->lanes.at[2][vector] + 0.5f, 0, (float)(how->size[2] - 1)));
}

ASSAY_INLINE void place_nearest(placing how, vi32 *restrict offsets) {
    for (size_t i = 0; i < how.lanes.count; i++) {
        const raster_axis along_x = axis_of(&how, i, 0), along_y = axis_of(&how, i, 1);
        vi32 row = raster_nearest_index(how.lanes.at[1][i], along_y);
        if (how.shape == RASTER_TEXTURE_3D)
            row += raster_nearest_index(how.lanes.at[2][i], axis_of(&how, i, 2)) * along_y.size;
        else if (how.shape == RASTER_TEXTURE_2D_ARRAY)
            row += layer_of(&how, i) * along_y.size;
        offsets[i] = (row * along_x.size + raster_nearest_index(how.lanes.at[0][i], along_x)) *
                     how.texel_size;
    }
}

void ASSAY_KERNEL(raster_place_nearest)(const job *work, const probes *lanes,
                                        const level_choice *level, vi32 *offsets) {
    const placing how = placing_for(work, lanes, level);
    WITH_PLACING(place_nearest, how, offsets);
}

/// Where a filter stands on one axis: between texel `index`, not yet wrapped, and the next.
typedef struct position {
    vi32 index, weight;
} position;

ASSAY_INLINE position linear_position(bool is_bytes, vf32 coordinate, raster_axis axis) {
    if (is_bytes) {
        const vi32 subtexels = raster_subtexel_position(coordinate, axis);
        return (position){subtexels >> RASTER_SUBTEXEL_BITS, subtexels & (RASTER_SUBTEXELS - 1)};
    }
    const vf32 exact = raster_reduce(coordinate, axis) * vf32_from_int(axis.size) - 0.5f;
    const vf32 whole = vf32_floor(exact);
    return (position){vi32_truncate_in_range(whole), (vi32)(exact - whole)};
}

/// A nearest filter among linear ones is one that stands on the centre of its texel.
ASSAY_INLINE position position_on(const placing *how, size_t vector, int number, raster_axis axis) {
    const vf32 coordinate = how->lanes.at[number][vector];
    const position linear = linear_position(how->is_bytes, coordinate, axis);
    if (ASSAY_LIKELY(!how->level.is_linear))
        return linear;
    const vi32 is_linear = how->level.is_linear[vector];
    vi32 nearest =
        raster_floor_scaled(raster_reduce(coordinate, axis) * vf32_from_int(axis.size), axis);
    if (how->is_seamless)
        nearest = vi32_min(nearest, axis.size - 1);
    return (position){vi32_select(is_linear, linear.index, nearest), linear.weight & is_linear};
}

/// Places the taps of a vector in which some lie past an edge of their cube's face.
static void place_across_edges(const vi32 first[2], vi32 size, int32_t texel_size, vi32 numbers,
                               vi32 faces, size_t vector, footprints *restrict out) {
    for (int tap = 0; tap < TAPS; tap++) {
        vi32 x = first[0] + tap % 2, y = first[1] + tap / 2;
        out->numbers[vector][tap] = numbers - faces + cross_edges(faces, size, &x, &y);
        out->offsets[vector][tap] = (y * size + x) * texel_size;
    }
    const vi32 is_right = first[0] == size - 1, is_above = first[1] == size - 1;
    const vi32 has_corner = ((first[0] < 0) | is_right) & ((first[1] < 0) | is_above);
    out->corners[vector] = (is_right & 1) | (is_above & 2) | ~has_corner;
    out->cornered |= (uint32_t)(vi32_mask_bits(has_corner) != 0) << vector;
    out->unpaired |= 1u << vector;
}

/// The first row of each lane's layer, or of the further one of the two in a 3D texture.
ASSAY_INLINE vi32 place_layers(const placing *how, size_t vector, vi32 height, vi32 pitch,
                               footprints *restrict out) {
    if (how->shape == RASTER_TEXTURE_2D_ARRAY)
        return layer_of(how, vector) * height;
    if (how->shape != RASTER_TEXTURE_3D)
        return vi32_splat(0);
    const raster_axis along_z = axis_of(how, vector, 2);
    const position z = position_on(how, vector, 2, along_z);
    const vi32 behind = raster_wrap_index(z.index + 1, along_z) * height;
    out->weights[2][vector] = z.weight;
    out->to_front[vector] = (raster_wrap_index(z.index, along_z) * height - behind) * pitch;
    return behind;
}

ASSAY_INLINE void place_vector(const placing *how, size_t vector, footprints *restrict out) {
    const raster_axis along_x = axis_of(how, vector, 0), along_y = axis_of(how, vector, 1);
    const position x = position_on(how, vector, 0, along_x),
                   y = position_on(how, vector, 1, along_y);
    const vi32 pitch = along_x.size * how->texel_size;
    const vi32 layer = place_layers(how, vector, along_y.size, pitch, out);
    const vi32 numbers = how->level.numbers ? how->level.numbers[vector] : vi32_splat(0);
    const vi32 is_scattered = numbers != QUAD_LANE(numbers, 0);
    vi32 *offsets = out->offsets[vector];
    out->weights[0][vector] = x.weight;
    out->weights[1][vector] = y.weight;

    // Most vectors lie clear of the edges, and nothing has to wrap.
    const vi32 column = x.index + along_x.offset, row = y.index + along_y.offset;
    const vi32 is_at_edge =
        (column | row | (along_x.size - 2 - column) | (along_y.size - 2 - row)) < 0;
    if (ASSAY_LIKELY(!vi32_mask_bits(is_at_edge | is_scattered))) {
        offsets[0] = (layer + row) * pitch + column * how->texel_size;
        offsets[2] = offsets[0] + pitch;
        return;
    }
    if (how->is_seamless && vi32_mask_bits(is_at_edge)) {
        place_across_edges((const vi32[]){x.index, y.index}, along_x.size, how->texel_size, numbers,
                           how->lanes.faces[vector], vector, out);
        return;
    }
    const vi32 left = raster_wrap_index(x.index, along_x);
    const vi32 right = raster_wrap_index(x.index + 1, along_x);
    RASTER_UNROLL
    for (int32_t tap = 0; tap < TAPS; tap++) {
        offsets[tap] = (layer + raster_wrap_index(y.index + tap / 2, along_y)) * pitch +
                       (tap % 2 ? right : left) * how->texel_size;
        out->numbers[vector][tap] = numbers;
    }
    // Equal texels mix to themselves, so a clamped tap may as well have no weight.
    out->weights[0][vector] = x.weight & (left != right);
    out->unpaired |= (uint32_t)(vi32_mask_bits(((vu32)(right - left) > 1) | is_scattered) != 0)
                     << vector;
}

ASSAY_INLINE void place_linear(placing how, footprints *restrict out) {
    for (size_t i = 0; i < how.lanes.count; i++)
        place_vector(&how, i, out);
}

void ASSAY_KERNEL(raster_place_linear)(const job *work, const probes *lanes,
                                       const level_choice *level, footprints *out) {
    const placing how = placing_for(work, lanes, level);
    out->unpaired = out->cornered = 0;
    if (how.is_seamless && is_usual(&how, RASTER_WRAP_CLAMP))
        place_linear(as_usual(how, RASTER_WRAP_CLAMP, RASTER_TEXTURE_CUBE), out);
    else
        WITH_PLACING(place_linear, how, out);
}
