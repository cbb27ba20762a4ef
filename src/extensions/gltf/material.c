// glTF's materials. One table says where each number and texture stands, for reading them and for
// following animation pointers to them.
#include "gltf.h"

#include "model/color.h"

#define METAL "pbrMetallicRoughness/"
#define KHR(name) "extensions/KHR_materials_" #name "/"
#define GLOSSY KHR(pbrSpecularGlossiness)
#define TRANSFORM "/extensions/KHR_texture_transform/"

/// What shows a member. It is read only then, which spares simple lighting most images.
typedef enum shown_by {
    ANY,      ///< even an unlit material
    LIT,      ///< either lighting
    PHYSICAL, ///< physical lighting
} shown_by;

typedef struct number_row {
    const char *path;
    shown_by shown;
    assay_gltf_member member;
} number_row;

#define MEMBER(name) ASSAY_GLTF_MEMBER(assay_model_material, name)

static const number_row numbers[] = {
    {METAL "baseColorFactor", ANY, MEMBER(base_color)},
    {METAL "metallicFactor", PHYSICAL, MEMBER(metallic)},
    {METAL "roughnessFactor", PHYSICAL, MEMBER(roughness)},
    {GLOSSY "diffuseFactor", ANY, MEMBER(base_color)},
    {GLOSSY "specularFactor", PHYSICAL, MEMBER(specular_color)},
    {GLOSSY "glossinessFactor", PHYSICAL, MEMBER(glossiness)},
    {"alphaCutoff", ANY, MEMBER(alpha_cutoff)},
    {"emissiveFactor", LIT, MEMBER(emissive)},
    {"normalTexture/scale", PHYSICAL, MEMBER(normal_scale)},
    {"occlusionTexture/strength", PHYSICAL, MEMBER(occlusion_strength)},
    {KHR(emissive_strength) "emissiveStrength", LIT, MEMBER(emissive_strength)},
    {KHR(ior) "ior", PHYSICAL, MEMBER(ior)},
    {KHR(specular) "specularFactor", PHYSICAL, MEMBER(specular)},
    {KHR(specular) "specularColorFactor", PHYSICAL, MEMBER(specular_color)},
    {KHR(clearcoat) "clearcoatFactor", PHYSICAL, MEMBER(clearcoat)},
    {KHR(clearcoat) "clearcoatRoughnessFactor", PHYSICAL, MEMBER(clearcoat_roughness)},
    {KHR(clearcoat) "clearcoatNormalTexture/scale", PHYSICAL, MEMBER(clearcoat_normal_scale)},
    {KHR(sheen) "sheenColorFactor", PHYSICAL, MEMBER(sheen_color)},
    {KHR(sheen) "sheenRoughnessFactor", PHYSICAL, MEMBER(sheen_roughness)},
    {KHR(anisotropy) "anisotropyStrength", PHYSICAL, MEMBER(anisotropy)},
    {KHR(anisotropy) "anisotropyRotation", PHYSICAL, MEMBER(anisotropy_radians)},
    {KHR(iridescence) "iridescenceFactor", PHYSICAL, MEMBER(iridescence)},
    {KHR(iridescence) "iridescenceIor", PHYSICAL, MEMBER(film_ior)},
    {KHR(iridescence) "iridescenceThicknessMinimum", PHYSICAL, MEMBER(thinnest_film)},
    {KHR(iridescence) "iridescenceThicknessMaximum", PHYSICAL, MEMBER(thickest_film)},
    {KHR(transmission) "transmissionFactor", PHYSICAL, MEMBER(transmission)},
    {KHR(volume) "thicknessFactor", PHYSICAL, MEMBER(thickness)},
    {KHR(volume) "attenuationColor", PHYSICAL, MEMBER(attenuation_color)},
    {KHR(volume) "attenuationDistance", PHYSICAL, MEMBER(attenuation_distance)},
    {KHR(dispersion) "dispersion", PHYSICAL, MEMBER(dispersion)},
    {KHR(diffuse_transmission) "diffuseTransmissionFactor", PHYSICAL, MEMBER(diffuse_transmission)},
    {KHR(diffuse_transmission) "diffuseTransmissionColorFactor", PHYSICAL,
     MEMBER(diffuse_transmission_color)},
};

typedef struct texture_row {
    const char *path;
    shown_by shown;
    assay_texture_role role;
} texture_row;

