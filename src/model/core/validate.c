// Checks a model's description, so that nothing after this has to.
#include "model_state.h"

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return assay_fail(error, ASSAY_ERROR_FORMAT, __VA_ARGS__);                             \
    } while (0)

/// Whether a struct of floats, or `count` of them, is absent or finite.
#define FINITE(pointer, count)                                                                     \
    (!(pointer) || assay_all_finite(pointer, (count) * (sizeof *(pointer) / sizeof(float))))

static assay_status check_bone(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_bone *bone = &desc->bones[at];
    REQUIRE(bone->parent >= ASSAY_MODEL_NONE && bone->parent < (int32_t)at,
            "its parent %d is not an earlier bone", bone->parent);
    REQUIRE(assay_all_finite(&bone->rest, sizeof bone->rest / sizeof(float)) &&
                assay_all_finite(bone->fixed.m, 16),
            "its transform is not finite");
    return ASSAY_OK;
}

static bool is_finite_target(const assay_morph_target *target, size_t count) {
    bool is_finite = FINITE(target->positions, count) && FINITE(target->normals, count) &&
                     FINITE(target->tangents, count) && FINITE(target->linear_colors, count * 4);
    for (size_t set = 0; set < ASSAY_COUNT(target->coordinates); set++)
        is_finite = is_finite && FINITE(target->coordinates[set], count);
    return is_finite;
}

static bool has_finite_vertices(const assay_geometry_data *geometry) {
    const size_t count = geometry->vertex_count;
    assay_morph_target own = {geometry->positions, geometry->normals, NULL,
                              geometry->linear_colors};
    for (uint32_t set = 0; set < ASSAY_COUNT(own.coordinates); set++)
        own.coordinates[set] = assay_coordinate_set(geometry, set);
    return is_finite_target(&own, count) && FINITE(geometry->tangents, count * 4);
}

static assay_status check_geometry(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_geometry_data *geometry = &desc->geometries[at];
    const size_t count = geometry->vertex_count;
    const size_t influences = assay_influence_count(geometry);
    REQUIRE(geometry->kind <= ASSAY_PRIMITIVE_POINTS, "unknown kind of primitive");
    REQUIRE(geometry->positions && geometry->indices && geometry->index_count > 0 &&
                geometry->index_count % assay_primitive_corners(geometry->kind) == 0,
            "it needs positions, and indices of whole triangles, lines or points");
    REQUIRE(influences <= ASSAY_MODEL_MAX_PART_JOINTS,
            "a vertex has %zu joints, and the limit is %d", influences,
            ASSAY_MODEL_MAX_PART_JOINTS);
    REQUIRE(!geometry->joints == !geometry->weights, "joints and weights come together");
    REQUIRE(has_finite_vertices(geometry), "a vertex is not finite");
    REQUIRE(geometry->targets || geometry->target_count == 0, "its morph targets are NULL");
    for (uint32_t target = 0; target < geometry->target_count; target++)
        REQUIRE(is_finite_target(&geometry->targets[target], count),
                "morph target %u is not finite", target);
    for (size_t weight = 0; geometry->weights && weight < count * influences; weight++)
        REQUIRE(geometry->weights[weight] >= 0 && isfinite(geometry->weights[weight]),
                "vertex %zu has a weight of %g", weight / influences,
                (double)geometry->weights[weight]);
    for (uint32_t index = 0; index < geometry->index_count; index++)
        REQUIRE(geometry->indices[index] < count,
                "vertex index %u is out of range: there are %zu vertices", geometry->indices[index],
                count);
    return ASSAY_OK;
}

static assay_status check_texture(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_model_texture *texture = &desc->textures[at];
    REQUIRE(texture->pixels && texture->width > 0 && texture->height > 0, "it has no pixels");
    REQUIRE(texture->wrap_x <= ASSAY_MODEL_WRAP_MIRROR &&
                texture->wrap_y <= ASSAY_MODEL_WRAP_MIRROR,
            "unknown wrap mode");
    REQUIRE(texture->min_filter <= ASSAY_MODEL_MINIFY_NEAREST &&
                texture->mipmap_filter <= ASSAY_MODEL_MINIFY_NEAREST,
            "unknown filter");
    return ASSAY_OK;
}

static assay_status check_texture_index(const assay_model_desc *desc, int32_t texture,
                                        assay_error *error) {
    REQUIRE(texture >= ASSAY_MODEL_NONE && texture < (int64_t)desc->texture_count,
            "there is no texture %d", texture);
    return ASSAY_OK;
}

