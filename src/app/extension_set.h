/// The snapshot of an application's extensions: flattened, checked and copied, once.
#pragma once

#include "assay/extension.h"
#include "base/memory.h"

/// An extension in a snapshot.
typedef struct assay_active_extension {
    const assay_extension *identity; ///< compared, and never read again
    const char *id;
    assay_status (*install)(assay_application *application, void **state);
    assay_status (*dispose)(assay_application *application, void *state);
    void *state;
} assay_active_extension;

/// A specimen in a snapshot.
typedef struct assay_sample_maker {
    const char *renderer;
    assay_status (*make_samples)(const assay_sample_kit *kit);
} assay_sample_maker;

/// All that the extensions bring, dependencies before their dependents. Zero is empty.
typedef struct assay_extension_set {
    ASSAY_ARRAY(assay_active_extension) extensions;
    ASSAY_ARRAY(assay_renderer_binding) renderers;
    ASSAY_ARRAY(assay_asset_type) asset_types;
    ASSAY_ARRAY(assay_serializer) serializers;
    ASSAY_ARRAY(assay_sample_maker) sample_makers;
    assay_arena arena;
} assay_extension_set;

/// Takes in the core, then `selected` and all that they depend on. Free the set even on failure.
assay_status assay_extension_set_build(assay_extension_set *set,
                                       const assay_extension *const *selected, assay_error *error);

/// Frees the set.
void assay_extension_set_free(assay_extension_set *set);

/// The serializer of a node type, or NULL.
const assay_serializer *assay_extension_set_serializer(const assay_extension_set *set,
                                                       const char *type);

/// The asset type with an id, or NULL.
const assay_asset_type *assay_extension_set_asset_type(const assay_extension_set *set,
                                                       const char *id);
