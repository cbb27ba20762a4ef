/// Mounts: the resources through which a backend draws an instance, replaced without a gap.
///
/// The roles stay apart. The backend owns the registry, and hands its services to the factory. A
/// factory makes one instance's resources. An adapter only converts geometry. A context keeps what
/// the factory made, and owns neither the instance nor the adapter.
#pragma once

#include "assay/scheduler.h"

/// The registry. Through a const pointer it is a read-only view, to be shared freely.
typedef struct assay_mounts assay_mounts;

/// A published mount. It stays the same through replacements. Zero is none.
typedef struct assay_mount {
    uint64_t id;
} assay_mount;

/// What one run of a factory made. A copy that is kept after it has closed refuses to allocate.
typedef struct assay_mount_context {
    assay_mounts *mounts;
    uint64_t id;
} assay_mount_context;

/// Releases one resource. It must not add, replace or remove a mount.
typedef assay_status (*assay_resource_closer)(void *resource, assay_error *error);

/// Has the context release `resource` when it closes, the latest first. If that is refused, the
/// resource is released at once.
ASSAY_API assay_status assay_mount_context_adopt(assay_mount_context context, void *resource,
                                                 assay_resource_closer close);

/// Zeroed memory that lasts until the context closes.
ASSAY_API assay_status assay_mount_context_allocate(assay_mount_context context, size_t size,
                                                    void **memory);

/// The vertex that backends draw.
typedef struct assay_skinned_vertex {
    assay_vec3 position, normal;
    assay_vec2 texture_coordinate;
    assay_color color;
    uint8_t joints[4];
    float weights[4];
    /// The geometry's vertex that it was made from, counted from 1. The backend finds the rest
    /// there: morph targets, more joints and texture coordinates, tangents and linear colours.
    uint32_t source;
} assay_skinned_vertex;

/// Takes what an adapter made, of the geometry's own kind. With no indices, the vertices are in
/// order.
typedef assay_status (*assay_geometry_sink)(void *receiver, const assay_skinned_vertex *vertices,
                                            uint32_t vertex_count, const uint32_t *indices,
                                            uint32_t index_count);

/// Converts geometry, and does nothing else. It outlives the mounts that were made with it.
typedef struct assay_geometry_adapter {
    /// Calls `sink` once, and returns what that does.
    assay_status (*convert)(void *user, const assay_geometry_data *geometry,
                            assay_geometry_sink sink, void *receiver, assay_error *error);
    void *user;
} assay_geometry_adapter;

/// Interleaves, makes the weights sum to 1, and shades triangles without normals flat.
ASSAY_API const assay_geometry_adapter assay_default_geometry_adapter;

/// All that a factory is given.
typedef struct assay_factory_request {
    assay_mount_context context;
    void *services; ///< the backend's
    assay_model_instance instance;
    assay_model *model;
    const assay_geometry_adapter *adapter;
    assay_error *error;
} assay_factory_request;

/// Makes the resources of one instance, in the form that its backend draws.
typedef struct assay_resource_factory {
    assay_status (*create)(void *user, const assay_factory_request *request, void **resources);
    void *user;
} assay_resource_factory;

/// Describes a registry.
typedef struct assay_mounts_desc {
    const assay_scheduler *scheduler; ///< outlives the registry
    void *services;
    assay_resource_factory factory; ///< for mounts that name none
    assay_error *error;
} assay_mounts_desc;

/// Creates a registry.
ASSAY_API assay_status assay_mounts_create(const assay_mounts_desc *desc, assay_mounts **mounts);

/// Removes every mount, whatever fails, and reports all the failures. Nothing can be mounted
/// afterwards. May be repeated.
ASSAY_API assay_status assay_mounts_close(assay_mounts *mounts);

/// Closes and frees a registry. Accepts NULL.
ASSAY_API void assay_mounts_destroy(assay_mounts *mounts);

/// Describes a mount.
typedef struct assay_mount_desc {
    assay_model_instance instance;
    const assay_geometry_adapter *adapter; ///< NULL is the default
    assay_resource_factory factory;        ///< zero is the backend's
} assay_mount_desc;

/// Prepares a mount, and then publishes it.
ASSAY_API assay_status assay_mount_create(assay_mounts *mounts, const assay_mount_desc *desc,
                                          assay_mount *mount);

/// Prepares a replacement. If that fails, its context is closed and the old mount stays. Otherwise
/// it is published before the old one is released, and stays so even if that release fails.
ASSAY_API assay_status assay_mount_replace(assay_mounts *mounts, assay_mount mount,
                                           const assay_mount_desc *desc);

/// Unregisters a mount, and then closes its context. Does nothing for one that is gone.
ASSAY_API assay_status assay_mount_remove(assay_mounts *mounts, assay_mount mount);

/// What is published under a mount.
typedef struct assay_mount_info {
    assay_model_instance instance;
    assay_mount_context context;
    void *resources; ///< what its factory made
} assay_mount_info;

/// The mount until the registry next changes, or NULL if it is gone.
ASSAY_API const assay_mount_info *assay_mount_query(const assay_mounts *mounts, assay_mount mount);
