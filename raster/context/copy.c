/// Shares the copy of a large image among the workers: in a light frame, readback is much of the
/// time.
#include "context/context.h"

/// Copying fewer pixels than this takes less time than another thread does to wake.
enum {
    PIXELS_PER_JOB = 1 << 16
};

typedef struct banded_copy {
    const raster_image *to, *from;
    int32_t band_height;
} banded_copy;

static void copy_band(void *user, uint32_t band, uint32_t thread) {
    (void)thread;
    const banded_copy *copy = user;
    raster_box box = {
        0, (int32_t)band * copy->band_height, 0, copy->to->width, 0, copy->to->layers};
    box.height = ASSAY_MIN(copy->band_height, copy->to->height - box.y);
    const raster_image to = raster_image_crop(copy->to, box);
    const raster_image from = raster_image_crop(copy->from, box);
    raster_image_copy(&to, &from);
}

/// Whether no two rows of the views share a byte. The client's pitch may be shorter than its rows.
static bool rows_are_apart(const raster_image *to, const raster_image *from) {
    return to->row_pitch >= (size_t)to->width * raster_format_describe(to->format)->size &&
           !raster_image_overlaps(from, to->texels, raster_image_extent(to));
}

void raster_copy(raster_context *context, const raster_image *to, const raster_image *from) {
    if (to->width == 0 || to->height == 0 || to->layers != 1 || !rows_are_apart(to, from)) {
        raster_image_copy(to, from);
        return;
    }
    banded_copy copy = {to, from, PIXELS_PER_JOB / to->width};
    const int32_t band_count = (to->height + copy.band_height - 1) / copy.band_height;
    raster_workers_run(&context->workers, (uint32_t)band_count, copy_band, &copy);
}
