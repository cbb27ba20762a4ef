// Keeps track of a file's nodes, and runs their serializers.
#include "base/weights.h"
#include "scene_file/scene_file.h"

/// The low half of a handle is the node's slot in the scene, and slots are dense.
static uint32_t slot_of(assay_node node) {
    return (uint32_t)node.id;
}

assay_status assay_file_name_node(assay_scene_file *file, assay_node node, const char *id) {
    return assay_map_put_string(&file->nodes.by_id, id, node.id) ? ASSAY_OK
                                                                 : assay_fail_memory(file->error);
}

assay_node assay_scene_file_node(const assay_scene_file *file, const char *id) {
    const uint64_t *handle = assay_map_find_string(&file->nodes.by_id, id);
    const assay_node node = {handle ? *handle : 0};
    return assay_node_exists(file->scene, node) ? node : (assay_node){0};
}

const assay_node_record *assay_file_record(const assay_scene_file *file, assay_node node) {
    if (slot_of(node) >= file->nodes.records.count)
        return NULL;
    const assay_node_record *record = &file->nodes.records.items[slot_of(node)];
    return record->serializer && record->node.id == node.id ? record : NULL;
}

assay_node assay_file_recorded_node(const assay_scene_file *file, size_t index) {
    const assay_node node = file->nodes.records.items[index].node;
    return assay_node_exists(file->scene, node) ? node : (assay_node){0};
}

assay_status assay_file_find_node(const assay_scene_file *file, const char *id, assay_value place,
                                  assay_node *node) {
    *node = assay_scene_file_node(file, id);
    if (node->id)
        return ASSAY_OK;
    if (assay_map_find_string(&file->nodes.by_id, id))
        return assay_value_fail(place, ASSAY_ERROR_HANDLE, "the node \"%s\" has been destroyed",
                                id);
    assay_vocabulary known = {.suggestion.typed = id};
    for (size_t i = 0; i < file->nodes.records.count; i++) {
        const char *name = assay_node_name(file->scene, assay_file_recorded_node(file, i));
        if (name)
            assay_vocabulary_add(&known, name);
    }
    return assay_value_fail_unknown(place, "node", &known);
}

assay_status assay_file_read_node_id(const assay_scene_file *file, assay_value id,
                                     assay_node *node) {
    const char *name;
    ASSAY_TRY(ASSAY_READ(id, STRING, &name));
    return assay_file_find_node(file, name, id, node);
}

static assay_node_context context_for(const assay_scene_file *file, assay_node node) {
    return (assay_node_context){
        .application = file->application,
        .resources = file->resources,
        .scene = file->scene,
        .error = file->error,
        .node = node,
        .clock = file->clock,
        .birth = file->clock.time,
    };
}

static bool needs_instance(const assay_serializer *serializer) {
    return serializer->state_size || serializer->advance || serializer->describe ||
           serializer->release || serializer->look_through ||
           (!serializer->drawable_class && (serializer->apply || serializer->schema.size));
}

static assay_instance *start_instance(assay_scene_file *file, assay_node node,
                                      const assay_serializer *serializer) {
    const size_t alignment = _Alignof(max_align_t);
    const size_t state_at = assay_align_up(sizeof(assay_instance), alignment);
    const size_t properties_at = assay_align_up(state_at + serializer->state_size, alignment);
    char *block = assay_allocate(1, properties_at + 2 * serializer->schema.size);
    assay_instance *instance = (assay_instance *)block;
    if (!block || !ASSAY_PUSH(&file->nodes.instances, instance)) {
        assay_free(block);
        return NULL;
    }
    *instance = (assay_instance){serializer, context_for(file, node)};
    instance->context.state = block + state_at;
    instance->properties = serializer->drawable_class ? NULL : block + properties_at;
    return instance;
}

assay_status assay_file_register_node(assay_scene_file *file, assay_node node,
                                      const assay_serializer *serializer, const char *id) {
    assay_file_nodes *nodes = &file->nodes;
    while (nodes->records.count <= slot_of(node)) {
        if (!ASSAY_PUSH(&nodes->records, (assay_node_record){0}))
            return assay_fail_memory(file->error);
    }
    assay_instance *instance =
        needs_instance(serializer) ? start_instance(file, node, serializer) : NULL;
    if (needs_instance(serializer) && !instance)
        return assay_fail_memory(file->error);
    nodes->records.items[slot_of(node)] = (assay_node_record){node, serializer, instance};
    return id ? assay_file_name_node(file, node, id) : ASSAY_OK;
}

