// The core, as the extension that every application has: it is set up like any other.
#include "loader.h"
#include "nodes/nodes.h"

#include "assay/mesh_sprite.h"
#include "assay/shape.h"
#include "assay/sliced.h"
#include "assay/sprite.h"
#include "assay/text.h"

static const assay_renderer_binding *const renderers[] = {
    &assay_sprite_binding,
    &assay_triangles_binding,
    &assay_pieces_binding,
    &assay_mesh_sprite_binding,
    &assay_shape_binding,
    &assay_text_block_binding,
    NULL,
};

static const assay_specimen *const specimens[] = {
    &assay_sprite_specimen,
    &assay_triangles_specimen,
    &assay_pieces_specimen,
    &assay_mesh_specimen,
    &assay_shape_specimen,
    &assay_text_specimen,
    NULL,
};

static const assay_asset_type *const assets[] = {
    &assay_file_asset,  &assay_image_asset, &assay_texture_asset,
    &assay_sheet_asset, &assay_font_asset,  NULL,
};

static const assay_serializer *const serializers[] = {
    &assay_container_serializer,
    &assay_retained_serializer,
    &assay_sprite_serializer,
    &assay_nine_slice_serializer,
    &assay_repeating_sprite_serializer,
    &assay_animated_sprite_serializer,
    &assay_video_serializer,
    &assay_triangles_serializer,
    &assay_mesh_serializer,
    &assay_shape_serializer,
    &assay_text_serializer,
    &assay_sample_serializer,
    NULL,
};

const assay_extension assay_core_extension = {
    .id = "assay.core",
    .renderers = renderers,
    .assets = assets,
    .serializers = serializers,
    .specimens = specimens,
};
