/// The backend's own data: its renderers, features, frames and bundles.
#pragma once

#include "assay/graph.h"
#include "resources/registry.h"

struct assay_renderer {
    assay_backend *backend;
    const assay_renderer_type *type;
    const void *options;
    void *state;
    uint32_t index;       ///< in the backend, and of its lane in every storage
    assay_shader *shader; ///< the batched base's, while it is connected
};

enum {
    /// A recording notes each row's renderer in a byte.
    ASSAY_MAX_RENDERERS = 256,
    /// The units of the shared stores.
    ASSAY_TINT_UNIT = ASSAY_TEXTURE_UNITS - 2,
    ASSAY_TRANSFORM_UNIT = ASSAY_TEXTURE_UNITS - 1,
};

/// The renderer of a class: bound to it, or found through its ancestors and remembered.
typedef struct assay_class_route {
    const assay_drawable_class *type;
    assay_renderer *renderer;
} assay_class_route;

/// The shaders of the effect passes.
typedef enum assay_effect_shader {
    ASSAY_EFFECT_COMPOSITE,
    ASSAY_EFFECT_BACKDROP,
    ASSAY_EFFECT_FADE,
    ASSAY_EFFECT_EXCESS,
    ASSAY_EFFECT_WHITE,
    ASSAY_EFFECT_BLUR,
    ASSAY_EFFECT_COLOR_MATRIX,
    ASSAY_EFFECT_LUT,
    ASSAY_EFFECT_MATERIAL,
    ASSAY_EFFECT_SHADER_COUNT,
} assay_effect_shader;

struct assay_backend {
    assay_resources *resources;
    assay_device *device;
    assay_error *error;
    assay_backend_options options;

    ASSAY_ARRAY(assay_renderer *) renderers;
    ASSAY_ARRAY(assay_class_route) routes;
    uint32_t connected_epoch;            ///< the context that the renderers are connected to, or 0
    ASSAY_ARRAY(assay_feature) features; ///< in order of registration

    /// The engine always has one, even if its options hide it from renderers.
    assay_coordinator *coordinator;
    ASSAY_ARRAY(assay_coordinator *) coordinators; ///< all there have been: callers may keep one
    assay_graph *graph;
    assay_shader *effect_shaders[ASSAY_EFFECT_SHADER_COUNT];

    assay_frame *frames;                     ///< a linked list
    assay_pool bundles;                      ///< of pointers to assay_bundle_entry
    struct assay_bundle_entry *dead_bundles; ///< a linked list, whose GL objects are still there
    uint64_t frame_serial, frame_index;
    assay_backend_counters counting, last_frame;
    assay_work work_before; ///< the registry's total at the end of the last frame
};

/// Adds to `engine_work`.
static inline void assay_backend_book(const assay_backend *backend, assay_work_part part,
                                      uint64_t amount) {
    assay_work_add(backend->resources->work, part, amount);
}

/// Creates a binding's renderer and its routes, unless it declines.
assay_status assay_renderers_add(assay_backend *backend, const assay_renderer_binding *binding);

/// Connects all renderers, or none.
assay_status assay_renderers_connect(assay_backend *backend);

/// Disconnects them, last first.
void assay_renderers_disconnect(assay_backend *backend);

/// Destroys them, last first.
void assay_renderers_destroy(assay_backend *backend);

/// Flushes a batch for the engine: it is counted, and whatever the renderer leaves open or
/// changed is put right.
assay_status assay_renderer_submit(assay_renderer *renderer, const assay_batch *batch);

/// Whether a renderer lets this drawable be recorded.
bool assay_renderer_can_record(assay_renderer *renderer, const assay_drawable *drawable);

/// How many instances make one primitive, and so cannot be parted.
uint32_t assay_renderer_instances_per_primitive(const assay_renderer *renderer);

/// How many textures a batch may have, given the slots that its shader declares.
static inline uint32_t assay_slots_for(uint32_t declared, assay_material material) {
    const uint32_t limit = material.id ? ASSAY_FIRST_RESERVED_UNIT : ASSAY_MAX_TEXTURE_SLOTS;
    return ASSAY_CLAMP(declared, 1, limit);
}

/// Whether any texture of a batch has mipmaps.
bool assay_batch_has_mipmaps(const assay_resources *resources, const assay_batch *batch);

/// assay_shader_use_batch, told whether the batch may show a part of a texture that has mipmaps.
assay_status assay_shader_use_sampling(assay_shader *shader, const assay_batch *batch,
                                       bool mipmapped_frames, assay_program **program);

/// The engine's coordinator, made on demand; or NULL with the failure reported.
assay_coordinator *assay_backend_own_coordinator(assay_backend *backend);

/// assay_backend_recover, which here fails while the context stays lost.
assay_status assay_backend_reconnect(assay_backend *backend);

/// Rows run along lines of 2 to this power texels.
static inline uint32_t assay_row_line_shift(const assay_backend *backend) {
    enum {
        /// The widest texture that every driver has.
        USUAL = 11,
        ALTERNATE = 9,
    };
    return backend->options.alternate_row_packing ? ALTERNATE : USUAL;
}