/// Serializers may fail with a place of their own choosing, or with none.
static assay_status blame_once(assay_value object, assay_status status) {
    const assay_error *error = object.document->error;
    const char *path = object.document->path;
    const bool placed = status != ASSAY_OK && error->status == status &&
                        !strncmp(error->message, path, strlen(path));
    return placed ? status : assay_value_blame(object, status);
}

/// Properties that are refused must not be saved, or be the base of the next `set`.
static assay_status apply_to_instance(assay_instance *instance, const void *properties) {
    const assay_serializer *serializer = instance->serializer;
    const size_t size = serializer->schema.size;
    const void *previous = memcpy((char *)instance->properties + size, instance->properties, size);
    memcpy(instance->properties, properties, size);
    const assay_status status =
        serializer->apply ? serializer->apply(&instance->context, instance->properties) : ASSAY_OK;
    if (status != ASSAY_OK)
        memcpy(instance->properties, previous, size);
    return status;
}

static assay_status apply_properties(assay_scene_file *file, assay_node node,
                                     const assay_node_keys *keys, assay_value object) {
    const assay_node_record record = *assay_file_record(file, node);
    const assay_serializer *serializer = record.serializer;
    void *properties = keys->parts[ASSAY_PART_PROPERTIES].target;
    assay_node_context passing = context_for(file, node);
    assay_node_context *context = record.instance ? &record.instance->context : &passing;
    context->value = object;
    context->clock = file->clock;
    context->material = keys->look.material;
    context->blend = keys->look.blend;

    if (serializer->drawable_class) {
        *(assay_drawable *)properties =
            (assay_drawable){serializer->drawable_class, keys->look.material, keys->look.blend};
        if (serializer->apply)
            ASSAY_TRY(serializer->apply(context, properties));
        return assay_node_set_drawable(file->scene, node, properties);
    }
    if (record.instance) {
        ASSAY_TRY(apply_to_instance(record.instance, properties));
    } else if (keys->look.material.id) {
        return assay_value_fail(assay_value_member(object, "material"), ASSAY_ERROR_FORMAT,
                                "a %s draws nothing itself, so it takes no material",
                                serializer->type);
    }
    assay_drawable *built =
        assay_node_drawable(file->scene, node) && keys->parts[ASSAY_PART_LOOK].touched
            ? assay_node_edit_drawable(file->scene, node)
            : NULL;
    if (built) {
        built->material = keys->look.material;
        built->blend = keys->look.blend;
    }
    return ASSAY_OK;
}

assay_status assay_file_apply_keys(assay_scene_file *file, assay_node node, assay_node_keys *keys,
                                   assay_value object, const char *suffix) {
    assay_part *parts = keys->parts;
    if (parts[ASSAY_PART_PLACEMENT].touched)
        ASSAY_TRY(
            assay_value_blame(object, assay_node_keys_place(&keys->placement, file->scene, node)));
    if (parts[ASSAY_PART_PROPERTIES].touched || parts[ASSAY_PART_LOOK].touched) {
        // `apply` may have made the drawable anew, without the look that the node had.
        parts[ASSAY_PART_LOOK].touched |= keys->look.material.id || keys->look.blend;
        ASSAY_TRY(blame_once(object, apply_properties(file, node, keys, object)));
    }
    const bool draws = assay_node_drawable(file->scene, node) != NULL;
    ASSAY_TRY(assay_node_keys_set_effects(keys, draws ? ASSAY_BLEND_NORMAL : keys->look.blend,
                                          file->scene, node, object));
    if (!parts[ASSAY_PART_MASK].touched || !assay_value_is_given(keys->mask.value))
        return ASSAY_OK;
    const assay_pending_mask pending = {node, keys->mask.value,
                                        assay_arena_string(&file->arena, suffix)};
    return pending.suffix && ASSAY_PUSH(&file->nodes.pending_masks, pending)
               ? ASSAY_OK
               : assay_fail_memory(file->error);
}

/// A node in a grid means the mask in its own cell, if there is one.
static assay_status resolve_mask(assay_scene_file *file, const assay_pending_mask *pending) {
    const char *id;
    ASSAY_TRY(ASSAY_READ(pending->id, STRING, &id));
    char *in_cell = assay_format("%s%s", id, pending->suffix);
    if (!in_cell)
        return assay_fail_memory(file->error);
    const assay_effects *current = assay_node_effects(file->scene, pending->node);
    assay_effects effects = current ? *current : (assay_effects){0};
    effects.mask = assay_scene_file_node(file, in_cell);
    assay_free(in_cell);
    if (!effects.mask.id)
        ASSAY_TRY(assay_file_find_node(file, id, pending->id, &effects.mask));
    return assay_value_blame(pending->id,
                             assay_node_set_effects(file->scene, pending->node, &effects));
}

