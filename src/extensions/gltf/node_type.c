// The node type "model" of scene files: an instance, its mount, and the drawable that names it.
#include "gltf.h"

#include "base/text.h"
#include "model/space.h"

typedef struct clip_properties {
    const char *name;
    uint32_t index;
    float weight;
    double start, speed;
    bool loop;
} clip_properties;

typedef struct spring_properties {
    const char *bone;
    assay_vec3 tail, gravity;
    float stiffness, drag;
} spring_properties;

typedef struct properties {
    void *file;
    assay_model_space space;
    assay_vec3 offset, turn, size, light;
    float ambient, max_distance;
    const clip_properties *clips;
    const spring_properties *springs;
    const char *const *marks;
    uint32_t clip_count, spring_count, mark_count;
    assay_schedule schedule;
    bool rest, shown;
} properties;

typedef struct node_state {
    assay_model_instance instance;
    assay_mount mount;
} node_state;

enum {
    MOST_CLIPS = 16,
    MOST_SPRINGS = 256
};

static assay_scheduler *scheduler_of(const assay_node_context *context) {
    return assay_backend_scheduler(assay_application_backend(context->application));
}

static assay_mounts *mounts_of(const assay_node_context *context) {
    return assay_backend_mounts(assay_application_backend(context->application));
}

/// Finds a name among `count` structs of `size` bytes that each start with one.
static assay_status find_named(const assay_node_context *context, const char *key, const char *name,
                               const void *items, uint32_t count, size_t size, uint32_t *index) {
    assay_suggestion suggestion = {.typed = name};
    for (*index = 0; *index < count; ++*index) {
        const char *known = *(const char *const *)((const char *)items + *index * size);
        if (strcmp(known, name) == 0)
            return ASSAY_OK;
        assay_suggestion_offer(&suggestion, known);
    }
    const assay_value place = assay_value_member(context->value, key);
    if (suggestion.nearest)
        return assay_value_fail(place, ASSAY_ERROR_NOT_FOUND,
                                "the model has no \"%s\"; did you mean \"%s\"?", name,
                                suggestion.nearest);
    return assay_value_fail(place, ASSAY_ERROR_NOT_FOUND, "the model has no \"%s\"", name);
}

static assay_status resolve_clips(const assay_node_context *context, const properties *given,
                                  assay_clip_layer layers[MOST_CLIPS], uint32_t *count) {
    const assay_model_desc *model = assay_model_query(given->file);
    layers[0] = (assay_clip_layer){.weight = 1, .speed = 1, .loops = true};
    *count = given->rest ? 0 : given->clip_count ? given->clip_count : model->clip_count > 0;
    for (uint32_t at = 0; at < given->clip_count; at++) {
        const clip_properties *clip = &given->clips[at];
        layers[at] =
            (assay_clip_layer){clip->index, clip->weight, clip->start, clip->speed, clip->loop};
        if (clip->name)
            ASSAY_TRY(find_named(context, "clips", clip->name, model->clips, model->clip_count,
                                 sizeof *model->clips, &layers[at].clip));
    }
    return ASSAY_OK;
}

/// In the order of their bones, whichever the file has.
static assay_status resolve_springs(const assay_node_context *context, const properties *given,
                                    assay_spring_bone springs[MOST_SPRINGS]) {
    const assay_model_desc *model = assay_model_query(given->file);
    for (uint32_t at = 0; at < given->spring_count; at++) {
        const spring_properties *each = &given->springs[at];
        assay_spring_bone spring = {0, each->tail, each->stiffness, each->drag, each->gravity};
        ASSAY_TRY(find_named(context, "springs", each->bone, model->bones, model->bone_count,
                             sizeof *model->bones, &spring.bone));
        uint32_t place = at;
        for (; place > 0 && springs[place - 1].bone > spring.bone; place--)
            springs[place] = springs[place - 1];
        springs[place] = spring;
    }
    return ASSAY_OK;
}

/// Another model takes a new instance and a replaced mount. If either fails, the old ones go on.
static assay_status mount(const assay_node_context *context, const assay_instance_desc *desc) {
    node_state *state = context->state;
    assay_scheduler *scheduler = scheduler_of(context);
    const assay_instance_desc *old = assay_instance_query(scheduler, state->instance);
    if (old && old->model == desc->model)
        return assay_instance_update(scheduler, state->instance, desc);
    assay_mount_desc wanted = {0};
    ASSAY_TRY(assay_instance_create(scheduler, desc, &wanted.instance));
    const assay_status status =
        state->mount.id ? assay_mount_replace(mounts_of(context), state->mount, &wanted)
                        : assay_mount_create(mounts_of(context), &wanted, &state->mount);
    assay_instance_destroy(scheduler, status == ASSAY_OK ? state->instance : wanted.instance);
    if (status == ASSAY_OK)
        state->instance = wanted.instance;
    return status;
}

