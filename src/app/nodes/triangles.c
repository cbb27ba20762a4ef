// The node types "triangles" and "mesh", which have the same keys, and their samples.
#include "nodes/nodes.h"

#include "assay/mesh_sprite.h"

static const assay_field vertex_fields[] = {
    {ASSAY_FIELD(assay_vertex, position, VEC2), .required = true},
    {ASSAY_FIELD(assay_vertex, uv, VEC2),
     .help = "From [0, 0] at the texture's top left to [1, 1]."},
    {ASSAY_FIELD(assay_vertex, color, COLOR)},
    {0},
};

static const assay_vertex vertex_defaults = {.color = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};

const assay_schema assay_vertex_schema = {sizeof(assay_vertex), vertex_fields, &vertex_defaults};

static const assay_field fields[] = {
    {ASSAY_LIST_FIELD(assay_triangles, vertices, vertex_count, OBJECT), .required = true,
     .schema = &assay_vertex_schema},
    {ASSAY_LIST_FIELD(assay_triangles, indices, index_count, UINT),
     .help = "Three to a triangle. Without them, the vertices are taken in order."},
    {ASSAY_FIELD(assay_triangles, texture, TEXTURE), .help = "Without one, it is white."},
    {0},
};

assay_status assay_check_triangles(assay_value place, uint32_t vertex_count,
                                   const uint32_t *indices, uint32_t index_count) {
    const uint32_t corners = index_count ? index_count : vertex_count;
    if (corners % 3)
        return assay_value_fail(place, ASSAY_ERROR_FORMAT, "%u corners make no whole triangles",
                                corners);
    for (uint32_t i = 0; i < index_count; i++)
        if (indices[i] >= vertex_count)
            return assay_value_fail(assay_value_item(assay_value_member(place, "indices"), i),
                                    ASSAY_ERROR_FORMAT, "there are only %u vertices", vertex_count);
    return ASSAY_OK;
}

static assay_status check(const assay_node_context *context, void *properties) {
    const assay_triangles *given = properties;
    return assay_check_triangles(context->value, given->vertex_count, given->indices,
                                 given->index_count);
}

const assay_serializer assay_triangles_serializer = {
    .type = "triangles",
    .help = "Coloured, textured triangles that batch with their neighbours.",
    .drawable_class = &assay_triangles_class,
    .schema = {sizeof(assay_triangles), fields},
    .apply = check,
};

static assay_status apply_mesh(const assay_node_context *context, void *properties) {
    const assay_triangles *given = properties;
    assay_mesh *mesh = context->state;
    ASSAY_TRY(check(context, properties));
    const assay_mesh_desc desc = assay_mesh_sprite_desc(given->vertices, given->vertex_count,
                                                        given->indices, given->index_count);
    ASSAY_TRY(mesh->id ? assay_mesh_replace(context->resources, *mesh, &desc)
                       : assay_mesh_create(context->resources, &desc, mesh));
    const assay_mesh_sprite sprite = {
        {&assay_mesh_sprite_class, context->material, context->blend}, *mesh, given->texture};
    return assay_node_set_drawable(context->scene, context->node, &sprite.drawable);
}

static void release_mesh(const assay_node_context *context) {
    assay_mesh_destroy(context->resources, *(assay_mesh *)context->state);
}

const assay_serializer assay_mesh_serializer = {
    .type = "mesh",
    .help = "Coloured, textured triangles that are uploaded once.",
    .schema = {sizeof(assay_triangles), fields},
    .state_size = sizeof(assay_mesh),
    .apply = apply_mesh,
    .release = release_mesh,
};

static const assay_vertex corners[] = {
    {{-10, -8}, {0, 0}, {255, 80, 80, 255}},
    {{12, -10}, {1, 0}, {80, 255, 80, 255}},
    {{-8, 12}, {0, 1}, {80, 80, 255, 160}},
    {{14, 14}, {1, 1}, {255, 255, 255, 255}},
};
static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};

static assay_status make_triangles(const assay_sample_kit *kit) {
    const assay_triangles plain = {{&assay_triangles_class}, {0}, corners, 3};
    const assay_triangles indexed = {{&assay_triangles_class}, kit->texture, corners, 4, quad, 6};
    kit->pin(kit, 0xf0cee3a75df219d2);
    ASSAY_TRY(kit->add(kit, &plain.drawable));
    return kit->add(kit, &indexed.drawable);
}

const assay_specimen assay_triangles_specimen = {&assay_triangles_binding, make_triangles};

static assay_status make_meshes(const assay_sample_kit *kit) {
    const assay_mesh_desc plain = assay_mesh_sprite_desc(corners, 3, NULL, 0);
    const assay_mesh_desc indexed = assay_mesh_sprite_desc(corners, 4, quad, 6);
    assay_mesh_sprite sprite = {{&assay_mesh_sprite_class}};
    kit->pin(kit, 0xc6375eadfa973132);
    ASSAY_TRY(assay_mesh_create(kit->resources, &plain, &sprite.mesh));
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    sprite.texture = kit->texture;
    ASSAY_TRY(assay_mesh_create(kit->resources, &indexed, &sprite.mesh));
    ASSAY_TRY(kit->add(kit, &sprite.drawable));
    ASSAY_TRY(assay_sample_material(kit, &sprite.drawable.material));
    return kit->add(kit, &sprite.drawable);
}

const assay_specimen assay_mesh_specimen = {&assay_mesh_sprite_binding, make_meshes,
                                            .overflow_count = 1000};