/// The base colour comes first, so that it gets the first set of coordinates.
static const texture_row textures[] = {
    {METAL "baseColorTexture", ANY, ASSAY_ROLE_BASE_COLOR},
    {GLOSSY "diffuseTexture", ANY, ASSAY_ROLE_BASE_COLOR},
    {METAL "metallicRoughnessTexture", PHYSICAL, ASSAY_ROLE_METALLIC_ROUGHNESS},
    {GLOSSY "specularGlossinessTexture", PHYSICAL, ASSAY_ROLE_SPECULAR_COLOR},
    {"emissiveTexture", LIT, ASSAY_ROLE_EMISSIVE},
    {"normalTexture", PHYSICAL, ASSAY_ROLE_NORMAL},
    {"occlusionTexture", PHYSICAL, ASSAY_ROLE_OCCLUSION},
    {KHR(specular) "specularTexture", PHYSICAL, ASSAY_ROLE_SPECULAR},
    {KHR(specular) "specularColorTexture", PHYSICAL, ASSAY_ROLE_SPECULAR_COLOR},
    {KHR(clearcoat) "clearcoatTexture", PHYSICAL, ASSAY_ROLE_CLEARCOAT},
    {KHR(clearcoat) "clearcoatRoughnessTexture", PHYSICAL, ASSAY_ROLE_CLEARCOAT_ROUGHNESS},
    {KHR(clearcoat) "clearcoatNormalTexture", PHYSICAL, ASSAY_ROLE_CLEARCOAT_NORMAL},
    {KHR(sheen) "sheenColorTexture", PHYSICAL, ASSAY_ROLE_SHEEN_COLOR},
    {KHR(sheen) "sheenRoughnessTexture", PHYSICAL, ASSAY_ROLE_SHEEN_ROUGHNESS},
    {KHR(anisotropy) "anisotropyTexture", PHYSICAL, ASSAY_ROLE_ANISOTROPY},
    {KHR(iridescence) "iridescenceTexture", PHYSICAL, ASSAY_ROLE_IRIDESCENCE},
    {KHR(iridescence) "iridescenceThicknessTexture", PHYSICAL, ASSAY_ROLE_FILM_THICKNESS},
    {KHR(transmission) "transmissionTexture", PHYSICAL, ASSAY_ROLE_TRANSMISSION},
    {KHR(volume) "thicknessTexture", PHYSICAL, ASSAY_ROLE_THICKNESS},
    {KHR(diffuse_transmission) "diffuseTransmissionTexture", PHYSICAL,
     ASSAY_ROLE_DIFFUSE_TRANSMISSION},
    {KHR(diffuse_transmission) "diffuseTransmissionColorTexture", PHYSICAL,
     ASSAY_ROLE_DIFFUSE_TRANSMISSION_COLOR},
};

static const assay_gltf_row transform_rows[] = {
    {"offset", ASSAY_GLTF_MEMBER(assay_uv_transform, offset)},
    {"scale", ASSAY_GLTF_MEMBER(assay_uv_transform, scale)},
    {"rotation", ASSAY_GLTF_MEMBER(assay_uv_transform, radians)},
    {NULL},
};

/// Specular-glossiness stands in for metallic-roughness, which is then only a fallback.
static bool applies(const assay_gltf *file, const assay_gltf_material *material, const char *path,
                    shown_by shown) {
    if (assay_gltf_after(path, material->is_glossy ? METAL : GLOSSY))
        return false;
    if (material->surface.unlit)
        return shown == ANY;
    return assay_gltf_is_physical(file) || shown != PHYSICAL;
}

static assay_status read_mapping(assay_value reference, uint32_t *set,
                                 assay_uv_transform *transform) {
    const assay_value extension = assay_gltf_extension(reference, "KHR_texture_transform");
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(reference, "texCoord", UINT, set));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(extension, "texCoord", UINT, set));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(extension, "offset", VEC2, &transform->offset));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(extension, "scale", VEC2, &transform->scale));
    return ASSAY_GLTF_OPTIONAL(extension, "rotation", FLOAT, &transform->radians);
}

/// Finds the geometry's set for one of the file's. The first transform that holds still is applied
/// to the vertices, so that most materials need none as they are drawn.
static assay_status place_set(assay_gltf_material *material, assay_value reference, uint32_t *set,
                              assay_uv_transform *transform) {
    if (material->set_count == 0) {
        material->sets[material->set_count++] = *set;
        if (!material->has_moving_textures)
            material->first_transform = *transform;
    }
    const bool is_first_moved = !assay_uv_is_identity(&material->first_transform);
    if (is_first_moved && *set == material->sets[0] &&
        memcmp(transform, &material->first_transform, sizeof *transform) == 0) {
        *set = 0;
        *transform = assay_uv_identity();
        return ASSAY_OK;
    }
    uint32_t place = is_first_moved;
    while (place < material->set_count && material->sets[place] != *set)
        place++;
    if (place == ASSAY_COUNT(material->sets))
        return assay_value_fail(
            reference, ASSAY_ERROR_LIMIT,
            "the material has more than the limit of %u sets of texture coordinates", place);
    material->sets[place] = *set;
    material->set_count = ASSAY_MAX(material->set_count, place + 1);
    *set = place;
    return ASSAY_OK;
}

