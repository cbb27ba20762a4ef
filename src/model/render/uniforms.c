// Gives a part's program its uniforms, joints and textures.
#include "part.h"

#include "model/color.h"
#include "model/geometry.h"
#include "model/space.h"

/// The texture units. The first has the base colour.
enum {
    DETAILS_UNIT = 1,
    BACKDROP_UNIT,
    FIRST_MAP_UNIT
};

static assay_resources *resources_of(const assay_part_draw *draw) {
    return draw->seen->resources->shared->services->resources;
}

static assay_device *device_of(const assay_part_draw *draw) {
    return assay_resources_device(resources_of(draw));
}

static void set_vec4(assay_program *program, const char *name, assay_vec3 first, float last) {
    assay_program_set(program, name, (const float[]){first.x, first.y, first.z, last}, 4);
}

/// The program's one block keeps binding 0, where every block starts.
static void bind_joints(const assay_part_draw *draw, assay_program *program) {
    const uint32_t skipped = draw->part->first_joint % ASSAY_JOINT_ALIGNMENT;
    assay_device_gl(device_of(draw))
        ->BindBufferRange(
            GL_UNIFORM_BUFFER, 0, assay_ring_consume(draw->seen->resources->ring),
            (GLintptr)((draw->part->first_joint - skipped) * sizeof(assay_joint_matrix)),
            ASSAY_JOINT_WINDOW * sizeof(assay_joint_matrix));
    assay_program_set_scalar(program, "u_first_joint", (float)skipped);
}

static void find_base_color(const assay_part_draw *draw, float color[4]) {
    const assay_surface *surface = &draw->part->surface;
    const float *exact = surface->material ? draw->material->base_color : NULL;
    if (assay_has_feature(&draw->variant, ASSAY_FEATURE_LINEAR_COLOR)) {
        if (exact)
            memcpy(color, exact, sizeof draw->material->base_color);
        else
            assay_color_to_linear(surface->color, color);
        return;
    }
    const bool may_be_driven = exact && draw->seen->pose.materials != draw->seen->model->materials;
    const assay_color bytes = may_be_driven ? assay_color_from_linear(exact) : surface->color;
    color[0] = (float)bytes.r / 255;
    color[1] = (float)bytes.g / 255;
    color[2] = (float)bytes.b / 255;
    color[3] =
        exact && surface->alpha_mode == ASSAY_ALPHA_MODE_MASK ? exact[3] : (float)bytes.a / 255;
}

/// An alpha that equals the cutoff is drawn, though interpolation may round it down.
static float cutoff_of(const assay_part_draw *draw) {
    const assay_surface *surface = &draw->part->surface;
    const float rounding = 0x1p-20f;
    if (surface->alpha_mode != ASSAY_ALPHA_MODE_MASK)
        return 0;
    return (surface->material ? draw->material->alpha_cutoff : surface->alpha_cutoff) *
           (1 - rounding);
}

