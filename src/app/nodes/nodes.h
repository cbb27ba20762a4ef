/// The core's node types, with their assets and the specimens of their renderers. core.c lists
/// them.
#pragma once

#include "assay/extension.h"

/// Each is named after its "type".
extern const assay_serializer assay_container_serializer, assay_retained_serializer,
    assay_sprite_serializer, assay_nine_slice_serializer, assay_repeating_sprite_serializer,
    assay_animated_sprite_serializer, assay_video_serializer, assay_triangles_serializer,
    assay_mesh_serializer, assay_shape_serializer, assay_text_serializer, assay_sample_serializer;

/// One for each built-in renderer.
extern const assay_specimen assay_sprite_specimen, assay_pieces_specimen, assay_triangles_specimen,
    assay_mesh_specimen, assay_shape_specimen, assay_text_specimen;

/// The types ASSAY_SHEET_ASSET and ASSAY_FONT_ASSET.
extern const assay_asset_type assay_sheet_asset, assay_font_asset;

/// Makes a material for samples, which swaps two channels.
assay_status assay_sample_material(const assay_sample_kit *kit, assay_material *material);

/// Makes a texture of 24x12 for samples, which is sampled as `desc` says.
assay_status assay_sample_texture(const assay_sample_kit *kit, assay_texture_desc desc,
                                  assay_texture *texture);

/// The keys of an assay_vertex.
extern const assay_schema assay_vertex_schema;

/// Fails at `place`, an object with "indices", unless they make whole triangles of the vertices.
assay_status assay_check_triangles(assay_value place, uint32_t vertex_count,
                                   const uint32_t *indices, uint32_t index_count);
