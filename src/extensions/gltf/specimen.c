// What the model renderer is certified with: a sample for each way in which it draws.
#include "gltf.h"

/// The ways. The first are a leaf that bends at its second bone.
typedef enum sample {
    PLAIN,    ///< once in each alpha mode, and mirrored, and from behind
    DETAILED, ///< morphed, with eight joints, linear colours and an emissive texture
    OUTLINE,  ///< as lines and points, which physical lighting leaves unlit
    // These are domes, whose normals point every way.
    SHADED,  ///< simply lit, by a light of the drawable's own, and morphed
    COATED,  ///< under a clear coat and each kind of light, and tone-mapped
    MAPPED,  ///< with tangents, other layers, and textures on several sets of coordinates
    SPATIAL, ///< in 3D, and of thick glass
    SAMPLE_COUNT,
} sample;

enum {
    DOME_SIDE = 5,
    DOME_VERTICES = DOME_SIDE * DOME_SIDE,
    DOME_INDICES = 6 * (DOME_SIDE - 1) * (DOME_SIDE - 1),
};

typedef struct dome {
    assay_vec3 positions[DOME_VERTICES], normals[DOME_VERTICES];
    assay_vec2 coordinates[2][DOME_VERTICES];
    assay_color colors[DOME_VERTICES];
    float tangents[DOME_VERTICES][4], weights[DOME_VERTICES][4];
    uint16_t joints[DOME_VERTICES][4];
    uint32_t indices[DOME_INDICES];
    assay_morph_target targets[2];
} dome;

/// All that a sample's description points to.
typedef struct leaf {
    assay_bone bones[3];
    assay_joint joints[7];
    assay_geometry_data geometries[2];
    assay_model_material material;
    assay_model_part parts[5];
    dome dome;
    assay_model_desc desc;
    assay_instance_desc instance;
    assay_model_drawable drawable;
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
                  {"tip", 0, assay_trs_identity()},
                  {"lamp", 0, assay_trs_identity()}},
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
                 .bone_count = ASSAY_COUNT(it->bones), .joint_count = 3, .geometry_count = 1,
                 .texture_count = 1, .part_count = 3, .materials = &it->material,
                 .material_count = 1},
        .drawable = {{&assay_model_class}, .space = ASSAY_MODEL_IN_2D},
    };
    it->bones[1].rest.rotation = assay_quaternion_from_degrees((assay_vec3){0, 30, 20});
    it->bones[2].rest.translation = (assay_vec3){-8, 6, 22};
}

/// One copy is translucent, mirrored, and nearest though it is listed first. One faces away.
static void add_copies(leaf *it) {
    const assay_trs mirrored = {{5, 3, 14}, {0, 0, 0, 1}, {-0.75f, 1, 1}};
    const assay_trs turned = {{-8, 0, 0}, {0, 1, 0, 0}, {1, 1, 1}};
    it->joints[3] = it->joints[4] = (assay_joint){0, assay_trs_matrix(&mirrored)};
    it->joints[5] = it->joints[6] = (assay_joint){0, assay_trs_matrix(&turned)};
    it->parts[3] = it->parts[0];
    it->parts[0] = (assay_model_part){
        0, 3, 2, {{60, 120, 255, 150}, ASSAY_MODEL_NONE, ASSAY_ALPHA_MODE_BLEND}};
    it->parts[4] = (assay_model_part){0, 5, 2, it->parts[3].surface};
    it->desc.joint_count = ASSAY_COUNT(it->joints);
    it->desc.part_count = ASSAY_COUNT(it->parts);
}

static void add_details(leaf *it) {
    static const uint16_t joints[24] = {[20] = 1};
    static const float weights[24] = {[0] = 1, [8] = 1, [16] = 1, [20] = 3}, morph_weight = 1;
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
    it->desc.lighting = ASSAY_LIGHTING_PHYSICAL;
    it->parts[1].geometry = 1;
}