assay_status assay_file_resolve_masks(assay_scene_file *file) {
    const size_t count = file->nodes.pending_masks.count;
    file->nodes.pending_masks.count = 0;
    for (size_t i = 0; i < count; i++)
        ASSAY_TRY(resolve_mask(file, &file->nodes.pending_masks.items[i]));
    return ASSAY_OK;
}

void assay_file_fetch_keys(const assay_scene_file *file, assay_node node,
                           const assay_serializer *serializer, void *properties,
                           assay_node_keys *keys) {
    *keys = (assay_node_keys){0};
    assay_node_keys_bind(keys, serializer, properties);
    assay_node_keys_fetch(keys, file->scene, node);
    const assay_node_record *record = assay_file_record(file, node);
    const assay_instance *instance = record ? record->instance : NULL;
    const assay_drawable *drawable = assay_node_drawable(file->scene, node);

    if (instance && instance->properties)
        memcpy(properties, instance->properties, serializer->schema.size);
    else if (drawable && assay_drawable_class_is(drawable->type, serializer->drawable_class))
        memcpy(properties, drawable, serializer->schema.size);
    else
        assay_schema_reset(&serializer->schema, properties);
    if (instance && serializer->describe)
        serializer->describe(&instance->context, properties);

    if (drawable)
        keys->look = (assay_look_keys){drawable->material, drawable->blend};
    else
        keys->look = (assay_look_keys){instance ? instance->context.material : (assay_material){0},
                                       keys->effects.effects.blend};
}

assay_status assay_file_set_node(assay_scene_file *file, assay_node node, assay_value object) {
    const assay_serializer *serializer = assay_file_record(file, node)->serializer;
    ASSAY_FOR_EACH_VALUE(member, object) {
        if (member.key && assay_schema_find(assay_node_schemas[ASSAY_PART_STRUCTURE], member.key))
            return assay_value_fail(member, ASSAY_ERROR_FORMAT,
                                    "this key is fixed when a node is made, and cannot be set");
    }
    assay_arena_reset(&file->nodes.scratch);
    void *properties = assay_arena_allocate(&file->nodes.scratch, 1, serializer->schema.size + 1);
    if (!properties)
        return assay_fail_memory(file->error);
    assay_node_keys keys;
    assay_file_fetch_keys(file, node, serializer, properties, &keys);
    ASSAY_TRY(assay_parts_update(keys.parts, ASSAY_PART_STRUCTURE, object));
    return assay_file_apply_keys(file, node, &keys, object, "");
}

static void release(assay_instance *instance) {
    if (instance->serializer->release)
        instance->serializer->release(&instance->context);
    assay_free(instance);
}

void assay_file_sweep_instances(assay_scene_file *file) {
    assay_instance **instances = file->nodes.instances.items;
    size_t kept = 0;
    for (size_t i = 0; i < file->nodes.instances.count; i++) {
        if (assay_node_exists(file->scene, instances[i]->context.node))
            instances[kept++] = instances[i];
        else
            release(instances[i]);
    }
    file->nodes.instances.count = kept;
}

assay_status assay_scene_file_advance(assay_scene_file *file, const assay_clock *clock) {
    file->clock = *clock;
    if (!file->nodes.instances.count)
        return ASSAY_OK;
    assay_file_sweep_instances(file);
    assay_work_add(assay_resources_work(file->resources), ASSAY_WORK_EDIT,
                   file->nodes.instances.count * ASSAY_WEIGHT_ADVANCE);
    const assay_bounds visible = assay_file_visible_world(file);
    for (size_t i = 0; i < file->nodes.instances.count; i++) {
        assay_instance *instance = file->nodes.instances.items[i];
        assay_node_context *context = &instance->context;
        context->clock = *clock;
        context->visible = visible;
        if (!instance->serializer->advance || !assay_node_exists(file->scene, context->node))
            continue;
        const void *properties =
            instance->properties ? instance->properties
                                 : (const void *)assay_node_drawable(file->scene, context->node);
        ASSAY_TRY(blame_once(context->value, instance->serializer->advance(context, properties)));
    }
    return ASSAY_OK;
}

void assay_file_free_nodes(assay_scene_file *file) {
    assay_file_nodes *nodes = &file->nodes;
    while (nodes->instances.count)
        release(nodes->instances.items[--nodes->instances.count]);
    ASSAY_ARRAY_FREE(&nodes->instances);
    ASSAY_ARRAY_FREE(&nodes->records);
    ASSAY_ARRAY_FREE(&nodes->pending_masks);
    assay_map_free(&nodes->by_id);
    assay_arena_free(&nodes->scratch);
}
