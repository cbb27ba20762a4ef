// Copies a rectangle of one image to a rectangle of another, scaling and mirroring.
#include "base/float_state.h"
#include "texture/channel.h"
#include "texture/codec.h"

#include <math.h>

/// Texels written at a time, through lanes on the stack.
enum {
    CHUNK = 64
};

/// Maps the texels of the destination onto the source, along one axis.
typedef struct mapping {
    double to_origin, from_origin, scale;
    int32_t from_size;
    int32_t begin, end; ///< The texels of the destination that are written.
} mapping;

/// Where a linear filter stands on one axis of the source.
typedef struct taps {
    int32_t index[2];
    float weight;
} taps;

/// Where the centre of a texel of the destination falls in the source.
static double map(const mapping *axis, int32_t to) {
    return axis->from_origin + (to + 0.5 - axis->to_origin) * axis->scale;
}

static bool maps_inside(const mapping *axis, int32_t to) {
    return map(axis, to) >= 0 && map(axis, to) < axis->from_size;
}

/// Each argument but the last is a pair: where a span starts, and where it ends.
static mapping map_axis(const int32_t to[2], const int32_t from[2], const int32_t clip[2],
                        int32_t from_size) {
    if (to[0] == to[1] || from[0] == from[1] || clip[0] >= clip[1])
        return (mapping){0};
    const int mirrored = to[1] < to[0];
    mapping axis = {
        .to_origin = to[0],
        .from_origin = from[0],
        .scale = ((double)from[1] - from[0]) / ((double)to[1] - to[0]),
        .from_size = from_size,
        .begin = clamp_int(to[mirrored], clip[0], clip[1]),
        .end = clamp_int(to[!mirrored], clip[0], clip[1]),
    };
    while (axis.begin < axis.end && !maps_inside(&axis, axis.begin))
        axis.begin++;
    while (axis.begin < axis.end && !maps_inside(&axis, axis.end - 1))
        axis.end--;
    return axis;
}

static taps place_taps(const mapping *axis, int32_t to) {
    const double position = map(axis, to) - 0.5;
    const int32_t first = (int32_t)floor(position);
    const int32_t last = axis->from_size - 1;
    return (taps){{clamp_int(first, 0, last), clamp_int(first + 1, 0, last)},
                  (float)(position - first)};
}

/// Copies `count` texels of row `y`, from the given columns, into a run in the source's format.
static void pick_texels(const raster_image *from, const int32_t *columns, int32_t y, size_t count,
                        uint8_t *run) {
    const size_t size = raster_format_describe(from->format)->size;
    const uint8_t *row = raster_image_texel(from, 0, y, 0);
    for (size_t i = 0; i < count; i++) {
        if (from->samples > 1) {
            const raster_image one =
                raster_image_crop(from, (raster_box){columns[i], y, 0, 1, 1, 1});
            raster_image resolved = one;
            resolved.texels = run + i * size;
            raster_image_copy(&resolved, &one);
        } else if (size == sizeof(uint32_t)) {
            memcpy(run + i * size, row + (size_t)columns[i] * size, sizeof(uint32_t));
        } else {
            memcpy(run + i * size, row + (size_t)columns[i] * size, size);
        }
    }
}

static void blit_nearest(const raster_codec *codec, const raster_blit *blit, const mapping axes[2],
                         int32_t x, int32_t y, size_t count, uint8_t *out) {
    int32_t columns[CHUNK];
    uint8_t run[CHUNK * RASTER_MAX_TEXEL_SIZE];
    for (size_t i = 0; i < count; i++)
        columns[i] = (int32_t)map(&axes[0], x + (int32_t)i);
    pick_texels(blit->from, columns, (int32_t)map(&axes[1], y), count, run);
    raster_convert_with(codec, blit->to->format, out, blit->from->format, run, count);
}

static float lerp(float a, float b, float weight) {
    return weight == 0 || a == b ? a : a + (b - a) * weight;
}

