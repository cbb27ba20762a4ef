/// Shares the operations on whole images among the workers, a band of rows each: in a light frame,
/// resolving and reading back are much of the time.
#include "context/context.h"
#include "texture/codec.h"

/// Copying fewer pixels than this takes less time than another thread does to wake.
enum {
    PIXELS_PER_JOB = 1 << 16
};

typedef struct banded banded;

/// An operation that writes the rows of `to`.
struct banded {
    void (*run)(const banded *operation, int32_t first, int32_t end);
    const raster_image *to, *from;
    const raster_blit *blit;
    const raster_codec *codec;
    int32_t band_height;
};

static void run_band(void *user, uint32_t band, uint32_t thread) {
    (void)thread;
    const banded *operation = user;
    const int32_t first = (int32_t)band * operation->band_height;
    operation->run(operation, first,
                   ASSAY_MIN(first + operation->band_height, operation->to->height));
}

/// Whether no two rows of the views share a byte. The client's pitch may be shorter than its rows.
static bool rows_are_apart(const raster_image *to, const raster_image *from) {
    return to->row_pitch >= (size_t)to->width * raster_format_describe(to->format)->size &&
           !raster_image_overlaps(from, to->texels, raster_image_extent(to));
}

static void run_banded(raster_context *context, banded operation) {
    const raster_image *to = operation.to;
    if (to->width == 0 || to->height == 0)
        return;
    const bool is_shared = to->layers == 1 && rows_are_apart(to, operation.from);
    operation.codec =
        context->general_only ? &raster_plain_codec : ASSAY_KERNELS_FOR(raster_codec, context->isa);
    operation.band_height = is_shared ? PIXELS_PER_JOB / to->width : to->height;
    const int32_t band_count = (to->height + operation.band_height - 1) / operation.band_height;
    raster_workers_run(&context->workers, (uint32_t)band_count, run_band, &operation);
}

static void copy_rows(const banded *operation, int32_t first, int32_t end) {
    const raster_box box = {0, first, 0, operation->to->width, end - first, operation->to->layers};
    const raster_image to = raster_image_crop(operation->to, box);
    const raster_image from = raster_image_crop(operation->from, box);
    raster_copy_with(operation->codec, &to, &from);
}

void raster_copy(raster_context *context, const raster_image *to, const raster_image *from) {
    run_banded(context, (banded){copy_rows, to, from});
}

static void blit_rows(const banded *operation, int32_t first, int32_t end) {
    raster_blit part = *operation->blit;
    part.clip.y0 = ASSAY_MAX(part.clip.y0, first);
    part.clip.y1 = ASSAY_MIN(part.clip.y1, end);
    raster_blit_with(operation->codec, &part);
}

void raster_copy_scaled(raster_context *context, const raster_blit *blit) {
    run_banded(context, (banded){blit_rows, blit->to, blit->from, blit});
}

static void downsample_rows(const banded *operation, int32_t first, int32_t end) {
    raster_downsample_with(operation->codec, operation->to, operation->from, first, end);
}

void raster_downsample(raster_context *context, const raster_image *to, const raster_image *from) {
    run_banded(context, (banded){downsample_rows, to, from});
}
