// The node type "model" of scene files: an instance, its mount, and the drawable that names it.
#include "gltf.h"

#include "model/space.h"

#include <float.h>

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

typedef struct morph_properties {
    const char *name;
    uint32_t index;
    float weight;
} morph_properties;

typedef ASSAY_ARRAY(assay_held_morph) held_morphs;

typedef struct properties {
    void *file;
    assay_model_space space;
    assay_vec3 offset, turn, size, light;
    float ambient; ///< NaN unless it is given
    float max_distance;
    const clip_properties *clips;
    const spring_properties *springs;
    const morph_properties *morphs;
    const char *const *marks;
    uint32_t clip_count, spring_count, morph_count, mark_count;
    assay_schedule schedule;
    assay_lighting lighting;
    assay_tone_mapping tone_mapping;
    float exposure;
    const char *variant;
    bool rest, shown, file_lights;
} properties;

typedef struct node_state {
    assay_model_instance instance;
    assay_mount mount;
} node_state;

enum {
    MOST_CLIPS = 16,
    MOST_SPRINGS = 256,
    MOST_MORPHS = 256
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
    return assay_value_blame(assay_value_member(context->value, key),
                             assay_gltf_fail_unknown(&suggestion, context->error));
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

/// A name stands for the weights of every mesh that has a target of that name.
static assay_status resolve_morph(const assay_node_context *context, const assay_model_desc *model,
                                  const morph_properties *morph, held_morphs *held) {
    uint32_t first = morph->index;
    if (morph->name)
        ASSAY_TRY(find_named(context, "morphs", morph->name, model->morph_names, model->morph_count,
                             sizeof *model->morph_names, &first));
    bool has_room = ASSAY_PUSH(held, (assay_held_morph){first, morph->weight});
    for (uint32_t at = first + 1; has_room && morph->name && at < model->morph_count; at++)
        if (strcmp(model->morph_names[at], morph->name) == 0)
            has_room = ASSAY_PUSH(held, (assay_held_morph){at, morph->weight});
    return has_room ? ASSAY_OK : assay_fail_memory(context->error);
}

/// `file` was read with no options. Any others make another model of it.
static assay_status resolve_model(const assay_node_context *context, const properties *given,
                                  assay_model **model) {
    const bool is_physical = given->lighting == ASSAY_LIGHTING_PHYSICAL;
    const char *variant = given->variant ? given->variant : "";
    assay_gltf_options options = {given->lighting, is_physical && !given->file_lights};
    *model = given->file;
    if (!is_physical && !*variant)
        return ASSAY_OK;
    if (strlen(variant) >= sizeof options.variant)
        return assay_value_fail(assay_value_member(context->value, "variant"), ASSAY_ERROR_LIMIT,
                                "a variant's name has at most %zu bytes",
                                sizeof options.variant - 1);
    memcpy(options.variant, variant, strlen(variant) + 1);
    const assay_asset_request request = {assay_model_query(given->file)->label, NULL,
                                         ASSAY_MODEL_ASSET, &options};
    void *loaded;
    ASSAY_TRY(assay_value_blame(context->value,
                                assay_asset_load(context->application, &request, &loaded)));
    *model = loaded;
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

static assay_status mount_with_morphs(const assay_node_context *context, const properties *given,
                                      assay_instance_desc desc) {
    held_morphs held = {0};
    assay_status status = ASSAY_OK;
    for (uint32_t at = 0; at < given->morph_count && status == ASSAY_OK; at++)
        status = resolve_morph(context, assay_model_query(desc.model), &given->morphs[at], &held);
    desc.morphs = held.items;
    desc.morph_count = (uint32_t)held.count;
    if (status == ASSAY_OK)
        status = assay_value_blame(context->value, mount(context, &desc));
    ASSAY_ARRAY_FREE(&held);
    return status;
}

/// To the drawable, zero is the default. Under physical lighting, a given zero is darkness.
static float ambient_of(const properties *given) {
    if (isnan(given->ambient))
        return 0;
    return given->lighting == ASSAY_LIGHTING_PHYSICAL ? fmaxf(given->ambient, FLT_MIN)
                                                      : given->ambient;
}

static assay_status apply(const assay_node_context *context, void *read) {
    const properties *given = read;
    if (given->clip_count > MOST_CLIPS || given->spring_count > MOST_SPRINGS ||
        given->morph_count > MOST_MORPHS)
        return assay_value_fail(
            context->value, ASSAY_ERROR_LIMIT,
            "a model has at most %d clips and %d springs, and holds at most %d morphs", MOST_CLIPS,
            MOST_SPRINGS, MOST_MORPHS);
    assay_clip_layer layers[MOST_CLIPS];
    assay_spring_bone springs[MOST_SPRINGS];
    assay_instance_desc desc = {
        .transform = assay_trs_matrix(
            &(assay_trs){given->offset, assay_quaternion_from_degrees(given->turn), given->size}),
        .layers = layers,
        .schedule = given->schedule,
        .shown = given->shown,
        .max_distance = given->max_distance,
        .springs = springs,
        .spring_count = given->spring_count,
        .exposure = given->exposure,
        .tone_mapping = given->tone_mapping,
    };
    ASSAY_TRY(resolve_model(context, given, &desc.model));
    ASSAY_TRY(resolve_clips(context, given, layers, &desc.layer_count));
    ASSAY_TRY(resolve_springs(context, given, springs));
    ASSAY_TRY(mount_with_morphs(context, given, desc));

    const assay_model_drawable drawable = {
        .drawable = {&assay_model_class, context->material, context->blend},
        .mount = ((const node_state *)context->state)->mount,
        .space = given->space,
        .reach = assay_vec3_length(given->offset) +
                 assay_model_reach(desc.model) * assay_mat4_stretch(&desc.transform),
        .light = given->light,
        .ambient = ambient_of(given),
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

/// A camera goes by its own name, or by that of its node in the file.
static assay_status find_camera(const assay_model_desc *model, const char *name, uint32_t *index,
                                assay_error *error) {
    assay_suggestion suggestion = {.typed = name};
    for (*index = 0; *index < model->camera_count; ++*index) {
        const assay_model_camera *camera = &model->cameras[*index];
        const char *const names[] = {camera->name, model->bones[camera->bone].name};
        for (size_t at = 0; at < ASSAY_COUNT(names); at++) {
            if (strcmp(names[at], name) == 0)
                return ASSAY_OK;
            assay_suggestion_offer(&suggestion, names[at]);
        }
    }
    return assay_gltf_fail_unknown(&suggestion, error);
}

static assay_status look_through(const assay_node_context *context,
                                 const assay_camera_choice *choice, float aspect,
                                 assay_mat4 *to_clip) {
    const node_state *state = context->state;
    const assay_instance_desc *desc = assay_instance_query(scheduler_of(context), state->instance);
    uint32_t index = choice->index;
    if (desc && choice->name)
        ASSAY_TRY(
            find_camera(assay_model_query(desc->model), choice->name, &index, context->error));
    return assay_instance_camera(scheduler_of(context), state->instance, index, aspect, to_clip);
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

static const assay_schema morph_schema = {
    sizeof(morph_properties),
    (const assay_field[]){{ASSAY_FIELD(morph_properties, name, STRING),
                           .help = "The name of a morph target, in any mesh."},
                          {ASSAY_FIELD(morph_properties, index, UINT),
                           .help = "Its position among those of all nodes, for one with no name."},
                          {ASSAY_FIELD(morph_properties, weight, FLOAT), .maximum = 1,
                           .help = "How much of it is applied."},
                          {0}},
    &(const morph_properties){.weight = 1},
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
    {ASSAY_FIELD(properties, lighting, CHOICE),
     .choices = (const char *const[]){"simple", "physical", NULL},
     .help = "One Lambert term, or the metallic-roughness model."},
    {ASSAY_FIELD(properties, file_lights, BOOL),
     .help = "Whether physical lighting takes the file's lights, if it has any."},
    {ASSAY_FIELD(properties, exposure, FLOAT), .minimum = FLT_MIN,
     .help = "A factor on all light, under physical lighting."},
    {ASSAY_FIELD(properties, tone_mapping, CHOICE),
     .choices = (const char *const[]){"none", "neutral", NULL},
     .help = "What physical lighting does with light that is brighter than white."},
    {ASSAY_FIELD(properties, variant, STRING), .help = "One of the file's material variants."},
    {ASSAY_LIST_FIELD(properties, morphs, morph_count, OBJECT), .schema = &morph_schema,
     .help = "Morph weights to hold, whatever the clips say."},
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
    .help = "A glTF model, skinned, morphed and animated.",
    .schema = {sizeof(properties), fields,
               &(const properties){
                   .size = {1, 1, 1}, .ambient = NAN, .exposure = 1, .file_lights = true}},
    .state_size = sizeof(node_state),
    .apply = apply,
    .advance = advance,
    .release = release,
    .look_through = look_through,
};