static void grow_dome(leaf *it) {
    static const uint8_t texels[] = {250, 120, 200, 255, 90,  160, 250, 200, 170, 240, 220, 120,
                                     60,  90,  240, 255, 200, 60,  180, 90,  130, 130, 255, 230};
    static const assay_model_texture pattern = {3, 2, texels};
    dome *own = &it->dome;
    uint32_t *index = own->indices;
    for (uint32_t i = 0; i < DOME_VERTICES; i++) {
        const uint32_t column = i % DOME_SIDE, row = i / DOME_SIDE;
        const float u = (float)column / (DOME_SIDE - 1), v = (float)row / (DOME_SIDE - 1);
        const float x = 2 * u - 1, y = 2 * v - 1;
        own->positions[i] = (assay_vec3){17 * x, 14 * y, 6 * (1 - x * x - y * y)};
        own->normals[i] = (assay_vec3){2 * x, 2 * y, 1};
        own->coordinates[0][i] = (assay_vec2){u, v};
        own->coordinates[1][i] = (assay_vec2){1.5f * v, u - v};
        own->colors[i] =
            (assay_color){(uint8_t)(255 - 40 * column), 230, (uint8_t)(95 + 40 * row), 255};
        memcpy(own->tangents[i], (float[]){1, 0.25f, -2 * x, -1}, sizeof *own->tangents);
        memcpy(own->weights[i], (float[]){0.4f * u, 0.6f * u, 0.7f * (1 - u), 0.3f * (1 - u)},
               sizeof *own->weights);
        memcpy(own->joints[i], (uint16_t[]){0, 1, 2, 1}, sizeof *own->joints);
        const uint32_t quad[] = {i, i + 1, i + DOME_SIDE, i + DOME_SIDE, i + 1, i + DOME_SIDE + 1};
        for (size_t j = 0; column + 1 < DOME_SIDE && row + 1 < DOME_SIDE && j < ASSAY_COUNT(quad);
             j++)
            *index++ = quad[j];
    }
    it->geometries[0] = (assay_geometry_data){DOME_VERTICES,  DOME_INDICES,        own->positions,
                                              own->normals,   own->coordinates[0], own->colors,
                                              own->joints[0], own->weights[0],     own->indices};
    it->joints[2].inverse_bind.m[12] = 2;
    it->desc.textures = &pattern;
    it->desc.part_count = 1;
    it->parts[0] = (assay_model_part){0, 0, 3, {.material = 1}};
    it->material.textures[ASSAY_ROLE_BASE_COLOR].texture = 0;
    it->material.base_color[0] = 0.8f;
    const assay_trs placed = {
        {2, -1, 3}, assay_quaternion_from_degrees((assay_vec3){10, -15, 5}), {1, 0.9f, 1.2f}};
    it->instance.transform = assay_trs_matrix(&placed);
}

static void shade_dome(leaf *it) {
    static const float morph_weights[] = {0.25f, 0.5f};
    grow_dome(it);
    dome *own = &it->dome;
    own->targets[0] = (assay_morph_target){own->normals, own->positions};
    own->targets[1] = (assay_morph_target){own->normals, .coordinates = {own->coordinates[1]}};
    it->geometries[0].targets = own->targets;
    it->geometries[0].target_count = it->desc.morph_count = ASSAY_COUNT(own->targets);
    it->desc.morph_weights = morph_weights;
    it->drawable.light = (assay_vec3){-2, 1, 1};
    it->drawable.ambient = 0.25f;
    it->material.emissive = (assay_vec3){0.02f, 0.1f, 0.05f};
}

static void coat_dome(leaf *it) {
    static const assay_model_light lights[] = {
        {{1, 0.8f, 0.6f}, 3},
        {{0.3f, 0.5f, 1}, 900, 45, .kind = ASSAY_LIGHT_POINT, .bone = 2},
        {{0.4f, 1, 0.5f}, 4000, 0, 0.1f, 0.7f, ASSAY_LIGHT_SPOT, 2}};
    grow_dome(it);
    it->desc.lighting = ASSAY_LIGHTING_PHYSICAL;
    it->desc.lights = lights;
    it->desc.light_count = ASSAY_COUNT(lights);
    it->instance.exposure = 1.25f;
    it->instance.tone_mapping = ASSAY_TONE_MAPPING_NEUTRAL;
    it->drawable.ambient = 0.1f;
    assay_model_material *material = &it->material;
    material->metallic = 0.2f;
    material->roughness = material->clearcoat_roughness = 0.35f;
    material->clearcoat = 0.8f;
    material->emissive = (assay_vec3){0.03f, 0, 0.01f};
    material->textures[ASSAY_ROLE_EMISSIVE].texture = 0;
    material->transforms[ASSAY_ROLE_EMISSIVE] = (assay_uv_transform){{0.2f, 0.4f}, {2, 1.5f}, 0.5f};
}

