// Prepares a sampler: settles what is constant for a draw, and chooses the code that serves it.
#include "base/common.h"
#include "texture/channel.h"
#include "texture/lookup.h"

unsigned raster_note_if_live(const raster_lookup *lookup, unsigned note) {
    for (size_t lane = 0; lane < lookup->count; lane++) {
        if (!lookup->live || lookup->live[lane].u)
            return note;
    }
    return 0;
}

static unsigned look_up_incomplete(const raster_sampler *sampler, const raster_lookup *lookup) {
    const raster_scalar one =
        sampler->view.integer ? (raster_scalar){.u = 1} : (raster_scalar){.f = 1};
    const unsigned notes = raster_note_if_live(lookup, RASTER_NOTE_INCOMPLETE);
    for (int c = 0; c < 4; c++) {
        for (size_t lane = 0; lookup->results[c] && lane < lookup->count; lane++)
            lookup->results[c][lane].u = c == 3 ? one.u : 0;
    }
    return notes;
}

/// Restates the swizzle of result `channel` in terms of channels that the format stores.
static raster_swizzle resolve_swizzle(const raster_format_info *format, raster_swizzle swizzle,
                                      int channel) {
    if (swizzle >= RASTER_SWIZZLE_ZERO)
        return swizzle;
    int source = swizzle == RASTER_SWIZZLE_IDENTITY ? channel : (int)swizzle - RASTER_SWIZZLE_RED;
    if (format->luminance && source != 3)
        source = 0;
    if (format->channels[source].bits == 0 || (format->stencil && source == RASTER_CHANNEL_STENCIL))
        return source == 3 ? RASTER_SWIZZLE_ONE : RASTER_SWIZZLE_ZERO;
    return (raster_swizzle)(RASTER_SWIZZLE_RED + source);
}

/// Turns off what cannot apply to the view, so that a lookup need not ask again.
static void settle_state(raster_sampler *sampler) {
    raster_sampler_state *state = &sampler->state;
    const raster_texture_shape shape = sampler->view.shape;
    const bool is_flat = shape == RASTER_TEXTURE_2D || shape == RASTER_TEXTURE_2D_ARRAY;
    if (raster_format_is_integer(sampler->format)) {
        state->mag_filter = state->min_filter = RASTER_FILTER_NEAREST;
        if (state->mip_filter == RASTER_MIP_LINEAR)
            state->mip_filter = RASTER_MIP_NEAREST;
    }
    if (sampler->view.level_count == 1)
        state->mip_filter = RASTER_MIP_NONE;
    if (is_seamless(sampler))
        state->wrap[0] = state->wrap[1] = RASTER_WRAP_CLAMP;

    const bool may_be_anisotropic = is_flat && state->min_filter == RASTER_FILTER_LINEAR &&
                                    state->mip_filter != RASTER_MIP_NONE;
    state->max_anisotropy =
        may_be_anisotropic ? clamp_float(state->max_anisotropy, 1, RASTER_MAX_ANISOTROPY) : 1;
    state->min_lod = clamp_float(state->min_lod, 0, LOD_LIMIT);
    state->max_lod = clamp_float(state->max_lod, 0, LOD_LIMIT);
    state->compare = state->compare && sampler->format->depth;
}

static raster_sample_path fastest_path(const raster_format_info *format) {
    return raster_format_is_bytes(format) ? RASTER_PATH_BYTES : RASTER_PATH_CHANNELS;
}

void raster_sampler_prepare(raster_sampler *sampler, const raster_texture_view *view,
                            const raster_sampler_state *state, assay_isa isa, bool fast_paths) {
    *sampler = (raster_sampler){.view = *view, .state = *state};
    if (!view->images) {
        sampler->view.level_count = 0;
        sampler->sample = sampler->fetch = look_up_incomplete;
        return;
    }
    const raster_format format = view->images->format;
    sampler->format = raster_format_describe(format);
    settle_state(sampler);

    bool is_swizzled = false;
    for (int c = 0; c < 4; c++) {
        sampler->view.swizzle[c] = resolve_swizzle(sampler->format, view->swizzle[c], c);
        is_swizzled |= sampler->view.swizzle[c] !=
                       resolve_swizzle(sampler->format, RASTER_SWIZZLE_IDENTITY, c);
    }
    sampler->needs_lod = sampler->state.mip_filter != RASTER_MIP_NONE ||
                         sampler->state.min_filter != sampler->state.mag_filter;
    sampler->is_rgba8 = view->shape == RASTER_TEXTURE_2D && !is_swizzled &&
                        (format == RASTER_FORMAT_RGBA8 || format == RASTER_FORMAT_RGBX8);

    for (int32_t level = 0; level < view->level_count; level++)
        sampler->is_partly_written |= view->unwritten_faces[level] != 0;
    sampler->path = fast_paths && !sampler->is_partly_written ? fastest_path(sampler->format)
                                                              : RASTER_PATH_REFERENCE;
    const bool is_reference = sampler->path == RASTER_PATH_REFERENCE;
    sampler->sample =
        is_reference ? raster_reference_sample : *ASSAY_KERNELS_FOR(raster_sample_kernel, isa);
    sampler->fetch =
        is_reference ? raster_reference_fetch : *ASSAY_KERNELS_FOR(raster_fetch_kernel, isa);
}

void raster_texture_size(const raster_sampler *sampler, const raster_lookup *lookup) {
    const raster_image *base = sampler->view.images;
    for (size_t lane = 0; lane < lookup->count; lane++) {
        const uint32_t level = lookup->lod ? lookup->lod[lane].u : 0;
        int32_t size[3] = {0};
        if (base && level < RASTER_MAX_LEVELS) {
            size[0] = ASSAY_MAX(base->width >> level, 1);
            size[1] = ASSAY_MAX(base->height >> level, 1);
            size[2] = sampler->view.shape == RASTER_TEXTURE_3D ? ASSAY_MAX(base->layers >> level, 1)
                                                               : base->layers;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (lookup->results[axis])
                lookup->results[axis][lane].i = size[axis];
        }
    }
}
