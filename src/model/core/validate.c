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

static assay_status check_joint(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_joint *joint = &desc->joints[at];
    REQUIRE(joint->bone < desc->bone_count, "bone index %u is out of range: there are %u bones",
            joint->bone, desc->bone_count);
    REQUIRE(assay_all_finite(joint->inverse_bind.m, 16), "its inverse bind matrix is not finite");
    return ASSAY_OK;
}

static assay_status check_geometry(const assay_model_desc *desc, uint32_t at, assay_error *error) {
    const assay_geometry_data *geometry = &desc->geometries[at];
    const size_t count = geometry->vertex_count;
    REQUIRE(geometry->positions && geometry->indices && geometry->index_count > 0 &&
                geometry->index_count % 3 == 0,
            "it needs positions, and indices of whole triangles");
    REQUIRE(!geometry->joints == !geometry->weights, "joints and weights come together");
    REQUIRE(FINITE(geometry->positions, count) && FINITE(geometry->normals, count) &&
                FINITE(geometry->texture_coordinates, count),
            "a vertex is not finite");
    for (size_t weight = 0; geometry->weights && weight < count * 4; weight++)
        REQUIRE(geometry->weights[weight] >= 0 && isfinite(geometry->weights[weight]),
                "vertex %zu has a weight of %g", weight / 4, (double)geometry->weights[weight]);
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
    return ASSAY_OK;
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
    REQUIRE(part->surface.texture >= ASSAY_MODEL_NONE &&
                part->surface.texture < (int64_t)desc->texture_count,
            "there is no texture %d", part->surface.texture);
    REQUIRE(part->surface.alpha_mode <= ASSAY_ALPHA_MODE_BLEND &&
                isfinite(part->surface.alpha_cutoff),
            "unknown alpha mode or cutoff");
    const assay_geometry_data *geometry = &desc->geometries[part->geometry];
    for (size_t slot = 0; geometry->joints && slot < (size_t)geometry->vertex_count * 4; slot++)
        REQUIRE(geometry->joints[slot] < part->joint_count || geometry->weights[slot] == 0,
                "vertex %zu: bone index %u is out of range: its skin has %u", slot / 4,
                geometry->joints[slot], part->joint_count);
    return ASSAY_OK;
}

static assay_status check_track(const assay_model_desc *desc, const assay_track *track,
                                assay_error *error) {
    REQUIRE(track->bone < desc->bone_count, "bone index %u is out of range: there are %u bones",
            track->bone, desc->bone_count);
    REQUIRE(track->target <= ASSAY_TRACK_SCALE && track->interpolation <= ASSAY_INTERPOLATION_CUBIC,
            "unknown target or interpolation");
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
    for (uint32_t track = 0; track < clip->track_count; track++)
        ASSAY_TRY(assay_fail_within(error, check_track(desc, &clip->tracks[track], error),
                                    "track %u", track));
    return ASSAY_OK;
}

/// Geometry is read once for each part, so sharing it must not make that quadratic.
static assay_status check_vertex_total(const assay_model_desc *desc, assay_error *error) {
    const uint64_t limit = 1 << 26;
    uint64_t total = 0;
    for (uint32_t at = 0; desc->parts && desc->geometries && at < desc->part_count; at++)
        if (desc->parts[at].geometry < desc->geometry_count)
            total += desc->geometries[desc->parts[at].geometry].vertex_count;
    if (total > limit)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "its parts have %llu vertices together, and the limit is %llu",
                          (unsigned long long)total, (unsigned long long)limit);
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
        {"part", desc->parts, desc->part_count, ASSAY_MODEL_MAX_PARTS, check_part},
        {"clip", desc->clips, desc->clip_count, ASSAY_MODEL_MAX_PARTS, check_clip},
    };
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
