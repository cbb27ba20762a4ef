// Says which texel a lookup is nearest to, for the probe. No pixel depends on it.
#include "base/common.h"
#include "raster/sample.h"

#include <math.h>

/// Rounds down. What is far away, or no number, stays within 32 bits with any offset.
static int32_t floor_of(float place) {
    const float far = 1 << 30;
    const int32_t whole = place > -far && place < far ? (int32_t)place : 0;
    return whole - (place < (float)whole);
}

static int32_t wrap(int32_t texel, int32_t size, raster_wrap mode) {
    if (mode == RASTER_WRAP_CLAMP)
        return ASSAY_CLAMP(texel, 0, size - 1);
    const int32_t period = mode == RASTER_WRAP_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return texel < size ? texel : period - 1 - texel;
}

/// Turns a direction into a place on a face, and returns the face.
static int32_t project(float place[3]) {
    const float x = place[0], y = place[1], z = place[2];
    const int axis = fabsf(x) >= fabsf(y) && fabsf(x) >= fabsf(z) ? 0
                     : fabsf(y) >= fabsf(z)                       ? 1
                                                                  : 2;
    const int32_t face = 2 * axis + (place[axis] < 0);
    const float faces[RASTER_CUBE_FACES][2] = {{-z, -y}, {z, -y}, {x, z},
                                               {x, -z},  {x, -y}, {-x, -y}};
    const float distance = fabsf(place[axis]);
    for (int at = 0; at < 2; at++)
        place[at] = (faces[face][at] / distance + 1) / 2;
    return face;
}

bool raster_locate_lookup(const raster_sampler *sampler, const raster_lookup *lookup, size_t lane,
                          bool is_fetch, int32_t place[4]) {
    const raster_texture_view *view = &sampler->view;
    const raster_scalar lod = lookup->lod ? lookup->lod[lane] : (raster_scalar){0};
    const bool names_level =
        lookup->lod_source == RASTER_LOD_EXPLICIT && sampler->state.mip_filter != RASTER_MIP_NONE;
    if (!view->images || (is_fetch && lod.u >= (uint32_t)view->level_count))
        return false;
    place[0] = is_fetch      ? lod.i
               : names_level ? wrap(floor_of(lod.f + 0.5f), view->level_count, RASTER_WRAP_CLAMP)
                             : 0;
    const bool is_cube = view->shape == RASTER_TEXTURE_CUBE;
    const raster_image *image = &view->images[place[0] * (is_cube ? RASTER_CUBE_FACES : 1)];
    const int32_t sizes[] = {image->width, image->height, image->layers};
    const int axes = view->shape == RASTER_TEXTURE_2D ? 2 : 3;
    float given[3] = {0};
    place[3] = 0;
    for (int axis = 0; axis < axes; axis++) {
        const raster_scalar value = lookup->coordinates[axis][lane];
        given[axis] = value.f;
        place[1 + axis] = (int32_t)(value.u + (uint32_t)lookup->offset[axis]);
        if (is_fetch && (uint32_t)place[1 + axis] >= (uint32_t)sizes[axis])
            return false;
    }
    if (is_fetch)
        return true;
    if (is_cube)
        place[3] = project(given);
    else if (view->shape == RASTER_TEXTURE_2D_ARRAY)
        place[3] = wrap(floor_of(given[2] + 0.5f), image->layers, RASTER_WRAP_CLAMP);
    for (int axis = 0; axis < (view->shape == RASTER_TEXTURE_3D ? 3 : 2); axis++)
        place[1 + axis] =
            wrap(floor_of(given[axis] * (float)sizes[axis]) + lookup->offset[axis], sizes[axis],
                 is_cube ? RASTER_WRAP_CLAMP : sampler->state.wrap[axis]);
    return true;
}
