/// The resource registry: textures, render targets, meshes and materials, addressed by handle.
///
/// Creating, changing and destroying a resource touches no GL. The registry keeps what it needs to
/// upload each one when a frame first uses it, and again after the context is lost.
#pragma once

#include "assay/device.h"
#include "assay/math.h"
#include "assay/work.h"

/// The registry. It needs a device and no backend.
typedef struct assay_resources assay_resources;

/// Handles. Zero is none. A stale handle, or one of another registry, is refused.
typedef struct assay_texture {
    uint64_t id;
} assay_texture;
/// A texture that can be drawn to. Zero is the backbuffer.
typedef struct assay_target {
    uint64_t id;
} assay_target;
/// Vertices and optional indices.
typedef struct assay_mesh {
    uint64_t id;
} assay_mesh;
/// A user's GLSL, with its uniforms and textures.
typedef struct assay_material {
    uint64_t id;
} assay_material;

/// Creates an empty registry.
ASSAY_API assay_status assay_resources_create(assay_device *device, assay_resources **resources);

/// Destroys the registry and all that is in it. Backends go first. Accepts NULL.
ASSAY_API void assay_resources_destroy(assay_resources *resources);

/// The device that the registry was made on.
ASSAY_API assay_device *assay_resources_device(const assay_resources *resources);

/// The running total of `engine_work`, for all that draws from this registry. An extension books
/// its own work there, with assay_work_add. It stays in place until the registry is destroyed.
ASSAY_API assay_work *assay_resources_work(const assay_resources *resources);

/// The registry's clock, which ticks at every change. Each field holds the tick of the last
/// change of its kind, so that a cache can tell with one comparison that nothing concerns it.
typedef struct assay_revision {
    /// Size, orientation or wrap mode changed, or the resource is gone: what was captured is stale.
    uint64_t layout;
    /// Anything changed, pixels and uniforms included: what was cached as an image is stale.
    uint64_t content;
} assay_revision;

/// The last changes to any resource. Drawing to a target does not count as one.
ASSAY_API assay_revision assay_resources_revision(const assay_resources *resources);

// Textures

/// The layout of a texel.
typedef enum assay_texel_format {
    ASSAY_FORMAT_RGBA8,
    ASSAY_FORMAT_R8,      ///< Sampled as (r, 0, 0, 1).
    ASSAY_FORMAT_ALPHA8,  ///< Coverage: one byte, sampled as premultiplied white.
    ASSAY_FORMAT_RGBA16F, ///< As a target, needs EXT_color_buffer_half_float.
    ASSAY_FORMAT_R32F,    ///< Data: always sampled nearest.
    ASSAY_FORMAT_RGBA32F, ///< Data: always sampled nearest.
    ASSAY_FORMAT_SRGBA8,  ///< sRGB colour, decoded to linear light before it is filtered.
} assay_texel_format;

/// How a texture is sampled between its texels.
typedef enum assay_texture_filter {
    ASSAY_FILTER_LINEAR,
    ASSAY_FILTER_NEAREST,
} assay_texture_filter;

/// How a texture is sampled where it is drawn smaller than it is.
typedef enum assay_minify {
    ASSAY_MINIFY_AS_FILTER, ///< as its `filter` says
    ASSAY_MINIFY_LINEAR,
    ASSAY_MINIFY_NEAREST,
} assay_minify;

/// How a texture is sampled beyond its edges.
typedef enum assay_wrap {
    ASSAY_WRAP_CLAMP,
    ASSAY_WRAP_REPEAT,
    ASSAY_WRAP_MIRROR,
} assay_wrap;

/// The longest side of a texture or target. A driver may allow less.
enum {
    ASSAY_MAX_TEXTURE_SIZE = 16384
};