static assay_status check_bone_index(const assay_model_desc *desc, uint32_t bone,
                                     assay_error *error) {
    REQUIRE(bone < desc->bone_count, "bone index %u is out of range: there are %u bones", bone,
            desc->bone_count);
    return ASSAY_OK;
}

static assay_status check_numbers(const assay_model_desc *desc, assay_track_target target,
                                  uint32_t at, assay_error *error) {
    const assay_driven_list list = assay_driven_list_of(desc, target);
    REQUIRE(assay_all_finite((const char *)list.items + at * list.item_size,
                             list.driven_size / sizeof(float)),
            "a number is not finite");
    return ASSAY_OK;
}

static assay_status check_morph(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    return check_numbers(desc, ASSAY_TRACK_MORPH_WEIGHTS, at, error);
}

static assay_status check_material(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    for (int role = 0; role < ASSAY_ROLE_COUNT; role++) {
        const assay_texture_use *use = &desc->materials[at].textures[role];
        ASSAY_TRY(check_texture_index(desc, use->texture, error));
        REQUIRE(use->set < ASSAY_MODEL_MAX_COORDINATE_SETS, "there is no coordinate set %u",
                use->set);
    }
    return check_numbers(desc, ASSAY_TRACK_MATERIAL, at, error);
}

static assay_status check_light(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    REQUIRE(desc->lights[at].kind <= ASSAY_LIGHT_SPOT, "unknown kind of light");
    ASSAY_TRY(check_bone_index(desc, desc->lights[at].bone, error));
    return check_numbers(desc, ASSAY_TRACK_LIGHT, at, error);
}

static assay_status check_camera(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    ASSAY_TRY(check_bone_index(desc, desc->cameras[at].bone, error));
    return check_numbers(desc, ASSAY_TRACK_CAMERA, at, error);
}

static assay_status check_joint(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    REQUIRE(assay_all_finite(desc->joints[at].inverse_bind.m, 16),
            "its inverse bind matrix is not finite");
    return check_bone_index(desc, desc->joints[at].bone, error);
}

static assay_status check_part(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_model_part *part = &desc->parts[at];
    if (part->joint_count > ASSAY_MODEL_MAX_PART_JOINTS)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "too many bones: it is skinned to %u, and the limit is %d",
                          part->joint_count, ASSAY_MODEL_MAX_PART_JOINTS);
    REQUIRE(part->geometry < desc->geometry_count, "there is no geometry %u", part->geometry);
    REQUIRE(part->joint_count > 0 &&
                (uint64_t)part->first_joint + part->joint_count <= desc->joint_count,
            "it needs a run of the model's %u joints", desc->joint_count);
    if (part->has_bone)
        ASSAY_TRY(check_bone_index(desc, part->bone, error));
    if (part->surface.material == 0)
        ASSAY_TRY(check_texture_index(desc, part->surface.texture, error));
    REQUIRE(part->surface.material <= desc->material_count, "there is no material %u",
            part->surface.material);
    REQUIRE(part->surface.alpha_mode <= ASSAY_ALPHA_MODE_BLEND &&
                isfinite(part->surface.alpha_cutoff),
            "unknown alpha mode or cutoff");
    const assay_geometry_data *geometry = &desc->geometries[part->geometry];
    REQUIRE((uint64_t)part->first_morph + geometry->target_count <= desc->morph_count,
            "it needs a run of %u of the model's %u morph weights", geometry->target_count,
            desc->morph_count);
    const size_t influences = assay_influence_count(geometry);
    for (size_t slot = 0; geometry->joints && slot < geometry->vertex_count * influences; slot++)
        REQUIRE(geometry->joints[slot] < part->joint_count || geometry->weights[slot] == 0,
                "vertex %zu: bone index %u is out of range: its skin has %u", slot / influences,
                geometry->joints[slot], part->joint_count);
    return ASSAY_OK;
}

/// Only morph weights are driven in runs that go on past one item.
static bool drives_numbers(const assay_model_desc *desc, const assay_track *track) {
    const assay_driven_list list = assay_driven_list_of(desc, track->target);
    const size_t items = track->target == ASSAY_TRACK_MORPH_WEIGHTS ? list.count - track->bone : 1;
    return track->bone < list.count && track->width > 0 && track->member % sizeof(float) == 0 &&
           track->member < list.driven_size &&
           track->member + track->width * sizeof(float) <= items * list.driven_size;
}

