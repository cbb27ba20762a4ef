/// The variants of the model shader. Each is compiled when a part first needs it, so that a part
/// pays only for what it has.
#pragma once

#include "assay/renderer.h"
#include "base/map.h"
#include "details.h"

/// What a variant does. Each defines the macro of its name.
typedef enum assay_feature {
    ASSAY_FEATURE_PHYSICAL,
    ASSAY_FEATURE_UNLIT,        ///< under physical lighting
    ASSAY_FEATURE_LINEAR_COLOR, ///< the base colour's factors are in linear light
    ASSAY_FEATURE_MATERIAL,     ///< it reads u_material
    ASSAY_FEATURE_SPATIAL,      ///< it reads the fragment's position, and the eye
    ASSAY_FEATURE_POINTS,
    ASSAY_FEATURE_FACETED, ///< flat triangles are morphed, so their normals are found anew
    ASSAY_FEATURE_FLAT_AND_MIRRORED,
    ASSAY_FEATURE_EMISSIVE,
    ASSAY_FEATURE_SPECULAR_GLOSSINESS,
    ASSAY_FEATURE_CLEARCOAT,
    ASSAY_FEATURE_SHEEN,
    ASSAY_FEATURE_ANISOTROPY,
    ASSAY_FEATURE_IRIDESCENCE,
    ASSAY_FEATURE_TRANSMISSION,
    ASSAY_FEATURE_DISPERSION,
    ASSAY_FEATURE_NEUTRAL_TONE_MAPPING,
    ASSAY_FEATURE_COUNT,
} assay_feature;

/// All that tells variants apart. It has no padding, and zero is the plainest.
typedef struct assay_model_variant {
    uint32_t features; ///< a bit for each assay_feature
    /// A bit for each assay_texture_role that is sampled through u_maps, which has them in order.
    /// The base colour is among them only if its coordinates are not the first set as it is.
    uint32_t maps;
    assay_detail_layout details;
    uint32_t light_count;
} assay_model_variant;

/// Whether a variant has a feature.
static inline bool assay_has_feature(const assay_model_variant *variant, assay_feature feature) {
    return variant->features >> feature & 1;
}

/// Whether a variant reads the mesh's details.
static inline bool assay_reads_details(const assay_model_variant *variant) {
    return variant->details.own || variant->details.morphed || variant->details.more_joint_sets;
}

/// The shaders that have been made. Zero is none.
typedef struct assay_model_variants {
    assay_map known; ///< from a variant to its shader's address
    ASSAY_ARRAY(assay_shader *) shaders;
    assay_arena sources;
} assay_model_variants;

/// Finds or makes the shader of a variant.
assay_status assay_variant_shader(assay_model_variants *variants, assay_backend *backend,
                                  const assay_model_variant *variant, assay_shader **shader);

/// Deletes them all. May be repeated.
void assay_variants_free(assay_model_variants *variants);
