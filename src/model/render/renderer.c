// The model renderer. Extraction gates and poses each instance; a flush draws the opaque parts of
// its batch, and then replays those that are seen through from back to front.
#include "part.h"

#include "base/weights.h"
#include "model/geometry.h"
#include "model/space.h"

#include <stdlib.h>

/// The engine's instance, read only by `flush`. It is packed because instances are 4-aligned.
typedef struct __attribute__((packed, aligned(4))) placed_model {
    uint32_t row;
    assay_mount mount;
    assay_affine placement;
    assay_mat4 transform;
    assay_vec3 light;
    float ambient;
    assay_model_space space;
    float reach; ///< in 2D
} placed_model;

typedef struct renderer_state {
    assay_model_services services;
    assay_scheduler *scheduler;
    assay_mounts *mounts;
    assay_model_variants variants;
    assay_backdrop backdrop;
    assay_model_material plain_material;
    ASSAY_ARRAY(assay_seen_model) seen; ///< one for each instance of the batch
    ASSAY_ARRAY(assay_part_draw) translucent;
    const assay_part_draw *current; ///< for `prepare`
    bool is_connected;
} renderer_state;

static const float FLAT_DEPTH = -1.0f / ASSAY_MODEL_2D_DEPTH;

static assay_bounds model_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const assay_model_drawable *model = (const assay_model_drawable *)drawable;
    const float reach =
        model->space == ASSAY_MODEL_IN_2D && model->reach > 0 ? model->reach : INFINITY;
    return (assay_bounds){-reach, -reach, reach, reach};
}

/// A mount holds its own meshes and textures, so nothing in the registry can change under it. A
/// pose changes unannounced, as a render target does.
static assay_revision model_revision(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    (void)resources;
    const assay_model_drawable *model = (const assay_model_drawable *)drawable;
    return (assay_revision){.content = model->is_still ? 0 : UINT64_MAX};
}

const assay_drawable_class assay_model_class = {
    .name = "model",
    .size = sizeof(assay_model_drawable),
    .bounds = model_bounds,
    .revision = model_revision,
};

static assay_device *device_of(const assay_renderer *renderer) {
    return assay_backend_device(assay_renderer_backend(renderer));
}

static const assay_mount_info *find_mount(const assay_renderer *renderer, assay_mount mount) {
    const renderer_state *state = assay_renderer_state(renderer);
    const assay_mount_info *info = assay_mount_query(state->mounts, mount);
    if (!info)
        assay_fail(assay_device_error(device_of(renderer)), ASSAY_ERROR_HANDLE,
                   "a model's mount is zero or removed");
    return info;
}

// Extraction

/// In 2D the scene has culled it already, so only its schedule is left to ask.
static assay_status pass_gates(const renderer_state *state, assay_draw_list *list,
                               assay_model_instance instance, assay_model_space space,
                               assay_affine placement, assay_gate *gate) {
    const assay_instance_desc *desc = assay_instance_query(state->scheduler, instance);
    const bool needs_view =
        space == ASSAY_MODEL_IN_3D || (desc && desc->schedule == ASSAY_SCHEDULE_MARKED);
    const assay_view_desc *view = needs_view ? assay_list_read_view(list) : NULL;
    assay_mat4 to_clip = {.m[15] = 1};
    if (space == ASSAY_MODEL_IN_3D) {
        const assay_mat4 to_world =
            assay_mat4_from_affine(assay_affine_multiply(assay_list_group(list), placement));
        to_clip = assay_mat4_multiply(&view->view_projection, &to_world);
    }
    return assay_instance_gate(state->scheduler, instance, view ? view->label : NULL, &to_clip,
                               gate);
}

static assay_status take_pose(const renderer_state *state, const assay_mount_info *mounted) {
    assay_instance_resources *resources = mounted->resources;
    assay_pose pose;
    ASSAY_TRY(assay_instance_pose(state->scheduler, mounted->instance, &pose));
    if (pose.version == resources->pose_version)
        return ASSAY_OK;
    resources->pose_version = pose.version;
    const assay_element_span joints = {
        0, assay_model_query(resources->shared->key.model)->joint_count};
    return assay_cpu_buffer_update(resources->joints, joints, pose.joints);
}

