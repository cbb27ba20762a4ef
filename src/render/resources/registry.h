/// The registry's entries, and their way to the GPU.
#pragma once

#include "assay/renderer.h"
#include "base/weights.h"
#include "device/device.h"
#include "resources/handles.h"

/// A texture, or a target, whose two handles are the same number.
typedef struct assay_texture_entry {
    assay_texture_info info;
    uint8_t *pixels;        ///< premultiplied; NULL for a target
    assay_pixel_rect dirty; ///< what the GPU's copy lacks
    assay_gl_name gpu, framebuffer, depth_stencil;
    uint64_t stamp;
    uint32_t graph_image; ///< the handle that it got when a graph last imported it
    bool transient;       ///< the graph's: no client knows it, so it ticks no revision
} assay_texture_entry;

/// A mesh.
typedef struct assay_mesh_entry {
    assay_mesh_info info;
    void *block; ///< all that `info` points to
    assay_gl_name vertices, indices;
    bool uploaded;
} assay_mesh_entry;

/// A material.
typedef struct assay_material_entry {
    assay_material_info info;
    char *strings; ///< all that `info` points to
} assay_material_entry;

struct assay_resources {
    assay_device *device;
    assay_error *error;
    assay_pool textures, meshes, materials;
    assay_revision revision;
    assay_texture white;
    assay_work *work; ///< apart, since even a query of the registry may book some
};

/// How GL knows a format.
typedef struct assay_format_info {
    GLenum internal_format, format, type;
    uint32_t size; ///< of a texel, in bytes
    bool filterable;
} assay_format_info;

/// The row of a valid format.
const assay_format_info *assay_format_info_of(assay_texel_format format);

/// Notes a change to a resource's content, and to its layout if `layout` is set.
void assay_resources_tick(assay_resources *resources, assay_revision *revision, bool layout);

/// The newer of each pair.
static inline assay_revision assay_revision_newest(assay_revision a, assay_revision b) {
    return (assay_revision){ASSAY_MAX(a.layout, b.layout), ASSAY_MAX(a.content, b.content)};
}

/// The entry of a handle, or NULL with the reason reported. For drawing, zero is the white texel.
assay_texture_entry *assay_texture_find(const assay_resources *resources, assay_texture texture);
/// The same for a target.
assay_texture_entry *assay_target_find(const assay_resources *resources, assay_target target);
/// The same for a mesh.
assay_mesh_entry *assay_mesh_find(const assay_resources *resources, assay_mesh mesh);
/// The same for a material.
assay_material_entry *assay_material_find(const assay_resources *resources,
                                          assay_material material);

/// Checks a descriptor, and adds its entry: a target's if `is_target`.
assay_status assay_texture_add(assay_resources *resources, const assay_texture_desc *desc,
                               bool is_target, uint64_t *id);

/// Refuses a size that is empty or beyond the limits.
assay_status assay_texture_check_size(const assay_resources *resources, const char *label,
                                      uint32_t width, uint32_t height);

/// Discards the GL objects of an entry, so that they are made anew when it is next used.
void assay_texture_discard(assay_resources *resources, assay_texture_entry *entry);

/// Removes a live texture or target.
void assay_texture_remove(assay_resources *resources, uint64_t id);

/// Brings the GPU's copy up to date. It leaves the texture units as they were.
assay_status assay_texture_upload(assay_resources *resources, assay_texture_entry *entry);

/// Gives a target's new texture its framebuffer, and clears it.
assay_status assay_target_attach(assay_resources *resources, assay_texture_entry *entry);

/// Whether v runs up. A target's rows are in GL's order, the bottom one first.
static inline bool assay_texture_is_flipped(const assay_texture_entry *entry) {
    return entry->info.desc.flip_y != (entry->info.target.id != 0);
}

/// Brings a mesh's buffers up to date.
assay_status assay_mesh_upload(assay_resources *resources, assay_mesh_entry *entry);

/// Replaces the storage of a static buffer, which is created if need be.
assay_status assay_fill_buffer(assay_device *device, assay_gl_name *buffer, const char *label,
                               const void *bytes, size_t size);

/// As assay_texture_revision, for a material with its textures' content.
assay_revision assay_material_revision(const assay_resources *resources, assay_material material);
