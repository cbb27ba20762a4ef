/// Sets up a rig, draws with it, and reads it back.
#include "rig.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void rig_require(bool holds) {
    if (!holds) {
        fputs("the rig could not make or draw something\n", stderr);
        abort();
    }
}

static void on_event(void *user, const raster_event *event) {
    rig *self = user;
    rig_require(self->event_count < RIG_MAX_REPORTS);
    self->events[self->event_count++] = *event;
}

static void on_probe_hit(void *user, const raster_probe_hit *hit) {
    rig *self = user;
    self->hits[self->hit_count++ % RIG_MAX_REPORTS] = *hit;
}

static void make_target(raster_target *target, rig_desc desc) {
    const int32_t width = desc.width ? desc.width : 64, height = desc.height ? desc.height : 64;
    const int32_t samples = desc.samples ? desc.samples : 1;
    *target = (raster_target){.width = (uint32_t)width, .height = (uint32_t)height};
    desc.colors[0] = desc.colors[0] ? desc.colors[0] : RASTER_FORMAT_RGBA8;
    for (int i = 0; i < RASTER_MAX_COLOR_TARGETS && desc.colors[i]; i++)
        rig_require(
            raster_image_create(&target->colors[i], desc.colors[i], width, height, 1, samples));
    if (!desc.depth)
        return;
    rig_require(raster_image_create(&target->depth, desc.depth, width, height, 1, samples));
    if (raster_format_describe(desc.depth)->stencil)
        target->stencil = target->depth;
}

