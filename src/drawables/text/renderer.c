// The text renderer: a quad for each glyph. It leaves the shared rows alone, and keeps each node's
// placement in a row of its own bundle, which it patches itself.
#include "text/layout.h"

#include "common/own_rows.h"

#include "distance_field.glsl.h"
#include "glyph.vert.h"
#include "textured.frag.h"

enum {
    /// Bits above any row. See glyph.vert.
    KEEPS_COLORS = ASSAY_MAX_ROWS,
    IS_CROWDED = 2 * ASSAY_MAX_ROWS,
};

typedef struct instance {
    uint32_t row;
    uint32_t own_row; ///< with those bits
    assay_bounds place, texels;
} instance;

typedef struct node_row {
    assay_affine transform;
    float snap, unused;
    float tint[4]; ///< premultiplied
} node_row;

typedef struct text_bundle {
    assay_own_rows rows;
    ASSAY_ARRAY(uint32_t) nodes; ///< for each own row, its node's; they rise
} text_bundle;

static const assay_row_store_desc node_rows = {"text rows", ASSAY_FORMAT_RGBA32F, 3};

static node_row row_for(const assay_placement *placement) {
    const assay_color tint = placement->tint;
    const float alpha = tint.a / 255.0f, scale = alpha / 255;
    return (node_row){placement->transform,
                      (float)placement->snap,
                      0,
                      {tint.r * scale, tint.g * scale, tint.b * scale, alpha}};
}

static assay_status emit_quads(assay_renderer *renderer, assay_draw_list *list,
                               const assay_drawable *drawable, const assay_placement *placement,
                               uint32_t row, const assay_text_layout *layout) {
    text_bundle *bundle = (text_bundle *)assay_list_renderer_bundle(list);
    uint32_t own_row;
    void *room;
    if (!ASSAY_PUSH(&bundle->nodes, row))
        return assay_fail_memory(assay_resources_error(assay_renderer_resources(renderer)));
    ASSAY_TRY(assay_own_rows_append(renderer, &bundle->rows, &node_rows, 1, &own_row, &room));
    *(node_row *)room = row_for(placement);

    const assay_glyph_image *quads = layout->quads.items;
    for (size_t first = 0, end = 0; first < layout->quads.count; first = end) {
        while (end < layout->quads.count && quads[end].texture.id == quads[first].texture.id)
            end++;
        assay_item item = assay_item_for(drawable, quads[first].texture);
        item.variant = assay_float_bits(quads[first].distance_range);
        instance *next = assay_list_emit(list, &item, (uint32_t)(end - first));
        for (size_t i = first; next && i < end; i++)
            *next++ = (instance){row,
                                 own_row | (quads[i].keeps_colors ? KEEPS_COLORS : 0) |
                                     (quads[i].is_crowded ? IS_CROWDED : 0),
                                 quads[i].place, quads[i].texels};
        ASSAY_TRY(assay_list_status(list));
    }
    return ASSAY_OK;
}

static assay_status render_text(assay_renderer *renderer, assay_draw_list *list,
                                const assay_drawable *drawable, const assay_placement *placement,
                                uint32_t row) {
    assay_text_layout scratch = {0};
    const assay_text_layout *layout;
    assay_status status =
        assay_text_layout_of((const assay_text_block *)drawable, &scratch, &layout,
                             assay_resources_error(assay_renderer_resources(renderer)));
    if (status == ASSAY_OK && layout->quads.count)
        status = emit_quads(renderer, list, drawable, placement, row, layout);
    ASSAY_ARRAY_FREE(&scratch.quads);
    return status;
}

