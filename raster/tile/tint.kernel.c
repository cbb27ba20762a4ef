/// What a fused path does between the texel and the blend: the arithmetic of its raster_form.
#include "tile/colors.h"

/// Makes each byte that at bit `shifts[i]`, or leaves it that of `constant` if the shift is
/// negative.
static void move_bytes(const int32_t shifts[4], uint32_t constant, raster_colors *colors,
                       size_t lane_count) {
    vu32 by[4], kept[4];
    RASTER_UNROLL
    for (int i = 0; i < 4; i++) {
        by[i] = vu32_splat((uint32_t)shifts[i] % 32);
        kept[i] = vu32_splat(shifts[i] < 0 ? 0 : UINT8_MAX);
    }
    const raster_split_bytes fixed = raster_split(vu32_splat(constant));
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const vu32 texels = raster_join(raster_colors_load(colors, lane));
        vu32 bytes[4];
        RASTER_UNROLL
        for (int i = 0; i < 4; i++)
            bytes[i] = texels >> by[i] & kept[i];
        raster_colors_store(colors, lane,
                            (raster_split_bytes){fixed.even | (vu16)(bytes[0] | bytes[2] << 16),
                                                 fixed.odd | (vu16)(bytes[1] | bytes[3] << 16)});
    }
}

void ASSAY_KERNEL(raster_arrange_bytes)(const raster_sampler *sampler, raster_colors *colors,
                                        size_t lane_count) {
    int32_t shifts[4];
    uint32_t constant = 0;
    for (int i = 0; i < 4; i++) {
        const raster_swizzle from = sampler->view.swizzle[i];
        shifts[i] = from < RASTER_SWIZZLE_ZERO
                        ? sampler->format->channels[from - RASTER_SWIZZLE_RED].shift
                        : -1;
        constant |= from == RASTER_SWIZZLE_ONE ? 0xffu << 8 * i : 0;
    }
    move_bytes(shifts, constant, colors, lane_count);
}

static void swizzle(const raster_form *form, raster_colors *colors, size_t lane_count) {
    int32_t shifts[4];
    uint32_t constant = 0;
    for (int i = 0; i < 4; i++) {
        shifts[i] = form->swizzle[i] == RASTER_TEXEL_ONE ? -1 : 8 * form->swizzle[i];
        constant |= shifts[i] < 0 ? 0xffu << 8 * i : 0;
    }
    move_bytes(shifts, constant, colors, lane_count);
}

static void tint_bytes(uint32_t tint, raster_colors *colors, size_t lane_count) {
    const raster_split_bytes factors = raster_split(vu32_splat(tint));
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES)
        raster_colors_store(colors, lane, raster_scale(raster_colors_load(colors, lane), factors));
}

ASSAY_INLINE void tint_floats(raster_tint tint, bool premultiplies, bool tints_after,
                              raster_colors *colors, size_t lane_count) {
    for (size_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const raster_split_bytes texels = raster_colors_load(colors, lane);
        vf32 color[4];
        RASTER_UNROLL
        for (int i = 3; i >= 0; i--) {
            color[i] = raster_split_to_unit(texels, i) * tint.before[i];
            if (premultiplies && i < 3)
                color[i] *= color[3];
        }
        RASTER_UNROLL
        for (int i = 0; i < 4; i++)
            color[i] = tints_after ? color[i] * tint.after[i] : color[i];
        raster_colors_store(colors, lane,
                            raster_quantize_color(color[0], color[1], color[2], color[3]));
    }
}

void ASSAY_KERNEL(raster_apply_tint)(const raster_form *form, const raster_primitive *primitive,
                                     raster_colors *colors, size_t lane_count) {
    const raster_tint *tint = raster_primitive_tint(primitive);
    if (form->swizzled && form->textured)
        swizzle(form, colors, lane_count);
    if (primitive->flags & RASTER_PRIMITIVE_BYTE_TINT) {
        if (tint->bytes != UINT32_MAX)
            tint_bytes(tint->bytes, colors, lane_count);
    } else if (form->premultiplies) {
        tint_floats(*tint, true, true, colors, lane_count);
    } else if (form->tints_after) {
        tint_floats(*tint, false, true, colors, lane_count);
    } else {
        tint_floats(*tint, false, false, colors, lane_count);
    }
}

void ASSAY_KERNEL(raster_fill_solid)(const raster_form *form, const raster_primitive *primitive,
                                     raster_colors *colors, size_t lane_count) {
    raster_colors_store(colors, 0, raster_split(vu32_splat(UINT32_MAX)));
    ASSAY_KERNEL(raster_apply_tint)(form, primitive, colors, ASSAY_LANES);
    const raster_split_bytes color = raster_colors_load(colors, 0);
    for (size_t lane = ASSAY_LANES; lane < lane_count; lane += ASSAY_LANES)
        raster_colors_store(colors, lane, color);
}
