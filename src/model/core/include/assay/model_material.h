/// What a model's surfaces are made of, and how they are lit. The numbers mean what they do in
/// glTF 2 and its material extensions. Colours are in linear light.
#pragma once

#include "assay/math.h"

enum {
    /// The parent of a root bone, and any other index that names nothing.
    ASSAY_MODEL_NONE = -1,
    /// The most sets of texture coordinates of one geometry.
    ASSAY_MODEL_MAX_COORDINATE_SETS = 4,
    /// The most lights of a model.
    ASSAY_MODEL_MAX_LIGHTS = 48,
};

/// How a model is shaded.
typedef enum assay_lighting {
    /// One Lambert term over ambient light, on sRGB values. It reflects nothing, so of a material
    /// it shows only the base colour and what is emitted.
    ASSAY_LIGHTING_SIMPLE,
    /// The metallic-roughness model in linear light, with all of a material, and the model's
    /// lights.
    ASSAY_LIGHTING_PHYSICAL,
} assay_lighting;

/// What physical lighting does with light that is brighter than white.
typedef enum assay_tone_mapping {
    ASSAY_TONE_MAPPING_NONE,    ///< cuts each channel off
    ASSAY_TONE_MAPPING_NEUTRAL, ///< rolls it off, by Khronos' PBR Neutral curve
} assay_tone_mapping;

/// What a texture is to a material, and the channels that are read. Each scales its factor.
typedef enum assay_texture_role {
    ASSAY_ROLE_BASE_COLOR,                 ///< sRGB, and alpha
    ASSAY_ROLE_EMISSIVE,                   ///< sRGB
    ASSAY_ROLE_METALLIC_ROUGHNESS,         ///< blue and green
    ASSAY_ROLE_NORMAL,                     ///< a direction in tangent space
    ASSAY_ROLE_OCCLUSION,                  ///< red
    ASSAY_ROLE_SPECULAR,                   ///< alpha
    ASSAY_ROLE_SPECULAR_COLOR,             ///< sRGB; alpha is glossiness, if the material has that
    ASSAY_ROLE_CLEARCOAT,                  ///< red
    ASSAY_ROLE_CLEARCOAT_ROUGHNESS,        ///< green
    ASSAY_ROLE_CLEARCOAT_NORMAL,           ///< a direction in tangent space
    ASSAY_ROLE_SHEEN_COLOR,                ///< sRGB
    ASSAY_ROLE_SHEEN_ROUGHNESS,            ///< alpha
    ASSAY_ROLE_ANISOTROPY,                 ///< a direction in red and green, and blue
    ASSAY_ROLE_IRIDESCENCE,                ///< red
    ASSAY_ROLE_FILM_THICKNESS,             ///< green, from the thinnest to the thickest
    ASSAY_ROLE_TRANSMISSION,               ///< red
    ASSAY_ROLE_THICKNESS,                  ///< green
    ASSAY_ROLE_DIFFUSE_TRANSMISSION,       ///< alpha
    ASSAY_ROLE_DIFFUSE_TRANSMISSION_COLOR, ///< sRGB
    ASSAY_ROLE_COUNT,
} assay_texture_role;

/// Scales texture coordinates, turns them counterclockwise, and then moves them.
typedef struct assay_uv_transform {
    assay_vec2 offset, scale;
    float radians;
} assay_uv_transform;

/// A texture in one role.
typedef struct assay_texture_use {
    int32_t texture; ///< or ASSAY_MODEL_NONE
    uint32_t set;    ///< of the geometry's texture coordinates
} assay_texture_use;

/// A material. Start from assay_model_material_default. A track can drive all before `textures`.
typedef struct assay_model_material {
    float base_color[4];
    float alpha_cutoff;
    assay_vec3 emissive;
    float emissive_strength;
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    float ior; ///< the index of refraction
    float specular;
    assay_vec3 specular_color;
    float glossiness; ///< see `is_specular_glossiness`
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    assay_vec3 sheen_color;
    float sheen_roughness;
    float anisotropy, anisotropy_radians;
    float iridescence, film_ior;
    float thinnest_film, thickest_film; ///< in nanometres
    float transmission, thickness, dispersion;
    assay_vec3 attenuation_color; ///< what white becomes over `attenuation_distance`
    float attenuation_distance;   ///< zero absorbs nothing
    float diffuse_transmission;
    assay_vec3 diffuse_transmission_color;
    assay_uv_transform transforms[ASSAY_ROLE_COUNT];

    assay_texture_use textures[ASSAY_ROLE_COUNT];
    /// `specular_color` is then all that it reflects head on, and `glossiness` stands in for
    /// `metallic` and `roughness`.
    bool is_specular_glossiness;
} assay_model_material;

/// glTF's default material: a rough white metal with no texture.
ASSAY_API assay_model_material assay_model_material_default(void);

/// Where a light shines.
typedef enum assay_light_kind {
    ASSAY_LIGHT_DIRECTIONAL, ///< along its bone's -z; `intensity` is in lux
    ASSAY_LIGHT_POINT,       ///< from its bone's origin; `intensity` is in candela
    ASSAY_LIGHT_SPOT,        ///< likewise, in a cone around -z
} assay_light_kind;

/// A light of a model, which lights that model alone. A track can drive all before `kind`.
typedef struct assay_model_light {
    assay_vec3 color;
    float intensity;
    float range; ///< where it has faded to nothing; zero is endless
    /// A spot fades between these angles from its axis.
    float inner_radians, outer_radians;

    assay_light_kind kind;
    uint32_t bone;
} assay_model_light;
