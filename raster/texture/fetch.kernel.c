// texelFetch, a chunk of lanes at a time, with the bits of reference.c.
#include "texture/texel_lanes.h"

/// Finds the texels of a vector, and returns the lanes that have one.
ASSAY_INLINE vi32 place_vector(const job *work, size_t first, vi32 *numbers, vi32 *offsets) {
    const raster_sampler *sampler = work->sampler;
    const raster_lookup *lookup = work->lookup;
    const vu32 level = lookup->lod ? vu32_load(lookup->lod + first) : vu32_splat(0);
    vi32 inside = level < (uint32_t)sampler->view.level_count;
    const raster_image *base = sampler->view.images;
    const vi32 levels = (vi32)level & inside;
    const vi32 sides[3] = {side_at(base->width, levels), side_at(base->height, levels),
                           sampler->view.shape == RASTER_TEXTURE_3D ? side_at(base->layers, levels)
                                                                    : vi32_splat(base->layers)};
    vu32 index = {0};
    RASTER_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        if (axis == coordinates_of(sampler))
            continue;
        const vu32 at =
            vu32_load(lookup->coordinates[axis] + first) + (uint32_t)lookup->offset[axis];
        inside &= at < (vu32)sides[axis];
        index = index * (vu32)sides[axis] + at;
    }
    *numbers = levels * faces_of(sampler);
    *offsets = ((vi32)index & inside) * sampler->format->size;
    return inside;
}

/// Returns the live lanes, of any vector, that missed the texture.
static vi32 fetch_chunk(const job *work, size_t first) {
    const raster_lookup *lookup = work->lookup;
    const size_t count = vectors_from(lookup, first);
    vi32 numbers[CHUNK_VECTORS], offsets[CHUNK_VECTORS], found[CHUNK_VECTORS], missed = {0};
    for (size_t i = 0, lane = first; i < count; i++, lane += ASSAY_LANES) {
        vi32 live = lanes_before(lookup->count, lane);
        if (lookup->live)
            live &= vi32_load(lookup->live + lane) != 0;
        found[i] = place_vector(work, lane, &numbers[i], &offsets[i]);
        missed |= live & ~found[i];
    }
    stored_texels stored;
    texel_room room;
    texels value;
    find_room(work, first, &room, &value);
    ASSAY_KERNEL(raster_read_texels)(work->sampler, numbers, offsets, count, &stored);
    decode(work, work->channel_set, &stored, count, &value);
    complete_results(work, first, &value, count);
    for (int c = 0; c < 4; c++) {
        for (size_t i = 0; lookup->results[c] && i < count; i++) {
            raster_scalar *lanes = lookup->results[c] + first + i * ASSAY_LANES;
            vi32_store(lanes, vi32_load(lanes) & found[i]);
        }
    }
    return missed;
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
    for (; first < lookup->count; first += CHUNK_LANES)
        missed |= fetch_chunk(&work, first);
    return vi32_mask_bits(missed) ? notes | RASTER_NOTE_OUT_OF_RANGE : notes;
}

raster_lookup_function *const ASSAY_KERNEL(raster_fetch_kernel) = fetch;
