// The mesh sprite and its renderer, whose instance is a row and nothing else.
#include "assay/mesh_sprite.h"

#include "canvas/triangle_list.h"
#include "common/common.h"

#include "triangles.vert.h"

assay_mesh_desc assay_mesh_sprite_desc(const assay_vertex *vertices, uint32_t vertex_count,
                                       const uint32_t *indices, uint32_t index_count) {
    return (assay_mesh_desc){
        .label = "mesh sprite",
        .vertices = vertices,
        .vertex_count = vertex_count,
        .vertex_size = sizeof *vertices,
        .attributes = {{ASSAY_MESH_SPRITE_POSITION, ASSAY_COMPONENT_FLOAT, 2,
                        offsetof(assay_vertex, position)},
                       {ASSAY_MESH_SPRITE_UV, ASSAY_COMPONENT_FLOAT, 2, offsetof(assay_vertex, uv)},
                       {ASSAY_MESH_SPRITE_COLOR, ASSAY_COMPONENT_UNORM8, 4,
                        offsetof(assay_vertex, color)}},
        .indices = indices,
        .index_count = index_count,
    };
}

/// False if the mesh is gone, or has no positions.
static bool find_positions(const assay_resources *resources, assay_mesh mesh,
                           assay_triangle_list *list) {
    const assay_mesh_info *info = assay_mesh_query(resources, mesh);
    for (int i = 0; info && i < ASSAY_MAX_ATTRIBUTES && info->desc.attributes[i].count; i++) {
        const assay_mesh_desc *desc = &info->desc;
        const assay_attribute *attribute = &desc->attributes[i];
        if (attribute->location == ASSAY_MESH_SPRITE_POSITION &&
            attribute->component == ASSAY_COMPONENT_FLOAT && attribute->count >= 2) {
            *list = (assay_triangle_list){desc->vertices,     desc->vertex_size, attribute->offset,
                                          desc->vertex_count, desc->indices,     desc->index_count};
            return true;
        }
    }
    return false;
}

static assay_bounds mesh_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    assay_triangle_list list;
    return find_positions(resources, ((const assay_mesh_sprite *)drawable)->mesh, &list)
               ? assay_triangle_list_bounds(&list)
               : assay_bounds_everything();
}

static bool mesh_contains(const assay_drawable *drawable, const assay_resources *resources,
                          assay_vec2 point) {
    assay_triangle_list list;
    return find_positions(resources, ((const assay_mesh_sprite *)drawable)->mesh, &list) &&
           assay_triangle_list_contains(&list, point);
}

static assay_revision mesh_revision(const assay_drawable *drawable,
                                    const assay_resources *resources) {
    const assay_mesh_sprite *sprite = (const assay_mesh_sprite *)drawable;
    const assay_mesh_info *mesh = assay_mesh_query(resources, sprite->mesh);
    const assay_revision texture = assay_texture_revision(resources, sprite->texture);
    if (!mesh)
        return (assay_revision){UINT64_MAX, UINT64_MAX};
    return (assay_revision){ASSAY_MAX(mesh->revision.layout, texture.layout),
                            ASSAY_MAX(mesh->revision.content, texture.content)};
}

const assay_drawable_class assay_mesh_sprite_class = {
    .name = "mesh sprite",
    .size = sizeof(assay_mesh_sprite),
    .bounds = mesh_bounds,
    .contains = mesh_contains,
    .revision = mesh_revision,
};

static assay_status render_mesh(assay_renderer *renderer, assay_draw_list *list,
                                const assay_drawable *drawable, const assay_placement *placement,
                                uint32_t row) {
    (void)placement;
    const assay_resources *resources = assay_renderer_resources(renderer);
    const assay_mesh_sprite *sprite = (const assay_mesh_sprite *)drawable;
    assay_item item = assay_item_for(drawable, sprite->texture);
    item.mesh = sprite->mesh;
    uint32_t *instance = assay_list_emit(list, &item, 1);
    if (!instance)
        return assay_list_status(list);
    *instance = row;
    assay_triangle_list positions;
    if (find_positions(resources, sprite->mesh, &positions))
        return ASSAY_OK;
    return assay_fail(assay_resources_error(resources), ASSAY_ERROR_ARGUMENT,
                      "a mesh sprite needs a mesh with two floats at location %d",
                      ASSAY_MESH_SPRITE_POSITION);
}

static const assay_batched_desc base = {
    .vertex_source = triangles_vert,
    .geometry = ASSAY_GEOMETRY_MESH,
};

static const assay_renderer_type mesh_renderer = {
    .name = "mesh",
    .instance_size = sizeof(uint32_t),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render = render_mesh,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {&assay_mesh_sprite_class};

const assay_renderer_binding assay_mesh_sprite_binding = {classes, 1, &mesh_renderer};
