// Making and changing an emitter: its description is checked, completed and baked.
#include "emitter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_CAPACITY = 1000,
    DEFAULT_STEP_RATE = 60,
    MOST_STEP_RATE = 1000
};

static bool is_finite(assay_vec2 pair) {
    return isfinite(pair.x) && isfinite(pair.y);
}

static bool is_range(assay_particle_range range) {
    return isfinite(range.least) && isfinite(range.most) && range.least <= range.most;
}

static const char *fault_of_lists(const assay_emitter_desc *desc) {
    for (uint32_t at = 0; at < desc->burst_count; at++)
        if (!is_range((assay_particle_range){0, desc->bursts[at].time}) ||
            !is_range((assay_particle_range){0, desc->bursts[at].interval}))
            return "a burst's time and interval are at least 0";
    for (uint32_t at = 0; at < desc->force_count; at++) {
        const assay_particle_force *force = &desc->forces[at];
        if (!is_finite(force->position) || !isfinite(force->pull + force->swirl + force->radius) ||
            force->radius < 0)
            return "a force is finite, and its radius at least 0";
    }
    for (uint32_t at = 0; at < desc->size_count; at++)
        if (!is_range(
                (assay_particle_range){at ? desc->sizes[at - 1].at : 0, desc->sizes[at].at}) ||
            !is_range((assay_particle_range){0, desc->sizes[at].size}))
            return "the stops of sizes rise from 0, and no size is negative";
    for (uint32_t at = 0; at < desc->color_count; at++)
        if (!is_range(
                (assay_particle_range){at ? desc->colors[at - 1].at : 0, desc->colors[at].at}))
            return "the stops of colors rise from 0";
    return NULL;
}

static assay_status check(const assay_emitter_desc *desc, assay_error *error) {
    const uint32_t most = ASSAY_MAX_EMITTER_ITEMS;
    if (desc->capacity > ASSAY_MAX_PARTICLES || desc->step_rate > MOST_STEP_RATE ||
        desc->life.most > ASSAY_MAX_PARTICLE_LIFE || desc->burst_count > most ||
        desc->force_count > most || desc->size_count > most || desc->color_count > most)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "an emitter has at most %d particles that live %d seconds, %d steps a "
                          "second, and %u each of bursts, forces and stops",
                          ASSAY_MAX_PARTICLES, ASSAY_MAX_PARTICLE_LIFE, MOST_STEP_RATE, most);
    const char *fault = fault_of_lists(desc);
    if (!is_range(desc->life) || !is_range(desc->speed) || !is_range(desc->direction) ||
        !is_range(desc->rotation) || !is_range(desc->spin) || !is_range(desc->size))
        fault = "a range is finite, with its least first";
    if (!(desc->rate >= 0 && desc->duration >= 0 && desc->drag >= 0 && desc->life.least >= 0 &&
          desc->size.least >= 0) ||
        isinf(desc->rate))
        fault = "rate, duration, drag, life and size are at least 0";
    if (!is_finite(desc->origin) || !is_finite(desc->extent) || !is_finite(desc->gravity) ||
        desc->shape > ASSAY_EMITTER_RING)
        fault = "its shape is known, and its origin, extent and gravity are finite";
    return fault ? assay_fail(error, ASSAY_ERROR_ARGUMENT, "not a sound emitter: %s", fault)
                 : ASSAY_OK;
}

/// Where an age falls among stops: between two of them, at a share of the way.
typedef struct between {
    uint32_t from, to;
    float share;
} between;

/// Each stop is `size` bytes that start with its `at`.
static between find_stops(const void *stops, size_t size, uint32_t count, float age) {
    float before = 0;
    for (uint32_t to = 0; to < count; to++) {
        const float at = *(const float *)((const char *)stops + to * size);
        if (age < at)
            return to ? (between){to - 1, to, (age - before) / (at - before)} : (between){0};
        before = at;
    }
    return (between){count - 1, count - 1};
}

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static assay_color color_at(const assay_emitter_desc *desc, float age) {
    if (desc->color_count == 0)
        return (assay_color){255, 255, 255, 255};
    const between place = find_stops(desc->colors, sizeof *desc->colors, desc->color_count, age);
    const assay_color from = desc->colors[place.from].color, to = desc->colors[place.to].color;
    const float alpha = mix(from.a, to.a, place.share), cover = alpha / 255;
    return (assay_color){(uint8_t)floorf(mix(from.r, to.r, place.share) * cover + 0.5f),
                         (uint8_t)floorf(mix(from.g, to.g, place.share) * cover + 0.5f),
                         (uint8_t)floorf(mix(from.b, to.b, place.share) * cover + 0.5f),
                         (uint8_t)floorf(alpha + 0.5f)};
}

