/// Assets: files that an application turns into resources, by the types that its extensions bring.
#pragma once

#include "assay/document.h"

/// The id of the core's type for PNG, JPEG, GIF and BMP files. Its resource is an assay_image.
#define ASSAY_IMAGE_ASSET "image"

/// The id of the core's type for any other file that an asset needs, such as a buffer. It claims no
/// suffix, and its resource is the file's assay_asset_source.
#define ASSAY_FILE_ASSET "file"

enum {
    /// The largest file, in bytes.
    ASSAY_MAX_ASSET_SIZE = 256 << 20,
    /// How deep assets may refer to other assets.
    ASSAY_MAX_ASSET_DEPTH = 32,
};

/// How a type wants its file.
typedef enum assay_asset_data {
    ASSAY_ASSET_BYTES, ///< as it is
    ASSAY_ASSET_JSON,  ///< and parsed
} assay_asset_data;

/// A file to make a resource of. All of it lasts until the resource is unloaded.
typedef struct assay_asset_source {
    assay_application *application;
    assay_resources *resources;
    assay_error *error;
    const char *path;
    const uint8_t *bytes; ///< a NUL follows them
    size_t size;
    assay_value json;    ///< for ASSAY_ASSET_JSON
    const void *options; ///< a copy of the request's, or NULL
} assay_asset_source;

/// Zeroed room for `count` items that lasts as long as `source`; or NULL, with the error reported.
ASSAY_API void *assay_asset_allocate(const assay_asset_source *source, size_t count, size_t size);

/// A camera for 3D drawables, in a right-handed world.
typedef struct assay_perspective {
    assay_vec3 eye, target, up;
    float field_of_view; ///< vertical, in degrees
    float near, far;
} assay_perspective;

/// A scene that shows one asset on a transparent ground.
typedef struct assay_preview {
    uint32_t width, height;
    /// The type of its one node, whose key "file" is given the asset's path.
    const char *node_type;
    assay_vec2 position;
    /// With a field of view, the scene is seen through this camera, with a depth buffer.
    assay_perspective perspective;
    /// A key of that node to set to false, and one to set to true; or NULL.
    const char *turned_off, *turned_on;
} assay_preview;

/// A kind of asset: a static descriptor.
typedef struct assay_asset_type {
    const char *id;
    /// Such as ".tmj"; ends with NULL. They match in any letter case, and the longest one wins.
    const char *const *suffixes;
    assay_asset_data data;
    /// The size of the options that a request may pass, in bytes.
    size_t options_size;
    /// Makes the resource. The loader puts the path before a message that does not start with it.
    assay_status (*load)(const assay_asset_source *source, void **resource);
    /// Frees it when the application ends, before the assets that it loaded. May be NULL.
    void (*unload)(const assay_asset_source *source, void *resource);
    /// Lets a player, and so `assay render`, open such a file by itself. May be NULL.
    assay_status (*preview)(const assay_asset_source *source, const void *resource,
                            assay_preview *preview);
} assay_asset_type;

/// Says which file to load, and how.
typedef struct assay_asset_request {
    const char *path;
    /// The file in which `path` was written, and to which it is relative. May be NULL.
    const char *beside;
    /// The id of a type, whatever the suffix. NULL goes by the suffix.
    const char *type;
    /// The type's options, which are told apart byte for byte: zero any padding. May be NULL.
    const void *options;
} assay_asset_request;

/// Loads an asset, once for each file, type and options. The application owns the resource. An
/// asset that refers to itself is refused.
ASSAY_API assay_status assay_asset_load(assay_application *application,
                                        const assay_asset_request *request, void **resource);

/// How many assets of the type with this id the application has loaded.
ASSAY_API size_t assay_asset_count(const assay_application *application, const char *type);

/// The type that claims the suffix of `path`, or NULL.
ASSAY_API const assay_asset_type *assay_asset_type_for(const assay_application *application,
                                                       const char *path);

/// The path of each asset that has been loaded, counted from 0; NULL past the last.
ASSAY_API const char *assay_asset_path(const assay_application *application, size_t index);
