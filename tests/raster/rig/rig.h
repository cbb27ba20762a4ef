/// A rasterizer with a target, textures and ready-made shaders, for tests. It needs no library but
/// raster, so that it cross-builds, and it aborts if anything fails.
#pragma once

#include "assay/random.h"
#include "raster/raster.h"

/// The fragment shaders. All share one vertex shader, which passes a rig_vertex through.
typedef enum rig_shader {
    RIG_COLOR,             ///< color
    RIG_TINTED,            ///< texel * color
    RIG_TWICE_TINTED,      ///< texel * color * tint
    RIG_PREMULTIPLY,       ///< texel * color, then rgb * a
    RIG_PREMULTIPLY_FIRST, ///< rgb * a of the texel, then * tint
    RIG_GLYPH,             ///< color, with its alpha times the texel's red
    RIG_CHAIN,             ///< texel of the sampler that `slot` picks, or a constant, times color
    RIG_OPTIONAL,          ///< slot < 1 ? color : texel * color
    RIG_POINT_SPRITE,      ///< the texel at the point coordinates, times color
    RIG_CUTOUT,            ///< texel * color, discarded if its alpha is under a half
    RIG_FLAT,              ///< the provoking vertex's color
    RIG_BUILT_INS,         ///< (x, y, z, facing) of the fragment, with x and y over 256
    RIG_DERIVATIVES,       ///< the slopes of uv
    RIG_WRITES_DEPTH,      ///< color, at the depth of its red
    RIG_FOUR_TARGETS,      ///< color, with its channels rotated by the target's number
    RIG_ENDLESS,           ///< loops for as long as red is over a half
    RIG_FRAMED,            ///< texel * color, with uv kept within limits that follow the color
    RIG_SHADER_COUNT,
    RIG_FUSED_COUNT = RIG_CUTOUT, ///< Those before this have fused forms.
} rig_shader;

enum {
    RIG_TEXTURES = 4,
    RIG_MAX_REPORTS = 64
};

/// Attributes 0 to 2. Outputs 0 to 3 of the vertex shader are the colour.
typedef struct rig_vertex {
    float position[4];
    float color[4];
    float uv[2], slot, point_size;
} rig_vertex;

/// How to open a rig. The target is 64x64 RGBA8 with one sample unless it says otherwise.
typedef struct rig_desc {
    raster_context_desc context;
    int32_t width, height, samples;
    raster_format colors[RASTER_MAX_COLOR_TARGETS];
    raster_format depth; ///< With or without stencil.
} rig_desc;

/// Tests change its state, uniforms and samplers directly.
typedef struct rig {
    raster_context *context;
    raster_target target;
    raster_state state;
    float tint[4];
    raster_block block;
    raster_image textures[RIG_TEXTURES]; ///< Noise; the last has the odd size 13x7.
    const raster_texture_view *mipmaps;  ///< If set, rig_bind takes this in place of any image.
    raster_sampler samplers[RIG_TEXTURES];
    const raster_sampler *slots[RASTER_MAX_SAMPLERS];
    raster_attribute attributes[RASTER_MAX_VERTEX_ATTRIBUTES];
    raster_shader *vertex_shader, *fragment_shaders[RIG_SHADER_COUNT];
    raster_pipeline *pipelines[RIG_SHADER_COUNT];
    uint32_t event_count, hit_count;
    raster_event events[RIG_MAX_REPORTS];
    raster_probe_hit hits[RIG_MAX_REPORTS];
} rig;

/// Makes a rig whose images are all zeros.
rig *rig_open(rig_desc desc);

/// Frees it.
void rig_close(rig *self);

/// Aborts unless `holds`.
void rig_require(bool holds);

/// Makes the vertex shader, and the fragment shader `which`.
raster_shader *rig_vertex_shader(void);
raster_shader *rig_fragment_shader(rig_shader which);

/// Points a sampler slot at one image.
void rig_bind(rig *self, uint32_t slot, const raster_image *image, raster_filter filter,
              raster_wrap wrap);

/// A white vertex at a place in the window, at depth one half.
rig_vertex rig_at(const rig *self, float x, float y);

/// Writes an upright rectangle as two triangles, with `uv` from 0 to 1.
void rig_rectangle(const rig *self, rig_vertex to[6], float x0, float y0, float x1, float y1,
                   const float color[4]);

/// A draw of one instance with the rig's state.
raster_draw_desc rig_describe(rig *self, rig_shader shader, raster_topology topology,
                              const rig_vertex *vertices, uint32_t count);

/// Draws that.
void rig_draw(rig *self, rig_shader shader, raster_topology topology, const rig_vertex *vertices,
              uint32_t count);

/// Draws a rectangle over the whole target.
void rig_fill(rig *self, rig_shader shader, const float color[4], float depth);

/// Clears all images.
void rig_clear(rig *self, const float color[4], float depth, uint8_t stencil);

/// Blends colour and alpha alike.
void rig_blend(rig *self, raster_blend_op op, raster_blend_factor source,
               raster_blend_factor target);

/// The first four bytes of a sample, once it is drawn.
uint32_t rig_word(rig *self, const raster_image *image, int32_t x, int32_t y, int32_t sample);

/// A pixel of the first colour image: 0xAABBGGRR if that is RGBA8.
uint32_t rig_pixel(rig *self, int32_t x, int32_t y);

/// A hash of all images and of the logical statistics.
uint64_t rig_hash(rig *self);

/// Draws sprites that a fused path can take: upright and turned, with all samplers and blends.
void rig_draw_sprites(rig *self, rig_shader shader, uint64_t seed);

/// The number of scenes that the pinned hash covers.
enum {
    RIG_SCENES = 24
};

/// Draws one of the scenes of random primitives, states and formats. Gives its hash and statistics.
uint64_t rig_scene_hash(raster_context_desc context, uint32_t scene, raster_statistics *statistics);