static assay_status apply(const assay_node_context *context, void *read) {
    const properties *given = read;
    if (given->clip_count > MOST_CLIPS || given->spring_count > MOST_SPRINGS)
        return assay_value_fail(context->value, ASSAY_ERROR_LIMIT,
                                "a model has at most %d clips and %d springs", MOST_CLIPS,
                                MOST_SPRINGS);
    assay_clip_layer layers[MOST_CLIPS];
    assay_spring_bone springs[MOST_SPRINGS];
    assay_instance_desc desc = {
        .model = given->file,
        .transform = assay_trs_matrix(
            &(assay_trs){given->offset, assay_quaternion_from_degrees(given->turn), given->size}),
        .layers = layers,
        .schedule = given->schedule,
        .shown = given->shown,
        .max_distance = given->max_distance,
        .springs = springs,
        .spring_count = given->spring_count,
    };
    ASSAY_TRY(resolve_clips(context, given, layers, &desc.layer_count));
    ASSAY_TRY(resolve_springs(context, given, springs));
    ASSAY_TRY(assay_value_blame(context->value, mount(context, &desc)));

    const assay_model_drawable drawable = {
        .drawable = {&assay_model_class, context->material, context->blend},
        .mount = ((const node_state *)context->state)->mount,
        .space = given->space,
        .reach = assay_vec3_length(given->offset) +
                 assay_model_reach(desc.model) * assay_mat4_stretch(&desc.transform),
        .light = given->light,
        .ambient = given->ambient,
        .is_still = desc.layer_count + desc.spring_count == 0,
    };
    return assay_node_set_drawable(context->scene, context->node, &drawable.drawable);
}

static assay_status advance(const assay_node_context *context, const void *read) {
    const properties *given = read;
    const node_state *state = context->state;
    for (uint32_t at = 0; at < given->mark_count; at++)
        ASSAY_TRY(assay_instance_mark(scheduler_of(context), state->instance, given->marks[at]));
    return ASSAY_OK;
}

static void release(const assay_node_context *context) {
    const node_state *state = context->state;
    assay_mount_remove(mounts_of(context), state->mount);
    assay_instance_destroy(scheduler_of(context), state->instance);
}

static const assay_schema clip_schema = {
    sizeof(clip_properties),
    (const assay_field[]){
        {ASSAY_FIELD(clip_properties, name, STRING), .help = "The clip's name in the model."},
        {ASSAY_FIELD(clip_properties, index, UINT),
         .help = "Its position, for a clip with no name."},
        {ASSAY_FIELD(clip_properties, weight, FLOAT), .maximum = 1,
         .help = "How far it overrides the clips before it."},
        {ASSAY_FIELD(clip_properties, start, DOUBLE), .help = "Its time at time 0, in seconds."},
        {ASSAY_FIELD(clip_properties, speed, DOUBLE), .help = "Its seconds for each second."},
        {ASSAY_FIELD(clip_properties, loop, BOOL), .help = "Whether it starts again at its end."},
        {0}},
    &(const clip_properties){.weight = 1, .speed = 1, .loop = true},
};

static const assay_schema spring_schema = {
    sizeof(spring_properties),
    (const assay_field[]){
        {ASSAY_FIELD(spring_properties, bone, STRING), .required = true,
         .help = "The name of the bone that swings."},
        {ASSAY_FIELD(spring_properties, tail, VEC3), .required = true,
         .help = "Where its weight hangs, in the bone's space."},
        {ASSAY_FIELD(spring_properties, stiffness, FLOAT),
         .help = "The pull toward the animated place, per second squared."},
        {ASSAY_FIELD(spring_properties, drag, FLOAT),
         .help = "The share of its speed lost per second."},
        {ASSAY_FIELD(spring_properties, gravity, VEC3), .help = "An acceleration in the world."},
        {0}},
    &(const spring_properties){.stiffness = 100, .drag = 4},
};

static const assay_field fields[] = {
    {ASSAY_FIELD(properties, file, ASSET), .asset_type = ASSAY_MODEL_ASSET, .required = true,
     .help = "A .gltf or .glb file."},
    {ASSAY_FIELD(properties, space, CHOICE), .choices = (const char *const[]){"3d", "2d", NULL},
     .help = "Seen through the view's perspective, or placed like a sprite."},
    {ASSAY_FIELD(properties, offset, VEC3), .help = "Where it stands in space."},
    {ASSAY_FIELD(properties, turn, VEC3), .help = "Degrees about x, then y, then z."},
    {ASSAY_FIELD(properties, size, VEC3), .help = "Its scale along its own axes."},
    {ASSAY_FIELD(properties, light, VEC3), .help = "The direction toward the light."},
    {ASSAY_FIELD(properties, ambient, FLOAT), .maximum = 1,
     .help = "The brightness of what the light misses."},
    {ASSAY_LIST_FIELD(properties, clips, clip_count, OBJECT), .schema = &clip_schema,
     .help = "The clips to blend. Without any, the first plays."},
    {ASSAY_FIELD(properties, rest, BOOL), .help = "Plays no clip."},
    {ASSAY_LIST_FIELD(properties, springs, spring_count, OBJECT), .schema = &spring_schema,
     .help = "Bones that swing."},
    {ASSAY_FIELD(properties, schedule, CHOICE),
     .choices = (const char *const[]){"always", "manual", "marked", NULL},
     .help = "Who decides whether it may be seen."},
    {ASSAY_FIELD(properties, shown, BOOL), .help = "For the manual schedule."},
    {ASSAY_LIST_FIELD(properties, marks, mark_count, STRING),
     .help = "For the marked schedule: the views that mark it in each frame."},
    {ASSAY_FIELD(properties, max_distance, FLOAT),
     .help = "It is not drawn farther than this from the eye."},
    {0},
};

const assay_serializer assay_model_serializer = {
    .type = "model",
    .help = "A glTF model, skinned and animated.",
    .schema = {sizeof(properties), fields, &(const properties){.size = {1, 1, 1}}},
    .state_size = sizeof(node_state),
    .apply = apply,
    .advance = advance,
    .release = release,
};