rig *rig_open(rig_desc desc) {
    rig *self = ASSAY_NEW(rig);
    rig_require(self && raster_context_create(&desc.context, &self->context) == ASSAY_OK);
    raster_set_observer(self->context, &(raster_observer){on_event, on_probe_hit, self});
    make_target(&self->target, desc);
    self->state.viewport =
        (raster_viewport){{0, 0, (int32_t)self->target.width, (int32_t)self->target.height}, 0, 1};
    self->block = (raster_block){self->tint, sizeof self->tint};
    self->vertex_shader = rig_vertex_shader();

    assay_random random = {1};
    for (uint32_t slot = 0; slot < RIG_TEXTURES; slot++) {
        raster_image *texture = &self->textures[slot];
        const bool odd = slot == RIG_TEXTURES - 1;
        rig_require(
            raster_image_create(texture, RASTER_FORMAT_RGBA8, odd ? 13 : 32, odd ? 7 : 32, 1, 1));
        for (size_t i = 0; i < raster_image_size(texture); i++)
            texture->texels[i] = (uint8_t)assay_random_next(&random);
        rig_bind(self, slot, texture, RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
    }
    return self;
}

void rig_close(rig *self) {
    raster_context_destroy(self->context);
    for (int i = 0; i < RIG_SHADER_COUNT; i++) {
        raster_pipeline_destroy(NULL, self->pipelines[i]);
        raster_shader_destroy(self->fragment_shaders[i]);
    }
    raster_shader_destroy(self->vertex_shader);
    for (int i = 0; i < RIG_TEXTURES; i++)
        raster_image_destroy(&self->textures[i]);
    for (int i = 0; i < RASTER_MAX_COLOR_TARGETS; i++)
        raster_image_destroy(&self->target.colors[i]);
    raster_image_destroy(&self->target.depth);
    assay_free(self);
}

void rig_bind(rig *self, uint32_t slot, const raster_image *image, raster_filter filter,
              raster_wrap wrap) {
    const raster_texture_view view = {.images = image, .level_count = image != NULL};
    const raster_sampler_state state = {.mag_filter = filter,
                                        .min_filter = self->mipmaps ? RASTER_FILTER_LINEAR : filter,
                                        .mip_filter = RASTER_MIP_LINEAR,
                                        .wrap = {wrap, wrap},
                                        .min_lod = -1,
                                        .max_lod = 1};
    raster_sampler_prepare(&self->samplers[slot], self->mipmaps ? self->mipmaps : &view, &state,
                           raster_context_isa(self->context), true);
    self->slots[slot] = &self->samplers[slot];
}

rig_vertex rig_at(const rig *self, float x, float y) {
    return (rig_vertex){
        {2 * x / (float)self->target.width - 1, 2 * y / (float)self->target.height - 1, 0, 1},
        {1, 1, 1, 1},
        .point_size = 1};
}

void rig_rectangle(const rig *self, rig_vertex to[6], float x0, float y0, float x1, float y1,
                   const float color[4]) {
    static const float corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    for (int i = 0; i < 6; i++) {
        to[i] = rig_at(self, corners[i][0] > 0 ? x1 : x0, corners[i][1] > 0 ? y1 : y0);
        memcpy(to[i].uv, corners[i], sizeof to[i].uv);
        memcpy(to[i].color, color, sizeof to[i].color);
    }
}

raster_draw_desc rig_describe(rig *self, rig_shader shader, raster_topology topology,
                              const rig_vertex *vertices, uint32_t count) {
    if (!self->pipelines[shader]) {
        self->fragment_shaders[shader] = rig_fragment_shader(shader);
        const raster_pipeline_desc desc = {self->vertex_shader, self->fragment_shaders[shader]};
        rig_require(raster_pipeline_create(&desc, &self->pipelines[shader]) == ASSAY_OK);
    }
    for (size_t i = 0; i < 3; i++) {
        const size_t offset = i * sizeof vertices->position;
        self->attributes[i] = (raster_attribute){.type = RASTER_ATTRIBUTE_FLOAT,
                                                 .components = 4,
                                                 .stride = sizeof *vertices,
                                                 .data = (const uint8_t *)vertices + offset,
                                                 .size = count * sizeof *vertices - offset};
    }
    return (raster_draw_desc){.target = &self->target,
                              .state = &self->state,
                              .pipeline = self->pipelines[shader],
                              .blocks = &self->block,
                              .samplers = self->slots,
                              .attributes = self->attributes,
                              .topology = topology,
                              .count = count,
                              .instance_count = 1};
}

void rig_draw(rig *self, rig_shader shader, raster_topology topology, const rig_vertex *vertices,
              uint32_t count) {
    const raster_draw_desc draw = rig_describe(self, shader, topology, vertices, count);
    rig_require(raster_draw(self->context, &draw) == ASSAY_OK);
}

void rig_fill(rig *self, rig_shader shader, const float color[4], float depth) {
    rig_vertex vertices[6];
    rig_rectangle(self, vertices, 0, 0, (float)self->target.width, (float)self->target.height,
                  color);
    for (int i = 0; i < 6; i++)
        vertices[i].position[2] = 2 * depth - 1;
    rig_draw(self, shader, RASTER_TOPOLOGY_TRIANGLES, vertices, 6);
}

void rig_clear(rig *self, const float color[4], float depth, uint8_t stencil) {
    raster_clear_desc clear = {.target = &self->target,
                               .color_targets = 15,
                               .clear_depth = true,
                               .depth = depth,
                               .stencil_write_mask = UINT8_MAX,
                               .stencil = stencil};
    memcpy(clear.color, color, sizeof clear.color);
    rig_require(raster_clear(self->context, &clear) == ASSAY_OK);
}

void rig_blend(rig *self, raster_blend_op op, raster_blend_factor source,
               raster_blend_factor target) {
    self->state.blend.enabled = true;
    self->state.blend.color = self->state.blend.alpha = (raster_blend_equation){op, source, target};
}

uint32_t rig_word(rig *self, const raster_image *image, int32_t x, int32_t y, int32_t sample) {
    const uint8_t *texel = raster_image_texel(image, x, y, 0) + sample * image->sample_pitch;
    const size_t size = raster_format_describe(image->format)->size;
    uint32_t word = 0;
    raster_prepare_read(self->context, texel, size);
    memcpy(&word, texel, ASSAY_MIN(size, sizeof word));
    return word;
}

uint32_t rig_pixel(rig *self, int32_t x, int32_t y) {
    return rig_word(self, &self->target.colors[0], x, y, 0);
}

static uint64_t hash_image(uint64_t hash, const raster_image *image) {
    for (size_t i = 0, size = image->texels ? raster_image_size(image) : 0; i < size; i++)
        hash = (hash ^ image->texels[i]) * 0x100000001b3u;
    return assay_random_mix(hash);
}

uint64_t rig_hash(rig *self) {
    const raster_statistics totals = raster_get_statistics(self->context);
    uint64_t hash = assay_random_mix(assay_random_mix(totals.vertices) + totals.primitives);
    hash = hash_image(hash + totals.fragments, &self->target.depth);
    for (int i = 0; i < RASTER_MAX_COLOR_TARGETS; i++)
        hash = hash_image(hash, &self->target.colors[i]);
    return hash;
}
