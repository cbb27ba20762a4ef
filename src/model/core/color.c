// Colours in linear light, and the default material.
#include "model/color.h"

#include "base/common.h"

static uint8_t to_byte(double unit) {
    return (uint8_t)(ASSAY_CLAMP(unit, 0, 1) * 255 + 0.5);
}

static uint8_t to_srgb(float linear) {
    return to_byte(linear <= 0.0031308f ? 12.92 * linear
                                        : 1.055 * assay_pow(linear, 1 / 2.4) - 0.055);
}

static float from_srgb(uint8_t byte) {
    const double unit = byte / 255.0;
    return (float)(unit <= 0.04045 ? unit / 12.92 : assay_pow((unit + 0.055) / 1.055, 2.4));
}

assay_color assay_color_from_linear(const float linear[4]) {
    return (assay_color){to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2]),
                         to_byte(linear[3])};
}

void assay_color_to_linear(assay_color color, float linear[4]) {
    linear[0] = from_srgb(color.r);
    linear[1] = from_srgb(color.g);
    linear[2] = from_srgb(color.b);
    linear[3] = (float)color.a / 255;
}

assay_affine assay_uv_matrix(const assay_uv_transform *transform) {
    return assay_affine_compose(transform->offset, (float)(transform->radians * (-180 / ASSAY_PI)),
                                transform->scale);
}

assay_model_material assay_model_material_default(void) {
    assay_model_material material = {
        .base_color = {1, 1, 1, 1},
        .alpha_cutoff = 0.5f,
        .emissive_strength = 1,
        .metallic = 1,
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .ior = 1.5f,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .glossiness = 1,
        .clearcoat_normal_scale = 1,
        .film_ior = 1.3f,
        .thinnest_film = 100,
        .thickest_film = 400,
        .attenuation_color = {1, 1, 1},
        .diffuse_transmission_color = {1, 1, 1},
    };
    for (int role = 0; role < ASSAY_ROLE_COUNT; role++) {
        material.transforms[role] = assay_uv_identity();
        material.textures[role].texture = ASSAY_MODEL_NONE;
    }
    return material;
}