static float default_ambient(const assay_model_desc *model) {
    return model->lighting == ASSAY_LIGHTING_PHYSICAL && model->light_count > 0 ? 0 : 0.4f;
}

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    const renderer_state *state = assay_renderer_state(renderer);
    const assay_model_drawable *model = (const assay_model_drawable *)drawable;
    const assay_mount_info *mounted = find_mount(renderer, model->mount);
    if (!mounted)
        return ASSAY_ERROR_HANDLE;
    assay_gate gate;
    ASSAY_TRY(
        pass_gates(state, list, mounted->instance, model->space, placement->transform, &gate));
    if (gate != ASSAY_GATE_PASSED)
        return ASSAY_OK;
    ASSAY_TRY(take_pose(state, mounted));
    assay_list_need_depth(list);

    // Meshes and textures stay out of the item, so that neighbouring models share a batch.
    assay_item item = assay_item_for(drawable, (assay_texture){0});
    item.variant = model->space;
    placed_model *placed = assay_list_emit(list, &item, 1);
    if (!placed)
        return assay_list_status(list);
    const assay_vec3 default_light = {0.4f, 0.7f, 0.6f};
    const assay_instance_desc *instance = assay_instance_query(state->scheduler, mounted->instance);
    *placed = (placed_model){
        row,
        model->mount,
        placement->transform,
        instance->transform,
        assay_vec3_normalize(assay_vec3_length(model->light) > 0 ? model->light : default_light),
        model->ambient > 0 ? model->ambient : default_ambient(assay_model_query(instance->model)),
        model->space,
        model->reach};
    return ASSAY_OK;
}

// Execution

static assay_status prepare(assay_renderer *renderer, const assay_batch *batch,
                            assay_program *program, assay_draw_state *draw_state) {
    const renderer_state *state = assay_renderer_state(renderer);
    const assay_part_draw *draw = state->current;
    const assay_surface *surface = &draw->part->surface;
    draw_state->depth = surface->alpha_mode == ASSAY_ALPHA_MODE_BLEND ? ASSAY_DEPTH_TEST
                                                                      : ASSAY_DEPTH_TEST_AND_WRITE;
    if (!surface->double_sided)
        draw_state->cull = draw->is_mirrored ? ASSAY_CULL_COUNTERCLOCKWISE : ASSAY_CULL_CLOCKWISE;
    return assay_bind_part(draw, &state->backdrop,
                           batch->material.id ? ASSAY_FIRST_RESERVED_UNIT : ASSAY_MAX_TEXTURE_SLOTS,
                           program);
}

/// Draws one part as a batch of one instance, through the batched base.
static assay_status draw_part(assay_renderer *renderer, const assay_batch *batch,
                              const assay_part_draw *draw) {
    renderer_state *state = assay_renderer_state(renderer);
    const assay_shared_model *shared = draw->seen->resources->shared;
    const size_t index = (size_t)(draw->seen - state->seen.items);
    const assay_texture texture =
        assay_shared_texture(shared, draw->part->surface.texture, ASSAY_ROLE_BASE_COLOR);
    assay_batch single = *batch;
    single.textures = &texture;
    single.texture_count = single.instance_count = 1;
    single.mesh = shared->meshes[draw->part->geometry].mesh;
    single.instances = (const placed_model *)batch->instances + index;
    single.buffer_offset += index * sizeof(placed_model);

    assay_shader *shader;
    ASSAY_TRY(assay_variant_shader(&state->variants, assay_renderer_backend(renderer),
                                   &draw->variant, &shader));
    if (assay_has_feature(&draw->variant, ASSAY_FEATURE_TRANSMISSION))
        ASSAY_TRY(assay_backdrop_capture(&state->backdrop, device_of(renderer)));
    state->current = draw;
    const assay_status status = assay_batched_flush_with(renderer, shader, &single);
    state->current = NULL;
    return status;
}

/// What `project` in model.vert does, but for an offset in 2D.
static assay_mat4 projection_of(const assay_pass *pass, assay_affine group, placed_model placed) {
    const assay_affine to_world = assay_affine_multiply(group, placed.placement);
    if (placed.space == ASSAY_MODEL_IN_3D) {
        const assay_mat4 spread = assay_mat4_from_affine(to_world);
        return assay_mat4_multiply(&pass->view_projection, &spread);
    }
    const assay_affine flip = {.a = 1, .d = -1},
                       to_pixels = assay_affine_multiply(pass->world_to_pixels, to_world),
                       pixel = {.a = 2 / (float)pass->viewport.width,
                                .d = -2 / (float)pass->viewport.height};
    assay_mat4 to_clip = assay_mat4_from_affine(
        assay_affine_multiply(pixel, assay_affine_multiply(to_pixels, flip)));
    to_clip.m[10] = FLAT_DEPTH;
    return to_clip;
}

