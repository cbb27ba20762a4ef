/// The renderer SDK: all that is needed to draw a class of drawables. docs/renderer-sdk.md is its
/// guide, and the sprite renderer uses nothing else.
///
/// A renderer works in two halves. `render` runs during extraction, touches no GL, and turns a
/// drawable into instances. `flush` runs inside a pass, and draws a batch of those instances.
#pragma once

#include "assay/backend.h"
#include "assay/bundle.h"
#include "assay/coordinator.h"

/// One renderer of one backend.
typedef struct assay_renderer assay_renderer;

/// In a vertex shader, declares the view, the node's row, and the functions that read them.
#define ASSAY_TRANSFORM_INCLUDE "#include <assay/transform.glsl>\n"

enum {
    /// The most textures of one batch. They take the units from 0 up.
    ASSAY_MAX_TEXTURE_SLOTS = ASSAY_TEXTURE_UNITS - 2,
    /// The units from here up are a material's and the engine's. Those between a renderer's
    /// `texture_slots` and this one are its own.
    ASSAY_FIRST_RESERVED_UNIT = ASSAY_MAX_TEXTURE_SLOTS - ASSAY_MAX_MATERIAL_TEXTURES,
    /// The most nodes of one frame, or of one bundle.
    ASSAY_MAX_ROWS = 1 << 24,
};

// Extraction

/// Nodes for a renderer to turn into instances. Node i has the row `first_row + i`.
typedef struct assay_nodes {
    const assay_drawable *const *drawables;
    const assay_placement *placements;
    uint32_t first_row, count;
} assay_nodes;

/// A draw item: what some instances are drawn with. Neighbours that differ in no more than their
/// texture share a batch.
typedef struct assay_item {
    /// Zero is one white texel.
    assay_texture texture;
    assay_mesh mesh;
    assay_material material;
    assay_blend blend;
    /// Any other state of the renderer's that a batch must agree on.
    uint32_t variant;
} assay_item;

/// The item for a drawable's own material and blend mode, with a texture.
static inline assay_item assay_item_for(const assay_drawable *drawable, assay_texture texture) {
    assay_item item = {texture, {0}, drawable->material, drawable->blend, 0};
    return item;
}

/// Adds `count` instances, at least one, for the calling `render` to fill before it emits again.
/// Each starts with a uint32_t that must be set to its node's row. However many instances a node
/// has, it is counted once. On NULL the frame has failed: return assay_list_status.
ASSAY_API void *assay_list_emit(assay_draw_list *list, const assay_item *item, uint32_t count);

/// assay_list_emit for quads or meshes that differ in their textures alone: instance i takes
/// `textures[i]` in place of the item's, unless `textures` is NULL. It gives the same batches
/// as one call for each, faster.
ASSAY_API void *assay_list_emit_textured(assay_draw_list *list, const assay_item *item,
                                         const assay_texture *textures, uint32_t count);

/// ASSAY_OK, or the failure that has stuck to the list's frame.
ASSAY_API assay_status assay_list_status(const assay_draw_list *list);

/// Whether the list is a bundle's recording.
ASSAY_API bool assay_list_is_recording(const assay_draw_list *list);

/// Spoils the list, if it is a recording. `reason` is a static string.
ASSAY_API void assay_list_poison(assay_draw_list *list, const char *reason);

// Bundles of the renderer's own

/// The first member of what a renderer keeps for each recording, and for each frame's live draws.
typedef struct assay_renderer_bundle {
    /// Bump it whenever the GPU resources are made anew or deleted, and never for a patch.
    /// A recording is rejected if this is no longer what its `upload` left.
    uint32_t generation;
} assay_renderer_bundle;

/// For a renderer that keeps more than instances. Every method is optional.
typedef struct assay_bundle_methods {
    /// Of the renderer's struct, in bytes. The engine allocates it, zeroed.
    size_t size;
    /// Empties it for a new recording or frame. No GL.
    void (*reset)(assay_renderer *renderer, assay_renderer_bundle *bundle);
    /// Sends it to the GPU, once, before its first flush.
    assay_status (*upload)(assay_renderer *renderer, assay_renderer_bundle *bundle);
    /// Deletes its GL objects, before a disconnect or `destroy`.
    void (*release)(assay_renderer *renderer, assay_renderer_bundle *bundle);
    /// Frees its memory.
    void (*destroy)(assay_renderer *renderer, assay_renderer_bundle *bundle);
    /// Overwrite one node's data. No GL. Unless both exist, a move records the bundle again.
    void (*patch_transform_row)(assay_renderer *renderer, assay_renderer_bundle *bundle,
                                uint32_t row, const assay_placement *placement);
    void (*patch_tint_row)(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                           assay_color tint);
    /// Uploads the patches: once in a frame that has any, before its first flush.
    assay_status (*flush_row_patches)(assay_renderer *renderer, assay_renderer_bundle *bundle);
} assay_bundle_methods;

