/// What the model renderer keeps: for itself, for each model, and for each mounted instance.
#pragma once

#include "assay/cpu_buffer.h"
#include "assay/model_renderer.h"
#include "assay/renderer.h"
#include "assay/ring.h"
#include "base/map.h"
#include "details.h"

enum {
    /// A part's joints are bound from a multiple of this many: 16 joints are three times 256 bytes,
    /// which is the coarsest alignment that a driver may ask for.
    ASSAY_JOINT_ALIGNMENT = 16,
    /// The length of the array in model.vert.
    ASSAY_JOINT_WINDOW = ASSAY_MODEL_MAX_PART_JOINTS + ASSAY_JOINT_ALIGNMENT,
};

/// What one joint adds to the mean of a mesh's vertices: a weighted sum of them, and of the
/// weights.
typedef struct assay_joint_moment {
    assay_vec3 sum;
    float weight;
} assay_joint_moment;

/// A converted geometry.
typedef struct assay_model_mesh {
    assay_mesh mesh;
    assay_mesh_details details;
    assay_joint_moment *moments;
    uint32_t moment_count;
    assay_vec3 *mean_moves; ///< of each morph target
} assay_model_mesh;

/// The services that the renderer hands to its factory.
typedef struct assay_model_services {
    assay_resources *resources;
    assay_map shared; ///< from the `key` of each assay_shared_model to its address
    struct assay_instance_resources *instances;
} assay_model_services;

/// The meshes and textures of one model under one adapter.
typedef struct assay_shared_model {
    struct {
        assay_model *model;
        const assay_geometry_adapter *adapter;
    } key;
    assay_model_services *services;
    uint32_t holders;
    assay_arena memory;
    assay_model_mesh *meshes;
    assay_texture *textures; ///< two for each: as it is, and decoded from sRGB; zero if unused
} assay_shared_model;

/// A model's texture in the form that a role takes, or zero for ASSAY_MODEL_NONE.
assay_texture assay_shared_texture(const assay_shared_model *shared, int32_t texture,
                                   assay_texture_role role);

/// What the factory makes for one instance.
typedef struct assay_instance_resources {
    struct assay_instance_resources *next, **link; ///< in the services' list
    const assay_shared_model *shared;
    assay_cpu_buffer *joints;
    uint64_t pose_version; ///< of what is in `joints`
    assay_ring *ring;      ///< NULL until it is drawn, and again after a disconnect
    ASSAY_ARRAY(assay_element_range) dirty;
} assay_instance_resources;

/// Brings the ring up to date with `joints`. Costs no call if it is.
assay_status assay_upload_joints(assay_instance_resources *instance);

/// Deletes the ring. The next upload makes it anew.
void assay_drop_joint_ring(assay_instance_resources *instance);