/// Uploads an instance's joints, and gathers what its parts are drawn with.
static assay_status see(assay_renderer *renderer, const assay_batch *batch, uint32_t index,
                        assay_seen_model *seen) {
    const renderer_state *state = assay_renderer_state(renderer);
    const placed_model placed = ((const placed_model *)batch->instances)[index];
    const assay_mount_info *mounted = find_mount(renderer, placed.mount);
    if (!mounted)
        return ASSAY_ERROR_HANDLE;
    *seen = (assay_seen_model){
        .resources = mounted->resources,
        .instance = assay_instance_query(state->scheduler, mounted->instance),
        .transform = placed.transform,
        .to_clip = projection_of(assay_device_pass(device_of(renderer)), batch->group, placed),
        .flat_depth = placed.space == ASSAY_MODEL_IN_2D ? FLAT_DEPTH : 0,
        .light = placed.light,
        .ambient = placed.ambient,
    };
    seen->model = assay_model_query(seen->resources->shared->key.model);
    seen->is_mirrored = assay_mat4_determinant(&seen->transform) < 0;
    // Clip space is left-handed, so a projection that shows the world unmirrored turns it over.
    seen->view_mirrors = assay_mat4_determinant(&seen->to_clip) > 0;
    ASSAY_TRY(assay_instance_pose(state->scheduler, mounted->instance, &seen->pose));
    return assay_upload_joints(seen->resources);
}

/// Draws an instance's opaque parts, and sets aside those that are seen through.
static assay_status draw_instance(assay_renderer *renderer, const assay_batch *batch,
                                  uint32_t index) {
    renderer_state *state = assay_renderer_state(renderer);
    assay_seen_model *seen = &state->seen.items[index];
    ASSAY_TRY(see(renderer, batch, index, seen));
    assay_work_add(assay_resources_work(state->services.resources), ASSAY_WORK_SUBMIT,
                   ASSAY_WEIGHT_MODEL + (uint64_t)seen->model->part_count * ASSAY_WEIGHT_PART);
    const assay_mat4 to_clip = assay_mat4_multiply(&seen->to_clip, &seen->transform);
    for (uint32_t at = 0; at < seen->model->part_count; at++) {
        const assay_model_part *part = &seen->model->parts[at];
        if (seen->pose.bone_states[assay_part_bone(seen->model, part)].is_hidden)
            continue;
        assay_part_draw draw = assay_plan_part(seen, part, &state->plain_material);
        if (part->surface.alpha_mode != ASSAY_ALPHA_MODE_BLEND &&
            !assay_has_feature(&draw.variant, ASSAY_FEATURE_TRANSMISSION)) {
            ASSAY_TRY(draw_part(renderer, batch, &draw));
            continue;
        }
        const float depth = assay_mat4_coordinate(&to_clip, 2, assay_part_centre(&draw));
        draw.depth = isnan(depth) ? INFINITY : depth;
        if (!ASSAY_PUSH(&state->translucent, draw))
            return assay_fail_memory(assay_device_error(device_of(renderer)));
    }
    return ASSAY_OK;
}

/// Ties keep paint order, so that the result does not depend on the C library's sort.
static int farthest_first(const void *left, const void *right) {
    const assay_part_draw *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->seen != b->seen)
        return a->seen < b->seen ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

/// Draws the translucent parts that were set aside, and forgets them.
static assay_status replay_translucent(assay_renderer *renderer, const assay_batch *batch) {
    renderer_state *state = assay_renderer_state(renderer);
    const size_t count = state->translucent.count;
    state->translucent.count = 0;
    if (count > 1)
        qsort(state->translucent.items, count, sizeof(assay_part_draw), farthest_first);
    for (size_t at = 0; at < count; at++)
        ASSAY_TRY(draw_part(renderer, batch, &state->translucent.items[at]));
    return ASSAY_OK;
}