/// The calling renderer's bundle for the list that it is rendering to, or NULL if it has none.
ASSAY_API assay_renderer_bundle *assay_list_renderer_bundle(assay_draw_list *list);

// Execution

/// Instances that are sorted, uploaded, and can be drawn at once.
typedef struct assay_batch {
    /// By slot. The top byte of each instance's first word has been set to its slot.
    const assay_texture *textures;
    uint32_t texture_count;
    assay_mesh mesh;
    assay_material material;
    assay_blend blend;
    uint32_t variant;
    uint32_t instance_count;
    /// The instances, on the CPU and at `buffer_offset` bytes into `buffer`.
    const void *instances;
    GLuint buffer;
    size_t buffer_offset;
    /// From the space of the rows' transforms to the world.
    assay_affine group;
    /// The renderer's own bundle, if it declares one.
    assay_renderer_bundle *bundle;
    /// Whether the batch comes from a recording.
    bool replayed;
    /// The engine's.
    const struct assay_storage *storage;
} assay_batch;

/// GLSL with the engine's includes: a program, and one more for each material that it meets.
typedef struct assay_shader assay_shader;

/// Describes a shader. Its strings must outlive it.
typedef struct assay_shader_desc {
    const char *label;
    const char *vertex_source, *fragment_source;
    /// Lines that go first in both stages, such as `#define`s.
    const char *preamble;
    /// How many textures <assay/textures.glsl> chooses from. 0 is 1.
    uint32_t texture_slots;
    /// The outputs that transform feedback writes, interleaved.
    const char *const *feedback_varyings;
    uint32_t feedback_varying_count;
} assay_shader_desc;

/// Creates a shader. It is compiled when it is first used, and again after a context loss.
ASSAY_API assay_status assay_shader_create(assay_backend *backend, const assay_shader_desc *desc,
                                           assay_shader **shader);

/// Deletes a shader and its programs. Accepts NULL.
ASSAY_API void assay_shader_destroy(assay_shader *shader);

/// Makes the program for `material` current, with the open pass's view, and with the material's
/// uniforms and textures. Zero is no material.
ASSAY_API assay_status assay_shader_use(assay_shader *shader, assay_material material,
                                        assay_program **program);

/// Does so for a batch, with its group matrix, its rows and its textures too.
ASSAY_API assay_status assay_shader_use_batch(assay_shader *shader, const assay_batch *batch,
                                              assay_program **program);

/// Uploads what a texture lacks, and binds it to a unit. Zero is one white texel. The texture of
/// the target that is being drawn to is refused.
ASSAY_API assay_status assay_texture_bind(assay_resources *resources, assay_texture texture,
                                          uint32_t unit);

/// Finds a target's framebuffer, for a child pass.
ASSAY_API assay_status assay_target_framebuffer(assay_resources *resources, assay_target target,
                                                bool with_depth_stencil,
                                                assay_framebuffer *framebuffer);

/// The pass coordinator, or NULL if the backend has none. Ask for it each time: it is made on
/// demand, and replaced when the context is lost.
ASSAY_API assay_coordinator *assay_backend_coordinator(assay_backend *backend);

/// Runs `body` in a child pass: through the coordinator, or else by saving and restoring the
/// target and view.
ASSAY_API assay_status assay_backend_with_child_pass(assay_backend *backend, const assay_pass *pass,
                                                     assay_pass_body body, void *user);

// The batched base

/// What an instance is drawn as.
typedef enum assay_geometry {
    /// A quad, whose vertices differ only in assay_corner().
    ASSAY_GEOMETRY_QUAD,
    /// One vertex; every three make a triangle.
    ASSAY_GEOMETRY_VERTEX,
    /// The item's mesh. A location that the mesh lacks reads (1, 1, 1, 1).
    ASSAY_GEOMETRY_MESH,
} assay_geometry;

/// With this, the engine supplies a renderer's `connect`, `disconnect` and `flush`.
typedef struct assay_batched_desc {
    const char *vertex_source;
    /// NULL gives `assay_sample(v_slot, v_uv) * v_color`, from <assay/varyings.glsl>.
    const char *fragment_source;
    assay_geometry geometry;
    /// Whether `v_color` varies across a quad. It always does across other geometry.
    bool smooth_color;
    /// The members of an instance after its first word.
    assay_attribute attributes[ASSAY_MAX_ATTRIBUTES];
    /// Runs just before each draw, to set uniforms, bind textures or change `state`. It must keep
    /// the device's cache true.
    assay_status (*prepare)(assay_renderer *renderer, const assay_batch *batch,
                            assay_program *program, assay_draw_state *state);
    /// Asked of a batch that has mipmaps, if the vertex stage sets frames. True says that no
    /// instance shows only a part of such a texture, and spares the batch the slower lookup.
    bool (*shows_whole_textures)(assay_renderer *renderer, const assay_batch *batch);
} assay_batched_desc;