/// Describes a texture.
typedef struct assay_texture_desc {
    const char *label;
    uint32_t width, height;
    assay_texel_format format;
    /// Tightly packed rows, top first; copied. NULL is all zero.
    const void *pixels;
    /// Of RGBA8 `pixels`, here and in updates. Straight ones are premultiplied as they are copied;
    /// data that is no colour says ASSAY_ALPHA_PREMULTIPLIED, to be left as it is.
    assay_alpha alpha;
    assay_texture_filter filter;
    assay_wrap wrap_x, wrap_y;
    bool mipmaps;
    /// Shows the texture upside down.
    bool flip_y;
    /// Between the texels of one level, and between two levels of its mipmaps.
    assay_minify min_filter, mipmap_filter;
} assay_texture_desc;

/// Creates a texture.
ASSAY_API assay_status assay_texture_create(assay_resources *resources,
                                            const assay_texture_desc *desc, assay_texture *texture);

/// Gives a texture another size, content and sampling, under the same handle.
ASSAY_API assay_status assay_texture_replace(assay_resources *resources, assay_texture texture,
                                             const assay_texture_desc *desc);

/// Overwrites `region` with tightly packed rows.
ASSAY_API assay_status assay_texture_update(assay_resources *resources, assay_texture texture,
                                            assay_pixel_rect region, const void *pixels);

/// Changes the size. Texels keep their coordinates, and new ones are zero.
ASSAY_API assay_status assay_texture_resize(assay_resources *resources, assay_texture texture,
                                            uint32_t width, uint32_t height);

/// Sets whether the texture is shown upside down.
ASSAY_API assay_status assay_texture_set_flip_y(assay_resources *resources, assay_texture texture,
                                                bool flip_y);

/// Destroys a texture. Ignores a handle that is zero or stale, or that belongs to a target.
ASSAY_API void assay_texture_destroy(assay_resources *resources, assay_texture texture);

/// The state of a texture.
typedef struct assay_texture_info {
    /// As it was last described, without `pixels`.
    assay_texture_desc desc;
    /// For a target's texture `content` is UINT64_MAX, since any frame may draw to it.
    assay_revision revision;
    /// The target whose texture this is, if any.
    assay_target target;
} assay_texture_info;

/// The state of a texture until the registry next changes, or NULL if the handle is not live.
ASSAY_API const assay_texture_info *assay_texture_query(const assay_resources *resources,
                                                        assay_texture texture);

/// A texture's revision, for a class's `revision`: 0 for the zero handle, UINT64_MAX if it is gone.
ASSAY_API assay_revision assay_texture_revision(const assay_resources *resources,
                                                assay_texture texture);

// Targets

/// Describes a render target. Depth and stencil are added when a pass first needs them.
typedef struct assay_target_desc {
    const char *label;
    uint32_t width, height;
    assay_texel_format format;
    assay_texture_filter filter;
    assay_wrap wrap_x, wrap_y;
} assay_target_desc;

/// Creates a target. It is transparent until drawn to, and again after a resize or a lost context.
ASSAY_API assay_status assay_target_create(assay_resources *resources,
                                           const assay_target_desc *desc, assay_target *target);

/// Changes the size, and drops the content if that differs from the old one.
ASSAY_API assay_status assay_target_resize(assay_resources *resources, assay_target target,
                                           uint32_t width, uint32_t height);

/// Destroys a target and its texture. Ignores a handle that is zero or stale.
ASSAY_API void assay_target_destroy(assay_resources *resources, assay_target target);

/// The texture through which the target is sampled, or zero if the handle is not live.
ASSAY_API assay_texture assay_target_texture(const assay_resources *resources, assay_target target);

/// The `stamp` of the last view that was drawn to the target in a frame that completed, or 0 if
/// the content has been dropped since. A cache compares it with the stamp of what it wants.
ASSAY_API uint64_t assay_target_stamp(const assay_resources *resources, assay_target target);

/// Reads a target of an 8-bit format as assay_device_read_pixels reads the backbuffer.
ASSAY_API assay_status assay_target_read_pixels(assay_resources *resources, assay_target target,
                                                assay_alpha alpha, uint8_t *pixels, size_t size);

// Meshes

