/// Extensions: what an application can draw, load and save beyond the core.
///
/// An extension is a constant descriptor that holds no state. It does nothing until it is passed
/// to an application, and it only adds: a class, suffix or node type that is taken is refused.
#pragma once

#include "assay/asset.h"
#include "assay/serializer.h"

enum {
    /// The most samples of one specimen.
    ASSAY_MAX_SAMPLES = 16
};

/// What a specimen makes its samples with.
typedef struct assay_sample_kit {
    assay_backend *backend;
    assay_resources *resources;
    assay_error *error;
    /// A colourful, partly translucent texture of 16x16, for samples that need any.
    assay_texture texture;
    /// Takes a copy of one sample.
    assay_status (*add)(const struct assay_sample_kit *kit, const assay_drawable *drawable);
    /// Has `release` called on something that samples point to, once they are no longer drawn.
    assay_status (*defer)(const struct assay_sample_kit *kit, void (*release)(void *), void *thing);
    /// Says what the samples look like, by the hash of their portrait. Certification predicts all
    /// other pictures from theirs, so only this tells it that a plain picture is wrong.
    void (*pin)(const struct assay_sample_kit *kit, uint64_t portrait);
    /// Says that the sample that was last added does not honour these assay_property flags.
    void (*waive)(const struct assay_sample_kit *kit, uint32_t properties);
} assay_sample_kit;

/// What certification holds a renderer's pictures to, unless its specimen `ignores` it.
typedef enum assay_property {
    ASSAY_PROPERTY_ROTATION = 1 << 0,
    ASSAY_PROPERTY_SCALE = 1 << 1,
    ASSAY_PROPERTY_MIRROR = 1 << 2,
    ASSAY_PROPERTY_GROUP_MATRIX = 1 << 3,
    ASSAY_PROPERTY_VIEW = 1 << 4,
    ASSAY_PROPERTY_SNAP = 1 << 5,
    ASSAY_PROPERTY_TINT = 1 << 6,
    ASSAY_PROPERTY_ALPHA = 1 << 7,
    ASSAY_PROPERTY_PREMULTIPLIED = 1 << 8,
    ASSAY_PROPERTY_BLEND = 1 << 9,
    ASSAY_PROPERTY_MATERIAL = 1 << 10,
    ASSAY_PROPERTY_TEXTURE_ORIENTATION = 1 << 11,
    ASSAY_PROPERTY_PAINT_ORDER = 1 << 12,
} assay_property;

/// A renderer, and what to certify it with. See assay/certify.h.
typedef struct assay_specimen {
    const assay_renderer_binding *binding;
    /// Adds a drawable for each of the renderer's draw paths. Each must show something within
    /// about 32 units of its origin. There may be up to 16. It is called many times, with
    /// different textures.
    assay_status (*make_samples)(const assay_sample_kit *kit);
    /// A number of nodes that overflows the renderer's buffers. 0 is 5,000.
    uint32_t overflow_count;
    /// The assay_property flags that the renderer does not honour. Its certificate lists them.
    uint32_t ignores;
} assay_specimen;

/// Only `id` is required. Each list ends with NULL, and may itself be NULL.
struct assay_extension {
    /// Unique, such as "com.example.confetti".
    const char *id;
    /// These are set up first, each one once.
    const assay_extension *const *dependencies;
    const assay_renderer_binding *const *renderers;
    const assay_asset_type *const *assets;
    const assay_serializer *const *serializers;
    /// For `assay certify`: one for each renderer.
    const assay_specimen *const *specimens;
    /// Runs once for each application, when all else exists. What it keeps goes in `*state`. If
    /// it fails, it must have undone its own work.
    assay_status (*install)(assay_application *application, void **state);
    /// Undoes `install`. A failure is logged, and the application's teardown goes on.
    assay_status (*dispose)(assay_application *application, void *state);
};

/// What every application has without asking: the built-in renderers, node types and asset types.
ASSAY_API const assay_extension assay_core_extension;

/// The version of the descriptors and of the renderer SDK. A module is built for one version.
enum {
    ASSAY_SDK_VERSION = 2
};

/// The one thing that a loadable module exports. Its layout, and the place of an extension's `id`,
/// are the same in every version.
typedef struct assay_module_entry {
    uint32_t sdk_version;
    const assay_extension *extension;
} assay_module_entry;

/// Makes a shared library a module that holds `extension`.
#define ASSAY_MODULE(extension)                                                                    \
    ASSAY_API const assay_module_entry assay_module_main;                                          \
    const assay_module_entry assay_module_main = {ASSAY_SDK_VERSION, &(extension)}

/// A loaded module.
typedef struct assay_module assay_module;

/// Loads the module at a path, and so runs its code. One built for another version is refused.
ASSAY_API assay_status assay_module_open(const char *path, assay_module **module,
                                         assay_error *error);

/// The module's extension, until it is closed.
ASSAY_API const assay_extension *assay_module_extension(const assay_module *module);

/// Unloads a module that no application uses any more. Accepts NULL.
ASSAY_API void assay_module_close(assay_module *module);