static void map_dome(leaf *it) {
    static const assay_texture_role roles[] = {ASSAY_ROLE_NORMAL, ASSAY_ROLE_OCCLUSION,
                                               ASSAY_ROLE_METALLIC_ROUGHNESS,
                                               ASSAY_ROLE_SPECULAR_COLOR};
    grow_dome(it);
    it->geometries[0].tangents = it->dome.tangents[0];
    for (size_t set = 0; set < ASSAY_COUNT(it->geometries->more_coordinates); set++)
        it->geometries[0].more_coordinates[set] = it->dome.coordinates[(set + 1) % 2];
    it->desc.lighting = ASSAY_LIGHTING_PHYSICAL;
    assay_model_material *material = &it->material;
    for (uint32_t set = 0; set < ASSAY_COUNT(roles); set++)
        material->textures[roles[set]] = (assay_texture_use){0, set};
    material->metallic = material->roughness = material->anisotropy = material->iridescence = 0.6f;
    material->anisotropy_radians = material->sheen_roughness = 0.5f;
    material->sheen_color = (assay_vec3){0.4f, 0.2f, 0.1f};
    material->diffuse_transmission = 0.3f;
}

/// In a view with no projection of its own, only a z from -1 to 1 is seen; so it is flattened.
static void fill_dome(leaf *it) {
    coat_dome(it);
    it->drawable.space = ASSAY_MODEL_IN_3D;
    it->instance.transform = assay_mat4_identity();
    it->instance.transform.m[10] = 1 / 32.0f;
    it->instance.tone_mapping = ASSAY_TONE_MAPPING_NONE;
    it->instance.exposure = 0.2f;
    it->parts[0].surface.double_sided = true;
    assay_model_material *material = &it->material;
    material->transmission = 0.9f;
    material->thickness = material->dispersion = 6;
    material->attenuation_color = (assay_vec3){0.9f, 0.6f, 0.8f};
    material->attenuation_distance = 8;
}

static assay_status add_sample(const assay_sample_kit *kit, sample kind) {
    static void (*const changes[SAMPLE_COUNT])(leaf *) = {
        [PLAIN] = add_copies,  [DETAILED] = add_details, [OUTLINE] = make_outline,
        [SHADED] = shade_dome, [COATED] = coat_dome,     [MAPPED] = map_dome,
        [SPATIAL] = fill_dome};
    leaf it;
    grow_plain(&it);
    changes[kind](&it);
    assay_mount_desc mounted = {0};
    ASSAY_TRY(assay_model_create(&it.desc, &it.instance.model, kit->error));
    const assay_status status = assay_instance_create(assay_backend_scheduler(kit->backend),
                                                      &it.instance, &mounted.instance);
    it.drawable.reach = 1.25f * assay_model_reach(it.instance.model);
    assay_model_release(it.instance.model);
    ASSAY_TRY(status);
    ASSAY_TRY(assay_mount_create(assay_backend_mounts(kit->backend), &mounted, &it.drawable.mount));
    ASSAY_TRY(kit->add(kit, &it.drawable.drawable));
    // Glass shows a copy of what is behind it, which its tint colours too.
    if (it.material.transmission > 0)
        kit->waive(kit, ASSAY_PROPERTY_TINT | ASSAY_PROPERTY_BLEND);
    if (kind == SPATIAL)
        kit->waive(kit, ASSAY_PROPERTY_SNAP | ASSAY_PROPERTY_PAINT_ORDER);
    return ASSAY_OK;
}

static assay_status make_samples(const assay_sample_kit *kit) {
    kit->pin(kit, 0x9bf3b3302e3787c6);
    for (sample kind = PLAIN; kind < SAMPLE_COUNT; kind++)
        ASSAY_TRY(add_sample(kit, kind));
    return ASSAY_OK;
}

const assay_specimen assay_model_specimen = {&assay_model_binding, make_samples,
                                             .overflow_count = 200};
