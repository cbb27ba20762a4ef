// glTF's textures: their images and samplers.
#include "gltf.h"

#include "assay/image.h"

enum {
    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_NEAREST_MIPMAP_NEAREST = 9984,
    GLTF_LINEAR_MIPMAP_NEAREST = 9985,
    GLTF_NEAREST_MIPMAP_LINEAR = 9986,
    GLTF_LINEAR_MIPMAP_LINEAR = 9987,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648
};

static assay_status read_image(assay_gltf *file, assay_value index, assay_model_texture *texture) {
    assay_value image;
    assay_gltf_bytes bytes;
    uint32_t stride;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "images"), &image));
    const assay_value view = assay_value_member(image, "bufferView");
    ASSAY_TRY(assay_gltf_given(view)
                  ? assay_gltf_view(file, view, &bytes, &stride)
                  : assay_gltf_uri(file, assay_value_member(image, "uri"), &bytes));
    assay_image decoded;
    ASSAY_TRY(assay_value_blame(
        image, assay_image_decode(bytes.data, bytes.size, &decoded, file->source->error)));
    const size_t size = (size_t)decoded.width * decoded.height * 4;
    uint8_t *pixels;
    const assay_status status = assay_gltf_allocate(file, image, size, 1, &pixels);
    if (status == ASSAY_OK)
        *texture = (assay_model_texture){decoded.width, decoded.height,
                                         memcpy(pixels, decoded.pixels, size)};
    assay_image_destroy(&decoded);
    return status;
}

static assay_model_wrap wrap_of(uint32_t code) {
    return code == GLTF_CLAMP_TO_EDGE     ? ASSAY_MODEL_WRAP_CLAMP
           : code == GLTF_MIRRORED_REPEAT ? ASSAY_MODEL_WRAP_MIRROR
                                          : ASSAY_MODEL_WRAP_REPEAT;
}

/// Without a code, the texture is minified as it is magnified, through mipmaps.
static void set_minification(uint32_t code, assay_model_texture *texture) {
    texture->no_mipmaps = code == GLTF_NEAREST || code == GLTF_LINEAR;
    if (!texture->no_mipmaps &&
        (code < GLTF_NEAREST_MIPMAP_NEAREST || code > GLTF_LINEAR_MIPMAP_LINEAR))
        return;
    const bool blends_texels = code == GLTF_LINEAR || code == GLTF_LINEAR_MIPMAP_NEAREST ||
                               code == GLTF_LINEAR_MIPMAP_LINEAR;
    const bool blends_levels =
        code == GLTF_NEAREST_MIPMAP_LINEAR || code == GLTF_LINEAR_MIPMAP_LINEAR;
    texture->min_filter = blends_texels ? ASSAY_MODEL_MINIFY_LINEAR : ASSAY_MODEL_MINIFY_NEAREST;
    texture->mipmap_filter = blends_levels ? ASSAY_MODEL_MINIFY_LINEAR : ASSAY_MODEL_MINIFY_NEAREST;
}

static assay_status read_sampler(const assay_gltf *file, assay_value index,
                                 assay_model_texture *texture) {
    assay_value sampler;
    uint32_t magnify = 0, minify = 0, wrap_s = 0, wrap_t = 0;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "samplers"), &sampler));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(sampler, "magFilter", UINT, &magnify));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(sampler, "minFilter", UINT, &minify));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(sampler, "wrapS", UINT, &wrap_s));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(sampler, "wrapT", UINT, &wrap_t));
    texture->nearest = magnify == GLTF_NEAREST;
    set_minification(minify, texture);
    texture->wrap_x = wrap_of(wrap_s);
    texture->wrap_y = wrap_of(wrap_t);
    return ASSAY_OK;
}

assay_status assay_gltf_texture(assay_gltf *file, assay_value index, int32_t *found) {
    assay_value object;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "textures"), &object));
    const assay_value source = assay_value_member(object, "source");
    *found = ASSAY_MODEL_NONE;
    if (!assay_gltf_given(source))
        return assay_gltf_refuse_sole_extension(object, "image");
    uint32_t *number = &file->texture_numbers[object.index];
    if (*number == 0) {
        assay_model_texture texture;
        const assay_value sampler = assay_value_member(object, "sampler");
        ASSAY_TRY(read_image(file, source, &texture));
        if (assay_gltf_given(sampler))
            ASSAY_TRY(read_sampler(file, sampler, &texture));
        if (!ASSAY_PUSH(&file->textures, texture))
            return assay_fail_memory(file->source->error);
        *number = (uint32_t)file->textures.count;
    }
    *found = (int32_t)*number - 1;
    return ASSAY_OK;
}
