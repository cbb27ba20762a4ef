// The core's asset types: plain files, images, and textures made of images.
#include "loader.h"

#include "assay/image.h"
#include "base/file.h"

static assay_status load_file(const assay_asset_source *source, void **resource) {
    *resource = (void *)source;
    return ASSAY_OK;
}

const assay_asset_type assay_file_asset = {.id = ASSAY_FILE_ASSET, .load = load_file};

static assay_status load_image(const assay_asset_source *source, void **resource) {
    assay_image *image = ASSAY_NEW(assay_image);
    if (!image)
        return assay_fail_memory(source->error);
    const assay_status status =
        assay_image_decode(source->bytes, source->size, image, source->error);
    if (status == ASSAY_OK)
        *resource = image;
    else
        assay_free(image);
    return status;
}

static void unload_image(const assay_asset_source *source, void *image) {
    (void)source;
    assay_image_destroy(image);
    assay_free(image);
}

const assay_asset_type assay_image_asset = {
    .id = ASSAY_IMAGE_ASSET,
    .suffixes = (const char *const[]){".png", ".jpg", ".jpeg", ".gif", ".bmp", NULL},
    .load = load_image,
    .unload = unload_image,
};

static assay_status load_texture(const assay_asset_source *source, void **resource) {
    assay_image image = {0};
    ASSAY_TRY(assay_image_decode(source->bytes, source->size, &image, source->error));
    const assay_texture_desc desc = {
        .label = assay_path_name(source->path),
        .width = image.width,
        .height = image.height,
        .pixels = image.pixels,
    };
    assay_texture *texture = ASSAY_NEW(assay_texture);
    const assay_status status = texture ? assay_texture_create(source->resources, &desc, texture)
                                        : assay_fail_memory(source->error);
    assay_image_destroy(&image);
    if (status == ASSAY_OK)
        *resource = texture;
    else
        assay_free(texture);
    return status;
}

static void unload_texture(const assay_asset_source *source, void *texture) {
    assay_texture_destroy(source->resources, *(assay_texture *)texture);
    assay_free(texture);
}

const assay_asset_type assay_texture_asset = {
    .id = "texture",
    .load = load_texture,
    .unload = unload_texture,
};
