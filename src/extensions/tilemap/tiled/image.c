// The textures of a map's images, which are files of their own or lie inside another.
#include "reader.h"

#include "assay/base64.h"
#include "assay/image.h"

#include <stdlib.h>
#include <string.h>

/// One image file makes one texture for each set of these.
typedef struct image_options {
    assay_color transparent; ///< its alpha says whether there is one
    uint32_t repeats;
} image_options;

static assay_status make_image(const assay_asset_source *source, const uint8_t *bytes, size_t size,
                               image_options options, tiled_image *made) {
    assay_image image;
    ASSAY_TRY(assay_image_decode(bytes, size, &image, source->error));
    assay_color *pixels = (assay_color *)image.pixels;
    for (size_t at = 0; options.transparent.a && at < (size_t)image.width * image.height; at++)
        if (memcmp(&pixels[at], &options.transparent, sizeof *pixels) == 0)
            pixels[at] = (assay_color){0};
    const assay_wrap wrap = options.repeats ? ASSAY_WRAP_REPEAT : ASSAY_WRAP_CLAMP;
    const assay_texture_desc desc = {source->path,
                                     image.width,
                                     image.height,
                                     .pixels = pixels,
                                     .filter = ASSAY_FILTER_NEAREST,
                                     .wrap_x = wrap,
                                     .wrap_y = wrap};
    made->frame = (assay_rect){0, 0, (float)image.width, (float)image.height};
    const assay_status status = assay_texture_create(source->resources, &desc, &made->texture);
    assay_image_destroy(&image);
    return status;
}

static assay_status load_image(const assay_asset_source *source, void **resource) {
    const image_options options =
        source->options ? *(const image_options *)source->options : (image_options){0};
    tiled_image *made = *resource = assay_asset_allocate(source, 1, sizeof *made);
    return made ? make_image(source, source->bytes, source->size, options, made)
                : ASSAY_ERROR_MEMORY;
}

static void unload_image(const assay_asset_source *source, void *resource) {
    assay_texture_destroy(source->resources, ((const tiled_image *)resource)->texture);
}

const assay_asset_type assay_tiled_image_asset = {.id = "tiled image",
                                                  .options_size = sizeof(image_options),
                                                  .load = load_image,
                                                  .unload = unload_image};

/// The texture goes with the application's registry, as the asset that holds the image does.
static assay_status decode_embedded(const assay_asset_source *source, const char *base64,
                                    size_t length, image_options options, tiled_image *image) {
    uint8_t *bytes = malloc(length + 1);
    size_t size = 0;
    assay_status status = bytes ? assay_base64_decode(base64, length, bytes, &size, source->error)
                                : assay_fail_memory(source->error);
    if (status == ASSAY_OK)
        status = make_image(source, bytes, size, options, image);
    free(bytes);
    return status;
}

static assay_status decode_uri(const assay_asset_source *source, const char *uri,
                               image_options options, tiled_image *image) {
    static const char marker[] = ";base64,";
    const char *data = strstr(uri, marker);
    if (!data)
        return assay_fail(source->error, ASSAY_ERROR_UNSUPPORTED, "the data is not in base64");
    data += strlen(marker);
    return decode_embedded(source, data, strlen(data), options, image);
}

assay_status assay_tiled_read_image(tiled_element owner, bool repeats, tiled_image *image) {
    const tiled_element holder = owner.xml ? assay_tiled_child(owner, "image") : owner;
    const char *key = owner.xml ? "source" : "image";
    image_options options = {.repeats = repeats};
    assay_asset_request request = {"", owner.source->path, assay_tiled_image_asset.id, &options};
    *image = (tiled_image){0};
    ASSAY_TRY(assay_tiled_string(holder, key, &request.path));
    ASSAY_TRY(
        assay_tiled_color(holder, owner.xml ? "trans" : "transparentcolor", &options.transparent));
    if (strncmp(request.path, "data:", strlen("data:")) == 0)
        return assay_tiled_blame(holder, key,
                                 decode_uri(owner.source, request.path, options, image));
    if (*request.path == '\0') {
        const tiled_xml *data = holder.xml ? assay_tiled_child(holder, "data").xml : NULL;
        return data ? assay_tiled_blame(holder, NULL,
                                        decode_embedded(owner.source, data->text, data->text_length,
                                                        options, image))
                    : ASSAY_OK;
    }
    void *loaded;
    ASSAY_TRY(assay_tiled_blame(holder, key,
                                assay_asset_load(owner.source->application, &request, &loaded)));
    *image = *(const tiled_image *)loaded;
    return ASSAY_OK;
}
