/// The particles extension: seeded emitters on a fixed time step, and their renderer.
///
/// An emitter's particles depend on its description and the time alone: not on the frame rate, and
/// not on the machine. They live in the space of the node that draws them.
#pragma once

#include "assay/extension.h"
#include "assay/isa.h"

enum {
    /// The most particles that an emitter holds.
    ASSAY_MAX_PARTICLES = 1 << 21,
    /// The longest life of a particle, in seconds.
    ASSAY_MAX_PARTICLE_LIFE = 120,
    /// The most bursts, forces, and stops of a curve.
    ASSAY_MAX_EMITTER_ITEMS = 16,
    /// No number of a description is larger, so that no particle's position overflows.
    ASSAY_MAX_EMITTER_NUMBER = 1000000000,
};

/// Each particle draws its own value from `least` to `most`.
typedef struct assay_particle_range {
    float least, most;
} assay_particle_range;

/// Where around its origin an emitter puts new particles.
typedef enum assay_emitter_shape {
    ASSAY_EMITTER_BOX,  ///< anywhere in a rectangle, which with no extent is a point
    ASSAY_EMITTER_DISC, ///< anywhere in an ellipse
    ASSAY_EMITTER_RING, ///< on the edge of one
} assay_emitter_shape;

/// Many particles at once.
typedef struct assay_burst {
    float time; ///< in seconds
    uint32_t count;
    float interval; ///< it comes again this often; zero is once
} assay_burst;

/// A point that pulls and stirs. Its effect falls off as 1 / distance beyond `radius`.
typedef struct assay_particle_force {
    assay_vec2 position;
    float pull;   ///< the acceleration toward it at `radius`, where it peaks; negative pushes
    float swirl;  ///< the same, clockwise around it
    float radius; ///< zero is 1
} assay_particle_force;

/// A stop of a curve over a particle's life, at a share of it from 0 to 1.
typedef struct assay_size_stop {
    float at, size;
} assay_size_stop;

/// The same for its colour.
typedef struct assay_color_stop {
    float at;
    assay_color color;
} assay_color_stop;

/// Describes an emitter. Units are pixels, seconds, and degrees clockwise. The lists are copied.
typedef struct assay_emitter_desc {
    uint32_t seed;
    uint32_t capacity;  ///< no more are born while this many live; zero is 1,000
    uint32_t step_rate; ///< steps a second, up to 1,000; zero is 60
    assay_isa isa;

    float rate;     ///< particles a second
    float duration; ///< nothing is born after this time; zero is never
    const assay_burst *bursts;
    uint32_t burst_count;

    assay_emitter_shape shape;
    assay_vec2 origin, extent; ///< `extent` is the shape's width and height
    assay_particle_range life; ///< zero is 1 second
    assay_particle_range speed, direction, rotation, spin;
    assay_particle_range size; ///< scales the frame; zero is 1

    assay_vec2 gravity;
    float drag; ///< the share of its speed that a particle loses per second
    const assay_particle_force *forces;
    uint32_t force_count;

    /// Factors of size and colour, in rising order of `at`. Without stops the factor is 1.
    const assay_size_stop *sizes;
    const assay_color_stop *colors;
    uint32_t size_count, color_count;

    assay_work *work; ///< where its steps are booked, such as assay_resources_work; may be NULL
} assay_emitter_desc;

/// An emitter and its live particles.
typedef struct assay_emitter assay_emitter;

/// Creates an emitter at time 0, with the bursts of that moment born.
ASSAY_API assay_status assay_emitter_create(const assay_emitter_desc *desc, assay_emitter **emitter,
                                            assay_error *error);

/// Destroys an emitter that no drawable names any more. Accepts NULL.
ASSAY_API void assay_emitter_destroy(assay_emitter *emitter);

/// Changes the description from now on. Live particles stay, as far as the capacity allows,
/// unless the step rate changes.
ASSAY_API assay_status assay_emitter_change(assay_emitter *emitter, const assay_emitter_desc *desc,
                                            assay_error *error);

/// Takes the steps that are due by `time`, or starts again if that lies in the past. Returns
/// whether the particles changed; if so, call assay_node_invalidate_content on the nodes that draw
/// them.
///
/// A gap longer than any life is jumped, which changes the result only where the emitter was full.
ASSAY_API bool assay_emitter_advance(assay_emitter *emitter, double time);

/// One live particle.
typedef struct assay_particle {
    assay_vec2 position, velocity;
    float rotation, size; ///< `size` is before its curve
    float age;            ///< as a share of its life
} assay_particle;

/// How many particles live.
ASSAY_API uint32_t assay_emitter_count(const assay_emitter *emitter);

/// A particle by its place from the oldest; all zero past the last.
ASSAY_API assay_particle assay_emitter_particle(const assay_emitter *emitter, uint32_t index);

/// The instruction set that steps this emitter.
ASSAY_API assay_isa assay_emitter_isa(const assay_emitter *emitter);

/// An emitter's particles, oldest first, in one draw call.
typedef struct assay_particles {
    assay_drawable drawable;
    const assay_emitter *emitter;
    assay_texture texture; ///< zero is one white texel
    assay_rect frame;      ///< in texels; all zero is the whole texture
    /// How many frames, side by side from `frame` on, a particle goes through. Zero is 1.
    uint32_t frame_count;
} assay_particles;

/// The class of assay_particles.
ASSAY_API const assay_drawable_class assay_particles_class;

/// Binds the class to its renderer.
ASSAY_API const assay_renderer_binding assay_particles_binding;

/// The renderer, and the node type "particles".
ASSAY_API const assay_extension assay_particles_extension;