static assay_status check_track(const assay_model_desc *desc, const assay_track *track,
                                assay_error *error) {
    REQUIRE(track->target <= ASSAY_TRACK_CAMERA &&
                track->interpolation <= ASSAY_INTERPOLATION_CUBIC,
            "unknown target or interpolation");
    if (track->target <= ASSAY_TRACK_VISIBILITY)
        ASSAY_TRY(check_bone_index(desc, track->bone, error));
    REQUIRE(assay_track_is_transform(track) || drives_numbers(desc, track),
            "the model has no %u numbers at byte %u of item %u", track->width, track->member,
            track->bone);
    REQUIRE(track->key_count > 0 && track->times && track->values, "it has no keys");
    REQUIRE(
        assay_all_finite(track->times, track->key_count) &&
            assay_all_finite(track->values, (size_t)track->key_count * assay_track_stride(track)),
        "a key is not finite");
    for (uint32_t key = 1; key < track->key_count; key++)
        REQUIRE(track->times[key] >= track->times[key - 1], "key %u comes before key %u in time",
                key, key - 1);
    return ASSAY_OK;
}

static assay_status check_clip(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_animation_clip *clip = &desc->clips[at];
    REQUIRE(clip->tracks || clip->track_count == 0, "its tracks are NULL");
    REQUIRE(clip->duration >= 0 && isfinite(clip->duration), "it lasts %g seconds",
            (double)clip->duration);
    for (uint32_t track = 0; track < clip->track_count; track++)
        ASSAY_TRY(assay_fail_within(error, check_track(desc, &clip->tracks[track], error),
                                    "track %u", track));
    return ASSAY_OK;
}

/// Geometry is read once for each part and morph target, so sharing it must not make that
/// quadratic.
static assay_status check_vertex_total(const assay_model_desc *desc, assay_error *error) {
    const uint64_t limit = 1 << 26;
    uint64_t total = 0;
    for (uint32_t at = 0;
         desc->parts && desc->geometries && at < desc->part_count && total <= limit; at++) {
        if (desc->parts[at].geometry >= desc->geometry_count)
            continue;
        const assay_geometry_data *geometry = &desc->geometries[desc->parts[at].geometry];
        total += geometry->vertex_count * (1 + (uint64_t)geometry->target_count);
    }
    if (total > limit)
        return assay_fail(
            error, ASSAY_ERROR_LIMIT,
            "its parts and morph targets have more than the limit of %llu vertices together",
            (unsigned long long)limit);
    return ASSAY_OK;
}

assay_status assay_model_validate(const assay_model_desc *desc, assay_error *error) {
    const struct {
        const char *name;
        const void *items;
        uint32_t count, limit;
        assay_status (*check)(const assay_model_desc *desc, uint32_t at, assay_error *error);
    } lists[] = {
        {"bone", desc->bones, desc->bone_count, ASSAY_MODEL_MAX_BONES, check_bone},
        {"joint", desc->joints, desc->joint_count, ASSAY_MODEL_MAX_PARTS, check_joint},
        {"shape", desc->geometries, desc->geometry_count, ASSAY_MODEL_MAX_PARTS, check_geometry},
        {"texture", desc->textures, desc->texture_count, ASSAY_MODEL_MAX_PARTS, check_texture},
        {"morph weight", desc->morph_weights, desc->morph_count, ASSAY_MODEL_MAX_PARTS,
         check_morph},
        {"material", desc->materials, desc->material_count, ASSAY_MODEL_MAX_PARTS, check_material},
        {"light", desc->lights, desc->light_count, ASSAY_MODEL_MAX_LIGHTS, check_light},
        {"camera", desc->cameras, desc->camera_count, ASSAY_MODEL_MAX_BONES, check_camera},
        {"part", desc->parts, desc->part_count, ASSAY_MODEL_MAX_PARTS, check_part},
        {"clip", desc->clips, desc->clip_count, ASSAY_MODEL_MAX_PARTS, check_clip},
    };
    REQUIRE(desc->lighting <= ASSAY_LIGHTING_PHYSICAL, "unknown lighting");
    ASSAY_TRY(check_vertex_total(desc, error));
    for (size_t list = 0; list < ASSAY_COUNT(lists); list++) {
        const char *name = lists[list].name;
        if (lists[list].count > lists[list].limit)
            return assay_fail(error, ASSAY_ERROR_LIMIT, "too many %ss: %u, and the limit is %u",
                              name, lists[list].count, lists[list].limit);
        REQUIRE(lists[list].items || lists[list].count == 0, "its %ss are NULL", name);
        for (uint32_t at = 0; at < lists[list].count; at++)
            ASSAY_TRY(
                assay_fail_within(error, lists[list].check(desc, at, error), "%s %u", name, at));
    }
    return ASSAY_OK;
}
