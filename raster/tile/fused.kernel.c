/// The fused path: interpolates, samples, tints and blends a vector of quads in registers.
///
/// It is made of the general path's own steps, less those that its form shows to change nothing.
#include "tile/blend8.h"

/// What a primitive's colour comes from, kept apart from memory that the writes could alias.
typedef struct fused_source {
    const raster_primitive *primitive;
    const raster_form *form;
    raster_image image;
    raster_wrap wrap_x, wrap_y;
} fused_source;

ASSAY_INLINE vu32 swizzle(const raster_form *form, vu32 texels) {
    vu32 swizzled = {0};
    for (int i = 0; i < 4; i++) {
        const int from = form->swizzle[i];
        const vu32 byte = from == RASTER_TEXEL_ONE ? vu32_splat(UINT8_MAX) : texels >> (8 * from);
        swizzled |= (byte & UINT8_MAX) << (8 * i);
    }
    return swizzled;
}

ASSAY_INLINE vu32 apply_tint(const raster_form *form, const raster_tint *tint, vu32 texels) {
    vf32 color[4];
    for (int i = 0; i < 4; i++)
        color[i] = raster_byte_to_unit(texels, 8 * i) * tint->before[i];
    for (int i = 0; form->premultiplies && i < 3; i++)
        color[i] *= color[3];
    for (int i = 0; form->tints_after && i < 4; i++)
        color[i] *= tint->after[i];
    return raster_pack_color(color);
}

ASSAY_INLINE void draw_textured(raster_tile *tile, const fused_source *source, uint32_t count,
                                raster_filter filter, raster_wrap wrap_x, raster_wrap wrap_y) {
    const raster_primitive *primitive = source->primitive;
    const raster_frame frame = raster_frame_at(tile, primitive->origin_x, primitive->origin_y);
    const raster_writer writer = raster_writer_for(tile, 0);
    const bool swizzled = source->form->swizzled;
    const bool tinted = !(primitive->flags & RASTER_PRIMITIVE_UNTINTED);
    for (uint32_t i = 0; i < count; i += RASTER_VECTOR_QUADS) {
        const raster_places places = raster_locate(raster_spread(tile->quads + i), frame);
        const vf32 u = raster_evaluate(primitive, RASTER_CHANNEL_U, places);
        const vf32 v = raster_evaluate(primitive, RASTER_CHANNEL_V, places);
        vu32 colors = filter == RASTER_FILTER_LINEAR
                          ? raster_join(raster_bilinear_rgba8(&source->image, wrap_x, wrap_y, u, v))
                          : raster_nearest_rgba8(&source->image, wrap_x, wrap_y, u, v);
        if (ASSAY_UNLIKELY(swizzled))
            colors = swizzle(source->form, colors);
        if (tinted)
            colors = apply_tint(source->form, raster_primitive_tint(primitive), colors);
        raster_write_colors(&writer, tile->quads + i, count - i, colors);
    }
}

static void draw_solid(raster_tile *tile, const raster_primitive *primitive,
                       const raster_form *form, uint32_t count) {
    const raster_writer writer = raster_writer_for(tile, 0);
    const vu32 colors = apply_tint(form, raster_primitive_tint(primitive), vu32_splat(UINT32_MAX));
    for (uint32_t i = 0; i < count; i += RASTER_VECTOR_QUADS)
        raster_write_colors(&writer, tile->quads + i, count - i, colors);
}

void ASSAY_KERNEL(raster_draw_fused)(raster_tile *tile, const raster_primitive *primitive,
                                     uint32_t count) {
    const raster_draw_state *draw = &tile->command->draw;
    const raster_form *form =
        &draw->pipeline->fusion.forms[primitive->flags >> RASTER_PRIMITIVE_FORM_SHIFT];
    if (!form->textured) {
        draw_solid(tile, primitive, form, count);
        return;
    }
    const raster_sampler *sampler = draw->bindings.samplers[primitive->sampler];
    const fused_source source = {primitive, form, sampler->view.images[0], sampler->state.wrap[0],
                                 sampler->state.wrap[1]};
    const raster_filter filter = sampler->state.mag_filter;
    const raster_wrap clamp = RASTER_WRAP_CLAMP;
    if (source.wrap_x != clamp || source.wrap_y != clamp)
        draw_textured(tile, &source, count, filter, source.wrap_x, source.wrap_y);
    else if (filter == RASTER_FILTER_LINEAR)
        draw_textured(tile, &source, count, RASTER_FILTER_LINEAR, clamp, clamp);
    else
        draw_textured(tile, &source, count, RASTER_FILTER_NEAREST, clamp, clamp);
}