/// Overwrites a part of a node's row. A node with no glyphs has none.
static void patch(assay_renderer_bundle *own, uint32_t row, const node_row *fresh, size_t offset,
                  size_t size) {
    const text_bundle *bundle = (const text_bundle *)own;
    size_t low = 0, high = bundle->nodes.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (bundle->nodes.items[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < bundle->nodes.count && bundle->nodes.items[low] == row)
        assay_row_store_patch(bundle->rows.store, (uint32_t)low, offset,
                              (const char *)fresh + offset, size);
}

static void patch_transform(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                            const assay_placement *placement) {
    (void)renderer;
    const node_row fresh = row_for(placement);
    patch(bundle, row, &fresh, 0, offsetof(node_row, tint));
}

static void patch_tint(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                       assay_color tint) {
    (void)renderer;
    const node_row fresh = row_for(&(assay_placement){.tint = tint});
    patch(bundle, row, &fresh, offsetof(node_row, tint), sizeof fresh.tint);
}

static void reset(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_own_rows_reset(renderer, bundle);
    ((text_bundle *)bundle)->nodes.count = 0;
}

static void destroy(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    assay_own_rows_destroy(renderer, bundle);
    ASSAY_ARRAY_FREE(&((text_bundle *)bundle)->nodes);
}

static const assay_bundle_methods bundle_methods = {
    .size = sizeof(text_bundle),
    .reset = reset,
    .upload = assay_own_rows_upload,
    .release = assay_own_rows_release,
    .destroy = destroy,
    .patch_transform_row = patch_transform,
    .patch_tint_row = patch_tint,
    .flush_row_patches = assay_own_rows_upload,
};

/// A batch's variant is the range of its distance fields, in texels, or else 0.
static assay_status prepare(assay_renderer *renderer, const assay_batch *batch,
                            assay_program *program, assay_draw_state *state) {
    if (batch->variant) {
        const float range = assay_float_from_bits(batch->variant);
        assay_vec2 ranges[ASSAY_MAX_TEXTURE_SLOTS];
        for (uint32_t i = 0; i < batch->texture_count; i++) {
            const assay_texture_desc *page =
                &assay_texture_query(assay_renderer_resources(renderer), batch->textures[i])->desc;
            ranges[i] = (assay_vec2){range / (float)page->width, range / (float)page->height};
        }
        assay_program_set(program, "assay_u_field_ranges", (const float *)ranges,
                          2 * batch->texture_count);
    }
    return assay_own_rows_prepare(renderer, batch, program, state);
}

static const assay_batched_desc base = {
    .vertex_source = glyph_vert,
    .attributes = {{1, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, own_row)},
                   {2, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, place)},
                   {3, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, texels)}},
    .prepare = prepare,
};

/// The renderer's state. The base has the shader for all other glyphs.
static assay_shader **field_shader(const assay_renderer *renderer) {
    return assay_renderer_state(renderer);
}

static void disconnect(assay_renderer *renderer) {
    assay_shader_destroy(*field_shader(renderer));
    *field_shader(renderer) = NULL;
    assay_batched_disconnect(renderer);
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    if (!batch->variant || !assay_batched_is_connected(renderer))
        return assay_batched_flush(renderer, batch);
    // Made at first use: a `connect` would cost every scene GL calls, with text or without.
    const assay_shader_desc desc = {"distance-field text", glyph_vert, textured_frag,
                                    distance_field_glsl, ASSAY_OWN_ROWS_UNIT};
    if (!*field_shader(renderer))
        ASSAY_TRY(
            assay_shader_create(assay_renderer_backend(renderer), &desc, field_shader(renderer)));
    return assay_batched_flush_with(renderer, *field_shader(renderer), batch);
}

static const assay_renderer_type text_renderer = {
    .name = "text",
    .state_size = sizeof(assay_shader *),
    .instance_size = sizeof(instance),
    .texture_slots = ASSAY_OWN_ROWS_UNIT,
    .batched = &base,
    .disconnect = disconnect,
    .render = render_text,
    .flush = flush,
    .keeps_state_cache = true,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
    .skips_shared_transform = true,
    .bundle = &bundle_methods,
};

static const assay_drawable_class *const classes[] = {&assay_text_block_class};

const assay_renderer_binding assay_text_block_binding = {classes, 1, &text_renderer};
