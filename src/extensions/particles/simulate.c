// The life of particles: births, steps and deaths.
//
// What is born in a step follows from the seed and the step's number, and from nothing before it.
#include "emitter.h"

#include "assay/random.h"

#include <math.h>
#include <string.h>

/// A frame at n / 60 seconds is due n steps, not one fewer.
static const double ROUNDING = 1e-6;

/// What one particle counts as in `engine_work`.
enum {
    BIRTH_WORK = 500,
    STEP_WORK = 80,
    FORCE_WORK = 5, ///< in each step
};

static void book(const assay_emitter *emitter, uint64_t work) {
    if (emitter->desc.work)
        assay_work_add(emitter->desc.work, ASSAY_WORK_EXTENSION, work);
}

/// How many times a burst has gone off by the end of a step.
static double times_burst(const assay_burst *burst, double step, uint32_t step_rate) {
    const double since = step - floor((double)burst->time * step_rate + 0.5);
    if (since < 0)
        return 0;
    return burst->interval > 0 ? 1 + floor((since + 0.5) / ((double)burst->interval * step_rate))
                               : 1;
}

static double births_in(const assay_emitter_desc *desc, double step) {
    if (desc->duration > 0 && step > (double)desc->duration * desc->step_rate + 0.5)
        return 0;
    const double each = (double)desc->rate / desc->step_rate;
    double births =
        step > 0 ? floor(step * each + ROUNDING) - floor((step - 1) * each + ROUNDING) : 0;
    for (const assay_burst *burst = desc->bursts; burst < desc->bursts + desc->burst_count; burst++)
        births += burst->count * (times_burst(burst, step, desc->step_rate) -
                                  times_burst(burst, step - 1, desc->step_rate));
    return births;
}

static float draw(assay_random *random, assay_particle_range range) {
    return assay_random_range(random, range.least, range.most);
}

/// A point of the shape, in units of its extent.
static assay_vec2 draw_place(assay_random *random, assay_emitter_shape shape) {
    const float first = assay_random_range(random, 0, 1), second = assay_random_range(random, 0, 1);
    if (shape == ASSAY_EMITTER_BOX)
        return (assay_vec2){first - 0.5f, second - 0.5f};
    const assay_sin_cos angle = assay_sin_cos_degrees(first * 360);
    const float radius = (shape == ASSAY_EMITTER_DISC ? sqrtf(second) : 1) / 2;
    return (assay_vec2){(float)angle.cos * radius, (float)angle.sin * radius};
}

static void give_birth(assay_emitter *emitter) {
    const assay_emitter_desc *desc = &emitter->desc;
    const double births =
        fmin(births_in(desc, (double)emitter->step), desc->capacity - emitter->count);
    book(emitter, (uint64_t)births * BIRTH_WORK);
    assay_random random = {assay_random_mix(assay_random_mix(desc->seed) + emitter->step)};
    float *const *members = emitter->members;
    for (const uint32_t end = emitter->count + (uint32_t)births; emitter->count < end;
         emitter->count++) {
        const uint32_t at = emitter->count;
        const assay_vec2 place = draw_place(&random, desc->shape);
        const assay_sin_cos direction = assay_sin_cos_degrees(draw(&random, desc->direction));
        const float speed = draw(&random, desc->speed);
        members[PARTICLE_X][at] = desc->origin.x + place.x * desc->extent.x;
        members[PARTICLE_Y][at] = desc->origin.y + place.y * desc->extent.y;
        members[PARTICLE_VELOCITY_X][at] = (float)direction.cos * speed;
        members[PARTICLE_VELOCITY_Y][at] = (float)direction.sin * speed;
        members[PARTICLE_ROTATION][at] = draw(&random, desc->rotation);
        members[PARTICLE_SPIN][at] = draw(&random, desc->spin);
        members[PARTICLE_SIZE][at] = draw(&random, desc->size);
        members[PARTICLE_LIFE][at] =
            fmaxf(floorf(draw(&random, desc->life) * (float)desc->step_rate + 0.5f), 1);
        members[PARTICLE_STEPS][at] = 0;
    }
}

/// Closes the gaps run by run, so that the survivors keep their paint order.
static void bury(assay_emitter *emitter) {
    const float *steps = emitter->members[PARTICLE_STEPS], *life = emitter->members[PARTICLE_LIFE];
    uint32_t kept = 0;
    for (uint32_t first = 0, end; first < emitter->count; first = end + 1) {
        for (end = first; end < emitter->count && steps[end] < life[end];)
            end++;
        for (size_t member = 0; kept < first && first < end && member < PARTICLE_MEMBERS; member++)
            memmove(emitter->members[member] + kept, emitter->members[member] + first,
                    (end - first) * sizeof(float));
        kept += end - first;
    }
    emitter->count = kept;
}

static void measure(assay_emitter *emitter) {
    assay_bounds positions = assay_bounds_empty();
    float largest = 0;
    for (uint32_t at = 0; at < emitter->count; at++) {
        const float x = emitter->members[PARTICLE_X][at], y = emitter->members[PARTICLE_Y][at],
                    size = emitter->members[PARTICLE_SIZE][at];
        positions = assay_bounds_union((assay_bounds){x, y, x, y}, positions);
        largest = size > largest ? size : largest;
    }
    emitter->positions = positions;
    emitter->largest_particle = largest;
}

void assay_emitter_restart(assay_emitter *emitter, uint64_t step) {
    emitter->step = step;
    emitter->outlived_at = 0;
    emitter->count = 0;
    give_birth(emitter);
    measure(emitter);
}

bool assay_emitter_advance(assay_emitter *emitter, double time) {
    const double last_exact_step = 0x1p53;
    const uint64_t due =
        (uint64_t)fmin(fmax(time * emitter->desc.step_rate + ROUNDING, 0), last_exact_step);
    if (due == emitter->step)
        return false;
    const bool had_particles = emitter->count > 0;
    const uint64_t longest_life = assay_emitter_longest_life(&emitter->desc);
    const uint64_t first_that_matters = due > longest_life ? due - longest_life : 0;
    if (due < emitter->step || (emitter->step < first_that_matters && due >= emitter->outlived_at))
        assay_emitter_restart(emitter, first_that_matters);
    while (emitter->step < due) {
        emitter->step++;
        book(emitter,
             (uint64_t)emitter->count * (STEP_WORK + FORCE_WORK * emitter->desc.force_count));
        assay_particles_integrate(emitter);
        bury(emitter);
        give_birth(emitter);
    }
    measure(emitter);
    return had_particles || emitter->count > 0;
}

uint32_t assay_emitter_count(const assay_emitter *emitter) {
    return emitter->count;
}

assay_isa assay_emitter_isa(const assay_emitter *emitter) {
    return emitter->desc.isa;
}

assay_particle assay_emitter_particle(const assay_emitter *emitter, uint32_t index) {
    float *const *members = emitter->members;
    if (index >= emitter->count)
        return (assay_particle){0};
    return (assay_particle){
        {members[PARTICLE_X][index], members[PARTICLE_Y][index]},
        {members[PARTICLE_VELOCITY_X][index], members[PARTICLE_VELOCITY_Y][index]},
        members[PARTICLE_ROTATION][index],
        members[PARTICLE_SIZE][index],
        members[PARTICLE_STEPS][index] / members[PARTICLE_LIFE][index]};
}
