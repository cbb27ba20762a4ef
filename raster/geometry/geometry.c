/// Works out, once a draw, what the jobs of the geometry stage share.
#include "geometry/geometry.h"

static raster_area find_limit(const raster_layout *layout, const raster_draw_desc *draw,
                              const raster_source *source) {
    const raster_state *state = draw->state;
    if (state->discard || (source->corner_count == 3 && state->cull == RASTER_CULL_ALL))
        return (raster_area){0};
    const raster_area area = raster_area_crop(layout->area, state->viewport.rect);
    return state->scissor_enabled ? raster_area_crop(area, state->scissor) : area;
}

static void init_viewport(raster_geometry *geometry, const raster_viewport *viewport) {
    const int32_t corner[2] = {viewport->rect.x, viewport->rect.y};
    const int32_t size[2] = {viewport->rect.width, viewport->rect.height};
    for (int axis = 0; axis < 2; axis++) {
        const float half = 0.5f * (float)ASSAY_CLAMP(size[axis], 1, RASTER_MAX_TARGET_SIZE);
        geometry->scale[axis] = half * RASTER_SUBPIXELS;
        geometry->offset[axis] = ((float)corner[axis] + half) * RASTER_SUBPIXELS;
        geometry->guard[axis] = RASTER_GUARD_BAND / half;
    }
    geometry->scale[2] = 0.5f * (viewport->far - viewport->near);
    geometry->offset[2] = 0.5f * (viewport->far + viewport->near);
}

static uint32_t largest_primitive(const raster_pipeline *pipeline) {
    const size_t group_size = sizeof(raster_planes) + RASTER_GROUP_SIZE * sizeof(float);
    return (uint32_t)(RASTER_EDGE_COUNT * sizeof(raster_edge) + sizeof(raster_primitive) +
                      pipeline->group_count * group_size +
                      pipeline->flat_words * sizeof(raster_scalar) + sizeof(raster_tint));
}

void raster_geometry_init(raster_geometry *geometry, raster_batch *batch,
                          const raster_draw_desc *draw, const raster_source *source) {
    const raster_pipeline *pipeline = draw->pipeline;
    const raster_depth_state *depth = &draw->state->depth;
    *geometry = (raster_geometry){
        .draw = draw,
        .pipeline = pipeline,
        .source = source,
        .batch = batch,
        .limit = find_limit(&batch->layout, draw, source),
        .multisampled = batch->layout.samples > 1,
        .offsets_depth = source->corner_count == 3 &&
                         (depth->offset_factor != 0.0f || depth->offset_units != 0.0f),
        .vertex_words = RASTER_VERTEX_HEADER_WORDS + pipeline->group_count * RASTER_GROUP_SIZE +
                        pipeline->flat_words,
        .primitive_size = largest_primitive(pipeline),
        .feedback_capacity = raster_feedback_capacity(draw->feedback, source),
    };
    init_viewport(geometry, &draw->state->viewport);
}

/// A fused path works on bytes, and the mean of anisotropic probes is no byte.
static bool is_fusable(const raster_sampler *sampler, const raster_fusion *fusion) {
    return sampler->path == RASTER_PATH_BYTES && sampler->view.shape == RASTER_TEXTURE_2D &&
           sampler->state.max_anisotropy == 1 && !(sampler->needs_lod && fusion->sets_lod);
}

void raster_geometry_allow_fast_paths(raster_geometry *geometry, const raster_draw_state *state) {
    const raster_fusion *fusion = &geometry->pipeline->fusion;
    const uint32_t samplers = geometry->pipeline->fragment_info->samplers;
    const uint32_t watched = geometry->draw->watched_samplers & samplers;
    geometry->finds_rectangles = !geometry->multisampled;
    if (fusion->form_count == 0 || !state->tests_early || state->color_targets != 1 ||
        !geometry->batch->layout.layers[0].cached)
        return;

    for (uint32_t left = samplers & ~watched; left != 0; left &= left - 1)
        if (is_fusable(geometry->draw->samplers[__builtin_ctz(left)], fusion))
            geometry->fused_samplers |= 1u << __builtin_ctz(left);
    for (uint32_t i = 0; i < fusion->form_count; i++) {
        const raster_form *form = &fusion->forms[i];
        // A lookup that the form leaves out might have had something to report.
        const bool hides_lookups = fusion->lookup_count > form->textured;
        if (!(hides_lookups && (watched || fusion->fetches)) &&
            (!form->textured || geometry->fused_samplers))
            geometry->forms |= 1u << i;
    }
    if (geometry->forms != 0)
        geometry->vertex_words += RASTER_TINT_WORDS;
}
