// The triangles class and its renderer, whose instances are single vertices.
#include "assay/triangles.h"

#include "assay/renderer.h"
#include "base/memory.h"
#include "canvas/triangle_list.h"

#include "triangles.vert.h"

typedef struct instance {
    uint32_t row;
    assay_vertex vertex;
} instance;

static assay_triangle_list list_of(const assay_drawable *drawable) {
    const assay_triangles *triangles = (const assay_triangles *)drawable;
    return (assay_triangle_list){
        triangles->vertices,     sizeof(assay_vertex), offsetof(assay_vertex, position),
        triangles->vertex_count, triangles->indices,   triangles->index_count};
}

static assay_bounds triangles_bounds(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    (void)resources;
    const assay_triangle_list list = list_of(drawable);
    return assay_triangle_list_bounds(&list);
}

static bool triangles_contain(const assay_drawable *drawable, const assay_resources *resources,
                              assay_vec2 point) {
    (void)resources;
    const assay_triangle_list list = list_of(drawable);
    return assay_triangle_list_contains(&list, point);
}

static assay_revision triangles_revision(const assay_drawable *drawable,
                                         const assay_resources *resources) {
    return assay_texture_revision(resources, ((const assay_triangles *)drawable)->texture);
}

/// One block holds the vertices, then the indices.
static assay_status retain_triangles(assay_drawable *copy, assay_error *error) {
    assay_triangles *triangles = (assay_triangles *)copy;
    const size_t vertex_bytes = triangles->vertex_count * sizeof *triangles->vertices;
    const size_t index_bytes = triangles->indices ? triangles->index_count * sizeof(uint32_t) : 0;
    uint8_t *block = assay_allocate(vertex_bytes + index_bytes, 1);
    if (!block)
        return assay_fail_memory(error);
    if (vertex_bytes)
        memcpy(block, triangles->vertices, vertex_bytes);
    if (triangles->indices)
        triangles->indices = memcpy(block + vertex_bytes, triangles->indices, index_bytes);
    triangles->vertices = (const assay_vertex *)block;
    return ASSAY_OK;
}

static void release_triangles(assay_drawable *copy) {
    assay_free((void *)((assay_triangles *)copy)->vertices);
}

const assay_drawable_class assay_triangles_class = {
    .name = "triangles",
    .size = sizeof(assay_triangles),
    .bounds = triangles_bounds,
    .contains = triangles_contain,
    .revision = triangles_revision,
    .retain = retain_triangles,
    .release = release_triangles,
};

static assay_status render_triangles(assay_renderer *renderer, assay_draw_list *list,
                                     const assay_drawable *drawable,
                                     const assay_placement *placement, uint32_t row) {
    (void)placement;
    assay_error *error = assay_device_error(assay_backend_device(assay_renderer_backend(renderer)));
    const assay_triangles *triangles = (const assay_triangles *)drawable;
    const uint32_t count = triangles->indices ? triangles->index_count : triangles->vertex_count;
    if (count % 3)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%u corners make no whole triangles", count);
    if (count == 0)
        return ASSAY_OK;
    const assay_item item = assay_item_for(drawable, triangles->texture);
    instance *instances = assay_list_emit(list, &item, count);
    if (!instances)
        return assay_list_status(list);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = triangles->indices ? triangles->indices[i] : i;
        if (index >= triangles->vertex_count)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "index %u is %u, and there are %u vertices", i, index,
                              triangles->vertex_count);
        instances[i] = (instance){row, triangles->vertices[index]};
    }
    return ASSAY_OK;
}

static const assay_batched_desc base = {
    .vertex_source = triangles_vert,
    .geometry = ASSAY_GEOMETRY_VERTEX,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, vertex.position)},
                   {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, vertex.uv)},
                   {3, ASSAY_COMPONENT_UNORM8, 4, offsetof(instance, vertex.color)}},
};

static const assay_renderer_type triangles_renderer = {
    .name = "triangles",
    .instance_size = sizeof(instance),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render = render_triangles,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {&assay_triangles_class};

const assay_renderer_binding assay_triangles_binding = {classes, 1, &triangles_renderer};
