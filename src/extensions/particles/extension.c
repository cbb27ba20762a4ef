// The extension: the node type "particles", and the samples that certify its renderer.
#include "emitter.h"

typedef struct properties {
    assay_emitter_desc emitter;
    assay_texture texture;
    assay_rect frame;
    uint32_t frame_count;
    double head_start;
} properties;

static assay_emitter **emitter_of(const assay_node_context *context) {
    return context->state;
}

static double own_time(const assay_node_context *context, const properties *given) {
    return context->clock.time - context->birth + given->head_start;
}

static assay_status apply(const assay_node_context *context, void *read) {
    properties *given = read;
    given->emitter.work = assay_resources_work(context->resources);
    assay_emitter **emitter = emitter_of(context);
    ASSAY_TRY(assay_value_blame(
        context->value, *emitter ? assay_emitter_change(*emitter, &given->emitter, context->error)
                                 : assay_emitter_create(&given->emitter, emitter, context->error)));
    const assay_particles particles = {{&assay_particles_class, context->material, context->blend},
                                       *emitter,
                                       given->texture,
                                       given->frame,
                                       given->frame_count};
    ASSAY_TRY(assay_node_set_drawable(context->scene, context->node, &particles.drawable));
    return assay_node_invalidate_content(context->scene, context->node);
}

static assay_status advance(const assay_node_context *context, const void *read) {
    const bool changed = assay_emitter_advance(*emitter_of(context), own_time(context, read));
    return changed ? assay_node_invalidate_content(context->scene, context->node) : ASSAY_OK;
}

static void release(const assay_node_context *context) {
    assay_emitter_destroy(*emitter_of(context));
}

static const assay_schema burst_schema = {
    sizeof(assay_burst),
    (const assay_field[]){
        {ASSAY_FIELD(assay_burst, time, FLOAT), .help = "When it goes off, in seconds."},
        {ASSAY_FIELD(assay_burst, count, UINT), .required = true, .help = "How many are born."},
        {ASSAY_FIELD(assay_burst, interval, FLOAT), .help = "It comes again this often."},
        {0}},
};

static const assay_schema force_schema = {
    sizeof(assay_particle_force),
    (const assay_field[]){
        {ASSAY_FIELD(assay_particle_force, position, VEC2), .help = "Its centre."},
        {ASSAY_FIELD(assay_particle_force, pull, FLOAT),
         .help = "Its strongest acceleration inward; negative repels."},
        {ASSAY_FIELD(assay_particle_force, swirl, FLOAT), .help = "The same, clockwise around it."},
        {ASSAY_FIELD(assay_particle_force, radius, FLOAT), .help = "Where it is strongest."},
        {0}},
};

static const assay_schema size_schema = {
    sizeof(assay_size_stop),
    (const assay_field[]){
        {ASSAY_FIELD(assay_size_stop, at, FLOAT), .maximum = 1, .help = "A share of the life."},
        {ASSAY_FIELD(assay_size_stop, size, FLOAT), .required = true, .help = "The factor there."},
        {0}},
};

static const assay_schema color_schema = {
    sizeof(assay_color_stop),
    (const assay_field[]){
        {ASSAY_FIELD(assay_color_stop, at, FLOAT), .maximum = 1, .help = "A share of the life."},
        {ASSAY_FIELD(assay_color_stop, color, COLOR), .required = true,
         .help = "The colour there."},
        {0}},
};

/// A key of the emitter's description. A range is read as a pair, so one number gives both ends.
#define EMITTER(name, member, kind)                                                                \
    .key = (name), .type = ASSAY_FIELD_##kind, .offset = offsetof(properties, emitter.member)
