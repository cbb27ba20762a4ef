// The extension: the node type "tilemap", and the samples that certify its renderer.
#include "map.h"

typedef struct properties {
    void *file;
    const char *const *layers;
    uint32_t layer_count;
    bool layer_parallax, shapes;
    const assay_tilemap_font *fonts;
    uint32_t font_count;
} properties;

static assay_tilemap **tilemap_of(const assay_node_context *context) {
    return context->state;
}

static assay_status apply(const assay_node_context *context, void *read) {
    const properties *given = read;
    // The node has no drawable, so its blend mode is also that of its subtree's picture.
    const assay_blend blend = assay_blend_for_parts(context->blend);
    const assay_tilemap_desc desc = {
        .map = given->file,
        .scene = context->scene,
        .parent = context->node,
        .layers = given->layers,
        .layer_count = given->layer_count,
        .ignores_parallax = !given->layer_parallax,
        .material = context->material,
        .blend = blend,
        .error = context->error,
        .shows_shapes = given->shapes,
        .fonts = given->fonts,
        .font_count = given->font_count,
        .work = assay_resources_work(context->resources),
    };
    assay_tilemap *made;
    ASSAY_TRY(assay_value_blame(context->value, assay_tilemap_create(&desc, &made)));
    assay_tilemap_destroy(*tilemap_of(context));
    *tilemap_of(context) = made;
    return ASSAY_OK;
}

static assay_status advance(const assay_node_context *context, const void *read) {
    (void)read;
    return assay_tilemap_update(*tilemap_of(context), context->visible, context->clock.time);
}

static void release(const assay_node_context *context) {
    assay_tilemap_destroy(*tilemap_of(context));
}

static const assay_field font_fields[] = {
    {ASSAY_FIELD(assay_tilemap_font, family, STRING), .required = true,
     .help = "As the map names it."},
    {ASSAY_FIELD(assay_tilemap_font, file, ASSET), .asset_type = ASSAY_FONT_ASSET,
     .required = true},
    {ASSAY_FIELD(assay_tilemap_font, bold, BOOL)},
    {ASSAY_FIELD(assay_tilemap_font, italic, BOOL)},
    {0},
};

static const assay_schema font_schema = {sizeof(assay_tilemap_font), font_fields};

static const assay_field fields[] = {
    {ASSAY_FIELD(properties, file, ASSET), .asset_type = ASSAY_TILED_ASSET, .required = true,
     .help = "A .tmx or .tmj file."},
    {ASSAY_LIST_FIELD(properties, layers, layer_count, STRING),
     .help = "The layers or groups to show. The default is all that are visible."},
    {ASSAY_FIELD(properties, layer_parallax, BOOL),
     .help = "False ignores the layers' parallax factors."},
    {ASSAY_FIELD(properties, shapes, BOOL),
     .help = "True outlines the shapes of object layers, as the editor does."},
    {ASSAY_LIST_FIELD(properties, fonts, font_count, OBJECT), .schema = &font_schema,
     .help = "The fonts of text objects. Any other family is set in DejaVu."},
    {0},
};

static const assay_serializer serializer = {
    .type = "tilemap",
    .help = "A Tiled map, streamed in chunks.",
    .schema = {sizeof(properties), fields, &(const properties){.layer_parallax = true}},
    .state_size = sizeof(assay_tilemap *),
    .apply = apply,
    .advance = advance,
    .release = release,
};

static assay_status make_samples(const assay_sample_kit *kit) {
    const assay_tile tiles[] = {
        {kit->texture, {0, 0, 8, 8}, {1, 0, 0, 1, -8, -8}},
        {kit->texture, {8, 8, 8, 8}, {0, 1, 1, 0, 0, -8}},
        {{0}, {0, 0, 1, 1}, {16, 0, 0, 4, -8, 0}},
        {kit->texture, {3, 1, 11, 6}, {1.5f, 0.25f, -0.5f, -2, -3.5f, 19.5f}},
    };
    kit->pin(kit, 0xb9dd4c49bf5189f6);
    return kit->add(
        kit, &(assay_tile_chunk){{&assay_tile_chunk_class}, tiles, sizeof tiles / sizeof *tiles}
                  .drawable);
}

static const assay_specimen specimen = {&assay_tile_chunk_binding, make_samples,
                                        .overflow_count = 2000};

const assay_extension assay_tilemap_extension = {
    .id = "assay.tilemap",
    .renderers = (const assay_renderer_binding *const[]){&assay_tile_chunk_binding, NULL},
    .assets = (const assay_asset_type *const[]){&assay_tiled_map_asset, &assay_tiled_tileset_asset,
                                                &assay_tiled_template_asset,
                                                &assay_tiled_image_asset, NULL},
    .serializers = (const assay_serializer *const[]){&serializer, NULL},
    .specimens = (const assay_specimen *const[]){&specimen, NULL},
};
