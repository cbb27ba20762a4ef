/// Seeded scenes. Each random number is drawn in a statement of its own, since C leaves the order
/// within an expression to the compiler.
#include "rig.h"

#include "base/common.h"

static bool chance(assay_random *random, uint32_t one_in) {
    return assay_random_below(random, one_in) == 0;
}

static void fill_random(assay_random *random, float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++)
        values[i] = assay_random_range(random, low, high);
}

static raster_blend_equation random_equation(assay_random *random) {
    raster_blend_equation equation;
    equation.op = assay_random_below(random, RASTER_BLEND_MAX + 1);
    equation.source = assay_random_below(random, RASTER_FACTOR_SOURCE_ALPHA_SATURATE + 1);
    equation.target = assay_random_below(random, RASTER_FACTOR_SOURCE_ALPHA_SATURATE);
    return equation;
}

/// Mostly blends that keep some of the target, so that every draw leaves its trace in the hash.
static void randomize_colors(rig *self, assay_random *random) {
    raster_blend_state *blend = &self->state.blend;
    const raster_blend_factor source =
        chance(random, 2) ? RASTER_FACTOR_ONE : RASTER_FACTOR_SOURCE_ALPHA;
    rig_blend(self, RASTER_BLEND_ADD, source,
              chance(random, 6) ? RASTER_FACTOR_ONE : RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    if (chance(random, 4))
        blend->color = random_equation(random);
    if (chance(random, 4))
        blend->alpha = random_equation(random);
    blend->enabled = !chance(random, 8);
    fill_random(random, blend->constant, 4, -0.2f, 1.2f);
    fill_random(random, self->tint, 4, 0.2f, 1.2f);
    self->state.masked_channels = chance(random, 6) ? (uint8_t)assay_random_below(random, 15) : 0;
    for (uint32_t slot = 0; slot < RIG_TEXTURES; slot++) {
        const raster_filter filter = assay_random_below(random, 2);
        const raster_wrap wrap =
            chance(random, 2) ? RASTER_WRAP_CLAMP : assay_random_below(random, 3);
        rig_bind(self, slot, &self->textures[assay_random_below(random, RIG_TEXTURES)], filter,
                 wrap);
    }
}

static void make_sprite(const rig *self, assay_random *random, rig_vertex vertices[6]) {
    float place[4], color[4] = {1, 1, 1, 1}, frame[4], shear[2] = {0};
    fill_random(random, place, 2, -20, (float)self->target.width);
    fill_random(random, place + 2, 2, 1, chance(random, 10) ? 150 : 24);
    const float steps = (const float[]){1, 2, 256}[assay_random_below(random, 3)];
    for (int i = 0; i < 4; i++)
        place[i] = (float)(int)(steps * place[i]) / steps;
    if (!chance(random, 4))
        fill_random(random, color, 4, -0.1f, 1.3f);
    for (int i = 0, in_bytes = chance(random, 2); in_bytes && i < 4; i++)
        color[i] = (float)(int)(color[i] * 255) / 255;
    fill_random(random, frame, 4, -0.5f, 1.5f);
    if (chance(random, 2)) { // a texel a pixel, in a square texture
        for (int axis = 0; axis < 2; axis++) {
            frame[axis] = (float)(int)(frame[axis] * 16) / 32;
            frame[2 + axis] = frame[axis] + place[2 + axis] / 32;
        }
    }
    if (chance(random, 2))
        fill_random(random, shear, 2, -0.2f, 0.2f);
    const float slot = (float)assay_random_below(random, RIG_TEXTURES + 1);
    rig_rectangle(self, vertices, place[0], place[1], place[0] + place[2], place[1] + place[3],
                  color);
    for (rig_vertex *vertex = vertices; vertex < vertices + 6; vertex++) {
        vertex->position[0] += shear[0] * vertex->uv[1];
        vertex->position[1] += shear[1] * vertex->uv[0];
        vertex->uv[0] = frame[vertex->uv[0] > 0 ? 2 : 0];
        vertex->uv[1] = frame[vertex->uv[1] > 0 ? 3 : 1];
        vertex->slot = slot;
        vertex->point_size = place[2];
    }
}

void rig_draw_sprites(rig *self, rig_shader shader, uint64_t seed) {
    enum {
        DRAWS = 6,
        SPRITES = 12
    };
    assay_random random = {seed};
    for (int draw = 0; draw < DRAWS; draw++) {
        rig_vertex vertices[SPRITES * 6];
        randomize_colors(self, &random);
        for (size_t i = 0; i < SPRITES; i++)
            make_sprite(self, &random, vertices + 6 * i);
        rig_draw(self, shader,
                 shader == RIG_POINT_SPRITE ? RASTER_TOPOLOGY_POINTS : RASTER_TOPOLOGY_TRIANGLES,
                 vertices, ASSAY_COUNT(vertices));
    }
}

static raster_stencil_face random_face(assay_random *random) {
    const uint64_t bits = assay_random_next(random);
    return (raster_stencil_face){bits & 4 ? RASTER_TEST_ALWAYS : bits >> 3 & 7,
                                 bits >> 6 & 7,
                                 bits >> 9 & 7,
                                 bits >> 12 & 7,
                                 (uint8_t)(bits >> 16),
                                 (uint8_t)(bits >> 24),
                                 (uint8_t)(bits >> 32)};
}

static void randomize_state(rig *self, assay_random *random) {
    raster_state *state = &self->state;
    const uint64_t bits = assay_random_next(random);
    state->cull = bits & 3 ? RASTER_CULL_NONE : RASTER_CULL_BACK;
    state->front_is_clockwise = bits >> 2 & 1;
    state->scissor_enabled = (bits >> 3 & 3) == 0;
    state->scissor = (raster_rect){bits >> 5 & 63, bits >> 11 & 63, 77, 59};
    state->line_width = (float)(bits >> 17 & 3);
    state->depth = (raster_depth_state){bits >> 19 & 1, bits >> 20 & 1, 1 + (bits >> 21 & 7) % 7};
    state->coverage = (raster_coverage_state){(bits >> 24 & 3) == 0, (bits >> 26 & 3) == 0,
                                              bits >> 28 & 1, (float)(bits >> 29 & 7) / 7};
    if (bits >> 32 & 1) {
        state->depth.offset_factor = 1.5f;
        state->depth.offset_units = -300;
    }
    state->stencil.enabled = (bits >> 33 & 3) == 0;
    state->stencil.front = random_face(random);
    state->stencil.back = random_face(random);
    randomize_colors(self, random);
}

/// Now and then far outside, behind the eye, tiny, or not a number.
static void make_vertex(assay_random *random, const float centre[2], float spread, bool perspective,
                        rig_vertex *vertex) {
    static const float odd[] = {1e30f, -3e4f, 1e-40f, __builtin_inff(), __builtin_nanf("")};
    fill_random(random, vertex->position, 2, -spread, spread);
    fill_random(random, vertex->position + 2, 1, -1.2f, 1.2f);
    vertex->position[0] += centre[0];
    vertex->position[1] += centre[1];
    vertex->position[3] = 1;
    const float w = perspective ? assay_random_range(random, -0.3f, 4) : 1;
    for (int i = 0; i < 4; i++)
        vertex->position[i] *= w;
    fill_random(random, vertex->color, 4, 0, 1);
    fill_random(random, vertex->uv, 2, -1, 2);
    vertex->slot = assay_random_range(random, 0, RIG_TEXTURES);
    vertex->point_size = assay_random_range(random, 0, 12);
    if (chance(random, 40)) {
        const float value = odd[assay_random_below(random, ASSAY_COUNT(odd))];
        float *group = chance(random, 2) ? vertex->position : vertex->color;
        group[assay_random_below(random, 4)] = value;
    }
}

static void draw_anything(rig *self, assay_random *random) {
    enum {
        FEW = 24,
        MANY = 2400
    };
    static rig_vertex vertices[MANY];
    const bool many = chance(random, 8), perspective = chance(random, 2);
    const uint32_t count = many ? MANY : FEW;
    float centre[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % 6 == 0)
            fill_random(random, centre, 2, -1, 1);
        make_vertex(random, centre, many ? 0.05f : 0.7f, perspective && !many, &vertices[i]);
    }
    const raster_topology topology =
        many || chance(random, 3) ? RASTER_TOPOLOGY_TRIANGLES
                                  : assay_random_below(random, RASTER_TOPOLOGY_TRIANGLE_FAN + 1);
    randomize_state(self, random);
    rig_draw(self, assay_random_below(random, RIG_ENDLESS), topology, vertices, count);
}

