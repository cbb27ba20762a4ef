// glTF's materials, as far as base colour goes, with their textures.
#include "gltf.h"

#include "assay/image.h"

enum {
    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648
};

static uint8_t to_byte(double unit) {
    return (uint8_t)(ASSAY_CLAMP(unit, 0, 1) * 255 + 0.5);
}

static uint8_t to_srgb(float linear) {
    return to_byte(linear <= 0.0031308f ? 12.92 * linear
                                        : 1.055 * assay_pow(linear, 1 / 2.4) - 0.055);
}

assay_color assay_gltf_color(const float linear[4]) {
    return (assay_color){to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2]),
                         to_byte(linear[3])};
}

static assay_status read_image(assay_gltf *file, assay_value index, assay_model_texture *texture) {
    assay_value image;
    assay_gltf_bytes bytes;
    uint32_t stride;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "images"), &image));
    const assay_value view = assay_value_member(image, "bufferView");
    ASSAY_TRY(assay_value_exists(view)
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
    texture->no_mipmaps = minify == GLTF_NEAREST || minify == GLTF_LINEAR;
    texture->wrap_x = wrap_of(wrap_s);
    texture->wrap_y = wrap_of(wrap_t);
    return ASSAY_OK;
}

static assay_status find_texture(assay_gltf *file, assay_value index, int32_t *found) {
    assay_value object;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "textures"), &object));
    uint32_t *number = &file->texture_numbers[object.index];
    if (*number == 0) {
        assay_model_texture texture;
        const assay_value sampler = assay_value_member(object, "sampler");
        ASSAY_TRY(read_image(file, assay_value_member(object, "source"), &texture));
        if (assay_value_exists(sampler))
            ASSAY_TRY(read_sampler(file, sampler, &texture));
        if (!ASSAY_PUSH(&file->textures, texture))
            return assay_fail_memory(file->source->error);
        *number = (uint32_t)file->textures.count;
    }
    *found = (int32_t)*number - 1;
    return ASSAY_OK;
}

static assay_value extension_of(assay_value object, const char *name) {
    return assay_value_member(assay_value_member(object, "extensions"), name);
}

static assay_status read_mapping(assay_value reference, assay_gltf_mapping *mapping) {
    const assay_value transform = extension_of(reference, "KHR_texture_transform");
    assay_vec2 offset = {0, 0}, scale = {1, 1};
    float radians = 0;
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(reference, "texCoord", UINT, &mapping->set));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(transform, "texCoord", UINT, &mapping->set));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(transform, "offset", VEC2, &offset));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(transform, "scale", VEC2, &scale));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(transform, "rotation", FLOAT, &radians));
    mapping->transform = assay_affine_compose(offset, (float)(radians * (-180 / ASSAY_PI)), scale);
    return ASSAY_OK;
}

assay_status assay_gltf_material(assay_gltf *file, assay_value index, assay_surface *surface,
                                 assay_gltf_mapping *mapping) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    *surface = (assay_surface){{255, 255, 255, 255}, ASSAY_MODEL_NONE, .alpha_cutoff = 0.5f};
    *mapping = (assay_gltf_mapping){0, assay_affine_identity()};
    if (!assay_value_exists(index))
        return ASSAY_OK;
    assay_value material;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "materials"), &material));
    const assay_value metal = assay_value_member(material, "pbrMetallicRoughness");
    float factor[4] = {1, 1, 1, 1};
    int alpha_mode = ASSAY_ALPHA_MODE_OPAQUE;
    if (assay_value_exists(metal))
        ASSAY_TRY(assay_value_require(metal, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(assay_gltf_floats(metal, "baseColorFactor", 4, factor));
    ASSAY_TRY(assay_gltf_choice(assay_value_member(material, "alphaMode"), alpha_modes, false,
                                &alpha_mode));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(material, "alphaCutoff", FLOAT, &surface->alpha_cutoff));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(material, "doubleSided", BOOL, &surface->double_sided));
    surface->color = assay_gltf_color(factor);
    surface->alpha_mode = (assay_alpha_mode)alpha_mode;
    surface->unlit = assay_value_exists(extension_of(material, "KHR_materials_unlit"));

    const assay_value reference = assay_value_member(metal, "baseColorTexture");
    if (!assay_value_exists(reference))
        return ASSAY_OK;
    ASSAY_TRY(read_mapping(reference, mapping));
    return find_texture(file, assay_value_member(reference, "index"), &surface->texture);
}
