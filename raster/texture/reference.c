// Sampling in plain C, a lane at a time. This file defines the bits; the kernels reproduce them.
#include "texture/channel.h"
#include "texture/lookup.h"

#include <math.h>

enum {
    QUAD = 4
};

/// The stored channels of a texel. While normalized bytes are being filtered they are integers.
typedef struct texel {
    raster_scalar channels[4];
} texel;

/// One lane's lookup, with a cube's direction already projected onto its face.
typedef struct probe {
    const raster_sampler *sampler;
    const int32_t *offset;
    unsigned *notes; ///< NULL unless the lane is live and the texture partly written.
    bool is_bytes;
    bool compares;
    float reference;
    int32_t face;
    float at[3];
    float gradients[2][3]; ///< Along x, then y.
} probe;

/// Where a filter stands on one axis: between texel `index`, not yet wrapped, and the next.
typedef struct tap {
    int32_t index;
    float weight;
} tap;

// Cube faces

/// Where a face's s, t and outward axis come from: a component of the direction, and its sign.
static const struct {
    int8_t component[3], sign[3];
} face_axes[RASTER_CUBE_FACES] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/// Ties go to z, then y.
static int32_t face_of(const float direction[3]) {
    const float x = fabsf(direction[0]);
    const float y = fabsf(direction[1]);
    const float z = fabsf(direction[2]);
    const int32_t lesser_axis = y >= x ? 1 : 0;
    const int32_t axis = z >= x && z >= y ? 2 : lesser_axis;
    return 2 * axis + (direction[axis] < 0);
}

static void turn_to_face(int32_t face, float vector[3]) {
    const float given[3] = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++)
        vector[i] = given[face_axes[face].component[i]] * (float)face_axes[face].sign[i];
}

static void project_onto_cube(probe *lane) {
    lane->face = face_of(lane->at);
    turn_to_face(lane->face, lane->at);
    turn_to_face(lane->face, lane->gradients[0]);
    turn_to_face(lane->face, lane->gradients[1]);
    for (int axis = 0; axis < 2; axis++) {
        const float slope = lane->at[axis] / lane->at[2];
        lane->at[axis] = clamp_float(slope * 0.5f + 0.5f, 0, 1);
        for (int i = 0; i < 2; i++) {
            float *gradient = lane->gradients[i];
            gradient[axis] = (gradient[axis] - slope * gradient[2]) / lane->at[2] * 0.5f;
        }
    }
}

/// Moves a texel that lies just past one edge of `face` onto the neighbouring face, which it
/// returns. In half texels from the cube's centre, that texel is its own direction.
static int32_t cross_edge(int32_t face, int32_t size, int32_t *x, int32_t *y) {
    const int32_t on_face[3] = {2 * *x + 1 - size, 2 * *y + 1 - size, size};
    float direction[3] = {0};
    for (int i = 0; i < 3; i++)
        direction[face_axes[face].component[i]] = (float)(on_face[i] * face_axes[face].sign[i]);
    const int32_t neighbour = face_of(direction);
    turn_to_face(neighbour, direction);
    *x = clamp_int(((int32_t)direction[0] + size) / 2, 0, size - 1);
    *y = clamp_int(((int32_t)direction[1] + size) / 2, 0, size - 1);
    return neighbour;
}

// Texels

static float compare(const probe *lane, float depth) {
    const unsigned ordering = (lane->reference < depth ? RASTER_SHADOW_LESS : 0U) |
                              (lane->reference == depth ? RASTER_SHADOW_EQUAL : 0U) |
                              (lane->reference > depth ? RASTER_SHADOW_GREATER : 0U);
    return ordering & lane->sampler->state.compare_set ? 1.0f : 0.0f;
}

static bool is_live(const raster_lookup *lookup, size_t index) {
    return index < lookup->count && (!lookup->live || lookup->live[index].u);
}

