// What a glTF file asks of its reader: its version, and its extensions.
#include "gltf.h"

/// What becomes of a file that uses an extension.
typedef enum support {
    SUPPORTED,
    /// It changes nothing that is seen, or the file also holds the same picture without it.
    SKIPPED,
    /// It changes reflections or lights, which simple lighting does not show.
    REFUSED_IF_PHYSICAL,
    REFUSED,
    UNKNOWN,
} support;

static support support_for(const char *name) {
    const char *const *const names[] = {
        [SUPPORTED] = (const char *const[]){"EXT_mesh_gpu_instancing",
                                            "KHR_animation_pointer",
                                            "KHR_lights_punctual",
                                            "KHR_materials_anisotropy",
                                            "KHR_materials_clearcoat",
                                            "KHR_materials_diffuse_transmission",
                                            "KHR_materials_dispersion",
                                            "KHR_materials_emissive_strength",
                                            "KHR_materials_ior",
                                            "KHR_materials_iridescence",
                                            "KHR_materials_pbrSpecularGlossiness",
                                            "KHR_materials_sheen",
                                            "KHR_materials_specular",
                                            "KHR_materials_transmission",
                                            "KHR_materials_unlit",
                                            "KHR_materials_variants",
                                            "KHR_materials_volume",
                                            "KHR_mesh_quantization",
                                            "KHR_node_visibility",
                                            "KHR_texture_transform",
                                            NULL},
        [SKIPPED] = (const char *const[]){"EXT_instance_features",
                                          "EXT_mesh_features",
                                          "EXT_mesh_manifold",
                                          "EXT_meshopt_compression",
                                          "EXT_structural_metadata",
                                          "EXT_texture_astc",
                                          "EXT_texture_avif",
                                          "EXT_texture_webp",
                                          "KHR_draco_mesh_compression",
                                          "KHR_meshopt_compression",
                                          "KHR_node_hoverability",
                                          "KHR_node_selectability",
                                          "KHR_texture_basisu",
                                          "KHR_xmp",
                                          "KHR_xmp_json_ld",
                                          "MSFT_lod",
                                          "MSFT_packing_normalRoughnessMetallic",
                                          "MSFT_packing_occlusionRoughnessMetallic",
                                          "MSFT_texture_dds",
                                          NULL},
        [REFUSED_IF_PHYSICAL] =
            (const char *const[]){
                "ADOBE_materials_clearcoat_specular", "ADOBE_materials_clearcoat_tint",
                "EXT_lights_area", "EXT_lights_ies", "EXT_lights_image_based", "KHR_materials_coat",
                "KHR_materials_diffuse_roughness", "KHR_materials_fuzz", "KHR_materials_subsurface",
                "KHR_materials_volume_scatter", "MOZ_lightmap", NULL},
        [REFUSED] =
            (const char *const[]){"ADOBE_materials_thin_transparency", "CESIUM_RTC",
                                  "CESIUM_primitive_outline", "KHR_blend", "KHR_gaussian_splatting",
                                  "KHR_interactivity", "KHR_materials_common",
                                  "KHR_technique_webgl", "KHR_techniques_webgl", NULL},
    };
    for (support each = SUPPORTED; each < UNKNOWN; each++)
        for (const char *const *known = names[each]; *known; known++)
            if (strcmp(*known, name) == 0)
                return each;
    return UNKNOWN;
}

static assay_status check_version(const assay_gltf *file) {
    const assay_value asset = assay_value_member(file->root, "asset"),
                      version = assay_value_member(asset, "version");
    const char *text, *least = "2.0";
    ASSAY_TRY(assay_value_require(asset, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(ASSAY_READ(version, STRING, &text));
    if (text[0] != '2' || (text[1] != '.' && text[1] != '\0'))
        return assay_value_fail(version, ASSAY_ERROR_UNSUPPORTED,
                                "glTF %s is not supported, only 2", text);
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(asset, "minVersion", STRING, &least));
    const bool is_first =
        (least[0] == '1' && least[1] == '.') ||
        (least[0] == '2' && least[1] != '0' && least[1 + strspn(least + 1, ".0")] == '\0');
    return is_first
               ? ASSAY_OK
               : assay_value_fail(assay_value_member(asset, "minVersion"), ASSAY_ERROR_UNSUPPORTED,
                                  "the file needs glTF %s, and only 2.0 is supported", least);
}

static assay_status check_used(const assay_gltf *file, assay_value used) {
    const char *name;
    ASSAY_TRY(ASSAY_READ(used, STRING, &name));
    const support found = support_for(name);
    if (found == REFUSED)
        return assay_value_fail(used, ASSAY_ERROR_UNSUPPORTED,
                                "the extension %s changes what is seen, and is not supported",
                                name);
    if (found == REFUSED_IF_PHYSICAL && assay_gltf_is_physical(file))
        return assay_value_fail(used, ASSAY_ERROR_UNSUPPORTED,
                                "the extension %s is not supported under physical lighting", name);
    if (found == UNKNOWN)
        assay_application_log(file->source->application,
                              "%s: the optional extension %s is unknown, and is left out",
                              file->source->path, name);
    return ASSAY_OK;
}

assay_status assay_gltf_check_requirements(const assay_gltf *file) {
    ASSAY_TRY(check_version(file));
    ASSAY_FOR_EACH_VALUE(required, assay_gltf_list(file, "extensionsRequired")) {
        const char *name;
        ASSAY_TRY(ASSAY_READ(required, STRING, &name));
        if (support_for(name) != SUPPORTED)
            return assay_value_fail(required, ASSAY_ERROR_UNSUPPORTED,
                                    "the required extension %s is not supported", name);
    }
    ASSAY_FOR_EACH_VALUE(used, assay_gltf_list(file, "extensionsUsed")) {
        ASSAY_TRY(check_used(file, used));
    }
    return ASSAY_OK;
}

assay_status assay_gltf_refuse_sole_extension(assay_value object, const char *what) {
    ASSAY_FOR_EACH_VALUE(extension, assay_value_member(object, "extensions")) {
        if (support_for(extension.key) != SUPPORTED)
            return assay_value_fail(
                extension, ASSAY_ERROR_UNSUPPORTED,
                "the extension %s is not supported, and there is no %s without it", extension.key,
                what);
    }
    return ASSAY_OK;
}
