// Packs a mesh's details into a texture.
#include "details.h"

#include "device/device.h"
#include "model/geometry.h"

enum {
    /// Flat shading repeats vertices, so the texture can be many times the geometry's size.
    MOST_TEXELS = 1 << 26,
    WIDEST = 8192
};

typedef struct texel {
    float values[4];
} texel;

/// Where a detail is found: in one array of `width` floats a vertex, or in two side by side.
typedef struct source {
    const void *arrays[2];
    size_t width;
} source;

typedef struct sources {
    source of[ASSAY_DETAIL_COUNT];
} sources;

static sources own_sources(const assay_geometry_data *geometry) {
    const assay_vec2 *const *more = geometry->more_coordinates;
    return (sources){{[ASSAY_DETAIL_TANGENT] = {{geometry->normals ? geometry->tangents : NULL}, 4},
                      [ASSAY_DETAIL_COLOR] = {{geometry->linear_colors}, 4},
                      [ASSAY_DETAIL_FIRST_SETS] = {{NULL, more[0]}, 2},
                      [ASSAY_DETAIL_LAST_SETS] = {{more[1], more[2]}, 2}}};
}

/// A target moves only what the geometry has.
static sources target_sources(const assay_geometry_data *geometry, uint32_t index) {
    const assay_morph_target *target = &geometry->targets[index];
    const assay_vec2 *const *sets = target->coordinates;
    return (sources){
        {[ASSAY_DETAIL_POSITION] = {{target->positions}, 3},
         [ASSAY_DETAIL_NORMAL] = {{geometry->normals ? target->normals : NULL}, 3},
         [ASSAY_DETAIL_TANGENT] = {{geometry->tangents ? target->tangents : NULL}, 3},
         [ASSAY_DETAIL_COLOR] = {{geometry->linear_colors ? target->linear_colors : NULL}, 4},
         [ASSAY_DETAIL_FIRST_SETS] = {{sets[0], sets[1]}, 2},
         [ASSAY_DETAIL_LAST_SETS] = {{sets[2], sets[3]}, 2}}};
}

static uint8_t details_in(const sources *from) {
    uint8_t details = 0;
    for (int detail = 0; detail < ASSAY_DETAIL_COUNT; detail++)
        if (from->of[detail].arrays[0] || from->of[detail].arrays[1])
            details |= (uint8_t)(1 << detail);
    return details;
}

static assay_detail_layout layout_of(const assay_geometry_data *geometry) {
    const sources own = own_sources(geometry);
    assay_detail_layout layout = {details_in(&own), 0,
                                  geometry->joints ? (uint16_t)geometry->more_joint_sets : 0};
    for (uint32_t at = 0; at < geometry->target_count; at++) {
        const sources target = target_sources(geometry, at);
        layout.morphed |= details_in(&target);
    }
    return layout;
}

static void pack_details(const sources *from, uint8_t details, size_t vertex, texel *to) {
    for (assay_detail detail = 0; detail < ASSAY_DETAIL_COUNT; detail++) {
        const source *each = &from->of[detail];
        for (size_t half = 0; half < 2 && assay_has_detail(details, detail); half++)
            if (each->arrays[half])
                memcpy(to[assay_details_before(details, detail)].values + half * each->width,
                       (const float *)each->arrays[half] + vertex * each->width,
                       each->width * sizeof(float));
    }
}

static void pack_joints(const assay_geometry_data *geometry, size_t vertex, texel *to) {
    const size_t count = assay_influence_count(geometry);
    const double sum = assay_weight_sum(geometry, vertex);
    for (size_t slot = ASSAY_INFLUENCES_PER_SET; slot < count; slot++) {
        const float weight = geometry->weights[vertex * count + slot];
        texel *set = to + 2 * (slot / ASSAY_INFLUENCES_PER_SET - 1);
        if (weight > 0) {
            set[0].values[slot % 4] = geometry->joints[vertex * count + slot];
            set[1].values[slot % 4] = (float)(weight / sum);
        }
    }
}

static void pack_vertex(const assay_geometry_data *geometry, assay_detail_layout layout,
                        size_t vertex, texel *run) {
    const sources own = own_sources(geometry);
    pack_details(&own, layout.own, vertex, run);
    if (layout.more_joint_sets > 0)
        pack_joints(geometry, vertex, run + assay_details_before(layout.own, ASSAY_DETAIL_COUNT));
    for (uint32_t at = 0; at < geometry->target_count; at++) {
        const sources target = target_sources(geometry, at);
        pack_details(&target, layout.morphed, vertex, run + assay_target_texel(layout, at));
    }
}

static bool names_sources(const assay_geometry_data *geometry, const assay_skinned_vertex *vertices,
                          uint32_t count) {
    for (uint32_t at = 0; at < count; at++)
        if (vertices[at].source == 0 || vertices[at].source > geometry->vertex_count)
            return false;
    return true;
}

assay_status assay_mesh_details_create(assay_resources *resources, const char *label,
                                       const assay_geometry_data *geometry,
                                       const assay_skinned_vertex *vertices, uint32_t vertex_count,
                                       assay_mesh_details *details) {
    assay_device *device = assay_resources_device(resources);
    assay_error *error = assay_device_error(device);
    const assay_detail_layout layout = layout_of(geometry);
    const uint32_t stride = assay_target_texel(layout, geometry->target_count);
    const uint64_t count = (uint64_t)stride * vertex_count;
    *details = (assay_mesh_details){0};
    if (count == 0)
        return ASSAY_OK;
    if (!names_sources(geometry, vertices, vertex_count)) {
        // An adapter that makes vertices of its own has given them colours too.
        const bool needs_only_colors =
            stride == 1 && assay_has_detail(layout.own, ASSAY_DETAIL_COLOR);
        return needs_only_colors ? ASSAY_OK
                                 : assay_fail(error, ASSAY_ERROR_STATE,
                                              "the adapter must give each vertex its `source`");
    }
    if (count > MOST_TEXELS)
        return assay_fail(
            error, ASSAY_ERROR_LIMIT,
            "a mesh's morph targets and attributes take %llu texels, and the limit is %d",
            (unsigned long long)count, MOST_TEXELS);

    const uint32_t widest = ASSAY_MIN(assay_device_max_texture_size(device), WIDEST);
    const uint32_t height = ((uint32_t)count + widest - 1) / widest,
                   width = ((uint32_t)count + height - 1) / height;
    texel *texels = assay_allocate((size_t)width * height, sizeof *texels);
    if (!texels)
        return assay_fail_memory(error);
    for (size_t at = 0; at < vertex_count; at++)
        pack_vertex(geometry, layout, vertices[at].source - 1, texels + at * stride);
    *details = (assay_mesh_details){layout, stride};
    const assay_texture_desc desc = {label, width, height, ASSAY_FORMAT_RGBA32F, texels};
    const assay_status status = assay_texture_create(resources, &desc, &details->texture);
    assay_free(texels);
    return status;
}