/// The note for a read of one of the view's images.
static unsigned note_for(const raster_sampler *sampler, size_t image) {
    const size_t faces = (size_t)faces_of(sampler);
    return sampler->view.unwritten_faces[image / faces] >> image % faces & 1 ? RASTER_NOTE_UNWRITTEN
                                                                             : 0;
}

static texel read_texel(const probe *lane, const raster_image *image, int32_t x, int32_t y,
                        int32_t z) {
    if (lane->notes)
        *lane->notes |= note_for(lane->sampler, (size_t)(image - lane->sampler->view.images));
    const uint8_t *bytes = raster_image_texel(image, x, y, z);
    texel value;
    if (lane->is_bytes) {
        for (int c = 0; c < 4; c++)
            value.channels[c].i = bytes[lane->sampler->format->channels[c].shift / 8];
        return value;
    }
    raster_format_decode_texel(image->format, bytes, value.channels);
    if (lane->compares)
        value.channels[0].f = compare(lane, value.channels[0].f);
    return value;
}

static texel read_across_edge(const probe *lane, const raster_image *image, int32_t x, int32_t y) {
    const int32_t face = cross_edge(lane->face, image->width, &x, &y);
    return read_texel(lane, image + (face - lane->face), x, y, 0);
}

/// Past a corner of a cube there is no texel: it is the mean of the three that meet there.
static texel read_seamless(const probe *lane, const raster_image *image, int32_t x, int32_t y) {
    const int32_t inside_x = clamp_int(x, 0, image->width - 1);
    const int32_t inside_y = clamp_int(y, 0, image->width - 1);
    if (x == inside_x && y == inside_y)
        return read_texel(lane, image, x, y, 0);
    if (x == inside_x || y == inside_y)
        return read_across_edge(lane, image, x, y);

    texel mean = read_texel(lane, image, inside_x, inside_y, 0);
    const texel beside = read_across_edge(lane, image, x, inside_y);
    const texel above = read_across_edge(lane, image, inside_x, y);
    for (int c = 0; c < 4; c++) {
        raster_scalar *channel = &mean.channels[c];
        if (lane->is_bytes)
            channel->i = (channel->i + beside.channels[c].i + above.channels[c].i + 1) / 3;
        else
            channel->f = (channel->f + beside.channels[c].f + above.channels[c].f) / 3;
    }
    return mean;
}

static int32_t wrap_index(const probe *lane, int axis, int32_t index, int32_t size) {
    const raster_wrap wrap = lane->sampler->state.wrap[axis];
    index += lane->offset[axis];
    if (wrap == RASTER_WRAP_CLAMP)
        return clamp_int(index, 0, size - 1);
    const int32_t period = wrap == RASTER_WRAP_MIRROR ? 2 * size : size;
    const int32_t within = (index % period + period) % period;
    return within < size ? within : period - 1 - within;
}

static texel read_wrapped(const probe *lane, const raster_image *image, int32_t x, int32_t y,
                          int32_t z) {
    if (is_seamless(lane->sampler))
        return read_seamless(lane, image, x, y);
    return read_texel(lane, image, wrap_index(lane, 0, x, image->width),
                      wrap_index(lane, 1, y, image->height), z);
}

// Filters

static float reduce(const probe *lane, int axis) {
    const float at = lane->at[axis];
    switch (lane->sampler->state.wrap[axis]) {
    case RASTER_WRAP_REPEAT: return clamp_float(at - floorf(at), 0, 1);
    case RASTER_WRAP_MIRROR: return clamp_float(at - 2 * floorf(at * 0.5f), 0, 2);
    default: return clamp_float(at, -RASTER_CLAMP_REACH, RASTER_CLAMP_REACH);
    }
}

