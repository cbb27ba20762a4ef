// A scene's lifetime, its messages, and catching up with the registry.
#include "graph/scene.h"

#include "assay/backend.h"
#include "tiers/fragment.h"

#include <inttypes.h>
#include <stdio.h>

assay_status assay_scene_create(const assay_scene_desc *desc, assay_scene **scene) {
    *scene = NULL;
    if (!desc->backend)
        return ASSAY_ERROR_ARGUMENT;
    assay_error *error = assay_device_error(assay_backend_device(desc->backend));
    assay_isa isa;
    ASSAY_TRY(assay_isa_choose(desc->isa, &isa, error));

    assay_scene *made = ASSAY_NEW(assay_scene);
    if (!made)
        return assay_fail_memory(error);
    made->backend = desc->backend;
    made->resources = assay_backend_resources(desc->backend);
    made->work = assay_resources_work(made->resources);
    made->error = error;
    made->warn = desc->warn;
    made->warn_user = desc->user;
    made->kernels = ASSAY_KERNELS_FOR(assay_scene_kernels, isa);
    made->measured_layout = assay_resources_revision(made->resources).layout;
    if (!assay_nodes_init(&made->nodes) || !ASSAY_PUSH(&made->fragments, NULL)) {
        assay_scene_destroy(made);
        return assay_fail_memory(error);
    }
    *scene = made;
    return ASSAY_OK;
}

void assay_scene_destroy(assay_scene *scene) {
    if (!scene)
        return;
    for (size_t index = 0; index < scene->fragments.count; index++)
        if (scene->fragments.items[index])
            assay_fragment_destroy(scene, scene->fragments.items[index]);
    assay_nodes_free(&scene->nodes);
    ASSAY_ARRAY_FREE(&scene->fragments);
    ASSAY_ARRAY_FREE(&scene->free_fragments);
    ASSAY_ARRAY_FREE(&scene->reports);
    ASSAY_ARRAY_FREE(&scene->search);
    ASSAY_ARRAY_FREE(&scene->sort_keys);
    ASSAY_ARRAY_FREE(&scene->query_steps);
    assay_free(scene);
}

uint32_t assay_scene_node_count(const assay_scene *scene) {
    return scene->nodes.live;
}

scene_label assay_scene_label(const assay_scene *scene, uint32_t slot) {
    scene_label label;
    const scene_details *details = scene->nodes.records[slot].details;
    if (!details || !details->name) {
        snprintf(label.text, sizeof label.text, "#%" PRIu32, slot);
        return label;
    }
    size_t length = strnlen(details->name, sizeof label.text - 1);
    while (length > 0 && (details->name[length] & 0xc0) == 0x80) // not within a UTF-8 sequence
        length--;
    memcpy(label.text, details->name, length);
    label.text[length] = '\0';
    return label;
}

assay_status assay_scene_fail_handle(const assay_scene *scene, assay_node node,
                                     const char *action) {
    if (!node.id)
        return assay_fail(scene->error, ASSAY_ERROR_HANDLE, "cannot %s a null node", action);
    return assay_fail(scene->error, ASSAY_ERROR_HANDLE,
                      "cannot %s node #%" PRIu32 ": it was destroyed, or is another scene's",
                      action, (uint32_t)node.id);
}

assay_status assay_scene_fail_node(const assay_scene *scene, uint32_t slot, assay_status status,
                                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(scene->error, status, format, arguments);
    va_end(arguments);
    return assay_fail_within(scene->error, status, "node '%s'",
                             assay_scene_label(scene, slot).text);
}

void assay_scene_warn(const assay_scene *scene, const char *format, ...) {
    if (!scene->warn)
        return;
    char message[ASSAY_ERROR_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    scene->warn(scene->warn_user, message);
}

static bool layout_changed(const assay_scene *scene, const scene_node *node) {
    const assay_effects *effects = node_effects(node);
    if (effects &&
        assay_filters_revision(scene->resources, effects->filters, effects->filter_count).layout >
            scene->measured_layout)
        return true;
    return node->drawable && assay_drawable_revision(node->drawable, scene->resources).layout >
                                 scene->measured_layout;
}

// Resources do not know their users, so on these rare frames every node is asked.
static void follow_resources(assay_scene *scene) {
    const uint64_t layout = assay_resources_revision(scene->resources).layout;
    if (layout == scene->measured_layout)
        return;
    scene_book(scene, ASSAY_WORK_WALK, scene->nodes.used, ASSAY_WEIGHT_SCANNED_NODE);
    for (uint32_t slot = 1; slot < scene->nodes.used; slot++) {
        scene_node *node = &scene->nodes.records[slot];
        if (layout_changed(scene, node)) {
            node_set_flags(node, NODE_UNMEASURED, true);
            assay_scene_changed_within(scene, slot, ASSAY_CAUSE_RESOURCE, slot);
        }
    }
    scene->measured_layout = layout;
}

assay_status assay_scene_prepare(assay_scene *scene) {
    follow_resources(scene);
    scene_book(scene, ASSAY_WORK_EDIT, scene->edits - scene->booked_edits, ASSAY_WEIGHT_EDIT);
    scene->booked_edits = scene->edits;
    return scene->engagement_stale ? assay_scene_update_engagement(scene) : ASSAY_OK;
}
