// The model extension: its descriptor, the system that hosts the scheduler, and its specimen.
#include "gltf.h"

static assay_status begin_frame(void *scheduler, const assay_clock *clock) {
    return assay_scheduler_begin_frame(scheduler, clock->time);
}

/// The system lasts as long as the application, so there is nothing to dispose.
static assay_status install(assay_application *application, void **state) {
    (void)state;
    const assay_system system = {
        .name = "models",
        .order = INT32_MIN,
        .update = begin_frame,
        .user = assay_backend_scheduler(assay_application_backend(application))};
    assay_subscription subscription;
    return assay_application_add_system(application, &system, &subscription);
}

/// A leaf that bends at its second bone, once in each alpha mode.
static assay_status create_sample_model(assay_model **model, assay_error *error) {
    assay_bone bones[] = {{"stem", ASSAY_MODEL_NONE, assay_trs_identity()},
                          {"tip", 0, assay_trs_identity()}};
    bones[1].rest.rotation = assay_quaternion_from_degrees((assay_vec3){0, 30, 20});
    const assay_joint joints[] = {
        {0, assay_mat4_identity()}, {1, assay_mat4_identity()}, {0, assay_mat4_identity()}};
    const assay_geometry_data leaf = {
        .vertex_count = 3,
        .index_count = 3,
        .positions = (const assay_vec3[]){{-12, -10, 0}, {12, -10, 0}, {0, 16, 0}},
        .texture_coordinates = (const assay_vec2[]){{0, 0}, {1, 0}, {0.5f, 1}},
        .joints = (const uint16_t[12]){[8] = 1},
        .weights = (const float[12]){[0] = 1, [4] = 1, [8] = 1},
        .indices = (const uint32_t[]){0, 1, 2},
    };
    const assay_model_texture stripes = {2, 1, (const uint8_t[]){255, 200, 0, 255, 0, 90, 255, 60},
                                         .nearest = true};
    const assay_model_part parts[] = {
        {0, 0, 2, {{90, 220, 120, 255}, ASSAY_MODEL_NONE}},
        {0, 1, 2, {{255, 255, 255, 255}, 0, ASSAY_ALPHA_MODE_MASK, 0.5f, .double_sided = true}},
        {0, 0, 2, {{255, 80, 80, 128}, 0, ASSAY_ALPHA_MODE_BLEND}},
    };
    const assay_model_desc desc = {"sample",
                                   bones,
                                   joints,
                                   &leaf,
                                   &stripes,
                                   parts,
                                   NULL,
                                   ASSAY_COUNT(bones),
                                   ASSAY_COUNT(joints),
                                   1,
                                   1,
                                   ASSAY_COUNT(parts)};
    return assay_model_create(&desc, model, error);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    assay_backend *backend = kit->backend;
    assay_instance_desc desc = {0};
    assay_mount_desc mounted = {0};
    ASSAY_TRY(create_sample_model(&desc.model, kit->error));
    const assay_status status =
        assay_instance_create(assay_backend_scheduler(backend), &desc, &mounted.instance);
    assay_model_drawable sample = {
        {&assay_model_class}, .space = ASSAY_MODEL_IN_2D, .reach = assay_model_reach(desc.model)};
    assay_model_release(desc.model);
    ASSAY_TRY(status);
    ASSAY_TRY(assay_mount_create(assay_backend_mounts(backend), &mounted, &sample.mount));
    return kit->add(kit, &sample.drawable);
}

static const assay_specimen specimen = {&assay_model_binding, make_samples, .overflow_count = 200};

const assay_extension assay_model_extension = {
    .id = "assay.models",
    .renderers = (const assay_renderer_binding *const[]){&assay_model_binding, NULL},
    .assets = (const assay_asset_type *const[]){&assay_gltf_asset, NULL},
    .serializers = (const assay_serializer *const[]){&assay_model_serializer, NULL},
    .specimens = (const assay_specimen *const[]){&specimen, NULL},
    .install = install,
};
