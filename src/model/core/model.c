// Making a model: one arena holds a copy of all that describes it.
#include "model_state.h"

#include "model/color.h"

#include <stdlib.h>

typedef struct copier {
    assay_arena *memory;
    bool failed;
} copier;

static void *copy(copier *into, const void *items, size_t count, size_t size) {
    void *copied = items ? assay_arena_copy(into->memory, items, count * size) : NULL;
    into->failed |= items && !copied;
    return copied;
}

/// Points `member` at a copy of its `count` items, and gives that copy.
#define COPY(into, member, count) ((void *)((member) = copy(into, member, count, sizeof *(member))))

static const char *copy_name(copier *into, const char *name) {
    const char *copied = assay_arena_string(into->memory, name);
    into->failed |= !copied;
    return copied;
}

static void copy_target(copier *into, assay_morph_target *target, size_t count) {
    COPY(into, target->positions, count);
    COPY(into, target->normals, count);
    COPY(into, target->tangents, count);
    COPY(into, target->linear_colors, count * 4);
    for (size_t set = 0; set < ASSAY_COUNT(target->coordinates); set++)
        COPY(into, target->coordinates[set], count);
}

static void copy_geometry(copier *into, assay_geometry_data *geometry) {
    const size_t count = geometry->vertex_count;
    COPY(into, geometry->positions, count);
    COPY(into, geometry->normals, count);
    COPY(into, geometry->texture_coordinates, count);
    COPY(into, geometry->colors, count);
    COPY(into, geometry->joints, count * assay_influence_count(geometry));
    COPY(into, geometry->weights, count * assay_influence_count(geometry));
    COPY(into, geometry->indices, geometry->index_count);
    COPY(into, geometry->tangents, count * 4);
    COPY(into, geometry->linear_colors, count * 4);
    for (size_t set = 0; set < ASSAY_COUNT(geometry->more_coordinates); set++)
        COPY(into, geometry->more_coordinates[set], count);
    assay_morph_target *targets = COPY(into, geometry->targets, geometry->target_count);
    for (uint32_t at = 0; targets && at < geometry->target_count; at++)
        copy_target(into, &targets[at], count);
}

