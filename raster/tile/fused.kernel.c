/// The fused path for any shape: samples, tints and blends a list of quads with no interpreter.
#include "tile/colors.h"

enum {
    CHUNK_QUADS = RASTER_LANES / RASTER_QUAD_PIXELS
};

/// The texture coordinates of a list of quads.
typedef struct mapping {
    const raster_quad *quads;
    raster_frame frame;
    const raster_form *form;
    raster_planes planes; ///< A copy, which no store can alias.
    raster_tint tint;     ///< Likewise.
} mapping;

ASSAY_INLINE raster_places coordinates_at(const mapping *map, size_t lane) {
    const raster_places places =
        raster_locate(raster_spread(map->quads + lane / RASTER_QUAD_PIXELS), map->frame);
    const vf32 u = raster_evaluate(&map->planes, RASTER_CHANNEL_U, places);
    const vf32 v = raster_evaluate(&map->planes, RASTER_CHANNEL_V, places);
    return (raster_places){raster_limit_coordinate(map->form, &map->tint, 0, u),
                           raster_limit_coordinate(map->form, &map->tint, 1, v)};
}

static void sample_clamped(const mapping *map, const raster_image *image, size_t lane_count,
                           raster_colors *restrict colors) {
    const raster_clamped_image clamped = raster_clamp_image(image, 2);
    raster_footprints footprints[RASTER_LANES / ASSAY_LANES];
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const raster_places at = coordinates_at(map, lane);
        footprints[lane / ASSAY_LANES] = raster_find_footprints(&clamped, at.x, at.y);
    }
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES)
        raster_colors_store(colors, lane,
                            raster_filter_footprints(&clamped, &footprints[lane / ASSAY_LANES]));
}

/// Any texture of bytes, by its sampler's own code. What that gives is whole bytes again.
static void sample_any(const mapping *map, const raster_sampler *sampler, size_t lane_count,
                       raster_colors *restrict colors) {
    _Alignas(vf32) raster_scalar lanes[4][RASTER_LANES];
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const raster_places at = coordinates_at(map, lane);
        vf32_store(lanes[0] + lane, at.x);
        vf32_store(lanes[1] + lane, at.y);
    }
    raster_sample(sampler, &(raster_lookup){.count = lane_count,
                                            .coordinates = {lanes[0], lanes[1]},
                                            .results = {lanes[0], lanes[1], lanes[2], lanes[3]}});
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES)
        raster_colors_store(
            colors, lane,
            raster_quantize_color(vf32_load(lanes[0] + lane), vf32_load(lanes[1] + lane),
                                  vf32_load(lanes[2] + lane), vf32_load(lanes[3] + lane)));
}

static void sample(const mapping *map, const raster_sampler *sampler, size_t lane_count,
                   raster_colors *restrict colors) {
    const raster_image *image = sampler->view.images;
    const raster_wrap wrap_x = sampler->state.wrap[0], wrap_y = sampler->state.wrap[1];
    const bool linear = sampler->state.mag_filter == RASTER_FILTER_LINEAR;
    if (!sampler->is_rgba8 || sampler->needs_lod) {
        sample_any(map, sampler, lane_count, colors);
        return;
    }
    if (linear && wrap_x == RASTER_WRAP_CLAMP && wrap_y == RASTER_WRAP_CLAMP) {
        sample_clamped(map, image, lane_count, colors);
        return;
    }
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const raster_places at = coordinates_at(map, lane);
        raster_colors_store(
            colors, lane,
            linear ? raster_bilinear_rgba8(image, wrap_x, wrap_y, at.x, at.y)
                   : raster_split(raster_nearest_rgba8(image, wrap_x, wrap_y, at.x, at.y)));
    }
}

void ASSAY_KERNEL(raster_draw_fused)(raster_tile *tile, const raster_primitive *primitive,
                                     uint32_t count) {
    const raster_form *form = raster_form_of(&tile->command->draw, primitive);
    mapping map = {tile->quads, raster_frame_at(tile, primitive->origin_x, primitive->origin_y),
                   form, primitive->planes[0], *raster_primitive_tint(primitive)};
    raster_colors colors;
    for (uint32_t done = 0; done < count; done += CHUNK_QUADS, map.quads += CHUNK_QUADS) {
        const raster_run run = {primitive, 0, ASSAY_MIN(count - done, (uint32_t)CHUNK_QUADS)};
        const size_t lane_count = (size_t)run.count * RASTER_QUAD_PIXELS;
        if (form->textured) {
            sample(&map, tile->command->draw.bindings.samplers[primitive->sampler], lane_count,
                   &colors);
            ASSAY_KERNEL(raster_apply_tint)(form, primitive, &colors, lane_count);
        } else if (done == 0) {
            ASSAY_KERNEL(raster_fill_solid)(form, primitive, &colors, lane_count);
        }
        ASSAY_KERNEL(raster_write_runs)(tile, 0, map.quads, &run, 1, &colors);
    }
}