static float size_at(const assay_emitter_desc *desc, float age) {
    if (desc->size_count == 0)
        return 1;
    const between place = find_stops(desc->sizes, sizeof *desc->sizes, desc->size_count, age);
    return mix(desc->sizes[place.from].size, desc->sizes[place.to].size, place.share);
}

static void bake(assay_emitter *emitter, assay_emitter_desc desc) {
    emitter->largest_size = 0;
    for (int at = 0; at < ASSAY_CURVE_SAMPLES; at++) {
        const float age = (float)at / ASSAY_CURVE_SAMPLES;
        emitter->colors[at] = color_at(&desc, age);
        emitter->sizes[at] = size_at(&desc, age);
        emitter->largest_size = fmaxf(emitter->largest_size, emitter->sizes[at]);
    }
    for (uint32_t at = 0; at < desc.burst_count; at++)
        emitter->bursts[at] = desc.bursts[at];
    for (uint32_t at = 0; at < desc.force_count; at++) {
        emitter->forces[at] = desc.forces[at];
        if (emitter->forces[at].radius == 0)
            emitter->forces[at].radius = 1;
    }
    desc.bursts = emitter->bursts;
    desc.forces = emitter->forces;
    desc.sizes = NULL;
    desc.colors = NULL;
    emitter->desc = desc;
}

/// Moves the particles that fit into arrays of another capacity.
static bool resize(assay_emitter *emitter, uint32_t capacity) {
    const size_t padded =
        ((size_t)capacity + ASSAY_PARTICLE_LANES - 1) / ASSAY_PARTICLE_LANES * ASSAY_PARTICLE_LANES;
    const size_t size = padded * PARTICLE_MEMBERS * sizeof(float);
    float *block = aligned_alloc(ASSAY_PARTICLE_LANES * sizeof(float), size),
          *old = emitter->members[0];
    if (!block)
        return false;
    memset(block, 0, size);
    emitter->count = emitter->count < capacity ? emitter->count : capacity;
    for (size_t member = 0; member < PARTICLE_MEMBERS; member++) {
        if (old)
            memcpy(block + member * padded, emitter->members[member],
                   emitter->count * sizeof(float));
        emitter->members[member] = block + member * padded;
    }
    free(old);
    return true;
}

assay_status assay_emitter_change(assay_emitter *emitter, const assay_emitter_desc *desc,
                                  assay_error *error) {
    assay_emitter_desc settled = *desc;
    ASSAY_TRY(check(desc, error));
    ASSAY_TRY(assay_isa_choose(desc->isa, &settled.isa, error));
    settled.capacity = desc->capacity ? desc->capacity : DEFAULT_CAPACITY;
    settled.step_rate = desc->step_rate ? desc->step_rate : DEFAULT_STEP_RATE;
    settled.life = desc->life.most > 0 ? desc->life : (assay_particle_range){1, 1};
    settled.size = desc->size.most > 0 ? desc->size : (assay_particle_range){1, 1};
    if (settled.capacity != emitter->desc.capacity && !resize(emitter, settled.capacity))
        return assay_fail_memory(error);
    const bool starts_again = settled.step_rate != emitter->desc.step_rate;
    bake(emitter, settled);
    if (starts_again)
        assay_emitter_restart(emitter, 0);
    return ASSAY_OK;
}

assay_status assay_emitter_create(const assay_emitter_desc *desc, assay_emitter **emitter,
                                  assay_error *error) {
    *emitter = calloc(1, sizeof **emitter);
    const assay_status status =
        *emitter ? assay_emitter_change(*emitter, desc, error) : assay_fail_memory(error);
    if (status != ASSAY_OK) {
        assay_emitter_destroy(*emitter);
        *emitter = NULL;
    }
    return status;
}

void assay_emitter_destroy(assay_emitter *emitter) {
    if (emitter)
        free(emitter->members[0]);
    free(emitter);
}