static int compare(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

/// Transforms come first. Of two runs of morph weights from one place, the longer does.
static int by_bone(const void *left, const void *right) {
    const assay_track *a = left, *b = right;
    const int orders[] = {compare(assay_track_is_transform(b), assay_track_is_transform(a)),
                          compare(a->bone, b->bone), compare(a->target, b->target),
                          compare(a->member, b->member),
                          compare(assay_track_width(b), assay_track_width(a))};
    for (size_t at = 0; at < ASSAY_COUNT(orders); at++)
        if (orders[at] != 0)
            return orders[at];
    return 0;
}

/// Returns the clip's duration.
static float copy_clip(copier *into, assay_animation_clip *clip, bool *is_driven) {
    clip->name = copy_name(into, clip->name);
    assay_track *tracks = COPY(into, clip->tracks, clip->track_count);
    if (!tracks)
        return clip->duration;
    float duration = clip->duration;
    for (assay_track *track = tracks; track < tracks + clip->track_count; track++) {
        is_driven[track->target] = true;
        duration = ASSAY_MAX(duration, track->times[track->key_count - 1]);
        COPY(into, track->times, track->key_count);
        COPY(into, track->values, (size_t)track->key_count * assay_track_stride(track));
    }
    qsort(tracks, clip->track_count, sizeof *tracks, by_bone);
    return duration;
}

assay_driven_list assay_driven_list_of(const assay_model_desc *desc, assay_track_target target) {
    switch (target) {
    case ASSAY_TRACK_MORPH_WEIGHTS:
        return (assay_driven_list){desc->morph_weights, desc->morph_count, sizeof(float),
                                   sizeof(float)};
    case ASSAY_TRACK_MATERIAL:
        return (assay_driven_list){desc->materials, desc->material_count, sizeof *desc->materials,
                                   offsetof(assay_model_material, textures)};
    case ASSAY_TRACK_LIGHT:
        return (assay_driven_list){desc->lights, desc->light_count, sizeof *desc->lights,
                                   offsetof(assay_model_light, kind)};
    case ASSAY_TRACK_CAMERA:
        return (assay_driven_list){desc->cameras, desc->camera_count, sizeof *desc->cameras,
                                   offsetof(assay_model_camera, is_orthographic)};
    default: return (assay_driven_list){NULL, desc->bone_count, sizeof(float), sizeof(float)};
    }
}

static void copy_parts(copier *into, assay_model_desc *desc) {
    COPY(into, desc->materials, desc->material_count);
    assay_model_part *parts = COPY(into, desc->parts, desc->part_count);
    for (uint32_t at = 0; !into->failed && at < desc->part_count; at++) {
        assay_surface *surface = &parts[at].surface;
        if (surface->material == 0)
            continue;
        const assay_model_material *material = &desc->materials[surface->material - 1];
        surface->color = assay_color_from_linear(material->base_color);
        surface->texture = material->textures[ASSAY_ROLE_BASE_COLOR].texture;
        surface->alpha_cutoff = material->alpha_cutoff;
    }
}

static void copy_morphs_and_cameras(copier *into, assay_model_desc *desc) {
    COPY(into, desc->morph_weights, desc->morph_count);
    const char **names = COPY(into, desc->morph_names, desc->morph_count);
    for (uint32_t at = 0; names && at < desc->morph_count; at++)
        names[at] = copy_name(into, names[at]);
    assay_model_camera *cameras = COPY(into, desc->cameras, desc->camera_count);
    for (uint32_t at = 0; cameras && at < desc->camera_count; at++)
        cameras[at].name = copy_name(into, cameras[at].name);
}

static bool copy_all(assay_model *model) {
    assay_model_desc *desc = &model->desc;
    copier into = {&model->memory};
    desc->label = copy_name(&into, desc->label);
    COPY(&into, desc->joints, desc->joint_count);
    COPY(&into, desc->lights, desc->light_count);
    copy_parts(&into, desc);
    copy_morphs_and_cameras(&into, desc);
    assay_bone *bones = COPY(&into, desc->bones, desc->bone_count);
    assay_geometry_data *geometries = COPY(&into, desc->geometries, desc->geometry_count);
    assay_model_texture *textures = COPY(&into, desc->textures, desc->texture_count);
    assay_animation_clip *clips = COPY(&into, desc->clips, desc->clip_count);
    float *durations = ASSAY_ARENA_NEW(&model->memory, float, desc->clip_count);
    float *visibilities = ASSAY_ARENA_NEW(&model->memory, float, desc->bone_count);
    if (into.failed || !durations || !visibilities)
        return false;
    for (uint32_t at = 0; at < desc->bone_count; at++) {
        bones[at].name = copy_name(&into, bones[at].name);
        bones[at].rest.rotation = assay_quaternion_normalize(bones[at].rest.rotation);
        visibilities[at] = !bones[at].is_hidden;
    }
    for (uint32_t at = 0; at < desc->geometry_count; at++)
        copy_geometry(&into, &geometries[at]);
    for (uint32_t at = 0; at < desc->texture_count; at++)
        COPY(&into, textures[at].pixels, (size_t)textures[at].width * textures[at].height * 4);
    for (uint32_t at = 0; at < desc->clip_count; at++)
        durations[at] = copy_clip(&into, &clips[at], model->is_driven);
    model->durations = durations;
    model->visibilities = visibilities;
    return !into.failed;
}

/// With the tracks sorted, two for one member of a bone are neighbours.
static assay_status refuse_twin_tracks(const assay_model_desc *desc, assay_error *error) {
    for (uint32_t at = 0; at < desc->clip_count; at++) {
        const assay_animation_clip *clip = &desc->clips[at];
        for (uint32_t track = 1; track < clip->track_count; track++)
            if (by_bone(&clip->tracks[track - 1], &clip->tracks[track]) == 0)
                return assay_fail(
                    error, ASSAY_ERROR_FORMAT, "clip %u: two tracks drive the same member of %s %u",
                    at, clip->tracks[track].target <= ASSAY_TRACK_VISIBILITY ? "bone" : "item",
                    clip->tracks[track].bone);
    }
    return ASSAY_OK;
}

assay_status assay_model_create(const assay_model_desc *desc, assay_model **model,
                                assay_error *error) {
    *model = NULL;
    const char *label = desc->label ? desc->label : "model";
    ASSAY_TRY(assay_fail_within(error, assay_model_validate(desc, error), "%s", label));
    assay_model *made = ASSAY_NEW(assay_model);
    if (!made)
        return assay_fail_memory(error);
    *made = (assay_model){.desc = *desc, .holders = 1};
    made->desc.label = label;
    const assay_status status = copy_all(made) && assay_model_measure(made)
                                    ? refuse_twin_tracks(&made->desc, error)
                                    : assay_fail_memory(error);
    if (status == ASSAY_OK)
        *model = made;
    else
        assay_model_release(made);
    return assay_fail_within(error, status, "%s", label);
}

assay_model *assay_model_retain(assay_model *model) {
    model->holders++;
    return model;
}

void assay_model_release(assay_model *model) {
    if (!model || --model->holders > 0)
        return;
    assay_arena_free(&model->memory);
    assay_free(model);
}

const assay_model_desc *assay_model_query(const assay_model *model) {
    return &model->desc;
}

float assay_model_reach(const assay_model *model) {
    return model->reach;
}

float assay_model_clip_duration(const assay_model *model, uint32_t clip) {
    return clip < model->desc.clip_count ? model->durations[clip] : 0;
}
