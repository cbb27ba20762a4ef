// Texture sampling for the wide interpreter: prepare a sampler once, then sample arrays of lanes.
#pragma once

#include "base/isa.h"
#include "raster/image.h"

/// How a texture's images are addressed.
typedef enum raster_texture_shape {
    RASTER_TEXTURE_2D,
    RASTER_TEXTURE_2D_ARRAY,
    RASTER_TEXTURE_3D,
    RASTER_TEXTURE_CUBE,
} raster_texture_shape;

/// The faces of a cube, in the order +x, -x, +y, -y, +z, -z.
enum {
    RASTER_CUBE_FACES = 6
};

/// The limits of a constant texel offset, and of anisotropic filtering.
enum {
    RASTER_MIN_TEXEL_OFFSET = -8,
    RASTER_MAX_TEXEL_OFFSET = 7,
    RASTER_MAX_ANISOTROPY = 16
};

/// An 8-bit filter places a lookup to a 256th of a texel. Levels of detail are as fine.
enum {
    RASTER_SUBTEXEL_BITS = 8,
    RASTER_SUBTEXELS = 1 << RASTER_SUBTEXEL_BITS
};

/// A clamped coordinate is limited to this magnitude: no offset reaches back from there.
#define RASTER_CLAMP_REACH 16.0f

/// The source of one channel of a result. Zero leaves the channel as it is.
typedef enum raster_swizzle {
    RASTER_SWIZZLE_IDENTITY,
    RASTER_SWIZZLE_RED,
    RASTER_SWIZZLE_GREEN,
    RASTER_SWIZZLE_BLUE,
    RASTER_SWIZZLE_ALPHA,
    RASTER_SWIZZLE_ZERO,
    RASTER_SWIZZLE_ONE,
} raster_swizzle;

/// The images that a sampler reads. They and their array must outlive the draws that use them.
/// They lie as raster_image_create lays them out, and each level is half as large as the one
/// before.
typedef struct raster_texture_view {
    raster_texture_shape shape;
    const raster_image
        *images; ///< From the base level on; a cube has six a level. NULL: incomplete.
    int32_t level_count;
    raster_swizzle swizzle[4];
    bool unwritten; ///< Nothing was ever stored in the images.
    /// If that holds of only some: for each level, a bit for each such face.
    uint8_t unwritten_faces[RASTER_MAX_LEVELS];
    bool integer; ///< For an incomplete view: its alpha is the integer 1.
} raster_texture_view;

/// How texels of one level are combined.
typedef enum raster_filter {
    RASTER_FILTER_NEAREST,
    RASTER_FILTER_LINEAR
} raster_filter;

/// How levels are combined.
typedef enum raster_mip_filter {
    RASTER_MIP_NONE,
    RASTER_MIP_NEAREST,
    RASTER_MIP_LINEAR,
} raster_mip_filter;

/// What lies outside [0, 1].
typedef enum raster_wrap {
    RASTER_WRAP_CLAMP,
    RASTER_WRAP_REPEAT,
    RASTER_WRAP_MIRROR
} raster_wrap;

/// The orderings of a shadow lookup's reference and a texel. A set of them is a comparison.
enum {
    RASTER_SHADOW_LESS = 1,
    RASTER_SHADOW_EQUAL = 2,
    RASTER_SHADOW_GREATER = 4
};

/// Filtering, wrapping and comparison.
typedef struct raster_sampler_state {
    raster_filter mag_filter;
    raster_filter min_filter;
    raster_mip_filter mip_filter;
    raster_wrap wrap[3];
    float min_lod;
    float max_lod;
    float magnify_up_to;   ///< A level of detail up to this one counts as 0.
    float max_anisotropy;  ///< Up to 1: isotropic.
    bool compare;          ///< Depth texels become 1 or 0 before they are filtered.
    uint8_t compare_set;   ///< The RASTER_SHADOW_* orderings that give 1.
    bool separate_faces;   ///< A cube is not filtered across its edges; each face wraps.
    bool rounds_probes_up; ///< The number of anisotropic probes; otherwise to the nearest.
} raster_sampler_state;

/// What is added to a footprint's ratio before it is truncated to a number of probes. Less than 1,
/// so that rounding errors cannot give a round footprint two.
static inline float raster_probe_rounding(const raster_sampler_state *state) {
    return state->rounds_probes_up ? 15.0f / 16 : 0.5f;
}

/// Where a lookup's level of detail comes from.
typedef enum raster_lod_source {
    RASTER_LOD_IMPLICIT,  ///< Differences within each quad, plus `lod` as a bias if it is given.
    RASTER_LOD_EXPLICIT,  ///< `lod`, or 0 if it is NULL (as in a vertex shader).
    RASTER_LOD_GRADIENTS, ///< `gradient_x` and `gradient_y`.
} raster_lod_source;

