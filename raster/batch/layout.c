/// Derives from the format table how each image of a target is cached.
#include "batch/layout.h"

static const uint32_t opaque_alpha = 0xff000000u;

static const raster_image *image_of(const raster_target *target, uint32_t layer) {
    if (layer < RASTER_MAX_COLOR_TARGETS)
        return &target->colors[layer];
    return layer == RASTER_LAYER_DEPTH ? &target->depth : &target->stencil;
}

/// Caches the formats whose channels are bytes, in order or with red and blue swapped.
static void describe_color(raster_layer *layer, const raster_format_info *info) {
    if (info->kind != RASTER_KIND_UNORM || info->luminance || info->size > sizeof(uint32_t))
        return;
    layer->swaps_red_and_blue = info->channels[0].shift == 16;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t byte = layer->swaps_red_and_blue && i % 2 == 0 ? 2 - i : i;
        const raster_channel channel = info->channels[i];
        if (channel.bits == 0)
            continue;
        if (channel.bits != 8 || channel.shift != 8 * byte)
            return;
        layer->mask |= 0xffu << (8 * i);
    }
    layer->cached = true;
    layer->size = info->size;
    layer->fill = opaque_alpha & ~layer->mask;
}

static void describe_field(raster_layer *layer, raster_channel channel) {
    layer->cached = true;
    layer->offset = (uint8_t)(channel.shift / 32 * sizeof(uint32_t));
    layer->size = (uint8_t)ASSAY_MIN(layer->texel_size, sizeof(uint32_t));
    layer->shift = channel.shift % 32;
    layer->mask = (uint32_t)((UINT64_C(1) << channel.bits) - 1);
}

void raster_layout_init(raster_layout *layout, const raster_target *target) {
    *layout = (raster_layout){
        .area = {0, 0, (int32_t)target->width, (int32_t)target->height},
        .columns = (target->width + RASTER_TILE_SIZE - 1) / RASTER_TILE_SIZE,
        .rows = (target->height + RASTER_TILE_SIZE - 1) / RASTER_TILE_SIZE,
        .samples = 1,
    };
    for (uint32_t i = 0; i < RASTER_LAYER_COUNT; i++) {
        const raster_image *image = image_of(target, i);
        if (!image->texels)
            continue;
        const raster_format_info *info = raster_format_describe(image->format);
        raster_layer *layer = &layout->layers[i];
        *layer = (raster_layer){
            .image = *image, .texel_size = info->size, .is_shared = info->depth && info->stencil};
        if (i == RASTER_LAYER_DEPTH) {
            describe_field(layer, info->channels[RASTER_CHANNEL_DEPTH]);
            layout->depth_scale = info->kind == RASTER_KIND_FLOAT ? 0.0f : (float)layer->mask;
        } else if (i == RASTER_LAYER_STENCIL) {
            describe_field(layer, info->channels[RASTER_CHANNEL_STENCIL]);
        } else {
            describe_color(layer, info);
            layer->has_kernel = info->kind != RASTER_KIND_SHARED_EXPONENT && !info->luminance &&
                                info->size != 3 && info->size != 12;
        }
        layout->samples = (uint32_t)image->samples;
        layout->present |= 1u << i;
        layout->cached |= (uint32_t)layer->cached << i;
    }
}

bool raster_layout_matches(const raster_layout *layout, const raster_target *target) {
    if (layout->area.x1 != (int32_t)target->width || layout->area.y1 != (int32_t)target->height)
        return false;
    for (uint32_t i = 0; i < RASTER_LAYER_COUNT; i++) {
        const raster_image *ours = &layout->layers[i].image, *theirs = image_of(target, i);
        if (ours->texels != theirs->texels)
            return false;
        if (ours->texels &&
            (ours->format != theirs->format || ours->samples != theirs->samples ||
             ours->row_pitch != theirs->row_pitch || ours->sample_pitch != theirs->sample_pitch))
            return false;
    }
    return true;
}
