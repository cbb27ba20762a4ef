// The core, as the extension that every application has: it is set up like any other.
#include "loader.h"
#include "nodes/nodes.h"

#include "assay/sprite.h"
#include "assay/triangles.h"

static const assay_renderer_binding *const renderers[] = {
    &assay_sprite_binding,
    &assay_triangles_binding,
    NULL,
};

static const assay_specimen *const specimens[] = {
    &assay_sprite_specimen,
    &assay_triangles_specimen,
    NULL,
};

static const assay_asset_type *const assets[] = {
    &assay_file_asset,
    &assay_image_asset,
    &assay_texture_asset,
    NULL,
};

static const assay_serializer *const serializers[] = {
    &assay_container_serializer,
    &assay_retained_serializer,
    &assay_sprite_serializer,
    NULL,
};

const assay_extension assay_core_extension = {
    .id = "assay.core",
    .renderers = renderers,
    .assets = assets,
    .serializers = serializers,
    .specimens = specimens,
};