static assay_status read_texture(assay_gltf *file, assay_value object, const texture_row *row,
                                 assay_gltf_material *material, assay_model_material *read) {
    assay_value reference;
    ASSAY_TRY(assay_gltf_descend(object, row->path, &reference));
    if (!assay_gltf_given(reference))
        return ASSAY_OK;
    assay_texture_use *use = &read->textures[row->role];
    ASSAY_TRY(assay_gltf_texture(file, assay_value_member(reference, "index"), &use->texture));
    ASSAY_TRY(read_mapping(reference, &use->set, &read->transforms[row->role]));
    return place_set(material, reference, &use->set, &read->transforms[row->role]);
}

static assay_status read_surface(assay_value object, assay_gltf_material *material) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    assay_surface *surface = &material->surface;
    int alpha_mode = ASSAY_ALPHA_MODE_OPAQUE;
    ASSAY_TRY(assay_gltf_choice(assay_value_member(object, "alphaMode"), alpha_modes, false,
                                &alpha_mode));
    surface->alpha_mode = (assay_alpha_mode)alpha_mode;
    surface->unlit = assay_gltf_given(assay_gltf_extension(object, "KHR_materials_unlit"));
    material->is_glossy =
        !surface->unlit &&
        assay_gltf_given(assay_gltf_extension(object, "KHR_materials_pbrSpecularGlossiness"));
    material->first_transform = assay_uv_identity();
    return ASSAY_GLTF_OPTIONAL(object, "doubleSided", BOOL, &surface->double_sided);
}

static assay_status read_material(assay_gltf *file, assay_value object,
                                  assay_gltf_material *material) {
    assay_model_material read = assay_model_material_default();
    ASSAY_TRY(read_surface(object, material));
    read.is_specular_glossiness = material->is_glossy;
    for (const number_row *row = numbers; row < numbers + ASSAY_COUNT(numbers); row++)
        if (applies(file, material, row->path, row->shown))
            ASSAY_TRY(assay_gltf_read_member(object, row->path, row->member, &read));
    for (const texture_row *row = textures; row < textures + ASSAY_COUNT(textures); row++)
        if (applies(file, material, row->path, row->shown))
            ASSAY_TRY(read_texture(file, object, row, material, &read));
    // Even with no texture, tangents and a node's own material may follow the first set.
    material->set_count = ASSAY_MAX(material->set_count, 1);
    ASSAY_TRY(assay_gltf_charge(file, object, 1, sizeof read));
    if (!ASSAY_PUSH(&file->materials, read))
        return assay_fail_memory(file->source->error);
    material->surface.material = (uint32_t)file->materials.count;
    return ASSAY_OK;
}

assay_status assay_gltf_find_material(assay_gltf *file, assay_value index,
                                      const assay_gltf_material **found) {
    static const assay_gltf_material plain = {.surface = {{255, 255, 255, 255}, ASSAY_MODEL_NONE},
                                              .set_count = 1,
                                              .first_transform.scale = {1, 1}};
    *found = &plain;
    if (!assay_gltf_given(index))
        return ASSAY_OK;
    assay_value object;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "materials"), &object));
    assay_gltf_material *material = &file->known_materials[object.index];
    *found = material;
    return material->surface.material ? ASSAY_OK : read_material(file, object, material);
}

bool assay_gltf_material_member(const assay_gltf *file, const assay_gltf_material *material,
                                const char *path, assay_gltf_member *member) {
    *member = (assay_gltf_member){0};
    for (const number_row *row = numbers; row < numbers + ASSAY_COUNT(numbers); row++) {
        if (strcmp(path, row->path) != 0)
            continue;
        if (applies(file, material, row->path, row->shown))
            *member = row->member;
        return true;
    }
    for (const texture_row *row = textures; row < textures + ASSAY_COUNT(textures); row++) {
        const char *rest = assay_gltf_after(path, row->path),
                   *key = rest ? assay_gltf_after(rest, TRANSFORM) : NULL;
        const assay_gltf_row *found = key ? assay_gltf_find_row(transform_rows, key) : NULL;
        if (!found)
            continue;
        const size_t transform =
            offsetof(assay_model_material, transforms) + row->role * sizeof(assay_uv_transform);
        if (applies(file, material, row->path, row->shown))
            *member = (assay_gltf_member){(uint32_t)transform + found->member.offset,
                                          found->member.width};
        return true;
    }
    return false;
}