/// In 2D a model covers all that was painted before it, as a sprite does.
static assay_status draw_flat(assay_renderer *renderer, const assay_batch *batch, uint32_t index) {
    const placed_model placed = ((const placed_model *)batch->instances)[index];
    assay_device *device = device_of(renderer);
    const assay_affine to_pixels =
        assay_affine_multiply(assay_device_pass(device)->world_to_pixels,
                              assay_affine_multiply(batch->group, placed.placement));
    const float reach = placed.reach, snapping = 1;
    const assay_bounds box =
        reach > 0 && isfinite(reach)
            ? assay_bounds_transform(to_pixels, (assay_bounds){-reach, -reach, reach, reach})
            : (assay_bounds){-INFINITY, -INFINITY, INFINITY, INFINITY};
    assay_device_clear_depth(device, (assay_bounds){box.min_x - snapping, box.min_y - snapping,
                                                    box.max_x + snapping, box.max_y + snapping});
    ASSAY_TRY(draw_instance(renderer, batch, index));
    return replay_translucent(renderer, batch);
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    renderer_state *state = assay_renderer_state(renderer);
    if (!state->is_connected)
        return ASSAY_OK;
    if (!ASSAY_RESERVE(&state->seen, batch->instance_count))
        return assay_fail_memory(assay_device_error(device_of(renderer)));
    state->translucent.count = 0;
    for (uint32_t at = 0; at < batch->instance_count; at++) {
        const bool is_flat =
            ((const placed_model *)batch->instances)[at].space == ASSAY_MODEL_IN_2D;
        ASSAY_TRY((is_flat ? draw_flat : draw_instance)(renderer, batch, at));
    }
    return replay_translucent(renderer, batch);
}

// Lifecycle

static assay_status create(assay_renderer *renderer) {
    renderer_state *state = assay_renderer_state(renderer);
    assay_error *error = assay_device_error(device_of(renderer));
    state->services.resources = assay_backend_resources(assay_renderer_backend(renderer));
    state->plain_material = assay_model_material_default();
    const assay_scheduler_desc scheduling = {
        .error = error, .work = assay_resources_work(state->services.resources)};
    ASSAY_TRY(assay_scheduler_create(&scheduling, &state->scheduler));
    const assay_mounts_desc desc = {
        state->scheduler, &state->services, {assay_model_resources_create}, error};
    return assay_mounts_create(&desc, &state->mounts);
}

static assay_status connect(assay_renderer *renderer) {
    ((renderer_state *)assay_renderer_state(renderer))->is_connected = true;
    return ASSAY_OK;
}

static void disconnect(assay_renderer *renderer) {
    renderer_state *state = assay_renderer_state(renderer);
    state->is_connected = false;
    for (assay_instance_resources *each = state->services.instances; each; each = each->next)
        assay_drop_joint_ring(each);
    assay_backdrop_delete(&state->backdrop, device_of(renderer));
    assay_variants_free(&state->variants);
}

static void destroy(assay_renderer *renderer) {
    renderer_state *state = assay_renderer_state(renderer);
    assay_mounts_destroy(state->mounts);
    assay_scheduler_destroy(state->scheduler);
    assay_map_free(&state->services.shared);
    ASSAY_ARRAY_FREE(&state->seen);
    ASSAY_ARRAY_FREE(&state->translucent);
    *state = (renderer_state){0};
}

/// A recording would hold one pose and one verdict of the gates. Entries can be replayed.
static bool admits_none(assay_renderer *renderer, const assay_drawable *drawable) {
    (void)renderer, (void)drawable;
    return false;
}

static const assay_renderer_type model_renderer = {
    .name = "model",
    .state_size = sizeof(renderer_state),
    .instance_size = sizeof(placed_model),
    .batched = &(const assay_batched_desc){.geometry = ASSAY_GEOMETRY_MESH, .prepare = prepare},
    .create = create,
    .connect = connect,
    .disconnect = disconnect,
    .destroy = destroy,
    .render = render,
    .flush = flush,
    .supports_retained_batches = true,
    .admits_retained_recording = admits_none,
};

static const assay_drawable_class *const classes[] = {&assay_model_class};

const assay_renderer_binding assay_model_binding = {classes, 1, &model_renderer};

static const renderer_state *state_of(assay_backend *backend) {
    static const renderer_state absent;
    const assay_renderer *renderer = assay_backend_find_renderer(backend, &assay_model_class);
    return renderer ? assay_renderer_state(renderer) : &absent;
}

assay_scheduler *assay_backend_scheduler(assay_backend *backend) {
    return state_of(backend)->scheduler;
}

assay_mounts *assay_backend_mounts(assay_backend *backend) {
    return state_of(backend)->mounts;
}
