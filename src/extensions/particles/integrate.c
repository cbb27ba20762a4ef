// One time step over the arrays: semi-implicit Euler, written once and compiled for each
// instruction set. It only adds, multiplies and divides, which all of them round alike.
#include "emitter.h"

typedef float lanes __attribute__((vector_size(ASSAY_PARTICLE_LANES * sizeof(float))));

static inline __attribute__((always_inline)) void integrate(assay_emitter *emitter) {
    const assay_emitter_desc *desc = &emitter->desc;
    const float seconds = 1 / (float)desc->step_rate;
    const float kept = desc->drag * seconds < 1 ? 1 - desc->drag * seconds : 0;
    lanes *const *members = (lanes *const *)emitter->members;
    for (uint32_t at = 0; at * ASSAY_PARTICLE_LANES < emitter->count; at++) {
        const lanes x = members[PARTICLE_X][at], y = members[PARTICLE_Y][at];
        lanes push_x = (lanes){0} + desc->gravity.x, push_y = (lanes){0} + desc->gravity.y;
        for (uint32_t index = 0; index < desc->force_count; index++) {
            const assay_particle_force *force = &desc->forces[index];
            const lanes to_x = force->position.x - x, to_y = force->position.y - y;
            const lanes falloff =
                2 * force->radius / (to_x * to_x + to_y * to_y + force->radius * force->radius);
            push_x += (to_x * force->pull + to_y * force->swirl) * falloff;
            push_y += (to_y * force->pull - to_x * force->swirl) * falloff;
        }
        const lanes velocity_x = (members[PARTICLE_VELOCITY_X][at] + push_x * seconds) * kept;
        const lanes velocity_y = (members[PARTICLE_VELOCITY_Y][at] + push_y * seconds) * kept;
        members[PARTICLE_VELOCITY_X][at] = velocity_x;
        members[PARTICLE_VELOCITY_Y][at] = velocity_y;
        members[PARTICLE_X][at] = x + velocity_x * seconds;
        members[PARTICLE_Y][at] = y + velocity_y * seconds;
        members[PARTICLE_ROTATION][at] += members[PARTICLE_SPIN][at] * seconds;
        members[PARTICLE_STEPS][at] += 1;
    }
}

/// The baseline of each machine: SSE2, or NEON.
static void integrate_portable(assay_emitter *emitter) {
    integrate(emitter);
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) static void integrate_avx2(assay_emitter *emitter) {
    integrate(emitter);
}

__attribute__((target("avx512f"))) static void integrate_avx512(assay_emitter *emitter) {
    integrate(emitter);
}
#endif

void assay_particles_integrate(assay_emitter *emitter) {
    switch (emitter->desc.isa) {
#if defined(__x86_64__)
    case ASSAY_ISA_AVX2: integrate_avx2(emitter); break;
    case ASSAY_ISA_AVX512: integrate_avx512(emitter); break;
#endif
    default: integrate_portable(emitter);
    }
}
