// The 3D camera of a view: its own, or one that a node holds.
#include "scene_file/scene_file.h"

#include <float.h>
#include <math.h>

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_perspective, eye, VEC3), .required = true, .help = "Where the camera is."},
    {ASSAY_FIELD(assay_perspective, target, VEC3), .help = "The point that it looks at."},
    {ASSAY_FIELD(assay_perspective, up, VEC3), .help = "The direction that is up on the screen."},
    {ASSAY_FIELD(assay_perspective, field_of_view, FLOAT), .minimum = 0.01, .maximum = 179,
     .help = "Vertical, in degrees."},
    {ASSAY_FIELD(assay_perspective, near, FLOAT), .minimum = FLT_MIN},
    {ASSAY_FIELD(assay_perspective, far, FLOAT), .minimum = FLT_MIN},
    {0},
};

static const assay_perspective defaults = {
    .up = {0, 1, 0},
    .field_of_view = 45,
    .near = 0.1F,
    .far = 1000,
};

const assay_schema assay_perspective_schema = {sizeof(assay_perspective), fields, &defaults};

const assay_schema assay_camera_choice_schema = {
    sizeof(assay_camera_choice),
    (const assay_field[]){
        {ASSAY_FIELD(assay_camera_choice, node, STRING), .required = true,
         .help = "The id of a node that holds cameras, such as a model."},
        {ASSAY_FIELD(assay_camera_choice, name, STRING), .help = "The name of one of them."},
        {ASSAY_FIELD(assay_camera_choice, index, UINT),
         .help = "Its position, for a camera with no name."},
        {0}},
};

static float dot(assay_vec3 a, assay_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static assay_vec3 cross(assay_vec3 a, assay_vec3 b) {
    return (assay_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// NaN for a vector of no length.
static assay_vec3 normalize(assay_vec3 v) {
    const float length = sqrtf(dot(v, v));
    return (assay_vec3){v.x / length, v.y / length, v.z / length};
}

static assay_mat4 world_to_eye(const assay_perspective *camera) {
    const assay_vec3 eye = camera->eye;
    const assay_vec3 back = normalize(
        (assay_vec3){eye.x - camera->target.x, eye.y - camera->target.y, eye.z - camera->target.z});
    const assay_vec3 right = normalize(cross(camera->up, back));
    const assay_vec3 up = cross(back, right);
    return (assay_mat4){{
        right.x, up.x, back.x, 0,                            //
        right.y, up.y, back.y, 0,                            //
        right.z, up.z, back.z, 0,                            //
        -dot(right, eye), -dot(up, eye), -dot(back, eye), 1, //
    }};
}

bool assay_perspective_is_valid(const assay_perspective *perspective) {
    return isfinite(world_to_eye(perspective).m[0]) && perspective->near < perspective->far;
}

assay_mat4 assay_perspective_matrix(const assay_perspective *perspective, assay_vec2 size) {
    const assay_sin_cos half = assay_sin_cos_degrees(perspective->field_of_view / 2);
    const float focal = (float)(half.cos / half.sin);
    const float near = perspective->near, far = perspective->far;
    const assay_mat4 projection = {{
        [0] = focal * size.y / size.x,
        [5] = focal,
        [10] = (far + near) / (near - far),
        [11] = -1,
        [14] = 2 * far * near / (near - far),
    }};
    const assay_mat4 view = world_to_eye(perspective);
    return assay_mat4_multiply(&projection, &view);
}

assay_status assay_node_camera_matrix(const assay_scene_file *file,
                                      const assay_camera_choice *choice, assay_vec2 size,
                                      assay_mat4 *matrix) {
    const assay_node node = assay_scene_file_node(file, choice->node);
    if (!node.id)
        return assay_fail(file->error, ASSAY_ERROR_HANDLE,
                          "the node \"%s\", whose camera a view looks through, has been destroyed",
                          choice->node);
    const assay_node_record *record = assay_file_record(file, node);
    if (!record || !record->instance || !record->serializer->look_through)
        return assay_fail(file->error, ASSAY_ERROR_ARGUMENT, "the node \"%s\" holds no camera",
                          choice->node);
    assay_affine from_world;
    if (!assay_affine_invert(assay_node_world_transform(file->scene, node), &from_world))
        return assay_fail(file->error, ASSAY_ERROR_ARGUMENT,
                          "a scale of 0 flattens the camera of the node \"%s\"", choice->node);
    assay_mat4 to_clip;
    ASSAY_TRY(record->serializer->look_through(&record->instance->context, choice, size.x / size.y,
                                               &to_clip));
    const assay_mat4 to_node = assay_mat4_from_affine(from_world);
    *matrix = assay_mat4_multiply(&to_clip, &to_node);
    return ASSAY_OK;
}