static tap place_tap(const probe *lane, int axis, int32_t size, bool linear) {
    const float at = reduce(lane, axis);
    if (!linear) {
        const int32_t index = (int32_t)floorf(at * (float)size);
        return (tap){is_seamless(lane->sampler) ? clamp_int(index, 0, size - 1) : index, 0};
    }
    float position = at * (float)size - 0.5f;
    if (lane->is_bytes) {
        const int32_t subtexels =
            (int32_t)floorf(at * (float)(size * RASTER_SUBTEXELS) + 0.5f) - RASTER_SUBTEXELS / 2;
        position = (float)subtexels / RASTER_SUBTEXELS;
    }
    return (tap){(int32_t)floorf(position), position - floorf(position)};
}

/// Equal values blend to themselves, and a texel with no weight has no effect, even if infinite.
static texel blend(const probe *lane, texel a, texel b, float weight) {
    const int32_t steps = (int32_t)(weight * RASTER_SUBTEXELS);
    for (int c = 0; c < 4 && weight != 0; c++) {
        raster_scalar *mixed = &a.channels[c];
        const raster_scalar other = b.channels[c];
        if (lane->is_bytes)
            mixed->i = (mixed->i * (RASTER_SUBTEXELS - steps) + other.i * steps + 128) >> 8;
        else if (mixed->f != other.f)
            mixed->f += (other.f - mixed->f) * weight;
    }
    return a;
}

static texel filter_row(const probe *lane, const raster_image *image, tap x, int32_t y, int32_t z) {
    const texel first = read_wrapped(lane, image, x.index, y, z);
    if (x.weight == 0)
        return first;
    return blend(lane, first, read_wrapped(lane, image, x.index + 1, y, z), x.weight);
}

static texel filter_layer(const probe *lane, const raster_image *image, tap x, tap y, int32_t z) {
    const texel first = filter_row(lane, image, x, y.index, z);
    if (y.weight == 0)
        return first;
    return blend(lane, first, filter_row(lane, image, x, y.index + 1, z), y.weight);
}

static texel filter_level(const probe *lane, int32_t level, raster_filter filter) {
    const raster_texture_view *view = &lane->sampler->view;
    const raster_image *image = &view->images[level * faces_of(lane->sampler) + lane->face];
    const bool linear = filter == RASTER_FILTER_LINEAR;
    const tap x = place_tap(lane, 0, image->width, linear);
    const tap y = place_tap(lane, 1, image->height, linear);
    if (view->shape != RASTER_TEXTURE_3D) {
        const float layer = clamp_float(lane->at[2] + 0.5f, 0, (float)(image->layers - 1));
        return filter_layer(lane, image, x, y, (int32_t)layer);
    }
    const tap z = place_tap(lane, 2, image->layers, linear);
    const texel front =
        filter_layer(lane, image, x, y, wrap_index(lane, 2, z.index, image->layers));
    if (z.weight == 0)
        return front;
    const int32_t behind = wrap_index(lane, 2, z.index + 1, image->layers);
    return blend(lane, front, filter_layer(lane, image, x, y, behind), z.weight);
}

/// `lod` is in 256ths of a level.
static texel filter_levels(const probe *lane, int32_t lod) {
    const raster_sampler_state *state = &lane->sampler->state;
    if (lod == 0)
        return filter_level(lane, 0, state->mag_filter);
    if (state->mip_filter == RASTER_MIP_NONE)
        return filter_level(lane, 0, state->min_filter);

    lod = clamp_int(lod, 0, (lane->sampler->view.level_count - 1) * RASTER_SUBTEXELS);
    if (state->mip_filter == RASTER_MIP_NEAREST) {
        const int32_t nearest = (lod + RASTER_SUBTEXELS / 2 - 1) / RASTER_SUBTEXELS;
        return filter_level(lane, nearest, state->min_filter);
    }
    const texel fine = filter_level(lane, lod / RASTER_SUBTEXELS, state->min_filter);
    if (lod % RASTER_SUBTEXELS == 0)
        return fine;
    return blend(lane, fine, filter_level(lane, lod / RASTER_SUBTEXELS + 1, state->min_filter),
                 (float)(lod % RASTER_SUBTEXELS) / RASTER_SUBTEXELS);
}