/// What a mesh's vertices make.
typedef enum assay_topology {
    ASSAY_TOPOLOGY_TRIANGLES, ///< one of every three
    ASSAY_TOPOLOGY_LINES,     ///< one of every two, a pixel wide
    ASSAY_TOPOLOGY_POINTS,    ///< one of each; the vertex stage must set gl_PointSize
} assay_topology;

/// Describes a list of triangles, lines or points. The data is copied.
typedef struct assay_mesh_desc {
    const char *label;
    const void *vertices;
    uint32_t vertex_count;
    /// In bytes.
    uint32_t vertex_size;
    assay_attribute attributes[ASSAY_MAX_ATTRIBUTES];
    /// NULL takes the vertices in order.
    const uint32_t *indices;
    uint32_t index_count;
    assay_topology topology;
} assay_mesh_desc;

/// Creates a mesh. An index out of range is refused.
ASSAY_API assay_status assay_mesh_create(assay_resources *resources, const assay_mesh_desc *desc,
                                         assay_mesh *mesh);

/// Gives a mesh other data, under the same handle.
ASSAY_API assay_status assay_mesh_replace(assay_resources *resources, assay_mesh mesh,
                                          const assay_mesh_desc *desc);

/// Destroys a mesh. Ignores a handle that is zero or stale.
ASSAY_API void assay_mesh_destroy(assay_resources *resources, assay_mesh mesh);

/// The state of a mesh.
typedef struct assay_mesh_info {
    /// As it was last described, pointing to the registry's copies.
    assay_mesh_desc desc;
    assay_revision revision;
} assay_mesh_info;

/// The state of a mesh until the registry next changes, or NULL if the handle is not live.
ASSAY_API const assay_mesh_info *assay_mesh_query(const assay_resources *resources,
                                                  assay_mesh mesh);

// Materials

/// The most uniforms and textures of a material.
enum {
    ASSAY_MAX_MATERIAL_UNIFORMS = 16,
    ASSAY_MAX_MATERIAL_TEXTURES = 4
};

/// A value for a uniform that is a scalar, a vector or a matrix. A NULL name ends a list of them.
typedef struct assay_uniform {
    const char *name;
    /// Matrices are column-major.
    float values[16];
} assay_uniform;

/// A texture for a `sampler2D` uniform. A NULL name ends a list of them.
typedef struct assay_material_texture {
    const char *name;
    assay_texture texture;
} assay_material_texture;

/// Describes a material: GLSL ES 3.00 that stands in for a renderer's own. Strings are copied.
typedef struct assay_material_desc {
    const char *label;
    /// NULL keeps the renderer's stage.
    const char *vertex_source, *fragment_source;
    assay_uniform uniforms[ASSAY_MAX_MATERIAL_UNIFORMS];
    assay_material_texture textures[ASSAY_MAX_MATERIAL_TEXTURES];
    /// How far `vertex_source` may move a vertex, in the drawable's units. Unless it is above 0,
    /// what is drawn with a `vertex_source` is never culled.
    float padding;
} assay_material_desc;

/// Creates a material. It is compiled when first drawn, and that frame reports any error.
ASSAY_API assay_status assay_material_create(assay_resources *resources,
                                             const assay_material_desc *desc,
                                             assay_material *material);

/// Sets the first `count` values of a declared uniform. Recorded batches see the change.
ASSAY_API assay_status assay_material_set_uniform(assay_resources *resources,
                                                  assay_material material, const char *name,
                                                  const float *values, uint32_t count);

/// Sets a declared texture. Recorded batches see the change.
ASSAY_API assay_status assay_material_set_texture(assay_resources *resources,
                                                  assay_material material, const char *name,
                                                  assay_texture texture);

/// Destroys a material. Ignores a handle that is zero or stale.
ASSAY_API void assay_material_destroy(assay_resources *resources, assay_material material);

/// The state of a material.
typedef struct assay_material_info {
    /// With the current values, pointing to the registry's copies.
    assay_material_desc desc;
    assay_revision revision;
} assay_material_info;

/// The state of a material until the registry next changes, or NULL if the handle is not live.
ASSAY_API const assay_material_info *assay_material_query(const assay_resources *resources,
                                                          assay_material material);
