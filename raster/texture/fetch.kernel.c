// texelFetch, a vector of lanes at a time, with the bits of reference.c.
#include "texture/texel_lanes.h"

/// Fetches from one image, and returns the lanes that hit it.
ASSAY_INLINE vi32 fetch_image(const job *work, size_t first, const raster_image *image,
                              texels *out) {
    const int32_t size[3] = {image->width, image->height, image->layers};
    const size_t pitch[3] = {work->sampler->format->size, image->row_pitch, image->layer_pitch};
    vi32 inside = vi32_splat(-1);
    vu32 offsets = {0};
    for (int axis = 0; axis < coordinates_of(work->sampler); axis++) {
        const vu32 at = vu32_load(work->lookup->coordinates[axis] + first) +
                        (uint32_t)work->lookup->offset[axis];
        inside &= at < (uint32_t)size[axis];
        offsets += at * (uint32_t)pitch[axis];
    }
    read_texels(work, image, (vi32)offsets & inside, out);
    return inside;
}

/// Fetches for a vector whose lanes name levels, and returns the lanes that hit a texel.
static vi32 fetch_levels(const job *work, size_t first, texels *out) {
    const raster_texture_view *view = &work->sampler->view;
    const vu32 levels = vu32_load(work->lookup->lod + first);
    vi32 found = {0};
    *out = (texels){0};
    for (uint32_t left = vi32_mask_bits(levels < (uint32_t)view->level_count); left;) {
        const size_t level = levels[__builtin_ctz(left)];
        const vi32 here = levels == (uint32_t)level;
        const raster_image *image = &view->images[level * (size_t)faces_of(work->sampler)];
        texels value;
        found |= here & fetch_image(work, first, image, &value);
        merge(work, here, &value, out);
        left &= ~vi32_mask_bits(here);
    }
    return found;
}

/// Whether a vector's lanes all name level 0.
ASSAY_INLINE bool is_base_level(const raster_lookup *lookup, size_t first) {
    return !lookup->lod || !vi32_mask_bits(vi32_load(lookup->lod + first) != 0);
}

static bool is_table(const raster_sampler *sampler) {
    for (int c = 0; c < 4; c++) {
        if (sampler->view.swizzle[c] != (raster_swizzle)(RASTER_SWIZZLE_RED + c))
            return false;
    }
    return sampler->view.shape == RASTER_TEXTURE_2D &&
           sampler->format->size == sizeof(raster_word_block);
}

/// Fetches from a table, an unswizzled 2D texture of four 32-bit channels, for as long as every
/// lane hits level 0. Returns the first lane that is left to do.
static size_t fetch_table(const raster_sampler *sampler, const raster_lookup *given) {
    // Copies, which the compiler can see that no store changes.
    const raster_image image = *sampler->view.images;
    const raster_lookup lookup = *given;
    size_t first = 0;
    for (; first < lookup.count && is_base_level(&lookup, first); first += ASSAY_LANES) {
        const vu32 x = vu32_load(lookup.coordinates[0] + first) + (uint32_t)lookup.offset[0];
        const vu32 y = vu32_load(lookup.coordinates[1] + first) + (uint32_t)lookup.offset[1];
        if (vi32_mask_bits((x >= (uint32_t)image.width) | (y >= (uint32_t)image.height)))
            break;
        vu32 words[4];
        raster_gather_blocks(
            image.texels,
            (vi32)(y * (uint32_t)image.row_pitch + x * (uint32_t)sizeof(raster_word_block)), words);
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++) {
            if (lookup.results[c])
                vu32_store(lookup.results[c] + first, words[c]);
        }
    }
    return first;
}

static unsigned fetch(const raster_sampler *sampler, const raster_lookup *lookup) {
    const job work = job_for(sampler, lookup);
    const unsigned notes =
        sampler->view.unwritten ? raster_note_if_live(lookup, RASTER_NOTE_UNWRITTEN) : 0;
    vi32 missed = {0};
    size_t first = is_table(sampler) ? fetch_table(sampler, lookup) : 0;
    for (; first < lookup->count; first += ASSAY_LANES) {
        vi32 live = lanes_before(lookup->count, first);
        if (lookup->live)
            live &= vi32_load(lookup->live + first) != 0;
        texels value;
        const vi32 found = is_base_level(lookup, first)
                               ? fetch_image(&work, first, sampler->view.images, &value)
                               : fetch_levels(&work, first, &value);
        missed |= live & ~found;
        unpack(&work, &value);
        store_results(&work, first, &value, found);
    }
    return vi32_mask_bits(missed) ? notes | RASTER_NOTE_OUT_OF_RANGE : notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_fetch_kernel) = fetch;