/// The base's `connect`, for a renderer that adds to it.
ASSAY_API assay_status assay_batched_connect(assay_renderer *renderer);

/// The base's `disconnect`, likewise.
ASSAY_API void assay_batched_disconnect(assay_renderer *renderer);

/// Whether the base is connected.
ASSAY_API bool assay_batched_is_connected(const assay_renderer *renderer);

/// The base's `flush`, likewise.
ASSAY_API assay_status assay_batched_flush(assay_renderer *renderer, const assay_batch *batch);

/// The same with another shader than the base's, for a renderer that has several.
ASSAY_API assay_status assay_batched_flush_with(assay_renderer *renderer, assay_shader *shader,
                                                const assay_batch *batch);

// Renderers

/// A static descriptor. A member that is absent always means the conservative answer.
struct assay_renderer_type {
    const char *name;
    /// Of assay_renderer_state, in bytes. The engine allocates it, zeroed.
    size_t state_size;
    /// In bytes: a multiple of 4, from 4 to 252.
    uint32_t instance_size;
    /// The most textures of one batch, up to ASSAY_MAX_TEXTURE_SLOTS. 0 is 1.
    uint32_t texture_slots;
    /// The most instances of one flush. 0 is any number.
    uint32_t batch_capacity;
    /// The base that stands in for the methods below that are NULL.
    const assay_batched_desc *batched;

    /// Sets up the state. No GL. ASSAY_ERROR_UNSUPPORTED declines the backend.
    assay_status (*create)(assay_renderer *renderer);
    /// Acquires GL objects; a second call acquires nothing. `disconnect` follows a failure.
    assay_status (*connect)(assay_renderer *renderer);
    /// Deletes them all, and may be repeated. With `connect`, it is the path of a context loss.
    void (*disconnect)(assay_renderer *renderer);
    /// Frees what the state holds, after `disconnect`. It must be safe twice.
    void (*destroy)(assay_renderer *renderer);

    /// Emits the instances of one node. No GL, and nothing that depends on the view.
    assay_status (*render)(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row);
    /// Stands in for `render`, on a run of nodes of one class that all show something.
    assay_status (*render_many)(assay_renderer *renderer, assay_draw_list *list,
                                const assay_nodes *nodes);
    /// Draws a batch. It does nothing if the batch is empty or the renderer is not connected.
    assay_status (*flush)(assay_renderer *renderer, const assay_batch *batch);
    /// Whether `flush` and the bundle's methods leave the device's cache true, which spares
    /// restoring all state after each.
    bool keeps_state_cache;

    /// Whether drawables without a material may be recorded. Without it, a scene collects the root
    /// around them in every frame.
    bool supports_retained_batches;
    /// Vetoes a drawable that would poison a recording, whatever its material.
    bool (*admits_retained_recording)(assay_renderer *renderer, const assay_drawable *drawable);
    /// Whether a drawable with a material may be recorded too.
    bool (*can_record_retained_drawable)(assay_renderer *renderer, const assay_drawable *drawable);
    /// Whether the vertex stage never reads the shared rows, which are then not written. Such a
    /// node can be patched only through `bundle`.
    bool skips_shared_transform;
    const assay_bundle_methods *bundle;
};

/// A `can_record_retained_drawable` for renderers that leave materials to assay_shader_use_batch.
ASSAY_API bool assay_record_any_material(assay_renderer *renderer, const assay_drawable *drawable);

/// The renderer's own memory.
ASSAY_API void *assay_renderer_state(const assay_renderer *renderer);

/// The `options` of its binding.
ASSAY_API const void *assay_renderer_options(const assay_renderer *renderer);

/// Its backend.
ASSAY_API assay_backend *assay_renderer_backend(const assay_renderer *renderer);

/// The renderer of a class or of its nearest ancestor that has one, or NULL.
ASSAY_API assay_renderer *assay_backend_find_renderer(assay_backend *backend,
                                                      const assay_drawable_class *type);

/// Calls the renderer's `connect`, or its base's, with the context current. For its tests.
ASSAY_API assay_status assay_renderer_connect(assay_renderer *renderer);

/// Calls `disconnect` likewise.
ASSAY_API void assay_renderer_disconnect(assay_renderer *renderer);
