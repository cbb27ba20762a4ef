/// Finds overlaps between the memory that a caller is about to use and that of pending draws.
#include "context/hazards.h"

#include "assay/random.h"

size_t raster_image_extent(const raster_image *image) {
    if (!image->texels)
        return 0;
    return (size_t)(image->samples - 1) * image->sample_pitch +
           (size_t)(image->layers - 1) * image->layer_pitch +
           (size_t)(image->height - 1) * image->row_pitch +
           (size_t)image->width * raster_format_describe(image->format)->size;
}

bool raster_image_overlaps(const raster_image *image, const void *memory, size_t size) {
    const uintptr_t start = (uintptr_t)image->texels, other = (uintptr_t)memory;
    return start < other + size && other < start + raster_image_extent(image);
}

raster_image_span raster_view_images(const raster_texture_view *view) {
    const uint32_t faces = view->shape == RASTER_TEXTURE_CUBE ? RASTER_CUBE_FACES : 1;
    return (raster_image_span){view->images,
                               view->images ? (uint32_t)view->level_count * faces : 0};
}

bool raster_read_set_add(raster_read_set *set, raster_image_span view) {
    size_t slot = assay_random_mix((uintptr_t)view.images) % ASSAY_COUNT(set->table);
    for (; set->table[slot] != 0; slot = (slot + 1) % ASSAY_COUNT(set->table)) {
        const raster_image_span *held = &set->views[set->table[slot] - 1];
        if (held->images == view.images && held->count == view.count)
            return false;
    }
    set->views[set->count++] = view;
    set->table[slot] = (uint16_t)set->count;
    return true;
}

void raster_read_set_clear(raster_read_set *set) {
    if (set->count > 0)
        memset(set->table, 0, sizeof set->table);
    set->count = 0;
}

bool raster_read_set_overlaps(const raster_read_set *set, const void *memory, size_t size) {
    for (const raster_image_span *view = set->views; view < set->views + set->count; view++)
        for (uint32_t i = 0; i < view->count; i++)
            if (raster_image_overlaps(&view->images[i], memory, size))
                return true;
    return false;
}

bool raster_layout_overlaps(const raster_layout *layout, const void *memory, size_t size) {
    for (uint32_t left = layout->present; left != 0; left &= left - 1)
        if (raster_image_overlaps(&layout->layers[__builtin_ctz(left)].image, memory, size))
            return true;
    return false;
}