#define EMITTER_LIST(member, count, item_schema)                                                   \
    EMITTER(#member, member, OBJECT), .is_list = true,                                             \
                                      .count_offset = offsetof(properties, emitter.count),         \
                                      .schema = &(item_schema)

static const assay_field fields[] = {
    {ASSAY_FIELD(properties, texture, TEXTURE),
     .help = "What a particle shows. Without it, a white square."},
    {ASSAY_FIELD(properties, frame, RECT), .help = "The part of the texture, in texels."},
    {ASSAY_FIELD(properties, frame_count, UINT), .maximum = 4096,
     .help = "Frames side by side, played over a life."},
    {ASSAY_FIELD(properties, head_start, DOUBLE), .maximum = 1e6,
     .help = "Seconds that it has run when it appears."},
    {EMITTER("seed", seed, UINT), .help = "Another seed gives other particles."},
    {EMITTER("capacity", capacity, UINT), .maximum = ASSAY_MAX_PARTICLES,
     .help = "The most that live at once; 1,000 by default."},
    {EMITTER("step_rate", step_rate, UINT), .help = "Steps a second; 60 by default."},
    {EMITTER("rate", rate, FLOAT), .help = "Births a second."},
    {EMITTER("duration", duration, FLOAT), .help = "Nothing is born after this time."},
    {EMITTER_LIST(bursts, burst_count, burst_schema), .help = "Many births at once."},
    {EMITTER("shape", shape, CHOICE), .choices = (const char *const[]){"box", "disc", "ring", NULL},
     .help = "Where they are born."},
    {EMITTER("origin", origin, VEC2),
     .help = "The shape's centre. Moving it leaves live particles behind."},
    {EMITTER("extent", extent, VEC2), .help = "The shape's width and height."},
    {EMITTER("life", life, VEC2), .help = "The least and most seconds."},
    {EMITTER("speed", speed, VEC2), .help = "The least and most pixels a second."},
    {EMITTER("direction", direction, VEC2),
     .help = "The least and most degrees, clockwise from the right."},
    {EMITTER("angle", rotation, VEC2), .help = "The least and most rotation at birth."},
    {EMITTER("spin", spin, VEC2), .help = "The least and most degrees a second."},
    {EMITTER("size", size, VEC2), .help = "The least and most scale."},
    {EMITTER("gravity", gravity, VEC2), .help = "An acceleration."},
    {EMITTER("drag", drag, FLOAT), .help = "The share of its speed lost per second."},
    {EMITTER_LIST(forces, force_count, force_schema), .help = "Points that pull and stir."},
    {EMITTER_LIST(sizes, size_count, size_schema), .help = "Its size over its life."},
    {EMITTER_LIST(colors, color_count, color_schema), .help = "Its colour over its life."},
    {0},
};

static const assay_serializer serializer = {
    .type = "particles",
    .help = "A seeded emitter of particles.",
    .schema = {sizeof(properties), fields},
    .state_size = sizeof(assay_emitter *),
    .apply = apply,
    .advance = advance,
    .release = release,
};

static void destroy_emitter(void *emitter) {
    assay_emitter_destroy(emitter);
}

static assay_status make_samples(const assay_sample_kit *kit) {
    static const assay_size_stop sizes[] = {{0, 0.4f}, {1, 1}};
    static const assay_color_stop colors[] = {{0, {255, 230, 120, 255}}, {1, {90, 120, 255, 120}}};
    const assay_emitter_desc desc = {.rate = 6,
                                     .origin = {3, -2},
                                     .extent = {30, 26},
                                     .rotation = {-400, 400},
                                     .size = {0.8f, 1.4f},
                                     .sizes = sizes,
                                     .colors = colors,
                                     .size_count = 2,
                                     .color_count = 2};
    assay_emitter *emitter;
    kit->pin(kit, 0x960747f2b6d70e88);
    ASSAY_TRY(assay_emitter_create(&desc, &emitter, kit->error));
    ASSAY_TRY(kit->defer(kit, destroy_emitter, emitter));
    assay_emitter_advance(emitter, 1.5);
    const assay_drawable plain = {&assay_particles_class};
    const assay_particles samples[] = {
        {plain, emitter, kit->texture},
        {{plain.type, .blend = ASSAY_BLEND_ADD}, emitter, .frame = {0, 0, 4, 4}},
        {plain, emitter, kit->texture, .frame_count = 2},
        {plain, emitter, kit->texture, {1, 3, 4, 11}, 3},
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        ASSAY_TRY(kit->add(kit, &samples[i].drawable));
    return ASSAY_OK;
}

static const assay_specimen specimen = {&assay_particles_binding, make_samples,
                                        .overflow_count = 1000};

const assay_extension assay_particles_extension = {
    .id = "assay.particles",
    .renderers = (const assay_renderer_binding *const[]){&assay_particles_binding, NULL},
    .serializers = (const assay_serializer *const[]){&serializer, NULL},
    .specimens = (const assay_specimen *const[]){&specimen, NULL},
};
