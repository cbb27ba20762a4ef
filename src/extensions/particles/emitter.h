/// The insides of an emitter: one array for each member of its particles.
#pragma once

#include "assay/particles.h"

enum {
    /// Arrays are padded to a multiple of this, so that a step needs no remainder loop.
    ASSAY_PARTICLE_LANES = 16,
    /// A curve is sampled at this many ages.
    ASSAY_CURVE_SAMPLES = 256,
};

/// The members of a particle.
typedef enum assay_particle_member {
    PARTICLE_X,
    PARTICLE_Y,
    PARTICLE_VELOCITY_X,
    PARTICLE_VELOCITY_Y,
    PARTICLE_ROTATION,
    PARTICLE_SPIN,
    PARTICLE_SIZE,
    PARTICLE_STEPS, ///< its age in steps: a whole number, so that no rounding adds up
    PARTICLE_LIFE,  ///< in steps
    PARTICLE_MEMBERS,
} assay_particle_member;

struct assay_emitter {
    assay_emitter_desc desc; ///< with its defaults filled in, and its lists pointing below
    assay_burst bursts[ASSAY_MAX_EMITTER_ITEMS];
    assay_particle_force forces[ASSAY_MAX_EMITTER_ITEMS];
    float sizes[ASSAY_CURVE_SAMPLES], largest_size;
    assay_color colors[ASSAY_CURVE_SAMPLES]; ///< premultiplied

    uint64_t step;
    uint64_t outlived_at; ///< by this step, all that earlier descriptions bore have died
    uint32_t count;
    float *members[PARTICLE_MEMBERS]; ///< all in one block, which starts at the first
    assay_bounds positions;           ///< around the particles' centres
    float largest_particle;           ///< before the curve
};

/// No particle of this description lives for more steps.
static inline uint64_t assay_emitter_longest_life(const assay_emitter_desc *desc) {
    return (uint64_t)(desc->life.most * (float)desc->step_rate) + 1;
}

/// Empties the emitter, and takes `step` as its first.
void assay_emitter_restart(assay_emitter *emitter, uint64_t step);

/// Moves every particle on by one step.
void assay_particles_integrate(assay_emitter *emitter);
