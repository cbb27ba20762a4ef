// glTF's cameras and punctual lights.
#include "gltf.h"

#include <stdlib.h>

#define CAMERA(name) ASSAY_GLTF_MEMBER(assay_model_camera, name)
#define LIGHT(name) ASSAY_GLTF_MEMBER(assay_model_light, name)

const assay_gltf_row assay_gltf_camera_rows[] = {
    {"perspective/yfov", CAMERA(radians)},
    {"perspective/aspectRatio", CAMERA(aspect)},
    {"perspective/znear", CAMERA(near)},
    {"perspective/zfar", CAMERA(far)},
    {"orthographic/xmag", CAMERA(half_size.x)},
    {"orthographic/ymag", CAMERA(half_size.y)},
    {"orthographic/znear", CAMERA(near)},
    {"orthographic/zfar", CAMERA(far)},
    {NULL},
};

const assay_gltf_row assay_gltf_light_rows[] = {
    {"color", LIGHT(color)},
    {"intensity", LIGHT(intensity)},
    {"range", LIGHT(range)},
    {"spot/innerConeAngle", LIGHT(inner_radians)},
    {"spot/outerConeAngle", LIGHT(outer_radians)},
    {NULL},
};

static assay_status read_camera(const assay_gltf *file, assay_gltf_placement placed,
                                assay_model_camera *camera) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const assay_value object = assay_value_item(assay_gltf_list(file, "cameras"), placed.source);
    int type = 0;
    ASSAY_TRY(assay_gltf_choice(assay_value_member(object, "type"), types, false, &type));
    *camera = (assay_model_camera){.is_orthographic = type == 1, .bone = placed.bone};
    for (const assay_gltf_row *row = assay_gltf_camera_rows; row->path; row++)
        if (assay_gltf_after(row->path, types[type]))
            ASSAY_TRY(assay_gltf_read_member(object, row->path, row->member, camera));
    return ASSAY_GLTF_OPTIONAL(object, "name", STRING, &camera->name);
}

static int by_source(const void *left, const void *right) {
    const assay_gltf_placement *a = left, *b = right;
    return a->source != b->source ? (a->source > b->source) - (a->source < b->source)
                                  : (a->bone > b->bone) - (a->bone < b->bone);
}

assay_status assay_gltf_cameras(assay_gltf *file) {
    ASSAY_FOR_EACH_VALUE(node, assay_gltf_list(file, "nodes")) {
        const assay_value index = assay_value_member(node, "camera");
        assay_value object;
        if (!assay_gltf_given(index))
            continue;
        ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "cameras"), &object));
        if (!ASSAY_PUSH(
                &file->placed_cameras,
                (assay_gltf_placement){(uint32_t)object.index, file->nodes[node.index].bone}))
            return assay_fail_memory(file->source->error);
    }
    const size_t count = file->placed_cameras.count;
    if (count > 1)
        qsort(file->placed_cameras.items, count, sizeof(assay_gltf_placement), by_source);
    ASSAY_TRY(assay_gltf_allocate(file, file->root, count, sizeof *file->cameras, &file->cameras));
    for (size_t at = 0; at < count; at++)
        ASSAY_TRY(read_camera(file, file->placed_cameras.items[at], &file->cameras[at]));
    return ASSAY_OK;
}

static assay_status add_light(assay_gltf *file, assay_value index, uint32_t bone) {
    static const char *const types[] = {[ASSAY_LIGHT_DIRECTIONAL] = "directional",
                                        [ASSAY_LIGHT_POINT] = "point",
                                        [ASSAY_LIGHT_SPOT] = "spot",
                                        NULL};
    const assay_value extension = assay_gltf_extension(file->root, "KHR_lights_punctual");
    assay_value object;
    int type;
    if (file->placed_lights.count == ASSAY_MODEL_MAX_LIGHTS)
        return assay_value_fail(index, ASSAY_ERROR_LIMIT,
                                "the model has more than the limit of %d lights",
                                ASSAY_MODEL_MAX_LIGHTS);
    ASSAY_TRY(assay_value_require(extension, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(assay_gltf_follow(index, assay_value_member(extension, "lights"), &object));
    ASSAY_TRY(assay_gltf_choice(assay_value_member(object, "type"), types, true, &type));
    assay_model_light *light = &file->lights[file->placed_lights.count];
    *light = (assay_model_light){{1, 1, 1},
                                 1,
                                 .outer_radians = (float)(ASSAY_PI / 4),
                                 .kind = (assay_light_kind)type,
                                 .bone = bone};
    for (const assay_gltf_row *row = assay_gltf_light_rows; row->path; row++)
        ASSAY_TRY(assay_gltf_read_member(object, row->path, row->member, light));
    return ASSAY_PUSH(&file->placed_lights, (assay_gltf_placement){(uint32_t)object.index, bone})
               ? ASSAY_OK
               : assay_fail_memory(file->source->error);
}

assay_status assay_gltf_lights(assay_gltf *file) {
    if (!assay_gltf_is_physical(file) || file->options.ignores_lights)
        return ASSAY_OK;
    ASSAY_FOR_EACH_VALUE(node, assay_gltf_list(file, "nodes")) {
        const assay_value index =
            assay_value_member(assay_gltf_extension(node, "KHR_lights_punctual"), "light");
        if (file->nodes[node.index].is_in_scene && assay_gltf_given(index))
            ASSAY_TRY(add_light(file, index, file->nodes[node.index].bone));
    }
    return ASSAY_OK;
}