/// One lookup for many lanes. Lanes 4q to 4q + 3 are the pixels (x, y), (x + 1, y), (x, y + 1) and
/// (x + 1, y + 1) of a quad.
///
/// Every array must have room for `count` rounded up to 16 lanes. Any bits in any lane are safe.
/// A result may be the same array as an input. Projection is the caller's job.
typedef struct raster_lookup {
    size_t count;
    raster_lod_source lod_source;
    const raster_scalar *coordinates[3]; ///< Floats; integers for a fetch. The layer is the third.
    const raster_scalar *reference;      ///< The depth that a shadow lookup compares, or NULL.
    const raster_scalar *lod;            ///< Floats; integers for a fetch or a size. NULL: zeros.
    const raster_scalar *gradient_x[3];  ///< Read only for RASTER_LOD_GRADIENTS, as is the next.
    const raster_scalar *gradient_y[3];
    int32_t offset[3];         ///< Texels.
    const raster_scalar *live; ///< Nonzero in the lanes that count for notes. NULL: all do.
    raster_scalar *results[4]; ///< NULL for a channel that is not needed.
} raster_lookup;

/// What a lookup noticed in a live lane. The functions below return a set of these.
typedef enum raster_sample_note {
    RASTER_NOTE_INCOMPLETE = 1,   ///< The result is (0, 0, 0, 1).
    RASTER_NOTE_UNWRITTEN = 2,    ///< The texels are the zeros that they were created with.
    RASTER_NOTE_OUT_OF_RANGE = 4, ///< A fetch missed the texture; the result is (0, 0, 0, 0).
} raster_sample_note;

/// The code that serves a sampler. All paths give the same bits.
typedef enum raster_sample_path {
    RASTER_PATH_REFERENCE, ///< Plain C, a lane at a time; serves everything.
    RASTER_PATH_BYTES,     ///< SIMD: normalized bytes, all channels in one word.
    RASTER_PATH_CHANNELS,  ///< SIMD: other formats, a channel at a time.
} raster_sample_path;

typedef struct raster_sampler raster_sampler;

/// Runs a lookup and returns its set of raster_sample_note.
typedef unsigned raster_lookup_function(const raster_sampler *sampler, const raster_lookup *lookup);

/// A view and a state, ready to sample. Plain data: it may be copied, and shared between threads.
struct raster_sampler {
    raster_texture_view view; ///< Its swizzle is resolved to what the stored channels need.
    raster_sampler_state state;
    bool needs_lod;         ///< False when the level of detail cannot change a result.
    bool is_partly_written; ///< It has `unwritten_faces`, which only the reference path notes.
    bool is_rgba8;          ///< 2D, RGBA8 or RGBX8, and unswizzled: see filter8.h.
    raster_sample_path path;
    const raster_format_info *format;
    raster_lookup_function *sample;
    raster_lookup_function *fetch;
};

/// Prepares `sampler` to run on `isa`; without `fast_paths`, on the reference path.
void raster_sampler_prepare(raster_sampler *sampler, const raster_texture_view *view,
                            const raster_sampler_state *state, assay_isa isa, bool fast_paths);

/// The texels that one filtered lookup counts as, whatever its level of detail.
static inline uint32_t raster_sampler_texels(const raster_sampler *sampler) {
    const raster_sampler_state *state = &sampler->state;
    if (!sampler->view.images)
        return 1;
    const bool has_levels = state->mip_filter != RASTER_MIP_NONE && sampler->view.level_count > 1;
    uint32_t texels = 1;
    if (state->mag_filter == RASTER_FILTER_LINEAR || state->min_filter == RASTER_FILTER_LINEAR)
        texels = sampler->view.shape == RASTER_TEXTURE_3D ? 8 : 4;
    if (has_levels && state->mip_filter == RASTER_MIP_LINEAR)
        texels *= 2;
    return state->max_anisotropy > 1.0f ? 2 * texels : texels;
}

/// Filters texels: GLSL's texture, textureLod, textureGrad and their Offset forms.
static inline unsigned raster_sample(const raster_sampler *sampler, const raster_lookup *lookup) {
    return sampler->sample(sampler, lookup);
}

/// Reads single texels: GLSL's texelFetch and texelFetchOffset.
static inline unsigned raster_fetch(const raster_sampler *sampler, const raster_lookup *lookup) {
    return sampler->fetch(sampler, lookup);
}

/// The texel that one lane of a lookup is nearest to, as level, x, y and layer or face. The level
/// is 0 unless the lookup names one. False if the view is incomplete, or a fetch misses it.
bool raster_locate_lookup(const raster_sampler *sampler, const raster_lookup *lookup, size_t lane,
                          bool is_fetch, int32_t place[4]);

/// Writes the width, height and layers of level `lod` to the first three results: GLSL's
/// textureSize. They follow from the base level, whether or not the view has that level, and are 0
/// for an incomplete texture or a level that none can have.
void raster_texture_size(const raster_sampler *sampler, const raster_lookup *lookup);
