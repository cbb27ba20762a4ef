// A model's cameras, as matrices.
#include "scheduler_state.h"

/// A bone's place and direction, without its scale.
static assay_mat4 rigid(const assay_mat4 *bone) {
    const assay_vec3 back = assay_vec3_normalize(assay_mat4_column(bone, 2)),
                     right =
                         assay_vec3_normalize(assay_vec3_cross(assay_mat4_column(bone, 1), back)),
                     up = assay_vec3_cross(back, right), eye = assay_mat4_column(bone, 3);
    return (assay_mat4){{right.x, right.y, right.z, 0, up.x, up.y, up.z, 0, //
                         back.x, back.y, back.z, 0, eye.x, eye.y, eye.z, 1}};
}

/// The camera's own frame is neither cropped nor stretched: a viewport of another shape shows more.
static assay_mat4 projection_of(const assay_model_camera *camera, float aspect) {
    const float near = camera->near, far = camera->far;
    if (camera->is_orthographic) {
        const assay_vec2 half = camera->half_size;
        const float height = ASSAY_MAX(fabsf(half.y), fabsf(half.x) / aspect);
        return (assay_mat4){{[0] = copysignf(1 / (height * aspect), half.x),
                             [5] = copysignf(1 / height, half.y),
                             [10] = 2 / (near - far),
                             [14] = (far + near) / (near - far),
                             [15] = 1}};
    }
    const assay_sin_cos half = assay_sin_cos_radians(camera->radians / 2);
    const float focal = (float)(half.cos / half.sin) / ASSAY_MAX(camera->aspect / aspect, 1);
    return (assay_mat4){{[0] = focal / aspect,
                         [5] = focal,
                         [10] = far == 0 ? -1 : (far + near) / (near - far),
                         [11] = -1,
                         [14] = far == 0 ? -2 * near : 2 * far * near / (near - far)}};
}

static const char *fault_of(const assay_model_camera *camera) {
    const bool is_endless = !camera->is_orthographic && camera->far == 0;
    if (!is_endless && !(camera->near < camera->far))
        return "its near plane must come before its far plane";
    if (camera->is_orthographic)
        return camera->half_size.x != 0 && camera->half_size.y != 0 ? NULL : "it has no size";
    if (!(camera->near > 0))
        return "its near plane must lie in front of it";
    return camera->radians > 0 && camera->radians < ASSAY_PI
               ? NULL
               : "its field of view must lie between 0 and pi";
}

assay_status assay_instance_camera(assay_scheduler *scheduler, assay_model_instance instance,
                                   uint32_t camera, float aspect, assay_mat4 *world_to_clip) {
    assay_pose pose;
    ASSAY_TRY(assay_instance_pose(scheduler, instance, &pose));
    const assay_instance_desc *desc = assay_instance_query(scheduler, instance);
    const assay_model_desc *model = &desc->model->desc;
    if (camera >= model->camera_count)
        return assay_fail(scheduler->error, ASSAY_ERROR_ARGUMENT,
                          "%s: there is no camera %u among its %u", model->label, camera,
                          model->camera_count);
    const assay_model_camera *posed = &pose.cameras[camera];
    const assay_mat4 to_model = rigid(&pose.bones[posed->bone]),
                     to_world = assay_mat4_multiply(&desc->transform, &to_model);
    assay_mat4 to_eye;
    const char *fault = !(aspect > 0)                            ? "the viewport has no area"
                        : !assay_mat4_invert(&to_world, &to_eye) ? "a scale of 0 flattens it"
                                                                 : fault_of(posed);
    if (fault)
        return assay_fail(scheduler->error, ASSAY_ERROR_FORMAT, "%s: camera %u: %s", model->label,
                          camera, fault);
    const assay_mat4 projection = projection_of(posed, aspect);
    *world_to_clip = assay_mat4_multiply(&projection, &to_eye);
    return ASSAY_OK;
}