uint64_t rig_scene_hash(raster_context_desc context, uint32_t scene,
                        raster_statistics *statistics) {
    static const raster_format colors[] = {
        RASTER_FORMAT_RGBA8,   RASTER_FORMAT_RGBX8,    RASTER_FORMAT_RGBA16F, RASTER_FORMAT_RGBA8,
        RASTER_FORMAT_BGRA8,   RASTER_FORMAT_SRGB8_A8, RASTER_FORMAT_RG8,     RASTER_FORMAT_RGBA8,
        RASTER_FORMAT_RGBA32F, RASTER_FORMAT_RGB565,   RASTER_FORMAT_R8};
    static const raster_format depths[] = {RASTER_FORMAT_D24_S8, RASTER_FORMAT_NONE,
                                           RASTER_FORMAT_D16, RASTER_FORMAT_D32F_S8,
                                           RASTER_FORMAT_D24};
    rig_desc desc = {.context = context,
                     .width = 131 + (int32_t)scene % 2,
                     .height = 70 + (int32_t)scene % 3,
                     .samples = scene % 4 == 3 ? RASTER_MULTISAMPLE_COUNT : 1,
                     .depth = depths[scene % ASSAY_COUNT(depths)]};
    for (uint32_t i = 0; i < (scene % 6 == 5 ? RASTER_MAX_COLOR_TARGETS : 1); i++)
        desc.colors[i] = colors[(scene + i) % ASSAY_COUNT(colors)];
    rig *self = rig_open(desc);
    assay_random random = {scene};
    rig_clear(self, (const float[]){0.1f, 0.2f, 0.3f, 0.4f}, 0.7f, 3);
    uint64_t hash = 0;
    for (int part = 0; part < 2; part++) {
        for (int draw = 0; draw < 5; draw++)
            draw_anything(self, &random);
        hash = assay_random_mix(hash) + rig_hash(self);
    }
    rig_draw_sprites(self, scene % (RIG_CUTOUT + 1), scene);
    hash = assay_random_mix(hash) + rig_hash(self);
    *statistics = raster_get_statistics(self->context);
    rig_close(self);
    return hash;
}
