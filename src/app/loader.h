/// The asset loader of an application, and the core's asset types.
#pragma once

#include "assay/asset.h"
#include "base/map.h"

/// An asset that is loaded, or being loaded.
typedef struct assay_asset {
    const assay_asset_type *type;
    assay_asset_source source;
    const char *real_path; ///< absolute, with no link in it
    void *resource;
    assay_bytes bytes;
    assay_document *document;
    struct assay_asset *wanted_by;                 ///< while it loads: the asset that asked for it
    ASSAY_ARRAY(const struct assay_asset *) needs; ///< those that it asked for
    assay_arena arena;
} assay_asset;

/// Zero is an empty loader.
typedef struct assay_loader {
    ASSAY_ARRAY(assay_asset *) assets; ///< in the order in which they finished loading
    assay_map by_key;                  ///< type, real path and options -> index in `assets`
    assay_asset *loading;              ///< the innermost load in progress
} assay_loader;

/// `assay_asset_load`, giving all that is known of the asset.
assay_status assay_loader_load(assay_application *application, const assay_asset_request *request,
                               const assay_asset **asset);

/// The asset that has this resource, or NULL.
const assay_asset *assay_loader_find(const assay_loader *loader, const void *resource);

/// The image asset that a texture was made from, or NULL.
const assay_asset *assay_loader_find_texture(const assay_loader *loader, assay_texture texture);

/// Unloads every asset, the latest first.
void assay_loader_free(assay_loader *loader);

/// The types ASSAY_FILE_ASSET and ASSAY_IMAGE_ASSET.
extern const assay_asset_type assay_file_asset, assay_image_asset;

/// Makes an assay_texture of an image, for a field that names it by its path.
extern const assay_asset_type assay_texture_asset;