static void set_material(const assay_model_material *material, assay_program *program) {
#define MEMBER(name)                                                                               \
    { "u_material." #name, offsetof(assay_model_material, name) }
    static const struct {
        const char *name;
        size_t offset;
    } members[] = {
        MEMBER(emissive),
        MEMBER(emissive_strength),
        MEMBER(metallic),
        MEMBER(roughness),
        MEMBER(normal_scale),
        MEMBER(occlusion_strength),
        MEMBER(ior),
        MEMBER(specular),
        MEMBER(specular_color),
        MEMBER(glossiness),
        MEMBER(clearcoat),
        MEMBER(clearcoat_roughness),
        MEMBER(clearcoat_normal_scale),
        MEMBER(sheen_color),
        MEMBER(sheen_roughness),
        MEMBER(anisotropy),
        MEMBER(anisotropy_radians),
        MEMBER(iridescence),
        MEMBER(film_ior),
        MEMBER(thinnest_film),
        MEMBER(thickest_film),
        MEMBER(transmission),
        MEMBER(thickness),
        MEMBER(dispersion),
        MEMBER(attenuation_color),
        MEMBER(attenuation_distance),
        MEMBER(diffuse_transmission),
        MEMBER(diffuse_transmission_color),
    };
#undef MEMBER
    // A scalar takes only the first of the three values that are offered.
    for (size_t at = 0; at < ASSAY_COUNT(members); at++)
        assay_program_set(program, members[at].name,
                          (const float *)material + members[at].offset / sizeof(float), 3);
}

static assay_status bind_maps(const assay_part_draw *draw, uint32_t unit_count,
                              assay_program *program) {
    const int count = __builtin_popcount(draw->variant.maps),
              limit = (int)unit_count - FIRST_MAP_UNIT;
    if (count > limit)
        return assay_fail(
            assay_device_error(device_of(draw)), ASSAY_ERROR_LIMIT,
            "%s: a material has %d textures beside its base colour, and the limit is %d",
            draw->seen->model->label, count, limit);
    float units[ASSAY_ROLE_COUNT], mappings[ASSAY_ROLE_COUNT][8];
    uint32_t bound = 0;
    for (assay_texture_role role = 0; role < ASSAY_ROLE_COUNT; role++) {
        if (!(draw->variant.maps >> role & 1))
            continue;
        const assay_texture_use use = draw->material->textures[role];
        const assay_affine t = assay_uv_matrix(&draw->material->transforms[role]);
        memcpy(mappings[bound], (const float[8]){t.a, t.b, t.c, t.d, t.tx, t.ty, (float)use.set},
               sizeof *mappings);
        units[bound] = (float)(FIRST_MAP_UNIT + bound);
        ASSAY_TRY(assay_texture_bind(
            resources_of(draw),
            assay_shared_texture(draw->seen->resources->shared, use.texture, role),
            FIRST_MAP_UNIT + bound++));
    }
    assay_program_set(program, "u_maps", units, bound);
    assay_program_set(program, "u_mappings", (const float *)mappings,
                      bound * ASSAY_COUNT(*mappings));
    return ASSAY_OK;
}

static assay_status set_morphs(const assay_part_draw *draw, assay_program *program) {
    const assay_model_desc *model = draw->seen->model;
    const float *weights = draw->seen->pose.morph_weights + draw->part->first_morph;
    float active[2 * ASSAY_MODEL_MAX_ACTIVE_MORPHS];
    uint32_t count = 0;
    for (uint32_t at = 0; at < model->geometries[draw->part->geometry].target_count; at++) {
        if (weights[at] == 0)
            continue;
        if (count == ASSAY_MODEL_MAX_ACTIVE_MORPHS)
            return assay_fail(
                assay_device_error(device_of(draw)), ASSAY_ERROR_LIMIT,
                "%s: a part has more than the limit of %d morph weights that are not 0",
                model->label, ASSAY_MODEL_MAX_ACTIVE_MORPHS);
        active[2 * count] = (float)assay_target_texel(draw->variant.details, at);
        active[2 * count++ + 1] = weights[at];
    }
    assay_program_set(program, "u_morphs", active, 2 * count);
    assay_program_set_scalar(program, "u_morph_count", (float)count);
    return ASSAY_OK;
}

static assay_status bind_details(const assay_part_draw *draw, assay_program *program) {
    const assay_mesh_details *details =
        &draw->seen->resources->shared->meshes[draw->part->geometry].details;
    assay_program_set_scalar(program, "u_details", DETAILS_UNIT);
    assay_program_set_scalar(program, "u_detail_stride", (float)details->stride);
    ASSAY_TRY(assay_texture_bind(resources_of(draw), details->texture, DETAILS_UNIT));
    return draw->variant.details.morphed ? set_morphs(draw, program) : ASSAY_OK;
}

/// Under a parallel projection, the way to the eye changes neither x nor y, and lessens the depth.
static void set_eye(const assay_mat4 *to_clip, assay_program *program) {
    assay_vec3 eye;
    if (assay_find_eye(to_clip, &eye)) {
        set_vec4(program, "u_eye", eye, 1);
        return;
    }
    eye = assay_vec3_normalize(
        assay_vec3_cross(assay_mat4_row(to_clip, 0), assay_mat4_row(to_clip, 1)));
    const bool leads_away = assay_vec3_dot(eye, assay_mat4_row(to_clip, 2)) > 0;
    set_vec4(program, "u_eye", assay_vec3_scale(eye, leads_away ? -1 : 1), 0);
}

/// One light, as physical.frag takes it.
typedef struct packed_light {
    assay_vec3 place;
    float is_point;
    assay_vec3 color;
    float inverse_range;
    assay_vec3 cone_axis;
    float cone_offset;
} packed_light;

/// Distances are the model's own, so that it is lit alike at any size.
static packed_light pack_light(const assay_seen_model *seen, const assay_model_light *light) {
    const assay_mat4 placed = assay_mat4_multiply(&seen->transform, &seen->pose.bones[light->bone]);
    const assay_vec3 back = assay_vec3_normalize(assay_mat4_column(&placed, 2));
    const float intensity = seen->pose.bone_states[light->bone].is_hidden ? 0 : light->intensity;
    if (light->kind == ASSAY_LIGHT_DIRECTIONAL)
        return (packed_light){back, 0, assay_vec3_scale(light->color, intensity), .cone_offset = 1};
    const float unit = assay_mat4_stretch(&seen->transform), range = light->range * unit;
    packed_light packed = {assay_mat4_column(&placed, 3), 1,
                           assay_vec3_scale(light->color, intensity * unit * unit),
                           range > 0 ? 1 / range : 0, .cone_offset = 1};
    if (light->kind == ASSAY_LIGHT_SPOT) {
        const double inner = assay_sin_cos_radians(light->inner_radians).cos,
                     outer = assay_sin_cos_radians(light->outer_radians).cos;
        const double narrowest = 0.001, slope = 1 / ASSAY_MAX(inner - outer, narrowest);
        packed.cone_axis = assay_vec3_scale(back, (float)slope);
        packed.cone_offset = (float)(-outer * slope);
    }
    return packed;
}

/// Without lights of its own, a model has the drawable's, under which a matte white is white.
static void set_lights(const assay_seen_model *seen, uint32_t count, assay_program *program) {
    const float lux = (float)ASSAY_PI * (1 - seen->ambient), exposure = seen->instance->exposure;
    packed_light lights[ASSAY_MODEL_MAX_LIGHTS];
    lights[0] = (packed_light){seen->light, 0, {lux, lux, lux}, .cone_offset = 1};
    for (uint32_t at = 0; at < seen->model->light_count; at++)
        lights[at] = pack_light(seen, &seen->pose.lights[at]);
    assay_program_set(program, "u_lights", (const float *)lights,
                      count * (uint32_t)(sizeof *lights / sizeof(float)));
    assay_program_set_scalar(program, "u_ambient", seen->ambient);
    assay_program_set_scalar(program, "u_exposure", exposure > 0 ? exposure : 1);
}

static void bind_backdrop(const assay_part_draw *draw, const assay_backdrop *backdrop,
                          assay_program *program) {
    const assay_pixel_rect viewport = assay_device_pass(device_of(draw))->viewport;
    const assay_mat4 scale = assay_mat4_from_affine((assay_affine){
                         .a = (float)viewport.width / 2, .d = (float)viewport.height / 2}),
                     to_pixels = assay_mat4_multiply(&scale, &draw->seen->to_clip);
    assay_device_bind_texture(device_of(draw), BACKDROP_UNIT, backdrop->texture.name);
    assay_program_set_scalar(program, "u_backdrop", BACKDROP_UNIT);
    assay_program_set(program, "u_backdrop_origin",
                      (const float[]){(float)backdrop->area.x, (float)backdrop->area.y}, 2);
    assay_program_set(program, "u_to_pixels", to_pixels.m, ASSAY_COUNT(to_pixels.m));
    assay_program_set_scalar(program, "u_unit", assay_mat4_stretch(&draw->seen->transform));
}

assay_status assay_bind_part(const assay_part_draw *draw, const assay_backdrop *backdrop,
                             uint32_t unit_count, assay_program *program) {
    const assay_seen_model *seen = draw->seen;
    const assay_model_variant *variant = &draw->variant;
    float base_color[4];
    find_base_color(draw, base_color);
    bind_joints(draw, program);
    assay_program_set(program, "u_transform", seen->transform.m, ASSAY_COUNT(seen->transform.m));
    assay_program_set_scalar(program, "u_flat_depth", seen->flat_depth);
    assay_program_set(program, "u_base_color", base_color, ASSAY_COUNT(base_color));
    if (assay_has_feature(variant, ASSAY_FEATURE_PHYSICAL))
        set_lights(seen, variant->light_count, program);
    else
        set_vec4(program, "u_light", seen->light,
                 assay_part_is_lit(seen->model, draw->part) ? seen->ambient : 1);
    assay_program_set_scalar(program, "u_alpha_cutoff", cutoff_of(draw));
    assay_program_set_scalar(program, "u_translucent",
                             draw->part->surface.alpha_mode == ASSAY_ALPHA_MODE_BLEND);
    assay_program_set_scalar(program, "u_mirrored", draw->is_mirrored);

    if (assay_has_feature(variant, ASSAY_FEATURE_MATERIAL))
        set_material(draw->material, program);
    if (assay_has_feature(variant, ASSAY_FEATURE_SPATIAL))
        set_eye(&seen->to_clip, program);
    if (assay_has_feature(variant, ASSAY_FEATURE_TRANSMISSION))
        bind_backdrop(draw, backdrop, program);
    if (assay_reads_details(variant))
        ASSAY_TRY(bind_details(draw, program));
    return variant->maps ? bind_maps(draw, unit_count, program) : ASSAY_OK;
}