static void blit_linear(const raster_codec *codec, const raster_blit *blit, const mapping axes[2],
                        int32_t x, int32_t y, size_t count, uint8_t *out) {
    const taps rows = place_taps(&axes[1], y);
    int32_t columns[2][CHUNK];
    float weights[CHUNK];
    for (size_t i = 0; i < count; i++) {
        const taps placed = place_taps(&axes[0], x + (int32_t)i);
        columns[0][i] = placed.index[0];
        columns[1][i] = placed.index[1];
        weights[i] = placed.weight;
    }
    raster_scalar corners[4][4][CHUNK]; // By corner, channel and texel.
    for (int corner = 0; corner < 4; corner++) {
        uint8_t run[CHUNK * RASTER_MAX_TEXEL_SIZE];
        raster_scalar(*lanes)[CHUNK] = corners[corner];
        raster_scalar *const channels[4] = {lanes[0], lanes[1], lanes[2], lanes[3]};
        pick_texels(blit->from, columns[corner % 2], rows.index[corner / 2], count, run);
        codec->decode(blit->from->format, run, count, channels);
    }
    for (int c = 0; c < 4; c++) {
        for (size_t i = 0; i < count; i++) {
            corners[0][c][i].f =
                lerp(lerp(corners[0][c][i].f, corners[1][c][i].f, weights[i]),
                     lerp(corners[2][c][i].f, corners[3][c][i].f, weights[i]), rows.weight);
        }
    }
    const raster_scalar *const mixed[4] = {corners[0][0], corners[0][1], corners[0][2],
                                           corners[0][3]};
    codec->encode(blit->to->format, mixed, count, out);
}

static void blit_row(const raster_codec *codec, const raster_blit *blit, const mapping axes[2],
                     int32_t y, const uint8_t *mask) {
    const size_t size = raster_format_describe(blit->to->format)->size;
    for (int32_t x = axes[0].begin; x < axes[0].end; x += CHUNK) {
        const size_t count = (size_t)clamp_int(axes[0].end - x, 0, CHUNK);
        uint8_t *to = raster_image_texel(blit->to, x, y, 0);
        uint8_t unmasked[CHUNK * RASTER_MAX_TEXEL_SIZE];
        (blit->linear ? blit_linear : blit_nearest)(codec, blit, axes, x, y, count,
                                                    mask ? unmasked : to);
        for (size_t i = 0; mask && i < count * size; i++)
            to[i] ^= (to[i] ^ unmasked[i]) & mask[i % size];
    }
}

static void copy_unscaled(const raster_codec *codec, const raster_blit *blit,
                          const mapping axes[2]) {
    raster_box box = {.x = axes[0].begin,
                      .y = axes[1].begin,
                      .width = axes[0].end - axes[0].begin,
                      .height = axes[1].end - axes[1].begin,
                      .layers = 1};
    const raster_image to = raster_image_crop(blit->to, box);
    box.x = (int32_t)map(&axes[0], box.x);
    box.y = (int32_t)map(&axes[1], box.y);
    const raster_image from = raster_image_crop(blit->from, box);
    raster_copy_with(codec, &to, &from);
}

static void blit_mapped(const raster_codec *codec, const raster_blit *blit, const mapping axes[2]) {
    uint8_t mask[RASTER_MAX_TEXEL_SIZE];
    uint8_t whole[RASTER_MAX_TEXEL_SIZE];
    raster_format_write_mask(blit->to->format, blit->channel_set, mask);
    raster_format_write_mask(blit->to->format, ~0U, whole);
    const bool is_masked = memcmp(mask, whole, sizeof mask) != 0;
    if (!is_masked && axes[0].scale == 1 && axes[1].scale == 1) {
        copy_unscaled(codec, blit, axes);
        return;
    }
    for (int32_t y = axes[1].begin; y < axes[1].end; y++)
        blit_row(codec, blit, axes, y, is_masked ? mask : NULL);
}

void raster_blit_with(const raster_codec *codec, const raster_blit *blit) {
    const assay_float_state saved = assay_float_state_enter();
    const raster_corners to = blit->to_corners;
    const raster_corners from = blit->from_corners;
    const int32_t clip_x[2] = {clamp_int(blit->clip.x0, 0, blit->to->width),
                               clamp_int(blit->clip.x1, 0, blit->to->width)};
    const int32_t clip_y[2] = {clamp_int(blit->clip.y0, 0, blit->to->height),
                               clamp_int(blit->clip.y1, 0, blit->to->height)};
    const mapping axes[2] = {
        map_axis((int32_t[]){to.x0, to.x1}, (int32_t[]){from.x0, from.x1}, clip_x,
                 blit->from->width),
        map_axis((int32_t[]){to.y0, to.y1}, (int32_t[]){from.y0, from.y1}, clip_y,
                 blit->from->height),
    };
    if (axes[0].begin < axes[0].end && axes[1].begin < axes[1].end)
        blit_mapped(codec, blit, axes);
    assay_float_state_leave(saved);
}