static texel filter(const probe *lane, int32_t lod) {
    texel value = filter_levels(lane, lod);
    for (int c = 0; c < 4 && lane->is_bytes; c++)
        value.channels[c].f = (float)value.channels[c].i * RASTER_BYTE_TO_UNIT;
    return value;
}

/// The mean of `count` probes, spread evenly along `line`.
static texel filter_along(const probe *lane, int32_t lod, const float line[2], int32_t count) {
    texel sum = {0};
    for (int32_t i = 0; i < count; i++) {
        const float along = ((float)i + 0.5f) / (float)count - 0.5f;
        probe moved = *lane;
        moved.at[0] += line[0] * along;
        moved.at[1] += line[1] * along;
        const texel value = filter(&moved, lod);
        for (int c = 0; c < 4; c++)
            sum.channels[c].f += value.channels[c].f;
    }
    for (int c = 0; c < 4; c++)
        sum.channels[c].f /= (float)count;
    return sum;
}

// Level of detail

static float squared_texels(const probe *lane, const float gradient[3]) {
    const raster_image *base = lane->sampler->view.images;
    const float x = gradient[0] * (float)base->width;
    const float y = gradient[1] * (float)base->height;
    const float z = gradient[2] * (float)base->layers;
    const float flat = x * x + y * y;
    const float sum = lane->sampler->view.shape == RASTER_TEXTURE_3D ? flat + z * z : flat;
    return clamp_float(sum, 1 / FOOTPRINT_LIMIT, FOOTPRINT_LIMIT);
}

static float log2_of(float value) {
    const int32_t exponent = ((raster_scalar){.f = value}.i >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS;
    const float mantissa = value * power_of_two(-exponent) - 1;
    return (float)exponent + LOG2_OF_MANTISSA(mantissa);
}

static int32_t quantize_lod(const raster_sampler_state *state, float lod) {
    const float clamped = clamp_float(lod, state->min_lod, state->max_lod);
    return clamped > state->magnify_up_to ? (int32_t)(clamped * RASTER_SUBTEXELS + 0.5f) : 0;
}

static texel filter_footprint(const probe *lane, float bias) {
    const raster_sampler_state *state = &lane->sampler->state;
    const float lengths[2] = {squared_texels(lane, lane->gradients[0]),
                              squared_texels(lane, lane->gradients[1])};
    const int major = lengths[0] > lengths[1] ? 0 : 1;
    if (state->max_anisotropy == 1)
        return filter(lane, quantize_lod(state, 0.5f * log2_of(lengths[major]) + bias));

    const float ratio = sqrtf(lengths[major] / clamp_float(lengths[!major], 1, FOOTPRINT_LIMIT));
    const int32_t count =
        (int32_t)(clamp_float(ratio, 1, state->max_anisotropy) + raster_probe_rounding(state));
    const float lod = 0.5f * log2_of(lengths[major] / (float)(count * count)) + bias;
    return filter_along(lane, quantize_lod(state, lod), lane->gradients[major], count);
}

// Lookups

static void read_gradients(const raster_lookup *lookup, size_t index, probe *lane) {
    for (int axis = 0; axis < gradients_of(lane->sampler); axis++) {
        if (lookup->lod_source == RASTER_LOD_GRADIENTS) {
            lane->gradients[0][axis] = lookup->gradient_x[axis][index].f;
            lane->gradients[1][axis] = lookup->gradient_y[axis][index].f;
        } else {
            const raster_scalar *quad = lookup->coordinates[axis] + index / QUAD * QUAD;
            lane->gradients[0][axis] = quad[1].f - quad[0].f;
            lane->gradients[1][axis] = quad[2].f - quad[0].f;
        }
    }
}

static texel sample_lane(const raster_sampler *sampler, const raster_lookup *lookup, size_t index,
                         unsigned *notes) {
    probe lane = {
        .sampler = sampler,
        .offset = lookup->offset,
        .notes = sampler->is_partly_written && is_live(lookup, index) ? notes : NULL,
        .is_bytes = raster_format_is_bytes(sampler->format),
        .compares = sampler->state.compare && lookup->reference,
    };
    if (lane.compares) {
        const float given = lookup->reference[index].f;
        lane.reference =
            sampler->format->kind == RASTER_KIND_UNORM ? clamp_float(given, 0, 1) : given;
    }
    for (int axis = 0; axis < coordinates_of(sampler); axis++)
        lane.at[axis] = lookup->coordinates[axis][index].f;

    const bool has_footprint = sampler->needs_lod && lookup->lod_source != RASTER_LOD_EXPLICIT;
    if (has_footprint)
        read_gradients(lookup, index, &lane);
    if (sampler->view.shape == RASTER_TEXTURE_CUBE)
        project_onto_cube(&lane);

    const float lod = lookup->lod ? lookup->lod[index].f : 0;
    return has_footprint ? filter_footprint(&lane, lod)
                         : filter(&lane, quantize_lod(&sampler->state, lod));
}

static void store_result(const raster_sampler *sampler, const raster_lookup *lookup, size_t index,
                         const texel *value) {
    for (int c = 0; c < 4; c++) {
        const raster_swizzle swizzle = sampler->view.swizzle[c];
        if (!lookup->results[c])
            continue;
        if (!value || swizzle == RASTER_SWIZZLE_ZERO)
            lookup->results[c][index].u = 0;
        else if (swizzle == RASTER_SWIZZLE_ONE)
            lookup->results[c][index] = format_one(sampler->format);
        else
            lookup->results[c][index] = value->channels[swizzle - RASTER_SWIZZLE_RED];
    }
}

unsigned raster_reference_sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    // A result may overwrite a coordinate that the rest of its quad still needs.
    for (size_t quad = 0; quad < lookup->count; quad += QUAD) {
        texel values[QUAD];
        for (size_t i = 0; i < QUAD; i++)
            values[i] = sample_lane(sampler, lookup, quad + i, &notes);
        for (size_t i = 0; i < QUAD; i++)
            store_result(sampler, lookup, quad + i, &values[i]);
    }
    return notes;
}

