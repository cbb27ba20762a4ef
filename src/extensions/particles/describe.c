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

/// A force's radius is squared, and divided by.
static const float LEAST_RADIUS = 1e-3f;

/// False for NaN too.
static bool is_number(float value) {
    return fabsf(value) <= (float)ASSAY_MAX_EMITTER_NUMBER;
}

static bool is_amount(float value) {
    return value >= 0 && is_number(value);
}

static bool is_pair(assay_vec2 pair) {
    return is_number(pair.x) && is_number(pair.y);
}

static bool is_range(float least, float most) {
    return is_number(least) && is_number(most) && least <= most;
}

#define REQUIRE(condition, name, rule)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,                                         \
                              "an emitter's %s must be %s, and within %d", name, rule,             \
                              ASSAY_MAX_EMITTER_NUMBER);                                           \
    } while (0)

static assay_status check_lists(const assay_emitter_desc *desc, assay_error *error) {
    for (uint32_t at = 0; at < desc->burst_count; at++)
        REQUIRE(is_amount(desc->bursts[at].time) && is_amount(desc->bursts[at].interval), "bursts",
                "at times and intervals of at least 0");
    for (uint32_t at = 0; at < desc->force_count; at++) {
        const assay_particle_force *force = &desc->forces[at];
        REQUIRE(is_pair(force->position) && is_number(force->pull) && is_number(force->swirl) &&
                    is_amount(force->radius),
                "forces", "finite, with a radius of at least 0");
    }
    for (uint32_t at = 0; at < desc->size_count; at++)
        REQUIRE(is_range(at ? desc->sizes[at - 1].at : 0, desc->sizes[at].at) &&
                    is_amount(desc->sizes[at].size),
                "sizes", "at least 0, at stops that rise from 0");
    for (uint32_t at = 0; at < desc->color_count; at++)
        REQUIRE(is_range(at ? desc->colors[at - 1].at : 0, desc->colors[at].at), "colors",
                "at stops that rise from 0");
    return ASSAY_OK;
}

static assay_status check_numbers(const assay_emitter_desc *desc, assay_error *error) {
    static const char rising[] = "a range with its least first";
    REQUIRE(is_amount(desc->rate), "rate", "at least 0");
    REQUIRE(is_amount(desc->duration), "duration", "at least 0");
    REQUIRE(is_amount(desc->drag), "drag", "at least 0");
    REQUIRE(is_amount(desc->life.least), "life", "at least 0");
    REQUIRE(is_amount(desc->size.least), "size", "at least 0");
    REQUIRE(is_range(desc->life.least, desc->life.most), "life", rising);
    REQUIRE(is_range(desc->size.least, desc->size.most), "size", rising);
    REQUIRE(is_range(desc->speed.least, desc->speed.most), "speed", rising);
    REQUIRE(is_range(desc->direction.least, desc->direction.most), "direction", rising);
    REQUIRE(is_range(desc->rotation.least, desc->rotation.most), "angle", rising);
    REQUIRE(is_range(desc->spin.least, desc->spin.most), "spin", rising);
    REQUIRE(is_pair(desc->origin), "origin", "finite");
    REQUIRE(is_pair(desc->extent), "extent", "finite");
    REQUIRE(is_pair(desc->gravity), "gravity", "finite");
    return ASSAY_OK;
}

static assay_status check_limits(const assay_emitter_desc *desc, assay_error *error) {
    const struct {
        const char *unit;
        double given;
        int limit;
    } limits[] = {
        {"particles", desc->capacity, ASSAY_MAX_PARTICLES},
        {"steps a second", desc->step_rate, MOST_STEP_RATE},
        {"seconds of life", desc->life.most, ASSAY_MAX_PARTICLE_LIFE},
        {"bursts", desc->burst_count, ASSAY_MAX_EMITTER_ITEMS},
        {"forces", desc->force_count, ASSAY_MAX_EMITTER_ITEMS},
        {"sizes", desc->size_count, ASSAY_MAX_EMITTER_ITEMS},
        {"colors", desc->color_count, ASSAY_MAX_EMITTER_ITEMS},
    };
    for (size_t at = 0; at < sizeof limits / sizeof *limits; at++)
        if (limits[at].given > limits[at].limit)
            return assay_fail(error, ASSAY_ERROR_LIMIT, "an emitter has at most %d %s, not %.10g",
                              limits[at].limit, limits[at].unit, limits[at].given);
    return ASSAY_OK;
}

static assay_status check(const assay_emitter_desc *desc, assay_error *error) {
    ASSAY_TRY(check_limits(desc, error));
    if (desc->shape > ASSAY_EMITTER_RING)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "an emitter's shape is unknown");
    if ((desc->burst_count && !desc->bursts) || (desc->force_count && !desc->forces) ||
        (desc->size_count && !desc->sizes) || (desc->color_count && !desc->colors))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "an emitter's list has a count, but is NULL");
    ASSAY_TRY(check_numbers(desc, error));
    return check_lists(desc, error);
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
        const float radius = desc.forces[at].radius;
        emitter->forces[at].radius = radius == 0 ? 1 : fmaxf(radius, LEAST_RADIUS);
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
    const uint64_t outlived_at = emitter->step + assay_emitter_longest_life(&emitter->desc);
    if (outlived_at > emitter->outlived_at)
        emitter->outlived_at = outlived_at;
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
