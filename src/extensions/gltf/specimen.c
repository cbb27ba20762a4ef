// What the model renderer is certified with: a sample for each way in which it draws.
#include "gltf.h"

/// The ways. Each is a leaf that bends at its second bone.
typedef enum sample {
    PLAIN,    ///< once in each alpha mode
    DETAILED, ///< morphed, with eight joints, linear colours and an emissive texture
    OUTLINE,  ///< as lines and points
    LAYERED,  ///< under physical lighting, by lights of its own
    GLASS,    ///< seen through
    SAMPLE_COUNT,
} sample;

/// All that a sample's description points to.
typedef struct leaf {
    assay_bone bones[2];
    assay_joint joints[3];
    assay_geometry_data geometries[2];
    assay_model_material material;
    assay_model_part parts[3];
    assay_model_desc desc;
} leaf;

static const assay_vec3 corners[] = {{-12, -10, 0}, {12, -10, 0}, {0, 16, 0}};
static const assay_vec2 coordinates[] = {{0, 0}, {1, 0}, {0.5f, 1}};
static const uint8_t stripe_texels[] = {255, 200, 0, 255, 0, 90, 255, 60};
static const assay_model_texture stripes = {2, 1, stripe_texels, .nearest = true};

static void grow_plain(leaf *it) {
    static const uint16_t joints[12] = {[8] = 1};
    static const float weights[12] = {[0] = 1, [4] = 1, [8] = 1};
    static const uint32_t indices[] = {0, 1, 2, 0};
    *it = (leaf){
        .bones = {{"stem", ASSAY_MODEL_NONE, assay_trs_identity()},
                  {"tip", 0, assay_trs_identity()}},
        .joints = {{0, assay_mat4_identity()},
                   {1, assay_mat4_identity()},
                   {0, assay_mat4_identity()}},
        .geometries = {{3, 3, corners, NULL, coordinates, NULL, joints, weights, indices}},
        .material = assay_model_material_default(),
        .parts = {{0, 0, 2, {{90, 220, 120, 255}, ASSAY_MODEL_NONE}},
                  {0,
                   1,
                   2,
                   {{255, 255, 255, 255}, 0, ASSAY_ALPHA_MODE_MASK, 0.5f, .double_sided = true}},
                  {0, 0, 2, {{255, 80, 80, 128}, 0, ASSAY_ALPHA_MODE_BLEND}}},
        .desc = {"sample", it->bones, it->joints, it->geometries, &stripes, it->parts,
                 .bone_count = ASSAY_COUNT(it->bones), .joint_count = ASSAY_COUNT(it->joints),
                 .geometry_count = 1, .texture_count = 1, .part_count = ASSAY_COUNT(it->parts),
                 .materials = &it->material, .material_count = 1},
    };
    it->bones[1].rest.rotation = assay_quaternion_from_degrees((assay_vec3){0, 30, 20});
}

static void add_details(leaf *it) {
    static const uint16_t joints[24] = {[20] = 1};
    static const float weights[24] = {[0] = 1, [8] = 1, [16] = 1, [20] = 3}, morph_weight = 0.5f;
    static const float colors[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    static const assay_vec3 moves[] = {{-6, 0, 0}, {0, 8, 8}, {4, 0, 0}};
    static const assay_morph_target target = {moves};
    assay_geometry_data *geometry = it->geometries;
    geometry->joints = joints;
    geometry->weights = weights;
    geometry->more_joint_sets = 1;
    geometry->linear_colors = colors;
    geometry->targets = &target;
    geometry->target_count = it->desc.morph_count = it->desc.part_count = 1;
    it->desc.morph_weights = &morph_weight;
    it->material.emissive = (assay_vec3){0.2f, 0.1f, 0};
    it->material.textures[ASSAY_ROLE_EMISSIVE].texture = 0;
    it->parts[0].surface.material = 1;
}

static void make_outline(leaf *it) {
    it->geometries[1] = it->geometries[0];
    it->geometries[0].kind = ASSAY_PRIMITIVE_LINES;
    it->geometries[0].index_count = 4;
    it->geometries[1].kind = ASSAY_PRIMITIVE_POINTS;
    it->desc.geometry_count = 2;
    it->parts[1].geometry = 1;
}

static void add_layers(leaf *it) {
    static const assay_model_light lights[] = {
        {{1, 0.8f, 0.6f}, 2}, {{0.3f, 0.5f, 1}, 300, .kind = ASSAY_LIGHT_POINT, .bone = 1}};
    it->desc.lighting = ASSAY_LIGHTING_PHYSICAL;
    it->desc.lights = lights;
    it->desc.light_count = ASSAY_COUNT(lights);
    it->material.metallic = it->material.roughness = it->material.clearcoat = 0.5f;
    it->material.textures[ASSAY_ROLE_BASE_COLOR].texture = 0;
    it->material.textures[ASSAY_ROLE_METALLIC_ROUGHNESS].texture = 0;
    it->parts[0].surface.material = it->desc.part_count = 1;
}

static void make_glass(leaf *it) {
    it->material.metallic = it->material.roughness = it->material.base_color[0] = 0;
    it->material.transmission = 0.7f;
    it->desc.lighting = ASSAY_LIGHTING_PHYSICAL;
    it->parts[1].surface.material = 1;
    it->desc.part_count = 2;
}

static assay_status add_sample(const assay_sample_kit *kit, sample kind) {
    static void (*const changes[SAMPLE_COUNT])(leaf *) = {[DETAILED] = add_details,
                                                          [OUTLINE] = make_outline,
                                                          [LAYERED] = add_layers,
                                                          [GLASS] = make_glass};
    leaf it;
    grow_plain(&it);
    if (kind != PLAIN)
        changes[kind](&it);
    assay_instance_desc desc = {0};
    assay_mount_desc mounted = {0};
    ASSAY_TRY(assay_model_create(&it.desc, &desc.model, kit->error));
    const assay_status status =
        assay_instance_create(assay_backend_scheduler(kit->backend), &desc, &mounted.instance);
    assay_model_drawable drawable = {
        {&assay_model_class}, .space = ASSAY_MODEL_IN_2D, .reach = assay_model_reach(desc.model)};
    assay_model_release(desc.model);
    ASSAY_TRY(status);
    ASSAY_TRY(assay_mount_create(assay_backend_mounts(kit->backend), &mounted, &drawable.mount));
    ASSAY_TRY(kit->add(kit, &drawable.drawable));
    // Glass shows a copy of what is behind it, which its tint colours too.
    if (kind == GLASS)
        kit->waive(kit, ASSAY_PROPERTY_TINT | ASSAY_PROPERTY_BLEND);
    return ASSAY_OK;
}

static assay_status make_samples(const assay_sample_kit *kit) {
    for (sample kind = PLAIN; kind < SAMPLE_COUNT; kind++)
        ASSAY_TRY(add_sample(kit, kind));
    return ASSAY_OK;
}

const assay_specimen assay_model_specimen = {&assay_model_binding, make_samples,
                                             .overflow_count = 200};