static uint32_t fetched_level(const raster_lookup *lookup, size_t index) {
    return lookup->lod ? lookup->lod[index].u : 0;
}

/// The texel that a lane fetches, or NULL if there is none.
static const uint8_t *fetched_texel(const raster_sampler *sampler, const raster_lookup *lookup,
                                    size_t index) {
    const uint32_t level = fetched_level(lookup, index);
    if (level >= (uint32_t)sampler->view.level_count)
        return NULL;
    const raster_image *image = &sampler->view.images[level * (size_t)faces_of(sampler)];
    const int32_t size[3] = {image->width, image->height, image->layers};
    uint32_t at[3] = {0};
    for (int axis = 0; axis < coordinates_of(sampler); axis++) {
        at[axis] = lookup->coordinates[axis][index].u + (uint32_t)lookup->offset[axis];
        if (at[axis] >= (uint32_t)size[axis])
            return NULL;
    }
    return raster_image_texel(image, (int32_t)at[0], (int32_t)at[1], (int32_t)at[2]);
}

unsigned raster_reference_fetch(const raster_sampler *sampler, const raster_lookup *lookup) {
    unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    for (size_t index = 0; index < lookup->count; index++) {
        const uint8_t *bytes = fetched_texel(sampler, lookup, index);
        texel value;
        if (bytes)
            raster_format_decode_texel(sampler->view.images->format, bytes, value.channels);
        if (is_live(lookup, index))
            notes |=
                bytes ? note_for(sampler, fetched_level(lookup, index)) : RASTER_NOTE_OUT_OF_RANGE;
        store_result(sampler, lookup, index, bytes ? &value : NULL);
    }
    return notes;
}
