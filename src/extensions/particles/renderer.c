// The particles' class and renderer: an instance for each particle, and one node for them all.
#include "emitter.h"

#include "assay/renderer.h"

#include "particle.vert.h"

#include <math.h>

typedef struct instance {
    uint32_t row;
    assay_vec2 centre;
    float size, rotation;
    assay_rect frame;
    assay_color color;
} instance;

static assay_rect frame_of(const assay_particles *particles, const assay_resources *resources) {
    if (particles->frame.width != 0 || particles->frame.height != 0)
        return particles->frame;
    const assay_texture_info *info = assay_texture_query(resources, particles->texture);
    const float frames = particles->frame_count ? (float)particles->frame_count : 1;
    return info ? (assay_rect){0, 0, (float)info->desc.width / frames, (float)info->desc.height}
                : (assay_rect){0, 0, 1, 1};
}

static assay_bounds particles_bounds(const assay_drawable *drawable,
                                     const assay_resources *resources) {
    const assay_particles *particles = (const assay_particles *)drawable;
    const assay_emitter *emitter = particles->emitter;
    if (!emitter || emitter->count == 0)
        return assay_bounds_empty();
    const assay_rect frame = frame_of(particles, resources);
    const float half_diagonal = sqrtf(frame.width * frame.width + frame.height * frame.height) / 2;
    const float reach = half_diagonal * emitter->largest_particle * emitter->largest_size;
    const assay_bounds centres = emitter->positions;
    return (assay_bounds){centres.min_x - reach, centres.min_y - reach, centres.max_x + reach,
                          centres.max_y + reach};
}

static assay_revision particles_revision(const assay_drawable *drawable,
                                         const assay_resources *resources) {
    return assay_texture_revision(resources, ((const assay_particles *)drawable)->texture);
}

const assay_drawable_class assay_particles_class = {
    .name = "particles",
    .size = sizeof(assay_particles),
    .bounds = particles_bounds,
    .revision = particles_revision,
};

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    (void)placement;
    const assay_particles *particles = (const assay_particles *)drawable;
    const assay_emitter *emitter = particles->emitter;
    if (!emitter || emitter->count == 0)
        return ASSAY_OK;
    const assay_item item = assay_item_for(drawable, particles->texture);
    instance *instances = assay_list_emit(list, &item, emitter->count);
    if (!instances)
        return assay_list_status(list);

    const assay_rect first =
        frame_of(particles, assay_backend_resources(assay_renderer_backend(renderer)));
    float *const *members = emitter->members;
    for (uint32_t at = 0; at < emitter->count; at++) {
        const uint32_t steps = (uint32_t)members[PARTICLE_STEPS][at],
                       life = (uint32_t)members[PARTICLE_LIFE][at];
        const uint32_t sample = steps * ASSAY_CURVE_SAMPLES / life;
        const uint64_t frame =
            particles->frame_count > 1 ? (uint64_t)steps * particles->frame_count / life : 0;
        instances[at] =
            (instance){row,
                       {members[PARTICLE_X][at], members[PARTICLE_Y][at]},
                       members[PARTICLE_SIZE][at] * emitter->sizes[sample],
                       members[PARTICLE_ROTATION][at],
                       {first.x + first.width * (float)frame, first.y, first.width, first.height},
                       emitter->colors[sample]};
    }
    return ASSAY_OK;
}

static const assay_batched_desc base = {
    .vertex_source = particle_vert,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, centre)},
                   {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, size)},
                   {3, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, frame)},
                   {4, ASSAY_COMPONENT_UNORM8, 4, offsetof(instance, color)}},
};

static const assay_renderer_type particle_renderer = {
    .name = "particles",
    .instance_size = sizeof(instance),
    .texture_slots = ASSAY_MAX_TEXTURE_SLOTS,
    .batched = &base,
    .render = render,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
};

static const assay_drawable_class *const classes[] = {&assay_particles_class};

const assay_renderer_binding assay_particles_binding = {classes, 1, &particle_renderer};
