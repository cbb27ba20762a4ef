// Filters the texels of one image, a vector of lanes at a time. For the sampling kernel.
#pragma once

#include "texture/texel_lanes.h"

/// Where the lanes of one vector look.
typedef struct probes {
    vf32 at[3];
    vf32 reference;
    vi32 face;
} probes;

/// The two texels that a float filter reads along one axis, and the weight of the second.
typedef struct float_taps {
    vi32 first, second;
    vf32 weight;
} float_taps;

ASSAY_INLINE vu32 compare(unsigned compare_set, vf32 reference, vf32 depth) {
    const vi32 ordering = ((reference < depth) & RASTER_SHADOW_LESS) |
                          ((reference == depth) & RASTER_SHADOW_EQUAL) |
                          ((reference > depth) & RASTER_SHADOW_GREATER);
    return (vu32)((ordering & (int32_t)compare_set) != 0) & (vu32)vf32_splat(1);
}

static void read_compared(const job *work, const probes *lanes, const raster_image *image,
                          vi32 offsets, texels *out) {
    read_texels(work, image, offsets, out);
    if (work->compares) {
        out->words[0] =
            compare(work->sampler->state.compare_set, lanes->reference, (vf32)out->words[0]);
    }
}

/// Moves the floats of `mixed` toward those of `other`.
ASSAY_INLINE void blend_floats(const job *work, texels *mixed, const texels *other, vf32 weight) {
    FOR_EACH_CHANNEL(work->word_set) {
        const vf32 a = (vf32)mixed->words[c];
        const vf32 b = (vf32)other->words[c];
        mixed->words[c] = (vu32)vf32_select((weight != 0) & (a != b), a + (b - a) * weight, a);
    }
}

ASSAY_INLINE raster_axis axis_of(const job *work, int axis, int32_t size) {
    return (raster_axis){size, work->sampler->state.wrap[axis], work->lookup->offset[axis]};
}

/// The byte offset of each lane's layer, in anything but a 3D texture.
ASSAY_INLINE vi32 layer_offsets(const probes *lanes, const raster_image *image) {
    if (image->layers == 1)
        return vi32_splat(0);
    const vf32 layer = vf32_clamp(lanes->at[2] + 0.5f, 0, (float)(image->layers - 1));
    return vi32_truncate_in_range(layer) * (int32_t)image->layer_pitch;
}

static void filter_nearest(const job *work, const probes *lanes, const raster_image *image,
                           texels *out) {
    const vi32 x = raster_nearest_index(lanes->at[0], axis_of(work, 0, image->width));
    const vi32 y = raster_nearest_index(lanes->at[1], axis_of(work, 1, image->height));
    vi32 offsets = y * (int32_t)image->row_pitch + x * work->sampler->format->size;
    if (work->sampler->view.shape == RASTER_TEXTURE_3D) {
        offsets += raster_nearest_index(lanes->at[2], axis_of(work, 2, image->layers)) *
                   (int32_t)image->layer_pitch;
    } else {
        offsets += layer_offsets(lanes, image);
    }
    read_compared(work, lanes, image, offsets, out);
}

static vu32 filter_linear_bytes(const job *work, const probes *lanes, const raster_image *image) {
    const raster_wrap wrap_x = work->sampler->state.wrap[0];
    const int size_shift = work->sampler->format->size / 2;
    const raster_taps x = raster_linear_taps(lanes->at[0], axis_of(work, 0, image->width));
    const raster_taps y = raster_linear_taps(lanes->at[1], axis_of(work, 1, image->height));
    if (work->sampler->view.shape != RASTER_TEXTURE_3D) {
        const vi32 layers = layer_offsets(lanes, image);
        return raster_join(raster_filter_layer(image, layers, x, y, wrap_x, size_shift));
    }
    const raster_taps z = raster_linear_taps(lanes->at[2], axis_of(work, 2, image->layers));
    const int32_t pitch = (int32_t)image->layer_pitch;
    return raster_join(raster_lerp_bytes(
        raster_filter_layer(image, z.first * pitch, x, y, wrap_x, size_shift),
        raster_filter_layer(image, z.second * pitch, x, y, wrap_x, size_shift), z.weight));
}

/// The taps as byte offsets, for an axis whose texels are `pitch` bytes apart.
static float_taps place_float_taps(vf32 coordinate, raster_axis axis, size_t pitch) {
    const vf32 position = raster_reduce(coordinate, axis) * (float)axis.size - 0.5f;
    const vf32 whole = vf32_floor(position);
    const vi32 index = vi32_truncate_in_range(whole);
    return (float_taps){raster_wrap_index(index, axis) * (int32_t)pitch,
                        raster_wrap_index(index + 1, axis) * (int32_t)pitch, position - whole};
}

static void filter_float_layer(const job *work, const probes *lanes, const raster_image *image,
                               const float_taps taps[2], vi32 layers, texels *out) {
    const float_taps *x = &taps[0];
    const float_taps *y = &taps[1];
    texels beside;
    texels above;
    read_compared(work, lanes, image, layers + y->first + x->first, out);
    read_compared(work, lanes, image, layers + y->first + x->second, &beside);
    blend_floats(work, out, &beside, x->weight);
    read_compared(work, lanes, image, layers + y->second + x->first, &above);
    read_compared(work, lanes, image, layers + y->second + x->second, &beside);
    blend_floats(work, &above, &beside, x->weight);
    blend_floats(work, out, &above, y->weight);
}

static void filter_linear_floats(const job *work, const probes *lanes, const raster_image *image,
                                 texels *out) {
    const float_taps taps[2] = {
        place_float_taps(lanes->at[0], axis_of(work, 0, image->width), work->sampler->format->size),
        place_float_taps(lanes->at[1], axis_of(work, 1, image->height), image->row_pitch),
    };
    if (work->sampler->view.shape != RASTER_TEXTURE_3D) {
        filter_float_layer(work, lanes, image, taps, layer_offsets(lanes, image), out);
        return;
    }
    const float_taps z =
        place_float_taps(lanes->at[2], axis_of(work, 2, image->layers), image->layer_pitch);
    texels behind;
    filter_float_layer(work, lanes, image, taps, z.first, out);
    filter_float_layer(work, lanes, image, taps, z.second, &behind);
    blend_floats(work, out, &behind, z.weight);
}

/// Filters one image for every lane.
ASSAY_INLINE void filter_image(const job *work, const probes *lanes, const raster_image *image,
                               bool linear, texels *out) {
    if (!linear)
        filter_nearest(work, lanes, image, out);
    else if (work->is_bytes)
        out->words[0] = filter_linear_bytes(work, lanes, image);
    else
        filter_linear_floats(work, lanes, image, out);
}
